import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
from playwright.sync_api import expect

from bayesviz.scenario import Scenario
from benchmarks.visitor import Visitor
from tests.browser.acting import (
    box,
    click,
    in_address,
    link,
    shows,
    type_data,
    type_in,
    upload,
)

CLASS_FILE = "\r\n".join(
    ["Flips by table;;", "", "Name;Heads;Trials", "Zoë;7;10", "Bo;;10", "Cy;4;13", "Total;11;33"]
).encode("cp1252")


def download(tab, label):
    with tab.page.expect_download(timeout=90_000) as started:
        tab.page.get_by_role("button", name=label).click()
    return Path(started.value.path()).read_bytes()


def test_a_shared_link_opens_for_somebody_else(visit):
    tab = visit("predictive")
    click(tab, "Paste")
    type_data(tab, "H T T H H")
    type_in(tab, "Trials to predict", "37")
    click(tab, "MLE")
    sentence = tab.page.locator(".stMain .bv-sentence").first.inner_text()
    click(tab, "Share")
    expect(tab.page.get_by_role("img", name="QR code")).to_be_visible()
    shared = tab.page.get_by_role("dialog").locator("code").inner_text()
    opened = visit(shared)
    shows(opened, sentence)
    expect(box(opened, "Trials to predict")).to_have_value("37")
    expect(opened.page.get_by_role("textbox", name="Values")).to_have_value("1 0 0 1 1")


def test_a_damaged_link_says_so_and_draws_nothing(visit):
    tab = visit(link("evidence")[:-25])
    shows(tab, "This link can't be opened")
    expect(tab.page.locator(".bv-chart")).to_have_count(0)
    click(tab, "Start from an example instead")
    shows(tab, "times as likely")


def test_an_upload_is_reported_kept_private_and_saved_in_a_file(visit):
    tab = visit()
    click(tab, "File")
    upload(tab, CLASS_FILE)
    for choice in "Leave out row 7", "A proportion", "Use these data":
        click(tab, choice)
    shows(tab, "11 “Heads” in 23 trials")
    expect(tab.page.locator(".stSidebar")).to_contain_text("7 Heads in 10 (Zoë) and 4 in 13 (Cy)")
    click(tab, "See the table")
    shows(tab, "These data will be used")
    assert in_address(tab).scenario.withheld

    reloaded = visit(tab.page.url)
    shows(reloaded, "This scenario needs its data")
    expect(reloaded.page.locator(".bv-chart")).to_have_count(0)
    click(tab, "Share")
    upload(reloaded, download(tab, "Save as a scenario file"), "scenario.json", within=".stMain")
    shows(reloaded, "11 “Heads” in 23 trials")
    assert in_address(reloaded).scenario.withheld

    click(tab, "All of that, and the data too")
    shows(visit(tab.page.get_by_role("dialog").locator("code").inner_text()), "11 “Heads” in 23")


def test_a_large_upload_never_touches_the_disk(visit, server):
    tab, process = visit("?example=michelson"), psutil.Process(server.process.pid)
    click(tab, "File")
    upload(tab, b"speed\n1\n2\n")
    rows = b"note,speed\n" + b"".join(
        b"%s,%d\n" % (b"x" * 45, 800 + i % 101) for i in range(100_000)
    )
    written = process.io_counters().write_bytes
    upload(tab, rows, "large.csv")
    click(tab, "Use these data")
    shows(tab, "100,000 observations")
    assert process.io_counters().write_bytes - written < len(rows) / 10
    assert "xxxx" not in server.log.read_text()


def test_names_stay_text(visit):
    name = "![x](y) **b** $a$ >5"
    scenario = Scenario.from_example("mendel").with_prior(name=name)
    scenario = scenario.with_constants(
        {"names": ["<b>x</b>", "www.a.org", ":smile: a.b [c]", "1. `d` -> e"]}
    )
    tab = visit(link("evidence", scenario))
    expect(tab.page.locator(".stMain td").first).to_have_text(name)
    expect(tab.page.locator(".bv-chart")).to_contain_text("<b>x</b> per pea")
    tab = visit(link("sequential", scenario))
    labels = [
        text.replace("\u2060", "")
        for text in tab.page.get_by_role("button", name="Saw ").all_inner_texts()
    ]
    assert [label.strip() for label in labels] == [f"Saw {name}" for name in scenario.model.names]
    expect(
        tab.page.locator(".stButton :is(a, img, code, strong, b), .stMain .katex")
    ).to_have_count(0)


def test_concurrent_visitors_see_only_their_own_data(server):
    async def attend(number):
        data = {"source": "summary", "values": {"successes": 700 + number, "trials": 1000}}
        scenario = (
            Scenario.from_example("chapter").with_data(data).with_prior(name=f"visitor{number}x")
        )
        visitor = await Visitor.connect(server.url, *link("evidence", scenario).split("?"), number)
        await visitor.run()
        for turn in range(10):
            await visitor.change(held=turn % 2)
            assert set(re.findall(rb"visitor(\d)x", visitor.received)) == {b"%d" % number}
            assert set(re.findall(rb"observed: (\d{3})", visitor.received)) == {
                b"%d" % (700 + number)
            }
        await visitor.socket.close()
        return visitor.errors

    async def together():
        return await asyncio.gather(*map(attend, range(8)))

    # Playwright keeps an event loop running in this thread.
    with ThreadPoolExecutor() as pool:
        assert not any(pool.submit(asyncio.run, together()).result())
