"""Bayesian updating with small models. Importing this loads NumPy and SciPy only."""

from bayesviz.analysis.computing.sampling import sample_gibbs, sample_metropolis
from bayesviz.analysis.evidence import bayes_factor
from bayesviz.analysis.pooling import Hierarchy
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
    RowModel,
    from_formula,
)

__all__ = [
    "MODELS",
    "Belief",
    "Binomial",
    "Exponential",
    "Geometric",
    "Hierarchy",
    "ImproperError",
    "Marginal",
    "Model",
    "Multinomial",
    "MultivariateNormal",
    "Normal",
    "NormalMean",
    "NormalVariance",
    "Poisson",
    "Regression",
    "RowModel",
    "bayes_factor",
    "chance_largest",
    "difference",
    "from_formula",
    "mix",
    "ratio",
    "sample_gibbs",
    "sample_metropolis",
]  # fmt: skip
