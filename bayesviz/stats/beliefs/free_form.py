"""A prior of any shape on one parameter, multiplied by the likelihood numerically."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.beliefs.base import Belief, no_mass
from bayesviz.stats.beliefs.points import Points
from bayesviz.stats.core.contract import SamplingModel
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Marginal, compound
from bayesviz.stats.distributions.flat_panels import FlatPanels
from bayesviz.stats.distributions.stacked import Chunked, chunks_of, step_by_step
from bayesviz.stats.numerics import Array, Numbers, ahead, quiet

# Panels halve toward the peak, so that a posterior of any sharpness is resolved.
HALVINGS = 0.5 ** np.arange(1, 56)


@dataclass(frozen=True, eq=False, repr=False)
class FreeForm(Belief):
    """exp(log_shape), smooth between its knots, times the likelihood of the data seen."""

    log_shape: Callable[[Array], Numbers]
    knots: Array
    seen: Summary
    name: str = "Free-form"

    @cached_property
    @quiet
    def _peaks(self) -> tuple[Array, Array, Array]:
        """The best fit, and the nearest values that the shape allows on either side of it."""
        knots, seen = self.knots, self.seen
        live = self.log_shape((knots[1:] + knots[:-1]) / 2) > -np.inf
        if not np.any(live):
            raise no_mass(knots[0], knots[-1])
        fit = np.where(seen.weight > 0, self.model.best_fit(seen)[..., 0], knots[:-1][live][0])
        nearest = np.clip(fit, ahead(knots[:-1][live], fit), ahead(knots[1:][live], fit))
        left = np.where(nearest <= fit, nearest, nearest[0]).max(axis=0)
        right = np.where(nearest >= fit, nearest, nearest[-1]).min(axis=0)
        return fit, left, right

    @cached_property
    def _log_fit(self) -> Callable[[Array], Array]:
        # It holds no reference to the belief, whose law would then wait for a garbage collection.
        model, seen = self.model, self.seen
        return lambda x: np.where(
            seen.weight > 0, model.log_likelihood_of(np.asarray(x)[..., None], seen), 0
        )

    @cached_property
    @quiet
    def _anchor(self) -> tuple[Array, Array]:
        """The likeliest value allowed, and its log likelihood if the best fit is ruled out.

        Heights are then measured from there, as the logs themselves can be too large to subtract.
        """
        fit, left, right = self._peaks
        anchor = np.where(self._log_fit(left) >= self._log_fit(right), left, right)
        return anchor, np.where(anchor == fit, 0, self._log_fit(anchor))

    @cached_property
    @quiet
    def _law(self) -> FlatPanels:
        knots, (fit, left, right), (anchor, _) = self.knots, self._peaks, self._anchor
        steps = ahead(HALVINGS, fit) * (knots[-1] - knots[0]) + 0 * left
        # Crowding toward zero shows whether a predictive's moments diverge there.
        near_zero = steps[:: 2 if knots[0] == 0 else len(steps)] + knots[0]
        edges = [ahead(knots, fit) + 0 * left, left - steps, right + steps, [left], near_zero]
        likelihood, ruled_out = self.model.profile(self.seen, 0), anchor != fit
        log_fit, log_shape = self._log_fit, self.log_shape

        def log_height(x: Array) -> Array:
            logs = log_fit(x)
            if ruled_out.any():
                logs = np.where(ruled_out, likelihood.log_ratio(anchor, x - anchor), logs)
            return log_shape(x) + np.where(np.isnan(logs), -np.inf, logs)

        ordered = np.sort(np.clip(np.concatenate(edges), knots[0], knots[-1]), axis=0)
        return FlatPanels(log_height, ordered if ordered.ndim > 1 else np.unique(ordered))

    def absorb(self, data: Summary) -> Self:
        return replace(self, seen=self.seen + data)

    @property
    def batch_shape(self) -> tuple[int, ...]:
        return np.shape(self.seen.weight)

    def __getitem__(self, steps: Any) -> Self:
        return replace(self, seen=self.seen[steps])

    def _log_area(self) -> tuple[Array, Array]:
        """The log of the integral, in two parts that are too unlike in size to add yet."""
        if len(chunks := chunks_of(self.batch_shape)) == 1:
            return self._anchor[1], self._law.log_area
        anchors, areas = zip(*(self[steps]._log_area() for steps in chunks), strict=True)
        return np.concatenate(anchors), np.concatenate(areas)

    def _log_evidence(self, data: Summary) -> Numbers:
        before, after = self._log_area(), self.absorb(data)._log_area()
        return (after[0] - before[0]) + (after[1] - before[1])

    def _marginal(self, index: int) -> Marginal:
        if len(chunks_of(self.batch_shape)) == 1:
            return self._law
        return Chunked(lambda steps: self[steps]._law, self.batch_shape)

    def _predictive(self, model: SamplingModel, m: float, outcome: int) -> Marginal:
        if self.batch_shape:
            return step_by_step(self, lambda step: step._predictive(model, m, outcome))
        return compound(self._law, lambda x: model.sampling(x[..., None], m, outcome))

    def _draw(self, shape: tuple[int, ...], rng: RandomState) -> Array:
        return np.asarray(self.marginal().ppf(rng.random_sample(shape)))[..., None]

    def _truncate(self, index: int, low: float, high: float) -> Belief:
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
