"""Comparing models that take the same kind of data, by their evidence for the same rows."""

import numpy as np

from bayesviz.analysis import NoAnswerError
from bayesviz.stats.beliefs import Belief, Conjugate
from bayesviz.stats.dataset import Dataset
from bayesviz.stats.models import MODELS, Model
from bayesviz.stats.numerics import Array, quiet

# The quantiles of a prediction that stand for the data it expects.
IMAGINED_LEVELS = np.linspace(0.02, 0.98, 25)


def rivals_of(model: Model) -> list[Model]:
    """The other models for its kind of data, short of those that need a constant to be known."""
    others = (family.starter() for family in MODELS.values() if family.id != model.id)
    return [other for other in others if other.kind.is_like(model.kind) and not other.constants]


def read_by(rival: Model, data: Dataset) -> Dataset:
    try:
        return data.read_by(rival)
    except ValueError as error:
        raise NoAnswerError(f"The {rival.title} model can't be a rival here. {error}") from None


@quiet
def expected_point(rival: Model, prior: Belief, size: float) -> Array:
    """The rival's fit to the rows of this size that the middle of a prior would give.

    A prior centred there starts level with this one. Centred on the data, it would use them twice.
    The whole predictive would not do: a vague prior's far tail would set the rival's scale.
    """
    middle = np.array([prior.marginal(j).median() for j in range(len(prior.model.parameters))])
    imagined = np.clip(prior.model.sampling(middle, size, 0).ppf(IMAGINED_LEVELS), -1e10, 1e10)
    return rival.typical(rival.rows([y for y in imagined if rival.kind.fits([y])]).pooled())


def prior_for(rival: Model, hyperparameters: dict[str, float]) -> Conjugate:
    try:
        return rival.prior(**hyperparameters)
    except ValueError as error:
        raise NoAnswerError(f"The rival's prior can't be used: {error}") from None
