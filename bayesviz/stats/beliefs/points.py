"""A short list of candidate values, each with a probability."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.beliefs.base import Belief, no_mass
from bayesviz.stats.beliefs.weights import Weighted, normalised
from bayesviz.stats.core.contract import SamplingModel
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Atoms, Marginal, compound
from bayesviz.stats.numerics import Array, ahead, quiet, stack


@dataclass(frozen=True, eq=False, repr=False)
class Points(Weighted):
    theta: Array
    log_weights: Array

    @property
    def values(self) -> Array:
        return np.array(self.theta[:, 0] if self.theta.shape[1] == 1 else self.theta)

    @quiet
    def _log_fits(self, data: Summary) -> Array:
        room = (slice(None),) + (None,) * max(np.ndim(data.weight), self.log_weights.ndim - 1)
        return np.where(data.weight > 0, self.model.log_likelihood_of(self.theta[room], data), 0)

    def absorb(self, data: Summary) -> Self:
        return replace(self, log_weights=normalised(self._log_joint(data)))

    def _marginal(self, index: int) -> Marginal:
        return Atoms(self.theta[:, index], self.log_weights)

    def _predictive(self, model: SamplingModel, m: float, outcome: int) -> Marginal:
        which = Atoms(np.arange(len(self.theta)), self.log_weights)
        return compound(which, lambda i: model.sampling(self.theta[np.intp(i)], m, outcome))

    def _draw(self, shape: tuple[int, ...], rng: RandomState) -> Array:
        return self.theta[self._choose(shape, rng)]

    def _truncate(self, index: int, low: float, high: float) -> Belief:
        inside = (self.theta[:, index] >= low) & (self.theta[:, index] <= high)
        kept = np.where(ahead(inside, self.log_weights[0]), self.log_weights, -np.inf)
        if np.all(kept == -np.inf):
            raise no_mass(low, high)
        return replace(self, log_weights=normalised(kept))

    def tempered(self, power: float) -> Self:
        return replace(self, log_weights=normalised(self.log_weights * power))

    def joined(self, others: Sequence[Belief]) -> Self | None:
        alike = [one for one in others if isinstance(one, Points)]
        if len(alike) < len(others) or not all(
            np.array_equal(self.theta, one.theta) for one in alike
        ):
            return None
        return replace(self, log_weights=stack(*(one.log_weights for one in alike), axis=-1))

    def mode(self) -> Array:
        if self.batch_shape:
            raise ValueError("A table of points gives the mode of one belief, not a path.")
        best = np.unique(self.theta[self.log_weights >= self.log_weights.max() - 1e-9], axis=0)
        return best[0] if len(best) == 1 else best[0] * np.nan

    def __repr__(self) -> str:
        if len(self.theta) > 6 or self.log_weights.ndim > 1:
            return f"{len(self.theta)} weighted points"
        places = [", ".join(f"{x:.6g}" for x in point) for point in self.theta]
        if len(places) == 1:
            return f"Point({places[0]})"
        pairs = zip(places, self.weights, strict=True)
        return " + ".join(f"{weight:.3g} × Point({place})" for place, weight in pairs)
