"""Partial pooling: the groups' parameters are draws from one conjugate prior."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.comparison import estimates
from bayesviz.stats import priors
from bayesviz.stats.beliefs import Conjugate
from bayesviz.stats.beliefs.quadrature import Quadrature, Unknown
from bayesviz.stats.core.prior import ConjugatePrior
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.models import Model
from bayesviz.stats.numerics import (
    Array,
    Indices,
    Numbers,
    Reading,
    quiet,
    remembered,
    solve,
)

FEWEST_GROUPS = 3
# With fewer, the hyperprior has much of the say about the spread.
ENOUGH_GROUPS = 6
WIDEST_SPREAD = 2
MOST_SIMULATED = 180_000


def pooled_estimate(model: Model, groups: Summary) -> float:
    if len(model.parameters) > 1:
        raise NoAnswerError(
            f"Pooling is shown for models with one parameter, and the {model.title} model has "
            f"{len(model.parameters)}."
        )
    estimate, domain = float(estimates(model, groups.pooled(), 0)), model.parameters[0].domain
    if not domain.low < estimate < domain.high:
        raise NoAnswerError(
            "The overall estimate is undefined, or at the edge of its range, so the groups can't "
            "be pooled toward it."
        )
    return estimate


def shared_prior(model: Model, groups: Summary, strength: Numbers) -> Conjugate:
    """The prior of this strength whose mean is the estimate from all groups together."""
    return model.weak_prior().with_mean(0, pooled_estimate(model, groups), strength)


def unpooled(model: Model, groups: Summary) -> Array:
    """Each group's mean and 90% interval under slight pooling: the range that pooling narrows."""
    seen = groups[groups.weight > 0]
    distributions = shared_prior(model, groups, np.median(seen.weight) / 20).absorb(seen).marginal()
    return np.array([distributions.mean(), *distributions.interval(0.9)])


@dataclass(frozen=True)
class Hyperprior:
    """It is flat in the spread, which is one over the root of a strength."""

    statement: str
    spread_title: str
    # The shared prior, given its mean and its spread.
    prior: Callable[[Array, Array], ConjugatePrior]
    # The log density of the mean.
    log_density: Callable[[Array], Numbers] = np.zeros_like
    widest: float = WIDEST_SPREAD


def _of_positive(spread: str, prior: Callable[[Array, Array], ConjugatePrior]) -> Hyperprior:
    statement = f"flat in the log of the mean, and flat in {spread} from 0 to {WIDEST_SPREAD}"
    return Hyperprior(statement, spread, prior, lambda mean: -np.log(mean))


