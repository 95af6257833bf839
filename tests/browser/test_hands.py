"""Double clicks, slow replies, fingers, screen readers and old browsers."""

import pytest
from playwright.sync_api import expect

from bayesviz.scenario import Scenario
from benchmarks import serving
from benchmarks.browsing import CHART
from tests.browser.acting import box, click, go_to, in_address, in_storage, link, shows, type_in

PHONE = {"width": 390, "height": 844}


def centre(locator):
    locator.scroll_into_view_if_needed()
    place = locator.bounding_box()
    return place["x"] + place["width"] / 2, place["y"] + place["height"] / 2


def button(tab, label):
    return tab.page.get_by_role("button", name=label, exact=True)


def swipe(tab, x, y, across, down):
    touch = tab.page.context.new_cdp_session(tab.page)
    for step in range(9):
        at = {"x": x + across * step / 8, "y": y + down * step / 8}
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [at]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    tab.settle()


def at_once(tab, *buttons):
    """Click so quickly that Streamlit would merge the clicks."""
    elements = [each.element_handle() for each in buttons]
    tab.page.evaluate("buttons => buttons.forEach(button => button.click())", elements)


def test_every_observation_counts_in_order_on_a_slow_line(visit, server):
    data = {"source": "typed", "values": [1]}
    scenario = Scenario.from_example("chapter").with_data(data)
    with serving.delayed(server, 0.2) as slow:
        tab = visit(slow + link("sequential", scenario))
        head, tail = button(tab, "Saw a head"), button(tab, "Saw a tail")
        tab.page.mouse.click(*centre(head), click_count=10)
        at_once(tab, tail, head, tail, tail, button(tab, "Undo").last, head)
        shows(tab, "15 of 15")
        stored = in_storage(tab.settle()).data_spec["values"]
        assert list(stored) == [1] * 11 + [0, 1, 0, 1]


def test_every_typed_observation_counts(visit, server):
    with serving.delayed(server, 0.2) as slow:
        tab = visit(slow + link("sequential", "coal"))
        tab.page.locator(".stForm input").click()
        tab.page.keyboard.type("7\n8\n9")
        button(tab, "Add").last.click()
        shows(tab, "115 of 115")
        expect(tab.page.locator(".stForm input")).to_have_value("")
        assert list(in_storage(tab.settle()).data_spec["values"][-3:]) == [7, 8, 9]


def test_a_double_click_is_one_click(visit):
    scenario = Scenario.from_example("chapter")
    while len(scenario.priors) < 4:
        scenario = scenario.with_another_prior()
    tab = visit(link("update", scenario))
    place = centre(button(tab, "Remove"))
    tab.page.mouse.click(*place)
    tab.page.wait_for_timeout(200)
    tab.page.mouse.click(*place)
    assert len(in_address(tab.settle()).scenario.priors) == len(scenario.priors) - 1
    # A second click that is meant does count.
    click(tab, "Remove")
    assert len(in_address(tab).scenario.priors) == len(scenario.priors) - 2


def test_on_a_phone_a_scroll_moves_no_slider_and_the_shut_sheet_shows_its_own(visit):
    tab = visit(**PHONE, has_touch=True, is_mobile=True)
    tab.page.get_by_test_id("stExpandSidebarButton").tap()
    tab.settle()
    x, y = centre(tab.slider("n, flips"))
    sheet = tab.page.get_by_test_id("stSidebarContent")
    scrolled = sheet.evaluate("e => e.scrollTop")
    swipe(tab, x + 100, y, 0, -60)
    assert sheet.evaluate("e => e.scrollTop") > scrolled
    expect(box(tab, "n, flips")).to_have_value("20")

    x, y = centre(tab.slider("n, flips"))
    swipe(tab, x, y, 100, 0)
    flips = int(box(tab, "n, flips").input_value())
    assert flips > 20
    shows(tab, f"in {flips} flips")
    assert box(tab, "n, flips").evaluate("e => getComputedStyle(e).fontSize") == "16px"

    tab.page.get_by_test_id("stSidebarCollapseButton").locator("button").tap()
    tab.settle()
    expect(tab.slider("α")).to_be_in_viewport(ratio=0.99)


