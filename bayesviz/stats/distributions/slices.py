"""Cutting a distribution into slices that are each easy to integrate or to sum."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.polynomial import legendre
from scipy import special

from bayesviz.stats.distributions.atoms import NEGLIGIBLE
from bayesviz.stats.distributions.base import Logarithm, Marginal
from bayesviz.stats.distributions.continuous import Continuous
from bayesviz.stats.distributions.mixture import Blend
from bayesviz.stats.numerics import (
    Array,
    ahead,
    halfway,
    legendre_rule,
    quiet,
    remembered,
    stack,
    subdivided,
)

NODES, WEIGHTS = legendre_rule(8)
# The first edges leave these tails. Then a slice is split while its rule misses more than this
# much probability, up to so many slices. A batch is a slider's stops, which must come quickly.
SINGLE = special.ndtr([-7, -5, -3.3, -1.6, 0]), 2e-9, 160
BATCH = special.ndtr([-6.5, -3.2, 0]), 1e-4, 16
MOST_RUNS = 2000


@cache
def running_weights() -> Array:
    """Row i integrates from 0 to node i the polynomial through the values at all the nodes."""
    x = 2 * NODES - 1
    basis = np.linalg.inv(legendre.legvander(x, len(x) - 1))
    return legendre.legval(x, legendre.legint(basis, lbnd=-1)).T / 2


@dataclass(frozen=True)
class Slices:
    """A continuous distribution between sorted edges, which run down the first axis."""

    widths: Array
    below: Array
    # The density at each slice's nodes over its mean there, with the nodes on a new first axis.
    shapes: Array
    mean_heights: Array
    # The probability that the rule gets wrong in each slice, beyond what rounding explains.
    missed: Array

    @classmethod
    @quiet
    def of(cls, distribution: Marginal, edges: Array) -> "Slices":
        widths, below = np.diff(edges, axis=0), distribution.cdf(edges)
        points = edges[:-1] + widths * ahead(NODES, edges)
        if isinstance(distribution, Continuous) and edges.ndim > 2:
            # The kernel is much quicker, and the digits that it loses don't show in a batch.
            inside = np.clip(points, *distribution.support)
            heights = np.exp(distribution.log_kernel(inside) + _log_constant(distribution)) * (
                points == inside
            )
        else:
            heights = distribution.pdf(points)
        heights = np.where(heights < np.inf, heights, 0)
        mean, masses = np.tensordot(WEIGHTS, heights, 1), np.maximum(np.diff(below, axis=0), 0)
        rounding = 1e-13 + 4 * np.spacing(abs(edges[1:])) * mean
        missed = np.maximum(abs(mean * widths - masses) - rounding, 0)
        shapes = np.where(mean > 0, heights / mean, 1)
        # At a pole the nodes miss probability, so there the mean comes from the exact mass.
        mean = np.where((missed > 1e-10) & (widths > 0), masses / widths, mean)
        return cls(widths, below, shapes, mean, missed)


@remembered
def _log_constant(distribution: Continuous) -> Array:
    low, high = distribution.bulk(0.25)
    return distribution.logpdf(low / 2 + high / 2) - distribution.log_kernel(low / 2 + high / 2)


def _landmarks(distribution: Marginal, tails: Array) -> Array:
    if isinstance(distribution, Blend):
        return np.sort(
            np.concatenate([_landmarks(part, tails) for part in distribution.parts]), axis=0
        )
    levels = ahead(tails, distribution.batch)
    ends = [
        end + distribution.batch[None] for end in distribution.support if np.all(np.isfinite(end))
    ]
    inner = [distribution.ppf(levels), distribution.isf(levels[:-1])]
    return np.sort(np.clip(np.concatenate([*inner, *ends]), -1e300, 1e300), axis=0)


@remembered
@quiet
def slice_edges(distribution: Marginal, for_batch: bool = False) -> Array:
    """A continuous distribution's quantiles, and more edges until it is smooth between them."""
    tails, allowed, most = BATCH if for_batch else SINGLE
    edges = _landmarks(distribution, tails)
    for _ in range(24):
        missed = Slices.of(distribution, edges).missed
        splits = min((most - len(missed)) // 2, np.max(np.count_nonzero(missed > allowed, axis=0)))
        if splits < 1:
            break
        worst = np.argsort(-missed, axis=0)[:splits]
        low, high = (np.take_along_axis(edges, worst + side, axis=0) for side in (0, 1))
        # Of these two middles, one suits a smooth curve, and the other many powers of ten.
        middles = low / 2 + high / 2, _log_middle(distribution, low, high, edges[len(edges) // 2])
        edges = np.sort(np.concatenate([edges, *middles]), axis=0)
    return edges if distribution.batch.ndim else np.unique(edges)


def _log_middle(distribution: Marginal, low: Array, high: Array, centre: Array) -> Array:
    """Halfway in the log of the distance from the nearest end, or else from the centre."""
    first, last = distribution.support
    middle = low / 2 + high / 2
    nearest = np.where(middle - first < last - middle, first, last)
    anchor = np.where(np.isfinite(nearest), nearest, centre)
    return np.clip(anchor + halfway(low - anchor, high - anchor), low, high)


@quiet
def unresolved(distribution: Marginal) -> float:
    """The probability that floats can't put in order: it is too near an end, or too far out."""
    low, high = np.clip(stack(*distribution.support), -1e300, 1e300)
    # A log near 0 is only as fine as the floats near 1.
    least = 1e-15 if isinstance(distribution, Logarithm) else 1e-300
    piled = distribution.cdf(low + 1e-15 * abs(low) + least) + distribution.sf(
        high - 1e-15 * abs(high) - least
    )
    return min(float(np.max(piled)), 1)


@remembered
@quiet
def runs(distribution: Marginal, most: int = MOST_RUNS) -> Array:
    """The last count of each run: single counts, or short runs where there are very many.

    A batch shares its runs.
    """
    low, high = np.clip(
        [distribution.ppf(NEGLIGIBLE).min(), distribution.isf(NEGLIGIBLE).max()], -1e300, 1e300
    )
    if high - low < most:
        return np.arange(low - 1, high + 1)
    marks = np.clip(_landmarks(distribution, special.ndtr(np.arange(-6, 0.1, 0.5))), low, high)
    even = subdivided(np.unique(np.append(marks, [low, high])), most)
    # Much of a vague distribution is in its first few counts, and the rest spans powers of ten.
    early = low - 2 + np.geomspace(1, high - low + 2, most // 2)
    return np.unique(np.round(np.append(even, early)))
