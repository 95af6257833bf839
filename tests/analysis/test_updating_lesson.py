"""One update, and a series of them."""

import math

import numpy as np
import pytest
from scipy import integrate, stats

import bayesviz as bv
from bayesviz.analysis import updating
from bayesviz.analysis.equations import latex, update_equations
from bayesviz.stats.dataset import Dataset
from tests.stats.cases import every_model, every_model_without_x, lopsided, observations

coin = bv.Binomial()
FOURTEEN = coin.rows(14, trials=20).pooled()


def dataset(model, values, **sizes):
    return Dataset.of_rows(model, model.rows(values, **sizes))


@pytest.mark.parametrize(
    ("prior", "values", "j", "expected"),
    [
        (coin.prior(alpha=2, beta=6), [1, 1, 0, 1], 0, (8 / 12, 1 / 4, 3 / 4)),
        (bv.Poisson().prior(shape=6, rate=2), [1, 0, 5], 0, (2 / 5, 3, 2)),
        (bv.Exponential().prior(shape=6, rate=2), [1, 7], 0, (2 / 10, 3, 1 / 4)),
        (bv.NormalMean(sd=2).prior(mean=1, sd=1), [4, 6], 0, (4 / 6, 1, 5)),
        (bv.NormalVariance(mean=0).prior(shape=3, scale=8), [1, 3], 0, (4 / 6, 4, 5)),
        (bv.Multinomial(3).prior(alpha=[1, 2, 3]), [1, 1, 0], 1, (6 / 9, 1 / 3, 2 / 3)),
    ],
)
def test_weighted_average(prior, values, j, expected):
    found = updating.weighted_average(prior, prior.model.rows(values).pooled(), j)
    weight, before, estimate = expected
    assert (found.prior_weight, found.prior_mean, found.data_estimate) == pytest.approx(expected)
    assert found.posterior_mean == pytest.approx(weight * before + (1 - weight) * estimate)


@every_model_without_x
def test_the_datas_estimate_is_the_best_fit_whatever_the_prior(model):
    s = model.rows(observations(model, 12)).pooled()
    for seed in range(2):
        found = updating.weighted_average(lopsided(model, seed), s, 0)
        assert found.data_estimate == model.best_fit(s)[0]
        assert 0 < found.prior_weight < 1


def test_no_weighted_average_without_a_conjugate_mean():
    for prior in coin.points([0.3, 0.6]), coin.reference("Haldane"):
        assert updating.weighted_average(prior, FOURTEEN, 0) is None
    spread = bv.NormalVariance(mean=0)
    heavy = spread.prior(shape=0.5, scale=1)
    assert updating.weighted_average(heavy, spread.rows([1, 2]).pooled(), 0) is None


def test_the_likelihoods_area():
    assert math.exp(updating.log_likelihood_area(coin, FOURTEEN)) == pytest.approx(1 / 21)
    spread, values = bv.NormalVariance(mean=0), [1, -2, 0.5, 3, 1]
    area, _ = integrate.quad(lambda v: stats.norm.pdf(values, 0, v**0.5).prod(), 0, np.inf,
                             epsabs=0)  # fmt: skip
    found = updating.log_likelihood_area(spread, spread.rows(values).pooled())
    assert math.exp(found) == pytest.approx(area)
    assert updating.log_likelihood_area(spread, spread.rows([1]).pooled()) is None


def test_equations_hold_the_live_numbers():
    alpha, beta = update_equations(coin.prior(alpha=2, beta=3), FOURTEEN)
    assert alpha.endswith("2 + 14 = 16")
    assert beta.endswith("3 + 20 - 14 = 9")
    assert latex(-2.5e-7, guard=True) == r"({-2.5 \times 10^{-7}})"


@pytest.mark.parametrize(
    ("model", "reference", "values", "n"),
    [
        (coin, "flat", [1], 0),
        (coin, "Haldane", [1, 1, 1, 0, 1], 4),
        (coin, "Haldane", [1, 1, 1], None),
        (coin, "Haldane", [0] * 2776 + [1] * 500, 2777),
        (bv.Poisson(), "flat in the log", [0, 0, 2, 1], 3),
        (bv.NormalVariance(mean=0), "flat", [1, 2, 3, 4], 3),
        (bv.Normal(), "independence Jeffreys", [5, 5, 6, 7], 3),
        (bv.Multinomial(3), "Haldane", [0, 0, 1, 0, 2, 1], 5),
        (bv.MultivariateNormal(2), "independence Jeffreys", [[0, 0], [1, 1], [2, 2], [0, 1]], 4),
    ],
)
def test_first_proper_observation(model, reference, values, n):
    assert updating.first_proper(model.reference(reference), dataset(model, values)) == n


@pytest.mark.parametrize(
    ("model", "mean", "sd", "expected"),
    [
        (coin, 0.6, 0.3, {"alpha": 1, "beta": 2 / 3}),
        (bv.Poisson(), 5, 0.5, {"shape": 100, "rate": 20}),
        (bv.Exponential(), 2, 1, {"shape": 4, "rate": 2}),
        (bv.NormalVariance(mean=0), 4, 2, {"shape": 6, "scale": 20}),
    ],
)
def test_a_prior_from_its_mean_and_sd(model, mean, sd, expected):
    prior = updating.with_mean_and_sd(model.weak_prior(), 0, mean, sd)
    assert prior.hyperparameters == pytest.approx(expected)


@every_model
def test_every_family_can_be_set_by_mean_and_sd(model):
    like = model.weak_prior()
    for j in range(len(model.parameters)):
        distribution = updating.with_mean_and_sd(like, j, 0.3, 0.1).marginal(j)
        assert (distribution.mean(), distribution.std()) == pytest.approx((0.3, 0.1))


def test_an_sd_that_no_beta_has_is_refused():
    with pytest.raises(ValueError, match="No such prior"):
        updating.with_mean_and_sd(coin.weak_prior(), 0, 0.5, 0.6)
