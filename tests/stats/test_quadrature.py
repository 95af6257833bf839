"""The numerical posterior, against closed forms and plain fine grids."""

import numpy as np
import pytest
from numpy.random import RandomState
from numpy.testing import assert_allclose
from scipy import integrate, special, stats

import bayesviz as bv
from bayesviz.stats.beliefs import ImproperError
from bayesviz.stats.beliefs.quadrature import Quadrature, Unknown, UnresolvedError
from bayesviz.stats.distributions import (
    BetaDistribution,
    BinomialCount,
    GammaDistribution,
    Gaussian,
    InverseGammaDistribution,
    PoissonCount,
    StudentT,
)
from tests.stats.cases import assert_drawn_from

LEVELS = np.array([0.001, 0.025, 0.2, 0.5, 0.8, 0.975, 0.999])
REAL, POSITIVE, CHANCE = Unknown("x"), Unknown("x", 0), Unknown("x", 0, 1)


def flat(*values):
    return 0.0


def normal(x, mean, sd):
    return -0.5 * ((x - mean) / sd) ** 2 - np.log(sd * np.sqrt(2 * np.pi))


def assert_matches(found, exact, within):
    """It is as close as it says, and it says that it is close."""
    x = exact.ppf(LEVELS.reshape(-1, *[1] * found.batch.ndim))
    assert found.error < within
    assert_allclose(found.cdf(x), exact.cdf(x), 0, max(found.error, 1e-6))
    assert_allclose(found.cdf(x) + found.sf(x), 1, 0, 1e-8)
    if not found.counts:
        assert_allclose(found.pdf(x[2:5]), exact.pdf(x[2:5]), 50 * within)
        assert_allclose(exact.cdf(found.ppf(exact.cdf(x))), exact.cdf(x), 0, within)
    slack = 10 * within * np.nan_to_num(np.max(exact.std()), posinf=np.max(x[4] - x[2]))
    assert_allclose([found.mean(), found.std()], [exact.mean(), exact.std()], 1e-14, slack)


@pytest.mark.parametrize(
    "exact",
    [
        BetaDistribution(3e6, 7e6), BetaDistribution(0.5, 20.5), BetaDistribution(0.3, 0.4),
        BetaDistribution(1, 1), BetaDistribution(2, 1e9), GammaDistribution(0.1, 5),
        GammaDistribution(1e9, 1e-3),
        InverseGammaDistribution(0.5, 1e20), InverseGammaDistribution(1, 1),
        InverseGammaDistribution(2.5, 3),
        Gaussian(1e9, 0.1), Gaussian(-4e-12, 1e-13), Gaussian(1e30, 1e25), StudentT(1, 5, 2),
        StudentT(2, 0, 1), StudentT(0.3, 0, 1), StudentT(3, -1e6, 1),
    ],
    ids=repr,
)  # fmt: skip
def test_one_unknown_of_any_shape_or_size_is_found_without_hints(exact):
    found = Quadrature(exact.logpdf, flat, [Unknown("x", *exact.support)])
    assert found.log_area == pytest.approx(0, abs=1e-6)
    assert_matches(found.marginal(0), exact, 1e-5)


def test_two_narrow_peaks_far_apart():
    y = np.array([-300, -299.5, 200, 200.2])

    def log_likelihood(x):
        return -np.log1p((y - x[..., None]) ** 2).sum(axis=-1)

    hints = np.linspace(-1000, 1000, 9)
    found = Quadrature(lambda x: normal(x, 0, 400), log_likelihood, [Unknown("x", hints=hints)])
    assert found.marginal(0).cdf(0) == pytest.approx(0.4486017, abs=1e-6)
    assert found.marginal(0).modes() == pytest.approx([-299.75, 200.1], abs=0.01)
    assert len(found.marginal(0).hdi(0.9)) == 2


def test_supports_that_depend_on_the_data():
    # Uniform data under a flat prior for the log of the top give a Pareto posterior.
    top = Quadrature(lambda x: -np.log(x), lambda x: np.log(x >= 7.4) - 3 * np.log(x), [POSITIVE])
    assert_matches(top.marginal(0), stats.pareto(3, scale=7.4), 1e-5)
    assert top.mode() == pytest.approx([7.4], rel=1e-5)

    def both_ends(low, high):
        return np.where((low <= 2) & (high >= 5), -6 * np.log(np.abs(high - low)), -np.inf)

    ends = Quadrature(
        flat, both_ends, [Unknown("low", hints=[2, 5]), Unknown("high", hints=[2, 5])]
    )
    assert_matches(ends.marginal(1), stats.pareto(4, 2, 3), 1e-4)


