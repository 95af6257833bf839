"""Lectures, as a lecturer with a clicker, a student and an author meet them."""

import re
import time

import pytest
from playwright.sync_api import expect

from bayesviz.course.lectures import files, prose
from benchmarks.browsing import CHART
from tests.browser.acting import (
    box,
    choose,
    click,
    fits_the_screen,
    from_menu,
    go_to,
    shows,
    type_data,
    type_in,
    upload,
)

WORDS, VIEW = ".st-key-step-words", ".st-key-step-view"
# Figures that a step's closing words quote, but which it starts from.
GIVEN = {
    "Test again: the posterior becomes the prior": ["26.9%"],
    "Prior × likelihood gives the posterior": ["0.333"],
    "Three people, the same flips": ["0.687"],
    "More data, less disagreement": ["0.446"],
    "Updating is addition": ["(4, 2)"],
}
# The words of a part of the page that are within the window, and in no control.
IN_SIGHT = """(part) => {
  const texts = document.createTreeWalker(part, NodeFilter.SHOW_TEXT), seen = [];
  for (const range = new Range(); texts.nextNode(); ) {
    range.selectNode(texts.currentNode);
    const { bottom, right, width } = range.getBoundingClientRect();
    const ignored = texts.currentNode.parentElement.closest(".role-axis, button, select");
    if (width && bottom <= innerHeight && right <= innerWidth && !ignored)
      seen.push(texts.currentNode.data);
  }
  return seen.join(" ");
}"""

# Once a press has been answered and the page has stopped changing. It is quicker than `settle`.
AT_REST = """() => new Promise((done) => {
  const pending = `[data-test-script-state=running], [data-stale=true], [data-testid=stSkeleton],
    .bv-waiting, [class*=st-key-part-]:not(:has(.bv-part))`;
  const drawn = (chart) => "drawn" in chart.dataset || !chart.clientWidth;
  const ready = () => document.querySelector(".st-key-clicker-box [data-ready]")
    && !document.querySelector(pending) && [...document.querySelectorAll(".bv-chart")].every(drawn);
  let changed = true, patience = 600;
  const observer = new MutationObserver(() => (changed = true));
  observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  const timer = setInterval(() => {
    if ((changed || !ready()) && patience--) return (changed = false);
    clearInterval(timer);
    observer.disconnect();
    done(patience >= 0);
  }, 60);
})"""


def press(tab, *keys):
    for key in keys:
        tab.page.keyboard.press(key)
    return tab.settle()


def quotes(words, figure):
    return re.search(rf"(?<![\d.]){re.escape(figure)}(?!\d)", words)


def on_screen(tab):
    assert tab.page.evaluate(AT_REST)
    fits_the_screen(tab)
    assert not tab.page.locator(".stMain [data-testid=stAlertContentError], .katex-error").count()
    assert "$" not in tab.page.locator(WORDS).inner_text()
    return tab.page.locator(VIEW).evaluate(IN_SIGHT)


def play_out(tab, step):
    """Press until the closing words come, and never past them."""
    ending = re.findall(r"[a-z ]{8,}", step.after)[-1].strip()
    words, deadline = tab.page.locator(WORDS), time.monotonic() + 90
    while ending not in words.inner_text():
        assert time.monotonic() < deadline
        tab.page.keyboard.press("PageDown")
        tab.page.wait_for_selector(".st-key-clicker-box [data-ready]", state="attached")


@pytest.mark.parametrize("name", sorted(path.stem for path in files.SHIPPED.glob("*.toml")))
def test_each_step_shows_its_figures_on_the_projector_and_not_before(visit, name):
    lecture, tab = files.named(name), visit(f"?lecture={name}&present=1")
    tab.page.evaluate("window.neverReloaded = true")
    for step, view in zip(lecture.steps, lecture.views, strict=True):
        expect(tab.page.locator("h1")).to_have_text(step.title)
        before = on_screen(tab)
        figures = re.findall(r"\*\*(.+?)\*\*", prose.with_figures(step.after, view))
        given = GIVEN.get(step.title, [])
        assert [figure for figure in figures if quotes(before, figure)] == given, before
        assert not step.note or step.note[:30] not in tab.page.content()
        if step.question:
            assert not "".join(tab.page.locator(f"{VIEW} .bv-sentence").all_inner_texts())
        if step.after:
            play_out(tab, step)
            after = on_screen(tab)
            assert [figure for figure in figures if not quotes(after, figure)] == [], after
        tab.page.keyboard.press("PageDown")
    assert tab.page.evaluate("window.neverReloaded")


