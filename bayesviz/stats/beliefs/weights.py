"""Bayes' theorem for a few alternatives, whose probabilities are kept in logs."""

from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.beliefs.base import Belief
from bayesviz.stats.core.quantity import NOT_NEGATIVE, as_numbers
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.errors import ImpossibleDataError
from bayesviz.stats.numerics import Array, Indices, Numbers, log_sum, quiet


class Weighted(Belief):
    """A belief that is one of a few alternatives, which lie along the first axis."""

    log_weights: Array

    @abstractmethod
    def _log_fits(self, data: Summary) -> Array:
        """The log probability of the data under each alternative."""

    def _log_joint(self, data: Summary) -> Array:
        fits = self._log_fits(data)
        room = (slice(None),) + (None,) * (fits.ndim - self.log_weights.ndim)
        return self.log_weights[room] + fits

    def _log_evidence(self, data: Summary) -> Numbers:
        return log_sum(self._log_joint(data))

    @property
    def batch_shape(self) -> tuple[int, ...]:
        return self.log_weights.shape[1:]

    @property
    def weights(self) -> Array:
        """One probability an alternative; along a path, one row a step."""
        return np.moveaxis(np.exp(self.log_weights), 0, -1)

    def _choose(self, shape: tuple[int, ...], rng: RandomState) -> Indices:
        """Random alternatives, in a shape that ends with the batch's."""
        below = np.cumsum(self.weights, axis=-1)
        return (below[..., :-1] / below[..., -1:] <= rng.random_sample((*shape, 1))).sum(axis=-1)


@quiet
def normalised(log_weights: Array) -> Array:
    """Logs of probabilities, from logs of weights."""
    # Centre first: a sum of logs near -1e9 keeps only seven decimals.
    top = np.max(log_weights, axis=0)
    if np.any(top == -np.inf):
        raise ImpossibleDataError
    return log_weights - top - log_sum(log_weights - top)


@quiet
def checked_log_weights(weights: Any, size: int) -> Array:
    """Normalised logs of weights that a user gave, which are equal by default."""
    weights = np.ones(size) if weights is None else np.atleast_1d(as_numbers(weights, "Weights"))
    if weights.shape != (size,):
        raise ValueError(f"Give {size} weights, one for each part.")
    if not NOT_NEGATIVE.check(weights, "A weight").sum():
        raise ValueError("At least one weight must be greater than 0.")
    return normalised(np.log(weights / weights.max()))
