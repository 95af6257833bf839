"""The difference of two independent densities, or of two counts."""

from abc import abstractmethod
from functools import cached_property

import numpy as np
from scipy import special

from bayesviz.stats.distributions.atoms import listed
from bayesviz.stats.distributions.base import Marginal, capped, elementwise
from bayesviz.stats.distributions.scales import Scale
from bayesviz.stats.distributions.slices import (
    NODES,
    WEIGHTS,
    Polynomials,
    Slices,
    running_weights,
    runs,
    sliced,
    unresolved,
)
from bayesviz.stats.distributions.tabulated import Tabulated
from bayesviz.stats.distributions.whole import count_quantile
from bayesviz.stats.numerics import Array, Numbers, Reading, quiet, remembered, solve

MOST_EDGES_AT_ONCE = 50_000
ROUGH_POINTS = 80


class Difference(Marginal):
    """X − Y, for independent X and Y."""

    approximate = True

    def __init__(self, x: Marginal, y: Marginal) -> None:
        self.x, self.y, self.batch = x, y, x.batch + y.batch
        self.support = x.support[0] - y.support[1], x.support[1] - y.support[0]

    @quiet
    def mean(self) -> Reading:
        return self.x.mean() - self.y.mean()

    def var(self) -> Reading:
        return np.where(np.isnan(self.mean()), np.nan, self.x.var() + self.y.var())[()]


