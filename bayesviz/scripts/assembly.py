"""Putting a script together from only the pieces that its scenario needs."""

from dataclasses import dataclass

from bayesviz.analysis import NoAnswerError
from bayesviz.scenario import Scenario
from bayesviz.scripts import statements
from bayesviz.scripts.definitions import Translate, definitions, model_definitions, needed_by
from bayesviz.scripts.to_r import to_r
from bayesviz.stats.core.quantity import LEVELS, REAL

DEFAULT_HORIZON = 10
PREAMBLE = """import sys
from types import SimpleNamespace as Law

import numpy as np
from scipy import special, stats

np.seterr(divide="ignore", over="ignore")"""


@dataclass(frozen=True)
class Language:
    needs: str
    # The file of what it must say in its own way. All else goes through `translate`.
    helpers: str
    translate: Translate
    preamble: tuple[str, ...] = ()

    def script(
        self,
        scenario: Scenario,
        m: float = DEFAULT_HORIZON,
        level: float = 0.95,
        highest_density: bool = False,
        at: float | None = None,
    ) -> str:
        """A script that prints each prior's posterior, predictive of m more, and evidence.

        Intervals are equal-tailed, at `level`. `highest_density` adds the posterior's densest
        region. A regression predicts `at` an x, which is the data's mean unless given.
        """
        if scenario.withheld:
            raise NoAnswerError("The data were left out of this link, so there is no script.")
        m = scenario.model.kind.horizon.check_one(m, "The horizon m")
        at = None if at is None else REAL.check_one(at, "The x to predict at")
        parts = (
            statements.settings(scenario, m, LEVELS.check_one(level, "The interval's level"), at),
            statements.data(scenario),
            statements.reports(scenario, highest_density),
        )
        return self.assemble(scenario, "posterior, predictive and evidence", "\n\n".join(parts))

    def assemble(self, scenario: Scenario, about: str, main: str) -> str:
        heading = (
            f"# {scenario.model.title}: {about}. Needs only {self.needs}.\n"
            "# The scenario is at the end. h holds hyperparameters, and theta is a point.\n"
            "# sampling and predictive give the cdf of a total over the horizon m."
        )
        sections = self._sections(scenario.model.id, self.translate(main))
        return "\n\n".join([heading, *self.preamble, *sections]) + "\n"

    def _sections(self, model_id: str, main: str) -> list[str]:
        """The definitions that `main` needs, under headings, and then `main`."""
        model = model_definitions(model_id, self.translate)
        steps = definitions("steps.py", self.translate)
        groups = {
            "Helpers": definitions(self.helpers) | definitions("tools.py", self.translate),
            "The model": model,
            "Bayes' theorem": {name: text for name, text in steps.items() if name not in model},
            "The report": definitions("report.py", self.translate),
            "The comparison": definitions("comparison.py", self.translate),
        }
        known = {name: text for group in groups.values() for name, text in group.items()}
        needed, sections = needed_by(main, known), list[str]()
        for title, group in groups.items():
            if used := [text for name, text in group.items() if name in needed]:
                sections += [f"# ---- {title} ----", *used]
        return [*sections, "# ---- Your scenario ----", main]


PYTHON = Language("NumPy and SciPy", "helpers.py", str, (PREAMBLE,))
R = Language("base R", "helpers.R", to_r)
python_script, r_script = PYTHON.script, R.script
