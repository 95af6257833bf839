"""The one slider: charts follow its thumb, and it takes an exact typed value beyond its range."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import streamlit as st

from bayesviz.lesson.controls import ScenarioSlider
from bayesviz.lesson.slider_stops import Span, nearest, stops
from bayesviz.scenario import Scenario
from bayesviz.stats.core.quantity import Domain
from bayesviz.tables import read_number
from bayesviz.ui.live.drag import Edit, Setting, hand_control, together
from bayesviz.ui.live.stage import stage
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import attempt


def _shortest(value: float) -> str:
    """A billion as 1e9, which fits in the box."""
    power = np.format_float_scientific(value, 11, trim="-", exp_digits=1).replace("+", "")
    plainly = f"{value + 0.0:.12g}"
    return power if len(plainly) > max(7, len(power)) else plainly


def _steady(key: str, span: Span, value: float, log: bool) -> Span:
    """Keep the range on screen while it holds the value and is about the size wanted."""
    spans = stage().spans
    low, high = spans.get(key, span)
    similar = log or 1 / 5 < (high - low) / ((span[1] - span[0]) or 1) < 5
    spans[key] = (low, high) if low <= value <= high and similar else span
    return spans[key]


def read_entry(text: str, probability: bool) -> float:
    """A typed number. A probability may be a percentage."""
    digits = text.strip().removesuffix("%")
    if digits == text.strip():
        return read_number(text)
    if not probability:
        raise ValueError("It isn't a probability, so give it without a percent sign.")
    return float(f"{read_number(digits) / 100:.15g}")


def checked(apply: Callable[[float], object], domain: Domain) -> Callable[[Any], object]:
    """The same action, for values that may lie outside the domain."""

    def change(now: Scenario, value: Any) -> Scenario:
        assert isinstance(apply, Edit)
        return apply.change(now, domain.check_one(value, "It"))

    def run(value: Any) -> object:
        return apply(domain.check_one(value, "It"))

    if isinstance(apply, Setting):
        return Setting(apply.key, run, domain)
    return Edit(change) if isinstance(apply, Edit) else run


def slider(
    label: str,
    key: str,
    value: float,
    apply: Callable[[float], object],
    *,
    domain: Domain,
    span: Span,
    log: bool = False,
    help: str = "",
    steady: bool = True,
    drag: Callable[[float], object] | None = None,
    color: str = "",
) -> None:
    """`apply` may refuse a value with ValueError. `drag`, if given, takes the thumb's values."""
    released = checked(drag or apply, domain)
    probability = 0 <= span[0] <= span[1] <= 1 and not domain.whole

    def typed(text: str) -> None:
        checked(apply, domain)(read_entry(text, probability or 0 <= domain.low < domain.high <= 1))

    session = current()
    text, problem, at = "" if math.isnan(value) else _shortest(value), "", value
    if key in session.refused:
        entered, _ = session.refused[key]
        # Another control may since have made it valid.
        if attempt(key, entered, typed if isinstance(entered, str) else released):
            st.rerun()
        in_use = f" Still using {text.replace('inf', '∞')}." if text else ""
        problem = session.refused[key][1] + in_use
        text, at = str(entered), entered if isinstance(entered, int | float) else value
    values = stops(_steady(key, span, value, log) if steady else span, log, domain.whole)
    data = {"label": label, "help": help, "text": text, "problem": problem, "color": color}
    track = {"stops": values, "position": nearest(values, at)}
    hand_control("slider", key, data | track, released, typed=typed)


def scenario_sliders(sliders: Iterable[ScenarioSlider]) -> None:
    """Show sliders for the scenario's own numbers."""
    with together():
        for one in sliders:
            slider(
                one.label,
                one.key,
                one.default,
                Edit(one.change_typed or one.change),
                drag=Edit(one.change),
                domain=one.domain,
                span=one.track,
                log=one.log,
                help=one.help,
                steady=one.steady,
                color=one.color,
            )
