"""An axis: its range, its ticks, and when it may move."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.stats.numerics import Array, Numbers, Reading, quiet
from bayesviz.text.numbers import number

Tick = tuple[float, str]


@dataclass(frozen=True)
class Axis:
    """Each end is a number, or an array with one for each frame. The title may be `Frames`."""

    title: Any
    low: Numbers
    high: Numbers
    log: bool = False
    # Ticks at whole numbers only.
    whole: bool = False
    # Ticks to use instead of round numbers. Give none to hide them.
    ticks: tuple[Tick, ...] | None = None
    # What the axis never reaches beyond, such as 0 and 1 for a chance.
    within: tuple[Numbers, Numbers] = (-np.inf, np.inf)

    @classmethod
    def covering(
        cls,
        title: str,
        *values: ArrayLike,
        log: bool = False,
        whole: bool = False,
        within: tuple[Numbers, Numbers] = (-np.inf, np.inf),
    ) -> "Axis":
        """An axis with round ends that covers every finite value."""
        x = np.concatenate([np.ravel(part) for part in values]).astype(float)
        x = np.clip(x[np.isfinite(x) & ((x > 0) | (not log))], -1e300, 1e300)
        low, high = (x.min(), x.max()) if len(x) else (float(log), 1.0)
        return cls.between(title, low, high, log=log, whole=whole, within=within)

    @classmethod
    @quiet
    def between(
        cls,
        title: Any,
        low: Numbers,
        high: Numbers,
        log: bool = False,
        whole: bool = False,
        within: tuple[Numbers, Numbers] = (-np.inf, np.inf),
    ) -> "Axis":
        """An axis with round ends that covers each frame's own range."""
        low, high = np.clip(low, -1e300, 1e300), np.clip(high, -1e300, 1e300)
        if log:
            bottom = np.floor(np.log10(np.maximum(low, 1e-300)) + 1e-9)
            top = np.maximum(np.ceil(np.log10(high) - 1e-9), bottom + 1)
            low, high = 10.0**bottom, 10.0**top
        else:
            thin = high - low <= 1e-13 * abs(high) + 1e-290
            margin = thin * np.maximum(np.where(high == 0, 1, abs(high) / 10), whole)
            low, high = low - margin, high + margin
            unit = _step(high - low, whole) / (1 if whole else 2)
            low, high = np.floor(low / unit + 1e-9) * unit, np.ceil(high / unit - 1e-9) * unit
        axis = cls(title, low, high, log, whole and not log, within=within)
        return axis.over(np.maximum(low, within[0]), np.minimum(high, within[1]))

    def over(self, low: Numbers, high: Numbers) -> "Axis":
        """The same axis with other ends. An end that no frame changes becomes one number."""
        low, high = (
            float(np.ravel(end)[0]) + 0.0 if np.ptp(end) == 0 else end for end in (low, high)
        )
        return replace(self, low=low, high=high)

    def overall(self) -> "Axis":
        """One range that holds every frame's, as a player needs."""
        within = np.min(self.within[0]), np.max(self.within[1])
        return replace(self.over(np.min(self.low), np.max(self.high)), within=within)

    @quiet
    def place(self, values: ArrayLike) -> Array:
        """Where values fall along the axis, from 0 to 1."""
        values = np.asarray(values, dtype=float)
        if self.log:
            return (np.log(np.maximum(values, 0)) - np.log(self.low)) / (
                np.log(self.high) - np.log(self.low)
            )
        return (values - self.low) / (self.high - self.low)

    def at(self, share: Numbers) -> Reading:
        """The value this far along the axis."""
        if self.log:
            return np.exp(np.log(self.low) * (1 - share) + np.log(self.high) * share)
        return self.low + share * (self.high - self.low)

    @quiet
    def stepped_from(self, shown: "Axis", smallest: float = 0.25) -> "Axis":
        """The axis on screen, wherever it holds this one. Elsewhere, one a few coarse steps away.

        Each frame's answer depends on that frame alone, so letting go of a slider moves nothing.
        """
        low, high = shown.place(self.low), shown.place(self.high)
        # A hair beyond the edge is no reason to move.
        low = np.where((low < 0) & (low > -0.01) & (high > 0.1), 0, low)
        high = np.where((high > 1) & (high < 1.01) & (low < 0.9), 1, high)
        needed = np.ceil(np.log2(high - low) - 1e-9)
        # Zoom in only once what is drawn fills less than the `smallest` share.
        width = 2.0 ** np.where(high - low < smallest, needed, np.maximum(needed, 0))
        start = _nearest_start(low, high, width)
        width = np.where(start > low + 1e-9, 2 * width, width)
        start = _nearest_start(low, high, width)
        first, last = shown.place(self.within[0]), shown.place(self.within[1])
        start = np.fmax(np.fmin(start, last - width), first)
        ends = shown.at(start), np.where(start + width == 1, shown.high, shown.at(start + width))
        # Far from the axis on screen, its steps are too fine for the floats.
        near = (abs(start) < 1e6 * width) & (abs(np.log2(width)) < 30)
        return self.over(
            np.where(near, np.maximum(ends[0], self.within[0]), self.low),
            np.where(near, np.minimum(ends[1], self.within[1]), self.high),
        )

    def marks(self) -> list[Tick]:
        """Round values, for a chart that names its own ticks."""
        if self.ticks is not None:
            return [tick for tick in self.ticks if self.low <= tick[0] <= self.high]
        if self.log:
            first, last = (
                math.ceil(math.log10(self.low) - 1e-9),
                math.floor(math.log10(self.high) + 1e-9),
            )
            stride = math.ceil((last - first + 1) / 8) or 1
            powers = (power for power in range(first, last + 1) if power % stride == 0)
            return [(10.0**power, number(10.0**power)) for power in powers]
        step = float(_step(self.high - self.low, self.whole))
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [(i * step, number(i * step, step * 10)) for i in range(first, last + 1)]


def _nearest_start(low: Numbers, high: Numbers, width: Numbers) -> Numbers:
    """The start nearest to 0, in quarters of the width, of a range that reaches `high`."""
    quarter = width / 4
    least, most = np.ceil((high - width) / quarter - 1e-9), np.floor(low / quarter + 1e-9)
    return np.maximum(np.minimum(0, most), least) * quarter


def _step(span: Numbers, whole: bool) -> Numbers:
    """1, 2 or 5 times a power of ten, giving at most seven gaps."""
    power = 10.0 ** np.floor(np.log10(span / 7))
    step = power * np.array([1, 2, 5, 10, 20])[np.searchsorted([1, 2, 5, 10], span / 7 / power)]
    return np.maximum(step, 1) if whole else step
