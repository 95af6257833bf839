"""The beta family, for a chance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from bayesviz.stats import distributions
from bayesviz.stats.core.quantity import PSEUDO_COUNT, Quantity, decades
from bayesviz.stats.numerics import Array, Numbers
from bayesviz.stats.priors.univariate import Univariate


@dataclass(frozen=True, eq=False, repr=False)
class Beta(Univariate):
    """p(θ) ∝ θ^(alpha − 1) (1 − θ)^(beta − 1)."""

    alpha: Numbers
    beta: Numbers
    distribution, template = distributions.BetaDistribution, "Beta({}, {})"

    @property
    def log_constant(self) -> Numbers:
        """The log of what normalises the kernel."""
        return -special.betaln(self.alpha, self.beta)

    def mode(self) -> Array:
        left, right = np.maximum(self.alpha - 1, 0), np.maximum(self.beta - 1, 0)
        # With neither shape above 1, there is one peak only if just one end is a pole.
        pole = np.where((self.alpha < 1) != (self.beta < 1), self.beta < 1, np.nan)
        return np.where(left + right > 0, left / (left + right), pole)[..., None]

    def weight(self, index: int) -> Numbers:
        return self.alpha + self.beta

    def with_mean(self, index: int, mean: Numbers, weight: Numbers) -> "Beta":
        return Beta(mean * weight, (1 - mean) * weight)

    def tempered(self, power: float) -> "Beta":
        return Beta(1 + power * (self.alpha - 1), 1 + power * (self.beta - 1))

    def fields(self, names: Sequence[str]) -> tuple[Quantity, ...]:
        successes, failures = (decades(max(count, 10)) for count in (self.alpha, self.beta))
        return (
            Quantity("alpha", "α", "prior successes", PSEUDO_COUNT, successes, log=True),
            Quantity("beta", "β", "prior failures", PSEUDO_COUNT, failures, log=True),
        )
