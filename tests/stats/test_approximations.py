"""Each numerical distribution against a case with an exact answer."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bayesviz as bv
from tests.stats.cases import (
    assert_drawn_from,
    assert_near_simulated,
    every_model,
    forecasts,
    halved,
    lopsided,
    marginals,
    observations,
    with_priors,
)

LEVELS = np.array([0.001, 0.025, 0.2, 0.5, 0.8, 0.975, 0.999])


def assert_same_distribution(distribution, exact, error):
    x = exact.ppf(LEVELS)
    if distribution.simulated:
        assert_near_simulated(distribution, exact, x)
        assert distribution.between(*distribution.bulk()) > 0.95
        return
    assert_allclose(distribution.cdf(x), exact.cdf(x), atol=error, rtol=0)
    assert_allclose(
        distribution.pdf(x[2:5]) + distribution.pmf(x[2:5]),
        exact.pdf(x[2:5]) + exact.pmf(x[2:5]),
        50 * error,
    )
    assert distribution.mean() == pytest.approx(exact.mean(), abs=10 * error * exact.std())
    assert distribution.std() == pytest.approx(exact.std(), rel=10 * error)
    assert distribution.between(*distribution.bulk()) > 0.95


@every_model
@pytest.mark.parametrize(("n", "m"), [(6, 3), (6, 1000), (6, 1e6), (1e9, 100)])
def test_the_halves_of_a_belief_give_its_marginals_and_predictives(model, n, m):
    whole = lopsided(model).absorb(model.rows(observations(model)).pooled().scaled(n / 6))
    for j in {0, len(model.parameters) - 1}:
        for read in (marginals, lambda belief: forecasts(belief, m)):
            for distribution, exact in zip(read(halved(whole, j)), read(whole), strict=True):
                assert_same_distribution(distribution, exact, 1e-5)


@with_priors("one-sided", "free-form")
@pytest.mark.parametrize("m", [1, 1e6])
def test_a_path_predicts_as_each_of_its_steps_does(prior, m):
    data = observations(prior.model, 2)
    for k in {0, len(prior.model.outcomes) - 1}:
        path = prior.path(data).predictive(m, k)
        for i in (0, 2):
            distribution = prior.update(data[:i]).predictive(m, k)
            x = np.linspace(*distribution.bulk(0.02), 7)
            x = np.floor(x) if distribution.counts else x
            for name in ("cdf", "pmf", "pdf"):
                assert_allclose(
                    getattr(path, name)(x[:, None])[:, i], getattr(distribution, name)(x), 1e-5
                )


def correlated(df, correlation):
    scale = df * np.array([[1, 3 * correlation], [3 * correlation, 9]])
    return bv.MultivariateNormal(2).prior(mean=[0, 1], kappa=3, df=df, scale=scale)


@pytest.mark.parametrize(
    ("df", "correlation"),
    [(1.2, 0), (1.2, 0.9999), (6, 0.9), (6, -0.99), (300, -0.99), (1e9, 0.9999)],
)
def test_another_coordinates_variance_and_squares_at_any_correlation(df, correlation):
    whole = correlated(df, correlation)
    for halves in halved(whole, 0), halved(whole, 2):
        pairs = [(halves.marginal(3), whole.marginal(3))]
        pairs += [(halves.predictive(m, 3), whole.predictive(m, 3)) for m in (2, 1e6)]
        for distribution, exact in pairs:
            assert_near_simulated(
                distribution, exact, exact.ppf(np.append(LEVELS, [0.29, 0.3, 0.31]))
            )


@pytest.mark.parametrize(("df", "correlation"), [(2, 0), (8, 0.99), (8, 1 - 1e-12), (1e6, 0.7)])
@pytest.mark.parametrize(
    ("j", "low", "high"),
    [(2, 1e-8, 1e-8), (2, 1e15, 1e15), (2, 0, 1e-6), (2, 1e6, np.inf), (0, 5, 5), (0, 1e3, np.inf)],
)
def test_another_coordinates_variance_when_one_is_held_far_out(df, correlation, j, low, high):
    belief = correlated(df, correlation).truncate(low, high, of=j)
    assert_drawn_from(belief.marginal(3), belief.sample(5000, seed=1)[:, 3])


@pytest.mark.parametrize(("j", "low", "high"), [(0, 0.1, np.inf), (2, 0, 0.9), (2, 1, 1)])
def test_a_path_gives_another_coordinates_variance_as_each_step_does(j, low, high):
    prior = correlated(5, 0.99).truncate(low, high, of=j)
    data = observations(prior.model, 2)
    steps = [prior.update(data[:i]).marginal(3).ppf(LEVELS) for i in range(3)]
    assert_allclose(prior.path(data).marginal(3).ppf(LEVELS[:, None]).T, steps, rtol=1e-6)


@pytest.mark.parametrize(("y", "n"), [(0, 0), (14, 20), (0, 1e9), (1e9, 1e9), (3e8, 1e9)])
def test_a_drawn_slope_is_a_beta_prior(y, n):
    coin = bv.Binomial()
    drawn, exact = coin.free_form([0, 1], [0, 1]), coin.prior(alpha=2, beta=1)
    assert drawn.log_evidence(y, trials=n) == pytest.approx(exact.log_evidence(y, trials=n))
    drawn, exact = drawn.update(y, trials=n), exact.update(y, trials=n)
    assert_same_distribution(drawn.marginal(), exact.marginal(), 1e-6)
    for m in (10, 1e6):
        assert_same_distribution(drawn.predictive(m), exact.predictive(m), 1e-5)


@pytest.mark.parametrize("m", [2e6, 1e10])
def test_a_forecast_too_long_to_tabulate(m):
    """Under a flat prior every count is equally likely."""
    distribution, counts = bv.Binomial().reference("flat").forecast(m, 0), np.floor(m * LEVELS)
    assert distribution.approximate
    assert_allclose(distribution.cdf(counts), (counts + 1) / (m + 1), atol=1e-7, rtol=0)


@pytest.mark.parametrize("alpha", [[1, 1, 1], [0.5, 0.5, 0.5], [3, 200, 0.5], [900, 2, 1]])
def test_another_categorys_chance_when_its_density_ends_abruptly(alpha):
    whole = bv.Multinomial(3).prior(alpha=alpha)
    assert_same_distribution(halved(whole, 0).marginal(1), whole.marginal(1), 1e-5)
    assert_same_distribution(
        halved(whole, 0).predictive(20, of=1), whole.predictive(20, of=1), 1e-4
    )


@pytest.mark.parametrize(("alpha", "m"), [([0.2, 0.2, 0.2], 30), ([0.5, 300, 0.5], 1e4)])
def test_another_categorys_count_where_its_chance_has_a_cusp(alpha, m):
    whole, x = bv.Multinomial(3).prior(alpha=alpha), m - np.arange(13)
    distribution, exact = halved(whole, 0).predictive(m, of=1), whole.predictive(m, of=1)
    assert_allclose(distribution.cdf(x), exact.cdf(x), atol=1e-5)


@pytest.mark.parametrize("heights", [[1, 2, 1, 0, 2, 1], [0, 1, 0, 1, 0, 1]])
def test_a_far_forecast_from_a_jagged_drawing_has_a_region_of_the_right_size(heights):
    distribution = bv.Exponential().free_form(np.linspace(0, 2, 6), heights).predictive(1e6)
    assert sum(distribution.between(*piece) for piece in distribution.hdi(0.9)) == pytest.approx(
        0.9, abs=1e-3
    )


def test_a_rate_cut_to_start_at_zero_forecasts_a_very_long_wait():
    whole = bv.Exponential().prior(shape=6, rate=36)
    assert_same_distribution(halved(whole, 0).forecast(1e10, 0), whole.forecast(1e10, 0), 1e-6)


@pytest.mark.parametrize("m", [1, 30, 100, 1000])
def test_nodes_that_crowd_in_one_place_do_not_hide_a_gap(m):
    whole = bv.Exponential().prior(shape=0.05, rate=2)
    coin = bv.Binomial()
    drawn, exact = coin.free_form([0, 1], [0, 1]), coin.prior(alpha=2, beta=1)
    for numerical, closed in (halved(whole, 0), whole), (drawn.update(0), exact.update(0)):
        x = closed.predictive(m).ppf(LEVELS)
        assert_allclose(numerical.predictive(m).cdf(x), closed.predictive(m).cdf(x), atol=1e-5)


@pytest.mark.parametrize("shape", [0.3, 2, 8])
@pytest.mark.parametrize("m", [10, 66, 1e4])
def test_a_kernel_that_widens_as_it_moves_or_has_heavy_tails(shape, m):
    normal = bv.Normal().prior(mean=20, kappa=1, shape=shape, scale=100)
    spread = bv.NormalVariance(mean=3).prior(shape=shape, scale=5)
    for whole, j, k in (normal, 0, 0), (normal, 1, 1), (spread, 0, 1):
        distribution, exact = halved(whole, j).forecast(m, k), whole.forecast(m, k)
        x = exact.ppf(LEVELS)
        assert_allclose(distribution.cdf(x), exact.cdf(x), atol=1e-4, rtol=0)
        assert_allclose(distribution.pdf(x[1:-1]), exact.pdf(x[1:-1]), rtol=1e-2)
