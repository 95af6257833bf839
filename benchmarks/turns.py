"""`python -m benchmarks.turns`: from a clicker's press to the next step, fully drawn."""

import statistics
import sys

from bayesviz.lectures import files
from benchmarks import serving
from benchmarks.browsing import Tab

# Notes the time of each press, and of the last change to the step's words or view.
_WATCH = """() => {
  addEventListener("keyup", () => window.pressed ??= performance.now(), true);
  new MutationObserver(() => window.changed = performance.now()).observe(
    document.querySelector(".st-key-step-view").closest(".st-key-lecture-projected"),
    { subtree: true, childList: true, characterData: true, attributeFilter: ["d"] });
}"""


def turns(tab: Tab, steps: int) -> list[float]:
    """The seconds that each press took which turned the step."""
    page, times = tab.page, list[float]()
    page.evaluate(_WATCH)
    while len(times) < steps - 1:
        before = page.url
        page.evaluate("window.pressed = null")
        page.keyboard.press("PageDown")
        # Looking at the page while it works would slow it.
        page.wait_for_timeout(700)
        tab.settle()
        if page.url != before:
            times.append(page.evaluate("(window.changed - window.pressed) / 1000"))
    return times


def main() -> None:
    name = sys.argv[1] if sys.argv[1:] else "chapter"
    with serving.streamlit() as app, serving.chromium() as browser:
        tab = Tab.open(browser, f"{app.url}?lecture={name}&present=1").settle()
        times = turns(tab, len(files.named(name).steps))
    print("Seconds for each turn:", *(f"{time:.2f}" for time in times))
    print(f"Median {statistics.median(times):.2f}, longest {max(times):.2f}")


if __name__ == "__main__":
    main()
