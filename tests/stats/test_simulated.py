"""What is simulated or only roughly integrated says so, and prints only digits that hold."""

import numpy as np
import pytest
from numpy.random import RandomState
from scipy import stats

import bayesviz as bv
from bayesviz.stats.distributions import Gamma, StudentT
from bayesviz.stats.distributions.simulated import Simulated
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


def test_only_another_category_or_coordinate_is_simulated():
    peas, pair = PEAS.truncate(low=0.57), vectors(9).truncate(low=0)
    assert [peas.marginal(i).simulated for i in range(3)] == [False, True, True]
    assert [pair.predictive(3, i).simulated for i in range(4)] == [False, True, False, True]
    assert not PEAS.truncate(0.5, 0.5).marginal(1).simulated
    assert bv.mix([peas, PEAS]).predictive(10, of=1).simulated
    assert numbers.method(peas.marginal(1)) == numbers.SIMULATED
    assert numbers.method(PEAS.marginal()) == ""


@pytest.mark.parametrize(("whole", "index"), [(PEAS, 3), (vectors(30), 1), (vectors(30), 3)])
def test_the_printed_digits_are_those_of_the_exact_law(whole, index):
    law, exact = halved(whole, 0).marginal(index), whole.marginal(index)
    for name in ("mean", "std", "var"):
        assert_digits_hold(numbers.moment(law, name), getattr(exact, name)())
    for level in (0.025, 0.5, 0.975):
        assert_digits_hold(numbers.quantile_text(law, law.ppf(level), 1), exact.ppf(level))
    assert numbers.chance(law, -np.inf, exact.ppf(0.23)) == "23%"
    assert numbers.chance(law, exact.isf(1e-4), np.inf) == "< 1%"


def test_draws_give_a_smooth_density_with_one_peak():
    law = Simulated(RandomState(1).gamma(5, size=40_000), Gamma(5, 1))
    x = stats.gamma(5).ppf([0.05, 0.3, 0.5, 0.7, 0.95])
    np.testing.assert_allclose(law.pdf(x), stats.gamma(5).pdf(x), rtol=0.06)
    assert law.mode() == pytest.approx(4, abs=0.4)


@pytest.mark.parametrize(("df", "known"), [(1.5, []), (3, ["mean"]), (9, ["mean", "var"])])
def test_a_moment_that_draws_cannot_tell_is_not_given(df, known):
    law = Simulated(RandomState(0).standard_t(df, 40_000), StudentT(df, 0, df))
    assert [name for name in ("mean", "var") if numbers.moment(law, name) != "not known"] == known


@pytest.mark.parametrize("shape", [0.001, 0.01])
def test_a_truncated_prior_with_a_tiny_shape_prints_no_false_digit(shape):
    whole = bv.Exponential().prior(shape=shape, rate=1)
    below = whole.marginal().cdf(1)
    halves = bv.mix([whole.truncate(high=1), whole.truncate(low=1)], [below, 1 - below])
    law, exact = halves.predictive(), whole.predictive()
    assert numbers.method(law) == numbers.ROUGH
    assert numbers.interval_text(law).endswith(", > 1e100]")
    for x in (1e20, 1e90):
        assert_digits_hold(numbers.chance(law, 0, x).rstrip("%"), 100 * exact.cdf(x))
    assert not whole.update([2]).truncate(high=1).predictive().error


def test_draws_beyond_the_floats_leave_nothing_to_print():
    law = vectors(1.002).truncate(low=1, of=2).marginal(1)
    assert numbers.chance(law, 0, 200) == numbers.moment(law, "mean") == "not known"
    assert numbers.interval_text(law) == "[not known, not known]"
