"""Choosing where the data come from."""

from functools import partial

import streamlit as st

from bayesviz.lesson.data_sliders import data_sliders
from bayesviz.text.story import capital
from bayesviz.ui.sidebar.data_entry import typed_panel, upload_panel
from bayesviz.ui.sidebar.groups import group_column, group_in_view, summaries_of_groups
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import bound, note
from bayesviz.ui.widgets.slider import scenario_sliders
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
        summaries_of_groups(session, scenario.groups)
    elif source in ("summary", "simulated"):
        scenario_sliders(data_sliders(scenario))
    elif source == "shipped" or not choosing:
        note(capital(scenario.words.data(scenario.data.summary)) + ".")
    else:
        (typed_panel if source == "typed" else upload_panel)(session)
        group_column(session)
    if source != "summary":
        group_in_view(session)
