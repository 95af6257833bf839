"""The straight line, in a browser."""

import pytest

from benchmarks.browsing import CHART
from tests.browser.acting import click, in_storage, link, shows


def test_a_click_adds_a_point_where_it_lands(visit):
    tab = visit(link("update", "cars"))
    dots = tab.page.locator(CHART).first.locator(".mark-symbol.role-mark path")
    boxes = dots.evaluate_all("dots => dots.map(dot => dot.getBoundingClientRect().toJSON())")
    top = min(boxes, key=lambda box: box["y"])
    tab.page.mouse.click(top["x"] + top["width"] / 2, top["y"] + top["height"] / 2)
    shows(tab, "After 51 cars")
    assert in_storage(tab.settle()).data.rows.total[-1] == pytest.approx([24, 120], abs=1)
    click(tab, "Undo")
    shows(tab, "After 50 cars")
