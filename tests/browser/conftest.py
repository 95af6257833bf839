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


@pytest.fixture(scope="session")
def spare_profiles():
    """Emptied of all but the scripts that they have cached, which halves the cost of a visit."""
    return []


@pytest.fixture
def visit(browser, server, spare_profiles):
    """Open a path, or a whole address, as a new visitor."""
    reusable, others = [], []

    def open_tab(address="", width=1280, height=720, **options):
        url = address if urlsplit(address).scheme else server.url + address
        reuse = url.startswith(server.url) and not options
        profile = spare_profiles.pop() if reuse and spare_profiles else None
        (reusable if reuse else others).append(profile := profile or browser.new_context(**options))
        return Tab.within(profile, url, width, height)

    yield open_tab
    for profile in others:
        profile.close()
    for profile in (profile for profile in reusable if profile.pages):
        blank = profile.new_page()
        for page in profile.pages[:-1]:
            page.close()
        everything = {"origin": server.url.rstrip("/"), "storageTypes": "cookies,local_storage"}
        profile.new_cdp_session(blank).send("Storage.clearDataForOrigin", everything)
        blank.close()
        spare_profiles.append(profile)
