"""Modes and highest-probability regions of counts, without listing billions of them."""

from collections.abc import Callable

import numpy as np

from bayesviz.stats.distributions.readable import Piece, Readable
from bayesviz.stats.numerics import Array, Flags, quiet

TIE = 1e-10
FEW_COUNTS = 500
LARGEST_WHOLE = 2.0**53


class _Cells:
    """Runs of counts, each from one edge up to just before the next."""

    def __init__(self, distribution: Readable) -> None:
        self.distribution = distribution
        low, high = np.minimum(
            [distribution.ppf(1e-12), distribution.isf(1e-12)], LARGEST_WHOLE - 1
        )
        if high - low < FEW_COUNTS:
            inner = np.arange(low, high + 1)
        else:
            steps = np.geomspace(1, high - low, 32)
            inner = np.concatenate([distribution.outline(96), low + steps, high + 1 - steps])
        self.edges = np.unique(np.clip(np.append(np.floor(inner), [low, high + 1]), low, high + 1))
        self._known: dict[str, dict[float, float]] = {"cdf": {}, "logpmf": {}}

    def _read(self, method: str, x: Array) -> Array:
        known = self._known[method]
        if new := [count for count in x if count not in known]:
            known.update(zip(new, getattr(self.distribution, method)(new), strict=True))
        return np.array([known[count] for count in x])

    @property
    def middles(self) -> Array:
        return self.edges[:-1] + np.diff(self.edges) // 2

    @property
    def log_heights(self) -> Array:
        return self._read("logpmf", self.middles)

    @property
    def masses(self) -> Array:
        return np.diff(self._read("cdf", self.edges - 1))

    def settle(self, choose: Callable[[], Flags]) -> list[tuple[int, int]]:
        """The runs of chosen cells, once those at each border are split into single counts."""
        for attempt in range(40, -1, -1):
            chosen = choose()
            borders = np.diff(np.pad(chosen, 1))
            coarse = (borders[:-1] | borders[1:]) & (np.diff(self.edges) > 1)
            if not coarse.any() or not attempt:
                break
            pieces = np.linspace(self.edges[:-1][coarse], self.edges[1:][coarse], 9)
            self.edges = np.union1d(self.edges, np.floor(pieces))
        places = np.flatnonzero(borders)
        return list(zip(places[::2], places[1::2], strict=True))


@quiet
def modes(distribution: Readable) -> list[float]:
    """The likeliest counts. Of hundreds that tie with their neighbours, only the middle one."""
    cells = _Cells(distribution)
    found: list[float] = []
    for start, end in cells.settle(lambda: cells.log_heights >= cells.log_heights.max() - TIE):
        low, high = cells.edges[[start, end]]
        found += np.arange(low, high).tolist() if high - low <= FEW_COUNTS else [(low + high) // 2]
    return list(map(float, found))


@quiet
def highest_region(distribution: Readable, level: float) -> list[Piece]:
    cells = _Cells(distribution)
    centre = cells.edges[[0, -1]].mean()

    def likeliest() -> Flags:
        heights = cells.log_heights
        # On a plateau rounding would scatter the region, so it is taken from the middle outward.
        depths = np.floor((heights.max() - heights) / (1e-6 if distribution.approximate else TIE))
        order = np.lexsort([abs(cells.middles - centre), depths])
        needed = np.searchsorted(np.cumsum(cells.masses[order]), level * (1 - TIE)) + 1
        return np.isin(np.arange(len(order)), order[:needed])

    runs = cells.settle(likeliest)
    return [(float(cells.edges[start]), float(cells.edges[end] - 1)) for start, end in runs]
