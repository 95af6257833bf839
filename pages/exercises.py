"""Commit to a guess, then see the answer worked out."""

import streamlit as st

from bayesviz import ui
from bayesviz.course.exercises import EXERCISES
from bayesviz.scenario import links
from bayesviz.stats.core.quantity import Domain
from bayesviz.ui.course import answers
from bayesviz.ui.menu import LESSONS
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import bound

ui.begin()
book, titles = current().workbook, list(EXERCISES)
SEEDS = 10_000

start = book.place.title if book.place.title in EXERCISES else titles[0]
chosen = ui.Choice("exercise", "Exercise", start, "They follow the order of the lessons.", titles)
seed = ui.Slider(
    "seed", "Seed", min(max(book.place.seed, 1), SEEDS),
    "The same seed gives everyone the same numbers.", Domain(1, SEEDS, whole=True), (1, 100),
)  # fmt: skip
title, place = chosen.value, titles.index(chosen.value)
progress = book.progress(title)
renewals = ui.Slider(
    f"renewed:{place}", "Renewals", progress.renewals, "", Domain(0, 1e9, whole=True)
)
book.place.title, book.place.seed, progress.renewals = title, int(seed.value), int(renewals.value)
own_seed = (book.place.seed + progress.renewals - 1) % SEEDS + 1
problem, attempt = EXERCISES[title].pose(own_seed), book.attempt(title, own_seed)
guesses, unread = attempt.guesses(problem)
marked = attempt.committed and not unread


def ticked(name: str) -> str:
    done = book.progress(name)
    return f"{'✓ ' if done.solved else '◐ ' * done.answered}{name}"


ui.question(problem.question)
with st.container(horizontal=True, vertical_alignment="bottom"):
    # The longest title still fits beside the seed on a phone.
    with st.container(width=215):
        bound(
            st.selectbox, chosen.label, "exercises:exercise", title, chosen.set,
            options=titles, format_func=ticked, help="✓ is wholly right, and ◐ is answered.",
        )  # fmt: skip
    with st.container(width=200 if ui.presenting() else 135):
        seed.show()
    ui.action(
        "New numbers", "new-numbers", lambda: renewals.set(progress.renewals + 1),
        help="This exercise again, with other numbers. The others stay as they are.",
    )  # fmt: skip
    ui.action(
        "Next exercise", "next-exercise", lambda: chosen.set(titles[(place + 1) % len(titles)]),
        help="After the last comes the first.",
    )  # fmt: skip
answered = sum(book.progress(name).answered for name in titles)
st.progress(
    answered / len(titles),
    f"Exercise {place + 1} of {len(titles)}. You have answered {answered}, and got "
    f"{sum(book.progress(name).solved for name in titles)} wholly right.",
)

left, right = st.columns(2, gap="large")
left.markdown(problem.statement)

if not (marked or attempt.shown):
    with left:
        answers.ask(f"{place}:{own_seed}", problem, attempt, progress)
    with right, st.container(border=True):
        st.markdown("**Guess first.** The chart and the worked solution appear when you commit.")
        answers.offer_hints(problem, attempt)
else:
    with left:
        answers.show_marks(problem, attempt, guesses if marked else {})
    with right:
        alone = len(problem.pictures) == 1
        for picture in problem.pictures:
            drawn = picture.picture(guesses if marked else {}, 320 if alone else 250)
            ui.still(drawn, ui.Sentence(picture.caption))
    with st.container(border=True):
        st.markdown("\n\n".join(["**Worked solution**", *problem.solution]))
        for label, saved in problem.links.items():
            lesson = LESSONS[saved.page]
            st.page_link(
                lesson.file,
                label=f"**{label}** in {lesson.title} →",
                query_params=links.to_query(saved),
            )
        ui.note("Your answers are kept, and so is any scenario of your own.")

ui.try_this(
    "Before you calculate, write down a rough guess. Which way was your intuition off?",
    "Missed one? Read its solution, then press *New numbers* and try it without hints.",
    "Press *Share* to set a class this exercise. The link holds the numbers, and no answers.",
)
