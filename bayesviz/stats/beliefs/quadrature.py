"""A posterior of one to three unknowns, from its log prior and log likelihood alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import RandomState
from scipy import ndimage

from bayesviz.stats.distributions import Marginal
from bayesviz.stats.distributions.derived import derived, marginal
from bayesviz.stats.distributions.joint import HOPELESS, Joint, OfUnknowns
from bayesviz.stats.distributions.predictive import Sampling, predictive
from bayesviz.stats.distributions.stacked import end_to_end
from bayesviz.stats.errors import ImpossibleDataError, ImproperError, NoAnswerError
from bayesviz.stats.integration.coordinates import (
    FIRST_EDGES,
    Coordinates,
    Unknown,
    has_level_tail,
    log_density_at_u,
)
from bayesviz.stats.integration.peaks import MORE_DATA, LogDensity, Peak, find_peaks
from bayesviz.stats.integration.ridge import Cliffs, Ridge, find_ridge
from bayesviz.stats.numerics import (
    Array,
    Flags,
    Numbers,
    Reading,
    floats,
    legendre_rule,
    quiet,
    remembered,
)

__all__ = ["Quadrature", "Unknown", "UnresolvedError"]

MOST_UNKNOWNS = 3
# By the number of unknowns: the guesses for each. A line is scanned at as many points as its
# budget of terms allows, within this range.
GUESSES, SCANNED_TERMS, SCANNED = {2: 16, 3: 8}, 60_000, (100, 4000)
# By the number of unknowns: the error allowed in a panel, and the range of a grid's budget.
TOLERANCE = {1: 1e-9, 2: 3e-6, 3: 1e-4}
POINTS = {1: (2000, 1_200_000), 2: (10_000, 300_000), 3: (200_000, 1_000_000)}
# The budget, in points times rows of data, and in points times members of a batch.
MOST_TERMS, MOST_HEIGHTS = 60_000_000, 3_000_000
# A peak that is this much lighter than the heaviest, in logs, gets no edges of its own.
NEGLIGIBLE = 25
# With a larger error than this, other coordinates are tried.
POOR = 2e-3


class UnresolvedError(NoAnswerError):
    """The posterior is too intricate for the grid that its budget allows."""


@dataclass(frozen=True)
class _Solved:
    """Some neighbouring members of a batch: their joint distribution, or why they have none."""

    size: int
    joint: Joint | None = None
    improper: bool = False
    impossible: bool = False


class Quadrature:
    """Prior times likelihood, integrated on a grid that adapts to it and checks itself.

    Both functions take one array for each unknown, and give -inf or nan where a point is
    impossible. `rows` is the number of terms in the likelihood, which limits the grid's size.

    For a `batch` of one axis, the arrays have a last axis of length 1, which the results may
    widen. Its members share a grid where they can, so a likelihood is worked out once for all of
    a slider's stops. Where they can't, `part` saves work: it gives both functions for a slice.
    """

    def __init__(
        self,
        log_prior: OfUnknowns,
        log_likelihood: OfUnknowns,
        unknowns: Sequence[Unknown],
        batch: tuple[int, ...] = (),
        rows: int = 1,
        part: Callable[[slice], tuple[OfUnknowns, OfUnknowns]] | None = None,
        may_be_improper: bool = True,
    ) -> None:
        if not 1 <= len(unknowns) <= MOST_UNKNOWNS or len(batch) > 1:
            raise ValueError(f"Give 1 to {MOST_UNKNOWNS} unknowns, and at most one batch axis.")
        self.log_prior, self.log_likelihood, self.part = log_prior, log_likelihood, part
        self.may_be_improper = may_be_improper
        self.unknowns, self.batch, self.size = unknowns, batch, int(np.prod(batch))
        self.scanned = int(np.clip(SCANNED_TERMS / max(rows, self.size), *SCANNED))
        self.most_points = int(np.clip(MOST_TERMS / max(rows, 1), *POINTS[len(unknowns)]))

    @property
    def log_area(self) -> Reading:
        """The log of the integral: the evidence, if the prior is normalised."""
        areas = [
            [-np.inf] if solved.impossible else _checked(solved).grid.log_area
            for solved in self._solved
        ]
        return np.concatenate(areas).reshape(self.batch)[()]

    @property
    def error(self) -> float:
        """How far a probability may be off, and the evidence in proportion."""
        return max(joint.error for joint in self._usable())

    @property
    def proper(self) -> Flags:
        """Whether the area is finite. Impossible data have no posterior of either kind."""
        if any(solved.impossible for solved in self._solved):
            raise ImpossibleDataError
        flags = [np.full(solved.size, not solved.improper) for solved in self._solved]
        return np.concatenate(flags).reshape(self.batch)[()]

    @remembered
    def marginal(self, index: int) -> Marginal:
        return self._joined(lambda joint: marginal(joint, index))

    def derived(self, function: OfUnknowns, whole: bool = False) -> Marginal:
        """The distribution of a function of the unknowns, which may take only `whole` values."""
        return self._joined(lambda joint: derived(joint, function, whole))

    def predictive(self, sampling: Sampling) -> Marginal:
        """The average of `sampling(*values)`, which is a batch of distributions."""
        return self._joined(lambda joint: predictive(joint, sampling))

    def draw(self, shape: tuple[int, ...], rng: RandomState) -> Array:
        """Points, in a shape that ends with the batch's, with a last axis for the unknowns."""
        size = int(np.prod(shape)) // self.size
        points = np.concatenate([joint.draw(size, rng) for joint in self._usable()], axis=1)
        return points.reshape(*shape, len(self.unknowns))

    def nodes(self, per_panel: int | None = None) -> tuple[list[Array], Array]:
        """A flat array of values for each unknown, and their weights. It takes no batch.

        They are the grid's own, unless a coarser or finer rule is asked for.
        """
        if self.batch:
            raise ValueError("This takes one posterior, not a batch of them.")
        joint = self._usable()[0]
        others = dict.fromkeys(joint.continuous, legendre_rule(per_panel)) if per_panel else {}
        t, weights = joint.resampled(others)
        values = np.broadcast_arrays(*joint.coordinates.values_at(*np.ix_(*t)))
        matter = weights[..., 0] > 1e-16
        return [each[matter] for each in values], weights[..., 0][matter]

    @quiet
    def log_density(self, *values: Numbers) -> Reading:
        """The normalised log posterior density."""
        logs = self.log_prior(*values) + self.log_likelihood(*values) - self.log_area
        return np.where(np.isnan(logs), -np.inf, logs)[()]

    @quiet
    def mode(self) -> Array:
        """The point of highest joint density, with a first axis for a batch."""
        modes = [joint.modes() for joint in self._usable()]
        return np.concatenate(modes).reshape(*self.batch, -1)

    def _usable(self) -> list[Joint]:
        return [_checked(solved) for solved in self._solved]

    def _joined(self, read: Callable[[Joint], Marginal]) -> Marginal:
        parts = [read(joint) for joint in self._usable()]
        return parts[0] if len(parts) == 1 else end_to_end(parts)

    def _log_joint(self, members: range, powers: Sequence[float] = (1,)) -> Callable[..., Array]:
        """From columns of values to a row for each point, with a column for each member.

        The columns are repeated for each of the `powers` that the likelihood is raised to.
        """
        log_prior, log_likelihood = self.log_prior, self.log_likelihood
        size, wanted = self.size, slice(members.start, members.stop, members.step)
        # The grid keeps this function, so a reference to `self` in it would make a cycle.
        batch = self.batch
        if self.part and len(members) < self.size:
            (log_prior, log_likelihood), size, wanted = self.part(wanted), len(members), slice(None)

        def log_joint(*columns: Array) -> Array:
            values = columns if batch else [column[:, 0] for column in columns]
            prior, likelihood = (
                log_prior(*values),
                log_likelihood(*values) + np.zeros(values[0].shape),
            )
            each = [
                np.reshape(prior + power * likelihood, (len(values[0]), -1)) for power in powers
            ]
            return np.hstack([np.broadcast_to(x, (len(x), size))[:, wanted] for x in each])

        return log_joint

    def _log_density_of_u(self, members: range, powers: Sequence[float] = (1,)) -> LogDensity:
        log_joint = self._log_joint(members, powers)
        return lambda points: log_density_at_u(log_joint, self.unknowns, list(points.T))

    @cached_property
    @quiet
    def _solved(self) -> list[_Solved]:
        return self._integrate(range(self.size), {})

    def _find_peaks(self, members: range, scouts: list[int], known: dict[int, list[Peak]]) -> None:
        """Add the peaks of these few members to those `known`, searching harder if need be."""
        size, whole = len(self.unknowns), np.array([each.whole for each in self.unknowns])
        stepped = np.array([not each.smooth for each in self.unknowns])
        wanted = [scout for scout in scouts if scout not in known]
        known.update({scout: [] for scout in wanted})
        for guess, count in (Unknown.guesses, 1), (Unknown.remote_guesses, 1), (Unknown.guesses, 6):
            columns = [members.index(scout) for scout in wanted if not known[scout]]
            if not columns:
                return
            each = count * GUESSES.get(size, self.scanned)
            guesses = [guess(unknown, each) for unknown in self.unknowns]
            lines = [unknown.guesses(self.scanned // 2) for unknown in self.unknowns]
            log_density = self._log_density_of_u(members, (1, MORE_DATA))
            for peak in find_peaks(log_density, guesses, lines, whole, stepped, columns):
                peaks = known[members[peak.member]]
                if not peaks or peak.log_mass > peaks[0].log_mass - NEGLIGIBLE:
                    peaks.append(replace(peak, member=members[peak.member]))

    def _integrate(self, members: range, known: dict[int, list[Peak]]) -> list[_Solved]:
        """One grid for these members if it serves, or else grids for each half."""
        scouts = sorted({members[0], members[len(members) // 2], members[-1]})
        self._find_peaks(members, scouts, known)
        heaviest = [known[scout][0] for scout in scouts if known[scout]]
        impossible = len(heaviest) < len(scouts)
        endless = any(self._is_endless(peak) for peak in heaviest)
        joint = None
        if not impossible and not endless and _can_share(heaviest, len(members)):
            peaks = [peak for scout in scouts for peak in known[scout]]
            joint = self._on_one_grid(members, _shared_peak(heaviest), peaks)
        if len(members) == 1:
            improper = endless or bool(joint and joint.grid.endless)
            return [_Solved(1, joint, improper and self.may_be_improper, impossible)]
        if joint and joint.error < max(100 * joint.grid.tolerance, 1e-4):
            return [_Solved(len(members), joint)]
        half = len(members) // 2
        return self._integrate(members[:half], known) + self._integrate(members[half:], known)

    def _is_endless(self, peak: Peak) -> bool:
        """Whether the density has a ridge, plateau or tail whose only end is that of the floats."""
        if peak.sds.max() > 1e45 or not np.linalg.cond(peak.basis / peak.sds[:, None]) < 1e13:
            return True
        alone = self._log_joint(range(peak.member, peak.member + 1))
        return self.may_be_improper and bool(has_level_tail(alone, self.unknowns, peak)[0])

    def _on_one_grid(self, members: range, centre: Peak, peaks: Sequence[Peak]) -> Joint | None:
        """The most accurate grid that is found, trying other coordinates while it is poor."""
        best, unknowns = None, self.unknowns
        if len(members) == 1 and len(unknowns) == MOST_UNKNOWNS:
            unknowns = [self._with_likely_breaks(k, centre) for k in range(len(unknowns))]
        for ridge in self._guides(centre):
            # A batch on a poor straight grid is split, unless a cliff is to blame.
            if best and len(members) > 1 and not isinstance(ridge, Cliffs):
                break
            joint = self._in_coordinates(members, Coordinates.about(unknowns, centre, ridge), peaks)
            if joint and not (best and best.error <= joint.error):
                best = joint
            if not best or not POOR < best.error < np.inf:
                break
        return best

    def _with_likely_breaks(self, k: int, peak: Peak) -> Unknown:
        """An unknown without its breaks far from the peak, each of which would cost a panel."""
        unknown = self.unknowns[k]
        if not np.size(unknown.breaks):
            return unknown
        breaks = np.unique(floats(unknown.breaks))
        points = np.tile(peak.place, (len(breaks), 1))
        points[:, k] = unknown.stretch.to_u(breaks)
        logs = self._log_density_of_u(range(peak.member, peak.member + 1))(points)[:, 0]
        near = np.flatnonzero(ndimage.binary_dilation(logs > peak.log_height - 15))
        return replace(unknown, breaks=breaks[near])

    def _guides(self, centre: Peak) -> list[Ridge | None]:
        """What a grid might follow, most promising first. None stands for a straight grid."""
        smooth = [k for k, x in enumerate(self.unknowns) if x.smooth]
        if len(smooth) < 2:
            return [None]
        alone = self._log_density_of_u(range(centre.member, centre.member + 1))
        peak, last = replace(centre, member=0), smooth[-1]
        if ridge := find_ridge(alone, peak, smooth[1:]):
            return [ridge, None]
        around = peak.place + 3 * np.vstack([peak.basis.T, -peak.basis.T])
        if np.any(alone(around) == -np.inf):
            return [None, Cliffs(alone, peak, last, FIRST_EDGES[len(self.unknowns)][0])]
        return [None, *(Ridge(alone, peak, k) for k in smooth[1:])]

    def _in_coordinates(
        self, members: range, coordinates: Coordinates, peaks: Sequence[Peak]
    ) -> Joint | None:
        size = len(self.unknowns)
        most_points = min(self.most_points, MOST_HEIGHTS // len(members))
        longest = 2000 if size == 1 else 200
        axes = [coordinates.axis(k, peaks, longest, most_points) for k in range(size)]
        # A batch that starts over its budget is split, which one posterior can't be.
        allowed = most_points if len(members) > 1 else 3 * most_points
        if np.prod([float(len(axis)) for axis in axes]) > allowed:
            return None
        log_joint = self._log_joint(members)
        grid = coordinates.grid(log_joint, axes, TOLERANCE[size], most_points)
        return Joint(coordinates, grid, (len(members),) if self.batch else (), log_joint)


def _checked(solved: _Solved) -> Joint:
    if solved.impossible:
        raise ImpossibleDataError
    if solved.improper:
        raise ImproperError(
            "The posterior is improper: prior times likelihood has an infinite area, so there"
            " are no probabilities. Add data, or give every unknown a proper prior."
        )
    if solved.joint is None or not solved.joint.error < HOPELESS:
        raise UnresolvedError(
            "This posterior could not be computed accurately. It may be improper, have very many "
            "peaks, or lie along a thin curve because the data can't tell two unknowns apart. Try "
            "narrower priors, or write the model with fewer unknowns."
        )
    return solved.joint


def _can_share(peaks: Sequence[Peak], members: int) -> bool:
    """Whether peaks are alike enough for one grid, whose size grows as a power of their range."""
    size = len(peaks[0].place)
    if members == 1 or size == 1:
        return True
    apart = max(min(a.distance(b.place), b.distance(a.place)) for a in peaks for b in peaks)
    wider = max(np.linalg.norm(np.linalg.pinv(a.basis) @ b.basis, 2) for a in peaks for b in peaks)
    return bool(apart < 12 and wider < 8) if size == 2 else bool(apart < 4 and wider < 2.5)


def _shared_peak(peaks: Sequence[Peak]) -> Peak:
    """Where to centre a grid: on the sharpest peak, or between several that are alike."""
    sharpest = min(peaks, key=lambda peak: peak.log_mass - peak.log_height)
    middle = peaks[len(peaks) // 2]
    if np.any(middle.sds > 1.5 * sharpest.sds):
        return sharpest
    apart = max(middle.distance(peak.place) for peak in peaks)
    return replace(middle, basis=middle.basis * np.hypot(1, min(apart, 6) / 4))
