"""The beta distribution, and the beta prime that its odds follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, special

from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.distributions.continuous import UNDERFLOW, Continuous, refine
from bayesviz.stats.distributions.scales import ODDS, RECIPROCAL, Scale
from bayesviz.stats.numerics import (
    Array,
    Flags,
    Numbers,
    Reading,
    log_binomial,
    log_tail_integral,
    quiet,
)


def log_scaled_density(a: Numbers, b: Numbers, x: Numbers, rest: Numbers) -> Numbers:
    """log(x (1 - x) density), where `rest` is 1 - x. It is the log density of the log odds."""
    return log_binomial(a, b, x, rest) + np.log(a / (1 + a / b))


def log_update(a: Numbers, b: Numbers, hits: Numbers, misses: Numbers) -> tuple[Numbers, ...]:
    """The posterior mean p, 1 - p, and the log of prior over posterior there, where it's stable."""
    total = a + b + hits + misses
    p, q = (a + hits) / total, (b + misses) / total
    return p, q, log_scaled_density(a, b, p, q) - log_scaled_density(a + hits, b + misses, p, q)


def _log_far_tail(a: Numbers, b: Numbers, x: Numbers, rest: Numbers) -> Numbers:
    slope = a * rest - b * x

    def log_ratio(s: Numbers) -> Numbers:
        # Two spellings of one function. Each cancels badly where the other doesn't.
        near_zero = -a * s - (a + b) * np.log1p(x * np.expm1(-s))
        near_one = b * s - (a + b) * np.log1p(rest * np.expm1(s))
        return np.where(rest < 1e-3, near_one, near_zero)

    return log_scaled_density(a, b, x, rest) + log_tail_integral(log_ratio, slope)


def beta_tail(a: Numbers, b: Numbers, x: Numbers, rest: Numbers, upper: bool) -> Array:
    """A Beta(a, b)'s tail, from whichever of x and `rest` = 1 - x is more exact."""
    if upper:
        a, b, x, rest = b, a, rest, x
    small = np.asarray(rest > 1e-3)
    tail = special.betainc(a, b, x, where=small, out=np.zeros(np.broadcast(a, b, x).shape))
    return special.betaincc(b, a, rest, where=~small, out=tail)


@quiet
def log_beta_tail(a: Numbers, b: Numbers, x: Numbers, rest: Numbers, upper: bool) -> Numbers:
    """The log of `beta_tail`, even where that is too small for a float."""
    if upper:
        a, b, x, rest = b, a, rest, x
    tail = beta_tail(a, b, x, rest, upper=False)
    return refine(np.log(tail), (tail < UNDERFLOW) & (x > 0), _log_far_tail, a, b, x, rest)


