"""Marking, against SciPy's distributions."""

import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import special, stats

from bayesviz.course.lectures import (
    ChoiceQuestion,
    Lecture,
    NumberQuestion,
    SketchQuestion,
    Step,
    files,
)
from bayesviz.course.lectures.measures import measure
from bayesviz.course.lectures.proofreading import slips
from bayesviz.course.lectures.sketches import POINTS, SketchTarget
from bayesviz.course.lectures.subject import data_in_words
from bayesviz.scenario import Scenario
from bayesviz.scenario.links import Saved

TEST = {"prevalence": 0.02, "sensitivity": 0.9, "specificity": 0.95}
COIN, TRUTH = Saved(Scenario.from_example("chapter"), "update", TEST), stats.beta(16, 8)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("posterior mean", 2 / 3),
        ("Posterior  median", TRUTH.median()),
        ("posterior sd", TRUTH.std()),
        ("posterior quantile 0.025", TRUTH.ppf(0.025)),
        ("posterior above 1/2", TRUTH.sf(0.5)),
        ("prior below 0.2", stats.beta(2, 2).cdf(0.2)),
        ("next above 0", 2 / 3),
        ("next below 1", 1 / 3),
        ("bayes factor against Flat", special.beta(16, 8) * 6 / special.beta(15, 7)),
        ("ill given positive", 18 / 67),
    ],
)
def test_a_measure_is_what_it_names(name, value):
    assert measure(name, COIN).value == pytest.approx(value)


@pytest.mark.parametrize(("controls", "x"), [({"at": 9}, 9), ({}, 31), ({"at": "far"}, 31)])
def test_a_lines_next_observation_is_at_the_steps_x(controls, x):
    cars = Scenario.from_example("cars")
    intercept, slope = cars.posterior.hyperparameters["mean"]
    found = measure("next mean", Saved(cars, "predictive", controls))
    assert found.value == pytest.approx(intercept + slope * x)


def test_the_next_observation_is_a_value_whichever_parameter_is_shown():
    of_variance = replace(Scenario.from_example("newcomb"), j=1)
    found = measure("next median", Saved(of_variance, "update", {}))
    assert found.value == pytest.approx(of_variance.posterior.hyperparameters["mean"])


@pytest.mark.parametrize("step", [{"page": "events"}, {"page": "groups", "scenario": "it"}])
@pytest.mark.parametrize("question", [NumberQuestion("?", "posterior mean"), SketchQuestion("?")])
def test_no_question_is_about_a_posterior_that_the_step_lacks(step, question):
    lecture = Lecture("A", {"it": {"example": "beta-blocker"}}, (Step(title="a", **step),))
    with pytest.raises(ValueError, match="This step"):
        question.solution(lecture.views[0])


def test_a_groups_step_tells_each_ones_data_and_measures_their_difference():
    trial = Scenario.from_example("beta-blocker")
    treated, control = (trial.with_group(at).posterior.marginal().mean() for at in (0, 1))
    for controls, sign in ({}, 1), ({"a": 1}, -1), ({"a": "x", "b": 0}, 1):
        found = measure("difference mean", Saved(trial, "groups", controls))
        assert found.value == pytest.approx(sign * (treated - control))
    assert re.fullmatch(
        r"Treated: 22 .* 680 .*Control: 39 .* 674 .*", data_in_words(Saved(trial, "groups", {}))
    )
    assert data_in_words(Saved(trial, "update", {})).endswith("in all groups together.")


def test_slips_are_found_before_a_lecture_is_given():
    steps = (
        Step(title="a", scenario="it", text=r"{{posterior mean}} and $\frac{{a}}{b}$"),
        Step(title="b", scenario="it", after="{{posterior maen}}"),
        Step(title="c", scenario="it", question=NumberQuestion("?", "bayes factor against Nobody")),
    )
    second, third = slips(Lecture("A", {"it": {"example": "chapter"}}, steps))
    assert second.startswith("Step 2: bayesviz can't work out “posterior maen”")
    assert third.startswith("Step 3: Its question can't be put")
    assert not any(slips(files.named(path.stem)) for path in files.SHIPPED.glob("*.toml"))


def test_a_number_may_be_typed_in_any_usual_way():
    question = NumberQuestion("?", "ill given positive")
    assert all(question.mark(typed, COIN).right for typed in ("27%", "0,27", "18/67", " .26 "))
    assert question.mark("90%", COIN).text == "You said 90%, which is too high."
    for typed, reason in ("27", "% sign"), ("", "is needed"), (None, "is needed"):
        with pytest.raises(ValueError, match=reason):
            question.mark(typed, COIN)


def test_a_place_is_judged_against_the_posteriors_spread():
    light = Saved(Scenario.from_example("michelson"), "update", {})
    question = NumberQuestion("?", "posterior mean")
    assert [question.mark(typed, light).right for typed in ("852", "820")] == [True, False]


def test_a_choice_is_marked_by_its_words():
    question = ChoiceQuestion("?", ("a", "b", "c"), "b")
    assert [question.mark(i, COIN).right for i in range(3)] == [False, True, False]
    with pytest.raises(ValueError, match="Choose one"):
        question.mark(3, COIN)


def sketch(target, density):
    heights = density(np.linspace(target.axis.low, target.axis.high, POINTS))
    return (0.6 * heights / heights.max()).round(2).tolist()


@pytest.mark.parametrize(
    ("shift", "factor", "words"),
    [
        (0, 1, "Right centre, right width."),
        (0, 2, "Right centre, twice too wide."),
        (0, 1 / 3, "Right centre, 3 times too narrow."),
        (0.7, 1, "A little too far right, right width."),
        (-2, 1.5, "Too far left, a little too wide."),
    ],
)
def test_a_sketch_is_told_how_it_differs(shift, factor, words):
    target, truth = (
        SketchTarget.of(Scenario.from_example("horse-kicks")),
        stats.gamma(198, scale=1 / 282),
    )
    guess = stats.norm(truth.median() + shift * truth.std(), factor * truth.std())
    verdict = target.mark(sketch(target, guess.pdf))
    assert verdict.text.startswith(words)
    assert verdict.right == ((shift, factor) == (0, 1))


def test_two_humps_around_the_truth_are_not_right():
    target = SketchTarget.of(COIN.scenario)
    humps = sketch(target, lambda x: sum(stats.norm(at, 0.015).pdf(x) for at in (0.6, 0.73)))
    assert "another shape" in target.mark(humps).text


@pytest.mark.parametrize("entry", [None, [], [0] * POINTS, [np.nan] * POINTS, "abc", {"a": 1}])
def test_no_sketch_gets_no_mark(entry):
    with pytest.raises(ValueError, match="Draw a curve"):
        SketchTarget.of(COIN.scenario).mark(entry)


def test_the_posterior_is_in_the_picture_only_once_revealed():
    target = SketchTarget.of(COIN.scenario)
    for revealed in False, True:
        rows = target.picture([sketch(target, TRUTH.pdf)], revealed).records("curves")
        assert ("Posterior" in {row["series"] for row in rows}) == revealed
