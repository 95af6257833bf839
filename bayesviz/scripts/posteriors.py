"""Code that finds a posterior: by the conjugate update, on a grid, or by calling bayesviz."""

from contextlib import suppress
from typing import Any

import numpy as np

from bayesviz.scenario import Scenario
from bayesviz.scenario.priors import base_prior, build_prior, earlier_data
from bayesviz.scenario.reading import Spec
from bayesviz.scenario.written import prior_of
from bayesviz.scripts.languages import PYTHON, Language
from bayesviz.stats.beliefs import Conjugate, Points
from bayesviz.stats.models import Model, WrittenModel

MOST_ROWS, GRID_SIZE = 120, 100_000


class NoGridError(Exception):
    """An even grid can't give this posterior accurately."""


def posterior_code(language: Language, scenario: Scenario) -> tuple[str, str]:
    """The method ("curve", "grid" or "package"), and code that ends by making `draws`."""
    model, prior = scenario.model, scenario.prior.belief
    pieces = language.pieces(model.id)
    if isinstance(prior, Conjugate) and "update" in pieces:
        # Named categories or coordinates share one piece of code, in which k picks among them.
        entry, k = divmod(scenario.j, len(model.kind.names) if model.names_are else 1)
        values = language.literals(k=k + language.first_index, **prior.distribution.values)
        lines = [_data(language, scenario), "", language.write("update", model.id, **values)]
        lines += [pieces[name] for name in pieces.get("parameters", [["posterior"]])[entry]]
        return "curve", "\n".join(lines)
    if "log_likelihood" in pieces and len(model.parameters) == 1:
        with suppress(NoGridError):
            update = language.write("grid_update", log_likelihood=pieces["log_likelihood"])
            return "grid", f"{_data(language, scenario)}\n\n{_grid(language, scenario)}\n\n{update}"
    return "package", PYTHON.write("package_update", j=scenario.j, **_package_calls(scenario))


def _data(language: Language, scenario: Scenario) -> str:
    """The sufficient statistics: computed from the rows if those are few, or else stated."""
    model, data, rows = scenario.model, scenario.data.summary, scenario.data.given
    pieces = language.pieces(model.id)
    lines = [f"# The data. {pieces['data']}"]
    if scenario.prior.spec["kind"] == "updated" and not isinstance(scenario.posterior, Conjugate):
        data, rows = data + earlier_data(model, scenario.prior.spec), None
        lines.append("# They include the earlier study's, so the prior is the one before it.")
    known = {"n": data.weight, "y": data.sum, "ybar": data.mean[0], "ss": data.scatter.sum()}
    known |= {"counts": data.total, "means": data.mean, "scatter": data.scatter}
    code = {name: language.literal(known[name]) for name in pieces["statistics"]}
    if "n" in code and rows is not None and 1 < len(rows) <= MOST_ROWS:
        values, sizes = model.kind.to_numbers(rows)
        code = {"data": language.literal(values)} | {name: pieces[name] for name in code}
        if sizes is not None:
            code["n"] = f"sum({language.literal(sizes)})"
    for field in model.constant_fields:
        code[f"known_{field.name}"] = language.literal(model.constants[field.name])
    return "\n".join(lines + [f"{name} {language.assign} {value}" for name, value in code.items()])


def _grid(language: Language, scenario: Scenario) -> str:
    """Code for the values `theta`, and the `prior` probability of each."""
    model, posterior = scenario.model, scenario.posterior.marginal()
    spec = scenario.prior.spec.get("prior", scenario.prior.spec)
    prior: Any = build_prior(model, spec)
    places, weights = prior.marginal().atoms() if prior.proper else ([], [])
    spikes = language.literals(places=places, weights=[float(f"{w:.12g}") for w in weights])
    if np.isclose(np.sum(weights), 1, rtol=1e-12, atol=0):
        return language.write("grid_of_points", **spikes)
    low, high = np.clip(posterior.interval(1 - 2e-5), -1e300, 1e300)
    quantiles = posterior.ppf(np.arange(1, 1000) / 1000)
    smooth = quantiles[posterior.pmf(quantiles) == 0]
    # No step may hold over 0.1%, as at a pole, and the prior's density mustn't round to zero.
    too_coarse = low == high or np.any(np.diff(smooth) < (high - low) / GRID_SIZE)
    if too_coarse or (prior.proper and np.any(prior.marginal().pdf(smooth) < 1e-250)):
        raise NoGridError
    unit = 10 ** (np.floor(np.log10(high - low)) - 2)
    ends = np.clip([np.floor(low / unit) * unit, np.ceil(high / unit) * unit], *posterior.support)
    low, high = (f"{end:.15g}" for end in ends)
    density = _density(language, model, spec)
    code = language.write("grid", density=density, size=GRID_SIZE, low=low, high=high)
    return f"{code}\n{language.write('grid_spikes', **spikes)}" if len(places) else code


