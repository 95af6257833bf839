"""A weighted sum of a few distributions."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from bayesviz.stats.distributions.atoms import TIE
from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.distributions.readable import widest
from bayesviz.stats.distributions.scales import Scale
from bayesviz.stats.distributions.whole import count_quantile
from bayesviz.stats.numerics import Array, Numbers, Reading, log_sum, quiet, stack


class Blend(Marginal):
    """Part i with probability exp(log_weights[i])."""

    def __init__(self, parts: Sequence[Marginal], log_weights: Array) -> None:
        alive = [i for i, weight in enumerate(log_weights) if np.any(weight > -np.inf)]
        self.parts, self.log_weights = [parts[i] for i in alive], log_weights[alive]
        self.support = widest(part.support for part in self.parts)
        self.batch = sum((part.batch for part in self.parts), np.zeros(log_weights.shape[1:]))
        self.made_of(*self.parts)

    def _each(self) -> zip:
        return zip(self.parts, self.log_weights, strict=True)

    @quiet
    def _average(self, read: Callable[[Marginal], Numbers]) -> Numbers:
        total: Numbers = 0
        for part, log_weight in self._each():
            value = read(part)
            # An infinite moment survives a weight too small for a float.
            term = np.where(np.isfinite(value), np.exp(log_weight) * value, value)
            total = total + np.where(log_weight > -np.inf, term, 0)
        return np.asarray(total)[()]

    def _log_average(self, read: Callable[[Marginal], Numbers]) -> Numbers:
        terms = (np.where(log > -np.inf, read(part) + log, log) for part, log in self._each())
        return log_sum(stack(*terms))

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        return self._log_average(lambda part: part.logpdf(x))

    @elementwise
    def logpmf(self, x: Array) -> Reading:
        return self._log_average(lambda part: part.logpmf(x))

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        return np.minimum(self._average(lambda part: part.tail(x, upper)), 1)

    @cached_property
    def _landmarks(self) -> tuple[Array, Array]:
        """The ends and some points of each part, with the probability up to each."""
        tails = (1e-3, 0.03, 0.15, 0.4)
        x = np.unique([part.extent(tail) for part in self.parts for tail in tails])
        return np.hstack([self.support[0], x, self.support[1]]), self.cdf(x)

    def _bracket(self, tail: Numbers, upper: bool) -> tuple[Numbers, Numbers]:
        """A quantile lies among those of the parts. Where those are slow, one reading places it."""
        if self.costly and not self.batch.ndim:
            x, below = self._landmarks
            gap = np.searchsorted(below, 1 - tail if upper else tail)
            return x[gap], x[gap + 1]
        bounds = stack(*(part.quantile(tail, upper) for part in self.parts), tail + self.batch)[:-1]
        return bounds.min(axis=0), bounds.max(axis=0)

    @cached_property
    def _spikes(self) -> Array:
        return self.atoms()[0]

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        if len(self.parts) == 1:
            return self.parts[0].quantile(tail, upper)
        if self.counts:
            return count_quantile(self, tail, upper)
        low, high = self._bracket(tail, upper)
        places = self._spikes
        if len(places):
            # Search for the first spike at which the level is reached.
            passed = np.zeros(np.shape(low), np.intp)
            for power in range(len(places).bit_length())[::-1]:
                tried = np.minimum(passed + 2**power, len(places))
                beyond = self.tail(places[tried - 1], upper)
                short = beyond > tail * (1 + TIE) if upper else beyond < tail * (1 - TIE)
                passed = np.where(short, tried, passed)
            place = places[np.minimum(passed, len(places) - 1)]
            mass = self.pmf(place)
            beyond = self.sf(place) if upper else self.cdf(place) - mass
            lands = (
                (tail >= beyond * (1 - TIE)) & (tail <= (beyond + mass) * (1 + TIE)) & (mass > 0)
            )
            low, high = np.where(lands, place, low), np.where(lands, place, high)
        x = self.invert(tail, upper, low, high)
        return np.where(abs(x) > 1e308, x * np.inf, x)

    def mean(self) -> Reading:
        if self.moments:
            return self.moments.mean()
        return self._average(lambda part: part.mean())

    @quiet
    def var(self) -> Reading:
        if self.moments:
            return self.moments.var()
        mean = self.mean()
        spread = self._average(lambda part: part.var() + (part.mean() - mean) ** 2)
        return np.where(np.isinf(mean), np.inf, spread)[()]

    def rescaled(self, scale: Scale) -> Marginal:
        return Blend([part.rescaled(scale) for part in self.parts], self.log_weights)

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        ranges = []
        for part, log_weight in self._each():
            low, high = part.extent(tail)
            matters = log_weight >= np.minimum(np.log(tail), self.log_weights.max(axis=0))
            ranges.append((np.where(matters, low, np.inf), np.where(matters, high, -np.inf)))
        return widest(ranges)

    def outline(self, size: int = 96) -> Array:
        each = max(size // len(self.parts), min(size, 48))
        return np.sort(np.concatenate([part.outline(each) for part in self.parts]), axis=0)
