"""The address bar stands for what is on screen, so reloading, sharing and going back all work.

It holds the scenario where it can. What it can't or mustn't hold is a view that the browser keeps,
and the address then adds that view's key.
"""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from bayesviz.examples import DEFAULT_EXAMPLE
from bayesviz.scenario import links
from bayesviz.ui.menu import HOME, LESSONS
from bayesviz.ui.state import browser_storage
from bayesviz.ui.state.session import Session, current
from bayesviz.work import example_scenario

PRESENTING = "presenting"


def saved() -> links.Saved:
    session = current()
    scenario = session.scenario
    if scenario.private and not LESSONS[session.page].uses_scenario:
        scenario = example_scenario(DEFAULT_EXAMPLE)
    # Defaults can be worked out from the data, so they stay behind when the data do.
    defaults = session.shown if links.fits_in_link(scenario.data_spec) else {}
    controls = {**session.controls, **defaults, PRESENTING: session.presenting}
    return links.Saved(scenario, session.page, dict(sorted(controls.items())))


def whole() -> links.Saved:
    """With the scenario in hand, and the controls of every page."""
    session = current()
    pages = session.work.study.controls
    others = {page: values for page, values in pages.items() if values and page != session.page}
    return replace(saved(), scenario=session.scenario, other_pages=others)


def restore(opened: links.Saved, went_back: bool = False, with_scenario: bool = True) -> None:
    session, controls = current(), dict(opened.controls)
    presenting = controls.pop(PRESENTING, session.presenting)
    if opened.page not in LESSONS or not isinstance(presenting, bool):
        raise ValueError("It names a page or a mode that this bayesviz doesn't have.")
    if with_scenario:
        session.move(lambda work: work.open(opened.scenario, went_back))
    session.presenting, session.link_problem = presenting, ""
    pages = {page: values for page, values in opened.other_pages.items() if page in LESSONS}
    session.work.study.controls.update(pages | {opened.page: controls})
    session.unchecked = set(controls) if opened.page == session.page else set()


def read(came_from: str) -> None:
    """Open the address on arrival, after Back or Forward, and when a page links to another.

    At other times it may lag behind the session, and is ignored.
    """
    session, query = current(), st.query_params.to_dict()
    tab = session.tab
    if session.route not in LESSONS:
        # Such a page reads its own address, which says nothing of the visitor's work.
        if not came_from:
            tab.arrival, tab.arrived_with = (HOME, {}), session.work.study
        tab.reopening = None
        tab.awaited &= not tab.recalled
        return
    if not came_from:
        tab.arrival = session.page, query
        _open(session, session.page, query, arriving=True)
    elif tab.reopening is not None:
        meanwhile, tab.reopening = tab.reopening, None
        _open(session, *tab.arrival, arriving=False)
        if not tab.arrival[1]:
            session.work.suit_page(session.page)
        for page, values in meanwhile.items():
            session.work.study.controls.setdefault(page, {}).update(values)
    if tab.went_to is not None:
        query, tab.went_to = tab.went_to, None
        _open(session, session.page, query or {"example": DEFAULT_EXAMPLE}, went_back=True)
    elif came_from and came_from != session.page and "s" in query:
        _open(session, session.page, query, went_back=True)
    if came_from != session.page and not query:
        session.work.suit_page(session.page)
    if not came_from:
        tab.arrived_with = session.work.study
    tab.awaited &= not tab.recalled


def _open(
    session: Session,
    page: str,
    query: Mapping[str, str],
    arriving: bool = False,
    went_back: bool = False,
) -> None:
    tab, view = session.tab, query.get("view", "")
    with_scenario = arriving or LESSONS[page].uses_scenario
    tab.just_opened = "s" in query
    tab.links.append(hash(query.get("s")))
    try:
        if study := tab.memory.study_at(view, session.work):
            session.move(lambda work: work.turn_to(study))
            session.link_problem = ""
        elif "s" in query:
            tab.awaited = arriving and bool(view)
            opened = links.from_query(query)
            tab.awaited &= opened.scenario.withheld
            if arriving or opened.page == page:
                restore(opened, went_back, with_scenario)
        elif "example" in query and with_scenario:
            session.move(lambda work: work.open(example_scenario(query["example"])))
            session.link_problem = ""
    except ValueError as error:
        session.link_problem = str(error)


def write(from_fold: bool = True) -> None:
    session = current()
    if session.route not in LESSONS:
        session.tab.address = None
        browser_storage.keep(from_fold)
        return
    tab, document = session.tab, links.linked(saved())
    query = {"s": links.packed(document)}
    left_out = document["data"] is links.WITHHELD or query["s"] == links.TOO_LARGE
    if LESSONS[session.page].uses_scenario and (left_out or session.work.study.brought):
        query["view"] = tab.memory.view_of(session.work)
    # An address that was just opened stands as it is: rewriting it would add a step to the history.
    if "s" not in st.query_params or not (tab.just_opened or query == tab.address):
        st.query_params.from_dict(query)
    tab.address, tab.just_opened = query, False
    tab.links.append(hash(query["s"]))
    browser_storage.keep(from_fold)
