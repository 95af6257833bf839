"""Numerical tools: quantiles, integrals, and the constants of the textbook laws."""

import numpy as np
from scipy import special

from .helpers import Law, midpoints, select
from .settings import Curve, Record, Values

# Evenly spaced probabilities, for numerical integration.
levels = (np.arange(20000) + 0.5) / 20000

# Probabilities that crowd toward 0 and 1, whose quantiles outline a law.
landmarks = special.expit(np.linspace(-25, 25, 401))


# Probabilities as even as `levels`. Each prime orders them in its own way, as if independently.
def scattered(prime: int) -> Values:
    return (np.arange(20000) * np.sqrt(prime) + 0.5) % 1


# A curve's log area, and values spread as it is. Each pass zooms in on where it is high.
def integrate_curve(log_height: Curve, low: Values, high: Values) -> Record:
    passes = 0
    while passes < 4:
        edges = low + (high - low) * special.expit(np.linspace(-25, 25, 40001))
        middles = midpoints(edges)
        logs = log_height(middles)
        areas = np.exp(logs - np.max(logs)) * np.diff(edges)
        kept = select(middles, logs >= np.max(logs) - 60)
        margin = (high - low) / 1000
        low = np.maximum(low, np.min(kept) - margin)
        high = np.minimum(high, np.max(kept) + margin)
        passes = passes + 1
    values = np.interp(levels, np.append(0, np.cumsum(areas)) / np.sum(areas), edges)
    return {"values": values, "log_mass": np.max(logs) + np.log(np.sum(areas))}


# A law's log mass in a range, and values spread over it. Equal ends give the log density.
def restrict(law: Law, low: Values, high: Values) -> Record:
    if low == high:
        return {"values": low + 0 * levels, "log_mass": law.logpdf(low)}
    # Measure from the nearer tail, which keeps more digits.
    upper = law.cdf(low) > 0.5
    start = law.sf(high) if upper else law.cdf(low)
    mass = (law.sf(low) if upper else law.cdf(high)) - start
    if mass < 1e-100:
        # So far out, only the log density is reliable.
        reach = 10 * np.abs((low if upper else high) - law.ppf(0.5))
        if upper:
            return integrate_curve(law.logpdf, low, np.minimum(high, low + reach))
        return integrate_curve(law.logpdf, np.maximum(low, high - reach), high)
    values = law.isf(start + mass * levels) if upper else law.ppf(start + mass * levels)
    # A rate or a variance must not round to zero.
    return {"values": values + 1e-300, "log_mass": np.log(mass)}


# The smallest value at which a cdf reaches p, by halving a range that holds it.
def invert(cdf: Curve, p: Values, whole: bool) -> Values:
    # With counts, rounding must not break an exact tie.
    p = p - 1e-11 if whole else p
    low = -1.0
    high = 1.0
    while cdf(low) >= p:
        low = 2 * low
        if low < -1e300:
            return -np.inf
    while cdf(high) < p:
        high = 2 * high
        if high > 1e300:
            return np.inf
    while high - low > np.maximum(1 if whole else 1e-300, 1e-15 * np.abs(high)):
        middle = np.floor((low + high) / 2) if whole else (low + high) / 2
        if cdf(middle) >= p:
            high = middle
        else:
            low = middle
    return high


# The cdf of the successes in a number of trials whose chance is Beta(a, b).
def beta_binomial_cdf(x: Values, trials: Values, a: Values, b: Values) -> Values:
    y = np.arange(np.minimum(x, trials) + 1)
    logs = special.betaln(a + y, b + (trials - y)) - special.betaln(a, b)
    return np.sum(np.exp(log_choose(trials, y) + logs))


def log_choose(n: Values, y: Values) -> Values:
    return -np.log1p(n) - special.betaln(y + 1, n - y + 1)


# The log of the area under a gamma or inverse gamma kernel.
def log_gamma_area(shape: Values, rate: Values) -> Values:
    return special.gammaln(shape) - shape * np.log(rate)
