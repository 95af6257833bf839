"""The address bar stands for what is on screen, so reloading, sharing and going back all work.

A person's own data stay out of it, with all that is derived from them. It then holds the key of
a step of the history, which only their browser tab has.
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
from bayesviz.work.document import OWN_SOURCES

PRESENTING = "presenting"


def saved() -> links.Saved:
    """What is on screen, as a link would hold it."""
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
    pages = session.chosen
    others = {page: values for page, values in pages.items() if values and page != session.page}
    return replace(saved(), scenario=session.scenario, other_pages=others)


def open_privately(opened: links.Saved, with_scenario: bool = True) -> None:
    """Open a file's or a lecture's view. Its rows came in no address, and stay out of it."""
    scenario = opened.scenario
    if scenario.data_spec["source"] in OWN_SOURCES and not scenario.data.empty:
        scenario = replace(scenario, own_data=scenario.own_data or "typed")
    _restore(replace(opened, scenario=scenario), with_scenario=with_scenario)


def _restore(opened: links.Saved, went_back: bool = False, with_scenario: bool = True) -> None:
    session, controls = current(), dict(opened.controls)
    presenting = controls.pop(PRESENTING, session.presenting)
    if opened.page not in LESSONS or not isinstance(presenting, bool):
        raise ValueError("It names a page or a mode that this bayesviz doesn't have.")
    if with_scenario:
        session.move(lambda history: history.open(opened.scenario, went_back))
    session.presenting, session.link_problem = presenting, ""
    pages = {page: values for page, values in opened.other_pages.items() if page in LESSONS}
    session.chosen.update(pages | {opened.page: controls})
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
            tab.arrival, tab.arrived_with = (HOME, {}), session.document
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
            session.history.suit_page(session.page)
        for page, values in meanwhile.items():
            session.chosen.setdefault(page, {}).update(values)
    if tab.went_to is not None:
        query, tab.went_to = tab.went_to, None
        _open(session, session.page, query or {"example": DEFAULT_EXAMPLE}, went_back=True)
    elif came_from and came_from != session.page and "s" in query:
        _open(session, session.page, query, went_back=True)
    if came_from != session.page and not query:
        session.history.suit_page(session.page)
    if not came_from:
        tab.arrived_with = session.document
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
    tab.links.append(hash((query.get("s"), query.get("view"))))
    try:
        if session.history.return_to(view):
            session.refused, session.link_problem = {}, ""
        elif "s" in query:
            tab.awaited = arriving and bool(view)
            opened = links.from_query(query)
            tab.awaited &= opened.scenario.withheld
            if arriving or opened.page == page:
                _restore(opened, went_back, with_scenario)
        elif "example" in query and with_scenario:
            session.move(lambda history: history.open(example_scenario(query["example"])))
            session.link_problem = ""
    except ValueError as error:
        session.link_problem = str(error)


def lacks_data() -> bool:
    """Whether somebody who opened the address would get other data than are on screen."""
    scenario = current().scenario
    return bool(scenario.own_data) or not links.fits_in_link(scenario.data_spec)


def write(from_fold: bool = True) -> None:
    """Bring the address and the browser's storage up to date."""
    session = current()
    if session.route not in LESSONS:
        session.tab.address = None
        browser_storage.keep(from_fold)
        return
    tab, document = session.tab, links.for_address(saved())
    query = {"s": links.packed(document)}
    is_left_out = document["data"] is links.WITHHELD or query["s"] == links.TOO_LARGE
    if LESSONS[session.page].uses_scenario and is_left_out:
        query["view"] = session.history.key
    # An address that was just opened stands as it is: rewriting it would add a step to the history.
    if "s" not in st.query_params or not (tab.just_opened or query == tab.address):
        st.query_params.from_dict(query)
    tab.address, tab.just_opened = query, False
    tab.links.append(hash((query["s"], query.get("view"))))
    browser_storage.keep(from_fold)
