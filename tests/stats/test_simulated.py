"""What is simulated or only roughly integrated says so, and prints only digits that hold."""

import numpy as np
import pytest
from numpy.random import RandomState
from scipy import stats

import bayesviz as bv
from bayesviz.stats.distributions import BetaDistribution, GammaDistribution, StudentT
from bayesviz.stats.distributions.simulated import from_draws
from bayesviz.text import numbers
from tests.stats.cases import halved

PEAS = bv.Multinomial(4).prior(alpha=[316, 109, 102, 33])


def vectors(df):
    return bv.MultivariateNormal(2).prior(mean=[0, 170], kappa=2, df=df, scale=[[9, 4], [4, 16]])


def assert_digits_hold(text, exact):
    """The last digit shown is within one and a half of the truth: one, and the rounding."""
    shown = text.replace("−", "-").replace(",", "")
    mantissa, _, power = shown.partition("e")
    whole, _, decimals = mantissa.partition(".")
    place = -len(decimals) if decimals else len(whole) - len(whole.rstrip("0"))
    assert abs(float(shown) - exact) <= 1.5 * 10.0 ** (place + int(power or 0)), (text, exact)


def test_only_another_coordinate_is_simulated():
    peas, pair = PEAS.truncate(low=0.57), vectors(9).truncate(low=0)
    assert not any(peas.marginal(i).simulated for i in range(3))
    assert [pair.predictive(3, i).simulated for i in range(4)] == [False, True, False, True]
    assert bv.mix([pair, vectors(9)]).predictive(10, of=1).simulated
    assert numbers.method(pair.marginal(1)) == numbers.SIMULATED
    assert numbers.method(PEAS.marginal()) == ""


@pytest.mark.parametrize(("whole", "index"), [(vectors(30), 1), (vectors(30), 3)])
def test_the_printed_digits_are_those_of_the_exact_distribution(whole, index):
    distribution, exact = halved(whole, 0).marginal(index), whole.marginal(index)
    for name in ("mean", "std", "var"):
        assert_digits_hold(numbers.moment(distribution, name), getattr(exact, name)())
    for level in (0.025, 0.5, 0.975):
        assert_digits_hold(
            numbers.quantile_text(distribution, distribution.ppf(level), 1), exact.ppf(level)
        )
    assert numbers.chance(distribution, -np.inf, exact.ppf(0.23)) == "23%"
    assert numbers.chance(distribution, exact.isf(1e-4), np.inf) == "< 1%"


def test_another_categorys_chance_has_its_exact_shape():
    # With the first of three flat chances above a half, another's density falls straight to 0.
    other = bv.Multinomial(3).prior(alpha=[1, 1, 1]).truncate(0.5, 1).marginal(1)
    assert other.pdf([0, 0.1, 0.4]) == pytest.approx([4, 3.2, 0.8], rel=1e-6)
    assert other.modes() == [0]
    assert numbers.chance(other, 0.6, 1) == "0%"


@pytest.mark.parametrize("seed", range(3))
def test_the_noise_of_draws_makes_no_peaks(seed):
    rng = RandomState(seed)
    assert len(from_draws(rng.beta(1.3, 1.3, 40_000), like=BetaDistribution(1, 1)).modes()) == 1
    two = rng.normal(rng.choice([-2, 2], 40_000))
    assert from_draws(two, like=StudentT(9, 0, 9)).modes() == pytest.approx([-2, 2], abs=0.4)


def test_an_exact_zero_reads_as_zero():
    coin = bv.Binomial()
    gap = coin.free_form([0, 0.2, 0.6, 1], [1, 0, 0, 1])
    ends = bv.mix([coin.weak_prior().truncate(0, 0.2), coin.weak_prior().truncate(0.6, 1)])
    for belief in gap, ends:
        assert numbers.chance(belief.marginal(), 0.3, 0.5) == "0%"
        assert numbers.chance(belief.marginal(), 0.1, 0.5) != "0%"
    assert numbers.chance(coin.prior(alpha=9e4, beta=1).marginal(), 0, 0.1) != "0%"
    centred = bv.NormalMean(sd=1).prior(mean=0, sd=3).truncate(-1, 1)
    for symmetric in centred.marginal(), centred.predictive():
        assert numbers.moment(symmetric, "mean") == "0"
        assert numbers.quantile_text(symmetric, symmetric.median(), 1) == "0"
    rare = coin.prior(alpha=0.1, beta=5).marginal()
    assert numbers.interval_text(rare).startswith("[1.27e−17")


def test_draws_give_a_smooth_density_with_one_peak():
    distribution = from_draws(RandomState(1).gamma(5, size=40_000), like=GammaDistribution(5, 1))
    x = stats.gamma(5).ppf([0.05, 0.3, 0.5, 0.7, 0.95])
    np.testing.assert_allclose(distribution.pdf(x), stats.gamma(5).pdf(x), rtol=0.06)
    assert distribution.mode() == pytest.approx(4, abs=0.4)


@pytest.mark.parametrize(("df", "known"), [(1.5, []), (3, ["mean"]), (9, ["mean", "var"])])
def test_a_moment_that_draws_cannot_tell_is_not_given(df, known):
    distribution = from_draws(RandomState(0).standard_t(df, 40_000), like=StudentT(df, 0, df))
    assert [
        name for name in ("mean", "var") if numbers.moment(distribution, name) != "not known"
    ] == known


@pytest.mark.parametrize("shape", [0.001, 0.01])
def test_a_truncated_prior_with_a_tiny_shape_prints_no_false_digit(shape):
    whole = bv.Exponential().prior(shape=shape, rate=1)
    below = whole.marginal().cdf(1)
    halves = bv.mix([whole.truncate(high=1), whole.truncate(low=1)], [below, 1 - below])
    distribution, exact = halves.predictive(), whole.predictive()
    assert numbers.method(distribution) == numbers.ROUGH
    assert numbers.interval_text(distribution).endswith(", > 1e100]")
    for x in (1e20, 1e90):
        assert_digits_hold(numbers.chance(distribution, 0, x).rstrip("%"), 100 * exact.cdf(x))
    assert not whole.update([2]).truncate(high=1).predictive().error


def test_draws_beyond_the_floats_leave_nothing_to_print():
    distribution = vectors(1.002).truncate(low=1, of=2).marginal(1)
    assert (
        numbers.chance(distribution, 0, 200) == numbers.moment(distribution, "mean") == "not known"
    )
    assert numbers.interval_text(distribution) == "[not known, not known]"
