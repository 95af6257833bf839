import numpy as np
import pytest

import bayesviz as bv
from bayesviz.charts import LOOKS, Axis, Figure
from bayesviz.charts.labels import placed
from bayesviz.charts.laws import Curve, draw_laws
from bayesviz.charts.sequential import draw_steps
from bayesviz.lessons.sequence import Series
from bayesviz.scenario import Scenario

COIN = bv.Binomial()


def texts(figure):
    return {shape.text: shape for shape in placed(figure, 1) if shape.kind == "text"}


def drawn(*beliefs, **options):
    figure = Figure()
    curves = [Curve(f"law {i}", LOOKS[i], belief.marginal()) for i, belief in enumerate(beliefs)]
    draw_laws(figure, curves, **options)
    return figure


@pytest.mark.parametrize(("line", "align"), [(0.49, "left"), (0.52, "right"), (0.9, "center")])
def test_a_label_steps_away_from_a_line_drawn_after_it(line, align):
    figure = Figure()
    figure.label(0.5, 0.4, "a name", LOOKS[0])
    figure.vertical(line)
    assert texts(figure)["a name"].align == align


def test_where_there_is_no_room_only_a_label_that_must_show_does():
    figure = Figure()
    figure.rects(0, 0, 1, 1, LOOKS[0])
    figure.label(0.5, 0.5, "in the key too", LOOKS[0])
    figure.label(0.5, 0.5, "here alone", LOOKS[0], always=True)
    assert list(texts(figure)) == ["here alone"]


def test_labels_of_one_point_all_find_different_places_inside_the_plot():
    figure = Figure()
    for name in "abcde":
        figure.label(1, 1, name * 6, LOOKS[0], always=True)
    places = {(shape.columns[0][0], shape.columns[1][0]) for shape in texts(figure).values()}
    assert len(places) == 5
    assert np.max(list(places)) <= 1


def test_a_needle_is_cut_off_and_marked_so_that_its_rival_can_be_read():
    broad, needle = COIN.prior(alpha=2, beta=2), COIN.prior(alpha=7e5, beta=3e5)
    figure = drawn(broad, needle, rivals=True)
    assert 0.5 < figure.y.place(broad.marginal().pdf(0.5)) < 1
    assert "law 1 ↑" in texts(figure)
    assert drawn(broad, needle).y.high > needle.marginal().pdf(0.7)


def test_the_shorter_of_two_needles_sets_the_height():
    short, tall = COIN.prior(alpha=3e3, beta=7e3), COIN.prior(alpha=7e8, beta=3e8)
    assert 0.5 < drawn(short, tall, rivals=True).y.place(short.marginal().pdf(0.3)) < 1


def test_a_law_that_is_off_the_chart_does_not_set_the_height():
    figure, near = Figure(x=Axis("", 0.5, 1)), COIN.prior(alpha=7e5, beta=3e5).marginal()
    far = COIN.prior(alpha=2, beta=200).marginal()
    draw_laws(figure, [Curve("near", LOOKS[0], near), Curve("far", LOOKS[1], far)], rivals=True)
    assert figure.y.high > near.pdf(0.7)
    assert "← far" in texts(figure)


def steps_of(scenario, axis):
    figure, data = Figure(), scenario.data
    draw_steps(figure, Series.of(scenario.prior.belief, data.running, 0), axis, data, 0)
    return figure


def test_a_pole_in_a_series_is_drawn_with_its_flank_and_does_not_set_the_height():
    prior = {"kind": "conjugate", "hyperparameters": {"alpha": 0.01, "beta": 0.01}}
    scenario = Scenario.from_example("chapter").with_prior(prior=prior)
    figure = steps_of(scenario, Axis("", 0, 1))
    x, y = next(shape.columns for shape in figure.shapes if shape.kind == "line")
    assert np.interp(0.1, x, y) == pytest.approx(scenario.prior.belief.marginal().pdf(0.1), 0.05)
    assert figure.y.high < 10


def test_an_observation_beyond_the_axis_points_that_way():
    figure = steps_of(Scenario.from_example("chapter"), Axis("", 0.4, 0.9))
    symbols = [shape.style.symbol for shape in figure.shapes if shape.kind == "point"]
    assert (symbols.count("triangle-left"), symbols.count("triangle-right")) == (6, 14)


def test_a_name_is_dropped_rather_than_put_nearer_to_another_curve():
    figure = Figure()
    for name, look, height in ("inner", LOOKS[0], 0.4), ("outer", LOOKS[1], 0.45):
        figure.line([0, 1], [height, height], look)
        figure.key(name, look)
    figure.rects(0, 0, 1, 0.39, LOOKS[0])
    figure.label(0.5, 0.4, "inner", LOOKS[0])
    figure.label(0.2, 0.45, "outer", LOOKS[1])
    assert list(texts(figure)) == ["outer"]
