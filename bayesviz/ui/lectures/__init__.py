"""Running lectures and writing them. Their content is in `bayesviz.lectures`."""
