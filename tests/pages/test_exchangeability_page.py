"""The exchangeability page, on the shared scenario."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import special

import bayesviz as bv
from tests.pages.driving import assert_sound, open_page, pictures, run_page, text
from tests.pages.test_every_page import CORNERS, starter, with_kind

PAGE = "exchangeability"
ON_THE_DATA = {"fold:permute": True, "fold:check": True}


def test_everything_unfolded():
    app = run_page(PAGE, unfolded=True)
    assert_sound(app, charts=4)
    assert "correlation 0.2," in text(app)


def test_the_correlation_is_that_of_the_rows_shown():
    assert "correlation 0.875," in text(run_page(PAGE, "horse-kicks", {"fold:permute": True}))


def test_the_button_reorders_the_values_and_keeps_their_product():
    app, orders = open_page(PAGE, controls={"fold:permute": True}), set()
    for _ in range(2):
        rows = pictures(app)["The same rows in two orders"].records("factors")
        for side in rows[:20], rows[20:]:
            orders.add(values := tuple(row["value"] for row in side))
            assert (values.count("head"), values.count("tail")) == (14, 6)
            product = np.prod([row["factor"] for row in side])
            assert product == pytest.approx(special.beta(16, 8) / special.beta(2, 2))
        app.button(key="button:Shuffle the data").click().run()
    assert len(orders) == 3


@pytest.mark.parametrize("name", [name for name in bv.MODELS if name != "regression"])
def test_every_model_from_the_posterior_of_its_last_parameter(name):
    scenario = with_kind(starter(name), "truncated")
    scenario = replace(scenario, j=len(scenario.model.parameters) - 1)
    assert_sound(run_page(PAGE, scenario, ON_THE_DATA | {"start": "Posterior"}), charts=3)


@pytest.mark.parametrize("name", ["poisson", "normal"])
@pytest.mark.parametrize("corner", CORNERS)
def test_corners_are_drawn_or_explained(name, corner):
    app = run_page(PAGE, CORNERS[corner](starter(name)), ON_THE_DATA)
    explained = "is improper, so nothing" in text(app) or "too large to compute" in text(app)
    assert_sound(app, charts=0 if explained else 1)


@pytest.mark.parametrize(
    ("example", "verdict"),
    [
        ("coal", "suggests that they aren't exchangeable"),
        ("horse-kicks", "no clear sign of drift"),
        ("chapter", "made up to match them. So this check says nothing"),
        ("aircon", "a random order. So this check says nothing"),
    ],
)
def test_the_permutation_checks_verdict(example, verdict):
    assert verdict in text(run_page(PAGE, example, {"fold:check": True}))


@pytest.mark.parametrize(
    ("controls", "verdict"),
    [
        ({}, "Not exchangeable"),
        ({"repeat": 0.5}, "also i.i.d."),
        ({"process": "Different coins"}, "independence isn't enough"),
        ({"process": "Finite urn"}, "correlation −0.2. A mixture"),
        ({"process": "Pólya urn"}, "weaker than i.i.d."),
    ],
)
def test_counterexamples(controls, verdict):
    assert verdict in text(run_page(PAGE, controls={"fold:counterexamples": True, **controls}))
