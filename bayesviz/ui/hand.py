"""Controls that report while they are dragged, and the browser code behind them."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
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


def _last_event(state: Any, name: str) -> dict[str, Any]:
    event = (state or {}).get(name)
    return event if isinstance(event, dict) else {}


def hand_control(
    script: str, key: str, data: dict[str, Any], apply: Callable[[Any], object]
) -> None:
    """Show a control. A released or typed value reruns the page; a held one only its live part.

    In a fold, every value reruns the fold.
    """
    session, control = current(), {**data, "key": key}
    session.handlers[key] = apply
    if session.gathered is None:
        _mount(script, [control])
    else:
        session.gathered.append(control)


@contextmanager
def together() -> Iterator[None]:
    """Show the sliders made in this block as one element, which costs the server about as one."""
    session, sliders = current(), list[dict[str, Any]]()
    if session.gathered is not None:
        yield
        return
    session.gathered = sliders
    try:
        yield
    finally:
        session.gathered = None
    _mount("slider", sliders)


def _mount(script: str, controls: list[dict[str, Any]]) -> None:
    session = current()
    # Streamlit reserves double underscores in a component's key.
    widget_key = controls[0]["key"].replace("__", "_-")

    def changed(name: str, key: str) -> None:
        event = _last_event(st.session_state.get(widget_key), name)
        session.held = event.get("held") is True
        entered = str(event["text"])[:40] if "text" in event else event.get("value")
        session.tokens[key] = event.get("token")
        if key in session.handlers:
            attempt(key, entered, session.handlers[key])

    callbacks = {}
    for place, control in enumerate(controls):
        name = f"event{place}"
        control |= {"name": name, "token": session.tokens.get(control["key"])}
        callbacks[f"on_{name}_change"] = partial(changed, name, control["key"])
    # As text, because Streamlit would search each entry of a dict for DataFrames.
    data = json.dumps({"controls": controls, "inFold": session.in_fold})
    component("relay", script)(key=widget_key, data=data, **callbacks)


def follow_the_hand() -> None:
    """Apply the held control's newest value, and tell it so. The live part begins with this."""
    session, event = current(), _last_event(st.session_state.get(LIVE_KEY), "event")
    key = str(event.get("key"))
    if not session.running and key in session.handlers:
        session.held = True
        attempt(key, event.get("value"), session.handlers[key])
    data = {"token": event.get("token")}
    component("live")(key=LIVE_KEY, data=data, on_event_change=lambda: None)