@dataclass(frozen=True, repr=False, eq=False)
class BetaDistribution(Continuous):
    """x^(alpha - 1) (1 - x)^(beta - 1) on [0, 1]."""

    alpha: Numbers
    beta: Numbers
    name = "Beta"
    support = (0.0, 1.0)

    @classmethod
    def through(cls, p: Array, x: Array) -> Self:
        def beta_for(alpha: float) -> float:
            return special.btdtrib(alpha, p[0], x[0])

        def miss(log_alpha: float) -> float:
            return special.betainc(np.exp(log_alpha), beta_for(np.exp(log_alpha)), x[1]) - p[1]

        alpha = np.exp(optimize.brentq(miss, np.log(1e-6), np.log(1e10), xtol=1e-13))
        return cls(alpha, beta_for(alpha))

    def finite_ends(self) -> tuple[Flags, Flags]:
        return self.alpha > 0, self.beta > 0

    @elementwise
    def log_kernel(self, x: Array) -> Numbers:
        return special.xlogy(self.alpha - 1, x) + special.xlog1py(self.beta - 1, -x)

    def log_ratio(self, x: Numbers, step: Numbers) -> Numbers:
        a, b = self.alpha - 1, self.beta - 1
        return special.xlog1py(a, step / x) + special.xlog1py(b, -step / (1 - x))

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        a, b = self.alpha, self.beta
        inside = log_scaled_density(a, b, x, 1 - x) - np.log(x) - np.log1p(-x)
        at_end = self.log_kernel(x) - special.betaln(a, b)
        return np.where(
            (x > 1e-290) & (x < 1), inside, np.where((x < 0) | (x > 1), -np.inf, at_end)
        )

    def log_tail(self, x: Numbers, upper: bool) -> Numbers:
        x = np.clip(x, 0, 1)
        return log_beta_tail(self.alpha, self.beta, x, 1 - x, upper)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        inverse = special.betainccinv if upper else special.betaincinv
        x = inverse(self.alpha, self.beta, tail)
        # SciPy's inverse is far off for some shapes, such as (1000, 1e9), so check it.
        miss = np.exp(self.log_tail(x, upper)) / tail - 1
        # Near 1 the floats are coarse, and the nearest of them misses too.
        allowed = 1e-7 + 4e-16 * upper * self.beta / (1 - x)
        failed = ~(abs(miss) < allowed) & (tail > 0) & (tail < 1) & ~(x < 1e-300) & ~(x > 1 - 1e-9)

        def exactly(alpha: Numbers, beta: Numbers, tail: Numbers) -> Numbers:
            return BetaDistribution(alpha, beta).log_quantile(np.log(tail), upper, 0, 1)

        return refine(np.where(x < 1e-307, 0, x), failed, exactly, self.alpha, self.beta, tail)

    def mean(self) -> Reading:
        return self.alpha / (self.alpha + self.beta)

    def var(self) -> Reading:
        strength = self.alpha + self.beta
        return self.alpha * self.beta / (strength**2 * (strength + 1))

    def rescaled(self, scale: Scale) -> Marginal:
        return BetaPrime(self.alpha, self.beta, 1.0) if scale is ODDS else super().rescaled(scale)

    def turning_points(self) -> Sequence[Numbers]:
        a, b = self.alpha - 1, self.beta - 1
        return [a / (a + b)] if a * b > 0 else []

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        # With a tiny shape even the far quantiles are all but at one end.
        return np.minimum(self.ppf(tail), self.mean()), np.maximum(self.isf(tail), self.mean())


@dataclass(frozen=True, repr=False, eq=False)
class BetaPrime(Continuous):
    """`scale` times the odds of a Beta(alpha, beta). At alpha = 1 it is a Lomax distribution."""

    alpha: Numbers
    beta: Numbers
    scale: Numbers
    name = "Beta prime"
    support = (0.0, np.inf)

    def _shares(self, x: Numbers) -> tuple[Numbers, Numbers]:
        odds = np.maximum(x, 0) / self.scale
        return 1 / (1 + 1 / odds), 1 / (1 + odds)

    def finite_ends(self) -> tuple[Flags, Flags]:
        return self.alpha > 0, self.beta > 0

    def log_kernel(self, x: ArrayLike) -> Numbers:
        return self.logpdf(x)

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        a, b = self.alpha, self.beta
        inside = log_scaled_density(a, b, *self._shares(x)) - np.log(x)
        at_zero = special.xlogy(a - 1, 0) + np.log(b / self.scale)
        return np.where(x > 0, inside, np.where(x == 0, at_zero, -np.inf))

    @quiet
    def log_tail(self, x: Numbers, upper: bool) -> Numbers:
        return log_beta_tail(self.alpha, self.beta, *self._shares(x), upper)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        share = BetaDistribution(self.alpha, self.beta).quantile(tail, upper)
        rest = BetaDistribution(self.beta, self.alpha).quantile(tail, not upper)
        return self.scale * share / rest

    @quiet
    def mean(self) -> Reading:
        return np.where(self.beta > 1, self.scale * self.alpha / (self.beta - 1), np.inf)[()]

    @quiet
    def var(self) -> Reading:
        a, b = self.alpha, self.beta
        return np.where(b > 2, self.mean() ** 2 * (a + b - 1) / (a * (b - 2)), np.inf)[()]

    def rescaled(self, scale: Scale) -> Marginal:
        if scale is RECIPROCAL:
            return BetaPrime(self.beta, self.alpha, 1 / self.scale)
        return super().rescaled(scale)

    def turning_points(self) -> Sequence[Numbers]:
        return [self.scale * (self.alpha - 1) / (self.beta + 1)]

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        reach = self.scale * (self.alpha + 1) / (self.beta + 1) * 2 * np.log(1 / tail)
        low, high = self.ppf(tail), self.isf(tail)
        return np.where(high < reach, low, np.minimum(low, reach / 50))[()], np.fmin(high, reach)
