"""Separate laws that answer as one batch."""

from collections.abc import Callable

import numpy as np

from bayesviz.marginals.base import Marginal, elementwise
from bayesviz.marginals.scales import Scale
from bayesviz.numerics import Array, Numbers, Reading, ahead, stack


class Stacked(Marginal):
    """`law_at(index)` for each index of a batch, for integrals that need their own nodes."""

    def __init__(
        self, law_at: Callable[[tuple[int, ...]], Marginal], shape: tuple[int, ...]
    ) -> None:
        self.laws, self.shape = [law_at(index) for index in np.ndindex(shape)], shape
        self.inherit_error(*self.laws)

    @property
    def counts(self) -> bool:
        return self.laws[0].counts

    @property
    def approximate(self) -> bool:
        return any(law.approximate for law in self.laws)

    @property
    def batch(self) -> Array:
        return np.zeros(self.shape)

    @property
    def support(self) -> tuple[Reading, Reading]:
        lows, highs = zip(*(law.support for law in self.laws), strict=True)
        return min(lows), max(highs)

    def _each(self, read: Callable[[Marginal, Numbers], Numbers], x: Numbers = 0.0) -> Numbers:
        x = x + self.batch
        columns = np.moveaxis(x.reshape(*x.shape[: x.ndim - len(self.shape)], -1), -1, 0)
        return stack(*map(read, self.laws, columns), axis=-1).reshape(x.shape)

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        return self._each(lambda law, at: law.logpdf(at), x)

    @elementwise
    def logpmf(self, x: Array) -> Reading:
        return self._each(lambda law, at: law.logpmf(at), x)

    @elementwise
    def cdf(self, x: Array) -> Reading:
        return self._each(lambda law, at: law.cdf(at), x)

    @elementwise
    def sf(self, x: Array) -> Reading:
        return self._each(lambda law, at: law.sf(at), x)

    def quantile(self, tail: Numbers, upper: bool) -> Reading:
        return self._each(lambda law, at: law.quantile(at, upper), tail)

    def mean(self) -> Reading:
        return self._each(lambda law, _: law.mean())

    def var(self) -> Reading:
        return self._each(lambda law, _: law.var())

    def atoms(self) -> tuple[Array, Array]:
        places = np.unique(np.concatenate([law.atoms()[0] for law in self.laws]))
        return places, self.pmf(ahead(places, self.batch)) if len(places) else np.empty(0)

    def rescaled(self, scale: Scale) -> Marginal:
        laws = dict(zip(np.ndindex(self.shape), self.laws, strict=True))
        return Stacked(lambda index: laws[index].rescaled(scale), self.shape)

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        low, high = np.transpose([law.extent(tail) for law in self.laws])
        return low.reshape(self.shape), high.reshape(self.shape)
