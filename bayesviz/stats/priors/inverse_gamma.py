"""The inverse gamma family, for a variance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesviz.stats import distributions
from bayesviz.stats.core.prior import Spelling
from bayesviz.stats.core.quantity import (
    MOST_OBSERVATIONS,
    SHAPE,
    SMALLEST_SHAPE,
    SQUARED,
    Domain,
    Quantity,
    decades,
    rounded,
)
from bayesviz.stats.numerics import Numbers, log_rising
from bayesviz.stats.priors.gamma import Gamma
from bayesviz.stats.priors.univariate import Univariate


@dataclass(frozen=True, eq=False, repr=False)
class InverseGamma(Univariate):
    """p(σ²) ∝ (σ²)^(−shape − 1) exp(−scale / σ²)."""

    shape: Numbers
    scale: Numbers
    distribution, template = distributions.InverseGammaDistribution, "Inverse gamma({}, {})"

    @classmethod
    def near(cls, variance: float) -> "InverseGamma":
        """A weak prior with about this mean, and a finite variance."""
        return cls(3, rounded(2 * variance))

    def given_squares(self, n: Numbers, squares: Numbers) -> "InverseGamma":
        """The posterior, given the sum of squares of n normal values with mean zero."""
        return InverseGamma(self.shape + n / 2, self.scale + squares / 2)

    def log_evidence_of_squares(self, n: Numbers, squares: Numbers) -> Numbers:
        """The log density of those n values."""
        shrinkage = self.shape * np.log1p(squares / (2 * self.scale))
        volume = n / 2 * np.log(2 * np.pi * (self.scale + squares / 2))
        return log_rising(self.shape, n / 2) - shrinkage - volume

    @property
    def log_constant(self) -> Numbers:
        return Gamma(self.shape, self.scale).log_constant

    def weight(self, index: int) -> Numbers:
        return 2 * (self.shape - 1)

    def with_mean(self, index: int, mean: Numbers, weight: Numbers) -> "InverseGamma":
        return InverseGamma(1 + weight / 2, mean * weight / 2)

    def tempered(self, power: float, means: int = 0) -> "InverseGamma":
        """Each normal mean that shares this variance adds ½ to its exponent."""
        flat = _flat_shape(means)
        return InverseGamma(flat + power * (self.shape - flat), power * self.scale)

    def check(self) -> None:
        if self.shape < 0 and self.scale > 0:
            raise ValueError(
                "shape can't be negative, except in an improper prior whose scale is 0."
            )
        if 0 < self.shape < SMALLEST_SHAPE:
            raise ValueError(f"shape must be 0, or at least {SMALLEST_SHAPE:g}.")

    def fields(self, names: Sequence[str], means: int = 0) -> tuple[Quantity, ...]:
        shapes, scales = Domain(_flat_shape(means), MOST_OBSERVATIONS), SQUARED.with_boundary(0)
        span = decades(self.scale / 2, 1, 3)
        return (
            Quantity(
                "shape", "a", "shape of the prior for the variance", shapes, (0.1, 1000), True
            ),
            Quantity("scale", "b", "scale of the prior for the variance", scales, span, True),
        )

    def spellings(self) -> dict[str, Spelling]:
        """For any prior with this family's `shape` and `scale` among its hyperparameters."""
        span = decades(self.scale / 2)
        chi_squared: Spelling = Spelling(
            (
                Quantity("df", "ν₀", "degrees of freedom", SHAPE, (0.1, 1000), log=True),
                Quantity("guess", "s₀²", "prior guess at the variance", SQUARED, span, log=True),
            ),
            read=lambda prior: {"df": 2 * prior.shape, "guess": prior.scale / prior.shape},
            write=lambda prior, given: replace(
                prior, shape=given["df"] / 2, scale=given["df"] * given["guess"] / 2
            ),
        )
        return {"Scaled inverse χ²": chi_squared}


def _flat_shape(means: int) -> float:
    return -1 - means / 2
