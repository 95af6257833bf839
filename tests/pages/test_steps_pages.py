"""What the sensitivity and sequential pages say and draw, at rest and under the hand."""

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz import lesson
from bayesviz.charts.sequential import STEP_TITLE
from bayesviz.lesson.notebook import main_picture
from bayesviz.scenario import Scenario
from tests.pages.driving import (
    pictures,
    run_page,
    shown,
    text,
)
from tests.pages.held import assert_held_equals_released

COIN = Scenario.from_example("chapter")


def called(*values, prior=None):
    scenario = COIN.with_data({"source": "typed", "values": list(values)})
    return scenario.with_prior(prior=prior) if prior else scenario


def beta(a, b):
    return {"kind": "conjugate", "hyperparameters": {"alpha": a, "beta": b}}


def curves(picture, frame):
    rows = picture.records("curves", frame)
    return {
        name: np.transpose([(r["value"], r["density"]) for r in rows if r["series"] == name])
        for name in {row["series"] for row in rows}
    }


def test_each_posterior_is_drawn_again_as_the_next_prior():
    picture = main_picture("sequential", called(1, 1, 0, prior=beta(2, 3)))
    expected = [
        {"Prior": (2, 3)},
        {"Prior": (2, 3), "Posterior": (3, 3)},
        {"Prior": (3, 3), "Posterior": (4, 3)},
        {"Prior": (4, 3), "Posterior": (4, 4)},
    ]
    for frame, shapes in enumerate(expected):
        drawn = curves(picture, frame)
        assert drawn.keys() == shapes.keys()
        for name, (x, y) in drawn.items():
            assert y == pytest.approx(stats.beta.pdf(x, *shapes[name]))


def test_revealing_the_prior_draws_it_and_nothing_else():
    assert curves(main_picture("sequential", COIN).revealed(1), 20).keys() == {"Prior"}


def test_an_improper_belief_is_not_drawn():
    picture = main_picture(
        "sequential", called(1, 0, 1, prior={"kind": "reference", "name": "Haldane"})
    )
    drawn = [sorted(curves(picture, frame)) for frame in range(4)]
    assert drawn == [[], [], ["Posterior"], ["Posterior", "Prior"]]


def test_a_pole_is_drawn_with_its_flank_and_does_not_set_the_height():
    picture = main_picture("sequential", COIN.with_prior(prior=beta(0.01, 0.01)))
    x, y = curves(picture, 0)["Prior"]
    assert np.interp(0.1, x, y) == pytest.approx(stats.beta.pdf(0.1, 0.01, 0.01), 0.05)
    assert picture.axes["y"].high < 10


def test_a_table_of_points_keeps_every_point_in_view_once_one_has_won():
    table = {"kind": "points", "values": [[0.15], [0.5], [0.85]], "weights": [1, 1, 1]}
    drawn = pictures(
        run_page("sequential", Scenario.from_example("placenta").with_prior(prior=table))
    )
    for axis in drawn[STEP_TITLE].axes["x"], drawn["The credible interval over time"].axes["y"]:
        assert axis.low <= 0.15 < 0.85 <= axis.high


@pytest.mark.parametrize(
    ("last", "words"),
    [(1, "Saw a head, and the interval widened"), (0, "Saw a tail, and the interval narrowed")],
)
def test_the_caption_tells_what_the_last_flip_did(last, words):
    app = run_page("sequential", called(0, last, prior=beta(1, 9)))
    assert f"After 2 of 2 flips. {words}." in text(app)


def test_the_band_grows_and_the_coins_fill_in():
    drawn = pictures(run_page("sequential", called(1, 0, 1, 1)))
    band, coins = drawn["The credible interval over time"], drawn["The data so far"]
    rows = band.records("intervals", 2)
    assert [row["high"] for row in rows] == pytest.approx(
        stats.beta.isf(0.025, [2, 3, 3], [2, 2, 3])
    )
    assert [row["success"] for row in coins.records("coins", 3)] == [1, 0, 1]


def test_each_prior_has_its_median_in_large_type():
    numbers = shown(run_page("sensitivity"), lesson.Number)
    expected = stats.beta.median([16, 15, 34], [8, 7, 26])
    assert [float(number.value) for number in numbers] == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize("page", ["sensitivity", "sequential"])
@pytest.mark.parametrize(("name", "sliders"), [("chapter", 4), ("coal", 2), ("normal", 8)])
def test_a_sliders_stops_are_worked_out_together(page, name, sliders):
    scenario = Scenario.for_model(bv.Normal()) if name == "normal" else name
    assert len(assert_held_equals_released(run_page(page, scenario, {"shuffles": True}))) >= sliders
