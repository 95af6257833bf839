"""Choosing the range of an axis that shows several distributions, frame by frame."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.models import Model
from bayesviz.stats.numerics import Array, Flags, Numbers, quiet, remembered, stack

Range = tuple[Numbers, Numbers]


def span(distributions: Sequence[Marginal], tail: float = 1e-3) -> Range:
    ends = [end for distribution in distributions for end in distribution.bulk(tail)]
    all_ends = stack(np.nan, *ends)
    return np.fmin.reduce(all_ends), np.fmax.reduce(all_ends)


def is_wide(distributions: Sequence[Marginal], low: Numbers, high: Numbers) -> Flags:
    """Whether the span of these distributions is more than one spike's."""
    spiked = any(len(distribution.atoms()[0]) for distribution in distributions)
    least = 2e-12 * np.where(high, np.abs(high), 1) if spiked else 1e-14 * np.abs(high)
    return high - low > least


@quiet
def window(
    focus: Sequence[Marginal],
    context: Sequence[Marginal],
    fallback: Range,
    zoom: float = 7,
    tail: float = 1e-3,
) -> Range:
    """All of `focus`, and as much of `context` as leaves the focus a `zoom`th of the width."""
    (low, high), (first, last) = span(focus, tail), span(context, 0.01)
    wide = is_wide(focus, low, high)
    reach = np.where(wide, (high - low) * (zoom - 1) / 2, np.nan)
    known = wide | is_wide(context, first, last)
    first, last = np.where(known, first, fallback[0]), np.where(known, last, fallback[1])
    return np.fmax(np.fmin(first, low), low - reach), np.fmin(np.fmax(last, high), high + reach)


@quiet
def axis_over(title: str, ends: Range, support: Range, whole: bool = False) -> Axis:
    """An axis for this range that reaches an end of the support wherever that is near."""
    (low, high), (first, last) = ends, support
    near = (high - low) / 2
    low, high = np.where(low - first < near, first, low), np.where(last - high < near, last, high)
    return Axis.between(title, low, high, whole=whole, within=support)


@remembered
def parameter_support(model: Model, j: int) -> Range:
    return model.support(j)


def parameter_axis(
    model: Model,
    j: int,
    typical: Array,
    focus: Sequence[Marginal],
    context: Sequence[Marginal] = (),
    title: str = "",
    also: Sequence[Numbers] = (),
) -> Axis:
    """An axis for parameter j that reaches the values in `also` too."""
    parameter = model.point_field(typical, j)
    fallback = (0, 3 * typical[j]) if parameter.log else parameter.typical
    title = title or f"{parameter.symbol}, {parameter.meaning}"
    ends = [*window(focus, context, fallback), *also]
    whole = reduce(np.fmin, ends), reduce(np.fmax, ends)
    if parameter.domain.whole:
        # The bars at either end need room.
        return axis_over(title, (whole[0] - 0.6, whole[1] + 0.6), (-np.inf, np.inf), whole=True)
    return axis_over(title, whole, parameter_support(model, j))


def outcome_axis(
    title: str,
    focus: Sequence[Marginal],
    context: Sequence[Marginal] = (),
    *,
    per: Numbers = 1,
    tail: float = 1e-3,
    also: Sequence[Numbers] = (),
) -> Axis:
    """An axis for predictions that reaches the values in `also`, with each divided by `per`."""
    distribution = focus[0]
    ends = [*window(focus, context, (0, 1), zoom=3, tail=tail), *also]
    low, high = reduce(np.minimum, ends) / per, reduce(np.maximum, ends) / per
    first, last = distribution.support
    support = (first / per, last / per) if np.all(last > first) else (-np.inf, np.inf)
    axis = axis_over(
        title, (low, high), support, whole=distribution.counts and bool(np.all(per == 1))
    )
    # Room for the bars at either end.
    margin = 0.55 / per * distribution.counts
    within = axis.within[0] - margin, axis.within[1] + margin
    return replace(axis.over(axis.low - margin, axis.high + margin), within=within)
