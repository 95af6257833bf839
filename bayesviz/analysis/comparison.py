"""Setting groups side by side: contrasts of two, the best of several, and same or different."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.analysis import NoAnswerError, require_meaning
from bayesviz.analysis.prediction import total_for
from bayesviz.stats.beliefs import Belief, Conjugate
from bayesviz.stats.core.quantity import decades
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Marginal, chance_largest, difference, ratio
from bayesviz.stats.distributions.comparing import chance_smallest
from bayesviz.stats.distributions.scales import ODDS
from bayesviz.stats.models import Model
from bayesviz.stats.numerics import Array, Numbers, Reading, quiet, remembered

MOST_DRAWS = 4000
# Ranking more posteriors than this takes seconds, if each is itself integrated numerically.
MOST_NUMERICAL = 50
MOST_COUNTS = 20_000


@dataclass(frozen=True)
class Contrast:
    name: str
    # Its value when the two groups are alike.
    null: float
    of_odds: bool = False

    @property
    def sign(self) -> str:
        return "÷" if self.null else "−"

    def distribution(self, a: Marginal, b: Marginal) -> Marginal:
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
    """The chances that a value from the first group is above one from the second, or equal."""

    above: Reading
    tied: Reading

    @property
    def share(self) -> Reading:
        """The chance that the first is higher, if a coin settles ties."""
        return self.above + self.tied / 2

    @classmethod
    def about(cls, distribution: Marginal, null: float = 0) -> "Overlap":
        return cls(distribution.sf(null), distribution.pmf(null))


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
    def distribution(self, contrast: Contrast) -> Marginal:
        return contrast.distribution(*self.marginals)

    def bulk(self, contrast: Contrast) -> tuple[Reading, Reading]:
        """The range to draw."""
        return self.distribution(contrast).bulk()

    @quiet
    def median(self, contrast: Contrast) -> tuple[Numbers, Numbers]:
        """With the scale to print it on. A difference loses its noise, so that 0 prints as 0."""
        median, (low, high) = self.distribution(contrast).median(), self.bulk(contrast)
        step = 10 ** np.floor(np.log10(high - low) - 6)
        return median if contrast.null else np.round(median / step) * step, (high - low) / 6

    @cached_property
    def new_observations(self) -> Overlap:
        outcome = self.a.model.outcome_for(self.j)
        first, second = (belief.forecast(1, outcome) for belief in (self.a, self.b))
        return Overlap.about(DIFFERENCE.distribution(first, second))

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
        (a, b), exact = pair.draws(seed), float(pair.distribution(DIFFERENCE).sf(0))
        sizes = np.unique(np.geomspace(10, MOST_DRAWS, 48).round())
        return cls(exact, contrast.of(a, b), sizes, np.cumsum(a > b)[sizes.astype(int) - 1])

    @property
    def shares(self) -> Array:
        return self.wins / self.sizes

    @property
    def errors(self) -> Array:
        """The standard error of each share."""
        return np.sqrt(self.exact * (1 - self.exact) / self.sizes)


def _across(prior: Belief, groups: Summary) -> Summary:
    return groups[:, None] if prior.batch_shape else groups


def absorb_each(prior: Belief, groups: Summary) -> Belief:
    """Each group's posterior, with a second axis if the prior is a batch."""
    return prior.absorb(_across(prior, groups))


def log_evidences(prior: Belief, groups: Summary) -> tuple[Reading, Reading]:
    """For one draw from the prior that all groups share, and for a draw each."""
    each = prior.log_evidence_of(_across(prior, groups))
    return prior.log_evidence_of(groups.pooled()), np.sum(each, axis=0)


@quiet
def chance_different(same: Numbers, different: Numbers, before: Numbers) -> Reading:
    return special.expit(different - same + special.logit(before))


@quiet
def by_strength(prior: Belief, groups: Summary, j: int) -> tuple[Array, Conjugate, float] | None:
    """Strengths far below and above the data's, their priors with this mean, and this strength."""
    if not isinstance(prior, Conjugate):
        return None
    mean, strength = prior.marginal(j).mean(), prior.strength(j)
    if not (np.isfinite(mean) and 0 < strength < np.inf):
        return None
    low, high = decades(groups.weight.mean(), 4, 2)
    strengths = np.geomspace(min(low, strength), max(high, strength), 49)
    return strengths, prior.with_mean(j, mean, strengths), float(strength)


@dataclass(frozen=True, eq=False)
class Ranking:
    """Several groups that each update one prior."""

    prior: Belief
    groups: Summary
    j: int

    @cached_property
    def _distributions(self) -> Marginal:
        """By group, and then by step if the prior is a batch."""
        return absorb_each(self.prior, self.groups).marginal(self.j)

    @remembered
    def intervals(self, level: float) -> Array:
        """Each group's median and interval, as three rows."""
        return _median_and_interval(self._distributions, level)

    def shared_interval(self, level: float) -> Array:
        """The same if all groups share the parameters, with no column if they can't."""
        pooled = self.groups.pooled()
        if self.prior.log_evidence_of(pooled) == -np.inf:
            return np.empty((3, 0))
        return _median_and_interval(self.prior.absorb(pooled).marginal(self.j), level)[:, None]

    @remembered
    def chances(self, lowest: bool) -> Array | None:
        """Of being the highest, or lowest. None where that would take too long."""
        if len(self.groups) > MOST_NUMERICAL and self._distributions.approximate:
            return None
        places = range(len(self.groups))
        distributions = [self.prior.absorb(self.groups[at]).marginal(self.j) for at in places]
        return (chance_smallest if lowest else chance_largest)(distributions)

    @remembered
    @quiet
    def next_observation(self, lowest: bool) -> Array:
        """Each group's chance that its next observation is above all the others', or below them.

        Counts can tie, so their chances add up to less than 1.
        """
        require_meaning(self.prior.model, "new observations")
        if len(self.groups) > MOST_NUMERICAL:
            raise NoAnswerError(f"This is worked out for {MOST_NUMERICAL} groups at most.")
        outcome = total_for(self.prior.model, self.j)
        posteriors = (self.prior.absorb(self.groups[at]) for at in range(len(self.groups)))
        predictives = [posterior.forecast(1, outcome) for posterior in posteriors]
        if not predictives[0].counts:
            return (chance_smallest if lowest else chance_largest)(predictives)
        low = min(predictive.ppf(1e-7) for predictive in predictives)
        high = max(predictive.isf(1e-7) for predictive in predictives)
        if high - low > MOST_COUNTS:
            raise NoAnswerError("The next counts could take too many values to compare them all.")
        counts = np.arange(float(low), float(high) + 1)
        masses = np.array([predictive.pmf(counts) for predictive in predictives])
        beaten = np.array([p.sf(counts) if lowest else p.cdf(counts - 1) for p in predictives])
        others = (np.delete(beaten, at, axis=0).prod(axis=0) for at in range(len(masses)))
        return np.array([own @ rest for own, rest in zip(masses, others, strict=True)])


def _median_and_interval(distribution: Marginal, level: float) -> Array:
    return np.array([distribution.median(), *distribution.interval(level)])
