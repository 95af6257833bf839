"""The main path in Debian's Firefox, driven over WebDriver BiDi, which needs no driver."""

import json
import shutil
import subprocess
import time
from contextlib import suppress

import pytest
from websockets.sync.client import connect

from benchmarks import serving
from tests.work.doing import HEIGHTS_FILE


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.ask("session.new", capabilities={})
        self.context = self.ask("browsingContext.getTree")["contexts"][0]["context"]
        self.do("browsingContext.setViewport", viewport={"width": 1280, "height": 720})

    def ask(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv(90))
        assert reply["type"] == "success", reply
        return reply["result"]

    def do(self, method, **params):
        return self.ask(method, context=self.context, **params)

    def when(self, expression):
        """The value of an expression, once it is truthy."""
        target = {"context": self.context}
        for _ in range(450):
            got = self.ask(
                "script.evaluate", expression=expression, target=target, awaitPromise=False
            )
            if value := got.get("result", {}).get("value"):
                return got["result"] if isinstance(value, dict) else value
            time.sleep(0.2)
        raise AssertionError(f"Never true: {expression}")

    def shows(self, text):
        self.when(f"document.querySelector('.stMain').textContent.includes({text!r})")

    def mouse(self, element, *steps):
        """Move by pixels from the element's centre, or press or lift the button."""
        origin = {"type": "element", "element": {"sharedId": self.when(element)["sharedId"]}}
        actions = [
            {"type": f"pointer{step}", "button": 0}
            if isinstance(step, str)
            else {"type": "pointerMove", "x": step, "y": 0, "origin": origin}
            for step in steps
        ]
        self.do(
            "input.performActions", actions=[{"type": "pointer", "id": "m", "actions": actions}]
        )


@pytest.fixture
def firefox(need, tmp_path):
    program = need(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox")
    # Without names to look up, Firefox reaches nothing but the test's own server.
    (tmp_path / "user.js").write_text('user_pref("network.dns.disabled", true);')
    port = serving.free_port()
    flags = ["--headless", "--profile", str(tmp_path), "--remote-debugging-port", str(port)]
    with subprocess.Popen([program, *flags], stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(300):
                with suppress(OSError):
                    socket = connect(f"ws://{serving.LOOPBACK}:{port}/session", proxy=None)
                    break
                time.sleep(0.2)
            with socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_a_drag_an_upload_a_reload_and_back(firefox, server, tmp_path):
    firefox.do("browsingContext.navigate", url=server.url, wait="complete")
    firefox.shows("0.667")
    firefox.when("document.querySelector('.bv-chart[data-drawn]')")
    alpha = "document.querySelector('input[type=range][aria-label^=α]')"
    firefox.mouse(alpha, 0, "Down", 20, 40)
    value = float(firefox.when(f"{alpha}.getAttribute('aria-valuetext')"))
    assert value > 2
    mean = f"{(value + 14) / (value + 22):.3f}".rstrip("0")
    firefox.shows(mean)
    address = firefox.when("location.search")
    firefox.mouse(alpha, "Up")
    firefox.when(f"location.search !== {address!r}")

    button = "[...document.querySelectorAll('button')].find(b => b.innerText === 'File')"
    firefox.mouse(button, 0, "Down", "Up")
    (file := tmp_path / "heights.csv").write_bytes(HEIGHTS_FILE)
    box = firefox.when("document.querySelector('.stSidebar input[type=file]')")
    firefox.do("input.setFiles", element={"sharedId": box["sharedId"]}, files=[str(file)])
    firefox.shows("171.1")
    firefox.when("JSON.stringify(sessionStorage).includes('heights.csv')")
    firefox.do("browsingContext.reload", wait="complete")
    firefox.shows("171.1")
    firefox.do("browsingContext.traverseHistory", delta=-1)
    firefox.shows(mean)
