"""Random numbers for special needs: counts of any size, and draws that a batch shares."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
from numpy.random import Generator, RandomState
from scipy import special

from bayesviz.stats.numerics import Array, Numbers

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


class SharedDraws(RandomState):
    """Evenly spread chances, shuffled along the first axis and the same along the others."""

    def random_sample(self, size: Any = None) -> Any:
        chances = (self.permutation(size[0]) + 0.5) / size[0]
        return np.broadcast_to(chances.reshape(-1, *[1] * (len(size) - 1)), size)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return loc + scale * special.ndtri(self.random_sample(size or np.shape(loc + scale)))

    def gamma(self, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
        return scale * special.gammaincinv(shape, self.random_sample(size or np.shape(shape)))


class BatchDraws(RandomState):
    """A stream for each member of a batch, so that each draws just what it would alone.

    The batch is the last axis of whatever is drawn.
    """

    def __init__(self, seeds: Sequence[int]) -> None:
        super().__init__(seeds[0])
        self._streams = [np.random.default_rng(seed) for seed in seeds]

    def _draw(self, sampler: Callable[..., Any], size: Any, *arguments: Any) -> Array:
        shape = size or np.broadcast_shapes(*map(np.shape, arguments))
        columns = [np.broadcast_to(argument, shape) for argument in arguments]
        draws = np.empty(shape)
        for member, stream in enumerate(self._streams):
            own = (column[..., member] for column in columns)
            draws[..., member] = sampler(stream, *own, size=shape[:-1])
        return draws

    def random_sample(self, size: Any = None) -> Any:
        return self._draw(Generator.random, size)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return loc + scale * self._draw(Generator.standard_normal, size or np.shape(loc + scale))

    def gamma(self, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
        return scale * self._draw(Generator.standard_gamma, size or np.shape(shape + scale), shape)

    def beta(self, a: Any, b: Any, size: Any = None) -> Any:
        return self._draw(Generator.beta, size, a, b)

    def poisson(self, lam: Any = 1.0, size: Any = None) -> Any:
        return self._draw(Generator.poisson, size, lam)

    def negative_binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return self._draw(Generator.negative_binomial, size, n, p)
