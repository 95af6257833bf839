"""Named numbers with declared domains. Validation, sliders and tests all read these."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayesviz.stats.numerics import Array, Flags, Numbers

MOST_OBSERVATIONS = 1e10
MOST_EVENTS = 1e12
LONGEST_HORIZON = 1e6
LARGEST_VALUE = 1e50
SMALLEST_SHAPE = 1e-6


def missing_as_nan(values: Any) -> Any:
    """With nan for what pandas marks as missing or NumPy masks, which `np.array` would ignore."""
    if hasattr(values, "isna"):
        return np.where(values.isna(), np.nan, np.asarray(values, dtype=object))
    if np.ma.isMaskedArray(values):
        return np.where(values.mask, np.nan, values.data.astype(object))
    if isinstance(values, list | tuple) and any(map(np.ma.isMaskedArray, values)):
        return [missing_as_nan(row) for row in values]
    return values


def as_numbers(values: Any, name: str) -> Array:
    """A copy as floats, with nan for a missing value. Floats that can't change are shared."""
    is_floats = type(values) is np.ndarray and values.dtype == float
    if is_floats and values.flags.owndata and not values.flags.writeable:
        return values
    values = missing_as_nan(values)
    try:
        if np.iscomplexobj(values):
            raise TypeError
        return np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be given as numbers, in rows of equal length.") from None


@dataclass(frozen=True)
class Domain:
    """The numbers in [low, high], and any in `also`: the boundaries that make a prior improper."""

    low: float
    high: float
    whole: bool = False
    also: tuple[float, ...] = ()

    def holds(self, x: Numbers) -> Flags:
        inside = (x >= self.low) & (x <= self.high)
        for boundary in self.also:
            inside = inside | (x == boundary)
        return inside & (x == np.floor(x)) if self.whole else inside

    def _inside(self, x: float) -> bool:
        return self.low <= x <= self.high and (not self.whole or x.is_integer())

    def complaint(self, x: float) -> str:
        if np.isnan(x):
            return "is missing, or not a number"
        if x > self.high:
            return f"can be at most {self.high:g}, not {x:.12g}"
        if x < 0 <= self.low:
            return f"can't be negative, but is {x:.12g}"
        if x == 0 and 0 < self.low < 1:
            return "must be greater than 0"
        if x < self.low:
            zero = "0 or " if 0 in self.also else ""
            return f"must be {zero}at least {self.low:g}, not {x:.12g}"
        return f"must be a whole number, not {x:.12g}"

    def check(self, values: Any, name: str) -> Any:
        # Each of a slider's stops checks several single numbers, which NumPy is slow at.
        if isinstance(values, float) and self._inside(values):
            return np.float64(values)
        x = as_numbers(values, name)
        wrong = np.logical_not(self.holds(x))
        if np.any(wrong):
            raise ValueError(f"{name} {self.complaint(x[wrong].flat[0])}.")
        return x[()]

    def check_one(self, value: Any, name: str) -> float:
        x = self.check(value, name)
        if np.ndim(x):
            raise ValueError(f"{name} must be one number.")
        return float(x)

    def with_boundary(self, *boundaries: float) -> "Domain":
        return replace(self, also=boundaries)


REAL = Domain(-LARGEST_VALUE, LARGEST_VALUE)
POSITIVE = Domain(1 / LARGEST_VALUE, LARGEST_VALUE)
NOT_NEGATIVE = Domain(0, LARGEST_VALUE)
SQUARED = Domain(LARGEST_VALUE**-2, LARGEST_VALUE**2)
PROBABILITY = Domain(0, 1)
# The probability that an interval holds.
LEVELS = Domain(1e-6, 1 - 1e-9)
SHAPE = Domain(SMALLEST_SHAPE, MOST_OBSERVATIONS)
# A shape, or the 0 that makes a prior improper.
PSEUDO_COUNT = SHAPE.with_boundary(0)
CORRELATION = Domain(-1, 1)
PRODUCT = Domain(-SQUARED.high, SQUARED.high)
SIZE = Domain(0, MOST_OBSERVATIONS, whole=True)
COUNT = Domain(0, MOST_EVENTS, whole=True)


@dataclass(frozen=True)
class Quantity:
    name: str
    symbol: str
    meaning: str
    domain: Domain
    # What a slider spans. Typed values may go beyond it.
    typical: tuple[float, float] = (0, 1)
    log: bool = False
    # Its place inside a vector or matrix called `name`.
    index: tuple[int, ...] = ()
    # The name of another quantity that caps this one, as trials cap successes.
    at_most: str | None = None

    @property
    def key(self) -> str:
        return ".".join([self.name, *map(str, self.index)])

    def read(self, values: dict[str, Any]) -> float:
        return float(np.asarray(values[self.name])[self.index])

    def write(self, values: dict[str, Any], value: float) -> dict[str, Any]:
        """A copy with this entry changed. A matrix stays symmetric."""
        entries = np.array(values[self.name], dtype=float)
        entries[self.index] = entries[self.index[::-1]] = value
        return {**values, self.name: entries.tolist()}


def decades(centre: Numbers, below: float = 2, above: float = 2) -> tuple[float, float]:
    """A slider's range in whole powers of ten around a positive value."""
    power = np.round(np.log10(centre)) if centre > 0 else 0
    return float(10 ** (power - below)), float(10 ** (power + above))


def around(centre: Numbers, reach: Numbers) -> tuple[float, float]:
    """A slider's range with round ends that covers centre ± reach."""
    unit = 10 ** np.floor(np.log10(reach))
    low, high = np.floor((centre - reach) / unit), np.ceil((centre + reach) / unit)
    return float(low * unit), float(high * unit)


def rounded(value: Any, scale: Any = None) -> Any:
    """A value as a person would type it: to two digits of `scale`, which is itself by default."""
    if np.ndim(value):
        sizes = np.broadcast_to(value if scale is None else scale, np.shape(value))
        return np.array([rounded(*pair) for pair in zip(value, sizes, strict=True)])
    size = abs(value if scale is None else scale)
    return round(float(value), 1 - int(np.floor(np.log10(size)))) if 0 < size < np.inf else value
