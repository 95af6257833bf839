"""A law on the positive numbers, from costly readings of the density of its log."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import interpolate

from bayesviz.marginals import Marginal, Panels
from bayesviz.marginals.base import elementwise
from bayesviz.numerics import Floats, quiet

# Readings reach this far below the highest, in logs. Past them the tails are power laws.
DEPTH = 25
# A gap is halved while the spline misses its middle by more than this, in the log density.
TOLERANCE = 3e-4
MOST_HALVINGS = 30
MOST_KNOTS = 600
TAIL_DROPS = 2.0 ** np.arange(10)


def _readings(log_height: Callable[[Floats], Floats], u: Floats) -> tuple[Floats, Floats]:
    """Knots and their log heights, with gaps halved until a spline predicts their middles."""
    heights, new = log_height(u), (u[1:] + u[:-1]) / 2
    for _ in range(MOST_HALVINGS):
        found = log_height(new)
        top = max(heights.max(), found.max())
        floor = top - DEPTH - 2
        known, lifted = np.logaddexp(heights, floor), np.logaddexp(found, floor)
        miss = abs(interpolate.CubicSpline(u, known)(new) - lifted)
        gap = np.searchsorted(u, new).clip(1, len(u) - 1)
        # A miss matters less where there is little probability.
        matters = np.exp(0.35 * (np.max([known[gap - 1], lifted, known[gap]], axis=0) - top))
        bad = miss * matters > TOLERANCE
        halves = np.append((u[gap - 1] + new)[bad], (u[gap] + new)[bad]) / 2
        u, order = np.unique(np.append(u, new), return_index=True)
        heights, new = np.append(heights, found)[order], np.setdiff1d(halves, u)
        if not len(new) or len(u) > MOST_KNOTS:
            break
    high_enough = heights > heights.max() - DEPTH
    return u[high_enough], heights[high_enough]


class LogSpline(Marginal):
    """A spline through the density of log(X / unit), read when a probability is first needed."""

    approximate = True
    support = (0.0, np.inf)
    batch = np.zeros(())
    unit: float

    @abstractmethod
    def log_height(self, u: Floats) -> Floats:
        """The log density of log(X / unit), up to a constant."""

    @abstractmethod
    def first_knots(self) -> Floats:
        """Rising values of log(X / unit) that span the law, with some of them in its bulk."""

    @cached_property
    @quiet
    def logs(self) -> Panels:
        """The law of log(X / unit)."""
        u, heights = _readings(self.log_height, self.first_knots())
        spline = interpolate.CubicSpline(u, heights)
        rise, fall = np.maximum(np.diff(heights)[[0, -1]] / np.diff(u)[[0, -1]] * [1, -1], 1e-9)

        def with_tails(at: Floats) -> Floats:
            inside = np.clip(at, u[0], u[-1])
            return spline(inside) + np.where(at < inside, rise, -fall) * (at - inside)

        edges = np.concatenate([u[0] - TAIL_DROPS[::-1] / rise, u, u[-1] + TAIL_DROPS / fall])
        return Panels(with_tails, edges)

    def _log(self, x: Floats) -> Floats:
        return np.log(np.maximum(x, 0) / self.unit)

    @elementwise
    def logpdf(self, x: Floats) -> Floats:
        return np.where(x > 0, self.logs.logpdf(self._log(x)) - np.log(x), -np.inf)

    @elementwise
    def cdf(self, x: Floats) -> Floats:
        return self.logs.cdf(self._log(x))

    @elementwise
    def sf(self, x: Floats) -> Floats:
        return self.logs.sf(self._log(x))

    @quiet
    def quantile(self, tail: Floats, upper: bool) -> Floats:
        x = self.unit * np.exp(self.logs.quantile(tail, upper))
        first, last = self.support[::-1] if upper else self.support
        return np.where(tail == 0, first, np.where(tail == 1, last, x))
