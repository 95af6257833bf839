"""How much the prior matters, against closed forms, quadrature and simulation."""

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz.analysis import NoAnswerError, sensitivity
from tests.stats.cases import every_model, lopsided

coin = bv.Binomial()
FOURTEEN = coin.rows(14, trials=20).pooled()
GRID = (np.arange(100_000) + 0.5) / 100_000


def beta(a, b):
    return coin.prior(alpha=a, beta=b)


@every_model
def test_the_map_places_priors_where_it_made_them(model):
    like = lopsided(model)
    for j in range(len(model.parameters)):
        mean = like.marginal(j).ppf(0.3)
        made = like.with_mean(j, mean, 12.0)
        assert made.marginal(j).mean() == pytest.approx(mean)
        assert sensitivity.mean_and_strength(made, like, j) == pytest.approx((mean, 12))


def test_other_kinds_are_placed_by_mean_and_variance():
    def place(prior):
        return sensitivity.mean_and_strength(prior, beta(1, 1), 0)

    assert place(coin.points([0.2, 0.4])) == pytest.approx((0.3, 0.21 / 0.01 - 1), rel=0.06)
    assert place(coin.points([0.2])) == (0.2, np.inf)
    assert place(coin.reference("Haldane")) is None


@pytest.mark.parametrize("tolerance", [0.5, 0.05, 0.0101, 0.0013])
@pytest.mark.parametrize("shapes", [[(2, 2), (1, 1), (20, 20)], [(1, 3), (130, 70)]], ids=str)
def test_agreement_size_against_trying_every_n(shapes, tolerance):
    n = np.arange(1, 100_000)
    gap = np.ptp([(a + 0.7 * n) / (a + b + n) for a, b in shapes], axis=0)
    expected = n[gap > tolerance].max(initial=0) + 1
    priors = [beta(*pair) for pair in shapes]
    assert sensitivity.Agreement.of(priors, FOURTEEN, 0).size(tolerance) == expected


def test_a_point_away_from_the_data_never_agrees():
    assert (
        sensitivity.Agreement.of([beta(1, 1), coin.points([0.5])], FOURTEEN, 0).size(0.01) is None
    )


def test_disagreement_of_other_kinds_between_whole_counts():
    n = np.array([1.5, 7, 33.3, 400])
    likelihood = GRID ** (0.7 * n[:, None]) * (1 - GRID) ** (0.3 * n[:, None])
    shapes = {
        bv.mix([beta(2, 9), beta(3, 1)], [3, 1]): 3 * stats.beta.pdf(GRID, 2, 9) + 3 * GRID**2,
        beta(2, 2).truncate(high=0.5): GRID * (1 - GRID) * (GRID < 0.5),
        coin.free_form([0, 1], [1, 3]): 1 + 2 * GRID,
    }
    for prior, heights in shapes.items():
        mean = likelihood @ (heights * GRID) / (likelihood @ heights)
        found = sensitivity.disagreement([prior, beta(1, 1)], FOURTEEN, 0, n)
        np.testing.assert_allclose(found, abs(mean - (1 + 0.7 * n) / (2 + n)), atol=1e-5)


def test_power_scaling_against_closed_forms():
    scaling, p = sensitivity.power_scaling(beta(3, 8), FOURTEEN, 0), sensitivity.POWERS[:, None]
    levels = [0.16, 0.5, 0.84]
    np.testing.assert_allclose(scaling.prior, stats.beta.ppf(levels, 2 * p + 15, 7 * p + 7))
    np.testing.assert_allclose(scaling.likelihood, stats.beta.ppf(levels, 3 + 14 * p, 8 + 6 * p))


def test_power_scaling_of_a_drawn_prior_against_a_grid():
    scaling = sensitivity.power_scaling(coin.free_form([0, 1], [5, 0]), FOURTEEN, 0)
    for power, found in zip([0.5, 1, 2], scaling.prior, strict=True):
        cdf = np.cumsum((1 - GRID) ** (power + 6) * GRID**14)
        assert found == pytest.approx(np.interp([0.16, 0.5, 0.84], cdf / cdf[-1], GRID), abs=1e-4)


@pytest.mark.parametrize(
    ("shapes", "words"),
    [((5, 45), "conflict"), ((140, 60), "weak data"), ((1, 1), "weak prior")],
)
def test_power_scaling_tells_conflict_from_weak_data(shapes, words):
    assert words == sensitivity.power_scaling(beta(*shapes), FOURTEEN, 0).verdict


@pytest.mark.parametrize("shape", [0.1, 0.001])
def test_a_prior_that_agrees_with_the_data_is_not_in_conflict_however_much_it_matters(shape):
    scaling = sensitivity.power_scaling(beta(shape, shape), coin.rows(0, trials=20).pooled(), 0)
    assert scaling.verdict != "conflict"
    assert scaling.sd == pytest.approx(stats.beta.std(shape, shape + 20))


def test_powers_report_a_conflict_that_they_cannot_move():
    half = coin.rows(50, trials=100).pooled()
    for prior in bv.mix([beta(30, 3), beta(3, 30)]), coin.free_form([0, 0.1, 0.2], [0, 1, 0]):
        assert sensitivity.power_scaling(prior, half, 0).verdict == "conflict"


def test_powers_of_a_point_show_nothing():
    with pytest.raises(NoAnswerError):
        sensitivity.power_scaling(coin.points([0.5]), FOURTEEN, 0)