HYPERPRIORS: dict[type, Hyperprior] = {
    priors.Beta: Hyperprior(
        f"flat in the mean α/(α + β), and flat in 1/√(α + β) from 0 to {WIDEST_SPREAD}",
        "1/√(α + β)",
        lambda mean, u: priors.Beta(mean / u**2, (1 - mean) / u**2),
    ),
    priors.Normal: Hyperprior(
        "flat in the mean, and flat in τ, the sd between groups", "τ", priors.Normal, widest=np.inf
    ),
    priors.Gamma: _of_positive("1/√shape", lambda mean, u: priors.Gamma(u**-2, u**-2 / mean)),
    priors.InverseGamma: _of_positive(
        "1/√(shape − 1)", lambda mean, u: priors.InverseGamma(1 + u**-2, mean / u**2)
    ),
}


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """The posterior of the shared prior's mean and spread, and what follows for each group."""

    model: Model
    groups: Summary

    def __post_init__(self) -> None:
        pooled_estimate(self.model, self.groups)
        if np.count_nonzero(self.groups.weight) < FEWEST_GROUPS:
            raise NoAnswerError(
                f"It takes at least {FEWEST_GROUPS} groups with data to learn how much groups vary."
            )

    @property
    def has_few_groups(self) -> bool:
        """Whether so few groups have data that the hyperprior largely sets the spread."""
        return bool(np.count_nonzero(self.groups.weight) < ENOUGH_GROUPS)

    @property
    def hyperprior(self) -> Hyperprior:
        return HYPERPRIORS[self.model.family]

    def _prior(self, means: Array, spreads: Array) -> Conjugate:
        # A smaller spread changes nothing, and would take the prior's shapes past the floats.
        spreads = np.maximum(spreads, 1e-8 if self.hyperprior.widest < np.inf else 1e-100)
        return Conjugate(self.model, self.hyperprior.prior(*np.broadcast_arrays(means, spreads)))

    @cached_property
    def _distinct(self) -> tuple[Summary, Indices]:
        """The groups with different data, and which of those each group is like."""
        groups = self.groups
        facts = np.column_stack([groups.weight, groups.total, groups.scatter.sum(axis=(1, 2))])
        _, first, which = np.unique(facts, axis=0, return_index=True, return_inverse=True)
        return groups[first], which

    def _log_likelihood(self, means: Array, spreads: Array) -> Array:
        (groups, which), prior = self._distinct, self._prior(means[..., None], spreads[..., None])
        logs = self.model.log_evidence(prior.distribution, groups)
        return np.where(groups.weight > 0, logs, 0) @ np.bincount(which)

    @cached_property
    @quiet
    def _posterior(self) -> Quadrature:
        groups, hyperprior = self._distinct[0], self.hyperprior
        own = np.append(estimates(self.model, groups, 0), pooled_estimate(self.model, self.groups))
        own = own[np.isfinite(own)]
        size = 1.0 if hyperprior.widest < np.inf else np.ptp(own) or 1.0
        low, high = map(float, self.model.support(0))
        unknowns = [
            Unknown("mean", low, high, hints=own),
            Unknown("spread", 0, hyperprior.widest, hints=size * np.geomspace(1e-3, 1, 4)),
        ]
        # A copy does the sums, so that this object and its posterior make no cycle.
        posterior = Quadrature(
            lambda mean, _: hyperprior.log_density(mean),
            replace(self)._log_likelihood,
            unknowns,
            rows=20 * len(groups),
        )
        if not posterior.proper:
            raise NoAnswerError(
                "These data leave the shared prior's mean without a proper posterior. That "
                "happens when a group's waits or deviations are all exactly 0."
            )
        return posterior

    def spread_quantile(self, share: Numbers) -> Reading:
        """A posterior quantile of the spread between groups."""
        return self._posterior.marginal(1).ppf(share)

    def mean_quantile(self, share: Numbers) -> Reading:
        """A posterior quantile of the shared prior's mean."""
        return self._posterior.marginal(0).ppf(share)

    @property
    def typical_prior(self) -> Conjugate:
        """The shared prior at the median mean and the median spread."""
        return self._prior(self.mean_quantile(0.5), self.spread_quantile(0.5))

    def density(self, means: Array, spreads: Array) -> Array:
        """The posterior density of the mean and the spread, as a share of its highest value."""
        logs = self._posterior.log_density(means, spreads)
        return np.exp(logs - logs.max())

    @cached_property
    def _nodes(self) -> tuple[Conjugate, Array]:
        """Shared priors and their weights, each down the first axis."""
        (means, spreads), weights = self._posterior.nodes(per_panel=4)
        kept = weights > 1e-7
        prior = self._prior(means[kept, None], spreads[kept, None])
        return prior, weights[kept] / weights[kept].sum()

    @quiet
    def _quantiles(self, distributions: Marginal, shares: Array) -> Array:
        """Averaged over the nodes: a row for each share, and a column for each distribution."""
        weights, shares = self._nodes[1], shares[:, None]
        start = distributions.mean()[weights.argmax()] + 0 * shares

        def excess(x: Array) -> tuple[Numbers, Numbers]:
            gap = weights @ distributions.cdf(x[:, None]) - shares
            return np.where(abs(gap) < 1e-7, 0, gap), weights @ distributions.pdf(x[:, None])

        centre = weights @ distributions.mean()
        # By Chebyshev's inequality, where there is a variance.
        variance = weights @ (distributions.var() + (distributions.mean() - centre) ** 2)
        reach = np.sqrt(variance / np.minimum(shares, 1 - shares))
        low = np.fmax(centre - reach, np.min(distributions.support[0]))
        high = np.fmin(centre + reach, np.max(distributions.support[1]))
        guess = centre + special.ndtri(shares) * np.sqrt(variance)
        return solve(excess, low, high, np.where((guess > low) & (guess < high), guess, start))

    @remembered
    def posteriors(self, level: float = 0.95) -> Array:
        """Each group's posterior mean and interval, as three rows."""
        (prior, weights), (groups, which) = self._nodes, self._distinct
        distributions = prior.absorb(groups).marginal()
        ends = self._quantiles(distributions, np.array([1 - level, 1 + level]) / 2)
        return np.vstack([weights @ distributions.mean(), ends])[:, which]

    @property
    def draws(self) -> int:
        """How many simulated draws `chances_of_best` rests on."""
        return int(np.clip(MOST_SIMULATED // len(self.groups), 1000, 20_000))

    @remembered
    def chances_of_best(self, lowest: bool = False) -> Array:
        """Each group's chance of being the highest, or the lowest.

        The groups share the unknown prior, so each draw picks that first, and then all of them.
        """
        (prior, weights), size = self._nodes, self.draws
        chosen = np.searchsorted(weights.cumsum(), (np.arange(size) + 0.5) / size)
        draws = prior[chosen].absorb(self.groups).draw_each(RandomState(0))[..., 0]
        best = draws.argmin(axis=1) if lowest else draws.argmax(axis=1)
        return np.bincount(best, minlength=len(self.groups)) / size

    @remembered
    def new_group(self, level: float = 0.95) -> Array:
        """The median and interval for a group that has not been seen."""
        shares = np.array([1, 1 - level, 1 + level]) / 2
        return self._quantiles(self._nodes[0].marginal(), shares)[:, 0]