def _density(language: Language, model: Model, spec: Spec) -> str:
    """Code for a prior's density at `theta`, leaving out its spikes."""
    prior: Any = build_prior(model, spec)
    if spec["kind"] == "mixture":
        parts = zip(prior.weights, spec["parts"], strict=True)
        terms = [(weight, _density(language, model, part)) for weight, part in parts]
        return " + ".join(f"{weight:.12g} * {term}" for weight, term in terms if term)
    if spec["kind"] == "drawn":
        heights, size = spec["heights"], len(spec["heights"])
        area = np.trapezoid(heights, np.linspace(spec["low"], spec["high"], size))
        values = language.literals(low=spec["low"], high=spec["high"], heights=heights)
        return language.write("drawn", size=size, area=f"{area:.12g}", **values)
    if isinstance(prior, Points):
        return ""
    whole = base_prior(model, spec) if spec["kind"] == "truncated" else prior
    if not isinstance(whole, Conjugate):
        raise NoGridError
    piece = "prior_density" if whole.proper else "improper_density"
    density = language.write(piece, model.id, **language.literals(**whole.distribution.values))
    if spec["kind"] != "truncated":
        return density
    area = whole.marginal().between(spec["low"], spec["high"]) if whole.proper else 1
    if area < 1e-30:
        raise NoGridError
    low, high = language.literal(spec["low"]), language.literal(spec["high"])
    return f"{density} * (theta >= {low}) * (theta <= {high}) / {area:.12g}"


def _package_calls(scenario: Scenario) -> dict[str, Any]:
    """Code that makes the `prior` with bayesviz, and the `data` to update it on."""
    model = scenario.model
    data: Any = scenario.data.summary
    if isinstance(model, WrittenModel):
        lines = prior_of(scenario.prior).formula.text.splitlines(keepends=True)
        code = "prior = bv.from_formula(\n" + "".join(f"    {line!a}\n" for line in lines) + ")"
        return {"prior": code, "data": PYTHON.literal(model.kind.named(data))}
    constants = ", ".join(f"{name}={value!a}" for name, value in model.constants.items())
    prior = _prior_call(model, scenario.prior.spec)
    code = f"model = bv.{type(model).__name__}({constants})\nprior = {prior}"
    return {"prior": code, "data": _keywords(model.to_summary(data))}


def _keywords(values: dict[str, Any]) -> str:
    return ", ".join(f"{name}={code}" for name, code in PYTHON.literals(**values).items())


def _prior_call(model: Model, spec: Spec) -> str:
    """A prior as calls to the package's public names."""
    prior = build_prior(model, spec)
    if isinstance(prior, Conjugate):
        return f"model.prior({_keywords(prior.distribution.values)})"
    if isinstance(prior, Points):
        return f"model.points({_keywords({'values': prior.values, 'weights': prior.weights})})"
    if spec["kind"] == "mixture":
        parts = "".join(f"    {_prior_call(model, part)},\n" for part in spec["parts"])
        return f"bv.mix([\n{parts}], {PYTHON.literal(spec['weights'])})"
    if spec["kind"] == "updated":
        earlier = _keywords(model.to_summary(earlier_data(model, spec)))
        return f"{_prior_call(model, spec['prior'])}.update({earlier})"
    low, high = (PYTHON.literal(spec.get(end, spec.get("value"))) for end in ("low", "high"))
    if spec["kind"] == "drawn":
        values = f"np.linspace({low}, {high}, {len(spec['heights'])})"
        return f"model.free_form({values}, {PYTHON.literal(spec['heights'])})"
    whole = _keywords(base_prior(model, spec).distribution.values)
    return f"model.prior({whole}).truncate({low}, {high}, of={spec['of']})"
