"""Bayes' theorem over a few possibilities: a medical test, a table, and a grid."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesviz.analysis import NoAnswerError
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.models import Binomial
from bayesviz.stats.numerics import Array, log_sum, quiet

PEOPLE = 1000
GRID_SIZES = (*range(2, 21), *range(22, 41, 2), 45, 50, 60, 70, 80, 100, 120, 150, 200)


@dataclass(frozen=True)
class ScreeningResults:
    """How many people, or what share of them, get each result."""

    missed: float
    found: float
    false_alarms: float
    cleared: float

    @property
    def ill(self) -> float:
        return self.missed + self.found

    @property
    def positive(self) -> float:
        return self.found + self.false_alarms


@dataclass(frozen=True)
class Screening:
    prevalence: float
    sensitivity: float
    specificity: float

    @property
    def at_an_end(self) -> bool:
        """Only then can a chance be exactly 0 or 1."""
        return bool({0, 1} & set(vars(self).values()))

    @property
    def shares(self) -> ScreeningResults:
        ill, healthy = self.prevalence, 1 - self.prevalence
        return ScreeningResults(
            ill * (1 - self.sensitivity),
            ill * self.sensitivity,
            healthy * (1 - self.specificity),
            healthy * self.specificity,
        )

    @property
    def people(self) -> ScreeningResults:
        """Whole people, who always add up to `PEOPLE`."""
        ill = round(PEOPLE * self.prevalence)
        found, cleared = round(ill * self.sensitivity), round((PEOPLE - ill) * self.specificity)
        return ScreeningResults(ill - found, found, PEOPLE - ill - cleared, cleared)

    @property
    def rounded(self) -> bool:
        pairs = zip(vars(self.people).values(), vars(self.shares).values(), strict=True)
        return not all(math.isclose(count, PEOPLE * share) for count, share in pairs)

    def ill_given(self, positive: bool) -> float | None:
        """The chance of illness after this result, or None if nobody gets it."""
        s = self.shares
        ill, healthy = (s.found, s.false_alarms) if positive else (s.missed, s.cleared)
        return ill / (ill + healthy) if ill + healthy else None

    def after(self, positive: bool) -> "Screening":
        """The same test again, for those who got this result."""
        chance = self.ill_given(positive)
        if chance is None:
            result = "positive" if positive else "negative"
            raise NoAnswerError(f"With these numbers nobody tests {result}, so nobody is retested.")
        return replace(self, prevalence=chance)


@dataclass(frozen=True)
class Weighing:
    """The columns of a table of hypotheses, in logs so that tiny products survive."""

    log_prior: Array
    log_product: Array
    log_evidence: float

    @property
    def log_posterior(self) -> Array:
        return self.log_product - self.log_evidence

    @property
    def leaders(self) -> list[int]:
        """The most probable hypotheses."""
        return np.flatnonzero(self.log_product > self.log_product.max() - 1e-9).tolist()

    @property
    def settled(self) -> bool:
        """Whether only one hypothesis is still possible."""
        return bool(np.isfinite(self.log_product).sum() == 1)


@quiet
def weigh(priors: Sequence[float], likelihoods: Sequence[float]) -> Weighing:
    """Bayes' theorem, for priors that needn't add up to 1."""
    if not np.any(priors):
        raise NoAnswerError("Every prior is 0. Give at least one hypothesis a chance.")
    log_prior = np.log(priors) - log_sum(np.log(priors))
    log_product = log_prior + np.log(likelihoods)
    if np.all(log_product == -np.inf):
        raise NoAnswerError(
            "Every product is 0: no hypothesis that you allow could have produced what was seen."
        )
    return Weighing(log_prior, log_product, float(log_sum(log_product)))


@dataclass(frozen=True)
class GridPosterior:
    """One hypothesis in the middle of each of some equal slices of 0 to 1."""

    values: Array
    posterior: Array

    @property
    def mean(self) -> float:
        return float(self.values @ self.posterior)

    @property
    def density(self) -> Array:
        return self.posterior * len(self.values)


def refine(heads: float, tails: float) -> tuple[list[GridPosterior], Marginal]:
    """A coin's posterior from equal priors on ever finer grids, and the density they approach."""
    coin = Binomial()
    seen = coin.rows(heads, trials=heads + tails).pooled()
    grids = []
    for size in GRID_SIZES:
        values = (np.arange(size) + 0.5) / size
        grids.append(GridPosterior(values, coin.points(values).absorb(seen).weights))
    flat = coin.prior(alpha=1, beta=1)
    return grids, flat.absorb(seen).marginal()
