"""A joint distribution on one grid: its finer rules, draws and mode."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.stats.distributions.tables import TABLED
from bayesviz.stats.errors import NoAnswerError
from bayesviz.stats.integration import rules
from bayesviz.stats.integration.coordinates import Coordinates
from bayesviz.stats.integration.grid import AdaptiveGrid
from bayesviz.stats.numerics import Array, Indices, Mask, Numbers, floats, quiet

# It takes one array for each unknown, and they broadcast.
OfUnknowns = Callable[..., Numbers]
# Shares of a panel, and their weights.
Rule = tuple[Array, Array]
LOBATTO: Rule = (rules.SHARES, rules.WEIGHTS)
# Panels at an end that hold less than this are left out of a finer grid.
NEGLIGIBLE = 1e-13
# A grid ends well before its nodes are this light.
WEIGHTLESS = 1e-40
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
    # From columns of values to a row for each point, with a column for each member.
    log_density: Callable[..., Array]

    @property
    def error(self) -> float:
        return float(self.grid.error.max())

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
    def values(self) -> list[Array]:
        """Each unknown at the nodes, in arrays that broadcast."""
        return self.coordinates.values_at(*np.ix_(*self.t))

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
    def past_floats(self, function: OfUnknowns, below: float = np.inf) -> Mask:
        """The nodes too near an end, or too large, for floats, at which a function still moves.

        Only nodes at which its size is `below` this count.
        """
        capped = np.zeros(self.grid.logs.shape[:-1], bool)
        for stretch, x in zip(self.coordinates.stretches, self.values, strict=True):
            first, last = map(stretch.from_u, stretch.computable)
            capped |= (x <= first) | (x >= last)
        capped[capped] = self.grid.weights[capped].max(axis=1) > WEIGHTLESS
        if capped.any():
            t = [nodes[places] for nodes, places in zip(self.t, np.nonzero(capped), strict=True)]
            last = floats(function(*self.coordinates.values_at(*t)))
            before = function(*self.coordinates.values_at(*t, margin=1))
            moves = np.abs(last - before) > 1e-6 * (1 + np.abs(before))
            capped[capped] = moves & (np.abs(last) <= below)
        return capped

    def rounded_off(self, function: OfUnknowns) -> float:
        """The probability that a table of this function misplaces, as it lies past the floats."""
        lost = self.grid.weights[self.past_floats(function, 1e6 * TABLED)].sum(axis=0).max()
        if lost > HOPELESS:
            raise NoAnswerError(
                "This can't be computed, because an unknown is often closer to an end of its"
                " range than a computer can tell. Use a prior with a larger shape, such as 0.5."
            )
        return float(lost)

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
    def modes(self) -> Array:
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
            logs = self.log_density(*(x.reshape(-1, 1) for x in coordinates.values_at(*tried)))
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
