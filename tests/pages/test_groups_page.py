"""The page of groups: its figures, its captions, and every model on every one of its questions."""

import csv

import numpy as np
import pytest
from scipy import special, stats

import bayesviz as bv
from bayesviz import lesson
from bayesviz.charts import page_chart
from bayesviz.charts.spreadsheet import to_csv
from bayesviz.examples import EXAMPLES
from bayesviz.scenario import Scenario
from bayesviz.scenario.data import as_typed
from bayesviz.scenario.entry import Entry, read_entry
from bayesviz.work import History
from tests.pages.driving import (
    assert_sound,
    open_page,
    pictures,
    run_page,
    session,
    shown,
    text,
)
from tests.pages.held import assert_held_equals_released
from tests.pages.test_every_page import with_kind
from tests.work.doing import reloaded

VIEWS = ["Two groups", "Same or different?", "All groups", "Partial pooling", "Let the data choose"]


def numbers(app):
    return {item.label: item.value for item in shown(app, lesson.Number)}


def share(words):
    return float(words.rstrip("%")) / 100


def typed(lines, model=None):
    found = read_entry(Entry.of(lines), model or bv.Binomial())
    return Scenario.for_model(found.model, found.spec)


def in_groups(name, count=3):
    simulated = Scenario.for_model(bv.MODELS[name].starter())
    groups = {"groups": [f"g{at}" for at in range(count)], "members": np.arange(20) % count}
    return simulated.with_data(as_typed(simulated.data) | groups)


def test_the_beta_blocker_trial_as_published():
    app = run_page("groups", "beta-blocker", {"contrast": "Odds ratio", "factor": 1.25})
    assert numbers(app)["Odds ratio: 95% credible interval"] == "[0.321, 0.926]"
    assert "odds ratio (Treated ÷ Control) is 0.551" in text(app)
    rng = np.random.RandomState(0)
    a, b = rng.beta(23, 659, 10**6), rng.beta(40, 636, 10**6)
    slight = np.mean(abs(special.logit(a) - special.logit(b)) < np.log(1.25))
    found = numbers(app)
    assert share(found["P(practically equivalent)"]) == pytest.approx(slight, abs=1e-3)
    assert share(found["P(Treated > Control)"]) == pytest.approx(np.mean(a > b), abs=4e-4)
    treated, control = 23 / 682, 40 / 676
    higher = treated * (1 - control)
    assert share(found["One new patient each: Treated higher"]) == pytest.approx(higher, abs=5e-4)
    tie = 1 - higher - control * (1 - treated)
    assert share(found["One new patient each: same result"]) == pytest.approx(tie, abs=5e-4)


@pytest.mark.parametrize("contrast", ["Difference", "Ratio"])
def test_a_is_above_b_whatever_the_comparison_shown(contrast):
    scenario = typed("A: 10 ± 0.5\nB: 0.1 ± 1", bv.NormalMean(sd=1))
    flat = scenario.with_prior(prior={"kind": "reference", "name": "flat"})
    assert numbers(run_page("groups", flat, {"contrast": contrast}))["P(A > B)"] == "> 99.99%"


def test_empty_groups_do_not_count_as_evidence_about_the_spread():
    lines = "A: 3/10\nB: 5/12\nC: 9/11\nD: 0/0\nE: 0/0\nF: 0/0"
    assert "too few groups" in text(run_page("groups", typed(lines), {"view": VIEWS[4]}))


def test_each_group_may_have_its_own_prior():
    app = run_page("groups", "beta-blocker", {"a": 1, "b": 0, "prior:a": 2})
    x = np.linspace(0, 0.2, 20_001)
    expected = np.trapezoid(stats.beta(89, 1585).pdf(x) * stats.beta(23, 659).cdf(x), x)
    assert share(numbers(app)["P(Control > Treated)"]) == pytest.approx(expected, abs=5e-4)


def test_new_observations_are_called_less_certain_only_if_they_are():
    assert "harder to rank" in text(run_page("groups", "beta-blocker"))
    assert "harder to rank" not in text(run_page("groups", typed("A: 5/10\nB: 5/10")))


def test_same_or_different_by_the_beta_function():
    app = run_page("groups", "beta-blocker", {"view": VIEWS[1], "before": 0.2})
    factor = np.exp(special.betaln(62, 1294) - special.betaln(23, 659) - special.betaln(40, 636))
    assert numbers(app)["Bayes factor, “same” against “different”"] == f"{factor:.2f}"
    after = 0.2 / (0.2 + 0.8 * factor)
    assert share(numbers(app)["Probability that they differ"]) == pytest.approx(after, abs=1e-4)


def test_the_evidence_of_estimates_is_that_of_a_joint_normal():
    y, errors = np.array([28, 8, -3, 7, -1, 1, 18, 12]), np.array([15, 10, 16, 11, 9, 11, 10, 18])
    same, different = (
        stats.multivariate_normal(0 * y, np.diag(errors**2) + 2500 * pattern).pdf(y)
        for pattern in (np.ones((8, 8)), np.eye(8))
    )
    # The school that other pages show has no bearing here.
    schools = Scenario.from_example("eight-schools").with_group(2)
    found = numbers(run_page("groups", schools, {"view": VIEWS[1]}))[
        "Bayes factor, “same” against “different”"
    ]
    assert float(found.replace(",", "")) == pytest.approx(same / different, rel=1e-3)


