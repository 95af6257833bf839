"""The exponential-family page, unfolded, on every example, model, kind of prior and corner."""

from dataclasses import replace

import pytest

from bayesviz.scenario import Scenario
from tests.combinations import CONJUGATE_EXAMPLES
from tests.pages.driving import assert_sound, open_page, pictures, text
from tests.pages.test_every_page import CORNERS, starter, with_kind
from tests.stats.cases import without_x


def opened(scenario, **controls):
    app = open_page("families", scenario, controls, unfolded=True)
    assert_sound(app, charts=3)
    assert not any("nan" in formula.value for formula in app.latex)
    return app


def test_the_coin_walks_from_its_prior_to_its_posterior():
    app = opened("chapter")
    ending = pictures(app)["The two totals after each observation"].at(20).description
    assert "(ν, χ) = (4, 2). The data add (20, 14), so the posterior is (24, 16)" in ending
    assert "density for the log-odds" in text(app)
    assert "in its place" not in text(app)
    # The rows multiply to the sequence's evidence, which is the count's over C(20, 14).
    assert "1.53e−6 | 1.53e−6" in text(app)
    assert "38,760" in text(app)
    assert pictures(app)["The two totals after each observation"].frames == 21


@pytest.mark.parametrize("example", [name for name in CONJUGATE_EXAMPLES if name != "cars"])
def test_each_examples_ratios_match_the_closed_forms(example):
    scenario = Scenario.from_example(example)
    last = replace(scenario, j=len(scenario.model.parameters) - 1)
    assert "lost to rounding" not in text(opened(last, source="posterior"))


@pytest.mark.parametrize("kind", ["points", "truncated", "mixture", "reference"])
def test_another_kind_of_prior_gets_a_stand_in_and_says_so(kind):
    assert "in its place" in text(opened(with_kind(starter("poisson"), kind)))


def test_two_counts_are_named():
    assert "two counts" in text(opened("newcomb"))


@pytest.mark.parametrize("name", without_x)
@pytest.mark.parametrize(
    "corner", ["no data", "all alike", "a billion", "shapes of 0.001", "near 1e9", "strength 1e9"]
)
def test_corners(name, corner):
    opened(CORNERS[corner](starter(name)))
