"""Data come first: they choose a model, and what nobody has touched follows their scale."""

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz.scenario import Scenario
from bayesviz.scenario.entry import Entry, with_observations
from bayesviz.work import Brought
from tests.tables.answering import answer, brought
from tests.work.doing import (
    HEIGHTS,
    HEIGHTS_FILE,
    edit,
    give,
    link,
    mean,
    reloaded,
    set_prior,
    spec,
    start,
    turn,
)


@pytest.mark.parametrize("raw", [HEIGHTS, HEIGHTS_FILE], ids=["typed", "uploaded"])
def test_heights_on_the_start_page_give_their_own_mean(raw):
    work = give(start(), raw)
    assert work.study.scenario.model.id == "normal"
    assert mean(work) == pytest.approx(171.1, abs=0.1)
    work.choose_model("normal-mean")
    assert mean(work) == pytest.approx(171.1, abs=0.1)
    assert work.study.scenario.model.sd == pytest.approx(8.0, abs=0.1)


@pytest.mark.parametrize(
    ("raw", "model"),
    [("H T T H", "binomial"), ("3 0 5 2 1", "poisson"), ("red blue red green", "multinomial")],
)
def test_the_data_choose_the_model_until_somebody_does(raw, model):
    work = give(give(start(), HEIGHTS), raw)
    assert work.study.scenario.model.id == model
    work.choose_model(model)
    give(work, "-1.5 2.25 7.125")
    assert work.study.scenario.model.id == model


def test_a_slip_in_an_edit_is_reported_and_changes_no_model():
    work = give(give(start(), "3 0 5 2 1 4"), "3 0 5 2 1 4.5")
    assert "Row 6" in work.study.brought["typed"].entry.problem
    assert work.study.scenario.data.summary.sum == 15


@pytest.mark.parametrize("name", ["normal", "normal-mean"])
@pytest.mark.parametrize(("centre", "spread"), [(171, 8), (-4e-7, 1e-8), (1e9, 3), (0.2, 900)])
def test_untouched_priors_follow_any_scale(name, centre, spread):
    values = np.random.RandomState(1).normal(centre, spread, 12)
    work = start()
    work.choose_model(name)
    give(work, " ".join(map(repr, values.tolist())))
    low, high = work.study.scenario.posterior.marginal().interval(0.95)
    error = values.std(ddof=1) / np.sqrt(12)
    assert mean(work) == pytest.approx(values.mean(), abs=error / 3)
    assert (high - low) / (2 * 1.96 * error) == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize("example", ["michelson", "newcomb"])
def test_an_examples_priors_and_constants_give_way_to_other_data(example):
    work = give(start(example), HEIGHTS)
    assert mean(work) == pytest.approx(171.1, abs=0.1)
    assert work.study.scenario.example is None
    assert not work.study.scenario.nouns


def test_a_corrected_example_keeps_its_priors_and_story():
    work = start("coal")
    before = spec(work)
    turn(work, "typed")
    give(work, " ".join(f"{x:g}" for x in [9, *work.study.scenario.data.given.sum[1:]]))
    assert (spec(work)["priors"], spec(work)["example"]) == (before["priors"], "coal")


def test_what_was_set_is_never_changed():
    work = start()
    work.choose_model("normal-mean")
    set_prior(work, mean=0, sd=1)
    edit(work, lambda scenario: scenario.with_constants({"sd": 3}).with_nouns({"unit": "inch"}))
    scenario = give(work, HEIGHTS_FILE).study.scenario
    assert (scenario.prior.belief.hyperparameters, scenario.model.sd) == ({"mean": 0, "sd": 1}, 3)
    assert scenario.priors[1].belief.marginal().mean() == pytest.approx(171, abs=1)
    assert scenario.nouns == {"quantity": "height", "unit": "inch"}


