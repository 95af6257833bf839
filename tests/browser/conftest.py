from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks import serving
from benchmarks.browsing import Tab

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser(need):
    need(serving.chromium_path(), "Chromium")
    with serving.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with serving.streamlit() as server:
        yield server
        assert "Traceback" not in server.log.read_text()


@pytest.fixture
def visit(browser, server):
    """Open a path, or a whole address, in a fresh profile."""
    tabs = []

    def open_tab(address="", **options):
        tabs.append(
            Tab.open(
                browser, address if urlsplit(address).scheme else server.url + address, **options
            )
        )
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.close()
