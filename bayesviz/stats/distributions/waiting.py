"""Failures before a number of successes, when the chance of success is uncertain."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from bayesviz.stats.distributions.beta import (
    BetaPrime,
    log_beta_tail,
    log_scaled_density,
    log_update,
)
from bayesviz.stats.distributions.counts import Count
from bayesviz.stats.numerics import Numbers, ahead, log_binomial, quiet

# A trapezoid rule, in standard deviations, whose steps widen to reach exponential tails.
_STEPS = np.linspace(-3, 3, 81)
_NODES, _WIDTHS = 4 * np.sinh(_STEPS), 4 * np.cosh(_STEPS) * (_STEPS[1] - _STEPS[0])


def log_sequence(a: Numbers, b: Numbers, hits: Numbers, misses: Numbers) -> Numbers:
    """log B(a + hits, b + misses) / B(a, b): the probability of one order of the trials."""
    p, q, log_ratio = log_update(a, b, hits, misses)
    return log_ratio - hits * np.log1p(q / p) - misses * np.log1p(p / q)


def _chance_below(a: Numbers, b: Numbers, c: Numbers, d: Numbers) -> Numbers:
    """P(Beta(a, b) < Beta(c, d)), for a first distribution that lies above the second."""
    # Integrate the sharper one's density against the other's tail. Mirroring swaps their parts.
    mirror = c / (1 + c / d) < a / (1 + a / b)
    a, b, c, d = (np.where(mirror, *pair) for pair in ((d, a), (c, b), (b, c), (a, d)))
    # The integrand peaks near where the two densities' product does, however far apart they are.
    sd = np.sqrt(1 / (a + c) + 1 / (b + d))
    log_odds = np.log(a + c) - np.log(b + d) + sd * ahead(_NODES, sd)
    p, q = special.expit(log_odds), special.expit(-log_odds)
    heights = np.exp(log_scaled_density(c, d, p, q) + log_beta_tail(a, b, p, q, upper=False))
    return sd * (heights * ahead(_WIDTHS, sd)).sum(axis=0)


@dataclass(frozen=True, repr=False, eq=False)
class BetaNegativeBinomial(Count):
    """Failures before this many successes, when θ is Beta(alpha, beta). P(Y > k) falls as k^-α."""

    successes: Numbers
    alpha: Numbers
    beta: Numbers
    name = "Beta negative binomial"
    support = (0.0, np.inf)

    @property
    def approximate(self) -> bool:  # type: ignore[override]
        return bool(np.any(self.successes != 1))

    def log_mass(self, k: Numbers) -> Numbers:
        m = self.successes
        p, q, log_ratio = log_update(self.alpha, self.beta, m, k)
        return log_binomial(m, k, p, q) - np.log1p(k / m) + log_ratio

    def count_tail(self, k: Numbers, upper: bool) -> Numbers:
        if not self.approximate:
            log_above = np.minimum(log_sequence(self.alpha, self.beta, 0, k + 1), 0)
            return np.exp(log_above) if upper else -np.expm1(log_above)
        # At most k failures means that θ exceeds a Beta(m, k + 1). Take the less likely side.
        theta, bar = (self.alpha, self.beta), (self.successes, k + 1)
        is_upper = (k + 1) / self.successes > self.beta / self.alpha
        pairs = zip((*theta, *bar), (*bar, *theta), strict=True)
        smaller = np.minimum(_chance_below(*(np.where(is_upper, *pair) for pair in pairs)), 1)
        return np.where(is_upper == upper, smaller, 1 - smaller)

    @quiet
    def mean(self) -> Numbers:
        return np.where(self.alpha > 1, self.successes * self.beta / (self.alpha - 1), np.inf)[()]

    @quiet
    def var(self) -> Numbers:
        m, a, b = self.arguments
        spread = self.mean() * (a - 1 + m) * (a - 1 + b) / ((a - 1) * (a - 2))
        return np.where(a > 2, spread, np.inf)[()]

    def extent(self, tail: float) -> tuple[Numbers, Numbers]:
        # A beta prime with the same tail and a like spread spares the search for quantiles.
        m, a, b = self.arguments
        low, high = BetaPrime(m * b / (m + a + b), a, m + a + b).extent(tail)
        return np.floor(low), np.ceil(high + 1)
