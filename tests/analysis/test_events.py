"""Discrete Bayes, against published figures, fractions and simulation."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.events import Screening, ScreeningResults, refine, weigh


def test_the_classic_screening_question():
    # One in a thousand is ill, and 5% of the healthy test positive: about 1 in 51.
    test = Screening(0.001, 1, 0.95)
    assert test.people == ScreeningResults(missed=0, found=1, false_alarms=50, cleared=949)
    assert test.ill_given(positive=True) == pytest.approx(100 / 5095)
    assert test.rounded
    assert not Screening(0.02, 0.9, 0.95).rounded


@pytest.mark.parametrize(("first", "second"), list(product([True, False], repeat=2)))
def test_two_tests_match_simulated_patients(first, second):
    rng = np.random.RandomState(0)
    ill = rng.random_sample(400_000) < 0.2
    results = rng.random_sample((2, len(ill))) < np.where(ill, 0.8, 0.3)
    among = ill[(results[0] == first) & (results[1] == second)]
    answer = Screening(0.2, 0.8, 0.7).after(first).ill_given(second)
    assert answer == pytest.approx(among.mean(), abs=0.006)


def test_whole_people_add_up_and_stay_near_their_shares():
    for setting in product([0, 0.0005, 0.0137, 0.5, 0.9995, 1], repeat=3):
        test = Screening(*setting)
        people, shares = (np.array([*vars(g).values()]) for g in (test.people, test.shares))
        assert people.sum() == 1000
        assert people.min() >= 0
        assert abs(people - 1000 * shares).max() <= 1


def test_an_impossible_result_has_no_posterior():
    assert Screening(0, 0.9, 1).ill_given(positive=True) is None
    with pytest.raises(NoAnswerError, match="nobody tests positive"):
        Screening(0, 0.9, 1).after(positive=True)


def test_the_table_solves_monty_hall():
    weighing = weigh([1, 1, 1], [0.5, 1, 0])
    assert np.exp(weighing.log_posterior) == pytest.approx([1 / 3, 2 / 3, 0])
    assert np.exp(weighing.log_evidence) == pytest.approx(0.5)


def test_tiny_products_keep_their_ratio():
    weighing = weigh([1, 1e-200, 3e-200], [0, 1e-200, 1e-200])
    assert np.exp(weighing.log_posterior) == pytest.approx([0, 0.25, 0.75])


@pytest.mark.parametrize(("priors", "likelihoods"), [([0, 0], [1, 1]), ([1, 0], [0, 1])])
def test_a_table_of_zeros_is_explained(priors, likelihoods):
    with pytest.raises(NoAnswerError, match="is 0"):
        weigh(priors, likelihoods)


def test_the_grid_becomes_the_density():
    grids, limit = refine(14, 6)
    assert grids[0].posterior[1] == pytest.approx(3**8 / (1 + 3**8))
    assert grids[-1].density == pytest.approx(stats.beta(15, 7).pdf(grids[-1].values), abs=1e-6)
    assert grids[-1].mean == pytest.approx(limit.mean())
