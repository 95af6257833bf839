"""The difference of two independent densities, or of two counts."""

from abc import abstractmethod

import numpy as np
from scipy import special

from bayesviz.stats.distributions.atoms import listed
from bayesviz.stats.distributions.base import Marginal, capped, elementwise
from bayesviz.stats.distributions.scales import Scale
from bayesviz.stats.distributions.slices import (
    MOST_RUNS,
    WEIGHTS,
    Slices,
    running_weights,
    runs,
    slice_edges,
    unresolved,
)
from bayesviz.stats.distributions.tables import CountTable, table_of
from bayesviz.stats.distributions.whole import count_quantile
from bayesviz.stats.numerics import Array, Numbers, Reading, ahead, quiet, remembered, solve, stack

MOST_EDGES_AT_ONCE = 10_000


class Difference(Marginal):
    """X − Y, for independent X and Y.

    To read it at z, both are cut at the edges of X and of Y + z. So each slice is narrow for
    both, however much sharper one is than the other.
    """

    approximate = True

    def __init__(self, x: Marginal, y: Marginal, x_edges: Array, y_edges: Array) -> None:
        self.x, self.y, self.batch = x, y, x.batch + y.batch
        self.support = x.support[0] - y.support[1], x.support[1] - y.support[0]
        # Edges run down the first axis, then come the values of z, and then the batch.
        self.x_edges, self.y_edges = (
            edges.reshape(len(edges), *[1] * (self.batch.ndim + 2 - edges.ndim), *edges.shape[1:])
            for edges in (x_edges, y_edges)
        )
        self.ends = x_edges[0] - y_edges[-1], x_edges[-1] - y_edges[0]
        self.inherit_error(x, y)

    @abstractmethod
    def _within(self, x: Array, y: Array) -> tuple[Array, Array, Array, Array]:
        """Both cdfs at the edges, and two things for each slice.

        They are P(X ≤ Y + z) given that both are in it, and the density or mass that it adds at z.
        """

    @quiet
    def mean(self) -> Reading:
        return self.x.mean() - self.y.mean()

    def var(self) -> Reading:
        return np.where(np.isnan(self.mean()), np.nan, self.x.var() + self.y.var())[()]

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        return self._read(np.floor(x) if self.counts else x)[int(upper)]

    def tails(self, x: Array) -> tuple[Array, Array]:
        below, above, _ = self._read(x)
        return below, above

    def _read(self, z: Numbers) -> Array:
        """The probability up to z, the probability above it, and the density or mass at it."""
        # A search asks for a tail and then for the density, at the same point.
        return self._read_one(float(z)) if np.ndim(z) == 0 else self._read_all(z)

    @remembered
    def _read_one(self, z: float) -> Array:
        return self._read_all(np.float64(z))

    @quiet
    def _read_all(self, z: Numbers) -> Array:
        z = z + self.batch
        flat = np.clip(np.reshape(z, (-1, *self.batch.shape)), -1e300, 1e300)
        size = flat.size * (len(self.x_edges) + len(self.y_edges))
        pieces = np.array_split(flat, max(min(size // MOST_EDGES_AT_ONCE + 1, len(flat)), 1))
        below, above, at = np.hstack([*map(self._read_piece, pieces)]).reshape(3, *np.shape(z))
        first, last = self.support
        outside = (z < first) | (z >= last)
        below, above = np.where(outside, z >= last, below), np.where(outside, z < first, above)
        return np.array([below, above, np.where((z < first) | (z > last), 0, at)])

    def _read_piece(self, z: Array) -> Array:
        # Each keeps its own edges exactly: near a pole at 0, adding z would round them away.
        x = np.concatenate([self.y_edges + z, self.x_edges + 0 * z])
        y = np.concatenate([self.y_edges + 0 * z, self.x_edges - z])
        order = np.lexsort((x, y), axis=0)
        x, y = (np.take_along_axis(edges, order, axis=0) for edges in (x, y))
        x_below, y_below, x_first, at = self._within(np.maximum.accumulate(x), y)
        # Past the outermost edges the order of the two is unknown, and taken to be even.
        zeros = np.zeros((1, *z.shape))
        x_below, y_below = (np.concatenate([zeros, cdf, zeros + 1]) for cdf in (x_below, y_below))
        x_first = np.concatenate([zeros + 0.5, x_first, zeros + 0.5])
        x_masses, y_masses = np.diff(x_below, axis=0), np.diff(y_below, axis=0)
        below = (y_masses * (x_below[:-1] + x_masses * x_first)).sum(axis=0)
        above = (y_masses * (1 - x_below[1:] + x_masses * (1 - x_first))).sum(axis=0)
        return np.array([np.clip(below, 0, 1), np.clip(above, 0, 1), np.nansum(at, axis=0)])


class DensityDifference(Difference):
    """A batch reads its density from a table, which is several times quicker."""

    costly = True

    def __init__(self, x: Marginal, y: Marginal) -> None:
        is_batch = bool(x.batch.ndim or y.batch.ndim)
        super().__init__(x, y, slice_edges(x, is_batch), slice_edges(y, is_batch))
        doubt = unresolved(x) * unresolved(y)
        if is_batch:
            # A batch has few slices, which matters where both have a pole that they miss.
            x_missed, y_missed = (
                Slices.of(z, slice_edges(z, True)).missed.sum(axis=0) for z in (x, y)
            )
            doubt += np.max(x_missed * y_missed) / 10
        self.error += doubt if doubt > 1e-6 else 0

    def _within(self, x: Array, y: Array) -> tuple[Array, Array, Array, Array]:
        of_x, of_y = Slices.of(self.x, x), Slices.of(self.y, y)
        x_running = np.tensordot(running_weights(), of_x.shapes, 1)
        x_first = np.tensordot(WEIGHTS, x_running * of_y.shapes, 1)
        # The coordinate nearer zero knows a slice's width to more digits.
        by_x = abs(x[1:] + x[:-1]) < abs(y[1:] + y[:-1])
        product = np.where(
            by_x,
            of_x.widths * of_x.mean_heights * of_y.mean_heights,
            of_y.widths * of_y.mean_heights * of_x.mean_heights,
        )
        at = product * np.tensordot(WEIGHTS, of_x.shapes * of_y.shapes, 1)
        return of_x.below, of_y.below, np.clip(x_first, 0, 1), at

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        return table_of(self, rough=True).logpdf(x) if self.batch.ndim else np.log(self._read(x)[2])

    @quiet
    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        start, sign = (
            table_of(self, rough=True).roughly_at(1 - tail if upper else tail),
            -1 if upper else 1,
        )

        wanted = 1e-6 if self.batch.ndim else 1e-9

        # Normal scores are nearly straight in z, so Newton's method needs few steps.
        def excess(z: Numbers) -> tuple[Numbers, Numbers]:
            below, above, density = self._read(z)
            beyond = above if upper else below
            score = special.ndtri(beyond)
            near = abs(beyond - tail) < wanted * np.minimum(tail, 1 - tail) + 1e-15
            slope = density * np.sqrt(2 * np.pi) * np.exp(score**2 / 2)
            return np.where(near, 0, sign * (score - special.ndtri(tail))), slope

        z = solve(excess, self.ends[0] + 0 * tail, self.ends[1] + 0 * tail, start)
        z = np.where(abs(z) > 1e299, z * np.inf, z)
        first, last = self.support[::sign]
        return np.where(tail == 0, first, np.where(tail == 1, last, z))

    @remembered
    @quiet
    def extent(self, tail: float) -> tuple[Reading, Reading]:
        """Roughly: the reaches of X and Y add as standard deviations do."""
        (x_low, x_high), (y_low, y_high) = self.x.bulk(tail), self.y.bulk(tail)
        x, y = np.clip(self.x.median(), x_low, x_high), np.clip(self.y.median(), y_low, y_high)
        return x - y - np.hypot(x - x_low, y_high - y), x - y + np.hypot(x_high - x, y - y_low)

    @quiet
    def outline(self, size: int = 96) -> Array:
        low, high = self.bulk(1e-4)
        even = np.linspace(low, high, size // 2)
        # Quantiles find a narrow part, and the density has a corner where two ends meet.
        levels = special.ndtr(np.linspace(-2.8, 2.8, size // 2))
        likely = table_of(self, rough=True).roughly_at(ahead(levels, self.batch))
        corners = stack(*(a - b for a in self.x.support for b in self.y.support), self.batch)[:4]
        points = np.concatenate([even, likely, np.where(np.isfinite(corners), corners, low)])
        return np.sort(np.clip(points, low, high), axis=0)

    def nodes(self) -> tuple[Array, Array]:
        return table_of(self).nodes()

    def expect(self, values: Array, weights: Array) -> Numbers:
        return table_of(self).expect(values, weights)


def _in_runs(counts: Marginal, most: int) -> CountTable:
    lasts = runs(counts, most)
    masses = np.diff(counts.cdf(ahead(lasts, counts.batch)), axis=0)
    return CountTable(lasts[1:], masses, counts.support, counts)


class CountDifference(Difference):
    """Whole numbers, which may be negative. Within a run, counts are taken as equally likely."""

    counts = True

    def __init__(self, x: Marginal, y: Marginal) -> None:
        most = MOST_RUNS // 5 if x.batch.ndim or y.batch.ndim else MOST_RUNS
        self.x_table, self.y_table = _in_runs(x, most), _in_runs(y, most)
        super().__init__(x, y, self.x_table.edges, self.y_table.edges)

    def _within(self, x: Array, y: Array) -> tuple[Array, Array, Array, Array]:
        x_below, y_below = self.x_table.cdf(x), self.y_table.cdf(y)
        tie = 1 / np.maximum(np.diff(y, axis=0), 1)
        at = np.diff(x_below, axis=0) * np.diff(y_below, axis=0) * tie
        return x_below, y_below, (1 + tie) / 2, at

    @elementwise
    def logpmf(self, x: Array) -> Reading:
        return np.where(x == np.floor(x), np.log(np.maximum(self._read(x)[2], 0)), -np.inf)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        return count_quantile(self, tail, upper, self.ends)

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        low, lower, higher, high = self.ppf(ahead([tail, 0.25, 0.75, 1 - tail], self.batch))
        low, high = capped((low, high), (lower - 1, higher + 1), tail)
        return np.floor(low), np.ceil(high)

    def rescaled(self, scale: Scale) -> Marginal:
        return listed(self).rescaled(scale)
