"""A distribution shifted and stretched."""

from collections.abc import Sequence

import numpy as np

from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.numerics import Array, Numbers, Reading, quiet, stack


class Moved(Marginal):
    """shift + stretch * X, for a continuous X. The stretch is all positive or all negative."""

    def __init__(self, distribution: Marginal, shift: Numbers, stretch: Numbers) -> None:
        self.distribution, self.shift, self.stretch = distribution, shift, stretch
        self.mirrored = bool(np.all(stretch < 0))
        self.support = self._range(distribution.support)
        self.batch = np.zeros(np.broadcast(distribution.batch, shift, stretch).shape)
        self.made_of(distribution)

    def _forward(self, x: Numbers) -> Numbers:
        return self.shift + self.stretch * x

    def _back(self, x: Numbers) -> Numbers:
        return (x - self.shift) / self.stretch

    def _range(self, ends: tuple[Numbers, Numbers]) -> tuple[Numbers, Numbers]:
        low, high = np.sort(stack(*map(self._forward, ends)), axis=0)
        return low, high

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        return self.distribution.logpdf(self._back(x)) - np.log(np.abs(self.stretch))

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        return self.distribution.tail(self._back(x), upper != self.mirrored)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        return self._forward(self.distribution.quantile(tail, upper != self.mirrored))

    @quiet
    def mean(self) -> Reading:
        return self._forward(self.distribution.mean())

    @quiet
    def var(self) -> Reading:
        return self.stretch**2 * self.distribution.var() + 0 * self.shift

    def turning_points(self) -> Sequence[Numbers]:
        return sorted(float(self._forward(turn)) for turn in self.distribution.turning_points())

    def outline(self, size: int = 96) -> Array:
        if np.ndim(self.shift + self.stretch):
            return super().outline(size)
        return np.sort(self._forward(self.distribution.outline(size)), axis=0)

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        return self._range(self.distribution.extent(tail))
