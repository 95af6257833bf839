"""Repeating an experiment: how often intervals cover the truth, and how far estimates miss it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy  # It loads scipy.stats, which takes 17 MB, only once that is used.
from numpy.random import RandomState
from scipy import special

from bayesviz.analysis import NoAnswerError
from bayesviz.stats.beliefs import Belief, Conjugate
from bayesviz.stats.core.contract import SamplingModel
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.data.vectors import LeastSquares
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.models import (
    Binomial,
    Exponential,
    Geometric,
    Multinomial,
    MultivariateNormal,
    Normal,
    NormalMean,
    NormalVariance,
    Poisson,
    Regression,
)
from bayesviz.stats.numerics import Array, Indices, Mask, Numbers, quiet, remembered, stack
from bayesviz.stats.priors import Beta

REPEATS = 100

# The variance of the maximum likelihood estimate p, from one unit of data.
WALD_VARIANCES: dict[type, Callable[[Array], Array]] = {
    Binomial: lambda p: p * (1 - p),
    Poisson: lambda p: p,
    Geometric: lambda p: p**2 * (1 - p),
}
# Each exact confidence interval is also the credible interval under a reference prior.
MATCHING_PRIORS: dict[type, str] = {
    Exponential: "Jeffreys",
    NormalMean: "flat",
    NormalVariance: "Jeffreys",
    Normal: "independence Jeffreys",
    Regression: "independence Jeffreys",
}


@dataclass(frozen=True)
class Answers:
    """One method's interval and estimate for each of some data sets, or nan where it has none."""

    low: Array
    high: Array
    estimate: Array

    def __getitem__(self, which: Indices) -> "Answers":
        return Answers(self.low[which], self.high[which], self.estimate[which])

    def cover(self, truth: Numbers) -> Mask:
        """Which of the intervals hold the true value."""
        return (self.low <= truth) & (truth <= self.high)


@dataclass(frozen=True)
class Performance:
    """How one method does over all the data sets that each true value can give."""

    coverage: Array
    bias: Array
    mse: Array
    # Whether these are sums over every possible data set.
    exact: bool


def confidence_name(model: SamplingModel, j: int) -> str:
    """What the usual confidence interval for parameter j is called."""
    if isinstance(model, Binomial | Poisson | Geometric | Multinomial):
        return "Wald"
    if isinstance(model, NormalMean):
        return "z"
    is_mean = model.parameters[j].domain.low < 0
    return "t" if is_mean else "chi-squared"


@quiet
def confidence_interval(model: Any, data: Summary, j: int, level: float) -> Answers:
    """The usual confidence interval and the MLE, for one data set or a batch."""
    if isinstance(model, Multinomial | MultivariateNormal):
        return confidence_interval(*_one_coordinate(model, data, j), level)
    if type(model) not in WALD_VARIANCES | MATCHING_PRIORS:
        raise NoAnswerError(
            "A written model has no standard confidence interval to compare with. Choose a "
            "built-in model."
        )
    estimate = model.best_fit(data)[..., j]
    if variance := WALD_VARIANCES.get(type(model)):
        reach = special.ndtri((1 + level) / 2) * np.sqrt(variance(estimate) / data.weight)
        return Answers(estimate - reach, estimate + reach, estimate)
    reference = model.reference(MATCHING_PRIORS[type(model)])
    posterior = reference.absorb(data)
    if not np.all(posterior.proper):
        raise NoAnswerError("These data are too few, or too alike, for a confidence interval.")
    low, high = posterior.marginal(j).interval(level)
    return Answers(low, high, estimate)


def _one_coordinate(
    model: Multinomial | MultivariateNormal, data: Summary, j: int
) -> tuple[Binomial | Normal, Summary, int]:
    """The simpler model that parameter j follows when taken alone, with its data and its index."""
    which, i = divmod(j, len(model.names))
    own = slice(i, i + 1)
    alone = Summary(data.count, data.weight, data.total[..., own], data.scatter[..., own, own], 0)
    return Binomial() if isinstance(model, Multinomial) else Normal(), alone, which