def test_the_cable_car():
    # Exercise 2.10 of Bayesian Data Analysis.
    unknown = Unknown("N", 1, whole=True, hints=[1, 70, 500])
    found = Quadrature(
        lambda n: np.log(0.01) + (n - 1) * np.log(0.99), lambda n: np.log((n >= 203) / n), [unknown]
    )
    n = np.arange(203, 6000.0)
    masses = 0.01 * 0.99 ** (n - 1) / n
    assert found.log_area == pytest.approx(np.log(masses.sum()))
    assert found.marginal(0).mean() == pytest.approx(n @ masses / masses.sum())
    assert found.marginal(0).pmf([202, 203]) == pytest.approx([0, masses[0] / masses.sum()])
    assert found.marginal(0).mode() == found.mode()[0] == 203
    assert found.derived(lambda n: 2 * n, whole=True).median() == 2 * found.marginal(0).median()


def normal_model(prior, y, batch=(), counted=None):
    """Normal data under a conjugate prior. `counted` has a column of row weights for each step."""
    h = prior.distribution

    def log_prior(mean, variance):
        spread = InverseGammaDistribution(h.shape, h.scale).logpdf(variance)
        return spread + normal(mean, h.mean, np.sqrt(variance / h.kappa))

    def log_likelihood(mean, variance):
        terms = normal(y, mean[..., None], np.sqrt(variance)[..., None])
        return terms.sum(axis=-1) if counted is None else terms[..., 0, :] @ counted

    unknowns = [Unknown("mean", hints=y), Unknown("variance", 0)]
    return Quadrature(log_prior, log_likelihood, unknowns, batch, len(y))


@pytest.mark.parametrize(("n", "shift"), [(1, 0), (4, 1e9), (100, 0)])
def test_a_mean_and_a_variance(n, shift):
    y = RandomState(0).normal(3 + shift, 2, n)
    prior = bv.Normal().prior(mean=shift, kappa=0.5, shape=1.25, scale=3)
    found, exact = normal_model(prior, y), prior.update(y)
    assert found.log_area == pytest.approx(prior.log_evidence(y), abs=1e-5)
    assert_allclose(found.mode(), exact.mode(), 1e-4)
    for k in 0, 1:
        assert_matches(found.marginal(k), exact.marginal(k), 1e-4)
        assert_drawn_from(exact.marginal(k), found.draw((4000,), RandomState(0))[:, k])
    sd = found.derived(lambda mean, variance: np.sqrt(variance))
    assert_matches(sd, exact.marginal(1).transform("square root"), 3e-4)
    new = found.predictive(lambda mean, variance: Gaussian(mean, np.sqrt(variance)))
    assert_matches(new, exact.predictive(), 1e-3)


def test_a_slider_s_stops_and_a_path_are_batches():
    y, model = RandomState(0).normal(3, 2, 30), bv.Normal()
    prior = model.prior(mean=0, kappa=2, shape=3, scale=3)
    stops = prior.with_mean(0, np.linspace(-8, 8, 9), 2.0)
    counted = np.arange(30)[:, None] < np.arange(31)
    for found, exact in [
        (normal_model(stops, y, (9,)), stops.update(y)),
        (normal_model(prior, y, (31,), counted), prior.path(y)),
    ]:
        for k in 0, 1:
            assert_matches(found.marginal(k), exact.marginal(k), 2e-4)
        assert_matches(found.derived(lambda mean, variance: mean), exact.marginal(0), 2e-3)
        new = found.predictive(lambda mean, variance: Gaussian(mean, np.sqrt(variance)))
        assert_matches(new, exact.predictive(), 2e-3)
        assert_allclose(found.mode(), exact.mode(), 1e-4, 1e-4)


def test_three_unknowns_on_a_thin_ridge():
    x = np.arange(2011.0, 2021)
    y = np.array([14.1, 14.3, 14.2, 14.6, 14.5, 14.9, 14.8, 15.0, 15.3, 15.2])
    exact = bv.Regression().reference("independence Jeffreys").update(np.column_stack([x, y]))

    def log_likelihood(a, b, variance):
        return normal(y, a[..., None] + b[..., None] * x, np.sqrt(variance)[..., None]).sum(axis=-1)

    found = Quadrature(lambda a, b, v: -np.log(v), log_likelihood, [REAL, REAL, POSITIVE])
    for k, name in enumerate(["intercept", "slope", 2]):
        assert_matches(found.marginal(k), exact.marginal(name), 2e-3)
    new = found.predictive(lambda a, b, v: Gaussian(a + b * 2025, np.sqrt(v)))
    assert_matches(new, exact.predictive(at=2025), 2e-3)


@pytest.mark.parametrize("width", [0.5, 0.05, 0.002])
def test_a_curved_ridge(width):
    found = Quadrature(
        lambda a, b: normal(a, 1, 1), lambda a, b: normal(b, a**2, width), [REAL] * 2
    )
    assert found.log_area == pytest.approx(0, abs=1e-4)
    assert_matches(found.marginal(0), Gaussian(1, 1), 1e-3)
    assert found.marginal(1).mean() == pytest.approx(2, rel=1e-3)


