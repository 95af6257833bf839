"""One update, taken apart."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesviz.analysis import require_meaning
from bayesviz.stats.beliefs import Belief, Conjugate, Mixture, Points
from bayesviz.stats.core.contract import SamplingModel
from bayesviz.stats.core.declarations import Plane
from bayesviz.stats.core.quantity import rounded
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.dataset import Dataset
from bayesviz.stats.numerics import Array, quiet
from bayesviz.text.numbers import exact, resolution

DRAWS = 300


@dataclass(frozen=True)
class WeightedAverage:
    prior_weight: float
    prior_mean: float
    data_estimate: float
    posterior_mean: float


@quiet
def weighted_average(prior: Belief, s: Summary, j: int) -> WeightedAverage | None:
    """The posterior mean as a compromise, which it is for a conjugate prior that has a mean."""
    require_meaning(prior.model, "weighted average")
    if not isinstance(prior, Conjugate) or not prior.proper or not s.weight:
        return None
    model, posterior = prior.model, prior.absorb(s)
    before, after = float(prior.marginal(j).mean()), float(posterior.marginal(j).mean())
    weight = float(prior.distribution.weight(j) / posterior.distribution.weight(j))
    if not np.isfinite(before) or weight >= 1:
        return None
    estimate, fit = (after - weight * before) / (1 - weight), model.best_fit(s)[j]
    # The two differ only for a variance beside an unknown mean; elsewhere, drop the rounding.
    rounding = 1e-12 * max(abs(before), abs(after)) / (1 - weight)
    return WeightedAverage(
        weight, before, fit if abs(estimate - fit) <= rounding else estimate, after
    )


@quiet
def with_mean_and_sd(like: Conjugate, j: int, mean: float, sd: float) -> Conjugate:
    """The conjugate prior with these moments of parameter j. `like` supplies the rest."""
    model: Any = like.model
    # In every family, the precision at a fixed mean rises in a straight line with the strength.
    weak, firm = (1 / model.from_mean(mean, n, j, like).marginal(j).var() for n in (100, 200))
    strength = 100 + 100 * (sd**-2 - weak) / (firm - weak)
    with suppress(ValueError):
        prior = model.from_mean(mean, float(f"{strength:.11g}"), j, like)
        if np.isclose(prior.marginal(j).std(), sd, rtol=1e-6, atol=0):
            return prior
    raise ValueError(f"No such prior has the mean {exact(mean)} and the sd {exact(sd)}.")


def part_weights(belief: Belief) -> Array:
    """The log weight of each part of a mixture, or of each point, if there are several."""
    several = isinstance(belief, Mixture | Points) and len(belief.log_weights) > 1
    return belief.log_weights if several else np.empty(0)  # type: ignore[attr-defined]


def log_likelihood_area(model: SamplingModel, s: Summary) -> float | None:
    """The log of the likelihood's integral over a single parameter, where that is finite."""
    if not model.has_profile(s, 0):
        return None
    shape = model.profile(s, 0)
    if not shape.proper:
        return None
    middle = shape.median()
    return float(model.log_likelihood_of(np.array([middle]), s) - shape.logpdf(middle))


def landmark_follows_data(model: SamplingModel, j: int) -> bool:
    """All do but an even chance, and a line's coefficient of zero."""
    return model.parameters[j].domain.high != 1 and j not in model.null_parameters


def landmark(model: SamplingModel, s: Summary, typical: Array, j: int) -> float:
    """A round value of the parameter to ask about."""
    if not landmark_follows_data(model, j):
        return rounded(model.default_point[j])
    if not model.conjugate:
        (low, high), _ = model.slider_range(typical, j)
        value = rounded(typical[j], high - low)
        return float(round(value)) if model.parameters[j].domain.whole else value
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


@dataclass(frozen=True)
class Cloud:
    """Points in a model's plane, each as a row of x and a row of y."""

    plane: Plane
    before: Array
    after: Array
    rows: Array
    regions: dict[str, tuple[Array, Array]]


@quiet
def cloud(prior: Belief, data: Dataset, j: int, level: float) -> Cloud:
    """Draws from the prior and the posterior, with the data where they share the plane."""
    model, posterior = prior.model, prior.absorb(data.summary)
    plane, nothing = model.plane(j), np.empty((2, 0))
    assert plane is not None
    after = np.array(plane.project(posterior.sample(DRAWS)))
    before = np.array(plane.project(prior.sample(DRAWS))) if prior.proper else nothing
    regions = posterior.distribution.regions(j, level) if isinstance(posterior, Conjugate) else {}
    if not plane.data or data.given is None:
        return Cloud(plane, before, after, nothing, regions)
    rows = data.given.total[:: len(data.given) // 500 + 1, plane.data].T
    return Cloud(plane, before, after, rows, regions)
