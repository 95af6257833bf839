"""A whole class's posteriors at once. Students go along an array's last axis."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bayesviz.course.rooms.topic import KNOTS, DraggedPrior, DrawnPrior, Prior, RoomSetting
from bayesviz.stats.beliefs import Belief, Conjugate
from bayesviz.stats.beliefs.weights import normalised
from bayesviz.stats.core.quantity import rounded
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.numerics import Array, Numbers, ahead, log_sum, quiet, remembered

# Where a curve is read, in sds from its mean.
SDS = np.sinh(np.linspace(-2.2, 2.2, 25))
# A prior has ruled out what the data favour once this much of an open mind lies where it is zero.
RULED_OUT = 0.8


class _Conjugates:
    def __init__(self, priors: Conjugate, seen: Summary) -> None:
        self._posterior = priors.absorb(seen)
        each = self._posterior.marginal()
        self.log_evidence = priors.log_evidence_of(seen) + each.batch
        self.mean, self.sd, self.density = each.mean(), each.std(), each.pdf

    def chance_above(self, value: float) -> Array:
        return self._posterior.predictive().sf(value)


@remembered
def _triangles(setting: RoomSetting) -> Belief:
    """A batch of priors, one for each knot, that peak there and fall to zero at its neighbours."""
    knots, model = setting.knots, setting.model
    inner = [model.free_form(knots[k - 1 : k + 2], [0, 1, 0]) for k in range(1, KNOTS - 1)]
    first = model.free_form(np.linspace(knots[0], knots[1], 3), [2, 1, 0])
    last = model.free_form(np.linspace(knots[-2], knots[-1], 3), [0, 1, 2])
    batch = first.joined([first, *inner, last])
    assert batch is not None
    return batch


class _Drawings:
    """Every drawn prior is a mixture of the same triangles, so only those need to be updated."""

    @quiet
    def __init__(self, setting: RoomSetting, heights: Array, seen: Summary) -> None:
        self._setting, self._seen, triangles = setting, seen, _triangles(setting)
        self._heights = heights / np.trapezoid(heights, setting.knots, axis=0)
        areas = np.asarray(np.trapezoid(np.eye(KNOTS), setting.knots))
        log_evidences = triangles.log_evidence_of(seen) + np.zeros(KNOTS)
        # Triangles go down the first axis.
        joint = np.log(self._heights * areas[:, None]) + log_evidences[:, None]
        self.log_evidence, self._weights = log_sum(joint), np.exp(normalised(joint))
        self._posteriors = triangles.absorb(seen)
        each = self._posteriors.marginal()
        self.mean, self.sd = _moments(self._weights, each.mean()[:, None], each.std()[:, None])

    @quiet
    def density(self, x: Array) -> Array:
        """By Bayes' theorem: the prior times the likelihood, over the evidence."""
        place = self._setting.axis.place(x) * (KNOTS - 1)
        knot = np.clip(place, 0, KNOTS - 2).astype(int)
        students, rise = np.arange(len(self.mean)), np.clip(place - knot, 0, 1)
        height = (1 - rise) * self._heights[knot, students]
        height = height + rise * self._heights[knot + 1, students]
        logs = np.log(height) - self.log_evidence
        if self._seen.weight:
            logs = logs + self._setting.model.log_likelihood_of(x[..., None], self._seen)
        possible = (place >= 0) & (place <= KNOTS - 1) & ~np.isnan(logs)
        return np.where(possible, np.exp(logs), 0)

    def chance_above(self, value: float) -> Array:
        return self._posteriors.predictive().sf(value) @ self._weights


@dataclass(frozen=True, eq=False)
class Standing:
    """Where everybody stands after some data."""

    seen: Summary
    log_evidence: Array
    mean: Array
    sd: Array
    # Each posterior's own points, and its density at them.
    x: Array
    density: Array
    # The points and density of the average, in which each posterior has its `weight`.
    average: tuple[Array, Array]
    ruled_out: np.ndarray
    # A value that the next observation may exceed, and each student's chance that it does.
    threshold: float
    chance_above: Array

    @cached_property
    def weight(self) -> Array:
        return np.exp(normalised(self.log_evidence))

    @cached_property
    def rank(self) -> np.ndarray:
        """Equal evidence shares the better rank."""
        behind = np.sort(-self.log_evidence)
        return 1 + np.searchsorted(behind, -self.log_evidence - 1e-9)

    @cached_property
    def order(self) -> np.ndarray:
        return np.argsort(self.rank, kind="stable")

    @cached_property
    def average_moments(self) -> tuple[float, float]:
        return _moments(self.weight, self.mean, self.sd)

    @property
    def disagreement(self) -> float:
        """The sd of the students' means."""
        return float(np.std(self.mean - self.mean[0]))

    @cached_property
    def peak(self) -> Array:
        """How tall each curve is to the eye, which passes over a pole."""
        return np.minimum(self.density.max(axis=0), 1.1 / self.sd)


