"""Distributions read from a table of their cumulative probabilities."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy import interpolate, special

from bayesviz.stats.distributions.atoms import TIE, listed
from bayesviz.stats.distributions.base import Marginal, capped, elementwise
from bayesviz.stats.distributions.panels import HARMLESS, Panels
from bayesviz.stats.distributions.readable import Moments
from bayesviz.stats.distributions.scales import Scale
from bayesviz.stats.integration.stretch import Stretch
from bayesviz.stats.numerics import (
    Array,
    Mask,
    Numbers,
    Reading,
    ahead,
    count_below,
    pick,
    quiet,
    remembered,
    stack,
)

# From sorted places to the probabilities up to each and above each, with a row for each place.
Tails = Callable[[Array], tuple[Array, Array]]
# Log odds past this are not read from a table, but continued in a straight line.
SUREST = 30.0
# Values past this stand for a tail, and are not read one by one.
EXTREME = 1e100
# A table ends here, short of the square root of the largest value that an unknown is given.
TABLED = 1e60


@quiet
def weighted_quantiles(values: Array, weights: Array, levels: Numbers) -> Array:
    order = np.argsort(values)
    reached = np.cumsum(weights[order]) / weights.sum()
    return values[order][np.minimum(np.searchsorted(reached, levels), len(values) - 1)]


def saturated(values: Array, support: tuple[Numbers, Numbers]) -> Mask:
    """Values that the floats have run into an end. They stand for a tail, and are no spike."""
    tiny = (values > 0) & (values < 1 / EXTREME) & (support[0] == 0)
    return tiny | (np.abs(values) > EXTREME) | ((support[1] == 1) & (values > 1 - 1e-12))


def stretch_for(values: Array, weights: Array, support: tuple[float, float]) -> Stretch:
    """The stretch about the median of weighted values, on the scale of their spread."""
    plain, ordinary = Stretch(*support), ~saturated(values, support)
    if weights[ordinary].sum() > 0:
        values, weights = values[ordinary], weights[ordinary]
    u = np.clip(plain.to_u(values), *plain.computable)
    low, centre, high = weighted_quantiles(u, weights, np.array([0.35, 0.5, 0.65]))
    scale, others = 1.5 * (high - low), u != centre
    if others.any():
        # Values may share a centre, or span many powers of ten on both sides of it.
        distances = np.abs(u[others] - centre)
        near, middling = weighted_quantiles(distances, weights[others], np.array([0.02, 0.5]))
        scale = scale or middling
        if scale > 1e5 * near > 1e-6 * abs(centre):
            scale = near
    return Stretch(*support, centre, scale or 1.0)


def first_places(quantiles: Array, stretch: Stretch) -> Array:
    """Where a table starts: at these rising places, and in any long gap between them."""
    ends = np.clip([stretch.low + 1 / TABLED, stretch.high], -TABLED, TABLED)
    marks = np.arcsinh(np.clip(quantiles, *stretch.to_finite_t(ends)))
    gaps = [np.arange(low, high, 0.6) for low, high in pairwise(marks)]
    return np.sinh(np.concatenate([*gaps, marks[-1:]]))


@quiet
def _log_odds_curve(t: Array, below: Array, above: Array) -> interpolate.CubicHermiteSpline:
    """A rising curve through the log odds of a batch of cumulative probabilities."""
    log_odds = np.clip(np.log(below) - np.log(above), -SUREST - 10, SUREST + 10)
    log_odds = np.maximum.accumulate(log_odds, axis=0)
    secants = np.diff(log_odds, axis=0) / ahead(np.diff(t), below[0])
    gentler = np.minimum(
        np.concatenate([secants[:1], secants]), np.concatenate([secants, secants[-1:]])
    )
    # Slopes within three times the secants keep a cubic rising.
    slopes = np.clip(interpolate.CubicSpline(t, log_odds)(t, 1), gentler / 3, 3 * gentler)
    return interpolate.CubicHermiteSpline(t, log_odds, slopes)


@quiet
def through(
    t: Array,
    below: Array,
    above: Array,
    stretch: Stretch,
    error: float = 0.0,
    moments: Moments | None = None,
) -> Panels:
    """The smooth distribution that has these tails at rising places on the stretched line."""
    curve = _log_odds_curve(t, below, above)
    batch = np.zeros(below.shape[1:])
    powers, member = curve.c.reshape(4, -1), np.arange(batch.size).reshape(batch.shape)

    def log_height(at: Array) -> Array:
        inside = np.clip(at, t[0], t[-1])
        gap = np.searchsorted(t[1:-1], inside)
        cubic, square, linear, start = powers[:, gap * batch.size + member]
        along = inside - t[gap]
        slope = np.maximum((3 * cubic * along + 2 * square) * along + linear, 0)
        log_odds = ((cubic * along + square) * along + linear) * along + start
        past, log_steepness = np.abs(at - inside), np.zeros(())
        if stretch.logarithmic:
            past = np.abs(np.sinh(at) - np.sinh(inside)) / np.cosh(inside)
            log_steepness = np.log(np.cosh(at) / np.cosh(inside))
        # Past the table, each tail goes on as the power of x that it last was.
        fall = past * slope * special.expit(np.sign(at - inside) * log_odds)
        size = np.abs(log_odds)
        return np.log(slope) + log_steepness - size - 2 * np.log1p(np.exp(-size)) - fall

    ends = t[[0, -1]]
    rates = curve(ends, 1) * special.expit(ahead([-1, 1], batch) * curve(ends))
    lengths = np.where(rates > 0, SUREST / rates, 0).reshape(2, -1).max(axis=1)
    outward = np.outer([0.1, 0.3, 0.6, 1], [-1, 1] * np.minimum(lengths, 1e9))
    if stretch.logarithmic:
        outward = np.arcsinh(np.sinh(ends) + np.cosh(ends) * outward) - ends
    edges = np.union1d(t, ends + outward)
    return Panels(log_height, ahead(edges, batch) + batch, stretch, error, 1e-8, moments)


@quiet
def tabulated(
    tails: Tails,
    t: Array,
    stretch: Stretch,
    error: float = 0.0,
    moments: Moments | None = None,
    wanted: float = 5e-6,
) -> Panels:
    """A smooth distribution from slow readings of its tails, beginning at the places t.

    Each gap is checked near its middle, and split if the curve misses there by more than is
    `wanted`, or than the `error` of the readings.
    """
    t = np.unique(t[np.isfinite(t)])
    t = t[np.diff(t, prepend=-np.inf) > 1e-6] if len(t) > 1 else np.array([-1.0, 0, 1])
    below, above = tails(t)
    doubtful, missed = np.ones(len(t) - 1, bool), np.zeros(1)
    for _ in range(9):
        # At the very middle, a curve can miss both halves of a gap and still be right.
        middles = (0.55 * t[:-1] + 0.45 * t[1:])[doubtful]
        new_below, new_above = tails(middles)
        guess = special.expit(_log_odds_curve(t, below, above)(middles))
        missed = np.abs(guess - new_below).reshape(len(middles), -1).max(axis=1)
        order = np.argsort(np.concatenate([t, middles]))
        wrong = np.concatenate([np.zeros(len(t), bool), missed > max(error, wanted)])[order]
        t = np.concatenate([t, middles])[order]
        below = np.concatenate([below, new_below])[order]
        above = np.concatenate([above, new_above])[order]
        # A check that lands at the foot of a cliff says nothing about the cliff.
        smaller = np.minimum(below, above).reshape(len(t), -1)
        foot, top = np.sort([smaller[:-1], smaller[1:]], axis=0)
        cliff = (top > 1000 * foot) & (top > 20 * max(error, wanted))
        doubtful = wrong[:-1] | wrong[1:] | cliff.any(axis=1)
        if not doubtful.any() or len(t) > 300:
            break
    # Halving a gap makes the miss several times smaller again.
    table = through(t, below, above, stretch, error + missed.max() / 5, moments)
    # Its area should be 1. It isn't if much of it lies in tails that are too long to follow.
    lost = float(np.max(np.abs(np.expm1(table.log_area))))
    if lost > max(table.error, 10 * wanted):
        table.error = min(lost, 1.0)
    return table


@remembered
@quiet
def table_of(slow: Marginal, rough: bool = False) -> Panels:
    """A quick stand-in for a continuous distribution whose every reading is an integral.

    A `rough` one is good enough to draw by, or to start a search from.
    """
    plain = Stretch(*slow.support)
    low, high = np.clip(plain.to_u(stack(*slow.bulk(0.16))), *plain.computable)
    stretch = Stretch(*slow.support, (low + high) / 2, np.maximum(high - low, 1e-14 * abs(high)))

    def tails(t: Array) -> tuple[Array, Array]:
        return slow.tails(stretch.from_t(ahead(t, slow.batch)))

    # The first places reach past a normal's tails. A close table has more, and goes farther.
    first = np.array([0.4, 0.8, 1.3, 2, 4])
    if not rough and not slow.batch.ndim:
        first = np.append(np.arange(0.2, 3, 0.2), 3 * 1.5 ** np.arange(12))
        first = first[first < stretch.reach]
    places = np.concatenate([-first, [0], first])
    wanted = 2e-4 if slow.batch.ndim else 5e-6
    if rough and not slow.batch.ndim:
        wanted = 5e-3
    table = tabulated(tails, places, stretch, slow.error, slow, wanted)
    table.simulated = slow.simulated
    return table


def _spread(quantiles: Array, size: int) -> Array:
    """Whole numbers spread as these quantiles are, with more of the smallest."""
    steps = np.linspace(0, len(quantiles) - 1, size)
    even = np.interp(steps, np.arange(len(quantiles)), np.log1p(quantiles - quantiles[0]))
    early = np.linspace(0, even[-1], size // 4)
    return np.unique(np.round(quantiles[0] + np.expm1(np.append(even, early))))


class CountTable(Marginal):
    """Whole numbers, from the probabilities of runs that end at each of the rising `lasts`.

    The first run is one number. Within a longer run, all numbers are equally likely.
    """

    counts = approximate = True

    def __init__(
        self,
        lasts: Array,
        masses: Array,
        support: tuple[Reading, Reading],
        moments: Moments,
        error: float = 0.0,
    ) -> None:
        self.edges, self.masses = np.append(lasts[0] - 1, lasts), masses / masses.sum(axis=0)
        self.support, self.moments, self.batch = support, moments, np.zeros(masses.shape[1:])
        self.error = min(float(error), 1.0) if error > HARMLESS else 0.0
        self.before = np.cumsum(self.masses, axis=0) - self.masses
        self.after = np.cumsum(self.masses[::-1], axis=0)[::-1] - self.masses

    @classmethod
    def of_many(
        cls,
        cdf: Callable[[Array], Array],
        quantiles: Array,
        support: tuple[float, float],
        moments: Moments,
        error: float,
    ) -> "CountTable":
        """From a slow cdf over too many numbers to read at each, and some rough quantiles."""
        first = quantiles[0]
        # The cdf is read at a few whole numbers, and joined smoothly on the scale of their logs.
        few, many = (_spread(quantiles, size) for size in (160, 4000))
        many, below = np.union1d(few, many), np.clip(cdf(few), 0, 1)

        def joined(rows: slice) -> Array:
            curve = _log_odds_curve(np.log1p(few[rows] - first), below[rows], 1 - below[rows])
            return special.expit(curve(np.log1p(np.minimum(many, few[rows][-1]) - first)))

        smooth = joined(slice(None))
        error += np.abs(smooth - joined(slice(None, None, 2))).max() / 5
        masses = np.maximum(np.diff(smooth, axis=0, prepend=0), 0)
        if many[-1] < EXTREME / 2:
            return cls(many, masses, support, moments, error + 1 - below[-1].min())
        # One last run stands for all the larger numbers.
        many, masses = np.append(many, 1e300), np.append(masses, 1 - smooth[-1:], axis=0)
        return cls(many, masses, support, moments, error)

    @elementwise
    def logpmf(self, x: Array) -> Reading:
        run = np.searchsorted(self.edges[1:-1], x)
        listed = (x == np.floor(x)) & (x > self.edges[0]) & (x <= self.edges[-1])
        return np.log(np.where(listed, pick(self.masses, run) / np.diff(self.edges)[run], 0))

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        x = np.clip(np.floor(x), self.edges[0], self.edges[-1])
        run = np.searchsorted(self.edges[1:-1], x)
        share = (x - self.edges[run]) / np.diff(self.edges)[run]
        whole_runs, share = (self.after, 1 - share) if upper else (self.before, share)
        return np.minimum(pick(whole_runs, run) + share * pick(self.masses, run), 1)

    @quiet
    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        tail = tail + self.batch
        if upper:
            run = count_below(-self.after[:-1], -tail * (1 + TIE))
            needed = pick(self.after + self.masses, run) - tail
        else:
            run = count_below(self.before[1:], tail * (1 - TIE))
            needed = tail - pick(self.before, run)
        length = np.diff(self.edges)[run]
        steps = np.nan_to_num(np.ceil(length * needed / pick(self.masses, run)))
        first, last = self.support[::-1] if upper else self.support
        inner = self.edges[run] + np.clip(steps, 1, length)
        return np.where(tail == 0, first, np.where(tail == 1, last, inner))

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        inner = max(tail, 0.1)
        low, high = capped(
            (self.ppf(tail), self.isf(tail)), (self.ppf(inner) - 1, self.isf(inner) + 1), tail
        )
        return np.floor(low), np.ceil(high)

    def rescaled(self, scale: Scale) -> Marginal:
        return listed(self).rescaled(scale)
