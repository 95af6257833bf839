"""Predicting with the whole posterior, against plugging in one estimate.

The posterior, the data, the horizon or the level may be a batch.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bayesviz.analysis import MixedBatchError, NoAnswerError
from bayesviz.analysis.cost import is_closed_form
from bayesviz.stats.beliefs import Belief
from bayesviz.stats.beliefs.numerical import Numerical
from bayesviz.stats.core.contract import SamplingModel
from bayesviz.stats.core.declarations import Place
from bayesviz.stats.core.quantity import REAL, rounded
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array, Numbers, floats, quiet, stack

ESTIMATES = ("posterior mean", "MAP", "MLE")
HORIZONS = (1.0, 10.0, 100.0, 1000.0, 10_000.0)
# How many x a band is worked out at: with a formula for each, and with an integral.
BAND_PLACES, COSTLY_BAND_PLACES = 21, 7


def total_for(model: SamplingModel, j: int) -> int:
    """The outcome that is the total of the coordinate which parameter j belongs to."""
    coordinate = model.outcomes[model.outcome_for(j)].coordinate
    totals = (k for k, o in enumerate(model.outcomes) if o.is_total and o.coordinate == coordinate)
    return next(totals)


def placed(belief: Belief, x: Any) -> Belief:
    """The belief, set to predict at x, if there is one."""
    return belief if x is None else replace(belief, model=belief.model.at(x))


def alongside(belief: Belief, data: Summary) -> Belief:
    """The belief, set to predict a data set with the same x values as this one, if it has any."""
    model = belief.model.given(data)
    return belief if model is belief.model else replace(belief, model=model)


def chosen_x(model: SamplingModel, data: Summary, controls: Mapping[str, Any]) -> Any:
    """Where the Prediction page predicts with these controls, which nothing may have checked.

    It is a line's x, a written model's other columns by name, or None.
    """

    def chosen(key: str, place: Place) -> float:
        at = controls.get(key)
        with suppress(ValueError):
            return REAL.check_one(at, "x") if type(at) in (int, float) else place.start
        return place.start

    if place := model.kind.place(data):
        return chosen("at", place)
    return {name: chosen(f"at:{name}", x) for name, x in model.kind.places(data).items()} or None


def usual_horizon(model: SamplingModel) -> float:
    """People ask for the next measurement, but for a count out of several."""
    # A written model's row may itself be a count out of several.
    return 10.0 if model.kind.discrete and model.conjugate else 1.0


@quiet
def estimate(name: str, posterior: Belief, s: Summary, k: int) -> Array:
    """The point to plug in. Only the entries that outcome k depends on need to exist."""
    model = posterior.model
    if name == "MLE":
        if not np.all(s.weight):
            raise NoAnswerError("There is no maximum-likelihood estimate without data.")
        theta = model.best_fit(s)
    elif name == "MAP":
        theta = posterior.mode()
    else:
        theta = stack(*(posterior.marginal(j).mean() for j in range(model.unknowns)), axis=-1)
        whole = [parameter.domain.whole for parameter in model.parameters[: model.unknowns]]
        theta = np.where(whole, np.round(theta), theta)
    distribution = model.sampling(theta, np.float64(1), k)
    usable = (
        np.isfinite(distribution.mean())
        & np.isfinite(distribution.var())
        & (distribution.counts | (distribution.var() > 0))
    )
    if not model.conjugate:
        # A written distribution, such as a Cauchy, may have no mean at any point.
        usable = np.isfinite(theta[..., : model.unknowns]).all(axis=-1) & np.isfinite(
            distribution.cdf(0.5)
        )
    if not np.any(usable):
        reason = "isn't unique, or is" if name == "MAP" else "is undefined, or"
        raise NoAnswerError(
            f"Here the {name} {reason} at the edge of its range, so it gives no plug-in prediction."
        )
    if not np.all(usable):
        raise MixedBatchError(f"Only some of this batch has a {name}.")
    return theta


@quiet
def entries_used(model: SamplingModel, k: int) -> list[int]:
    """The entries of a point without which outcome k has no distribution."""
    if not model.conjugate:
        return list(range(model.unknowns))
    size, model = len(model.default_point), model.given(model.nothing)
    distribution = model.sampling(
        np.where(np.eye(size), np.nan, model.default_point), np.float64(1), k
    )
    return np.flatnonzero(np.isnan(distribution.mean() + distribution.var())).tolist()


@dataclass(frozen=True)
class PlugIn:
    """The prediction that takes one point for the truth."""

    point: Array
    distribution: Marginal
    level: Numbers

    @cached_property
    def interval(self) -> tuple[Array, Array]:
        return self.distribution.interval(self.level)


@dataclass(frozen=True)
class Predictions:
    """What is predicted for outcome k over a horizon m."""

    posterior: Marginal
    # An improper prior predicts nothing.
    prior: Marginal | None
    plug_in: PlugIn | None
    # Why there is no plug-in, if there isn't.
    missing: str = ""

    @classmethod
    def of(
        cls, prior: Belief | None, posterior: Belief, s: Summary, m: Numbers, k: int,
        name: str = ESTIMATES[0], level: Numbers = 0.95,
    ) -> "Predictions":  # fmt: skip
        before = prior.forecast(m, k) if prior and np.all(prior.proper) else None
        after = posterior.forecast(m, k)
        try:
            point = estimate(name, posterior, s, k)
        except NoAnswerError as error:
            return cls(after, before, None, str(error))
        distribution = posterior.model.sampling(point, floats(m), k)
        return cls(after, before, PlugIn(point, distribution, level))

    @cached_property
    def coverage(self) -> Numbers:
        """The posterior probability that the plug-in's interval holds what really happens."""
        return self.posterior.between(*self.plug_in.interval) if self.plug_in else np.nan


