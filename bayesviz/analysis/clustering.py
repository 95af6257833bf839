"""From a data set to a small mixture problem, and a few single moves on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.random import RandomState

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.gibbs import FiniteMixture, Members, chances_from, pick, pool
from bayesviz.stats.beliefs import Belief, Conjugate, Mixture, Points, Restricted
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.dataset import Dataset
from bayesviz.stats.numerics import Array, Indices, quiet, remembered

MOST_POINTS = 120
MOST_CLUSTERS = 5
MOST_CANDIDATES = 60
MOVES = 6


@dataclass(frozen=True, eq=False)
class Sample:
    """The points to cluster."""

    rows: Summary
    # How many points they were taken from.
    available: int
    # Whether they were made up to match a summary.
    made_up: bool
    # Whether each is one trial or one label, which can't tell one cluster from several.
    single_trials: bool

    @staticmethod
    @remembered
    def of(data: Dataset) -> "Sample":
        if data.empty:
            raise NoAnswerError("There are no data, so there is nothing to put into clusters.")
        kind, rows, rng = data.model.kind, data.given, RandomState(0)
        if rows is None or kind.is_tally(rows):
            n = max(round(float(data.summary.weight)), 1)
            kept = min(n, MOST_POINTS)
            sizes = np.append(np.ones(kept), [n - kept] if n > kept else [])
            rows = kind.deal(data.summary, sizes, rng)[:kept]
        else:
            usable = np.flatnonzero(rows.weight > 0)
            n = len(usable)
            rows = rows[np.sort(rng.permutation(usable)[:MOST_POINTS])]
        single = kind.choices and rows.weight.max() == 1
        return Sample(rows, n, data.given is None, bool(single))


def _is_quick(prior: Belief) -> bool:
    if isinstance(prior, Mixture):
        return all(map(_is_quick, prior.parts))
    if isinstance(prior, Points):
        return len(prior.theta) <= MOST_CANDIDATES
    return not (isinstance(prior, Restricted) and prior.drawing)


def obstacle(prior: Belief, rows: Summary) -> Literal["improper", "slow", "impossible", ""]:
    """Why the samplers can't use this prior, if they can't."""
    if not prior.proper:
        return "improper"
    if not _is_quick(prior):
        return "slow"
    # If one cluster can hold all the rows, then every grouping is possible.
    return "" if np.isfinite(prior.log_evidence_of(rows.pooled())) else "impossible"


@quiet
def rough_grouping(rows: Summary, clusters: int) -> tuple[Indices, Indices]:
    """A few rounds of k-means, and the rows in order from the nearest a border to the farthest."""
    x = rows.mean - rows.mean[0]
    x = (x - x.mean(axis=0)) / np.where(x.std(axis=0) > 0, x.std(axis=0), 1)
    along = x @ np.linalg.svd(x, full_matrices=False)[2][0]
    along = along if along @ x[:, 0] >= 0 else -along
    z = np.argsort(np.argsort(along, kind="stable")) * clusters // len(x)
    for _ in range(8):
        members = z == np.arange(clusters)[:, None]
        centres = members @ x / members.sum(axis=1)[:, None]
        distances = np.nan_to_num(np.linalg.norm(x[:, None] - centres, axis=-1), nan=1e9)
        z = distances.argmin(axis=1)
    nearest, second = np.sort(distances, axis=1).T[:2]
    return z, np.argsort(second - nearest, kind="stable")


@dataclass(frozen=True, eq=False)
class Move:
    """One collapsed move: a point leaves its cluster, and draws one again."""

    mixture: FiniteMixture
    before: Indices
    point: int
    weights: Array
    log_predictives: Array
    chances: Array
    target: int

    @property
    def source(self) -> int:
        return int(self.before[self.point])

    @cached_property
    def others(self) -> Members:
        """For each cluster, which rows are in it while the point is out."""
        return self.mixture.members(self.before) & (np.arange(len(self.before)) != self.point)

    @cached_property
    def summaries(self) -> Summary:
        return pool(self.mixture.rows, self.others)

    @quiet
    def predictives(self, candidates: Summary) -> Array:
        """Each cluster's predictive, a column each, for rows that the point might have been."""
        evidence = self.mixture.prior.log_evidence_of
        return np.exp(evidence(self.summaries + candidates[:, None]) - evidence(self.summaries))

    def outlines(self, j: int, level: float) -> list[tuple[Array, Array]]:
        """Each cluster's predictive region in the model's plane, if there is a closed form."""
        prior = self.mixture.prior
        if not isinstance(prior, Conjugate):
            return []
        clusters = prior.absorb(self.summaries)
        regions = (clusters[k].distribution.regions(j, level) for k in range(self.mixture.clusters))
        return [region["next observation"] for region in regions if "next observation" in region]


def _joined(mixtures: Sequence[FiniteMixture]) -> FiniteMixture:
    """One mixture whose prior and α have a row for each of these."""
    first = mixtures[0]
    if len(mixtures) == 1:
        return first
    priors: Any = first.prior.joined([mixture.prior for mixture in mixtures])
    alphas: Any = np.array([mixture.alpha for mixture in mixtures])
    return replace(first, prior=priors[:, None], alpha=alphas[:, None])


@quiet
def tours(mixtures: Sequence[FiniteMixture], seed: int) -> list[list[Move]]:
    """A few moves in a row from a rough grouping. The first is the nearest to a border.

    Each move is given for every mixture. If there are several, they differ only in α and in a
    conjugate prior.
    """
    joined = _joined(mixtures)
    start, by_doubt = rough_grouping(joined.rows, joined.clusters)
    z, rng, moves = np.tile(start, (len(mixtures), 1)), RandomState(seed), []
    count = min(MOVES, len(start))
    # Ranks that double, so that most of the moves are close calls.
    bands = np.geomspace(1, len(start) - count + 2, count + 1).astype(int) + np.arange(-1, count)
    for rank in [0, *rng.randint(bands[:-1], np.minimum(bands[1:], len(start)))[1:]]:
        point = int(by_doubt[rank])
        weights, logs = joined.leave_out(z, np.full(len(z), point))
        chances = chances_from(np.log(weights) + logs)
        targets = pick(chances, rng.random_sample(1))
        moves.append(
            [
                Move(mixture, z[i], point, weights[i], logs[i], chances[i], int(targets[i]))
                for i, mixture in enumerate(mixtures)
            ]
        )
        z = np.where(np.arange(len(start)) == point, targets[:, None], z)
    return moves
