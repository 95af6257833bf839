"""Any density, given that its value is positive."""

import numpy as np

from bayesviz.marginals.base import Marginal, elementwise
from bayesviz.numerics import Array, Numbers, Reading, quiet


class PositivePart(Marginal):
    def __init__(self, law: Marginal) -> None:
        self.law, self.below, self.share = law, law.cdf(0), law.sf(0)
        self.inherit_error(law)

    @property
    def support(self) -> tuple[Reading, Reading]:
        return 0.0, self.law.support[1]

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        return np.where(x >= 0, self.law.logpdf(x) - np.log(self.share), -np.inf)

    @elementwise
    def cdf(self, x: Array) -> Reading:
        if self.below > 0.5:
            return 1 - self.sf(x)
        return np.clip((self.law.cdf(x) - self.below) / self.share, 0, 1)

    @elementwise
    def sf(self, x: Array) -> Reading:
        return np.minimum(self.law.sf(x) / self.share, 1)

    def quantile(self, tail: Numbers, upper: bool) -> Reading:
        if upper or self.below > 0.5:
            return np.maximum(self.law.isf(self.share * (tail if upper else 1 - tail)), 0)
        return np.maximum(self.law.ppf(np.minimum(self.below + self.share * tail, 1)), 0)

    def mean(self) -> Reading:
        return self.expect(*self.nodes())

    @quiet
    def var(self) -> Reading:
        points, weights = self.nodes()
        return self.expect((points - self.mean()) ** 2, weights)
