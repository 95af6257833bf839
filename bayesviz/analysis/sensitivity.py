"""How much the answer depends on the prior."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.conflict import conflicts
from bayesviz.analysis.cost import is_closed_form
from bayesviz.stats.beliefs import Belief, Conjugate
from bayesviz.stats.core.quantity import MOST_OBSERVATIONS
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array, Flags, Numbers, quiet, stack

# How many sample sizes a curve is worked out at: with a formula for each, and with an integral.
SIZES, COSTLY_SIZES = 81, 19
# A written model is tried with these multiples of its data.
WRITTEN_MULTIPLES = np.array([1, 3, 10, 30, 100, 300, 1000, 10_000])


@dataclass(frozen=True)
class Comparison:
    """Several posteriors of one parameter, side by side. Any of them may be a batch."""

    distributions: Sequence[Marginal]

    @cached_property
    def medians(self) -> Array:
        return stack(*(distribution.median() for distribution in self.distributions))

    @cached_property
    def spreads(self) -> Array:
        """About one standard deviation of each, or infinity for one that is a point."""
        widths = stack(
            *(np.subtract(*distribution.extent(0.16)[::-1]) for distribution in self.distributions)
        )
        return np.where(widths > 0, widths / 2, np.inf)

    @property
    def scale(self) -> Numbers:
        """The distance that a reader must be able to tell apart."""
        gap = np.ptp(self.medians, axis=0)
        return np.minimum(np.where(gap > 0, gap, np.inf), self.spreads.min(axis=0))

    def overlap(self, level: Numbers) -> Flags:
        """Whether some value lies in all of their intervals."""
        lows, highs = zip(
            *(distribution.interval(level) for distribution in self.distributions), strict=True
        )
        return stack(*lows).max(axis=0) <= stack(*highs).min(axis=0)

    @property
    def tolerance(self) -> float:
        """A round gap that is small beside the widest of them."""
        widest = self.spreads.max(where=np.isfinite(self.spreads), initial=0)
        return 10 ** np.floor(np.log10(np.clip(widest / 3, 1e-40, 1e40))) if widest else 0.01


# What a map of priors can show, given the priors, the data, the parameter and a tail's start.
MEASURES: dict[str, Callable[[Belief, Summary, int, float], Numbers]] = {
    "Posterior mean": lambda priors, s, j, _: priors.absorb(s).marginal(j).mean(),
    "Tail probability": lambda priors, s, j, cut: priors.absorb(s).marginal(j).sf(cut),
    "Log evidence": lambda priors, s, _j, _cut: priors.log_evidence_of(s),
}


def measured(measure: str, priors: Conjugate, s: Summary, j: int, cut: float) -> Array:
    """One of the `MEASURES` for each of a batch of priors, or nan where it isn't finite."""
    values = MEASURES[measure](priors, s, j, cut) + np.zeros(np.shape(priors.proper))
    if not np.isfinite(values).any():
        raise NoAnswerError(f"The {measure.lower()} is undefined for all of these priors.")
    return np.where(np.isfinite(values), values, np.nan)


@quiet
def mean_and_strength(belief: Belief, like: Conjugate, j: int) -> tuple[float, float] | None:
    """Where a prior lies on the map. Other kinds go where a conjugate one has their variance."""
    if not belief.proper or not np.isfinite(mean := float(belief.marginal(j).mean())):
        return None
    if isinstance(belief, Conjugate):
        return mean, belief.strength(j)
    variance = belief.marginal(j).var()
    if variance == 0:
        return mean, np.inf
    strengths = np.geomspace(1e-3, MOST_OBSERVATIONS, 600)
    variances = like.with_mean(j, mean, strengths).marginal(j).var()
    return mean, strengths[min(int(np.sum(variances > variance)), len(strengths) - 1)]


@quiet
def disagreement(priors: Sequence[Belief], s: Summary, j: int, n: Array) -> Array:
    """The gap between the highest and lowest posterior mean, if the data's pattern held to n."""
    means = []
    for prior in priors:
        proper = np.broadcast_to(prior.absorb(s.scaled(n / s.weight)).proper, n.shape)
        mean = np.full(n.shape, np.inf)
        if proper.any():
            mean[proper] = prior.absorb(s.scaled(n[proper] / s.weight)).marginal(j).mean()
        means.append(mean)
    return np.where(np.isfinite(means).all(axis=0), np.ptp(means, axis=0), np.inf)


