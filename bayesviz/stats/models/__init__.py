"""The models, one a file."""

from bayesviz.stats.models.binomial import Binomial
from bayesviz.stats.models.exponential import Exponential
from bayesviz.stats.models.geometric import Geometric
from bayesviz.stats.models.model import SEED, Model
from bayesviz.stats.models.multinomial import Multinomial
from bayesviz.stats.models.multivariate_normal import MultivariateNormal
from bayesviz.stats.models.normal import Normal
from bayesviz.stats.models.normal_mean import NormalMean
from bayesviz.stats.models.normal_variance import NormalVariance
from bayesviz.stats.models.poisson import Poisson
from bayesviz.stats.models.regression import Regression
from bayesviz.stats.models.row_model import RowModel
from bayesviz.stats.models.written import WrittenModel, from_formula

__all__ = [
    "MODELS", "SEED", "Binomial", "Exponential", "Geometric", "Model", "Multinomial",
    "MultivariateNormal", "Normal", "NormalMean", "NormalVariance", "Poisson", "Regression",
    "RowModel", "WrittenModel", "from_formula",
]  # fmt: skip

# The conjugate models that the dashboard offers, in menu order.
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
