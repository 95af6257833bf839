"""Running lectures and writing them. Their content is in `bayesviz.course.lectures`."""
