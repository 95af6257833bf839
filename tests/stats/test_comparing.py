"""Differences, ratios, changes of scale and the largest of several: closed forms and simulation."""

import tracemalloc
from functools import cache
from itertools import product

import numpy as np
import pytest
from numpy.random import RandomState
from numpy.testing import assert_allclose
from scipy import integrate, special, stats

import bayesviz as bv
from bayesviz.stats.distributions import (
    BetaDistribution,
    GammaDistribution,
    Gaussian,
    InverseGammaDistribution,
    PoissonCount,
    StudentT,
    chance_largest,
    difference,
    ratio,
)

coin = bv.Binomial()
LEVELS = np.array([1e-4, 0.025, 0.3, 0.5, 0.8, 0.975, 1 - 1e-4])


def beta(a, b):
    return coin.prior(alpha=a, beta=b)


def assert_same(distribution, exact, error=1e-6):
    x = exact.ppf(LEVELS)
    assert_allclose(distribution.cdf(x), LEVELS, 10 * error, error / 100)
    assert_allclose(distribution.sf(x), 1 - LEVELS, 10 * error, error / 100)
    assert_allclose(distribution.pdf(x), exact.pdf(x), 10 * error)
    assert_allclose(exact.cdf(distribution.ppf(LEVELS)), LEVELS, 0, error)
    assert_allclose(exact.sf(distribution.isf(LEVELS)), LEVELS, 0, error)


@pytest.mark.parametrize("sd", [1e-25, 1e-9, 1e-3, 1, 1e3, 1e9])
def test_normals_of_any_sharpness_subtract_to_a_normal(sd):
    x, y = Gaussian(0, sd), Gaussian(3, 2)
    assert_same(difference(x, y), stats.norm(-3, np.hypot(sd, 2)))
    assert_same(difference(y, x), stats.norm(3, np.hypot(sd, 2)))


def test_a_difference_near_1e9_keeps_its_digits():
    assert_same(difference(Gaussian(1e9 + 1, 3), Gaussian(1e9, 4)), stats.norm(1, 5))


@pytest.mark.parametrize("scale", [1e-6, 1, 50])
def test_cauchy_distributions_subtract_to_a_cauchy(scale):
    distribution = difference(StudentT(1, 2, scale**2), StudentT(1, 0, 1))
    assert_same(distribution, stats.cauchy(2, 1 + scale))
    assert np.isnan([distribution.mean(), distribution.var()]).all()


def test_corners_and_poles():
    assert_same(
        difference(BetaDistribution(1, 1), BetaDistribution(1, 1)), stats.triang(0.5, -1, 2)
    )
    assert_same(difference(GammaDistribution(1, 2), GammaDistribution(1, 2)), stats.laplace(0, 0.5))
    z = np.array([-3, -1e-3, 1e-9, 0.5])
    assert_allclose(
        difference(GammaDistribution(0.5, 1), GammaDistribution(0.5, 1)).pdf(z),
        special.k0(abs(z)) / np.pi,
        1e-4,
    )


@pytest.mark.parametrize(("a", "b"), [(0.01, 0.02), (0.5, 0.5), (1, 7), (3, 1e8), (1e6, 2.5)])
def test_gammas_divide_to_a_beta_prime(a, b):
    distribution, exact = (
        ratio(GammaDistribution(a, 2), GammaDistribution(b, 6)),
        stats.betaprime(a, b, scale=3),
    )
    x = distribution.ppf(LEVELS[1:-1])
    assert_allclose(exact.cdf(x), LEVELS[1:-1], 0, 1e-6)
    assert_allclose(distribution.pdf(x), exact.pdf(x), 1e-5)
    assert_allclose([distribution.mean(), distribution.var()], exact.stats())
    assert difference(GammaDistribution(a, 2), GammaDistribution(b, 6)).sf(0) == pytest.approx(
        exact.sf(1), abs=1e-5
    )


def test_centred_normals_divide_to_a_cauchy():
    distribution = ratio(Gaussian(0, 3), Gaussian(0, 2))
    assert_same(distribution, stats.cauchy(0, 1.5))
    assert distribution.pdf(0) == pytest.approx(1 / (1.5 * np.pi))
    assert np.isnan([distribution.mean(), ratio(Gaussian(5, 1), Gaussian(100, 1)).mean()]).all()


