"""Prior-data conflict: were these data improbable under the prior predictive distribution?

This is Box's (1980) check, which finds data in a valley between two peaks as well as in a tail.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesviz.analysis.evidence import telling_outcome
from bayesviz.analysis.prediction import alongside
from bayesviz.stats.beliefs import Belief
from bayesviz.stats.core.rows import censored_count
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array, Flags, Numbers, Reading, quiet

# Data are in conflict with a prior below the first p-value, and unusual below the second.
CONFLICT, UNUSUAL = 0.01, 0.05
# Outcomes up to this many times as probable as the data count as equally improbable. Without
# it, the least probable outcome of a nearly flat distribution would be called a conflict.
TOLERANCE = 2
CELLS = 120


@dataclass(frozen=True)
class PriorCheck:
    """A prior predictive distribution, and the value observed. Either may be a batch."""

    predictive: Marginal
    observed: Numbers

    @classmethod
    def of(cls, prior: Belief, data: Summary, j: int) -> "PriorCheck":
        """The check on the statistic that says most about parameter j."""
        k = telling_outcome(prior.model, data, j)
        return cls(alongside(prior, data).forecast(data.weight, k), prior.model.observed(data, k))

    @cached_property
    @quiet
    def p_value(self) -> Reading:
        """The probability of an outcome about as improbable as the observed one, or more so."""
        places, masses = self._cells()
        limit = self._log_height(self.observed) + np.log(TOLERANCE)
        return np.minimum(np.sum(masses, axis=0, where=self._log_height(places) <= limit), 1)

    def _log_height(self, x: Numbers) -> Numbers:
        if self.predictive.counts:
            return self.predictive.logpmf(x)
        if np.all(self.predictive.support[0] >= 0):
            # On the log scale, a value can be improbably small as well as improbably large.
            return self.predictive.logpdf(x) + np.log(np.maximum(x, 1e-300))
        return self.predictive.logpdf(x)

    def _cells(self) -> tuple[Array, Array]:
        """A point in each of many short ranges that cover the outcomes, and each one's mass."""
        predictive = self.predictive
        outline = predictive.outline(CELLS)
        observed = self.observed + np.zeros_like(outline[:1])
        if predictive.counts:
            edges = np.concatenate([np.floor(outline), outline[-1:] // 1 + 1])
            edges = np.sort(np.concatenate([edges, observed, observed + 1]), axis=0)
            middles = (edges[:-1] + edges[1:] - 1) // 2
            if np.all(predictive.support[1] < np.inf):
                # This spares a cumulative sum over what may be millions of counts.
                return middles, predictive.pmf(middles) * np.diff(edges, axis=0)
            below = predictive.cdf(edges - 1)
        else:
            edges = np.sort(np.concatenate([outline, observed]), axis=0)
            middles, below = edges[:-1] / 2 + edges[1:] / 2, predictive.cdf(edges)
        places = np.concatenate([edges[:1], middles, edges[-1:]])
        return places, np.diff(below, axis=0, prepend=0, append=1)


def conflicts(prior: Belief, data: Summary, j: int) -> Flags:
    """Whether the data conflict with the prior. An improper prior predicts nothing, so never."""
    if not np.any(data.weight) or not np.all(prior.proper) or censored_count(data):
        return False
    check = PriorCheck.of(prior, data, j)
    # The p-value is at least the probability of the observed count, which is quicker to find.
    if check.predictive.counts and np.all(check.predictive.pmf(check.observed) >= CONFLICT):
        return False
    return check.p_value < CONFLICT
