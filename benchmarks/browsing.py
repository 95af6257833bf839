"""Driving a page with a real mouse, and counting what it draws."""

import time
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import Browser, Locator, Page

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


@dataclass
class Tab:
    page: Page
    messages_sent: int = 0

    @classmethod
    def open(
        cls, browser: Browser, url: str, width: int = 1280, height: int = 720, **options: Any
    ) -> "Tab":
        """A fresh browser profile, once the page has finished its first run."""
        page = browser.new_context(
            viewport={"width": width, "height": height}, **options
        ).new_page()
        tab = cls(page)
        page.on("websocket", lambda socket: socket.on("framesent", tab._count))
        page.goto(url)
        page.locator(".stMain .stElementContainer").first.wait_for(state="attached", timeout=60_000)
        return tab.settle()

    def _count(self, _: object) -> None:
        self.messages_sent += 1

    def settle(self) -> "Tab":
        """Wait until the server is idle and every chart is drawn."""
        for _ in range(2):
            self.page.wait_for_timeout(200)
            self.page.wait_for_selector("[data-test-script-state=notRunning]", timeout=120_000)
            self.page.wait_for_function(
                """() => !document.querySelector("[data-testid=stSkeleton]") &&
                [...document.querySelectorAll("[class*=st-key-part-]")]
                  .every(p => p.querySelector(".bv-part")) &&
                [...document.querySelectorAll(".bv-chart")]
                  .every(c => "drawn" in c.dataset || !c.clientWidth)"""
            )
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
