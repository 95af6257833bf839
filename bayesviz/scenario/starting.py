"""The priors and known constants that a scenario starts with, on the scale of its data."""

import numpy as np

from bayesviz.analysis.updating import landmark_follows_data
from bayesviz.scenario.priors import conjugate_spec
from bayesviz.scenario.reading import Spec
from bayesviz.stats.beliefs import Belief, Conjugate
from bayesviz.stats.core.quantity import rounded
from bayesviz.stats.dataset import Dataset
from bayesviz.stats.models import Model

FIRMER, VAGUER = 10, 4
# A known sd this many times too large or too small has lost the data's scale.
OUT_OF_PROPORTION = 3


def starting_priors(data: Dataset) -> dict[str, Spec]:
    """A weak prior near the data, and a firm one with the same mean."""
    near = _near(data)
    firm = near.with_mean(0, near.marginal().mean(), FIRMER * near.strength(0))
    is_real = data.truth is None and not data.empty and has_a_scale(data.model)
    weak = _loosened(near, data.model) if is_real else near
    return {"weak": conjugate_spec(weak), "firm": conjugate_spec(firm)}


def _near(data: Dataset) -> Conjugate:
    return data.model.with_x_of(data.summary).weak_prior(data.model.typical(data.summary))


def _loosened(near: Conjugate, model: Model) -> Conjugate:
    """So weak that, though it was centred on the data, it hardly narrows their interval."""
    prior = near
    for j, parameter in enumerate(model.parameters):
        mean, strength = near.marginal(j).mean(), near.strength(j)
        if parameter.meaning == "slope":
            # A line's prior takes no side, and is wide enough to reach the data's slope.
            vaguer = max(VAGUER, (2 * mean / near.marginal(j).std()) ** 2)
            prior = prior.with_mean(j, 0, rounded(strength / vaguer))
        elif parameter.domain.low < 0:
            prior = prior.with_mean(j, mean, strength / VAGUER)
        elif parameter.meaning == "variance":
            # The same sum of squares on fewer degrees of freedom puts the peak near the data's.
            prior = prior.with_mean(j, 8 * mean, strength / 8)
        else:
            prior = prior.with_mean(j, mean, strength / 2)
    values = prior.distribution.values
    return model.prior(**{name: _tidy(value) for name, value in values.items()})


# Without the error that arithmetic has left in the last digits.
_tidy = np.vectorize(lambda value: float(f"{value:.14g}"))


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
    """Whether it all but rules out the data, or a prior near them all but rules out its centre."""
    near = _near(data)
    for j in range(len(data.model.parameters)):
        own = prior.marginal(j)
        chances = [own.cdf(data.typical[j])]
        if landmark_follows_data(data.model, j):
            chances.append(near.marginal(j).cdf(own.median()))
        if not all(0.0005 <= chance <= 0.9995 for chance in chances):
            return True
    return False
