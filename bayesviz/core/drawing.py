"""Random counts of any size, on any platform."""

import numpy as np
import numpy.typing as npt
from numpy.random import Generator, RandomState

from bayesviz.numerics import Array, Numbers

# RandomState counts in C's long, which has 32 bits on Windows. Half leaves room for luck.
LARGEST_LEGACY_COUNT = np.iinfo(np.long).max / 2


def wide(rng: RandomState, largest: Numbers) -> RandomState | Generator:
    """`rng`, or a 64-bit generator on its stream if counts this large would overflow it.

    NumPy fixes RandomState's draws for good, which links to simulated data rely on.
    """
    return rng if np.all(largest < LARGEST_LEGACY_COUNT) else np.random.default_rng(rng)


def as_totals(draws: npt.ArrayLike) -> Array:
    """Draws of one coordinate, as floats with an axis for it."""
    return np.asarray(draws, dtype=float)[..., None]
