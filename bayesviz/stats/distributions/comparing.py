"""Comparing independent distributions: their difference and ratio, and which is largest."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from bayesviz.stats.distributions.atoms import MOST_LISTED, NEGLIGIBLE, Atoms, listed
from bayesviz.stats.distributions.averaged import compound
from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.distributions.beta import BetaDistribution
from bayesviz.stats.distributions.differences import CountDifference, DensityDifference
from bayesviz.stats.distributions.mixture import Blend
from bayesviz.stats.distributions.moved import Moved
from bayesviz.stats.distributions.positive import PositivePart
from bayesviz.stats.distributions.scales import EXP, LOG, RECIPROCAL
from bayesviz.stats.distributions.slices import MOST_RUNS, runs, slice_edges, unresolved
from bayesviz.stats.distributions.tables import table_of
from bayesviz.stats.numerics import (
    Array,
    Reading,
    count_below,
    legendre_rule,
    pick,
    quiet,
    remembered,
    subdivided,
)

# A share of a distribution, and the distribution given that share.
Part = tuple[float, Marginal]
# The cells of a race between single distributions, and between the batches of a slider's stops.
CELLS, BATCH_CELLS = 1600, 56


def _check(distributions: Sequence[Marginal]) -> None:
    if not distributions or not all(
        isinstance(distribution, Marginal) for distribution in distributions
    ):
        raise ValueError("Compare distributions, such as belief.marginal() or belief.predictive().")
    if any(distribution.batch.ndim for distribution in distributions) and not all(
        map(_is_plain, distributions)
    ):
        raise ValueError("A path can be compared only if it is not a mixture, and has no spikes.")


def _is_plain(distribution: Marginal) -> bool:
    return not isinstance(distribution, Blend | Atoms) and not len(distribution.atoms()[0])


def _blend(parts: Sequence[Part]) -> Marginal:
    shares, distributions = zip(*parts, strict=True)
    return (
        distributions[0]
        if len(distributions) == 1
        else Blend(distributions, np.log(shares) - np.log(sum(shares)))
    )


def _densities(distribution: Marginal) -> list[Part]:
    if isinstance(distribution, Blend):
        weighed = zip(np.exp(distribution.log_weights), distribution.parts, strict=True)
        return [
            (weight * share, leaf)
            for weight, part in weighed
            for share, leaf in _densities(part)
            if weight * share
        ]
    if distribution.counts or isinstance(distribution, Atoms):
        return []
    return [(1, table_of(distribution) if distribution.costly else distribution)]


@remembered
def _parts(distribution: Marginal) -> list[Part]:
    """Its spikes as one distribution and its density as another, where it has each."""
    places, masses = (listed(distribution) if distribution.counts else distribution).atoms()
    parts: list[Part] = []
    if spiked := masses.sum():
        parts.append((spiked, Atoms(places[masses > 0], np.log(masses[masses > 0] / spiked))))
    if densities := _densities(distribution):
        parts.append((sum(share for share, _ in densities), _blend(densities)))
    return parts


def _every_pair(x: Atoms, y: Atoms, combine: np.ufunc) -> Atoms:
    if len(x.values) * len(y.values) > MOST_LISTED:
        raise ValueError("These distributions have too many possible values to list every pair.")
    values = combine.outer(x.values, y.values)
    # Rounding to 14 digits lets 0.5 − 0.3 meet 0.4 − 0.2.
    size = np.maximum.outer(abs(x.values), abs(y.values)) if combine is np.subtract else abs(values)
    unit = 10 ** (14 - np.ceil(np.log10(size)))
    values = np.where((unit >= 1) & (unit < 1e300), np.round(values * unit) / unit, values) + 0.0
    return Atoms(values.ravel(), np.add.outer(x.log_weights, y.log_weights).ravel())


def _subtract(x: Marginal, y: Marginal) -> Marginal:
    """For distributions that are each all spikes or all density."""
    if isinstance(x, Atoms) and isinstance(y, Atoms):
        return _every_pair(x, y, np.subtract)
    if isinstance(x, Atoms):
        return _shifted(x, y, lambda place: Moved(y, place, -1.0))
    if isinstance(y, Atoms):
        return _shifted(y, x, lambda place: Moved(x, -place, 1.0))
    if (
        isinstance(x, BetaDistribution)
        and isinstance(y, BetaDistribution)
        and _pile_up_at_one(x, y)
    ):
        # Floats are coarse near 1, so distributions that pile up there are measured from it.
        return DensityDifference(
            BetaDistribution(y.beta, y.alpha), BetaDistribution(x.beta, x.alpha)
        )
    return DensityDifference(x, y)


def _pile_up_at_one(x: BetaDistribution, y: BetaDistribution) -> bool:
    return bool(np.min(x.beta * y.beta) < min(np.min(x.alpha * y.alpha), 1))


def _shifted(spikes: Atoms, distribution: Marginal, moved: Callable[[Array], Marginal]) -> Marginal:
    # A few copies keep their own cliffs and peaks. Many are read together, for speed.
    if len(spikes.values) <= 8:
        return _blend([*zip(spikes.weights, map(moved, spikes.values), strict=True)])
    copies = compound(spikes, moved)
    copies.inherit_error(distribution)
    return copies


@quiet
def difference(x: Marginal, y: Marginal) -> Marginal:
    """The distribution of X − Y, for independent X and Y."""
    _check([x, y])
    if x.counts and y.counts:
        return CountDifference(x, y)
    pairs = product(_parts(x), _parts(y))
    return _blend([(p * q, _subtract(first, second)) for (p, first), (q, second) in pairs])


def _mirrored(distribution: Marginal) -> Marginal:
    return (
        Atoms(-distribution.values, distribution.log_weights)
        if isinstance(distribution, Atoms)
        else Moved(distribution, 0.0, -1.0)
    )


def _sides(distribution: Marginal) -> list[tuple[int, float, Marginal]]:
    """Each sign that spikes or a density can take, its chance, and the distribution of the size."""
    sides: list[tuple[int, float, Marginal]] = []
    for sign, signed in (1, distribution), (-1, _mirrored(distribution)):
        if signed.support[0] >= 0 and not signed.pmf(0):
            return [(sign, 1, signed)]
        if signed.support[1] > 0 and (share := signed.sf(0)) > NEGLIGIBLE**2:
            if isinstance(signed, Atoms):
                kept = signed.values > 0
                size: Marginal = Atoms(
                    signed.values[kept], signed.log_weights[kept] - np.log(share)
                )
            else:
                size = PositivePart(signed)
            sides.append((sign, float(share), size))
    return sides


def _divide(x: Marginal, y: Marginal) -> list[Part]:
    """Each is all spikes or all density. Sizes divide as their logs subtract."""
    if isinstance(x, Atoms) and isinstance(y, Atoms):
        return [(1, _every_pair(x, y, np.divide))]
    parts: list[Part] = [(float(x.pmf(0)), Atoms.at(0))] if x.pmf(0) else []
    for (x_sign, p, top), (y_sign, q, bottom) in product(_sides(x), _sides(y)):
        if p * q > NEGLIGIBLE**2:
            size = _subtract(top.rescaled(LOG), bottom.rescaled(LOG)).rescaled(EXP)
            parts.append((p * q, size if x_sign == y_sign else _mirrored(size)))
    return parts


class Ratio(Blend):
    """X / Y, as a blend over their spikes, densities and signs. Its moments are products."""

    def __init__(self, x: Marginal, y: Marginal) -> None:
        self.x, self.y = x, y
        pairs = product(_parts(x), _parts(y))
        parts = [
            (p * q * share, distribution)
            for (p, top), (q, bottom) in pairs
            for share, distribution in _divide(top, bottom)
        ]
        shares, distributions = zip(*parts, strict=True)
        super().__init__(distributions, np.log(shares) - np.log(sum(shares)))

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        # At zero both signs would give the same density, which must count once.
        low, high = self.support
        return super().logpdf(np.where((x == 0) & (low < 0 < high), 1e-100, x))

    @cached_property
    @quiet
    def _reciprocal_moments(self) -> tuple[float, float]:
        low, high = self.y.support
        if low < 0 < high and self.y.logpdf(0) > -np.inf:
            return np.nan, np.nan
        parts = [
            (p * q, size.rescaled(RECIPROCAL) if sign > 0 else _mirrored(size.rescaled(RECIPROCAL)))
            for p, part in _parts(self.y)
            for sign, q, size in _sides(part)
        ]
        reciprocal = _blend(parts)
        return float(reciprocal.mean()), float(reciprocal.var())

    @quiet
    def mean(self) -> Reading:
        mean = self.x.mean() * self._reciprocal_moments[0]
        # Where both signs are possible, both tails are infinite, and they don't cancel.
        signed = any(
            distribution.support[0] < 0 < distribution.support[1]
            for distribution in (self.x, self.y)
        )
        return np.nan if np.isinf(mean) and signed else mean

    @quiet
    def var(self) -> Reading:
        if not np.isfinite(mean := self.mean()):
            return abs(mean)
        centre, spread = self._reciprocal_moments
        total = self.x.var() * (spread + centre**2) + spread * self.x.mean() ** 2
        return np.inf if np.isnan(total) else total


@quiet
def ratio(x: Marginal, y: Marginal) -> Marginal:
    """The distribution of X / Y, for independent X and Y."""
    _check([x, y])
    if np.any(y.pmf(0) > NEGLIGIBLE) or 0 in y.atoms()[0][y.atoms()[1] > 0]:
        raise ValueError(
            "The second distribution can be exactly 0, so there is no ratio. Take their difference."
        )
    if x.batch.ndim or y.batch.ndim:
        if np.any(x.support[0] < 0) or np.any(y.support[0] < 0) or x.counts or y.counts:
            raise ValueError("A path has a ratio only if both quantities are always positive.")
        return _subtract(x.rescaled(LOG), y.rescaled(LOG)).rescaled(EXP)
    return Ratio(x, y)


def _spread_out(distributions: list[Marginal]) -> list[Marginal]:
    """The same order on a log scale, if densities pile up where floats can't order them."""
    if any(
        distribution.counts or len(distribution.atoms()[0]) or distribution.support[0] < 0
        for distribution in distributions
    ):
        return distributions
    if (
        sum(unresolved(distribution) > 1e-6 for distribution in distributions) < 2
        and not distributions[0].batch.ndim
    ):
        return distributions
    scale = (
        "log odds" if all(distribution.support[1] <= 1 for distribution in distributions) else "log"
    )
    return [distribution.transform(scale) for distribution in distributions]


