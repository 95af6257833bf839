"""Modes and highest-density regions, for any shape: one peak, several, a U, a slope or flat."""

import numpy as np
from scipy import optimize

from bayesviz.stats.distributions.readable import Piece, Readable
from bayesviz.stats.numerics import Array, Numbers, Reading, quiet, solve

TIE = 1e-10
# The log density where the heaviest tails run off the end of the floats.
FAINTEST = -700.0
# Spikes outrank any density, except the lightest, while they hold less than this in all.
LIGHT = 0.01


def _known_range(distribution: Readable) -> tuple[Reading, Reading]:
    """The support, less any tails so faint that their shape is lost in the error."""
    return (
        distribution.interval(1 - min(distribution.error, 0.02))
        if distribution.error
        else distribution.support
    )


@quiet
def find_turning_points(distribution: Readable) -> list[float]:
    """Read the density's turns off its outline, then zoom in on each."""
    low, high = _known_range(distribution)
    x = np.unique(np.clip(np.append(distribution.outline(384), [low, high]), low, high))
    x = x[np.isfinite(x)]
    logs = distribution.logpdf(x)
    if distribution.error:
        logs = _without_noise(x, logs, 2 * distribution.error)
    rise = np.nan_to_num(np.diff(logs))
    moving = np.flatnonzero(abs(rise) > (1e-6 if distribution.approximate else TIE))
    turns = np.flatnonzero(np.diff(np.sign(rise[moving])))
    left, right = x[moving[turns]], x[moving[turns + 1] + 1]
    sign, column = np.sign(rise[moving[turns]]), np.arange(len(turns))
    best = left
    for _ in range(12 if len(turns) else 0):
        trial = np.linspace(left, right, 17)
        row = np.argmax(sign * distribution.logpdf(trial), axis=0)
        best = trial[row, column]
        left, right = trial[np.maximum(row - 1, 0), column], trial[np.minimum(row + 1, 16), column]
    return sorted(map(float, best))


def _without_noise(x: Array, logs: Array, least: float) -> Array:
    """Log heights with each bump shaved off that holds less than `least` above its valley."""
    logs, widths = logs.copy(), np.gradient(x)
    padded = np.pad(logs, 1, constant_values=-np.inf)
    peaks = np.flatnonzero((logs > padded[:-2]) & (logs >= padded[2:]))
    for peak in peaks[np.argsort(logs[peaks])][:-1]:
        # Its valley is the highest pass on the way to any higher ground.
        passes = [
            side[: np.argmax(side > logs[peak])].min()
            for side in (logs[peak:], logs[peak::-1])
            if np.any(side > logs[peak])
        ]
        valley = max(passes, default=-np.inf)
        hills = np.cumsum(logs <= valley)
        bump = (hills == hills[peak]) & (logs > valley)
        if (np.exp(logs[bump]) - np.exp(valley)) @ widths[bump] < least:
            logs[bump] = valley
    return logs


def _corners(distribution: Readable) -> tuple[Array, Array]:
    """The ends and turning points, and the log density at each."""
    low, high = distribution.support
    x = np.array(
        [low, *(turn for turn in distribution.turning_points() if low < turn < high), high], float
    )
    heights = distribution.logpdf(np.nan_to_num(np.clip(x, *_known_range(distribution))))
    return x, np.where(np.isfinite(x), heights, -np.inf)


def _heavy_spikes(distribution: Readable, light: float) -> tuple[Array, Array]:
    """Places and masses, heaviest first, until the spikes that remain hold less than `light`."""
    x, mass = distribution.atoms()
    order = np.argsort(-mass, kind="stable")
    heavy = order[np.cumsum(mass[order][::-1])[::-1] >= light]
    return x[heavy], mass[heavy]


@quiet
def modes(distribution: Readable) -> list[float]:
    x, mass = distribution.atoms()
    if mass.sum() >= LIGHT:
        return np.unique(x[mass >= mass.max() * (1 - TIE)]).tolist()
    x, height = _corners(distribution)
    around = np.pad(height, 1, constant_values=-np.inf)
    peak = (height > around[:-2] + TIE) & (height > around[2:] + TIE)
    return x[peak].tolist()


@quiet
def highest_region(distribution: Readable, level: float) -> list[Piece]:
    # A region of nearly everything has less to spare, or the density's tails would pay for it.
    x, mass = _heavy_spikes(distribution, min(LIGHT, (1 - level) / 5))
    needed = np.searchsorted(np.cumsum(mass), level * (1 - TIE)) + 1
    pieces = [(place, place) for place in x[:needed].tolist()]
    if needed > len(x):
        pieces += _densest(distribution, level - mass.sum())
    return _joined(pieces)


