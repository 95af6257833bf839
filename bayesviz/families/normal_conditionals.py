"""The variance under a Normal-Inverse-Gamma belief, when the mean is truncated."""

import numpy as np

from bayesviz.core.declarations import Hyper
from bayesviz.marginals import Gaussian, InverseGamma, Truncated
from bayesviz.marginals.averaged import Compound
from bayesviz.marginals.base import elementwise
from bayesviz.numerics import Floats


def variance_given(h: Hyper, mean: Floats) -> InverseGamma:
    gap = np.minimum(abs(mean - h["mean"]), 1e140)
    return InverseGamma(h["shape"] + 0.5, h["scale"] + h["kappa"] * gap**2 / 2)


class VarianceGivenRange(Compound):
    def __init__(self, h: Hyper, means: Truncated) -> None:
        super().__init__(means, lambda mean: variance_given(h, mean), monotone=False)
        self.h, self.means = h, means

    @elementwise
    def logpdf(self, x: Floats) -> Floats:
        # Bayes' theorem: the untruncated density, times the chance of the range given x.
        h, means = self.h, self.means
        allowed = Gaussian(h["mean"], np.sqrt(x / h["kappa"])).log_between(means.low, means.high)
        height = InverseGamma(h["shape"], h["scale"]).logpdf(x) + allowed - means.log_mass
        return np.where((x > 0) & (x < np.inf), height, -np.inf)

    def bounds(self, tail: float) -> tuple[Floats, Floats]:
        """Ends with tails of about this size or less, which unlike quantiles need no search."""
        ends = np.array([self.means.ppf(tail), self.means.isf(tail)])
        nearest = np.clip(self.h["mean"], *ends)
        return self.kernel(nearest).ppf(tail), self.kernel(ends).isf(tail).max()
