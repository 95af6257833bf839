"""Groups from a file, with a real browser."""

import json
from itertools import combinations
from urllib.parse import urlencode

from playwright.sync_api import expect

from bayesviz.scenario import Scenario, links
from benchmarks.browsing import CHART
from tests.browser.acting import choose, click, go_to, in_address, shows, upload

FILE = b"team,won\n" + b"Zelda,yes\n" * 8 + b"Zelda,no\n" * 2 + b"Quentin,yes\nQuentin,no\n" * 5


def test_an_uploads_groups_are_compared_kept_and_private(visit):
    tab = visit("groups")
    shows(tab, "P(Treated > Control)")
    click(tab, "File")
    upload(tab, FILE)
    click(tab, "A proportion")
    click(tab, "Use these data")
    shows(tab, "P(Zelda > Quentin)")
    choose(tab, "Group A", "Quentin")
    tab.page.reload()
    shows(tab, "P(Quentin > Zelda)")
    assert "Zelda" not in json.dumps([in_address(tab).scenario.spec, in_address(tab).controls])
    go_to(tab, "Update")
    shows(tab, "both groups together")


def test_sixty_names_are_whole_where_there_is_room_and_an_exported_figure_overprints_none(visit):
    names = [f"Royal Infirmary of District {i}" for i in range(60)]
    table = "\n".join(["name,y,n", *(f"{name},{3 + i % 15},40" for i, name in enumerate(names))])
    scenario = Scenario.from_data(table, model="binomial", values="y", trials="n", group="name")
    saved = links.Saved(scenario, "groups", {"view": "Partial pooling"})
    tab = visit(f"groups?{urlencode(links.to_query(saved, links.Consent.EVERYTHING))}")
    page = tab.page
    expect(page.locator(CHART)).to_contain_text(names[59])
    page.set_viewport_size({"width": 390, "height": 844})
    expect(page.locator(CHART)).not_to_contain_text(names[59])
    page.set_viewport_size({"width": 1280, "height": 720})

    click(tab, "Export")
    with page.expect_download() as download:
        page.get_by_role("button", name="Figure (SVG)").click()
    page.set_content(download.value.path().read_text(encoding="utf-8"))
    texts = page.locator("text")
    assert {*names, "▲ no pooling", "● partial", "┆ complete"} <= set(texts.all_text_contents())
    boxes = texts.evaluate_all("all => all.map(text => text.getBoundingClientRect().toJSON())")
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        # A text's box has some blank above and below its letters.
        assert across <= 0 or down < a["height"] / 4
