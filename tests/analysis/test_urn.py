"""The urn draws from its own predictive, and agrees with "parameter, then i.i.d."."""

from itertools import product

import numpy as np
import pytest
from numpy.random import RandomState
from scipy import stats

import bayesviz as bv
from bayesviz.analysis import NoAnswerError, urn
from tests.pages.test_every_page import starter, with_kind

EXCHANGEABLE = [name for name, model in bv.MODELS.items() if not model.starter().x_scale]
CASES = [
    (name, kind)
    for name, kind in product(
        EXCHANGEABLE, ["conjugate", "points", "mixture", "truncated", "point"]
    )
] + [("binomial", "drawn"), ("exponential", "drawn")]


def test_the_coins_urn_is_polyas():
    draws = urn.urn_draws(bv.Binomial().prior(alpha=1, beta=3), (20_000,), 4, RandomState(4))[
        ..., 0
    ]
    reds, last = draws[:3].sum(axis=0), draws[3]
    for count in range(4):
        assert last[reds == count].mean() == pytest.approx((1 + count) / 7, abs=0.04)


@pytest.mark.parametrize(("name", "kind"), CASES)
def test_both_generators_have_one_distribution(name, kind):
    prior = with_kind(starter(name), kind).prior.belief
    runs = 500 if kind in ("truncated", "point", "drawn") else 3000
    by_urn = urn.urn_draws(prior, (runs,), 6, RandomState(1))
    _, by_iid = urn.iid_draws(prior, (6000,), 6, RandomState(2))
    # The mean and spread of a run depend on how its draws are tied together.
    for feature in (
        lambda x: x[-1, :, 0],
        lambda x: x[..., 0].mean(axis=0),
        lambda x: x[..., -1].std(axis=0),
        lambda x: (x[..., 0] * x[..., -1]).mean(axis=0),
    ):
        a, b = (feature(x).round(9) for x in (by_urn, by_iid))
        assert stats.ks_2samp(a, b, method="asymp").pvalue > 2e-4


def test_the_vector_urn_keeps_a_correlation():
    scale = np.array([[4, -3], [-3, 9]])
    prior = bv.MultivariateNormal(2).prior(mean=[1, 5], kappa=2, df=12, scale=scale)
    last = urn.urn_draws(prior, (20_000,), 3, RandomState(0))[-1]
    assert np.cov(last.T) == pytest.approx(scale / 9 * 1.5, rel=0.06)


@pytest.mark.parametrize(
    ("prior", "distribution", "estimate"),
    [
        (
            bv.Binomial().prior(alpha=1, beta=2),
            stats.beta(1, 2),
            lambda chance, n, rng: rng.binomial(n, chance) / n,
        ),
        (
            bv.Exponential().prior(shape=3, rate=7),
            stats.gamma(3, scale=1 / 7),
            lambda rate, n, rng: n / rng.gamma(n, 1 / rate),
        ),
        (
            bv.NormalVariance(mean=2).prior(shape=3, scale=5),
            stats.invgamma(3, scale=5),
            lambda variance, n, rng: variance * rng.chisquare(n, len(variance)) / n,
        ),
        (
            bv.Poisson().prior(shape=0.7, rate=0.2),
            stats.gamma(0.7, scale=5),
            lambda rate, n, rng: rng.poisson(n * rate) / n,
        ),
        (
            bv.Geometric().prior(alpha=4, beta=7),
            stats.beta(4, 7),
            lambda chance, n, rng: n / (n + rng.negative_binomial(n, chance)),
        ),
        (
            bv.NormalMean(sd=30).prior(mean=5, sd=4),
            stats.norm(5, 4),
            lambda mean, n, rng: rng.normal(mean, 30 / np.sqrt(n)),
        ),
    ],
)
def test_runs_fan_out_to_the_prior_with_the_noise_of_their_length(prior, distribution, estimate):
    fans, rng = urn.fan_out(prior, 0, seed=1), RandomState(0)
    expected = estimate(distribution.rvs(20_000, random_state=rng), len(fans.urn), rng)
    assert stats.kstest(fans.parameters, distribution.cdf).pvalue > 0.001
    for ends in fans.urn[-1], fans.iid[-1]:
        assert stats.ks_2samp(ends, expected, method="asymp").pvalue > 0.001


def test_the_urn_of_a_truncated_prior_fans_out_to_it():
    prior, rng = bv.Poisson().prior(shape=2, rate=1).truncate(1.5, 6), RandomState(0)
    rates = rng.gamma(2, size=40_000)
    rates = rates[(rates > 1.5) & (rates < 6)]
    expected = rng.poisson(urn.DRAWS * rates) / urn.DRAWS
    ends = np.concatenate([urn.fan_out(prior, 0, seed).urn[-1] for seed in range(20)])
    assert stats.ks_2samp(ends, expected, method="asymp").pvalue > 0.001


def test_a_coordinate_of_the_vector_model_fans_out_as_it_does_in_the_whole_urn():
    prior = bv.MultivariateNormal(2).prior(mean=[1, 5], kappa=2, df=6, scale=[[4, -3], [-3, 9]])
    whole = urn.urn_draws(prior, (3000,), urn.DRAWS, RandomState(0))[..., 1]
    for j, expected in (1, whole.mean(axis=0)), (3, whole.var(axis=0)):
        ends = urn.fan_out(prior, j, seed=1).urn[-1]
        assert stats.ks_2samp(ends, expected, method="asymp").pvalue > 0.001


@pytest.mark.parametrize("name", EXCHANGEABLE)
def test_each_member_of_a_batch_draws_what_it_would_alone(name):
    prior = starter(name).prior.belief
    members, seeds = [prior, prior.absorb(starter(name).data.summary)], np.array([3, 8])
    together = urn.fan_out(prior.joined(members), 0, seeds)
    for place, (member, seed) in enumerate(zip(members, seeds, strict=True)):
        alone = urn.fan_out(member, 0, seed)
        np.testing.assert_allclose(together.urn[..., place], alone.urn)
        np.testing.assert_allclose(together.iid[..., place], alone.iid)


def test_a_spike_on_the_edge_of_a_bin_is_tallied_once():
    fans = urn.fan_out(bv.Binomial().points([0, 0.5, 1], [1, 2, 5]), 0, seed=1)
    edges = np.linspace(0, 1, 5)[:, None]
    expected, *tallies = urn.shares_between(edges, fans.limit, *fans.by_frame(True))
    assert expected[:, 0] == pytest.approx([1 / 8, 0, 2 / 8, 5 / 8])
    assert np.sum(tallies, axis=1) == pytest.approx(1)


def test_draws_beyond_the_floats_are_explained():
    with pytest.raises(NoAnswerError, match="too large"):
        urn.fan_out(bv.Exponential().prior(shape=0.001, rate=0.001), 0, seed=1)


def test_the_runs_that_are_drawn_span_the_ends_and_are_no_freaks():
    ends, swings = np.arange(240.0), np.where(np.arange(240) % 3, 1.0, 1000.0)
    runs = np.array([ends + swings, ends - swings, ends])
    chosen = urn.typical_runs(runs, 12)
    assert (chosen // 20).tolist() == list(range(12))
    assert swings[chosen].max() == 1
