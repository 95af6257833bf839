import pytest
from playwright.sync_api import expect

from benchmarks import serving
from benchmarks.browsing import CHART, Tab
from tests.browser.acting import (
    axes,
    box,
    choose,
    click,
    curves,
    go_to,
    in_address,
    link,
    shows,
    type_in,
)
from tests.pages.driving import CORE_PAGES


def test_a_deep_link_to_a_cold_server_has_its_sidebar_and_example(browser):
    with serving.streamlit() as cold:
        tab = Tab.open(browser, f"{cold.url}predictive?example=coal")
        shows(tab, "really covers")
        expect(tab.page.locator(".stSidebar")).to_contain_text("191 events in 112")
        expect(tab.page.get_by_role("dialog")).to_have_count(0)
        tab.close()


@pytest.mark.parametrize("page", CORE_PAGES)
def test_the_chart_follows_a_held_slider_on_still_axes(visit, page):
    tab = visit("" if page == "update" else page)
    before = axes(tab)
    tab.watch()
    tab.wiggle(tab.slider("α"), 1.5)
    tab.settle()
    assert tab.seen["redraws"] > 0
    assert tab.seen["blanks"] == 0
    assert axes(tab) == before
    thumb, alpha = tab.slider("α").input_value(), float(box(tab, "α").input_value())
    tab.page.mouse.up()
    tab.settle()
    assert tab.seen["blanks"] == 0
    assert tab.slider("α").input_value() == thumb
    assert in_address(tab).scenario.prior.belief.hyperparameters["alpha"] == alpha


def test_a_slow_connection_drops_values_and_ends_on_the_last(visit, server):
    with serving.delayed(server, 0.15) as slow:
        tab = visit(slow)
        tab.page.evaluate(
            """() => {
              window.order = [];
              addEventListener("bayesvizheld", () => order.push("sent"), true);
              addEventListener("bayesvizanswered", () => order.push("answered"), true);
            }"""
        )
        tab.wiggle(tab.slider("y, successes"), 1.5)
        tab.page.mouse.move(1, tab.slider("y, successes").bounding_box()["y"])
        tab.page.mouse.up()
        shows(tab, "Beta(alpha=2, beta=22)")
        order = tab.page.evaluate("order")
        assert 0 < order.count("sent") <= order.count("answered")
        tab.close()


def test_a_slider_in_a_fold_moves_that_folds_chart_and_the_address(visit):
    tab = visit(link("evidence", **{"fold:null": True}))
    tab.wiggle(tab.slider("Null value"), 0, centre=0.3)
    null = box(tab, "Null value").input_value()
    shows(tab, f"θ < {null}")
    assert null != "0.5"
    tab.page.mouse.up()
    assert in_address(tab.settle()).controls["null:0"] == float(null)


def test_a_slider_explains_itself(visit):
    tab = visit()
    explanation = tab.page.get_by_text("The probability that the shaded interval holds.")
    expect(explanation).to_be_hidden()
    tab.page.get_by_role("button", name="Explain Interval level").press("Enter")
    expect(explanation).to_be_visible()


def test_keyboard_and_touch(visit):
    tab = visit(has_touch=True)
    before = curves(tab)
    tab.slider("y, successes").press("ArrowRight")
    shows(tab, "After 15 successes in 20 trials")
    assert curves(tab.settle()) != before
    tab.slider("y, successes").tap(position={"x": 2, "y": 12})
    shows(tab, "After 0 successes in 20 trials")


def test_typed_values_go_beyond_the_slider_and_bad_ones_stay_with_a_message(visit):
    tab = visit()
    type_in(tab, "α", "123456.5")
    shows(tab, "Beta(alpha=123470.5, beta=8)")
    type_in(tab, "α", "0,5")
    shows(tab, "Beta(alpha=14.5, beta=8)")
    type_in(tab, "y, successes", "30")
    expect(tab.page.locator(".bv-slider", has_text="y, successes")).to_contain_text(
        "more successes"
    )
    expect(box(tab, "y, successes")).to_have_value("30")
    shows(tab, "After 14 successes")
    type_in(tab, "n, trials", "50")
    shows(tab, "After 30 successes in 50 trials")


def test_the_scenario_is_kept_across_pages_reloads_and_back(visit):
    tab = visit()
    type_in(tab, "α", "7")
    go_to(tab, "2. Prediction", "Posterior against plug-in")
    expect(box(tab, "α")).to_have_value("7")
    type_in(tab, "Horizon", "100")
    tab.page.reload()
    expect(box(tab, "Horizon")).to_have_value("100")
    expect(box(tab, "α")).to_have_value("7")
    type_in(tab.settle(), "α", "9")
    tab.page.go_back()
    expect(box(tab, "α")).to_have_value("7")


def test_a_drawn_prior_follows_the_pointer(visit):
    tab = visit()
    click(tab, "Other kinds of prior")
    choose(tab, "Kind of prior", "Free-form")
    before = in_address(tab).scenario.prior.spec["heights"]
    tab.wiggle(tab.page.locator(".bv-sketch"), 1)
    tab.page.mouse.up()
    shows(tab.settle(), "numerical integration")
    heights = in_address(tab).scenario.prior.spec["heights"]
    assert heights != before
    assert heights[9] == pytest.approx(0.5, abs=0.02)


def test_playback_starts_only_when_asked_and_never_calls_the_server(visit):
    tab = visit("sequential?example=coal")
    player, final, sent = tab.page.locator(".bv-player"), curves(tab), tab.messages_sent
    expect(player).to_contain_text("After 112 of 112")
    player.get_by_role("button", name="Back").click()
    expect(player).to_contain_text("After 111 of 112")
    player.get_by_role("slider").fill("3")
    player.get_by_role("button", name="Step").click()
    expect(player).to_contain_text("After 4 of 112")
    assert curves(tab.settle()) != final
    player.get_by_label("Speed").select_option("60")
    player.get_by_role("button", name="Play").click()
    expect(player).to_contain_text("After 112 of 112")
    assert sorted(curves(tab.settle())) == sorted(final)
    assert tab.messages_sent == sent


def test_a_growing_line_is_the_same_however_its_frame_is_reached(visit):
    tab = visit("sequential?example=coal")
    median = tab.page.locator(CHART).nth(1).locator(".mark-line.role-mark path")
    points = median.get_attribute("d").split("L")
    assert len(points) == 113
    for frame in 40, 3, 90, 0, 7:
        tab.page.locator(".bv-player").get_by_role("slider").fill(str(frame))
        expect(median).to_have_attribute("d", "L".join(points[: frame + 1]) + "Z" * (not frame))
