"""The average of a sampling distribution over a joint distribution on a grid."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from bayesviz.stats.distributions.base import Marginal
from bayesviz.stats.distributions.joint import (
    CHECKED,
    LEVELS,
    LOBATTO,
    MOST_CELLS,
    WEIGHTLESS,
    Joint,
    repeated,
)
from bayesviz.stats.distributions.moments import GridMoments
from bayesviz.stats.distributions.normal import StudentT
from bayesviz.stats.distributions.tables import (
    CountTable,
    first_places,
    stretch_for,
    tabulated,
    weighted_quantiles,
)
from bayesviz.stats.numerics import Array, Indices, Numbers, Reading, floats, quiet, remembered

# From one array for each unknown to a batch of distributions.
Sampling = Callable[..., Marginal]
# The average is over at most so many points, and counts are listed singly up to so many.
MOST_POINTS, MOST_COUNTS = 2000, 400


def _values(joint: Joint, t: Sequence[Array]) -> Array:
    """A flat row of values for each unknown."""
    values = np.broadcast_arrays(*joint.coordinates.values_at(*np.ix_(*t)))
    return np.reshape(values, (len(t), -1))


def _centre_and_width(sampling: Sampling, values: Array) -> tuple[Array, Array]:
    """The mean and sd, or what the quartiles suggest where there are none."""
    kernels, zeros = sampling(*values), np.zeros(values.shape[1])
    if isinstance(kernels, StudentT):
        # Its sd says more about its far tails than about where most of it lies.
        return kernels.loc + zeros, kernels.scale * (1 + 0.5 / kernels.df) + zeros
    centre, width = kernels.mean() + zeros, kernels.std() + zeros
    # A count with no mean doesn't exist, and is left out.
    heavy = np.isinf(width) if kernels.counts else ~np.isfinite(width)
    if heavy.any():
        low, high = np.clip(sampling(*values[:, heavy]).interval(0.5), -1e300, 1e300)
        centre[heavy], width[heavy] = low / 2 + high / 2, (high - low) / 1.35
    return centre, width + kernels.counts / 2


def _fine_points(joint: Joint, sampling: Sampling) -> tuple[Array, Array, Array, Array]:
    """Values, weights, centres and widths at nodes so close that their distributions overlap."""
    t, weights = joint.resampled({})
    pooled = weights.mean(axis=-1)
    centre, width = (
        part.reshape(pooled.shape) for part in _centre_and_width(sampling, _values(joint, t))
    )
    needs = {}
    for k in joint.continuous:
        moves = np.abs(np.diff(centre, axis=k)) / np.delete(width, 0, axis=k)
        moves = np.nan_to_num(np.hypot(moves, 2 * np.diff(np.log(width), axis=k)), posinf=0)
        needs[k] = 2 * weighted_quantiles(moves.ravel(), np.delete(pooled, 0, k).ravel(), 0.98)
    room, finer = MOST_CELLS / 2 / weights.size, {}
    for k in sorted(needs, key=lambda k: -needs[k]):
        # The other axes keep room for some of what they need.
        kept = np.prod([np.clip(needs[j] / 6, 1, room**0.5) for j in needs if needs[j] < needs[k]])
        times = int(min(max(np.ceil(needs[k]), MOST_POINTS / pooled.size), room / kept))
        if times > 1:
            finer[k], room = repeated(LOBATTO, times), room / times
    if finer:
        t, weights = joint.resampled(finer)
    weights = weights.reshape(-1, weights.shape[-1])
    matter = weights.max(axis=1) > 1e-15
    values = _values(joint, t)[:, matter]
    centre, width = _centre_and_width(sampling, values)
    usable = np.isfinite(centre + width)
    weights, centre, width = weights[matter][usable], centre[usable], width[usable]
    # Widths hardly matter where they are tiny beside the spread of the centres.
    low, high = weighted_quantiles(centre, weights.sum(axis=1), np.array([0.45, 0.55]))
    return values[:, usable], weights, centre, np.maximum(width, (high - low) / 20)


def _thinned(weights: Array, centre: Array, width: Array, size: int) -> tuple[Indices, Array]:
    """So many points, each with the weight of the others that predict nearly as it does."""
    if len(weights) <= size:
        return np.arange(len(weights)), weights
    pooled = weights.mean(axis=1)
    # Roots of weights give the tails more than their share of the points.
    roots = np.sqrt(pooled) / np.sqrt(pooled).sum()
    bands = weighted_quantiles(width, roots, np.linspace(0, 1, int(np.sqrt(size) / 1.5))[1:-1])
    # No band holds widths that differ more than twofold.
    band = np.searchsorted(np.union1d(bands, 2 ** np.floor(np.log2(width))), width)
    order = np.lexsort((centre, band))
    group = np.floor(np.cumsum(roots[order]) * size) + band[order] * size
    starts = np.flatnonzero(np.diff(group, prepend=-1))
    reached, masses = np.cumsum(pooled[order]), np.add.reduceat(pooled[order], starts)
    middles = np.searchsorted(reached, np.cumsum(masses) - masses / 2)
    middles = np.clip(middles, starts, np.append(starts[1:], len(order)) - 1)
    return order[middles], np.add.reduceat(weights[order], starts)


def _width(kernels: Marginal) -> Array:
    if isinstance(kernels, StudentT):
        # Its quantiles are slow.
        return kernels.scale
    low, high = kernels.extent(0.25)
    return high - low


@dataclass(frozen=True, eq=False)
class _AverageMoments:
    """The moments of the average, from those of the distribution at each value of the unknowns."""

    joint: Joint
    sampling: Sampling
    error: float
    two_sided: bool

    def _moments_of(self, read: Callable[[Marginal], Array]) -> GridMoments:
        return GridMoments(self.joint, lambda *values: read(self.sampling(*values)), self.error)

    @cached_property
    def _means(self) -> GridMoments:
        return self._moments_of(lambda kernels: kernels.mean())

    @remembered
    @quiet
    def mean(self) -> Reading:
        if not self.two_sided:
            return self._means.mean()
        kernels = self.sampling(*self.joint.values)
        matter = self.joint.grid.weights.max(axis=-1) > WEIGHTLESS
        if np.any(matter & kernels.proper & np.isnan(kernels.mean())):
            return np.full(self.joint.batch, np.nan)[()]
        # With an infinite mean width, both tails have infinite means, and they don't cancel.
        width = self._moments_of(_width).mean()
        return np.where(np.isfinite(width), self._means.mean(), np.nan)[()]

    @remembered
    @quiet
    def var(self) -> Reading:
        mean = self.mean()
        if not np.isfinite(mean).any():
            return np.abs(mean)
        within = self._moments_of(lambda kernels: kernels.var()).mean()
        return np.where(np.isfinite(mean), self._means.var() + within, np.abs(mean))[()]


@quiet
def predictive(joint: Joint, sampling: Sampling) -> Marginal:
    """The distribution of an observation, given its distribution at each value of the unknowns."""
    values, all_weights, centre, width = _fine_points(joint, sampling)
    size = 3 * MOST_POINTS if joint.batch else MOST_POINTS
    points, weights = _thinned(all_weights, centre, width, size)
    weights = weights / weights.sum(axis=0)
    kernels = sampling(*values[:, points])
    # Where the support moves with the unknowns, only its sign is known for all their values.
    lows, highs = (floats(end) for end in kernels.support)
    low = lows.min() if np.ptp(np.nan_to_num(lows)) == 0 else 0.0 if lows.min() >= 0 else -np.inf
    high = highs.max() if np.ptp(np.nan_to_num(highs)) == 0 else np.inf
    support = float(low), float(high)

    def average(readings: Numbers) -> Array:
        return joint.shaped((readings + np.zeros(len(points))) @ weights)

    # A few quantiles of each point's distribution show where the probability lies.
    few, shares = _thinned(all_weights, centre, width, 150)
    outermost = points[[centre[points].argmin(), centre[points].argmax(), width[points].argmax()]]
    few, shares = np.append(few, outermost), np.append(shares.mean(axis=1), [1e-6] * 3)
    scores = np.array([[-6.5], [-4.5], [-3], [-2], [-1], [0], [1], [2], [3], [4.5], [6.5]])
    likely = sampling(*values[:, few]).ppf(special.ndtr(scores)) + np.zeros(len(few))
    likely = np.clip(np.nan_to_num(likely), -1e100, 1e100).ravel()
    chances = (np.exp(-(scores**2) / 2) * shares).ravel()

    quantiles = weighted_quantiles(likely, chances, LEVELS)
    stretch = stretch_for(likely, chances, support)
    if not stretch.logarithmic:
        # A vague prior spreads over many powers of ten, and the table must resolve the smallest.
        distances = np.hypot(centre - stretch.centre, width)
        nearest = weighted_quantiles(distances, all_weights.mean(axis=1), 1e-3)
        stretch = replace(stretch, scale=min(stretch.scale, 10 * nearest))

    def size_at(*values: Array) -> Array:
        return np.hypot(*_centre_and_width(sampling, np.array(values)))

    tried = weighted_quantiles(likely, chances, CHECKED)
    if not kernels.counts:
        tried = stretch.from_t(first_places(stretch.to_finite_t(tried), stretch))
    tried = tried[:, None]
    others, other_weights = _thinned(all_weights, centre, width, size // 2)
    check = (sampling(*values[:, others]).cdf(tried) + np.zeros(len(others))) @ other_weights
    error = joint.error + 1.5 * np.abs(average(kernels.cdf(tried)) - joint.shaped(check)).max()
    error += joint.rounded_off(size_at)
    moments = _AverageMoments(joint, sampling, error, support == (-np.inf, np.inf))

    if kernels.counts and np.ptp(quantiles) < MOST_COUNTS:
        lasts = np.arange(quantiles[0], quantiles[-1] + 1)
        return CountTable(lasts, average(kernels.pmf(lasts[:, None])), support, moments, error)
    if kernels.counts:
        return CountTable.of_many(
            lambda x: average(kernels.cdf(x[:, None])), quantiles, support, moments, error
        )

    def tails(t: Array) -> tuple[Array, Array]:
        below = kernels.cdf(stretch.from_t(t)[:, None])
        return average(below), average(1 - below)

    places = first_places(stretch.to_finite_t(quantiles), stretch)
    return tabulated(tails, places, stretch, error, moments)
