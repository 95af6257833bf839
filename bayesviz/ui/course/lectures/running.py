"""A lecture's step on screen: its words beside its live view, at home or before a class."""

from collections.abc import Iterable
from contextlib import nullcontext
from difflib import get_close_matches
from functools import partial
from typing import Any

import streamlit as st

from bayesviz.course.lectures import ChoiceQuestion, SketchQuestion, prose, sketches
from bayesviz.course.lectures.givens import givens
from bayesviz.course.lectures.progress import FirstTry
from bayesviz.course.lectures.visit import Visit
from bayesviz.text.escaping import plain
from bayesviz.ui import menu
from bayesviz.ui.components import static_file
from bayesviz.ui.course.lectures import (
    clicker,
    opening,
    questions,
    return_bar,
    share_dialog,
)
from bayesviz.ui.course.rooms import polling
from bayesviz.ui.course.rooms.opening import address_for
from bayesviz.ui.live import frame_requests
from bayesviz.ui.page import show_lesson, show_page
from bayesviz.ui.sidebar import sidebar
from bayesviz.ui.state.session import Session, current
from bayesviz.ui.widgets.inputs import action, bound, complain

KEYS = "→ goes on · ← goes back · R resets the step · B blanks · N opens your notes · Esc leaves"


def show() -> None:
    session = current()
    try:
        visit = opening.enter(session)
    except ValueError as error:
        opening.leave(session)
        st.title("This lecture can't be opened", anchor=False)
        complain(str(error))
        st.page_link(menu.LECTURES.file, label="See the lectures that are here, or open a file →")
        return
    large_type = static_file("presenter.css") if visit.projected else ""
    st.html(f"<style>{large_type} </style>")
    with st.container(key="lecture-projected" if visit.projected else "lecture-studied"):
        turning = st.container(key="step-turning", horizontal=True, gap="xsmall", wrap=False)
        heading = st.container(key="step-heading", horizontal=True, vertical_alignment="center")
        with st.container(key="step-side"):
            words, sliders = st.container(key="step-words"), st.container(key="step-sliders")
        view = st.container(key="step-view")
        foot = st.container(key="step-foot", horizontal=True, vertical_alignment="center")
    with turning:
        _turning(visit)
    with heading:
        st.title(questions.line(visit.step.title, visit.view), anchor=False)
        _toolbar(visit)
    _view(session, visit, sliders, view)
    with words:
        _words(visit)
    with foot:
        _foot(session, visit)
    frame_requests.attend()
    if st.query_params.to_dict() != visit.address:
        st.query_params.from_dict(visit.address)


def _mark(outcome: FirstTry | None) -> str:
    if outcome is None:
        return ""
    if outcome.entry is None:
        return " (answer shown)"
    return " ✓" if outcome.right else " ✗"


def _turning(visit: Visit) -> None:
    steps, place = visit.lecture.steps, visit.place
    labels = [
        f"{i} of {len(steps)}{_mark(outcome)} · {prose.bare(step.title)}"
        for i, (step, outcome) in enumerate(zip(steps, visit.outcomes(), strict=True), 1)
    ]
    action(
        "Back", "step-back", lambda: visit.turn(visit.place - 1), repeats=True, disabled=not place
    )
    bound(
        st.selectbox,
        "Step",
        "step-list",
        place,
        visit.turn,
        options=range(len(steps)),
        format_func=labels.__getitem__,
        label_visibility="collapsed",
    )
    action(
        "Next",
        "step-next",
        lambda: visit.turn(visit.place + 1),
        repeats=True,
        disabled=place == visit.last,
    )


def _toolbar(visit: Visit) -> None:
    with st.container(
        key="step-tools", horizontal=True, vertical_alignment="center", width="content"
    ):
        bound(st.toggle, "Present", "projected", visit.projected, visit.present)
        if visit.projected:
            about = visit.view.scenario if visit.step.scenario else None
            st.link_button("Room", address_for(about), type="tertiary")
        if st.button("Share", type="tertiary", key="share-lecture"):
            share_dialog.share_dialog(visit.lecture, visit.source.get(opening.NAME, ""))


