"""A textbook density cut to a range."""

from collections.abc import Sequence

import numpy as np

from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.distributions.cliff import Cliff
from bayesviz.stats.distributions.continuous import Continuous
from bayesviz.stats.distributions.scales import Scale
from bayesviz.stats.numerics import Array, Numbers, Reading, quiet, remembered, stack

# Below this log mass, subtracting logs costs more digits than taking the decay as exponential.
FAR = -3e7
# Below this log tail, SciPy's quantiles can't be trusted.
DEEP = -250


class Truncated(Marginal):
    """`whole`, given that it lies in [low, high], however far into its tail that is."""

    def __init__(self, whole: Continuous, low: float, high: float) -> None:
        self.whole, self.low, self.high = whole, low, high
        self.support, self.batch = (low, high), whole.batch
        self.log_mass = whole.log_between(low, high)
        self.far = self.log_mass < FAR
        self.cliff = Cliff(whole, low, high) if np.any(self.far) else None

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        height = self.whole.logpdf(x) - self.log_mass
        if self.cliff:
            height = np.where(self.far, self.cliff.logpdf(x), height)
        return np.where((x >= self.low) & (x <= self.high), height, -np.inf)

    @quiet
    def log_between(self, low: Numbers, high: Numbers) -> Numbers:
        low, high = np.maximum(low, self.low), np.minimum(high, self.high)
        share = self.whole.log_between(low, high) - self.log_mass
        if self.cliff:
            share = np.where(self.far, self.cliff.log_between(low, high), share)
        return np.minimum(share, 0)

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        return np.exp(self.log_between(x, self.high) if upper else self.log_between(self.low, x))

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        left, right = np.log(tail), np.log1p(-tail)
        if upper:
            left, right = right, left
        below = np.logaddexp(self.whole.log_tail(self.low, False), self.log_mass + left)
        above = np.logaddexp(self.whole.log_tail(self.high, True), self.log_mass + right)
        x = np.zeros(np.shape(below))
        for from_top, log_tail, chosen in (
            (False, below, below <= above),
            (True, above, below > above),
        ):
            if np.any(chosen & ~self.far):
                x = np.where(chosen, self._at_log_tail(np.minimum(log_tail, -0.5), from_top), x)
        sliver = self.log_mass - np.minimum(below, above) < -12
        if np.any(sliver) and np.isfinite(self.high - self.low):
            x = np.where(sliver, self.invert(tail, upper, self.low + 0 * x, self.high), x)
        if self.cliff:
            x = np.where(self.far, self.cliff.quantile(tail, upper), x)
        x = np.where(left == -np.inf, self.low, np.where(right == -np.inf, self.high, x))
        return np.clip(x, self.low, self.high)

    def _at_log_tail(self, log_tail: Numbers, upper: bool) -> Numbers:
        nearby = self.whole.quantile(np.exp(np.maximum(log_tail, DEEP)), upper)
        if np.all((log_tail > DEEP) | (log_tail == -np.inf)):
            return nearby
        start = np.clip(nearby, self.low, self.high)
        return self.whole.log_quantile(log_tail, upper, self.low, self.high, start)

    def mean(self) -> Reading:
        return np.clip(super().mean(), self.low, self.high)

    def rescaled(self, scale: Scale) -> Marginal:
        whole = self.whole.rescaled(scale)
        if isinstance(whole, Continuous) and not self.cliff:
            low, high = scale.range(self.low, self.high)
            return Truncated(whole, float(low), float(high))
        return super().rescaled(scale)

    def turning_points(self) -> Sequence[Numbers]:
        return self.whole.turning_points()

    @remembered
    @quiet
    def extent(self, tail: float) -> tuple[Reading, Reading]:
        low, high = self.ppf(tail), self.isf(tail)
        # Heavy tails are capped as the whole law caps them, measured from the nearer end.
        first, last = self.whole.extent(tail)
        centre = (first + last) / 2
        start = np.clip(centre, self.low, self.high)
        reach = (last - first) / 2 + np.log(1 / tail) * abs(start - centre)
        low = np.where(low > start + reach / 2, start, np.maximum(low, start - reach))
        return low, np.where(high < start - reach / 2, start, np.minimum(high, start + reach))

    @quiet
    def outline(self, size: int = 96) -> Array:
        # Both sides of each cut, so that it is drawn as a cliff.
        cuts = np.nan_to_num([self.low, self.high])
        edges = stack(*cuts, *np.nextafter(cuts, [-np.inf, np.inf]), self.batch)[:-1]
        return np.sort(np.concatenate([super().outline(size), np.nan_to_num(edges)]), axis=0)
