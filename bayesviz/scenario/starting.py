"""The priors and known constants that a scenario starts with, on the scale of its data."""

import numpy as np

from bayesviz.beliefs import Belief
from bayesviz.dataset import Dataset
from bayesviz.models import Model
from bayesviz.scenario.priors import conjugate_spec
from bayesviz.scenario.reading import Spec

FIRMER = 10
# A known sd this many times too large or too small has lost the data's scale.
OUT_OF_PROPORTION = 3


def starting_priors(data: Dataset) -> dict[str, Spec]:
    """A weak prior near the data, and one with the same mean that is worth ten times as much."""
    weak = data.model.with_x_of(data.summary).weak_prior(data.model.typical(data.summary))
    firm = weak.with_mean(0, weak.marginal().mean(), FIRMER * weak.strength(0))
    return {"weak": conjugate_spec(weak), "firm": conjugate_spec(firm)}


def starting_model(data: Dataset) -> Model:
    """With a known sd or mean that is the data's own, and owes nothing to earlier data."""
    return data.model.starter().scaled_to(data.summary)


def has_a_scale(model: Model) -> bool:
    """Whether a prior that suits one data set can be senseless for another. A chance's can't."""
    point = np.array(model.default_point)
    near, far = (model.weak_prior(x).hyperparameters for x in (point, point / 50 + 1e-3))
    return near != far or bool(model.constant_fields)


def constants_astray(data: Dataset) -> bool:
    model, wanted = data.model, starting_model(data).constants
    for field in model.constant_fields:
        now, then = model.constants[field.name], wanted[field.name]
        spread = model.to_summary(data.summary)["sd"]
        if field.log and max(now / then, then / now) > OUT_OF_PROPORTION:
            return True
        if not field.log and abs(now - then) > OUT_OF_PROPORTION * spread:
            return True
    return False


def prior_astray(prior: Belief, data: Dataset) -> bool:
    """Whether the data lie where this prior all but rules them out."""
    ends = (prior.marginal(j).interval(0.999) for j in range(len(data.model.parameters)))
    return not all(low <= x <= high for (low, high), x in zip(ends, data.typical, strict=False))
