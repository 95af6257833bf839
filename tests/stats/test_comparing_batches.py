"""Batches of comparisons, against the same comparisons made one at a time."""

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz.stats.distributions import (
    BetaDistribution,
    GammaDistribution,
    InverseGammaDistribution,
    NegativeBinomial,
    StudentT,
)
from bayesviz.stats.distributions.comparing import chance_smallest

SIZES = np.geomspace(0.3, 3000, 12)
PAIRS = {
    "a pole at some steps": lambda a: (BetaDistribution(a, 9), BetaDistribution(4, 30)),
    "either is far sharper": lambda a: (GammaDistribution(a + 2, a), GammaDistribution(40, 35)),
    "heavy tails": lambda a: (StudentT(a + 2, 1, 3), StudentT(5, 0, 1)),
    "skewed": lambda a: (
        InverseGammaDistribution(a + 2, a),
        InverseGammaDistribution(a + 3, 2 * a),
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_differences(name):
    exact = [bv.difference(*PAIRS[name](a)) for a in SIZES]
    batch = bv.difference(*PAIRS[name](SIZES))
    assert batch.sf(0) == pytest.approx(
        [distribution.sf(0) for distribution in exact], rel=1e-3, abs=1e-12
    )
    for end, share in zip(batch.interval(0.9), (0.05, 0.95), strict=True):
        reached = [distribution.cdf(x) for distribution, x in zip(exact, end, strict=True)]
        assert reached == pytest.approx([share] * len(SIZES), abs=1e-4)


def test_the_order_of_counts():
    exact = [bv.difference(NegativeBinomial(a, a / 3), NegativeBinomial(5, 2)) for a in SIZES[2:]]
    batch = bv.difference(NegativeBinomial(SIZES[2:], SIZES[2:] / 3), NegativeBinomial(5, 2))
    above, tied = batch.sf(0), batch.pmf(0)
    assert above == pytest.approx([distribution.sf(0) for distribution in exact], abs=1e-7)
    assert tied == pytest.approx([distribution.pmf(0) for distribution in exact], abs=1e-7)


def test_ratios():
    batch, exact = (
        bv.ratio(GammaDistribution(SIZES, 2), GammaDistribution(4, 6)),
        stats.betaprime(SIZES, 4, scale=3),
    )
    assert exact.cdf(batch.ppf(0.1)) == pytest.approx(0.1, abs=2e-4)
    assert batch.sf(1) == pytest.approx(exact.sf(1), abs=1e-4)


@pytest.mark.parametrize("chances", [bv.chance_largest, chance_smallest])
@pytest.mark.parametrize(
    "groups", [[(5, 25), (9, 21), (10, 20), (14, 16)], [(3, 3), (4e6, 4e6), (5, 2)]]
)
def test_the_lead(chances, groups):
    exact = [
        chances([BetaDistribution(a + hits, a + misses) for hits, misses in groups]) for a in SIZES
    ]
    batch = chances([BetaDistribution(SIZES + hits, SIZES + misses) for hits, misses in groups])
    assert pytest.approx(np.array(exact), abs=2e-4) == batch.T


def test_the_smallest_of_spikes_and_densities():
    spike = bv.Binomial().points([0.3]).marginal()
    assert chance_smallest([spike, spike, BetaDistribution(1, 1)]) == pytest.approx(
        [0.35, 0.35, 0.3]
    )