def test_a_summary_moves_a_starting_prior_only_by_leaving_its_scale():
    work = start()
    work.choose_model("normal-mean")
    turn(work, "summary")
    before = spec(work)["priors"]

    def summary(**values):
        edit(work, lambda scenario: scenario.with_data({"source": "summary", "values": values}))

    summary(n=10, mean=1.5, sd=1)
    assert spec(work)["priors"] == before
    summary(n=10, mean=171.1, sd=8)
    assert (mean(work), work.study.scenario.model.sd) == pytest.approx((171.1, 8), abs=0.1)


@pytest.mark.parametrize("name", bv.MODELS)
@pytest.mark.parametrize("raw", [HEIGHTS, HEIGHTS_FILE, "H T H"], ids=["typed", "file", "flips"])
def test_simulated_data_never_replace_a_persons_own(name, raw):
    work = give(start(), raw)
    before = spec(work)
    work.choose_model(name)
    assert work.study.scenario.model.id == name
    assert work.study.scenario.data.truth is None
    assert work.study.brought[work.study.source].entry.raw == raw
    work.choose_model(before["model"]["id"])
    assert spec(work) == before


@pytest.mark.parametrize(("n", "tolerance"), [(5, 0.2), (10, 0.06), (50, 0.02)])
def test_a_prior_centred_on_the_data_hardly_narrows_their_interval(n, tolerance):
    x, y = np.random.RandomState(n).normal(50, 7, (2, n)).round(2)
    line = stats.linregress(x, y)
    classical = {
        " ".join(map(str, y)): stats.sem(y) * stats.t.ppf(0.975, n - 1),
        "x,y\n" + "\n".join(f"{a},{b}" for a, b in zip(x, y, strict=True)): (
            line.stderr * stats.t.ppf(0.975, n - 2)
        ),
    }
    for dimensions, (raw, half) in enumerate(classical.items(), 1):
        scenario = give(start(), raw).study.scenario
        width = np.ptp(scenario.posterior.marginal(scenario.j).interval())
        assert width == pytest.approx(2 * half, rel=dimensions * tolerance)


def test_new_data_under_an_example_leave_the_earlier_ones_whole():
    work = give(start(), HEIGHTS)
    edit(work, lambda scenario: scenario.with_nouns({"story": "Our heights"}))
    heights = spec(work)
    work.choose_example("horse-kicks")
    assert not work.earlier_topics
    give(work, "3 5 2 4").choose_model("normal")
    assert "story" not in work.study.scenario.nouns
    work = reloaded(work)
    [(topic, title)] = work.earlier_topics.items()
    work.choose_own(topic)
    assert (title, spec(work), len(work.earlier_topics)) == ("Our heights", heights, 1)


@pytest.mark.parametrize("name", ["normal-mean", "binomial"])
def test_a_visitors_words_go_with_their_data_to_another_model_and_stay_private(name):
    work = give(start(), HEIGHTS_FILE)
    words = {"story": "Zelda's class", "quantity": "stature", "unit": "cm", "trial": "pupil"}
    edit(work, lambda scenario: scenario.with_nouns(words))
    work.choose_model(name)
    assert {key: work.study.scenario.nouns[key] for key in ("story", "quantity")} == {
        "story": "Zelda's class",
        "quantity": "stature",
    }
    assert "Zelda" not in str(link(work))


def test_a_simulation_with_no_data_to_go_by_takes_the_priors_scale():
    work = give(start(), HEIGHTS_FILE)
    set_prior(work, mean=170, kappa=1, shape=3, scale=100)
    turn(work, "typed")
    turn(work, "simulated")
    assert work.study.scenario.data.truth[0] == 170


def test_a_lines_weak_prior_takes_no_side_and_lets_a_clear_slope_through():
    x = np.arange(2011, 2021)
    y = 1.4 * (x - 2000) + np.random.RandomState(0).normal(0, 0.01, 10)
    rows = "\n".join(f"{a},{b:.4f}" for a, b in zip(x, y, strict=True))
    scenario, line = give(start(), f"x,y\n{rows}").study.scenario, stats.linregress(x, y)
    assert scenario.prior.belief.marginal("slope").mean() == 0
    assert not scenario.off_scale
    slope = scenario.posterior.marginal("slope")
    assert slope.mean() == pytest.approx(line.slope, abs=line.stderr / 10)
    assert slope.std() == pytest.approx(line.stderr, rel=0.2)


