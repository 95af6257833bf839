"""Putting a script together from only the pieces that its scenario needs."""

from bayesviz.core.quantity import LEVELS, REAL
from bayesviz.lessons import NoAnswerError
from bayesviz.scenario import Scenario
from bayesviz.scripts import statements
from bayesviz.scripts.definitions import Translate, definitions, model_definitions, needed_by
from bayesviz.scripts.to_r import to_r

DEFAULT_HORIZON = 10
ABOUT = "posterior, predictive and evidence"
PREAMBLE = """import sys
from types import SimpleNamespace as Law

import numpy as np
from scipy import special, stats

np.seterr(divide="ignore", over="ignore")"""


def _scenario(
    scenario: Scenario, m: float, level: float, highest_density: bool, at: float | None
) -> str:
    if scenario.withheld:
        raise NoAnswerError("The data were left out of this link, so there is no script.")
    m = scenario.model.kind.horizon.check_one(m, "The horizon m")
    at = None if at is None else REAL.check_one(at, "The x to predict at")
    parts = (
        statements.settings(scenario, m, LEVELS.check_one(level, "The interval's level"), at),
        statements.data(scenario),
        statements.reports(scenario, highest_density),
    )
    return "\n\n".join(parts)


def _sections(model_id: str, main: str, helpers: str, translate: Translate) -> list[str]:
    """The definitions that `main` needs, under headings, and then `main`."""
    model = model_definitions(model_id, translate)
    steps = definitions("steps.py", translate)
    groups = {
        "Helpers": definitions(helpers) | definitions("tools.py", translate),
        "The model": model,
        "Bayes' theorem": {name: text for name, text in steps.items() if name not in model},
        "The report": definitions("report.py", translate),
        "The comparison": definitions("comparison.py", translate),
    }
    main = translate(main)
    known = {name: text for group in groups.values() for name, text in group.items()}
    needed, sections = needed_by(main, known), list[str]()
    for title, group in groups.items():
        if used := [text for name, text in group.items() if name in needed]:
            sections += [f"# ---- {title} ----", *used]
    return [*sections, "# ---- Your scenario ----", main]


def _heading(scenario: Scenario, about: str, needs: str) -> str:
    return (
        f"# {scenario.model.title}: {about}. Needs only {needs}.\n"
        "# The scenario is at the end. h holds hyperparameters, and theta is a point.\n"
        "# sampling and predictive give the cdf of a total over the horizon m."
    )


def in_python(scenario: Scenario, about: str, main: str) -> str:
    sections = _sections(scenario.model.id, main, "helpers.py", str)
    return "\n\n".join([_heading(scenario, about, "NumPy and SciPy"), PREAMBLE, *sections]) + "\n"


def in_r(scenario: Scenario, about: str, main: str) -> str:
    sections = _sections(scenario.model.id, main, "helpers.R", to_r)
    return "\n\n".join([_heading(scenario, about, "base R"), *sections]) + "\n"


def python_script(
    scenario: Scenario,
    m: float = DEFAULT_HORIZON,
    level: float = 0.95,
    highest_density: bool = False,
    at: float | None = None,
) -> str:
    """A script that prints each prior's posterior, predictive of m more, and evidence.

    Intervals are equal-tailed, at `level`. `highest_density` adds the posterior's densest region.
    A regression predicts `at` an x, which is the data's mean unless given.
    """
    return in_python(scenario, ABOUT, _scenario(scenario, m, level, highest_density, at))


def r_script(
    scenario: Scenario,
    m: float = DEFAULT_HORIZON,
    level: float = 0.95,
    highest_density: bool = False,
    at: float | None = None,
) -> str:
    """`python_script` in base R."""
    return in_r(scenario, ABOUT, _scenario(scenario, m, level, highest_density, at))