def bioassay():
    dose, deaths = np.array([-0.86, -0.3, -0.05, 0.73]), np.array([0, 1, 3, 5])

    def log_likelihood(alpha, beta):
        chance = special.expit(alpha[..., None] + beta[..., None] * dose)
        return stats.binom.logpmf(deaths, 5, chance).sum(axis=-1)

    return Quadrature(lambda a, b: normal(a, 0, 2) + normal(b, 10, 10), log_likelihood, [REAL] * 2)


def test_the_bioassay_has_an_ld50_with_no_mean():
    found = bioassay()

    def mass(low, high):
        """Over beta, of the strip of alpha between two functions of it."""
        beta = np.linspace(-10, 70, 1601)
        alpha = np.linspace(low(beta), high(beta), 401)
        heights = np.exp(
            found.log_prior(alpha, beta) + found.log_likelihood(alpha, beta + 0 * alpha)
        )
        return integrate.simpson(integrate.simpson(heights, x=alpha, axis=0), x=beta)

    total = mass(lambda b: -9 + 0 * b, lambda b: 12 + 0 * b)
    assert found.log_area == pytest.approx(np.log(total), abs=1e-6)
    ld50 = found.derived(lambda alpha, beta: -alpha / beta)
    below = mass(lambda b: 0.1 * b, lambda b: 12 + 0 * b) / total
    assert ld50.cdf(-0.1) == pytest.approx(below, abs=2e-4)
    assert np.isnan([ld50.mean(), ld50.var()]).all()
    assert len(ld50.modes()) == 1
    deaths = found.predictive(lambda alpha, beta: BinomialCount(5, special.expit(alpha)))
    assert deaths.pmf(3) == pytest.approx(0.23912, abs=1e-4)


@pytest.mark.parametrize("centre", [0.3, 2, 5.5, 13, 38])
def test_a_ratio_has_no_mean_however_unlikely_its_pole(centre):
    found = Quadrature(lambda a, b: normal(a, 1, 1) + normal(b, centre, 1), flat, [REAL] * 2)
    assert np.isnan(found.derived(lambda a, b: a / b).mean())
    assert found.derived(lambda a, b: a * b).mean() == pytest.approx(centre, rel=1e-4)


def test_functions_that_are_not_monotone_or_not_smooth():
    found = Quadrature(lambda a, b: normal(a, 0, 1) + normal(b, 0, 2), flat, [REAL] * 2)
    assert_matches(found.derived(lambda a, b: a**2 + b**2 / 4), GammaDistribution(1, 0.5), 3e-3)
    assert_matches(found.derived(lambda a, b: b / a), StudentT(1, 0, 4), 1e-2)
    assert_matches(found.derived(lambda a, b: np.exp(a)), stats.lognorm(1), 2e-4)
    above = found.derived(lambda a, b: 1.0 * (a > 0.3), whole=True)
    assert abs(above.pmf(1) - special.ndtr(-0.3)) < above.error < 5e-3
    assert above.mean() == pytest.approx(above.pmf(1))
    cut = found.derived(lambda a, b: np.maximum(a + b, 0))
    assert [cut.pmf(0), cut.sf(1)] == pytest.approx([0.5, special.ndtr(-(5**-0.5))], abs=cut.error)
    with pytest.raises(ValueError, match="undefined"):
        found.derived(lambda a, b: np.log(a))


def test_a_change_point_with_two_rates():
    y = RandomState(1).poisson(np.where(np.arange(40) < 15, 3, 1))
    before = np.append(0, np.cumsum(y))

    def log_likelihood(k, early, late):
        first = before[np.clip(k, 0, 40).astype(int)]
        return (
            first * np.log(early) - k * early + (y.sum() - first) * np.log(late) - (40 - k) * late
        )

    unknowns = [Unknown("k", 1, 39, whole=True), POSITIVE, POSITIVE]
    found = Quadrature(lambda k, early, late: -early - late, log_likelihood, unknowns)
    k = np.arange(1, 40)
    shapes, rates = np.array([before[k], y.sum() - before[k]]) + 1, np.array([k, 40 - k]) + 1
    masses = special.softmax((special.gammaln(shapes) - shapes * np.log(rates)).sum(axis=0))
    assert_allclose(found.marginal(0).pmf(k), masses, atol=1e-5)
    assert found.marginal(1).mean() == pytest.approx(masses @ (shapes[0] / rates[0]), rel=1e-4)


