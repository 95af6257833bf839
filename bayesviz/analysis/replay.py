"""The posterior at each step of a series."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.cost import is_closed_form
from bayesviz.stats.beliefs import Belief, ImproperError
from bayesviz.stats.beliefs.quadrature import UnresolvedError
from bayesviz.stats.core.summary import Summary, stacked
from bayesviz.stats.dataset import Dataset
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.distributions.stacked import one_by_one
from bayesviz.stats.numerics import Array, Flags, Indices, Mask, Reading, ahead, stack

LEVEL = 0.95
# A long series is shown at this many steps if each of them is an integral.
COSTLY_STEPS = 25


@dataclass(frozen=True, eq=False)
class Replay:
    """Parameter j after each running summary.

    Steps go down the first axis. A second holds a slider's stops, if the prior or data have them.
    """

    prior: Belief
    running: Summary
    j: int

    @cached_property
    def proper(self) -> Mask:
        """Whether each step has a distribution. Once one has, all later ones do."""
        try:
            proper = self._are_proper() & (self.running.weight >= 0)
        except ValueError as error:
            raise NoAnswerError(str(error)) from None
        if not proper[-1].all():
            raise NoAnswerError(
                "The prior is improper, and these data aren't enough to make the posterior proper."
            )
        return proper

    def _are_proper(self) -> Flags:
        return self.prior.absorb(self.running).proper

    @property
    def first(self) -> Reading:
        """The first step that has a distribution."""
        return np.argmax(self.proper, axis=0)

    def belief_at(self, steps: int | Indices | slice) -> Belief:
        """The posterior at some steps. An improper step borrows the first proper one."""
        running = self.running
        if not self.proper.all():
            each = np.indices(self.proper.shape)
            running = running[(np.maximum(each[0], self.first), *each[1:])]
        return self.prior.absorb(running[steps])

    def at(self, steps: int | Indices | slice) -> Marginal:
        return self.belief_at(steps).marginal(self.j)

    @cached_property
    def distribution(self) -> Marginal:
        return self.at(slice(None))

    @cached_property
    def final(self) -> Marginal:
        return self.at(-1)

    @cached_property
    def median(self) -> Array:
        return np.where(self.proper, self.distribution.median(), np.nan)

    @cached_property
    def interval(self) -> tuple[Array, Array]:
        """The equal-tailed interval at each step, or nan while there is none."""
        low, high = self.distribution.ppf(ahead([(1 - LEVEL) / 2, (1 + LEVEL) / 2], self.proper))
        return np.where(self.proper, low, np.nan), np.where(self.proper, high, np.nan)


class _StepByStep(Replay):
    """For a written model whose steps can't share a grid. Each is integrated alone, and once."""

    @cached_property
    def _beliefs(self) -> list[Belief]:
        # Where the prior is a batch, every stop has the same rows.
        steps = self.running[:, 0] if self.prior.batch_shape else self.running
        return [self.prior.absorb(steps[i]) for i in range(len(steps))]

    def _are_proper(self) -> Flags:
        proper = [bool(np.all(belief.proper)) for belief in self._beliefs]
        # Under an improper prior, the first posteriors that can't be resolved are improper too.
        for step, belief in enumerate(self._beliefs[:-1]):
            try:
                belief.marginal(self.j)
                break
            except (ImproperError, UnresolvedError):
                proper[step] = bool(np.all(self.prior.proper))
        return ahead(proper, self.running.weight[0]).astype(bool)

    def at(self, steps: Any) -> Marginal:
        chosen = np.maximum(np.arange(len(self._beliefs)), np.max(self.first))[steps]
        if not np.ndim(chosen):
            return self._beliefs[chosen].marginal(self.j)
        return one_by_one(lambda place: self.at(chosen[place]), chosen.shape)

    def _by_step(self, read: Callable[[Marginal], Reading]) -> Array:
        values = (read(self.at(step)) for step in range(len(self._beliefs)))
        return np.where(self.proper, stack(self.running.weight[0], *values)[1:], np.nan)

    @cached_property
    def median(self) -> Array:
        return self._by_step(lambda one: one.median())

    @cached_property
    def interval(self) -> tuple[Array, Array]:
        low = self._by_step(lambda one: one.interval(LEVEL)[0])
        return low, self._by_step(lambda one: one.interval(LEVEL)[1])


