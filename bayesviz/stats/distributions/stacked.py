"""Separate distributions that answer as one batch."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.distributions.readable import widest
from bayesviz.stats.distributions.scales import Scale
from bayesviz.stats.numerics import Array, Numbers, ahead

# A numerical distribution takes about 100 kB while it is made, and a tenth of that afterward.
MOST_AT_ONCE, MOST_KEPT = 500, 6


def chunks_of(shape: tuple[int, ...]) -> list[slice]:
    """Stretches of a batch's first axis that are short enough to compute together."""
    size = max(MOST_AT_ONCE // int(np.prod(shape[1:])), 1)
    return [slice(start, start + size) for start in range(0, shape[0] if shape else 1, size)]


class Stacked(Marginal):
    """A batch in which `piece(i)` answers for the members at `places[i]`.

    `known` are the pieces that its support and its error are taken from.
    """

    def __init__(
        self,
        piece: Callable[[int], Marginal],
        places: Sequence[tuple[int | slice, ...]],
        shape: tuple[int, ...],
        known: Sequence[Marginal],
    ) -> None:
        self.piece, self.places, self.batch, self.known = piece, places, np.zeros(shape), known
        self.support = widest((np.min(each.support[0]), np.max(each.support[1])) for each in known)
        self.made_of(*known)
        # No one table can stand in for the pieces.
        self.costly = False

    def _each(self, read: Callable[[Marginal, Array], Any], x: Numbers = 0.0) -> Array:
        """Each piece's reading at its own part of x."""
        x = x + self.batch
        readings = np.empty(x.shape)
        for i, place in enumerate(self.places):
            readings[..., *place] = read(self.piece(i), x[..., *place])
        return readings

    @elementwise
    def logpdf(self, x: Array) -> Array:
        return self._each(lambda piece, at: piece.logpdf(at), x)

    @elementwise
    def logpmf(self, x: Array) -> Array:
        return self._each(lambda piece, at: piece.logpmf(at), x)

    def tail(self, x: Numbers, upper: bool) -> Array:
        return self._each(lambda piece, at: piece.tail(at, upper), x)

    def quantile(self, tail: Numbers, upper: bool) -> Array:
        return self._each(lambda piece, at: piece.quantile(at, upper), tail)

    def mean(self) -> Array:
        return self._each(lambda piece, _: piece.mean())

    def var(self) -> Array:
        return self._each(lambda piece, _: piece.var())

    def extent(self, tail: float) -> tuple[Array, Array]:
        both = ahead([0, 0], self.batch)
        low, high = self._each(lambda piece, _: np.array(piece.extent(tail)), both)
        return low, high

    def rescaled(self, scale: Scale) -> Marginal:
        known = [each.rescaled(scale) for each in self.known]

        def piece(i: int) -> Marginal:
            return known[i] if i < len(known) else self.piece(i).rescaled(scale)

        return Stacked(piece, self.places, self.batch.shape, known)


def one_by_one(member: Callable[[tuple[int, ...]], Marginal], shape: tuple[int, ...]) -> Stacked:
    """`member(index)` for each index of a batch."""
    places = list(np.ndindex(shape))
    pieces = [member(index) for index in places]
    return Stacked(pieces.__getitem__, places, shape, pieces)


def end_to_end(pieces: Sequence[Marginal]) -> Stacked:
    """Batches with one axis each, as one longer batch."""
    ends = np.cumsum([0, *(piece.batch.size for piece in pieces)])
    places = [(slice(start, end),) for start, end in pairwise(ends)]
    return Stacked(pieces.__getitem__, places, (int(ends[-1]),), pieces)


def in_chunks(batch: Any, read: Callable[[Any], Marginal]) -> Stacked:
    """For a batch too long to hold: `read(batch[steps])` for each chunk, few of which are kept."""
    shape, chunks = batch.batch_shape, chunks_of(batch.batch_shape)
    places = [(steps, *[slice(None)] * (len(shape) - 1)) for steps in chunks]
    piece = lru_cache(MOST_KEPT)(lambda i: read(batch[chunks[i]]))
    return Stacked(piece, places, shape, [piece(0)])
