"""Our code in the browser: the files in `static/`, and the components that run them."""

from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from bayesviz.lesson.static_files import FILES, STATIC, static_file
from bayesviz.ui.streamlit_internals import this_server

_VERSION = sha256(b"".join(FILES.values())).hexdigest()[:12]
# Where Streamlit serves them. The name changes when they do, so a browser may keep them.
FOLDER = f"{__name__}.{_VERSION}"
_SCRIPTS = [name for name in FILES if name.endswith((".js", ".js.gz", ".json"))]
_served = STATIC

# A component's own script is sent with every use, so it only fetches the real one. Streamlit's
# script tells where the app is served, whatever the base path or the page. The import is awaited
# inside the function, because Safari fails on a module that awaits at its top level.
_LOADER = """
const app = document.querySelector('script[src*="static/js/"]').src;
const loading = import(new URL("../../component/%s/%s.js", app));
export default async (component) => (await loading).%s(component);
"""


def _holds_our_scripts(folder: Path) -> bool:
    try:
        return all((folder / name).read_bytes() == FILES[name] for name in _SCRIPTS)
    except FileNotFoundError:
        return False


def _serve_scripts() -> None:
    """Have Streamlit serve the scripts that this process started with.

    It reads them from disk. So once newer ones have taken their place, it is given a copy.
    """
    global _served
    if not _holds_our_scripts(_served):
        copy = Path(mkdtemp(prefix="bayesviz-"))
        for name in _SCRIPTS:
            (copy / name).parent.mkdir(exist_ok=True)
            (copy / name).write_bytes(FILES[name])
        _served = copy
    declare_component(_VERSION, path=_served)


@lru_cache(maxsize=32)
def _registered(name: str, js: str, _server: object) -> Callable[..., Any]:
    return st.components.v2.component(f"bayesviz_{name}", js=js, isolate_styles=False)


def component(name: str) -> Callable[..., Any]:
    """The component whose whole script is the file of this name."""
    return _registered(name, static_file(f"{name}.js"), this_server())


def exported(name: str, module: str = "main") -> Callable[..., Any]:
    """The component that a module in `static/` exports by this name. `main` brings Vega along."""
    return _registered(name, _LOADER % (FOLDER, module, name), this_server())


def page_script() -> None:
    """Run what every page needs: `page.js`, and the notice for a browser that is too old."""
    if "scripts served" not in st.session_state:
        _serve_scripts()
        st.session_state["scripts served"] = True
    js = static_file("old_browser.js") + _LOADER % (FOLDER, "page", "page")
    _registered("page", js, this_server())(key="hidden-page-script")


def widget_key(key: str) -> str:
    """A key that a component can have. Streamlit reserves double underscores."""
    return key.replace("__", "_-")


def last_event(key: str, name: str) -> dict[str, Any]:
    """What a component last sent under this name."""
    event = (st.session_state.get(key) or {}).get(name)
    return event if isinstance(event, dict) else {}
