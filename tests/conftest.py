import os

import pytest


@pytest.fixture(scope="session")
def need():
    """Skip when a program is missing, except under CI, where that is a failure."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} isn't installed")
        return found

    return check


@pytest.fixture(autouse=True)
def _warm_server(monkeypatch):
    """Each run of an AppTest is a server's first. Those are tested in a browser.

    It would read every installed package's metadata, and skip app.py, which loses a click.
    """
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)
    monkeypatch.setattr(
        "streamlit.runtime.pages_manager.PagesManager.is_pages_directory_enabled", False
    )
