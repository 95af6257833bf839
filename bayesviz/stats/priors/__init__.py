"""The conjugate families, each a frozen dataclass of its hyperparameters."""

from bayesviz.stats.priors.beta import Beta
from bayesviz.stats.priors.dirichlet import Dirichlet
from bayesviz.stats.priors.gamma import Gamma
from bayesviz.stats.priors.inverse_gamma import InverseGamma
from bayesviz.stats.priors.line import NormalInverseGammaLine
from bayesviz.stats.priors.normal import Normal
from bayesviz.stats.priors.normal_inverse_gamma import NormalInverseGamma
from bayesviz.stats.priors.normal_inverse_wishart import NormalInverseWishart

__all__ = [
    "Beta", "Dirichlet", "Gamma", "InverseGamma", "Normal", "NormalInverseGamma",
    "NormalInverseGammaLine", "NormalInverseWishart",
]  # fmt: skip