@pytest.mark.parametrize("m", [1, 50, 1e5])
def test_a_predictive_far_narrower_than_the_posterior(m):
    exact = bv.Poisson().prior(shape=4, rate=2)
    found = Quadrature(exact.marginal().logpdf, flat, [POSITIVE])
    assert_matches(found.predictive(lambda x: PoissonCount(m * x)), exact.predictive(m), 1e-3)


@pytest.mark.parametrize(
    ("log_density", "unknowns"),
    [
        (flat, [REAL]),
        (lambda x: -np.log(x), [POSITIVE]),
        (lambda x: 4 * np.log(x) - np.log1p(-x), [CHANCE]),
        (lambda x: -np.log1p(np.abs(x)), [REAL]),
        (special.log_expit, [REAL]),
        (lambda a, b: normal(a + b, 3, 1), [REAL, REAL]),
        (lambda a, b: special.log_expit(a + b) + special.log_expit(b - a), [REAL, REAL]),
        (lambda mean, sd: normal(2, mean, sd) - np.log(sd), [REAL, POSITIVE]),
        (lambda n: np.log((n >= 203) / n), [Unknown("n", 1, whole=True)]),
    ],
)
def test_an_improper_posterior_gives_no_answer(log_density, unknowns):
    with pytest.raises((ImproperError, UnresolvedError), match="improper"):
        Quadrature(flat, log_density, unknowns).marginal(0)


def test_impossible_data_and_too_many_peaks_are_refused():
    with pytest.raises(ValueError, match="impossible"):
        Quadrature(flat, lambda x: np.log(x >= 7), [Unknown("x", 0, 5)]).marginal(0)
    wavy = Quadrature(
        lambda a, b: normal(a, 0, 1) + normal(b, 0, 1),
        lambda a, b: 30 * np.sin(900 * a * b),
        [REAL] * 2,
    )
    with pytest.raises(UnresolvedError):
        wavy.marginal(0)


def written(formula, data):
    return bv.from_formula(formula.replace("; ", "\n")).update(data)


def test_a_second_peak_is_found_where_the_first_guesses_miss_it():
    y = RandomState(0).normal(9, 0.2, 50)
    found = written("y ~ Normal(a * a, s); a ~ Normal(1, 5); s ~ Exponential(1)", y).marginal("a")
    root = np.sqrt(y.mean())
    assert found.sf(0) == pytest.approx(special.expit(2 * root / 25), abs=1e-4)

    x = RandomState(0).uniform(0, 10, 40)
    wave = written("y ~ Normal(sin(w * x), 0.3); w ~ Uniform(0, 50)", {"x": x, "y": np.sin(17 * x)})
    assert wave.marginal().median() == pytest.approx(17, abs=0.01)


def test_a_ridge_in_two_branches():
    found = written("y ~ Normal(a * b, 0.02); a ~ Normal(0, 2); b ~ Normal(1, 2)", [3])
    a = np.linspace(-14, 14, 28_000)
    # Given a, the observation is normal.
    masses = np.exp(normal(a, 0, 2) + normal(3, a, np.hypot(2 * a, 0.02)))
    assert found.marginal("a").sf(0) == pytest.approx(masses[a > 0].sum() / masses.sum(), abs=1e-4)


def test_a_slanting_cliff_agrees_with_the_same_model_set_square():
    y = RandomState(0).uniform(2, 5, 12)
    slanted = written("y ~ Uniform(m - w, m + w); m ~ Flat(); w ~ Flat()", y).marginal("w")
    square = written("y ~ Uniform(a, b); a ~ Flat(); b ~ Flat(); w = (b - a) / 2", y)
    assert_matches(slanted, square.marginal("w"), 1e-3)
    assert square.marginal("b").modes() == pytest.approx([y.max()])


def test_values_past_the_floats_make_no_spike_and_no_finite_mean():
    found = written("y ~ Exponential(rate); rate ~ Gamma(0.01, 0.01); wait = 1 / rate", [">35"])
    wait, exact = found.marginal("wait"), InverseGammaDistribution(0.01, 35.01)
    assert wait.mean() == np.inf
    assert not len(wait.atoms()[0])
    x = np.array([1e3, 1e20, 1e90])
    assert_allclose(wait.cdf(x), exact.cdf(x), 0, max(wait.error, 1e-5))
    assert wait.error < 0.01


def test_a_pole_inside_the_range_is_not_integrated():
    with pytest.raises(UnresolvedError):
        Quadrature(lambda x: normal(x, 0, 1), lambda x: -np.log(1 - x), [REAL]).marginal(0)


def test_a_path_has_no_evidence_from_the_row_that_rules_it_out():
    tops = np.array([1, 2, 7])
    found = Quadrature(
        lambda x: -np.log(5), lambda x: np.log(x >= tops), [Unknown("x", 0, 5)], (3,)
    )
    assert np.exp(found.log_area) == pytest.approx([0.8, 0.6, 0])
