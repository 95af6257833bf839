"""What every one-dimensional distribution answers to, and any of them on another scale."""

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.distributions import count_shape, density_shape
from bayesviz.stats.distributions.readable import Piece, Readable, check_probability, elementwise
from bayesviz.stats.distributions.scales import EXP, LOG, SCALES, SQUARE_ROOT, OwnScale, Scale
from bayesviz.stats.numerics import Array, Flags, Numbers, Reading, ahead, quiet, remembered

__all__ = ["Marginal", "Piece", "capped", "elementwise"]

FAR_TAILS = np.logspace(-4, -100, 97)


class Marginal(Readable):
    """A distribution's readings, and its shape, which is found from them."""

    @property
    def proper(self) -> Flags:
        """Whether its area is finite. Only a textbook density's kernel can be improper."""
        return True

    def hdi(self, level: float = 0.95) -> list[Piece]:
        """The highest-density region, as (low, high) pieces."""
        check_probability(level, "An interval's level")
        self._refuse_batch()
        return (count_shape if self.counts else density_shape).highest_region(self, level)

    def modes(self) -> list[float]:
        """Every peak. Spikes of 1% or more in all outrank any density. A flat one has no peak."""
        self._refuse_batch()
        return (count_shape if self.counts else density_shape).modes(self)

    def mode(self) -> float:
        """The highest peak, or nan where there is no single one."""
        peaks = np.array(self.modes())
        spikes = self.counts or self.atoms()[1].sum() >= density_shape.LIGHT
        heights = self.logpmf(peaks) if spikes else self.logpdf(peaks)
        best = peaks[heights >= heights.max(initial=-np.inf) - 1e-9]
        return float(best[0]) if len(best) == 1 else np.nan

    def turning_points(self) -> Sequence[Numbers]:
        return density_shape.find_turning_points(self)

    def sample(self, size: int, seed: int | RandomState = 0) -> Array:
        """Independent draws. The same seed gives the same ones."""
        if self.batch.ndim:
            raise ValueError("Draws come from one distribution, not a path.")
        if not isinstance(size, int | np.integer) or size < 1:
            raise ValueError("The number of draws must be a whole number, 1 or more.")
        rng = seed if isinstance(seed, RandomState) else RandomState(seed)
        shares = rng.random_sample(size)
        return np.concatenate([self.ppf(shares[i : i + 5000]) for i in range(0, size, 5000)])

    @quiet
    def transform(self, scale: str | Callable[[Array], Numbers]) -> "Marginal":
        """The distribution of a monotone function of this quantity.

        Give a function of an array, or "odds", "log odds", "log", "square root" or "reciprocal".
        """
        if callable(scale):
            self._refuse_batch()
            central = self.ppf(np.linspace(0.001, 0.999, 200))
            every = np.concatenate([self.ppf(FAR_TAILS), central, self.isf(FAR_TAILS)])
            every = np.unique(np.clip(every, -1e300, 1e300))
            return self.rescaled(OwnScale.of(scale, every, np.unique(central)))
        if not isinstance(scale, str) or scale not in SCALES:
            raise ValueError(f"The scale must be a function, or one of: {', '.join(SCALES)}.")
        (low, high), top = self.support, SCALES[scale][0].top
        if np.any(low < 0) or np.any(high > top):
            allowed = "lies between 0 and 1" if top == 1 else "can't be negative"
            raise ValueError(f"The {scale} scale is for a quantity that {allowed}.")
        return reduce(lambda distribution, step: distribution.rescaled(step), SCALES[scale], self)

    def rescaled(self, scale: Scale) -> "Marginal":
        """One map, unchecked. Distributions with spikes, or with a named result, replace this."""
        if isinstance(scale, OwnScale):
            return OwnFunction(self, scale)
        return Logarithm(self) if scale is LOG else Transformed(self, scale)

    def _refuse_batch(self) -> None:
        if self.batch.ndim:
            raise ValueError("This takes one belief, not a path.")

    def _repr_markdown_(self) -> str | None:
        """As a notebook shows it: a table of one row. A path shows as plain text."""
        if self.batch.ndim:
            return None
        low, high = self.interval(0.95)
        # Four significant digits, and more where the spread is small beside the values.
        digits = 4 + int(np.log10(np.clip(abs(high) / (high - low or 1), 1, 1e12)))
        cells = (self.mean(), self.std(), self.median(), low, high)
        row = " | ".join(f"{x:.{digits}g}".replace("nan", "undefined") for x in cells)
        return f"| mean | sd | median | 2.5% | 97.5% |\n|---|---|---|---|---|\n| {row} |"