NAMED = "Tariq 168\nIngrid 174\nKofi 159"


@pytest.mark.parametrize(("words", "model"), [("how often", "multinomial"), ("value", "normal")])
@pytest.mark.parametrize("has_own_prior", [False, True])
def test_an_answer_chooses_the_model_and_outlasts_reloads(words, model, has_own_prior):
    work = start()
    if has_own_prior:
        set_prior(work, alpha=3, beta=5)
    work = reloaded(answer(reloaded(give(work, NAMED)), words))
    work.give("typed", Brought(brought(work).entry.retyped(NAMED.replace("174", "175"))))
    assert (work.study.scenario.model.id, brought(work).problem) == (model, "")
    assert len(work.study.scenario.data_spec["values"]) == 3


@pytest.mark.parametrize("model", ["multinomial", "normal", "poisson"])
def test_a_chosen_model_leaves_no_doubt_about_a_tally(model):
    before, after = start(), give(start(), NAMED)
    before.choose_model(model)
    after.choose_model(model)
    for work in give(before, NAMED), after, reloaded(after):
        assert (work.study.scenario.model.id, brought(work).problem) == (model, "")
        assert len(work.study.scenario.data_spec["values"]) == 3


def test_an_edit_that_settles_the_doubt_ends_the_question():
    work = give(start(), NAMED)
    work.give("typed", Brought(brought(work).entry.retyped(NAMED + ".5")))
    assert (work.study.scenario.model.id, brought(work).choices) == ("normal", {})


def test_one_answer_may_lead_to_the_question_about_a_tally():
    work = answer(give(start(), "Ann\tBo\tCy\n171\t165\t180"), "Turn")
    assert mean(answer(work, "one value")) == pytest.approx(172, abs=0.1)


def test_choices_that_were_stored_without_the_later_options_are_read():
    stored = {"version": 1, "choices": [{"options": {"header": False}, "kind": "numbers"}]}
    assert Entry.restored(NAMED, stored).read(bv.Normal()).reading.values[0] == 168


def test_a_list_of_counts_is_not_cut_into_pairs():
    work = give(start(), "4 0 7 3 5 2 6 1")
    work.choose_model("poisson")
    before = spec(work)
    work.choose_model("regression")
    assert "needs 2 numbers for each observation" in brought(work).problem
    assert work.study.scenario.data.empty
    work = reloaded(work)
    work.choose_model("poisson")
    assert spec(work) == before


@pytest.mark.parametrize("text", ["1 2, 3 4, 5 7", "1 2  3 4  5 7", "1 2; 3 4; 5 7"])
def test_pairs_that_are_parted_may_share_a_line(text):
    assert Entry(text).read(bv.MODELS["regression"].starter()).reading.values.shape == (3, 2)


def test_a_link_whose_text_was_cut_into_pairs_still_opens():
    data = {"source": "typed", "values": [[1, 2], [3, 5], [4, 4]], "text": "1 2 3 5 4 4"}
    work = start()
    work.open(Scenario.from_spec(spec(start("penguins")) | {"example": None, "data": data}))
    assert reloaded(work).study.scenario.data.summary.count == 3


def test_dates_for_a_line_are_told_what_to_become():
    work = give(start("cars"), b"date,weight\n2026-01-01,71\n2026-01-08,70\n2026-01-15,69.5")
    assert brought(work).entry.used.values == ("date", "weight")
    assert "days since the first" in brought(work).problem


@pytest.mark.parametrize(
    ("text", "advice"),
    [("abc", "Give “x” and “y”"), ("3 abc", "Give “x” and “y”"), ("2023, 1,600", "as in 1600")],
)
def test_the_box_for_one_observation_gives_advice_that_it_can_take(text, advice):
    with pytest.raises(ValueError, match=advice) as refusal:
        with_observations(Scenario.from_example("cars"), text)
    assert not any(word in str(refusal.value) for word in ("Row", "choose", "a line"))
