"""Monte Carlo: averages over independent draws, and importance sampling from the prior."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from bayesviz.analysis import NoAnswerError
from bayesviz.stats.beliefs import Belief
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.numerics import Array, Numbers, Reading, ahead, quiet

MOST_DRAWS, PRIOR_DRAWS = 10_000, 1000


@quiet
def running_mean(values: Array) -> tuple[Array, Array]:
    """The average of the first draw, the first two, and so on, and each one's Monte Carlo error."""
    sizes, centred = np.arange(1, len(values) + 1), values - values[0]
    means = centred.cumsum() / sizes
    variances = np.maximum((centred**2).cumsum() - sizes * means**2, 0) / (sizes - 1)
    return values[0] + means, np.sqrt(variances / sizes)


@dataclass(frozen=True)
class ImportanceSample:
    """Draws of one parameter from the prior, with the log likelihood of each."""

    values: Array
    log_likelihoods: Array

    @classmethod
    @quiet
    def of(cls, prior: Belief, data: Summary, j: int, seed: int) -> "ImportanceSample":
        """Draw from the prior, and score each draw by the data."""
        if not prior.proper:
            raise NoAnswerError("An improper prior can't be drawn from. Choose a proper prior.")
        if not data.weight:
            raise NoAnswerError("The weights come from the data, so add some in the sidebar.")
        points = prior.sample(PRIOR_DRAWS, seed)
        logs = prior.model.log_likelihood_of(points, data)
        usable = np.isfinite(logs) & np.isfinite(points[:, j])
        if not usable.any():
            raise NoAnswerError("The data are impossible under every draw from this prior.")
        return cls(np.where(usable, points[:, j], 0), np.where(usable, logs, -np.inf))

    def weights(self, times: Numbers = 1) -> Array:
        """They add up to 1. With `times` as much data, the likelihood is raised to that power."""
        return special.softmax(ahead(self.log_likelihoods, times) * times, axis=0)

    def effective_size(self, times: Numbers = 1) -> Reading:
        """How many equally weighted draws would be as informative."""
        return 1 / np.sum(self.weights(times) ** 2, axis=0)
