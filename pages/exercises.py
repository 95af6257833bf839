"""Answer an exercise, and then see it worked out."""

from functools import partial

import streamlit as st

from bayesviz import lesson
from bayesviz.course.exercises import EXERCISES
from bayesviz.course.exercises.problem import Problem
from bayesviz.lesson.catalogue import LESSONS
from bayesviz.scenario import links
from bayesviz.stats.core.quantity import Domain
from bayesviz.text.escaping import plain
from bayesviz.ui.course import answers
from bayesviz.ui.course.homework import homework_dialog
from bayesviz.ui.live.parts import still
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.controls import expander, show_control, value_of
from bayesviz.ui.widgets.inputs import action, bound, note
from bayesviz.work.workbook import Workbook

TITLES, SEEDS = list(EXERCISES), 10_000
TRY_THIS = """
- Before you calculate, write down a rough guess. Was your guess too high or too low?
- If you get one wrong, read its solution. Then press *Try again*, and use no hints.
- To send this exercise to a class, press *Share*. The link holds its numbers, but no answers.
"""


def show() -> None:
    """Draw the page. It is no lesson, because it takes and keeps a student's answers."""
    session = current()
    book = session.workbook
    start = book.place.title if book.place.title in EXERCISES else TITLES[0]
    seed = lesson.Slider(
        "seed", "Seed", min(max(book.place.seed, 1), SEEDS),
        "The same seed gives everyone the same numbers.", Domain(1, SEEDS, whole=True), (1, 100),
    )  # fmt: skip
    title = book.place.title = value_of(lesson.Choice("exercise", "Exercise", start, "", TITLES))
    book.place.seed = int(value_of(seed))
    progress, counts = book.progress(title), Domain(0, 1e9, whole=True)
    renewals = lesson.Slider(renewals_key(title), "Renewals", progress.renewals, "", counts)
    progress.renewals = int(value_of(renewals))
    own_seed = seed_after(progress.renewals)
    problem, attempt = EXERCISES[title].pose(own_seed), book.attempt(title, own_seed)
    guesses, unread = attempt.guesses(problem)
    marked = attempt.committed and not unread

    if not session.visit:
        st.title(plain(problem.question), anchor=False)
    chooser(title, seed, problem)
    left, right = st.columns(2, gap="large")
    left.markdown(problem.statement)
    if marked or attempt.shown:
        guesses = guesses if marked else {}
        with left:
            answers.show_marks(problem, guesses, partial(renew, title, problem))
        with right:
            height = 320 if len(problem.pictures) == 1 else 250
            for place, one in enumerate(problem.pictures):
                still(f"{place}", one.picture(guesses, height), lesson.Sentence(one.caption))
        solution(problem)
    else:
        with left:
            answers.ask(f"{TITLES.index(title)}:{own_seed}", problem, attempt, progress)
        with right, st.container(border=True):
            st.markdown("**Answer first.** Then you will see a chart and the worked solution.")
            answers.offer_hints(problem, attempt)

    if not session.presenting:
        expander("try", "Try this").markdown(TRY_THIS)
        homework = "For teachers: download as homework"
        if st.button(homework, type="tertiary", icon=":material/download:"):
            homework_dialog()


def renewals_key(title: str) -> str:
    return f"renewed:{TITLES.index(title)}"


def seed_after(renewals: int) -> int:
    """The seed of an exercise, once its numbers have been renewed so many times."""
    return (current().workbook.place.seed + renewals - 1) % SEEDS + 1


def renew(title: str, problem: Problem) -> None:
    """Move on to the next seed whose numbers differ from this problem's."""
    count = current().workbook.progress(title).renewals + 1
    while EXERCISES[title].pose(seed_after(count)).given == problem.given:
        count += 1
    current().set_control(renewals_key(title), count)


def ticked(book: Workbook, title: str) -> str:
    done = book.progress(title)
    if done.solved:
        return f"✓ {title}"
    return f"◐ {title}" if done.answered else title


def chooser(title: str, seed: lesson.Slider, problem: Problem) -> None:
    session, place = current(), TITLES.index(title)
    choose = partial(session.set_control, "exercise")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # The longest title still fits beside the seed on a phone.
        with st.container(width=215):
            bound(
                st.selectbox, "Exercise", "exercises:exercise", title, choose,
                options=TITLES, format_func=partial(ticked, session.workbook),
                help="✓ means that you got every part right, and ◐ that you have answered.",
            )  # fmt: skip
        with st.container(width=200 if session.presenting else 135):
            show_control(seed, session.workbook.place.seed)
        action(
            "New numbers", "new-numbers", partial(renew, title, problem),
            help="Gives you this exercise with new numbers. The other exercises don't change.",
        )  # fmt: skip
        action(
            "Next exercise", "next-exercise", partial(choose, TITLES[(place + 1) % len(TITLES)]),
            help="After the last exercise, this goes back to the first.",
        )  # fmt: skip
    done = [session.workbook.progress(name) for name in TITLES]
    answered, solved = sum(one.answered for one in done), sum(one.solved for one in done)
    st.progress(
        answered / len(TITLES),
        f"Exercise {place + 1} of {len(TITLES)}. You have answered {answered}, and got {solved} "
        "completely right.",
    )


def solution(problem: Problem) -> None:
    with st.container(border=True):
        st.markdown("\n\n".join(["**Worked solution**", *problem.solution]))
        for label, saved in problem.links.items():
            page, query = LESSONS[saved.page], links.to_query(saved)
            st.page_link(page.file, label=f"**{label}** in {page.title} →", query_params=query)
        note("If you follow a link, your answers and your own data are kept.")


if __name__ == "__main__":
    from bayesviz.ui import start_from_page

    start_from_page()
