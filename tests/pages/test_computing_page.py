"""The pages on computing and coverage, and the folds on decisions: their figures and captions."""

import pytest

import bayesviz as bv
from bayesviz.examples import conjugate
from bayesviz.lesson import Message, Number, Table
from bayesviz.scenario import Scenario
from tests.pages.driving import assert_sound, run_page, shown, text
from tests.pages.held import assert_held_equals_released
from tests.pages.test_every_page import starter

LONG_RUN = {"method": "Metropolis", "run": "1,000 steps"}
FOUR_CHAINS = {"method": "Metropolis", "run": "Four chains"}
VIEWS = {
    "grid": {},
    "normal": {"method": "Normal approximation", "scale": "Unbounded"},
    "draws": {"method": "Draws"},
    "steps": {"method": "Metropolis"},
    "long run": LONG_RUN,
    "four chains": FOUR_CHAINS,
}


def numbers(run):
    return {item.label: item.value for item in shown(run, Number)}


def coin(alpha, beta, heads=14, flips=20):
    data = {"source": "summary", "values": {"successes": heads, "trials": flips}}
    chapter = Scenario.from_example("chapter")
    return chapter.with_prior(prior=conjugate(alpha=alpha, beta=beta)).with_data(data)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("name", bv.MODELS)
def test_every_method_on_every_model(view, name):
    assert_sound(run_page("computing", starter(name), VIEWS[view], unfolded=True))


@pytest.mark.parametrize("name", bv.MODELS)
def test_coverage_and_decisions_on_every_model(name):
    assert_sound(run_page("coverage", starter(name), unfolded=True), charts=5)
    for loss in "Lopsided", "Two actions":
        run = run_page("update", starter(name), {"loss": loss}, ["decisions", "confidence"])
        assert_sound(run, charts=3)


@pytest.mark.parametrize("example", ["chapter", "cars"])
@pytest.mark.parametrize("controls", [LONG_RUN, FOUR_CHAINS], ids=["long run", "four chains"])
def test_the_step_size_is_dragged_as_a_batch(example, controls):
    batched = assert_held_equals_released(run_page("computing", example, controls), count=2)
    assert any(key.endswith("step size") for key in batched)


def test_the_normal_approximation_of_beta_3_9():
    said = text(run_page("computing", coin(1, 1, 2, 10), {"method": "Normal approximation"}))
    assert "mean 0.200 and standard deviation 0.1265" in said
    assert "5.7% to values that are impossible" in said


def test_a_normal_posterior_accepts_44_percent():
    assert (
        numbers(run_page("computing", "michelson", LONG_RUN))["Accepted in the long run"] == "44.2%"
    )


@pytest.mark.parametrize(
    ("controls", "words"),
    [
        ({"step size": 0.1}, "The steps are short"),
        ({"step size": 30}, "Most proposals are rejected"),
        ({"two peaks": True}, "has missed part of the posterior"),
    ],
)
def test_a_chains_verdict_follows_its_numbers(controls, words):
    assert words in text(run_page("computing", controls=LONG_RUN | controls))
    assert words not in text(run_page("computing", controls=LONG_RUN))


def test_four_chains_agree_in_the_end_unless_there_are_two_peaks():
    long = FOUR_CHAINS | {"steps": 2000}
    assert "the chains agree" in text(run_page("computing", controls=long))
    assert "should not be trusted" in text(
        run_page("computing", controls=long | {"two peaks": True})
    )


def test_a_line_crawls_until_x_is_centred():
    for centred in False, True:
        run = run_page("computing", "cars", {"method": "Gibbs", "centre": centred}, unfolded=True)
        assert_sound(run, charts=3)
        assert ("the moves are short" in text(run)) != centred


def test_coverage_of_twenty_flips():
    flat = run_page("coverage", coin(1, 1), {"truth:0": 0.1}, unfolded=True)
    assert list(numbers(flat).values()) == ["95.7%", "87.6%"]
    assert "the coverage averages 95.0%" in text(flat)
    firm = run_page("coverage", coin(20, 20), {"truth:0": 0.1})
    assert "100 of the 95% credible intervals" in text(firm)


def test_where_the_prior_helps():
    # Under Beta(2, 2), the two mean squared errors meet where 20(2 − 4θ)² = 176 θ(1 − θ).
    run = run_page("coverage", coin(2, 2), unfolded=["errors"])
    assert "the MLE for true values from 0.206 to 0.794" in text(run)
    assert [row[2] for row in shown(run, Table)[0].rows] == ["0.00840", "0.0105"]


def test_the_best_estimate_under_each_loss():
    best = {"Squared": "mean, which is 0.667", "Lopsided": "75% quantile, which is 0.734"}
    for loss, words in best.items():
        assert words in text(run_page("update", coin(2, 2), {"loss": loss}, ["decisions"]))


@pytest.mark.parametrize(("cost", "words"), [(4, "so act"), (40, "so don't act")])
def test_two_actions(cost, words):
    controls = {"loss": "Two actions", "acting": cost}
    assert words in text(run_page("update", coin(2, 2), controls, ["decisions"]))


def test_the_confidence_interval_beside_the_credible_one():
    found = numbers(run_page("update", coin(2, 2), unfolded=["confidence"]))
    assert found["95% confidence interval (Wald)"] == "[0.499, 0.901]"


def test_the_tables_of_groups():
    schools = run_page("groups", "eight-schools", {"view": "Let the data choose"}, ["table"])
    first = shown(schools, Table)[0].rows[0]
    # Gelman et al., Bayesian Data Analysis, section 5.5.
    assert first[1:3] == ["28", "11.4"]
    trial = run_page("groups", "beta-blocker", {"view": "All groups"}, ["next"])
    treated, control = 23 / 682, 40 / 676
    assert shown(trial, Table)[0].rows[0][1] == f"{treated * (1 - control):.1%}"


def test_a_written_statistic_is_checked_or_explained():
    def check(formula):
        controls = {"statistic": "write your own", "written statistic": formula}
        return run_page("predictive", "newcomb", controls, ["check"])

    assert "as low as the real −44" in text(check("min(y)"))
    assert "the real 2.44" in text(check("mean(y) / sd(y)"))
    assert "no column “z”" in shown(check("mean(z)"), Message)[-1].text