class SlicedDifference(Difference):
    """To read it at z, both laws are cut at the edges of X and of Y + z.

    So each slice is narrow for both, however much sharper one law is than the other.
    """

    def __init__(self, x: Marginal, y: Marginal, x_edges: Array, y_edges: Array) -> None:
        super().__init__(x, y)
        self.x_edges, self.y_edges = x_edges, y_edges
        self.ends = x_edges[0] - y_edges[-1], x_edges[-1] - y_edges[0]
        self.inherit_error(x, y)

    @abstractmethod
    def _within(self, x: Array, y: Array) -> tuple[Array, Array, Array, Array]:
        """Both cdfs at the edges; and by slice, P(X ≤ Y + z) given that both are in it, and the
        density or mass that it adds at z."""

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        return self._read(np.floor(x) if self.counts else x)[int(upper)]

    def _read(self, z: Numbers) -> Array:
        """The probability up to z, the probability above it, and the density or mass at it."""
        # A search asks for a tail and then for the density, at the same point.
        return self._read_one(float(z)) if np.ndim(z) == 0 else self._read_all(z)

    @remembered
    def _read_one(self, z: float) -> Array:
        return self._read_all(np.float64(z))

    @quiet
    def _read_all(self, z: Numbers) -> Array:
        flat = np.clip(np.reshape(z, (-1, 1)), -1e300, 1e300)
        size = len(flat) * (len(self.x_edges) + len(self.y_edges))
        pieces = np.array_split(flat, size // MOST_EDGES_AT_ONCE + 1)
        below, above, at = np.hstack([*map(self._read_column, pieces)]).reshape(3, *np.shape(z))
        first, last = self.support
        outside = (z < first) | (z >= last)
        below, above = np.where(outside, z >= last, below), np.where(outside, z < first, above)
        return np.array([below, above, np.where((z < first) | (z > last), 0, at)])

    def _read_column(self, z: Array) -> Array:
        # Each law keeps its own edges exactly: near a pole at 0, adding z would round them away.
        x = np.hstack([self.y_edges + z, self.x_edges + 0 * z])
        y = np.hstack([self.y_edges + 0 * z, self.x_edges - z])
        order = np.arange(len(z))[:, None], np.lexsort((x, y))
        x_below, y_below, x_first, at = self._within(np.maximum.accumulate(x[order], 1), y[order])
        # Past the outermost edges the order of the two is unknown, and taken to be even.
        zeros = np.zeros((len(z), 1))
        x_below, y_below = (np.hstack([zeros, cdf, zeros + 1]) for cdf in (x_below, y_below))
        x_first = np.hstack([zeros + 0.5, x_first, zeros + 0.5])
        x_masses, y_masses = np.diff(x_below), np.diff(y_below)
        below = y_masses * (x_below[:, :-1] + x_masses * x_first)
        above = y_masses * (1 - x_below[:, 1:] + x_masses * (1 - x_first))
        return np.array(
            [np.clip(below.sum(1), 0, 1), np.clip(above.sum(1), 0, 1), np.nansum(at, 1)]
        )


class DensityDifference(SlicedDifference):
    costly = True

    def __init__(self, x: Marginal, y: Marginal) -> None:
        super().__init__(x, y, sliced(x).edges, sliced(y).edges)
        self.quick_x, self.quick_y = (
            Polynomials(law) if law.approximate else law for law in (x, y)
        )
        doubt = unresolved(x) * unresolved(y)
        self.error += doubt if doubt > 1e-6 else 0

    def _within(self, x: Array, y: Array) -> tuple[Array, Array, Array, Array]:
        of_x, of_y = Slices.of(self.quick_x, x), Slices.of(self.quick_y, y)
        (x_shapes, x_density), (y_shapes, y_density) = of_x.shapes(), of_y.shapes()
        x_first = ((x_shapes @ running_weights().T) * y_shapes) @ WEIGHTS
        # The coordinate nearer zero knows a slice's width to more digits.
        by_x = abs(x[:, 1:] + x[:, :-1]) < abs(y[:, 1:] + y[:, :-1])
        product = np.where(
            by_x, np.diff(x) * x_density * y_density, np.diff(y) * y_density * x_density
        )
        at = product * ((x_shapes * y_shapes) @ WEIGHTS)
        return of_x.below, of_y.below, np.clip(x_first, 0, 1), at

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        return np.log(self._read(x)[2])

    @cached_property
    def _rough(self) -> tuple[Array, Array]:
        """Probabilities and their quantiles, from all pairs of a few points of each law."""
        (x, x_masses), (y, y_masses) = _few_points(sliced(self.x)), _few_points(sliced(self.y))
        z, masses = np.subtract.outer(x, y).ravel(), np.outer(x_masses, y_masses).ravel()
        order = np.argsort(z)
        return np.cumsum(masses[order]) - masses[order] / 2, z[order]

    @quiet
    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        sign = -1 if upper else 1

        # Normal scores are nearly straight in z, so Newton's method needs few steps.
        def excess(z: Numbers) -> tuple[Numbers, Numbers]:
            below, above, density = self._read(z)
            beyond = above if upper else below
            score = special.ndtri(beyond)
            near = abs(beyond - tail) < 1e-9 * np.minimum(tail, 1 - tail) + 1e-15
            slope = density * np.sqrt(2 * np.pi) * np.exp(score**2 / 2)
            return np.where(near, 0, sign * (score - special.ndtri(tail))), slope

        start = np.interp(1 - tail if upper else tail, *self._rough)
        z = solve(excess, self.ends[0] + 0 * tail, self.ends[1] + 0 * tail, start)
        first, last = self.support[::sign]
        return np.where(
            tail == 0, first, np.where(tail == 1, last, np.where(abs(z) > 1e299, z * np.inf, z))
        )

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        low, high, *quartiles = np.interp([tail, 1 - tail, 0.25, 0.75], *self._rough)
        # A small, far part of a mixture is no heavy tail, so each law's own range stays in view.
        (x_low, x_high), (y_low, y_high) = self.x.extent(tail), self.y.extent(tail)
        near = capped((low, high), (quartiles[0], quartiles[1]), tail)
        return min(near[0], max(low, x_low - y_high)), max(near[1], min(high, x_high - y_low))

    @quiet
    def outline(self, size: int = 96) -> Array:
        low, high = self.bulk(1e-4)
        even = np.linspace(low, high, size // 2)
        # Quantiles find a narrow part, and the density has a corner where two ends meet.
        likely = np.interp(special.ndtr(np.linspace(-2.8, 2.8, size // 2)), *self._rough)
        corners = np.subtract.outer(self.x.support, self.y.support).ravel()
        points = np.concatenate([even, likely, corners])
        return np.sort(points[(points >= low) & (points <= high)])

    def nodes(self) -> tuple[Array, Array]:
        return Tabulated(self).nodes()


def _few_points(slices: Slices) -> tuple[Array, Array]:
    points = (slices.edges[:-1, None] + np.diff(slices.edges)[:, None] * NODES).ravel()
    masses = (slices.shapes()[0] * WEIGHTS * slices.masses[:, None]).ravel()
    starts = np.arange(0, len(points), -(-len(points) // ROUGH_POINTS))
    middles = (starts + np.append(starts[1:], len(points)) - 1) // 2
    return points[middles], np.add.reduceat(masses, starts)


class CountDifference(SlicedDifference):
    """Whole numbers, which may be negative. Within a run, counts are taken as equally likely."""

    counts = True

    def __init__(self, x: Marginal, y: Marginal) -> None:
        super().__init__(x, y, runs(x), runs(y))
        self.x_below, self.y_below = x.cdf(self.x_edges), y.cdf(self.y_edges)

    def _within(self, x: Array, y: Array) -> tuple[Array, Array, Array, Array]:
        x_below = np.interp(x, self.x_edges, self.x_below)
        y_below = np.interp(y, self.y_edges, self.y_below)
        tie = 1 / np.maximum(np.diff(y), 1)
        return x_below, y_below, (1 + tie) / 2, np.diff(x_below) * np.diff(y_below) * tie

    @elementwise
    def logpmf(self, x: Array) -> Reading:
        return np.where(x == np.floor(x), np.log(np.maximum(self._read(x)[2], 0)), -np.inf)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        return count_quantile(self, tail, upper, self.ends)

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        low, lower, higher, high = self.ppf([tail, 0.25, 0.75, 1 - tail])
        low, high = capped((low, high), (lower - 1, higher + 1), tail)
        return np.floor(low), np.ceil(high)

    def rescaled(self, scale: Scale) -> Marginal:
        return listed(self).rescaled(scale)
