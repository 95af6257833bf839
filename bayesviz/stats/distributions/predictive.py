"""The average of a sampling distribution over a joint distribution on a grid."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from scipy import special

from bayesviz.stats.distributions.base import Marginal
from bayesviz.stats.distributions.joint import (
    CHECKED,
    LEVELS,
    LOBATTO,
    MOST_CELLS,
    Joint,
    repeated,
)
from bayesviz.stats.distributions.tables import (
    CountTable,
    stretch_for,
    tabulated,
    weighted_quantiles,
)
from bayesviz.stats.numerics import Array, Indices, Numbers, floats, quiet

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
    centre, width = kernels.mean() + zeros, kernels.std() + zeros
    heavy = ~np.isfinite(width)
    if heavy.any():
        low, high = sampling(*values[:, heavy]).interval(0.5)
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
        times = int(min(max(np.ceil(needs[k]), MOST_POINTS / pooled.size), room))
        if times > 1:
            finer[k], room = repeated(LOBATTO, times), room / times
    if finer:
        t, weights = joint.resampled(finer)
    weights = weights.reshape(-1, weights.shape[-1])
    matter = weights.max(axis=1) > 1e-15
    values = _values(joint, t)[:, matter]
    centre, width = _centre_and_width(sampling, values)
    usable = np.isfinite(centre + width)
    return values[:, usable], weights[matter][usable], centre[usable], width[usable]


def _thinned(weights: Array, centre: Array, width: Array, size: int) -> tuple[Indices, Array]:
    """So many points, each with the weight of the others that predict nearly as it does."""
    if len(weights) <= size:
        return np.arange(len(weights)), weights
    pooled = weights.mean(axis=1)
    # Roots of weights give the tails more than their share of the points.
    roots = np.sqrt(pooled) / np.sqrt(pooled).sum()
    bands = weighted_quantiles(width, roots, np.linspace(0, 1, int(np.sqrt(size) / 1.5))[1:-1])
    band = np.searchsorted(bands, width)
    order = np.lexsort((centre, band))
    group = np.floor(np.cumsum(roots[order]) * size) + band[order] * size
    starts = np.flatnonzero(np.diff(group, prepend=-1))
    reached, masses = np.cumsum(pooled[order]), np.add.reduceat(pooled[order], starts)
    middles = np.searchsorted(reached, np.cumsum(masses) - masses / 2)
    middles = np.clip(middles, starts, np.append(starts[1:], len(order)) - 1)
    return order[middles], np.add.reduceat(weights[order], starts)


@quiet
def _moments(joint: Joint, sampling: Sampling, two_sided: bool) -> tuple[Numbers, Numbers]:
    values = _values(joint, joint.t)
    kernels, zeros = sampling(*values), np.zeros(values.shape[1])
    matter = joint.grid.weights.reshape(len(zeros), -1).max(axis=1) > 1e-40
    means, variances = (np.where(matter, part, 0) for part in (kernels.mean(), kernels.var()))
    if not np.isfinite(means).all():
        undefined = np.full(joint.batch, np.nan if two_sided else np.inf)[()]
        return undefined, undefined
    mean, between = joint.moments(means)
    if not np.isfinite(variances).all():
        return mean, np.abs(mean) + np.inf
    if two_sided:
        # With an infinite mean width, both tails have infinite means, and they don't cancel.
        mean = np.where(np.isfinite(joint.expect(np.sqrt(variances))), mean, np.nan)[()]
    return mean, np.where(np.isnan(mean), np.nan, between + joint.expect(variances))[()]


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

    tried = weighted_quantiles(likely, chances, CHECKED)[:, None]
    others, other_weights = _thinned(all_weights, centre, width, size // 2)
    check = (sampling(*values[:, others]).cdf(tried) + np.zeros(len(others))) @ other_weights
    error = joint.error + 1.5 * np.abs(average(kernels.cdf(tried)) - joint.shaped(check)).max()
    moments = cache(lambda: _moments(joint, sampling, support == (-np.inf, np.inf)))

    quantiles = weighted_quantiles(likely, chances, LEVELS)
    if kernels.counts and np.ptp(quantiles) < MOST_COUNTS:
        lasts = np.arange(quantiles[0], quantiles[-1] + 1)
        return CountTable(lasts, average(kernels.pmf(lasts[:, None])), support, moments, error)
    if kernels.counts:
        return CountTable.of_many(
            lambda x: average(kernels.cdf(x[:, None])), quantiles, support, moments, error
        )
    stretch = stretch_for(likely, chances, support)

    def tails(t: Array) -> tuple[Array, Array]:
        below = kernels.cdf(stretch.from_t(t)[:, None])
        return average(below), average(1 - below)

    return tabulated(tails, stretch.to_t(quantiles), stretch, error, moments)