@dataclass(frozen=True)
class Agreement:
    """The gap between the posterior means at each size n, if the data's pattern held."""

    priors: Sequence[Belief]
    summary: Summary
    j: int
    n: Array
    gaps: Array

    @classmethod
    def of(cls, priors: Sequence[Belief], s: Summary, j: int) -> "Agreement":
        model = priors[0].model
        if not model.conjugate:
            if model.unknowns > 2:
                raise NoAnswerError("This takes too many posteriors for a model of three unknowns.")
            sizes = s.weight * WRITTEN_MULTIPLES
            return cls(priors, s, j, sizes, disagreement(priors, s, j, sizes))
        count = SIZES if all(map(is_closed_form, priors)) else COSTLY_SIZES
        sizes = np.unique(np.geomspace(1, MOST_OBSERVATIONS, count).round())
        return cls(priors, s, j, sizes, disagreement(priors, s, j, sizes))

    @property
    def now(self) -> float:
        """The gap with the data as they are."""
        return disagreement(self.priors, self.summary, self.j, np.array([self.summary.weight]))[0]

    def until(self, n: float) -> tuple[Array, Array]:
        """The sizes and gaps, a good way past both n and the data's own size."""
        near = self.n <= 10 * max(n, self.summary.weight, 10)
        return self.n[near], self.gaps[near]

    def size(self, tolerance: float) -> float | None:
        """The n from which the gap stays within the tolerance, or None if there is none."""
        n, gaps = self.n, self.gaps
        while True:
            apart = np.flatnonzero(gaps > tolerance * (1 + 1e-12))
            if not len(apart):
                return n[0]
            if apart[-1] == len(n) - 1:
                return None
            low, high = n[apart[-1] : apart[-1] + 2]
            if not self.priors[0].model.conjugate:
                # Gaps shrink about as a power of n, so their logs are joined by a straight line.
                wider, narrower = np.log(np.maximum(gaps[apart[-1] : apart[-1] + 2], 1e-300))
                share = (wider - np.log(tolerance)) / (wider - narrower) if wider < np.inf else 1
                return np.ceil(low * (high / low) ** share)
            if high - low <= max(1, high * 1e-4):
                return high
            n = np.unique(np.linspace(low, high, 9).round())
            inner = disagreement(self.priors, self.summary, self.j, n[1:-1])
            gaps = np.concatenate([[np.inf], inner, [0]])


Verdict = Literal["conflict", "strong prior", "weak data", "weak prior", "some say"]
POWERS = 2 ** np.linspace(-1, 1, 7)


@dataclass(frozen=True)
class PowerScaling:
    """The posterior's 16%, 50% and 84% points, a row a power; nan where it is improper."""

    powers: Array
    prior: Array
    likelihood: Array
    # The posterior's sd or, where it has none, half the distance between those outer points.
    sd: float
    # Powers can't tell: they leave a prior's zeros, and a mixture's weights, as they are.
    in_conflict: bool

    @quiet
    def effect(self, quantiles: Array) -> tuple[float, float]:
        """From the lowest power to the highest: the shift in sds, and the share of width lost."""
        first, last = quantiles[np.isfinite(quantiles).all(axis=1)][[0, -1]]
        return (last[1] - first[1]) / self.sd, 1 - np.nan_to_num(
            np.ptp(last) / np.ptp(first), nan=1
        )

    @property
    def verdict(self) -> Verdict:
        if self.in_conflict:
            return "conflict"
        shift, narrowing = self.effect(self.prior)
        _, data_narrowing = self.effect(self.likelihood)
        if abs(shift) >= 1:
            return "strong prior"
        if narrowing > max(data_narrowing, 0.1):
            return "weak data"
        return "weak prior" if abs(shift) < 0.2 and abs(narrowing) < 0.1 else "some say"


def power_scaling(prior: Belief, s: Summary, j: int) -> PowerScaling:
    def quantiles(prior_power: float, data_power: float) -> Array:
        try:
            distribution: Marginal = (
                prior.tempered(prior_power).absorb(s.scaled(data_power)).marginal(j)
            )
        except ValueError:
            return np.full(3, np.nan)
        return distribution.ppf([0.16, 0.5, 0.84])

    distribution = prior.absorb(s).marginal(j)
    middle = distribution.ppf([0.16, 0.5, 0.84])
    # The ends give the verdict, and the rest only smooth the picture.
    wanted = POWERS[POWERS != 1] if is_closed_form(prior) else POWERS[[0, -1]]
    found = {1.0: (middle, middle)} | {p: (quantiles(p, 1), quantiles(1, p)) for p in wanted}
    powers = np.array(sorted(found))
    by_prior, by_data = np.swapaxes([found[power] for power in powers], 0, 1)
    half_width, sd = float(np.ptp(middle)) / 2, float(distribution.std())
    if not 0 < half_width < np.inf:
        raise NoAnswerError(
            "Shifts are measured against the posterior's width, and this posterior has no usable "
            "width."
        )
    unit = sd if 0 < sd < np.inf else half_width
    return PowerScaling(powers, by_prior, by_data, unit, bool(conflicts(prior, s, j)))
