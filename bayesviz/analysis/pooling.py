"""Partial pooling: the groups' parameters are draws from one conjugate prior."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy import interpolate, special

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.comparison import estimates
from bayesviz.stats import priors
from bayesviz.stats.beliefs import Conjugate
from bayesviz.stats.core.prior import ConjugatePrior
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.models import Model
from bayesviz.stats.numerics import (
    Array,
    Indices,
    Numbers,
    Reading,
    log_sum,
    quiet,
    remembered,
    solve,
)

FEWEST_GROUPS = 3
# With fewer, the hyperprior has much of the say about the spread.
ENOUGH_GROUPS = 6
# The grid's size. Every third row of it is a coarser grid of the same kind.
SPREADS, MEANS = 48, 33
# A density this far below its peak, in logs, is left off the grid.
NEGLIGIBLE = 11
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
            "All the groups together give no estimate, or one on the edge of what is possible, "
            "so there is no centre to pool them toward."
        )
    return estimate


def shared_prior(model: Model, groups: Summary, strength: Numbers) -> Conjugate:
    """The prior of this strength whose mean is the estimate from all groups together."""
    return model.weak_prior().with_mean(0, pooled_estimate(model, groups), strength)


def unpooled(model: Model, groups: Summary) -> Array:
    """Each group's mean and 90% interval under slight pooling: the range that pooling narrows."""
    seen = groups[groups.weight > 0]
    laws = shared_prior(model, groups, np.median(seen.weight) / 20).absorb(seen).marginal()
    return np.array([laws.mean(), *laws.interval(0.9)])


@dataclass(frozen=True)
class Hyperprior:
    """It is flat in the spread, which is one over the root of a strength."""

    statement: str
    spread_title: str
    # The prior, given its mean on the grid's scale, and its spread.
    prior: Callable[[Array, Array], ConjugatePrior]
    to_grid: Callable[[Any], Reading]
    to_mean: Callable[[Any], Reading]
    # The logs of its density on the grid's scale, and on the mean's own.
    log_on_grid: Callable[[Array], Numbers] = np.zeros_like
    log_on_mean: Callable[[Array], Numbers] = np.zeros_like
    # How far from the pooled estimate to seek the mean. None, where that has the data's units.
    reach: float | None = None

    @property
    def widest(self) -> float:
        return WIDEST_SPREAD if self.reach else np.inf


def _of_positive(spread: str, prior: Callable[[Array, Array], ConjugatePrior]) -> Hyperprior:
    statement = f"flat in the log of the mean, and flat in {spread} from 0 to {WIDEST_SPREAD}"
    return Hyperprior(
        statement, spread, prior, np.log, np.exp, log_on_mean=lambda m: -np.log(m), reach=60
    )


HYPERPRIORS: dict[type, Hyperprior] = {
    priors.Beta: Hyperprior(
        f"flat in the mean α/(α + β), and flat in 1/√(α + β) from 0 to {WIDEST_SPREAD}",
        "1/√(α + β)",
        lambda z, u: priors.Beta(special.expit(z) / u**2, special.expit(-z) / u**2),
        special.logit,
        special.expit,
        log_on_grid=lambda z: special.log_expit(z) + special.log_expit(-z),
        reach=30,
    ),
    priors.Normal: Hyperprior(
        "flat in the mean, and flat in τ, the sd between groups",
        "τ",
        priors.Normal,
        np.asarray,
        np.asarray,
    ),
    priors.Gamma: _of_positive("1/√shape", lambda z, u: priors.Gamma(u**-2, np.exp(-z) / u**2)),
    priors.InverseGamma: _of_positive(
        "1/√(shape − 1)", lambda z, u: priors.InverseGamma(1 + u**-2, np.exp(z) / u**2)
    ),
}


def _narrowed(points: Array, logs: Array) -> tuple[Array, Array]:
    """For each row of points, the stretch outside which the density is negligible."""
    matters = logs >= logs.max(axis=1, keepdims=True) - NEGLIGIBLE
    last, rows = points.shape[1] - 1, np.arange(len(points))
    before, after = matters.argmax(axis=1) - 1, last - matters[:, ::-1].argmax(axis=1) + 1
    return points[rows, np.maximum(before, 0)], points[rows, np.minimum(after, last)]


