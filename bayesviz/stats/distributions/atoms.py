"""A distribution that is all spikes."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.stats.distributions.base import Marginal, elementwise
from bayesviz.stats.distributions.scales import Scale
from bayesviz.stats.numerics import Array, Numbers, Reading, ahead, count_below, pick, quiet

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

    @cached_property
    def _tails(self) -> tuple[Array, Array]:
        """The probabilities of the first i values, and of all but those."""
        below = np.concatenate([self.batch[None], np.cumsum(self.weights, axis=0)])
        above = np.concatenate([np.cumsum(self.weights[::-1], axis=0)[::-1], self.batch[None]])
        return below, above

    def atoms(self) -> tuple[Array, Array]:
        return self.values, self.weights

    @elementwise
    def logpmf(self, x: Array) -> Reading:
        row = np.searchsorted(self.values[:-1], x)
        return np.where(self.values[row] == x, pick(self.log_weights, row), -np.inf)

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        row = np.searchsorted(self.values, x, side="right")
        return np.minimum(pick(self._tails[upper], row), 1)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        below, above = self._tails
        if upper:
            return self.values[count_below(-above[1:-1], -tail * (1 + TIE))]
        return self.values[count_below(below[1:-1], np.maximum(tail * (1 - TIE), 5e-324))]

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
    """A distribution of counts as spikes, less its negligible tails."""
    low, high = np.min(counts.ppf(NEGLIGIBLE)), np.max(counts.isf(NEGLIGIBLE))
    if high - low > MOST_LISTED / (100 if counts.costly else 1):
        raise ValueError("This distribution has too many possible counts to list them.")
    values = np.arange(low, high + 1)
    return Atoms(values, counts.logpmf(ahead(values, counts.batch)))
