"""What can be read from any distribution: its tails, quantiles, moments and outline."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.stats.numerics import (
    Array,
    Numbers,
    Reading,
    ahead,
    floats,
    quiet,
    remembered,
    solve,
    stack,
    tanh_sinh_rule,
)

Piece = tuple[float, float]
NODES_PER_UNIT, MOST_REFINEMENT = 16, 32


def elementwise(method: Callable[[Any, Array], Any]) -> Callable[[Any, ArrayLike], Reading]:
    """Let a method take a number or any sequence, and give back a number or an array."""

    @wraps(method)
    @quiet
    def wrapper(self: Any, x: ArrayLike) -> Reading:
        return floats(method(self, floats(x)))

    return wrapper


def check_probability(q: Numbers, name: str = "A probability") -> None:
    q = np.asarray(q)
    if q.dtype.kind not in "iuf" or not ((q >= 0) & (q <= 1)).all():
        raise ValueError(f"{name} must lie between 0 and 1: write 95% as 0.95.")


def widest(ranges: Iterable[tuple[Numbers, Numbers]]) -> tuple[Reading, Reading]:
    """The range that holds all of these."""
    lows, highs = zip(*ranges, strict=True)
    return stack(*lows).min(axis=0), stack(*highs).max(axis=0)


class Moments(Protocol):
    """Works out a distribution's mean and variance."""

    def mean(self) -> Reading: ...

    def var(self) -> Reading: ...


