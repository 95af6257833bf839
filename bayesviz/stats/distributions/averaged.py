"""A distribution whose parameter is itself uncertain."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import special

from bayesviz.stats.distributions.atoms import Atoms, listed
from bayesviz.stats.distributions.base import Marginal, Piece, elementwise
from bayesviz.stats.distributions.normal import StudentT
from bayesviz.stats.distributions.panels import Panels
from bayesviz.stats.distributions.scales import Scale
from bayesviz.stats.distributions.shaped import Shaped
from bayesviz.stats.distributions.tables import table_of
from bayesviz.stats.distributions.whole import count_quantile
from bayesviz.stats.integration.splitting import integrate
from bayesviz.stats.numerics import (
    Array,
    Numbers,
    Reading,
    ahead,
    floats,
    log_sum,
    pick,
    quiet,
    remembered,
    stack,
)

# From values of the parameter to a batch of distributions.
Kernel = Callable[[Array], Marginal]
MOST_AT_ONCE, MOST_PARTS = 500_000, 12
# Past this, squares and products of a value leave the floats. Where the parameter has more than a
# little probability out there, as with shapes of 0.04 or less, the average is only roughly right.
REACH, A_LITTLE, ROUGH_ERROR = 1e100, 1e-4, 2e-4


def compound(mixing: Marginal, kernel: Kernel) -> Marginal:
    """The distribution of Y, where Y follows kernel(value) and the value follows `mixing`."""
    if isinstance(mixing, Atoms) and len(mixing.values) == 1:
        return kernel(mixing.values[0] + mixing.batch)
    if not isinstance(mixing, Atoms | Panels):
        mixing = Shaped(mixing, *mixing.support)
    average = Compound(mixing, kernel)
    # One value has no spread about its own mean, whatever the parameter.
    if isinstance(average.kernels, Atoms):
        return Atoms.at(average.kernels.values[0], average.batch)
    return average


class Compound(Marginal):
    """The average of a kernel over the nodes of a mixing distribution.

    For a kernel that is too narrow for those nodes, the panels are split. Where that would take
    too many, it is integrated anew for each value that is read.
    """

    @quiet
    def __init__(self, mixing: Atoms | Panels, kernel: Kernel) -> None:
        self.mixing, self.kernel, self.approximate = mixing, kernel, isinstance(mixing, Panels)
        points, weights = mixing.nodes()
        # The kernel may be a batch of its own, as it is for several horizons.
        self.batch = kernel(self._usable(points[len(points) // 2])).batch + mixing.batch
        points, self.weights = self._before_batch(points), self._before_batch(weights)
        self.points = self._usable(points)
        self.kernels = kernel(self.points)
        self.counts, self.costly = self.kernels.counts, len(points) > 24
        self.support = np.min(self.kernels.support[0]), np.max(self.kernels.support[1])
        self.inherit_error(mixing)
        if self.approximate:
            beyond = (np.abs(points) > REACH) | (np.abs(points) < 1 / REACH)
            if np.any((self.weights * beyond).sum(axis=0) > A_LITTLE):
                self.error = max(self.error, ROUGH_ERROR)

    def _before_batch(self, rows: Array) -> Array:
        """Rows of the mixing distribution's, with room for any further axes of this batch."""
        return rows[(slice(None), *[None] * (self.batch.ndim + 1 - rows.ndim))]

    def _usable(self, points: Array) -> Array:
        """Values can round onto 0, 1 or infinity, where a kernel has no distribution."""
        if not self.approximate:
            return points
        low, high = self.mixing.support
        least = 1e-300 if np.all(low >= 0) else -1e300
        return np.clip(points, least, np.nextafter(np.minimum(high, 1e300), least))

    @cached_property
    @quiet
    def _shortfall(self) -> float:
        """How many times too far some kernel moves, or widens, from one node to the next."""
        if not self.approximate:
            return 0
        kernels, zeros = self.kernels, np.zeros(self.weights.shape) + self.batch
        # A Student t has a centre and a scale even where it has no mean or variance.
        if isinstance(kernels, StudentT):
            centre, width = kernels.loc, kernels.scale
        else:
            centre, width = kernels.mean(), kernels.std()
        centre, width = centre + zeros, width + zeros + self.counts / 2
        moves = np.diff(centre, axis=0) / np.minimum(width[1:], width[:-1])
        change = np.hypot(moves, np.diff(np.log(width), axis=0))
        # Light nodes may be farther apart, as what they miss matters less.
        allowed = 0.35 - 0.05 * np.log(self.weights[1:] + 1e-300)
        ratios = np.nan_to_num(change, nan=np.inf) / allowed
        return float(np.where(self.weights[1:] > 1e-9, ratios, 0).max())

    @remembered
    def _shared_nodes(self, parts: int) -> tuple[Array, Array]:
        """Points and log weights, from panels split into so many parts."""
        mixing = self.mixing
        if isinstance(mixing, Panels) and parts > 1:
            mixing = mixing.finer(parts)
        points, weights = mixing.nodes()
        if self.approximate and self.batch.ndim:
            matter = weights.reshape(len(weights), -1).max(axis=1) > 1e-14
            points, weights = points[matter], weights[matter]
        return self._usable(self._before_batch(points)), np.log(self._before_batch(weights))

    def _log_read(self, x: Array, method: str) -> Array:
        """The log of the average of one of the kernel's readings."""
        x = x.reshape((1,) * (self.batch.ndim - x.ndim) + x.shape)
        zeros = np.zeros(np.broadcast(x, self.batch).shape)
        # A tail costs far more to read than a density does, so it is worth fewer shared nodes.
        shared = self._shortfall <= (MOST_PARTS if method.startswith("log") else 1)
        points, log_weights = self._shared_nodes(int(np.ceil(self._shortfall)) if shared else 1)
        if x.ndim > self.batch.ndim and len(x) > 1 and zeros.size * len(points) > MOST_AT_ONCE:
            return np.concatenate([self._log_read(half, method) for half in np.array_split(x, 2)])
        room = (slice(None),) + (None,) * (x.ndim - self.batch.ndim)

        def logs_of(kernels: Marginal) -> Array:
            values = getattr(kernels, method)(x)
            return values if method.startswith("log") else np.log(values)

        mixing = self.mixing
        if shared or isinstance(mixing, Atoms):
            logs = logs_of(self.kernel(points[room])) + log_weights[room]
            return log_sum(np.fmax(logs, -np.inf))

        def integrand(t: Array) -> tuple[Array, Array]:
            kernels = self.kernel(self._usable(mixing.stretch.from_t(t)))
            log_heights, logs = mixing.log_height(t) - mixing.log_area, logs_of(kernels)
            if not method.startswith("log"):
                return logs + log_heights, np.array(-np.inf)
            # A density can slip between two nodes, but the jump in its cdf shows where.
            slips = np.abs(np.diff(kernels.cdf(x), axis=0)).max(axis=0) > 0.4
            matters = log_heights.max(axis=0) > -40
            return logs + log_heights, np.where(slips & matters, np.inf, -np.inf)

        tolerance = 1e-5 if self.batch.ndim else 1e-6
        return integrate(integrand, self._before_batch(mixing.edges)[room] + zeros, tolerance)[1]

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        return super().logpdf(x) if self.counts else self._log_read(x, "logpdf")

    @elementwise
    def logpmf(self, x: Array) -> Reading:
        if not self.counts:
            return super().logpmf(x)
        if x.ndim > self.batch.ndim and x.size and np.ptp(x) < len(x) and np.all(x == np.floor(x)):
            # Many of the counts are the same, so each is read once.
            table = self._log_read(ahead(np.arange(x.min(), x.max() + 1), self.batch), "logpmf")
            return pick(table, (x - x.min()).astype(np.intp))
        return self._log_read(x, "logpmf")

    @quiet
    def tail(self, x: Numbers, upper: bool) -> Numbers:
        return np.exp(np.minimum(self._log_read(floats(x), "sf" if upper else "cdf"), 0))

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        if self.counts:
            return count_quantile(self, tail, upper)
        low, high = self.bulk(1e-4)
        first, last = self.support
        wanted = 1 - tail if upper else tail
        below, above = wanted < self.cdf(low), wanted > self.cdf(high)
        start = np.where(below, first, np.where(above, high, low))
        end = np.where(below, low, np.where(above, last, high))
        near_low, near_high = self.bulk(0.16)
        guess = (near_low + near_high + special.ndtri(wanted) * (near_high - near_low)) / 2
        x = self.invert(tail, upper, start, end, guess)
        return np.where(abs(x) > 1e308, x * np.inf, x)

    @quiet
    def _expect(self, values: Array) -> Numbers:
        values, weights = np.broadcast_arrays(values, self.weights)
        total = self.mixing.expect(values, weights)
        if not self.approximate:
            return total
        # Nodes near the ends of the floats are capped, which hides that their terms still grow.
        capped = (abs(np.log10(abs(self.points))) > 99) & (abs(values) > 1e45)
        terms = np.where(weights > 0, abs(values) * weights, 0)
        diverges = np.where(capped, terms, 0).sum(axis=0) > terms.sum(axis=0) / 2
        return np.where(diverges, total * np.inf, total)[()]

    @remembered
    @quiet
    def mean(self) -> Reading:
        mean = self._expect(self.kernels.mean())
        if self.support[0] > -np.inf:
            return mean
        # With an infinite mean width, both tails have infinite means, and they don't cancel.
        low, high = self.kernels.extent(0.25)
        return np.where(np.isfinite(self._expect(high - low)), mean, np.nan)[()]

    @remembered
    @quiet
    def var(self) -> Reading:
        mean = self.mean()
        spread = self._expect(self.kernels.var() + (self.kernels.mean() - mean) ** 2)
        return np.where(np.isinf(mean), np.inf, spread)[()]

    @remembered
    @quiet
    def extent(self, tail: float) -> tuple[Reading, Reading]:
        # The two sources of spread add in quadrature, so each contributes a nearer quantile.
        near = min(tail**0.6, 0.25)
        ends = stack(*self.mixing.extent(near), *self.mixing.extent(0.4), *self.mixing.extent(tail))
        ends = self._usable(self._before_batch(ends))
        (low, high), (inner_low, inner_high) = map(self.kernel(ends[:4]).extent, (near, tail))
        far_low, far_high = self.kernel(ends[4:]).extent(0.4)
        lows, highs = [low[:2], inner_low[2:], far_low], [high[:2], inner_high[2:], far_high]
        return np.concatenate(lows).min(axis=0), np.concatenate(highs).max(axis=0)

    def outline(self, size: int = 96) -> Array:
        if self.approximate or self.batch.ndim:
            return super().outline(size)
        likely = self.points[np.argsort(-self.weights)[:12]]
        return np.sort(np.append(self.kernel(likely).outline(size // 2), super().outline(size)))

    def hdi(self, level: float = 0.95) -> list[Piece]:
        # The search takes dozens of quantiles, and following a narrow kernel makes each slow.
        slow = self._shortfall > 1 and not self.counts
        return table_of(self).hdi(level) if slow else super().hdi(level)

    def rescaled(self, scale: Scale) -> Marginal:
        if self.counts:
            return listed(self).rescaled(scale)
        return Marginal.rescaled(table_of(self) if self.costly else self, scale)
