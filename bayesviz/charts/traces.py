"""Reading a law at enough points to draw it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.charts.ranges import Range
from bayesviz.marginals import Continuous, Marginal
from bayesviz.numerics import Floats, quiet, remembered

MOST_STEMS = 64
# Shares of the plot's width at which a pole's flank is drawn.
BESIDE_POLE = np.array([0.0005, 0.002, 0.005, 0.013, 0.03])
NEAR_ENDS = np.append(BESIDE_POLE, 1 - BESIDE_POLE)
_ACROSS = np.append(np.linspace(0, 1, 41)[1:-1], NEAR_ENDS)


@dataclass(frozen=True)
class Trace:
    x: Floats
    y: Floats
    # The height that the axis must reach, which leaves out the last stretch before a pole.
    top: float
    poles: Floats

    def scaled(self, weight: float) -> "Trace":
        return self if weight == 1 else replace(self, y=self.y * weight, top=self.top * weight)


@remembered
@quiet
def density_trace(law: Marginal, axis: Axis) -> Trace:
    first, last = law.support
    x = _inside(axis, (first, last), law.outline(66))
    if last > first:
        # A cliff at the edge of the support drops to the baseline.
        cliffs = [np.nextafter(end, out) for end, out in ((first, -np.inf), (last, np.inf))]
        if seen := [end for end in cliffs if axis.low < end < axis.high]:
            x = np.unique(np.append(x, seen))
    return _trace(x, law.logpdf, axis, rescaled=False)


@remembered
@quiet
def kernel_trace(kernel: Continuous, axis: Axis, cut: Range | None) -> Trace:
    """A shape of area 1: in all where it has an area, and otherwise over the axis."""
    if kernel.proper and not cut:
        x = _inside(axis, kernel.support, kernel.outline(66))
        return _trace(x, kernel.logpdf, axis, rescaled=False)
    # An improper kernel has no quantiles to place points by, and may have a pole at its peak.
    offsets = (axis.high - axis.low) * np.append(0, [BESIDE_POLE, -BESIDE_POLE])
    peaks = (peak + offsets for peak in kernel.turning_points())
    x = _inside(axis, cut or kernel.support, *peaks, cut or [])
    return _trace(x, kernel.log_kernel, axis, rescaled=True)


def _inside(axis: Axis, support: Range, *own: Floats) -> Floats:
    """A law's own points and some across the axis, as far as both reach."""
    x = np.concatenate([axis.at(_ACROSS), [axis.low, axis.high], *own])
    return np.unique(x[(x >= max(axis.low, support[0])) & (x <= min(axis.high, support[1]))])


def _trace(x: Floats, log_height: Callable[[Floats], Floats], axis: Axis, rescaled: bool) -> Trace:
    logs = log_height(x)
    poles, away = x[logs == np.inf], np.isfinite(logs)
    if len(poles):
        distance = abs(axis.place(x)[:, None] - axis.place(poles)).min(axis=1)
        away &= distance >= min(0.012, distance.max())
    if rescaled and away.any():
        logs = logs - logs[away].max()
        logs = logs - np.log(np.trapezoid(np.exp(np.minimum(logs, 0)), x))
    y = np.where(np.isnan(logs), 0, np.exp(logs))
    return Trace(x, y, y[away].max(initial=0), poles)


def mass_trace(law: Marginal, axis: Axis) -> Trace:
    """The mass at every count in range, or at an even spread of them and of the law's own bulk."""
    low = np.ceil(max(axis.low, 0) - 1e-9)
    high = np.floor(min(axis.high, law.support[1]) + 1e-9)
    x = np.arange(low, high + 1) if high - low <= 2 * MOST_STEMS else _spread(low, high, MOST_STEMS)
    first, last = np.clip(law.bulk(), low, high)
    if high - low > 2 * MOST_STEMS and last - first < (high - low) / 4:
        x = np.unique(
            np.concatenate([x[(x < first) | (x > last)], _spread(first, last, MOST_STEMS // 3)])
        )
    y = law.pmf(x)
    return Trace(x, y, y.max(initial=0), np.empty(0))


def _spread(low: float, high: float, size: int) -> Floats:
    return np.append(np.arange(low, high, max(np.ceil((high - low) / size), 1)), high)
