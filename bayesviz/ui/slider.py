"""The one slider: it reports while it moves, and takes an exact typed value beyond its range."""

import math
from bisect import bisect
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import streamlit as st

from bayesviz.core.quantity import Domain, Quantity
from bayesviz.tables import read_number
from bayesviz.ui.hand import hand_control
from bayesviz.ui.session import current
from bayesviz.ui.widgets import attempt

Span = tuple[float, float]
# Round values that are about evenly spaced in the log.
_DECADE = (10, 11, 12, 13, 14, 15, 16, 17, 18, 20, 22, 24, 26, 28, 30, 32, 35, 38, 40, 45, 50, 55,
           60, 65, 70, 75, 80, 90)  # fmt: skip


@lru_cache(maxsize=256)
def _stops(low: float, high: float, whole: bool) -> tuple[list[float], str]:
    """The places halfway between the thumb's values, and those values as one text."""
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)))
    stops = (float(f"{digits}e{power}") for power in powers for digits in _DECADE)
    inside = (x for x in stops if low * 0.999 <= x <= high * 1.001)
    kept = [x for x in inside if not whole or x.is_integer()] or [low]
    return [math.sqrt(a) * math.sqrt(b) for a, b in pairwise(kept)], ",".join(map(repr, kept))


def _track(span: Span, log: bool, whole: bool, value: float) -> dict[str, Any]:
    low, high = span
    position = min(max(value, low), high) if not math.isnan(value) else low
    if log:
        halfway, stops = _stops(low, high, whole)
        nearest = bisect(halfway, position)
        return {"stops": stops, "min": 0, "max": len(halfway), "step": 1, "position": nearest}
    step = 1 if whole else 10.0 ** math.floor(math.log10((high - low) / 45 or 1))
    low = math.ceil(low / step - 1e-6) * step
    return {
        "stops": None,
        "min": f"{low:.14g}",
        "max": high,
        "step": f"{step:g}",
        "position": position,
    }


def _shortest(value: float) -> str:
    """A billion as 1e9, which fits in the box."""
    power = np.format_float_scientific(value, 11, trim="-", exp_digits=1).replace("+", "")
    plainly = f"{value:.12g}"
    return power if len(plainly) > max(7, len(power)) else plainly


def _steady(key: str, span: Span, value: float, log: bool) -> Span:
    """Keep the range on screen while it holds the value and is about the size wanted."""
    spans = current().spans
    low, high = spans.get(key, span)
    similar = log or 1 / 5 < (high - low) / ((span[1] - span[0]) or 1) < 5
    spans[key] = (low, high) if low <= value <= high and similar else span
    return spans[key]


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
) -> None:
    """`apply` may refuse a value with ValueError. `drag`, if given, takes the thumb's values."""

    def enter(entered: Any) -> None:
        typed = isinstance(entered, str)
        number = domain.check_one(read_number(entered) if typed else entered, "It")
        (apply if typed or drag is None else drag)(number)

    session = current()
    text, problem, at = "" if math.isnan(value) else _shortest(value), "", value
    if key in session.refused:
        entered, _ = session.refused[key]
        # Another control may since have made it valid.
        if attempt(key, entered, enter):
            st.rerun()
        in_use = f" Still using {text.replace('inf', '∞')}." if text else ""
        problem = session.refused[key][1] + in_use
        text, at = str(entered), entered if isinstance(entered, int | float) else value
    span = _steady(key, span, value, log) if steady else span
    data = {"label": label, "help": help, "text": text, "problem": problem}
    hand_control("slider", key, data | _track(span, log, domain.whole, at), enter)


def quantity_slider(
    quantity: Quantity, key: str, value: float, apply: Callable[[float], object], **options: Any
) -> None:
    label = f"{quantity.symbol}, {quantity.meaning}"
    options = {"domain": quantity.domain, "span": quantity.typical, "log": quantity.log, **options}
    slider(label, f"{key}:{quantity.key}", value, apply, **options)
