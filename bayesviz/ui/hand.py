"""Controls that report while they are dragged, and the browser code behind them."""

from collections.abc import Callable
from functools import lru_cache
from importlib.resources import files
from typing import Any

import streamlit as st
from streamlit import runtime

from bayesviz.ui.session import current
from bayesviz.ui.widgets import attempt

LIVE_KEY = "live"


@lru_cache
def web_file(name: str) -> str:
    return files(__package__).joinpath("web", name).read_text(encoding="utf-8")


@lru_cache(maxsize=8)
def _registered(scripts: tuple[str, ...], _server: object) -> Callable[..., Any]:
    js = "\n".join(web_file(f"{script}.js") for script in scripts)
    return st.components.v2.component(f"bayesviz_{scripts[-1]}", js=js, isolate_styles=False)


def component(*scripts: str) -> Callable[..., Any]:
    """The component made of these files, registered once with the running server."""
    return _registered(scripts, runtime.get_instance())


def _last_event(widget_key: str) -> dict[str, Any]:
    event = (st.session_state.get(widget_key) or {}).get("event")
    return event if isinstance(event, dict) else {}


def hand_control(
    script: str, key: str, data: dict[str, Any], apply: Callable[[Any], object]
) -> None:
    """Mount a control. A released or typed value reruns the page; a held one only its live part.

    In a fold, every value reruns the fold.
    """
    session = current()
    session.handlers[key] = apply
    # Streamlit reserves double underscores in a component's key.
    widget_key = key.replace("__", "_-")

    def changed() -> None:
        event = _last_event(widget_key)
        session.held = event.get("held") is True
        attempt(key, str(event["text"])[:40] if "text" in event else event.get("value"), apply)

    token = _last_event(widget_key).get("token")
    data = {**data, "key": key, "token": token, "visit": session.visit, "inFold": session.in_fold}
    component("relay", script)(key=widget_key, data=data, on_event_change=changed)


def follow_the_hand() -> None:
    """Apply the held control's newest value, and tell it so. The live part begins with this."""
    session, event = current(), _last_event(LIVE_KEY)
    key = str(event.get("key"))
    if not session.running and key in session.handlers:
        session.held = True
        attempt(key, event.get("value"), session.handlers[key])
    data = {"token": event.get("token")}
    component("live")(key=LIVE_KEY, data=data, on_event_change=lambda: None)
