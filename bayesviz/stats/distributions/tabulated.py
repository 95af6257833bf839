"""A quick stand-in for a continuous law whose every reading is an integral."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from bayesviz.stats.distributions.base import Marginal
from bayesviz.stats.distributions.spline import Spline
from bayesviz.stats.numerics import Array, Numbers

# The table reaches tails of exp(-DEPTH).
DEPTH = 25
# A rough density bends everywhere, so each round splits only the worst gaps.
MOST_BENDS, SMALLEST_BEND = 16, 2e-5
OUTWARD = np.geomspace(1e-6, 600, 14)


class Tabulated(Spline):
    def __init__(self, law: Marginal) -> None:
        self.law = law
        self.inherit_error(law)
        super().__init__(law.support, law.bulk(0.2))

    def _read(self, x: Array) -> Array:
        """Rows of points, their log odds, and the slopes of those."""
        below, above = self.law.cdf(x), self.law.sf(x)
        slopes = self.law.pdf(x) / (below * above * self._steepness(x))
        return np.array([x, np.log(below) - np.log(above), slopes])

    def _table(self) -> Array:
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

    def mean(self) -> Numbers:
        return self.law.mean()

    def var(self) -> Numbers:
        return self.law.var()

    def extent(self, tail: float) -> tuple[Numbers, Numbers]:
        return self.law.extent(tail)

    def outline(self, size: int = 96) -> Array:
        return self.law.outline(size)

    def turning_points(self) -> Sequence[Numbers]:
        return self.law.turning_points()
