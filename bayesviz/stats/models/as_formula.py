"""The built-in models, their conjugate priors and their data, as a formula would state them."""

from typing import Any

import numpy as np

from bayesviz.stats.beliefs import Belief, Conjugate
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.formula.formula import MOST_UNKNOWNS
from bayesviz.stats.models.binomial import Binomial
from bayesviz.stats.models.exponential import Exponential
from bayesviz.stats.models.geometric import Geometric
from bayesviz.stats.models.multinomial import Multinomial
from bayesviz.stats.models.multivariate_normal import MultivariateNormal
from bayesviz.stats.models.normal import Normal
from bayesviz.stats.models.normal_mean import NormalMean
from bayesviz.stats.models.normal_variance import NormalVariance
from bayesviz.stats.models.poisson import Poisson
from bayesviz.stats.models.regression import Regression
from bayesviz.stats.numerics import Array

# The improper densities x⁰ and 1/x, by their power.
_IMPROPER = {0: "Flat()", -1: "LogFlat()"}


class NoFormulaError(ValueError):
    """The formula language can't state this model or prior."""


def formula_of(prior: Belief, sized: bool = False) -> str:
    """The model and this prior. `sized` gives each row its own number of trials, or exposure."""
    if not isinstance(prior, Conjugate):
        raise NoFormulaError("Only a conjugate prior can be written as a formula.")
    p: Any = prior.distribution
    match prior.model:
        case Binomial():
            first = "y ~ Binomial(n, theta)" if sized else "y ~ Bernoulli(theta)"
            lines = [first, f"theta ~ {_beta(p.alpha, p.beta)}"]
        case Geometric():
            lines = ["y ~ Geometric(theta)", f"theta ~ {_beta(p.alpha, p.beta)}"]
        case Poisson():
            first = "y ~ Poisson(lambda * t)" if sized else "y ~ Poisson(lambda)"
            lines = [first, f"lambda ~ {_gamma(p.shape, p.rate)}"]
        case Exponential():
            lines = ["y ~ Exponential(lambda)", f"lambda ~ {_gamma(p.shape, p.rate)}"]
        case NormalMean(sd=sd):
            belief = f"Normal({_text(p.mean)}, {_text(p.sd)})" if p.proper else "Flat()"
            lines = [f"y ~ Normal(mu, {_text(sd)})", f"mu ~ {belief}"]
        case NormalVariance(mean=mean):
            lines = [f"y ~ Normal({_text(mean)}, sqrt(variance))", _variance(p.shape, p.scale, [])]
        case Normal():
            lines = _normal(p.mean, p.kappa, p.shape, p.scale)
        case MultivariateNormal() if len(p.mean) == 1:
            lines = _normal(p.mean[0], p.kappa, p.df / 2, p.scale[0, 0] / 2)
        case Regression():
            at_zero = _text(p.height)
            if p.centre:
                at_zero += f" {'-' if p.centre > 0 else '+'} beta * {_text(abs(p.centre))}"
            lines = [
                "y ~ Normal(alpha + beta * x, sqrt(variance))",
                f"alpha ~ {_given_variance(at_zero, p.kappa)}",
                f"beta ~ {_given_variance(_text(p.slope), p.slope_precision)}",
                _variance(p.shape, p.scale, [p.kappa, p.slope_precision]),
            ]
        case Multinomial() if len(p.alpha) <= MOST_UNKNOWNS + 1:
            lines = _categories(p.alpha)
        case _:
            raise NoFormulaError(
                f"A formula can have at most {MOST_UNKNOWNS} unknowns, and this model has more."
            )
    return "\n".join(lines)


def columns_of(model: Any, rows: Summary, sized: bool = False) -> dict[str, Array]:
    """A built-in model's rows, as the columns that its formula names."""
    if isinstance(model, Regression):
        return {"y": rows.total[:, 1], "x": rows.total[:, 0]}
    if isinstance(model, Multinomial):
        categories = np.tile(np.arange(1.0, rows.total.shape[1] + 1), len(rows))
        return {"y": np.repeat(categories, rows.total.ravel().astype(int))}
    if sized:
        return {"y": rows.sum, "n" if isinstance(model, Binomial) else "t": rows.weight}
    return {"y": rows.sum}


def _text(number: float) -> str:
    return f"{float(number):.12g}"


def _improper(power: float) -> str:
    if power not in _IMPROPER:
        raise NoFormulaError("The only improper priors in a formula are Flat() and LogFlat().")
    return _IMPROPER[int(power)]


def _beta(a: float, b: float) -> str:
    return f"Beta({_text(a)}, {_text(b)})" if a and b else _improper(np.nan)


def _gamma(shape: float, rate: float) -> str:
    if shape and rate:
        return f"Gamma({_text(shape)}, {_text(rate)})"
    return _improper(np.nan if rate else shape - 1)


def _variance(shape: float, scale: float, precisions: list[float]) -> str:
    """A flat prior on a mean leaves behind a factor of 1/σ, which this line takes over."""
    flat_means = precisions.count(0)
    if scale:
        shape += flat_means / 2
        if shape > 0:
            return f"variance ~ InverseGamma({_text(shape)}, {_text(scale)})"
    return f"variance ~ {_improper(np.nan if scale else -shape - 1 - flat_means / 2)}"


def _given_variance(mean: str, precision: float) -> str:
    return f"Normal({mean}, sqrt(variance / {_text(precision)}))" if precision else "Flat()"


def _normal(mean: float, kappa: float, shape: float, scale: float) -> list[str]:
    return [
        "y ~ Normal(mu, sqrt(variance))",
        f"mu ~ {_given_variance(_text(mean), kappa)}",
        _variance(shape, scale, [kappa]),
    ]


def _categories(alpha: Array) -> list[str]:
    """A Dirichlet prior: each category takes a Beta share of what those before it have left."""
    chances = [f"theta{k}" for k in range(1, len(alpha) + 1)]
    lines = [
        f"y ~ Categorical({', '.join(chances)})",
        f"theta1 ~ {_beta(alpha[0], sum(alpha[1:]))}",
    ]
    left = "(1 - theta1)"
    for k in range(2, len(alpha)):
        lines.append(f"share{k} ~ {_beta(alpha[k - 1], sum(alpha[k:]))}")
        lines.append(f"theta{k} = {left} * share{k}")
        left += f" * (1 - share{k})"
    return [*lines, f"{chances[-1]} = {left}"]
