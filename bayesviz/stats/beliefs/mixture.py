"""Several beliefs, each with a probability of being the right one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.beliefs.base import Belief, no_mass
from bayesviz.stats.beliefs.weights import Weighted, checked_log_weights, normalised
from bayesviz.stats.core.contract import SamplingModel
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Blend, Marginal
from bayesviz.stats.numerics import Array, quiet, stack


@dataclass(frozen=True, eq=False, repr=False)
class Mixture(Weighted):
    parts: tuple[Belief, ...]
    log_weights: Array

    def _log_fits(self, data: Summary) -> Array:
        return stack(*(part.log_evidence_of(data) for part in self.parts))

    def absorb(self, data: Summary) -> Self:
        joint = self._log_joint(data)
        # A part that the data refute has no posterior. It keeps its prior, at weight zero.
        parts = tuple(
            part.absorb(data.scaled(log > -np.inf))
            for part, log in zip(self.parts, joint, strict=True)
        )
        return replace(self, parts=parts, log_weights=normalised(joint))

    def _marginal(self, index: int) -> Marginal:
        return Blend([part.marginal(index) for part in self.parts], self.log_weights)

    def _predictive(self, model: SamplingModel, m: float, outcome: int) -> Marginal:
        return Blend([part._predictive(model, m, outcome) for part in self.parts], self.log_weights)

    def _draw(self, shape: tuple[int, ...], rng: RandomState) -> Array:
        which = self._choose(shape, rng)
        offers = np.stack([part._draw(shape, rng) for part in self.parts])
        return np.take_along_axis(offers, which[None, ..., None], axis=0)[0]

    def _truncate(self, index: int, low: float, high: float) -> Belief:
        distributions = [part.marginal(index) for part in self.parts]
        shares = (
            np.array([distribution.log_between(low, high) for distribution in distributions])
            + self.log_weights
        )
        if low == high and np.all(shares == -np.inf):
            shares = (
                np.array([distribution.logpdf(low) for distribution in distributions])
                + self.log_weights
            )
        kept = np.flatnonzero(shares > -np.inf)
        if not len(kept):
            raise no_mass(low, high)
        parts = tuple(self.parts[i].truncate(low, high, index) for i in kept)
        return replace(self, parts=parts, log_weights=normalised(shares[kept]))

    def tempered(self, power: float) -> Belief:
        """Each part to the power, with the weights as they were."""
        return mix([part.tempered(power) for part in self.parts], self.weights)

    def joined(self, others: Sequence[Belief]) -> Self | None:
        alike = [one for one in others if isinstance(one, Mixture)]
        if len(alike) < len(others) or any(len(one.parts) != len(self.parts) for one in alike):
            return None
        parts = []
        for i, part in enumerate(self.parts):
            batch = part.joined([one.parts[i] for one in alike])
            if batch is None:
                return None
            parts.append(batch)
        log_weights = stack(*(one.log_weights for one in alike), axis=-1)
        return replace(self, parts=tuple(parts), log_weights=log_weights)

    def __repr__(self) -> str:
        if self.log_weights.ndim > 1:
            return f"A path of mixtures of {len(self.parts)} parts"
        terms = (f"({part!r})" if " + " in repr(part) else repr(part) for part in self.parts)
        return " + ".join(f"{w:.3g} × {term}" for w, term in zip(self.weights, terms, strict=True))


@quiet
def mix(beliefs: Sequence[Belief], weights: Any = None) -> Mixture:
    """A belief that is each of these with the given probability, equal by default."""
    parts = tuple(beliefs) if isinstance(beliefs, Iterable) else ()
    if not parts or not all(isinstance(part, Belief) for part in parts):
        raise ValueError("A mixture needs a list of at least one belief.")
    if any(part.model != parts[0].model for part in parts):
        raise ValueError("The parts of a mixture must all be beliefs about the same model.")
    if not all(np.all(part.proper) for part in parts):
        raise ValueError("An improper prior can't be mixed: it has no evidence to weigh it by.")
    return Mixture(parts[0].model, parts, checked_log_weights(weights, len(parts)))
