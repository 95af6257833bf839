"""Answer an exercise, and then see it worked out."""

import streamlit as st

from bayesviz import ui
from bayesviz.course.exercises import EXERCISES
from bayesviz.scenario import links
from bayesviz.stats.core.quantity import Domain
from bayesviz.ui.course import answers
from bayesviz.ui.course.homework import homework_dialog
from bayesviz.ui.menu import LESSONS
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import bound

ui.begin()
book, titles = current().workbook, list(EXERCISES)
SEEDS = 10_000

start = book.place.title if book.place.title in EXERCISES else titles[0]
chosen = ui.Choice(
    "exercise", "Exercise", start, "The exercises are in the lessons' order.", titles
)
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


def seed_after(count: int) -> int:
    """The seed of this exercise, once its numbers have been renewed so many times."""
    return (book.place.seed + count - 1) % SEEDS + 1


own_seed = seed_after(progress.renewals)
problem, attempt = EXERCISES[title].pose(own_seed), book.attempt(title, own_seed)
guesses, unread = attempt.guesses(problem)
marked = attempt.committed and not unread


def ticked(name: str) -> str:
    done = book.progress(name)
    if done.solved:
        return f"✓ {name}"
    return f"◐ {name}" if done.answered else name


def renew() -> None:
    """Move on to the next seed whose numbers differ from these."""
    count = progress.renewals + 1
    while EXERCISES[title].pose(seed_after(count)).given == problem.given:
        count += 1
    renewals.set(count)


ui.question(problem.question)
with st.container(horizontal=True, vertical_alignment="bottom"):
    # The longest title still fits beside the seed on a phone.
    with st.container(width=215):
        bound(
            st.selectbox, chosen.label, "exercises:exercise", title, chosen.set,
            options=titles, format_func=ticked,
            help="✓ means that you got every part right, and ◐ that you have answered.",
        )  # fmt: skip
    with st.container(width=200 if ui.presenting() else 135):
        seed.show()
    ui.action(
        "New numbers", "new-numbers", renew,
        help="Gives you this exercise with new numbers. The other exercises don't change.",
    )  # fmt: skip
    ui.action(
        "Next exercise", "next-exercise", lambda: chosen.set(titles[(place + 1) % len(titles)]),
        help="After the last exercise, this goes back to the first.",
    )  # fmt: skip
answered = sum(book.progress(name).answered for name in titles)
st.progress(
    answered / len(titles),
    f"Exercise {place + 1} of {len(titles)}. You have answered {answered}, and got "
    f"{sum(book.progress(name).solved for name in titles)} completely right.",
)

left, right = st.columns(2, gap="large")
left.markdown(problem.statement)

if not (marked or attempt.shown):
    with left:
        answers.ask(f"{place}:{own_seed}", problem, attempt, progress)
    with right, st.container(border=True):
        st.markdown("**Answer first.** Then you will see a chart and the worked solution.")
        answers.offer_hints(problem, attempt)
else:
    with left:
        answers.show_marks(problem, guesses if marked else {}, renew)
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
        ui.note("If you follow a link, your answers and your own data are kept.")

ui.try_this(
    "Before you calculate, write down a rough guess. Was your guess too high or too low?",
    "If you get one wrong, read its solution. Then press *Try again*, and use no hints.",
    "To send this exercise to a class, press *Share*. The link holds its numbers, but no answers.",
)
if st.button("For teachers: download as homework", type="tertiary", icon=":material/download:"):
    homework_dialog()
