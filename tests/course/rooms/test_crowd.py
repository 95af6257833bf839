"""The class's batch, against one belief at a time."""

import base64
import csv
import io

import numpy as np
import pytest

import bayesviz as bv
from bayesviz.course.rooms import phones
from bayesviz.course.rooms.pictures import class_picture, nearest_student
from bayesviz.course.rooms.results import data_csv, results_of, students_csv
from bayesviz.course.rooms.topic import (
    KNOTS,
    MEANS,
    STRENGTHS,
    DraggedPrior,
    DrawnPrior,
    Observation,
    Topic,
)
from bayesviz.scenario import Scenario
from tests.course.rooms.classes import HEAD, LOW_ONLY, TAIL, a_class, varied_priors

ONE_UNKNOWN = [name for name, m in bv.MODELS.items() if len(m.starter().parameters) == 1]
FLAT = DrawnPrior((50,) * KNOTS)


def topic_of(name):
    if name in bv.MODELS:
        return Topic.of(Scenario.for_model(bv.MODELS[name].starter()))
    return Topic.of(Scenario.from_example(name))


@pytest.mark.parametrize("name", [*ONE_UNKNOWN, "placenta", "horse-kicks", "michelson-spread"])
@pytest.mark.parametrize("count", [0, 1, 1000])
def test_each_student_gets_what_their_own_belief_would(name, count):
    topic, priors = topic_of(name), [*varied_priors(4), LOW_ONLY]
    room = a_class(priors, topic.supply[:count], topic)
    now, beliefs = results_of(room).last, [room.setting.belief(prior) for prior in priors]
    for i, prior in enumerate(beliefs):
        posterior = prior.absorb(now.seen)
        distribution = posterior.marginal()
        assert now.log_evidence[i] == pytest.approx(prior.log_evidence_of(now.seen), abs=1e-5)
        assert now.mean[i] == pytest.approx(distribution.mean(), abs=1e-4 * distribution.std())
        assert now.sd[i] == pytest.approx(distribution.std(), rel=1e-4)
        inside = now.x[:, i] > distribution.support[0]
        close = {"rel": 1e-4, "abs": 1e-9 / distribution.std()}
        assert now.density[inside, i] == pytest.approx(distribution.pdf(now.x[inside, i]), **close)
        chance = posterior.predictive().sf(now.threshold)
        assert now.chance_above[i] == pytest.approx(chance, abs=1e-4)
    whole, (x, density) = bv.mix(beliefs).absorb(now.seen), now.average
    assert now.weight == pytest.approx(whole.weights, abs=1e-5)
    assert now.average_moments[1] == pytest.approx(whole.marginal().std(), rel=1e-4)
    assert density[1:-1] == pytest.approx(whole.marginal().pdf(x[1:-1]), **close)
    assert len(class_picture(room).tables["crowd"]) >= 1
    assert all(len(phones.screen(room, i).plot.ticks) > 1 for i in range(len(priors)))


def test_a_flat_prior_gives_laplaces_rule_and_ties_share_a_rank():
    room = a_class(
        [FLAT, DraggedPrior(0, 13), DraggedPrior(MEANS // 2, 0)], [HEAD] * 14 + [TAIL] * 6
    )
    now = results_of(room).last
    assert now.chance_above[[0, 2]] == pytest.approx(15 / 22)
    assert now.rank.tolist() == [1, 3, 1]
    assert phones.screen(room, 2).numbers == [
        ("Your rank", "1 of 3"),
        ("Your mean", "0.682"),
        ("Your chance of a head next", "68.2%"),
    ]


def test_whoever_ruled_out_the_truth_never_recovers():
    room = a_class([LOW_ONLY, DraggedPrior(5, 9), FLAT], [Observation(7e5, 1e6)])
    results = results_of(room)
    first, last = results.first, results.last
    assert not first.ruled_out.any()
    assert last.ruled_out.tolist() == [True, False, False]
    assert last.mean == pytest.approx([0.25, 0.7, 0.7], abs=1e-4)
    assert "No amount of data" in phones.screen(room, 0).warning
    assert "Ruled it out" in [row["text"] for row in class_picture(room).records("labels")]
    assert "Ruled it out" not in [row["text"] for row in class_picture(room).records("labels", 0)]


@pytest.mark.parametrize("name", ["michelson", "aircon", "coal", "michelson-spread"])
def test_a_wild_observation_stays_on_the_chart(name):
    room = a_class(varied_priors(4), [Observation(1e9)], topic_of(name))
    results = results_of(room)
    assert results.axis.low <= results.last.average_moments[0] <= results.axis.high
    assert np.isfinite(results.last.weight).all()
    assert class_picture(room).records("curves")
    assert "nan" not in str(phones.screen(room, 0))


def test_a_new_observation_works_out_one_more_step_and_a_replay_is_bounded():
    room = a_class(varied_priors(200), [HEAD, TAIL] * 3)
    before = results_of(room).last
    assert results_of(room.observed([HEAD])).after(6) is before
    steps = results_of(room.observed([HEAD] * 994)).steps
    assert (steps[:2], steps[-1]) == ([0, 1], 1000)
    assert len(steps) <= 25


def test_a_prior_that_is_level_at_an_end_is_drawn_with_no_wall():
    room = a_class([DraggedPrior(39, 2)])
    assert room.setting.belief(room.entrants[0]).hyperparameters == pytest.approx(
        {"alpha": 4, "beta": 1}
    )
    assert results_of(room).last.density.max() == pytest.approx(4, rel=0.01)


def test_a_student_who_ruled_out_the_truth_does_not_flatten_the_others():
    room = a_class([LOW_ONLY, DraggedPrior(24, 2), DraggedPrior(30, 3)], [Observation(150, 200)])
    assert class_picture(room).axes["y"].high < 1.5 * results_of(room).last.density[:, 1].max()


def test_a_click_finds_the_nearest_curve():
    room = a_class([DraggedPrior(9, 9), DraggedPrior(39, 9)])
    assert [nearest_student(room, x, 6) for x in (0.2, 0.8)] == [0, 1]


@pytest.mark.parametrize("name", ONE_UNKNOWN)
def test_the_curve_under_a_finger_is_the_prior_that_is_sent(name):
    setting = a_class([], topic=topic_of(name)).setting
    points = np.frombuffer(base64.b64decode(phones.offer(setting)["points"]), np.uint8)
    x, height = points.reshape(MEANS, STRENGTHS, -1, 2)[30, 6].T
    prior = setting.belief(DraggedPrior(30, 6)).marginal()
    density = prior.pdf(setting.axis.at(x / 255))
    assert height / 170 == pytest.approx(density / density.max(), abs=0.004)
    assert prior.mean() == pytest.approx(setting.axis.at(31 / 50))


def test_the_results_as_csv():
    room = a_class([LOW_ONLY, DraggedPrior(MEANS // 2, 4)], [HEAD, HEAD, Observation(6, 10)])
    best, worst = csv.DictReader(io.StringIO(students_csv(room).decode("utf-8-sig")))
    assert (best["rank"], best["name"], best["given_by"]) == ("1", room.name(1), "dragging")
    assert float(best["posterior_mean"]) == pytest.approx(13 / 22)
    evidence = bv.Binomial().prior(alpha=5, beta=5).log_evidence([1, 1, 6], trials=[1, 1, 10])
    assert float(best["log_evidence"]) == pytest.approx(evidence)
    assert (worst["ruled_out"], worst["heights"][:7]) == ("True", "100 100")
    lines = data_csv(room).decode("utf-8-sig").splitlines()
    assert lines[::3] == ["value,trials,from", "6,10,the lecturer"]
