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


def test_a_narrow_peak_is_found_on_a_diagonal():
    distance = "sqrt((a - 8)^2 + (b + 6)^2)"
    prior = model(f"y ~ Cauchy({distance}, 0.01); a ~ Normal(0, 1); b ~ Normal(0, 1)")
    # The prior's log falls by 50 there, and the likelihood's rises by 12 log(1000), or 83.
    posterior = prior.update([0] * 6)
    assert_allclose(posterior.marginal("a").interval(0.99), 8, atol=0.02)
    assert_allclose(posterior.marginal("b").interval(0.99), -6, atol=0.02)


def test_a_narrow_twin_peak_is_found_on_a_diagonal():
    mean = "where(g, a + b, (a - b - 1.5)^2)"
    prior = model(f"y ~ Normal({mean}, 0.02); a ~ Normal(0, 3); b ~ Normal(0, 3)")
    posterior = prior.update({"y": [1, 1.44], "g": [1, 0]})
    # The peaks are alike, so the prior's heights at (1.85, -0.85) and (0.65, 0.35) weigh them.
    share = special.expit((0.65**2 + 0.35**2 - 1.85**2 - 0.85**2) / 18)
    assert posterior.marginal("a").sf(1.25) == pytest.approx(share, abs=1e-4)


def test_a_prediction_whose_centre_is_known():
    y, df = np.array([1, 2.5, 7]), np.linspace(0.005, 25, 2500)
    likelihood = stats.t.logpdf(y[:, None], df, 1, 2).sum(axis=0)
    weights = special.softmax(stats.gamma.logpdf(df, 3, scale=1 / 1.5) + likelihood)
    future = model("y ~ StudentT(df, 1, 2); df ~ Gamma(3, 1.5)").update(y).predictive()
    assert_allclose(future.cdf(4), weights @ stats.t.cdf(4, df, 1, 2), atol=1e-3)


def test_a_tiny_shape_leaves_a_prediction_its_mean():
    future = model("y ~ Poisson(r); r ~ Gamma(0.001, 0.001)").update([0, 0, 0]).predictive()
    assert_allclose(future.mean(), 0.001 / 3.001, rtol=1e-3)


@pytest.mark.parametrize("shape", [0.001, 0.01, 0.05])
@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("y ~ Exponential(r); r ~ Gamma({0}, {0})", lambda a: stats.lomax(a, scale=a)),
        ("y ~ Normal(2, 1 / sqrt(t)); t ~ Gamma({0}, {0})", lambda a: stats.t(2 * a, 2)),
        ("y ~ Normal(0, sqrt(v)); v ~ InverseGamma({0}, {0})", lambda a: stats.t(2 * a)),
        ("y ~ Poisson(r); r ~ Gamma({0}, {0})", lambda a: stats.nbinom(a, a / (1 + a))),
    ],
)
def test_a_vague_priors_prediction_is_within_a_small_error(text, exact, shape):
    future, x = model(text.format(shape)).predictive(), [-1e20, 1, 3, 1e3, 1e20, 1e55]
    assert future.error < 1e-3
    assert_allclose(future.cdf(x), exact(shape).cdf(x), atol=future.error + 1e-6)
    assert future.cdf(1e90) == pytest.approx(exact(shape).cdf(1e90), abs=2e-3)


def test_a_vague_precision_and_a_mean_predict_values_past_the_floats():
    text = "y ~ Normal(m, 1 / sqrt(t)); m ~ Normal(0, 100); t ~ Gamma(0.001, 0.001)"
    future = model(text).predictive()
    assert_allclose(future.cdf([1e6, 1e40]), stats.t(0.002).cdf([1e6, 1e40]), atol=1e-3)
    assert future.interval(0.95) == (-np.inf, np.inf)
    assert np.isnan(future.mean())


def test_a_prediction_that_depends_on_values_past_the_floats_is_refused():
    with pytest.raises(NoAnswerError, match="closer to an end"):
        model("y ~ Normal(log(t), 1); t ~ Gamma(0.001, 0.001)").predictive()


def test_a_proper_prior_is_never_called_improper():
    prior = model("y ~ Normal(m, sqrt(v)); v ~ InverseGamma(0.01, 0.01); m ~ Normal(0, sqrt(v))")
    with pytest.raises(NoAnswerError, match="could not be computed"):
        prior.predictive()


def test_a_prediction_with_unknown_degrees_of_freedom_is_within_its_error():
    text = "y ~ StudentT(v, m, s); v ~ Gamma(2, 0.1); m ~ Normal(20, 30); s ~ HalfCauchy(10)"
    posterior = model(text).update([28, 26, 33, 24, 34, -44, 27, 16, 40, -2, 29, 22, 24, 21, 25])
    future, (points, weights) = posterior.predictive(), posterior.nodes()
    likely = weights > 1e-8
    exact = weights[likely] @ stats.t.cdf(30, *points[likely].T)
    assert future.cdf(30) == pytest.approx(exact, abs=future.error)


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
