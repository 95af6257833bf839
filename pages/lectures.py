"""Lectures to study or present, and the visitor's own."""

import streamlit as st

from bayesviz import ui
from bayesviz.ui.course.lectures import writing
from bayesviz.ui.state.session import current

ui.begin()

st.title("Lectures", anchor=False)
ui.look_for(
    "A lecture is a row of live views, each with its words and perhaps a question. Study one at "
    "your own pace, or present it with a clicker."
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
