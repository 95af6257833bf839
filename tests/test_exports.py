"""A chart's exports hold its real numbers, and a visitor's words only as text."""

import csv
import io
import struct
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz.charts import export
from bayesviz.scenario import Scenario
from tests.pages.driving import open_page, session


def figures(page, scenario="chapter", **controls):
    return list(session(open_page(page, scenario, controls)).figures.values())


def table(figure):
    return list(csv.reader(io.StringIO(export.to_csv(figure).decode("utf-8-sig"))))


def series(figure, name, frame=""):
    rows = [row[2:4] for row in table(figure) if row[:2] == [name, frame]]
    assert rows, {tuple(row[:2]) for row in table(figure)}
    return np.array(rows, dtype=float).T


def test_curves_are_their_densities():
    figure = figures("update")[0]
    shapes = {"Prior": (2, 2), "Likelihood (rescaled)": (15, 7), "Posterior": (16, 8)}
    for name, (a, b) in shapes.items():
        x, y = series(figure, name)
        assert len(x) > 50
        np.testing.assert_allclose(y, stats.beta.pdf(x, a, b), rtol=1e-9, atol=1e-12)


def test_rows_rescaled_on_screen_are_exported_as_they_are():
    figure = figures("sensitivity")[0]
    for name, (a, b) in {"Firm: prior": (20, 20), "Firm: posterior": (34, 26)}.items():
        x, y = series(figure, name)
        np.testing.assert_allclose(y, stats.beta.pdf(x, a, b), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("log", [False, True])
def test_stems_nudged_on_screen_are_exported_at_their_counts(log):
    figure = figures("predictive", log=log)[0]
    laws = {"Posterior predictive": stats.betabinom(10, 16, 8), "Plug-in": stats.binom(10, 2 / 3)}
    for name, law in laws.items():
        x, y = series(figure, name)
        assert set(range(3, 11)) <= set(x) <= set(range(11))
        np.testing.assert_allclose(y, law.pmf(x))


def test_each_frame_of_an_animation_is_its_own_posterior():
    flips = Scenario.from_example("chapter").with_data({"source": "typed", "values": [1, 1, 0]})
    figure = figures("sequential", flips)[0]
    for frame, (a, b) in {"1": (3, 2), "3": (4, 3)}.items():
        x, y = series(figure, "Posterior", frame)
        np.testing.assert_allclose(y, stats.beta.pdf(x, a, b), rtol=1e-9, atol=1e-12)


def test_values_near_a_billion_keep_their_digits():
    data = {"source": "typed", "values": [1e9 + 0.5, 1e9 + 1.5]}
    scenario = Scenario.for_model(bv.NormalMean(sd=1), data)
    flat = scenario.with_prior(prior={"kind": "reference", "name": "flat"})
    x, y = series(figures("update", flat)[0], "Posterior")
    np.testing.assert_allclose(y, stats.norm.pdf(x, 1e9 + 1, 0.5**0.5), rtol=1e-5, atol=1e-12)


def named(name):
    scenario = Scenario.for_model(bv.Multinomial([name, "other"])).with_prior(name=name)
    return figures("sensitivity", scenario)[0]


@pytest.mark.parametrize("name", ["=1+1", "+SUM(A1)", "-2+3", "@A1", 'a,"=1'])
def test_no_cell_is_a_formula(name):
    rows = table(named(name))
    assert {len(row) for row in rows} == {len(rows[0])}
    words = {*rows[0], *(row[0] for row in rows)}
    assert any(name in cell for cell in words)
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in words)


def test_an_svg_holds_names_as_text():
    name = '<script>"x"&</script>'
    root = ElementTree.fromstring(export.to_svg(named(name)))
    tags = {element.tag.rpartition("}")[2] for element in root.iter()}
    assert not tags & {"script", "image", "a", "foreignObject"}
    texts = [element.text for element in root.iter() if element.tag.endswith("}text")]
    assert name in texts
    assert "Firm" in texts


def test_a_png_is_large_enough_for_a_slide():
    png = export.to_png(figures("update")[0])
    width, height = struct.unpack(">II", png[16:24])
    assert png.startswith(b"\x89PNG")
    assert width >= 1920
    assert height >= 1080
