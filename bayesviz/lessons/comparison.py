"""Setting groups side by side: contrasts of two, the best of several, and same or different."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.beliefs import Belief, Conjugate
from bayesviz.core.quantity import decades
from bayesviz.core.summary import Summary
from bayesviz.lessons import NoAnswerError
from bayesviz.marginals import Marginal, chance_largest, difference, ratio
from bayesviz.marginals.comparing import chance_smallest
from bayesviz.marginals.scales import ODDS
from bayesviz.models import Model
from bayesviz.numerics import Array, Numbers, quiet, remembered

MOST_DRAWS = 4000


@dataclass(frozen=True)
class Contrast:
    name: str
    # Its value when the two groups are alike.
    null: float
    of_odds: bool = False

    @property
    def sign(self) -> str:
        return "÷" if self.null else "−"

    def law(self, a: Marginal, b: Marginal) -> Marginal:
        try:
            if self.of_odds:
                a, b = a.transform("odds"), b.transform("odds")
            return ratio(a, b) if self.null else difference(a, b)
        except ValueError as error:
            raise NoAnswerError(str(error)) from None

    @quiet
    def of(self, a: Array, b: Array) -> Array:
        scaled = (ODDS.forward(a), ODDS.forward(b)) if self.of_odds else (a, b)
        return np.divide(*scaled) if self.null else a - b

    def negligible(self, margin: Numbers) -> tuple[Numbers, Numbers]:
        """The values within a margin of no difference. For ratios, the margin is a factor."""
        return (1 / margin, margin) if self.null else (-margin, margin)


DIFFERENCE, RATIO = Contrast("Difference", 0), Contrast("Ratio", 1)
ODDS_RATIO = Contrast("Odds ratio", 1, of_odds=True)
CONTRASTS = {contrast.name: contrast for contrast in (DIFFERENCE, RATIO, ODDS_RATIO)}


@quiet
def estimates(model: Model, summaries: Summary, j: int) -> Array:
    """What each group's data say by themselves, or nan where they say nothing."""
    fit = model.best_fit(summaries)[..., j]
    return np.where((summaries.weight > 0) & np.isfinite(fit), fit, np.nan)


def contrasts_for(model: Model, summaries: Summary, j: int) -> list[Contrast]:
    """A ratio needs positive amounts, and odds need a chance."""
    domain = model.parameters[j].domain
    positive = domain.low >= 0 or np.all(estimates(model, summaries, j) > 0)
    is_chance = domain.low >= 0 and domain.high == 1
    return [DIFFERENCE, *[RATIO] * bool(positive), *[ODDS_RATIO] * is_chance]


def small_difference(model: Model, typical: Array, j: int) -> float:
    """A margin to start from: a tenth of a positive parameter, or of one observation's sd."""
    (low, high), _ = model.slider_range(typical, j)
    size = typical[j] if model.parameters[j].domain.low >= 0 else (high - low) / 6
    return float(f"{size / 10:.0e}")


@dataclass(frozen=True)
class Overlap:
    """How one new observation from the first group compares with one from the second."""

    above: float
    tied: float
    below: float

    @property
    def share(self) -> float:
        """The chance that the first is higher, if a coin settles ties."""
        return self.above + self.tied / 2

    @classmethod
    def about(cls, law: Marginal, null: float = 0) -> "Overlap":
        tied = float(law.pmf(null))
        return cls(float(law.sf(null)), tied, max(float(law.cdf(null)) - tied, 0))


@dataclass(frozen=True, eq=False)
class Pair:
    """Two groups' posteriors, which are independent, and the parameter that is compared."""

    names: tuple[str, str]
    a: Belief
    b: Belief
    j: int

    @property
    def marginals(self) -> tuple[Marginal, Marginal]:
        return self.a.marginal(self.j), self.b.marginal(self.j)

    @remembered
    def law(self, contrast: Contrast) -> Marginal:
        return contrast.law(*self.marginals)

    @cached_property
    def new_observations(self) -> Overlap:
        outcome = self.a.model.outcome_for(self.j)
        return Overlap.about(DIFFERENCE.law(*(x.forecast(1, outcome) for x in (self.a, self.b))))

    def draws(self, seed: int) -> tuple[Array, Array]:
        rng = RandomState(seed)
        return self.a.sample(MOST_DRAWS, rng)[:, self.j], self.b.sample(MOST_DRAWS, rng)[:, self.j]


@dataclass(frozen=True)
class Simulation:
    """The share of draws in which the first group is higher, as the draws come in."""

    exact: float
    contrasts: Array
    # After each number of draws.
    sizes: Array
    wins: Array

    @classmethod
    def of(cls, pair: Pair, contrast: Contrast, seed: int) -> "Simulation":
        (a, b), exact = pair.draws(seed), float(pair.law(DIFFERENCE).sf(0))
        sizes = np.unique(np.geomspace(10, MOST_DRAWS, 48).round())
        return cls(exact, contrast.of(a, b), sizes, np.cumsum(a > b)[sizes.astype(int) - 1])

    @property
    def shares(self) -> Array:
        return self.wins / self.sizes

    @property
    def errors(self) -> Array:
        """The standard error of each share."""
        return np.sqrt(self.exact * (1 - self.exact) / self.sizes)


def log_evidences(prior: Belief, groups: Summary) -> tuple[Numbers, Numbers]:
    """For one draw from the prior that all groups share, and for a draw each."""
    if prior.batch_shape:
        each = prior.log_evidence_of(groups[:, None])
    else:
        each = prior.log_evidence_of(groups)
    return prior.log_evidence_of(groups.pooled()), np.sum(each, axis=0)


@quiet
def chance_different(same: Numbers, different: Numbers, before: Numbers) -> Numbers:
    return special.expit(different - same + special.logit(before))


@quiet
def by_strength(prior: Belief, groups: Summary, j: int) -> tuple[Array, Conjugate] | None:
    """Priors with this one's mean, from far weaker than the data to far stronger."""
    if not isinstance(prior, Conjugate):
        return None
    mean, strength = prior.marginal(j).mean(), prior.strength(j)
    if not (np.isfinite(mean) and 0 < strength < np.inf):
        return None
    low, high = decades(groups.weight.mean(), 4, 2)
    strengths = np.geomspace(min(low, strength), max(high, strength), 49)
    return strengths, prior.with_mean(j, mean, strengths)


@dataclass(frozen=True, eq=False)
class Ranking:
    """Several groups that each update one prior."""

    prior: Belief
    groups: Summary
    posteriors: Sequence[Belief]
    j: int

    @remembered
    def intervals(self, level: float) -> Array:
        """Each group's median and interval, as three rows."""
        return _median_and_interval(self.prior.absorb(self.groups).marginal(self.j), level)

    def shared_interval(self, level: float) -> Array:
        """The same if all groups share the parameters, with no column if they can't."""
        pooled = self.groups.pooled()
        if self.prior.log_evidence_of(pooled) == -np.inf:
            return np.empty((3, 0))
        return _median_and_interval(self.prior.absorb(pooled).marginal(self.j), level)[:, None]

    @remembered
    def chances(self, lowest: bool) -> Array:
        laws = [posterior.marginal(self.j) for posterior in self.posteriors]
        return (chance_smallest if lowest else chance_largest)(laws)


def _median_and_interval(law: Marginal, level: float) -> Array:
    return np.array([law.median(), *law.interval(level)])


def rough_percent(p: float) -> str:
    """To a tenth of a point, which is plenty for a ranking."""
    return "< 0.1%" if p < 0.001 else "> 99.9%" if p > 0.999 else f"{100 * p:.1f}%"
