"""The Normal-Inverse-Gamma family for a straight line: its intercept, slope and error variance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core import matrices
from bayesviz.stats.core.prior import Restriction, Spelling
from bayesviz.stats.core.quantity import (
    PRODUCT,
    REAL,
    SQUARED,
    Quantity,
    around,
    as_numbers,
    decades,
)
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array, Flags, Numbers, quiet, stack
from bayesviz.stats.priors.by_pairs import ByPairs
from bayesviz.stats.priors.inverse_gamma import InverseGamma
from bayesviz.stats.priors.normal_inverse_gamma import KAPPA, NormalInverseGamma

INTERCEPT, SLOPE, VARIANCE = range(3)
_PRECISION = SQUARED.with_boundary(0)


@dataclass(frozen=True, eq=False, repr=False)
class NormalInverseGammaLine(ByPairs):
    """σ² ~ InverseGamma(shape, scale), and (intercept, slope) | σ² ~ Normal(mean, σ² precision⁻¹).

    It is kept as a `height` at the x, `centre`, where that is independent of the slope, each with
    its own precision. The textbook matrix would lose all its digits for x near 1e8.
    """

    centre: Numbers
    height: Numbers
    kappa: Numbers
    slope: Numbers
    slope_precision: Numbers
    shape: Numbers
    scale: Numbers
    template = "Normal-inverse-gamma(m = {}, Λ = {}, a = {}, b = {})"

    @property
    def textbook(self) -> dict[str, Any]:
        cross = self.kappa * self.centre
        entries = stack(
            self.kappa, cross, cross, self.slope_precision + cross * self.centre, axis=-1
        )
        mean = stack(self.height - self.slope * self.centre, self.slope, axis=-1)
        precision = entries.reshape(*entries.shape[:-1], 2, 2)
        return {"mean": mean, "precision": precision, **self.variance.values}

    @classmethod
    def from_textbook(cls, mean: Any, precision: Any, shape: Any, scale: Any) -> Self:
        mean, precision = REAL.check(mean, "mean"), PRODUCT.check(precision, "precision")
        if np.shape(mean) != (2,) or np.shape(precision) != (2, 2):
            raise ValueError("mean must be 2 numbers, and precision 2 by 2 numbers.")
        matrices.check_scale(precision, "precision")
        (intercept, slope), (kappa, cross) = mean, precision[0]
        centre = cross / (kappa or 1)
        height, own = intercept + slope * centre, precision[1, 1] - cross * centre
        shape, scale = as_numbers(shape, "shape"), as_numbers(scale, "scale")
        return cls(centre, height, kappa, slope, own, shape, scale)

    @property
    def variance(self) -> InverseGamma:
        return InverseGamma(self.shape, self.scale)

    @quiet
    def height_at(self, x: Numbers) -> NormalInverseGamma:
        """The prior of the line's height at x, and of σ²."""
        gap = x - self.centre
        tilt = np.where(gap == 0, 0, gap**2 / self.slope_precision)
        height = self.height + self.slope * gap + np.zeros(self.batch_shape)
        return NormalInverseGamma(height, 1 / (1 / self.kappa + tilt), self.shape, self.scale)

    def given_slope(self, slope: float) -> Self:
        """The prior once the slope is known. The height at the centre doesn't depend on it."""
        variance = self.alone(SLOPE)[0].variance_given(slope)
        return replace(self, slope=slope, slope_precision=np.inf, **variance.values)

    def alone(self, index: int) -> tuple[NormalInverseGamma, int]:
        """The prior of a parameter together with σ², and the parameter's index in it."""
        if index == INTERCEPT:
            return self.height_at(0.0), 0
        slope = self.slope + np.zeros(self.batch_shape)
        return NormalInverseGamma(slope, self.slope_precision, self.shape, self.scale), index - 1

    def marginal_given(self, held: Restriction, index: int) -> Marginal:
        if held.index == SLOPE and held.pinned and index == INTERCEPT:
            return self.given_slope(held.low).marginal(INTERCEPT)
        if {held.index, index} == {INTERCEPT, SLOPE}:
            return super().marginal_given(held, index)
        own = self.alone(min(held.index, index))[0]
        within = replace(held, index=int(held.index == VARIANCE))
        return own.marginal_given(within, int(index == VARIANCE))

    def draw_given(self, index: int, values: Array, rng: RandomState) -> Array:
        own, which = self.alone(index)
        drawn, variance = np.moveaxis(own.draw_given(which, values, rng), -1, 0)
        if index != INTERCEPT:
            height = rng.normal(self.height, np.sqrt(variance / self.kappa))
            return stack(height - drawn * self.centre, drawn, variance, axis=-1)
        # The precision matrix's second row gives the slope's distribution, given the intercept.
        cross = self.kappa * self.centre
        precision = self.slope_precision + cross * self.centre
        likeliest = self.slope - cross / precision * (drawn - own.mean)
        return stack(drawn, rng.normal(likeliest, np.sqrt(variance / precision)), variance, axis=-1)

    @property
    def proper(self) -> Flags:
        return (self.kappa > 0) & (self.slope_precision > 0) & self.variance.proper

    def mode(self) -> Array:
        return stack(self.height_at(0.0).mean, self.slope, self.scale / (self.shape + 2), axis=-1)

    def _with_own(self, index: int, own: NormalInverseGamma) -> Self:
        """A new slope turns the line about its centre, and a new intercept lifts it."""
        if index == VARIANCE:
            return replace(self, **own.variance.values)
        if index == SLOPE:
            return replace(self, slope=own.mean, slope_precision=own.kappa)
        firmer = own.kappa / self.weight(INTERCEPT)
        return replace(
            self,
            height=own.mean + self.slope * self.centre,
            kappa=firmer * self.kappa,
            slope_precision=firmer * self.slope_precision,
        )

    def tempered(self, power: float) -> Self:
        precisions = {"kappa": power * self.kappa, "slope_precision": power * self.slope_precision}
        return replace(self, **precisions, **self.variance.tempered(power, means=2).values)

    def check(self) -> None:
        self.variance.check()
        if (self.kappa > 0) != (self.slope_precision > 0):
            raise ValueError("kappa and slope_precision must both be 0, or neither.")

    def fields(self, names: Sequence[str]) -> tuple[Quantity, ...]:
        sd, x_sd = np.sqrt(self.scale / 2), np.sqrt(self.slope_precision)
        slopes = around(self.slope, max(3 * sd / x_sd, 1.5 * np.abs(self.slope)))
        precisions, places = decades(self.slope_precision, 3, 3), around(self.centre, 3 * x_sd)
        return (
            Quantity("slope", "m₂", "prior mean of the slope", REAL, slopes),
            Quantity(
                "slope_precision",
                "λ",
                "prior precision of the slope × σ²",
                _PRECISION,
                precisions,
                log=True,
            ),
            Quantity("centre", "x₀", "the x where the prior is narrowest", REAL, places),
            Quantity(
                "height", "h", "prior mean of the line at x₀", REAL, around(self.height, 4 * sd)
            ),
            replace(KAPPA, meaning="prior sample size at x₀"),
            *self.variance.fields(names, means=2),
        )

    def spellings(self) -> dict[str, Spelling]:
        return self.variance.spellings()
