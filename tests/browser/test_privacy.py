"""A person's data stay out of the address, and "Forget everything" leaves nothing behind."""

import json
from urllib.parse import urlencode

from playwright.sync_api import expect

from bayesviz.scenario import links
from tests.browser.acting import click, go_to, in_address, shows
from tests.browser.test_detours import back, paste, reload, undo, upload_heights
from tests.work.test_version_1 import BROWSER

MARKS = "Zelda: 61.5 73.25 55\nQuentin: 48.5 52 66"


def stored_texts(page):
    return page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_pasted_marks_stay_out_of_the_address_until_shared_and_are_gone_once_forgotten(visit):
    tab = visit()
    paste(tab, MARKS)
    shows(tab, "The address of this page doesn't hold your data")
    assert in_address(tab).scenario.withheld
    reload(tab)
    click(tab, "Share them…")
    dialog = tab.page.get_by_role("dialog")
    expect(dialog).to_contain_text("This link holds your data")
    shared = links.from_query({"s": dialog.locator("code").inner_text().partition("s=")[2]})
    assert shared.scenario.groups.names == ("Zelda", "Quentin")
    tab.page.keyboard.press("Escape")
    click(tab, "Forget everything")
    shows(tab, "14 heads in 20 flips")
    back(tab)
    shows(tab, "This scenario needs its data")
    assert "Zelda" not in tab.page.content()


def test_a_tab_that_had_left_the_site_forgets_too(visit, server):
    away = visit()
    upload_heights(away)
    away.page.wait_for_function("JSON.stringify(sessionStorage).includes('class.csv')")
    away.page.goto("about:blank")
    other = away.page.context.new_page()
    other.goto(server.url)
    other.get_by_role("button", name="Forget everything").click()
    other.wait_for_function("'bayesviz:forgotten' in localStorage")
    away.page.go_back()
    shows(away, "This scenario needs its data")
    assert "class.csv" not in stored_texts(away.page)

    # A tab that is on screen forgets at once.
    upload_heights(away)
    other.get_by_role("button", name="Forget everything").click()
    shows(away, "This scenario needs its data")
    assert "class.csv" not in stored_texts(away.page)


def test_what_the_last_release_left_in_the_browser_opens(visit, server):
    tab = visit()
    tab.page.goto(f"{server.url}_stcore/health")
    tab.page.evaluate("sessionStorage.clear()")
    for storage in "sessionStorage", "localStorage":
        tab.page.evaluate(f"Object.assign({storage}, {json.dumps(BROWSER[storage])}) && 0")
    tab.go(f"{server.url}?{urlencode(BROWSER['query'])}")
    shows(tab, "3 observations with mean 20.33")
    tab.page.wait_for_function("!('bayesviz:-1:work' in sessionStorage)")
    reload(tab)
    click(tab, "Earlier work")
    tab.page.get_by_role("button", name="Our heights (Normal mean)").click()
    shows(tab, "Our heights")
    undo(tab.settle())
    shows(tab, "3 observations with mean 20.33")
    go_to(tab, "Exercises")
    shows(tab, "You have answered 1")
