"""A continuous law known only from random draws."""

import numpy as np
from scipy import special

from bayesviz.stats.distributions.base import Marginal
from bayesviz.stats.distributions.spline import Spline
from bayesviz.stats.numerics import Array, Numbers, quiet, remembered

# The spline's knots, in log odds. Any with fewer draws than this beyond it is left out.
KNOTS, FEWEST_BEYOND = 2 * np.sinh(np.linspace(-2.1, 2.1, 19)), 12
# Where the spline is checked against the draws.
CHECKS = np.linspace(0.005, 0.995, 100)


class Simulated(Spline):
    """A smooth law through the draws' quantiles. Its `error` is about two standard errors.

    `like` has the same support, and tails at least as heavy. `lost` is the share of the draws
    that can't be trusted.
    """

    simulated = True

    @quiet
    def __init__(self, draws: Array, like: Marginal, lost: float = 0.0) -> None:
        self.like, (first, last) = like, map(float, like.support)
        inside = max(first + 1e-300, -1e300), min(np.nextafter(last, 0), 1e300)
        self._draws = np.sort(np.clip(np.nan_to_num(draws), *inside))
        size = len(draws)
        super().__init__((first, last), self._middle())
        misfit = abs(self.cdf(self._at(CHECKS)) - CHECKS).max()
        self.error = float(max(size**-0.5, misfit) + lost)
        del self._draws

    def _at(self, levels: Array) -> Array:
        return self._draws[(levels * len(self._draws)).astype(np.intp)]

    def _middle(self) -> tuple[float, float]:
        """The 20% and 80% points, kept apart even if the draws between them all rounded alike."""
        low, high = self._at(np.array([0.2, 0.8]))
        return min(low, high - 1e-9 * abs(high)), high

    def _table(self) -> Array:
        log_odds = KNOTS[special.expit(-abs(KNOTS)) * len(self._draws) >= FEWEST_BEYOND]
        x = self._at(special.expit(log_odds))
        line, distinct = np.unique(self._stretch(x), return_index=True)
        if len(line) < 2:
            return np.array([self._middle(), [-1, 1], [0, 0]])
        return np.array([x[distinct], log_odds[distinct], np.gradient(log_odds[distinct], line)])

    @remembered
    @quiet
    def _settles(self, power: int) -> bool:
        """Whether a mean of draws to this power settles: it must have a variance itself."""
        near, far = self.like.isf(np.array([1e-6, 1e-12])) - self.like.median()
        return bool(np.log(1e6) / np.log(far / near) > 1.95 * power and self.error < 0.05)

    def mean(self) -> Numbers:
        """nan where draws can't tell."""
        return self._average(self.nodes()[0]) if self._settles(1) else np.nan

    @quiet
    def var(self) -> Numbers:
        return self._average((self.nodes()[0] - self.mean()) ** 2) if self._settles(2) else np.nan

    def _average(self, values: Array) -> Numbers:
        # The tails past the last draws are only continued, so they mustn't decide a moment.
        weights = self.nodes()[1]
        return np.average(values[weights > 1e-9], weights=weights[weights > 1e-9])

    def extent(self, tail: float) -> tuple[Numbers, Numbers]:
        # Heavy tails are capped, in steps of the quartiles' distance from the median.
        low, first, middle, third, high = self.ppf(np.array([tail, 0.25, 0.5, 0.75, 1 - tail]))
        reach = 2 * np.log(1 / tail)
        least, most = middle - reach * (middle - first), middle + reach * (third - middle)
        return max(low, least), min(high, most)

    def outline(self, size: int = 96) -> Array:
        # The density has a corner at each knot.
        return np.sort(np.append(super().outline(size), self._restore(self.u[1:-1])))
