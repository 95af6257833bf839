"""A series of posteriors, against closed forms and against one stop at a time."""

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.replay import Playback, Replay
from bayesviz.scenario import Scenario
from bayesviz.stats.dataset import Dataset

coin = bv.Binomial()


def flips(*values, **sizes):
    return Dataset.of_rows(coin, coin.rows(values, **sizes))


def test_a_surprise_can_widen_the_interval():
    playback = Playback.whole(coin.prior(alpha=1, beta=10), flips(1, 0), 0)
    assert playback.posterior.std()[:2] == pytest.approx([0.083, 0.103], abs=5e-4)
    assert playback.widening.tolist() == [0, 1, -1]


def test_a_series_has_no_interval_until_it_is_proper():
    haldane = coin.reference("Haldane")
    replay = Replay(haldane, flips(1, 1, 0, 1).running, 0)
    assert replay.first == 3
    expected = stats.beta.ppf([[0.025], [0.975]], [0, 0, 0, 2, 3], 1)
    np.testing.assert_allclose(replay.interval, expected)
    with pytest.raises(NoAnswerError, match="improper"):
        Playback.whole(haldane, flips(1, 1), 0)
    with pytest.raises(NoAnswerError, match="impossible"):
        Playback.whole(coin.points([1]), flips(1, 0), 0)


def test_other_orders_take_other_paths_to_the_batch_posterior():
    coal = Scenario.from_example("coal")
    playback = Playback.whole(coal.prior.belief, coal.data, 0, orders=4)
    real, others = playback.replay.median, np.array(playback.others)
    assert real[40] > others[:, 40].max() + 0.5
    assert [real[-1], *others[:, -1]] == pytest.approx([stats.gamma.median(193, scale=1 / 113)] * 5)


def test_what_the_steps_of_a_long_series_add_makes_up_the_data():
    model = bv.Poisson()
    data = Dataset.of_rows(model, model.rows(np.arange(1000)))
    news = Playback.whole(model.prior(shape=1, rate=1), data, 0).news
    assert [step.sum for step in news[:4]] == [0, 0, 1, 2]
    assert (sum(step.count for step in news), sum(step.sum for step in news)) == (1000, 499_500)


def test_a_series_of_integrals_keeps_its_ends():
    newcomb = Scenario.from_example("newcomb")
    prior = newcomb.prior.belief.truncate(low=0)
    playback = Playback.whole(prior, newcomb.data, 0)
    assert (len(playback.seen), playback.seen[0], playback.seen[-1]) == (25, 0, 66)
    assert sum(step.weight for step in playback.news) == 66
    assert playback.skips_steps(newcomb.data)


def test_the_endings_of_data_of_different_lengths_are_worked_out_together():
    datasets = [flips(1, 0), flips(1, 1, 1, 0, 1), flips(0, *[1] * 99)]
    playback = Playback.ending(coin.reference("Haldane"), datasets, 0, orders=1)
    assert playback.replay.median[-1] == pytest.approx(stats.beta.median([1, 4, 99], 1))
    assert playback.others[0][-1] == pytest.approx(playback.replay.median[-1])
    assert playback.replay.median[-2] == pytest.approx(
        stats.beta.median([0, 3, 98], 1), nan_ok=True
    )
    assert [step.sum for step in playback.news] == [0, 1, 1]