def replay_of(prior: Belief, running: Summary, j: int) -> Replay:
    model = prior.model
    # With one unknown, all the steps can share a grid.
    if model.conjugate or (model.unknowns == 1 and not prior.batch_shape and prior.proper):
        return Replay(prior, running, j)
    return _StepByStep(prior, running, j)


@dataclass(frozen=True, eq=False)
class Playback:
    """A replay as frames: every step of one series, or the last step at each stop of a slider."""

    replay: Replay
    final: Marginal
    # The median at each step, in other orders of the same data.
    others: list[Array]
    # What each frame's step adds to the one before, or one summary if they all add the same.
    news: list[Summary]
    # For a player, how many rows each frame has seen. Otherwise None.
    seen: Indices | None = None

    @classmethod
    def whole(cls, prior: Belief, data: Dataset, j: int, orders: int = 0) -> "Playback":
        """Each step of the series, and the medians in as many other orders."""
        chosen = _shown_steps(prior, data)
        replay = replay_of(prior, data.running[chosen], j)
        others = [
            replay_of(prior, data.running_shuffled(seed)[chosen], j).median
            for seed in range(1, 1 + orders)
        ]
        seen = data.steps[chosen]
        return cls(
            replay,
            replay.final,
            others,
            [_added(data, *ends) for ends in pairwise([0, *seen])],
            seen,
        )

    @classmethod
    def ending(
        cls, prior: Belief, datasets: Sequence[Dataset], j: int, orders: int = 0
    ) -> "Playback":
        """The last step, and those that lead to it. The prior or the data may be a batch."""
        if all(data is datasets[0] for data in datasets):
            datasets = datasets[:1]
        shown = [_shown_steps(prior, data) for data in datasets]
        # A shorter series repeats its first step, so that all end together.
        size = max(2, *map(len, shown))
        padded = (np.pad(steps, (size - len(steps), 0)) for steps in shown)
        pairs = list(zip(datasets, padded, strict=True))
        stops = np.arange(len(datasets)).squeeze() + np.zeros(prior.batch_shape, np.intp)

        def replayed(seed: int) -> Replay:
            each = [(d.running_shuffled(seed) if seed else d.running)[at] for d, at in pairs]
            return replay_of(prior, stacked(each, axis=1)[:, stops], j)

        replay, others = replayed(0), [replayed(seed).median for seed in range(1, 1 + orders)]
        news = [_added(data, *data.steps[at[-2:]]) for data, at in pairs]
        return cls(replay, replay.final, others, news)

    def skips_steps(self, data: Dataset) -> bool:
        """Whether the player leaves some rows of these data without a step of their own."""
        return len(_shown_steps(self.replay.prior, data)) <= len(data.rows)

    @property
    def playing(self) -> bool:
        return self.seen is not None

    @property
    def frames(self) -> int:
        """How many steps a player takes."""
        return len(self.news) if self.playing else 1

    @property
    def now(self) -> int | slice:
        """Picks each frame's step from an array by step."""
        return slice(None) if self.playing else -1

    @property
    def before(self) -> int | Indices:
        """Picks the step before each frame's."""
        return np.maximum(np.arange(len(self.news)) - 1, 0) if self.playing else -2

    @property
    def posterior(self) -> Marginal:
        """Each frame's distribution."""
        return self.replay.distribution if self.playing else self.final

    @property
    def so_far(self) -> list[Summary]:
        """All that each frame has seen."""
        running = self.replay.running[self.now]
        return [running[i] for i in range(len(running))] if np.ndim(running.count) else [running]

    @property
    def widening(self) -> Reading:
        """1 where a frame's step widened the interval, -1 where it narrowed it, or else 0."""
        low, high = self.replay.interval
        width, earlier = (high - low)[self.now], (high - low)[self.before]
        # A change that a simulation's noise could have made doesn't count.
        noise = 1e-6 + 10 * self.posterior.error
        return 1 * (width > earlier * (1 + noise)) - (width < earlier * (1 - noise))


def _shown_steps(prior: Belief, data: Dataset) -> Indices:
    count = len(data.steps) if is_closed_form(prior) else min(len(data.steps), COSTLY_STEPS)
    return np.linspace(0, len(data.steps) - 1, count).round().astype(np.intp)


def _added(data: Dataset, start: int, stop: int) -> Summary:
    return data.rows[start] if stop == start + 1 else data.rows[start:stop].pooled()
