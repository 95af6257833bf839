"""Following a thin ridge that bends, which no straight grid can resolve."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesviz.stats.integration.peaks import LogDensity, Peak
from bayesviz.stats.numerics import Array, quiet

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
        points = np.tile(self.peak.place, (np.count_nonzero(is_new), 1))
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
        for _ in range(30):
            tried = np.repeat(points[None, rows], 3, axis=0)
            tried[..., self.index] = crest[rows] + np.array([[-1], [0], [1]]) * width[rows]
            logs = self.log_density(tried.reshape(-1, points.shape[1]))[:, self.peak.member]
            left, middle, right = logs.reshape(3, -1)
            bend = np.maximum(2 * middle - left - right, 1 / 4)
            step = (right - left) / 2 / bend
            usable = np.isfinite(step + bend)
            rows, step, bend = rows[usable], step[usable], bend[usable]
            crest[rows] += step * width[rows]
            width[rows] /= np.sqrt(np.minimum(bend, 100))
            rows = rows[np.abs(step) + np.abs(bend - 1) > 1e-5]
            if not len(rows):
                break
        return crest, width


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
