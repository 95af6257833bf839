"""The straight line, against least squares, the textbook's matrices and simulation."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.random import RandomState
from numpy.testing import assert_allclose
from scipy import stats

import bayesviz as bv
from tests.stats.cases import assert_drawn_from

line = bv.Regression()
# Anscombe (1973), The American Statistician 27, the first set.
X = np.array([10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5.0])
Y = np.array([8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68])
ROWS, DESIGN = np.column_stack([X, Y]), np.column_stack([np.ones(11), X])
MEAN, PRECISION = np.array([1, 0.2]), np.array([[0.5, 0.3], [0.3, 2]])
PRIOR = line.prior(mean=MEAN, precision=PRECISION, shape=3, scale=2)
USUAL = line.reference("independence Jeffreys")


def matrix_t(design, mean, precision, shape, scale):
    spread = np.eye(len(design)) + design @ np.linalg.inv(precision) @ design.T
    return stats.multivariate_t(design @ mean, spread * scale / shape, df=2 * shape)


@pytest.mark.parametrize("offset", [0, 1e8])
def test_the_usual_prior_gives_the_intervals_of_least_squares(offset):
    fit, t = stats.linregress(X, Y), stats.t(9).interval(0.95)
    posterior = USUAL.update(ROWS + np.array([offset, 0]))
    assert_allclose(posterior.marginal("slope").interval(), fit.slope + fit.stderr * np.array(t))
    sd = fit.stderr * np.sqrt(110) * np.sqrt(1 + 1 / 11 + (16 - 9) ** 2 / 110)
    expected = fit.intercept + 16 * fit.slope + sd * np.array(t)
    assert_allclose(posterior.predictive(at=16 + offset).interval(), expected)
    assert posterior.marginal().mean() == pytest.approx(fit.intercept - offset * fit.slope)


@pytest.mark.parametrize("n", [1, 2, 11])
def test_the_update_and_the_evidence_are_the_textbook_s(n):
    design, y = DESIGN[:n], Y[:n]
    precision = PRECISION + design.T @ design
    mean = np.linalg.solve(precision, PRECISION @ MEAN + design.T @ y)
    scale = 2 + (y @ y + MEAN @ PRECISION @ MEAN - mean @ precision @ mean) / 2
    expected = {"mean": mean, "precision": precision, "shape": 3 + n / 2, "scale": scale}
    for name, value in PRIOR.update(ROWS[:n]).hyperparameters.items():
        assert_allclose(value, expected[name], rtol=1e-9)
    shown = line.formula_values(line.rows(ROWS[:n]).pooled())
    for name, value in ("xx", design.T @ design), ("xy", design.T @ y), ("yy", y @ y):
        assert_allclose(shown[name], value)
    exact = matrix_t(design, MEAN, PRECISION, 3, 2).logpdf(y)
    assert PRIOR.log_evidence(ROWS[:n]) == pytest.approx(exact)


@pytest.mark.parametrize("offset", [0, 1e8])
def test_one_step_predictives_multiply_to_the_evidence_along_a_path(offset):
    rows = ROWS + np.array([offset, 0])
    start = USUAL.update(rows[:3])
    path = start.path(rows[3:])
    steps = [path.predictive(at=x).logpdf(y)[i] for i, (x, y) in enumerate(rows[3:])]
    assert sum(steps) == pytest.approx(start.log_evidence(rows[3:]), abs=1e-6)
    near = USUAL.update(ROWS[:3]).log_evidence(ROWS[3:])
    assert start.log_evidence(rows[3:]) == pytest.approx(near, abs=1e-6)


def test_a_reference_posterior_needs_three_points_not_on_one_line():
    assert list(USUAL.path(ROWS[:4]).proper) == [False, False, False, True, True]
    assert not USUAL.update([[1, 2], [1, 3], [1, 5], [1, 4]]).proper
    assert not USUAL.update([[0.1, 0.3], [0.2, 0.6], [0.7, 2.1], [1.3, 3.9]]).proper
    belief = USUAL
    for row in [[1, 2], [1, 3], [2, 5], [4, 4]]:
        belief = belief.update(row)
    assert repr(belief) == repr(USUAL.update([[1, 2], [1, 3], [2, 5], [4, 4]]))


def test_no_slope_has_the_evidence_of_a_level_line():
    prior = line.prior(mean=[6, 0], precision=[[0.5, 0], [0, 2]], shape=3, scale=2)
    level = matrix_t(DESIGN[:, :1], [6], [[0.5]], 3.5, 2).logpdf(Y)
    assert prior.truncate(0, 0, of="slope").log_evidence(ROWS) == pytest.approx(level)


def test_the_likelihood_its_peak_and_its_profiles():
    data, fit = line.rows(ROWS).pooled(), stats.linregress(X, Y)
    exact = stats.norm(2 + 0.4 * X, np.sqrt(1.5)).logpdf(Y).sum()
    assert line.log_likelihood([2, 0.4, 1.5], ROWS) == pytest.approx(exact)
    best = [fit.intercept, fit.slope, np.var(Y - fit.slope * X)]
    assert_allclose(line.best_fit(data), best)
    assert_allclose(line.reference("flat").absorb(data).mode(), best)
    assert_allclose([line.profile(data, i).mode() for i in range(3)], best)


BELIEFS = {
    "conjugate": PRIOR,
    "intercept cut": PRIOR.truncate(low=2),
    "slope cut": PRIOR.truncate(high=0, of="slope"),
    "variance cut": PRIOR.truncate(0.5, 1, of="variance"),
    "spike and slab": bv.mix([PRIOR.truncate(0, 0, of="slope"), PRIOR], [0.3, 0.7]),
    "points": line.points([[0, 1, 2], [3, -1, 0.5]], [1, 3]),
}


@pytest.mark.parametrize("belief", BELIEFS.values(), ids=BELIEFS)
def test_draws_follow_the_marginals_and_the_predictive(belief):
    rng = RandomState(3)
    theta = belief.sample(4000, rng)
    for index in range(3):
        assert_drawn_from(belief.marginal(index), theta[:, index])
    y = rng.normal(2 * (theta[:, 0] + 3 * theta[:, 1]), np.sqrt(2 * theta[:, 2]))
    assert_drawn_from(belief.predictive(2, at=3), y)


@pytest.mark.parametrize("belief", BELIEFS.values(), ids=BELIEFS)
def test_data_sets_with_the_same_x_follow_the_predicted_total_and_slope(belief):
    rows, rng = line.rows(ROWS), RandomState(4)
    drawn = line.given(rows).generate(belief.sample(3000, rng)[:, None], rows.weight[None], rng)
    assert np.all(drawn[..., 0] == X)
    y, model = drawn[..., 1], line.given(rows.pooled())
    placed = replace(belief, model=model)
    assert_drawn_from(placed.forecast(11, 0), y.sum(axis=1))
    assert_drawn_from(placed.forecast(11, 1), 11 * np.polyfit(X, y.T, 1)[0])
    assert model.observed(rows.pooled(), 1) == pytest.approx(11 * np.polyfit(X, Y, 1)[0])


@pytest.mark.parametrize("belief", [PRIOR, PRIOR.truncate(0.5, 0.5, of="slope")])
def test_a_band_is_one_batch_of_exact_predictives(belief):
    band = belief.predictive(at=X)
    assert not band.approximate
    assert_allclose(band.ppf(0.9), [belief.predictive(at=x).ppf(0.9) for x in X])


@pytest.mark.parametrize("index", range(3))
def test_draws_given_any_parameter_have_the_prior_s_covariance(index):
    values = PRIOR.marginal(index).ppf(RandomState(0).random_sample(50_000))
    theta = PRIOR.distribution.draw_given(index, values, RandomState(1))
    assert_allclose(np.cov(theta[:, :2].T), np.linalg.inv(PRECISION), atol=0.06)


@pytest.mark.parametrize("index", range(3))
def test_a_prior_in_plain_terms_has_what_was_asked(index):
    prior = line.from_mean(0.7, 5, of=index, like=PRIOR)
    assert (prior.marginal(index).mean(), prior.strength(index)) == pytest.approx((0.7, 5))
    prior = line.from_quantiles({0.1: 0.5, 0.6: 2}, of=index, like=PRIOR)
    assert prior.marginal(index).cdf([0.5, 2]) == pytest.approx([0.1, 0.6])


def test_simulated_pairs_recover_their_line_and_tempering_scales_them():
    rows = line.simulate([2, -0.5, 0.25], 5000, seed=1)
    assert np.array_equal(rows[:5], line.simulate([2, -0.5, 0.25], 5, seed=1))
    data, flat = line.rows(rows).pooled(), line.reference("flat")
    assert_allclose(line.best_fit(data), [2, -0.5, 0.25], rtol=0.05)
    assert repr(flat.absorb(data).tempered(0.5)) == repr(flat.absorb(data.scaled(0.5)))


@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (2000, 1), (0, 1e-4), (1e8, 1)])
def test_the_weak_prior_follows_the_scale_of_x(offset, unit):
    data = line.rows(np.column_stack([X * unit + offset, Y])).pooled()
    prior = line.with_x_of(data).weak_prior(line.typical(data))
    slope, usual = prior.absorb(data).marginal("slope"), USUAL.absorb(data).marginal("slope")
    assert slope.mean() == pytest.approx(usual.mean(), abs=usual.std() / 4)
    assert 2 < prior.marginal("slope").std() / usual.std() < 4


REFUSALS = {
    "at which x": lambda: PRIOR.predictive(),
    "has no x": lambda: bv.Binomial().weak_prior().predictive(at=1),
    "must be 2 numbers": lambda: PRIOR.update([1, 2, 3]),
    "symmetric": lambda: line.prior(mean=MEAN, precision=[[1, 0.5], [0, 1]], shape=1, scale=1),
    "positive definite": lambda: line.prior(mean=MEAN, precision=np.ones((2, 2)), shape=1, scale=1),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_a_refusal_says_what_is_wrong(words):
    with pytest.raises(ValueError, match=words):
        REFUSALS[words]()
