"""Any density, given that its value is positive."""

import numpy as np

from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.numerics import Array, Numbers, Reading


class PositivePart(Marginal):
    def __init__(self, distribution: Marginal) -> None:
        self.distribution, self.below, self.share = (
            distribution,
            distribution.cdf(0),
            distribution.sf(0),
        )
        self.support = 0.0, distribution.support[1]
        self.inherit_error(distribution)

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        return np.where(x >= 0, self.distribution.logpdf(x) - np.log(self.share), -np.inf)

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        if upper or self.below > 0.5:
            above = np.minimum(self.distribution.sf(x) / self.share, 1)
            return above if upper else 1 - above
        return np.clip((self.distribution.cdf(x) - self.below) / self.share, 0, 1)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        if upper or self.below > 0.5:
            return np.maximum(self.distribution.isf(self.share * (tail if upper else 1 - tail)), 0)
        return np.maximum(self.distribution.ppf(np.minimum(self.below + self.share * tail, 1)), 0)
