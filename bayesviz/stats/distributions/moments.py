"""The mean and variance of a function of the unknowns, which may be infinite."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesviz.stats.distributions.joint import WEIGHTLESS, Joint, OfUnknowns
from bayesviz.stats.distributions.tables import EXTREME, stretch_for
from bayesviz.stats.errors import NoAnswerError
from bayesviz.stats.integration.coordinates import has_level_tail
from bayesviz.stats.integration.stretch import Stretch
from bayesviz.stats.numerics import Array, Indices, Mask, Reading, floats, quiet, remembered

# A grid is not refined for nodes that are lighter than this.
FAINT = 1e-12


@dataclass(frozen=True, eq=False)
class GridMoments:
    """Sums over the nodes of a grid, where those can be trusted.

    A grid is fitted to the density. If a moment rests on nodes that hardly count for the density,
    the function times the density is integrated on a grid of its own. Values of nan are left out.
    """

    joint: Joint
    function: OfUnknowns
    # That of the distribution's probabilities. A moment that is far less accurate is refused.
    error: float

    @remembered
    @quiet
    def mean(self) -> Reading:
        values, weights, _ = self._nodes
        # Measured from a likely value, values near 1e9 keep their last digits.
        likely = np.nan_to_num(values[weights.argmax(axis=0)], posinf=0, neginf=0)
        offset, doubtful = self._sum(likely, 1)
        mean = likely + offset
        if doubtful.any():
            # With t = asinh((x − centre) / scale), each tail is the mean of a smooth exponential.
            stretch = self._stretch(doubtful)
            upper = self._integrated(lambda *at: stretch.to_t(self.function(*at)), 1, doubtful)
            lower = self._integrated(lambda *at: -stretch.to_t(self.function(*at)), 1, doubtful)
            upper, lower = (np.exp(logs + np.log(stretch.scale / 2)) for logs in (upper, lower))
            mean[doubtful] = stretch.centre + (upper - lower)
        return self.joint.shaped(mean)[()]

    @remembered
    @quiet
    def var(self) -> Reading:
        mean = np.ravel(self.mean())
        var, doubtful = self._sum(mean, 2)
        doubtful &= np.isfinite(mean)
        if doubtful.any():
            stretch = self._stretch(doubtful)

            def log_distance(*at: Array) -> Array:
                return np.log(np.hypot(stretch.scale, self.function(*at) - stretch.centre))

            squares = np.exp(self._integrated(log_distance, 2, doubtful))
            var[doubtful] = squares - stretch.scale**2 - (mean[doubtful] - stretch.centre) ** 2
        return self.joint.shaped(np.where(np.isfinite(mean), var, np.abs(mean)))[()]

    @property
    def _is_smooth(self) -> bool:
        return True

    @cached_property
    def _nodes(self) -> tuple[Array, Array, Mask]:
        """The values, a row of weights for each, and which of them are past the floats."""
        joint = self.joint
        values = np.array(floats(self.function(*joint.values)), ndmin=len(joint.t))
        # The function may not depend on every axis.
        others = tuple(k for k, size in enumerate(values.shape) if size == 1)
        weights = joint.grid.weights.sum(axis=others).reshape(values.size, -1)
        past_floats = joint.past_floats(self.function).any(axis=others).reshape(-1, 1)
        kept = (weights.max(axis=1) > WEIGHTLESS) & ~np.isnan(values.ravel())
        weights = weights[kept] / weights[kept].sum(axis=0)
        return values.ravel()[kept], weights, past_floats[kept]

    def _sum(self, centre: Array, power: int) -> tuple[Array, Mask]:
        """For each member, the mean of (value − centre) ** power, and whether it is in doubt."""
        values, weights, past_floats = self._nodes
        terms = (values[:, None] - centre) ** power * weights
        total, sizes = terms.sum(axis=0), np.abs(terms)
        unsure = past_floats | (weights < np.maximum(FAINT, 100 * self.joint.grid.beyond))
        share = sizes.sum(axis=0, where=unsure) / sizes.sum(axis=0)
        share += weights.sum(axis=0, where=past_floats)
        return total, np.isfinite(total) & (share > max(10 * self.joint.grid.tolerance, 1e-6))

    def _stretch(self, members: Mask) -> Stretch:
        """A centre and a scale that are typical of these members."""
        values, weights, past_floats = self._nodes
        usable = np.isfinite(values) & ~past_floats[:, 0]
        values, weights = values[usable], weights[usable][:, members].mean(axis=1)
        stretch = stretch_for(values, weights, (-np.inf, np.inf))
        # The scale is subtracted again, so it must not be far larger than the answer.
        mean_distance = np.abs(values - stretch.centre) @ weights
        return replace(stretch, scale=min(stretch.scale, 2 * mean_distance) or 1.0)

    def _integrated(self, log_size: OfUnknowns, power: int, chosen: Mask) -> Array:
        """For the chosen members, the log of the mean of exp(log_size) ** power."""
        joint, coordinates = self.joint, self.joint.coordinates

        def log_product(members: Indices) -> Callable[..., Array]:
            return lambda *at: joint.log_density(*at)[:, members] + power * log_size(*at)

        def log_means(members: Indices) -> Array:
            tolerance = 10 * joint.grid.tolerance
            grid = coordinates.grid(
                log_product(members), joint.grid.axes, tolerance, 2 * joint.grid.most_points
            )
            # Values that overflow are left out, which matters if much of the area is beside them.
            farther = joint.on_mesh(log_size, [1.01 * axis.nodes for axis in grid.axes])
            overflow = grid.weights[farther == np.inf].sum(axis=0)
            # The total of a smooth function has twice the digits that a part of it has.
            error = overflow + grid.beyond + (grid.error**2 if self._is_smooth else grid.error)
            logs = grid.log_area - joint.grid.log_area[members]
            accurate = error < max(5 * self.error, tolerance, 1e-4)
            # An area that is already huge where the floats give out is taken to be infinite.
            if np.all(accurate | (logs > np.log(EXTREME))):
                return np.where(accurate, logs, np.inf)
            if len(members) > 1:
                return np.concatenate([log_means(half) for half in np.array_split(members, 2)])
            raise NoAnswerError(
                "A mean or an sd here could not be computed accurately, because it depends on very"
                " rare and very large values. It may be infinite."
            )

        members = np.flatnonzero(chosen)
        finite = ~has_level_tail(log_product(members), coordinates.unknowns, coordinates.peak)
        logs = np.full(len(members), np.inf)
        if finite.any():
            logs[finite] = log_means(members[finite])
        return logs
