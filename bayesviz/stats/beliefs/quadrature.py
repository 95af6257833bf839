"""A posterior of one to three unknowns, from its log prior and log likelihood alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.distributions import Marginal
from bayesviz.stats.distributions.joint import Function, Joint
from bayesviz.stats.distributions.predictive import Sampling, predictive
from bayesviz.stats.distributions.stacked import end_to_end
from bayesviz.stats.errors import ImproperError, NoAnswerError
from bayesviz.stats.integration.coordinates import Coordinates, Unknown, log_density_at_u
from bayesviz.stats.integration.grid import Grid
from bayesviz.stats.integration.peaks import Peak, find_peaks
from bayesviz.stats.integration.ridge import find_ridge
from bayesviz.stats.numerics import Array, Flags, Numbers, Reading, quiet, remembered

__all__ = ["Quadrature", "Unknown", "UnresolvedError"]

MOST_UNKNOWNS = 3
# By the number of unknowns: the guesses for each, and the best of those that are climbed from.
GUESSES, STARTS = {1: 120, 2: 16, 3: 8}, {1: 12, 2: 5, 3: 4}
# By the number of unknowns: the error allowed in a panel, and the range of a grid's budget.
TOLERANCE = {1: 1e-9, 2: 3e-6, 3: 1e-4}
POINTS = {1: (2000, 200_000), 2: (10_000, 300_000), 3: (200_000, 1_000_000)}
# The budget, in points times rows of data, and in points times members of a batch.
MOST_TERMS, MOST_HEIGHTS = 60_000_000, 3_000_000
# A peak that is this much lighter than the heaviest, in logs, gets no edges of its own.
NEGLIGIBLE = 25
# With a larger error than this, not even one digit can be trusted.
HOPELESS = 0.02


class UnresolvedError(NoAnswerError):
    """The posterior is too intricate for the grid that its budget allows."""


class Quadrature:
    """Prior times likelihood, integrated on a grid that adapts to it and checks itself.

    Both functions take one array for each unknown, and give -inf or nan where a point is
    impossible. For a `batch` of one axis, the arrays have a last axis of length 1, which the
    results may widen. Its members share a grid where they can, so a likelihood is worked out
    once for all of a slider's stops. `rows` is the number of terms in the likelihood.
    """

    def __init__(
        self,
        log_prior: Function,
        log_likelihood: Function,
        unknowns: Sequence[Unknown],
        batch: tuple[int, ...] = (),
        rows: int = 1,
    ) -> None:
        if not 1 <= len(unknowns) <= MOST_UNKNOWNS or len(batch) > 1:
            raise ValueError(f"Give 1 to {MOST_UNKNOWNS} unknowns, and at most one batch axis.")
        self.log_prior, self.log_likelihood = log_prior, log_likelihood
        self.unknowns, self.batch, self.size = unknowns, batch, int(np.prod(batch))
        self.most_points = int(np.clip(MOST_TERMS / max(rows, 1), *POINTS[len(unknowns)]))

    @property
    def log_area(self) -> Reading:
        """The log of the integral: the evidence, if the prior is normalised."""
        return self._shaped([joint.grid.log_area for joint in self._usable()])

    @property
    def error(self) -> float:
        """How far a probability may be off, and the evidence in proportion."""
        return max(joint.error for joint in self._usable())

    @property
    def proper(self) -> Flags:
        return self._shaped([proper for _, proper in self._grids])

    @remembered
    def marginal(self, index: int) -> Marginal:
        return self._joined(lambda joint: joint.marginal(index))

    def derived(self, function: Function, whole: bool = False) -> Marginal:
        """The distribution of a function of the unknowns, which may take only `whole` values."""
        return self._joined(lambda joint: joint.derived(function, whole))

    def predictive(self, sampling: Sampling) -> Marginal:
        """The average of `sampling(*values)`, which is a batch of distributions."""
        return self._joined(lambda joint: predictive(joint, sampling))

    def draw(self, shape: tuple[int, ...], rng: RandomState) -> Array:
        """Points, in a shape that ends with the batch's, with a last axis for the unknowns."""
        size = int(np.prod(shape)) // self.size
        points = np.concatenate([joint.draw(size, rng) for joint in self._usable()], axis=1)
        return points.reshape(*shape, len(self.unknowns))

    def nodes(self) -> tuple[list[Array], Array]:
        """A flat array of values for each unknown, and their weights. It takes no batch."""
        joint = self._single()
        t, weights = joint.resampled({})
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
        modes, first = [], 0
        for joint in self._usable():
            members = first + np.arange(joint.grid.logs.shape[-1])
            modes.append(self._modes(joint, members))
            first = members[-1] + 1
        return np.concatenate(modes).reshape(*self.batch, -1)

    def _modes(self, joint: Joint, members: Array) -> Array:
        """Zoom in from each member's highest node."""
        coordinates, size = joint.coordinates, len(self.unknowns)
        on_grid, log_dx_dt = coordinates.place(*np.ix_(*joint.t))
        for stretch, u in zip(coordinates.stretches, on_grid, strict=True):
            log_dx_dt = log_dx_dt + stretch.log_dx_du(u)
        heights = joint.grid.logs - (log_dx_dt + np.zeros(joint.grid.logs.shape[:-1]))[..., None]
        best = np.unravel_index(
            heights.reshape(-1, len(members)).argmax(axis=0), heights.shape[:-1]
        )
        t = np.array([nodes[place] for nodes, place in zip(joint.t, best, strict=True)])
        steps = [[0.0] if unknown.whole else [0.0, -1, 1] for unknown in self.unknowns]
        moves = np.reshape(np.meshgrid(*steps), (size, -1, 1))
        stride, each = np.full(len(members), 0.1), np.arange(len(members))
        for _ in range(80):
            tried = t[:, None] + moves * stride
            values = [x.reshape(-1, 1) for x in coordinates.values_at(*tried)]
            logs = self._log_joint(*values).reshape(*tried.shape[1:], -1)[:, each, members]
            move = np.where(np.isnan(logs), -np.inf, logs).argmax(axis=0)
            t, stride = tried[:, move, each], np.where(move == 0, stride / 4, stride)
            if stride.max() < 1e-6:
                break
        values = np.transpose(coordinates.values_at(*t))
        # A density that rises all the way to an end has its mode on it.
        for k, (unknown, u) in enumerate(zip(self.unknowns, coordinates.place(*t)[0], strict=True)):
            if unknown.stretch.logarithmic:
                beyond = np.abs(u - coordinates.stretches[k].centre) > 15
                end = np.where(u > coordinates.stretches[k].centre, unknown.high, unknown.low)
                values[:, k] = np.where(beyond & np.isfinite(end), end, values[:, k])
        return values

    def _shaped(self, pieces: Sequence[Array]) -> Reading:
        return np.concatenate(pieces).reshape(self.batch)[()]

    def _joined(self, read: Callable[[Joint], Marginal]) -> Marginal:
        parts = [read(joint) for joint in self._usable()]
        return parts[0] if len(parts) == 1 else end_to_end(parts)

    def _single(self) -> Joint:
        if self.batch:
            raise ValueError("This takes one posterior, not a batch of them.")
        return self._usable()[0]

    def _usable(self) -> list[Joint]:
        if not np.all(self.proper):
            raise ImproperError(
                "The posterior is improper: prior times likelihood has an infinite area, so there"
                " are no probabilities. Add data, or give every unknown a proper prior."
            )
        joints = [joint for joint, _ in self._grids if joint]
        if len(joints) < len(self._grids) or not max(joint.error for joint in joints) < HOPELESS:
            raise UnresolvedError(
                "This posterior could not be computed accurately. It may be improper, have very"
                " many peaks, or lie along a thin curve because the data can't tell two unknowns"
                " apart. Try firmer priors, or write the model with fewer unknowns."
            )
        return joints

    def _log_joint(self, *columns: Array) -> Array:
        """A row for each point, and a column for each member of the batch."""
        values = columns if self.batch else [column[:, 0] for column in columns]
        logs = self.log_prior(*values) + self.log_likelihood(*values) + np.zeros(values[0].shape)
        return np.broadcast_to(logs.reshape(len(logs), -1), (len(logs), self.size))

    def _log_at_rows(self, points: Array) -> Array:
        return log_density_at_u(self._log_joint, self.unknowns, list(points.T))

    @cached_property
    @quiet
    def _grids(self) -> list[tuple[Joint | None, Array]]:
        return self._integrate(range(self.size), {})

    def _find_peaks(self, members: Sequence[int], known: dict[int, list[Peak]]) -> None:
        size, whole = len(self.unknowns), np.array([each.whole for each in self.unknowns])

        for guess, count in (Unknown.guesses, 1), (Unknown.remote_guesses, 1), (Unknown.guesses, 6):
            wanted = [member for member in members if not known.get(member)]
            if not wanted:
                return
            guesses = [guess(unknown, count * GUESSES[size]) for unknown in self.unknowns]
            for peak in find_peaks(self._log_at_rows, guesses, whole, wanted, STARTS[size]):
                peaks = known.setdefault(peak.member, [])
                if not peaks or peak.log_mass > peaks[0].log_mass - NEGLIGIBLE:
                    peaks.append(peak)
        if not all(known.get(member) for member in members):
            raise NoAnswerError(
                "The data are impossible under this prior, so there is no posterior."
                " Give some probability to values that could have produced them."
            )

    def _integrate(
        self, members: range, known: dict[int, list[Peak]]
    ) -> list[tuple[Joint | None, Array]]:
        """One grid for these members, or else grids for each half, with whether each is proper."""
        scouts = sorted({members[0], members[len(members) // 2], members[-1]})
        self._find_peaks(scouts, known)
        heaviest = [known[member][0] for member in scouts]
        endless = any(_is_endless(peak) for peak in heaviest)
        joint = None
        if not endless and _can_share(heaviest, len(members)):
            peaks = [peak for member in scouts for peak in known[member]]
            joint = self._on_one_grid(members, _shared_peak(heaviest), peaks)
        if len(members) == 1:
            return [(joint, joint.grid.beyond < 0.5 if joint else np.array([not endless]))]
        if joint and joint.error < max(100 * joint.grid.tolerance, 1e-4):
            return [(joint, np.ones(len(members), bool))]
        half = len(members) // 2
        return self._integrate(members[:half], known) + self._integrate(members[half:], known)

    def _on_one_grid(self, members: range, centre: Peak, peaks: Sequence[Peak]) -> Joint | None:
        size = len(self.unknowns)
        smooth = [k for k, x in enumerate(self.unknowns) if not x.whole and not np.size(x.breaks)]
        ridge = find_ridge(self._log_at_rows, centre, smooth[1:]) if len(smooth) > 1 else None
        coordinates = Coordinates.about(self.unknowns, centre, ridge)
        most_points = min(self.most_points, MOST_HEIGHTS // len(members))
        longest = 2000 if size == 1 else 200
        axes = [coordinates.axis(k, peaks, longest, most_points) for k in range(size)]
        if np.prod([float(len(axis)) for axis in axes]) > most_points * (1 + (len(members) == 1)):
            return None
        columns = slice(members.start, members.stop)

        def log_height(*t: Array) -> Array:
            u, log_volume = coordinates.place(*t)
            logs = log_density_at_u(lambda *x: self._log_joint(*x)[:, columns], self.unknowns, u)
            return logs + np.reshape(log_volume, (-1, 1))

        grid = Grid(log_height, axes, TOLERANCE[size], most_points)
        return Joint(coordinates, grid, (len(members),) if self.batch else ())


def _is_endless(peak: Peak) -> bool:
    """Whether the search found a ridge or a plateau whose only end is that of the floats."""
    shape = peak.basis / peak.sds[:, None]
    return bool(peak.sds.max() > 1e45 or not np.linalg.cond(shape) < 1e13)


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
