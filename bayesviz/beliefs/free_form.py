"""A prior of any shape on one parameter, multiplied by the likelihood numerically."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.random import RandomState

from bayesviz.beliefs.base import Belief, no_mass
from bayesviz.beliefs.points import Points
from bayesviz.core.summary import Summary
from bayesviz.marginals import Marginal, Panels, compound
from bayesviz.numerics import Floats, ahead, quiet

# Panels halve toward the peak, so that a posterior of any sharpness is resolved.
HALVINGS = 0.5 ** np.arange(1, 40)


@dataclass(frozen=True, eq=False, repr=False)
class FreeForm(Belief):
    """exp(log_shape), smooth between its knots, times the likelihood of the data seen."""

    log_shape: Callable[[Floats], Floats]
    knots: Floats
    seen: Summary
    name: str = "Free-form"

    @cached_property
    @quiet
    def _law(self) -> Panels:
        knots, seen = self.knots, self.seen
        live = self.log_shape((knots[1:] + knots[:-1]) / 2) > -np.inf
        if not live.any():
            raise no_mass(knots[0], knots[-1])
        # The peak is where the prior allows that is nearest to the best fit, on either side.
        fit = np.where(seen.weight > 0, self.model.best_fit(seen)[..., 0], knots[0])
        nearest = np.clip(fit, ahead(knots[:-1][live], fit), ahead(knots[1:][live], fit))
        left = np.where(nearest <= fit, nearest, nearest[0]).max(axis=0)
        right = np.where(nearest >= fit, nearest, nearest[-1]).min(axis=0)
        steps = ahead(HALVINGS, fit) * (knots[-1] - knots[0])
        edges = np.concatenate([ahead(knots, fit) + 0 * left, left - steps, right + steps, [left]])

        def log_height(x: Floats) -> Floats:
            fit = self.model.log_likelihood_of(np.asarray(x)[..., None], seen)
            return self.log_shape(x) + np.where(
                seen.weight > 0, np.nan_to_num(fit, nan=-np.inf, neginf=-np.inf), 0
            )

        edges = np.sort(np.clip(edges, knots[0], knots[-1]), axis=0)
        return Panels(log_height, edges if edges.ndim > 1 else np.unique(edges))

    def absorb(self, s: Summary) -> Self:
        return replace(self, seen=self.seen + s)

    def _log_evidence(self, s: Summary) -> Floats:
        return self.absorb(s)._law.log_area - self._law.log_area

    def _marginal(self, j: int) -> Marginal:
        return self._law

    def _predictive(self, m: Floats, k: int) -> Marginal:
        return compound(self._law, lambda x: self.model.sampling(x[..., None], m, k))

    def _sample(self, size: int, rng: RandomState) -> Floats:
        return self._law.ppf(rng.random_sample(size))[:, None]

    def _truncate(self, j: int, low: float, high: float) -> Belief:
        if low == high and self._law.pdf(low) > 0:
            return Points(self.model, np.array([[low]]), np.zeros(1))
        if not self._law.between(low, high) > 0:
            raise no_mass(low, high)
        return replace(self, knots=np.unique(np.clip(self.knots, low, high)))

    def tempered(self, power: float) -> Self:
        return replace(
            self, log_shape=lambda x: power * self.log_shape(x), seen=self.seen.scaled(power)
        )

    def __repr__(self) -> str:
        updated = " × likelihood" if np.any(self.seen.weight) else ""
        return f"{self.name} on [{self.knots[0]:.10g}, {self.knots[-1]:.10g}]{updated}"