def test_published_comparisons():
    # Hoff's exercises 4.1 and 4.2, and exercise 3.4 of Bayesian Data Analysis.
    assert difference(BetaDistribution(31, 21), BetaDistribution(58, 44)).sf(0) == pytest.approx(
        0.63148414
    )
    a, b = (bv.Poisson().prior(shape=s, rate=r).predictive() for s, r in ((237, 20), (125, 14)))
    assert difference(a, b).sf(0) == pytest.approx(0.69760932)
    odds = ratio(
        BetaDistribution(23, 659).transform("odds"), BetaDistribution(40, 636).transform("odds")
    )
    assert odds.interval() == pytest.approx((0.32098148, 0.92558169))
    assert odds.median() == pytest.approx(0.551, abs=5e-4)
    assert odds.transform("log").interval() == pytest.approx(np.log(odds.interval()))


@pytest.mark.parametrize(("a", "b"), [(3, 5), (0.01, 40), (1e6, 1e6 + 500), (2, 1e6)])
def test_poisson_counts_subtract_to_a_skellam(a, b):
    distribution, exact = difference(PoissonCount(a), PoissonCount(b)), stats.skellam(a, b)
    z = distribution.ppf(LEVELS)
    assert distribution.counts
    assert_allclose(distribution.cdf(z), exact.cdf(z), 0, 2e-6)
    assert np.all((exact.cdf(z) > LEVELS - 2e-6) & (exact.cdf(z - 1) < LEVELS + 2e-6))
    assert_allclose(distribution.pmf(z), exact.pmf(z), 1e-2 if b > 1000 else 1e-8)
    assert distribution.pmf(0.5) == 0
    assert distribution.ppf([0, 1]).tolist() == [-np.inf, np.inf]


def test_spikes_meet_in_spikes():
    spiked = bv.mix([coin.points([0.5]), beta(1, 1)], [0.4, 0.6]).marginal()
    distribution = difference(spiked, spiked)
    assert [
        distribution.pmf(0),
        distribution.sf(0),
        distribution.median(),
        distribution.mode(),
    ] == pytest.approx([0.16, 0.42, 0, 0])
    assert ratio(spiked, spiked).pmf(1) == pytest.approx(0.16)
    x, y = coin.points([0.5, 0.4]).marginal(), coin.points([0.3, 0.2]).marginal()
    assert_allclose(difference(x, y).pmf([0.1, 0.2, 0.3]), [0.25, 0.5, 0.25])
    assert spiked.transform("log odds").pmf(0) == pytest.approx(0.4)


def drawn():
    return coin.free_form(np.linspace(0, 1, 6), [0, 3, 0, 0, 1, 1]).update(3, trials=7)


def normal():
    return bv.Normal().prior(mean=0.4, kappa=4, shape=3, scale=0.5)


DISTRIBUTIONS = {
    "pole": lambda: beta(0.5, 12).marginal(),
    "two poles": lambda: beta(0.3, 0.4).marginal(),
    "sharp": lambda: beta(4e7, 6e7).marginal(),
    "cut": lambda: beta(3, 9).truncate(0.5).marginal(),
    "drawn": lambda: drawn().marginal(),
    "mixed": lambda: bv.mix([coin.points([0.4]), beta(2e4, 8e4), beta(9, 2)]).marginal(),
    "points": lambda: coin.points(np.arange(1, 20) / 20).marginal(),
    "signed": lambda: normal().marginal(),
    "averaged": lambda: normal().truncate(0.3).predictive(),
    "count": lambda: beta(60, 2).predictive(30),
}
built = {}


