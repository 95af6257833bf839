"""A law that is all spikes."""

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.distributions.scales import Scale
from bayesviz.stats.numerics import Array, Numbers, Reading, ahead, log_sum, quiet

# Sums of probabilities that should tie with a level differ from it by rounding.
TIE = 1e-11
# Tails that a list of counts leaves out, and the longest such list.
NEGLIGIBLE, MOST_LISTED = 1e-13, 250_000


class Atoms(Marginal):
    """Probability exp(log_weights[i]) at values[i]. A batch shares its values."""

    def __init__(self, values: ArrayLike, log_weights: Array) -> None:
        self.values, place = np.unique(values, return_inverse=True)
        self.log_weights = np.full(self.values.shape + np.shape(log_weights)[1:], -np.inf)
        np.logaddexp.at(self.log_weights, place, log_weights)
        self.weights = np.exp(self.log_weights)
        self.support = self.values[0], self.values[-1]
        self.batch = np.zeros(self.weights.shape[1:])

    @classmethod
    def at(cls, value: float, batch: Numbers = 0) -> "Atoms":
        return cls([value], np.zeros((1, *np.shape(batch))))

    def _against(self, x: Numbers) -> tuple[Numbers, Numbers]:
        values = ahead(self.values, x, self.batch)
        return values, self.log_weights.reshape(
            values.shape[: values.ndim - self.batch.ndim] + self.batch.shape
        )

    def atoms(self) -> tuple[Array, Array]:
        return self.values, self.weights

    @elementwise
    def logpmf(self, x: Array) -> Reading:
        values, log_weights = self._against(x)
        return log_sum(np.where(values == x, log_weights, -np.inf))

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        values, log_weights = self._against(x)
        inside = values > x if upper else values <= x
        return np.minimum((np.exp(log_weights) * inside).sum(axis=0), 1)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        weights = np.exp(self._against(tail)[1])
        if upper:
            short = np.cumsum(weights[::-1], axis=0)[:-1] > tail * (1 + TIE)
        else:
            below = np.cumsum(weights, axis=0)[:-1]
            short = (below < tail * (1 - TIE)) | (below == 0)
        return self.values[short.sum(axis=0)]

    def nodes(self) -> tuple[Array, Array]:
        return ahead(self.values, self.batch), self.weights

    @quiet
    def expect(self, values: Array, weights: Array) -> Numbers:
        return np.where(weights > 0, values * weights, 0).sum(axis=0)[()]

    def outline(self, size: int = 96) -> Array:
        return np.empty((0, *self.batch.shape))

    @quiet
    def rescaled(self, scale: Scale) -> Marginal:
        possible = (self.log_weights > -np.inf).reshape(len(self.values), -1).any(axis=1)
        values = scale.forward(self.values[possible])
        if np.isinf(values).any():
            place = self.values[possible][np.isinf(values)][0]
            raise ValueError(f"It can be exactly {place:g}, where the {scale.name} is infinite.")
        return Atoms(values, self.log_weights[possible])


def listed(counts: Marginal) -> Atoms:
    """A law of counts as spikes, less its negligible tails."""
    low, high = np.min(counts.ppf(NEGLIGIBLE)), np.max(counts.isf(NEGLIGIBLE))
    if high - low > MOST_LISTED / (100 if counts.costly else 1):
        raise ValueError("This law has too many possible counts to list them.")
    values = np.arange(low, high + 1)
    return Atoms(values, counts.logpmf(ahead(values, counts.batch)))
