"""Following a thin ridge that bends, or a slanting cliff, which no straight grid can resolve."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesviz.stats.integration.peaks import LogDensity, Peak
from bayesviz.stats.numerics import Array, Mask, quiet

# Four standard deviations from its peak, the log of a normal density has fallen by 8.
SDS, STRAIGHT, BENT = 4, 20, 50


@dataclass(frozen=True, eq=False)
class Ridge:
    """The crest and width of one unknown's density, given the unknowns before it."""

    log_density: LogDensity
    peak: Peak
    index: int

    @quiet
    def __call__(self, earlier: Sequence[Array]) -> tuple[Array, Array]:
        given = np.stack(np.broadcast_arrays(*earlier), axis=-1)
        rows = given.reshape(-1, self.index)
        # A grid's points come line by line, and each line needs one search.
        is_new = np.append(True, np.any(rows[1:] != rows[:-1], axis=1))
        points = np.tile(self.peak.place, (int(is_new.sum()), 1))
        points[:, : self.index] = rows[is_new]
        line = (np.cumsum(is_new) - 1).reshape(given.shape[:-1])
        crest, width = self.crest(points)
        return crest[line], width[line]

    def crest(self, points: Array) -> tuple[Array, Array]:
        """Newton's method along the line through each point."""
        crest = points[:, self.index].copy()
        width = np.full(
            len(points), 1 / np.linalg.norm(np.linalg.inv(self.peak.basis)[:, self.index])
        )
        rows = np.arange(len(points))
        last, last_height = crest.copy(), np.full(len(points), -np.inf)
        for _ in range(60):
            tried = np.repeat(points[None, rows], 3, axis=0)
            tried[..., self.index] = crest[rows] + np.array([[-1], [0], [1]]) * width[rows]
            logs = self.log_density(tried.reshape(-1, points.shape[1]))[:, self.peak.member]
            left, middle, right = logs.reshape(3, -1)
            # A step across a straight slope can land far down the other side. Half is taken back.
            overshot = middle < last_height[rows] - 1
            back = rows[overshot]
            crest[back] = crest[back] / 2 + last[back] / 2
            bend = np.maximum(2 * middle - left - right, 1 / 4)
            step = (right - left) / 2 / bend
            usable = np.isfinite(step + bend) & ~overshot
            rows, step, bend = rows[usable], step[usable], bend[usable]
            last[rows], last_height[rows] = crest[rows], middle[usable]
            crest[rows] += step * width[rows]
            width[rows] /= np.sqrt(np.minimum(bend, 100))
            rows = np.union1d(rows[np.abs(step) + np.abs(bend - 1) > 1e-5], back)
            if not len(rows):
                break
        return crest, width


@dataclass(frozen=True, eq=False)
class Cliffs(Ridge):
    """A centre and width that put the ends of the possible values on edges of the grid."""

    # The grid's first edges, in widths from its centre.
    edge: float

    def crest(self, points: Array) -> tuple[Array, Array]:
        centre, sd = self.peak.place[self.index], self.peak.sds[self.index]
        offsets = sd * np.sinh(np.linspace(-5, 5, 61))[:, None]

        def is_possible(values: Array) -> Mask:
            tried = np.repeat(points[None], len(values), axis=0)
            tried[..., self.index] = values
            logs = self.log_density(tried.reshape(-1, points.shape[1]))[:, self.peak.member]
            return logs.reshape(len(values), -1) > -np.inf

        possible = is_possible(centre + offsets)
        rows = np.array([possible.argmax(axis=0), len(offsets) - 1 - possible[::-1].argmax(axis=0)])
        beyond = np.clip(rows + np.array([[-1], [1]]), 0, len(offsets) - 1)
        inside, outside = centre + offsets[rows, 0], centre + offsets[beyond, 0]
        for _ in range(40):
            middle = inside / 2 + outside / 2
            found = is_possible(middle)
            inside, outside = np.where(found, middle, inside), np.where(found, outside, middle)
        (low, high), (has_low, has_high) = inside, rows != beyond
        low = np.where(has_low, low, np.where(has_high, high - SDS * sd, centre - SDS * sd / 2))
        high = np.where(has_high, high, low + SDS * sd)
        return low / 2 + high / 2, (high - low) / 2 / self.edge


@quiet
def find_ridge(log_density: LogDensity, peak: Peak, candidates: Sequence[int]) -> Ridge | None:
    """A ridge in one of these unknowns, if the density falls away from a straight line."""
    directions, lengths, _ = np.linalg.svd(peak.basis / peak.sds[:, None])
    longest = directions[:, 0] * lengths[0] * peak.sds
    ends = peak.place + np.outer([-SDS, SDS], longest)

    def fall(points: Array) -> float:
        return float(peak.log_height - log_density(points)[:, peak.member].max())

    if not BENT < fall(ends) < np.inf:
        return None
    for index in reversed(candidates):
        ridge, moved = Ridge(log_density, peak, index), ends.copy()
        moved[:, index] = ridge.crest(ends)[0]
        if fall(moved) < STRAIGHT:
            return ridge
    return None
