"""The unknowns of a posterior, and the coordinates in which a grid for them is laid out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.stats.integration.grid import AdaptiveGrid, GridAxis
from bayesviz.stats.integration.peaks import Peak
from bayesviz.stats.integration.ridge import Ridge
from bayesviz.stats.integration.stretch import Stretch, log_density_of_u
from bayesviz.stats.numerics import Array, Mask, Numbers, floats, quiet

# A grid's first edges, in standard deviations from the peak, by the number of unknowns.
FIRST_EDGES: dict[int, list[float]] = {
    1: [1, 2, 3, 4.5, 6.5, 10, 20, 200],
    2: [2, 4, 7, 80],
    3: [2.6, 5.4, 40],
}
# An axis is sheared along a ridge that is narrower than this share of the whole spread.
THIN = 0.5


@dataclass(frozen=True, eq=False)
class Unknown:
    """A parameter to integrate over. The density may be zero on part of [low, high].

    `hints` are values to start the search from, such as quantiles of its prior and of the data.
    `breaks` are values at which the density is known to jump or bend.
    """

    name: str
    low: float = -np.inf
    high: float = np.inf
    whole: bool = False
    hints: ArrayLike = ()
    breaks: ArrayLike = ()

    @property
    def stretch(self) -> Stretch:
        return Stretch() if self.whole else Stretch(self.low, self.high)

    @property
    def smooth(self) -> bool:
        return not self.whole and not np.size(self.breaks)

    @quiet
    def guesses(self, size: int) -> Array:
        """About so many values of u, spread as the hints are and somewhat past them."""
        hints = floats(self.hints).ravel()
        if self.whole:
            hints = np.append(hints, [self.low, self.high])
        u = self.stretch.to_u(hints)
        u = np.unique(u[np.abs(u) < 1e100])
        if len(u) < 3:
            u = np.union1d(u, np.array([-20, -3, 0, 3, 20]) + (u[0] if len(u) else 0))
        spread = np.interp(np.linspace(0, len(u) - 1, size), np.arange(len(u)), u)
        if size > 2 * len(u) and np.isfinite(self.high - self.low):
            # Hints that crowd toward the ends would leave the middle of a range thinly tried.
            even = np.linspace(self.low, self.high, size // 2 + 2)[1:-1]
            spread = np.append(spread[::2], self.stretch.to_u(even))
        return self._allowed(np.append(spread, u) if len(u) <= size // 2 else spread)

    def remote_guesses(self, size: int) -> Array:
        """Values of u of every size, for a density that is zero near all the hints."""
        sizes = np.geomspace(0.1, 120 if self.stretch.logarithmic else 1e50, size)
        return self._allowed(np.concatenate([-sizes, sizes, self.guesses(size)]))

    def _allowed(self, u: Array) -> Array:
        return np.unique(np.clip(np.round(u), self.low, self.high) if self.whole else u)


def log_density_at_u(
    log_density: Callable[..., Array], unknowns: Sequence[Unknown], u: Sequence[Array]
) -> Array:
    """A row for each point, and a column for each density of the batch."""
    logs = log_density_of_u(
        log_density, [unknown.stretch for unknown in unknowns], [v[:, None] for v in u]
    )
    for unknown, v in zip(unknowns, u, strict=True):
        if unknown.whole:
            logs[(v < unknown.low) | (v > unknown.high)] = -np.inf
    return logs


def has_level_tail(
    log_density: Callable[..., Array], unknowns: Sequence[Unknown], peak: Peak
) -> Mask:
    """Whether each density stops falling far out, which makes it improper however low it is.

    It is read along the line from 0 through the peak, and along rays on which each unknown stays
    put or grows as a power of the others, as a mean does with its sd or its variance.
    """
    whole = np.array([each.whole for each in unknowns])
    in_logs = np.array([each.stretch.logarithmic for each in unknowns])
    # Uneven steps keep off lines of no width, such as that on which two unknowns are equal.
    uneven = 1 / np.sqrt([47, 53, 59][: len(whole)])
    start = peak.place + np.where(whole, 0, uneven * peak.sds)
    rates = np.array(list(product([-1, -0.5, 0, 0.5, 1], repeat=len(whole))))
    outward = np.where(whole | in_logs, 0, start)
    units = np.vstack([np.sign(rates) * uneven * peak.sds, outward])
    rates = np.vstack([rates, outward != 0])
    # A whole unknown doesn't grow, but is tried at the values near the peak.
    log_sizes = np.multiply.outer([100, 150, 200], np.where(whole, 0, rates))
    steps = np.where(in_logs, log_sizes, units * np.exp(np.abs(log_sizes)))
    # An unknown that stays put is also tried well to both sides, as it may set a tail's power.
    sides = np.multiply.outer([0, -6, 6], np.where(whole | (rates != 0), 0, peak.sds))[:, None]
    points = start + sides + np.where(whole, 2 * rates, steps)
    logs = log_density_at_u(log_density, unknowns, list(points.reshape(-1, len(whole)).T))
    # A density like 1/x is level on the scale of log x.
    log_volumes = np.abs(log_sizes).sum(axis=-1, where=~in_logs, keepdims=True)
    near, middle, far = np.moveaxis(logs.reshape(*points.shape[:3], -1) + log_volumes, 1, 0)
    # One that curves downward may yet turn and fall, as a wide log-normal does.
    noise = 1e-9 + 1e-13 * np.abs(near)
    level = (far - middle > -noise) & (far - middle > middle - near - 1000 * noise)
    level &= noise < 0.01
    return level[:, log_sizes[0].any(axis=1)].any(axis=(0, 1))


@dataclass(frozen=True, eq=False)
class Coordinates:
    """Each unknown is stretched about a peak, and sheared along a ridge by those before it.

    A whole unknown is its own coordinate.
    """

    unknowns: Sequence[Unknown]
    peak: Peak
    stretches: Sequence[Stretch]
    # Row k holds how far unknown k's centre moves with each earlier unknown.
    shear: Array
    # Where a ridge bends, it gives one unknown's centre and scale in place of the shear.
    ridge: Ridge | None = None

    @classmethod
    def about(cls, unknowns: Sequence[Unknown], peak: Peak, ridge: Ridge | None) -> "Coordinates":
        size, sds = len(unknowns), peak.sds
        smooth = [k for k, x in enumerate(unknowns) if not x.whole]
        shear, scales = np.zeros((size, size)), sds.copy()
        for place, k in enumerate(smooth):
            earlier = smooth[:place]
            if earlier and unknowns[k].smooth:
                # The regression of this unknown on the earlier ones, under the approximation.
                rows = peak.basis[earlier] / sds[earlier, None]
                slopes = np.linalg.lstsq(rows.T, peak.basis[k], rcond=0)[0]
                left = float(np.linalg.norm(peak.basis[k] - slopes @ rows))
                if left < THIN * sds[k]:
                    shear[k, earlier], scales[k] = slopes / sds[earlier], left
        stretches = [
            replace(unknown.stretch, centre=centre, scale=2 * scale)
            for unknown, centre, scale in zip(unknowns, peak.place, scales, strict=True)
        ]
        return cls(unknowns, peak, stretches, shear, ridge)

    def is_upright(self, k: int) -> bool:
        """Whether an unknown depends on its own coordinate alone."""
        return not self.shear[k].any() and not (self.ridge and self.ridge.index == k)

    def _given(self, k: int, u: Sequence[Array]) -> Stretch:
        """One unknown's stretch, given u for those before it."""
        if self.ridge and self.ridge.index == k:
            crest, width = self.ridge(u[:k])
            return replace(self.stretches[k], centre=crest, scale=2 * width)
        moves = np.flatnonzero(self.shear[k]).tolist()
        shift = sum(self.shear[k, j] * (u[j] - self.stretches[j].centre) for j in moves)
        return replace(self.stretches[k], centre=self.stretches[k].centre + shift)

    @quiet
    def place(self, *t: Array) -> tuple[list[Array], Numbers]:
        """u for each unknown, and the log of the volume in u for each unit of volume in t."""
        u: list[Array] = []
        log_volume: Numbers = 0.0
        for k, unknown in enumerate(self.unknowns):
            if unknown.whole:
                u.append(t[k])
            else:
                stretch = self._given(k, u)
                u.append(stretch.u_at(t[k]))
                log_volume = log_volume + stretch.log_du_dt(t[k])
        return u, log_volume

    def values_at(self, *t: Array, margin: float = 0) -> list[Array]:
        """The unknowns' own values, kept a `margin` in u inside the last that floats can tell."""
        values = []
        for stretch, u in zip(self.stretches, self.place(*t)[0], strict=True):
            first, last = stretch.computable
            values.append(stretch.from_u(np.clip(u, first + margin, last - margin)))
        return values

    def grid(
        self,
        log_density: Callable[..., Array],
        axes: Sequence[GridAxis],
        tolerance: float,
        most_points: int,
    ) -> AdaptiveGrid:
        """A grid for a density of the unknowns, refined from these axes."""

        def log_height(*t: Array) -> Array:
            u, log_volume = self.place(*t)
            return log_density_at_u(log_density, self.unknowns, u) + np.reshape(log_volume, (-1, 1))

        return AdaptiveGrid(log_height, axes, tolerance, most_points)

    @quiet
    def axis(self, k: int, peaks: Sequence[Peak], longest: int, most: int) -> GridAxis:
        """A first axis for one unknown, which has nodes on every one of these peaks.

        Whole numbers are all listed if there are fewer than `longest`, and never many past `most`.
        """
        unknown, stretch = self.unknowns[k], self.stretches[k]
        if unknown.whole:
            low = max(min(peak.place[k] - 6 * peak.sds[k] - 4 for peak in peaks), unknown.low)
            high = min(max(peak.place[k] + 6 * peak.sds[k] + 4 for peak in peaks), unknown.high)
            if unknown.high - unknown.low < longest:
                low, high = unknown.low, unknown.high
            high = min(high, low + 3 * most)
            return GridAxis.of_counts(np.ceil(low), np.floor(high), (unknown.low, unknown.high))
        half = np.arcsinh(np.array(FIRST_EDGES[len(self.unknowns)]) / 2)
        edges = np.concatenate([-half[::-1], [0], half])
        for peak in peaks:
            around = list(peak.place[:, None] + 3 * np.hstack([-peak.basis, peak.basis]))
            t = self._given(k, around).t_at(around[k])
            inside = np.count_nonzero((edges > t.min()) & (edges < t.max()))
            gaps = np.diff(edges, prepend=-np.inf, append=np.inf)
            if inside < 2 and np.ptp(t) < gaps[np.searchsorted(edges, t.mean())]:
                edges = np.union1d(
                    edges, t.min() + np.ptp(t) * np.array([-0.5, 0.1, 0.5, 0.9, 1.5])
                )
        reach = float(stretch.reach)
        edges = np.union1d(edges, stretch.to_t(floats(unknown.breaks)))
        # Where u is itself a log, a short step in t already goes very far.
        step = 1.2 if stretch.logarithmic else np.inf
        return GridAxis(edges[np.abs(edges) <= reach], (-reach, reach), longest_step=step)
