"""The gamma family, for a rate."""

from collections.abc import Sequence
from dataclasses import dataclass

from scipy import special

from bayesviz.stats import distributions
from bayesviz.stats.core.quantity import (
    MOST_EVENTS,
    SMALLEST_SHAPE,
    SQUARED,
    Domain,
    Quantity,
    decades,
)
from bayesviz.stats.numerics import Numbers
from bayesviz.stats.priors.univariate import Univariate

SHAPE, RATE = Domain(SMALLEST_SHAPE, MOST_EVENTS).with_boundary(0), SQUARED.with_boundary(0)


@dataclass(frozen=True, eq=False, repr=False)
class Gamma(Univariate):
    """p(λ) ∝ λ^(shape − 1) exp(−rate λ)."""

    shape: Numbers
    rate: Numbers
    distribution, template = distributions.GammaDistribution, "Gamma({}, {})"

    @property
    def log_constant(self) -> Numbers:
        """The log of what normalises the kernel."""
        return special.xlogy(self.shape, self.rate) - special.gammaln(self.shape)

    def weight(self, index: int) -> Numbers:
        return self.rate

    def with_mean(self, index: int, mean: Numbers, weight: Numbers) -> "Gamma":
        return Gamma(mean * weight, weight)

    def tempered(self, power: float) -> "Gamma":
        return Gamma(1 + power * (self.shape - 1), power * self.rate)

    def fields(self, names: Sequence[str]) -> tuple[Quantity, ...]:
        return (
            Quantity("shape", "a", "prior events (shape)", SHAPE, (0.1, 1000), log=True),
            Quantity("rate", "b", "prior exposure (rate)", RATE, decades(5 * self.rate), log=True),
        )
