"""A batch of numerical laws that is too long to hold in memory at once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bayesviz.marginals.base import Marginal, elementwise
from bayesviz.marginals.scales import Scale
from bayesviz.marginals.stacked import Stacked
from bayesviz.numerics import Array, Numbers, ahead

# A numerical law takes up to a quarter of a megabyte while it is read.
MOST_AT_ONCE = 250


def chunks_of(shape: tuple[int, ...]) -> list[slice]:
    """Stretches of a batch's first axis that are short enough to compute together."""
    size = max(MOST_AT_ONCE // int(np.prod(shape[1:])), 1)
    return [slice(start, start + size) for start in range(0, shape[0] if shape else 1, size)]


def step_by_step(batch: Any, law_of: Callable[[Any], Marginal]) -> Marginal:
    """One law for each step of a batch, which has a `batch_shape` and takes an index."""

    def stacked(part: Any) -> Marginal:
        return Stacked(lambda step: law_of(part[step]), part.batch_shape)

    if len(chunks_of(batch.batch_shape)) == 1:
        return stacked(batch)
    return Chunked(lambda steps: stacked(batch[steps]), batch.batch_shape)


class Chunked(Marginal):
    """`law_of(steps)` for each stretch of a batch, made afresh for every reading."""

    def __init__(self, law_of: Callable[[slice], Marginal], shape: tuple[int, ...]) -> None:
        self.law_of, self.shape, self.first = law_of, shape, law_of(slice(1))
        self.inherit_error(self.first)

    @property
    def counts(self) -> bool:
        return self.first.counts

    @property
    def approximate(self) -> bool:
        return self.first.approximate

    @property
    def support(self) -> tuple[Numbers, Numbers]:
        return self.first.support

    @property
    def batch(self) -> Array:
        return np.zeros(self.shape)

    def _each(self, read: Callable[[Marginal, Array], Any], x: Numbers = 0.0) -> Array:
        spread: Any = x + self.batch
        others = (slice(None),) * (len(self.shape) - 1)
        readings = [
            read(self.law_of(steps), spread[(..., steps, *others)])
            for steps in chunks_of(self.shape)
        ]
        return np.concatenate(readings, axis=-len(self.shape))

    @elementwise
    def logpdf(self, x: Array) -> Array:
        return self._each(lambda law, at: law.logpdf(at), x)

    @elementwise
    def logpmf(self, x: Array) -> Array:
        return self._each(lambda law, at: law.logpmf(at), x)

    @elementwise
    def cdf(self, x: Array) -> Array:
        return self._each(lambda law, at: law.cdf(at), x)

    @elementwise
    def sf(self, x: Array) -> Array:
        return self._each(lambda law, at: law.sf(at), x)

    def quantile(self, tail: Numbers, upper: bool) -> Array:
        return self._each(lambda law, at: law.quantile(at, upper), tail)

    def rescaled(self, scale: Scale) -> Marginal:
        return Chunked(lambda steps: self.law_of(steps).rescaled(scale), self.shape)

    def mean(self) -> Array:
        return self._each(lambda law, _: law.mean())

    def var(self) -> Array:
        return self._each(lambda law, _: law.var())

    def atoms(self) -> tuple[Array, Array]:
        places = self.first.atoms()[0]
        return places, np.asarray(self.pmf(ahead(places, self.batch))) if len(places) else places

    def extent(self, tail: float) -> tuple[Array, Array]:
        low, high = self._each(lambda law, _: np.array(law.extent(tail)))
        return low, high
