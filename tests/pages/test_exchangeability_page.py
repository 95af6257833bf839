"""The exchangeability page, on the shared scenario."""

from dataclasses import replace

import pytest

import bayesviz as bv
from tests.pages.driving import assert_sound, open_page, text
from tests.pages.test_every_page import CORNERS, starter, with_kind

PAGE = "exchangeability"
ON_THE_DATA = {"fold:permute": True, "fold:check": True}


def test_everything_unfolded():
    app = open_page(PAGE, unfolded=True)
    assert_sound(app, charts=6)
    assert "correlation 0.2," in text(app)


def test_the_correlation_is_that_of_the_rows_shown():
    assert "correlation 0.875," in text(open_page(PAGE, "horse-kicks", {"fold:permute": True}))


@pytest.mark.parametrize("name", bv.MODELS)
def test_every_model_from_the_posterior_of_its_last_parameter(name):
    scenario = with_kind(starter(name), "truncated")
    scenario = replace(scenario, j=len(scenario.model.parameters) - 1)
    assert_sound(open_page(PAGE, scenario, ON_THE_DATA | {"start": "Posterior"}), charts=4)


@pytest.mark.parametrize("name", ["poisson", "normal"])
@pytest.mark.parametrize("corner", CORNERS)
def test_corners_are_drawn_or_explained(name, corner):
    app = open_page(PAGE, CORNERS[corner](starter(name)), ON_THE_DATA)
    explained = "is improper, so nothing" in text(app) or "too large to compute" in text(app)
    assert_sound(app, charts=0 if explained else 2)


@pytest.mark.parametrize(
    ("example", "verdict"),
    [
        ("coal", "doubt that they are exchangeable"),
        ("horse-kicks", "no clear sign of drift"),
        ("chapter", "made up to match it, by a seeded shuffle. So this check says nothing"),
        ("aircon", "a seeded shuffle. So this check says nothing"),
    ],
)
def test_the_permutation_checks_verdict(example, verdict):
    assert verdict in text(open_page(PAGE, example, {"fold:check": True}))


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
    assert verdict in text(open_page(PAGE, controls={"fold:counterexamples": True, **controls}))
