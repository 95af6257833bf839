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
from bayesviz.marginals import Marginal, Panels, Stacked, compound
from bayesviz.numerics import Floats, ahead, quiet

# Panels halve toward the peak, so that a posterior of any sharpness is resolved.
HALVINGS = 0.5 ** np.arange(1, 56)


@dataclass(frozen=True, eq=False, repr=False)
class FreeForm(Belief):
    """exp(log_shape), smooth between its knots, times the likelihood of the data seen."""

    log_shape: Callable[[Floats], Floats]
    knots: Floats
    seen: Summary
    name: str = "Free-form"

    @cached_property
    @quiet
    def _peaks(self) -> tuple[Floats, Floats, Floats]:
        """The best fit, and the nearest values that the shape allows on either side of it."""
        knots, seen = self.knots, self.seen
        live = self.log_shape((knots[1:] + knots[:-1]) / 2) > -np.inf
        if not live.any():
            raise no_mass(knots[0], knots[-1])
        fit = np.where(seen.weight > 0, self.model.best_fit(seen)[..., 0], knots[:-1][live][0])
        nearest = np.clip(fit, ahead(knots[:-1][live], fit), ahead(knots[1:][live], fit))
        left = np.where(nearest <= fit, nearest, nearest[0]).max(axis=0)
        right = np.where(nearest >= fit, nearest, nearest[-1]).min(axis=0)
        return fit, left, right

    def _log_fit(self, x: Floats) -> Floats:
        logs = self.model.log_likelihood_of(np.asarray(x)[..., None], self.seen)
        return np.where(self.seen.weight > 0, logs, 0)

    @cached_property
    @quiet
    def _anchor(self) -> tuple[Floats, Floats]:
        """The likeliest value allowed, and its log likelihood if the best fit is ruled out.

        Heights are then measured from there, as the logs themselves can be too large to subtract.
        """
        fit, left, right = self._peaks
        anchor = np.where(self._log_fit(left) >= self._log_fit(right), left, right)
        return anchor, np.where(anchor == fit, 0, self._log_fit(anchor))

    @cached_property
    @quiet
    def _law(self) -> Panels:
        knots, (fit, left, right), (anchor, _) = self.knots, self._peaks, self._anchor
        steps = ahead(HALVINGS, fit) * (knots[-1] - knots[0]) + 0 * left
        # Crowding toward zero shows whether a predictive's moments diverge there.
        near_zero = steps[:: 2 if knots[0] == 0 else len(steps)] + knots[0]
        edges = [ahead(knots, fit) + 0 * left, left - steps, right + steps, [left], near_zero]
        likelihood, ruled_out = self.model.profile(self.seen, 0), anchor != fit

        def log_height(x: Floats) -> Floats:
            logs = self._log_fit(x)
            if ruled_out.any():
                logs = np.where(ruled_out, likelihood.log_ratio(anchor, x - anchor), logs)
            return self.log_shape(x) + np.where(np.isnan(logs), -np.inf, logs)

        ordered = np.sort(np.clip(np.concatenate(edges), knots[0], knots[-1]), axis=0)
        return Panels(log_height, ordered if ordered.ndim > 1 else np.unique(ordered))

    def absorb(self, s: Summary) -> Self:
        return replace(self, seen=self.seen + s)

    def _log_evidence(self, s: Summary) -> Floats:
        after = self.absorb(s)
        return (after._anchor[1] - self._anchor[1]) + (after._law.log_area - self._law.log_area)

    def _marginal(self, j: int) -> Marginal:
        return self._law

    def _predictive(self, m: Floats, k: int) -> Marginal:
        if shape := np.shape(self.seen.weight):
            return Stacked(lambda i: replace(self, seen=self.seen[i])._predictive(m, k), shape)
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
