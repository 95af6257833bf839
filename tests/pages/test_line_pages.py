"""A straight line in the dashboard: its example, its fans, and data of one's own."""

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz.charts import fan
from bayesviz.lesson.notebook import main_picture
from bayesviz.scenario import Scenario, links
from bayesviz.scenario.data import NO_DATA, simulated_like
from tests.pages.driving import (
    acting_on,
    assert_sound,
    open_page,
    pictures,
    run_page,
    screen,
    session,
    text,
)
from tests.pages.held import assert_held_equals_released

CARS = Scenario.from_example("cars")
ROWS = CARS.data.rows.total


def slopes(picture, series, *frame):
    lines = [row for row in picture.records("lines", *frame) if row["series"] == series]
    return np.array([(row["last_y"] - row["y"]) / (row["last_x"] - row["x"]) for row in lines])


def test_the_cars_give_the_line_that_r_prints():
    usual = CARS.with_prior(prior={"kind": "reference", "name": "independence Jeffreys"})
    assert usual.parameter.name == "slope"
    assert usual.posterior.marginal(0).mean() == pytest.approx(-17.5791, abs=1e-4)
    assert usual.posterior.marginal(1).interval() == pytest.approx((3.096964, 4.767853))


def test_the_lines_follow_each_belief_and_are_the_dots_beside_them():
    shown = pictures(run_page("update", CARS))
    for name, belief in ("Prior", CARS.prior.belief), ("Posterior", CARS.posterior):
        drawn = slopes(shown[fan.TITLE], name)
        assert stats.kstest(drawn, belief.marginal("slope").cdf).pvalue > 0.01
        dots = shown[fan.PLANE_TITLE].records("draws")
        assert [dot["slope"] for dot in dots if dot["series"] == name] == pytest.approx(drawn)


def test_the_fan_closes_as_points_arrive():
    picture = main_picture("sequential", CARS)
    assert [len(picture.records("data", frame)) for frame in (0, 3, 50)] == [0, 3, 50]
    for n in 3, 50:
        distribution = CARS.prior.belief.update(ROWS[:n]).marginal("slope")
        assert slopes(picture, "Posterior", n).std() == pytest.approx(distribution.std(), rel=0.25)


def test_clicks_add_points_and_leave_the_axes_still():
    app = open_page("update", CARS.with_data(NO_DATA))
    axes = pictures(app)[fan.TITLE].axes
    for place in (10.12345, 20.5678), (21.0, 61.0):
        with acting_on(app):
            screen(app).draggables[f"click:{fan.TITLE}"].apply(place)
        assert pictures(app.run())[fan.TITLE].axes == axes
    assert session(app).scenario.data.rows.total.tolist() == [[10.1, 20.6], [21, 61]]


def test_x_near_1e8_goes_through_a_link_and_gives_the_same_slope():
    def reopened(offset):
        values = (ROWS + np.array([offset, 0])).tolist()
        scenario = Scenario.for_model(bv.Regression(), {"source": "typed", "values": values})
        return links.from_query(links.to_query(links.Saved(scenario, "update", {}))).scenario

    near, far = reopened(0), reopened(1e8)
    assert far.posterior.marginal(1).interval() == pytest.approx(
        near.posterior.marginal(1).interval()
    )
    drawn = [slopes(pictures(run_page("update", s))[fan.TITLE], "Posterior") for s in (near, far)]
    assert drawn[1].std() == pytest.approx(drawn[0].std(), rel=0.25)


@pytest.mark.parametrize("page", ["exchangeability", "families", "gibbs"])
def test_a_page_with_no_meaning_for_a_line_says_so(page):
    app = open_page(page, CARS, unfolded=True)
    assert_sound(app, charts=0)
    assert "line" in app.info[0].value
    assert "hoose" in text(app)


@pytest.mark.parametrize("offset", [0, 1e8])
def test_a_simulation_stays_where_the_data_were(offset):
    rows = ROWS + np.array([offset, 0])
    real = Scenario.for_model(bv.Regression(), {"source": "typed", "values": rows.tolist()})
    made = real.with_data(simulated_like(real.data) | {"n": 2000})
    reopened = links.from_query(links.to_query(links.Saved(made, "update", {}))).scenario
    drawn = reopened.data.rows.total
    assert drawn.mean(axis=0) == pytest.approx(rows.mean(axis=0), abs=2)
    assert drawn.std(axis=0) == pytest.approx(rows.std(axis=0), rel=0.1)


@pytest.mark.parametrize("page", ["update", "sequential"])
def test_a_drag_of_the_prior_is_one_batch(page):
    batched = assert_held_equals_released(run_page(page, CARS))
    assert {"prior:0:slope", "prior:0:centre", "prior:0:scale"} <= set(batched)
