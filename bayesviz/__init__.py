"""Bayesian updating with conjugate models. Importing this loads NumPy and SciPy only."""

from bayesviz.stats.beliefs import Belief, ImproperError, mix
from bayesviz.stats.distributions import Marginal, chance_largest, difference, ratio
from bayesviz.stats.models import (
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