class Transformed(Marginal):
    """A continuous distribution on another scale."""

    def __init__(self, distribution: Marginal, scale: Scale) -> None:
        self.distribution, self.scale = distribution, scale
        self.support, self.batch = scale.range(*distribution.support), distribution.batch
        self.made_of(distribution)

    def _back(self, u: Numbers) -> Numbers:
        """The old value, kept in the old support so that rounding can't step over a cliff."""
        return np.clip(self.scale.back(np.clip(u, *self.support) + 0.0), *self.distribution.support)

    def _log_height(self, u: Numbers) -> Array:
        return self.distribution.logpdf(self._back(u)) + self.scale.log_slope(u)

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        low, high = self.support
        logs = self._log_height(x)
        if np.any(x == 0):
            # At zero the density and the slope can be 0 and infinity, so take their limit.
            near, nearer = self._log_height(ahead([1e-90, 1e-100], self.batch))
            limit = np.where(np.abs(nearer - near) < 1e-3, nearer, (nearer - near) * np.inf)
            logs = np.where(x == 0, limit, logs)
        return np.where((x < low) | (x > high) | np.isnan(logs), -np.inf, logs)

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        return self.distribution.tail(self._back(x), upper == self.scale.rising)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        return self.scale.forward(self.distribution.quantile(tail, upper == self.scale.rising))

    @remembered
    @quiet
    def nodes(self) -> tuple[Array, Array]:
        x, weights = self.distribution.nodes()
        points = np.asarray(self.scale.forward(x))
        # A node that rounds onto a pole stands for values that are large, but finite.
        weights = np.where(np.isfinite(points) | (x == np.inf), weights, 0)
        return (points, weights) if self.scale.rising else (points[::-1], weights[::-1])

    @quiet
    def _finite_moments(self) -> Numbers:
        """The order below which moments are finite, from the density's power beside the pole."""
        pole = self.scale.pole
        if pole is None:
            return np.inf
        gaps = np.array([2.0**-40, 2.0**-46] if pole else [1e-40, 1e-50])
        near, nearer = self.distribution.logpdf(ahead(np.abs(pole - gaps), self.batch))
        power = (near - nearer) / np.log(gaps[0] / gaps[1])
        return np.where(nearer == -np.inf, np.inf, power + 1 - 1e-3)

    def mean(self) -> Reading:
        if self.moments:
            return self.moments.mean()
        return np.where(self._finite_moments() > 1, super().mean(), np.inf)[()]

    @quiet
    def var(self) -> Reading:
        if self.moments:
            return self.moments.var()
        (points, weights), mean = self.nodes(), self.mean()
        finite = np.isfinite(mean) & (self._finite_moments() > 2)
        return np.where(finite, self.expect((points - mean) ** 2, weights), np.inf)[()]

    def expect(self, values: Array, weights: Array) -> Numbers:
        order = slice(None, None, 1 if self.scale.rising else -1)
        return self.distribution.expect(values[order], weights[order])

    def rescaled(self, scale: Scale) -> Marginal:
        return self.distribution if (self.scale, scale) == (EXP, LOG) else super().rescaled(scale)

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        ends, quartiles = (
            self.scale.range(*self.distribution.extent(each)) for each in (tail, 0.25)
        )
        return ends if self.scale is SQUARE_ROOT else capped(ends, quartiles, tail)

    @quiet
    def outline(self, size: int = 96) -> Array:
        # The old points hold the cliffs and the narrow parts.
        old = self.scale.forward(self.distribution.outline(size // 2))
        own = super().outline(size // 2)
        return np.sort(np.concatenate([own, np.where(np.isfinite(old), old, own[0])]), axis=0)


class OwnFunction(Transformed):
    """A user's function of a continuous quantity. Its far quantiles show which moments exist."""

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        logs = self._log_height(x)
        outside = (x <= self.support[0]) | (x >= self.support[1]) | np.isnan(logs)
        return np.where(outside, -np.inf, logs)

    @quiet
    def _tail_index(self, upper: bool) -> float:
        """The k for which this tail's probability falls as the kth power of the distance."""
        old_upper = upper == self.scale.rising
        x, end = (
            self.distribution.quantile(FAR_TAILS, old_upper),
            self.distribution.support[old_upper],
        )
        distance = np.abs(self.scale.forward(x) - self.median())
        # An x that all but rounds to the end of its range says nothing.
        usable = np.isfinite(distance) & ~np.isclose(x, end, rtol=1e-11, atol=1e-290)
        distinct = np.unique(distance[usable])
        if len(distinct) < 2:
            return np.inf if np.isfinite(distance[-1]) else 0
        # The last few may already show the function's own rounding.
        near, far = distinct[-6:][:2]
        return np.log(10) / np.log(far / near) - 1e-3

    def _finite_moments(self) -> Numbers:
        return min(self._tail_index(False), self._tail_index(True))

    @quiet
    def mean(self) -> Reading:
        below = -np.inf if self._tail_index(False) <= 1 else 0
        above = np.inf if self._tail_index(True) <= 1 else 0
        return np.float64(below + above) if below or above else self.expect(*self.nodes())

    @quiet
    def expect(self, values: Array, weights: Array) -> Numbers:
        return np.where(weights > 0, values * weights, 0).sum(axis=0)[()]


class Logarithm(Transformed):
    """Much of a vague distribution lies past the floats, where its tails are powers."""

    EDGE = 640.0

    def __init__(self, distribution: Marginal) -> None:
        super().__init__(distribution, LOG)

    def _back(self, u: Numbers) -> Numbers:
        return np.clip(np.exp(np.clip(u, -self.EDGE, self.EDGE)), *self.distribution.support)

    @remembered
    @quiet
    def _past_edge(self, upper: bool) -> tuple[Numbers, Numbers]:
        """The probability past an edge, and the rate at which it dies away."""
        edge = self.EDGE if upper else -self.EDGE
        mass = super().tail(edge, upper)
        return mass, np.where(mass > 0, np.exp(self._log_height(edge)) / mass, np.inf)

    def _decay(self, u: Numbers, upper: bool) -> Numbers:
        past = (u if upper else -u) - self.EDGE
        return np.where(past > 0, -past * self._past_edge(upper)[1], 0) if np.any(past > 0) else 0

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        low, high = self.support
        logs = self._log_height(np.clip(x, -self.EDGE, self.EDGE))
        logs = logs + self._decay(x, False) + self._decay(x, True)
        return np.where((x < low) | (x > high) | np.isnan(logs), -np.inf, logs)

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        tail = super().tail(x, upper)
        if np.any(np.abs(x) > self.EDGE):
            passed = -self._past_edge(not upper)[0] * np.expm1(self._decay(x, not upper))
            tail = tail * np.exp(self._decay(x, upper)) + passed
        return tail

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        u = super().quantile(tail, upper)
        for side, sign in ((False, -1), (True, 1)):
            if np.any(sign * u > self.EDGE):
                mass, rate = self._past_edge(side)
                wanted = tail if side == upper else 1 - tail
                u = np.where(wanted < mass, sign * (self.EDGE + np.log(mass / wanted) / rate), u)
        return u

    @remembered
    @quiet
    def nodes(self) -> tuple[Array, Array]:
        if np.any(self._past_edge(False)[0] + self._past_edge(True)[0] > 1e-12):
            return Marginal.nodes(self)
        points, weights = super().nodes()
        return points, np.where(np.isfinite(points), weights, 0)

    @quiet
    def expect(self, values: Array, weights: Array) -> Numbers:
        # The log of a power distribution has every moment.
        return np.where(weights > 0, values * weights, 0).sum(axis=0)[()]

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        return self.ppf(tail), self.isf(tail)


@quiet
def capped(
    ends: tuple[Numbers, Numbers], quartiles: tuple[Numbers, Numbers], tail: float
) -> tuple[Numbers, Numbers]:
    """A range's ends, drawn in where a heavy tail takes them far past the quartiles."""
    reach = np.log(1 / tail) * (quartiles[1] - quartiles[0])
    return np.fmax(ends[0], quartiles[0] - reach), np.fmin(ends[1], quartiles[1] + reach)
