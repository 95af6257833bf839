"""Data come in many containers, and what is impossible is refused in words."""

import dataclasses

import numpy as np
import pandas as pd
import pytest

import bayesviz as bv
from tests.stats.cases import every_model, every_prior, lopsided, observations

coin = bv.Binomial()
prior = coin.prior(alpha=2, beta=3)
three = bv.Multinomial(["a", "b", "c"])
pair = bv.MultivariateNormal(2)


def framed(data):
    index = [9, "x", 9, -1, 2.5, None]
    return (pd.DataFrame if np.ndim(data) > 1 else pd.Series)(data, index=index)


@every_model
def test_the_container_makes_no_difference(model):
    belief, data = lopsided(model), observations(model)
    table = framed(data)
    for form in (data.tolist(), tuple(data), table, table.convert_dtypes(), pd.DataFrame(table)):
        assert belief.log_evidence(form) == belief.log_evidence(data)
    assert belief.log_evidence(data[0]) == belief.log_evidence(data[:1])


@every_model
@pytest.mark.parametrize("gap", [np.nan, None, pd.NA, np.inf])
def test_a_missing_value_is_refused_by_its_row(model, gap):
    data = framed(observations(model)).astype(object)
    data.iloc[2] = gap
    with pytest.raises(ValueError, match=r"^Observation 3: "):
        lopsided(model).update(data)


@every_model
@pytest.mark.parametrize(
    "data", ["many", [[1, 0], [1]], np.zeros((2, 3, 4)), {"y": 1}, None, [1j], [10**400], [-1e60]]
)
def test_what_is_not_data_is_refused_in_a_sentence(model, data):
    with pytest.raises(ValueError, match=r"^(The data|Each observation|Observation|Give).*\.$"):
        lopsided(model).update(data)


MASKED = np.ma.array([1, 0, 1], mask=[False, True, False])
MASKED_PAIRS = np.ma.column_stack([[1, 2, 3], MASKED])
SLOPE = "y ~ Normal(b * x, 1)\nb ~ Normal(0, 1)"


@pytest.mark.parametrize(
    ("prior", "data", "sizes"),
    [
        (bv.Normal().weak_prior(), MASKED, {}),
        (bv.Normal().weak_prior(), list(MASKED), {}),
        (bv.Binomial().weak_prior(), [0, 0, 0], {"trials": MASKED}),
        (bv.Multinomial(2).weak_prior(), MASKED, {}),
        (bv.Multinomial(["0", "1"]).weak_prior(), MASKED.astype(str), {}),
        (bv.Regression().weak_prior(), MASKED_PAIRS, {}),
        (bv.Regression().weak_prior(), list(MASKED_PAIRS), {}),
        (bv.from_formula(SLOPE), MASKED_PAIRS, {}),
        (bv.from_formula(SLOPE), {"y": MASKED, "x": 1}, {}),
        (bv.from_formula(SLOPE), {"y": [1, 2, 3], "x": MASKED}, {}),
    ],
)
def test_a_masked_value_is_missing(prior, data, sizes):
    with pytest.raises(ValueError, match=r"Observation 2: .*(is missing|'nan' isn't)"):
        prior.update(data, **sizes)


def test_a_masked_array_with_nothing_masked_is_plain_data():
    prior = bv.Binomial().prior(alpha=1, beta=1)
    assert prior.update(np.ma.array([1, 0, 1])).marginal().mean() == pytest.approx(3 / 5)


@every_model
@pytest.mark.parametrize("value", [np.nan, -1e200, 1e200])
def test_each_hyperparameter_is_checked_by_name(model, value):
    for field in model.hyper_fields(np.array(model.default_point)):
        with pytest.raises(ValueError, match=f"^{field.name} "):
            model.prior(**field.write(lopsided(model).distribution.values, value))


REFUSALS = {
    "more successes": lambda: prior.update(9, trials=5),
    "whole number": lambda: prior.update(0.5),
    "at most 1e.10": lambda: prior.update(1, trials=1e11),
    "in all": lambda: prior.update([1, 1], trials=1e10),
    "2 observations but 3": lambda: prior.update([1, 1], trials=[1, 2, 3]),
    "take no 'exposure'": lambda: prior.update(1, exposure=2),
    "horizon m can be at most": lambda: prior.predictive(m=1e7),
    "horizon m must be at least": lambda: prior.predictive(m=0),
    "time must be 0 or at least 1e-100": lambda: bv.Exponential().reference("flat").update(1e-320),
    "no parameter 'rate'": lambda: prior.marginal("rate"),
    "write 95% as": lambda: prior.marginal().interval(95),
    "level must lie": lambda: prior.marginal().hdi("95%"),
    "one belief, not a path": lambda: prior.path([1]).marginal().hdi(),
    "Draws come from one": lambda: prior.path([1]).sample(2),
    "must not be above": lambda: prior.truncate(0.6, 0.4),
    "no probability": lambda: prior.truncate(2, 3),
    "impossible under this prior": lambda: coin.points([0]).update(1),
    "at most 1, not 2": lambda: coin.points([2]),
    "Give 2 weights": lambda: coin.points([0.1, 0.2], [1]),
    "same model": lambda: bv.mix([prior, three.reference("flat")]),
    "list of at least one": lambda: bv.mix(prior),
    "can't be mixed": lambda: bv.mix([prior, coin.reference("Haldane")]),
    "larger value": lambda: coin.from_quantiles({0.1: 0.5, 0.9: 0.4}),
    "two quantiles": lambda: coin.from_quantiles([0.1, 0.9]),
    "too close": lambda: coin.from_quantiles({0.1: 0.5, 0.9: 0.5 + 1e-12}),
    "must rise": lambda: coin.free_form([0.5, 0.2], [1, 1]),
    "add up to 1": lambda: three.points([[0.5, 0.5, 0.5]]),
    "isn't one of the categories": lambda: three.reference("flat").update(["a", "z"]),
    "symmetric": lambda: pair.prior(mean=[0, 0], kappa=1, df=4, scale=[[1, 0.5], [0, 1]]),
    "positive definite": lambda: pair.prior(mean=[0, 0], kappa=1, df=4, scale=[[1, 2], [2, 1]]),
    "Only one parameter": lambda: lopsided(pair).truncate(0, 1).truncate(0, 1, of=1),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_a_refusal_says_what_is_wrong(words):
    with pytest.raises(ValueError, match=words):
        REFUSALS[words]()


@every_prior
def test_a_belief_never_changes(prior):
    data = observations(prior.model)
    before = prior.log_evidence(data)
    prior.update(data).marginal().mean()
    for name in ("weights", "values"):
        getattr(prior, name, np.zeros(1))[...] = 7
    getattr(prior, "hyperparameters", {}).clear()
    with pytest.raises(dataclasses.FrozenInstanceError):
        prior.model = None
    assert prior.log_evidence(data) == before


def test_a_prior_keeps_its_own_copy_of_an_array():
    alpha = np.array([1.0, 2, 3])
    belief = three.prior(alpha=alpha)
    alpha[0] = 9
    assert belief.hyperparameters == {"alpha": [1, 2, 3]}
