"""The bar on an ordinary page: back to the lecture that was left, or on with the one in writing."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from bayesviz.course.lectures import Lecture, Step, editing
from bayesviz.course.lectures.drafts import Errand
from bayesviz.course.lectures.lecture import ALL_CURVES
from bayesviz.course.lectures.visit import Visit
from bayesviz.lesson.blocks import TRY_THIS
from bayesviz.lesson.section import HOLDING_BACK, PRESENTED, REVEALED
from bayesviz.scenario.links import Saved
from bayesviz.text.escaping import plain
from bayesviz.ui import menu
from bayesviz.ui.course.lectures import opening, step_editor
from bayesviz.ui.state import address
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import action, complain


def set_out(session: Session, view: Saved, fold: str, errand: Errand) -> None:
    """Open a step's view on its own page. What was on screen comes back when the errand ends."""
    earlier, lesson = session.library.errand, menu.LESSONS[view.page]
    errand.own_view = (earlier and earlier.own_view) or session.history.key
    session.library.errand = errand
    controls = view.controls | ({f"fold:{fold}": True} if fold else {})
    address.open_privately(replace(view, controls=controls), with_scenario=lesson.uses_scenario)
    st.switch_page(lesson.file)


def explore(session: Session, visit: Visit) -> None:
    view = Saved(session.scenario, session.page, _own_controls(session.controls))
    opening.leave(session)
    set_out(session, view, visit.step.fold, Errand(step=visit.address))


def _end(session: Session, then: Errand | None) -> None:
    errand = session.library.errand
    if errand:
        session.move(lambda history: history.return_to(errand.own_view))
    session.library.errand = then


def _own_controls(controls: dict[str, Any]) -> dict[str, Any]:
    """Without those that a step holds in fields of its own."""
    elsewhere = PRESENTED.key, REVEALED.key, HOLDING_BACK.key
    return {
        key: value
        for key, value in sorted(controls.items())
        if key not in elsewhere and not key.startswith("fold:") and value != []
    }


def _captured(session: Session, place: int) -> Lecture:
    """The draft with the view on screen at this place. A step that is there keeps its words."""
    lesson, draft, screen = menu.LESSONS[session.page], session.library.draft, session.screen
    # That is the presented fold, or else the lowest that is open.
    folds = [fold for fold in screen.sections if fold != TRY_THIS]
    curves = screen.reveal.curves
    step = Step(
        title=lesson.title,
        page=lesson.id,
        fold=folds[-1] if folds else "",
        controls=_own_controls(session.controls | session.shown),
        curves=None if curves == ALL_CURVES else curves,
    )
    for old in draft.steps[place : place + 1]:
        step = old.showing(step)
    return editing.with_view(draft, place, step, session.scenario if lesson.uses_scenario else None)


def _capture(session: Session, place: int) -> None:
    try:
        session.library.revise(_captured(session, place))
    except ValueError as error:
        complain(str(error))
    else:
        session.library.errand = session.library.errand or Errand()
        session.editing = place
        st.rerun()


def _back_to_the_draft(session: Session) -> None:
    _end(session, Errand())
    st.switch_page(menu.LECTURES.file)


def _steps(count: int) -> str:
    return "1 step" if count == 1 else f"{count} steps"


def bar(session: Session) -> None:
    """Call this after the page has been drawn. With no errand, it shows nothing."""
    library, errand = session.library, session.library.errand
    if st.session_state.pop(menu.ADD_STEP, False):
        _capture(session, len(library.draft.steps))
    if errand is None:
        return
    if session.editing is not None and session.editing < len(library.draft.steps):
        step_editor.dialog(session.editing)
    draft = library.draft
    with st.container(key="errand", horizontal=True, vertical_alignment="center", width="content"):
        if errand.step:
            if st.button(
                f"← Back to the lecture, step {plain(errand.step.get('step', '1'))}", type="primary"
            ):
                _end(session, None)
                st.switch_page(menu.LECTURE.file, query_params=errand.step)
            action(
                "Stay here",
                "end-errand",
                partial(setattr, library, "errand", None),
                type="tertiary",
            )
        elif errand.scenario in draft.scenarios:
            _offer_to_correct(session, errand.scenario)
        elif errand.place is not None and errand.place < len(draft.steps):
            if st.button(f"Use this view for step {errand.place + 1}", type="primary"):
                _capture(session, errand.place)
            if st.button("Back to the lecture", type="tertiary"):
                _back_to_the_draft(session)
        else:
            if st.button("Add this view as a step", key="add-step", type="primary"):
                _capture(session, len(draft.steps))
            st.page_link(menu.LECTURES.file, label=f"{_steps(len(draft.steps))} so far")
            action("Hide", "end-errand", partial(setattr, library, "errand", None), type="tertiary")


def _offer_to_correct(session: Session, name: str) -> None:
    draft = session.library.draft
    count = sum(step.scenario == name for step in draft.steps)
    if st.button(f"Use this scenario in {_steps(count)}", type="primary"):
        try:
            session.library.revise(editing.with_scenario(draft, name, session.scenario))
        except ValueError as error:
            complain(str(error))
        else:
            corrected = session.scenario
            _end(session, Errand())
            # If the author's own view had the same mistake, their next step would bring it back.
            if editing.same_model_and_data(session.scenario, draft.shared[name]):
                session.edit(lambda _: corrected)
            st.switch_page(menu.LECTURES.file)
    if st.button("Cancel", type="tertiary"):
        _back_to_the_draft(session)
