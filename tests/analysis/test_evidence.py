"""Bayes factors, against ratios of beta functions and against each other."""

import math

import numpy as np
import pytest
from numpy.random import RandomState
from scipy import special, stats

import bayesviz as bv
from bayesviz.analysis import evidence
from bayesviz.scenario import Scenario
from bayesviz.stats.dataset import Dataset
from tests.stats.cases import every_model, lopsided, observations

coin = bv.Binomial()
fair, flat = coin.points([0.5]), coin.prior(alpha=1, beta=1)
chapter = Scenario.from_example("chapter")


@pytest.mark.parametrize(("shape", "factor"), [(2, 1.60), (0.001, 0.0032)])
def test_a_vague_prior_is_not_harmless(shape, factor):
    log = evidence.log_factors(coin.prior(alpha=shape, beta=shape), fair, chapter.data.summary)
    assert math.exp(log) == pytest.approx(factor, rel=0.01)


def test_predictions_multiply_to_the_sequences_evidence_not_the_counts():
    count = math.exp(chapter.prior.belief.log_evidence_of(chapter.data.summary))
    sequence = math.exp(chapter.prior.belief.log_evidence_of(chapter.data.running)[-1])
    assert (count, sequence) == pytest.approx((0.0593, 1.53e-6), rel=2e-3)
    assert count / sequence == pytest.approx(math.comb(20, 14))
    assert "count" in evidence.evidence_of(chapter.data)
    assert "in this order" in evidence.evidence_of(Dataset.of_rows(coin, chapter.data.rows))


def test_a_density_can_exceed_one():
    model = bv.NormalMean(sd=0.01)
    data = Dataset.of_rows(model, model.rows([0]))
    assert model.prior(mean=0, sd=0.01).log_evidence_of(data.summary) > 0
    assert "density" in evidence.evidence_of(data)


def test_evidence_needs_prior_probabilities_to_become_one():
    contest = evidence.Contest.of(np.log([0.3, 0.1, 0.5]) - 1e6, [1, 9, 0])
    assert contest.after == pytest.approx([0.25, 0.75, 0])
    assert (list(contest.ranking), list(contest.settled)) == ([2, 0, 1], [False, False, True])
    assert np.isnan(evidence.Contest.of([-np.inf, -1], [1, 0]).after).all()


def test_a_contest_takes_a_batch_of_weights():
    contest = evidence.Contest.of(np.log([0.2, 0.1]), [np.array([0, 1, 3]), 1])
    assert contest.after[0] == pytest.approx([0, 2 / 3, 6 / 7])


@every_model
def test_savage_dickey_is_the_ratio_of_evidences(model):
    like, s = lopsided(model), model.rows(observations(model)).pooled()
    for j in range(len(model.parameters)):
        null, strengths = like.marginal(j).ppf(0.4), np.array([3.0, 50.0])
        found = evidence.log_factor_by_strength(like, s, j, null, strengths)
        for strength, log in zip(strengths, found, strict=True):
            prior = like.with_mean(j, null, strength)
            sides = evidence.hypotheses(prior, j, null)
            assert log == pytest.approx(evidence.log_factors(sides["="], prior, s), abs=1e-7)
            below = prior.marginal(j).cdf(null)
            low, high = (math.exp(evidence.log_factors(sides[side], prior, s)) for side in "<≥")
            assert below * low + (1 - below) * high == pytest.approx(1)


@pytest.mark.parametrize(
    ("prior", "room"),
    [
        (flat.truncate(low=0.6), "≥"),
        (flat.truncate(0.5, 1), "=≥"),
        (flat.truncate(0, 0.5), "=<"),
        (bv.mix([flat.truncate(0.5, 1), flat.truncate(0.7, 1)]), "=≥"),
        (coin.free_form([0, 0.5, 1], [0, 0, 1]), "≥"),
        (coin.points([0.5, 0.7]), "=≥"),
        (coin.points([0.3, 0.5]), "=<≥"),
    ],
)
def test_a_side_without_probability_is_no_hypothesis(prior, room):
    assert set(evidence.hypotheses(prior, 0, 0.5)) == set(room)


