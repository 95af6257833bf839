"""Driving a page with a real mouse, and counting what it draws."""

import time
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import Browser, Locator, Page, ViewportSize

CHART = ".stMain .bv-chart"
# Counts the animation frames in which a chart changed and none waited, or the first one was blank.
_WATCH = """(selector) => {
  const seen = window.seen = { redraws: 0, blanks: 0 };
  let changed = false;
  const observer = new MutationObserver(() => changed = true);
  const anything = { subtree: true, attributes: true, childList: true, characterData: true };
  for (const chart of document.querySelectorAll(selector)) observer.observe(chart, anything);
  const look = () => {
    seen.redraws += changed && !document.querySelector(".bv-waiting");
    seen.blanks += !document.querySelector(selector)?.querySelector("svg path, canvas");
    changed = false;
    if (window.seen === seen) requestAnimationFrame(look);
  };
  look();
}"""

# Notes what the page is waiting for, and when it last had anything to do with the server.
_LISTEN = """{
  const line = window.line = { asked: false, uploads: 0, used: 0 };
  const note = (news) => Object.assign(line, news, { used: performance.now() });
  const heard = () => note({ asked: false });
  for (const [kind, sending] of [
    [WebSocket, (socket) => { note({ asked: true }); socket.addEventListener("message", heard); }],
    [XMLHttpRequest, (request) => {
      note({ uploads: line.uploads + 1 });
      request.addEventListener("loadend", () => note({ uploads: line.uploads - 1 }));
    }],
  ]) {
    const { send } = kind.prototype;
    kind.prototype.send = function (body) { sending(this); return send.call(this, body); };
  }
}"""
# True after some frames in a row in which nothing was awaited or undrawn.
_SETTLED = """(since) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const { asked, uploads, used } = window.line;
  // A request to a fragment that has gone gets no answer.
  const awaited = asked && performance.now() - used < 3000;
  const idle = !awaited && !uploads && all("[data-test-script-state=notRunning]").length
    && !all("[data-testid=stSkeleton]").length
    && all("[class*=st-key-part-]").every((part) => part.querySelector(".bv-part"))
    && all(".bv-chart").every((chart) => "drawn" in chart.dataset || !chart.clientWidth);
  const same = line.since === since && line.usedBefore === used;
  Object.assign(line, { since, usedBefore: used, calm: idle && same ? line.calm + 1 : 0 });
  return line.calm > 5;
}"""


@dataclass
class Tab:
    page: Page
    messages_sent: int = 0

    @classmethod
    def open(
        cls, browser: Browser, url: str, width: int = 1280, height: int = 720, **options: Any
    ) -> "Tab":
        """A fresh browser profile, once the page has finished its first run."""
        size: ViewportSize = {"width": width, "height": height}
        page = browser.new_context(viewport=size, **options).new_page()
        page.add_init_script(_LISTEN)
        tab = cls(page)
        page.on("websocket", lambda socket: socket.on("framesent", tab._count))
        return tab.go(url)

    def go(self, url: str) -> "Tab":
        self.page.goto(url)
        first = self.page.locator(".stMain .stElementContainer").first
        first.wait_for(state="attached", timeout=60_000)
        return self.settle()

    def _count(self, _: object) -> None:
        self.messages_sent += 1

    def settle(self) -> "Tab":
        """Wait until the server is idle and every chart is drawn."""
        self.page.wait_for_function(_SETTLED, arg=time.monotonic(), timeout=120_000)
        return self

    def slider(self, label: str) -> Locator:
        return self.page.get_by_role("slider", name=label).first

    def watch(self) -> None:
        self.page.evaluate(_WATCH, CHART)

    @property
    def seen(self) -> dict[str, int]:
        return self.page.evaluate("window.seen")

    def wiggle(self, slider: Locator, seconds: float, centre: float = 0.45) -> None:
        """Hold the slider and sweep it to and fro. The button is still down afterwards."""
        slider.scroll_into_view_if_needed()
        box = slider.bounding_box()
        assert box is not None
        left, width, y = box["x"], box["width"], box["y"] + box["height"] / 2
        self.page.mouse.move(left + centre * width, y)
        self.page.mouse.down()
        start, at, heading = time.monotonic(), centre, 1
        # Each move reaches another stop.
        stride = max(1 / int(slider.get_attribute("max") or 50), 0.01) * 1.05
        while time.monotonic() - start < seconds:
            heading *= -1 if abs(at + heading * stride - centre) > 0.3 else 1
            at += heading * stride
            self.page.mouse.move(left + width * at, y)

    def close(self) -> None:
        self.page.context.close()