def _view(session: Session, visit: Visit, sliders: Any, view: Any) -> None:
    lesson, question = menu.LESSONS[visit.step.page], visit.question
    if lesson.uses_scenario and session.scenario.withheld:
        view.info("This view is unavailable, because the lecture was shared without its data.")
        return
    # A question is about the view as it was prepared.
    is_editable = lesson.uses_scenario and not visit.asking
    with (
        sidebar(sliders) if is_editable else nullcontext(),
        view,
        st.container(key=f"on-{lesson.id}"),
    ):
        in_the_room = polling.show(visit)
        if isinstance(question, SketchQuestion) and (
            visit.asking or visit.committed or in_the_room
        ):
            if not in_the_room:
                _sketching(visit, question)
        else:
            show_page(lesson)
            section = session.screen.lesson
            if section and section.fold != visit.step.fold:
                known = ", ".join(section.folds)
                complain(f"This page has no fold “{visit.step.fold}”. It has: {known}.")
            _point_out_slips(visit.step.controls, session.shown)


def _point_out_slips(given: Iterable[str], read: Iterable[str]) -> None:
    """A step may hold controls that its view doesn't read, so only near misses are slips."""
    known = {key.partition(":")[0] for key in read}
    for name in sorted({key.partition(":")[0] for key in given} - known):
        for meant in get_close_matches(name.lower(), known, n=1, cutoff=0.75):
            complain(f"This page has no control “{name}”. Did you mean “{meant}”?")


def _sketching(visit: Visit, question: SketchQuestion) -> None:
    if visit.asking:
        _answer_box(visit)
        return
    show_lesson(sketches.lesson(visit.view, [visit.entry]))
    if visit.projected:
        questions.marked(question, visit.view, visit.entry)


def _answer_box(visit: Visit) -> None:
    def enter(entry: Any) -> None:
        visit.entry, visit.untouched = entry, False

    if question := visit.question:
        questions.entry(question, visit.view, f"answer:{visit.cue[0]}", visit.entry, enter)
    if visit.projected:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="step-commit"):
        action("Check my answer", "commit", visit.commit, type="primary")
        action("Just show me", "tell", visit.tell, type="tertiary")
        if isinstance(question, SketchQuestion):
            action("Start again", "wipe", partial(enter, None), type="tertiary")


def _words(visit: Visit) -> None:
    step, view, reveal = visit.step, visit.view, current().screen.reveal

    def say(text: str) -> None:
        if text.strip():
            st.markdown(prose.markdown(prose.with_figures(text, view)))

    if not (visit.place or visit.projected):
        st.caption(prose.line(visit.lecture.title))
    # On the projector the closing words take the opening's place, as there is no scrolling.
    if not (visit.projected and visit.told and step.after):
        say(step.text)
    if step.question:
        with st.container(key="step-question"):
            say(step.question.ask)
            if visit.asking and (given := givens(step, view)):
                st.caption(plain(given))
            if visit.problem:
                st.info(plain(visit.problem))
            else:
                _question(visit)
    if visit.told:
        say(step.after)
    elif not (visit.question or visit.projected) and (step.after or reveal.concealing):
        more = partial(visit.forward, reveal.total, player_waits=False)
        hidden = visit.curves < reveal.total
        label = "Reveal the next curve" if hidden else "Show the conclusion"
        action(label, "reveal", more if hidden else visit.tell, type="primary")


def _question(visit: Visit) -> None:
    question = visit.question
    # The projector has no room for a sketch's verdict here, and a phone has none there.
    marked_under_chart = (
        isinstance(question, SketchQuestion) and visit.committed and visit.projected
    )
    if visit.projected and isinstance(question, ChoiceQuestion):
        questions.options(question, visit.view, visit.told)
    elif isinstance(question, SketchQuestion) and visit.asking:
        st.caption("Draw on the chart. Only the shape counts, and not the height.")
    elif visit.asking and not visit.projected:
        _answer_box(visit)
    elif visit.told and question and not marked_under_chart:
        entry = visit.entry if visit.committed else None
        questions.marked(question, visit.view, entry, visit.practising)
    if visit.told and not visit.projected:
        action("Try again", "ask-again", visit.ask_again, type="tertiary")
    elif visit.asking and visit.projected:
        polling.offer(visit)


def _foot(session: Session, visit: Visit) -> None:
    if visit.projected:
        st.caption(KEYS, width="content")
    else:
        if visit.place < visit.last and not visit.asking:
            title = prose.line(visit.lecture.steps[visit.place + 1].title)
            action(f"Next: {title} →", "step-on", partial(visit.turn, visit.place + 1))
        if st.button("Explore freely", type="tertiary", key="explore"):
            return_bar.explore(session, visit)
        action("Reset this step", "reset", partial(visit.turn, visit.place), type="tertiary")
    clicker.listen(visit)
