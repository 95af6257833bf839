"""Two ways to generate an exchangeable sequence, each run many times at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import Any

import numpy as np
from numpy.random import RandomState

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.cost import is_closed_form
from bayesviz.stats.beliefs import Belief, Conjugate
from bayesviz.stats.core.contract import SamplingModel
from bayesviz.stats.core.quantity import LARGEST_VALUE
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array, Indices, ahead, quiet

# Runs and draws. A belief that needs numerical integration at each draw gets fewer.
FULL_SIZE, SMALL_SIZE = (240, 24), (40, 24)


@dataclass(frozen=True)
class Fans:
    """Estimates of one parameter: a row for each draw so far, and a column for each run.

    For a batch of beliefs, each array has a last axis for them.
    """

    urn: Array
    iid: Array
    # The value that each i.i.d. run drew at its start.
    parameters: Array
    # The distribution of where either kind of run would end, if it went on for ever.
    limit: Marginal

    def by_frame(self, playing: bool) -> list[Array]:
        """Both kinds of run, with a column for each draw or else for each belief's last draw."""
        both = self.urn, self.iid
        return [runs.T if playing else runs[-1].reshape(runs.shape[1], -1) for runs in both]


def _require_within(values: Array, limit: float) -> Array:
    if not np.all(abs(values) <= limit):
        raise NoAnswerError(
            "This distribution is so wide that some of its draws are too large to compute with. "
            "Choose a narrower prior, or start from the posterior."
        )
    return values


def _generate(
    model: SamplingModel, theta: Array, shape: tuple[int, ...], rng: RandomState
) -> Array:
    draws = model.generate(_require_within(theta, LARGEST_VALUE**2), np.ones(shape), rng)
    return _require_within(draws, model.kind.largest)


def _as_rows(model: SamplingModel, totals: Array) -> Summary:
    """Single observations, as summaries."""
    return Summary.of(totals, scatter=np.zeros_like(model.nothing.scatter))


def _urn(belief: Belief, runs: int, rng: RandomState) -> Iterator[Array]:
    """Predict, draw, update, and repeat."""
    model = belief.model
    seen = Summary(*(np.zeros((runs, *np.shape(part))) for part in model.nothing.parts))
    while True:
        # A predictive is an average of sampling distributions. To draw from it, pick one of them by
        # today's belief, use it once and forget it.
        drawn = _generate(model, belief.absorb(seen).draw_each(rng), (runs,), rng)
        seen += _as_rows(model, drawn)
        yield drawn


@quiet
def urn_draws(belief: Belief, runs: int, steps: int, rng: RandomState) -> Array:
    """Draws by the urn method. The axes are steps, runs and coordinates."""
    return np.stack([*islice(_urn(belief, runs, rng), steps)])


@quiet
def iid_draws(belief: Belief, runs: int, steps: int, rng: RandomState) -> tuple[Array, Array]:
    """One point for each run, and draws that are independent given it."""
    theta = belief.sample(runs, rng)
    return theta, _generate(belief.model, theta, (steps, runs), rng)


def _running(model: SamplingModel, draws: Array) -> Summary:
    rows = _as_rows(model, draws)
    so_far = list(accumulate(rows[step] for step in range(len(rows))))
    return Summary(*map(np.stack, zip(*(s.parts for s in so_far), strict=True)))


def is_polya(belief: Belief) -> bool:
    """Whether the urn is Pólya's own, as for a coin or a die. Only then can it be a batch."""
    return isinstance(belief, Conjugate) and bool(belief.model.kind.choices)


def _polya_fans(share: Any, rng: RandomState) -> Fans:
    """For a `share` that is Beta(α, β): an urn with α balls of its colour, and β of others.

    Every belief of a batch uses the same random numbers, and so draws what it would alone.
    """
    runs, draws = FULL_SIZE
    for_batch = (1,) * share.batch.ndim
    theta = share.ppf(rng.random_sample((runs, *for_batch)))
    iid = np.cumsum(rng.random_sample((draws, runs, *for_batch)) < theta, axis=0)
    urn, count = np.empty_like(iid), 0
    for drawn, uniforms in enumerate(rng.random_sample((draws, runs, *for_batch))):
        chance = (share.alpha + count) / (share.alpha + share.beta + drawn)
        urn[drawn] = count = count + (uniforms < chance)
    sizes = ahead(np.arange(1, draws + 1), theta)
    return Fans(urn / sizes, iid / sizes, theta, share)


@quiet
def fan_out(belief: Belief, j: int, seed: int) -> Fans:
    """Run both generators, and follow the best fit of parameter j along each run."""
    if not np.all(belief.proper):
        raise NoAnswerError(
            "This distribution is improper, so nothing can be drawn from it. Choose a proper "
            "prior, or start from the posterior once the data have made it proper."
        )
    model, rng = belief.model, RandomState(seed)
    if is_polya(belief):
        return _polya_fans(belief.marginal(j), rng)
    size = FULL_SIZE if is_closed_form(belief) else SMALL_SIZE
    theta, draws = iid_draws(belief, *size, rng)
    by_urn = urn_draws(belief, *size, rng)
    urn, iid = (model.best_fit(_running(model, x))[..., j] for x in (by_urn, draws))
    return Fans(urn, iid, theta[:, j], belief.marginal(j))


@quiet
def typical_runs(runs: Array, count: int) -> Indices:
    """Runs spread evenly by where they end, as a random handful would often mislead.

    Each stands for those that end near it, and swings about as much as most of them do.
    """
    swings = np.std(np.nan_to_num(runs), axis=0)
    chosen = []
    for alike in np.array_split(np.argsort(runs[-1], axis=0, kind="stable"), count):
        by_swing = np.argsort(np.take_along_axis(swings, alike, 0), axis=0, kind="stable")
        chosen.append(np.take_along_axis(alike, by_swing, 0)[len(alike) // 2])
    return np.array(chosen)


def middle(estimates: Array) -> tuple[Array, Array]:
    """The ends of the middle 80% of some runs, which go down the first axis."""
    in_order, tenth = np.sort(estimates, axis=0), len(estimates) // 10
    return in_order[tenth], in_order[-1 - tenth]


def shares_between(edges: Array, limit: Marginal, *estimates: Array) -> list[Array]:
    """Each bin's probability in the limit, then its share of each of these sets of runs.

    Edges and runs go down the first axis, and frames along the second.
    """
    # The nudge keeps a value that lies on an edge from falling either way by rounding.
    nudge = 1e-9 * np.ptp(edges, axis=0)
    cuts = edges - nudge
    cuts[-1] += 2 * nudge
    below = [limit.cdf(cuts), *((runs <= cuts[:, None]).mean(axis=1) for runs in estimates)]
    return [np.diff(shares, axis=0) for shares in below]
