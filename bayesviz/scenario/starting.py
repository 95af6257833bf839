"""Priors to start from: a reference prior, one from stated ranges, and some for illustration."""

from collections.abc import Mapping

import numpy as np

from bayesviz.scenario.priors import conjugate_spec
from bayesviz.scenario.reading import Spec
from bayesviz.stats.beliefs import Conjugate
from bayesviz.stats.core.quantity import rounded
from bayesviz.stats.dataset import Dataset
from bayesviz.stats.models import Model

# A firm prior's sample size is this many times a weak one's.
FIRMER = 10
# A stated range is read as the prior's central 95%.
ENDS = (0.025, 0.975)

Range = tuple[float, float]


def reference_spec(model: Model) -> Spec:
    """The model's usual reference prior, under which the answer is the textbook's."""
    return {"kind": "reference", "name": model.reference_priors[0].name}


def weak_and_firm(data: Dataset) -> dict[str, Spec]:
    """Two priors with one mean, near the data, or near the true point of simulated data."""
    weak = _weak_near(data)
    firm = weak.with_mean(0, weak.marginal().mean(), FIRMER * weak.strength(0))
    return {"Weak": conjugate_spec(weak), "Firm": conjugate_spec(firm)}


def low_and_high(data: Dataset, j: int) -> dict[str, Spec]:
    """Two firm priors, one on each side of the data's estimate of a parameter."""
    weak = _weak_near(data)
    strength = FIRMER * weak.strength(j)
    low, high = weak.with_mean(j, data.typical[j], strength).marginal(j).interval(0.8)
    return {
        "Low": conjugate_spec(weak.with_mean(j, low, strength)),
        "High": conjugate_spec(weak.with_mean(j, high, strength)),
    }


def _weak_near(data: Dataset) -> Conjugate:
    return data.model.with_x_of(data.summary).weak_prior(data.typical)


def parameters_to_ask(model: Model, j: int) -> list[int]:
    """The parameters that need a range. A guess at any other would have to come from the data."""
    are_probabilities = model.parameters[j].domain.high == 1
    return [j] if are_probabilities else list(range(len(model.parameters)))


def centre_of_x(model: Model) -> float | None:
    """For a line, the round x at which to ask for its height. At x = 0 few could guess it."""
    return float(rounded(*model.x_scale)) if model.x_scale else None


def from_ranges(model: Model, ranges: Mapping[int, Range], j: int) -> Spec:
    """The conjugate prior that gives 95% to each parameter's range, and owes nothing to the data.

    A line's first range is for its height at `centre_of_x`. A multivariate normal's means share
    one width, and so do its variances: the others' ranges give only their centres.
    """
    prior, centre = model.weak_prior(), centre_of_x(model)
    if centre is not None:
        # With the origin at the centre, the intercept is the height there.
        prior, j = model.prior(**prior.distribution.values | {"centre": 0}), model.main_parameter
    variances = [i for i in ranges if model.parameters[i].meaning == "variance"]
    others = [i for i in ranges if i not in variances]
    # The variances come first, as the means' widths depend on them.
    for indices in variances, others:
        if model.names_are and j in indices:
            indices = [j, *(i for i in indices if i != j)]
        for place, i in enumerate(indices):
            ends = ranges[i]
            if model.names_are and place:
                low, high = map(float, prior.marginal(i).interval(0.95))
                ends = _moved_to((low, high), ends, by_ratio=i in variances)
            prior = model.from_quantiles(dict(zip(ENDS, ends, strict=True)), i, prior)
    spec = {"kind": "quantiles", "of": j, "probabilities": list(ENDS), "values": list(ranges[j])}
    if len(model.parameters) > 1:
        spec["hyperparameters"] = rest = conjugate_spec(prior)["hyperparameters"]
        if centre is not None:
            rest["centre"] = centre
    return spec


def _moved_to(interval: Range, target: Range, by_ratio: bool) -> Range:
    """The interval with its width kept, and its centre at the target's."""
    low, high = interval
    if by_ratio:
        factor = np.sqrt(np.prod(target) / (low * high))
        return low * factor, high * factor
    shift = (sum(target) - low - high) / 2
    return low + shift, high + shift
