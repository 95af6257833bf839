"""Lectures to study or present, and the visitor's own."""

import streamlit as st

from bayesviz.ui.course.lectures import writing
from bayesviz.ui.page import hint
from bayesviz.ui.state.session import current


def show() -> None:
    """Draw the page."""
    st.title("Lectures", anchor=False)
    hint(
        "A lecture is a series of steps. Each has a live chart, some text and perhaps a question. "
        "Study one at your own pace, or present it with a clicker."
    )
    session = current()
    # A draft in progress comes first.
    first, second = st.container(), st.container()
    own, others = (first, second) if session.library.draft.steps else (second, first)

    with others:
        st.header("To study or present", anchor=False)
        writing.catalogue(session)

    with own:
        st.header("Your own lecture", anchor=False)
        writing.draft(session)


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()
