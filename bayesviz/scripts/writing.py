"""The script for the selected prior: its posterior, an interval, a few draws and a plot."""

from functools import partial
from typing import Any

import numpy as np

from bayesviz.analysis import NoAnswerError
from bayesviz.scenario import Scenario
from bayesviz.scripts.languages import PYTHON, Language, R
from bayesviz.scripts.posteriors import posterior_code
from bayesviz.stats.core.quantity import LEVELS, REAL
from bayesviz.stats.distributions import Marginal


def script(
    language: Language,
    scenario: Scenario,
    m: float = 10,
    level: float = 0.95,
    highest_density: bool = False,
    at: float | None = None,
) -> str:
    """A script for the selected prior and parameter, which also predicts m more observations.

    Intervals are equal-tailed, at `level`. `highest_density` adds the posterior's highest-density
    region. A regression predicts `at` an x, which is the data's mean unless given.
    """
    if scenario.withheld:
        raise NoAnswerError("The data were left out of this link, so there is no script.")
    model, j, data = scenario.model, scenario.j, scenario.data.summary
    # Some formulas can predict only one observation at a time.
    m = 1 if model.kind.horizon.high == 1 else model.kind.horizon.check_one(m, "The horizon m")
    place: Any = {name: x.start for name, x in model.kind.places(data).items()} or None
    if model.conjugate and model.kind.place(data):
        place = data.mean[0] if at is None else REAL.check_one(at, "The x to predict at")
    outcome = j % len(model.kind.names) if model.names_are else 0
    values = settings(language, scenario, level, scenario.posterior.marginal(j))
    values |= {"about": f"The prior is {language.literal(scenario.prior.name)}.", "j": j}
    values |= {"m": language.literal(m), "outcome": outcome, "units": model.kind.units}
    values["at"] = "None" if place is None else language.literal(place)
    method, code = posterior_code(language, scenario)
    if method == "package" and language is R:
        return R.write("no_script")
    write = partial(language.write, model_id=model.id, **values)
    write = partial(write, quantile=write(f"{method}_quantile"), density=write("curve_density"))
    parts = [write("start"), code, write("interval")]
    if highest_density:
        parts.append(write(f"{method}_region", take=write("take_highest")))
    write = partial(write, digits=_digits(scenario.posterior.predictive(m, outcome, at=place)))
    if method == "package":
        parts.append(write("package_predict"))
    else:
        parts.append(write("predict", new_data=write("new_data")))
    return "\n\n".join([*parts, write("curve_plot" if method == "curve" else "draws_plot")]) + "\n"


python_script, r_script = partial(script, PYTHON), partial(script, R)


def settings(language: Language, scenario: Scenario, level: float, shown: Marginal) -> dict:
    """What the templates of any script need in order to report this distribution."""
    level = LEVELS.check_one(level, "The interval's level")
    low, high, percent = np.round([(1 - level) / 2, (1 + level) / 2, 100 * level], 12)
    values = language.literals(level=level, low=low, high=high, percent=percent)
    values["parameter"] = values["label"] = language.literal(scenario.parameter.name)
    return values | {"title": scenario.model.title, "digits": _digits(shown)}


def _digits(distribution: Marginal) -> int:
    """Four significant digits, and more where the spread is small beside the values."""
    low, high = distribution.interval(0.9)
    if distribution.counts or not 0 < high - low < np.inf:
        return 12
    return 4 + int(np.log10(max(abs(high) / (high - low), 1)))
