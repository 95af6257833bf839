"""Means and sds of written models that only just exist, or that rest on rare values."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import bayesviz as bv
from bayesviz.stats.errors import NoAnswerError

SHAPES = [0.7, 1, 1.001, 1.02, 1.1, 2, 2.05, 3]


def model(text):
    return bv.from_formula(text.replace(";", "\n"))


def assert_moments(found, mean, sd, rtol=1e-5):
    assert_allclose([found.mean(), found.std()], [mean, sd], rtol, 1e-9)


def normal_power_mean(power, centre):
    """The mean of |x| ** power, for a normal x with sd 1."""
    size = 2 ** (power / 2) * special.gamma((power + 1) / 2) / np.sqrt(np.pi)
    return size * special.hyp1f1(-power / 2, 0.5, -(centre**2) / 2)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_variance_has_the_moments_below_its_shape(shape):
    posterior = model(f"y ~ Normal(0, sqrt(v)); v ~ InverseGamma({shape - 0.5}, 3)").update([2])
    exact = stats.invgamma(shape, scale=5)
    assert_moments(posterior.marginal(), exact.mean(), exact.std())
    assert_moments(posterior.predictive(), 0, np.sqrt(exact.mean()))


@pytest.mark.parametrize("shape", SHAPES)
def test_odds_have_the_moments_below_the_second_shape(shape):
    posterior = model(f"y ~ Bernoulli(p); p ~ Beta(2, {shape}); odds = p / (1 - p)").update([1])
    exact = stats.betaprime(3, shape)
    for odds in posterior.marginal("odds"), posterior.marginal("p").transform("odds"):
        assert_moments(odds, exact.mean(), exact.std())


def test_each_step_of_a_path_has_its_own_moments():
    path = model("y ~ Normal(0, sqrt(v)); v ~ InverseGamma(0.52, 3)").path([2, 0, 0, 0])
    exact = stats.invgamma(0.52 + np.arange(5) / 2, scale=[3, 5, 5, 5, 5])
    assert_moments(path.marginal(), exact.mean(), exact.std())


def test_moments_that_only_just_exist_with_two_unknowns():
    text = "y ~ Normal(m, sqrt(v)); m ~ Normal(1, sqrt(v)); v ~ InverseGamma(0.6, 3)"
    posterior = model(text).update([3])
    assert_moments(posterior.marginal("v"), 40, np.inf, 1e-4)
    assert_moments(posterior.marginal("m"), 2, np.sqrt(20), 1e-4)


@pytest.mark.parametrize("k", [1, 4, 6, 15])
def test_the_exponential_of_a_normal_has_every_moment(k):
    mean, sd = np.exp(k + k * k / 2), np.exp(k + k * k) * np.sqrt(-np.expm1(-k * k))
    one = model(f"y ~ Normal(m, 1); m ~ Flat(); q = exp({k} * m)").update([1])
    assert_moments(one.marginal("q"), mean, sd)
    priors = "a ~ Normal(0, 0.6); b ~ Normal(1, 0.8)"
    two = model(f"y ~ Normal(a + b, 1); {priors}; q = -exp({k} * (a + b))")
    assert_moments(two.marginal("q"), -mean, sd)


@pytest.mark.parametrize("y", [[1, 2], [1, 2, 4, 7, 3]])
def test_the_exponential_of_a_t_has_no_finite_mean(y):
    posterior = model("y ~ Normal(m, s); m ~ Flat(); s ~ LogFlat(); q = exp(m)").update(y)
    assert_moments(posterior.marginal("q"), np.inf, np.inf)


@pytest.mark.parametrize("centre", [0, 1, 4])
def test_a_weak_pole_leaves_a_mean(centre):
    posterior = model("y ~ Normal(m, 1); m ~ Flat(); q = 1 / sqrt(abs(m))").update([centre])
    assert_moments(posterior.marginal("q"), normal_power_mean(-0.5, centre), np.inf)


def test_the_pole_of_a_log_leaves_a_mean_and_an_sd():
    posterior = model("y ~ Normal(m, 1); m ~ Flat(); q = log(abs(m))").update([0])
    assert_moments(posterior.marginal("q"), -(np.euler_gamma + np.log(2)) / 2, np.pi / np.sqrt(8))


def test_a_quantity_with_a_spike_keeps_its_far_tail():
    text = "y ~ Normal(q, 1); z ~ Bernoulli(0.5); v ~ InverseGamma(1.05, 1); q = where(z, v, 0)"
    assert_moments(model(text).marginal("q"), 10, np.inf)


def test_a_function_of_a_whole_unknown_keeps_its_far_tail():
    found = model("y ~ Poisson(n); n ~ Poisson(3); q = exp(2 * n)").marginal("q")
    assert_moments(found, np.exp(3 * np.expm1(2)), np.exp(1.5 * np.expm1(4)))


def test_a_wide_log_normal_rate_leaves_a_count_its_moments():
    assert_moments(model("y ~ Poisson(r); r ~ LogNormal(0, 10)").predictive(), *np.exp([50, 100]))


def test_a_tail_whose_power_is_an_unknown_can_take_away_the_variance():
    prior = model("y ~ NegativeBinomial(r, p); r ~ Gamma(2, 0.5); p ~ Beta(1, 1)")
    future = prior.update([1, 3, 2, 5, 0]).predictive()
    # Given r, p is Beta(5r + 1, 12), so (1 - p) / p has mean 12 / 5r, and no variance if r < 0.2.
    assert_moments(future, 12 / 5, np.inf, 1e-4)


def test_a_very_rare_yes_has_a_mean_and_an_sd():
    text = "y ~ Normal(a + b, 1); a ~ Normal(0, 0.6); b ~ Normal(0, 0.8); q = a - b > 7"
    found = model(text).marginal("q")
    assert_allclose([found.mean(), found.var()], stats.norm.sf(7), rtol=0.5)


def test_a_chance_that_rounds_to_1_makes_nothing_infinite():
    prior = model("y ~ Bernoulli(p); m ~ Normal(0, 4); p = logistic(m); q = logit(p)")
    assert_allclose([prior.marginal("q").mean(), prior.marginal("q").std()], [0, 4], atol=1e-5)


def test_a_rare_negative_mean_count_makes_nothing_infinite():
    assert_moments(model("y ~ Poisson(r); r ~ Normal(5, 1)").predictive(), 5, np.sqrt(6), 1e-4)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("y ~ Normal(m, 1); m ~ Normal(0, 1); q = 1 / abs(m)^0.9", "q"),
        ("y ~ Normal(m, 1); m ~ StudentT(1.001, 3, 2); q = 2 * m", "q"),
    ],
)
def test_a_mean_that_is_out_of_reach_is_refused_and_not_called_infinite(text, name):
    found = model(text).marginal(name)
    assert np.isfinite(found.interval(0.95)).all()
    with pytest.raises(NoAnswerError, match="could not be computed"):
        found.mean()
