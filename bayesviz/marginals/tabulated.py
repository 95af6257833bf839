"""A quick stand-in for a continuous law whose every reading is an integral."""

import numpy as np
from scipy import interpolate, special

from bayesviz.marginals.base import Marginal, elementwise
from bayesviz.numerics import Floats, quiet, solve

# The table reaches tails of exp(-DEPTH). Past it they continue as power laws.
DEPTH = 25
# A rough density bends everywhere, so each round splits only the worst gaps.
MOST_BENDS, SMALLEST_BEND = 16, 2e-5
OUTWARD = np.geomspace(1e-6, 600, 14)


class Tabulated(Marginal):
    """A spline through the log odds of `law`'s cdf, against its support stretched to a line."""

    approximate = True

    @quiet
    def __init__(self, law: Marginal) -> None:
        self.law = law
        self.first, self.last = law.support
        low, high = law.bulk(0.2)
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

    def _read(self, x: Floats) -> Floats:
        """Rows of points, their log odds, and the slopes of those."""
        below, above = self.law.cdf(x), self.law.sf(x)
        slopes = self.law.pdf(x) / (below * above * self._steepness(x))
        return np.array([x, np.log(below) - np.log(above), slopes])

    def _table(self) -> Floats:
        """Readings, with gaps split until none is wide or bends sharply."""
        start = self._stretch(self.law.outline(24))
        start = np.append(start[np.isfinite(start)], self._stretch(self.centre))
        new = np.concatenate([start, start.min() - OUTWARD, start.max() + OUTWARD])
        table = np.empty((3, 0))
        for _ in range(7):
            new = self._restore(new)
            new = new[(new > self.first) & (new < self.last)]
            if not len(new):
                break
            table = np.hstack([table, self._read(new)])
            u, order = np.unique(self._stretch(table[0]), return_index=True)
            _, log_odds, slopes = table = table[:, order]
            wide = np.diff(np.arcsinh(np.clip(log_odds, -DEPTH, DEPTH) / 2)) > 0.08
            bend = abs((slopes[1:] + slopes[:-1]) / 2 * np.diff(u) / np.diff(log_odds) - 1)
            bent = np.nan_to_num(np.minimum(bend, 1) * np.diff(special.expit(log_odds)))
            wide |= bent > max(SMALLEST_BEND, np.sort(bent)[-MOST_BENDS:].min(initial=1))
            new = np.linspace(u[:-1][wide], u[1:][wide], 4)[1:-1].ravel()
        table = table[:, abs(table[1]) < 2 * DEPTH]
        table = table[:, np.diff(np.maximum.accumulate(table[1]), prepend=-np.inf) > 1e-9]
        if table.shape[1] < 2:
            return np.array([self.law.bulk(0.2), special.logit([0.2, 0.8]), [0, 0]])
        return table

    def _stretch(self, x: Floats) -> Floats:
        if np.isinf(self.first):
            return np.arcsinh((x - self.centre) / self.scale)
        return np.log(x - self.first) - (np.log(self.last - x) if self.last < np.inf else 0)

    def _steepness(self, x: Floats) -> Floats:
        if np.isinf(self.first):
            return 1 / np.hypot(self.scale, x - self.centre)
        return 1 / (x - self.first) + 1 / (self.last - x)

    def _restore(self, u: Floats) -> Floats:
        if np.isinf(self.first):
            return self.centre + self.scale * np.sinh(u)
        bounded = self.last < np.inf
        return self.first + ((self.last - self.first) * special.expit(u) if bounded else np.exp(u))

    def _place(self, x: Floats) -> Floats:
        return np.clip(self._stretch(np.clip(x, *self.support)), self.u[0], self.u[-1])

    @property
    def support(self) -> tuple[Floats, Floats]:
        return self.first, self.last

    @elementwise
    def cdf(self, x: Floats) -> Floats:
        return special.expit(self.spline(self._place(x)))

    @elementwise
    def sf(self, x: Floats) -> Floats:
        return special.expit(-self.spline(self._place(x)))

    @elementwise
    def logpdf(self, x: Floats) -> Floats:
        u = self._place(x)
        log_odds, slope = self.spline(u), np.maximum(self.spline(u, 1), 0) * self._steepness(x)
        inside = special.log_expit(log_odds) + special.log_expit(-log_odds) + np.log(slope)
        return np.where((x > self.first) & (x < self.last), inside, -np.inf)

    def quantile(self, tail: Floats, upper: bool) -> Floats:
        wanted = special.logit(tail) * (-1 if upper else 1)
        gap = np.clip(np.searchsorted(self.log_odds, wanted), 1, len(self.u) - 1)
        return self._restore(
            solve(
                lambda u: (self.spline(u) - wanted, self.spline(u, 1)), self.u[gap - 1], self.u[gap]
            )
        )

    def mean(self) -> Floats:
        return self.law.mean()

    def var(self) -> Floats:
        return self.law.var()

    def extent(self, tail: float) -> tuple[Floats, Floats]:
        return self.law.extent(tail)

    def outline(self, size: int = 96) -> Floats:
        return self.law.outline(size)

    def turning_points(self) -> list[float]:
        return self.law.turning_points()
