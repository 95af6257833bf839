"""A host may copy new code under a running server, as Community Cloud does with each push."""

import sys
import time
from pathlib import Path

PACKAGE = Path(__file__).parent
SECONDS_BETWEEN_LOOKS = 5


def _stamp() -> list[tuple[str, int]]:
    files = (*PACKAGE.rglob("*.*"), *PACKAGE.parent.glob("pages/*.py"))
    return sorted((str(f), f.stat().st_mtime_ns) for f in files if f.suffix != ".pyc")


_loaded, _looked = _stamp(), time.monotonic()


def drop_stale_code() -> None:
    """If the files have changed, forget the package and the compiled pages, to load both anew.

    Streamlit's own file watcher would do this, at a cost to every visitor's every run.
    """
    global _looked
    if time.monotonic() - _looked < SECONDS_BETWEEN_LOOKS:
        return
    _looked = time.monotonic()
    try:
        if _stamp() == _loaded:
            return
    except FileNotFoundError:
        # The copy is still under way.
        return
    from streamlit import runtime

    runtime.get_instance()._script_cache.clear()
    for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE.name]:
        del sys.modules[name]
