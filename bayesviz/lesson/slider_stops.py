"""The stops of a slider's thumb: round values, and few enough to work out a frame for each."""

import math
from bisect import bisect
from itertools import pairwise

import numpy as np

from bayesviz.caching import kept

Span = tuple[float, float]
MOST_STOPS = 120
# Every stop costs the server a frame, so tracks that have a choice take fewer.
USUAL_STOPS = 90
# Round values that are about evenly spaced in the log, from fine to coarse.
_DECADES = (
    (10, 11, 12, 13, 14, 15, 16, 17, 18, 20, 22, 24, 26, 28, 30, 32, 35, 38, 40, 45, 50, 55, 60, 65,
     70, 75, 80, 90),
    (10, 11, 12, 14, 16, 18, 20, 22, 25, 28, 30, 35, 40, 45, 50, 55, 60, 70, 80, 90),
    (10, 12, 15, 17, 20, 25, 30, 35, 40, 50, 60, 70, 80),
    (10, 15, 20, 30, 50, 70),
    (10,),
)  # fmt: skip


def _by_ratio(low: float, high: float, whole: bool) -> list[float]:
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)))
    for decade in _DECADES:
        values = (float(f"{digits}e{power}") for power in powers for digits in decade)
        inside = (x for x in values if low * 0.999 <= x <= high * 1.001)
        kept = [x for x in inside if not whole or x.is_integer()]
        if len(kept) <= USUAL_STOPS:
            break
    return kept[:: len(kept) // (MOST_STOPS + 1) + 1]


def _by_step(low: float, high: float, whole: bool) -> list[float]:
    # A short count goes one by one, and a probability by hundredths.
    fine = high - low <= MOST_STOPS - 2 if whole else 0 <= low < high <= 1
    least = max((high - low) / (MOST_STOPS - 2 if fine else USUAL_STOPS), whole) or 1
    power = 10.0 ** math.floor(math.log10(least))
    step = next(k * power for k in (1, 2, 5, 10) if k * power >= least)
    places = range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)
    values = {float(f"{place * step:.15g}") for place in places}
    # A count can always reach its ends, as all the trials can be successes.
    return sorted(values | ({float(math.ceil(low)), float(math.floor(high))} if whole else set()))


@kept(0.5)
def stops(span: Span, log: bool = False, whole: bool = False) -> tuple[float, ...]:
    return tuple((_by_ratio if log else _by_step)(*span, whole) or [span[0]])


def nearest(values: tuple[float, ...], value: float) -> int:
    """The place of the stop that is nearest to a value."""
    return 0 if math.isnan(value) else bisect([a / 2 + b / 2 for a, b in pairwise(values)], value)


def box_text(value: float) -> str:
    """A value as the box beside a slider shows it. A billion is 1e9, which fits."""
    if math.isnan(value):
        return ""
    power = np.format_float_scientific(value, 11, trim="-", exp_digits=1).replace("+", "")
    plainly = f"{value + 0.0:.12g}"
    return power if len(plainly) > max(7, len(power)) else plainly
