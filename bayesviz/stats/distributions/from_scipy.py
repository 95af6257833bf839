"""Any of SciPy's distributions, for those that have no file here."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.distributions.base import Marginal, capped, elementwise
from bayesviz.stats.numerics import Array, Numbers, Reading, quiet


class FromSciPy(Marginal):
    """`family` is one of scipy.stats, such as `stats.lognorm`. Its arguments may be a batch."""

    def __init__(self, family: Any, *arguments: Numbers, **keywords: Numbers) -> None:
        self.family, self.arguments, self.keywords = family, arguments, keywords
        self.counts = hasattr(family, "pmf")
        self.batch = np.zeros(np.broadcast(0, *arguments, *keywords.values()).shape)

    @quiet
    def _ask(self, method: str, *first: Any, **options: Any) -> Any:
        return getattr(self.family, method)(*first, *self.arguments, **self.keywords, **options)

    @cached_property
    def support(self) -> tuple[Reading, Reading]:  # type: ignore[override]
        low, high = self._ask("support")
        return low + 0.0, high + 0.0

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        return super().logpdf(x + self.batch) if self.counts else self._ask("logpdf", x)

    @elementwise
    def logpmf(self, x: Array) -> Reading:
        return self._ask("logpmf", x) if self.counts else super().logpmf(x + self.batch)

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        return self._ask("sf" if upper else "cdf", x)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        # SciPy puts the 0% point of a count one below its lowest value.
        return np.maximum(self._ask("isf" if upper else "ppf", tail), self.support[0])

    def mean(self) -> Reading:
        return self._ask("mean")

    def var(self) -> Reading:
        return self._ask("var")

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        ends, quartiles = (super(FromSciPy, self).extent(each) for each in (tail, 0.25))
        return ends if self.counts else capped(ends, quartiles, tail)

    def draw(self, shape: tuple[int, ...], rng: RandomState) -> Array:
        return self._ask("rvs", size=shape, random_state=rng)


def as_marginal(distribution: Any) -> Marginal:
    """One of ours as it is, or a frozen one of SciPy's, such as `stats.gamma(2)`."""
    if isinstance(distribution, Marginal):
        return distribution
    if not hasattr(distribution, "dist"):
        raise ValueError("Give a distribution, such as scipy.stats.norm(0, 1).")
    return FromSciPy(distribution.dist, *distribution.args, **distribution.kwds)
