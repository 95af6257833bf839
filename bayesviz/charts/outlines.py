"""Reading a distribution, or a batch of them, at enough points to draw it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.charts.extents import Range
from bayesviz.stats.distributions import Continuous, Marginal
from bayesviz.stats.numerics import Array, Numbers, ahead, quiet

MOST_BARS = 64
# Shares of the plot's width at which a pole's flank is drawn.
BESIDE_POLE = np.array([0.0005, 0.002, 0.005, 0.013])
_ACROSS = np.concatenate([np.linspace(0, 1, 33), BESIDE_POLE, 1 - BESIDE_POLE])


@dataclass(frozen=True)
class Outline:
    """Points go down the first axis, and frames along the second if there are any."""

    x: Array
    y: Array
    # The height that the axis must reach, which leaves out the last stretch before a pole.
    top: Numbers

    def scaled(self, weight: Numbers) -> "Outline":
        if np.ndim(weight) and self.x.ndim == 1:
            x = self.x[:, None] + 0 * weight
            return Outline(x, self.y[:, None] * weight, self.top * weight)
        return replace(self, y=self.y * weight, top=self.top * weight)


def _column(points: Numbers, batch: Numbers) -> Array:
    """Points that may be the same in every frame, with one column for each frame."""
    points = np.asarray(points, dtype=float)
    return points + batch if points.ndim > np.ndim(batch) else ahead(points, batch) + batch


def _inside(axis: Axis, batch: Numbers, support: Range, *own: Numbers) -> Array:
    """A distribution's own points and some across the axis, as far as both reach."""
    batch = batch + np.zeros(np.broadcast(axis.low, axis.high).shape)
    parts = [axis.at(ahead(_ACROSS, batch)), *own]
    x = np.concatenate([_column(part, batch) for part in parts])
    low, high = np.maximum(axis.low, support[0]), np.minimum(axis.high, support[1])
    x = np.where(low <= high, np.clip(x, low, high), np.nan)
    return np.sort(x, axis=0) if batch.ndim else np.unique(x)


@quiet
def density_outline(distribution: Marginal, axis: Axis, size: int = 66) -> Outline:
    first, last = distribution.support
    # A cliff at the edge of the support drops to the baseline.
    reach = np.nextafter(first, -np.inf), np.nextafter(last, np.inf)
    ends = np.array(np.broadcast_arrays(first, last))
    return _read(
        _inside(axis, distribution.batch, reach, distribution.outline(size), ends),
        distribution.logpdf,
        axis,
    )


@quiet
def kernel_outline(kernel: Continuous, axis: Axis, cut: Range | None = None) -> Outline:
    """A shape of area 1: in all where it has an area, and otherwise over the axis."""
    if np.all(kernel.proper) and not cut:
        return density_outline(kernel, axis)
    # An improper kernel has no quantiles to place points by, and may have a pole at its peak.
    width = axis.high - axis.low
    offsets = width * ahead(np.append(0, [BESIDE_POLE, -BESIDE_POLE]), width)
    peaks = (peak + offsets for peak in kernel.turning_points())
    x = _inside(axis, kernel.batch, cut or kernel.support, *peaks)
    return _read(x, kernel.log_kernel, axis, rescaled=True)


def _read(
    x: Array, log_height: Callable[[Array], Numbers], axis: Axis, rescaled: bool = False
) -> Outline:
    missing = np.isnan(x)
    logs = np.where(missing, np.nan, log_height(np.where(missing, axis.low, x)))
    poles, away = logs == np.inf, np.isfinite(logs)
    if poles.any():
        share = axis.place(x)
        before = np.maximum.accumulate(np.where(poles, share, -np.inf), axis=0)
        after = np.minimum.accumulate(np.where(poles, share, np.inf)[::-1], axis=0)[::-1]
        distance = np.minimum(share - before, after - share)
        away &= distance >= np.minimum(0.012, distance.max(axis=0))
    if rescaled and away.any():
        logs = logs - np.max(logs, axis=0, where=away, initial=-np.inf)
        logs = logs - np.log(np.trapezoid(np.exp(np.minimum(logs, 0)), x, axis=0))
    y = np.where(np.isnan(logs), 0, np.exp(logs))
    return Outline(x, y, np.max(y, axis=0, where=away, initial=0))


def count_stride(axis: Axis) -> Numbers:
    """How far apart the counts that get a bar are."""
    width = axis.high - axis.low
    return np.where(width > 2 * MOST_BARS, np.ceil(width / MOST_BARS), 1)


@quiet
def mass_outline(distribution: Marginal, axis: Axis) -> Outline:
    """The mass at every count in range, or at an even spread of them and of the bulk."""
    batch = distribution.batch + np.zeros(np.broadcast(axis.low, axis.high).shape)
    low = np.ceil(np.maximum(axis.low, distribution.support[0]) - 1e-9) + batch
    high = np.floor(np.minimum(axis.high, distribution.support[1]) + 1e-9) + batch
    stride = count_stride(axis)
    x = low + stride * ahead(np.arange(max(np.max((high - low) // stride), 0) + 1), batch)
    if np.any(stride > 1):
        first, last = (np.clip(end, low, high) for end in distribution.bulk())
        narrow = (stride > 1) & (last - first < (high - low) / 4)
        own = first + np.ceil((last - first + 1) / 21) * ahead(np.arange(22), batch)
        x = np.where(narrow & (x >= first) & (x <= last), np.nan, x)
        x = np.sort(np.concatenate([x, np.where(narrow & (own <= last), own, np.nan)]), axis=0)
    x = np.where(x <= high, x, np.nan)
    y = np.where(np.isnan(x), 0, distribution.pmf(np.where(np.isnan(x), low, x)))
    return Outline(x, y, y.max(axis=0, initial=0))
