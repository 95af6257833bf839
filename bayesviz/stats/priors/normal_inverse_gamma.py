"""The Normal-Inverse-Gamma family, for a mean and a variance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core.prior import ConjugatePrior, Restriction, Spelling
from bayesviz.stats.core.quantity import PSEUDO_COUNT, REAL, Quantity, around
from bayesviz.stats.distributions import Continuous, Gaussian, Marginal, Shaped, StudentT, compound
from bayesviz.stats.numerics import Array, Flags, Numbers, quiet, stack
from bayesviz.stats.priors.inverse_gamma import InverseGamma

KAPPA = Quantity(
    "kappa", "κ", "prior sample size for the mean", PSEUDO_COUNT, (0.01, 1000), log=True
)


@dataclass(frozen=True, eq=False, repr=False)
class NormalInverseGamma(ConjugatePrior):
    """σ² ~ InverseGamma(shape, scale), and μ | σ² ~ Normal(mean, σ² / kappa).

    Parameter 0 is μ, and parameter 1 is σ².
    """

    mean: Numbers
    kappa: Numbers
    shape: Numbers
    scale: Numbers
    template = "Normal-inverse-gamma(m = {}, κ = {}, a = {}, b = {})"

    @property
    def variance(self) -> InverseGamma:
        return InverseGamma(self.shape, self.scale)

    def mean_given(self, variance: Numbers) -> Gaussian:
        return Gaussian(self.mean, np.sqrt(variance / self.kappa))

    def variance_given(self, mean: Numbers) -> InverseGamma:
        gap = np.minimum(np.abs(mean - self.mean), 1e140)
        return self.variance.given_squares(1, self.kappa * gap**2)

    @quiet
    def marginal(self, index: int) -> Continuous:
        padding = np.zeros(self.batch_shape)
        if index:
            return InverseGamma(self.shape + padding, self.scale).marginal(0)
        spread = np.where(self.kappa > 0, np.divide(2 * self.scale, self.kappa), np.inf)
        return StudentT(2 * self.shape + padding, self.mean, spread)

    def marginal_given(self, held: Restriction, index: int) -> Marginal:
        if index == held.index:
            return held.distribution(self)
        if not index:
            return compound(held.distribution(self), self.mean_given)
        if held.pinned:
            return self.variance_given(held.low).marginal(0)

        # Bayes' theorem: the untruncated density, times the chance of the range given this value.
        def log_chance(variance: Array) -> Numbers:
            return self.mean_given(variance).log_between(held.low, held.high)

        return Shaped(self.marginal(index), 0.0, np.inf, log_chance)

    def draw_given(self, index: int, values: Array, rng: RandomState) -> Array:
        if index:
            mean, sd = self.mean_given(values).arguments
            return stack(rng.normal(mean, sd), values, axis=-1)
        variance = self.variance_given(values)
        return stack(values, variance.scale / rng.gamma(variance.shape, size=values.shape), axis=-1)

    @property
    def proper(self) -> Flags:
        return (self.kappa > 0) & (self.shape > 0) & (self.scale > 0)

    def mode(self) -> Array:
        whole = self[...]
        return stack(whole.mean, whole.scale / (whole.shape + 1.5), axis=-1)

    def weight(self, index: int) -> Numbers:
        return self.variance.weight(0) if index else self.kappa

    def with_mean(self, index: int, mean: Numbers, weight: Numbers) -> Self:
        if index:
            return replace(self, **self.variance.with_mean(0, mean, weight).values)
        return replace(self, mean=mean, kappa=weight)

    def with_quantiles(self, index: int, chances: Array, values: Array) -> Self:
        if index:
            return replace(self, **self.variance.with_quantiles(0, chances, values).values)
        unit = StudentT(2 * self.shape, 0, 2 * self.scale).ppf(chances)
        stretch = (values[1] - values[0]) / (unit[1] - unit[0])
        return replace(self, mean=values[0] - stretch * unit[0], kappa=stretch**-2)

    def tempered(self, power: float) -> Self:
        variance = self.variance.tempered(power, means=1)
        return replace(self, kappa=power * self.kappa, **variance.values)

    def check(self) -> None:
        self.variance.check()

    def fields(self, names: Sequence[str]) -> tuple[Quantity, ...]:
        span = around(self.mean, 3 * np.sqrt(self.scale / 2))
        mean = Quantity("mean", "m", "prior mean", REAL, span)
        return mean, KAPPA, *self.variance.fields(names, means=1)

    def spellings(self) -> dict[str, Spelling]:
        (of_variance,) = self.variance.spellings().values()
        (mean, kappa, *_), (df, guess) = self.fields(()), of_variance.quantities
        hoff = Spelling[NormalInverseGamma](
            (
                replace(mean, symbol="μ₀"),
                replace(kappa, symbol="κ₀"),
                df,
                replace(guess, symbol="σ₀²"),
            ),
            read=lambda prior: {"mean": prior.mean, "kappa": prior.kappa} | of_variance.read(prior),
            write=lambda prior, given: replace(
                of_variance.write(prior, given), mean=given["mean"], kappa=given["kappa"]
            ),
        )
        return self.variance.spellings() | {"Hoff's μ₀, κ₀, ν₀, σ₀²": hoff}
