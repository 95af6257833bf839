"""Probabilities of a few alternatives, kept in logs, with the alternatives on the first axis."""

from typing import Any

import numpy as np
from numpy.random import RandomState

from bayesviz.core.quantity import NOT_NEGATIVE, as_numbers
from bayesviz.numerics import Array, log_sum, quiet


@quiet
def normalised(log_weights: Array) -> Array:
    """Logs of probabilities, from logs of weights."""
    # Centre first: a sum of logs near -1e9 keeps only seven decimals.
    top = np.max(log_weights, axis=0)
    if np.any(top == -np.inf):
        raise ValueError(
            "The data are impossible under this prior, so there is no posterior."
            " Give some probability to values that could have produced them."
        )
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


def weighed(log_weights: Array, logs: Array) -> Array:
    """Add weights, whose batch may have fewer axes, to one log for each alternative."""
    room = (slice(None),) + (None,) * (logs.ndim - log_weights.ndim)
    return log_weights[room] + logs


def chosen(log_weights: Array, shape: tuple[int, ...], rng: RandomState) -> Any:
    """Random alternatives' indices, in a shape that ends with the batch's."""
    below = np.moveaxis(np.cumsum(np.exp(log_weights), axis=0), 0, -1)
    return (below[..., :-1] / below[..., -1:] <= rng.random_sample((*shape, 1))).sum(axis=-1)
