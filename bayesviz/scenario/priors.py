"""The kinds of prior that a scenario can hold: how each is written down, and built."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bayesviz.scenario.reading import Spec, as_spec, numbers
from bayesviz.stats.beliefs import Belief, Conjugate, mix
from bayesviz.stats.core.quantity import NOT_NEGATIVE, Domain, rounded
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.formula import Formula
from bayesviz.stats.models import Model, WrittenModel
from bayesviz.stats.numerics import Array

DRAWN_HEIGHTS = 21
BOUND = Domain(-1e100, 1e100).with_boundary(-np.inf, np.inf)
_SUMMARY_PARTS = ("count", "weight", "total", "scatter")


def build_prior(model: Model, spec: Spec, within: tuple[str, ...] = ()) -> Belief:
    if isinstance(model, WrittenModel) and spec["kind"] == "formula":
        return model.prior(spec["text"])
    if isinstance(model, WrittenModel) or spec["kind"] == "formula":
        raise ValueError("A written model takes priors of the kind 'formula', and no other does.")
    kind = KINDS[spec["kind"]]
    if spec["kind"] in within:
        raise ValueError(f"A prior of the kind '{spec['kind']}' can't be part of another.")
    return kind.build(model, spec, (*within, spec["kind"]))


def conjugate_spec(prior: Conjugate) -> Spec:
    return {"kind": "conjugate", "hyperparameters": as_spec(prior.distribution.values)}


def formula_spec(formula: Formula) -> Spec:
    return {"kind": "formula", "text": formula.prior_text}


def base_prior(model: Model, spec: Spec) -> Conjugate:
    """The conjugate prior that this one is made from."""
    if "hyperparameters" not in spec and len(model.parameters) == 1 and spec["kind"] in _BASELESS:
        return model.weak_prior()
    given = spec.get("hyperparameters", {})
    if "self" in given:
        raise ValueError("There is no hyperparameter 'self'.")
    return model.prior(**{name: numbers(given, name) for name in given})


# With one parameter, these kinds say everything themselves.
_BASELESS = ("point", "quantiles")


def _quantiles(model: Model, spec: Spec, _: tuple[str, ...]) -> Belief:
    p, x = numbers(spec, "probabilities"), numbers(spec, "values")
    if np.shape(p) != (2,) or np.shape(x) != (2,):
        raise ValueError("Give two probabilities and two values.")
    pairs = dict(zip(p, x, strict=True))
    return model.from_quantiles(pairs, spec["of"], base_prior(model, spec))


def _point(model: Model, spec: Spec, _: tuple[str, ...]) -> Belief:
    value = spec["value"]
    return base_prior(model, spec).truncate(value, value, spec["of"])


def _points(model: Model, spec: Spec, _: tuple[str, ...]) -> Belief:
    return model.points(numbers(spec, "values"), numbers(spec, "weights"))


def _truncated(model: Model, spec: Spec, _: tuple[str, ...]) -> Belief:
    low, high = (BOUND.check(spec[end], "A bound") for end in ("low", "high"))
    return base_prior(model, spec).truncate(low, high, spec["of"])


def _mixture(model: Model, spec: Spec, within: tuple[str, ...]) -> Belief:
    parts = [build_prior(model, part, within) for part in spec["parts"]]
    return mix(parts, numbers(spec, "weights"))


def _drawn(model: Model, spec: Spec, _: tuple[str, ...]) -> Belief:
    size = len(spec["heights"])
    low, high = (Domain(-1e100, 1e100).check(spec[end], end) for end in ("low", "high"))
    if low >= high:
        raise ValueError("The shape's lower end must be below its upper end.")
    return model.free_form(np.linspace(low, high, size), numbers(spec, "heights"))


def earlier_data(model: Model, spec: Spec) -> Summary:
    """The data that a posterior-turned-prior has already seen."""
    seen, nothing = spec["seen"], model.nothing
    count, weight = (NOT_NEGATIVE.check(seen[key], key) for key in _SUMMARY_PARTS[:2])
    total, scatter = numbers(seen, "total"), numbers(seen, "scatter")
    if np.shape(total) != nothing.total.shape or np.size(scatter) != nothing.scatter.size:
        raise ValueError("The earlier data don't fit this model.")
    scatter = np.reshape(scatter, nothing.scatter.shape)
    s = Summary.of(total, weight=weight, count=count, scatter=scatter)
    # Rebuilding the summary from its own sliders' values applies all of the model's checks.
    with np.errstate(all="ignore"):
        rebuilt = model.checked_summary(model.to_summary(s))
    if not (
        np.isclose(rebuilt.weight, weight) and np.allclose(rebuilt.scatter, scatter, 1e-6, 1e-9)
    ):
        raise ValueError("The earlier data don't fit this model.")
    return s


def _updated(model: Model, spec: Spec, within: tuple[str, ...]) -> Belief:
    prior = build_prior(model, spec["prior"], within)
    return prior.absorb(earlier_data(model, spec))


def posterior_as_prior(model: Model, spec: Spec, s: Summary) -> Spec:
    """The posterior, written as a prior for a second study."""
    posterior = build_prior(model, spec).absorb(s)
    if isinstance(posterior, Conjugate) and posterior.proper:
        return conjugate_spec(posterior)
    if spec["kind"] == "updated":
        spec, s = spec["prior"], earlier_data(model, spec) + s
    seen = as_spec(dict(zip(_SUMMARY_PARTS, s.parts, strict=False)))
    return {"kind": "updated", "prior": spec, "seen": seen}


@dataclass(frozen=True)
class KindOfPrior:
    title: str
    build: Callable[[Model, Spec, tuple[str, ...]], Belief]


KINDS = {
    "conjugate": KindOfPrior("Conjugate", lambda model, spec, _: base_prior(model, spec)),
    "quantiles": KindOfPrior("From two quantiles", _quantiles),
    "reference": KindOfPrior(
        "Flat, Jeffreys or other reference", lambda model, spec, _: model.reference(spec["name"])
    ),
    "point": KindOfPrior("Point hypothesis", _point),
    "points": KindOfPrior("Table of points", _points),
    "truncated": KindOfPrior("Truncated to a range", _truncated),
    "mixture": KindOfPrior("Mixture", _mixture),
    "drawn": KindOfPrior("Free-form: draw it", _drawn),
    "updated": KindOfPrior("An earlier posterior", _updated),
}


def starting_spec(kind: str, model: Model, base: Conjugate | None, typical: Array, j: int) -> Spec:
    """A sensible prior of this kind, near `base`, for when the user switches to it."""
    if not (base and base.proper and _tame(base, j)):
        base = model.weak_prior(typical)
    distribution = base.marginal(j)
    scale = distribution.ppf(0.75) - distribution.ppf(0.25)

    def near(q: float) -> float:
        x = float(rounded(distribution.ppf(q), scale))
        return (
            x
            if distribution.support[0] < x < distribution.support[1]
            else float(distribution.ppf(q))
        )

    conjugate = conjugate_spec(base)
    partial = {"of": j} | (conjugate if len(model.parameters) > 1 else {})
    point = {**partial, "kind": "point", "value": near(0.5)}
    if kind == "points":
        centre = np.array(typical)
        values = np.array([model.with_entry(centre, j, near(q)) for q in (0.15, 0.5, 0.85)])
        return {"kind": kind, "values": model.tidied(values).tolist(), "weights": [1, 1, 1]}
    if kind == "drawn":
        low, high = distribution.bulk(0.005)
        low, high = np.clip(
            [min(low, typical[0] - scale), max(high, typical[0] + scale)], *distribution.support
        )
        low, high = (
            distribution.support
            if distribution.support[1] == 1
            else rounded(np.array([low, high]), high - low)
        )
        hump = np.exp(-((np.linspace(-1, 1, DRAWN_HEIGHTS)[:, None] - [-0.45, 0.35]) ** 2) * 14)
        return {
            "kind": kind,
            "low": low,
            "high": high,
            "heights": (hump @ [0.85, 0.5] + 0.05).round(2).tolist(),
        }
    # With several parameters, Jeffreys himself applied his rule to each one separately.
    usual = "independence Jeffreys" if "independence Jeffreys" in model.references else "Jeffreys"
    specs: dict[str, Spec] = {
        "conjugate": conjugate,
        "quantiles": {
            **partial,
            "kind": kind,
            "probabilities": [0.5, 0.9],
            "values": [near(0.5), near(0.9)],
        },
        "reference": {"kind": kind, "name": usual},
        "point": point,
        "truncated": {
            **conjugate,
            "kind": kind,
            "of": j,
            "low": near(0.5),
            "high": distribution.support[1],
        },
        "mixture": {"kind": kind, "parts": [point, conjugate], "weights": [0.5, 0.5]},
    }
    return specs[kind]


def _tame(prior: Conjugate, j: int) -> bool:
    """Whether its quantiles are ordinary numbers, fit to start another prior from."""
    distribution = prior.marginal(j)
    low, high = distribution.interval(0.8)
    return bool(abs(low) > 1e-30 and abs(high) < 1e30 and high < distribution.support[1] - 1e-9)
