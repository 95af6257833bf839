"""The gamma distribution and its reciprocal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import optimize, special

from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.distributions.continuous import UNDERFLOW, Continuous, refine
from bayesviz.stats.distributions.scales import RECIPROCAL, Scale
from bayesviz.stats.numerics import (
    Array,
    Flags,
    Numbers,
    Reading,
    log_poisson,
    log_tail_integral,
    quiet,
)

# Past this shape SciPy's incomplete gamma drifts, from about four standard deviations out.
HUGE_SHAPE = 1e5


def _log_far_tail(shape: Numbers, x: Numbers) -> Numbers:
    """The smaller tail, by integrating outward from x."""
    sign = np.sign(x - shape)
    beyond = log_tail_integral(
        lambda s: shape * sign * s - x * np.expm1(sign * s), np.abs(x - shape)
    )
    return log_poisson(shape, x) + np.log(shape) + beyond


@quiet
def log_gamma_tail(shape: Numbers, x: Numbers, upper: bool) -> Numbers:
    """log P(Gamma(shape, 1) <= x), or of the upper tail."""

    def from_far_tail(shape: Numbers, x: Numbers) -> Numbers:
        smaller = _log_far_tail(shape, x)
        return np.where((x > shape) == upper, smaller, np.log1p(-np.exp(smaller)))

    tail = (special.gammaincc if upper else special.gammainc)(shape, x)
    drifts = (shape > HUGE_SHAPE) & (abs(x - shape) > 4 * np.sqrt(shape))
    far = ((tail < UNDERFLOW) | drifts) & (x > 0) & (x < np.inf)
    return refine(np.log(tail), far, from_far_tail, shape, x)


@dataclass(frozen=True, repr=False, eq=False)
class GammaDistribution(Continuous):
    """x^(shape - 1) exp(-rate x) for x >= 0."""

    shape: Numbers
    rate: Numbers
    name = "Gamma"
    support = (0.0, np.inf)

    @classmethod
    @quiet
    def through(cls, p: Array, x: Array) -> Self:
        def miss(log_shape: float) -> float:
            low, high = special.gammaincinv(np.exp(log_shape), p)
            return np.nan_to_num(low / high) - x[0] / x[1]

        shape = np.exp(optimize.brentq(miss, np.log(1e-3), np.log(1e12), xtol=1e-13))
        return cls(shape, special.gammaincinv(shape, p[1]) / x[1])

    def finite_ends(self) -> tuple[Flags, Flags]:
        return self.shape > 0, self.rate > 0

    @elementwise
    def log_kernel(self, x: Array) -> Numbers:
        return special.xlogy(self.shape - 1, x) - self.rate * x

    def log_ratio(self, x: Numbers, step: Numbers) -> Numbers:
        return special.xlog1py(self.shape - 1, step / x) - self.rate * step

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        a, b = self.shape, self.rate
        inside = log_poisson(a, b * x) + np.log(a) - np.log(x)
        near_zero = special.xlogy(a - 1, x) + a * np.log(b) - special.gammaln(a)
        return np.where(b * x > 1e-290, inside, np.where(x < 0, -np.inf, near_zero))

    @quiet
    def log_tail(self, x: Numbers, upper: bool) -> Numbers:
        return log_gamma_tail(self.shape, self.rate * np.maximum(x, 0), upper)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        def exactly(shape: Numbers, tail: Numbers) -> Numbers:
            reach = 50 * np.sqrt(shape)
            return GammaDistribution(shape, 1).log_quantile(
                np.log(tail), upper, shape - reach, shape + reach
            )

        x = (special.gammainccinv if upper else special.gammaincinv)(self.shape, tail)
        smaller = np.minimum(tail, 1 - tail)
        drifts = (self.shape > HUGE_SHAPE) & (smaller < 3e-5) & (smaller > 0)
        return refine(x, drifts, exactly, self.shape, tail) / self.rate

    def mean(self) -> Reading:
        return self.shape / self.rate

    def var(self) -> Reading:
        return self.shape / self.rate**2

    def rescaled(self, scale: Scale) -> Marginal:
        return (
            InverseGammaDistribution(*self.arguments)
            if scale is RECIPROCAL
            else super().rescaled(scale)
        )

    def turning_points(self) -> Sequence[Numbers]:
        return [(self.shape - 1) / self.rate]

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        # With a tiny shape even the upper quantiles are all but zero.
        return self.ppf(tail), np.maximum(self.isf(tail), self.mean())


@dataclass(frozen=True, repr=False, eq=False)
class InverseGammaDistribution(Continuous):
    """x^(-shape - 1) exp(-scale / x) for x > 0."""

    shape: Numbers
    scale: Numbers
    name = "Inverse gamma"
    support = (0.0, np.inf)

    @classmethod
    def through(cls, p: Array, x: Array) -> Self:
        return cls(*GammaDistribution.through(1 - p[::-1], 1 / x[::-1]).arguments)

    def finite_ends(self) -> tuple[Flags, Flags]:
        return (self.scale > 0) | (self.shape < 0), self.shape > 0

    @elementwise
    def log_kernel(self, x: Array) -> Numbers:
        power = special.xlogy(-self.shape - 1, x)
        return np.where(self.scale > 0, np.where(x > 0, power - self.scale / x, -np.inf), power)

    def log_ratio(self, x: Numbers, step: Numbers) -> Numbers:
        return special.xlog1py(-self.shape - 1, step / x) + self.scale / x * step / (x + step)

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        inside = log_poisson(self.shape, self.scale / x) + np.log(self.shape) - np.log(x)
        return np.where((x > 0) & (x < np.inf), inside, -np.inf)

    @quiet
    def log_tail(self, x: Numbers, upper: bool) -> Numbers:
        return log_gamma_tail(self.shape, self.scale / abs(np.maximum(x, 0)), not upper)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        return self.scale / GammaDistribution(self.shape, 1).quantile(tail, not upper)

    @quiet
    def mean(self) -> Reading:
        return np.where(self.shape > 1, self.scale / (self.shape - 1), np.inf)[()]

    @quiet
    def var(self) -> Reading:
        return np.where(self.shape > 2, self.mean() ** 2 / (self.shape - 2), np.inf)[()]

    def rescaled(self, scale: Scale) -> Marginal:
        return (
            GammaDistribution(*self.arguments) if scale is RECIPROCAL else super().rescaled(scale)
        )

    def turning_points(self) -> Sequence[Numbers]:
        return [self.scale / (self.shape + 1)]

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        mode = self.scale / (self.shape + 1)
        low = np.minimum(
            self.ppf(tail), mode / (1 + np.log(1 / tail) / np.sqrt(self.shape + 1) / 3)
        )
        return low, np.minimum(self.isf(tail), mode * 2 * np.log(1 / tail))
