"""Prior-data conflict, against exact sums and simulation."""

import numpy as np
import pytest
from numpy.random import RandomState
from scipy import stats

import bayesviz as bv
from bayesviz.analysis.conflict import PriorCheck, conflicts
from tests.stats.cases import every_model, lopsided, observations, replicate

coin = bv.Binomial()


def beta(a, b):
    return coin.prior(alpha=a, beta=b)


def flips(heads, n):
    return coin.rows(heads, trials=n).pooled()


@pytest.mark.parametrize(
    "prior",
    [
        bv.mix([beta(30, 3), beta(3, 30)]),
        coin.free_form([0, 0.1, 0.2, 0.8, 0.9, 1], [0, 1, 0, 0, 1, 0]),
        coin.points([0.2, 0.8]),
        beta(10, 90),
    ],
    ids=["mixture", "drawn", "points", "tail"],
)
def test_improbable_data_conflict_wherever_they_lie(prior):
    assert conflicts(prior, flips(50, 100), 0)


@pytest.mark.parametrize("shapes", [(1, 1), (0.5, 0.5), (1.01, 1)])
@pytest.mark.parametrize("n", [100, 10**6])
def test_nothing_conflicts_with_a_nearly_flat_prior(shapes, n):
    assert not any(conflicts(beta(*shapes), flips(y, n), 0) for y in (0, n // 2, n))


def test_an_improper_prior_or_no_data_give_no_conflict():
    assert not conflicts(coin.reference("Haldane"), flips(14, 20), 0)
    assert not conflicts(beta(2, 2), coin.nothing, 0)


@pytest.mark.parametrize(("y", "n", "rel"), [(14, 20, 2e-3), (3, 20, 2e-3), (3300, 5000, 0.1)])
def test_the_p_value_of_a_count_is_a_sum(y, n, rel):
    masses = stats.betabinom.pmf(np.arange(n + 1), n, 8, 12)
    expected = masses[masses <= 2 * masses[y]].sum()
    assert PriorCheck.of(beta(8, 12), flips(y, n), 0).p_value == pytest.approx(expected, rel=rel)


@pytest.mark.parametrize("z", [-3, 2, 2.5])
def test_the_p_value_of_a_normal_mean(z):
    model = bv.NormalMean(sd=3)
    check = PriorCheck.of(model.prior(mean=1, sd=4), model.rows([1 + 5 * z]).pooled(), 0)
    expected = 2 * stats.norm.sf(np.sqrt(z**2 - 2 * np.log(2)))
    assert check.p_value == pytest.approx(expected, rel=0.1)


def test_waits_can_be_improbably_short():
    model = bv.Exponential()
    assert conflicts(model.prior(shape=100, rate=100), model.rows([1e-4]).pooled(), 0)
    assert not conflicts(model.prior(shape=0.001, rate=0.001), model.rows([3, 9]).pooled(), 0)


@every_model
def test_p_values_of_data_from_the_prior_are_rarely_small(model):
    prior = lopsided(model)
    drawn = replicate(model, prior.sample(300), 6, RandomState(1))
    for j in range(len(model.parameters)):
        assert np.mean([conflicts(prior, drawn[i], j) for i in range(0, 300, 6)]) <= 0.06


@every_model
def test_a_batch_of_priors_equals_each_alone(model):
    like, data = lopsided(model), model.rows(observations(model, 6)).pooled()
    priors = like.with_mean(0, like.marginal(0).ppf([0.01, 0.5, 0.9]), 30.0)
    alone = [PriorCheck.of(priors[i], data, 0).p_value for i in range(3)]
    assert PriorCheck.of(priors, data, 0).p_value == pytest.approx(alone)


def test_a_batch_of_data_equals_each_alone():
    prior = beta(8, 12)
    data = coin.rows([1, 14, 30], trials=[20, 20, 60])
    assert list(conflicts(prior, data, 0)) == [conflicts(prior, data[i], 0) for i in range(3)]
