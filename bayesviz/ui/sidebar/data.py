"""Choosing where the data come from."""

from functools import partial

import streamlit as st

from bayesviz.examples import EXAMPLES
from bayesviz.lesson.data_sliders import data_sliders
from bayesviz.text.story import capital
from bayesviz.ui.sidebar.data_entry import typed_panel, upload_panel
from bayesviz.ui.sidebar.groups import group_in_view, summaries_of_groups
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import bound, note
from bayesviz.ui.widgets.slider import scenario_sliders
from bayesviz.work import edits

SOURCES = {
    "shipped": "Example",
    "summary": "Sliders",
    "typed": "Paste",
    "uploaded": "File",
    "simulated": "Simulate",
}


def data_panel(session: Session) -> None:
    scenario, source = session.scenario, session.document.source
    choosing = not session.presenting or scenario.withheld
    example = EXAMPLES.get(scenario.example or "")
    has_shipped = source == "shipped" or (example and example.data["source"] == "shipped")
    offered = [name for name in SOURCES if name != "shipped" or has_shipped]
    if not scenario.model.conjugate:
        # A written model needs rows, and may need columns that it couldn't simulate.
        offered = [name for name in offered if name not in ("summary", "simulated")]
    if choosing:
        bound(
            st.pills,
            "Data",
            "source",
            source,
            lambda chosen: session.change(partial(edits.with_source, source=chosen)),
            options=offered,
            format_func=SOURCES.get,
            required=True,
            help="What was observed. Paste your own values or upload a file. They stay in "
            "this browser tab, and out of the page's address.",
        )
    if source == "summary" and scenario.groups:
        group_in_view(session)
        summaries_of_groups(session, scenario.groups)
    elif source in ("summary", "simulated"):
        scenario_sliders(data_sliders(scenario))
    elif source == "shipped" or not choosing:
        note(capital(scenario.words.data(scenario.data.summary)) + ".")
    else:
        (typed_panel if source == "typed" else upload_panel)(session)
    if source != "summary":
        group_in_view(session)
