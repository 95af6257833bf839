"""Two ways to generate an exchangeable sequence, each run many times at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, islice

import numpy as np
from numpy.random import RandomState

from bayesviz.beliefs import Belief, Conjugate, Mixture, Points, Restricted
from bayesviz.core.declarations import Hyper
from bayesviz.core.mathematics import Mathematics
from bayesviz.core.quantity import LARGEST_VALUE
from bayesviz.core.summary import Summary
from bayesviz.families import matrices
from bayesviz.lessons import NoAnswerError
from bayesviz.lessons.budget import Budget
from bayesviz.lessons.gibbs import pick
from bayesviz.marginals import NegativeBinomial
from bayesviz.numerics import Floats, quiet, stack

# Runs and draws. A belief that needs numerical integration at each draw gets fewer.
FULL_SIZE, SMALL_SIZE = (240, 36), (30, 30)
CPU_SECONDS, FEWEST_DRAWS = 0.7, 6
# Counts are exact as floats up to about here.
LARGEST_COUNT = 1e14


@dataclass(frozen=True)
class Fans:
    """Estimates of one parameter: a row for each draw so far, and a column for each run."""

    urn: Floats
    iid: Floats
    # The value that each i.i.d. run drew at its start.
    parameters: Floats
    # Whether the estimate is simply the mean of the draws.
    is_mean: bool


def _require_within(values: Floats, limit: float) -> None:
    if not np.all(abs(values) <= limit):
        raise NoAnswerError(
            "This belief spreads so widely that some of its draws are too large to compute with. "
            "Choose a firmer prior, or start from the posterior."
        )


def _as_rows(model: Mathematics, totals: Floats) -> Summary:
    """Single observations, as summaries."""
    _require_within(totals, LARGEST_COUNT if model.data_kind == "counts" else LARGEST_VALUE)
    return Summary.of(totals, scatter=np.zeros_like(model.nothing.scatter))


def _multivariate_t(h: Hyper, rng: RandomState) -> Floats:
    runs, d = h["mean"].shape
    noise = (matrices.root(h["scale"]) @ rng.standard_normal((runs, d, 1)))[..., 0]
    stretch = np.sqrt((1 + 1 / h["kappa"]) / rng.chisquare(h["df"] - d + 1))
    return h["mean"] + noise * stretch[:, None]


def draw_next(belief: Belief, runs: int, rng: RandomState) -> Floats:
    """One observation from the one-step predictive of each belief in a batch."""
    model, ones = belief.model, np.ones(runs)
    if isinstance(belief, Conjugate):
        if model.data_kind in ("successes", "labels"):
            chances = (model.predictive(belief.h, 1, k).mean() for k in range(len(model.outcomes)))
            return model.generate(stack(*chances, axis=-1), ones, rng)
        if model.data_kind == "vectors":
            return _multivariate_t(belief.h, rng)
        law = belief.forecast(1, 0)
        # Searching for a count's quantile is ten times slower than drawing it.
        if isinstance(law, NegativeBinomial) and np.all(
            (law.shape + 99) / law.rate < LARGEST_COUNT
        ):
            return rng.poisson(rng.gamma(law.shape) / law.rate)[:, None].astype(float)
        return law.ppf(rng.random_sample(runs))[:, None]
    if isinstance(belief, Mixture):
        offers = np.stack([draw_next(part, runs, rng) for part in belief.parts])
        return offers[pick(belief.weights, rng.random_sample(runs)), np.arange(runs)]
    # The other predictives are averages of sampling laws. To draw from an average, pick one of
    # its laws by today's weights, use it once and forget it.
    if isinstance(belief, Points):
        theta = belief.theta[pick(belief.weights, rng.random_sample(runs))]
    elif isinstance(belief, Restricted):
        values = belief.marginal(belief.j).ppf(rng.random_sample(runs))
        _require_within(values, LARGEST_VALUE**2)
        each = ({name: x[run] for name, x in belief.whole.h.items()} for run in range(runs))
        theta = np.concatenate(
            [model.draw(h, belief.j, values[[run]], rng) for run, h in enumerate(each)]
        )
    else:
        theta = belief.marginal().ppf(rng.random_sample(runs))[:, None]
    return model.generate(theta, ones, rng)


def _urn(belief: Belief, runs: int, rng: RandomState) -> Iterator[Floats]:
    """Predict, draw, update, and repeat."""
    model = belief.model
    seen = Summary(*(np.zeros((runs, *np.shape(part))) for part in model.nothing.parts))
    while True:
        drawn = draw_next(belief.absorb(seen), runs, rng)
        seen += _as_rows(model, drawn)
        yield drawn


@quiet
def urn_draws(belief: Belief, runs: int, steps: int, rng: RandomState) -> Floats:
    """As many of these steps as time allows. The axes are steps, runs and coordinates."""
    draws = islice(_urn(belief, runs, rng), steps)
    return np.stack([*Budget(CPU_SECONDS).within(draws, least=FEWEST_DRAWS)])


@quiet
def iid_draws(belief: Belief, runs: int, steps: int, rng: RandomState) -> tuple[Floats, Floats]:
    """One point for each run, and draws that are independent given it."""
    theta = belief.sample(runs, rng)
    _require_within(theta, LARGEST_VALUE**2)
    return theta, belief.model.generate(theta, np.ones((steps, runs)), rng)


def _running(model: Mathematics, draws: Floats) -> Summary:
    rows = _as_rows(model, draws)
    so_far = list(accumulate(rows[step] for step in range(len(rows))))
    return Summary(*map(np.stack, zip(*(s.parts for s in so_far), strict=True)))


def _closed_form(belief: Belief) -> bool:
    if isinstance(belief, Mixture):
        return all(map(_closed_form, belief.parts))
    return isinstance(belief, Conjugate) or (isinstance(belief, Points) and len(belief.theta) <= 20)


@quiet
def fan_out(belief: Belief, j: int, seed: int) -> Fans:
    """Run both generators, and follow the best fit of parameter j along each run."""
    model, rng = belief.model, RandomState(seed)
    size = FULL_SIZE if _closed_form(belief) else SMALL_SIZE
    theta, draws = iid_draws(belief, *size, rng)
    urn = _running(model, urn_draws(belief, *size, rng))
    iid = _running(model, draws[: len(urn)])
    fits = [model.best_fit(s)[..., j] for s in (urn, iid)]
    is_mean = j < iid.mean.shape[-1] and np.array_equal(fits[1], iid.mean[..., j])
    return Fans(fits[0], fits[1], theta[:, j], bool(is_mean))


# Shared by all visitors, so it is for the shipped examples' priors only.
example_fan_out = lru_cache(maxsize=32)(fan_out)
