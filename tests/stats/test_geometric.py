"""The geometric model's closed forms and heavy tails, against mpmath and coin-by-coin waits."""

import mpmath as mp
import numpy as np
import pytest
from numpy.random import RandomState
from numpy.testing import assert_allclose

import bayesviz as bv
from tests.stats.cases import assert_drawn_from

model = bv.Geometric()
SHAPES = [(3, 9), (0.5, 0.5), (0.001, 0.001), (0.001, 1e4), (40, 0.01), (2, 1e9), (1e9, 3e9)]


@pytest.fixture(autouse=True)
def _many_digits():
    with mp.workdps(90):
        yield


def sequence(a, b, hits, misses):
    a, b = mp.mpf(a), mp.mpf(b)
    return mp.beta(a + hits, b + misses) / mp.beta(a, b)


def above(a, b, m, k):
    """Fewer than m successes in the first m + k trials."""
    n = m + int(k)
    return mp.fsum(mp.binomial(n, i) * sequence(a, b, i, n - i) for i in range(m))


def test_evidence_posterior_and_predictive_are_integrals_of_the_likelihood():
    data, prior = [3, 0, 7, 1], model.prior(alpha=2.5, beta=4)

    def integral(waits, extra=lambda t: 1):
        def height(t):
            return t**1.5 * (1 - t) ** 3 * mp.fprod(t * (1 - t) ** y for y in waits) * extra(t)

        return float(mp.quad(height, [0, 1]))

    posterior, area = prior.update(data), integral(data)
    assert np.exp(prior.log_evidence(data)) == pytest.approx(area / integral([]), rel=1e-12)
    assert posterior.marginal().mean() == pytest.approx(integral(data, lambda t: t) / area)
    distribution = posterior.predictive(2)
    assert distribution.pmf(3) == pytest.approx(
        sum(integral([*data, y, 3 - y]) for y in range(4)) / area
    )
    mean = integral(data, lambda t: 2 * (1 - t) / t) / area
    square = integral(data, lambda t: (2 * (1 - t) + 4 * (1 - t) ** 2) / t**2) / area
    assert (distribution.mean(), distribution.var()) == pytest.approx((mean, square - mean**2))


@pytest.mark.parametrize(("a", "b"), SHAPES)
@pytest.mark.parametrize("m", [1, 2, 60])
def test_masses_and_both_tails_keep_their_digits(a, b, m):
    distribution = model.prior(alpha=a, beta=b).predictive(m)
    for k in {0, 1, 7, 200, 10**6, 10**12, 10**30, int(m * b / a)}:
        tail = above(a, b, m, k)
        mass = mp.binomial(m + k - 1, k) * sequence(a, b, m, k)
        assert_allclose(distribution.pmf(float(k)), float(mass), rtol=1e-6, atol=1e-250)
        assert_allclose(distribution.sf(float(k)), float(tail), rtol=1e-6, atol=1e-250)
        assert_allclose(distribution.cdf(float(k)), float(1 - tail), rtol=1e-6, atol=1e-13)


@pytest.mark.parametrize("m", [1, 1000, 1e6, 1e10])
def test_a_flat_prior_gives_m_over_m_plus_k_plus_one(m):
    distribution, k = (
        model.reference("flat").forecast(m, 0),
        np.floor(m * np.geomspace(1e-3, 1e9, 13)),
    )
    assert_allclose(distribution.sf(k), m / (m + k + 1), rtol=1e-8)


@pytest.mark.parametrize(("a", "b"), SHAPES)
@pytest.mark.parametrize(("n", "y"), [(3, 10**12), (10**9, 0), (10**9, 3 * 10**9)])
def test_the_evidence_of_huge_totals(a, b, n, y):
    s = model.kind.from_summary({"n": n, "failures": y})
    exact = float(mp.log(sequence(a, b, n, y)))
    assert model.prior(alpha=a, beta=b).log_evidence_of(s) == pytest.approx(exact, rel=1e-9)


def test_flipping_until_each_success_gives_the_predictive():
    rng = RandomState(0)
    flips = rng.random_sample((4000, 1500)) < rng.beta(4, 6, (4000, 1))
    failures = (np.cumsum(flips, axis=1) < 3).sum(axis=1) - 2
    assert_drawn_from(model.prior(alpha=4, beta=6).predictive(3), failures)


@pytest.mark.parametrize("alpha", [0.001, 0.5, 1, 1.5, 2, 2.5])
def test_moments_are_infinite_up_to_their_own_order(alpha):
    whole = model.prior(alpha=alpha, beta=3)
    for prior in whole, whole.truncate(high=0.5), bv.mix([whole, model.points([0.5])]):
        distribution = prior.predictive(4)
        assert (distribution.mean() == np.inf) == (alpha <= 1)
        assert (distribution.var() == np.inf) == (alpha <= 2)
        assert distribution.mean() > 0
        assert distribution.var() > 0
    assert np.isfinite(whole.truncate(low=0.01).predictive(4).var())


def test_a_drawing_that_reaches_zero_has_the_tails_of_its_beta():
    flat, slope = (model.free_form([0, 1], [start, 1]).predictive() for start in (1, 0))
    assert (flat.mean(), flat.var(), slope.var()) == (np.inf,) * 3
    assert slope.mean() == pytest.approx(1)


@pytest.mark.parametrize("m", [1, 5])
def test_a_quantile_beyond_the_whole_floats_is_found_or_infinite(m):
    whole = model.prior(alpha=0.05, beta=2)
    for prior in whole, bv.mix([whole, whole]):
        high = prior.predictive(m).isf(0.025)
        assert high > 2**53
        assert float(above(0.05, 2, m, high)) == pytest.approx(0.025)
    assert model.prior(alpha=0.001, beta=2).predictive(m).isf(0.025) == np.inf


def test_a_sure_success_never_fails_and_a_sure_failure_is_refused():
    sure = model.points([1])
    distribution = sure.predictive(5)
    assert (
        distribution.pmf(0),
        distribution.mean(),
        distribution.var(),
        distribution.interval(),
    ) == (1, 0, 0, (0, 0))
    assert np.isfinite(distribution.bulk()).all()
    assert sure.log_evidence([0, 1]) == -np.inf
    with pytest.raises(ValueError, match="greater than 0"):
        model.points([0])