def test_a_clicker_goes_both_ways_and_outlasts_a_slider(visit):
    tab = visit("?lecture=chapter&step=4&present=1")
    page, chart = tab.page, tab.page.locator(CHART).first
    with page.expect_popup() as notes:
        press(tab, "n")
    expect(notes.value.locator("body")).to_contain_text("Two presses")
    press(tab, " ", "ArrowRight")
    expect(chart).to_contain_text("Posterior")
    tab.slider("α").click()
    expect(box(tab, "α")).not_to_have_value("5")
    press(tab.settle(), "ArrowLeft")
    expect(chart).not_to_contain_text("Posterior")
    expect(chart).to_contain_text("Likelihood")
    press(tab, "r")
    expect(box(tab, "α")).to_have_value("5")
    expect(chart).not_to_contain_text("Likelihood")
    press(tab, *["PageDown"] * 3)
    expect(notes.value.locator("body")).to_contain_text("5 of")


def test_a_clicker_starts_and_blanks_and_a_reload_rewinds_nothing(visit):
    steps = files.named("chapter").steps
    place = next(i for i, step in enumerate(steps, 1) if step.page == "sequential")
    tab = visit(f"?lecture=chapter&step={place}")
    page, frame = tab.page, tab.page.get_by_role("slider", name="Frame")
    press(tab, "F5")
    expect(page.locator(".st-key-lecture-projected")).to_be_visible()
    press(tab, "PageDown", "PageDown", ".")
    expect(page.locator(".bv-blanked")).to_have_count(1)
    press(tab, "PageDown")
    expect(page.locator(".bv-blanked")).to_have_count(0)
    page.reload()
    expect(frame).to_have_value("2")
    play_out(tab.settle(), steps[place - 1])
    page.reload()
    shows(tab, "Later flips move the curve less")
    press(tab.settle(), "Escape")
    expect(page.locator(".st-key-lecture-studied")).to_be_visible()


def test_a_student_sketches_explores_and_finds_their_place_and_their_own_work_again(visit):
    tab = visit()
    page = tab.page
    type_in(tab, "α", "7")
    click(tab, "New to Bayes? Start here")
    page.get_by_label("Your answer").fill("90%")
    press(tab, "Enter")
    shows(tab, "You said 90%, which is too high.")
    choose(tab, "Step", "5 of")
    pad = page.locator(".bv-sketch").bounding_box()
    for i, (across, up) in enumerate([(0.5, 0), (0.8, 0.6), (0.95, 0)]):
        page.mouse.move(pad["x"] + across * pad["width"], pad["y"] + (0.99 - up) * pad["height"])
        if not i:
            page.mouse.down()
    page.mouse.up()
    click(tab.settle(), "Check my answer")
    shows(tab, "Too far right")
    expect(page.locator(CHART)).to_contain_text("Posterior")
    click(tab, "Explore freely")
    expect(box(tab, "α")).to_have_value("20")
    click(tab, "← Back to the lecture, step 5")
    shows(tab, "Too far right")
    go_to(tab, "Update")
    expect(box(tab, "α")).to_have_value("7")

    later = page.context.new_page()
    later.goto(page.url.split("?")[0] + "?lecture=chapter")
    expect(later.locator(".stMain")).to_contain_text("Too far right")


def add_step(tab, title, player=None):
    dialog = tab.page.get_by_role("dialog")
    from_menu(tab, "Add this view as a step")
    if player:
        expect(dialog.get_by_role("combobox", name="The player opens at")).to_have_value(player)
    dialog.get_by_label("Title", exact=True).fill(title)
    dialog.get_by_role("button", name="Done").click()
    expect(dialog).to_have_count(0)


def test_a_draft_is_written_corrected_and_kept_without_its_upload(visit):
    tab = visit()
    page = tab.page
    click(tab, "Paste")
    type_data(tab, "1 0 1 1")
    add_step(tab, "Four flips")
    go_to(tab, "Sequential")
    page.locator(".bv-player").get_by_text("Back").click()
    add_step(tab, "Three of them", player="Frame 3")
    click(tab, "File")
    upload(tab, b"secret\n" + b"1\n0\n0\n" * 9)
    add_step(tab, "From my file", player="Its beginning")
    click(tab, "3 steps so far")
    page.get_by_role("button", name="Correct").first.click()
    type_data(tab.settle(), "1 0 1 1 1")
    click(tab, "Use this scenario in 2 steps")
    expect(page.locator(".st-key-listed-scenario-0")).to_contain_text(re.compile(r"4 \w+ in 5 "))
    click(tab, "Share or save")
    link = page.get_by_role("dialog").locator("code").inner_text()
    kept = page.evaluate("JSON.stringify(localStorage)")
    assert "From my file" in kept
    assert not re.search("secret|uploaded", kept)

    page.reload()
    shows(tab, "in 27")
    later = page.context.new_page()
    later.goto(page.url)
    expect(later.locator(".stMain")).to_contain_text("From my file")
    expect(later.locator(".stMain")).to_contain_text("they were left out")
    later.get_by_role("button", name="Forget everything").click()
    expect(page.locator(".stMain")).not_to_contain_text("From my file")
    assert "From my file" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    shows(visit(f"{link}&step=2"), "After 3 of 5")
