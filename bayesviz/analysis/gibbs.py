"""Two Gibbs samplers for a finite mixture: one integrates the parameters out, one draws them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from bayesviz.analysis import NoAnswerError
from bayesviz.stats.beliefs import Belief
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.numerics import Array, Indices, log_rising, log_sum, quiet

# The collapsed sampler weighs this many points in one batch.
LOOK_AHEAD = 40
Members = NDArray[np.bool_]


@quiet
def pool(rows: Summary, members: Members) -> Summary:
    """A summary for each subset of the rows. The last axis of `members` says which are in it.

    Pooling afresh is exact where taking a row away by subtraction would lose digits.
    """
    held = members.astype(float)
    weight, total = held @ rows.weight, held @ rows.total
    scatter = np.tensordot(held, rows.scatter, 1)
    if scatter.shape[-1]:
        gaps = rows.mean - (total / np.maximum(weight, 1e-300)[..., None])[..., None, :]
        scatter = scatter + np.swapaxes(gaps * (held * rows.weight)[..., None], -1, -2) @ gaps
    return Summary(held @ rows.count, weight, total, scatter, held @ rows.log_h)


def chances_from(logs: Array) -> Array:
    """Probabilities along the last axis, from their logs up to a constant."""
    heights = np.exp(logs - logs.max(axis=-1, keepdims=True))
    if np.isnan(heights).any():
        raise NoAnswerError(
            "Under this prior, a point's probability is too small to compute in every cluster."
            " Choose a prior that is nearer the data."
        )
    return heights / heights.sum(axis=-1, keepdims=True)


def pick(chances: Array, uniforms: Array) -> Indices:
    """One draw from each row of probabilities."""
    return (np.cumsum(chances, axis=-1)[..., :-1] <= uniforms[..., None]).sum(axis=-1)


@dataclass(frozen=True, eq=False)
class FiniteMixture:
    """Weights ~ Dirichlet(α, …, α), and each cluster's parameters ~ `prior`.

    A grouping `z` gives each row the index of its cluster.
    """

    prior: Belief
    rows: Summary
    clusters: int
    alpha: float

    def members(self, z: Indices) -> Members:
        """For each cluster, which rows are in it."""
        return z[..., None, :] == np.arange(self.clusters)[:, None]

    @quiet
    def log_joint(self, z: Indices) -> Array:
        """log p(z, data), with all parameters integrated out. Renaming clusters leaves it alone."""
        members, alpha = self.members(z), np.float64(self.alpha)
        fit = self.prior.log_evidence_of(pool(self.rows, members))
        crowding = log_rising(alpha, members.sum(axis=-1))
        return (fit + crowding).sum(axis=-1) - log_rising(self.clusters * alpha, len(self.rows))

    @quiet
    def leave_out(self, z: Indices, points: Indices) -> tuple[Array, Array]:
        """For each of these points, taken out alone: each cluster's weight and log predictive.

        `z` is one grouping, or one for each point.
        """
        n = len(self.rows)
        own = (points[:, None] == np.arange(n))[:, None, :]
        others = self.members(z) & ~own
        without, joined = self.prior.log_evidence_of(
            pool(self.rows, np.stack([others, others | own]))
        )
        weights = (others.sum(axis=-1) + self.alpha) / (n - 1 + self.clusters * self.alpha)
        return weights, joined - without

    def collapsed(self, start: Indices, rng: RandomState) -> Iterator[Indices]:
        """The grouping after each sweep.

        Each point's draw depends on the draws before it. So those are guessed, and the next few
        points are weighed in one batch. Their draws are right up to the first wrong guess, and are
        good guesses beyond it. The chain is exactly that of a point-by-point loop.
        """
        z, everyone = start, np.arange(len(self.rows))
        while True:
            uniforms, guesses, done = rng.random_sample(len(z)), z.copy(), 0
            while done < len(z):
                points = everyone[done : done + LOOK_AHEAD]
                groupings = np.where(everyone < points[:, None], guesses, z)
                weights, log_predictives = self.leave_out(groupings, points)
                drawn = pick(chances_from(np.log(weights) + log_predictives), uniforms[points])
                wrong = np.flatnonzero(drawn != guesses[points])
                guesses[points] = drawn
                done += int(wrong[0]) + 1 if len(wrong) else len(points)
            z = guesses
            yield z

    def uncollapsed(self, start: Indices, rng: RandomState) -> Iterator[Indices]:
        """The grouping after each sweep: draw the weights and parameters, then every label."""
        z = start
        while True:
            members = self.members(z)
            summaries, shapes = pool(self.rows, members), members.sum(axis=-1) + self.alpha
            # Gamma draws in logs, because with a small α they can round to zero.
            gammas = np.log(rng.gamma(shapes + 1)) - rng.exponential(size=len(shapes)) / shapes
            fits = [self._fit(theta) for theta in self.prior.absorb(summaries).draw_each(rng)]
            logs = np.transpose(fits) + gammas - log_sum(gammas)
            z = pick(chances_from(logs), rng.random_sample(len(z)))
            yield z

    @quiet
    def _fit(self, theta: Array) -> Array:
        """Each row's log likelihood, at the parameters that were drawn for one cluster.

        A very vague prior can draw a spread too large for a float. No row is likely under that.
        """
        try:
            logs = self.prior.model.log_likelihood_of(theta, self.rows)
        except np.linalg.LinAlgError:
            return np.full(len(self.rows), -np.inf)
        return np.where(np.isfinite(logs), logs, -np.inf)