@cache
def quantiles(name):
    """20,000 of them, of which few need be worked out."""
    distribution, size = DISTRIBUTIONS[name](), 200 if name == "averaged" else 2000
    levels = np.linspace(0.5, size - 0.5, size) / size
    return np.repeat(distribution.ppf(levels), 20_000 // size)


def distribution_and_draws(name, seed):
    if (name, seed) not in built:
        distribution = DISTRIBUTIONS[name]()
        # Shuffled quantiles are independent draws, with less noise.
        built[name, seed] = distribution, quantiles(name)[RandomState(seed).permutation(20_000)]
    return built[name, seed]


def assert_follows(distribution, draws):
    x = np.quantile(draws, [0.03, 0.2, 0.5, 0.8, 0.97], method="lower")
    x = x + 1e-11 * abs(x) + 1e-14
    assert_allclose(distribution.cdf(x), (draws <= x[:, None]).mean(axis=1), atol=0.012)
    assert_allclose(distribution.cdf(x) + distribution.sf(x), 1, atol=1e-9)
    assert distribution.between(*distribution.interval(0.9)) >= 0.9 - 1e-6
    assert np.isfinite(distribution.outline()).all()
    assert not np.isnan(distribution.pdf(distribution.outline())).any()


@pytest.mark.parametrize(("first", "second"), list(product(DISTRIBUTIONS, DISTRIBUTIONS))[::3])
def test_every_kind_of_distribution_against_simulation(first, second):
    (x, xs), (y, ys) = distribution_and_draws(first, 1), distribution_and_draws(second, 2)
    gap = difference(x, y)
    assert_follows(gap, xs - ys)
    assert_follows(ratio(x, y), xs / ys)
    assert [gap.mean(), gap.var()] == pytest.approx([x.mean() - y.mean(), x.var() + y.var()])
    assert chance_largest([x, y])[0] == pytest.approx(gap.sf(0) + gap.pmf(0) / 2, abs=1e-5)


def test_a_wide_count_less_a_spike_and_a_density_takes_little_memory():
    count, mixed = beta(1, 1).predictive(30_000), bv.mix([coin.points([0.5]), beta(1, 1)])
    tracemalloc.start()
    gap = difference(count, mixed.marginal())
    found = gap.cdf(8999.75), gap.pmf(8999.5), gap.median()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == pytest.approx((9000.875 / 30_001, 0.5 / 30_001, 14_999.5))
    assert peak < 50e6


def test_a_result_is_an_ordinary_distribution():
    gap = difference(Gaussian(1, 3), Gaussian(0, 4))
    assert gap.mode() == pytest.approx(1, abs=1e-4)
    assert_allclose(gap.hdi(0.9), [stats.norm(1, 5).interval(0.9)], 1e-6)
    assert_same(difference(gap, Gaussian(0, 12)), stats.norm(1, 13), 1e-4)
    counts = difference(PoissonCount(2), PoissonCount(9))
    assert (counts.mode(), counts.hdi(0.3)) == (-7, [(-8, -6)])


SCALES = {
    "odds": lambda x: x / (1 - x),
    "log odds": special.logit,
    "log": np.log,
    "square root": np.sqrt,
    "reciprocal": lambda x: 1 / x,
}


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("belief", [beta(4, 7), beta(4, 7).truncate(0.5), drawn()], ids=repr)
def test_a_change_of_scale_against_quadrature(belief, scale):
    distribution, f = belief.marginal(), SCALES[scale]
    moved = distribution.transform(scale)

    def average(g):
        return integrate.quad(
            lambda x: g(x) * distribution.pdf(x), 0, 1, points=[0.2, 0.4, 0.5, 0.6, 0.8]
        )[0]

    mean = average(f)
    assert moved.mean() == pytest.approx(mean, 1e-5)
    assert moved.var() == pytest.approx(average(lambda x: (f(x) - mean) ** 2), 1e-3)
    assert_allclose(moved.interval(), sorted(f(np.array(distribution.interval()))))
    u, step = moved.ppf(0.3), 1e-6
    assert moved.cdf(u) == pytest.approx(0.3)
    assert moved.pdf(u) == pytest.approx(moved.between(u - step, u + step) / 2 / step, 1e-5)


@pytest.mark.parametrize(("a", "b"), [(1, 1), (0.001, 0.002), (0.5, 40), (1e8, 3)])
def test_log_odds_have_digamma_moments(a, b):
    distribution = BetaDistribution(a, b).transform("log odds")
    assert distribution.mean() == pytest.approx(special.digamma(a) - special.digamma(b), 1e-5, 1e-9)
    assert distribution.var() == pytest.approx(special.polygamma(1, [a, b]).sum(), 1e-5)
    assert_allclose(distribution.cdf(distribution.ppf(LEVELS)), LEVELS, 1e-6)


def test_infinite_moments_on_another_scale():
    flat = coin.free_form([0, 1], [1, 1]).marginal()
    assert flat.transform("odds").mean() == flat.transform("reciprocal").mean() == np.inf
    assert BetaDistribution(2, 3).transform("reciprocal").mean() == pytest.approx(4)
    assert BetaDistribution(2, 3).transform("reciprocal").var() == np.inf
    assert InverseGammaDistribution(0.4, 1).transform("square root").mean() == np.inf
    assert ratio(BetaDistribution(2, 2), BetaDistribution(1, 5)).mean() == np.inf


def test_a_pole_can_vanish_on_another_scale():
    root = GammaDistribution(0.5, 0.5).transform("square root")
    assert_same(root, stats.halfnorm())
    assert root.pdf(0) == pytest.approx(stats.halfnorm.pdf(0))
    assert root.mode() == 0


@pytest.mark.parametrize("scale", SCALES)
def test_a_path_changes_scale_step_by_step(scale):
    prior, flips = bv.mix([coin.points([0.3]), beta(3, 4), beta(5, 5).truncate(0.2)]), [1, 0, 1]
    path = prior.path(flips).marginal().transform(scale)
    last = prior.update(flips).marginal().transform(scale)
    got = [path.mean()[-1], path.std()[-1], path.ppf(0.9)[-1], path.pdf(1.3)[-1]]
    assert_allclose(got, [last.mean(), last.std(), last.ppf(0.9), last.pdf(1.3)])
    assert path.outline().shape[1:] == (4,)


def test_the_largest_of_several():
    rates = [1, 2.5, 40, 1e-3]
    # The reciprocal of the first of several exponential waits is the largest.
    assert_allclose(
        chance_largest(InverseGammaDistribution(1, r) for r in rates), rates / np.sum(rates), 1e-5
    )
    distributions = [BetaDistribution(13, 9), BetaDistribution(16, 16), BetaDistribution(5, 2)]
    assert_allclose(chance_largest(distributions), [0.22204265, 0.05148844, 0.72646891], 1e-5)
    many = np.linspace(1, 3, 100)
    assert_allclose(
        chance_largest(InverseGammaDistribution(1, r) for r in many), many / many.sum(), 1e-4
    )
    assert chance_largest(distributions[:1]) == [1]


def test_distributions_piled_at_an_end_are_ordered_or_own_up():
    # Each is a uniform draw to a power, so the first is larger with chance 2/3.
    at_zero, at_one = (
        (BetaDistribution(0.002, 1), BetaDistribution(0.001, 1)),
        (BetaDistribution(1, 0.001), BetaDistribution(1, 0.002)),
    )
    for x, y in at_zero, at_one:
        assert chance_largest([x, y])[0] == pytest.approx(2 / 3)
        gap = difference(x, y)
        assert abs(gap.sf(0) - 2 / 3) < gap.error < 0.2
    assert difference(BetaDistribution(1, 0.05), BetaDistribution(1, 0.1)).sf(0) == pytest.approx(
        2 / 3, 1e-5
    )
    assert abs(ratio(*at_one).sf(1) - 2 / 3) < ratio(*at_one).error
    vague = ratio(*at_zero)
    assert np.isfinite(vague.outline()).all()
    assert vague.sf(1) == pytest.approx(2 / 3)


def test_ties_for_largest_are_shared():
    distributions = [beta(a, 2).predictive(2) for a in (1, 2, 3, 7)]
    want = np.zeros(4)
    for counts in product(range(3), repeat=4):
        top = np.equal(counts, max(counts))
        want += (
            np.prod(
                [distribution.pmf(k) for distribution, k in zip(distributions, counts, strict=True)]
            )
            * top
            / top.sum()
        )
    assert_allclose(chance_largest(distributions), want)
    half = coin.points([0.5]).marginal()
    assert_allclose(
        chance_largest([half, half, half, BetaDistribution(1, 1)]), [1 / 6, 1 / 6, 1 / 6, 0.5]
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: difference(beta(1, 1), BetaDistribution(1, 1)), "marginal"),
        (lambda: chance_largest([]), "marginal"),
        (lambda: chance_largest(BetaDistribution(1, 1)), "marginal"),
        (
            lambda: ratio(bv.mix([beta(1, 1)] * 2).path([1]).marginal(), BetaDistribution(1, 1)),
            "path",
        ),
        (lambda: ratio(BetaDistribution(1, 1), PoissonCount(3)), "exactly 0"),
        (lambda: Gaussian(5, 1).transform("log"), "negative"),
        (lambda: GammaDistribution(5, 1).transform("odds"), "between 0 and 1"),
        (lambda: GammaDistribution(5, 1).transform("cube"), "one of"),
        (lambda: coin.points([0.5, 1]).marginal().transform("odds"), "exactly 1"),
        (lambda: PoissonCount(3).transform("log"), "exactly 0"),
    ],
)
def test_what_has_no_answer_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
