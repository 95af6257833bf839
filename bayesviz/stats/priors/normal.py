"""The normal family, for a mean."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesviz.stats.core.prior import written, written_squared
from bayesviz.stats.core.quantity import POSITIVE, REAL, Quantity, around, decades
from bayesviz.stats.distributions import Gaussian
from bayesviz.stats.numerics import Numbers
from bayesviz.stats.priors.univariate import Univariate

# An infinite sd is the flat prior.
SD = POSITIVE.with_boundary(np.inf)


@dataclass(frozen=True, eq=False, repr=False)
class Normal(Univariate):
    """p(μ) ∝ exp(−(μ − mean)² / 2 sd²)."""

    mean: Numbers
    sd: Numbers
    distribution = Gaussian

    def weight(self, index: int) -> Numbers:
        return 1 / self.sd**2

    def with_mean(self, index: int, mean: Numbers, weight: Numbers) -> "Normal":
        return Normal(mean, 1 / np.sqrt(weight))

    def tempered(self, power: float) -> "Normal":
        return Normal(self.mean, self.sd / np.sqrt(power))

    def fields(self, names: Sequence[str]) -> tuple[Quantity, ...]:
        return (
            Quantity("mean", "m", "prior mean", REAL, around(self.mean, 3 * self.sd)),
            Quantity("sd", "τ", "prior sd", SD, decades(self.sd), log=True),
        )

    @property
    def notation(self) -> str:
        return f"Normal({written(self.mean, float(self.sd))}, {written_squared(self.sd)})"
