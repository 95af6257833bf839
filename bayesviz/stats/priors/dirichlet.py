"""The Dirichlet family, for the chances of several categories."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core.prior import ConjugatePrior, Restriction, written
from bayesviz.stats.core.quantity import PSEUDO_COUNT, Quantity
from bayesviz.stats.distributions import Atoms, BetaDistribution, Marginal, Moved, Shaped
from bayesviz.stats.numerics import Array, Flags, Numbers, log_sum, quiet


def all_but(values: Array, *left_out: int) -> Array:
    """The sum over the other categories."""
    return np.delete(values, left_out, axis=-1).sum(axis=-1)


@dataclass(frozen=True, eq=False, repr=False)
class Dirichlet(ConjugatePrior):
    """p(θ) ∝ Π θᵢ^(alphaᵢ − 1)."""

    alpha: Array
    axes: ClassVar = {"alpha": 1}

    def marginal(self, index: int) -> BetaDistribution:
        return BetaDistribution(self.alpha[..., index], all_but(self.alpha, index))

    def marginal_given(self, held: Restriction, index: int) -> Marginal:
        """Another category has a beta share of what the held one leaves."""
        if index == held.index:
            return held.distribution(self)
        if self.alpha.shape[-1] == 2:
            if held.pinned:
                return Atoms.at(1 - float(held.low), np.zeros(self.batch_shape))
            return Shaped(self.marginal(index), 1 - held.high, 1 - held.low)
        rest = all_but(self.alpha, index, held.index)
        if held.pinned:
            share = BetaDistribution(self.alpha[..., index], rest)
            return Moved(share, 0, 1 - held.low + share.batch)
        # Bayes' theorem: the untruncated density, times the chance of the range given this value.
        held_share = BetaDistribution(self.alpha[..., held.index], rest)

        def log_chance(x: Array) -> Numbers:
            return held_share.log_between(held.low / (1 - x), held.high / (1 - x))

        bend = np.array([1 - held.high])
        return Shaped(self.marginal(index), 0.0, 1 - held.low, log_chance, bend)

    def draw_given(self, index: int, values: Array, rng: RandomState) -> Array:
        shapes = np.moveaxis(np.delete(self.alpha, index, axis=-1) + 0 * values[..., None], -1, 0)
        # Gamma draws in logs, because with tiny shapes they all round to zero.
        logs = np.log(rng.gamma(shapes + 1)) + np.log(rng.random_sample(shapes.shape)) / shapes
        others = np.exp(logs - log_sum(logs)) * (1 - values)
        return np.moveaxis(np.insert(others, index, values, axis=0), 0, -1)

    @property
    def proper(self) -> Flags:
        return np.all(self.alpha > 0, axis=-1)

    @quiet
    def mode(self) -> Array:
        excess = np.maximum(self.alpha - 1, 0)
        return excess / excess.sum(axis=-1, keepdims=True)

    def weight(self, index: int) -> Numbers:
        return self.alpha.sum(axis=-1)

    def with_counts(self, index: int, own: Numbers, rest: Numbers) -> "Dirichlet":
        """Set one category against the rest, which keep their proportions."""
        others = np.delete(self.alpha, index)
        others = others if others.any() else np.ones(len(others))
        alpha = np.insert(others / others.sum(), index, 0) * np.asarray(rest)[..., None]
        alpha[..., index] = own
        return Dirichlet(alpha)

    def with_mean(self, index: int, mean: Numbers, weight: Numbers) -> "Dirichlet":
        return self.with_counts(index, mean * weight, (1 - mean) * weight)

    def with_quantiles(self, index: int, chances: Array, values: Array) -> "Dirichlet":
        return self.with_counts(index, *BetaDistribution.through(chances, values).arguments)

    def tempered(self, power: float) -> "Dirichlet":
        return Dirichlet(1 + power * (self.alpha - 1))

    def fields(self, names: Sequence[str]) -> tuple[Quantity, ...]:
        return tuple(
            Quantity("alpha", "α", f"prior count of {name}", PSEUDO_COUNT, (0.1, 1000), True, (i,))
            for i, name in enumerate(names)
        )

    @property
    def notation(self) -> str:
        return f"Dirichlet({', '.join(map(written, self.alpha))})"
