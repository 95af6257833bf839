"""Scenarios whose model is a formula: opening, editing, dragging and storing them."""

import numpy as np
import pytest

from bayesviz.lesson.formula_sliders import formula_sliders
from bayesviz.scenario import Scenario, links
from bayesviz.scenario.listing import written_out
from bayesviz.scenario.written import as_written, prior_of, with_formula
from bayesviz.stats.data.columns import MissingColumnError
from bayesviz.stats.models.as_formula import NoFormulaError


def written(example):
    return as_written(Scenario.from_example(example))[0]


def text_of(scenario):
    return prior_of(scenario.prior).formula.text


@pytest.mark.parametrize(
    "example", ["chapter", "horse-kicks", "aircon", "michelson", "newcomb", "mendel", "cars"]
)
def test_an_example_opens_as_its_formula_with_the_same_posterior(example):
    before = Scenario.from_example(example)
    after, lost = as_written(before)
    assert sorted([prior.name for prior in after.priors] + lost) == sorted(
        prior.name for prior in before.priors
    )
    exact = before.posterior.marginal(before.j)
    found = after.posterior.marginal(after.j)
    assert found.cdf(exact.interval()) == pytest.approx([0.025, 0.975], abs=5e-4)


def test_what_a_formula_cannot_state_is_named():
    assert as_written(Scenario.from_example("lindley"))[1] == ["Null"]
    with pytest.raises(NoFormulaError, match="at most 3 unknowns"):
        written("penguins")


def test_an_edit_changes_the_selected_priors_and_gives_a_new_unknown_to_all():
    text = "y ~ Binomial(n, theta * kept)\ntheta ~ Beta(3, 4)\nkept ~ Beta(9, 1)"
    edited = with_formula(written("chapter"), text)
    assert [repr(prior.belief) for prior in edited.priors] == [
        f"theta ~ Beta({numbers}), kept ~ Beta(9, 1)" for numbers in ("3, 4", "1, 1", "20, 20")
    ]


def test_a_column_that_the_formula_stops_using_is_kept():
    cars = written("cars")
    level = with_formula(cars, "y ~ Normal(mu, 20)\nmu ~ Flat()")
    assert level.posterior.marginal().mean() == pytest.approx(42.98)
    assert written_out(level).startswith("y, x\n")
    assert np.array_equal(with_formula(level, text_of(cars)).data.rows.total, cars.data.rows.total)
    with pytest.raises(MissingColumnError, match="If sigma is an unknown, give it a prior"):
        with_formula(cars, "y ~ Normal(mu, sigma)\nmu ~ Flat()")


def test_every_number_in_a_prior_is_a_slider_that_rewrites_it():
    text = "y ~ Normal(mu, s)  # 7\nmu ~ Normal(-2 + 3^2, s / 4)  # the mean\ns ~ HalfNormal(10)"
    scenario = with_formula(written("newcomb"), text)
    sliders = formula_sliders(scenario, "prior:0", "")
    assert [slider.default for slider in sliders] == [-2, 3, 2, 4, 10]
    assert all(slider.track[0] <= slider.default <= slider.track[1] for slider in sliders)
    for slider, value in zip(sliders, [5, -1.5, 2, 8, 0.25], strict=True):
        scenario = slider.change(scenario, value)
    assert text_of(scenario).splitlines()[1:] == [
        "mu ~ Normal(5 + (-1.5)^2, s / 8)  # the mean",
        "s ~ HalfNormal(0.25)",
    ]
    assert scenario.words.axis(0) == "μ, the mean"


def test_a_formula_and_its_censored_data_travel_in_a_link():
    scenario = with_formula(written("aircon"), "y ~ Weibull(k, 60)\nk ~ Gamma(2, 2)")
    data = {"source": "typed", **scenario.model.data_spec_of({"y": [3, ">=40", "<2.5"]})}
    scenario = scenario.with_data(data)
    opened = links.from_query(links.to_query(links.Saved(scenario, "update", {}))).scenario
    assert written_out(opened) == "y\n3\n>=40\n<2.5"
    assert opened.posterior.marginal().mean() == scenario.posterior.marginal().mean()


@pytest.mark.parametrize(
    "damage",
    [
        {"model": {"id": "formula", "constants": {}}},
        {"model": {"id": "formula", "constants": {"formula": "y ~ Normal(os.system, 1)"}}},
        {"model": {"id": "binomial", "constants": {}}},
        {"priors": [{"name": "A", "look": 0, "prior": {"kind": "formula", "text": "z ~ Flat()"}}]},
        {"priors": [{"name": "A", "look": 0, "prior": {"kind": "reference", "name": "flat"}}]},
        {"data": {"source": "summary", "values": {"successes": 1, "trials": 2}}},
        {"data": {"source": "simulated", "truth": [0.5], "n": 5, "seed": 1}},
        {"data": {"source": "shipped", "name": "cars"}},
        {"data": {"source": "typed", "values": [[1, 2, 7]]}},
        {"data": {"source": "typed", "values": [[1, 2]], "columns": ["y", "n"]}},
        {"data": {"source": "typed", "values": [[1, 2, 0]], "groups": ["a"], "members": [0]}},
    ],
)
def test_a_damaged_file_is_refused_with_a_message(damage):
    document = links.linked(links.Saved(written("chapter"), "update", {})) | damage
    with pytest.raises(ValueError, match=r"\w"):
        links.from_file(links.as_json(document))
