"""The script that compares two groups."""

from dataclasses import dataclass, replace
from functools import partial

from bayesviz.analysis.comparison import DIFFERENCE, Contrast
from bayesviz.scenario import NamedPrior, Scenario
from bayesviz.scenario.comparing import pair_of
from bayesviz.scripts.languages import Language, R
from bayesviz.scripts.posteriors import posterior_code
from bayesviz.scripts.writing import settings


@dataclass(frozen=True)
class TwoGroups:
    """Two of a scenario's groups, and what to ask about them."""

    scenario: Scenario
    a: int = 0
    b: int = 1
    # Both start from the selected prior, unless each is given its own.
    priors: tuple[NamedPrior, NamedPrior] | None = None
    contrast: Contrast = DIFFERENCE
    level: float = 0.95
    # How far the practically equivalent range reaches: a distance from 0, or a factor.
    margin: float | None = None

    def script(self, language: Language) -> str:
        """A script that updates each group's prior, and compares draws from the posteriors."""
        scenario, contrast = self.scenario, self.contrast
        pair = pair_of(scenario, self.a, self.b, self.priors)
        priors = self.priors or (scenario.prior, scenario.prior)
        (method_a, a), (method_b, b) = (
            posterior_code(language, replace(scenario, priors=(prior,), focus=0).with_group(place))
            for place, prior in zip((self.a, self.b), priors, strict=True)
        )
        if "package" in (method_a, method_b) and language is R:
            return R.write("no_script")
        low, high = contrast.negligible(contrast.null if self.margin is None else self.margin)
        values = settings(language, scenario, self.level, pair.distribution(contrast))
        values |= language.literals(rope_low=low, rope_high=high, label=contrast.name)
        values["about"] = "A is {}, and B is {}.".format(*map(language.literal, pair.names))
        write = partial(language.write, **values)
        terms = ("(A / (1 - A))", "(B / (1 - B))") if contrast.of_odds else ("A", "B")
        formula = (" / " if contrast.null else " - ").join(terms)
        write = partial(write, a=a, b=b, formula=formula, quantile=write("draws_quantile"))
        return "\n\n".join(map(write, ["start", "compare", "interval", "draws_plot"])) + "\n"
