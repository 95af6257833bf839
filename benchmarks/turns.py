"""`python -m benchmarks.turns`: from a clicker's press to the next step, fully drawn."""

import sys

import numpy as np
import psutil

from bayesviz.course.lectures import files
from benchmarks import serving
from benchmarks.browsing import Tab

# Notes the time of each press, and of the last change to the step's words or view.
_WATCH = """() => {
  addEventListener("keyup", () => window.pressed = performance.now(), true);
  new MutationObserver(() => window.changed = performance.now()).observe(
    document.querySelector(".st-key-lecture-projected"),
    { subtree: true, childList: true, characterData: true, attributeFilter: ["d"] });
}"""
MEASURES = "Seconds for a turn", "The server's CPU", "The browser's main thread"


def turns(tab: Tab, server: psutil.Process, steps: int) -> list[list[float]]:
    """The measures of each press that turned the step."""
    page, found = tab.page, list[list[float]]()
    browser = page.context.new_cdp_session(page)
    browser.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> list[float]:
        metrics = {m["name"]: m["value"] for m in browser.send("Performance.getMetrics")["metrics"]}
        return [sum(server.cpu_times()[:2]), metrics["TaskDuration"]]

    page.evaluate(_WATCH)
    while len(found) < steps - 1:
        address, before = page.url, spent()
        page.keyboard.press("PageDown")
        # Looking at the page while it works would slow it.
        page.wait_for_timeout(1000)
        costs = np.subtract(spent(), before)
        tab.settle()
        if page.url != address:
            found.append([page.evaluate("(window.changed - window.pressed) / 1000"), *costs])
    return found


def main() -> None:
    name = sys.argv[1] if sys.argv[1:] else "chapter"
    with serving.streamlit() as app, serving.chromium() as browser:
        tab = Tab.open(browser, f"{app.url}?lecture={name}&present=1").settle()
        # A lecturer says a few words first. Meanwhile the server builds its charts' designs.
        tab.page.wait_for_timeout(4000)
        found = turns(tab, psutil.Process(app.process.pid), len(files.named(name).steps))
    for measure, values in zip(MEASURES, np.transpose(found), strict=True):
        print(f"{measure}: median {np.median(values):.2f}, most {values.max():.2f}")


if __name__ == "__main__":
    main()
