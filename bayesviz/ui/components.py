"""Our code in the browser: the files in `static/`, and the components that run them."""

from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.components.v1 import declare_component

STATIC = Path(__file__).parent / "static"
# A component's own script is sent with every use, so it only fetches the real one. Streamlit's
# script tells where the app is served, whatever the base path or the page. The import is awaited
# inside the function, because Safari fails on a module that awaits at its top level.
_LOADER = """
const app = document.querySelector('script[src*="static/js/"]').src;
const loading = import(new URL("../../component/%s/%s.js", app));
export default async (component) => (await loading).%s(component);
"""


@lru_cache
def static_file(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


@lru_cache(maxsize=2)
def _folder(_server: object) -> str:
    """Serve the files under a name that changes when they do, so that a browser may keep them."""
    content = b"".join(path.read_bytes() for path in sorted(STATIC.rglob("*.js*")))
    return declare_component(sha256(content).hexdigest()[:12], path=STATIC).name


@lru_cache(maxsize=32)
def _registered(name: str, module: str | None, server: object) -> Callable[..., Any]:
    js = _LOADER % (_folder(server), module, name) if module else static_file(f"{name}.js")
    if name == "page":
        js = static_file("old_browser.js") + js
    return st.components.v2.component(f"bayesviz_{name}", js=js, isolate_styles=False)


def component(name: str) -> Callable[..., Any]:
    """The component whose whole script is the file of this name."""
    return _registered(name, None, runtime.get_instance())


def exported(name: str, module: str = "main") -> Callable[..., Any]:
    """The component that a module in `static/` exports by this name. `main` brings Vega along."""
    return _registered(name, module, runtime.get_instance())


def page_script() -> None:
    """Run what every page needs: `page.js`, and the notice for a browser that is too old."""
    exported("page", "page")(key="hidden-page-script")


def widget_key(key: str) -> str:
    # Streamlit reserves double underscores in a component's key.
    return key.replace("__", "_-")


def last_event(key: str, name: str) -> dict[str, Any]:
    event = (st.session_state.get(key) or {}).get(name)
    return event if isinstance(event, dict) else {}
