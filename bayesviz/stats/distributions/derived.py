"""The distribution of one unknown, or of a function of them all, from their joint one."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from bayesviz.stats.distributions.atoms import Atoms
from bayesviz.stats.distributions.base import Marginal
from bayesviz.stats.distributions.joint import (
    CHECKED,
    LEVELS,
    LOBATTO,
    MOST_CELLS,
    NEGLIGIBLE,
    Joint,
    OfUnknowns,
    Rule,
    midpoints,
    repeated,
)
from bayesviz.stats.distributions.mixture import Blend
from bayesviz.stats.distributions.moments import GridMoments
from bayesviz.stats.distributions.panels import HARMLESS, Panels
from bayesviz.stats.distributions.readable import Moments
from bayesviz.stats.distributions.scales import ODDS, RECIPROCAL, SQUARE_ROOT, Scale
from bayesviz.stats.distributions.tables import (
    CountTable,
    first_places,
    saturated,
    stretch_for,
    tabulated,
    weighted_quantiles,
)
from bayesviz.stats.errors import NoAnswerError
from bayesviz.stats.integration import rules
from bayesviz.stats.integration.stretch import Stretch
from bayesviz.stats.numerics import Array, Mask, legendre_rule, pick, quiet


@dataclass(frozen=True, eq=False)
class LineCells:
    """A quantity at the start, middle and end of many short cells, with a row of masses each."""

    start: Array
    middle: Array
    end: Array
    masses: Array

    def __getitem__(self, chosen: Mask) -> "LineCells":
        return LineCells(
            self.start[chosen], self.middle[chosen], self.end[chosen], self.masses[chosen]
        )

    @cached_property
    def flat(self) -> Mask:
        """Where the quantity is constant, at a value that is too likely to be mere rounding."""
        level = (self.start == self.middle) | (self.middle == self.end)
        if level.all():
            return level
        _, which = np.unique(self.middle[level], return_inverse=True)
        level[level] = np.bincount(which, self.masses[level].max(axis=1))[which] > 1e-4
        return level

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


@dataclass(frozen=True, eq=False)
class _FollowedMoments(GridMoments):
    """The moments of a function that may have jumps or poles, and is followed through cells."""

    values: Array
    cells: LineCells
    # Other cells, for the first and the last member of a batch.
    check: LineCells

    @cached_property
    def _poles(self) -> dict[int, float]:
        return pole_powers(self.joint, self.function, self.values)

    @property
    def _is_smooth(self) -> bool:
        return not self._poles

    def _sum(self, centre: Array, power: int) -> tuple[Array, Mask]:
        by_nodes, doubtful = super()._sum(centre, power)
        # A strong pole takes away a moment, however unlikely it is.
        if signs := [sign for sign, p in self._poles.items() if p * power > 0.999]:
            infinite = sum(sign**power * np.inf for sign in signs)
            return np.full_like(by_nodes, infinite), np.zeros_like(doubtful)
        if len(self.joint.continuous) == len(self.joint.t):
            # Unless a whole number causes it, an infinite value may be no more than rounding.
            doubtful |= ~np.isfinite(by_nodes)
        terms = (self.cells.middle[:, None] - centre) ** power * self.cells.masses
        by_cells, size = terms.sum(axis=0), np.abs(terms).sum(axis=0)
        checked = (self.check.middle - centre[0]) ** power @ self.check.masses[:, 0]
        gap = abs(checked - by_cells[0]) / size[0]
        # A spike that is too narrow for the cells makes two sets of them disagree.
        if self._poles or (gap > 0.01 and not self.cells.flat.any()):
            doubtful |= np.isfinite(by_nodes)
        # A yes-or-no quantity is known as well as its probabilities are, however rare the yes.
        doubtful &= self.cells.masses[~self.cells.flat].sum(axis=0) > HARMLESS
        # The nodes are more accurate, but only cells can follow a jump.
        jumps = np.abs(by_nodes - by_cells) > (3 * gap + self.error) * size
        return np.where(jumps & np.isfinite(by_nodes), by_cells, by_nodes), doubtful


class _UnknownPanels(Panels):
    """The distribution of one unknown, whose moments on other scales come from the grid too."""

    moments: GridMoments

    def rescaled(self, scale: Scale) -> Marginal:
        moved, unknown = super().rescaled(scale), self.moments.function
        if scale in (ODDS, RECIPROCAL, SQUARE_ROOT):
            moved.moments = replace(self.moments, function=lambda *at: scale.forward(unknown(*at)))
        return moved


def marginal(joint: Joint, k: int) -> Marginal:
    """The distribution of one unknown."""
    unknown, axis = joint.coordinates.unknowns[k], joint.grid.axes[k]
    support = unknown.low, unknown.high
    moments = GridMoments(joint, lambda *values: values[k], joint.error)
    if axis.whole:
        masses = joint.grid.weights.sum(axis=tuple(j for j in range(len(joint.t)) if j != k))
        return _spikes(joint, axis.nodes, masses, True, support, joint.error, moments)
    if not joint.coordinates.is_upright(k):
        return derived(joint, lambda *values: values[k], False, support)
    logs = joint.shaped(joint.grid.log_marginal(k))
    panels = _UnknownPanels.from_nodes(
        axis.edges, logs, joint.coordinates.stretches[k], joint.error
    )
    panels.moments = moments
    return panels


@quiet
def derived(
    joint: Joint,
    function: OfUnknowns,
    whole: bool = False,
    support: tuple[float, float] | None = None,
) -> Marginal:
    """The distribution of a function of the unknowns."""
    values, weights = joint.on_mesh(function, joint.t), joint.grid.weights.mean(axis=-1)
    if weights[np.isnan(values)].sum() > 1e-9:
        raise NoAnswerError(
            "This quantity is undefined for some values of the unknowns that are possible,"
            " as the log or the square root of a negative number is."
        )
    rounded_off = joint.rounded_off(function)
    values = np.where(np.isnan(values), values.ravel()[weights.argmax()], values)
    support = support or _support(joint, function, values)
    stretch = stretch_for(values.ravel(), weights.ravel(), support)
    along = _steepest_axis(joint, np.clip(stretch.to_t(values), -3, 3), weights)
    if along is None:
        masses = joint.grid.weights.reshape(values.size, -1)
        moments = GridMoments(joint, function, joint.error)
        return _spikes(joint, values.ravel(), masses, whole, support, joint.error, moments)
    cells, check, error = _lines(joint, function, along)
    error += rounded_off
    moments = _FollowedMoments(joint, function, error, values, cells, check)
    spiked = cells.flat
    if not spiked.all():
        spiked = spiked & ~saturated(cells.middle, support)
    share = cells.masses[spiked].sum(axis=0)
    if not whole and not share.any():
        return _smooth(joint, cells, stretch, error, moments)
    flat = cells if whole else cells[spiked]
    spikes = _spikes(joint, flat.middle, flat.masses, whole, support, error, moments)
    if whole or share.min() > 1 - 1e-6:
        return spikes
    parts = [spikes, _smooth(joint, cells[~spiked], stretch, error, None)]
    shares = joint.shaped(np.array([share, np.maximum(1 - share, 0)]))
    blend = Blend(parts, np.log(shares))
    blend.moments = moments
    return blend


def _support(joint: Joint, function: OfUnknowns, values: Array) -> tuple[float, float]:
    """Whether a function is always positive, or a probability, at the nodes and far beyond."""
    far = [
        np.clip(t, unknown.low, unknown.high)[:: len(t) // 50 + 1]
        if unknown.whole
        else np.array([-60.0, -12, -4, -1, 0, 1, 4, 12, 60])
        for unknown, t in zip(joint.coordinates.unknowns, joint.t, strict=True)
    ]
    values = np.append(values[joint.grid.weights.any(axis=-1)], joint.on_mesh(function, far))
    if np.any(values < 0):
        return -np.inf, np.inf
    return 0.0, np.inf if np.any(values > 1) else 1.0


def _steepest_axis(joint: Joint, places: Array, weights: Array) -> int | None:
    """The continuous axis along which a quantity changes most from node to node, if any."""
    changes = [
        np.sum(np.abs(np.diff(places, axis=k)) * np.delete(weights, 0, axis=k))
        for k in joint.continuous
    ]
    return joint.continuous[np.argmax(changes)] if max(changes, default=0) > 0 else None


def pole_powers(joint: Joint, function: OfUnknowns, values: Array) -> dict[int, float]:
    """For each sign of a function's poles, the p with which it grows there as 1 / distance ** p.

    Each place where the values are larger than on either side is followed to its top.
    """
    values = np.where(joint.grid.logs.max(axis=-1) > -np.inf, values, np.nan)
    found: dict[int, float] = {}
    for k in joint.continuous:
        rises = np.diff(np.abs(values), axis=k)
        tops = np.argwhere((np.delete(rises, -1, k) >= 0) & (np.delete(rises, 0, k) < 0))
        tops = tops[:: len(tops) // 2000 + 1].T
        if not tops.size:
            continue
        # Neighbouring panels share a node, so the search starts two nodes to each side.
        low, high = (joint.t[k].take(tops[k] + 1 + side, mode="clip") for side in (-2, 2))
        t = [nodes[place] for nodes, place in zip(joint.t, tops, strict=True)]
        # A line through the very point of a pole would mistake it for one that every line crosses.
        for j in joint.continuous:
            t[j] = t[j] + 0.003
        before, width = np.abs(joint.coordinates.values_at(*t)).max(axis=0), high - low
        for _ in range(18):
            t[k] = np.linspace(low, high, 8)
            tried = function(*np.broadcast_arrays(*joint.coordinates.values_at(*t)))
            best, gap = pick(t[k], np.abs(tried).argmax(axis=0)), (high - low) / 7
            low, high = np.maximum(best - gap, low), np.minimum(best + gap, high)
        # It is read at three distances on both sides, each ten times nearer than the last.
        t[k] = best + np.outer([1e-4, 1e-5, 1e-6], [-1, 1])[..., None] * width
        unknowns = np.broadcast_arrays(*joint.coordinates.values_at(*t))
        far, middle, near = np.asarray(function(*unknowns))
        powers = np.log10((near - middle) / (middle - far))
        # The crest of a ridge can have a pole of its own, which is no fault of the quantity.
        tame = np.abs(unknowns).max(axis=(0, 1)) < 1e3 * before
        is_pole = tame & (np.abs(near) > 1.1 * np.abs(far)) & (powers > -0.1)
        for sign in -1, 1:
            if np.any(chosen := is_pole & (np.sign(near) == sign)):
                found[sign] = max(found.get(sign, 0), np.median(powers[chosen]))
    return found


def _spikes(
    joint: Joint,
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
        return CountTable(lasts, joint.shaped(spaced), support, moments, error)
    spikes = Atoms(places, np.log(joint.shaped(masses / masses.sum(axis=0))))
    spikes.approximate, spikes.error = True, error if error > HARMLESS else 0.0
    spikes.moments = moments
    return spikes


def _cells(
    joint: Joint, function: OfUnknowns, k: int, size: int, across: Rule | None, members: slice
) -> LineCells:
    """Every line along axis k, cut into `size` cells a panel."""
    others = {} if across is None else {j: across for j in joint.continuous if j != k}
    t, masses = joint.resampled({**others, k: midpoints(size)}, members)
    inner = joint.places(k, np.arange(size) / size).ravel()
    edges = np.append(inner, joint.grid.axes[k].edges[joint.kept[k].stop])
    ends = joint.on_mesh(function, [*t[:k], edges, *t[k + 1 :]])
    start, end, middle = (
        np.delete(ends, -1, k),
        np.delete(ends, 0, k),
        joint.on_mesh(function, t),
    )
    matter = (masses.max(axis=-1) > 1e-3 * NEGLIGIBLE) & ~np.isnan(middle)
    start, middle, end = (np.clip(x[matter], -1e300, 1e300) for x in (start, middle, end))
    return LineCells(start, middle, end, masses[matter])


def _lines(joint: Joint, function: OfUnknowns, k: int) -> tuple[LineCells, LineCells, float]:
    """A function followed through fine cells along one axis, then again, and the error.

    The second time has other lines and coarser cells, and is there to judge the first by.
    """
    members, crossing = joint.grid.logs.shape[-1], len(joint.continuous) - 1
    room = MOST_CELLS / np.sqrt(members) / joint.kept_size() * rules.SIZE
    size, times = int(np.clip(room, 14, 64 if crossing or members > 1 else 1000)), 1
    some = slice(0, None, max(members - 1, 1))
    while True:
        cells = _cells(joint, function, k, size, repeated(legendre_rule(9), times), slice(None))
        lines = repeated(LOBATTO, times) if times > 1 else None
        check = _cells(joint, function, k, size * 3 // 4, lines, some)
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
            return cells, check, joint.error + gap + jumps


def _smooth(
    joint: Joint,
    cells: LineCells,
    stretch: Stretch,
    error: float,
    moments: Moments | None,
) -> Panels:
    def place(x: Array) -> Array:
        t = stretch.to_finite_t(x)
        return np.where(saturated(x, (stretch.low, stretch.high)), np.sign(t) * 1e300, t)

    cells = LineCells(place(cells.start), place(cells.middle), place(cells.end), cells.masses)
    quantiles = weighted_quantiles(cells.middle, cells.masses.sum(axis=1), LEVELS)

    def tails(t: Array) -> tuple[Array, Array]:
        below, above = cells.tails(t)
        return joint.shaped(below), joint.shaped(above)

    return tabulated(tails, first_places(quantiles, stretch), stretch, error, moments)
