from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bayesviz.ui.menu import LESSONS
from benchmarks.browsing import CHART
from tests.browser.acting import axes, click, crossed_labels, curves, link, type_in
from tests.pages.driving import CORE_PAGES, all_folds

PHONE = {"width": 390, "height": 844}


def scrolls_sideways(tab):
    return tab.page.evaluate(
        "[document.body, document.querySelector('.stMain')].some(e => e.scrollWidth > "
        "e.clientWidth)"
    )


@pytest.mark.parametrize("page", CORE_PAGES)
def test_the_main_chart_is_on_the_first_screen(visit, page):
    tab = visit(link(page))
    for size in {"width": 1280, "height": 720}, PHONE:
        tab.page.set_viewport_size(size)
        chart = tab.settle().page.locator(CHART).first.bounding_box()
        assert chart["height"] >= 250
        assert 0 < chart["y"] < chart["y"] + chart["height"] <= size["height"]
        assert not scrolls_sideways(tab)


@pytest.mark.parametrize("example", ["newcomb", "mendel", "coal"])
def test_nothing_runs_through_a_label(visit, example):
    tab = visit(link("evidence", example))
    expect(tab.page.locator(CHART)).to_contain_text("observed")
    assert not crossed_labels(tab)
    tab.page.set_viewport_size(PHONE)
    assert not crossed_labels(tab.settle())


def test_pointing_at_a_chart_shows_no_drawing_coordinates(visit):
    page = visit().page
    box = page.locator(f"{CHART} .mark-area path").last.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 0.8 * box["height"], steps=3)
    page.wait_for_timeout(300)
    expect(page.locator("#vg-tooltip-element")).to_be_hidden(timeout=1000)


def test_a_key_that_comes_to_wrap_is_given_room(visit):
    def rows_in_view():
        chart = tab.settle().page.locator(CHART).first
        names = chart.locator(".role-mark text", has_text="Prior").or_(chart.get_by_text("Lik"))
        tops = {name.bounding_box()["y"] for name in names.all()}
        assert min(tops) >= chart.locator("svg.marks").bounding_box()["y"]
        return len(tops)

    tab = visit(link("update", "newcomb"))
    rows_in_view()
    tab.page.set_viewport_size(PHONE)
    assert rows_in_view() > 1


@pytest.mark.parametrize("example", ["michelson-spread", "newcomb", "penguins"])
@pytest.mark.parametrize(("page", "fold"), [("update", "derivation"), ("families", "form")])
def test_formulas_are_whole_on_a_phone(visit, page, fold, example):
    tab = visit(link(page, example, **{f"fold:{fold}": True}), **PHONE)
    formulas = tab.page.locator(".stMain .katex-display")
    expect(formulas.nth(3)).to_be_attached()
    expect(tab.page.locator(".katex-error")).to_have_count(0)
    assert max(formulas.evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)")) <= 1


def test_a_phone_shows_a_slider_and_its_chart_together(visit):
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
    tab = visit(link(page, **all_folds(page)), color_scheme=theme)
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
    type_in(tab, "n, trials", "200")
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
    expect(frame.locator(CHART)).to_contain_text("observed: 900")
    assert "embed=true" in tab.page.frames[1].url
