"""A person's data start from the reference prior, and no prior is fitted to them unasked."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz.scenario import Scenario, starting
from bayesviz.scenario.data import NO_DATA
from bayesviz.work import edits
from tests.work.doing import (
    HEIGHTS,
    HEIGHTS_FILE,
    add,
    change,
    choose,
    edit,
    give,
    mean,
    now,
    set_prior,
    spec,
    start,
    turn,
)

WEIGHTS = "70.4 65.2 81.9 58.3 76.2"


def typed(model, values):
    return Scenario.for_own_data(model, {"source": "typed", "values": np.asarray(values)})


@pytest.mark.parametrize("example", [None, "michelson", "newcomb"])
@pytest.mark.parametrize("raw", [HEIGHTS, HEIGHTS_FILE], ids=["typed", "uploaded"])
def test_an_examples_priors_constants_and_words_give_way_to_own_data(raw, example):
    history = give(start(example), raw)
    assert mean(history) == pytest.approx(171.1)
    assert [(prior.name, prior.stated) for prior in now(history).priors] == [("Reference", False)]
    assert set(now(history).nouns.values()) <= {"height", "cm"}
    assert now(choose(history, "normal-mean")).model.sd == pytest.approx(8.0, abs=0.1)


@pytest.mark.parametrize("n", [3, 5, 50])
@pytest.mark.parametrize(("centre", "spread"), [(171, 8), (-4e-7, 1e-8), (1e9, 3)])
def test_the_intervals_are_students_and_least_squares(n, centre, spread):
    x, y = np.random.RandomState(n).normal(centre, spread, (2, n))
    line = typed(bv.Regression(), np.column_stack([x, y]))
    error = stats.linregress(x - centre, y - centre).stderr
    widths = [np.ptp(s.posterior.marginal(s.j).interval()) for s in (typed(bv.Normal(), y), line)]
    halves = [stats.sem(y) * stats.t.ppf(0.975, n - 1), error * stats.t.ppf(0.975, n - 2)]
    assert widths == pytest.approx(2 * np.array(halves), rel=1e-5)


def test_a_far_group_does_not_widen_the_others_interval():
    first = [4.1, 5.2, 3.9, 4.4, 4.8]
    history = give(start(), "A: 4.1 5.2 3.9 4.4 4.8\nB: 14.1 15.2 13.9 14.9 14.3")
    student = stats.t.interval(0.95, 4, np.mean(first), stats.sem(first))
    assert now(history).with_group(0).posterior.marginal().interval() == pytest.approx(student)


def test_what_a_person_set_is_kept_for_new_data_and_the_demonstration_is_not():
    history = set_prior(choose(start(), "normal-mean"), mean=0, sd=2)
    edit(history, lambda scenario: scenario.with_constants({"sd": 3}))
    scenario = now(give(history, HEIGHTS_FILE))
    assert [prior.belief.hyperparameters for prior in scenario.priors] == [{"mean": 0, "sd": 2}]
    assert (scenario.model.sd, scenario.prior.stated) == (3, True)


def test_no_change_of_data_moves_a_prior():
    history = choose(start(), "normal-mean")
    before = spec(history)["priors"]
    far = {"source": "summary", "values": {"n": 10, "mean": 171.1, "sd": 8}}
    edit(turn(history, "summary"), lambda scenario: scenario.with_data(far))
    add(change(history, edits.without_data), 5000)
    assert spec(history)["priors"] == before


@pytest.mark.parametrize("raw", [HEIGHTS, HEIGHTS_FILE.decode()], ids=["written", "header"])
def test_words_stay_through_a_correction_or_another_model_but_not_for_other_data(raw):
    words = {"quantity": "height", "unit": "cm", "story": "Our class"}
    history = edit(give(start(), raw), lambda scenario: scenario.with_nouns(words))
    assert now(give(history, raw.replace("180", "181"))).nouns == words
    assert now(choose(history, "exponential")).nouns == words
    assert now(give(history, WEIGHTS)).nouns == {}


@pytest.mark.parametrize(("model", "kept"), [("normal-mean", True), ("exponential", False)])
def test_the_unknown_keeps_its_name_while_it_is_the_same_thing(model, kept):
    history = edit(give(start(), HEIGHTS), lambda s: s.with_nouns({"parameter": "typical height"}))
    assert (now(choose(history, model)).words.name(0) == "typical height") == kept


def test_the_data_choose_the_model_until_somebody_does():
    history = give(give(start(), HEIGHTS), "H T T H")
    assert now(history).model.id == "binomial"
    give(choose(history, "binomial"), HEIGHTS)
    assert (now(history).model.id, history.document.pending.content.unpacked()) == (
        "binomial",
        HEIGHTS,
    )


def test_a_second_study_gives_the_answer_of_all_the_data():
    whole = give(start(), f"{HEIGHTS}, 150.5, 191.5")
    history = give(change(give(start(), HEIGHTS), edits.second_study), "150.5 191.5")
    assert now(history).prior.stated
    together, in_turn = (now(each).posterior.marginal().interval() for each in (whole, history))
    assert in_turn == pytest.approx(together)


def test_a_simulation_with_no_data_to_go_by_takes_the_priors_scale():
    history = set_prior(give(start(), HEIGHTS), mean=170, kappa=1, shape=3, scale=100)
    assert now(turn(change(history, edits.without_data), "simulated")).data.truth[0] == 170


RANGES = {
    "binomial": [(0.2, 0.6)],
    "geometric": [(0.01, 0.1)],
    "poisson": [(0.5, 40)],
    "exponential": [(0.001, 0.01)],
    "normal-mean": [(-5e6, 3e6)],
    "normal-variance": [(4, 400)],
    "normal": [(150, 190), (9, 225)],
    "multinomial": [(0.1, 0.3)],
}


@pytest.mark.parametrize("name", RANGES)
def test_a_believed_range_gets_95_percent_whatever_the_data(name):
    model, ranges = bv.MODELS[name].starter(), dict(enumerate(RANGES[name]))
    assert starting.parameters_to_ask(model, 0) == list(ranges)
    simulated = Scenario.for_model(model).with_reference_prior()
    priors = [
        s.with_believed_ranges(ranges).prior for s in (simulated, simulated.with_data(NO_DATA))
    ]
    assert priors[0].spec == priors[1].spec
    assert priors[0].stated
    for j, ends in ranges.items():
        assert priors[0].belief.marginal(j).interval(0.95) == pytest.approx(ends, rel=1e-4)


@pytest.mark.parametrize("j", range(3))
def test_a_lines_first_range_is_its_height_among_the_x_values(j):
    scenario = replace(typed(bv.Regression(), [[2010, 3], [2015, 9], [2020, 8]]), j=j)
    belief = scenario.with_believed_ranges({0: (0, 20), 1: (-1, 3), 2: (1, 100)}).prior.belief
    assert belief.marginal("slope").interval(0.95) == pytest.approx((-1, 3))
    assert belief.marginal(2).interval(0.95) == pytest.approx((1, 100), rel=1e-4)
    height = belief.distribution
    scale = np.sqrt(height.scale / height.shape / height.kappa)
    assert height.centre == pytest.approx(2015, abs=5)
    assert stats.t.interval(0.95, 2 * height.shape, height.height, scale) == pytest.approx(
        (0, 20), abs=1e-6
    )


def test_a_multivariate_normals_other_ranges_give_their_centres():
    scenario = replace(Scenario.from_example("penguins"), j=1)
    ranges = {0: (30, 60), 1: (10, 24), 2: (1, 100), 3: (0.25, 4)}
    belief = scenario.with_believed_ranges(ranges).prior.belief
    found = [belief.marginal(j).interval(0.95) for j in ranges]
    assert (*found[1], *found[2]) == pytest.approx((10, 24, 1, 100), rel=1e-4)
    assert (np.mean(found[0]), np.prod(found[3])) == pytest.approx((45, 1), rel=1e-4)


@pytest.mark.parametrize("name", bv.MODELS)
def test_illustrative_priors_lie_on_both_sides_and_are_not_stated(name):
    start = Scenario.for_model(bv.MODELS[name].starter()).with_reference_prior()
    for j in range(len(start.model.parameters)):
        _, low, high = replace(start, j=j).with_illustrative_priors().priors
        assert low.belief.marginal(j).mean() < start.typical[j] < high.belief.marginal(j).mean()
        assert (low.stated, high.stated) == (False, False)


def test_a_prior_is_stated_by_editing_its_numbers_only():
    fitted = Scenario.for_model(bv.Poisson(), {"source": "typed", "values": [3, 5]})
    respelt = fitted.prior.spec | {"spelling": "Mean and strength"}
    assert not fitted.with_prior(name="Mine", prior=respelt).with_another_prior().prior.stated
    assert fitted.with_prior(
        prior=respelt | {"hyperparameters": {"shape": 9, "rate": 1}}
    ).prior.stated
