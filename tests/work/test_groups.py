"""Data in groups: they pass whole through links, sliders, text and models."""

import json

import numpy as np
import pytest

from bayesviz.scenario import Scenario, links
from bayesviz.scenario.listing import with_values, written_out
from bayesviz.work import Document, History
from tests.work.doing import choose, edit, give, link, now, start, turn

ESTIMATES = "A: 28 ± 15\nB: 8 ± 10\nC: -3 ± 16"


def found(work):
    """Each group's size and total."""
    groups = now(work).groups
    pairs = zip(groups.summaries.weight.tolist(), groups.summaries.total.tolist(), strict=True)
    return {
        name: (n, *np.round(total, 9)) for name, (n, total) in zip(groups.names, pairs, strict=True)
    }


TRIAL = {"A": (20, 14), "B": (25, 9)}
VALUES = {"a": (3, 9.6), "b": (2, 6.5)}
FORMS = [
    ("A: 14/20\nB: 9/25", TRIAL),
    ("A: 1 2 3\nB: 4 5", {"A": (3, 6), "B": (2, 9)}),
    ("A: HTTH\nB: TTT", {"A": (4, 2), "B": (3, 0)}),
    ("a: 1.2 3.4 5\nb: 2 4.5", VALUES),
    ("a: n=3, mean=3.2, sd=1.9\nb: n=2, mean=3.25, sd=1.8", VALUES),
    ('"x: 1": 1.5 2\n2020: 3.5 4', {"x: 1": (2, 3.5), "2020": (2, 7.5)}),
]


def test_estimates_are_weighted_by_precision():
    scenario, weights = now(give(start(), ESTIMATES)), np.array([15, 10, 16]) ** -2.0
    together = scenario.posterior.marginal()
    assert together.mean() == pytest.approx(np.average([28, 8, -3], weights=weights))
    assert together.var() == pytest.approx(1 / weights.sum())
    one = scenario.with_group(2).posterior.marginal()
    assert (one.mean(), one.std()) == pytest.approx((-3, 16))


def test_a_known_sd_starts_as_the_spread_inside_the_groups():
    work = give(start(), "a: 1.5 2.5 3.5\nb: 101.5 102.5 103.5")
    choose(work, "normal-mean")
    assert now(work).model.sd == 1


@pytest.mark.parametrize(("text", "expected"), FORMS)
def test_groups_pass_through_a_link_sliders_and_text(text, expected):
    shared = link(turn(give(start(), text), "summary"))
    work = History(Document(links.from_file(json.dumps(shared).encode()).scenario))
    assert found(work) == expected
    give(work, written_out(now(work)))
    assert (work.document.source, work.document.pending, found(work)) == ("typed", None, expected)


def test_the_group_in_view_outlasts_a_change_of_model():
    work = edit(give(start(), "A: 7.5 8.5 9.5\nB: 3.5 2.5"), lambda s: s.with_group(1))
    assert now(choose(work, "exponential")).data.summary.sum == 6


def test_a_called_value_joins_the_group_in_view():
    trial = Scenario.from_example("beta-blocker")
    with pytest.raises(ValueError, match="choose the one to add to"):
        with_values(trial, {"values": [1]})
    added = with_values(trial.with_group(0), {"values": [1]})
    assert added.groups.summaries.sum.tolist() == [23, 39]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"groups": ["A", "A"]}, "share a name"),
        ({"groups": ["A", "B\n"]}, "on one line"),
        ({"groups": []}, "'groups' is missing"),
        ({"members": [0, 2]}, "'members' must"),
        ({"members": [0]}, "'members' must"),
        ({"summaries": [{"successes": 1, "trials": 2}]}, "for each group"),
    ],
)
def test_a_damaged_link_is_refused(change, message):
    document = link(give(start(), "A: 14/20\nB: 9/25"))
    document["data"] |= change
    with pytest.raises(ValueError, match=message):
        links.from_file(json.dumps(document).encode())
