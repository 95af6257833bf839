"""One of the categories 1, 2, … k."""

from collections.abc import Sequence

import numpy as np

from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.distributions.whole import count_quantile
from bayesviz.stats.numerics import Array, Numbers, Reading


class Categorical(Marginal):
    """Category k has probability chances[k - 1]. Each chance may be a batch."""

    counts = True

    def __init__(self, *chances: Numbers) -> None:
        self.chances: Sequence[tuple[int, Numbers]] = list(enumerate(chances, 1))
        self.support = 1.0, float(len(chances))
        self.batch = np.zeros(np.broadcast(*chances).shape)

    @elementwise
    def logpmf(self, x: Array) -> Reading:
        return np.log(sum(chance * (x == k) for k, chance in self.chances))

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        return np.minimum(sum(chance * ((x < k) == upper) for k, chance in self.chances), 1)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        return count_quantile(self, tail, upper)

    def mean(self) -> Reading:
        return sum(chance * k for k, chance in self.chances)

    def var(self) -> Reading:
        mean = self.mean()
        return sum(chance * (k - mean) ** 2 for k, chance in self.chances)