def _zoomed(
    log_density: Callable[[Indices, Array], Array], low: Array, high: Array, size: int
) -> tuple[Array, Array]:
    """Shrink each range onto its density, which is read for some rows at their points."""
    low, high, rows = low.copy(), high.copy(), np.arange(len(low))
    for _ in range(40):
        points, width = np.linspace(low[rows], high[rows], size, axis=1), (high - low)[rows]
        low[rows], high[rows] = _narrowed(points, log_density(rows, points))
        if not len(rows := rows[(high - low)[rows] < 0.7 * width]):
            break
    return low, high


def _middles(edges: Array) -> Array:
    return (edges[..., 1:] + edges[..., :-1]) / 2


@dataclass(frozen=True)
class Grid:
    """Cells of the shared prior's spread, by row, and its mean, which has a range for each row."""

    # The rows' edges are even steps in asinh(spread / unit).
    unit: float
    steps: Array
    mean_edges: Array
    weights: Array

    @property
    def spreads(self) -> Array:
        return self.unit * np.sinh(_middles(self.steps))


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
        return Conjugate(self.model, self.hyperprior.prior(*np.broadcast_arrays(means, spreads)))

    @cached_property
    def _distinct(self) -> tuple[Summary, Indices]:
        """Groups with the same data have the same evidence, but for a constant."""
        groups = self.groups[self.groups.weight > 0]
        facts = np.column_stack([groups.weight, groups.total, groups.scatter.sum(axis=(1, 2))])
        _, first, copies = np.unique(facts, axis=0, return_index=True, return_counts=True)
        return groups[first], copies

    def _log_evidence(self, means: Array, spreads: Array) -> Array:
        (groups, copies), prior = self._distinct, self._prior(means[..., None], spreads[..., None])
        logs = self.model.log_evidence(prior.distribution, groups) @ copies
        return np.where(np.isnan(logs), -np.inf, logs)

    def _log_density(self, means: Array, spreads: Array) -> Array:
        return self._log_evidence(means, spreads) + self.hyperprior.log_on_grid(means)

    @cached_property
    def _scales(self) -> tuple[float, float]:
        """For a mean in the data's units: the sharpest group's sd, and the size of the scatter."""
        laws = self.model.profile(self._distinct[0], 0)
        return float(np.min(laws.std())), float(np.ptp(laws.mean()) + np.max(laws.std()))

    def _rows(self, spreads: Array, size: int) -> tuple[Array, Array]:
        """For each spread, cells that hold the mean's posterior, and their log masses."""
        hyper = self.hyperprior
        centre = hyper.to_grid(pooled_estimate(self.model, self.groups)) + 0 * spreads
        reach = hyper.reach or 8 * (spreads + self._scales[1])
        low, high = _zoomed(
            lambda rows, means: self._log_density(means, spreads[rows, None]),
            centre - reach,
            centre + reach,
            11,
        )
        if np.any(high == centre + reach):
            raise NoAnswerError(
                "These data leave the shared prior's mean without a proper posterior. That "
                "happens when a group's waits or deviations are all exactly 0."
            )
        edges = np.linspace(low, high, size + 1, axis=1)
        logs = self._log_density(_middles(edges), spreads[:, None])
        return edges, logs + np.log(high - low)[:, None]

    @cached_property
    @quiet
    def grid(self) -> Grid:
        def of_log_spread(_: object, logs: Array) -> Array:
            return log_sum(self._rows(np.exp(logs[0]), 9)[1].T) + logs

        if self.hyperprior.reach:
            ends = np.log([[1e-8], [float(WIDEST_SPREAD)]])
        else:
            ends = np.log([[1e-5 * self._scales[0]], [1e5 * self._scales[1]]])
        low, high = np.exp(_zoomed(of_log_spread, ends[0], ends[1], 17))[:, 0]
        # Cells are even well below the likeliest size, and widen in the tail, which can be heavy.
        tried = np.linspace(np.log([low]), np.log([high]), 13, axis=1)
        unit = np.exp(tried[0, of_log_spread(tried, tried).argmax()]) / 4
        steps = np.linspace(np.arcsinh(low / unit), np.arcsinh(high / unit), SPREADS + 1)
        spreads = unit * np.sinh(_middles(steps))
        edges, logs = self._rows(spreads, MEANS)
        weights = special.softmax(logs + np.log(np.cosh(_middles(steps)))[:, None])
        return Grid(unit, steps, edges, weights)

    def spread_quantile(self, share: Numbers) -> Reading:
        """A posterior quantile of the spread between groups."""
        grid = self.grid
        logs = np.log(np.maximum(grid.weights.sum(axis=1), 1e-300))
        finer = np.linspace(grid.steps[0], grid.steps[-1], 16 * SPREADS)
        masses = special.softmax(
            interpolate.CubicSpline(_middles(grid.steps), logs)(_middles(finer))
        )
        return grid.unit * np.sinh(np.interp(share, np.append(0, masses.cumsum()), finer))

    def mean_quantile(self, share: Numbers) -> Reading:
        """A posterior quantile of the shared prior's mean."""
        edges, below = self.grid.mean_edges, np.pad(self.grid.weights, ((0, 0), (1, 0))).cumsum(1)
        means = np.unique(edges)
        total = sum(np.interp(means, *row) for row in zip(edges, below, strict=True))
        return self.hyperprior.to_mean(np.interp(share, total, means))

    @property
    def typical_prior(self) -> Conjugate:
        """The shared prior at the median mean and the median spread."""
        mean = self.hyperprior.to_grid(self.mean_quantile(0.5))
        return self._prior(np.asarray(mean), np.asarray(self.spread_quantile(0.5)))

    @quiet
    def density(self, means: Array, spreads: Array) -> Array:
        """The posterior density of the mean and the spread, as a share of its highest value."""
        hyper = self.hyperprior
        logs = self._log_evidence(np.asarray(hyper.to_grid(means)), spreads)
        logs = logs + hyper.log_on_mean(means)
        return np.exp(logs - logs.max())

    @cached_property
    def _nodes(self) -> tuple[Conjugate, Array]:
        """Shared priors and their weights, each down the first axis."""
        grid = self.grid
        means, weights = _middles(grid.mean_edges)[1::3], grid.weights[1::3]
        spreads, kept = grid.spreads[1::3, None] + 0 * means, weights > 1e-7 * weights.max()
        return self._prior(means[kept, None], spreads[kept, None]), weights[kept] / weights[
            kept
        ].sum()

    @quiet
    def _quantiles(self, laws: Marginal, shares: Array) -> Array:
        """Of the laws averaged over the nodes: a row for each share, and a column for each law."""
        weights, shares = self._nodes[1], shares[:, None]
        start = laws.mean()[weights.argmax()] + 0 * shares

        def excess(x: Array) -> tuple[Numbers, Numbers]:
            gap = weights @ laws.cdf(x[:, None]) - shares
            return np.where(abs(gap) < 1e-7, 0, gap), weights @ laws.pdf(x[:, None])

        centre = weights @ laws.mean()
        # By Chebyshev's inequality, where there is a variance.
        variance = weights @ (laws.var() + (laws.mean() - centre) ** 2)
        reach = np.sqrt(variance / np.minimum(shares, 1 - shares))
        low = np.fmax(centre - reach, np.min(laws.support[0]))
        high = np.fmin(centre + reach, np.max(laws.support[1]))
        guess = centre + special.ndtri(shares) * np.sqrt(variance)
        return solve(excess, low, high, np.where((guess > low) & (guess < high), guess, start))

    @remembered
    def posteriors(self, level: float = 0.95) -> Array:
        """Each group's posterior mean and interval, as three rows."""
        prior, weights = self._nodes
        laws = prior.absorb(self.groups).marginal()
        ends = self._quantiles(laws, np.array([1 - level, 1 + level]) / 2)
        return np.vstack([weights @ laws.mean(), ends])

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
