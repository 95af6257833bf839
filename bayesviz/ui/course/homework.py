"""The button that downloads the exercises as homework."""

import secrets

import streamlit as st

from bayesviz.course.exercises import EXERCISES
from bayesviz.course.homework import FORMATS
from bayesviz.course.homework.bank import of_exercises

# The command goes further. Here a whole class shares the server.
MOST_VARIANTS = 30


@st.dialog("Set these exercises as homework")
def homework_dialog() -> None:
    """Choose a format, exercises and a seed, and download the file."""
    st.write("Your course's system gives each student different numbers, and marks the answers.")
    name = st.radio("Format", list(FORMATS), format_func=lambda name: FORMATS[name].title)
    titles = st.multiselect("Exercises", list(EXERCISES), placeholder="All of them")
    count = st.number_input("Variants of each exercise", 1, MOST_VARIANTS, 20)
    st.session_state.setdefault("homework:seed", secrets.token_hex(6))
    seed = st.text_input(
        "Private seed",
        key="homework:seed",
        max_chars=100,
        help="The same seed gives the same variants in every format. Keep it from your students.",
    )
    chosen = [exercise for title, exercise in EXERCISES.items() if title in (titles or EXERCISES)]
    st.download_button(
        "Download",
        lambda: FORMATS[name].write(of_exercises(chosen, count, seed)),
        f"bayesviz-homework{FORMATS[name].suffix}",
        on_click="ignore",
        type="primary",
    )
