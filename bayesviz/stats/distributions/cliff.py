"""What is left of a density that was cut very far into its tail."""

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.stats.distributions.continuous import Continuous
from bayesviz.stats.numerics import Numbers, Reading, quiet


class Cliff:
    """Exponential decay from the end of [low, high] that is nearer the peak of `whole`."""

    @quiet
    def __init__(self, whole: Continuous, low: float, high: float) -> None:
        self.falls = whole.log_tail(low, upper=True) < whole.log_tail(high, upper=False)
        self.edge = np.where(self.falls, low, high)
        step = 1e-100 * np.maximum(abs(self.edge), 1e-100)
        self.rate = abs(whole.log_ratio(self.edge, step)) / step
        self.mass = -np.expm1(-self.rate * (high - low))
        self.left_out = np.exp(-self.rate * (high - low))

    def logpdf(self, x: ArrayLike) -> Reading:
        return np.log(self.rate / self.mass) - self.rate * abs(x - self.edge)

    def log_between(self, low: Numbers, high: Numbers) -> Numbers:
        start = abs(np.where(self.falls, low, high) - self.edge)
        share = -np.expm1(-self.rate * (high - low)) / self.mass
        return np.where(low < high, np.log(share) - self.rate * start, -np.inf)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        outward = np.log(tail * self.mass + self.left_out)
        depth = -np.where(self.falls == upper, outward, np.log1p(-tail * self.mass)) / self.rate
        return self.edge + np.where(self.falls, depth, -depth)
