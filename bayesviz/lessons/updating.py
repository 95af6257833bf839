"""One update, taken apart."""

from dataclasses import dataclass

import numpy as np

from bayesviz.beliefs import Belief, Conjugate, Mixture, Points
from bayesviz.core.mathematics import Mathematics
from bayesviz.core.quantity import rounded
from bayesviz.core.summary import Summary
from bayesviz.dataset import Dataset
from bayesviz.numerics import Floats, quiet
from bayesviz.wording import exact, percent, resolution


@dataclass(frozen=True)
class WeightedAverage:
    prior_weight: float
    prior_mean: float
    data_estimate: float
    posterior_mean: float


@quiet
def weighted_average(prior: Belief, s: Summary, j: int) -> WeightedAverage | None:
    """The posterior mean as a compromise, which it is for a conjugate prior that has a mean."""
    if not isinstance(prior, Conjugate) or not prior.proper or not s.weight:
        return None
    model, posterior = prior.model, prior.absorb(s)
    before, after = prior.marginal(j).mean(), posterior.marginal(j).mean()
    weight = model.mean_weight(prior.h, j) / model.mean_weight(posterior.h, j)
    if not np.isfinite(before) or weight >= 1:
        return None
    estimate, fit = (after - weight * before) / (1 - weight), model.best_fit(s)[j]
    # The two differ only for a variance beside an unknown mean; elsewhere, drop the rounding.
    rounding = 1e-12 * max(abs(before), abs(after)) / (1 - weight)
    return WeightedAverage(
        weight, before, fit if abs(estimate - fit) <= rounding else estimate, after
    )


def weight_changes(prior: Belief, posterior: Belief) -> list[tuple[str, str, str]]:
    """Each part of a mixture or each point, with its probability before and after."""
    if not isinstance(prior, Mixture | Points) or not isinstance(posterior, Mixture | Points):
        return []
    if isinstance(prior, Mixture):
        names = [repr(part) for part in prior.parts]
    else:
        names = [", ".join(map(exact, point)) for point in prior.theta]

    def shares(logs: Floats) -> list[str]:
        sole = np.count_nonzero(logs > -np.inf) == 1
        return [percent(np.exp(log), certain=sole or log == -np.inf) for log in logs]

    rows = zip(names, shares(prior.log_weights), shares(posterior.log_weights), strict=True)
    return list(rows) if len(names) > 1 else []


def log_likelihood_area(model: Mathematics, s: Summary) -> float | None:
    """The log of the likelihood's integral over a single parameter, where that is finite."""
    shape = model.profile(s, 0)
    if not shape.proper:
        return None
    middle = shape.median()
    return float(model.log_likelihood_of(np.array([middle]), s) - shape.logpdf(middle))


def landmark(model: Mathematics, s: Summary, typical: Floats, j: int) -> float:
    """A round value of the parameter to ask about: the even chance, or one near the data."""
    if model.parameters[j].domain.high == 1:
        return rounded(model.default_point[j])
    likelihood = model.profile(s, j)
    return rounded(
        typical[j], 5 * resolution(likelihood) if s.weight and likelihood.proper else None
    )


def first_proper(prior: Belief, data: Dataset) -> int | None:
    """How many observations make the posterior proper, or None if all of them don't."""
    proper = np.broadcast_to(prior.absorb(data.running).proper, len(data.steps))
    if not proper.any():
        return None
    frame = int(proper.argmax())
    if frame == 0:
        return 0
    start, end = data.steps[frame - 1 : frame + 1]
    between = data.running[frame - 1] + data.rows[start:end].running()
    return int(between.count[np.argmax(prior.absorb(between).proper)])
