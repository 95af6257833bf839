import gc
import os

import pytest
from streamlit.runtime.scriptrunner.script_cache import ScriptCache

TESTING = "streamlit.testing.v1"


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, as browser tests spend some of their time waiting."""
    return min((os.cpu_count() or 1) + 1, 8)


@pytest.fixture(scope="session")
def need():
    """Skip when a program is missing, except under CI, where that is a failure."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} isn't installed")
        return found

    return check


@pytest.fixture(scope="session", autouse=True)
def _warm_server():
    """Each run of an AppTest is a server's first and last. Those are tested in a browser.

    It would read every package's metadata, compile the pages, and skip app.py, which loses a click.
    """
    scripts = ScriptCache()
    replaced = {
        "streamlit.components.v2.manifest_scanner.scan_component_manifests": list,
        "streamlit.runtime.pages_manager.PagesManager.is_pages_directory_enabled": False,
        f"{TESTING}.app_test.ScriptCache": lambda: scripts,
        f"{TESTING}.local_script_runner.ScriptCache": lambda: scripts,
        # Its own way is to ask a thousand times a second.
        f"{TESTING}.local_script_runner.require_widgets_deltas": lambda runner, _: runner.join(),
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, stand_in in replaced.items():
            patch.setattr(name, stand_in)
        # The collector would otherwise go through every collected test, again and again.
        gc.freeze()
        yield
