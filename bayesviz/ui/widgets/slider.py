"""The one slider: charts follow its thumb, and it takes an exact typed value beyond its range."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from bayesviz.lesson.controls import ScenarioSlider, Slider
from bayesviz.lesson.slider_stops import Span, box_text, nearest, stops
from bayesviz.tables import read_number
from bayesviz.ui.live.drag import Edit, Setting, mount
from bayesviz.ui.state.screen import Draggable
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import attempt

Apply = Callable[[Any], object]


def scenario_sliders(sliders: Iterable[ScenarioSlider]) -> None:
    """Show sliders for the scenario's own numbers."""
    controls = {}
    for slider in sliders:
        released = Edit(slider.checked(slider.change))
        typed = Edit(slider.checked(slider.change_typed or slider.change))
        span = _steady(slider) if slider.steady else slider.track
        controls[slider.key] = _control(slider, slider.key, slider.default, span, released, typed)
    if controls:
        mount("slider", controls)


def lesson_sliders(values: Iterable[tuple[Slider, float]], fold: str = "") -> None:
    """Show some of a lesson's own sliders, each with its value."""
    controls = {}
    for slider, value in values:
        key, apply = f"{current().page}:{slider.key}", Setting(slider)
        controls[key] = _control(slider, key, value, slider.track, apply, apply, fold)
    mount("slider", controls)


def read_entry(text: str, probability: bool) -> float:
    """A typed number. A probability may be a percentage."""
    digits = text.strip().removesuffix("%")
    if digits == text.strip():
        return read_number(text)
    if not probability:
        raise ValueError("It isn't a probability, so give it without a percent sign.")
    return float(f"{read_number(digits) / 100:.15g}")


def _steady(slider: ScenarioSlider) -> Span:
    """Keep the range on screen while it holds the value and is about the size wanted."""
    spans, wanted = current().screen.spans, slider.track
    low, high = spans.get(slider.key, wanted)
    similar = slider.log or 1 / 5 < (high - low) / ((wanted[1] - wanted[0]) or 1) < 5
    spans[slider.key] = (low, high) if low <= slider.default <= high and similar else wanted
    return spans[slider.key]


def _is_probability(slider: Slider) -> bool:
    (low, high), domain = slider.track, slider.domain
    return (0 <= low <= high <= 1 and not domain.whole) or 0 <= domain.low < domain.high <= 1


def _control(
    slider: Slider,
    key: str,
    value: float,
    span: Span,
    released: Apply,
    exact: Apply,
    fold: str = "",
) -> tuple[Draggable, dict[str, Any]]:
    def typed(text: str) -> None:
        exact(read_entry(text, _is_probability(slider)))

    refused = current().refused
    text, problem, at = box_text(value), "", value
    if key in refused:
        entered, _ = refused[key]
        # Another control may since have made it valid.
        if attempt(key, entered, typed if isinstance(entered, str) else released):
            st.rerun()
        in_use = f" Still using {text.replace('inf', '∞')}." if text else ""
        problem = refused[key][1] + in_use
        text, at = str(entered), entered if isinstance(entered, int | float) else value
    values = stops(span, slider.log, slider.domain.whole)
    data = {"help": slider.help, "text": text, "problem": problem, "color": slider.color}
    track = {"stops": values, "position": nearest(values, at)}
    return Draggable(fold, released, typed, slider.label), data | track
