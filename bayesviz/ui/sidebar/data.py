"""Choosing where the data come from."""

from functools import partial

import streamlit as st

from bayesviz.text.story import capital
from bayesviz.ui.live.drag import together
from bayesviz.ui.sidebar.data_entry import typed_panel, upload_panel
from bayesviz.ui.sidebar.data_sliders import simulation_sliders, summary_sliders
from bayesviz.ui.sidebar.groups import group_column, group_in_view, group_sliders
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import bound, note
from bayesviz.work import sources

SOURCES = {
    "shipped": "Example",
    "summary": "Sliders",
    "typed": "Paste",
    "uploaded": "File",
    "simulated": "Simulate",
}


def data_panel(session: Session) -> None:
    scenario, study = session.scenario, session.work.study
    source, choosing = study.source, not session.presenting or scenario.withheld
    if choosing:
        bound(
            st.pills,
            "Data",
            "source",
            source,
            lambda chosen: session.revise(partial(sources.from_source, source=chosen)),
            options=[name for name in SOURCES if name != "shipped" or sources.has_shipped(study)],
            format_func=SOURCES.get,
            required=True,
            help="What was observed. Type or paste your own values, or upload a file, and the "
            "models that fit them are offered. Each source keeps its data while you use another.",
        )
    if source == "summary" and scenario.groups:
        group_in_view(session)
        group_sliders(session, scenario.groups)
    elif source == "summary":
        with together():
            summary_sliders(session)
    elif source == "simulated":
        with together():
            simulation_sliders(session)
    elif source == "shipped" or not choosing:
        note(capital(scenario.words.data(scenario.data.summary)) + ".")
    else:
        (typed_panel if source == "typed" else upload_panel)(session)
        group_column(session)
    if source != "summary":
        group_in_view(session)
