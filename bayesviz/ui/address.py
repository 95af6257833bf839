"""The address bar always holds the scenario, so reloading, sharing and going back all work."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bayesviz.scenario import links
from bayesviz.ui.controls import UNCHECKED
from bayesviz.ui.menu import LESSONS
from bayesviz.ui.session import current, example_scenario

PRESENTING = "presenting"


def saved() -> links.Saved:
    session = current()
    # Defaults can be worked out from the data, so they stay behind when the data do.
    defaults = session.shown if links.travels(session.scenario.data_spec) else {}
    controls = {**session.controls, **defaults, PRESENTING: session.presenting}
    return links.Saved(session.scenario, session.page, dict(sorted(controls.items())))


def restore(opened: links.Saved) -> None:
    controls = dict(opened.controls)
    presenting = controls.pop(PRESENTING, current().presenting)
    if opened.page not in LESSONS or not isinstance(presenting, bool):
        raise ValueError("It names a page or a mode that this bayesviz doesn't have.")
    session = current()
    session.load(opened.scenario)
    session.presenting, session.link_problem = presenting, ""
    session.chosen[opened.page] = controls
    session.drafts[UNCHECKED] = set(controls) if opened.page == session.page else set()


def read(came_from: str) -> None:
    """Open the address on arrival, after Back or Forward, and when a page links to another.

    At other times it may lag behind the session, and is ignored.
    """
    session, query, context = current(), st.query_params, get_script_run_ctx()
    went_back = context is not None and context.is_history_navigation
    if came_from == session.page and not went_back:
        return
    try:
        if "s" in query:
            opened = links.from_query(query)
            # An address can't bring private data back, so going back must not drop them.
            keeps_data = went_back and not links.travels(session.scenario.data_spec)
            if not came_from or (opened.page == session.page and not keeps_data):
                restore(opened)
        elif "example" in query:
            session.load(example_scenario(query["example"]))
            session.link_problem = ""
    except ValueError as error:
        session.link_problem = str(error)


def write() -> None:
    query = links.to_query(saved())
    if st.query_params.to_dict() != query:
        st.query_params.from_dict(query)
