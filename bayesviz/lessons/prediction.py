"""Predicting with the whole posterior, against plugging in one estimate.

The posterior, the data, the horizon or the level may be a batch.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesviz.beliefs import Belief
from bayesviz.core.contract import SamplingModel
from bayesviz.core.quantity import LONGEST_HORIZON, rounded
from bayesviz.core.summary import Summary
from bayesviz.lessons import NoAnswerError
from bayesviz.lessons.budget import Budget
from bayesviz.marginals import Marginal
from bayesviz.numerics import Floats, floats, quiet, stack

ESTIMATES = ("posterior mean", "MAP", "MLE")
HORIZONS = (1.0, 10.0, 100.0, 1000.0, 10_000.0)


def total_for(model: SamplingModel, j: int) -> int:
    """The outcome that is the total of the coordinate which parameter j belongs to."""
    return model.outcomes[model.outcome_for(j)].coordinate


def usual_horizon(model: SamplingModel) -> float:
    """People ask for the next measurement, but for a count out of several."""
    return 10.0 if model.kind.discrete else 1.0


@quiet
def estimate(name: str, posterior: Belief, s: Summary, k: int) -> Floats:
    """The point to plug in. Only the entries that outcome k depends on need to exist."""
    model = posterior.model
    if name == "MLE":
        if not np.all(s.weight):
            raise NoAnswerError("There is no maximum-likelihood estimate without data.")
        theta = model.best_fit(s)
    elif name == "MAP":
        if posterior.batch_shape:
            raise ValueError("A batch has no MAP.")
        theta = posterior.mode()
    else:
        means = (posterior.marginal(j).mean() for j in range(len(model.parameters)))
        theta = stack(*means, axis=-1)
    law = model.sampling(theta, np.float64(1), k)
    usable = np.isfinite(law.mean()) & np.isfinite(law.var()) & (law.counts | (law.var() > 0))
    if not np.any(usable):
        reason = "isn't unique, or is" if name == "MAP" else "is undefined, or"
        raise NoAnswerError(
            f"Here the {name} {reason} on a boundary where the model predicts nothing."
        )
    if not np.all(usable):
        raise ValueError(f"Only some of this batch has a {name}.")
    return theta


@quiet
def entries_used(model: SamplingModel, k: int) -> list[int]:
    """The entries of a point without which outcome k has no law."""
    size = len(model.default_point)
    law = model.sampling(np.where(np.eye(size), np.nan, model.default_point), np.float64(1), k)
    return np.flatnonzero(np.isnan(law.mean() + law.var())).tolist()


@dataclass(frozen=True)
class PlugIn:
    """The prediction that takes one point for the truth."""

    point: Floats
    law: Marginal
    level: Floats

    @cached_property
    def interval(self) -> tuple[Floats, Floats]:
        return self.law.interval(self.level)

    def coverage(self, predictive: Marginal) -> Floats:
        """The posterior probability that its interval holds what really happens."""
        return predictive.between(*self.interval)


@dataclass(frozen=True)
class Predictions:
    """What is predicted for outcome k over a horizon m."""

    posterior: Marginal
    # An improper prior predicts nothing.
    prior: Marginal | None
    plug_in: PlugIn | None
    # Why there is no plug-in, if there isn't.
    missing: str = ""

    @classmethod
    def of(
        cls, prior: Belief | None, posterior: Belief, s: Summary, m: Floats, k: int,
        name: str = ESTIMATES[0], level: Floats = 0.95,
    ) -> "Predictions":  # fmt: skip
        before = prior.forecast(m, k) if prior and np.all(prior.proper) else None
        after = posterior.forecast(m, k)
        try:
            point = estimate(name, posterior, s, k)
        except NoAnswerError as error:
            return cls(after, before, None, str(error))
        law = posterior.model.sampling(point, floats(m), k)
        return cls(after, before, PlugIn(point, law, level))


@quiet
def variance_split(posterior: Belief, m: float, k: int) -> tuple[float, float]:
    """Sampling noise and parameter uncertainty in the variance of a total of m.

    The first grows as m and the second as m², so two horizons are enough to separate them.
    """
    one, far = (posterior.forecast(size, k).var() for size in (1, LONGEST_HORIZON))
    if not np.isfinite(one):
        raise NoAnswerError(
            "The predictive has no finite variance here, so there is none to split."
        )
    uncertainty = (far / LONGEST_HORIZON - one) / (LONGEST_HORIZON - 1)
    uncertainty = uncertainty if uncertainty > 1e-18 * one else 0
    return m * (one - uncertainty), m * m * uncertainty


def coverage_by_horizon(
    posterior: Belief, point: Floats, k: int, level: float, seconds: float = 0.6
) -> dict[float, float]:
    """The plug-in's coverage at each of `HORIZONS`, or at as many as there is time for."""
    shares = {}
    for m in Budget(seconds).within(HORIZONS, least=2):
        single = PlugIn(point, posterior.model.sampling(point, np.float64(m), k), level)
        shares[m] = float(single.coverage(posterior.forecast(m, k)))
    return shares


def extreme(usual: Marginal, predictive: Marginal) -> tuple[float, tuple[float, float]]:
    """A round value that the `usual` law exceeds once in a hundred, and a range around it."""
    rare, (low, high) = usual.isf(0.01), predictive.bulk(1e-5)
    start = float(rare if usual.counts else rounded(rare, usual.std()))
    return start, (float(min(low, start)), float(max(high, start)))
