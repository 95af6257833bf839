"""Batches of comparisons, against the same comparisons made one at a time."""

import numpy as np
import pytest

import bayesviz as bv
from bayesviz.stats.distributions import Beta, Gamma, InverseGamma, NegativeBinomial, StudentT
from bayesviz.stats.distributions.comparing import chance_smallest
from bayesviz.stats.distributions.smooth import SmoothDifference, chances_of_lead, count_order

SIZES = np.geomspace(0.3, 3000, 12)
PAIRS = {
    "a pole at some steps": lambda a: (Beta(a, 9), Beta(4, 30)),
    "either is far sharper": lambda a: (Gamma(a + 2, a), Gamma(40, 35)),
    "heavy tails": lambda a: (StudentT(a + 2, 1, 3), StudentT(5, 0, 1)),
    "skewed": lambda a: (InverseGamma(a + 2, a), InverseGamma(a + 3, 2 * a)),
}


@pytest.mark.parametrize("name", PAIRS)
def test_differences(name):
    exact = [bv.difference(*PAIRS[name](a)) for a in SIZES]
    batch = SmoothDifference(*PAIRS[name](SIZES), exact.__getitem__)
    assert batch.sf(0) == pytest.approx([law.sf(0) for law in exact], rel=1e-3, abs=1e-12)
    for end, share in zip(batch.interval(0.9), (0.05, 0.95), strict=True):
        reached = [law.cdf(x) for law, x in zip(exact, end, strict=True)]
        assert reached == pytest.approx([share] * len(SIZES), abs=1e-4)


def test_the_order_of_counts():
    exact = [bv.difference(NegativeBinomial(a, a / 3), NegativeBinomial(5, 2)) for a in SIZES[2:]]
    above, tied = count_order(NegativeBinomial(SIZES[2:], SIZES[2:] / 3), NegativeBinomial(5, 2))
    assert above == pytest.approx([law.sf(0) for law in exact], abs=1e-7)
    assert tied == pytest.approx([law.pmf(0) for law in exact], abs=1e-7)


@pytest.mark.parametrize(("lowest", "alone"), [(False, bv.chance_largest), (True, chance_smallest)])
def test_the_lead(lowest, alone):
    hits = np.array([5, 9, 10, 14])
    exact = [alone([Beta(a + y, a + 30 - y) for y in hits]) for a in SIZES]
    batch = Beta(SIZES + hits[:, None], SIZES + 30 - hits[:, None])
    assert pytest.approx(np.array(exact), abs=1e-4) == chances_of_lead(batch, lowest).T


def test_a_needle_among_broad_laws_is_declined():
    with pytest.raises(ValueError, match="too unlike"):
        chances_of_lead(Beta(np.array([[3], [4e6], [5]]), np.array([[3], [4e6], [2]])), False)


def test_the_smallest_of_spikes_and_densities():
    spike = bv.Binomial().points([0.3]).marginal()
    assert chance_smallest([spike, spike, Beta(1, 1)]) == pytest.approx([0.35, 0.35, 0.3])
