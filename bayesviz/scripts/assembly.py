"""Putting a script together from only the pieces that its scenario needs."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from textwrap import dedent

from bayesviz.core.quantity import LONGEST_HORIZON, Domain
from bayesviz.lessons import NoAnswerError
from bayesviz.scenario import Scenario
from bayesviz.scripts import statements
from bayesviz.scripts.to_r import to_r

DEFAULT_HORIZON = 10
IMPORTS = 'import numpy as np\nfrom scipy import special, stats\n\nnp.seterr(divide="ignore")'
_DEFINITION = re.compile(r"(?:^#.*\n)*^(?:def )?(\w+)(?:\(| =| <-).*\n(?:(?:[ })].*)\n)*", re.M)
_NOT_CODE = re.compile(r"""#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")


def horizon_domain(scenario: Scenario) -> Domain:
    whole = scenario.model.whole_units
    return Domain(1 if whole else 1e-6, LONGEST_HORIZON, whole)


@cache
def _library(name: str) -> str:
    return files("bayesviz.scripts").joinpath(name).read_text(encoding="utf-8")


@cache
def _definitions(source: str, translate: Callable[[str], str] = str) -> dict[str, str]:
    """Each top-level definition with its comment, by name."""
    found = _DEFINITION.finditer(source + "\n")
    return {match[1]: translate(match[0].rstrip()) for match in found}


def _names_in(code: str) -> set[str]:
    return set(re.findall(r"(?<![.$\w])\w+", _NOT_CODE.sub("", code)))


def _sections(
    scenario: Scenario, m: float, own_library: str, translate: Callable[[str], str]
) -> list[str]:
    if scenario.withheld:
        raise NoAnswerError("The data were left out of this link, so there is no script.")
    m = horizon_domain(scenario).check_one(m, "The horizon m")
    model = _definitions(dedent(scenario.model.script), translate)
    steps = _definitions(_library("steps.txt"), translate)
    steps = {name: text for name, text in steps.items() if name not in model}
    helpers = _definitions(_library(own_library))
    parts = (
        statements.settings(scenario, m),
        statements.data(scenario),
        statements.reports(scenario),
    )
    main = translate("\n\n".join(parts))

    known, needed = helpers | steps | model, set[str]()
    wanted = _names_in(main)
    while wanted := (wanted & known.keys()) - needed:
        needed |= wanted
        wanted = _names_in("\n".join(known[name] for name in wanted))
    groups = {"Helpers": helpers, "The model": model, "Bayes' theorem": steps}
    sections = []
    for title, group in groups.items():
        if used := [text for name, text in group.items() if name in needed]:
            sections += [f"# ---- {title} ----", *used]
    return [*sections, "# ---- Your scenario ----", main]


def _heading(scenario: Scenario, needs: str) -> str:
    return (
        f"# {scenario.model.title}: posterior, predictive and evidence. Needs only {needs}.\n"
        "# The scenario is at the end. h holds hyperparameters, and theta is a point.\n"
        "# sampling and predictive give the cdf of a total over the horizon m."
    )


def python_script(scenario: Scenario, m: float = DEFAULT_HORIZON) -> str:
    """A script that prints each prior's posterior, predictive of m more, and evidence."""
    sections = _sections(scenario, m, "python.txt", str)
    return "\n\n".join([_heading(scenario, "NumPy and SciPy"), IMPORTS, *sections]) + "\n"


def r_script(scenario: Scenario, m: float = DEFAULT_HORIZON) -> str:
    """`python_script` in base R."""
    return (
        "\n\n".join([_heading(scenario, "base R"), *_sections(scenario, m, "r.txt", to_r)]) + "\n"
    )
