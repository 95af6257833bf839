"""The conjugate families, each a frozen dataclass of its hyperparameters."""

from bayesviz.priors.beta import Beta
from bayesviz.priors.dirichlet import Dirichlet
from bayesviz.priors.gamma import Gamma
from bayesviz.priors.inverse_gamma import InverseGamma
from bayesviz.priors.line import NormalInverseGammaLine
from bayesviz.priors.normal import Normal
from bayesviz.priors.normal_inverse_gamma import NormalInverseGamma
from bayesviz.priors.normal_inverse_wishart import NormalInverseWishart

__all__ = [
    "Beta", "Dirichlet", "Gamma", "InverseGamma", "Normal", "NormalInverseGamma",
    "NormalInverseGammaLine", "NormalInverseWishart",
]  # fmt: skip