class Readable(ABC):
    """A density plus atoms. `pdf` reads the density and `pmf` the atoms; either may be zero."""

    support: tuple[Reading, Reading]
    # Zeros in the shape of the batch: one for each step of a path.
    batch: Array = np.zeros(())
    # Whether it lives on the whole numbers.
    counts = False
    # Whether its probabilities come from numerical integration.
    approximate = False
    # Whether each reading is itself an integral, so that a table should stand in for it.
    costly = False
    # How far its probabilities may be off, where that limits the digits worth printing.
    error = 0.0
    simulated = False
    # Its source may know its moments better than it does.
    moments: Moments | None = None
    # The distributions whose readings it passes on, mixed or moved.
    sources: Sequence["Readable"] = ()

    @property
    def logs_underflow(self) -> bool:
        """Whether a log density of -inf may only mean that the density is very small."""
        return (
            any(distribution.logs_underflow for distribution in self.sources)
            if self.sources
            else self.approximate
        )

    def inherit_error(self, *sources: "Readable") -> None:
        """Be as uncertain as the distributions that this one is made from."""
        self.error = max(distribution.error for distribution in sources)
        self.simulated = any(distribution.simulated for distribution in sources)

    def made_of(self, *sources: "Readable") -> None:
        self.sources = sources
        self.counts = all(distribution.counts for distribution in sources)
        self.approximate = any(distribution.approximate for distribution in sources)
        self.costly = any(distribution.costly for distribution in sources)
        self.inherit_error(*sources)

    @abstractmethod
    def tail(self, x: Numbers, upper: bool) -> Numbers:
        """P(X ≤ x), or P(X > x) if `upper`."""

    @abstractmethod
    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        """The point that leaves this probability below it, or above it if `upper`."""

    def tails(self, x: Array) -> tuple[Array, Array]:
        """Both tails, which some distributions can find at once."""
        return self.cdf(x), self.sf(x)

    def mean(self) -> Reading:
        return self.moments.mean() if self.moments else self.expect(*self.nodes())

    @quiet
    def var(self) -> Reading:
        if self.moments:
            return self.moments.var()
        (points, weights), mean = self.nodes(), self.mean()
        return np.where(np.isinf(mean), np.inf, self.expect((points - mean) ** 2, weights))[()]

    def logpdf(self, x: ArrayLike) -> Reading:
        return np.full(np.broadcast(x, self.batch).shape, -np.inf)[()]

    def logpmf(self, x: ArrayLike) -> Reading:
        return np.full(np.broadcast(x, self.batch).shape, -np.inf)[()]

    def atoms(self) -> tuple[Array, Array]:
        """The places and probabilities of its spikes. A distribution of counts lists none."""
        if not self.sources:
            return np.empty(0), np.empty(0)
        places = np.unique(
            np.concatenate([distribution.atoms()[0] for distribution in self.sources])
        )
        return places, self.pmf(ahead(places, self.batch)) if len(places) else places

    @elementwise
    def pdf(self, x: Array) -> Reading:
        return np.exp(self.logpdf(x))

    @elementwise
    def pmf(self, x: Array) -> Reading:
        return np.exp(self.logpmf(x))

    @elementwise
    def cdf(self, x: Array) -> Reading:
        return self.tail(x, upper=False)

    @elementwise
    def sf(self, x: Array) -> Reading:
        return self.tail(x, upper=True)

    @elementwise
    def ppf(self, q: Array) -> Reading:
        check_probability(q)
        return self.quantile(q, upper=False)

    @elementwise
    def isf(self, q: Array) -> Reading:
        check_probability(q)
        return self.quantile(q, upper=True)

    def median(self) -> Reading:
        return self.ppf(0.5)

    def std(self) -> Reading:
        return np.sqrt(self.var())

    def at_least(self, x: Numbers) -> Reading:
        return np.minimum(self.sf(x) + self.pmf(x), 1)

    def between(self, low: Numbers, high: Numbers) -> Reading:
        """P(low <= X <= high), taken from the nearer tail so that a far range isn't zero."""
        below = self.cdf(low)
        inside = np.where(below < 0.5, self.cdf(high) - below, self.sf(low) - self.sf(high))
        return np.clip(inside + self.pmf(low), 0, 1)[()]

    @quiet
    def log_between(self, low: Numbers, high: Numbers) -> Numbers:
        return np.log(self.between(low, high))

    def interval(self, level: Numbers = 0.95) -> tuple[Reading, Reading]:
        """The equal-tailed interval."""
        check_probability(level, "An interval's level")
        if np.ndim(level) or self.batch.ndim:
            return self.ppf((1 - level) / 2), self.isf((1 - level) / 2)
        return self._single_interval(float(level))

    @remembered
    def _single_interval(self, level: float) -> Piece:
        return float(self.ppf((1 - level) / 2)), float(self.isf((1 - level) / 2))

    @abstractmethod
    def turning_points(self) -> Sequence[Numbers]:
        """Places that cut the support into stretches where the density only rises or falls."""

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        """All but these tails, or less where the tails are very heavy. It may be one point."""
        return self.ppf(tail), self.isf(tail)

    @remembered
    @quiet
    def bulk(self, tail: float = 1e-3) -> tuple[Reading, Reading]:
        """A range worth drawing: the extent, kept finite and given some width."""
        low, high = np.clip(stack(*self.extent(tail)), -1e300, 1e300)
        least = 1 if self.counts else np.where(high == 0, 1, abs(high)) * 1e-12
        thin = high - low < least
        downward = high + least > self.support[1]
        return (
            np.where(thin & downward, high - least, low)[()],
            np.where(thin & ~downward, low + least, high)[()],
        )

    @quiet
    def outline(self, size: int = 96) -> Array:
        """Sorted points, from the distribution's own scale, that are enough to draw it."""
        (low, high), (inner_low, inner_high) = self.bulk(1e-4), self.bulk(0.08)
        edges = np.sort(stack(low, inner_low, inner_high, high), axis=0)
        share = ahead(np.linspace(0, 1, size // 3), edges[0])
        return np.concatenate(
            [np.minimum(a + (b - a) * share, b) for a, b in pairwise(edges)],
        )

    @remembered
    @quiet
    def nodes(self) -> tuple[Array, Array]:
        """Sorted points and weights for taking expectations, out to tails of 1e-100."""
        points, weights = self._nodes_of_rule(NODES_PER_UNIT)
        # In a heavy tail or at a pole, neighbouring nodes can be powers of ten apart.
        leaps = abs(np.diff(self.logpdf(points[weights.ravel() > 6e-5]), axis=0))
        finer = int(min(leaps[np.isfinite(leaps)].max(initial=0), MOST_REFINEMENT))
        return self._nodes_of_rule(NODES_PER_UNIT * finer) if finer > 1 else (points, weights)

    def _nodes_of_rule(self, per_unit: int) -> tuple[Array, Array]:
        tails, weights = (ahead(part, self.batch) for part in tanh_sinh_rule(per_unit, 5))
        points = np.concatenate([self.ppf(tails), self.isf(tails)[::-1]])
        return points, np.concatenate([weights, weights[::-1]])

    @quiet
    def expect(self, values: Array, weights: Array) -> Numbers:
        """Sum values taken at `nodes`. Terms that still grow at an end mean divergence."""
        terms = np.where(weights > 0, values * weights, 0)
        total = terms.sum(axis=0)
        for end, inner in ((0, 1), (-1, -2)):
            grows = (abs(terms[end]) >= abs(terms[inner])) & (terms[end] != 0)
            total = total + np.where(grows, np.sign(terms[end]) * np.inf, 0)
        return total[()]

    def settled(self, gap: Numbers) -> Reading:
        """A gap between logs, or 0 where a search would only chase an integral's noise."""
        return np.where(np.abs(gap) < 1e-9, 0, gap) if self.approximate or self.costly else gap

    @quiet
    def invert(
        self, tail: Numbers, upper: bool, low: Numbers, high: Numbers, start: Numbers = np.nan
    ) -> Reading:
        """A quantile known to lie in [low, high], by Newton's method on the log of the tail."""

        def excess(x: Numbers) -> tuple[Numbers, Numbers]:
            beyond = self.tail(x, upper)
            gap = np.log(tail / beyond if upper else beyond / tail)
            return self.settled(gap), self.pdf(x) / beyond

        first, last = self.support[::-1] if upper else self.support
        low, high, _ = stack(low, high, tail)
        inner = solve(excess, low, high, start)
        return np.where(tail == 0, first, np.where(tail == 1, last, inner))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: mean {self.mean()}, sd {self.std()}>"
