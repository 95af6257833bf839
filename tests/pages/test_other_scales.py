"""Update's fold for a parameter on another scale."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import special, stats

from bayesviz import lesson
from bayesviz.scenario import Scenario
from tests.pages.driving import assert_sound, pictures, run_page, shown, text
from tests.pages.held import assert_held_equals_released

ENDS = np.array([0.025, 0.975])
OPEN = {"fold:scale": True}


def numbers(app):
    return {item.label: item.value for item in shown(app, lesson.Number)}


@pytest.mark.parametrize(
    ("example", "scale", "title", "distribution", "mapped"),
    [
        ("chapter", "Odds", "θ/(1 − θ), odds", stats.beta(16, 8), lambda p: p / (1 - p)),
        ("chapter", "Log-odds", "log(θ/(1 − θ)), log-odds", stats.beta(16, 8), special.logit),
        (
            "aircon",
            "Mean wait",
            "1/λ, mean wait (hours)",
            stats.gamma(26, scale=1 / 1639),
            np.reciprocal,
        ),
        (
            "michelson-spread",
            "Standard deviation",
            "σ, standard deviation (km/s)",
            stats.invgamma(53, scale=319012),
            np.sqrt,
        ),
    ],
)
def test_against_the_mapped_distribution(example, scale, title, distribution, mapped):
    app = run_page("update", example, OPEN | {"scale": scale})
    assert pictures(app)["On another scale"].axes["x"].title == title
    found = {k: v.replace("−", "-") for k, v in numbers(app).items()}
    ends = [float(x) for x in found[f"{scale}: 95% credible interval"].strip("[]").split(",")]
    assert ends == pytest.approx(np.sort(mapped(distribution.ppf(ENDS))), rel=5e-3)
    mean = distribution.expect(mapped, lb=distribution.ppf(1e-10), ub=distribution.isf(1e-10))
    assert float(found["Mean"]) == pytest.approx(mean, rel=5e-3)


def test_it_follows_a_slider_in_one_batch():
    assert_held_equals_released(run_page("update", "aircon", OPEN))


def test_a_mean_has_no_other_scale_but_its_variance_has():
    newcomb = Scenario.from_example("newcomb")
    assert "On another scale" not in pictures(run_page("update", newcomb, OPEN))
    assert "On another scale" in pictures(run_page("update", replace(newcomb, j=1), OPEN))


def test_a_spike_at_certainty_has_no_odds():
    sure = Scenario.from_example("chapter").with_prior(
        prior={"kind": "points", "values": [[0.5], [1]], "weights": [1, 1]}
    )
    app = run_page("update", sure, OPEN)
    assert_sound(app)
    assert "On another scale" not in pictures(app)
    assert "infinite" in text(app)
