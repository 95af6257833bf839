from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks import serving
from benchmarks.browsing import Tab

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser(need):
    need(serving.chromium_path(), "Chromium")
    # A test is over before optimised code would pay for its compiling.
    with serving.chromium(
        "--js-flags=--no-maglev --no-turbofan --min-semi-space-size=64"
    ) as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with serving.streamlit() as server:
        yield server
        assert "Traceback" not in server.log.read_text()


@pytest.fixture(scope="session")
def spare_tabs():
    """Tabs that have forgotten their last visitor. A new one would double the cost of a visit."""
    return []


def wipe(tab, server):
    page = tab.page
    for other in set(page.context.pages) - {page}:
        other.close()
    page.mouse.up()
    page.mouse.move(0, 0)
    # The tab may be on a server that has gone, whose port another will get.
    forget = "try { localStorage.clear(); sessionStorage.clear() } catch {}"
    page.evaluate(forget)
    page.goto(f"{server.url}_stcore/health")
    page.evaluate(forget)
    page.context.clear_cookies()
    page.context.new_cdp_session(page).send("Page.resetNavigationHistory")


@pytest.fixture
def visit(browser, server, spare_tabs):
    """Open a path, or a whole address, as a new visitor."""
    reusable, others = [], []

    def open_tab(address="", width=1280, height=720, color_scheme="light", **options):
        url = address if urlsplit(address).scheme else server.url + address
        if spare_tabs and not options:
            tab = spare_tabs.pop()
            tab.page.set_viewport_size({"width": width, "height": height})
            tab.page.emulate_media(color_scheme=color_scheme)
            tab.go(url)
        else:
            tab = Tab.open(browser, url, width, height, color_scheme=color_scheme, **options)
        (others if options else reusable).append(tab)
        return tab

    yield open_tab
    for tab in others:
        tab.close()
    for tab in reusable:
        wipe(tab, server)
        spare_tabs.append(tab)
