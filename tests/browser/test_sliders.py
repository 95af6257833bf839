import struct
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from scipy import stats

import bayesviz as bv
from bayesviz.scenario import Scenario
from benchmarks import serving
from benchmarks.browsing import CHART
from tests.browser.acting import (
    axes,
    box,
    click,
    curves,
    go_to,
    in_address,
    link,
    shows,
    type_in,
)
from tests.pages.driving import CORE_PAGES
from tests.pages.test_every_page import with_kind


def live_words(tab):
    return tab.page.locator(".stMain .bv-part:not(.bv-still)").first.inner_text()


def caught_up(tab):
    expect(tab.page.locator(".bv-waiting")).to_have_count(0)
    return tab.settle()


def hold(tab, label, share):
    """Take the thumb to a share of its track, and keep the button down."""
    tab.wiggle(tab.slider(label), 0, centre=share)
    return caught_up(tab)


def test_a_deep_link_to_a_cold_server_under_a_base_path_has_its_sidebar_and_chart(visit):
    with serving.streamlit(path="course/") as cold:
        tab = visit(f"{cold.url}course/predictive?example=coal")
        expect(tab.page.locator(f"{CHART}[data-drawn]").first).to_be_visible()
        expect(box(tab, "a, prior disasters")).to_have_value("2")
        expect(tab.page.get_by_role("dialog")).to_have_count(0)


# Sequential's axes grow on release, to hold every step and not only the one on screen.
@pytest.mark.parametrize("page", [page for page in CORE_PAGES if page != "sequential"])
def test_letting_go_changes_nothing_that_the_held_frame_showed(visit, page):
    tab = visit("" if page == "update" else page)
    before = curves(tab)
    tab.watch()
    hold(tab, "α", 0.7)
    held = live_words(tab), axes(tab)
    thumb, alpha = tab.slider("α").input_value(), float(box(tab, "α").input_value())
    assert curves(tab) != before
    assert in_address(tab).scenario.prior.belief.hyperparameters["alpha"] == 2
    tab.page.mouse.up()
    expect(tab.page.locator(".bv-held")).to_have_count(0)
    assert (live_words(tab.settle()), axes(tab)) == held
    assert tab.seen["blanks"] == 0
    assert tab.slider("α").input_value() == thumb
    assert in_address(tab).scenario.prior.belief.hyperparameters["alpha"] == alpha


def test_a_drag_needs_no_server_once_its_frames_are_in_and_the_rest_waits(visit, server):
    with serving.delayed(server, 0.15) as slow:
        tab = hold(visit(slow), "y, ", 0.5)
        sent, track = tab.messages_sent, tab.slider("y, ").bounding_box()
        tab.page.mouse.move(1, track["y"] + 9, steps=10)
        shows(tab, "After 0 heads in 20 flips")
        expect(tab.page.locator(".bv-numbers")).to_contain_text("0.0833")
        expect(tab.page.locator(".bv-still")).to_have_css("opacity", "0.35")
        assert tab.messages_sent == sent
        tab.page.mouse.up()
        shows(tab, "Beta(2, 22)")
        expect(tab.page.locator(".bv-still")).to_have_css("opacity", "1")


def test_a_slider_in_a_fold_moves_that_folds_chart_and_the_address(visit):
    tab = hold(visit(link("update", **{"fold:range": True})), "θ from", 0.3)
    start = box(tab, "θ from").input_value()
    shows(tab, f"The probability that {start} ≤ θ")
    assert start != "0.5"
    tab.page.mouse.up()
    expect(tab.page.locator(".bv-held")).to_have_count(0)
    assert in_address(tab.settle()).controls["from:0"] == float(start)
    type_in(tab, "θ from", "1%")
    shows(tab, "The probability that 0.01 ≤ θ")


@pytest.mark.parametrize(("across", "up"), [(-200, 0), (0, 80)])
def test_the_prior_can_be_dragged_on_the_chart(visit, across, up):
    tab = visit()
    knob = tab.page.locator(".bv-main .bv-handle").bounding_box()
    x, y = knob["x"] + knob["width"] / 2, knob["y"] + knob["height"] / 2
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    tab.page.mouse.move(x + across, y - up, steps=5)
    held = live_words(caught_up(tab))
    tab.page.mouse.up()
    expect(tab.page.locator(".bv-held")).to_have_count(0)
    alpha, beta = in_address(tab.settle()).scenario.prior.belief.hyperparameters.values()
    assert live_words(tab) == held
    if across:
        assert (alpha + beta, alpha < 1.3) == (pytest.approx(4), True)
    else:
        assert alpha == beta > 5


