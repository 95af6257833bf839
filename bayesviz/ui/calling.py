"""Adding observations one at a time, as a class calls them out."""

from functools import partial

import streamlit as st

from bayesviz.escaping import plain
from bayesviz.scenario import Scenario
from bayesviz.scenario.data import NO_DATA
from bayesviz.scenario.entry import with_observations, with_values, without_last
from bayesviz.ui.session import current
from bayesviz.ui.widgets import action, bound


def called_observations(scenario: Scenario) -> None:
    session, model = current(), scenario.model
    choices = {
        "successes": {"success": 1, "failure": 0},
        "labels": {outcome.name: i for i, outcome in enumerate(model.outcomes)},
    }.get(model.data_kind, {})

    def add(value: int) -> None:
        session.edit(lambda now: with_values(now, {"values": [value]}))

    def clear() -> None:
        session.drafts["before clearing"] = session.scenario.data_spec
        session.edit(lambda now: now.with_data(NO_DATA))

    def undo() -> None:
        if session.scenario.data.empty:
            session.edit(lambda now: now.with_data(session.drafts.pop("before clearing", NO_DATA)))
        else:
            session.edit(without_last)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, value in choices.items():
            action(f"Add {plain(name)}", f"call:{value}", partial(add, value))
        if not choices:
            bound(
                st.text_input,
                "Add an observation",
                "call",
                "",
                lambda text: session.edit(lambda now: with_observations(now, text)),
                help="Type what the class calls out, and press Enter.",
                width=220,
            )
        action(
            "Undo",
            "call:undo",
            undo,
            disabled=scenario.data.empty and "before clearing" not in session.drafts,
        )
        action("Start with no data", "call:clear", clear, disabled=scenario.data.empty)
