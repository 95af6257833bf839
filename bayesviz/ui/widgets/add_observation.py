"""Adding observations one at a time, as a class calls them out."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from bayesviz.scenario import Scenario
from bayesviz.scenario.entry import with_observations
from bayesviz.scenario.listing import with_values
from bayesviz.text.escaping import plain
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.counted_clicks import count_clicks
from bayesviz.ui.widgets.inputs import action, attempt, complain
from bayesviz.work import History, edits


def _add_rows(add: Callable[[Scenario], Scenario]) -> None:
    current().change(lambda document: edits.with_rows_added(document, add))


def called_observations(scenario: Scenario) -> None:
    """The buttons or the box that add an observation."""
    session, words = current(), scenario.words

    def add(value: int) -> None:
        _add_rows(lambda now: with_values(now, {"values": [value]}))

    def add_typed(text: str) -> None:
        _add_rows(lambda now: with_observations(now, text))

    with st.container(horizontal=True, vertical_alignment="bottom", key="calling"):
        for value, text in words.choices.items():
            action(plain(f"Saw {text}"), f"call:{value}", partial(add, value), repeats=True)
        if not words.choices:
            typed_call(f"Add {words.trial.a}", add_typed)
        undo, can_undo = partial(session.move, History.undo), session.history.can_undo
        action("Undo", "call:undo", undo, repeats=True, disabled=not can_undo)
        clear = partial(session.change, edits.without_data)
        action("Start with no data", "call:clear", clear, disabled=scenario.data.empty)


def add_point(place: list[float]) -> None:
    """Add the point that was clicked on a chart."""
    _add_rows(lambda now: with_values(now, {"values": [place]}))


def typed_call(label: str, add: Callable[[str], object]) -> None:
    """A form empties its box and keeps the focus, so values can be typed one after another."""

    def submitted() -> None:
        attempt("call", st.session_state["call"], add)

    with (
        st.form("call-form", clear_on_submit=True, border=False, width=290),
        st.container(horizontal=True, vertical_alignment="bottom", wrap=False),
    ):
        st.text_input(plain(label), key="call", placeholder=label, label_visibility="collapsed")
        st.form_submit_button("Add", key="call:add", on_click=submitted)
    count_clicks("call:add", lambda text: attempt("call", text, add))
    if refusal := current().refused.pop("call", None):
        complain(f"“{refusal[0][:40]}”: {refusal[1]}")
