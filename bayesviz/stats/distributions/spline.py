"""A continuous law drawn smoothly through a few of its quantiles."""

from abc import abstractmethod

import numpy as np
from scipy import interpolate, special

from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.numerics import Array, Numbers, quiet, solve


class Spline(Marginal):
    """A spline through the log odds of a cdf, against the support stretched to a line.

    Past its table the tails continue as power laws.
    """

    approximate = True

    @abstractmethod
    def _table(self) -> Array:
        """Rows of rising points, their log odds, and the slopes of those against the line."""

    @quiet
    def __init__(self, support: tuple[Numbers, Numbers], bulk: tuple[Numbers, Numbers]) -> None:
        self.support = support
        (self.first, self.last), (low, high) = support, bulk
        self.centre, self.scale = (low + high) / 2, (high - low) / 2
        x, log_odds, slopes = self._table()
        u = self._stretch(x)
        secants = np.diff(log_odds) / np.diff(u)
        before, after = np.append(secants[0], secants), np.append(secants, secants[-1])
        # Slopes within three times the secants keep a cubic rising.
        gentler = np.minimum(before, after)
        slopes = np.clip(np.nan_to_num(slopes), gentler / 3, 3 * gentler)
        reach = 1e4 + 1e3 / secants[[0, -1]]
        self.u = np.concatenate([u[:1] - reach[0], u, u[-1:] + reach[1]])
        ends = log_odds[[0, -1]] + [-1, 1] * reach * slopes[[0, -1]]
        self.log_odds = np.concatenate([ends[:1], log_odds, ends[1:]])
        self.spline = interpolate.CubicHermiteSpline(
            self.u, self.log_odds, np.pad(slopes, 1, mode="edge")
        )

    def _stretch(self, x: Numbers) -> Array:
        if np.isinf(self.first):
            return np.arcsinh((x - self.centre) / self.scale)
        return np.log(x - self.first) - (np.log(self.last - x) if self.last < np.inf else 0)

    def _steepness(self, x: Array) -> Array:
        if np.isinf(self.first):
            return 1 / np.hypot(self.scale, x - self.centre)
        return 1 / (x - self.first) + 1 / (self.last - x)

    def _restore(self, u: Array) -> Array:
        if np.isinf(self.first):
            return self.centre + self.scale * np.sinh(u)
        bounded = self.last < np.inf
        return self.first + ((self.last - self.first) * special.expit(u) if bounded else np.exp(u))

    def _place(self, x: Numbers) -> Array:
        return np.clip(self._stretch(np.clip(x, *self.support)), self.u[0], self.u[-1])

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        return special.expit(self.spline(self._place(x)) * (-1 if upper else 1))

    @elementwise
    def logpdf(self, x: Array) -> Array:
        u = self._place(x)
        log_odds, slope = self.spline(u), np.maximum(self.spline(u, 1), 0) * self._steepness(x)
        inside = special.log_expit(log_odds) + special.log_expit(-log_odds) + np.log(slope)
        return np.where((x > self.first) & (x < self.last), inside, -np.inf)

    def quantile(self, tail: Numbers, upper: bool) -> Array:
        wanted = special.logit(tail) * (-1 if upper else 1)
        gap = np.clip(np.searchsorted(self.log_odds, wanted), 1, len(self.u) - 1)
        low, high = self.u[gap - 1], self.u[gap]
        place = solve(lambda u: (self.spline(u) - wanted, self.spline(u, 1)), low, high)
        return self._restore(place)
