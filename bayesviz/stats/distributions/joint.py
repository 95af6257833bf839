"""A joint distribution on one grid, and the distributions of functions of its unknowns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import prod

import numpy as np
from numpy.random import RandomState
from scipy import sparse, special

from bayesviz.stats.distributions.atoms import Atoms
from bayesviz.stats.distributions.base import Marginal
from bayesviz.stats.distributions.mixture import Blend
from bayesviz.stats.distributions.panels import HARMLESS, Moments, Panels, expectation
from bayesviz.stats.distributions.tables import (
    CountTable,
    stretch_for,
    tabulated,
    weighted_quantiles,
)
from bayesviz.stats.errors import NoAnswerError
from bayesviz.stats.integration import rules
from bayesviz.stats.integration.coordinates import Coordinates
from bayesviz.stats.integration.grid import Grid
from bayesviz.stats.integration.stretch import Stretch
from bayesviz.stats.numerics import Array, Numbers, floats, legendre_rule, quiet

# It takes one array for each unknown, and they broadcast.
Function = Callable[..., Numbers]
# Shares of a panel, and their weights.
Rule = tuple[Array, Array]
LOBATTO: Rule = (rules.SHARES, rules.WEIGHTS)
# Panels at an end that hold less than this are left out of a finer grid.
NEGLIGIBLE = 1e-13
MOST_CELLS = 500_000
# A table of a distribution begins with its quantiles at these levels.
LEVELS = special.ndtr(np.linspace(-6.5, 6.5, 27))
# Two ways of working out a distribution are compared at these levels.
CHECKED = special.ndtr(np.linspace(-3.2, 3.2, 23))


def repeated(rule: Rule, times: int) -> Rule:
    """A rule for a panel that applies `rule` to each of so many equal parts."""
    shares, weights = rule
    return (np.arange(times)[:, None] + shares).ravel() / times, np.tile(weights, times) / times


def midpoints(cells: int) -> Rule:
    return repeated((np.array([0.5]), np.ones(1)), cells)


@dataclass(frozen=True, eq=False)
class Joint:
    """A batch of densities on a grid. Its results have the shape `batch`: () or (size,)."""

    coordinates: Coordinates
    grid: Grid
    batch: tuple[int, ...]

    @property
    def error(self) -> float:
        return float(self.grid.error.max())

    def shaped(self, columns: Array) -> Array:
        """With the last axis, of the batch's members, dropped if there is no batch."""
        return columns.reshape(columns.shape[:-1] + self.batch)

    @quiet
    def on_mesh(self, function: Function, t: Sequence[Array]) -> Array:
        """A function of the unknowns at every combination of these coordinates."""
        values = function(*self.coordinates.values_at(*np.ix_(*t)))
        return np.broadcast_to(floats(values), [len(each) for each in t])

    @cached_property
    def t(self) -> list[Array]:
        return [axis.nodes for axis in self.grid.axes]

    @cached_property
    def continuous(self) -> list[int]:
        return [k for k, axis in enumerate(self.grid.axes) if not axis.whole]

    @cached_property
    def kept(self) -> list[slice]:
        """For each axis, the panels from the first that matters to the last."""
        heaviest, kept = self.grid.weights.max(axis=-1), []
        for k, axis in enumerate(self.grid.axes):
            masses = np.moveaxis(heaviest, k, 0).reshape(len(axis.edges) - 1, -1).sum(axis=1)
            matter = np.flatnonzero(masses > NEGLIGIBLE)
            kept.append(slice(matter[0], matter[-1] + 1))
        return kept

    def kept_size(self) -> int:
        return prod((kept.stop - kept.start) * rules.SIZE for kept in self.kept)

    def places(self, k: int, shares: Array) -> Array:
        """A row of coordinates for each panel that is kept."""
        edges = self.grid.axes[k].edges
        return (edges[:-1, None] + np.diff(edges)[:, None] * shares)[self.kept[k]]

    @quiet
    def resampled(
        self, new_rules: dict[int, Rule], members: slice = slice(None)
    ) -> tuple[list[Array], Array]:
        """Coordinates and weights by other rules on some axes, interpolated from the logs."""
        rows = [slice(kept.start * rules.SIZE, kept.stop * rules.SIZE) for kept in self.kept]
        logs = (self.grid.logs[(*rows, members)] - self.grid.log_area[members]).clip(min=-1e4)
        t = [nodes[row] for nodes, row in zip(self.t, rows, strict=True)]
        sizes = [axis.weights[row] for axis, row in zip(self.grid.axes, rows, strict=True)]
        for k, (shares, weights) in new_rules.items():
            lines = np.moveaxis(logs, k, 0)
            finer = rules.resampled(lines.reshape(len(lines) // rules.SIZE, rules.SIZE, -1), shares)
            logs = np.moveaxis(finer.reshape(-1, *lines.shape[1:]), 0, k)
            t[k] = self.places(k, shares).ravel()
            sizes[k] = np.outer(np.diff(self.grid.axes[k].edges)[self.kept[k]], weights).ravel()
        weights = np.exp(logs.clip(min=-200)) * prod(np.ix_(*sizes), start=np.ones(()))[..., None]
        return t, weights / weights.sum(axis=tuple(range(len(t))))

    @quiet
    def expect(self, values: Array, centre: Numbers = 0.0, power: int = 1) -> Numbers:
        """The mean of (values − centre) ** power, for values at the nodes. It may be infinite."""
        weights = self.grid.weights.reshape(values.size, -1)
        order = np.flatnonzero(weights.max(axis=1) > 1e-40)
        order = order[np.argsort(values.ravel()[order])]
        terms = (values.reshape(-1, 1)[order] - centre) ** power
        deepest = 1e-20 if len(self.continuous) == len(self.t) else 1e-12
        depth = min(max(deepest, 100 * self.grid.beyond.max()), 1e-3)
        return self.shaped(floats(expectation(terms, weights[order], depth)))[()]

    @quiet
    def moments(self, values: Array) -> tuple[Numbers, Numbers]:
        """The mean and variance of values at the nodes."""
        # Measured from the likeliest, values near 1e9 keep their last digits.
        likeliest = values.ravel()[self.grid.weights.sum(axis=-1).argmax()]
        mean = likeliest + self.expect(values, likeliest)
        return mean, np.where(np.isfinite(mean), self.expect(values, mean, 2), np.abs(mean))[()]

    def marginal(self, k: int) -> Marginal:
        """The distribution of one unknown."""
        unknown, axis = self.coordinates.unknowns[k], self.grid.axes[k]
        support = unknown.low, unknown.high
        if axis.whole or not self.coordinates.is_upright(k):
            return self.derived(lambda *values: values[k], axis.whole, support)
        logs = self.shaped(self.grid.log_marginal(k))
        return Panels.from_nodes(axis.edges, logs, self.coordinates.stretches[k], self.error)

    @quiet
    def derived(
        self, function: Function, whole: bool = False, support: tuple[float, float] | None = None
    ) -> Marginal:
        """The distribution of a function of the unknowns."""
        values, weights = self.on_mesh(function, self.t), self.grid.weights.mean(axis=-1)
        if weights[np.isnan(values)].sum() > 1e-9:
            raise NoAnswerError(
                "This quantity is undefined for some values of the unknowns that are possible,"
                " as the log or the square root of a negative number is."
            )
        values = np.where(np.isnan(values), values.ravel()[weights.argmax()], values)
        support = support or self._support(function)
        stretch = stretch_for(values.ravel(), weights.ravel(), support)
        along = self._steepest_axis(np.clip(stretch.to_t(values), -3, 3), weights)

        @cache
        def moments() -> tuple[Numbers, Numbers]:
            undefined = np.full(self.batch, np.nan)[()]
            return (undefined, undefined) if self._has_pole(values) else self.moments(values)

        if along is None:
            masses = self.grid.weights.reshape(values.size, -1)
            return self._spikes(values.ravel(), masses, whole, support, self.error, moments)
        cells, error = self._lines(function, along)

        @cache
        def checked_moments() -> tuple[Numbers, Numbers]:
            """The nodes reach farther into the tails, but only cells can follow a jump."""
            mean, var = moments()
            by_nodes = np.tensordot(np.tanh(stretch.to_t(values)), self.grid.weights, values.ndim)
            smooth = np.abs(by_nodes - np.tanh(stretch.to_t(cells.middle)) @ cells.masses) < error
            cell_mean = cells.middle @ cells.masses
            cell_var = ((cells.middle[:, None] - cell_mean) ** 2 * cells.masses).sum(axis=0)
            mean = np.where(smooth | ~np.isfinite(mean), mean, cell_mean)
            var = np.where(smooth | ~np.isfinite(var), var, cell_var)
            return self.shaped(mean)[()], self.shaped(var)[()]

        share = cells.masses[cells.flat].sum(axis=0)
        if share.max() < 1e-6:
            return self._smooth(cells, stretch, error, checked_moments)
        flat = cells[cells.flat]
        spikes = self._spikes(flat.middle, flat.masses, whole, support, error, checked_moments)
        if share.min() > 1 - 1e-6:
            return spikes
        parts = [spikes, self._smooth(cells[~cells.flat], stretch, error, None)]
        return Blend(parts, np.log(self.shaped(np.array([share, np.maximum(1 - share, 0)]))))

    def _support(self, function: Function) -> tuple[float, float]:
        """Whether a function is always positive, or a probability, however far out it is read."""
        far = [
            np.clip(t, unknown.low, unknown.high)[:: len(t) // 50 + 1]
            if unknown.whole
            else np.array([-60.0, -12, -4, -1, 0, 1, 4, 12, 60])
            for unknown, t in zip(self.coordinates.unknowns, self.t, strict=True)
        ]
        values = self.on_mesh(function, far)
        if np.any(values < 0):
            return -np.inf, np.inf
        return 0.0, np.inf if np.any(values > 1) else 1.0

    def _steepest_axis(self, places: Array, weights: Array) -> int | None:
        """The continuous axis along which a quantity changes most from node to node, if any."""
        changes = [
            np.sum(np.abs(np.diff(places, axis=k)) * np.delete(weights, 0, axis=k))
            for k in self.continuous
        ]
        return self.continuous[np.argmax(changes)] if max(changes, default=0) > 0 else None

    def _has_pole(self, values: Array) -> bool:
        """Whether values grow toward a change of sign, as a ratio's do where it divides by 0.

        The ratio then has no mean, however unlikely that place is.
        """
        possible = self.grid.logs.max(axis=-1) > -np.inf
        for k in self.continuous:
            line = np.moveaxis(np.where(possible, values, np.nan), k, 0)
            # Neighbouring panels have a node in common.
            line = np.delete(line, slice(rules.SIZE, None, rules.SIZE), axis=0)
            size = np.abs(line)
            grows = (size[1:-2] > size[:-3]) & (size[2:-1] > size[3:])
            sides = (line[:-3] * line[1:-2] > 0) & (line[2:-1] * line[3:] > 0)
            flips = grows & sides & (line[1:-2] * line[2:-1] < 0)
            # A smooth function can do that between coarse nodes, but it doesn't fall away as 1/x.
            if np.any(flips & (size[1:-2] + size[2:-1] > 3 * (size[:-3] + size[3:]))):
                return True
        return False

    def _spikes(
        self,
        values: Array,
        masses: Array,
        whole: bool,
        support: tuple[float, float],
        error: float,
        moments: Moments,
    ) -> Marginal:
        matter = masses.max(axis=1) > 1e-200
        places, place = np.unique(values[matter], return_inverse=True)
        merge = sparse.coo_array((np.ones(len(place)), (place, np.arange(len(place)))))
        masses = merge @ masses[matter]
        if whole:
            # A run of no probability goes before each number that follows a gap.
            lasts = np.union1d(places, places[1:] - 1)
            spaced = np.zeros((len(lasts), masses.shape[1]))
            spaced[np.searchsorted(lasts, places)] = masses
            return CountTable(lasts, self.shaped(spaced), support, moments, error)
        spikes = Atoms(places, np.log(self.shaped(masses / masses.sum(axis=0))))
        spikes.approximate, spikes.error = True, error if error > HARMLESS else 0.0
        return spikes

    def _cells(
        self, function: Function, k: int, size: int, across: Rule | None, members: slice
    ) -> "Cells":
        """Every line along axis k, cut into `size` cells a panel."""
        others = {} if across is None else {j: across for j in self.continuous if j != k}
        t, masses = self.resampled({**others, k: midpoints(size)}, members)
        inner = self.places(k, np.arange(size) / size).ravel()
        edges = np.append(inner, self.grid.axes[k].edges[self.kept[k].stop])
        ends = self.on_mesh(function, [*t[:k], edges, *t[k + 1 :]])
        start, end, middle = (
            np.delete(ends, -1, k),
            np.delete(ends, 0, k),
            self.on_mesh(function, t),
        )
        matter = (masses.max(axis=-1) > 1e-3 * NEGLIGIBLE) & ~np.isnan(middle)
        return Cells(start[matter], middle[matter], end[matter], masses[matter])

    def _lines(self, function: Function, k: int) -> tuple["Cells", float]:
        """A function followed through fine cells along one axis, and the error in its tails.

        The error is judged by doing so again, with other lines and coarser cells.
        """
        members, crossing = self.grid.logs.shape[-1], len(self.continuous) - 1
        room = MOST_CELLS / np.sqrt(members) / self.kept_size() * rules.SIZE
        size, times = int(np.clip(room, 14, 64 if crossing else 1000)), 1
        some = slice(0, None, max(members - 1, 1))
        while True:
            cells = self._cells(function, k, size, repeated(legendre_rule(9), times), slice(None))
            lines = repeated(LOBATTO, times) if times > 1 else None
            check = self._cells(function, k, size * 3 // 4, lines, some)
            tried = np.unique(weighted_quantiles(check.middle, check.masses.sum(axis=1), CHECKED))
            gap = 1.5 * np.abs(cells.tails(tried)[0][:, some] - check.tails(tried)[0]).max()
            # Where a function jumps within a cell, part of that cell's probability is misplaced.
            jumps = cells.masses[cells.flat & (cells.start != cells.end)].sum(axis=0).max() / 2
            spare = room / size / times**crossing
            if jumps > max(gap, 1e-4) and spare > 2:
                size = int(size * spare)
            elif crossing and gap > 2e-4 and spare > 2**crossing:
                times *= 2
            else:
                return cells, self.error + gap + jumps

    def _smooth(
        self,
        cells: "Cells",
        stretch: Stretch,
        error: float,
        moments: Moments | None,
    ) -> Panels:
        place = stretch.to_finite_t
        cells = Cells(place(cells.start), place(cells.middle), place(cells.end), cells.masses)
        quantiles = weighted_quantiles(cells.middle, cells.masses.sum(axis=1), LEVELS)

        def tails(t: Array) -> tuple[Array, Array]:
            below, above = cells.tails(t)
            return self.shaped(below), self.shaped(above)

        return tabulated(tails, quantiles, stretch, error, moments)

    def draw(self, size: int, rng: RandomState) -> Array:
        """Points, by draw, then by member of the batch, then by unknown."""
        members = self.grid.logs.shape[-1]
        room = (MOST_CELLS / members / self.kept_size()) ** (1 / max(len(self.continuous), 1))
        cells = int(np.clip(room * rules.SIZE, rules.SIZE, 200))
        t, masses = self.resampled({k: midpoints(cells) for k in self.continuous})
        reached = np.cumsum(masses.reshape(-1, members), axis=0).T
        chosen = [np.searchsorted(row[:-1], rng.random_sample(size)) for row in reached]
        places = np.unravel_index(np.transpose(chosen), masses.shape[:-1])
        drawn = [nodes[place] for nodes, place in zip(t, places, strict=True)]
        for k in self.continuous:
            widths = np.diff(self.grid.axes[k].edges)[self.kept[k]][places[k] // cells] / cells
            drawn[k] = drawn[k] + widths * (rng.random_sample(widths.shape) - 0.5)
        return np.stack(self.coordinates.values_at(*drawn), axis=-1)


@dataclass(frozen=True, eq=False)
class Cells:
    """A quantity at the start, middle and end of many short cells, with a row of masses each."""

    start: Array
    middle: Array
    end: Array
    masses: Array

    def __getitem__(self, chosen: Array) -> "Cells":
        return Cells(self.start[chosen], self.middle[chosen], self.end[chosen], self.masses[chosen])

    @cached_property
    def flat(self) -> Array:
        return (self.start == self.middle) | (self.middle == self.end)

    @cached_property
    def _ranges(self) -> tuple[Array, Array]:
        """Each mass is spread evenly over its range, or sits at its middle if that is outside."""
        low, high = np.minimum(self.start, self.end), np.maximum(self.start, self.end)
        # Beside a pole one end is far off, but little of the mass goes with it.
        reach = 4 * np.fmax(np.minimum(self.middle - low, high - self.middle), 0)
        low, high = np.fmin(low, self.middle), np.fmax(high, self.middle)
        return np.maximum(low, self.middle - reach), np.minimum(high, self.middle + reach)

    @quiet
    def tails(self, places: Array) -> tuple[Array, Array]:
        """The probabilities up to each of these rising places, and above each."""
        low, high = self._ranges
        first, last = np.searchsorted(places, low), np.searchsorted(places, high)
        # One entry for each gap between places that a cell reaches into.
        starts = np.append(0, np.cumsum(last - first + 1))
        cell = np.repeat(np.arange(len(low)), last - first + 1)
        gap = first[cell] + np.arange(len(cell)) - starts[cell]
        edges = np.concatenate([[-np.inf], places, [np.inf]])
        low, high = low[cell], high[cell]
        overlap = np.minimum(high, edges[gap + 1]) - np.maximum(low, edges[gap])
        shares = np.where(high > low, overlap / (high - low), 1)
        masses = sparse.csc_array((shares, gap, starts), (len(edges) - 1, len(first))) @ self.masses
        masses /= np.maximum(masses.sum(axis=0), 1e-300)
        return np.cumsum(masses, axis=0)[:-1], np.cumsum(masses[::-1], axis=0)[::-1][1:]
