"""The lessons and the editor, with a model that is written as a formula."""

from dataclasses import replace

import pytest

from bayesviz.lesson import Number
from bayesviz.lesson.sweep import Sweep
from bayesviz.scenario import Scenario
from bayesviz.scenario.data import NO_DATA
from bayesviz.scenario.entry import Entry
from bayesviz.scenario.written import as_written, prior_of, with_formula
from bayesviz.stats.data.columns import MissingColumnError
from bayesviz.work import Document, edits, formula_edits
from tests.pages.driving import CORE_PAGES, assert_sound, open_page, run_page, shown, text
from tests.pages.held import assert_held_equals_released, sliders_of

TRIAL = b"patient,dose,died,size\n1,0.5,1,10\n2,1.5,4,12\n3,2.5,9,11\n"
LOGISTIC = "died ~ Binomial(size, logistic(a + b * dose))\na ~ Normal(0, 3)\nb ~ Normal(0, 3)"


def numbers(run):
    return {number.label: number.value for number in shown(run, Number)}


def edited(example, formula):
    return with_formula(Scenario.from_example(example), formula)


@pytest.mark.parametrize("page", ["update", "sensitivity", "sequential", "evidence"])
def test_the_coin_as_a_formula_gives_the_coins_numbers(page):
    coin = Scenario.from_example("chapter")
    assert numbers(run_page(page, as_written(coin)[0])) == numbers(run_page(page, coin))


def test_the_coin_as_a_formula_predicts_as_the_coin_does():
    written = as_written(Scenario.from_example("chapter"))[0]
    found = run_page("predictive", written, {"at:n": 5, "horizon": 2})
    assert numbers(found) == numbers(run_page("predictive", "chapter", {"horizon": 10}))


ODD = {
    "no data": lambda: Scenario.from_example("bioassay").with_data(NO_DATA),
    "a ratio under flat priors": lambda: replace(Scenario.from_example("bioassay"), focus=2, j=2),
    "no mean": lambda: edited("newcomb-t", "time ~ Cauchy(mu, 3)\nmu ~ Cauchy(20, 5)"),
    "a yes or no": lambda: replace(
        edited("remission", "weeks ~ Exponential(r)\nr ~ Gamma(1, 20)\nslow = r < 0.03"), j=1
    ),
    "impossible data": lambda: edited(
        "cable-car", "car ~ DiscreteUniform(1, N)\nN ~ Binomial(9, 0.5)"
    ),
}


@pytest.mark.parametrize("page", CORE_PAGES)
@pytest.mark.parametrize("case", ODD)
def test_odd_formulas_give_a_chart_or_a_reason(page, case):
    assert_sound(run_page(page, ODD[case](), unfolded=True), charts=0)


@pytest.mark.parametrize("page", ["exchangeability", "families", "gibbs"])
def test_a_lesson_that_needs_conjugacy_says_so(page):
    assert "needs a conjugate prior" in text(run_page(page, "remission"))


# A batch of predictives is a little less accurate than one, so it prints fewer digits.
@pytest.mark.parametrize("page", ["update", "sensitivity", "sequential", "evidence"])
def test_a_dragged_prior_is_a_batch_that_equals_the_released_page(page):
    run = run_page(page, edited("remission", "weeks ~ Exponential(r)\nr ~ Gamma(1, 20)"))
    assert assert_held_equals_released(run, ["prior:0:r:1:0"], count=2)


@pytest.mark.parametrize("page", ["update", "sensitivity", "predictive", "evidence"])
def test_the_stops_of_a_prior_with_two_unknowns_are_drawn_together(page):
    run = run_page(page, "bioassay")
    slider, _ = sliders_of(run)["prior:0:alpha:0:0"]
    main = next(iter(run.sections[0].drawn.values()))
    assert Sweep.of(run.scenario, slider, [-1, 0.5, 2]).together(main)[0] == [0, 1, 2]


def test_a_replay_begins_where_flat_priors_give_a_posterior():
    run = run_page("sequential", replace(Scenario.from_example("bioassay"), focus=2))
    assert numbers(run)["Posterior median of β"] == "10.7"


@pytest.mark.parametrize(
    ("rival", "words"),
    [
        (None, "4.96e13 times as likely under your model"),
        ("time ~ Normal(mu, 10)\nmu ~ Norml(0, 9)", "Line 2: There is no distribution"),
        ("time ~ Normal(mu, 10)\nmu ~ Flat()", "An improper prior has no evidence"),
        ("time ~ Poisson(mu)\nmu ~ Gamma(2, 1)", "can't be compared"),
        ("y ~ Normal(mu, 10)\nmu ~ Normal(0, 9)", "must explain the same column"),
    ],
)
def test_a_second_formula_can_be_the_rival(rival, words):
    controls = {"rival formula": rival} if rival else {}
    assert words in text(run_page("evidence", "newcomb-t", controls, unfolded=["models"]))


def test_a_formula_takes_its_columns_from_a_waiting_file_by_name():
    document = edits.with_entry(
        Document(Scenario.from_example("chapter")), Entry.of(TRIAL, "t.csv")
    )
    document = formula_edits.with_formula(formula_edits.as_written(document)[0], LOGISTIC)
    assert document.scenario.data.rows.total[1].tolist() == [4, 12, 1.5, 0]
    assert document.scenario.from_upload
    by_patient = formula_edits.with_formula(document, LOGISTIC.replace("dose", "patient"))
    assert by_patient.scenario.data.rows.total[1].tolist() == [4, 12, 2, 0]
    # A forgotten prior must not take the one column that is left.
    with pytest.raises(MissingColumnError):
        formula_edits.with_formula(document, LOGISTIC.replace("\nb ~ Normal(0, 3)", ""))


def test_new_data_keep_the_formula_and_all_its_priors():
    document = Document(Scenario.from_example("remission"))
    scenario = edits.with_entry(document, Entry.of("4 7 >19")).scenario
    assert [prior.name for prior in scenario.priors] == ["Weak", "Like placebo"]
    assert scenario.posterior.marginal("rate").mean() == pytest.approx((1 + 2) / (20 + 30))


def test_a_mistake_keeps_the_last_good_model_on_screen():
    app = open_page("update", "remission")
    before = numbers(app)
    box = next(area for area in app.text_area if area.label.startswith("The model"))
    assert box.value == prior_of(Scenario.from_example("remission").prior).formula.text
    box.set_value(box.value.replace("(1, 20)", "(1 20)")).run()
    assert "Line 2" in app.error[0].value
    assert numbers(app) == before