def _cell_edges(distribution: Marginal, size: int, is_batch: bool) -> Array:
    if distribution.counts:
        # Among very many distributions, each one's runs can be longer.
        return runs(distribution, min(MOST_RUNS, 25 * size))
    # A spike gets a cell of its own.
    places = distribution.atoms()[0]
    densities = [part for _, part in _parts(distribution) if not isinstance(part, Atoms)]
    even = [subdivided(slice_edges(density, is_batch), size) for density in densities]
    spikes = [places, np.nextafter(places, -np.inf)] if len(places) else []
    return np.concatenate([*spikes, *even])


def _quick_cdf(distribution: Marginal, own_edges: Array, x: Array) -> Array:
    if distribution.counts:
        return np.interp(np.floor(x), own_edges, distribution.cdf(own_edges))
    return sum((share * part.cdf(x) for share, part in _parts(distribution)), np.zeros(x.shape))


def _wins(cdfs: Array) -> Array:
    """The chance that each is the largest, if each is uniform between these readings of its cdf."""
    ends = np.zeros((len(cdfs), 1, *cdfs.shape[2:]))
    cdfs = np.concatenate([ends, cdfs, ends + 1], axis=1)
    masses, wins = np.maximum(np.diff(cdfs, axis=1), 0), np.zeros(cdfs[:, 0].shape)
    # In a cell the chance is a polynomial, whose full degree matters only where ties are likely.
    heavy = masses.sum(axis=0).reshape(masses.shape[1], -1).max(axis=1) > 0.1
    for cells, nodes in (heavy, len(cdfs) // 2 + 1), (~heavy, 3):
        start, mass = cdfs[:, :-1][:, cells], masses[:, cells]
        for share, weight in zip(*legendre_rule(nodes if cells.any() else 1), strict=True):
            below = start + share * mass
            wins += weight * (np.where(below > 0, mass / below, 0) * below.prod(axis=0)).sum(axis=1)
    return wins


def chance_largest(laws: Iterable[Marginal]) -> Array:
    """Each independent distribution's probability of being the largest. A tie is shared equally."""
    return _chance_extreme(laws, smallest=False)


def chance_smallest(distributions: Iterable[Marginal]) -> Array:
    return _chance_extreme(distributions, smallest=True)


def _contested(each: Sequence[Array], smallest: bool) -> Array:
    """A few edges, spread as these are across the range in which the winning value can lie."""
    if smallest:
        return -_contested([-own[::-1] for own in each], False)[::-1]
    edges = np.sort(np.concatenate(each), axis=0)
    first = count_below(edges, np.max([own[1] for own in each], axis=0))
    places = np.linspace(first, len(edges) - 1, BATCH_CELLS)
    row = np.minimum(places.astype(np.intp), len(edges) - 2)
    return pick(edges, row) + (places - row) * (pick(edges, row + 1) - pick(edges, row))


@quiet
def _chance_extreme(distributions: Iterable[Marginal], smallest: bool) -> Array:
    distributions = list(distributions) if isinstance(distributions, Iterable) else []
    _check(distributions)
    if any(distribution.batch.ndim and distribution.counts for distribution in distributions):
        raise ValueError("Counts are ranked for one belief each, not a path.")
    distributions = _spread_out(distributions)
    batch = sum(distribution.batch for distribution in distributions) + np.zeros(())
    size = 12 if batch.ndim else max(CELLS // len(distributions), 16)
    each = {
        distribution: _cell_edges(distribution, size, batch.ndim > 0)
        for distribution in distributions
    }
    if batch.ndim:
        edges = _contested([own.reshape(len(own), -1) + batch for own in each.values()], smallest)
    else:
        edges = np.concatenate([*each.values()])
        if not all(distribution.counts for distribution in distributions):
            whole = [each[distribution] for distribution in distributions if distribution.counts]
            edges = np.concatenate([edges, *(np.nextafter(counts, -np.inf) for counts in whole)])
        edges = np.unique(edges)
    halved = np.insert(edges, range(1, len(edges)), edges[:-1] / 2 + edges[1:] / 2, axis=0)
    cdfs = np.array(
        [_quick_cdf(distribution, each[distribution], halved) for distribution in distributions]
    )
    cdfs = 1 - cdfs[:, ::-1] if smallest else cdfs
    # The error goes as the square of a cell's width, so two widths cancel it.
    wins = np.maximum(4 * _wins(cdfs) - _wins(cdfs[:, ::2]), 0)
    return wins / wins.sum(axis=0)
