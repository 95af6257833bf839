"""A joint distribution on one grid: its finer rules, moments, draws and mode."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.stats.distributions.panels import UNDYING, UNDYING_ON_MESH, expectation
from bayesviz.stats.distributions.tables import EXTREME, weighted_quantiles
from bayesviz.stats.integration import rules
from bayesviz.stats.integration.coordinates import Coordinates
from bayesviz.stats.integration.grid import AdaptiveGrid
from bayesviz.stats.numerics import (
    Array,
    Indices,
    Mask,
    Numbers,
    count_below,
    floats,
    pick,
    quiet,
)

# It takes one array for each unknown, and they broadcast.
OfUnknowns = Callable[..., Numbers]
# Shares of a panel, and their weights.
Rule = tuple[Array, Array]
LOBATTO: Rule = (rules.SHARES, rules.WEIGHTS)
# Panels at an end that hold less than this are left out of a finer grid.
NEGLIGIBLE = 1e-13
MOST_CELLS = 500_000
# With a larger error than this, not even one digit can be trusted.
HOPELESS = 0.02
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
    grid: AdaptiveGrid
    batch: tuple[int, ...]

    @property
    def error(self) -> float:
        return float(self.grid.error.max())

    def tail_test(self, unseen: float = 0.0) -> tuple[float, float]:
        """The depth to which its tails are known, and the share that `expectation` asks there."""
        deepest = 1e-22 if len(self.continuous) == len(self.t) else 1e-12
        depth = min(max(deepest, 100 * self.grid.beyond.max(), 100 * unseen), 1e-3)
        return depth, UNDYING_ON_MESH if len(self.continuous) > 1 and depth < 1e-15 else UNDYING

    def shaped(self, columns: Array) -> Array:
        """With the last axis, of the batch's members, dropped if there is no batch."""
        return columns.reshape(columns.shape[:-1] + self.batch)

    @quiet
    def on_mesh(self, function: OfUnknowns, t: Sequence[Array]) -> Array:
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
        weights = weights[order]
        sizes = np.abs(terms) * weights
        # Moments can be followed only as far as the grid, and the floats, reach. Values past the
        # floats do no harm where their terms are small.
        capped = self._capped.reshape(-1, 1)[order] & (np.abs(terms) > sizes.sum(axis=0))
        unseen = min((weights * capped).sum(axis=0).max(), 1e-6)
        total = expectation(terms, weights, *self.tail_test(unseen))
        # Huge terms that come mostly from values past the floats would have gone on growing.
        from_capped = sizes.sum(axis=0, where=capped)
        typical = np.abs(pick(terms + 0 * weights, count_below(weights.cumsum(axis=0)[:-1], 0.5)))
        explodes = (from_capped > sizes.sum(axis=0) / 4) & (from_capped > 1e4 * typical)
        explodes &= sizes.max(axis=0, where=capped, initial=0) > 1
        explodes |= total > EXTREME
        return self.shaped(floats(np.where(explodes, total * np.inf, total)))[()]

    @cached_property
    def _capped(self) -> Mask:
        """The nodes whose values are too near an end, or too large, to be computed with."""
        capped = np.zeros(self.grid.logs.shape[:-1], bool)
        pairs = zip(
            self.coordinates.stretches, self.coordinates.place(*np.ix_(*self.t))[0], strict=True
        )
        for stretch, u in pairs:
            capped |= u != np.clip(u, *stretch.computable)
        return capped

    @quiet
    def rounded_off(self, function: OfUnknowns) -> float:
        """The probability of values too near an end for floats, at which a function still moves."""
        at = np.nonzero(self._capped & (self.grid.weights.max(axis=-1) > NEGLIGIBLE))
        if not len(at[0]):
            return 0.0
        t = [nodes[places] for nodes, places in zip(self.t, at, strict=True)]
        last = function(*self.coordinates.values_at(*t))
        before = function(*self.coordinates.values_at(*t, margin=1))
        moves = (np.abs(last - before) > 1e-6 * (1 + np.abs(last))) & (np.abs(last) < EXTREME)
        return float(self.grid.weights[at].sum(axis=0, where=moves[:, None]).max())

    @quiet
    def moments(self, values: Array) -> tuple[Numbers, Numbers]:
        """The mean and variance of values at the nodes."""
        # Measured from the median, values near 1e9 keep their last digits.
        median = weighted_quantiles(values.ravel(), self.grid.weights.sum(axis=-1).ravel(), 0.5)
        mean = median + self.expect(values, median)
        mean = np.where(np.abs(mean) > EXTREME, mean * np.inf, mean)[()]
        return mean, np.where(np.isfinite(mean), self.expect(values, mean, 2), np.abs(mean))[()]

    def draw(self, size: int, rng: RandomState) -> Array:
        """Points, by draw, then by member of the batch, then by unknown."""
        members = self.grid.logs.shape[-1]
        room = (MOST_CELLS / members / self.kept_size()) ** (1 / max(len(self.continuous), 1))
        # Cells finer than this would cost more, and so few draws couldn't tell them apart.
        finest = 200 if size > 1000 else 2 * rules.SIZE
        cells = int(np.clip(room * rules.SIZE, rules.SIZE, finest))
        t, masses = self.resampled({k: midpoints(cells) for k in self.continuous})
        # Each unknown is drawn given those before it, so that draws move smoothly along a batch.
        chosen: tuple[Indices, ...] = (np.tile(np.arange(members), (size, 1)),)
        masses, drawn = np.moveaxis(masses, -1, 0), []
        for k in range(len(t)):
            reached = masses.sum(axis=tuple(range(k + 2, masses.ndim))).cumsum(axis=-1)
            table = np.insert(reached / reached[..., -1:], 0, 0, axis=-1)
            levels, cell = rng.random_sample((size, members)), np.zeros((size, members), np.intp)
            for power in range(len(t[k]).bit_length())[::-1]:
                tried = np.minimum(cell + 2**power, len(t[k]) - 1)
                cell = np.where(table[(*chosen, tried)] <= levels, tried, cell)
            start, end = table[(*chosen, cell)], table[(*chosen, cell + 1)]
            drawn.append(t[k][cell])
            if k in self.continuous:
                widths = np.diff(self.grid.axes[k].edges)[self.kept[k]][cell // cells] / cells
                drawn[k] = drawn[k] + widths * ((levels - start) / (end - start) - 0.5)
            chosen = (*chosen, cell)
        return np.stack(self.coordinates.values_at(*drawn), axis=-1)

    @quiet
    def modes(self, log_density: Callable[..., Array]) -> Array:
        """A row for each member: its highest point, found by zooming in from its highest node."""
        coordinates, members = self.coordinates, np.arange(self.grid.logs.shape[-1])
        on_grid, log_dx_dt = coordinates.place(*np.ix_(*self.t))
        for stretch, u in zip(coordinates.stretches, on_grid, strict=True):
            log_dx_dt = log_dx_dt + stretch.log_dx_du(u)
        heights = self.grid.logs - np.asarray(log_dx_dt)[..., None]
        best = np.unravel_index(
            heights.reshape(-1, len(members)).argmax(axis=0), heights.shape[:-1]
        )
        t = np.array([nodes[place] for nodes, place in zip(self.t, best, strict=True)])
        steps = [[0.0, -1, 1] if k in self.continuous else [0.0] for k in range(len(t))]
        moves, stride = np.reshape(np.meshgrid(*steps), (len(t), -1, 1)), np.full(len(members), 0.1)
        for _ in range(80):
            tried = t[:, None] + moves * stride
            logs = log_density(*(x.reshape(-1, 1) for x in coordinates.values_at(*tried)))
            logs = logs.reshape(*tried.shape[1:], -1)[:, members, members]
            move = np.where(np.isnan(logs), -np.inf, logs).argmax(axis=0)
            t, stride = tried[:, move, members], np.where(move == 0, stride / 4, stride)
            if stride.max() < 1e-6:
                break
        values = np.transpose(coordinates.values_at(*t))
        # A density that rises all the way to an end has its mode on it.
        for k, (stretch, u) in enumerate(
            zip(coordinates.stretches, coordinates.place(*t)[0], strict=True)
        ):
            end = np.where(u > stretch.centre, stretch.high, stretch.low)
            on_end = np.isfinite(end) & (np.abs(u - stretch.centre) > 15)
            values[:, k] = np.where(on_end, end, values[:, k])
        return values