def test_pointing_reads_values_near_a_billion(visit):
    data = {"source": "typed", "values": [1e9 + 0.5, 1e9 + 1.5]}
    scenario = Scenario.for_model(bv.NormalMean(sd=1), data)
    tab = visit(link("update", scenario.with_prior(prior={"kind": "reference", "name": "flat"})))
    peak = tab.page.locator(".bv-main .mark-area.role-mark path").first.bounding_box()
    tab.page.mouse.move(peak["x"] + peak["width"] / 2, peak["y"])
    words = tab.page.locator(".bv-main .bv-tip").inner_text()
    x, y = (float(line.rpartition(": ")[2].replace(",", "")) for line in words.splitlines()[1:])
    assert y == pytest.approx(stats.norm.pdf(x, 1e9 + 1, 0.5**0.5), rel=0.01)
    assert y > 0.5


def test_images_are_made_in_the_browser_and_hold_words_as_text(visit):
    name = '<script>"x"&</script>\\'
    tab = visit(link("update", Scenario.from_example("chapter").with_nouns({"parameter": name})))
    click(tab, "Export")
    sent, saved = tab.messages_sent, {}
    for kind in "SVG", "PNG":
        with tab.page.expect_download() as download:
            tab.page.get_by_role("button", name=f"Figure ({kind})").click()
        saved[kind] = download.value.path().read_bytes()
    assert tab.messages_sent == sent
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Numbers (CSV)").click()
    assert b"Posterior" in download.value.path().read_bytes()
    elements = list(ElementTree.fromstring(saved["SVG"]).iter())
    assert not {e.tag.rpartition("}")[2] for e in elements} & {"script", "image", "foreignObject"}
    assert {f"θ, {name}", "Posterior", "shaded: 95% credible interval"} <= {
        e.text for e in elements
    }
    assert saved["PNG"].startswith(b"\x89PNG")
    assert struct.unpack(">II", saved["PNG"][16:24]) == (1920, 1080)


def test_a_slider_explains_itself(visit):
    tab = visit()
    explanation = tab.page.get_by_text("The posterior probability that the parameter lies in")
    expect(explanation).to_be_hidden()
    tab.page.get_by_role("button", name="Explain Interval level").press("Enter")
    expect(explanation).to_be_visible()


def test_keyboard_and_touch(visit):
    tab = visit(has_touch=True)
    before = curves(tab)
    tab.slider("y, heads").press("ArrowRight")
    shows(tab, "After 15 heads in 20 flips")
    assert curves(tab.settle()) != before
    tab.slider("y, heads").tap(position={"x": 2, "y": 12})
    shows(tab, "After 0 heads in 20 flips")


def test_typed_values_go_beyond_the_slider_and_bad_ones_stay_with_a_message(visit):
    tab = visit()
    type_in(tab, "α", "123456.5")
    shows(tab, "Beta(123470, 8)")
    type_in(tab, "α", "0,5")
    shows(tab, "Beta(14.5, 8)")
    type_in(tab, "y, heads", "30")
    expect(tab.page.locator(".bv-slider", has_text="y, heads")).to_contain_text("more successes")
    expect(box(tab, "y, heads")).to_have_value("30")
    shows(tab, "After 14 heads")
    type_in(tab, "n, flips", "50")
    shows(tab, "After 30 heads in 50 flips")


def test_the_scenario_is_kept_across_pages_reloads_and_back(visit):
    tab = visit()
    type_in(tab, "α", "7")
    go_to(tab, "Prediction")
    expect(box(tab, "α")).to_have_value("7")
    type_in(tab, "Flips to predict", "100")
    tab.page.reload()
    expect(box(tab, "Flips to predict")).to_have_value("100")
    expect(box(tab, "α")).to_have_value("7")
    type_in(tab.settle(), "α", "9")
    tab.page.go_back()
    expect(box(tab, "α")).to_have_value("7")


def test_a_drawn_prior_follows_the_pointer(visit):
    tab = visit(link("update", with_kind(Scenario.from_example("chapter"), "drawn")))
    before = in_address(tab).scenario.prior.spec["heights"]
    words = live_words(tab)
    tab.wiggle(tab.page.locator(".bv-sketch"), 1)
    held = live_words(caught_up(tab))
    tab.page.mouse.up()
    assert live_words(tab.settle()) == held != words
    heights = in_address(tab).scenario.prior.spec["heights"]
    assert heights != before
    assert heights[9] == pytest.approx(0.5, abs=0.02)
