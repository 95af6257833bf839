from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bayesviz.scenario import Scenario
from bayesviz.ui.menu import LESSONS
from benchmarks.browsing import CHART
from benchmarks.serving import all_folds
from tests.browser.acting import (
    axes,
    choose,
    click,
    crossed_labels,
    curves,
    fits_the_screen,
    from_menu,
    go_to,
    link,
    type_in,
)
from tests.pages.driving import CORE_PAGES

PHONE = {"width": 390, "height": 844}
MAIN_CHART = f"{CHART}.bv-main"


def scrolls_sideways(tab):
    return tab.page.evaluate(
        "[document.body, document.querySelector('.stMain')].some(e => e.scrollWidth > "
        "e.clientWidth)"
    )


def whole_in_view(locator):
    expect(locator.first).to_be_in_viewport(ratio=0.99)
    return locator.first.bounding_box()


@pytest.mark.parametrize("page", CORE_PAGES)
def test_the_first_screen_has_the_lessons_story_and_chart_and_a_presenters_the_chart(visit, page):
    tab = visit(link(page), **PHONE)
    bar = tab.page.locator(".st-key-masthead")
    for size in PHONE, {"width": 1280, "height": 720}:
        tab.page.set_viewport_size(size)
        whole_in_view(tab.settle().page.get_by_text("A coin lands heads"))
        whole_in_view(bar.get_by_text("bayesviz"))
        expect(bar.get_by_role("link")).to_have_count(len([*CORE_PAGES, "groups"]))
        for lesson in bar.get_by_role("link").all():
            whole_in_view(lesson)
        chart = whole_in_view(tab.page.locator(MAIN_CHART))
        assert chart["height"] >= 250
        assert not scrolls_sideways(tab)
        if size is PHONE:
            whole_in_view(
                tab.page.locator(".bv-player") if page == "sequential" else tab.slider("α")
            )
            assert (
                chart["y"] + chart["height"] <= tab.page.locator(".stSidebar").bounding_box()["y"]
            )
        else:
            whole_in_view(tab.page.locator(".bv-numbers"))
    click(tab, "Present")
    fits_the_screen(tab)
    assert whole_in_view(tab.page.locator(MAIN_CHART))["height"] >= 720 / 2
    expect(tab.page.locator(".st-key-masthead a").first).not_to_be_in_viewport()
    expect(tab.page.get_by_role("button", name="Help for")).to_have_count(0)


def test_a_projector_shows_a_crowded_fold_whole_and_gives_the_room_back(visit):
    tab = visit(link("evidence"))
    click(tab, "Present")
    choose(tab, "What to present", "Test a hypothesis")
    fits_the_screen(tab)
    chart = tab.page.locator(CHART).first
    squeezed = chart.bounding_box()["height"]
    tab.page.set_viewport_size({"width": 1920, "height": 1080})
    expect(chart).not_to_have_css("height", f"{squeezed}px")
    fits_the_screen(tab.settle())
    assert chart.bounding_box()["height"] > 1.3 * squeezed


@pytest.mark.parametrize("step", ["chapter&step=13", "deeper&step=7"])
def test_a_crowded_step_keeps_its_sliders_in_view_during_a_vote(visit, step):
    tab = visit(f"lecture?present=1&lecture={step}")
    click(tab, "Ask the room")
    whole_in_view(tab.page.locator(".bv-join"))
    fits_the_screen(tab)
    whole_in_view(tab.slider("Interval level"))


def test_the_top_right_corner_is_left_to_the_host(visit):
    tab = visit()
    ours = tab.page.locator(".stMain").locator("a, button, input").locator("visible=true")
    for width in 1280, 900:
        tab.page.set_viewport_size({"width": width, "height": 720})
        tab.settle()
        boxes = ours.evaluate_all("all => all.map(e => e.getBoundingClientRect().toJSON())")
        assert not [box for box in boxes if box["top"] < 50 and box["right"] > width - 200]


def test_the_menu_shuts_behind_a_link_and_edited_words_follow(visit):
    tab = visit()
    from_menu(tab, "Edit the words")
    tab.page.get_by_role("textbox", name="What is unknown").fill("chance of rain")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator(MAIN_CHART)).to_contain_text("θ, chance of rain")
    click(tab, "Done")
    go_to(tab, "Exchangeability")
    expect(tab.page.get_by_test_id("stPopoverBody")).to_have_count(0)
    go_to(tab, "Sequential updating")
    expect(visit(tab.page.url).page.locator(MAIN_CHART)).to_contain_text("θ, chance of rain")


@pytest.mark.parametrize("example", ["newcomb", "mendel", "coal"])
def test_nothing_runs_through_a_label(visit, example):
    tab = visit(link("evidence", example))
    expect(tab.page.locator(MAIN_CHART)).to_contain_text("observed")
    assert not crossed_labels(tab)
    tab.page.set_viewport_size(PHONE)
    assert not crossed_labels(tab.settle())


