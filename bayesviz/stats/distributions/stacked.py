"""Separate laws that answer as one batch."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.distributions.readable import widest
from bayesviz.stats.distributions.scales import Scale
from bayesviz.stats.numerics import Array, Numbers, ahead, stack

# A numerical law takes up to a quarter of a megabyte while it is read.
MOST_AT_ONCE = 250
Read = Callable[[Marginal, Array], Any]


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


class _Joined(Marginal):
    """A batch whose every reading is put together from those of its pieces."""

    def __init__(self, shape: tuple[int, ...], *pieces: Marginal) -> None:
        self.shape, self.batch = shape, np.zeros(shape)
        self.support = widest(law.support for law in pieces)
        self.made_of(*pieces)
        # No one table can stand in for a batch.
        self.costly = False

    @abstractmethod
    def _each(self, read: Read, x: Numbers = 0.0) -> Array:
        """Each piece's reading at its own part of x."""

    @elementwise
    def logpdf(self, x: Array) -> Array:
        return self._each(lambda law, at: law.logpdf(at), x)

    @elementwise
    def logpmf(self, x: Array) -> Array:
        return self._each(lambda law, at: law.logpmf(at), x)

    def tail(self, x: Numbers, upper: bool) -> Array:
        return self._each(lambda law, at: law.tail(at, upper), x)

    def quantile(self, tail: Numbers, upper: bool) -> Array:
        return self._each(lambda law, at: law.quantile(at, upper), tail)

    def mean(self) -> Array:
        return self._each(lambda law, _: law.mean())

    def var(self) -> Array:
        return self._each(lambda law, _: law.var())

    def extent(self, tail: float) -> tuple[Array, Array]:
        low, high = self._each(lambda law, _: np.array(law.extent(tail)), ahead([0, 0], self.batch))
        return low, high


class Stacked(_Joined):
    """`law_at(index)` for each index of a batch, for integrals that need their own nodes."""

    def __init__(
        self, law_at: Callable[[tuple[int, ...]], Marginal], shape: tuple[int, ...]
    ) -> None:
        self.laws = {index: law_at(index) for index in np.ndindex(shape)}
        super().__init__(shape, *self.laws.values())

    def _each(self, read: Read, x: Numbers = 0.0) -> Array:
        x = x + self.batch
        columns = np.moveaxis(x.reshape(*x.shape[: x.ndim - len(self.shape)], -1), -1, 0)
        return stack(*map(read, self.laws.values(), columns), axis=-1).reshape(x.shape)

    def rescaled(self, scale: Scale) -> Marginal:
        return Stacked(lambda index: self.laws[index].rescaled(scale), self.shape)


class Chunked(_Joined):
    """`law_of(steps)` for each stretch of a batch too long to hold, made anew for each reading."""

    def __init__(self, law_of: Callable[[slice], Marginal], shape: tuple[int, ...]) -> None:
        self.law_of = law_of
        super().__init__(shape, law_of(slice(1)))

    def _each(self, read: Read, x: Numbers = 0.0) -> Array:
        spread: Any = x + self.batch
        others = (slice(None),) * (len(self.shape) - 1)
        readings = [
            read(self.law_of(steps), spread[(..., steps, *others)])
            for steps in chunks_of(self.shape)
        ]
        return np.concatenate(readings, axis=-len(self.shape))

    def rescaled(self, scale: Scale) -> Marginal:
        return Chunked(lambda steps: self.law_of(steps).rescaled(scale), self.shape)


class SideBySide(_Joined):
    """Batches with one axis each, end to end."""

    def __init__(self, parts: Sequence[Marginal]) -> None:
        self.parts, self.ends = parts, np.cumsum([part.batch.size for part in parts])
        super().__init__((int(self.ends[-1]),), *parts)

    def _each(self, read: Read, x: Numbers = 0.0) -> Array:
        pieces = np.split(x + self.batch, self.ends[:-1], axis=-1)
        readings = [
            read(part, at) + 0 * part.batch for part, at in zip(self.parts, pieces, strict=True)
        ]
        return np.concatenate(readings, axis=-1)

    def rescaled(self, scale: Scale) -> Marginal:
        return SideBySide([part.rescaled(scale) for part in self.parts])
