"""Entering and leaving a lecture. While it runs, the visitor's own work is parked untouched."""

import streamlit as st

from bayesviz.course.lectures import Lecture, files
from bayesviz.course.lectures.visit import Visit
from bayesviz.ui import menu
from bayesviz.ui.state.session import Parked, Session
from bayesviz.work import Document, History

# In an address: a lecture by its name, or the whole of one.
NAME, CODE = "lecture", "l"
# The names of the two that only this browser has.
DRAFT, FILE = "my.draft", "my.file"


def divert() -> None:
    """An address that names a lecture opens it, whatever its page."""
    if NAME in st.query_params or CODE in st.query_params:
        st.switch_page(menu.LECTURE.file, query_params=st.query_params.to_dict())


def _found(session: Session, source: dict[str, str]) -> Lecture:
    if CODE in source:
        return files.from_code(source[CODE])
    if source[NAME] not in (DRAFT, FILE):
        return files.named(source[NAME])
    library = session.library
    lecture = library.draft if source[NAME] == DRAFT else library.opened
    if lecture and lecture.steps:
        return lecture
    if not session.tab.recalled:
        session.tab.awaited = True
        st.rerun()
    raise ValueError(
        "This address is for a lecture in its author's own browser. Ask them for its file, or "
        "for the link that its Share button gives."
    )


def enter(session: Session) -> Visit:
    """The visit that the address asks for. Raises ValueError if its lecture can't be had."""
    query, session.tab.went_to = session.tab.went_to, None
    if session.visit is None or query is not None:
        query = query or st.query_params.to_dict()
        source = {key: query[key] for key in (CODE, NAME) if key in query}
        if not source:
            st.switch_page(menu.LECTURES.file)
        lecture = _found(session, source)
        lecture.require_pages(menu.USES_SCENARIO)
        if not lecture.steps:
            raise ValueError("It has no steps.")
        projected = query.get("present", "0") != "0"
        session.visit = Visit(lecture, session.library, source, projected)
        session.visit.arrive(query)
    session.visit.catch_up()
    _copy_view(session, session.visit)
    return session.visit


def _copy_view(session: Session, visit: Visit) -> None:
    """Give the step a copy of its view to work on, which sliders may change."""
    parked = session.parked = session.parked or Parked(session.history, session.presenting)
    view, screen = visit.view, session.screen
    session.page, session.presenting = view.page, True
    if parked.cue != visit.cue:
        parked.cue, screen.subject = visit.cue, ""
        session.history = History(Document(view.scenario, {view.page: dict(view.controls)}))
        session.refused, session.unchecked = {}, set(view.controls)
    session.controls.update(visit.presentation)
    screen.begin(session.scenario)


def leave(session: Session) -> None:
    if parked := session.parked:
        session.history, session.presenting = parked.history, parked.presenting
        session.refused, session.unchecked = {}, set()
    session.parked = session.visit = None
