"""Under the hand the axes stand still, so what is drawn can leave them altogether."""

from dataclasses import replace

import pytest

from bayesviz.charts import Axis
from bayesviz.scenario import Scenario
from bayesviz.ui.menu import LESSONS
from tests.pages.driving import open_page
from tests.pages.test_every_page import with_kind

CASES = [
    ("chapter", "truncated"),
    ("coal", "drawn"),
    ("newcomb", "truncated"),
    ("aircon", "reference"),
    ("mendel", "mixture"),
]


@pytest.mark.parametrize("page", [page.id for page in LESSONS.values() if page.uses_scenario])
@pytest.mark.parametrize(("example", "kind"), CASES)
@pytest.mark.parametrize("shares", [(0, 0.01), (0.99, 1)])
def test_a_page_survives_axes_that_miss_what_it_draws(monkeypatch, page, example, kind, shares):
    def left_behind(axis, previous, frozen):
        return replace(axis, low=axis.at(shares[0]), high=axis.at(shares[1]))

    monkeypatch.setattr(Axis, "settled", left_behind)
    app = open_page(page, with_kind(Scenario.from_example(example), kind), unfolded=True)
    assert not app.exception, "\n".join(app.exception[0].stack_trace)
