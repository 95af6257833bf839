"""A member of the model's conjugate family, proper or not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.beliefs.base import Belief
from bayesviz.stats.beliefs.in_family import InFamily
from bayesviz.stats.beliefs.restricted import Restricted, restrict
from bayesviz.stats.core.contract import SamplingModel
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array, Numbers, quiet


@dataclass(frozen=True, eq=False, repr=False)
class Conjugate(InFamily):
    def _log_evidence(self, data: Summary) -> Numbers:
        return self.model.log_evidence(self.distribution, data)

    def _marginal(self, index: int) -> Marginal:
        return self.distribution.marginal(index)

    def _predictive(self, model: SamplingModel, m: float, outcome: int) -> Marginal:
        return model.predictive(self.distribution, m, outcome)

    def _draw(self, shape: tuple[int, ...], rng: RandomState) -> Array:
        return self.distribution.draw_given(0, self._draw_one(0, shape, rng), rng)

    def _truncate(self, index: int, low: float, high: float) -> Belief:
        first, last = self.distribution.marginal(index).support
        if low <= first and high >= last:
            return self
        return restrict(self.model, self.distribution, index, low, high)

    @quiet
    def mode(self) -> Array:
        self._require_proper()
        return self.distribution.mode()

    @property
    def hyperparameters(self) -> dict[str, Any]:
        """Textbook values by name: numbers and lists, or arrays for a path."""
        values = {name: np.array(value) for name, value in self.distribution.textbook.items()}
        return values if self.batch_shape else {name: x.tolist() for name, x in values.items()}

    def strength(self, index: int) -> Any:
        """How many units of data the belief about a parameter is worth."""
        return self.model.strength(self.distribution, index)

    def with_mean(self, index: int, mean: Numbers, strength: Numbers) -> Self:
        """The belief, or batch of them, with this mean and strength. Neither is checked."""
        mean, strength = np.broadcast_arrays(mean, strength)
        changed = self.model.with_mean(self.distribution, index, mean, strength)
        return replace(self, distribution=changed)

    def joined(self, others: Sequence[Belief]) -> Self | None:
        members = [other.distribution for other in others if isinstance(other, Conjugate)]
        if len(members) < len(others):
            return None
        return replace(self, distribution=self.distribution.joined(members))

    def __getitem__(self, step: Any) -> Self:
        return replace(self, distribution=self.distribution[step])

    def __repr__(self) -> str:
        return repr(self.distribution)


def conjugate_behind(belief: Belief) -> Conjugate | None:
    """The conjugate belief that this one is, or is cut from."""
    if isinstance(belief, Restricted) and not belief.drawing:
        return Conjugate(belief.model, belief.distribution)
    return belief if isinstance(belief, Conjugate) else None
