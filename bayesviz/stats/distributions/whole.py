"""Quantiles of any distribution on the whole numbers."""

import numpy as np

from bayesviz.stats.distributions.atoms import TIE
from bayesviz.stats.distributions.base import Marginal
from bayesviz.stats.numerics import Flags, Numbers, Reading, quiet

# A quantile past this is reported as infinite.
FARTHEST = 1e300


@quiet
def count_quantile(
    distribution: Marginal, tail: Numbers, upper: bool, within: tuple[float, float] | None = None
) -> Reading:
    """The smallest count that reaches the tail, found by halving Cantelli's bounds.

    A distribution with negative counts gives finite ends to search `within`.
    """
    first, last = within or distribution.support
    odds = (1 - tail) / tail if upper else tail / (1 - tail)
    mean, sd = distribution.mean(), distribution.std()
    low = np.fmin(np.fmax(np.floor(mean - sd / np.sqrt(odds)) - 1, first), FARTHEST) - 1
    high = np.fmin(np.fmin(np.ceil(mean + sd * np.sqrt(odds)) + 1, last), FARTHEST)
    # Ties are judged in the smaller tail, where they aren't lost to rounding.
    flipped = tail > 0.5
    smaller = np.where(flipped, 1 - tail, tail)
    from_above = flipped != upper
    # Past 2^53, neighbouring floats are more than one apart.
    while np.any(unsettled := high - low > np.maximum(np.spacing(np.maximum(high, -low)), 1)):
        # A heavy tail leaves the bounds many decades apart, so those are halved first.
        by_log = np.sqrt(low + 2) * np.sqrt(high)
        middle = np.ceil(
            np.where((high > 16 * (low + 2)) & (low > -2), by_log, low + (high - low) / 2)
        )
        reached: Flags = False
        if np.any(from_above):
            reached = from_above & (distribution.sf(middle) <= smaller * (1 + TIE))
        if not np.all(from_above):
            reached = np.where(from_above, reached, distribution.cdf(middle) >= smaller * (1 - TIE))
        reached = reached | (middle >= high)
        low = np.where(unsettled & ~reached, middle, low)
        high = np.where(unsettled & reached, middle, high)
    high = np.where((smaller == 0) & (within is not None), distribution.support[0], high)
    return np.where(
        (high >= FARTHEST) | ((smaller == 0) & from_above), distribution.support[1], high
    )
