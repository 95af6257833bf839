"""What the browser draws each second, under a drag and in playback."""

import time

from playwright.sync_api import Browser

from benchmarks.browsing import Tab

SECONDS = 3


def drag_rate(browser: Browser, url: str, slider: str) -> float:
    tab = Tab.open(browser, url)
    # The first sweep lets the browser compile its code.
    tab.wiggle(tab.slider(slider), 1)
    tab.page.mouse.up()
    tab.settle().watch()
    tab.wiggle(tab.slider(slider), SECONDS)
    seen = tab.seen
    tab.close()
    assert not seen["blanks"], f"The chart went blank on {url}"
    return seen["redraws"] / SECONDS


def playback_rates(browser: Browser, url: str) -> list[float]:
    """Frames a second for each player on the page, at its top speed."""
    tab, rates = Tab.open(browser, url), []
    for player in tab.page.locator(".bv-player").all():
        player.get_by_label("Speed").select_option("60")
        sent, frames, seconds = tab.messages_sent, 0, 0.0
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
        assert tab.messages_sent == sent, f"Playback called the server on {url}"
        rates.append(frames / seconds)
    tab.close()
    return rates
