"""Beliefs and distributions as a textbook writes them, in plain text."""

from typing import Any

import numpy as np

from bayesviz.stats.beliefs import Belief, Conjugate, Mixture, Points, Restricted
from bayesviz.stats.beliefs.numerical import Numerical
from bayesviz.stats.core.prior import written, written_squared
from bayesviz.stats.distributions import (
    Atoms,
    Blend,
    Continuous,
    Count,
    Gaussian,
    Marginal,
    NegativeBinomial,
    Shaped,
    StudentT,
)
from bayesviz.stats.distributions.shaped import Polyline
from bayesviz.stats.models import Model
from bayesviz.text.numbers import bracketed, exact, percent, range_text

MOST_POINTS_LISTED = 6
_USUAL = "1/σ²"


def _weighted(weights: Any, terms: list[str]) -> str:
    if len(terms) == 1:
        return terms[0]
    wrapped = (f"({term})" if " + " in term or " to " in term else term for term in terms)
    shares = (percent(weight, certain=weight == 0) for weight in weights)
    return " + ".join(f"{share} {term}" for share, term in zip(shares, wrapped, strict=True))


def _points(places: Any, weights: Any) -> str:
    if len(places) > MOST_POINTS_LISTED:
        return f"{len(places)} weighted points"
    terms = [f"at {written(np.squeeze(place)[()])}" for place in places]
    return f"All {terms[0]}" if len(terms) == 1 else _weighted(weights, terms)


def distribution_text(distribution: Marginal) -> str:
    """As in "Beta(16, 8)". A distribution that has no name gives ""."""
    match distribution:
        case Gaussian():
            sd = float(distribution.sd)
            return f"Normal({written(distribution.loc, sd)}, {written_squared(sd)})"
        case StudentT():
            centre, scale = (
                written(distribution.loc, float(distribution.scale)),
                written(distribution.scale),
            )
            return f"Student t(df {written(distribution.df)}, centre {centre}, scale {scale})"
        case NegativeBinomial():
            p = float(distribution.rate / (distribution.rate + 1))
            return f"{distribution.name}({written(distribution.shape)}, {written(p, 1 - p)})"
        case Continuous() | Count():
            return f"{distribution.name}({', '.join(map(written, distribution.arguments))})"
        case Shaped(only_cut=True):
            ends = bracketed(*map(written, distribution.support))
            return f"{distribution_text(distribution.whole)} truncated to {ends}"
        case Atoms():
            return _points(distribution.values, np.exp(distribution.log_weights))
        case Blend():
            terms = [distribution_text(part).removeprefix("All ") for part in distribution.parts]
            return _weighted(np.exp(distribution.log_weights), terms) if all(terms) else ""
    return ""


def belief_text(belief: Belief) -> str:
    """A whole prior or posterior, as in "Beta(2, 2) truncated to θ ≥ 0.5"."""
    match belief:
        case Conjugate():
            return _conjugate_text(belief)
        case Restricted(drawing=Polyline(knots=knots)):
            curve = f"A curve on {bracketed(written(knots[0]), written(knots[-1]))}"
            return f"{curve} × likelihood" if belief.has_seen_data else curve
        case Restricted():
            whole = belief_text(Conjugate(belief.model, belief.distribution))
            symbol = belief.model.parameters[belief.held].symbol
            if belief.low == belief.high:
                return f"{whole} given {symbol} = {exact(belief.low)}"
            return f"{whole} truncated to {range_text(symbol, belief.low, belief.high)}"
        case Points():
            return _points(belief.theta, belief.weights)
        case Mixture():
            terms = [belief_text(part).removeprefix("All ") for part in belief.parts]
            return _weighted(belief.weights, terms)
        case Numerical():
            return repr(belief)
    raise TypeError(f"There is no notation for {type(belief).__name__}.")


def _conjugate_text(belief: Conjugate) -> str:
    for known in () if belief.proper else belief.model.reference_priors:
        if Conjugate(belief.model, known.distribution).hyperparameters == belief.hyperparameters:
            return known.formula
    return belief.distribution.notation


def reference_text(model: Model, name: str) -> str:
    """A reference prior's density, as in "p(μ, σ²) ∝ 1/σ²"."""
    return model.references[name].formula


def reference_labels(model: Model) -> dict[str, str]:
    """Each reference prior's name with its formula. The usual 1/σ² says so, and comes first."""
    formulas = {name: reference_text(model, name) for name in model.references}
    usual = [name for name, formula in formulas.items() if formula.endswith(f"∝ {_USUAL}")]
    return {
        name: f"{name[0].upper()}{name[1:]}{' (the usual one)' * (name in usual)}: {formulas[name]}"
        for name in (*usual, *formulas)
    }
