"""Buttons on which every click counts, in order, however slow the connection.

Streamlit merges clicks that reach it together. So `static/counted_clicks.js` takes these buttons'
clicks and numbers them, and each is applied here once.
"""

import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

import msgspec
import streamlit as st

from bayesviz.ui.components import exported, last_event, widget_key


class _Click(msgspec.Struct):
    number: int
    key: str
    text: str


class _Clicks(msgspec.Struct):
    session: str
    clicks: list[_Click]


@dataclass
class _Counter:
    session: str = field(default_factory=lambda: secrets.token_hex(4))
    # The number of the last click that was applied.
    confirmed: int = 0
    actions: dict[str, Callable[[str], object]] = field(default_factory=dict)


def count_clicks(key: str, apply: Callable[[str], object]) -> None:
    """Call `apply` for each click on the button with this key, in place of its own callback.

    `apply` is given the text in the box of the button's form, if it has one. Call this outside
    the form.
    """
    counter = st.session_state.setdefault("click counter", _Counter())
    counter.actions[key] = apply
    own_key = widget_key(f"hidden-clicks-{key}")

    def heard() -> None:
        sent = msgspec.convert(last_event(own_key, "clicks"), _Clicks)
        if sent.session != counter.session:
            return
        for click in sent.clicks:
            if click.number > counter.confirmed:
                counter.confirmed = click.number
                counter.actions[click.key](click.text)

    data = {"key": key, "session": counter.session, "confirmed": counter.confirmed}
    exported("counter", "page")(key=own_key, data=json.dumps(data), on_clicks_change=heard)
