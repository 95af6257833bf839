"""Expected losses, against quadrature and sums."""

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.decisions import LinearLoss, SquaredLoss, TwoActions

coin = bv.Binomial()
POSTERIOR, EXACT = coin.prior(alpha=16, beta=8).marginal(), stats.beta(16, 8)


@pytest.mark.parametrize(
    ("loss", "cost", "best"),
    [
        (SquaredLoss(), lambda gap: gap**2, 2 / 3),
        (LinearLoss(), abs, EXACT.median()),
        (LinearLoss(3), lambda gap: max(gap, -3 * gap), 0.734),
    ],
)
def test_the_best_estimate_has_the_least_expected_loss(loss, cost, best):
    assert loss.best(POSTERIOR) == pytest.approx(best, abs=5e-4)
    grid = np.linspace(0, 1, 1001)
    losses = loss.expected(POSTERIOR, grid)
    assert grid[losses.argmin()] == pytest.approx(best, abs=1e-3)
    for i in 0, 500, 734:
        assert losses[i] == pytest.approx(EXACT.expect(lambda x, i=i: cost(grid[i] - x)), rel=5e-4)


def test_the_expected_loss_of_a_table_of_points_is_a_sum():
    points = coin.points([0.2, 0.5, 0.9], [1, 2, 1]).marginal()
    assert LinearLoss(2).expected(points, np.array([0.4])) == pytest.approx([0.05 + 0.1 + 0.25])


def test_heavy_tails_make_every_estimate_infinitely_bad():
    heavy = bv.NormalVariance(mean=0).prior(shape=1.5, scale=1).marginal()
    with pytest.raises(NoAnswerError, match="no finite variance"):
        SquaredLoss().expected(heavy, np.ones(1))
    expected = stats.invgamma(1.5).expect(lambda x: abs(x - 1))
    assert LinearLoss().expected(heavy, np.ones(1)) == pytest.approx([expected], rel=2e-3)


def test_two_actions():
    choice = TwoActions(0.3, cost_of_acting_wrongly=1, cost_of_not_acting=4)
    assert (choice.threshold, choice.loss_if_acting, choice.loss_if_not) == (0.2, 0.7, 1.2)
    assert choice.value_of_knowing == 0.7
