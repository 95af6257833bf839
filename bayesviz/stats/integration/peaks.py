"""Finding a density's peaks, and how wide each is in every direction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations, product

import numpy as np
from scipy import ndimage

from bayesviz.stats.numerics import Array, Indices, Mask, quiet

MOST_STEPS, MOST_STARTS = 60, 8
# The power of the likelihood in a density that has more data.
MORE_DATA = 100
# Multiples of Newton's step that are tried, because the density may be far from normal.
STRIDES = np.array([1 / 64, 1 / 8, 0.4, 1, 2.5, 8, 64])

# From rows of points to a row for each, with a column for each density of a batch.
LogDensity = Callable[[Array], Array]


@dataclass(frozen=True, eq=False)
class Peak:
    """A normal approximation: `place + basis @ z`, for standard normal z."""

    member: int
    place: Array
    basis: Array
    log_height: float

    @property
    def sds(self) -> Array:
        return np.linalg.norm(self.basis, axis=1)

    @property
    def log_mass(self) -> float:
        return self.log_height + float(np.linalg.slogdet(self.basis)[1])

    def distance(self, place: Array) -> float:
        """In standard deviations."""
        return float(np.linalg.norm(np.linalg.lstsq(self.basis, place - self.place, rcond=0)[0]))


@quiet
def find_peaks(
    log_density: LogDensity,
    guesses: Sequence[Array],
    lines: Sequence[Array],
    whole: Mask,
    stepped: Mask,
    members: Sequence[int],
) -> list[Peak]:
    """The distinct peaks of these members of a batch, heaviest first.

    Every combination of the sorted `guesses` is tried, and the most promising are climbed from.
    `log_density` gives each member's column, and then each one's again with far more data. The
    peaks of those are climbed from too, as the prior's slope can hide a narrow peak from any scan.
    With several unknowns, more are sought on `lines` through each member's highest peak.
    A member that is zero at every guess has no peak. `stepped` marks the unknowns in which the
    density jumps, as it does in `whole` ones.
    """
    mesh = np.stack(np.meshgrid(*guesses, indexing="ij"), axis=-1)
    gaps = [np.gradient(each) if len(each) > 1 else np.ones(1) for each in guesses]
    spacing = np.stack(np.meshgrid(*gaps, indexing="ij"), axis=-1).reshape(-1, len(guesses))
    points = mesh.reshape(-1, len(guesses))
    logs = log_density(points)
    size = logs.shape[1] // 2
    columns = [*members, *(member + size for member in members)]
    chosen = [_starts(logs[:, column].reshape(mesh.shape[:-1])) for column in columns]
    rows, column = np.concatenate(chosen), np.repeat(columns, [len(each) for each in chosen])
    found = _distinct(_climb(log_density, points[rows], spacing[rows] / 2, column, whole, stepped))
    peaks = [peak for peak in found if peak.member < size]
    starts = []
    for peak in {peak.member: peak for peak in reversed(peaks)}.values():
        starts += [(x, peak.sds, peak.member) for x in _other_starts(log_density, peak, lines)]
        for fit in found:
            if fit.member == peak.member + size and _may_matter(log_density, fit, peak):
                starts.append((fit.place, fit.sds * MORE_DATA**0.5, peak.member))
    others = [
        (place, widths, member)
        for place, widths, member in starts
        if all(known.distance(place) > 3 for known in peaks if known.member == member)
    ]
    if others:
        places, widths, member = map(np.array, zip(*others, strict=True))
        peaks = _distinct(peaks + _climb(log_density, places, widths, member, whole, stepped))
    return sorted(peaks, key=lambda peak: -peak.log_mass)


def _may_matter(log_density: LogDensity, fit: Peak, peak: Peak) -> bool:
    """More data can also lead down an empty funnel, in which an sd goes to 0."""
    log_height = log_density(fit.place[None])[0, peak.member]
    widened = Peak(peak.member, fit.place, fit.basis * MORE_DATA**0.5, log_height)
    return widened.log_mass > peak.log_mass - 15


def _distinct(peaks: Sequence[Peak]) -> list[Peak]:
    """Highest first, without any that lies on a higher one."""
    distinct: list[Peak] = []
    for peak in sorted(peaks, key=lambda peak: -peak.log_height):
        if all(other.distance(peak.place) > 2 for other in distinct if other.member == peak.member):
            distinct.append(peak)
    return distinct


def _starts(logs: Array) -> Indices:
    """The highest of the entries that no neighbour beats, as places in the flattened array."""
    order = np.argsort(-logs, axis=None, kind="stable")
    order = order[logs.ravel()[order] > -np.inf]
    neighbours = ndimage.generate_binary_structure(logs.ndim, 1)
    is_peak = logs == ndimage.maximum_filter(logs, footprint=neighbours, mode="nearest")
    return order[is_peak.ravel()[order]][:MOST_STARTS]


def _other_starts(log_density: LogDensity, peak: Peak, lines: Sequence[Array]) -> list[Array]:
    """Promising places on straight lines through a peak, and among its mirror images."""
    if len(lines) == 1:
        return []
    scans = []
    for k, line in enumerate(lines):
        scans.append(np.tile(peak.place, (len(line), 1)))
        scans[-1][:, k] = line
    # The peak's own axes may slant, and a twin often lies along one of them.
    for direction in np.linalg.svd(peak.basis / peak.sds[:, None])[0].T:
        scans.append(peak.place + np.outer(np.sinh(np.linspace(-9, 9, 60)), direction * peak.sds))
    # A model is often unchanged when unknowns change their signs or swap their parts.
    signs = np.array(list(product([1, -1], repeat=len(lines))))
    images = np.concatenate([signs * order for order in permutations(peak.place)])
    logs = log_density(np.concatenate([*scans, images]))[:, peak.member]
    *on_scans, at_images = np.split(logs, np.cumsum([len(scan) for scan in scans]))
    starts = list(images[at_images > peak.log_height - 30])
    for scan, heights in zip(scans, on_scans, strict=True):
        starts += list(scan[_starts(heights)[:4]])
    return starts


def _climb(
    log_density: LogDensity,
    places: Array,
    widths: Array,
    member: Indices,
    whole: Mask,
    stepped: Mask,
) -> list[Peak]:
    """Newton's method from each place at once, in coordinates that it rescales as it goes."""
    if not len(places):
        return []
    size = places.shape[1]
    unit = np.eye(size)
    pairs = [unit[i] + unit[j] for i, j in combinations(range(size), 2)]
    forward = np.array([*unit, *pairs])
    stencil = np.concatenate([forward, -forward])

    def read(points: Array, rows: Indices) -> Array:
        logs = log_density(np.where(whole, np.round(points), points).reshape(-1, size))
        return logs.reshape(*points.shape[:2], -1)[np.arange(len(rows)), :, member[rows]]

    places, rows = places.copy(), np.arange(len(places))
    bases = np.where(whole, np.maximum(widths, 1), widths)[:, :, None] * unit
    heights = read(places[:, None], rows)[:, 0]
    for _ in range(MOST_STEPS):
        here, height, basis = places[rows, None], heights[rows, None], bases[rows]
        # Far from a peak the logs are huge, and small steps would be lost in their rounding.
        reach = np.sqrt(np.maximum(1e-10 * np.abs(height), 1))[:, :, None]
        around = here + reach * stencil @ basis.mT
        nearby = read(around, rows)
        slope, curvature, at_edge = _derivatives(nearby - height, stepped)
        sizes, directions = np.linalg.eigh(curvature / reach**2)
        sizes = np.maximum(np.abs(sizes), 1 / 64)[:, None]
        step = (slope[:, None] / reach) @ directions / sizes @ directions.mT
        ahead = here + (STRIDES[:, None] * step) @ basis.mT
        tried = np.concatenate([here, around, ahead], axis=1)
        logs = np.concatenate([height, nearby, read(ahead, rows)], axis=1)
        best = np.arange(len(rows)), logs.argmax(axis=1)
        places[rows], heights[rows] = (
            np.where(whole, np.round(tried[best]), tried[best]),
            logs[best],
        )

        rescaled = basis @ (directions / np.sqrt(np.minimum(sizes, 1e3))) @ directions.mT
        lengths = np.linalg.norm(rescaled, axis=2)
        upright = np.where(whole, np.maximum(lengths, 1), lengths)[:, :, None] * unit
        bases[rows] = np.where(at_edge[:, None, None] | stepped[:, None], upright, rescaled)
        change = np.linalg.svdvals(np.linalg.pinv(basis, rcond=1e-30) @ bases[rows])
        settled = (logs[best] - height[:, 0] < 0.05) & np.all(abs(np.log(change)) < 0.3, axis=1)
        # A start that has met a higher one has nothing new to find.
        gaps = (places[rows, None] - places) @ np.linalg.pinv(bases[rows]).mT
        met = (np.linalg.norm(gaps, axis=2) < 1) & (member[rows, None] == member)
        beaten = np.any(met & (heights > heights[rows, None]) & (sizes.max(axis=2) < 4), axis=1)
        heights[rows[beaten]] = -np.inf
        rows = rows[~settled & ~beaten & (lengths.max(axis=1) < 1e100)]
        if not len(rows):
            break
    found = zip(member.tolist(), places, bases, heights.tolist(), strict=True)
    return [Peak(*each) for each in found if each[-1] > -np.inf]


def _derivatives(rises: Array, stepped: Mask) -> tuple[Array, Array, Mask]:
    """Slopes and downward curvatures from the stencil, and whether it met impossible points."""
    size = len(stepped)
    at_edge = np.any(rises == -np.inf, axis=1)
    forward, back = np.split(np.maximum(rises, -1e100), 2, axis=1)
    # Beside a hard edge, the width is that of the side which is possible.
    blocked, blocked_back = np.split(rises == -np.inf, 2, axis=1)
    forward, back = np.where(blocked, back, forward), np.where(blocked_back, forward, back)
    bends = np.where(blocked & blocked_back, 16, -(forward + back))
    curvature = bends[:, :size, None] * np.eye(size)
    for pair, (i, j) in enumerate(combinations(range(size), 2), size):
        if not (stepped[i] or stepped[j]):
            # One steep direction would swamp the others, so a cross term keeps within theirs.
            most = np.sqrt(np.abs(bends[:, i] * bends[:, j]))
            cross = np.clip((bends[:, pair] - bends[:, i] - bends[:, j]) / 2, -most, most)
            curvature[:, i, j] = curvature[:, j, i] = np.where(at_edge, 0, cross)
    return (forward - back)[:, :size] / 2, curvature, at_edge
