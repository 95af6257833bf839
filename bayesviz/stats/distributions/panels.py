"""The one numerical distribution: a density known point by point, integrated panel by panel."""

from collections.abc import Callable

import numpy as np

from bayesviz.stats.distributions.base import Marginal, capped, elementwise
from bayesviz.stats.distributions.readable import Moments
from bayesviz.stats.integration import rules
from bayesviz.stats.integration.stretch import Stretch
from bayesviz.stats.numerics import (
    Array,
    Mask,
    Numbers,
    Reading,
    ahead,
    count_below,
    legendre_rule,
    log_sum,
    pick,
    quiet,
    remembered,
    solve,
    stack,
    subdivided,
)

NODES = 8
# A smaller error than this changes no digit that is printed.
HARMLESS = 1e-6
# Panels are split where the log density changes by more than this, down to this depth.
STEEPEST, DEPTH = 10, 60
# A moment is infinite if a band of its far tail holds this share of the band before.
UNDYING = 0.6


class Panels(Marginal):
    """A density proportional to exp(log_height(t)), on the line t of a `Stretch`.

    `log_height` is smooth between neighbouring `edges`, which run down the first axis, with a
    batch behind it. `error` is how far its probabilities may be off. Its tails are right in
    proportion down to a probability of `depth`, which is as far as a moment can be followed.
    """

    approximate = True
    # Values at which the density bends sharply, for an outline to pass through.
    corners: Array | None = None

    @quiet
    def __init__(
        self,
        log_height: Callable[[Array], Numbers],
        edges: Array,
        stretch: Stretch,
        error: float = 0.0,
        depth: float = 1e-22,
        moments: Moments | None = None,
    ) -> None:
        self.moments = moments
        self.log_height, self.edges, self.stretch, self.depth = log_height, edges, stretch, depth
        self.support, self.batch = (stretch.low, stretch.high), np.zeros(edges.shape[1:])
        self.error = min(float(error), 1.0) if error > HARMLESS else 0.0
        t, logs = self._rule(edges[:-1], edges[1:])
        self.t, logs = (np.swapaxes(part, 0, 1).reshape(-1, *edges.shape[1:]) for part in (t, logs))
        self.log_area = log_sum(logs)
        self.weights = np.exp(logs - self.log_area)
        # A log area near -1e9 keeps only seven decimals.
        self.weights /= self.weights.sum(axis=0)
        masses = self.weights.reshape(-1, NODES, *edges.shape[1:]).sum(axis=1)
        self.below = np.concatenate([self.batch[None], np.cumsum(masses, axis=0)])
        self.above = np.concatenate([np.cumsum(masses[::-1], axis=0)[::-1], self.batch[None]])

    @classmethod
    def from_nodes(cls, edges: Array, logs: Array, stretch: Stretch, error: float) -> "Panels":
        """From a batch of log densities at the nodes of a grid's axis."""
        fine = ahead(graded(edges, logs), logs[0]) + np.zeros(logs.shape[1:])
        panels = cls(rules.LogCurve(edges, logs), fine, stretch, error)
        # Where the density drops to zero between two panels, both sides of the drop are drawn.
        ends = logs.reshape(len(edges) - 1, rules.SIZE, -1)[:, [0, -1]] - logs.max(axis=0)
        before, after = ends[:-1, 1], ends[1:, 0]
        drops = ((np.minimum(before, after) < -1e3) & (np.maximum(before, after) > -20)).any(axis=1)
        sides = np.add.outer(edges[1:-1][drops], [-1e-8, 1e-8]).ravel()
        panels.corners = (
            ahead(stretch.from_t(sides), panels.batch) + panels.batch if drops.any() else None
        )
        return panels

    def _rule(self, low: Numbers, high: Numbers) -> tuple[Array, Array]:
        share, weights = (ahead(part, low, high) for part in legendre_rule(NODES))
        t = low + share * (high - low)
        logs = self.log_height(t) + np.log(weights * (high - low))
        return t, np.where((high > low) & (logs < np.inf), logs, -np.inf)

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        stretch = self.stretch

        def at(u: Array) -> Array:
            t = stretch.t_at(u)
            return self.log_height(t) - stretch.log_du_dt(t) - stretch.log_dx_du(u) - self.log_area

        u = stretch.to_u(x + self.batch)
        on_end = np.isinf(u) & np.isfinite(x)
        if on_end.any():
            logs = np.where(on_end, self._log_limit(at, u > 0), at(np.where(on_end, 0, u)))
        else:
            logs = at(u)
        return np.where((x >= stretch.low) & (x <= stretch.high) & (logs == logs), logs, -np.inf)

    def _log_limit(self, at: Callable[[Array], Array], upper: Mask) -> Array:
        """The log density on an end of the support, from how it changes just inside."""
        inner = (
            self.stretch.u_at(self._t_at(1e-9, False)),
            self.stretch.u_at(self._t_at(1e-9, True)),
        )
        u = np.where(upper, inner[1], inner[0])
        near, nearer = at(u), at(u + np.where(upper, 2, -2))
        return np.where(np.abs(nearer - near) < 0.02, nearer, (nearer - near) * np.inf)

    def tail_at(self, t: Numbers, upper: bool) -> Array:
        """`tail`, at a place on the stretched line."""
        t = np.clip(t, self.edges[0], self.edges[-1])
        row = count_below(self.edges[1:-1], t) + upper
        edge = pick(self.edges, row)
        logs = self._rule(t, edge)[1] if upper else self._rule(edge, t)[1]
        part = np.exp(logs - self.log_area).sum(axis=0)
        return np.minimum(pick(self.above if upper else self.below, row) + part, 1)

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        return self.tail_at(self.stretch.to_t(x), upper)

    def _t_at(self, tail: Numbers, upper: bool) -> Array:
        """About where a quantile lies, from the running total of the nodes' weights."""
        t, weights = (self.t[::-1], self.weights[::-1]) if upper else (self.t, self.weights)
        reached, tail = np.cumsum(weights, axis=0) - weights / 2, tail + self.batch
        row = count_below(reached[1:-1], tail)
        start, end = pick(reached, row), pick(reached, row + 1)
        share = np.clip(np.nan_to_num((tail - start) / (end - start)), 0, 1)
        return pick(t, row) * (1 - share) + pick(t, row + 1) * share

    def roughly_at(self, levels: Numbers) -> Array:
        """Quantiles that are good enough to draw by, at a fraction of the cost."""
        return self.stretch.from_t(self._t_at(levels, False))

    @quiet
    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        tail = tail + self.batch
        row = (
            count_below(-self.above[1:-1], -tail) if upper else count_below(self.below[1:-1], tail)
        )

        def excess(t: Array) -> tuple[Numbers, Numbers]:
            beyond = self.tail_at(t, upper)
            gap = np.log(tail / beyond if upper else beyond / tail)
            slope = np.exp(self.log_height(t) - self.log_area) / beyond
            # The search ends where x, which may have fewer digits than t, no longer changes.
            stuck = self.stretch.from_t(t - gap / slope) == self.stretch.from_t(t)
            done = (np.abs(gap) < 1e-10) | (stuck & (np.abs(gap) < 0.01)) | (tail == 0)
            return np.where(done, 0, gap), slope

        low, high = pick(self.edges, row), pick(self.edges, row + 1)
        x = self.stretch.from_t(solve(excess, low, high, self._t_at(tail, upper)))
        first, last = self.support[::-1] if upper else self.support
        return np.where(tail == 0, first, np.where(tail == 1, last, x))

    @remembered
    @quiet
    def extent(self, tail: float) -> tuple[Reading, Reading]:
        tails = ahead([tail, max(tail, 0.1)], self.batch)
        lows, highs = (self.stretch.from_t(self._t_at(tails, upper)) for upper in (False, True))
        return capped((lows[0], highs[0]), (lows[1], highs[1]), tail)

    @quiet
    def outline(self, size: int = 96) -> Array:
        # Quantiles find each narrow peak, and points on both sides of an end draw it as a cliff.
        low, high = self.bulk(1e-4)
        levels = ahead(np.linspace(0.001, 0.999, size // 2), self.batch)
        likely = np.clip(self.roughly_at(levels), low, high)
        ends = stack(*self.support, self.batch)[:2]
        outside = np.nextafter(ends, ahead([-np.inf, np.inf], self.batch))
        cliffs = np.where(np.isfinite(ends), np.array([ends, outside]), low)
        even = np.linspace(low, high, size // 2)
        margin = (high - low) / 10
        corners = (
            [] if self.corners is None else [np.clip(self.corners, low - margin, high + margin)]
        )
        return np.sort(np.concatenate([even, likely, *cliffs, *corners]), axis=0)

    @remembered
    @quiet
    def nodes(self) -> tuple[Array, Array]:
        matters = (self.weights > self.depth * 1e-6).reshape(len(self.t), -1).any(axis=1)
        return self.stretch.from_t(self.t[matters]), self.weights[matters]

    def finer(self, parts: int) -> "Panels":
        """The same, with each panel split evenly."""
        edges = subdivided(self.edges, parts * (len(self.edges) - 1))
        return Panels(self.log_height, edges, self.stretch, self.error, self.depth)

    def expect(self, values: Array, weights: Array) -> Numbers:
        return expectation(values, weights, self.depth)

    @quiet
    def mean(self) -> Reading:
        if self.moments:
            return self.moments.mean()
        points, weights = self.nodes()
        # Measured from the middle, values near 1e9 keep their last digits.
        middle = np.nan_to_num(self.roughly_at(0.5), posinf=0, neginf=0)
        return middle + self.expect(points - middle, weights)


@quiet
def expectation(values: Array, weights: Array, depth: float) -> Numbers:
    """A weighted sum over sorted nodes, which is infinite if its terms don't die away in a tail.

    Two bands of tail probability, equally long in logs, are compared just short of `depth`.
    """
    terms = np.where(weights > 0, values * weights, 0)
    total, size = terms.sum(axis=0), np.where(weights > depth, np.abs(terms), 0).sum(axis=0)
    for order in slice(None), slice(None, None, -1):
        reached = np.cumsum(weights[order], axis=0)
        deepest, middle, nearest = np.log(depth) * np.array([1, 0.7, 0.4])
        ends = np.log(reached - weights[order]), np.log(reached)
        sums = []
        for low, high in (deepest, middle), (middle, nearest):
            # A node's term counts by the share of its stretch of log probability in the band.
            share = (np.clip(ends[1], low, high) - np.clip(ends[0], low, high)) / (
                ends[1] - ends[0]
            )
            sums.append(np.where(share > 0, terms[order] * share, 0).sum(axis=0))
        outer, inner = sums
        diverges = (np.abs(outer) > UNDYING * np.abs(inner)) & (np.abs(outer) > 1e-7 * size)
        total = total + np.where(diverges, outer * np.inf, 0)
    return total[()]


@quiet
def graded(edges: Array, logs: Array) -> Array:
    """Edges with steep panels split, so that far tails are right in proportion.

    `logs` are a batch of log densities at the nodes of the panels. Empty ends are dropped.
    """
    logs = logs.reshape(len(edges) - 1, rules.SIZE, -1)
    depths = logs.max(axis=(0, 1)) - logs
    nodes = rules.nodes_of(edges)
    # Each gap between nodes needs as much of a panel as its steepest density uses up.
    shallow = np.minimum(depths[:, 1:], depths[:, :-1]) < DEPTH
    change = np.minimum(np.abs(np.diff(depths, axis=1)), DEPTH)
    needs = np.where(shallow, change, 0).max(axis=2) / STEEPEST
    used = np.pad(np.cumsum(needs + 1e-9, axis=1), ((0, 0), (1, 0)))
    inner = [
        np.interp(np.linspace(0, row[-1], int(np.ceil(row[-1])) + 1)[1:-1], row, at)
        for row, at in zip(used, nodes, strict=True)
    ]
    alive = np.flatnonzero((depths < 700).any(axis=(1, 2)))
    fine = np.union1d(edges, np.concatenate(inner))
    return fine[(fine >= edges[alive[0]]) & (fine <= edges[alive[-1] + 1])]
