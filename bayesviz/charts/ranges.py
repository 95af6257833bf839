"""Choosing the range of an axis that shows several laws."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.families import Model
from bayesviz.marginals import Marginal
from bayesviz.numerics import Floats, remembered

Range = tuple[float, float]


def span(laws: Sequence[Marginal], tail: float = 1e-3) -> Range:
    ends = [np.ravel(end) for law in laws for end in law.bulk(tail)]
    return (min(map(np.min, ends)), max(map(np.max, ends))) if ends else (np.nan, np.nan)


def window(
    focus: Sequence[Marginal],
    context: Sequence[Marginal],
    fallback: Range,
    zoom: float = 7,
    tail: float = 1e-3,
) -> Range:
    """All of `focus`, and as much of `context` as leaves the focus a `zoom`th of the width."""
    (low, high), (first, last) = span(focus, tail), span(context, 0.01)
    on_a_spike = high - low <= 2e-12 * (abs(high) or 1) and any(len(f.atoms()[0]) for f in focus)
    if on_a_spike or not high - low > 1e-14 * abs(high):
        ends = [low, high, *((first, last) if last > first else fallback)]
        return float(np.nanmin(ends)), float(np.nanmax(ends))
    reach = (high - low) * (zoom - 1) / 2
    return float(max(np.fmin(first, low), low - reach)), float(
        min(np.fmax(last, high), high + reach)
    )


def axis_over(title: str, ends: Range, support: Range, whole: bool = False) -> Axis:
    """An axis for this range that reaches an end of the support wherever that is near."""
    low, high = ends
    first, last = support
    width = high - low
    low, high = first if low - first < width / 2 else low, last if last - high < width / 2 else high
    return Axis.covering(title, [low, high], whole=whole, within=support)


@remembered
def parameter_support(model: Model, j: int) -> Range:
    return model.marginal(model.default_hyper(np.array(model.default_point)), j).support


def parameter_axis(
    model: Model,
    j: int,
    typical: Floats,
    focus: Sequence[Marginal],
    context: Sequence[Marginal] = (),
) -> Axis:
    parameter = model.point_field(typical, j)
    fallback = (0, 3 * typical[j]) if parameter.log else parameter.typical
    support = parameter_support(model, j)
    return axis_over(
        f"{parameter.symbol}, {parameter.meaning}", window(focus, context, fallback), support
    )


def outcome_axis(
    title: str,
    focus: Sequence[Marginal],
    context: Sequence[Marginal] = (),
    *,
    per: float = 1,
    tail: float = 1e-3,
    also: Sequence[float] = (),
) -> Axis:
    """An axis for predictions that reaches the values in `also`, with each divided by `per`."""
    law = focus[0]
    ends = [*window(focus, context, (0, 1), zoom=3, tail=tail), *also]
    low, high = min(ends) / per, max(ends) / per
    first, last = (
        np.divide(law.support, per) if law.support[1] > law.support[0] else (-np.inf, np.inf)
    )
    axis = axis_over(title, (low, high), (first, last), whole=law.counts and per == 1)
    # Room for the bars at either end.
    margin = max(0.55 / per, (axis.high - axis.low) / 100) * law.counts
    return replace(axis, low=axis.low - margin, high=axis.high + margin)
