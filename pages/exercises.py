"""Commit to a guess, then see the answer worked out."""

import streamlit as st

from bayesviz import ui
from bayesviz.core.quantity import Domain
from bayesviz.exercises import EXERCISES
from bayesviz.scenario import links
from bayesviz.ui import answers
from bayesviz.ui.menu import LESSONS

ui.begin()
book, titles = answers.workbook(), list(EXERCISES)
SEEDS = 10_000

chosen = ui.Choice(
    "exercise", "Exercise", book.title, "They follow the order of the lessons.", titles, menu=True
)
seed = ui.Slider(
    "seed", "Seed", book.seed, "The same seed gives everyone the same numbers.",
    Domain(1, SEEDS, whole=True), (1, 100),
)  # fmt: skip
title, place = chosen.value, titles.index(chosen.value)
problem = EXERCISES[title].pose(int(seed.value))
attempt = book.turn_to(title, int(seed.value))

ui.question(problem.question)
with st.container(horizontal=True, vertical_alignment="bottom"):
    # The longest title still fits beside the seed on a phone.
    with st.container(width=200):
        chosen.show()
    with st.container(width=200 if ui.presenting() else 145):
        seed.show()
    ui.action(
        "New numbers", "new-numbers", lambda: seed.set(book.seed % SEEDS + 1),
        help="The same exercise, from the next seed.",
    )  # fmt: skip
    ui.action(
        "Next exercise", "next-exercise", lambda: chosen.set(titles[(place + 1) % len(titles)]),
        help="After the last comes the first.",
    )  # fmt: skip
st.progress(
    len(book.solved) / len(titles),
    f"Exercise {place + 1} of {len(titles)}. You have answered {len(book.solved)}, and got "
    f"{sum(book.solved.values())} wholly right.",
)

left, right = st.columns(2, gap="large")
left.markdown(problem.statement)

if not attempt.guesses:
    with left:
        answers.ask(title, problem, attempt)
    with right, st.container(border=True):
        st.markdown("**Guess first.** The chart and the worked solution appear when you commit.")
        answers.offer_hints(problem, attempt)
else:
    with left:
        answers.show_marks(problem, attempt)
    with right:
        for picture in problem.pictures:
            figure = ui.new_figure(picture.title, 320 if len(problem.pictures) == 1 else 250)
            picture.draw(figure, attempt.guesses)
            ui.show(figure, picture.caption)
    with st.container(border=True):
        st.markdown("\n\n".join(["**Worked solution**", *problem.solution]))
        for label, saved in problem.links.items():
            lesson = LESSONS[saved.page]
            st.page_link(
                lesson.file,
                label=f"**{label}** in {lesson.title} →",
                query_params=links.to_query(saved),
            )
        ui.note("A link replaces the scenario that you had open. Your answers are kept.")

ui.try_this(
    "Before you calculate, write down a rough guess. Which way was your intuition off?",
    "Missed one? Read its solution, then press *New numbers* and try it without hints.",
    "Press *Share* to set a class this exercise. The link holds the numbers, and no answers.",
)