@dataclass(frozen=True, eq=False)
class Experiment:
    """Collect data of the same size as `design`, at the same x values, and estimate parameter j."""

    prior: Belief
    design: Summary
    j: int
    # The true values of the other parameters.
    point: Array

    @classmethod
    def of(cls, prior: Belief, data: Summary, j: int, typical: Array) -> "Experiment":
        """The experiment that gave these data."""
        model = prior.model
        if data.weight < (1e-300 if model.kind.discrete else 3):
            least = "some data" if model.kind.discrete else "at least 3 observations"
            raise NoAnswerError(f"This repeats the experiment in the sidebar, which needs {least}.")
        if not isinstance(model, Multinomial | MultivariateNormal):
            confidence_interval(model, data, j, 0.95)
        if len(model.parameters) > 1 and not isinstance(prior, Conjugate):
            raise NoAnswerError(
                "This needs thousands of posteriors, so with several parameters it needs a "
                "conjugate or reference prior."
            )
        if not isinstance(model, Multinomial | MultivariateNormal):
            return cls(prior, data, j, typical)
        simpler, alone, index = _one_coordinate(model, data, j)
        family: Any = prior.distribution  # type: ignore[attr-defined]
        if isinstance(model, Multinomial):
            own = Beta(family.alpha[j], family.alpha.sum() - family.alpha[j])
        else:
            own = family.alone(j)[0]
        point = typical[j % len(model.names) :: len(model.names)][: len(simpler.parameters)]
        return cls(Conjugate(simpler, own), alone, index, point)

    def check(self, truth: float) -> None:
        """Refuse a true value at which the model gives no usable data."""
        model = self.prior.model
        domain = model.parameters[self.j].domain
        if not (isinstance(model, Binomial) or domain.low < truth < domain.high):
            raise NoAnswerError("The true value is at the edge of its range. Move it inward.")

    def repeat(self, truth: float, level: float, seed: int) -> tuple[Answers, Answers]:
        """The Bayesian and the frequentist answers from `REPEATS` random data sets."""
        uniforms = RandomState(seed).random_sample((3, REPEATS))
        return self._answers(self._data_sets(self._points(truth), uniforms), level)

    @quiet
    def performance(self, truths: Array, level: float) -> tuple[Performance, Performance]:
        """How the Bayesian and the frequentist answers do at each of these true values."""
        points = self._points(truths)
        size = self._size(len(truths))
        if self.prior.model.kind.discrete:
            totals, weights, exact = self._totals(points, size)
            distinct, which = np.unique(totals, return_inverse=True)
            both = [found[which] for found in self._answers(self._with_totals(distinct), level)]
        else:
            data = self._data_sets(points, _evenly_spread(size)[..., None])
            both, weights, exact = [*self._answers(data, level)], np.array(1 / size), False

        def average(values: Array | Mask) -> Array:
            return np.where(weights > 0, weights * values, 0).sum(axis=0)

        def judged(answers: Answers) -> Performance:
            errors = answers.estimate - truths
            coverage = np.minimum(average(answers.cover(truths)), 1)
            return Performance(coverage, average(errors), average(errors**2), exact)

        return judged(both[0]), judged(both[1])

    @remembered
    def over_range(
        self, low: float, high: float, log: bool, level: float
    ) -> tuple[Array, Performance, Performance]:
        """True values from low to high, and the `performance` at each."""
        # The coverage of small counts jumps up and down, so it takes many values to draw.
        ends = self._points(np.array([low, high]))
        jagged = self.prior.model.kind.discrete and self._sampling(ends).mean().max() <= 1000
        count = 250 if jagged else 25
        shares = (np.arange(count) + 0.5) / count
        truths = low * (high / low) ** shares if log else low + (high - low) * shares
        return truths, *self.performance(truths, level)

    @remembered
    @quiet
    def average_coverage(self, level: float) -> float:
        """The credible interval's coverage when the truth is drawn from the prior each time.

        It is averaged over the data first, where it is the posterior probability of the interval.
        """
        points = self.prior.sample(self._size(10))
        data = self._data_sets(points, _evenly_spread(len(points)))
        posterior = self.prior.absorb(data).marginal(self.j)
        return float(np.nanmean(posterior.between(*posterior.interval(level))))

    @property
    def _most_posteriors(self) -> int:
        return 10_000 if isinstance(self.prior, Conjugate) else 1000

    def _size(self, truths: int) -> int:
        """How many data sets to try at each true value. Multiples of 40 can split off 2.5%."""
        return 40 * int(np.clip(self._most_posteriors // truths // 40, 2, 100))

    def _points(self, truths: Numbers) -> Array:
        is_chosen = np.arange(len(self.point)) == self.j
        return np.where(is_chosen, np.expand_dims(truths, -1), self.point)

    def _sampling(self, points: Array) -> Marginal:
        return self.prior.model.sampling(points, self.design.weight, 0)

    def _totals(self, points: Array, size: int) -> tuple[Array, Array, bool]:
        """The total counts that each point can give, their probabilities, and whether that is all.

        If there are too many, each point gets `size` evenly spaced ones.
        """
        sampling = self._sampling(points)
        low, high = sampling.ppf(1e-12), sampling.isf(1e-12)
        exact = bool(high.max() - low.min() <= self._most_posteriors)
        stride = 1 if exact else np.ceil((high - low + 1) / size)
        totals = low + stride * np.arange(np.max((high - low) // stride) + 1)[:, None]
        masses = np.where(totals <= high, sampling.pmf(totals), 0)
        return np.minimum(totals, high), masses / masses.sum(axis=0), exact

    def _with_totals(self, totals: Array) -> Summary:
        return Summary.of(totals[..., None], weight=self.design.weight, count=self.design.count)

    def _data_sets(self, points: Array, uniforms: Array) -> Summary:
        """Sufficient statistics, each drawn as a quantile of its sampling distribution."""
        model, n = self.prior.model, self.design.weight
        if isinstance(model, Regression):
            return self._lines(points, uniforms)
        if not isinstance(model, Normal | NormalMean | NormalVariance):
            return self._with_totals(self._sampling(points).ppf(uniforms[0]))
        mean, variance = model.moments(points)
        total = n * mean + np.sqrt(n * variance) * special.ndtri(uniforms[0])
        squares = variance * scipy.stats.chi2.ppf(uniforms[1], n - 1)
        return Summary.of(total[..., None], weight=n, count=n, scatter=squares[..., None, None])

    def _lines(self, points: Array, uniforms: Array) -> Summary:
        intercept, slope, variance = np.moveaxis(points, -1, 0)
        x = LeastSquares.of(self.design)
        mean = intercept + slope * x.x + np.sqrt(variance / x.n) * special.ndtri(uniforms[2])
        fitted = slope + np.sqrt(variance / x.spread) * special.ndtri(uniforms[0])
        residual = variance * scipy.stats.chi2.ppf(uniforms[1], x.n - 2)
        cross = fitted * x.spread
        scatter = stack(x.spread, cross, cross, residual + fitted * cross, axis=-1)
        totals = x.n * stack(x.x, mean, axis=-1)
        return Summary.of(totals, weight=x.n, count=x.n, scatter=scatter.reshape(*mean.shape, 2, 2))

    @quiet
    def _answers(self, data: Summary, level: float) -> tuple[Answers, Answers]:
        usable = np.ones(np.shape(data.weight), bool)
        if not self.prior.proper:
            # Some data leave the posterior improper too, and so give no interval.
            usable &= self.prior.absorb(data).proper
        found = np.full((3, *usable.shape), np.nan)
        if usable.any():
            posterior = self.prior.absorb(data[usable]).marginal(self.j)
            found[:, usable] = *posterior.interval(level), posterior.mean()
        return Answers(*found), confidence_interval(self.prior.model, data, self.j, level)


def _evenly_spread(size: int) -> Array:
    """Three rows of numbers from 0 to 1 that fill the cube more evenly than random ones would."""
    halton = scipy.stats.qmc.Halton(2, scramble=False).random(size).T
    middles = (np.arange(size) + 0.5) / size
    return np.array([middles, *middles[halton.argsort().argsort()]])
