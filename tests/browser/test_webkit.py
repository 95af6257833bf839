"""Safari's engine, as Debian's WebKitGTK, driven over WebDriver."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest

from bayesviz.ui.components import STATIC
from bayesviz.ui.menu import LESSONS
from benchmarks import serving
from tests.browser.acting import link
from tests.work.doing import HEIGHTS_FILE

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
# An error in any component, or else whether every one of them has drawn.
DRAWN = """(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const [error] = all("[data-testid=stException]");
  if (error) return error.innerText;
  return all("[data-test-script-state=notRunning] .stMain h1").length
    && all("[class*=st-key-part-]").every((part) => part.querySelector(".bv-part"))
    && all(".bv-chart").every((chart) => "drawn" in chart.dataset || !chart.clientWidth)
    && all("[data-theme]").length && "drawn";
})()"""

# Until then a button may still move, or lie under the shield that makes a double click one click.
AT_REST = (
    "document.querySelector('[data-test-script-state=notRunning]')"
    " && !document.querySelector('[data-testid=stSkeleton], #bv-shield')"
)


class WebKit:
    def __init__(self, url):
        self.url = url

    def ask(self, path, **body):
        request = urllib.request.Request(f"{self.url}/{path}", json.dumps(body).encode())
        with DIRECT.open(request, timeout=60) as reply:
            return json.load(reply)["value"]

    def go(self, url):
        self.ask("url", url=url)

    def when(self, expression):
        """The value of an expression, once it is truthy."""
        for _ in range(300):
            if value := self.ask("execute/sync", script=f"return {expression}", args=[]):
                return value
            time.sleep(0.1)
        raise AssertionError(f"Never true: {expression}")

    def find(self, selector):
        return self.when(f"document.querySelector({selector!r})")

    def shows(self, text):
        self.when(f"document.querySelector('.stMain')?.textContent.includes({text!r})")

    def press(self, label):
        buttons = "[...document.querySelectorAll('button:enabled')]"
        button = self.when(f"{AT_REST} && {buttons}.find(b => b.innerText.trim() === {label!r})")
        self.ask(f"element/{button[ELEMENT]}/click")

    def mouse(self, element, *steps):
        """Move by pixels from the element's centre, or press or lift the button."""
        actions = [
            {"type": f"pointer{step}", "button": 0}
            if isinstance(step, str)
            else {"type": "pointerMove", "x": step, "y": 0, "origin": element}
            for step in steps
        ]
        self.ask("actions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def new_visitor(self, server):
        self.go(f"{server.url}_stcore/health")
        self.when("(localStorage.clear(), sessionStorage.clear(), true)")


@pytest.fixture(scope="module")
def webkit(need):
    driver = need(shutil.which("WebKitWebDriver"), "WebKitWebDriver")
    screen = need(shutil.which("xvfb-run"), "Xvfb")
    binary = need(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None), "MiniBrowser")
    options = {"webkitgtk:browserOptions": {"binary": str(binary), "args": ["--automation"]}}
    port = serving.free_port()
    command = [screen, "-a", "-s", "-screen 0 1280x900x24", driver]
    command += [f"--host={serving.LOOPBACK}", f"--port={port}"]
    env = os.environ | {"LIBGL_ALWAYS_SOFTWARE": "1", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=env, start_new_session=True, **quiet) as process:
        try:
            root = WebKit(f"http://{serving.LOOPBACK}:{port}")
            for _ in range(300):
                with suppress(OSError), DIRECT.open(f"{root.url}/status"):
                    break
                time.sleep(0.1)
            session = root.ask("session", capabilities={"alwaysMatch": options})
            browser = WebKit(f"{root.url}/session/{session['sessionId']}")
            browser.ask("window/rect", width=1280, height=850)
            yield browser
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@pytest.fixture
def safari(webkit, server):
    webkit.new_visitor(server)
    return webkit


def test_every_page_draws(safari, server):
    for page in LESSONS:
        safari.go(server.url + link(page))
        assert (page, safari.when(DRAWN)) == (page, "drawn")


def test_a_drag_and_an_upload(safari, server, tmp_path):
    safari.go(server.url)
    safari.find(".bv-chart[data-drawn]")
    selector = "input[type=range][aria-label^=α]"
    alpha, address = safari.find(selector), safari.when("location.search")
    safari.mouse(alpha, 0, "Down", 20, 40)
    thumb = f"document.querySelector({selector!r}).getAttribute('aria-valuetext')"
    value = float(safari.when(f"{thumb} > 2 && {thumb}"))
    safari.shows(f"{(value + 14) / (value + 22):.3f}".rstrip("0"))
    safari.mouse(alpha, "Up")
    safari.when(f"location.search !== {address!r}")

    safari.press("File")
    (file := tmp_path / "heights.csv").write_bytes(HEIGHTS_FILE)
    box = safari.find(".stSidebar input[type=file]")
    safari.ask(f"element/{box[ELEMENT]}/value", text=str(file))
    safari.shows("171.1")


def test_a_term_is_marked_and_explained(safari, server):
    safari.go(server.url)
    safari.when("[...CSS.highlights.get('bv-term') ?? []].join().includes('credible interval')")
    label = safari.find(".bv-numbers span[data-term]")
    safari.mouse(label, -10, "Down", "Up")
    safari.when("document.getElementById('bv-gloss').innerText.includes('A range that holds')")


def test_a_lecture_follows_the_clicker(safari, server):
    safari.go(f"{server.url}lecture?lecture=chapter&present=1")
    safari.find(".st-key-clicker-box [data-ready]")
    safari.find(".bv-chart[data-drawn]")
    words = "document.querySelector('.stMain').innerText"
    before = safari.when(words)
    page_down = [{"type": kind, "value": "\ue00f"} for kind in ("keyDown", "keyUp")]
    safari.ask("actions", actions=[{"type": "key", "id": "clicker", "actions": page_down}])
    assert "Error" not in safari.when(f"{words} !== {json.dumps(before)} && {words}")


def test_a_room_is_opened_and_joined(safari, server):
    safari.go(f"{server.url}room")
    safari.press("Set up a room")
    safari.press("Open the room")
    address = safari.when("document.querySelector('.bv-join a')?.href")
    phone = safari.ask("window/new", type="window")["handle"]
    safari.ask("window", handle=phone)
    safari.go(address)
    safari.mouse(safari.find(".bv-touched"), 0, "Down", 40, "Up")
    safari.press("Send my prior")
    safari.shows("✓ Sent")


# What came to Safari after 16.4, by MDN's tables, and is tempting.
TOO_NEW = {
    "*.css": r"light-dark\(|@scope|@starting-style|text-wrap|field-sizing|\(from |[{;]\s*&",
    "*.js": r"withResolvers|groupBy|fromAsync|checkVisibility|showPopover|fromBase64|canParse"
    r"|requestIdleCallback|AbortSignal\.any|\.(union|intersection|difference|toArray)\(",
}


@pytest.mark.parametrize("files", TOO_NEW)
def test_nothing_needs_more_than_ios_16_4(files):
    for path in STATIC.rglob(files):
        assert not re.search(TOO_NEW[files], path.read_text(encoding="utf-8")), path.name
