"""The other scales on which a parameter is commonly read, in the story's words."""

from dataclasses import dataclass
from functools import reduce

from bayesviz.analysis import NoAnswerError
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.distributions.scales import SCALES
from bayesviz.stats.numerics import Numbers, quiet
from bayesviz.text.story import Words


@dataclass(frozen=True)
class Rescaling:
    name: str
    formula: str
    # As `Marginal.transform` calls it.
    scale: str
    unit: str = ""

    @property
    def title(self) -> str:
        return f"{self.formula}, {self.name.lower()}" + f" ({self.unit})" * bool(self.unit)

    def distribution(self, distribution: Marginal) -> Marginal:
        try:
            return distribution.transform(self.scale)
        except ValueError as error:
            raise NoAnswerError(str(error)) from None

    @quiet
    def of(self, value: Numbers) -> Numbers:
        return reduce(lambda x, step: step.forward(x), SCALES[self.scale], value)


def rescalings(words: Words, j: int) -> list[Rescaling]:
    """None for a parameter that can be negative. A formula derives its own, with an = line."""
    parameter = words.model.parameters[j]
    symbol, domain = parameter.symbol, parameter.domain
    if domain.low < 0 or not words.model.conjugate:
        return []
    if domain.high == 1:
        odds = f"{symbol}/(1 − {symbol})"
        return [Rescaling("Odds", odds, "odds"), Rescaling("Log-odds", f"log({odds})", "log odds")]
    logarithm = Rescaling("Log", f"log {symbol}", "log")
    if "²" in symbol:
        sd = Rescaling("Standard deviation", symbol.replace("²", "", 1), "square root", words.unit)
        return [sd, Rescaling("Precision", f"1/{symbol}", "reciprocal"), logarithm]
    unit = words.trial.many if words.counted else words.unit
    return [Rescaling("Mean wait", f"1/{symbol}", "reciprocal", unit), logarithm]
