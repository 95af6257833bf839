"""One step of a lecture, which shows another page's view with words and a question."""

from bayesviz.ui.course.lectures import running


def show() -> None:
    """Draw the step that the address names."""
    running.show()


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()
