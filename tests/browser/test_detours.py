"""The visitor's work comes back, whatever they do and however late the server answers."""

import random
import re

import pytest
from playwright.sync_api import expect

from benchmarks import serving
from tests.browser.acting import (
    box,
    choose,
    click,
    go_to,
    in_address,
    link,
    shows,
    type_data,
    type_in,
    upload,
)
from tests.work.doing import HEIGHTS, HEIGHTS_FILE

PAGES = ["Prior sensitivity", "Sequential updating", "Prediction", "Evidence"]


def paste(tab, text):
    click(tab, "Paste")
    tab.page.get_by_role("textbox", name="Values").fill(text)
    click(tab, "Use these values")


def upload_heights(tab):
    click(tab, "File")
    upload(tab, HEIGHTS_FILE)
    shows(tab, "171.1")


def reload(tab):
    tab.page.reload()
    tab.page.locator(".stMain h1").wait_for()
    tab.settle()


def back(tab):
    tab.page.go_back()
    tab.settle()


def undo(tab):
    tab.page.locator(".st-key-undo button:visible").click()
    tab.settle()


def believe(tab, low, high):
    click(tab, "Set a prior of your own")
    for end, value in ("From", low), ("To", high):
        tab.page.get_by_placeholder(end, exact=True).fill(str(value))
    click(tab, "Use this as my prior")


def steps(tab):
    return tab.page.evaluate("history.length")


def has_the_work(tab):
    """Ten heights, with σ = 7 and a prior of Normal(160, 4²): the mean is 168.5 by hand."""
    expect(box(tab, "σ")).to_have_value("7")
    expect(box(tab, "τ")).to_have_value("4")
    expect(tab.page.locator(".stMain")).to_contain_text(re.compile(r"Posterior mean\s*168\.5"))


@pytest.mark.parametrize(("seed", "source", "delay"), [(1, "Paste", 0), (2, "File", 0.15)])
def test_the_work_comes_back_after_random_detours(visit, server, seed, source, delay):
    rng = random.Random(seed)
    with serving.delayed(server, delay) as url:
        tab = visit(url)
        paste(tab, HEIGHTS) if source == "Paste" else upload_heights(tab)
        shows(tab, "171.1")
        choose(tab, "Model", re.compile("^Normal mean$"))
        believe(tab, 150, 170)
        click(tab, "Other kinds of prior")
        choose(tab, "Kind of prior", "Conjugate")
        for label, value in ("σ", "7"), ("τ", "4"), ("m, ", "160"):
            type_in(tab, label, value)
        detours = ["page", "model", "source", "example", "back", "reload"]
        for detour in rng.sample(detours, len(detours)):
            has_the_work(tab)
            if detour == "page":
                go_to(tab, rng.choice(PAGES))
                rng.choice([reload, lambda _: None])(tab)
                go_to(tab, "Update")
            elif detour == "model":
                choose(tab, "Model", rng.choice(["Beta-binomial", "Gamma-exponential"]))
                undo(tab)
            elif detour == "source":
                click(tab, rng.choice(["Sliders", "Simulate"]))
                click(tab, source)
            elif detour == "example":
                choose(tab, "Example", "horse kick")
                reload(tab)
                undo(tab)
            elif detour == "back":
                type_in(tab, "τ", "9")
                expect(box(tab, "τ")).to_have_value("9")
                back(tab)
            else:
                reload(tab)
        has_the_work(tab)


def test_back_and_forward_pass_through_an_upload(visit):
    tab = visit()
    type_in(tab, "y, heads", "3")
    upload_heights(tab)
    assert in_address(tab).scenario.withheld
    before = steps(tab)
    go_to(tab, "Evidence")
    assert steps(tab) == before + 1
    back(tab)
    shows(tab, "171.1")
    back(tab)
    shows(tab, "3 heads in 20 flips")
    tab.page.go_forward()
    shows(tab, "171.1")


def test_a_page_with_no_query_keeps_its_place_in_the_history(visit):
    tab = visit("lectures")
    go_to(tab, "Evidence")
    back(tab)
    assert tab.page.url.endswith("/lectures")


def test_a_new_server_takes_up_the_work_and_one_button_forgets_it(visit):
    with serving.streamlit() as first:
        tab = visit(first.url)
        upload_heights(tab)
    with serving.running(first.process.args, first.port):
        expect(tab.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(1)
        expect(tab.page.get_by_role("button", name="Remove class.csv")).to_be_enabled()
        click(tab.settle(), "Sliders")
        expect(box(tab, "n, ")).to_have_value("10")
        click(tab, "Forget everything")
        shows(tab, "14 heads in 20 flips")
        back(tab)
        shows(tab, "This scenario needs its data")
        assert "class.csv" not in tab.page.evaluate("JSON.stringify(sessionStorage)")


def test_answers_outlast_the_tab_and_an_upload_does_not(visit, server):
    tab = visit()
    upload_heights(tab)
    address = tab.page.url
    tab.page.goto(f"{server.url}exercises")
    guess = tab.page.locator(".stMain .stTextInput input").first
    guess.fill("0.25")
    guess.press("Enter")
    tab.page.wait_for_function("JSON.stringify(localStorage).includes('0.25')")
    later = tab.page.context.new_page()
    later.goto(f"{server.url}exercises")
    expect(later.locator(".stMain .stTextInput input").first).to_have_value("0.25")
    later.goto(address)
    expect(later.locator(".stMain")).to_contain_text("This scenario needs its data")


def test_widgets_that_load_late_change_nothing(visit, server, browser):
    page, held = browser.new_context().new_page(), []
    page.route(re.compile(r"static/js/(Selectbox|Checkbox|ButtonGroup)"), lambda r: held.append(r))
    page.goto(server.url + link("evidence", "newcomb"))
    page.get_by_role("button", name="Export").click()
    page.get_by_role("dialog").wait_for()
    page.keyboard.press("Escape")
    for request in held:
        request.continue_()
    page.unroute_all(behavior="ignoreErrors")
    expect(page.locator("input[role=combobox]").first).to_be_visible()
    page.get_by_role("button", name="Share").click()
    page.get_by_role("dialog").locator("code").wait_for()
    expect(page.locator(".stMain")).to_contain_text("Newcomb")
    expect(page.locator("[data-testid=stAlertContentError]")).to_have_count(0)
    page.context.close()


def test_back_before_the_page_listens_still_shows_that_step(visit, server):
    tab, held = visit(), []
    paste(tab, "3 0 2 5 1 4 2")
    type_data(tab, "3 0 2 5 1 4 2 9")
    shows(tab, "26 events")
    tab.page.route(re.compile("static/js/BidiComponent"), lambda request: held.append(request))
    tab.page.reload()
    shows(tab, "Fetching your work")
    tab.page.go_back()
    assert held
    for request in held:
        request.continue_()
    tab.page.unroute_all(behavior="ignoreErrors")
    shows(tab, "17 events")


def test_a_click_before_a_late_reply_undoes_nothing(visit, server):
    with serving.delayed(server, 0.8) as url:
        tab = visit(url + "?example=michelson")
        tab.page.locator("input[role=combobox][aria-label*='Model']").click()
        tab.page.get_by_role("option", name="Normal mean and variance").click()
        for _ in range(2):
            tab.page.get_by_text("Zoom in").click()
            tab.page.wait_for_timeout(300)
        shows(tab, "Set a prior of your own")
        tab.page.wait_for_timeout(2000)
        scenario = in_address(tab.settle()).scenario
        assert (scenario.model.id, scenario.data_spec["source"]) == ("normal", "shipped")
