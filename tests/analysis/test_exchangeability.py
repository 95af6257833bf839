"""Reordering, the counterexamples and the permutation check."""

from itertools import permutations

import numpy as np
import pytest
from numpy.random import RandomState
from scipy import stats

import bayesviz as bv
from bayesviz.analysis import NoAnswerError
from bayesviz.analysis import exchangeability as lesson
from bayesviz.scenario import Scenario
from bayesviz.stats.dataset import Dataset

HEADS = lesson.SEQUENCES.sum(axis=1)
ORDERS = np.array([1, 4, 6, 4, 1])[HEADS]


def check(model, values, j=0):
    return lesson.check_order(Dataset.of_rows(model, model.rows(values)), j)


def test_the_factors_change_with_the_order_and_their_product_does_not():
    coin = bv.Binomial()
    prior = coin.prior(alpha=1, beta=2)
    for flips, factors in (([1, 1, 0], [1 / 3, 2 / 4, 2 / 5]), ([0, 1, 1], [2 / 3, 1 / 4, 2 / 5])):
        assert np.exp(lesson.log_steps(prior, coin.rows(flips))) == pytest.approx(factors)


def test_correlation_of_two_draws():
    assert lesson.correlation(bv.Binomial().prior(alpha=1, beta=3), 0) == pytest.approx(1 / 5)
    assert lesson.correlation(bv.NormalMean(sd=2).prior(mean=5, sd=1), 0) == pytest.approx(1 / 5)
    assert lesson.correlation(bv.Poisson().points([3]), 0) == pytest.approx(0)


def test_larger_rows_are_more_correlated():
    kicks = Scenario.from_example("horse-kicks")
    found = lesson.correlation_range(kicks.prior.belief, 0, kicks.data.rows.weight)
    assert found == pytest.approx((0.875, 0.875))


def test_unequal_rows_match_simulation():
    rng, trials = RandomState(0), np.array([5, 1, 40, 2])
    heads = rng.binomial(trials, rng.beta(2, 5, (200_000, 1)))
    pairs = np.corrcoef(heads.T)[np.triu_indices(4, 1)]
    found = lesson.correlation_range(bv.Binomial().prior(alpha=2, beta=5), 0, trials)
    assert found == pytest.approx((pairs.min(), pairs.max()), abs=0.01)


def test_the_urns_are_beta_binomial_and_hypergeometric():
    polya, finite = lesson.polya_urn(2), lesson.finite_urn(3)
    assert polya.probabilities * ORDERS == pytest.approx(stats.betabinom(4, 2, 2).pmf(HEADS))
    assert finite.probabilities * ORDERS == pytest.approx(stats.hypergeom(6, 3, 4).pmf(HEADS))
    assert (polya.correlation, finite.correlation) == pytest.approx((1 / 5, -1 / 5))


@pytest.mark.parametrize(
    ("distribution", "exchangeable", "independent"),
    [
        (lesson.markov_chain(0.8), False, False),
        (lesson.markov_chain(0.5), True, True),
        (lesson.markov_chain(1), True, False),
        (lesson.markov_chain(0), False, False),
        (lesson.different_coins(0.6), False, True),
        (lesson.different_coins(0), True, True),
        (lesson.finite_urn(2), True, False),
        (lesson.polya_urn(1000), True, False),
    ],
)
def test_verdicts(distribution, exchangeable, independent):
    assert distribution.probabilities.sum() == pytest.approx(1)
    assert (distribution.exchangeable, distribution.independent) == (exchangeable, independent)


def test_the_check_flags_coal_and_not_the_horse_kicks():
    coal, kicks = (Scenario.from_example(name).data for name in ("coal", "horse-kicks"))
    assert lesson.check_order(coal, 0).p_value == 0.001
    assert lesson.check_order(kicks, 0).p_value > 0.05


def test_the_check_matches_every_permutation():
    values = np.array([7, 5, 6, 1, 3, 0])
    reach = [abs(np.cumsum(order - values.mean())).max() for order in permutations(values)]
    share = np.mean(np.array(reach) >= reach[0] - 1e-9)
    assert check(bv.Poisson(), values).p_value == pytest.approx(share, abs=0.03)


def test_the_check_seldom_flags_exchangeable_data():
    rng = RandomState(0)
    flagged = [check(bv.Poisson(), rng.poisson(3, 30)).p_value <= 0.05 for _ in range(200)]
    assert 0.01 <= np.mean(flagged) <= 0.09


def test_a_long_series_with_a_growing_spread_is_flagged_for_its_variance():
    values = 1e9 + RandomState(0).normal(0, np.linspace(1, 1.2, 100_000))
    result = check(bv.Normal(), values, j=1)
    assert (result.block, result.p_value) == (250, 0.001)


@pytest.mark.parametrize("values", [[1, 2], [3, 3, 3, 3]])
def test_nothing_to_check_is_explained(values):
    with pytest.raises(NoAnswerError):
        check(bv.Poisson(), values)
