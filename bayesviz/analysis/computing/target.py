"""The posterior that a method tries to compute: its log density, and the exact answer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import RandomState

from bayesviz.analysis import NoAnswerError
from bayesviz.stats.beliefs import Belief, Conjugate, mix
from bayesviz.stats.beliefs.numerical import Numerical
from bayesviz.stats.core.quantity import Quantity
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.models import Binomial, Model, Regression
from bayesviz.stats.numerics import Array, Numbers, Reading, ahead, quiet, remembered, stack
from bayesviz.stats.priors import NormalInverseGamma, NormalInverseGammaLine

# The probabilities at which an approximation is compared with the exact answer.
LEVELS = np.arange(1, 200) / 200


@dataclass(frozen=True, eq=False)
class Target:
    """A posterior of one or two unknowns. An array of points has the unknowns on its first axis.

    If the posterior is a batch, that takes the last axis.
    """

    unknowns: tuple[Quantity, ...]
    # The log of the posterior density at some points, apart from a constant.
    log_kernel: Callable[[Array], Numbers]
    marginals: tuple[Marginal, ...]
    # Independent draws from the exact posterior, given how many.
    sample: Callable[[int, RandomState], Array]
    # The unknown whose answer is reported.
    focus: int = 0
    # What a sampler's steps are measured in, if not the posterior standard deviations.
    step_unit: float | None = None

    @property
    def exact(self) -> Marginal:
        """The exact posterior of the unknown in focus."""
        return self.marginals[self.focus]

    @quiet
    def log_density(self, points: Array) -> Array:
        """`log_kernel`, with minus infinity wherever the unknowns can't be."""
        logs = self.log_kernel(points)
        return np.where(np.isnan(logs), -np.inf, logs)

    @cached_property
    @quiet
    def scales(self) -> Array:
        """Each unknown's standard deviation or, if it has none, half of its central 68% range."""
        scales = []
        for marginal in self.marginals:
            (low, high), sd = marginal.interval(0.68), marginal.std()
            scales.append(self.step_unit or np.where(np.isfinite(sd), sd, (high - low) / 2))
        return stack(*scales)

    def window(self, index: int) -> tuple[Reading, Reading]:
        """A range that holds nearly all of an unknown's posterior, and any bound close to that."""
        marginal = self.marginals[index]
        (low, high), (first, last) = marginal.bulk(1e-4), marginal.support
        near = (high - low) / 2
        low = np.where(low - first < near, first, low)
        high = np.where(last - high < near, last, high)
        return low[()], high[()]

    @remembered
    def draws(self, size: int, seed: int = 0) -> Array:
        """Independent draws from the exact posterior."""
        return self.sample(size, RandomState(seed))

    @cached_property
    def correlation(self) -> float:
        """Between two unknowns, as estimated from exact draws."""
        return float(np.corrcoef(self.draws(2000))[0, 1])

    @cached_property
    def _quantiles(self) -> Array:
        return self.exact.ppf(ahead(LEVELS, self.exact.batch))

    def largest_error(self, cdf: Callable[[Array], Numbers]) -> Reading:
        """The most by which an approximation gets a probability P(unknown ≤ x) wrong."""
        found = np.asarray(cdf(self._quantiles))
        return np.max(abs(found - ahead(LEVELS, found[0])), axis=0)

    def error_of_draws(self, values: Array) -> Reading:
        """`largest_error` for draws of the unknown in focus, which run down the first axis."""
        below = np.sort(self.exact.cdf(values), axis=0)
        middles = ahead((np.arange(len(values)) + 0.5) / len(values), below[0])
        return np.max(abs(below - middles), axis=0) + 0.5 / len(values)


def target_of(posterior: Belief, j: int, origin: float = 0) -> Target:
    """Two unknowns where parameter j is one of a pair, or else parameter j with the rest averaged.

    A line's first unknown is its height at x = `origin`, which at 0 is its intercept.
    """
    parameters, count = posterior.model.parameters, posterior.model.unknowns
    if j >= count and count <= 2:
        # The methods explore the unknowns themselves, and not what is derived from them.
        j = 0
    exact = posterior.marginal(j)
    if exact.counts or len(exact.atoms()[0]):
        raise NoAnswerError(
            "These methods work on a posterior density, and this posterior puts probability on "
            "single values. Choose a prior or a parameter whose posterior is a curve."
        )
    low, high = exact.interval(0.98)
    if np.any((low <= exact.support[0]) | (high >= exact.support[1]) | (high - low > 1e100)):
        raise NoAnswerError(
            "This posterior's draws would be too large, or too close to a bound, to compute with. "
            "Add data, or choose a less vague prior."
        )
    family = posterior.distribution if isinstance(posterior, Conjugate) else None
    if isinstance(family, NormalInverseGamma):
        return _mean_and_variance(posterior, family, j)
    if isinstance(family, NormalInverseGammaLine) and j < 2:
        return _line(posterior, family, j, origin)
    if isinstance(posterior, Numerical) and count == 2 and not parameters[1 - j].domain.whole:
        return Target(
            parameters[:2],
            lambda points: posterior.log_density(np.moveaxis(points, 0, -1)),
            (posterior.marginal(0), posterior.marginal(1)),
            lambda size, rng: posterior.sample(size, rng).T[:2],
            j,
        )
    return Target(
        (parameters[j],),
        lambda points: exact.logpdf(points[0]),
        (exact,),
        lambda size, rng: exact.ppf(rng.random_sample((1, size))),
    )


def _mean_and_variance(posterior: Belief, family: NormalInverseGamma, j: int) -> Target:
    marginals = posterior.marginal(0), posterior.marginal(1)

    def log_kernel(points: Array) -> Numbers:
        mean, variance = points
        squares = family.scale + family.kappa * (mean - family.mean) ** 2 / 2
        return -(family.shape + 1.5) * np.log(variance) - squares / variance

    def sample(size: int, rng: RandomState) -> Array:
        return posterior.sample(size, rng).T

    return Target(posterior.model.parameters, log_kernel, marginals, sample, j)


def _line(posterior: Belief, line: NormalInverseGammaLine, j: int, origin: float) -> Target:
    """The height and the slope, with the error variance integrated out."""

    def log_kernel(points: Array) -> Numbers:
        height, slope = points
        at_centre = height + slope * (line.centre - origin)
        squares = line.kappa * (at_centre - line.height) ** 2
        squares = squares + line.slope_precision * (slope - line.slope) ** 2
        return -(line.shape + 1) * np.log1p(squares / (2 * line.scale))

    def sample(size: int, rng: RandomState) -> Array:
        intercept, slope, _ = posterior.sample(size, rng).T
        return np.array([intercept + slope * origin, slope])

    first, second = posterior.model.parameters[:2]
    if origin:
        first = replace(first, meaning="height at the mean x")
    marginals = line.height_at(origin).marginal(0), posterior.marginal(1)
    return Target((first, second), log_kernel, marginals, sample, j)


def mean_x(model: Model, data: Summary) -> float:
    """The mean of the x values that a straight line is fitted to, or 0 for any other model."""
    return float(data.mean[0]) if isinstance(model, Regression) else 0.0


def _two_peaks() -> Target:
    """A coin that was bent one way or the other, after 10 heads in 20 flips."""
    coin = Binomial()
    either_way = mix([coin.prior(alpha=90, beta=10), coin.prior(alpha=10, beta=90)])
    posterior = either_way.update(10, trials=20)
    # Somebody who has seen only one peak would size their steps by it.
    return replace(target_of(posterior, 0), step_unit=float(posterior.parts[0].marginal().std()))


TWO_PEAKS = _two_peaks()
