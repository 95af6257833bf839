"""Modes, highest-density regions and moments of densities that aren't one smooth hill."""

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv

coin = bv.Binomial()


def beta(a, b):
    return coin.prior(alpha=a, beta=b)


@pytest.mark.parametrize(
    ("belief", "modes", "region"),
    [
        (beta(1, 1), [], [(0.25, 0.75)]),
        (beta(2, 1), [1], [(0.5**0.5, 1)]),
        (beta(0.5, 0.5), [0, 1], [(0, 0.5 - 0.125**0.5), (0.5 + 0.125**0.5, 1)]),
        (beta(2, 1).truncate(0, 0.5), [0.5], [(0.125**0.5, 0.5)]),
        (coin.free_form([0, 0.5, 1], [1, 0, 1]), [0, 1], [(0, 0.146447), (0.853553, 1)]),
        (coin.free_form([0.2, 0.6], [1, 1]), [], [(0.3, 0.5)]),
        (coin.points([0.1, 0.4, 0.9], [3, 1, 3]), [0.1, 0.9], [(0.1, 0.1), (0.9, 0.9)]),
        (bv.mix([coin.points([0.1]), beta(2, 1)], [1, 2]), [0.1], [(0.1, 0.1), (0.75**0.5, 1)]),
    ],
    ids=["flat", "slope", "U", "cut slope", "V", "plateau", "points", "spike and slope"],
)
def test_modes_and_the_densest_half(belief, modes, region):
    distribution = belief.marginal()
    assert distribution.modes() == pytest.approx(modes, abs=1e-6)
    assert distribution.hdi(0.5) == [pytest.approx(piece, abs=1e-6) for piece in region]


def test_two_sharp_peaks_far_apart_are_both_found():
    parts = [beta(1e8, 9e8), beta(9e8, 1e8)]
    distribution = bv.mix(parts).marginal()
    assert distribution.modes() == pytest.approx([0.1, 0.9])
    assert distribution.hdi(0.9) == [
        pytest.approx(part.marginal().hdi(0.9)[0], abs=1e-9) for part in parts
    ]


def test_a_tie_in_a_discrete_interval_is_not_lost_to_rounding():
    assert beta(1, 1).predictive(m=39).interval(0.95) == (0, 38)


def test_a_refuted_hypothesis_stays_refuted():
    prior = bv.mix([coin.points([0]), beta(1, 1)])
    assert list(prior.update([1]).update([0]).weights) == [0, 1]
    assert prior.path([0, 1, 0]).weights[:, 0] == pytest.approx([1 / 2, 2 / 3, 0, 0])


def test_truncating_an_improper_prior_can_make_it_proper():
    prior = bv.Poisson().reference("flat in the log").truncate(1, 100)
    assert prior.marginal().median() == pytest.approx(10)


def kind(moment):
    return "undefined" if np.isnan(moment) else "infinite" if np.isinf(moment) else "finite"


def normal(shape):
    return bv.Normal().prior(mean=0, kappa=1, shape=shape, scale=1)


waits = bv.Exponential()
from_zero = waits.free_form([0, 2], [1, 1])


@pytest.mark.parametrize(
    ("distribution", "mean", "variance"),
    [
        (normal(0.5).marginal(), "undefined", "undefined"),
        (normal(1).predictive(), "finite", "infinite"),
        (normal(1).marginal("variance"), "infinite", "infinite"),
        (normal(0.5).truncate(low=0).marginal(), "infinite", "infinite"),
        (normal(1).truncate(low=0).marginal(), "finite", "infinite"),
        (normal(0.5).truncate(-1, 1).marginal(), "finite", "finite"),
        (normal(1).truncate(low=0).marginal("variance"), "infinite", "infinite"),
        (normal(2).truncate(low=1, of="variance").marginal("variance"), "finite", "infinite"),
        (normal(0.4).truncate(low=1, of="variance").marginal(), "undefined", "undefined"),
        (normal(1).truncate(low=1, of="variance").predictive(), "finite", "infinite"),
        (normal(0.4).truncate(high=1, of="variance").marginal(), "finite", "finite"),
        (bv.mix([normal(1), normal(9)], [1e-9, 1]).marginal(), "finite", "infinite"),
        (waits.prior(shape=1, rate=1).truncate(high=2).predictive(), "infinite", "infinite"),
        (waits.prior(shape=1, rate=1).truncate(low=2).predictive(), "finite", "finite"),
        (waits.prior(shape=0.001, rate=1).truncate(high=2).predictive(), "infinite", "infinite"),
        (normal(0.001).truncate(low=1, of="variance").marginal(), "undefined", "undefined"),
        (from_zero.predictive(), "infinite", "infinite"),
        (from_zero.update([1]).predictive(), "finite", "infinite"),
        (from_zero.update([1, 1]).predictive(), "finite", "finite"),
    ],
)
def test_a_moment_that_does_not_exist_is_not_a_number_from_quadrature(distribution, mean, variance):
    assert (kind(distribution.mean()), kind(distribution.var())) == (mean, variance)


