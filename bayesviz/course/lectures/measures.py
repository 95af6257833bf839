"""Numbers that a lecture names and the package works out, such as "posterior above 0.5"."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesviz.analysis.comparison import DIFFERENCE
from bayesviz.analysis.events import Screening
from bayesviz.analysis.prediction import chosen_x, total_for
from bayesviz.course.lectures.subject import any_scenario_of, pair_in, scenario_of
from bayesviz.scenario.links import Saved
from bayesviz.scenario.reading import one_of
from bayesviz.stats.core.quantity import PROBABILITY
from bayesviz.stats.distributions import Marginal
from bayesviz.tables import read_number
from bayesviz.text.numbers import (
    chance,
    from_log,
    moment,
    number,
    percent,
    quantile_text,
    resolution,
)


@dataclass(frozen=True)
class Figure:
    value: float
    text: str
    is_chance: bool = False
    # For a place on an axis, the spread of the distribution there. Nearness is judged against that.
    spread: float = math.inf


def _mean(distribution: Marginal, _: str) -> Figure:
    return Figure(
        float(distribution.mean()),
        moment(distribution, "mean"),
        spread=resolution(distribution) or math.inf,
    )


def _sd(distribution: Marginal, _: str) -> Figure:
    return Figure(float(distribution.std()), moment(distribution, "std"))


def _quantile(distribution: Marginal, share: str) -> Figure:
    x, spread = float(distribution.ppf(read_number(share))), resolution(distribution)
    return Figure(x, quantile_text(distribution, x, spread), spread=spread or math.inf)


def _within(distribution: Marginal, low: float, high: float) -> Figure:
    return Figure(
        float(distribution.between(low, high)), chance(distribution, low, high), is_chance=True
    )


def _above(distribution: Marginal, x: str) -> Figure:
    return _within(distribution, math.nextafter(read_number(x), math.inf), math.inf)


def _below(distribution: Marginal, x: str) -> Figure:
    return _within(distribution, -math.inf, math.nextafter(read_number(x), -math.inf))


def _next(view: Saved) -> Marginal:
    now = scenario_of(view)
    x = chosen_x(now.model, now.data.summary, view.controls)
    return now.posterior.forecast(1, total_for(now.model, now.j), at=x)


def _bayes_factor(view: Saved, rival: str) -> Figure:
    scenario = any_scenario_of(view)
    other = one_of(rival, "prior", {prior.name: prior for prior in scenario.priors})
    log = float(scenario.log_evidence_of(scenario.prior) - scenario.log_evidence_of(other))
    with np.errstate(over="ignore"):
        return Figure(float(np.exp(log)), from_log(log))


def _ill(view: Saved, _: str) -> Figure:
    names = "prevalence", "sensitivity", "specificity"
    if not view.controls.keys() >= set(names):
        raise ValueError(f"It needs the step's controls to give {', '.join(names)}.")
    test = Screening(*(PROBABILITY.check_one(view.controls[name], name) for name in names))
    earlier = {"Positives again": True, "Negatives again": False}.get(
        str(view.controls.get("tested"))
    )
    p = (test if earlier is None else test.after(earlier)).ill_given(positive=True)
    p = math.nan if p is None else p
    return Figure(p, percent(p, certain=test.at_an_end), is_chance=True)


def _of(distribution: Callable[[Saved], Marginal], read: Callable[[Marginal, str], Figure]) -> Any:
    return lambda view, argument: read(distribution(view), argument)


_DISTRIBUTIONS: dict[str, Callable[[Saved], Marginal]] = {
    "posterior": lambda view: scenario_of(view).posterior.marginal(view.scenario.j),
    "prior": lambda view: any_scenario_of(view).prior.belief.marginal(view.scenario.j),
    "next": _next,
    "difference": lambda view: pair_in(view).distribution(DIFFERENCE),
}
_READINGS: dict[str, Callable[[Marginal, str], Figure]] = {
    "mean": _mean,
    "median": lambda distribution, _: _quantile(distribution, "0.5"),
    "sd": _sd,
    "quantile P": _quantile,
    "above X": _above,
    "below X": _below,
}
# A last word in capitals stands for an argument.
MEASURES: dict[str, Callable[[Saved, str], Figure]] = {
    **{
        f"{subject} {reading}": _of(distribution, read)
        for subject, distribution in _DISTRIBUTIONS.items()
        for reading, read in _READINGS.items()
    },
    "bayes factor against PRIOR": _bayes_factor,
    "ill given positive": _ill,
}
GRAMMAR = (
    f"Write {', '.join(_DISTRIBUTIONS)}, then one of {', '.join(_READINGS)}; or write "
    f"{' or '.join(list(MEASURES)[-2:])}."
)


def parsed(name: str) -> tuple[str, str] | None:
    """The entry of `MEASURES` that this names, and its argument."""
    for form in MEASURES:
        pattern = re.sub(r"[A-Z]+$", "(.+)", form)
        if found := re.fullmatch(pattern, " ".join(name.split()), re.IGNORECASE):
            return form, "".join(found.groups())
    return None


def check(name: str) -> tuple[str, str]:
    if found := parsed(name):
        return found
    raise ValueError(f"bayesviz can't work out “{name[:40]}”. {GRAMMAR}")


def measure(answer: str | float, view: Saved) -> Figure:
    """Raises ValueError where this view has no such number."""
    if not isinstance(answer, str):
        return Figure(answer, number(answer, digits=6))
    form, argument = check(answer)
    figure = MEASURES[form](view, argument)
    if not math.isfinite(figure.value):
        raise ValueError(f"Here “{answer}” is {number(figure.value)}.")
    return figure
