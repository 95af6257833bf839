"""What a notebook does with a distribution: draws, a table, a chart, and a function of it."""

import math

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz.charts import chart

COIN = bv.Binomial()
POSTERIOR = COIN.prior(alpha=16, beta=8)
FLAT = COIN.prior(alpha=1, beta=1).marginal()
SPIKED = bv.mix([COIN.points([0.5]), POSTERIOR], [0.3, 0.7])
NORMAL = bv.NormalMean(1).prior(mean=-1, sd=0.5).marginal()
T = bv.Normal().prior(mean=0, kappa=1, shape=10, scale=10).marginal()
DISTRIBUTIONS = {
    "marginal": POSTERIOR.marginal(),
    "counts": POSTERIOR.predictive(10),
    "spiked": SPIKED.marginal(),
    "truncated predictive": POSTERIOR.truncate(0.6).predictive(5),
    "difference": bv.difference(POSTERIOR.marginal(), FLAT),
    "difference of counts": bv.difference(POSTERIOR.predictive(4), POSTERIOR.predictive(6)),
    "function": NORMAL.transform(np.exp),
}


@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_a_distribution_gives_seeded_draws_a_table_and_a_chart(name):
    x = DISTRIBUTIONS[name]
    draws = x.sample(2000, seed=3)
    assert np.array_equal(draws[:5], x.sample(5, seed=3))
    assert not np.array_equal(draws[:20], x.sample(20, seed=4))
    assert draws.mean() == pytest.approx(x.mean(), abs=4 * x.std() / math.sqrt(2000))
    assert draws.std() == pytest.approx(x.std(), rel=0.12)
    assert f"| {x.mean():.4g} |" in x._repr_markdown_()
    assert "mine" in chart(mine=x).to_json()


@pytest.mark.parametrize(
    ("x", "function", "expected"),
    [
        (NORMAL, np.exp, stats.lognorm(0.5, scale=math.exp(-1))),
        (NORMAL, lambda x: 3 - 2 * x, stats.norm(5, 1)),
        (FLAT, lambda x: -np.log(x), stats.expon()),
        (FLAT, lambda x: x**2, stats.beta(0.5, 1)),
        (POSTERIOR.marginal(), lambda x: x / (1 - x), stats.betaprime(16, 8)),
        (T, lambda x: x - 7, stats.t(20, -7)),
    ],
)
def test_a_function_of_ones_own(x, function, expected):
    moved, shares = x.transform(function), np.array([0.01, 0.3, 0.5, 0.95])
    at = expected.ppf(shares)
    assert moved.ppf(shares) == pytest.approx(at)
    assert moved.cdf(at) == pytest.approx(shares)
    assert moved.pdf(at) == pytest.approx(expected.pdf(at), rel=1e-5)
    assert (moved.mean(), moved.std()) == pytest.approx((expected.mean(), expected.std()))


def test_a_function_keeps_spikes_peaks_and_infinite_moments():
    assert SPIKED.marginal().transform(lambda x: 10 * x).pmf(5) == pytest.approx(0.3)
    counts = POSTERIOR.predictive(10)
    assert counts.transform(lambda y: y / 10).pmf(0.7) == pytest.approx(counts.pmf(7))
    assert NORMAL.transform(np.exp).mode() == pytest.approx(math.exp(-1.25), rel=1e-3)
    assert FLAT.transform(lambda x: x / (1 - x)).mean() == np.inf
    assert FLAT.transform(lambda x: -1 / x).mean() == -np.inf
    assert T.transform(np.exp).mean() == np.inf
    assert math.isnan(FLAT.transform(lambda x: np.tan(np.pi * (x - 0.5))).mean())


@pytest.mark.parametrize("function", [np.square, np.log, np.sign, math.exp, lambda x: 1])
def test_a_function_that_is_not_monotone_or_takes_no_array_is_refused(function):
    with pytest.raises(ValueError, match="The function must"):
        NORMAL.transform(function)


def test_what_cannot_be_charted_or_drawn_says_why():
    path = POSTERIOR.path([1, 0]).marginal()
    for call, reason in [
        (lambda: chart([1, 2]), "takes beliefs"),
        (lambda: chart(FLAT, POSTERIOR.predictive(3)), "their own chart"),
        (lambda: chart(path), "not a path"),
        (lambda: path.sample(3), "not a path"),
        (lambda: FLAT.sample(2.5), "whole number"),
    ]:
        with pytest.raises(ValueError, match=reason):
            call()


def test_hoffs_four_numbers_are_a_spelling_of_the_normal_prior():
    model = bv.Normal()
    hoff = model.spellings(np.array(model.default_point))["Hoff's μ₀, κ₀, ν₀, σ₀²"]
    given = {"mean": 1.9, "kappa": 1, "df": 1, "guess": 0.01}
    written = hoff.write(model.weak_prior().distribution, given)
    assert written.values == {"mean": 1.9, "kappa": 1, "shape": 0.5, "scale": 0.005}


def test_hoffs_midge_wings_from_their_summary():
    # Hoff (2009), section 5.3: the posterior has mu_n = 1.814 and sigma_n squared = 0.015.
    prior = bv.Normal().prior(mu0=1.9, kappa0=1, nu0=1, sigma0_squared=0.01)
    h = prior.update(n=9, mean=1.804, sd=0.130).hyperparameters
    assert (h["mean"], h["scale"] / h["shape"]) == pytest.approx((1.814, 0.015), abs=5e-4)


@pytest.mark.parametrize(
    ("model", "rows", "summary"),
    [
        (bv.Normal(), [1, 2, 6], {"n": 3, "mean": 3, "sd": 7**0.5}),
        (bv.NormalMean(2), [1, 2, 6], {"n": 3, "mean": 3, "sd": 7**0.5}),
        (bv.Exponential(), [1, 2, 6], {"n": 3, "mean": 3}),
        (bv.Geometric(), [1, 2, 6], {"n": 3, "failures": 9}),
        (bv.Poisson(), [9], {"events": 9, "exposure": 1}),
        (bv.Binomial(), [1], {"successes": 1, "trials": 1}),
        (
            bv.Regression(),
            [(0, 0), (1, 2), (2, 1)],
            {"n": 3, "mean": [1, 1], "sd": [1, 1], "correlation": [0.5]},
        ),
    ],
)
def test_a_summary_updates_as_its_rows_do(model, rows, summary):
    prior = model.weak_prior()
    assert repr(prior.update(**summary)) == repr(prior.update(rows))
    assert prior.log_evidence(**summary) == pytest.approx(prior.log_evidence(rows))


@pytest.mark.parametrize(
    ("summary", "reason"),
    [
        ({"n": 3, "mean": 1}, "'sd' is missing"),
        ({"n": 2.5, "mean": 1, "sd": 1}, "whole"),
        ({"n": 3, "mean": 1, "sd": -1}, "Sample sd"),
        ({"n": 3, "mean": 1, "sd": 1, "var": 1}, "no field 'var'"),
    ],
)
def test_a_bad_summary_says_why(summary, reason):
    with pytest.raises(ValueError, match=reason):
        bv.Normal().weak_prior().update(**summary)
