"""Decisions: choose whatever has the least posterior expected loss."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from bayesviz.analysis import NoAnswerError
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array

# Tail probabilities at which to cut an integral into pieces.
_TAILS = special.expit(np.linspace(-25, 0, 200))


@dataclass(frozen=True)
class SquaredLoss:
    """An error costs its square."""

    def best(self, posterior: Marginal) -> float:
        """The estimate with the least expected loss: the mean."""
        return float(posterior.mean())

    def expected(self, posterior: Marginal, estimates: Array) -> Array:
        """The expected loss of each estimate."""
        _require_finite(posterior.var(), "variance")
        return posterior.var() + (estimates - posterior.mean()) ** 2


@dataclass(frozen=True)
class LinearLoss:
    """Each unit too high costs 1, and each unit too low costs `too_low`."""

    too_low: float = 1

    @property
    def level(self) -> float:
        """The posterior probability below the best estimate."""
        return self.too_low / (1 + self.too_low)

    def best(self, posterior: Marginal) -> float:
        """The estimate with the least expected loss: a quantile, such as the median."""
        return float(posterior.ppf(self.level))

    def expected(self, posterior: Marginal, estimates: Array) -> Array:
        """The expected loss of each estimate."""
        _require_finite(posterior.mean(), "mean")
        cuts = [posterior.ppf(_TAILS), posterior.isf(_TAILS), posterior.atoms()[0], estimates]
        x = np.unique(np.concatenate(cuts))
        x = x[np.isfinite(x)]
        # The expected overshoot is the area under the cdf up to the estimate.
        middles, widths = x[1:] / 2 + x[:-1] / 2, np.diff(x)
        over = np.append(0, np.cumsum(posterior.cdf(middles) * widths))
        under = np.append(np.cumsum((posterior.sf(middles) * widths)[::-1])[::-1], 0)
        return np.interp(estimates, x, over + self.too_low * under)


def _require_finite(moment: float | Array, name: str) -> None:
    if not np.isfinite(moment):
        raise NoAnswerError(
            f"This posterior has no finite {name}, so every estimate has an infinite expected loss."
        )


@dataclass(frozen=True)
class TwoActions:
    """Act or don't, where acting is right only if some event is true. A right choice costs 0."""

    # The posterior probability of the event.
    probability: float
    cost_of_acting_wrongly: float
    cost_of_not_acting: float

    @property
    def threshold(self) -> float:
        """The probability above which it is better to act."""
        return self.cost_of_acting_wrongly / (self.cost_of_acting_wrongly + self.cost_of_not_acting)

    @property
    def loss_if_acting(self) -> float:
        """The expected loss of acting."""
        return (1 - self.probability) * self.cost_of_acting_wrongly

    @property
    def loss_if_not(self) -> float:
        """The expected loss of not acting."""
        return self.probability * self.cost_of_not_acting

    @property
    def value_of_knowing(self) -> float:
        """The expected value of perfect information. Whoever knows the truth loses nothing."""
        return min(self.loss_if_acting, self.loss_if_not)
