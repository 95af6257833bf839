import pytest

import bayesviz as bv
from bayesviz import lesson
from bayesviz.charts.update import TITLE
from bayesviz.scenario import Scenario
from tests.pages.driving import (
    acting_on,
    open_page,
    pictures,
    run_page,
    screen,
    session,
    shown,
    text,
)


def counts(values, **hyperparameters):
    scenario = Scenario.for_model(bv.Poisson(), {"source": "typed", "values": values})
    return scenario.with_prior(prior={"kind": "conjugate", "hyperparameters": hyperparameters})


def test_the_answer_is_in_large_numbers_the_storys_words_and_textbook_notation():
    app = run_page("update")
    assert [number.value for number in shown(app, lesson.Number)] == [
        "0.5",
        "0.667",
        "[0.471, 0.836]",
    ]
    assert "After 14 heads in 20 flips" in text(app)
    assert "| Distribution | Beta(2, 2) | Beta(16, 8) |" in text(app)
    assert "| Variance | 0.05 | 0.00889 |" in text(app)
    assert "conflict" not in text(app)


def test_a_distant_likelihood_is_shown_and_called_a_conflict():
    app = run_page("update", counts([30] * 8, shape=100, rate=20))
    assert pictures(app)[TITLE].axes["x"].high > 30
    assert "The prior and the data conflict" in text(app)


def test_a_likelihood_that_is_out_of_reach_gets_an_arrow():
    picture = pictures(run_page("update", counts([30] * 8, shape=1e4, rate=2e3)))[TITLE]
    assert "Likelihood →" in [row["text"] for row in picture.records("labels")]


def test_a_weight_that_underflows_is_not_called_zero():
    table = {"kind": "points", "values": [[0], [0.01], [0.7]], "weights": [1, 1, 1]}
    data = {"source": "summary", "values": {"successes": 7000, "trials": 10_000}}
    app = run_page(
        "update", Scenario.from_example("chapter").with_prior(prior=table).with_data(data)
    )
    assert [row[2] for row in shown(app, lesson.Table)[1].rows] == ["0%", "< 1e−298%", "> 99.99%"]


@pytest.mark.parametrize(
    ("grip", "value", "expected"), [("mean", 0.25, (1, 3)), ("strength", 40, (20, 20))]
)
def test_the_knob_changes_one_of_mean_and_strength(grip, value, expected):
    app = open_page("update")
    with acting_on(app):
        screen(app).draggables[f"handle:{grip}"].apply(value)
    assert tuple(session(app).scenario.prior.belief.hyperparameters.values()) == expected


def test_a_presenter_reveals_the_prior_and_nothing_of_the_answer():
    app = run_page("update", controls={"revealed": 1}, presenting=True)
    assert [number.value for number in shown(app, lesson.Number)] == ["0.5", "?", "?"]
    main, data = shown(app, type(pictures(app)[TITLE]))
    assert {row["series"] for row in main.records("curves")} == {"Prior"}
    assert not data.tables
    assert "0.667" not in text(app)


def test_a_fold_can_be_presented_in_place_of_the_main_chart():
    app = open_page("update", controls={"presented": "average"}, presenting=True)
    assert (
        list(pictures(app))
        == [screen(app).reveal.main]
        == ["The posterior mean as a weighted average"]
    )
    unknown = open_page("update", controls={"presented": "no such fold"}, presenting=True)
    assert screen(unknown).reveal.main == TITLE


def test_a_point_hypothesis_keeps_its_digits_and_leaves_the_likelihood_in_view():
    data = {"source": "typed", "values": [9.79, 9.83, 9.81, 9.86, 9.77, 9.84, 9.80]}
    scenario = Scenario.for_model(bv.NormalMean(sd=0.03), data)
    app = run_page("update", scenario.with_prior(prior={"kind": "point", "of": 0, "value": 9.815}))
    assert "[9.815, 9.815]" in text(app)
    assert "Posterior mean 9.815" in text(app)
    axis = pictures(app)["Prior, likelihood and posterior"].axes["x"]
    assert 9.6 < axis.low < 9.79 < 9.84 < axis.high < 10
