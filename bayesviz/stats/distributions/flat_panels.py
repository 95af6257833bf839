"""A density known only pointwise, integrated panel by panel."""

from collections.abc import Callable

import numpy as np

from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.numerics import (
    Array,
    Indices,
    Numbers,
    Reading,
    ahead,
    legendre_rule,
    log_sum,
    quiet,
)

# Where the support starts at zero, the edges crowd toward it, to below this share of the mean.
SLIVER = 1e-8


class FlatPanels(Marginal):
    """Proportional to exp(log_height), which is smooth between neighbouring edges."""

    approximate = True

    @quiet
    def __init__(self, log_height: Callable[[Array], Numbers], edges: Array) -> None:
        self.log_height, self.edges = log_height, edges
        self.support, self.batch = (edges.min(), edges.max()), np.zeros(edges.shape[1:])
        points, logs = self._rule(edges[:-1], edges[1:])
        flat = (-1, *edges.shape[1:])
        self.points, logs = (np.swapaxes(part, 0, 1).reshape(flat) for part in (points, logs))
        self.log_area = log_sum(logs)
        self.weights = np.exp(logs - self.log_area)
        # A log area near -1e9 keeps only seven decimals.
        self.weights /= self.weights.sum(axis=0)
        masses = self.weights.reshape(len(edges) - 1, *flat).sum(axis=1)
        self.below = np.concatenate([self.batch[None], np.cumsum(masses, axis=0)])
        self.above = np.concatenate([np.cumsum(masses[::-1], axis=0)[::-1], self.batch[None]])

    def _rule(self, low: Numbers, high: Numbers) -> tuple[Array, Array]:
        share, weights = (ahead(part, low, high) for part in legendre_rule(8))
        points = low + share * (high - low)
        return points, np.where(
            high > low, self.log_height(points) + np.log(weights * (high - low)), -np.inf
        )

    def _pick(self, table: Array, panel: Indices) -> Array:
        return table[(panel, *np.indices(self.batch.shape))]

    def _panel(self, table: Array, x: Numbers) -> Indices:
        """How many inner entries of a rising table lie below x."""
        room = (slice(1, -1),) + (None,) * (np.ndim(x) - self.batch.ndim)
        return (table[room] < x).sum(axis=0)

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        inside = np.clip(x, *self.support)
        return np.where(x == inside, self.log_height(inside) - self.log_area, -np.inf)

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        x = np.clip(x, *self.support) + self.batch
        edge = self._panel(self.edges, x) + upper
        ends = (x, self._pick(self.edges, edge)) if upper else (self._pick(self.edges, edge), x)
        part = np.exp(self._rule(*ends)[1] - self.log_area).sum(axis=0)
        return np.minimum(self._pick(self.above if upper else self.below, edge) + part, 1)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        panel = self._panel(-self.above, -tail) if upper else self._panel(self.below, tail)
        return self.invert(tail, upper, *(self._pick(self.edges, panel + end) for end in (0, 1)))

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        below = np.cumsum(self.weights, axis=0)
        low, high = self._panel(below, tail), self._panel(below, 1 - tail) + 1
        high = np.minimum(high, len(self.points) - 1)
        return self._pick(self.points, low), self._pick(self.points, high)

    def nodes(self) -> tuple[Array, Array]:
        matters = slice(None) if self.batch.ndim else self.weights > 1e-100
        return self.points[matters], self.weights[matters]

    @quiet
    def expect(self, values: Array, weights: Array) -> Numbers:
        terms = np.where(weights > 0, values * weights, 0)
        # A function that blows up at zero diverges if a sliver there still carries weight.
        points = self.nodes()[0]
        sliver = (self.edges[0] == 0) & (points < SLIVER * self.mean())
        total = terms.sum(axis=0)
        diverges = abs((terms * sliver).sum(axis=0)) > 1e-3 * abs(terms).sum(axis=0)
        return np.where(diverges, total * np.inf, total)[()]

    def mean(self) -> Reading:
        start = self.edges[0]
        return start + ((self.points - start) * self.weights).sum(axis=0)

    def var(self) -> Reading:
        return ((self.points - self.mean()) ** 2 * self.weights).sum(axis=0)

    def outline(self, size: int = 96) -> Array:
        if self.batch.ndim:
            return super().outline(size)
        return np.sort(np.concatenate([super().outline(size), self.edges]))
