"""From the reference prior to a prior of one's own, and the pages that need one."""

from dataclasses import replace
from math import comb

import numpy as np
import pytest

import bayesviz as bv
from bayesviz.scenario import Scenario
from tests.pages.driving import assert_sound, run_page, text
from tests.pages.test_sidebar import click, now, put, slide, start

HEIGHTS = Scenario.for_own_data(bv.Normal(), {"source": "typed", "values": [172, 165.5, 180, 158]})
TRIAL = Scenario.for_own_data(
    bv.Binomial(),
    {
        "source": "typed",
        "values": [14, 9],
        "sizes": [20, 25],
        "groups": ["A", "B"],
        "members": [0, 1],
    },
)


def believe(app, *ranges):
    for j, ends in enumerate(ranges):
        for end, typed in enumerate(ends):
            app.text_input(f"prior-range:{now(app).model.id}:{j}:{end}").set_value(typed)
    click(app, "prior-range:use")


def test_a_range_makes_a_prior_in_one_step_that_one_undo_takes_back():
    app = start(HEIGHTS)
    assert "Before these data, what range would you have believed?" in text(app)
    believe(app, ("150", "190"), ("3", "15"))
    assert_sound(app)
    belief = now(app).prior.belief
    assert (*belief.marginal(0).interval(), *belief.marginal(1).interval()) == pytest.approx(
        (150, 190, 9, 225), rel=1e-4
    )
    click(app, "undo")
    assert now(app).prior.entry == HEIGHTS.prior.entry


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        ([("150", "190"), ("", "15")], "standard deviation: Give both ends"),
        ([("190", "150"), ("3", "15")], "must be smaller"),
        ([("150", "190"), ("-3", "15")], "greater than 0"),
        ([("150", "tall"), ("3", "15")], "tall"),
    ],
)
def test_a_bad_range_is_refused_with_the_reason(ranges, message):
    app = start(HEIGHTS)
    believe(app, *ranges)
    assert message in text(app)
    assert not now(app).prior.stated


def test_another_kind_of_prior_that_starts_near_the_data_says_so_until_it_is_edited():
    app = start(HEIGHTS)
    put(app, "prior:0:kind", "conjugate")
    assert "was chosen to suit the data" in text(app)
    slide(app, "prior:0:mean", "165")
    assert now(app).prior.stated
    assert "to suit the data" not in text(app)


def test_a_prior_without_sliders_is_not_offered_one_to_drag():
    app = start(Scenario.from_example("chapter"))
    assert "Drag the prior" in text(app)
    put(app, "prior:0:kind", "reference")
    assert "Drag" not in text(app)


@pytest.mark.parametrize(
    ("page", "controls"), [("evidence", {}), ("groups", {"view": "Same or different?"})]
)
def test_a_bayes_factor_waits_for_a_stated_prior(page, controls):
    for scenario in TRIAL, replace(TRIAL.with_illustrative_priors(), focus=1):
        assert "is only a starting point" in text(run_page(page, scenario, controls))
    stated = TRIAL.with_believed_ranges({0: (0.2, 0.8)})
    assert_sound(run_page(page, stated, controls))


def test_illustrative_priors_are_left_out_of_the_evidence_and_of_rival_models():
    counts = Scenario.for_own_data(bv.Poisson(), {"source": "typed", "values": [3, 0, 5, 2]})
    mixed = counts.with_believed_ranges({0: (1, 9)}).with_illustrative_priors()
    page = text(run_page("evidence", replace(mixed, focus=1), unfolded=["models"]))
    assert "Left out: “Low”, “High”" in page
    assert "“Low” is only a starting point" in page
    assert "times as likely" not in page


def test_a_flat_prior_can_be_kept_as_ones_own():
    app = start(TRIAL, "evidence")
    click(app, "prior-range:keep")
    # Under a flat prior, each count from 0 to n is equally likely, so 23 of 45 has 1/46.
    expected = comb(20, 14) * comb(25, 9) / comb(45, 23) / 46
    assert np.exp(now(app).log_evidence_of(now(app).prior)) == pytest.approx(expected)
    assert_sound(app)


def test_a_mixtures_weights_always_add_up_to_one():
    app = start()
    put(app, "prior:0:kind", "mixture")
    click(app, "prior:0:add")
    assert now(app).prior.spec["weights"] == pytest.approx([1 / 3] * 3)
    slide(app, "prior:0:mixture:theta:weights0", "80%")
    assert now(app).prior.spec["weights"] == pytest.approx([0.8, 0.1, 0.1])
    click(app, "prior:0:drop")
    assert now(app).prior.spec["weights"] == pytest.approx([8 / 9, 1 / 9])


def test_sensitivity_says_that_its_priors_are_for_illustration():
    app = start(HEIGHTS, "sensitivity")
    click(app, "illustrate")
    assert_sound(app)
    assert "“Low” and “High” were chosen to suit the data, for illustration" in text(app)
