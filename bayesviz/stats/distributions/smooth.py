"""Comparing a batch of smooth laws at once, as a slider's stops need. Each result is checked."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
from scipy import special

from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.distributions.differences import Difference
from bayesviz.stats.numerics import Array, Mask, Numbers, Reading, ahead, quiet, remembered, solve

# A rule of so many nodes is used wherever a finer one agrees with it, to this share of a tail.
RULES, AGREEMENT = ((20, 27), (56, 75)), 2e-4
# Past these, working the laws out singly is no slower.
FEW_SINGLY, MOST_SINGLY, MOST_COUNTS = 4, 24, 300
CELLS = 96


@cache
def _normal_rule(size: int) -> tuple[Array, Array]:
    scores, weights = special.roots_hermitenorm(size)
    return scores, weights / weights.sum()


class SmoothDifference(Difference):
    """X − Y, by averaging the wider law over the narrower one's quantiles.

    That needs the wider to be smooth across the narrower. Where it isn't, `singly` gives the law.
    """

    def __init__(self, x: Marginal, y: Marginal, singly: Callable[[int], Marginal]) -> None:
        super().__init__(x, y)
        self.singly = singly

    @cached_property
    def _medians(self) -> tuple[Array, Array]:
        return self.x.median(), self.y.median()

    @remembered
    @quiet
    def extent(self, tail: float) -> tuple[Reading, Reading]:
        """Roughly: the two laws' reaches add as standard deviations do."""
        (x_low, x_high), (y_low, y_high) = self.x.bulk(tail), self.y.bulk(tail)
        x, y = self._medians
        return x - y - np.hypot(x - x_low, y_high - y), x - y + np.hypot(x_high - x, y - y_low)

    @cached_property
    def _over_y(self) -> np.bool_ | Mask:
        """Where Y is the one to average over. One choice for all steps halves the work."""
        ratios = np.subtract(*self.y.bulk(0.08)) / np.subtract(*self.x.bulk(0.08))
        return np.True_ if ratios.max() < 1.3 else np.False_ if ratios.min() > 0.77 else ratios < 1

    @remembered
    def _points(self, law: Marginal, size: int) -> Array:
        tails = ahead(special.ndtr(_normal_rule(size)[0][: (size + 1) // 2]), self.batch)
        return np.concatenate([law.ppf(tails), law.isf(tails[: size // 2])[::-1]])

    def _averaged(self, reading: str, z: Numbers, size: int) -> Array:
        z, weights, over_y = (z + self.batch)[..., None, :], _normal_rule(size)[1], self._over_y
        mirrored = {"cdf": "sf", "sf": "cdf", "pdf": "pdf"}[reading]
        of_x = over_y.any() and weights @ getattr(self.x, reading)(self._points(self.y, size) + z)
        of_y = over_y.all() or weights @ getattr(self.y, mirrored)(self._points(self.x, size) - z)
        return np.where(over_y, of_x, of_y)

    def _checked_ends(self) -> tuple[Numbers, Numbers]:
        return self.extent(0.025)

    def _disagreements(self, sizes: tuple[int, int]) -> list[int]:
        agree = np.ones(self.batch.shape, bool)
        for reading, end in zip(("cdf", "sf"), self._checked_ends(), strict=True):
            z = np.array([end + self.batch, self.batch])
            one, other = (self._averaged(reading, z, size) for size in sizes)
            agree &= np.all(abs(one - other) <= AGREEMENT * other + 1e-14, axis=0)
        return np.flatnonzero(~agree).tolist()

    @cached_property
    @quiet
    def _plan(self) -> tuple[int, dict[int, Marginal]]:
        """The size of the rule, and the laws of the steps that it doesn't serve."""
        for sizes in RULES:
            if len(steps := self._disagreements(sizes)) <= FEW_SINGLY:
                break
        if len(steps) > MOST_SINGLY:
            raise ValueError("These laws are too rough to compare as a batch.")
        laws = {step: self.singly(step) for step in steps}
        if any(law.error for law in laws.values()):
            raise ValueError("These laws are too vague to compare as a batch.")
        return sizes[0], laws

    def _read(self, reading: str, z: Numbers) -> Array:
        size, rough = self._plan
        values = self._averaged(reading, z, size)
        for step, law in rough.items():
            values[..., step] = getattr(law, reading)((z + self.batch)[..., step])
        return values

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        return np.log(self._read("pdf", x))

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        return self._read("sf" if upper else "cdf", x)

    @quiet
    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        tail, sign, (size, rough) = tail + self.batch, -1 if upper else 1, self._plan
        wanted, is_rough = special.ndtri(tail), np.isin(range(len(self.batch)), list(rough))

        def excess(z: Array) -> tuple[Numbers, Numbers]:
            score = special.ndtri(self._averaged("sf" if upper else "cdf", z, size))
            slope = self._averaged("pdf", z, size) * np.sqrt(2 * np.pi) * np.exp(score**2 / 2)
            settled = is_rough | (abs(score - wanted) < 1e-7)
            return np.where(settled, 0, sign * (score - wanted)), slope

        low, high = self.extent(0.025)
        start = (low + high) / 2 + sign * wanted * (high - low) / 3.92
        z = solve(excess, self.support[0] + 0 * start, self.support[1] + 0 * start, start)
        for step, law in rough.items():
            z[..., step] = law.quantile(tail[..., step], upper)
        return z


class SmoothOrder(SmoothDifference):
    """The same, to be read only at 0. Laws that both start at 0 have no corner to cross there."""

    def _checked_ends(self) -> tuple[Numbers, Numbers]:
        return 0, 0


@quiet
def count_order(x: Marginal, y: Marginal) -> tuple[Array, Array]:
    """P(X > Y) and P(X = Y), for batches of counts that are seldom large."""
    last = np.max(y.isf(1e-9))
    if last > MOST_COUNTS:
        raise ValueError("These counts are too large to compare as a batch.")
    counts = ahead(np.arange(last + 1), x.batch, y.batch)
    of_x, of_y = x.pmf(counts), y.pmf(counts)
    return (of_y * np.maximum(1 - of_x.cumsum(axis=0), 0)).sum(axis=0), (of_x * of_y).sum(axis=0)


def _wins(below: Array) -> Array:
    """From each law's cdf at some edges, which go down the first axis."""
    others = np.where(below > 0, below.prod(axis=1, keepdims=True) / below, 0)
    return (np.diff(below, axis=0) * (others[1:] + others[:-1]) / 2).sum(axis=0)


@quiet
def chances_of_lead(laws: Marginal, smallest: bool) -> Array:
    """Each law's chance of being the largest or smallest, for a batch by law and then by step."""
    if np.all(laws.support[0] == 0) and np.all(laws.support[1] == np.inf):
        # The order is the same in logs, where tails are lighter.
        laws = laws.transform("log")
    ends = laws.ppf(1e-6), laws.isf(1e-6)
    first, last = (end.min(axis=0) for end in ends[::-1]) if smallest else np.max(ends, axis=1)
    edges = np.linspace(first, last, CELLS + 1)[:, None]
    below = laws.sf(edges) if smallest else laws.cdf(edges)
    # The error goes as the square of a cell's width, so two widths cancel it, and a third checks.
    fine, middling, coarse = (_wins(below[::stride]) for stride in (1, 2, 4))
    wins, check = (4 * fine - middling) / 3, (4 * middling - coarse) / 3
    if not (np.all(abs(wins - check) < 1e-3) and np.all(abs(wins.sum(axis=0) - 1) < 2e-4)):
        raise ValueError("These laws are too unlike to compare as a batch.")
    return np.maximum(wins, 0)
