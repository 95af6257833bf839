"""What the browser draws each second, under a drag and in playback."""

import time
from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from playwright.sync_api import Browser, Locator

from benchmarks.browsing import CHART, Tab

SECONDS = 3
# Ours, or the plain page's.
DRAWN = f"{CHART}[data-drawn], .stVegaLiteChart svg path"


class Drag(NamedTuple):
    redraws_a_second: float
    # Of the browser's main thread, which a busy machine changes far less than it does the rate.
    milliseconds_a_frame: float


def drag(browser: Browser, url: str, slider: str) -> Drag:
    """Count the frames that show the thumb's own value, from the moment it is grabbed."""
    tab = Tab.open(browser, url)
    # A first sweep lets the browser compile its code. Its frames are dropped on release.
    tab.wiggle(tab.slider(slider), 0.5)
    tab.page.mouse.up()
    devtools = tab.settle().page.context.new_cdp_session(tab.page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    tab.watch()
    tab.wiggle(tab.slider(slider), SECONDS)
    seen, metrics = tab.seen, devtools.send("Performance.getMetrics")["metrics"]
    tab.close()
    assert not seen["blanks"], f"The chart went blank on {url}"
    busy = next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")
    return Drag(seen["redraws"] / SECONDS, 1000 * busy / max(seen["redraws"], 1))


def player_rates(browser: Browser, url: str) -> list[tuple[float, float]]:
    """Frames a second for each player on the page: played at its top speed, and scrubbed."""
    tab = Tab.open(browser, url)
    sent, players = tab.messages_sent, tab.page.locator(".bv-player").all()
    rates = [(_played(tab, player), _scrubbed(tab, player)) for player in players]
    assert tab.messages_sent == sent, f"A player called the server on {url}"
    tab.close()
    return rates


def _scrubbed(tab: Tab, player: Locator) -> float:
    thumb = player.get_by_role("slider")
    left, right, y = thumb.evaluate(
        "e => (b => [b.left + 9, b.right - 9, b.y + b.height / 2])(e.getBoundingClientRect())"
    )
    # Each move reaches another frame, so that a short animation is never waiting for the mouse.
    moves = min(int(thumb.get_attribute("max") or 1), 30)
    tab.page.mouse.move(left, y)
    tab.page.mouse.down()
    tab.watch()
    start, ends = time.monotonic(), cycle([right, left])
    while (seconds := time.monotonic() - start) < 1.5:
        tab.page.mouse.move(next(ends), y, steps=moves)
    tab.page.mouse.up()
    return tab.seen["redraws"] / seconds


def _played(tab: Tab, player: Locator) -> float:
    player.get_by_label("Speed").select_option("60")
    frames, seconds = 0, 0.0
    player.scroll_into_view_if_needed()
    while seconds < 1.5:
        tab.watch()
        # Timed in the page, from the click to the last frame.
        seconds += player.evaluate(
            """async (box) => {
              const play = box.querySelector("button"), start = performance.now();
              play.click();
              while (play.textContent !== "Play") await new Promise(requestAnimationFrame);
              return (performance.now() - start) / 1000;
            }"""
        )
        time.sleep(0.05)
        frames += tab.seen["redraws"]
    return frames / seconds


def opening_times(browser: Browser, urls: Sequence[str]) -> list[float]:
    """Seconds from an address to its first chart. Only the first has to fetch any scripts."""
    page, times = browser.new_page(viewport={"width": 1280, "height": 720}), []
    for url in urls:
        page.goto(url, wait_until="commit")
        drawn = "(chart) => document.querySelector(chart) && performance.now()"
        times.append(page.wait_for_function(drawn, arg=DRAWN).json_value() / 1000)
    page.close()
    return times
