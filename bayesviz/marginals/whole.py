"""Quantiles of any law on the whole numbers."""

import numpy as np

from bayesviz.marginals.atoms import TIE
from bayesviz.marginals.base import Marginal
from bayesviz.marginals.count_shape import LARGEST_WHOLE
from bayesviz.numerics import Floats, quiet


@quiet
def count_quantile(law: Marginal, tail: Floats, upper: bool) -> Floats:
    """The smallest count that reaches the tail, found by halving Cantelli's bounds."""
    first, last = law.support
    odds = (1 - tail) / tail if upper else tail / (1 - tail)
    mean, sd = law.mean(), law.std()
    low = np.fmin(np.fmax(np.floor(mean - sd / np.sqrt(odds)) - 1, first), LARGEST_WHOLE - 1) - 1
    high = np.fmin(np.fmin(np.ceil(mean + sd * np.sqrt(odds)) + 1, last), LARGEST_WHOLE)
    # Ties are judged in the smaller tail, where they aren't lost to rounding.
    flipped = tail > 0.5
    smaller = np.where(flipped, 1 - tail, tail)
    from_above = flipped != upper
    while np.any(high - low > 1):
        middle = np.ceil(low + (high - low) / 2)
        reached: Floats = False
        if np.any(from_above):
            reached = from_above & (law.sf(middle) <= smaller * (1 + TIE))
        if not np.all(from_above):
            reached = reached | (~from_above & (law.cdf(middle) >= smaller * (1 - TIE)))
        reached = reached | (middle >= high)
        low, high = np.where(reached, low, middle), np.where(reached, middle, high)
    return np.where((high >= LARGEST_WHOLE) | ((smaller == 0) & from_above), last, high)
