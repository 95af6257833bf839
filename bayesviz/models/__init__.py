"""The models, one a file."""

from bayesviz.models.binomial import Binomial
from bayesviz.models.exponential import Exponential
from bayesviz.models.geometric import Geometric
from bayesviz.models.model import SEED, Model
from bayesviz.models.multinomial import Multinomial
from bayesviz.models.multivariate_normal import MultivariateNormal
from bayesviz.models.normal import Normal
from bayesviz.models.normal_mean import NormalMean
from bayesviz.models.normal_variance import NormalVariance
from bayesviz.models.poisson import Poisson
from bayesviz.models.regression import Regression

__all__ = [
    "MODELS", "SEED", "Binomial", "Exponential", "Geometric", "Model", "Multinomial",
    "MultivariateNormal", "Normal", "NormalMean", "NormalVariance", "Poisson", "Regression",
]  # fmt: skip

# The models that the dashboard offers, in menu order.
_OFFERED: tuple[type[Model], ...] = (
    Binomial,
    Poisson,
    Exponential,
    Geometric,
    NormalMean,
    NormalVariance,
    Normal,
    Multinomial,
    MultivariateNormal,
    Regression,
)
MODELS = {model.id: model for model in _OFFERED}
