"""Handouts, opened from disk with no network."""

import pytest
from playwright.sync_api import expect
from scipy import stats

from bayesviz.course.lectures import Lecture, files

HOSTILE = "</script><img src=x onerror=alert(1)>"
PRIOR = {
    "name": "<img src=x>",
    "prior": {"kind": "conjugate", "hyperparameters": {"alpha": 2, "beta": 3}},
}
ASK = {"kind": "number", "ask": "The mean?", "answer": "posterior mean"}
STEPS = [
    {"title": HOSTILE, "text": HOSTILE + r" $\frac12$", "question": ASK, "priors": [PRIOR]},
    {"title": "One at a time", "page": "sequential", "player": 0},
]


@pytest.fixture
def offline(browser):
    """Open a file. Afterwards, it must have made no request and had no error."""
    context, faults = browser.new_context(offline=True), []

    def opened(path):
        page = context.new_page()
        page.on("request", lambda r: r.url == path.as_uri() or faults.append(r.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.goto(path.as_uri())
        expect(page.locator(".bv-chart[data-drawn]").first).to_be_visible()
        return page

    yield opened
    context.close()
    assert not faults


def downloaded(page, folder):
    page.get_by_role("button", name="Make a handout").click()
    with page.expect_download(timeout=60_000) as download:
        page.get_by_role("button", name="Download the handout").click(timeout=60_000)
    download.value.save_as(folder / "handout.html")
    assert (folder / "handout.html").stat().st_size < 1.2e6
    return folder / "handout.html"


def test_a_lecture_asks_drags_and_plays(visit, offline, tmp_path):
    scenarios = {"coin": {"example": "chapter"}}
    steps = [step | {"scenario": "coin"} for step in STEPS]
    document = {"version": 1, "title": HOSTILE, "scenarios": scenarios, "steps": steps}
    app = visit(f"?l={files.to_code(Lecture.from_document(document))}").page
    app.get_by_role("button", name="Share").click()
    page = offline(downloaded(app, tmp_path))
    first, second = page.locator("#step-1"), page.locator("#step-2")
    numbers = first.locator(".bv-numbers")

    expect(first.locator("mfrac")).to_be_visible()
    expect(numbers).not_to_contain_text("0.64")
    expect(first).to_contain_text("The data: 14 heads in 20 flips.")
    first.get_by_label("Your answer").fill("0.65")
    first.get_by_role("button", name="Check my answer").click()
    expect(first.locator(".answer")).to_contain_text("Right. The answer: 0.64")
    expect(first).to_contain_text("As prepared. 14 heads in 20 flips.")
    expect(page.locator("h1")).to_have_text(HOSTILE)
    expect(first).to_contain_text(PRIOR["name"])
    assert not page.locator("img").count()
    assert not page.get_by_label("Vega visualization").count()

    slider, curves = first.get_by_role("slider"), first.locator(".bv-main .mark-line path")
    prepared = curves.last.get_attribute("d")
    slider.hover()
    page.mouse.down()
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + box["height"] / 2, steps=5)
    alpha = float(slider.get_attribute("aria-valuetext"))
    assert alpha > 10
    distribution = stats.beta(alpha + 14, 3 + 6)
    for figure in distribution.mean(), *distribution.interval(0.95):
        expect(numbers).to_contain_text(f"{figure:.3f}".rstrip("0"))
    expect(curves.last).not_to_have_attribute("d", prepared)
    page.mouse.up()
    first.get_by_role("button", name="Reset").click()
    expect(curves.last).to_have_attribute("d", prepared)

    expect(second.locator(".bv-player p")).to_contain_text("Before any data")
    second.get_by_label("Speed").select_option("60")
    second.get_by_role("button", name="Play").click()
    expect(second.locator(".bv-player p")).to_contain_text("After 20 of 20")


def test_export_hands_out_one_chart_with_the_slider_that_was_picked(visit, offline, tmp_path):
    page = visit().page
    page.get_by_role("button", name="Export").click()
    page.get_by_role("combobox", name="The slider in a handout").click()
    page.get_by_role("option", name="Interval level").click()
    handout = offline(downloaded(page, tmp_path))
    handout.get_by_role("slider", name="Interval level").press("Home")
    expect(handout.locator(".bv-numbers")).to_contain_text("50% credible interval")
    handout.get_by_text("50% credible interval", exact=True).hover()
    expect(handout.locator("#bv-gloss")).to_contain_text("A range that holds")
