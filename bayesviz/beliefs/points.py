"""A short list of candidate values, each with a probability."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.random import RandomState

from bayesviz.beliefs.base import Belief, no_mass, normalised, weighed
from bayesviz.core.summary import Summary
from bayesviz.marginals import Atoms, Marginal, compound
from bayesviz.numerics import Floats, ahead, log_sum, quiet


@dataclass(frozen=True, eq=False, repr=False)
class Points(Belief):
    theta: Floats
    log_weights: Floats

    @property
    def values(self) -> Floats:
        return np.array(self.theta[:, 0] if self.theta.shape[1] == 1 else self.theta)

    @property
    def weights(self) -> Floats:
        """One probability a point; along a path, one row a step."""
        return np.moveaxis(np.exp(self.log_weights), 0, -1)

    @quiet
    def _log_joint(self, s: Summary) -> Floats:
        room = (slice(None),) + (None,) * max(np.ndim(s.weight), self.log_weights.ndim - 1)
        fit = np.where(s.weight > 0, self.model.log_likelihood_of(self.theta[room], s), 0)
        return weighed(self.log_weights, fit)

    def absorb(self, s: Summary) -> Self:
        return replace(self, log_weights=normalised(self._log_joint(s)))

    def _log_evidence(self, s: Summary) -> Floats:
        return log_sum(self._log_joint(s))

    def _marginal(self, j: int) -> Marginal:
        return Atoms(self.theta[:, j], self.log_weights)

    def _predictive(self, m: Floats, k: int) -> Marginal:
        which = Atoms(np.arange(len(self.theta)), self.log_weights)
        return compound(which, lambda i: self.model.sampling(self.theta[np.intp(i)], m, k))

    def _sample(self, size: int, rng: RandomState) -> Floats:
        return self.theta[rng.choice(len(self.theta), size, p=self.weights)]

    def _truncate(self, j: int, low: float, high: float) -> Belief:
        inside = (self.theta[:, j] >= low) & (self.theta[:, j] <= high)
        kept = np.where(ahead(inside, self.log_weights[0]), self.log_weights, -np.inf)
        if np.all(kept == -np.inf):
            raise no_mass(low, high)
        return replace(self, log_weights=normalised(kept))

    def tempered(self, power: float) -> Self:
        return replace(self, log_weights=normalised(self.log_weights * power))

    def mode(self) -> Floats:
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
