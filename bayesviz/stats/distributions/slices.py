"""Cutting a law into slices that are each easy to integrate or to sum."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.polynomial import legendre
from scipy import interpolate, special

from bayesviz.stats.distributions.atoms import NEGLIGIBLE
from bayesviz.stats.distributions.base import Logarithm, Marginal
from bayesviz.stats.distributions.continuous import refine
from bayesviz.stats.distributions.mixture import Blend
from bayesviz.stats.numerics import Array, halfway, legendre_rule, quiet, remembered

NODES, WEIGHTS = legendre_rule(8)
_TAILS = special.ndtr([-7, -5, -3.3, -1.6])
# A slice is halved while the rule misses more probability than this, up to so many slices.
MISSED, MOST_SLICES = 2e-9, 160
MOST_RUNS = 2000


@cache
def running_weights() -> Array:
    """Row i integrates from 0 to node i the polynomial through the values at all the nodes."""
    x = 2 * NODES - 1
    basis = np.linalg.inv(legendre.legvander(x, len(x) - 1))
    return legendre.legval(x, legendre.legint(basis, lbnd=-1)).T / 2


@dataclass(frozen=True)
class Slices:
    """A continuous law between sorted edges, which lie along the last axis."""

    edges: Array
    below: Array
    # The density at each slice's nodes.
    heights: Array

    @classmethod
    @quiet
    def of(cls, law: "Marginal | Polynomials", edges: Array) -> "Slices":
        points = edges[..., :-1, None] + np.diff(edges)[..., None] * NODES
        heights = law.pdf(points)
        return cls(edges, law.cdf(edges), np.where(heights < np.inf, heights, 0))

    @property
    def masses(self) -> Array:
        return np.maximum(np.diff(self.below), 0)

    @property
    def missed(self) -> Array:
        """The probability that the rule gets wrong in each slice, beyond what rounding explains."""
        mean = self.heights @ WEIGHTS
        rounding = 1e-13 + 4 * np.spacing(abs(self.edges[..., 1:])) * mean
        return np.maximum(abs(mean * np.diff(self.edges) - self.masses) - rounding, 0)

    @quiet
    def shapes(self) -> tuple[Array, Array]:
        """Each slice's heights over their mean, and its mean density.

        At a pole the nodes miss probability, so there the mean comes from the exact mass.
        """
        mean = self.heights @ WEIGHTS
        shapes = np.where(mean[..., None] > 0, self.heights / mean[..., None], 1)
        widths = np.diff(self.edges)
        return shapes, np.where((self.missed > 1e-10) & (widths > 0), self.masses / widths, mean)


class Polynomials:
    """A numerical law read from the polynomials through its slices' nodes, which is far quicker."""

    @quiet
    def __init__(self, law: Marginal) -> None:
        self.law, self.slices = law, sliced(law)
        powers = np.linalg.solve(np.vander(NODES), self.slices.shapes()[0].T) * self.slices.masses
        # Slice i is stretched to [i, i + 1], so that its width can't underflow a coefficient.
        self.places = np.arange(len(self.slices.edges), dtype=float)
        self.height = interpolate.PPoly(powers, self.places)
        self.area = self.height.antiderivative()

    def cdf(self, x: Array) -> Array:
        return self.slices.below[0] + self.area(np.interp(x, self.slices.edges, self.places))

    def pdf(self, x: Array) -> Array:
        edges = self.slices.edges
        place = np.interp(x, edges, self.places)
        widths = np.diff(edges).take(place.astype(int), mode="clip")
        # A polynomial says little where there is next to no probability.
        masses = np.append(self.slices.masses, 0).take(place.astype(int), mode="clip")
        doubtful = ((masses < 1e-10) & (masses > 0)) | (x <= edges[0]) | (x >= edges[-1])
        return refine(np.maximum(self.height(place), 0) / widths, doubtful, self.law.pdf, x)


def _landmarks(law: Marginal, tails: Array) -> Array:
    if isinstance(law, Blend):
        return np.unique(np.concatenate([_landmarks(part, tails) for part in law.parts]))
    ends = np.array(law.support, float)
    inner = np.concatenate([law.ppf(np.append(tails, 0.5)), law.isf(tails)])
    return np.unique(np.append(np.clip(inner, -1e300, 1e300), ends[np.isfinite(ends)]))


@remembered
@quiet
def sliced(law: Marginal) -> Slices:
    """Slices between a continuous law's quantiles, split until its density is smooth in each."""
    slices = Slices.of(law, _landmarks(law, _TAILS))
    for _ in range(24):
        edges, missed = slices.edges, slices.missed
        room = MOST_SLICES - len(missed)
        worst = np.argsort(-missed)[: max(min(room, np.count_nonzero(missed > MISSED)), 0)]
        low, high = edges[worst], edges[worst + 1]
        # Of these two middles, one suits a smooth curve, and the other many powers of ten.
        finer = np.union1d(edges, [low / 2 + high / 2, _middle(law, low, high, edges)])
        if len(finer) == len(edges):
            break
        slices = Slices.of(law, finer)
    return slices


@quiet
def unresolved(law: Marginal) -> float:
    """The probability that floats can't put in order: it is too near an end, or too far out."""
    low, high = np.clip(law.support, -1e300, 1e300)
    # A log near 0 is only as fine as the floats near 1.
    least = 1e-15 if isinstance(law, Logarithm) else 1e-300
    piled = law.cdf(low + 1e-15 * abs(low) + least) + law.sf(high - 1e-15 * abs(high) - least)
    return min(float(piled), 1)


def _middle(law: Marginal, low: Array, high: Array, edges: Array) -> Array:
    """Halfway in the log of the distance from the nearest end, or else from the centre."""
    ends = np.array(law.support, float)
    anchors = ends[np.isfinite(ends)] if np.isfinite(ends).any() else edges[[len(edges) // 2]]
    anchor = anchors[np.argmin(abs(low / 2 + high / 2 - anchors[:, None]), axis=0)]
    return np.clip(anchor + halfway(low - anchor, high - anchor), low, high)


@remembered
@quiet
def runs(law: Marginal, most: int = MOST_RUNS) -> Array:
    """The last count of each run: single counts, or short runs where there are very many."""
    low, high = np.clip([law.ppf(NEGLIGIBLE), law.isf(NEGLIGIBLE)], -1e300, 1e300)
    if high - low < most:
        return np.arange(low - 1, high + 1)
    marks = np.clip(_landmarks(law, special.ndtr(np.arange(-6, 0, 0.5))), low, high)
    even = subdivided(np.unique(np.append(marks, [low, high])), most)
    # Much of a vague law is in its first few counts, and the rest spans many powers of ten.
    early = low - 2 + np.geomspace(1, high - low + 2, most // 2)
    return np.unique(np.round(np.append(even, early)))


def subdivided(edges: Array, size: int) -> Array:
    """Sorted edges with each gap split evenly, to give about so many in all."""
    gaps = max(len(edges) - 1, 1)
    steps = np.linspace(0, gaps, gaps * max(size // gaps, 1) + 1)
    return np.interp(steps, np.arange(len(edges)), edges)
