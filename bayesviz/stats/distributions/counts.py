"""Distributions on the whole numbers."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from bayesviz.stats.distributions.atoms import listed
from bayesviz.stats.distributions.averaged import compound
from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.distributions.beta import BetaDistribution, beta_tail, log_update
from bayesviz.stats.distributions.continuous import Named
from bayesviz.stats.distributions.gamma import GammaDistribution, log_gamma_tail
from bayesviz.stats.distributions.scales import Scale
from bayesviz.stats.distributions.whole import count_quantile
from bayesviz.stats.numerics import (
    Array,
    Numbers,
    Reading,
    log_binomial,
    log_choose,
    log_poisson,
    quiet,
    stack,
)

LONGEST_TABLE = 1_000_000
# Up to this count the textbook formula for a mass keeps ten digits, and is several times quicker.
SMALL_COUNT = 10_000


class Count(Named):
    """Subclasses give the moments, and the mass and tails at whole numbers inside the support."""

    counts = True

    @abstractmethod
    def log_mass(self, k: Array) -> Numbers: ...

    @abstractmethod
    def count_tail(self, k: Array, upper: bool) -> Numbers: ...

    @elementwise
    def logpmf(self, x: Array) -> Reading:
        possible = (x >= 0) & (x <= self.support[1]) & (x == np.floor(x)) & (x < np.inf)
        return np.where(possible, self.log_mass(np.where(possible, x, 0)), -np.inf)

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        inside = (x >= 0) & (x < self.support[1])
        tail = np.minimum(self.count_tail(np.where(inside, np.floor(x), 0), upper), 1)
        return np.where(inside, tail, (x < 0) == upper)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        return count_quantile(self, tail, upper)

    def rescaled(self, scale: Scale) -> Marginal:
        return listed(self).rescaled(scale)

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        reach = np.sqrt(-2 * np.log(tail)) * self.std()
        low, high = np.floor(self.mean() - reach), np.ceil(self.mean() + reach + 1)
        return np.maximum(low, 0), np.minimum(high, self.support[1])


@dataclass(frozen=True, repr=False, eq=False)
class BinomialCount(Count):
    trials: Numbers
    p: Numbers
    name = "Binomial"

    @property
    def support(self) -> tuple[Reading, Reading]:  # type: ignore[override]
        return 0.0, self.trials

    def log_mass(self, k: Array) -> Numbers:
        n, p = self.trials, self.p
        if np.max(n) > SMALL_COUNT or not np.all((p > 0) & (p < 1)):
            return log_binomial(k, n - k, p, 1 - p)
        return log_choose(n, k) + k * np.log(p) + (n - k) * np.log1p(-p)

    def count_tail(self, k: Array, upper: bool) -> Numbers:
        return beta_tail(self.trials - k, k + 1, 1 - self.p, self.p, upper)

    def mean(self) -> Reading:
        return self.trials * self.p

    def var(self) -> Reading:
        return self.trials * self.p * (1 - self.p)


@dataclass(frozen=True, repr=False, eq=False)
class PoissonCount(Count):
    expected: Numbers
    name = "Poisson"
    support = (0.0, np.inf)

    def log_mass(self, k: Array) -> Numbers:
        mean = self.expected
        if np.max(k, initial=0) > SMALL_COUNT or not np.all((mean > 0) & (mean < np.inf)):
            return log_poisson(k, mean)
        return k * np.log(mean) - mean - special.gammaln(k + 1)

    def count_tail(self, k: Array, upper: bool) -> Numbers:
        return np.exp(log_gamma_tail(k + 1, self.expected, not upper))

    def mean(self) -> Reading:
        return self.expected

    def var(self) -> Reading:
        return self.expected


@dataclass(frozen=True, repr=False, eq=False)
class NegativeBinomial(Count):
    """A Poisson count whose mean is Gamma(shape, rate): in textbooks, p = rate / (rate + 1)."""

    shape: Numbers
    rate: Numbers
    name = "Negative binomial"
    support = (0.0, np.inf)

    @property
    def _chances(self) -> tuple[Numbers, Numbers]:
        return 1 / (1 + 1 / self.rate), 1 / (1 + self.rate)

    def log_mass(self, k: Array) -> Numbers:
        return log_binomial(self.shape, k, *self._chances) - np.log1p(k / self.shape)

    def count_tail(self, k: Array, upper: bool) -> Numbers:
        return beta_tail(self.shape, k + 1, *self._chances, upper)

    def mean(self) -> Reading:
        return self.shape / self.rate

    def var(self) -> Reading:
        return self.mean() * (1 + 1 / self.rate)

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        # This gamma has the same mean and variance, unless the count is certainly 0.
        p, q = self._chances
        low, high = GammaDistribution(np.maximum(self.shape * q, 1e-6), p).extent(tail)
        return np.maximum(np.floor(low - 1), 0), np.ceil(high + 1)


@quiet
def _beta_binomial_tails(m: Array, alpha: Array, beta: Array) -> Array:
    """For columns of parameters: P(Y <= k) and P(Y > k) along a row, each summed from its end."""
    k, zeros = np.arange(m.max()), np.zeros(m.shape)
    ratio = (m - k) * (alpha + k) / ((k + 1) * (beta + (m - k - 1)))
    logs = np.hstack([zeros, np.cumsum(np.where(k < m, np.log(ratio), -np.inf), axis=1)])
    mass = np.exp(logs - logs.max(axis=1, keepdims=True))
    mass /= mass.sum(axis=1, keepdims=True)
    above = np.hstack([np.cumsum(mass[:, :0:-1], axis=1)[:, ::-1], zeros])
    return np.array([np.cumsum(mass, axis=1), above])


@dataclass(frozen=True, repr=False, eq=False)
class BetaBinomial(Count):
    trials: Numbers
    alpha: Numbers
    beta: Numbers
    name = "Beta-binomial"

    @property
    def support(self) -> tuple[Reading, Reading]:  # type: ignore[override]
        return 0.0, self.trials

    @property
    def approximate(self) -> bool:  # type: ignore[override]
        return bool(np.max(self.trials) > LONGEST_TABLE)

    def log_mass(self, k: Array) -> Numbers:
        # Likelihood times prior over posterior, which is the same at any chance.
        p, q, log_ratio = log_update(self.alpha, self.beta, k, self.trials - k)
        return log_binomial(k, self.trials - k, p, q) + log_ratio

    @cached_property
    def _integrated(self) -> Marginal:
        return compound(
            BetaDistribution(self.alpha, self.beta), lambda p: BinomialCount(self.trials, p)
        )

    @cached_property
    def _tables(self) -> Array:
        """Both tails at every count, with a row for each distribution of the batch."""
        m, alpha, beta = stack(*self.arguments).reshape(3, -1, 1)
        tables = np.zeros((2, len(m), int(m.max()) + 1))
        # Rows of like length are summed together, so that short ones aren't padded to the longest.
        sizes = np.frexp(m[:, 0])[1]
        for rows in sizes == np.unique(sizes)[:, None]:
            tails = _beta_binomial_tails(m[rows], alpha[rows], beta[rows])
            tables[:, rows, : tails.shape[-1]] = tails
        return tables

    def count_tail(self, k: Array, upper: bool) -> Numbers:
        if self.approximate:
            return self._integrated.tail(k, upper)
        rows = np.arange(self.batch.size).reshape(self.batch.shape)
        return self._tables[int(upper), rows, k.astype(int)]

    def mean(self) -> Reading:
        return self.trials * BetaDistribution(self.alpha, self.beta).mean()

    def var(self) -> Reading:
        spread = self.trials * (self.alpha + self.beta + self.trials)
        return spread * BetaDistribution(self.alpha, self.beta).var()

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        # A beta with this distribution's mean and variance spares the table.
        m, strength = self.trials, self.alpha + self.beta
        shrink = np.maximum(m - 1, 1e-3) / (strength + m)
        low, high = BetaDistribution(self.alpha * shrink, self.beta * shrink).extent(tail)
        return np.floor(m * low), np.ceil(m * high)
