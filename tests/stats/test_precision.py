"""Far tails, huge counts and awkward shapes, against arithmetic with many more digits."""

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bayesviz as bv
from bayesviz.stats import distributions, numerics

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
coin = bv.Binomial()


def decades(low, high):
    return st.floats(low, high).map(lambda power: 10**power)


@pytest.fixture(autouse=True, scope="module")
def _sixty_digits():
    with mp.workdps(60):
        yield


def close(exact, rel=1e-9):
    return pytest.approx(float(exact), rel=rel, abs=rel)


def log_beta(a, b):
    return mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)


@seeded
@given(decades(-6, 12), decades(-3, 10))
def test_log_rising(a, k):
    assert numerics.log_rising(a, k) == close(mp.loggamma(mp.mpf(a) + k) - mp.loggamma(a))


@seeded
@given(st.floats(-1e300, 1e300))
def test_solve_finds_a_root_of_any_size_without_slopes(root):
    found = numerics.solve(lambda x: (np.sign(x - root), np.nan), -np.inf, np.inf)
    assert abs(found - root) <= np.spacing(abs(root))


@seeded
@given(decades(-3, 9), decades(-3, 9), decades(0, 10), st.floats(0, 1))
def test_binomial_evidence(alpha, beta, trials, share):
    n = int(trials)
    y, a, b = int(n * share), mp.mpf(alpha), mp.mpf(beta)
    choose = -log_beta(y + 1, n - y + 1) - mp.log(n + 1)
    exact = choose + log_beta(a + y, b + n - y) - log_beta(a, b)
    assert coin.prior(alpha=alpha, beta=beta).log_evidence(y, trials=n) == close(exact)


@seeded
@given(decades(-3, 3), decades(-3, 3), st.floats(1e-9, 1 - 1e-9))
def test_beta_tails(a, b, x):
    distribution = distributions.BetaDistribution(a, b)
    assert distribution.log_tail(x, False) == close(mp.log(mp.betainc(a, b, 0, x, True)))
    assert distribution.log_tail(x, True) == close(mp.log(mp.betainc(b, a, 0, 1 - mp.mpf(x), True)))


@pytest.mark.parametrize("shape", [1e4, 1e7, 1e10])
@pytest.mark.parametrize("z", [-45, -5, 3, 5, 45])
def test_gamma_tails_at_huge_shapes(shape, z):
    sd, a = shape**0.5, mp.mpf(shape)
    x = shape + z * sd

    def log_density(t):
        return (a - 1) * mp.log(t) - t - mp.loggamma(a)

    with mp.workdps(25):
        top = log_density(x)
        edges = x + sd / z * np.array([0, 5, 40])
        area = mp.quad(lambda t: mp.exp(log_density(t) - top), edges, method="gauss-legendre")
    assert distributions.GammaDistribution(shape, 1).log_tail(x, z > 0) == close(
        top + mp.log(abs(area))
    )


@seeded
@given(decades(-3, 10), decades(-3, 10), decades(-30, -0.31), st.booleans())
def test_quantiles_invert_the_tails(a, b, tail, upper):
    for distribution in (
        distributions.BetaDistribution(a, b),
        distributions.BetaPrime(a, b, 2),
        distributions.GammaDistribution(a, b),
        distributions.InverseGammaDistribution(a, b),
        distributions.StudentT(a, 0, b),
    ):
        x, beyond = (
            (distribution.isf(tail), distribution.sf)
            if upper
            else (distribution.ppf(tail), distribution.cdf)
        )
        x = np.clip(x, -1e290, 1e290)
        if 1e-280 < abs(x) < 1e280:
            low, high = sorted(beyond(x * np.array([1 - 1e-12, 1 + 1e-12])))
            assert low * (1 - 1e-6) <= tail <= high * (1 + 1e-6), distribution


def test_a_far_predictive_tail_is_not_zero():
    terms = (mp.binomial(100, k) * mp.beta(20 + k, 180 - k) for k in range(91, 101))
    exact = float(sum(terms) / mp.beta(20, 80))
    assert coin.prior(alpha=20, beta=80).predictive(m=100).sf(90) / exact == pytest.approx(1)


@pytest.mark.parametrize("gap", [30, 7e3, 8e3, 1e6, 1e9])
def test_a_normal_cut_far_into_its_tail(gap):
    distribution = bv.NormalMean(sd=1).prior(mean=-gap, sd=1).truncate(low=0).marginal()
    z = mp.mpf(gap)
    assert distribution.mean() * gap == close((mp.npdf(z) / mp.ncdf(-z) - z) * z, 1e-6)
    assert distribution.sf(2 / gap) == close(mp.ncdf(-z - 2 / z) / mp.ncdf(-z), 1e-6)


@pytest.mark.parametrize(
    ("scales", "offset"), [([1, 1], 1e9), ([1e9, 1e-6], 0), ([1e-20, 1e20], 3)]
)
@pytest.mark.parametrize("n", [1, 2, 5])
def test_vector_evidence_when_badly_scaled_or_far_from_the_prior(scales, offset, n):
    data = (np.random.RandomState(0).normal(size=(n, 2)) + offset) * scales
    scale = np.array([[2, 0.5], [0.5, 1]]) * np.outer(scales, scales)
    prior = bv.MultivariateNormal(2).prior(mean=[0, 0], kappa=2, df=5, scale=scale)

    # The rows follow a matrix t distribution. Its determinants don't depend on the units.
    y = mp.matrix(data.tolist())
    between = mp.eye(n) + mp.ones(n) / 2
    pull = y * mp.matrix(np.diag(1 / np.array(scales)).tolist())
    own = mp.matrix([[2, 0.5], [0.5, 1]])
    exact = (
        sum(mp.loggamma((5 + n - i) / 2) - mp.loggamma((5 - i) / 2) for i in range(2))
        - n * mp.log(mp.pi * np.prod(scales))
        - mp.log(mp.det(between))
        + 2.5 * mp.log(mp.det(own))
        - (5 + n) / 2 * mp.log(mp.det(own + pull.T * between**-1 * pull))
    )
    assert prior.log_evidence(data) == close(exact, 1e-7)
    assert prior.update(data).proper


def test_values_near_a_billion_keep_their_spread():
    data = np.array([-1.25, 0.5, 2, 0.75])
    near, far = (
        bv.Normal().prior(mean=shift, kappa=2, shape=3, scale=1).path(data + shift)
        for shift in (0, 1e9)
    )
    assert far.hyperparameters["scale"] == pytest.approx(near.hyperparameters["scale"])


@pytest.mark.parametrize(
    ("shape", "rate"), [(1e4, 1e3), (192, 113), (2, 0.01), (1e9, 1e3), (3, 1e6)]
)
def test_a_negative_binomial_s_extent_is_close_to_its_quantiles(shape, rate):
    distribution = distributions.NegativeBinomial(shape, rate)
    assert distribution.extent(1e-3) == pytest.approx(
        distribution.interval(0.998), abs=3 + distribution.std() / 2
    )
    assert distributions.NegativeBinomial(shape, np.inf).bulk()[1] <= 2
