"""An axis: its range, its ticks, and when it may move."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bayesviz.numerics import Floats, quiet
from bayesviz.wording import number

Tick = tuple[float, str]


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    log: bool = False
    # Ticks at whole numbers only.
    whole: bool = False
    # Ticks to use instead of round numbers. Give none to hide them.
    ticks: tuple[Tick, ...] | None = None
    grid: bool = True

    @classmethod
    def covering(
        cls,
        title: str,
        *values: Floats,
        log: bool = False,
        whole: bool = False,
        within: tuple[float, float] = (-np.inf, np.inf),
    ) -> "Axis":
        """An axis with round ends that covers every finite value."""
        x = np.concatenate([np.ravel(part) for part in values]).astype(float)
        x = np.clip(x[np.isfinite(x) & ((x > 0) | (not log))], -1e300, 1e300)
        low, high = (x.min(), x.max()) if len(x) else (float(log), 1.0)
        if log:
            bottom = math.floor(math.log10(max(low, 1e-300)) + 1e-9)
            top = max(math.ceil(math.log10(high) - 1e-9), bottom + 1)
            return cls(title, max(10.0**bottom, within[0]), min(10.0**top, within[1]), log=True)
        if high - low <= 1e-13 * abs(high) + 1e-290:
            margin = max(abs(high) / 10 or 1, whole)
            low, high = low - margin, high + margin
        unit = _step(high - low, whole) / (1 if whole else 2)
        low, high = math.floor(low / unit + 1e-9) * unit, math.ceil(high / unit - 1e-9) * unit
        return cls(title, max(low, within[0]), min(high, within[1]), whole=whole)

    @quiet
    def place(self, values: Floats) -> Floats:
        """Where values fall along the axis, from 0 to 1."""
        values = np.asarray(values, dtype=float)
        if self.log:
            return (np.log(np.maximum(values, 0)) - np.log(self.low)) / (
                np.log(self.high) - np.log(self.low)
            )
        return (values - self.low) / (self.high - self.low)

    def at(self, share: Floats) -> Floats:
        """The value this far along the axis."""
        if self.log:
            return np.exp(np.log(self.low) * (1 - share) + np.log(self.high) * share)
        return self.low + share * (self.high - self.low)

    def settled(self, previous: "Axis | None", frozen: bool) -> "Axis":
        """Keep the range on screen while it is frozen, or still fits well."""
        if previous is None or (previous.title, previous.log) != (self.title, self.log):
            return self
        low, high = previous.place([self.low, self.high])
        fits = low >= 0 and high <= 1 and high - low > 0.6 and self.ticks is None
        return replace(self, low=previous.low, high=previous.high) if frozen or fits else self

    def marks(self) -> list[Tick]:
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
        step = _step(self.high - self.low, self.whole)
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [(i * step, number(i * step, step * 10)) for i in range(first, last + 1)]


def _step(span: float, whole: bool) -> float:
    """1, 2 or 5 times a power of ten, giving at most seven gaps."""
    power = 10.0 ** math.floor(math.log10(span / 7))
    step = next(k * power for k in (1, 2, 5, 10, 20) if k * power >= span / 7)
    return max(step, 1) if whole else step
