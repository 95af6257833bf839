"""Bayesian updating with conjugate models. Importing this loads NumPy and SciPy only."""

from bayesviz.beliefs import Belief, ImproperError, mix
from bayesviz.families import MODELS, Model
from bayesviz.families.binomial import Binomial
from bayesviz.families.exponential import Exponential
from bayesviz.families.multinomial import Multinomial
from bayesviz.families.multivariate_normal import MultivariateNormal
from bayesviz.families.normal import Normal
from bayesviz.families.normal_mean import NormalMean
from bayesviz.families.normal_variance import NormalVariance
from bayesviz.families.poisson import Poisson
from bayesviz.marginals import Marginal

__all__ = [
    "MODELS", "Belief", "Binomial", "Exponential", "ImproperError", "Marginal", "Model",
    "Multinomial", "MultivariateNormal", "Normal", "NormalMean", "NormalVariance", "Poisson", "mix",
]  # fmt: skip

# A newly registered model is bv.Name at once.
globals().update({model.__name__: model for model in MODELS.values()})
