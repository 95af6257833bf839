"""The distribution of one unknown, or of a function of them all, from their joint one."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from bayesviz.stats.distributions.atoms import Atoms
from bayesviz.stats.distributions.base import Marginal
from bayesviz.stats.distributions.joint import (
    CHECKED,
    HOPELESS,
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
from bayesviz.stats.distributions.panels import HARMLESS, Moments, Panels
from bayesviz.stats.distributions.tables import (
    CountTable,
    saturated,
    stretch_for,
    tabulated,
    weighted_quantiles,
)
from bayesviz.stats.errors import NoAnswerError
from bayesviz.stats.integration import rules
from bayesviz.stats.integration.stretch import Stretch
from bayesviz.stats.numerics import (
    Array,
    Mask,
    Numbers,
    legendre_rule,
    pick,
    quiet,
)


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


def marginal(joint: Joint, k: int) -> Marginal:
    """The distribution of one unknown."""
    unknown, axis = joint.coordinates.unknowns[k], joint.grid.axes[k]
    support = unknown.low, unknown.high
    if axis.whole or not joint.coordinates.is_upright(k):
        return derived(joint, lambda *values: values[k], axis.whole, support)
    logs = joint.shaped(joint.grid.log_marginal(k))
    panels = Panels.from_nodes(axis.edges, logs, joint.coordinates.stretches[k], joint.error)
    panels.depth, panels.undying = joint.tail_test()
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
    if rounded_off > HOPELESS:
        raise NoAnswerError(
            "This quantity can't be computed, because an unknown is often closer to an end of its"
            " range than a computer can tell. Use a prior with a larger shape, such as 0.5."
        )
    values = np.where(np.isnan(values), values.ravel()[weights.argmax()], values)
    support = support or _support(joint, function, values)
    stretch = stretch_for(values.ravel(), weights.ravel(), support)
    along = _steepest_axis(joint, np.clip(stretch.to_t(values), -3, 3), weights)

    @cache
    @quiet
    def moments() -> tuple[Numbers, Numbers]:
        if mean := _pole_mean(joint, function, values):
            return np.full(joint.batch, mean)[()], np.full(joint.batch, abs(mean))[()]
        return joint.moments(values)

    if along is None:
        masses = joint.grid.weights.reshape(values.size, -1)
        return _spikes(joint, values.ravel(), masses, whole, support, joint.error, moments)
    cells, error = _lines(joint, function, along)
    error += rounded_off

    @cache
    @quiet
    def checked_moments() -> tuple[Numbers, Numbers]:
        """The nodes reach farther into the tails, but only cells can follow a jump."""
        mean, var = moments()
        by_nodes = np.tensordot(np.tanh(stretch.to_t(values)), joint.grid.weights, values.ndim)
        smooth = np.abs(by_nodes - np.tanh(stretch.to_t(cells.middle)) @ cells.masses) < error
        cell_mean = cells.middle @ cells.masses
        cell_var = ((cells.middle[:, None] - cell_mean) ** 2 * cells.masses).sum(axis=0)
        mean = np.where(smooth | ~np.isfinite(mean), mean, cell_mean)
        var = np.where(smooth | ~np.isfinite(var), var, cell_var)
        return joint.shaped(mean)[()], joint.shaped(var)[()]

    spiked = cells.flat
    if not spiked.all():
        spiked = spiked & ~saturated(cells.middle, support)
    share = cells.masses[spiked].sum(axis=0)
    if not whole and not share.any():
        return _smooth(joint, cells, stretch, error, checked_moments)
    flat = cells if whole else cells[spiked]
    spikes = _spikes(joint, flat.middle, flat.masses, whole, support, error, checked_moments)
    if whole or share.min() > 1 - 1e-6:
        return spikes
    parts = [spikes, _smooth(joint, cells[~spiked], stretch, error, None)]
    return Blend(parts, np.log(joint.shaped(np.array([share, np.maximum(1 - share, 0)]))))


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


def _pole_mean(joint: Joint, function: OfUnknowns, values: Array) -> float:
    """The mean that poles force, however unlikely they are: nan for 1/x, inf for 1/x², or else 0.

    Each place where the values are larger than on either side is followed to its top.
    """
    values = np.where(joint.grid.logs.max(axis=-1) > -np.inf, values, np.nan)
    signs: set[float] = set()
    for k in joint.continuous:
        rises = np.diff(np.abs(values), axis=k)
        tops = np.argwhere((np.delete(rises, -1, k) > 0) & (np.delete(rises, 0, k) < 0))
        tops = tops[:: len(tops) // 2000 + 1].T
        if not tops.size:
            continue
        # Neighbouring panels share a node, so the search starts two nodes to each side.
        low, high = (joint.t[k].take(tops[k] + 1 + side, mode="clip") for side in (-2, 2))
        t = [nodes[place] for nodes, place in zip(joint.t, tops, strict=True)]
        before = np.abs(joint.coordinates.values_at(*t)).max(axis=0)
        heights = []
        for _ in range(16):
            t[k] = np.linspace(low, high, 8)
            unknowns = np.broadcast_arrays(*joint.coordinates.values_at(*t))
            tried = np.asarray(function(*unknowns))
            heights.append(np.median(np.abs(tried), axis=0))
            best, gap = pick(t[k], np.abs(tried).argmax(axis=0)), (high - low) / 7
            low, high = np.maximum(best - gap, low), np.minimum(best + gap, high)
        # The crest of a ridge can have a pole of its own, which is no fault of the quantity.
        tame = np.abs(unknowns).max(axis=(0, 1)) < 1e3 * before
        # The last eight rounds come 20,000 times closer, and a mere peak would have levelled off.
        signs.update(np.sign(tried[:, tame & (heights[-1] > 3000 * heights[-9])]).ravel())
    return sum(sign * np.inf for sign in signs)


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
    return LineCells(start[matter], middle[matter], end[matter], masses[matter])


def _lines(joint: Joint, function: OfUnknowns, k: int) -> tuple[LineCells, float]:
    """A function followed through fine cells along one axis, and the error in its tails.

    The error is judged by doing so again, with other lines and coarser cells.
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
            return cells, joint.error + gap + jumps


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
    inner = cells.middle[np.abs(cells.middle) < 1e300]
    quantiles = np.clip(quantiles, inner.min(initial=0), inner.max(initial=0))

    def tails(t: Array) -> tuple[Array, Array]:
        below, above = cells.tails(t)
        return joint.shaped(below), joint.shaped(above)

    return tabulated(tails, quantiles, stretch, error, moments)
