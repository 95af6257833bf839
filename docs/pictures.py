"""Take the pictures in the docs from the running dashboard.

From the project's root, `python -m docs.pictures` takes them all, and `python -m docs.pictures
table` takes one. To add a picture, write a function with `@picture`. It gets a new visitor's tab,
and returns one screenshot for docs/images/NAME.png, or several for NAME.gif.
"""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from urllib.parse import urljoin

from PIL import Image
from playwright.sync_api import Locator, Page

from bayesviz.notebook import show
from benchmarks import serving
from benchmarks.browsing import Tab
from benchmarks.room import Phone, a_prior

FOLDER = Path(__file__).with_name("images")
STUDENTS = 40
FRAME_MILLISECONDS = 140

Screenshots = list[Image.Image]
PICTURES: dict[str, Callable[[Tab], Screenshots]] = {}


def picture(take: Callable[[Tab], Screenshots]) -> Callable[[Tab], Screenshots]:
    """List a picture under its function's name."""
    PICTURES[take.__name__] = take
    return take


def screenshot(part: Page | Locator) -> Image.Image:
    return Image.open(BytesIO(part.screenshot())).convert("RGB")


def still(tab: Tab, selector: str = "") -> Screenshots:
    """The window, or one element of it, with the pointer out of the way."""
    tab.page.mouse.move(0, 600)
    tab.settle()
    return [screenshot(tab.page.locator(selector).first if selector else tab.page)]


def visit(tab: Tab, address: str, height: int = 720) -> None:
    tab.page.set_viewport_size({"width": 1280, "height": height})
    tab.go(urljoin(tab.page.url, address))


def click(tab: Tab, text: str, within: str = "body") -> None:
    """Click these words, and wait for the page to answer."""
    tab.page.locator(within).get_by_text(text, exact=True).first.click()
    tab.settle()


def dragged(tab: Tab, slider: Locator, to: float, steps: int = 8) -> Screenshots:
    """Hold a slider, and move it to this share of its track and back."""
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    assert box is not None
    start = float(slider.input_value()) / float(slider.get_attribute("max") or 1)
    frames = []
    for step in range(steps + 1):
        share = start + (to - start) * step / steps
        tab.page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        if step == 0:
            tab.page.mouse.down()
        tab.settle()
        tab.page.wait_for_function("!document.querySelector('.bv-waiting')")
        frames.append(screenshot(tab.page))
    return frames + frames[::-1]


@picture
def drag(tab: Tab) -> Screenshots:
    """The coin's prior, moved toward tails."""
    visit(tab, "/", height=760)
    return dragged(tab, tab.page.locator(".stSidebar input[type=range]").last, to=0.54)


@picture
def formula(tab: Tab) -> Screenshots:
    """The bioassay's prior for the slope, made narrower."""
    visit(tab, "/?example=bioassay", height=840)
    return dragged(tab, tab.page.locator(".stSidebar input[type=range]").last, to=0.5, steps=6)


@picture
def lecture(tab: Tab) -> Screenshots:
    visit(tab, "/?lecture=chapter&step=4&present=1&shown=all")
    return still(tab)


@picture
def room(tab: Tab) -> Screenshots:
    """Simulated students, after the coin's 20 flips."""
    visit(tab, "/room")
    click(tab, "Set up a room")
    click(tab, "Open the room")
    link = str(tab.page.locator(".bv-join a").get_attribute("href"))

    async def send_priors() -> None:
        for number in range(STUDENTS):
            phone = await Phone.arrive(urljoin(link, "/"), link, number)
            await phone.act("prior", a_prior(number))

    # Playwright already runs an event loop in this thread.
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, send_priors()).result()
    for label in "Close the entries", "Add the next 10", "Add the next 10":
        click(tab, label)
    return still(tab)


@picture
def table(tab: Tab) -> Screenshots:
    """The beta-blocker example's trial, as a file."""
    content = b"arm,deaths,n\ntreated,22,680\ncontrol,39,674\n"
    tab.page.set_viewport_size({"width": 1280, "height": 1100})
    click(tab, "File")
    file = tab.page.locator(".stSidebar input[type=file]")
    file.set_input_files({"name": "trial.csv", "mimeType": "text/csv", "buffer": content})
    click(tab, "A proportion")
    click(tab, "n", within="[class*=st-key-table-role-trials]")
    return still(tab, ".st-key-review-panel")


@picture
def groups(tab: Tab) -> Screenshots:
    visit(tab, "/groups?example=beta-blocker", height=800)
    return [whole.crop((290, 50, 1280, 690)) for whole in still(tab)]


@picture
def homework(tab: Tab) -> Screenshots:
    visit(tab, "/exercises")
    click(tab, "For teachers: download as homework")
    seed = tab.page.get_by_role("textbox", name="Private seed")
    seed.fill("autumn term")
    seed.blur()
    return still(tab, "[role=dialog]")


@picture
def notebook(tab: Tab) -> Screenshots:
    tab.page.goto("about:blank")
    tab.page.set_viewport_size({"width": 900, "height": 630})
    tab.page.set_content(show("predictive", "coal", slider="predictive:horizon", level=0.9).html)
    tab.page.locator(".bv-chart[data-drawn]").first.wait_for()
    return [screenshot(tab.page)]


def save(name: str, screenshots: Screenshots) -> None:
    """One palette for all the frames keeps a file small."""
    width, height = screenshots[0].size
    tops = range(0, height * len(screenshots), height)
    strip = Image.new("RGB", (width, height * len(screenshots)))
    for top, one in zip(tops, screenshots, strict=True):
        strip.paste(one, (0, top))
    strip = strip.quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (strip.crop((0, top, width, top + height)) for top in tops)
    if rest:
        path = FOLDER / f"{name}.gif"
        first.save(path, save_all=True, append_images=rest, duration=FRAME_MILLISECONDS, loop=0)
    else:
        first.save(FOLDER / f"{name}.png", optimize=True)


def main(names: list[str]) -> None:
    """Take the pictures of these names, or all."""
    with serving.streamlit() as server, serving.chromium() as browser:
        for name in names or PICTURES:
            tab = Tab.open(browser, server.url)
            save(name, PICTURES[name](tab))
            tab.close()


if __name__ == "__main__":
    main(sys.argv[1:])