@quiet
def variance_split(posterior: Belief, m: float, k: int) -> tuple[float, float]:
    """Sampling noise and parameter uncertainty in the variance of a total of m.

    The first grows as m and the second as m², so two horizons are enough to separate them.
    """
    longest = posterior.model.kind.horizon.high
    distribution = posterior.forecast(1, k)
    if distribution.simulated:
        raise NoAnswerError(
            "This predictive distribution is simulated, and isn't accurate enough to split its "
            "variance."
        )
    one = float(distribution.var())
    if not np.isfinite(one):
        raise NoAnswerError(
            "The predictive distribution has no finite variance here, so it can't be split into "
            "parts."
        )
    if isinstance(posterior, Numerical):
        points, weights = posterior.nodes()
        means = posterior.model.sampling(points, 1, k).mean() + 0 * weights
        uncertainty = float(weights @ (means - weights @ means) ** 2)
    else:
        far = float(posterior.forecast(longest, k).var())
        uncertainty = (far / longest - one) / (longest - 1)
    uncertainty = uncertainty if uncertainty > 1e-18 * one else 0
    return m * (one - uncertainty), m * m * uncertainty


def by_horizon(posterior: Belief, point: Array, k: int, level: float) -> dict[float, Predictions]:
    """The predictions at each of `HORIZONS`."""
    found = {}
    for m in HORIZONS if posterior.model.kind.horizon.high > 1 else HORIZONS[:1]:
        single = PlugIn(point, posterior.model.sampling(point, np.float64(m), k), level)
        found[m] = Predictions(posterior.forecast(m, k), None, single)
    return found


@dataclass(frozen=True)
class Bands:
    """Intervals for the mean of m more y, at each x. Those run down the first axis."""

    x: Array
    predictive: tuple[Array, Array]
    plug_in: tuple[Array, Array] | None


def bands(
    posterior: Belief, point: Array | None, span: tuple[float, float], m: Numbers, level: Numbers
) -> Bands:
    """Across the span, at fewer places where the prior makes each one slow."""

    def ends(distributions: Iterable[Marginal]) -> tuple[Array, Array]:
        low, high = np.swapaxes(
            [stack(*distribution.interval(level), m)[:2] for distribution in distributions], 0, 1
        )
        return low / m, high / m

    x = np.linspace(*span, BAND_PLACES if is_closed_form(posterior) else COSTLY_BAND_PLACES)
    here = [placed(posterior, place) for place in x]
    single = None if point is None else ends(b.model.sampling(point, m, 0) for b in here)
    return Bands(x, ends(belief.forecast(m, 0) for belief in here), single)


def extreme(usual: Marginal, predictive: Marginal) -> tuple[float, tuple[float, float]]:
    """A round value that `usual` exceeds once in a hundred, and a range around it."""
    rare, (low, high) = usual.isf(0.01), predictive.bulk(1e-5)
    start = float(rare if usual.counts else rounded(rare, usual.std()))
    return start, (float(min(low, start)), float(max(high, start)))