def _densest(distribution: Readable, wanted: float) -> list[Piece]:
    """The pieces where the density is highest, holding this much probability besides atoms."""
    x, height = _corners(distribution)
    if wanted >= 1:
        return [(x[0], x[-1])]
    if len(x) > 3 or len(distribution.atoms()[0]) or (len(x) == 3 and height[1] == -np.inf):
        return _above_a_level(distribution, wanted, x, height)
    if len(x) == 3 and height[1] < height[0]:
        left = _balance(distribution, wanted, -1)
        return [
            (x[0], float(distribution.ppf(left))),
            (float(distribution.isf(wanted - left)), x[-1]),
        ]
    if abs(height[0] - height[-1]) < TIE and len(x) == 2:
        left = (1 - wanted) / 2
    else:
        left = _balance(distribution, 1 - wanted, 1)
    return [(float(distribution.ppf(left)), float(distribution.isf(1 - wanted - left)))]


def _balance(distribution: Readable, tails: float, sign: int) -> float:
    """Split probability between the two tails so that the density is equal at both cuts."""

    def tilt(left: float) -> float:
        cuts = np.array([distribution.ppf(left), distribution.isf(tails - left)])
        heights = np.clip(
            np.where(np.isfinite(cuts), distribution.logpdf(cuts), -np.inf), -1e300, 1e300
        )
        return sign * np.tanh((heights[0] - heights[1]) / 8)

    if tilt(0) >= 0:
        return 0.0
    if tilt(tails) <= 0:
        return tails
    return optimize.brentq(tilt, 0, tails, xtol=1e-30, rtol=1e-11, disp=False)


def _above_a_level(distribution: Readable, wanted: float, x: Array, height: Array) -> list[Piece]:
    """Lower a horizontal line until the density above it holds enough."""
    rising = height[1:] > height[:-1]
    sign, top = np.where(rising, 1, -1), np.where(rising, x[1:], x[:-1])
    grid = np.unique(np.clip(np.concatenate([distribution.outline(384), x]), x[0], x[-1]))
    on_grid = np.where(np.isfinite(grid), distribution.logpdf(np.nan_to_num(grid)), -np.inf)
    first, last = np.searchsorted(grid, x[:-1]), np.searchsorted(grid, x[1:])
    places, masses = distribution.atoms()

    def pieces(line: float) -> tuple[Array, Array]:
        before = [
            start + np.count_nonzero(direction * (on_grid[start : end + 1] - line) < 0)
            for start, end, direction in zip(first, last, sign, strict=True)
        ]
        low, high = (np.clip(np.add(before, shift), first, last) for shift in (-1, 0))
        gap = grid[high] - grid[low]
        slope = np.where(gap < np.inf, abs(on_grid[high] - on_grid[low]) / gap, np.nan)
        cut = solve(
            lambda at: (sign * distribution.settled(distribution.logpdf(at) - line), slope),
            grid[low],
            grid[high],
        )
        return np.minimum(cut, top), np.maximum(cut, top)

    def held(low: Numbers, high: Numbers) -> Array:
        spikes = (places[:, None] > low) & (places[:, None] <= high)
        return distribution.cdf(high) - distribution.cdf(low) - masses @ spikes

    finite = on_grid[np.isfinite(on_grid)]
    bottom, peak = max(finite.min(), np.median(finite) - 700) - 30, finite.max() + 1e-6
    line = peak
    if held(*pieces(peak)).sum() < wanted:
        if held(*pieces(bottom)).sum() < wanted:
            bottom = min(bottom, FAINTEST)
            if held(*pieces(bottom)).sum() < wanted:
                return [(x[0], x[-1])]
        line = optimize.brentq(lambda y: held(*pieces(y)).sum() - wanted, bottom, peak, xtol=TIE)
    (low, high), inner = pieces(line - 4 * TIE), pieces(line + 4 * TIE)
    # On a plateau the line takes all of it or none: keep the share that is needed.
    most, least = held(low, high).sum(), held(*inner).sum()
    if most - least > 1e-6:
        share = (most - wanted) / (most - least)
        low, high = low + share * (inner[0] - low), high + share * (inner[1] - high)
    keep = held(low, high) > 1e-12
    return list(zip(low[keep], high[keep], strict=True))


def _joined(pieces: list[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for low, high in sorted(pieces):
        if joined and low <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(joined[-1][1], float(high)))
        else:
            joined.append((float(low), float(high)))
    return joined
