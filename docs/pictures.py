"""Take the pictures in the docs from the running dashboard.

From the project's root, `python -m docs.pictures` takes them all, and `python -m docs.pictures
table` takes one. To add a picture, write a function with `@picture`. It gets a new visitor's tab,
and returns the part of the page to save as docs/NAME.png.
"""

import sys
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Locator

from benchmarks import serving
from benchmarks.browsing import Tab

WIDTH, HEIGHT = 1280, 1100
PICTURES: dict[str, Callable[[Tab], Locator]] = {}


def picture(take: Callable[[Tab], Locator]) -> Callable[[Tab], Locator]:
    """List a picture under its function's name."""
    PICTURES[take.__name__] = take
    return take


def click(tab: Tab, text: str, within: str = "body") -> None:
    """Click these words, and wait for the page to answer."""
    tab.page.locator(within).get_by_text(text, exact=True).first.click()
    tab.settle()


@picture
def table(tab: Tab) -> Locator:
    """The beta-blocker example's trial, as a file."""
    content = b"arm,deaths,n\ntreated,22,680\ncontrol,39,674\n"
    click(tab, "File")
    file = tab.page.locator(".stSidebar input[type=file]")
    file.set_input_files({"name": "trial.csv", "mimeType": "text/csv", "buffer": content})
    click(tab, "A proportion")
    click(tab, "n", within="[class*=st-key-table-role-trials]")
    return tab.page.locator(".st-key-review-panel")


def main(names: list[str]) -> None:
    """Take the pictures of these names, or all."""
    with serving.streamlit() as server, serving.chromium() as browser:
        for name in names or PICTURES:
            tab = Tab.open(browser, server.url, WIDTH, HEIGHT)
            part = PICTURES[name](tab)
            tab.page.mouse.move(0, 0)
            part.screenshot(path=Path(__file__).with_name(f"{name}.png"))
            tab.close()


if __name__ == "__main__":
    main(sys.argv[1:])
