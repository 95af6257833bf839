"""A chart's CSV holds its real numbers, and a visitor's words only as text."""

import csv
import io

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz.charts.picture import Picture
from bayesviz.charts.spreadsheet import to_csv
from bayesviz.lesson.notebook import main_picture
from bayesviz.scenario import Scenario


def table(picture):
    return list(csv.DictReader(io.StringIO(to_csv(picture).decode("utf-8-sig"))))


def series(picture, name):
    rows = [(row["value"], row["density"]) for row in table(picture) if row["series"] == name]
    assert rows, {row["series"] for row in table(picture)}
    return np.array(rows, dtype=float).T


def test_curves_are_their_densities():
    picture = main_picture("update", Scenario.from_example("chapter"))
    assert list(table(picture)[0]) == ["series", "frame", "value", "density"]
    shapes = {"Prior": (2, 2), "Likelihood (rescaled)": (15, 7), "Posterior": (16, 8)}
    for name, (a, b) in shapes.items():
        x, y = series(picture, name)
        assert len(x) > 50
        np.testing.assert_allclose(y, stats.beta.pdf(x, a, b), rtol=1e-9, atol=1e-12)


def test_the_band_says_what_it_is():
    x, _ = series(
        main_picture("update", Scenario.from_example("chapter")), "Posterior: 95% credible interval"
    )
    np.testing.assert_allclose(x[[0, -1]], stats.beta.interval(0.95, 16, 8))


def test_an_animation_lists_each_frame_once():
    picture = Picture(frames=2)
    picture.add("moving", value=np.array([[1, 2]]))
    picture.add("moving", value=np.array([[1, 2]]), lag=1)
    picture.add("growing", value=[5, 6], since=[0, 1])
    assert [tuple(row.values()) for row in table(picture)] == [
        ("moving", "0", "1"), ("moving", "1", "2"), ("growing", "0", "5"), ("growing", "1", "6"),
    ]  # fmt: skip


def test_values_near_a_billion_keep_their_digits():
    data = {"source": "typed", "values": [1e9 + 0.5, 1e9 + 1.5]}
    scenario = Scenario.for_model(bv.NormalMean(sd=1), data)
    flat = scenario.with_prior(prior={"kind": "reference", "name": "flat"})
    x, y = series(main_picture("update", flat), "Posterior")
    np.testing.assert_allclose(y, stats.norm.pdf(x, 1e9 + 1, 0.5**0.5), rtol=1e-5, atol=1e-12)


@pytest.mark.parametrize("name", ["=1+1", "+SUM(A1)", "-2+3", "@A1", 'a,"=1'])
def test_no_cell_is_a_formula(name):
    picture = Picture()
    picture.add("named", series=name, category=[name, "other"], value=[-1, 2])
    row = table(picture)[0]
    assert row["value"] == "-1"
    for cell in row["series"], row["category"]:
        assert name in cell
        assert not cell.startswith(tuple("=+-@"))
