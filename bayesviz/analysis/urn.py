"""Two ways to generate an exchangeable sequence, each run many times at once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from typing import Any

import numpy as np
from numpy.random import RandomState

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.cost import is_closed_form
from bayesviz.stats.beliefs import Belief, Conjugate, Points
from bayesviz.stats.core.contract import SamplingModel
from bayesviz.stats.core.quantity import LARGEST_VALUE
from bayesviz.stats.core.random_draws import BatchDraws
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import (
    BetaDistribution,
    GammaDistribution,
    InverseGammaDistribution,
    Marginal,
)
from bayesviz.stats.models import Normal
from bayesviz.stats.numerics import Array, Indices, Numbers, ahead, quiet, remembered
from bayesviz.stats.priors import NormalInverseWishart

DRAWS = 24
# A belief that has no closed form gets fewer runs.
RUNS, FEW_RUNS = 240, 40
STAND_IN_POINTS = 400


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


def _point(belief: Belief, shape: tuple[int, ...], rng: RandomState) -> Array:
    """A point for each run. NumPy's samplers are many times quicker than a quantile function."""
    if not isinstance(belief, Conjugate):
        return belief.draw_each(rng) if belief.batch_shape else belief.sample(shape[0], rng)
    last = len(belief.model.parameters) - 1
    match belief.marginal(last):
        case GammaDistribution(shape=a, rate=rate):
            values = rng.gamma(a, 1 / rate, shape)
        case InverseGammaDistribution(shape=a, scale=scale):
            values = scale / rng.gamma(a, size=shape)
        case BetaDistribution(alpha=a, beta=b):
            values = rng.beta(a, b, shape)
        case other:
            values = other.ppf(rng.random_sample(shape))
    return belief.distribution.draw_given(last, values, rng)


def _urn(belief: Belief, shape: tuple[int, ...], rng: RandomState) -> Iterator[Array]:
    """Predict, draw, update, and repeat."""
    model = belief.model
    seen = Summary(*(np.zeros((*shape, *np.shape(part))) for part in model.nothing.parts))
    while True:
        # A predictive is an average of sampling distributions. To draw from it, pick one of them by
        # today's belief, use it once and forget it.
        drawn = _generate(model, _point(belief.absorb(seen), shape, rng), shape, rng)
        seen += _as_rows(model, drawn)
        yield drawn


@quiet
def urn_draws(belief: Belief, shape: tuple[int, ...], steps: int, rng: RandomState) -> Array:
    """Draws by the urn method. The axes are steps, then `shape` for the runs, then coordinates."""
    return np.stack([*islice(_urn(belief, shape, rng), steps)])


@quiet
def iid_draws(
    belief: Belief, shape: tuple[int, ...], steps: int, rng: RandomState
) -> tuple[Array, Array]:
    """One point for each run, and draws that are independent given it."""
    theta = _point(belief, shape, rng)
    return theta, _generate(belief.model, theta, (steps, *shape), rng)


def _estimates(model: SamplingModel, draws: Array, j: int) -> Array:
    """The best fit of parameter j after each draw."""
    so_far = accumulate(_as_rows(model, drawn) for drawn in draws)
    return np.stack([model.best_fit(seen)[..., j] for seen in so_far])


def _simulated_fans(belief: Belief, j: int, shape: tuple[int, ...], rng: RandomState) -> Fans:
    theta, draws = iid_draws(belief, shape, DRAWS, rng)
    by_urn = urn_draws(belief, shape, DRAWS, rng)
    urn, iid = (_estimates(belief.model, x, j) for x in (by_urn, draws))
    return Fans(urn, iid, theta[..., j], belief.marginal(j))


def _polya_fans(share: Any, shape: tuple[int, ...], rng: RandomState) -> Fans:
    """For a `share` that is Beta(α, β): an urn with α balls of its colour, and β of others."""
    theta = share.ppf(rng.random_sample(shape))
    iid = np.cumsum(rng.random_sample((DRAWS, *shape)) < theta, axis=0)
    urn, count = np.empty_like(iid), 0
    for drawn, uniforms in enumerate(rng.random_sample((DRAWS, *shape))):
        chance = (share.alpha + count) / (share.alpha + share.beta + drawn)
        urn[drawn] = count = count + (uniforms < chance)
    sizes = ahead(np.arange(1, DRAWS + 1), theta)
    return Fans(urn / sizes, iid / sizes, theta, share)


def _conjugate_fans(belief: Conjugate, j: int, seed: Numbers) -> Fans:
    """The belief, a known constant or the seed may be a batch."""
    model = belief.model
    known = (getattr(model, constant.name) for constant in model.constant_fields)
    batch = np.broadcast_shapes(belief.batch_shape, np.shape(seed), *map(np.shape, known))
    seeds = np.broadcast_to(seed, batch or 1).astype(int).tolist()
    shape, rng = (RUNS, len(seeds)), BatchDraws(seeds)
    if model.kind.choices:
        fans = _polya_fans(belief.marginal(j), shape, rng)
    elif isinstance(belief.distribution, NormalInverseWishart):
        # Only one coordinate is shown, and by itself it follows the normal model.
        own, index = belief.distribution.alone(j)
        fans = _simulated_fans(Conjugate(Normal(), own), index, shape, rng)
    else:
        fans = _simulated_fans(belief, j, shape, rng)
    if batch:
        return fans
    return Fans(fans.urn[..., 0], fans.iid[..., 0], fans.parameters[..., 0], fans.limit)


@remembered
def _other_fans(belief: Belief, j: int, seed: int) -> Fans:
    rng = RandomState(seed)
    if is_closed_form(belief):
        return _simulated_fans(belief, j, (RUNS,), rng)
    # Updating would need an integral after every draw. Many points drawn from the belief stand in
    # for it, and give each run just the same distribution.
    points = _require_within(belief.sample(STAND_IN_POINTS, rng), LARGEST_VALUE**2)
    stand_in = Points(belief.model, points, np.full(len(points), -np.log(len(points))))
    return replace(_simulated_fans(stand_in, j, (FEW_RUNS,), rng), limit=belief.marginal(j))


@quiet
def fan_out(belief: Belief, j: int, seed: Numbers) -> Fans:
    """Run both generators, and follow the best fit of parameter j along each run.

    Only a conjugate belief can be a batch, or take a batch of seeds.
    """
    if not np.all(belief.proper):
        raise NoAnswerError(
            "This distribution is improper, so nothing can be drawn from it. Choose a proper "
            "prior, or start from the posterior once the data have made it proper."
        )
    if isinstance(belief, Conjugate):
        return _conjugate_fans(belief, j, seed)
    return _other_fans(belief, j, int(seed))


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
