"""Predictive and Evidence on a straight line, against least squares."""

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz import lesson
from bayesviz.analysis import evidence, prediction
from bayesviz.lesson.notebook import main_picture
from bayesviz.scenario import Scenario
from tests.pages.driving import assert_sound, pictures, run_page, shown, text
from tests.pages.held import assert_held_equals_released

line = bv.Regression()
X, Y = np.arange(1.0, 9), np.array([2.1, 2.4, 4.4, 4.1, 6.3, 5.9, 8.2, 7.6])
PAIRS, FIT, SPREAD = np.column_stack([X, Y]), stats.linregress(X, Y), 42
SQUARES = ((Y - FIT.intercept - FIT.slope * X) ** 2).sum()


def usual_predictive(x):
    scale = np.sqrt(SQUARES / 6 * (1 + 1 / 8 + (x - X.mean()) ** 2 / SPREAD))
    return stats.t(6, FIT.intercept + FIT.slope * x, scale)


def slope_prior(precision):
    values = {"mean": [1, 0], "precision": [[0.1, 0], [0, precision]], "shape": 2, "scale": 1}
    return {"kind": "conjugate", "hyperparameters": values}


@pytest.fixture
def scenario():
    none = slope_prior(1) | {"kind": "point", "of": 1, "value": 0}
    priors = {"Slope": slope_prior(1), "Wide": slope_prior(1e-4), "None": none}
    spec = Scenario.for_model(line, {"source": "typed", "values": PAIRS.tolist()}).spec
    listed = [{"name": n, "look": i, "prior": p} for i, (n, p) in enumerate(priors.items())]
    return Scenario.from_spec(spec | {"priors": listed, "parameter": 1})


def test_the_band_flares_and_the_plug_ins_stays_parallel():
    posterior = line.reference("independence Jeffreys").update(PAIRS)
    point = np.array([FIT.intercept, FIT.slope, SQUARES / 8])
    bands = prediction.bands(posterior, point, (0, 20), 1.0, 0.9)
    np.testing.assert_allclose(bands.predictive, usual_predictive(bands.x).interval(0.9))
    np.testing.assert_allclose(np.diff(bands.plug_in, axis=0), 2 * 1.6448536 * point[2] ** 0.5)


def test_coverage_at_a_chosen_x(scenario):
    usual = scenario.with_prior(prior={"kind": "reference", "name": "independence Jeffreys"})
    app = run_page("predictive", usual, {"at": 16, "estimate": "MLE"}, unfolded=True)
    assert_sound(app, charts=6)
    ends = stats.norm.interval(0.95, FIT.intercept + FIT.slope * 16, np.sqrt(SQUARES / 8))
    assert shown(app, lesson.Number)[2].value == f"{np.diff(usual_predictive(16).cdf(ends))[0]:.1%}"
    assert "at x = 16" in text(app)


def test_each_row_is_a_prediction_of_the_fitted_slope(scenario):
    lit = main_picture("evidence", scenario).records("observed heights")
    assert [row["value"] for row in lit] == pytest.approx([FIT.slope] * 3)
    scales = np.sqrt((1 / SPREAD + np.array([1, 1e4])) / 2)
    assert [row["density"] for row in lit[:2]] == pytest.approx(
        stats.t.pdf(FIT.slope, 4, 0, scales)
    )


def test_a_wider_prior_on_the_slope_is_penalised(scenario):
    like, s = scenario.prior.belief, scenario.data.summary
    wide, wider = evidence.log_factor_by_strength(like, s, 1, 0, np.array([1e-4, 1e-6]))
    assert wider - wide == pytest.approx(np.log(10), abs=0.01)
    app = run_page("evidence", scenario, unfolded=True)
    assert_sound(app, charts=5)
    assert "Bayes factor, β = 0 against “Slope”" in text(app)


@pytest.mark.parametrize("page", ["predictive", "evidence"])
def test_a_drag_agrees_with_its_stops(scenario, page):
    assert len(assert_held_equals_released(run_page(page, scenario))) >= 3


def test_the_band_reaches_a_typed_x_far_from_the_data():
    app = run_page("predictive", "cars", {"at": 2100})
    assert pictures(app)["Predictions along the line"].axes["x"].high >= 2100
    assert "at speed = 2100 mph" in text(app)
