"""Predicting with the whole posterior, against plugging in one estimate."""

import numpy as np

from bayesviz.beliefs import Belief
from bayesviz.core.quantity import LONGEST_HORIZON
from bayesviz.core.summary import Summary
from bayesviz.lessons import NoAnswerError
from bayesviz.marginals import Marginal
from bayesviz.numerics import Floats, quiet

ESTIMATES = ("posterior mean", "MAP", "MLE")


@quiet
def estimate(name: str, posterior: Belief, s: Summary, k: int) -> Floats:
    """The point to plug in. Only the entries that outcome k depends on need to exist."""
    model = posterior.model
    if name == "MLE":
        if not s.weight:
            raise NoAnswerError("There is no maximum-likelihood estimate without data.")
        theta = model.best_fit(s)
    elif name == "MAP":
        theta = posterior.mode()
    else:
        theta = np.array([posterior.marginal(j).mean() for j in range(len(model.parameters))])
    law = model.sampling(theta, np.float64(1), k)
    if not (np.isfinite(law.mean()) and np.isfinite(law.var()) and (law.counts or law.var() > 0)):
        reason = "isn't unique, or is" if name == "MAP" else "is undefined, or"
        raise NoAnswerError(
            f"Here the {name} {reason} on a boundary where the model predicts nothing."
        )
    return theta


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


def coverage(predictive: Marginal, plug_in: Marginal, level: float = 0.95) -> float:
    """The posterior probability that the plug-in's interval holds what really happens."""
    return float(predictive.between(*plug_in.interval(level)))
