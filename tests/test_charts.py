"""Distributions as pictures: their numbers, their axes and their labels."""

from dataclasses import replace

import altair as alt
import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz.charts import LOOKS, Axis, chart, page_chart
from bayesviz.charts.curves import Curve, draw_distributions
from bayesviz.charts.data_strip import draw_data
from bayesviz.charts.frames import Frames, each
from bayesviz.charts.naming import Label, add_labels
from bayesviz.charts.picture import Picture
from bayesviz.lesson.catalogue import LESSONS
from bayesviz.scenario import Scenario

COIN = bv.Binomial()


def blank(low=0, high=1):
    picture = Picture()
    picture.set_axis("x", Axis("", low, high))
    picture.set_axis("y", Axis("", 0, 1))
    return picture


def drawn(*beliefs, low=0, **options):
    picture = blank(low)
    curves = [Curve(f"law {i}", LOOKS[i], belief.marginal()) for i, belief in enumerate(beliefs)]
    draw_distributions(picture, curves, **options)
    return picture


def labels(picture):
    return {row["text"]: row for row in picture.records("labels")}


def column(picture, table, field, frame=10**6):
    return np.array([row[field] for row in picture.records(table, frame)])


def test_each_frame_of_a_batch_is_its_own_density():
    picture = drawn(COIN.prior(alpha=2, beta=5).path([1, 1, 0]))
    for frame, shapes in enumerate([(2, 5), (3, 5), (4, 5), (4, 6)]):
        x, y = (column(picture, "curves", field, frame) for field in ("value", "density"))
        np.testing.assert_allclose(y, stats.beta.pdf(x, *shapes), atol=1e-12)


def test_rows_come_and_go_with_the_frames():
    picture = Picture(frames=3)
    picture.add("growing", n=[1, 2, 3], since=[0, 1, 2])
    picture.add("trail", n=np.array([[10, 20, np.nan]]), lag=1)
    picture.add("once", text=Frames("abc"), until=1)
    assert [column(picture, "growing", "n", f).tolist() for f in (0, 2)] == [[1], [1, 2, 3]]
    assert [column(picture, "trail", "n", f).tolist() for f in range(3)] == [[], [10], [20]]
    assert [column(picture, "once", "text", f).tolist() for f in range(3)] == [["a"], ["b"], []]


def test_words_follow_whichever_argument_is_a_batch():
    assert each("{} of {}".format, 1, 2) == "1 of 2"
    assert each("{} of {}".format, np.array([1, 2]), 5) == Frames(["1 of 5", "2 of 5"])


def test_an_axis_holds_still_while_it_serves_and_never_clips():
    shown, rng = Axis("", 0, 10), np.random.default_rng(0)
    assert Axis("", 2, 7).stepped_from(shown) == shown
    low = rng.normal(0, 30, 500)
    high = low + 10 ** rng.uniform(-3, 3, 500)
    stepped = Axis("", low, high).stepped_from(shown)
    hair = 0.01 * (stepped.high - stepped.low)
    assert np.all((stepped.low <= low + hair) & (stepped.high >= high - hair))
    assert np.all(high - low > 0.2 * (stepped.high - stepped.low))
    alone = Axis("", low[7], high[7]).stepped_from(shown)
    assert (alone.low, alone.high) == (stepped.low[7], stepped.high[7])


def test_an_axis_never_steps_beyond_what_is_possible():
    stepped = Axis("", 0.7, 1, within=(0, 1)).stepped_from(Axis("", 0.1, 0.5))
    assert (stepped.low, stepped.high) == pytest.approx((0.6, 1))


@pytest.mark.parametrize(("stem", "align"), [(0.49, "left"), (0.52, "right"), (0.9, "center")])
def test_a_label_steps_away_from_a_stem(stem, align):
    picture = blank()
    add_labels(picture, [Label("a name", 0.5, 0.4, LOOKS[0])], stems=[(stem, 1)])
    assert labels(picture)["a name"]["align"] == align


