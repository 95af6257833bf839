"""A law whose parameter is itself uncertain, averaged by quadrature."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from bayesviz.stats.distributions.atoms import Atoms, listed
from bayesviz.stats.distributions.base import Marginal, Piece, elementwise
from bayesviz.stats.distributions.gamma import Gamma
from bayesviz.stats.distributions.normal import StudentT
from bayesviz.stats.distributions.scales import Scale
from bayesviz.stats.distributions.tabulated import Tabulated
from bayesviz.stats.distributions.whole import count_quantile
from bayesviz.stats.numerics import (
    Array,
    Numbers,
    Reading,
    ahead,
    floats,
    halfway,
    log_sum,
    quiet,
    remembered,
    stack,
    tanh_sinh_rule,
)

# A kernel is negligible this many standard deviations out.
REACH = 9
# With fewer nodes than this under it, a narrow kernel gets nodes of its own.
FEWEST_NODES = 24
MOST_AT_ONCE = 2_000_000


def compound(
    mixing: Marginal, kernel: Callable[[Array], Marginal], monotone: bool = True
) -> Marginal:
    """The law of Y, where Y is kernel(value) and the value is drawn from `mixing`.

    Where the kernel's mean is `monotone` in the value, a narrow kernel is followed closely.
    """
    if isinstance(mixing, Atoms) and len(mixing.values) == 1:
        return kernel(mixing.values[0] + mixing.batch)
    law = Compound(quick(mixing), kernel, monotone)
    # One value has no spread about its own mean, whatever the parameter.
    return Atoms.at(law.kernels.values[0], law.batch) if isinstance(law.kernels, Atoms) else law


def _place_and_width(law: Marginal) -> tuple[Array, Array]:
    """A Student t has these even where it has no mean or variance."""
    return (floats(law.loc), law.scale) if isinstance(law, StudentT) else (law.mean(), law.std())


def quick(law: Marginal) -> Marginal:
    """The law in a form fit to integrate over: an integral of integrals takes seconds."""
    return Tabulated(law) if isinstance(law, Average) and not law.batch.ndim else law


class Average(Marginal):
    """The weighted average of kernel(points[i]), over the first axis."""

    approximate = True

    def __init__(self, kernel: Callable[[Array], Marginal], points: Array, weights: Array) -> None:
        self.kernel, self.points, self.weights = kernel, points, weights
        self.kernels = kernel(points)
        self.counts, self.costly = self.kernels.counts, len(points) > FEWEST_NODES
        self.support = np.min(self.kernels.support[0]), np.max(self.kernels.support[1])
        self.batch = np.zeros(np.broadcast(self.kernels.batch, weights).shape[1:])

    def rescaled(self, scale: Scale) -> Marginal:
        if self.counts:
            return listed(self).rescaled(scale)
        return Marginal.rescaled(quick(self) if self.costly else self, scale)

    def _against(self, x: Numbers) -> tuple[Marginal, Numbers]:
        """The kernels and weights, with room between their axes for those of x."""
        room = (slice(None),) + (None,) * (np.ndim(x) - self.weights.ndim + 1)
        return self.kernel(self.points[room]), self.weights[room]

    def _read(self, x: Array, method: str) -> Numbers:
        divisible = np.ndim(x) >= self.weights.ndim and len(x) > 1
        if divisible and x.size * len(self.points) > MOST_AT_ONCE:
            return np.concatenate([self._read(half, method) for half in np.array_split(x, 2)])
        kernels, weights = self._against(x)
        values = getattr(kernels, method)(x)
        if method.startswith("log"):
            return log_sum(np.where(weights > 0, values + np.log(weights), -np.inf))
        return np.minimum((values * weights).sum(axis=0), 1)

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        return super().logpdf(x) if self.counts else self._read(x, "logpdf")

    @elementwise
    def logpmf(self, x: Array) -> Reading:
        return self._read(x, "logpmf") if self.counts else super().logpmf(x)

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        return self._read(floats(x), "sf" if upper else "cdf")

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        if self.counts:
            return count_quantile(self, tail, upper)
        low, high = self.bulk(1e-4)
        first, last = self.support
        wanted = 1 - tail if upper else tail
        below, above = wanted < self.cdf(low), wanted > self.cdf(high)
        start = np.where(below, first, np.where(above, high, low))
        x = self.invert(tail, upper, start, np.where(below, low, np.where(above, last, high)))
        return np.where(abs(x) > 1e308, x * np.inf, x)

    @quiet
    def _expect(self, values: Array) -> Numbers:
        return np.where(self.weights > 0, values * self.weights, 0).sum(axis=0)[()]

    @quiet
    def mean(self) -> Reading:
        return self._expect(self.kernels.mean())

    @quiet
    def var(self) -> Reading:
        mean = self.mean()
        spread = self._expect(self.kernels.var() + (self.kernels.mean() - mean) ** 2)
        return np.where(np.isinf(mean), np.inf, spread)[()]

    @quiet
    def extent(self, tail: float) -> tuple[Reading, Reading]:
        low, high = self.kernels.extent(tail)
        return np.quantile(low, 0.2, axis=0), np.quantile(high, 0.8, axis=0)


class Compound(Average):
    """An average over the nodes of a mixing law."""

    def __init__(
        self, mixing: Marginal, kernel: Callable[[Array], Marginal], monotone: bool = True
    ) -> None:
        self.monotone = monotone
        self.inherit_error(mixing)
        points, weights = mixing.nodes()
        self.mixing, self.approximate = mixing, not isinstance(mixing, Atoms)
        super().__init__(kernel, self._usable(points), weights)

    def _usable(self, points: Array) -> Array:
        """Quantiles can round to 0 or infinity, where a kernel has no law."""
        if not self.approximate:
            return points
        return np.clip(points, 1e-300 if np.all(self.mixing.support[0] >= 0) else -1e300, 1e300)

    @quiet
    def _expect(self, values: Array) -> Numbers:
        values, weights = np.broadcast_arrays(values, self.weights)
        total = self.mixing.expect(values, weights)
        if not self.approximate:
            return total
        # Nodes near the ends of the floats are capped, which hides that their terms still grow.
        capped = (abs(np.log10(abs(self.points))) > 99) & (abs(values) > 1e45)
        terms = np.where(weights > 0, abs(values) * weights, 0)
        diverges = np.where(capped, terms, 0).sum(axis=0) > terms.sum(axis=0) / 2
        return np.where(diverges, total * np.inf, total)[()]

    @quiet
    def mean(self) -> Reading:
        mean = super().mean()
        if self.support[0] > -np.inf:
            return mean
        # With an infinite mean width, both tails have infinite means, and they don't cancel.
        low, high = self.kernels.extent(0.25)
        return np.where(np.isfinite(self._expect(high - low)), mean, np.nan)[()]

    @remembered
    @quiet
    def extent(self, tail: float) -> tuple[Reading, Reading]:
        # The two sources of spread add in quadrature, so each contributes a nearer quantile.
        near = min(tail**0.6, 0.25)
        ends = self._usable(stack(*self.mixing.extent(near), *self.mixing.extent(0.4)))
        (low, high), (inner_low, inner_high) = map(self.kernel(ends).extent, (near, tail))
        far_low, far_high = self.kernel(self._usable(stack(*self.mixing.extent(tail)))).extent(0.4)
        lows, highs = [low[:2], inner_low[2:], far_low], [high[:2], inner_high[2:], far_high]
        return np.concatenate(lows).min(axis=0), np.concatenate(highs).max(axis=0)

    def outline(self, size: int = 96) -> Array:
        if self.approximate or self.batch.ndim:
            return super().outline(size)
        likely = self.points[np.argsort(-self.weights)[:12]]
        return np.sort(np.append(self.kernel(likely).outline(size // 2), super().outline(size)))

    def hdi(self, level: float = 0.95) -> list[Piece]:
        # The search takes dozens of quantiles, and following a narrow kernel makes each slow.
        slow = self._narrow and not self.counts
        return Tabulated(self).hdi(level) if slow else super().hdi(level)

    @cached_property
    def _narrow(self) -> int:
        """1 or -1 as the kernel's mean rises or falls, if some kernel slips between nodes."""
        if not self.approximate or self.batch.ndim or not self.monotone:
            return 0
        mean, sd = _place_and_width(self.kernels)
        gaps = (np.diff(mean) / np.maximum(sd[1:], sd[:-1]))[self.weights[1:] > 1e-9]
        gaps = gaps[np.isfinite(gaps)]
        return int(np.sign(gaps.sum())) if np.any(abs(gaps) > 0.75) else 0

    def _window(self, x: Numbers) -> tuple[Array, Array]:
        """The values of the parameter outside which x is all but impossible."""
        low, high = self._values_at(x, ahead([REACH, -REACH], x))
        return low, high

    def _values_at(self, x: Numbers, widths: Numbers) -> Array:
        """The values whose kernels lie so many of their widths short of x."""
        ends = np.array(self.mixing.support, float)
        ends = np.where(np.isfinite(ends), self._usable(ends), self.points[[0, -1]])
        low, high, _ = stack(*ends, widths * x)
        for _ in range(58):
            middle = halfway(low, high)
            mean, sd = _place_and_width(self.kernel(middle))
            # A variance overflows before a mean does, so out there the mean decides.
            edge = self._narrow * (mean - x) + widths * (np.nan_to_num(sd, posinf=0) + self.counts)
            low, high = np.where(edge < 0, middle, low), np.where(edge < 0, high, middle)
        return np.where(widths > 0, low, high)

    def _read(self, x: Array, method: str) -> Numbers:
        if not self._narrow:
            return np.array(super()._read(x, method))
        if isinstance(self.kernels, StudentT):
            # Its centre moves in step with the value, so there is no need to search.
            rising = slice(None, None, self._narrow)
            centres = (self.kernels.loc + 0 * self.points)[rising]
            return self._read_around(method, x, np.interp(x, centres, self.points[rising]))
        result = np.array(super()._read(x, method))
        low, high = self._window(x)
        # A kernel that widens about as fast as it moves has no window, or a uselessly wide one.
        unbounded = self.mixing.support[1] == np.inf or isinstance(self.kernels, Gamma)
        endless = unbounded & (high > 30 * low) & (low > 0)
        if np.any(endless):
            at = np.asarray(x)[endless]
            result[endless] = self._read_around(method, at, self._values_at(at, 0.0))
        # Nodes crowd at a peak or an end, so the window is judged by its emptier half.
        halves = np.diff(np.searchsorted(self.points, [low, low / 2 + high / 2, high]), axis=0)
        under = 2 * halves.min(axis=0)
        mass = self.mixing.between(low, high)
        sparse = (under < FEWEST_NODES) & (high - low > 1e-13 * abs(high)) & (mass > 0)
        sparse &= ~endless
        if np.any(sparse):
            chosen = (np.asarray(part)[sparse] for part in (x, low, high, mass))
            result[sparse] = self._read_closely(method, *chosen)
        return result

    def _read_around(self, method: str, x: Array, centre: Numbers) -> Numbers:
        """Integrate over all of the mixing law, with nodes that crowd at each x's `centre`."""
        below, above = self.mixing.cdf(centre), self.mixing.sf(centre)
        # A mixing law that needed more nodes of its own needs more here too.
        per_unit = int(np.clip(len(self.points) / 10, 32, 128))
        reach, half = (ahead(part, x) for part in tanh_sinh_rule(per_unit, 3))
        shares = np.concatenate([reach, 1 - reach[::-1]])
        weights = np.concatenate([half, half[::-1]])
        points = np.concatenate([self.mixing.ppf(below * shares), self.mixing.isf(above * shares)])
        weights = np.concatenate([below * weights, above * weights])
        return Average(self.kernel, self._usable(points), weights)._read(x, method)

    def _read_closely(self, method: str, x: Array, low: Array, high: Array, mass: Array) -> Numbers:
        reach, half = (part[:, None] for part in tanh_sinh_rule(20, 3))
        points = np.concatenate([low + reach * (high - low), high - reach[::-1] * (high - low)])
        weights = np.concatenate([half, half[::-1]]) * (high - low) * self.mixing.pdf(points)
        weights = np.where(np.isfinite(weights), weights, 0)
        # Probability that the rule misses is piled at a pole, where the density is greatest.
        missed = np.where(weights.sum(axis=0) < 0.999 * mass, mass - weights.sum(axis=0), 0)
        pole = np.where(self.mixing.logpdf(low) > self.mixing.logpdf(high), 0, -1)
        weights[pole, np.arange(len(x))] += missed
        inside = Average(self.kernel, points, weights * mass / weights.sum(axis=0))._read(x, method)
        if method.startswith("log"):
            return inside
        lower_values = (method == "cdf") == (self._narrow > 0)
        outside = self.mixing.cdf(low) if lower_values else self.mixing.sf(high)
        return np.minimum(inside + outside, 1)