@pytest.mark.parametrize("example", ["michelson-spread", "newcomb", "penguins"])
@pytest.mark.parametrize(("page", "fold"), [("update", "derivation"), ("families", "form")])
def test_formulas_are_whole_on_a_phone(visit, page, fold, example):
    tab = visit(link(page, example, **{f"fold:{fold}": True}), **PHONE)
    formulas = tab.page.locator(".stMain .katex-display")
    expect(formulas.nth(3)).to_be_attached()
    expect(tab.page.locator(".katex-error")).to_have_count(0)
    assert max(formulas.evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)")) <= 1


def test_open_folds_keep_their_charts_when_a_line_above_them_goes(visit):
    tab = visit("sequential")
    # The chart has a label with the same words.
    tab.page.get_by_role("button", name="Saw a head").click()
    expect(tab.page.get_by_text("Share them…")).to_be_visible()
    go_to(tab, "Evidence")
    click(tab, "Evidence, one prediction at a time")
    click(tab, "Test a hypothesis: a point null, or a one-sided test")
    charts = tab.page.locator(CHART).count()
    click(tab, "Undo")
    expect(tab.page.get_by_text("Share them…")).to_have_count(0)
    expect(tab.settle().page.locator(f"{CHART}[data-drawn]")).to_have_count(charts)


def test_sliders_are_there_when_recalled_work_replaces_the_opening_example(visit):
    tab = visit("evidence?example=coal")
    tab.go(tab.page.url.partition("?")[0])
    expect(tab.page.locator(".stMain")).to_contain_text("coal mines")
    expect(tab.page.locator(".stMain .bv-slider")).to_have_count(3)


def test_long_words_leave_room_for_the_plot(visit):
    long = "mark in the final examination, as moderated by the board"
    scenario = Scenario.from_example("cars").with_nouns({"quantity": long, "x": long})
    tab = visit(link("predictive", scenario), **PHONE)
    plot = tab.page.locator(f"{CHART} .mark-area.role-mark path").first.bounding_box()
    assert min(plot["width"], plot["height"]) > 140
    assert not scrolls_sideways(tab)


def test_a_phones_open_sheet_leaves_the_chart_in_view(visit):
    tab = visit(**PHONE)
    tab.page.get_by_test_id("stExpandSidebarButton").click()
    tab.slider("α").scroll_into_view_if_needed()
    chart, sheet = (
        tab.settle().page.locator(part).first.bounding_box() for part in (CHART, ".stSidebar")
    )
    assert chart["y"] + chart["height"] <= sheet["y"] <= tab.slider("α").bounding_box()["y"] < 844


@pytest.mark.parametrize(
    ("page", "theme"),
    [*((page, "light") for page in LESSONS), ("update", "dark"), ("sequential", "dark")],
)
def test_every_page_is_accessible_and_needs_no_other_host(visit, server, page, theme):
    tab = visit(link(page, **all_folds(page, Scenario.from_example("chapter"))), color_scheme=theme)
    requested = tab.page.evaluate(
        "performance.getEntriesByType('resource').map(entry => entry.name)"
    )
    assert {urlsplit(address).netloc for address in requested} == {urlsplit(server.url).netloc}
    ours = {"include": [[".stMainBlockContainer"], ["[data-testid=stSidebarUserContent]"]]}
    found = Axe().run(tab.page, context=ours).response["violations"]
    serious = {
        v["id"]: [node["html"][:150] for node in v["nodes"]]
        for v in found
        if v["impact"] in ("serious", "critical")
    }
    assert not serious
    tab.page.set_viewport_size(PHONE)
    assert not scrolls_sideways(tab.settle())


def test_a_presenter_reveals_curves_and_freezes_axes_and_the_link_keeps_both(visit):
    tab = visit()
    click(tab, "Present")
    expect(tab.page.locator(".stMain details")).to_have_count(0)
    click(tab, "Hide the curves")
    assert not curves(tab)
    expect(tab.page.locator(".stMain")).not_to_contain_text("0.667")
    click(tab, "Reveal the next curve")
    assert len(curves(tab)) == 1
    click(tab, "Freeze axes")
    frozen = axes(tab)
    type_in(tab, "n, flips", "200")
    assert axes(tab) == frozen
    again = visit(tab.page.url)
    assert (len(curves(again)), axes(again)) == (1, frozen)


def test_a_page_works_in_a_course_sites_frame(visit, server):
    tab, address = visit(), f"{server.url}evidence?example=mendel&embed=true"
    tab.page.set_content(f'<iframe src="{address}" width="1100" height="700"></iframe>')
    frame = tab.page.frame_locator("iframe")
    expect(frame.locator(".stMain")).to_contain_text("9:3:3:1")
    count = frame.get_by_role("textbox", name="y, round yellow")
    count.fill("900")
    count.press("Enter")
    expect(frame.locator(MAIN_CHART)).to_contain_text("observed: 900")
    assert "embed=true" in tab.page.frames[1].url