def _moments(weights: Array, means: Array, sds: Array) -> tuple[Any, Any]:
    """The mean and sd of a mixture, whose parts go down the first axis."""
    mean = means[0] + (weights * (means - means[0])).sum(axis=0)
    return mean, np.sqrt((weights * (sds**2 + (means - mean) ** 2)).sum(axis=0))


def reading_points(setting: RoomSetting, mean: Numbers, sd: Numbers, even: int = KNOTS) -> Array:
    """Points across the range and around each curve's own mean, so that none is too sharp."""
    own = np.clip(mean + ahead(SDS, mean) * sd, *setting.axis.within)
    across = ahead(setting.axis.at(np.linspace(0, 1, even)), mean) + 0 * mean
    return np.sort(np.concatenate([own, across]), axis=0)


class Crowd:
    def __init__(self, setting: RoomSetting, priors: tuple[Prior, ...]) -> None:
        self.setting = setting
        self._drawn = np.array([isinstance(prior, DrawnPrior) for prior in priors])
        self._heights = np.array([p.heights for p in priors if isinstance(p, DrawnPrior)], float).T
        self._stops = np.array(
            [(p.mean, p.strength) for p in priors if isinstance(p, DraggedPrior)]
        ).T

    @quiet
    def after(self, seen: Summary) -> Standing:
        setting, drawn = self.setting, self._drawn
        groups: list[tuple[np.ndarray, _Conjugates | _Drawings]] = []
        if drawn.any():
            groups.append((drawn, _Drawings(setting, self._heights, seen)))
        if not drawn.all():
            groups.append((~drawn, _Conjugates(setting.dragged(*self._stops), seen)))

        def gathered(read: Callable[[np.ndarray, _Conjugates | _Drawings], Array]) -> Array:
            parts = [read(members, group) for members, group in groups]
            whole = np.empty((*parts[0].shape[:-1], len(drawn)))
            for (members, _), part in zip(groups, parts, strict=True):
                whole[..., members] = part
            return whole

        log_evidence = gathered(lambda _, group: group.log_evidence)
        mean, sd = gathered(lambda _, group: group.mean), gathered(lambda _, group: group.sd)
        weight, x = np.exp(normalised(log_evidence)), reading_points(setting, mean, sd)
        centre, spread = _moments(weight, mean, sd)
        shared = reading_points(setting, centre, spread, even=4 * KNOTS - 3)
        shared = np.union1d(shared, x[:, np.argmax(weight)])
        parts = gathered(lambda _, group: group.density(shared[:, None]))
        # One student's pole has next to no area, and mustn't look like a peak of the class's.
        finite = np.isfinite(parts).all(axis=1)
        threshold = self._threshold(centre)

        def own_density() -> Array:
            return gathered(lambda members, group: group.density(x[:, members]))

        # A line to a pole would be a wall at the point before it, so it stops just short.
        if (poles := np.isinf(density := own_density())).any():
            x = np.sort(np.where(poles, x + 0.01 * (mean - x), x), axis=0)
            density = own_density()
        return Standing(
            seen,
            log_evidence,
            mean,
            sd,
            x,
            density,
            (shared[finite], parts[finite] @ weight),
            self._ruled_out(seen),
            threshold,
            gathered(lambda _, group: group.chance_above(threshold)),
        )

    def _threshold(self, centre: float) -> float:
        """The upper quartile, as every belief about a variance has the same median."""
        model = self.setting.model
        if model.kind.choices:
            return 0
        next_one = model.sampling(np.array([centre]), np.float64(1), 0)
        quartile = float(next_one.ppf(0.75))
        return quartile if next_one.counts else rounded(quartile, quartile - next_one.ppf(0.25))

    def _ruled_out(self, seen: Summary) -> np.ndarray:
        flags = np.zeros(len(self._drawn), bool)
        if seen.weight and self._drawn.any():
            favoured = self.setting.open_minded.absorb(seen).marginal().cdf(self.setting.knots)
            allowed = self._heights[:-1] + self._heights[1:] > 0
            flags[self._drawn] = 1 - np.diff(favoured) @ allowed > RULED_OUT
        return flags
