"""A scenario's settings, data and priors as statements. Users' words appear only in literals."""

from collections.abc import Sequence
from dataclasses import asdict
from textwrap import indent
from typing import Any

import numpy as np

from bayesviz.scenario import NamedPrior, Scenario
from bayesviz.scenario.priors import KINDS, base_prior
from bayesviz.scenario.reading import Spec
from bayesviz.scripts.definitions import model_definitions
from bayesviz.stats.beliefs import Belief, Conjugate, FreeForm, Mixture, Points, Restricted
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.models import Model
from bayesviz.stats.numerics import Array

MOST_ROWS = 120
WIDTH = 80


def literal(value: Any) -> str:
    """A string, a number, or an array of either."""
    if np.ndim(value):
        return f"np.array({_nested(value)})"
    if isinstance(value, str):
        return ascii(str(value))
    return repr(float(value)).removesuffix(".0").replace("inf", "np.inf")


def _nested(value: Any) -> str:
    return _listed("[", [_nested(x) for x in value], "]") if np.ndim(value) else literal(value)


def _listed(start: str, items: Sequence[str], end: str) -> str:
    """Items on one line if they fit, or else on as few as they fill."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1] + item) > WIDTH:
            lines.append("")
        lines[-1] += f"{item}, "
    if len(lines) == 1:
        return start + ", ".join(items) + end
    body = "\n".join(line.rstrip() for line in lines)
    return f"{start}\n{indent(body, '    ')}\n{end}"


def _record(values: dict[str, Any]) -> str:
    return _listed("dict(", [f"{name}={literal(x)}" for name, x in values.items()], ")")


def _reads(model: Model, name: str) -> bool:
    return any(name in code for code in model_definitions(model.id).values())


def settings(scenario: Scenario, m: float, level: float, at: float | None, topic: str = "") -> str:
    model, j = scenario.model, scenario.j
    k = model.outcomes[model.outcome_for(j)].coordinate
    outcome = next(outcome for outcome in model.outcomes if outcome.coordinate == k)
    predicted, place = outcome.describe(f"{m:g} more {model.kind.units}"), []
    if _reads(model, "new_x"):
        x = float(scenario.data.summary.mean[0]) if at is None else at
        predicted += f" at x = {x:.10g}"
        place = ["# The x at which to predict.", f"new_x = {literal(x)}"]
    far_from_zero = np.any(abs(scenario.data.summary.mean) > 1e4)
    topic = topic or f"Posterior of: {model.parameters[j].name}. Predictive of: {predicted}."
    lines = [
        f"# The horizon, in {model.kind.units}.",
        f"m = {literal(m)}",
        *place,
        "# The parameter to report and the coordinate to predict, both counted from 0.",
        f"j = {j}",
        f"k = {k}",
        "# The probability that an interval holds.",
        f"level = {literal(level)}",
        "# Whether predictions are whole numbers, and how many digits to print.",
        f"counts = {model.kind.discrete}",
        f"digits = {14 if far_from_zero else 7}",
    ]
    for name, value in model.constants.items():
        lines.append(f"{'names' if name == 'names' else f'known_{name}'} = {literal(value)}")
    return "\n".join([*lines, f"say({literal(topic)})"])


def _statistics(model: Model, s: Summary) -> str:
    """Those of a summary's numbers that the model's script reads."""
    values = {
        "n": s.weight,
        "total": s.total,
        "mean": s.mean,
        "scatter": s.scatter,
        "log_h": s.log_h,
    }
    plain = np.asarray if model.kind.shape else np.squeeze
    return _record({key: plain(x) for key, x in values.items() if _reads(model, f'data["{key}"]')})


def data(scenario: Scenario) -> str:
    model, rows = scenario.model, scenario.data.given
    if rows is None or scenario.data.empty or len(rows) > MOST_ROWS:
        summary = _statistics(model, scenario.data.summary)
        return f"# The data, as sufficient statistics.\ndata = {summary}"
    columns = {"y": model.kind.as_data(rows.total)}
    if model.kind.size_keyword:
        columns["size"] = rows.weight
    lines = [f"{name} = {literal(values)}" for name, values in columns.items()]
    sizes = f", with each row's {model.kind.size_keyword}" if model.kind.size_keyword else ""
    return "\n".join([f"# The data{sizes}.", *lines, f"data = summarise({', '.join(columns)})"])


def _mixture(parts: Sequence[str], log_weights: Array) -> str:
    if len(parts) == 1:
        return parts[0]
    weights = [float(f"{weight:.13g}") for weight in np.exp(log_weights)]
    # A weight can be too small for a float, and still be revived by the data.
    logs = f"np.log({literal(weights)})" if min(weights) > 1e-300 else literal(log_weights)
    return _listed("mixture(", [_listed("[", parts, "]"), logs], ")")


def _free_form(model: Model, belief: FreeForm, spec: Spec) -> str:
    knots = belief.knots
    if spec["kind"] == "drawn":
        grid = f"np.linspace({literal(knots[0])}, {literal(knots[-1])}, {len(knots)})"
        shape = f"np.log(np.interp(x, {grid}, {literal(spec['heights'])}))"
    else:
        shape = f"log_kernel(x, {_record(asdict(base_prior(model, spec).distribution))})"
    if belief.seen.weight:
        shape += f" + log_likelihood(x, {_statistics(model, belief.seen)})"
    return _listed("free_form(", [f"lambda x: {shape}", literal(knots[0]), literal(knots[-1])], ")")


def updated(model: Model, belief: Belief, spec: Spec) -> str:
    """A call that updates this belief. Only a free-form one needs its spec."""
    while spec["kind"] == "updated":
        spec = spec["prior"]
    improper = [] if belief.proper else ["proper=False"]
    match belief:
        case Conjugate():
            return _listed("conjugate(", [_record(asdict(belief.distribution)), *improper], ")")
        case Restricted(distribution=whole, held=j, low=low, high=high):
            ends = [f"held={j}", f"low={literal(low)}", f"high={literal(high)}"]
            return _listed("truncated(", [_record(asdict(whole)), *ends, *improper], ")")
        case Points():
            return _mixture([f"point({literal(x)})" for x in belief.values], belief.log_weights)
        case Mixture():
            pairs = zip(belief.parts, spec["parts"], strict=True)
            return _mixture([updated(model, *pair) for pair in pairs], belief.log_weights)
        case FreeForm():
            return _free_form(model, belief, spec)
    raise NotImplementedError(f"No script for a {type(belief).__name__}.")


def _report(model: Model, prior: NamedPrior, highest_density: bool) -> str:
    call = updated(model, prior.belief, prior.spec)
    numerical = "truncated(" in call or "free_form(" in call
    title = f"Prior: {prior.name}" + " (numerical: trust about three digits)" * numerical
    kind = KINDS[prior.spec["kind"]].title
    region = "\nreport_highest_density(result)" * highest_density
    return f"# {kind}.\nresult = {call}\nreport({literal(title)}, result){region}"


def reports(scenario: Scenario, highest_density: bool) -> str:
    usable, reasons = scenario.answered()
    plain = (reason.replace("“", "'").replace("”", "'") for reason in reasons)
    parts = [_report(scenario.model, prior, highest_density) for prior in usable]
    return "\n\n".join([*parts, *(f"say({literal(reason)})" for reason in plain)])