@pytest.mark.parametrize(
    "belief",
    [
        beta(3, 7),
        beta(0.5, 0.7),
        bv.mix([coin.points([0.8]), beta(3, 7)]),
        beta(3, 7).truncate(0.4),
    ],
    ids=["hill", "U", "spike and slab", "cut"],
)
def test_the_likeliest_of_many_counts_are_those_found_by_listing_all(belief):
    distribution, counts = belief.predictive(m=3000), np.arange(3001)
    mass = distribution.pmf(counts)
    order = np.argsort(-mass)
    listed = np.sort(order[: np.searchsorted(np.cumsum(mass[order]), 0.9) + 1])
    found = np.concatenate([np.arange(low, high + 1) for low, high in distribution.hdi(0.9)])
    assert list(found) == list(listed)
    assert distribution.modes() == [order[0]]


@pytest.mark.parametrize("m", [99, 1e6, 1e10])
def test_equally_likely_counts_give_one_central_region(m):
    assert beta(1, 1).forecast(m, 0).hdi(0.5) == [
        pytest.approx((m / 4, 3 * m / 4), rel=1e-6, abs=2)
    ]


def spike_and_slab(weight, place=0.5):
    coin = bv.Binomial()
    slab = coin.prior(alpha=91, beta=11)
    return bv.mix([coin.points([place]), slab], [weight, 1 - weight]).marginal()


@pytest.mark.parametrize("weight", [1e-300, 1e-15, 1e-4, 0.009])
def test_a_light_spike_is_neither_the_mode_nor_in_the_region(weight):
    distribution = spike_and_slab(weight)
    ((low, high),) = distribution.hdi(0.95)
    assert distribution.modes() == [distribution.mode()] == [pytest.approx(0.9)]
    assert 0.5 < low < 0.9 < high
    assert distribution.between(low, high) == pytest.approx(0.95)


@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
def test_a_heavy_spike_is_the_mode_and_in_every_region(level):
    distribution = spike_and_slab(0.011)
    assert distribution.mode() == 0.5
    assert distribution.hdi(level)[0] == (0.5, 0.5)


@pytest.mark.parametrize("place", [0.5, 0.9])
def test_a_region_of_nearly_everything_needs_a_light_spike_too(place):
    distribution = spike_and_slab(0.005, place)
    assert sum(distribution.between(*piece) for piece in distribution.hdi(0.999)) == pytest.approx(
        0.999
    )


def test_many_light_spikes_count_together():
    coin = bv.Binomial()
    distribution = bv.mix(
        [coin.points(np.linspace(0, 0.3, 200)), coin.prior(alpha=91, beta=11)]
    ).marginal()
    assert sum(distribution.between(*piece) for piece in distribution.hdi(0.95)) == pytest.approx(
        0.95
    )


def test_a_batch_of_horizons_has_the_tails_of_each():
    horizons, k = np.array([1, 2, 3, 40, 900]), np.array([[0], [2], [30], [700]])
    distribution = beta(16, 8).forecast(horizons, 0)
    np.testing.assert_allclose(distribution.cdf(k), stats.betabinom.cdf(k, horizons, 16, 8), 1e-9)
    np.testing.assert_allclose(
        distribution.sf(k), stats.betabinom.sf(k, horizons, 16, 8), 1e-9, 1e-12
    )
