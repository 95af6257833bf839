"""Lectures to study or present, and the visitor's own."""

import streamlit as st

from bayesviz import ui
from bayesviz.ui.lectures import writing
from bayesviz.ui.session import current

ui.begin()

st.title("Lectures", anchor=False)
ui.look_for(
    "A lecture is a row of live views, each with its words and perhaps a question. Study one at "
    "your own pace, or present it with a clicker."
)
writing.catalogue(current())

st.header("Your own lecture", anchor=False)
writing.draft(current())