def test_one_side_against_the_other():
    sides = evidence.hypotheses(coin.prior(alpha=4, beta=6), 0, 0.2)
    log = evidence.log_factors(sides["<"], sides["≥"], coin.rows(14, trials=100).pooled())
    before, after = stats.beta(4, 6), stats.beta(18, 92)
    odds = after.cdf(0.2) / after.sf(0.2) / (before.cdf(0.2) / before.sf(0.2))
    assert math.exp(log) == pytest.approx(odds) == pytest.approx(60.02, abs=0.005)


def test_a_spike_at_the_null_belongs_to_one_side_only():
    sides = evidence.hypotheses(coin.points([0.3, 0.5]), 0, 0.5)
    log = evidence.log_factors(sides["<"], sides["≥"], chapter.data.summary)
    assert math.exp(log) == pytest.approx(0.3**14 * 0.7**6 / 0.5**20)


def test_lindleys_paradox():
    s = Scenario.from_example("lindley").data.summary
    assert stats.binomtest(49_581, 98_451).pvalue < 0.05
    factor = stats.binom.pmf(49_581, 98_451, 0.5) * 98_452
    assert math.exp(evidence.log_factors(fair, flat, s)) == pytest.approx(factor)
    vaguer, uniform, near = evidence.log_factor_by_strength(
        flat, s, 0, 0.5, np.array([0.1, 2, 2e4])
    )
    assert vaguer > uniform == pytest.approx(math.log(factor))
    assert near < 0 < uniform


@pytest.mark.parametrize(("chance", "threshold"), [(0.8, 10), (0.5, 30), (0.54, 100), (0.5, 1e6)])
def test_first_crossing_against_looking_at_every_flip(chance, threshold):
    flips = RandomState(2).binomial(1, chance, 6000)
    n, y = np.arange(1, 6001), flips.cumsum()
    logs = special.betaln(1 + y, 1 + n - y) + n * math.log(2)
    crossed = np.flatnonzero(abs(logs) >= math.log(threshold))[:1]
    found = evidence.first_crossing(flat, fair, Dataset.of_rows(coin, coin.rows(flips)), threshold)
    expected = [evidence.Crossing(n[i], logs[i] > 0, True) for i in crossed]
    assert [found] == (expected or [evidence.Crossing(None, False, True)])


def test_a_crossing_seen_only_at_a_step_is_not_called_exact():
    flips = np.append(np.tile([0, 1], evidence.EVERY_ROW_UP_TO // 2), np.ones(5000))
    found = evidence.first_crossing(flat, fair, Dataset.of_rows(coin, coin.rows(flips)), 1e4)
    assert (found.n > evidence.EVERY_ROW_UP_TO, found.exact) == (True, False)


def test_a_numerical_prior_is_checked_only_at_the_steps_of_a_long_series():
    data = Dataset.of_rows(coin, coin.rows(np.tile([0, 1], 1000)))
    found = evidence.first_crossing(flat.truncate(0.1, 0.9), fair, data, 1e4)
    assert found == evidence.Crossing(None, False, False)


def test_a_refutation_crosses_at_once():
    data = Dataset.of_rows(coin, coin.rows([1, 1, 0, 1]))
    found = evidence.first_crossing(coin.points([1]), flat, data, 100)
    assert found == evidence.Crossing(3, False, True)


@pytest.mark.parametrize(
    ("factor", "word"),
    [(2, "anecdotal"), (1 / 20, "strong"), (31, "very strong"), (101, "extreme")],
)
def test_grades(factor, word):
    assert evidence.grade(math.log(factor)) == word


def test_each_one_step_prediction():
    running = coin.rows([1, 0, 1]).running()
    for prior, given in (flat, [1 / 2, 1 / 3, 1 / 2]), (coin.points([1]), [1, 0, 0]):
        found = evidence.log_predictions(prior.log_evidence_of(running))
        assert np.exp(found) == pytest.approx(given)
