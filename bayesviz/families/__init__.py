"""The models, one a file."""

from pkgutil import resolve_name

from bayesviz.families.model import Model

# The registry, in menu order.
_REGISTRY = (
    "binomial:Binomial",
    "poisson:Poisson",
    "exponential:Exponential",
    "geometric:Geometric",
    "normal_mean:NormalMean",
    "normal_variance:NormalVariance",
    "normal:Normal",
    "multinomial:Multinomial",
    "multivariate_normal:MultivariateNormal",
)

MODELS: dict[str, type[Model]] = {
    model.id: model for model in (resolve_name(f"{__name__}.{entry}") for entry in _REGISTRY)
}
