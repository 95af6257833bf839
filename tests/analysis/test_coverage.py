"""Repeated experiments, against exact sums, textbook intervals and plain simulation."""

import numpy as np
import pytest
from numpy.random import RandomState
from scipy import stats

import bayesviz as bv
from bayesviz.analysis.coverage import Experiment, confidence_interval
from tests.stats.cases import every_model, lopsided, observations, replicate

coin = bv.Binomial()
Y = np.array([4.1, 5.2, 3.9, 6.3, 4.4, 5.0])


def flips(prior, n=20):
    return Experiment.of(prior, coin.rows(0, trials=n).pooled(), 0, np.array([0.5]))


def beta(a, b):
    return coin.prior(alpha=a, beta=b)


def test_twenty_flips_of_a_coin_with_chance_a_tenth():
    flat, wald = flips(beta(1, 1)).performance(np.array([0.1]), 0.95)
    firm, _ = flips(beta(20, 20)).performance(np.array([0.1]), 0.95)
    assert flat.exact
    assert [wald.coverage[0], flat.coverage[0]] == pytest.approx([0.876, 0.957], abs=5e-4)
    assert firm.coverage[0] == 0


def test_bias_and_mean_squared_error_have_closed_forms():
    theta = np.array([0, 0.1, 0.5, 1])
    bayes, mle = flips(beta(2, 6)).performance(theta, 0.95)
    bias = (2 - 8 * theta) / 28
    assert bayes.bias == pytest.approx(bias)
    assert bayes.mse == pytest.approx(bias**2 + 20 * theta * (1 - theta) / 28**2)
    assert mle.bias == pytest.approx(0 * theta, abs=1e-10)
    assert mle.mse == pytest.approx(theta * (1 - theta) / 20)


@pytest.mark.parametrize(
    "prior",
    [beta(3, 9), bv.mix([beta(9, 2), beta(2, 9)]), coin.free_form([0, 1], [1, 3])],
    ids=["conjugate", "mixture", "drawn"],
)
def test_coverage_averages_to_the_level_over_the_prior(prior):
    theta = prior.marginal().ppf((np.arange(2000) + 0.5) / 2000)
    credible, _ = flips(prior).performance(theta, 0.9)
    assert credible.coverage.mean() == pytest.approx(0.9, abs=1e-3)
    assert flips(prior).average_coverage(0.9) == pytest.approx(0.9)


def test_an_improper_posterior_gives_no_interval_and_so_misses():
    credible, _ = flips(coin.reference("Haldane")).performance(np.array([0.01]), 0.95)
    assert credible.coverage[0] <= 1 - 0.99**20


def test_a_billion_flips():
    credible, wald = flips(beta(2, 2), 10**9).performance(np.array([0.3]), 0.95)
    assert not wald.exact
    assert [credible.coverage[0], wald.coverage[0]] == pytest.approx([0.95, 0.95], abs=2e-3)


def test_the_confidence_intervals_are_the_textbooks():
    def found(model, values, j=0):
        answers = confidence_interval(model, model.rows(values).pooled(), j, 0.9)
        return pytest.approx((answers.low, answers.high))

    ends, squares = np.array([0.95, 0.05]), 6 * Y.var()
    assert found(bv.Normal(), Y) == stats.t.interval(0.9, 5, Y.mean(), stats.sem(Y))
    assert found(bv.Normal(), Y, 1) == tuple(squares / stats.chi2.ppf(ends, 5))
    assert found(bv.NormalMean(sd=2), Y) == stats.norm.interval(0.9, Y.mean(), 2 / 6**0.5)
    assert found(bv.NormalVariance(mean=0), Y) == tuple(Y @ Y / stats.chi2.ppf(ends, 6))
    assert found(bv.Exponential(), Y) == tuple(stats.chi2.isf(ends, 12) / (2 * Y.sum()))
    assert found(bv.Poisson(), [3, 5]) == stats.norm.interval(0.9, 4, 2**0.5)
    assert found(bv.Multinomial(3), [0, 1, 1, 2], 1) == stats.norm.interval(0.9, 0.5, 0.25)
    pairs, fit = np.column_stack([np.arange(6), Y]), stats.linregress(np.arange(6), Y)
    assert found(bv.Regression(), pairs, 1) == stats.t.interval(0.9, 4, fit.slope, fit.stderr)
    assert found(bv.MultivariateNormal(2), pairs, 1) == stats.t.interval(
        0.9, 5, Y.mean(), stats.sem(Y)
    )


@every_model
def test_performance_against_simulated_rows(model):
    prior = lopsided(model)
    point = prior.sample(1)[0]
    drawn = replicate(model, np.tile(point, (4000, 1)), 6, RandomState(1))
    design = drawn[0] if model.x_scale else model.rows(observations(model, 6)).pooled()
    for j in range(len(model.parameters)):
        experiment = Experiment.of(prior, design, j, point)
        credible, confidence = experiment.performance(point[j : j + 1], 0.8)
        posterior = prior.absorb(drawn).marginal(j)
        usual = confidence_interval(model, drawn, j, 0.8)
        low, high = posterior.interval(0.8)
        covered = (low <= point[j]) & (point[j] <= high)
        assert credible.coverage[0] == pytest.approx(covered.mean(), abs=0.03)
        assert confidence.coverage[0] == pytest.approx(usual.cover(point[j]).mean(), abs=0.03)
        errors = posterior.mean() - point[j]
        assert credible.bias[0] == pytest.approx(errors.mean(), abs=0.07 * errors.std())
        assert credible.mse[0] == pytest.approx(np.mean(errors**2), rel=0.15)