@pytest.mark.parametrize(("best", "pick"), [("Highest", np.argmax), ("Lowest", np.argmin)])
def test_the_chance_of_being_best_against_simulation(best, pick):
    app = open_page("groups", "batting", {"best": best})
    hits = session(app).scenario.groups.summaries.sum
    draws = np.random.RandomState(0).beta(1 + hits, 46 - hits, (100_000, 18))
    found = [row["chance_best"] for row in pictures(app)["All groups"].records("intervals")]
    assert found == pytest.approx(np.bincount(pick(draws, axis=1), minlength=18) / 1e5, abs=5e-3)


def test_the_eight_schools_as_published():
    app = run_page("groups", "eight-schools", {"view": VIEWS[4]})
    assert round(float(numbers(app)["Shared mean"]), 1) == 7.9
    assert numbers(app)["Spread between groups, τ"] == "5.2"
    assert "flat in the mean, and flat in τ" in text(app)
    rows = csv.DictReader(
        to_csv(pictures(app)["Each group under the hierarchical model"])
        .decode("utf-8-sig")
        .splitlines()
    )
    first = {row["series"]: float(row["value"]) for row in rows if row["group"] == "School A"}
    assert first == pytest.approx({"No pooling": 28, "Partial pooling": 11.4}, abs=0.05)


def test_the_simulation_ends_near_the_exact_answer():
    app = run_page("groups", typed("A: 14/20\nB: 11/20"), unfolded=True)
    last = {r["series"]: r["chance"] for r in pictures(app)["The answer settling"].records("lines")}
    assert 0 < abs(last["Simulated"] - last["Exact"]) < 0.02


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("name", bv.MODELS)
def test_every_model_answers_or_says_why_not(name, view):
    scenario = in_groups(name)
    app = run_page("groups", scenario, {"view": view}, unfolded=True)
    declines = view in VIEWS[3:] and len(scenario.model.parameters) > 1
    assert_sound(app, charts=0 if declines else 1)
    assert ("models with one parameter" in text(app)) == declines


@pytest.mark.parametrize("view", VIEWS[:3])
@pytest.mark.parametrize("kind", ["point", "points", "mixture", "drawn"])
def test_kinds_of_prior(kind, view):
    scenario = with_kind(in_groups("binomial"), kind)
    assert_sound(run_page("groups", scenario, {"view": view}, unfolded=True))


def test_an_improper_posterior_is_named():
    scenario = typed("A: 0/5\nB: 3/9").with_prior(prior={"kind": "reference", "name": "Haldane"})
    assert "“A” has too few data" in text(run_page("groups", scenario))


@pytest.mark.parametrize(
    ("example", "controls", "sliders"),
    [
        (
            "beta-blocker",
            {},
            {"prior:0:alpha", "group:0:successes", "groups:level", "groups:margin:0"},
        ),
        ("beta-blocker", {"contrast": "Odds ratio"}, {"prior:0:beta", "groups:factor"}),
        ("eight-schools", {"view": VIEWS[0]}, {"prior:0:sd"}),
        ("batting", {"best": "Lowest"}, {"prior:0:alpha"}),
        ("eight-schools", {}, {"prior:0:mean"}),
        ("batting", {"view": VIEWS[3]}, {"groups:strength"}),
    ],
)
def test_a_sliders_batch_agrees_with_its_stops(example, controls, sliders):
    assert sliders <= assert_held_equals_released(run_page("groups", example, controls), sliders)


def test_without_groups_an_example_is_offered():
    app = open_page("groups", "coal")
    assert "not in groups" in text(app)
    assert_sound(app.button(key=f"button:{EXAMPLES['batting'].title}").click().run())


def test_a_model_that_can_pool_is_offered_and_keeps_the_groups():
    app = open_page("groups", in_groups("normal"), {"view": VIEWS[3]})
    next(one for one in app.button if one.label.startswith("Use Normal")).click().run()
    assert "Partial pooling" in pictures(app)


def test_a_visitor_who_has_chosen_nothing_opens_on_groups():
    work = reloaded(History())
    work.suit_page("groups")
    assert work.document.scenario.groups.names == ("Treated", "Control")
    work = reloaded(work)
    work.suit_page("update")
    assert work.document.scenario.example == "chapter"


@pytest.mark.parametrize(("group", "words"), [(None, "both groups together"), (1, "only “B”")])
def test_other_pages_say_which_group_they_show(group, words):
    app = open_page("update", typed("A: 14/20\nB: 9/25").with_group(group))
    assert words in text(app)
    assert ("9 successes in 25" in text(app)) == (group == 1)


def test_the_notebook_chart_holds_the_contrast():
    spec = page_chart("groups", "beta-blocker", contrast="Odds ratio").to_dict()
    band = [row["value"] for row in spec["datasets"]["bands"]]
    assert (min(band), max(band)) == pytest.approx((0.321, 0.926), abs=5e-4)


def test_a_written_model_is_told_that_groups_need_a_conjugate_prior():
    assert "conjugate" in text(run_page("groups", "bioassay"))
