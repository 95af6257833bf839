"""Choosing where the data come from, and the sliders for summaries and simulations."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from bayesviz.core.quantity import Quantity, rounded
from bayesviz.examples import EXAMPLES
from bayesviz.families.model import SEED
from bayesviz.lessons.phrases import data_text
from bayesviz.scenario.data import NO_DATA, SIMULATED_SIZE, as_typed
from bayesviz.scenario.reading import Spec, as_spec
from bayesviz.ui.hand import together
from bayesviz.ui.session import Session
from bayesviz.ui.sidebar.data_entry import typed_panel, upload_panel
from bayesviz.ui.slider import quantity_slider, slider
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
            _summary_sliders(session)
    elif source == "simulated":
        with together():
            _simulation_sliders(session)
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


def _put(session: Session, **changes: Any) -> None:
    session.edit(lambda s: s.with_data({**s.data_spec, **changes}))


def _summary_sliders(session: Session) -> None:
    scenario = session.scenario
    fields, before = scenario.model.summary_fields(scenario.typical), scenario.data_spec["values"]

    def write(field: Quantity, value: float, capped: tuple[Quantity, ...] = ()) -> None:
        values: Spec = field.write(session.scenario.data_spec["values"], value)
        for other in capped:
            # From the value before the drag, so that dragging down and up again loses nothing.
            values = other.write(values, min(other.read(before), value))
        _put(session, values=values)

    for field in fields:
        value, (low, high) = field.read(before), field.typical
        if field.at_most:
            high = max(before[field.at_most], 1)
        elif field.domain.whole and value > high:
            high = min(rounded(2 * value), field.domain.high)
        capped = tuple(other for other in fields if other.at_most == field.name)
        quantity_slider(
            replace(field, typical=(low, high)),
            "summary",
            value,
            partial(write, field),
            drag=partial(write, field, capped=capped),
            steady=not field.at_most,
        )


def _simulation_sliders(session: Session) -> None:
    scenario = session.scenario
    model, spec = scenario.model, scenario.data_spec

    def set_truth(j: int, value: float) -> None:
        _put(
            session, truth=model.with_entry(np.array(spec["truth"], dtype=float), j, value).tolist()
        )

    for j, value in enumerate(spec["truth"]):
        field = model.point_field(scenario.typical, j)
        quantity_slider(
            replace(field, symbol=f"True {field.symbol}"),
            "truth",
            value,
            partial(set_truth, j),
            help="The value that the data are drawn from. The posterior isn't told it.",
        )
    slider(
        f"n, {model.units}",
        "simulated:n",
        spec["n"],
        lambda n: _put(session, n=n),
        domain=SIMULATED_SIZE,
        span=(1, 2000),
        log=True,
        help="A larger n keeps the earlier draws.",
    )
    slider(
        "Seed",
        "simulated:seed",
        spec["seed"],
        lambda seed: _put(session, seed=seed),
        domain=SEED,
        span=(0, 100),
        help="Each seed gives another data set, the same for everyone.",
    )
