"""How much the answer depends on the prior."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesviz.beliefs import Belief, Conjugate
from bayesviz.core.quantity import MOST_OBSERVATIONS
from bayesviz.core.summary import Summary
from bayesviz.lessons import NoAnswerError
from bayesviz.marginals import Marginal
from bayesviz.numerics import Floats, quiet


def priors_over(like: Conjugate, j: int, means: Floats, strengths: Floats) -> Conjugate:
    """A batch of conjugate priors: one for each mean and strength, in all else like `like`."""
    return Conjugate(
        like.model, like.model.with_mean(like.h, j, *np.broadcast_arrays(means, strengths))
    )


@quiet
def mean_and_strength(belief: Belief, like: Conjugate, j: int) -> tuple[float, float] | None:
    """Where a prior lies on the map. Other kinds go where a conjugate one has their variance."""
    if not belief.proper or not np.isfinite(mean := belief.marginal(j).mean()):
        return None
    if isinstance(belief, Conjugate):
        return mean, belief.model.strength(belief.h, j)
    variance = belief.marginal(j).var()
    if variance == 0:
        return mean, np.inf
    strengths = np.geomspace(1e-3, MOST_OBSERVATIONS, 600)
    variances = priors_over(like, j, mean, strengths).marginal(j).var()
    return mean, strengths[min(int(np.sum(variances > variance)), len(strengths) - 1)]


@quiet
def disagreement(priors: Sequence[Belief], s: Summary, j: int, n: Floats) -> Floats:
    """The gap between the highest and lowest posterior mean, if the data's pattern held to n."""
    means = []
    for prior in priors:
        proper = np.broadcast_to(prior.absorb(s.scaled(n / s.weight)).proper, n.shape)
        mean = np.full(n.shape, np.inf)
        if proper.any():
            mean[proper] = prior.absorb(s.scaled(n[proper] / s.weight)).marginal(j).mean()
        means.append(mean)
    return np.where(np.isfinite(means).all(axis=0), np.ptp(means, axis=0), np.inf)


def agreement_size(priors: Sequence[Belief], s: Summary, j: int, tolerance: float) -> float | None:
    """The n from which the posterior means stay within the tolerance, or None by the limit."""
    n = np.unique(np.geomspace(1, MOST_OBSERVATIONS, 41).round())
    while True:
        apart = np.flatnonzero(disagreement(priors, s, j, n) > tolerance * (1 + 1e-12))
        if not len(apart):
            return n[0]
        if apart[-1] == len(n) - 1:
            return None
        low, high = n[apart[-1] : apart[-1] + 2]
        if high - low <= max(1, high * 1e-4):
            return high
        n = np.unique(np.linspace(low, high, 33).round())


@dataclass(frozen=True)
class Conflict:
    """The prior predictive probability of data at least as far out as these, on their side."""

    tail: float
    high: bool
    approximate: bool


def conflict(prior: Belief, s: Summary, j: int) -> Conflict:
    k = prior.model.outcome_for(j)
    law, observed = prior.forecast(s.weight, k), prior.model.observed(s, k)
    below, above = law.cdf(observed), law.at_least(observed)
    return Conflict(float(min(below, above)), bool(above < below), law.approximate)


POWERS = 2 ** np.linspace(-1, 1, 7)


@dataclass(frozen=True)
class PowerScaling:
    """The posterior's 16%, 50% and 84% points, a row a power; nan where it is improper."""

    prior: Floats
    likelihood: Floats
    # The posterior's sd or, where it has none, half the distance between those outer points.
    sd: float

    @quiet
    def effect(self, quantiles: Floats) -> tuple[float, float]:
        """From the lowest power to the highest: the shift in sds, and the share of width lost."""
        first, last = quantiles[np.isfinite(quantiles).all(axis=1)][[0, -1]]
        return (last[1] - first[1]) / self.sd, 1 - np.nan_to_num(
            np.ptp(last) / np.ptp(first), nan=1
        )

    @property
    def verdict(self) -> str:
        (shift, narrowing), (data_shift, data_narrowing) = (
            self.effect(self.prior),
            self.effect(self.likelihood),
        )
        if abs(shift) >= 1 and -np.sign(shift) * data_shift >= 0.5:
            return "The prior and the data pull in different directions: that is conflict."
        if abs(shift) >= 1:
            return "The prior's power matters a good deal, but the data don't pull against it."
        if narrowing > max(data_narrowing, 0.1):
            return (
                "The prior does more than the data to fix the posterior's width: the data are weak."
            )
        if abs(shift) < 0.2 and abs(narrowing) < 0.1:
            return "The prior's power hardly matters."
        return "The prior has some say, but there is no strong pull between it and the data."


def power_scaling(prior: Belief, s: Summary, j: int) -> PowerScaling:
    def quantiles(prior_power: float, data_power: float) -> Floats:
        try:
            law: Marginal = prior.tempered(prior_power).absorb(s.scaled(data_power)).marginal(j)
        except ValueError:
            return np.full(3, np.nan)
        return law.ppf([0.16, 0.5, 0.84])

    by_prior = np.array([quantiles(power, 1) for power in POWERS])
    by_data = np.array([quantiles(1, power) for power in POWERS])
    half_width = np.ptp(by_data[len(POWERS) // 2]) / 2
    if not 0 < half_width < np.inf:
        raise NoAnswerError(
            "This posterior has no width to measure shifts by, so powers show nothing."
        )
    sd = prior.absorb(s).marginal(j).std()
    return PowerScaling(by_prior, by_data, sd if 0 < sd < np.inf else half_width)
