"""Beliefs and laws as a textbook writes them, in plain text."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from bayesviz.beliefs import Belief, Conjugate, FreeForm, Mixture, Points, Restricted
from bayesviz.families import Model
from bayesviz.marginals import (
    Atoms,
    Blend,
    Continuous,
    Count,
    Gaussian,
    Marginal,
    NegativeBinomial,
    StudentT,
    Truncated,
)
from bayesviz.wording import bracketed, exact, number, percent, range_text

MOST_POINTS_LISTED = 6
_RAISED = str.maketrans("0123456789-/", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᐟ")
_FAMILIES = {
    "InverseGamma": "Inverse gamma",
    "NormalInverseGamma": "Normal-inverse-gamma",
    "NormalInverseWishart": "Normal-inverse-Wishart",
}


def _argument(value: Any, scale: float | None = None) -> str:
    """A number, vector or matrix. A short number is exact, and has no commas of its own."""
    if np.ndim(value):
        return f"[{', '.join(map(_argument, value))}]"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    short = exact(value)
    digits = short.replace(",", "").strip("−0.")
    return (short if len(digits) <= 6 else number(value, scale, 4)).replace(",", "")


def _squared(sd: float) -> str:
    text = _argument(sd)
    return f"({text})²" if "e" in text else f"{text}²"


def _weighted(weights: Any, terms: list[str]) -> str:
    if len(terms) == 1:
        return terms[0]
    wrapped = (f"({term})" if " + " in term or " to " in term else term for term in terms)
    shares = (percent(weight, certain=weight == 0) for weight in weights)
    return " + ".join(f"{share} {term}" for share, term in zip(shares, wrapped, strict=True))


def _points(places: Any, weights: Any) -> str:
    if len(places) > MOST_POINTS_LISTED:
        return f"{len(places)} weighted points"
    terms = [f"at {_argument(np.squeeze(place)[()])}" for place in places]
    return f"All {terms[0]}" if len(terms) == 1 else _weighted(weights, terms)


def law_text(law: Marginal) -> str:
    """As in "Beta(16, 8)". A law that has no name gives ""."""
    match law:
        case Gaussian():
            return f"Normal({_argument(law.loc, float(law.sd))}, {_squared(float(law.sd))})"
        case StudentT():
            centre, scale = _argument(law.loc, float(law.scale)), _argument(law.scale)
            return f"Student t(df {_argument(law.df)}, centre {centre}, scale {scale})"
        case NegativeBinomial():
            p = float(law.rate / (law.rate + 1))
            return f"{law.name}({_argument(law.shape)}, {_argument(p, 1 - p)})"
        case Continuous() | Count():
            return f"{law.name}({', '.join(map(_argument, law.arguments))})"
        case Truncated():
            ends = bracketed(_argument(law.low), _argument(law.high))
            return f"{law_text(law.whole)} truncated to {ends}"
        case Atoms():
            return _points(law.values, np.exp(law.log_weights))
        case Blend():
            terms = [law_text(part).removeprefix("All ") for part in law.parts]
            return _weighted(np.exp(law.log_weights), terms) if all(terms) else ""
    return ""


def belief_text(belief: Belief) -> str:
    """A whole prior or posterior, as in "Beta(2, 2) truncated to θ ≥ 0.5"."""
    match belief:
        case Conjugate():
            return _conjugate_text(belief)
        case Restricted():
            whole, symbol = belief_text(belief.whole), belief.model.parameters[belief.j].symbol
            if belief.low == belief.high:
                return f"{whole} given {symbol} = {exact(belief.low)}"
            return f"{whole} truncated to {range_text(symbol, belief.low, belief.high)}"
        case Points():
            return _points(belief.theta, belief.weights)
        case Mixture():
            terms = [belief_text(part).removeprefix("All ") for part in belief.parts]
            return _weighted(belief.weights, terms)
        case FreeForm():
            ends = bracketed(_argument(belief.knots[0]), _argument(belief.knots[-1]))
            return f"A curve on {ends}" + " × likelihood" * bool(belief.seen.weight)
    raise TypeError(f"There is no notation for {type(belief).__name__}.")


def marginal_text(belief: Belief, j: int) -> str:
    """The law of one parameter, or the whole belief where that law has no name."""
    return (law_text(belief.marginal(j)) if belief.proper else "") or belief_text(belief)


def _conjugate_text(belief: Conjugate) -> str:
    model, values = belief.model, belief.hyperparameters
    if not belief.proper:
        for name in model.references:
            if model.reference(name).hyperparameters == values:
                return reference_text(model, name)
    elif len(model.parameters) == 1:
        return law_text(belief.marginal())
    family = _FAMILIES.get(model.prior_name, model.prior_name)
    if len(values) == 1:
        return f"{family}({', '.join(map(_argument, *values.values()))})"
    if len(model.parameters) == 1:
        return f"{family}({', '.join(map(_argument, values.values()))})"
    symbols = {q.name: q.symbol for q in model.hyper_fields(np.array(model.default_point))}
    named = (f"{symbols[name]} = {_argument(values[name])}" for name in symbols)
    return f"{family}({', '.join(named)})"


def _power(base: str, power: Fraction) -> str:
    if power == Fraction(1, 2):
        return f"√{base}"
    return base if power == 1 else base + str(power).translate(_RAISED)


def _over(*factors: tuple[str, float]) -> str:
    """One over the bases, each to its power."""
    powers = [(base, Fraction(power).limit_denominator(100)) for base, power in factors if power]
    below = " ".join(_power(base, power) for base, power in powers)
    return "1" if not powers else f"1/{below}" if len(powers) == 1 else f"1/({below})"


# A reference prior is a product of powers, which are read from its hyperparameters.
_KERNELS: dict[str, Callable[[dict[str, Any]], tuple[str, str]]] = {
    "Beta": lambda h: ("θ", _over(("θ", 1 - h["alpha"]), ("(1 − θ)", 1 - h["beta"]))),
    "Gamma": lambda h: ("λ", _over(("λ", 1 - h["shape"]))),
    "Normal": lambda h: ("μ", "1"),
    "InverseGamma": lambda h: ("σ²", _over(("σ", 2 * h["shape"] + 2))),
    "NormalInverseGamma": lambda h: (
        "μ, σ²" if np.size(h["mean"]) == 1 else "intercept, slope, σ²",
        _over(("σ", 2 * h["shape"] + 2 + np.size(h["mean"]))),
    ),
    "Dirichlet": lambda h: ("θ", _over(("(θ₁ θ₂ …)", 1 - h["alpha"][0]))),
    "NormalInverseWishart": lambda h: ("μ, Σ", _over(("|Σ|", (h["df"] + len(h["mean"]) + 2) / 2))),
}
_USUAL = "1/σ²"


def reference_text(model: Model, name: str) -> str:
    """A reference prior's density, as in "p(μ, σ²) ∝ 1/σ²"."""
    prior = model.reference(name)
    if model.prior_name not in _KERNELS:
        return f"{model.prior_name}({', '.join(map(_argument, prior.hyperparameters.values()))})"
    variables, kernel = _KERNELS[model.prior_name](prior.hyperparameters)
    return f"p({variables}) ∝ {kernel}"


def reference_labels(model: Model) -> dict[str, str]:
    """Each reference prior's name with its formula. The usual 1/σ² says so, and comes first."""
    formulas = {name: reference_text(model, name) for name in model.references}
    usual = [name for name, formula in formulas.items() if formula.endswith(f"∝ {_USUAL}")]
    return {
        name: f"{name[0].upper()}{name[1:]}{' (the usual one)' * (name in usual)}: {formulas[name]}"
        for name in (*usual, *formulas)
    }
