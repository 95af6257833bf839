"""Controls that report while they are dragged, and the browser code behind them."""

from collections.abc import Callable
from functools import lru_cache
from importlib.resources import files
from typing import Any

import streamlit as st
from streamlit import runtime

from bayesviz.ui.session import current
from bayesviz.ui.widgets import attempt

LIVE = "live"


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


def hand_control(
    script: str, key: str, data: dict[str, Any], apply: Callable[[Any], object]
) -> None:
    """Mount a control. While it is held, each value reruns only the page's live part."""
    session = current()
    # Streamlit reserves double underscores in a component's key.
    widget_key = key.replace("__", "_-")

    def changed() -> None:
        event = st.session_state[widget_key].get("event")
        if not isinstance(event, dict):
            return
        session.token = str(event.get("token"))[:20]
        attempt(key, str(event["text"])[:40] if "text" in event else event.get("value"), apply)
        if event.get("held") and session.has_live:
            session.held = True
            st.rerun(LIVE)

    last = (st.session_state.get(widget_key) or {}).get("event")
    token = last.get("token") if isinstance(last, dict) else None
    component("relay", script)(
        key=widget_key, data={**data, "token": token}, on_event_change=changed
    )


def acknowledge() -> None:
    component("answered")(key="answered", data=[current().token])
