"""A slider for every number in a written model's priors."""

from dataclasses import replace
from functools import partial

import numpy as np

from bayesviz.lesson.controls import ScenarioSlider
from bayesviz.lesson.slider_stops import Span
from bayesviz.scenario import Scenario
from bayesviz.scenario.written import prior_of
from bayesviz.stats.core.quantity import LARGEST_VALUE, around, decades
from bayesviz.stats.formula.latex import name_symbol
from bayesviz.stats.formula.prior import PriorNumber


def formula_sliders(scenario: Scenario, key: str, color: str) -> list[ScenarioSlider]:
    """The selected prior's sliders, in the order of the formula's text."""
    prior = prior_of(scenario.prior)
    low, high = prior.quantiles(np.array([[0.16], [0.84]]) + np.zeros(len(prior.names)))
    spreads = dict(zip(prior.names, (high - low) / 2, strict=True))
    sliders = []
    for index, number in enumerate(prior.numbers):
        unknown, (name, domain) = number.prior.name, number.parameter
        value, symbol = float(number.constant.value), name_symbol(unknown)
        if number.is_argument:
            label = f"Prior {name} of {symbol}"
        else:
            label = f"Number {number.place + 1} in the prior {name} of {symbol}"
        span, log = _track(number, spreads[unknown])
        least, most = np.clip([domain.low, domain.high], -LARGEST_VALUE, LARGEST_VALUE)
        slider = ScenarioSlider(
            f"{key}:{unknown}:{number.argument}:{number.place}",
            label,
            value,
            "",
            replace(domain, low=float(least), high=float(most)),
            span,
            log,
            color,
            change=partial(_with_number, index),
        )
        sliders.append(slider)
    return sliders


def _with_number(index: int, scenario: Scenario, value: float) -> Scenario:
    text = prior_of(scenario.prior).text_with(index, value)
    return scenario.with_prior(prior=scenario.prior.spec | {"text": text})


def _track(number: PriorNumber, spread: float) -> tuple[Span, bool]:
    """The range of a number's slider, and whether it is logarithmic."""
    (name, domain), value = number.parameter, float(number.constant.value)
    if domain.high == 1:
        return ((0.01, 0.99), False) if value > 0.05 else ((decades(value, 1)[0], 0.9), True)
    if domain.low >= 0 and not domain.whole and value > 0:
        # People try far firmer priors than vaguer ones, and a small sd is a firm prior.
        is_width = name.endswith(("sd", "scale")) and number.prior.family.name != "InverseGamma"
        return decades(value, 2, 1) if is_width else decades(value, 1, 2), True
    reach = 3 * spread if number.is_argument else 2 * abs(value)
    low, high = around(value, np.clip(reach or 1, 1 / LARGEST_VALUE, LARGEST_VALUE))
    return (max(low, domain.low), high), False
