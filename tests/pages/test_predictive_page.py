"""What the Predictive page says and draws."""

import numpy as np
import pytest
from scipy import stats

import bayesviz as bv
from bayesviz import lesson
from bayesviz.lesson.notebook import main_picture
from bayesviz.scenario import Scenario
from tests.pages.driving import assert_sound, run_page, shown, text
from tests.pages.held import assert_held_equals_released


def test_each_distribution_has_its_mean_and_variance_and_the_plug_in_its_value():
    data = {"source": "summary", "values": {"events": 12, "exposure": 4}}
    prior = {"kind": "conjugate", "hyperparameters": {"shape": 2, "rate": 1}}
    scenario = Scenario.for_model(bv.Poisson(), data).with_prior(prior=prior)
    words = text(run_page("predictive", scenario, {"horizon": 5, "prior": True}))
    assert "the posterior predictive has mean 14 and variance 28" in words
    assert "(λ = 2.8) gives mean 14 and variance 14" in words
    assert "prior predictive had mean 10 and variance 60" in words


def test_any_level():
    app = run_page("predictive", controls={"horizon": 100, "level": 0.8})
    full, single = stats.betabinom(100, 16, 8), stats.binom(100, 2 / 3)
    low, high = single.interval(0.8)
    assert [number.value for number in shown(app, lesson.Number)] == [
        "[{:.0f}, {:.0f}]".format(*full.interval(0.8)),
        f"[{low:.0f}, {high:.0f}]",
        f"{full.cdf(high) - full.cdf(low - 1):.1%}",
    ]


def test_measurements_are_predicted_one_at_a_time_and_otherwise_as_a_total():
    assert "Speed of the next reading:" in text(run_page("predictive", "michelson"))
    assert "Total speed of 5 more" in text(run_page("predictive", "michelson", {"horizon": 5}))


def test_the_bars_are_the_distributions():
    rows = main_picture("predictive", Scenario.from_example("chapter")).records("bars")
    distributions = {
        "Posterior predictive": stats.betabinom(10, 16, 8),
        "Plug-in": stats.binom(10, 2 / 3),
    }
    for name, distribution in distributions.items():
        x, y = np.transpose([(r["value"], r["probability"]) for r in rows if r["series"] == name])
        assert set(range(3, 11)) <= set(x)
        np.testing.assert_allclose(y, distribution.pmf(x))


@pytest.mark.parametrize(
    ("example", "estimate"), [("chapter", "MLE"), ("coal", "posterior mean"), ("newcomb", "MAP")]
)
def test_a_drag_is_one_batch_that_agrees_with_its_stops(example, estimate):
    app = run_page("predictive", example, {"estimate": estimate, "prior": True})
    assert_sound(app)
    batched = assert_held_equals_released(app)
    assert {"predictive:horizon", "predictive:level"} < set(batched)
