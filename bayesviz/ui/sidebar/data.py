"""Choosing where the data come from."""

from functools import partial

import numpy as np
import streamlit as st

from bayesviz.examples import EXAMPLES
from bayesviz.lessons.phrases import data_text
from bayesviz.scenario.data import NO_DATA, as_typed
from bayesviz.scenario.reading import as_spec
from bayesviz.ui.hand import together
from bayesviz.ui.session import Session
from bayesviz.ui.sidebar.data_entry import typed_panel, upload_panel
from bayesviz.ui.sidebar.data_sliders import simulation_sliders, summary_sliders
from bayesviz.ui.widgets import bound, note

SOURCES = {
    "shipped": "The example's own",
    "summary": "Summary sliders",
    "typed": "Typed or pasted",
    "simulated": "Simulated",
    "uploaded": "From a file",
}
MOST_LISTED = 2000


def data_panel(session: Session) -> None:
    scenario = session.scenario
    source = scenario.data_spec["source"]
    if session.drafts.get("awaiting upload") is scenario.data or scenario.withheld:
        source = "uploaded"
    example = EXAMPLES.get(scenario.example or "")
    has_own = (
        scenario.data_spec["source"] == "shipped"
        or f"data:{scenario.model!r}:shipped" in session.drafts
        or (example and example.data["source"] == "shipped")
    )
    if not session.presenting or scenario.withheld:
        bound(
            st.selectbox,
            "Data",
            "source",
            source,
            partial(_choose_source, session),
            options=[name for name in SOURCES if has_own or name != "shipped"],
            format_func=SOURCES.get,
            help="What was observed. Changing the prior leaves it alone.",
        )
    if source == "summary":
        with together():
            summary_sliders(session)
    elif source == "simulated":
        with together():
            simulation_sliders(session)
    elif source == "shipped" or (session.presenting and not scenario.withheld):
        note(data_text(scenario.model, scenario.data.summary).capitalize() + ".")
    else:
        (typed_panel if source == "typed" else upload_panel)(session)
    if example and source == example.data["source"] and not session.presenting:
        changed = "" if scenario.data_spec == example.data else " You have changed these data."
        note(f"{example.story} Source: {example.citation}{changed}")


def _choose_source(session: Session, source: str) -> None:
    scenario, drafts = session.scenario, session.drafts
    model, data, leaving = scenario.model, scenario.data, scenario.data_spec["source"]
    drafts[f"data:{model!r}:{leaving}"] = scenario.data_spec
    spec = drafts.get(f"data:{model!r}:{source}")
    drafts.pop("awaiting upload", None)
    # A refused value is tried again whenever its slider shows, and mustn't alter other data.
    session.refused = {k: v for k, v in session.refused.items() if not k.startswith("summary:")}
    if source == "summary" and leaving != "summary":
        spec = {"source": source, "values": as_spec(model.to_summary(data.summary))}
    elif source == "shipped":
        spec = spec or EXAMPLES[scenario.example or ""].data
    elif source == "simulated" and spec is None:
        start = model.default_point if leaving == "uploaded" else scenario.typical
        truth = [float(f"{x:.3g}") if abs(x) < 1e3 else float(x) for x in start]
        spec = {
            "source": source,
            "truth": model.with_entry(np.array(truth), 0, truth[0]).tolist(),
            "n": 20,
            "seed": 1,
        }
    elif source == "typed" and spec is None:
        # Uploaded rows stay out of typed data, which the address holds.
        real_or_flips = data.given is not None or model.data_kind in ("successes", "labels")
        listable = (
            leaving != "uploaded"
            and real_or_flips
            and max(data.summary.weight, data.summary.count) <= MOST_LISTED
        )
        spec = as_typed(data) if listable else NO_DATA
    if spec is None:
        drafts["awaiting upload"] = data
    else:
        session.edit(lambda s: s.with_data(spec))
