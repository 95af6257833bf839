"""The Normal-Inverse-Wishart family, for a mean vector and a covariance matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import ClassVar, Self

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core import matrices
from bayesviz.stats.core.prior import Restriction
from bayesviz.stats.core.quantity import (
    MOST_OBSERVATIONS,
    PRODUCT,
    REAL,
    SQUARED,
    Domain,
    Quantity,
    around,
    decades,
)
from bayesviz.stats.core.summary import outer
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array, Flags, Numbers
from bayesviz.stats.priors.by_pairs import ByPairs
from bayesviz.stats.priors.normal_inverse_gamma import KAPPA, NormalInverseGamma


def as_point(mean: Array, covariance: Array) -> Array:
    """The means, then the variances, then the correlations above the diagonal."""
    pairs = matrices.above_diagonal(matrices.correlations(covariance))
    return np.concatenate([mean, matrices.diagonal(covariance), pairs], axis=-1)


def pictured_pair(index: int, width: int) -> list[int]:
    """The two coordinates in whose plane a parameter is shown."""
    return sorted({index % width, (index + 1) % width})


@dataclass(frozen=True, eq=False, repr=False)
class NormalInverseWishart(ByPairs):
    """Σ ~ InverseWishart(df, scale), and μ | Σ ~ Normal(mean, Σ / kappa).

    Its parameters are the means, then the variances. Taken alone, each coordinate's pair is
    Normal-Inverse-Gamma, which answers for it.
    """

    mean: Array
    kappa: Numbers
    df: Numbers
    scale: Array
    axes: ClassVar = {"mean": 1, "scale": 2}
    template = "Normal-inverse-Wishart(m = {}, κ = {}, ν = {}, Ψ = {})"

    @property
    def width(self) -> int:
        return self.mean.shape[-1]

    def alone(self, index: int) -> tuple[NormalInverseGamma, int]:
        """The prior of a parameter's coordinate, and the parameter's index in it."""
        which, i = divmod(index, self.width)
        shape = (self.df - self.width + 1) / 2 + np.zeros(self.batch_shape)
        own = NormalInverseGamma(self.mean[..., i], self.kappa, shape, self.scale[..., i, i] / 2)
        return own, which

    def held_alone(self, held: Restriction, index: int) -> Restriction | None:
        """The restriction within a parameter's coordinate, if that is the one restricted."""
        same = held.index % self.width == index % self.width
        return replace(held, index=held.index // self.width) if same else None

    def marginal_given(self, held: Restriction, index: int) -> Marginal:
        own, which = self.alone(index)
        within = self.held_alone(held, index)
        return own.marginal_given(within, which) if within else super().marginal_given(held, index)

    def draw_given(self, index: int, values: Array, rng: RandomState) -> Array:
        """The others' regression on this coordinate is independent of its mean and variance."""
        own, which = self.alone(index)
        own_mean, own_variance = np.moveaxis(own.draw_given(which, values, rng), -1, 0)
        i, others, size = index % self.width, self.width - 1, values.shape
        rest, own_scale = np.delete(np.arange(self.width), i), self.scale[..., i, i]
        slopes = self.scale[..., i] / own_scale[..., None]
        residual = (self.scale - outer(slopes, own_scale))[..., rest[:, None], rest]
        # Bartlett's decomposition of a Wishart draw, inverted.
        bartlett = np.tril(rng.standard_normal((*size, others, others)), -1)
        chi_squares = rng.chisquare(np.subtract.outer(self.df, np.arange(others)), (*size, others))
        bartlett += np.sqrt(chi_squares)[..., None] * np.eye(others)
        root = np.zeros((*size, self.width, others))
        root[..., rest, :] = matrices.root(residual) @ np.linalg.inv(bartlett).mT
        slope_noise, mean_noise = (root @ rng.standard_normal((2, *size, others, 1)))[..., 0]
        slopes = slopes + slope_noise / np.sqrt(own_scale)[..., None]
        shift = slopes * (own_mean - own.mean)[..., None]
        mean = self.mean + shift + mean_noise / np.sqrt(self.kappa)[..., None]
        mean[..., i] = own_mean
        return as_point(mean, root @ root.mT + outer(slopes, own_variance))

    @property
    def proper(self) -> Flags:
        spread = (self.df > self.width - 1) & matrices.positive_definite(self.scale)
        return spread & (self.kappa > 0)

    def mode(self) -> Array:
        whole = self[...]
        divisor = np.asarray(whole.df + self.width + 2)
        return as_point(whole.mean, whole.scale / divisor[..., None, None])

    def regions(self, index: int, level: float) -> dict[str, tuple[Array, Array]]:
        if self.width == 1:
            return {}
        pair, df = pictured_pair(index, self.width), self.df - self.width + 1
        # A bivariate t's ellipse takes an F(2, df) quantile, which has this closed form.
        reach = np.expm1(min(-2 / df * np.log1p(-level), 600))
        angle = np.linspace(0, 2 * np.pi, 81)
        ring = matrices.root(self.scale[np.ix_(pair, pair)]) @ [np.cos(angle), np.sin(angle)]
        spreads = {"mean": 1 / self.kappa, "next observation": 1 + 1 / self.kappa}
        return {
            name: tuple(self.mean[pair, None] + ring * np.sqrt(reach * spread))
            for name, spread in spreads.items()
        }

    def _with_own(self, index: int, own: NormalInverseGamma) -> Self:
        """Replace one coordinate's prior, keeping the scale matrix's correlations."""
        here = np.arange(self.width) == index % self.width
        growth = 2 * np.asarray(own.scale)[..., None] / matrices.diagonal(self.scale)[here]
        mean = np.where(here, np.asarray(own.mean)[..., None], self.mean)
        scale = self.scale * outer(np.where(here, np.sqrt(growth), 1))
        return type(self)(mean, own.kappa, 2 * own.shape + self.width - 1, scale)

    def tempered(self, power: float) -> "NormalInverseWishart":
        df = power * (self.df + self.width + 2) - self.width - 2
        return NormalInverseWishart(self.mean, power * self.kappa, df, power * self.scale)

    def check(self) -> None:
        matrices.check_scale(self.scale, "scale")
        if self.scale.any() and self.df < self.width - 1:
            raise ValueError(f"df must be at least {self.width - 1}, and more for a proper prior.")

    def fields(self, names: Sequence[str]) -> tuple[Quantity, ...]:
        width, sds = self.width, np.sqrt(matrices.diagonal(self.scale) / 2)
        fields = [
            Quantity("mean", "m", f"prior mean of {name}", REAL, around(mean, 3 * sd), index=(i,))
            for i, (name, mean, sd) in enumerate(zip(names, self.mean, sds, strict=True))
        ]
        dfs = Domain(-width - 2, MOST_OBSERVATIONS)
        fields += [KAPPA, Quantity("df", "ν", "degrees of freedom", dfs, (width, 1000), log=True)]
        for i, j in combinations_with_replacement(range(width), 2):
            size = sds[i] * sds[j]
            if i == j:
                meaning, span = f"prior sum of squares of {names[i]}", decades(size, 1, 3)
            else:
                meaning, span = (
                    f"prior sum of products of {names[i]} and {names[j]}",
                    around(0, 2 * size),
                )
            domain = SQUARED.with_boundary(0) if i == j else PRODUCT
            fields.append(Quantity("scale", "Ψ", meaning, domain, span, log=i == j, index=(i, j)))
        return tuple(fields)
