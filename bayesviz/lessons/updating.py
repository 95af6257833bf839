"""One update, taken apart."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesviz.beliefs import Belief, Conjugate, Mixture, Points
from bayesviz.core.mathematics import Mathematics
from bayesviz.core.quantity import rounded
from bayesviz.core.summary import Summary
from bayesviz.dataset import Dataset
from bayesviz.numerics import Floats, quiet
from bayesviz.wording import exact, number, percent, resolution


def units_text(model: Mathematics, size: float) -> str:
    """As in "20 trials" or "1 unit of exposure"."""
    noun, space, rest = model.units.partition(" ")
    return f"{exact(size)} {noun.removesuffix('s') if size == 1 else noun}{space}{rest}"


def data_text(model: Mathematics, s: Summary) -> str:
    """The data in a few words, as in "14 successes in 20 trials"."""
    size = units_text(model, s.weight)
    if not s.weight:
        return "no data"
    if model.data_kind in ("successes", "counts"):
        name = model.outcomes[0].name
        one = name.removesuffix("es") if name.endswith("ses") else name.removesuffix("s")
        return f"{exact(s.sum)} {one if s.sum == 1 else name} in {size}"
    if model.data_kind == "numbers":
        spread = np.sqrt(s.squares) / s.weight if s.scatter.size else None
        return f"{size} with mean {number(s.mean[0], spread)}"
    return size


@dataclass(frozen=True)
class WeightedAverage:
    prior_weight: float
    prior_mean: float
    data_estimate: float
    posterior_mean: float


@quiet
def weighted_average(prior: Belief, s: Summary, j: int) -> WeightedAverage | None:
    """The posterior mean as a compromise, which it is for a conjugate prior that has a mean."""
    if not isinstance(prior, Conjugate) or not prior.proper or not s.weight:
        return None
    model, posterior = prior.model, prior.absorb(s)
    before, after = prior.marginal(j).mean(), posterior.marginal(j).mean()
    weight = model.mean_weight(prior.h, j) / model.mean_weight(posterior.h, j)
    if not np.isfinite(before) or weight >= 1:
        return None
    estimate, fit = (after - weight * before) / (1 - weight), model.best_fit(s)[j]
    # The two differ only for a variance beside an unknown mean; elsewhere, drop the rounding.
    rounding = 1e-12 * max(abs(before), abs(after)) / (1 - weight)
    return WeightedAverage(
        weight, before, fit if abs(estimate - fit) <= rounding else estimate, after
    )


def weight_changes(prior: Belief, posterior: Belief) -> list[tuple[str, str, str]]:
    """Each part of a mixture or each point, with its probability before and after."""
    if not isinstance(prior, Mixture | Points) or not isinstance(posterior, Mixture | Points):
        return []
    if isinstance(prior, Mixture):
        names = [repr(part) for part in prior.parts]
    else:
        names = [", ".join(map(exact, point)) for point in prior.theta]

    def shares(logs: Floats) -> list[str]:
        sole = np.count_nonzero(logs > -np.inf) == 1
        return [percent(np.exp(log), certain=sole or log == -np.inf) for log in logs]

    rows = zip(names, shares(prior.log_weights), shares(posterior.log_weights), strict=True)
    return list(rows) if len(names) > 1 else []


def update_equations(prior: Conjugate, s: Summary) -> list[str]:
    """Each hyperparameter's update in LaTeX: in symbols, with the live numbers, and its result."""
    model, posterior = prior.model, prior.absorb(s)
    formulas = model.formulas
    constants = {f"known_{name}": value for name, value in model.constants.items()}
    data = {"weight": s.weight, "total": s.total, "average": s.mean, "scatter": s.scatter}
    values = {**prior.h, **constants, **data}
    lines = []
    for name, template in formulas.updates.items():
        symbolic = re.sub("<(\\w+)>", lambda found: f"{{{formulas.symbols[found[1]]}}}", template)
        numeric = re.sub("<(\\w+)>", lambda found: latex(values[found[1]], guard=True), template)
        result = latex(posterior.h[name])
        lines.append(f"{formulas.symbols[name]}' &= {symbolic} \\\\[6pt] &= {numeric} = {result}")
    return lines


def aligned(lines: Iterable[str]) -> str:
    return r"\begin{aligned}" + r" \\[10pt] ".join(lines) + r"\end{aligned}"


def log_likelihood_area(model: Mathematics, s: Summary) -> float | None:
    """The log of the likelihood's integral over a single parameter, where that is finite."""
    shape = model.profile(s, 0)
    if not shape.proper:
        return None
    middle = shape.median()
    return float(model.log_likelihood_of(np.array([middle]), s) - shape.logpdf(middle))


def latex(value: Any, guard: bool = False) -> str:
    """A number, a column or a matrix. `guard` brackets a number that a power would garble."""
    x = np.squeeze(value)
    if x.ndim:
        rows = (" & ".join(map(latex, np.atleast_1d(row))) for row in x)
        return r"\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}"
    if np.isinf(x):
        return r"\infty" if x > 0 else r"-\infty"
    digits = 12 if abs(x) >= 1e5 else 6
    mantissa, _, power = f"{x:.{digits}g}".partition("e")
    text = rf"{mantissa} \times 10^{{{int(power)}}}" if power else mantissa
    return f"({text})" if guard and (x < 0 or power) else text


def landmark(model: Mathematics, s: Summary, typical: Floats, j: int) -> float:
    """A round value of the parameter to ask about: the even chance, or one near the data."""
    if model.parameters[j].domain.high == 1:
        return rounded(model.default_point[j])
    likelihood = model.profile(s, j)
    return rounded(
        typical[j], 5 * resolution(likelihood) if s.weight and likelihood.proper else None
    )


def first_proper(prior: Belief, data: Dataset) -> int | None:
    """How many observations make the posterior proper, or None if all of them don't."""
    proper = np.broadcast_to(prior.absorb(data.running).proper, len(data.steps))
    if not proper.any():
        return None
    frame = int(proper.argmax())
    if frame == 0:
        return 0
    start, end = data.steps[frame - 1 : frame + 1]
    between = data.running[frame - 1] + data.rows[start:end].running()
    return int(between.count[np.argmax(prior.absorb(between).proper)])
