"""Formulas whose answers lie in far tails, on thin ridges or near the limits of floats."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import bayesviz as bv
from bayesviz.stats.errors import NoAnswerError

DOSES = [-0.86, -0.3, -0.05, 0.73]


def model(text):
    return bv.from_formula(text.replace(";", "\n"))


def poisson_from_400(r):
    return special.logsumexp(stats.poisson.logpmf(np.arange(400, 420)[:, None], r), axis=0)


def beta_binomial_past_150(a):
    counts = np.arange(151, 201)[:, None]
    return special.logsumexp(stats.betabinom.logpmf(counts, 200, a, 40), axis=0)


@pytest.mark.parametrize(
    ("sampling", "bound", "log_likelihood"),
    [
        ("Poisson(r)", ">=400", poisson_from_400),
        ("Poisson(3000 * r)", "<1", lambda r: -3000 * r),
        ("Weibull(2, r)", ">300", lambda r: -((300 / r) ** 2)),
        ("LogNormal(r, 0.02)", ">3000", lambda r: stats.norm.logsf(np.log(3000), r, 0.02)),
        ("BetaBinomial(200, r, 40)", ">150", beta_binomial_past_150),
    ],
)
def test_a_censored_value_may_be_less_likely_than_the_smallest_float(
    sampling, bound, log_likelihood
):
    r = np.geomspace(0.01, 30, 4000)
    weights = special.softmax(
        stats.gamma.logpdf(r, 1000, scale=0.001) + log_likelihood(r) + np.log(r)
    )
    posterior = model(f"y ~ {sampling}; r ~ Gamma(1000, 1000)").update([bound])
    assert_allclose(posterior.marginal().mean(), weights @ r, rtol=1e-4)


def poisson_between(first, last, mean):
    return special.logsumexp(stats.poisson.logpmf(np.arange(first, last + 1), mean))


@pytest.mark.parametrize(
    ("sampling", "bound", "log_chance"),
    [
        ("Weibull(2, r)", ">27", -(27**2)),
        ("Weibull(0.3, r)", ">1e10", -1000),
        ("Weibull(50, r)", "<1e-6", 50 * np.log(1e-6)),
        ("LogNormal(r, 0.1)", ">110", stats.norm.logsf(np.log(110), 1, 0.1)),
        ("LogNormal(r, 1)", "<1e-17", stats.norm.logcdf(np.log(1e-17), 1)),
        ("Laplace(800 * r, 1)", "<0", -800 - np.log(2)),
        ("HalfNormal(r)", ">37", stats.norm.logsf(37) + np.log(2)),
        ("Pareto(40, r)", ">1e8", -40 * np.log(1e8)),
        ("Poisson(10000 * r)", ">=14000", poisson_between(14_000, 15_000, 10_000)),
        ("Poisson(800 * r)", "<8", poisson_between(0, 7, 800)),
        ("Geometric(1e-8 * r)", ">=7e10", 7e10 * np.log1p(-1e-8)),
        ("Uniform(0, r)", ">3", -np.inf),
    ],
)
def test_the_evidence_for_a_far_censored_value_keeps_its_digits(sampling, bound, log_chance):
    prior = model(f"y ~ {sampling}; r ~ DiscreteUniform(1, 1)")
    assert prior.log_evidence([bound]) == pytest.approx(log_chance, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "data"),
    [
        ("y ~ Poisson(3 + r); r ~ LogFlat()", [30, 40, 35]),
        ("y ~ Normal(m, sqrt(1 + t^2)); m ~ Flat(); t ~ LogFlat()", [28, 8, -3, 7, -1, 1, 18, 12]),
        ("y ~ StudentT(v, 0, 1); v ~ Flat()", [1, -9, 30, 100, -50]),
        (
            "y ~ Binomial(5, logistic(a + b * x)); a ~ Flat(); b ~ Flat()",
            {"y": [0, 0, 5, 5], "x": DOSES},
        ),
        (
            "y ~ Binomial(5, logistic(a + b * x)); a ~ Flat(); b ~ Flat()",
            {"y": [0, 0, 3, 5], "x": DOSES},
        ),
    ],
)
def test_a_level_tail_is_improper_however_low_or_thin(text, data):
    with pytest.raises(ValueError, match="improper"):
        model(text).update(data).marginal()


@pytest.mark.parametrize("other", ["b = 0", "b ~ Normal(0, 0.01)"])
def test_a_narrow_peak_is_found_twenty_prior_sds_away(other):
    # The prior's log falls by 200 there, and the likelihood's rises by 24 log(20,000), or 238.
    prior = model(f"y ~ Cauchy(t * x + b, 1); t ~ Normal(0, 1); {other}")
    posterior = prior.update({"y": [20_000] * 12, "x": 1000})
    assert_allclose(posterior.marginal("t").interval(0.99), 20, atol=0.002)


def test_a_prediction_whose_centre_is_known():
    y, df = np.array([1, 2.5, 7]), np.linspace(0.005, 25, 2500)
    likelihood = stats.t.logpdf(y[:, None], df, 1, 2).sum(axis=0)
    weights = special.softmax(stats.gamma.logpdf(df, 3, scale=1 / 1.5) + likelihood)
    future = model("y ~ StudentT(df, 1, 2); df ~ Gamma(3, 1.5)").update(y).predictive()
    assert_allclose(future.cdf(4), weights @ stats.t.cdf(4, df, 1, 2), atol=1e-3)


def test_a_tiny_shape_leaves_a_prediction_its_mean():
    future = model("y ~ Poisson(r); r ~ Gamma(0.001, 0.001)").update([0, 0, 0]).predictive()
    assert_allclose(future.mean(), 0.001 / 3.001, rtol=1e-3)


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("y ~ Exponential(r); r ~ Gamma(0.001, 0.001)", stats.lomax(0.001, scale=0.001)),
        ("y ~ Normal(2, 1 / sqrt(t)); t ~ Gamma(0.01, 0.01)", stats.t(0.02, 2)),
    ],
)
def test_a_vague_priors_prediction_is_within_its_error(text, exact):
    future, x = model(text).predictive(), [3, 1e3, 1e20]
    assert_allclose(future.cdf(x), exact.cdf(x), atol=future.error)


def test_what_lies_past_the_floats_is_refused():
    posterior = model("y ~ Binomial(12, p); p ~ Beta(1, 0.05); z = logit(p)").update([12])
    with pytest.raises(NoAnswerError, match="closer to an end"):
        posterior.marginal("z")


def test_a_t_marginal_has_only_the_moments_below_its_degrees_of_freedom():
    prior = model("y ~ Normal(m, s); m ~ Flat(); s ~ LogFlat()")
    assert np.isnan(prior.update([10, 14.5]).marginal("m").mean())
    assert prior.update([1, 2, 4]).marginal("m").std() == np.inf
    assert_allclose(prior.update([1, 2, 4, 7]).marginal("m").var(), 5.25, rtol=1e-3)
    line = model("y ~ Normal(a + b * x, s); a ~ Flat(); b ~ Flat(); s ~ LogFlat()")
    assert line.update({"x": [0, 1, 2, 3], "y": [1, 3, 2.5, 6]}).marginal("b").std() == np.inf


@pytest.mark.parametrize(
    ("quantity", "mean"),
    [("1 / m", np.nan), ("1 / m^2", np.inf), ("-1 / abs(m)", -np.inf), ("cos(m - 5)", 0.60653)],
)
def test_a_pole_takes_away_the_mean_however_unlikely_it_is(quantity, mean):
    posterior = model(f"y ~ Normal(m, 1); m ~ Flat(); q = {quantity}").update([5])
    assert_allclose(posterior.marginal("q").mean(), mean, rtol=1e-4)


def test_a_quantity_that_passes_1_only_in_the_bulk_is_not_taken_for_a_probability():
    posterior = model("y ~ Normal(m, 1); m ~ Flat(); q = 1 / sqrt(abs(m))").update([1])
    assert_allclose(posterior.marginal("q").sf(1), stats.norm.cdf(2) - 0.5, atol=2e-4)


@pytest.mark.parametrize("sampling", ["Gamma(a, 1)", "Beta(a, 2)", "Weibull(a, 2)"])
def test_a_value_where_the_density_may_be_infinite_is_refused(sampling):
    with pytest.raises(ValueError, match="Observation 2: y can't be 0"):
        model(f"y ~ {sampling}; a ~ Gamma(2, 1)").update([0.5, 0])


def test_a_bad_cell_names_its_column():
    prior = model("y ~ Normal(b * x, 1); b ~ Normal(0, 1)")
    with pytest.raises(ValueError, match="Observation 2: y is missing"):
        prior.update(pd.DataFrame({"y": pd.array([1, None], dtype="Int64"), "x": [1, 2]}))
    with pytest.raises(ValueError, match="x must be given as numbers"):
        prior.update({"y": [1, 2], "x": ["a", "b"]})