def test_the_priors_dot_stays_under_the_pointer(visit):
    tab = visit("?example=newcomb")
    dot = tab.page.locator(".bv-main .bv-handle")
    x, y = centre(dot)
    plot = tab.page.locator(f"{CHART}.bv-main").bounding_box()
    goal = plot["x"] + 0.9 * plot["width"]
    assert goal > x + 100
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    tab.page.mouse.move(goal, y, steps=5)
    expect(tab.page.locator(".bv-waiting")).to_have_count(0)
    tab.settle()
    assert centre(dot)[0] == pytest.approx(goal, abs=15)
    tab.page.mouse.up()
    expect(tab.page.locator(".bv-held")).to_have_count(0)
    tab.settle()
    assert centre(dot)[0] == pytest.approx(goal, abs=15)


def test_a_screen_reader_hears_each_chart_and_the_new_answer(visit):
    tab = visit()
    type_in(tab, "α", "7")
    expect(tab.page.locator(".bv-announcement[aria-live=polite]")).to_contain_text("0.724")
    go_to(tab, "Evidence")
    charts = tab.page.locator(f"{CHART} > [role=img]:has(svg):not([aria-roledescription])")
    expect(charts).to_have_count(tab.page.locator(CHART).count())
    expect(tab.page.get_by_label("Vega visualization")).to_have_count(0)


def test_copy_works_without_the_clipboard_of_a_secure_page(visit):
    tab = visit(permissions=[])
    tab.page.add_init_script("delete Navigator.prototype.clipboard")
    tab.go(tab.page.url)
    click(tab, "Share")
    code = tab.page.get_by_role("dialog").locator("code")
    address = code.inner_text()
    code.hover()
    tab.page.get_by_role("button", name="Copy to clipboard").click()
    tab.page.keyboard.press("Escape")
    click(tab, "Paste")
    values = tab.page.get_by_role("textbox", name="Values")
    values.press("Control+a")
    values.press("Control+v")
    expect(values).to_have_value(address)


def test_in_a_hosts_frame_the_clicker_works_at_once_or_the_page_says_what_to_do(visit, server):
    page = visit().page
    # To a browser, localhost is another site than 127.0.0.1.
    page.goto(server.url.replace("127.0.0.1", "localhost") + "_stcore/health")
    lecture = f"{server.url}lecture?lecture=chapter&present=1&embed=true"
    page.set_content(f'<input><iframe src="{lecture}" width="1200" height="680"></iframe>')
    frame = page.frame_locator("iframe")
    frame.locator(".st-key-clicker-box [data-ready]").wait_for()
    frame.locator(f"{CHART}[data-drawn]").first.wait_for()
    before = frame.locator(".stMain").text_content()
    page.keyboard.press("PageDown")
    expect(frame.locator(".stMain")).not_to_have_text(before)
    expect(frame.locator(".bv-deaf")).to_have_count(0)
    page.locator("input").click()
    expect(frame.locator(".bv-deaf .st-key-lecture-projected")).to_have_count(1)


def test_an_old_browser_is_told_why_nothing_draws(visit):
    tab = visit(permissions=[])
    notice = tab.page.get_by_text("This browser is too old")
    expect(notice).to_have_count(0)
    tab.page.add_init_script("delete window.DecompressionStream")
    tab.page.reload()
    expect(notice).to_be_visible()


@pytest.mark.parametrize(
    ("system", "chosen", "paper"),
    [("dark", "", "#11151c"), ("dark", "light", "#fff"), ("light", "dark", "#11151c")],
)
def test_our_colours_follow_the_theme(visit, system, chosen, paper):
    tab = visit(f"?embed=true&embed_options={chosen}_theme" if chosen else "", color_scheme=system)
    expect(tab.page.locator(".stApp")).to_have_css("--paper", paper)
