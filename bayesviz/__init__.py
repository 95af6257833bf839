"""Bayesian updating with conjugate models. Importing this loads NumPy and SciPy only."""

from bayesviz.beliefs import Belief, ImproperError, mix
from bayesviz.marginals import Marginal, chance_largest, difference, ratio
from bayesviz.models import (
    MODELS,
    Binomial,
    Exponential,
    Geometric,
    Model,
    Multinomial,
    MultivariateNormal,
    Normal,
    NormalMean,
    NormalVariance,
    Poisson,
    Regression,
)

__all__ = [
    "MODELS", "Belief", "Binomial", "Exponential", "Geometric", "ImproperError", "Marginal",
    "Model", "Multinomial", "MultivariateNormal", "Normal", "NormalMean", "NormalVariance",
    "Poisson", "Regression", "chance_largest", "difference", "mix", "ratio",
]  # fmt: skip
