"""The comparison of two groups as a script."""

from dataclasses import dataclass

from bayesviz.analysis.comparison import DIFFERENCE, Contrast
from bayesviz.scenario import NamedPrior, Scenario
from bayesviz.scenario.comparing import pair_of
from bayesviz.scripts import statements
from bayesviz.scripts.assembly import PYTHON, R
from bayesviz.scripts.statements import literal
from bayesviz.stats.core.quantity import LEVELS

ABOUT = "two groups compared"


@dataclass(frozen=True)
class Comparison:
    scenario: Scenario
    a: int = 0
    b: int = 1
    # Both start from the focused prior, unless each is given its own.
    priors: tuple[NamedPrior, NamedPrior] | None = None
    contrast: Contrast = DIFFERENCE
    level: float = 0.95
    # What is too small to matter: a distance from 0, or a factor.
    margin: float | None = None

    def python(self) -> str:
        return PYTHON.assemble(self.scenario, ABOUT, self._main())

    def r(self) -> str:
        return R.assemble(self.scenario, ABOUT, self._main())

    def _main(self) -> str:
        scenario, contrast = self.scenario, self.contrast
        pair = pair_of(scenario, self.a, self.b, self.priors)
        # The page gives its reason where there is no such contrast, and so does this.
        pair.law(contrast)
        model, level = scenario.model, LEVELS.check_one(self.level, "The interval's level")
        priors = self.priors or (scenario.prior, scenario.prior)
        topic = f"Comparing: {model.parameters[scenario.j].name}."
        parts = [statements.settings(scenario, 1, level, None, topic)]
        for letter, result, place, prior in zip(
            "AB", ("first", "second"), (self.a, self.b), priors, strict=True
        ):
            parts.append(_group(scenario.with_group(place), prior, letter, result))
        small = contrast.negligible(contrast.null if self.margin is None else self.margin)
        cdf = f"{contrast.name.lower().replace(' ', '_')}_cdf"
        title = f"{contrast.name} of A and B (numerical: trust about three digits)"
        lines = [
            "# The range that is too small to matter.",
            f"small = {literal(small)}",
            f"say({literal(title)})",
            f"report_contrast(first, second, {cdf}, small)",
        ]
        predicts = model.outcomes[model.outcome_for(scenario.j)].is_total
        if predicts and not (scenario.sd_is_given or "new observations" in model.meaningless):
            lines.append("report_new_observations(first, second)")
        return "\n\n".join([*parts, "\n".join(lines)])


def _group(alone: Scenario, prior: NamedPrior, letter: str, result: str) -> str:
    assert alone.groups and alone.group is not None  # noqa: PT018
    title = f"{letter}: {alone.groups.names[alone.group]}. Prior: {prior.name}"
    error = [
        "# The estimate's standard error.",
        f"known_sd = {literal(alone.model.constants.get('sd', 0))}",
    ]
    return "\n".join(
        [
            f"say({literal(title)})",
            *error * alone.sd_is_given,
            statements.data(alone),
            f"{result} = {statements.updated(alone.model, prior.belief, prior.spec)}",
            f'show_each({result}["details"])',
        ]
    )