def test_labels_of_one_point_all_find_different_places_inside_the_plot():
    picture = blank()
    add_labels(picture, [Label(name * 6, 1, 1, LOOKS[0]) for name in "abcd"])
    places = {(row["value"], row["height"]) for row in labels(picture).values()}
    assert len(places) == 4
    assert np.max(list(places)) <= 1


def test_a_needle_is_cut_off_and_marked_so_that_its_rival_can_be_read():
    broad, needle = COIN.prior(alpha=2, beta=2), COIN.prior(alpha=7e5, beta=3e5)
    picture = drawn(broad, needle, rivals=True)
    assert 0.5 < picture.axes["y"].place(broad.marginal().pdf(0.5)) < 1
    assert "law 1 ↑" in labels(picture)
    assert drawn(broad, needle).axes["y"].high > needle.marginal().pdf(0.7)


def test_the_shorter_of_two_needles_sets_the_height():
    short, tall = COIN.prior(alpha=3e3, beta=7e3), COIN.prior(alpha=7e8, beta=3e8)
    assert 0.5 < drawn(short, tall, rivals=True).axes["y"].place(short.marginal().pdf(0.3)) < 1


def test_a_distribution_that_is_off_the_chart_gets_an_arrow_and_does_not_set_the_height():
    near, far = COIN.prior(alpha=7e5, beta=3e5), COIN.prior(alpha=2, beta=200)
    picture = drawn(near, far, low=0.5, rivals=True)
    assert picture.axes["y"].high > near.marginal().pdf(0.7)
    assert "← law 1" in labels(picture)


def test_a_pole_is_marked_and_does_not_set_the_height():
    picture = drawn(COIN.prior(alpha=0.01, beta=2))
    assert "law 0 ↑ ∞" in labels(picture)
    assert picture.axes["y"].high < 10


def strip(scenario, seen=None):
    draw_data(picture := Picture(), scenario, seen)
    return picture


def test_coins_are_the_flips_in_their_order_and_fill_in():
    flips = Scenario.from_example("chapter").with_data({"source": "typed", "values": [0, 1, 1, 0]})
    assert column(strip(flips), "coins", "success").tolist() == [0, 1, 1, 0]
    assert column(strip(flips, flips.data.steps), "coins", "success", 2).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("example", "j", "what"), [("cars", 1, "distance (ft)"), ("faithful", 1, "wait")]
)
def test_a_strip_of_one_coordinate_names_it(example, j, what):
    picture = strip(replace(Scenario.from_example(example), j=j))
    assert any(f": {what}" in label for label in labels(picture))


def test_a_histogram_counts_every_row_so_far():
    coal = Scenario.from_example("coal")
    picture, counts = strip(coal, coal.data.steps), coal.data.rows.sum
    for frame in 40, 112:
        bars = {row["value"]: row["count"] for row in picture.records("bars", frame)}
        assert bars == {value: np.sum(counts[:frame] == value) for value in set(counts)}


def test_no_rows_are_made_up_for_a_summary():
    model = bv.Poisson()
    values = model.to_summary(model.rows([3, 5]).pooled())
    picture = strip(Scenario.for_model(model, {"source": "summary", "values": values}))
    assert [(row["series"], row["value"]) for row in picture.records("dots")] == [("mean", 4)]


@pytest.mark.parametrize("page", [page.id for page in LESSONS.values() if page.lesson])
def test_every_main_chart_is_a_valid_altair_chart(page):
    made = page_chart(page, {"gibbs": "faithful", "groups": "beta-blocker"}.get(page, "chapter"))
    assert isinstance(made, alt.TopLevelMixin)
    assert any(made.to_dict(validate=False)["datasets"].values())


def test_a_notebook_chart_holds_the_density():
    rows = chart(after=COIN.prior(alpha=16, beta=8)).to_dict()["datasets"]["curves"]
    x, y = np.transpose([(row["value"], row["density"]) for row in rows])
    np.testing.assert_allclose(y, stats.beta.pdf(x, 16, 8), atol=1e-12)
