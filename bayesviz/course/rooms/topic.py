"""What a room is about, and the priors that its students can choose from."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Self
from zlib import crc32

import numpy as np
from msgspec import Meta, Struct

from bayesviz.caching import kept, pickled_size
from bayesviz.charts.axis import Axis
from bayesviz.charts.extents import axis_over, parameter_support, window
from bayesviz.scenario import Scenario, links
from bayesviz.scenario.data import NO_DATA
from bayesviz.scenario.entry import with_observations
from bayesviz.scenario.scenario import build_model
from bayesviz.stats.beliefs import Belief, Conjugate
from bayesviz.stats.core.quantity import REAL
from bayesviz.stats.core.summary import RowError, Summary
from bayesviz.stats.models import Model, WrittenModel
from bayesviz.stats.numerics import Array, quiet
from bayesviz.text.numbers import exact
from bayesviz.text.story import Words

MOST_OBSERVATIONS = 1000
# A dragged prior's stops, and a drawn one's heights, which run from 0 to `TOP`.
MEANS, STRENGTHS, KNOTS, TOP = 49, 14, 33, 100
# Where an observation came from, if not from the student with that number.
CALLED, SUPPLIED = -1, -2
# A setting's words, and the curves that its phones are offered.
SETTING_BYTES = 100_000
_ROUND = np.array([float(f"{x}e{k}") for k in range(-60, 60) for x in (1, 1.5, 2, 3, 5, 7)])

Height = Annotated[int, Meta(ge=0, le=TOP)]


class DraggedPrior(Struct, frozen=True, tag="dragged"):
    """A conjugate prior, by its place among the means and strengths on offer."""

    mean: Annotated[int, Meta(ge=0, lt=MEANS)]
    strength: Annotated[int, Meta(ge=0, lt=STRENGTHS)]


class DrawnPrior(Struct, frozen=True, tag="drawn"):
    heights: Annotated[tuple[Height, ...], Meta(min_length=KNOTS, max_length=KNOTS)]

    def __post_init__(self) -> None:
        if not any(self.heights):
            raise ValueError("Draw a curve first.")


Prior = DraggedPrior | DrawnPrior


class Observation(Struct, frozen=True, array_like=True):
    value: float
    size: float = 1
    by: int = CALLED
    # For a student's, the room's round in which it was sent.
    round: int = 0


Observations = Annotated[tuple[Observation, ...], Meta(max_length=MOST_OBSERVATIONS)]


class Topic(Struct, frozen=True, cache_hash=True):
    model: str
    constants: Annotated[tuple[tuple[str, float], ...], Meta(max_length=4)]
    nouns: Annotated[tuple[tuple[str, str], ...], Meta(max_length=12)]
    # The range over which priors are given.
    low: float
    high: float
    # The scenario's own data, for the lecturer to bring out, and what is made up about them.
    supply: Observations = ()
    caveat: Annotated[str, Meta(max_length=200)] = ""

    @classmethod
    def of(cls, scenario: Scenario, consent: bool = False) -> Self:
        """Without consent, it holds nothing that came from an upload or was set since one."""
        _require_suitable(scenario.model)
        if scenario.from_upload and not consent:
            scenario = Scenario.from_spec(links.linked(links.Saved(scenario, "", {})))
        model, supply = scenario.model, tuple[Observation, ...]()
        with suppress(ValueError):
            supply = _observations(model, scenario.data.rows[:MOST_OBSERVATIONS], SUPPLIED)
        # The story itself tells how the data came out.
        nouns = tuple(pair for pair in scenario.nouns.items() if pair[0] != "story")
        constants = tuple((name, float(value)) for name, value in model.constants.items())
        return cls(model.id, constants, nouns, *_range(scenario), supply, scenario.data.order_note)


def _require_suitable(model: Model) -> None:
    # Students drag a conjugate prior, which a formula lacks.
    if isinstance(model, WrittenModel):
        raise ValueError("A room needs one of the built-in models, and this one is a formula.")
    if not model.conjugate:
        raise ValueError("A room needs a conjugate prior. Choose a built-in model to open one.")
    if len(model.parameters) > 1:
        raise ValueError(
            f"A room is for one unknown, and the {model.title} model has {len(model.parameters)}."
        )


def _range(scenario: Scenario) -> tuple[float, float]:
    support = parameter_support(scenario.model, 0)
    if support[1] == 1:
        return 0.0, 1.0
    weak = scenario.model.weak_prior(scenario.typical).marginal()
    others = [prior.belief.marginal() for prior in scenario.priors if prior.belief.proper]
    low, high = window([weak], others, support, zoom=1.5, tail=0.03)
    if support[0] < 0:
        # A range centred on the data would give them away, and a prior that nobody moved would win.
        spare, upward = (high - low) / 2, crc32(scenario.typical.tobytes()) % 2
        low, high = (low, high + spare) if upward else (low - spare, high)
    axis = axis_over("", (low, high), support)
    return float(axis.low), float(axis.high)


def _observations(model: Model, rows: Summary, by: int) -> tuple[Observation, ...]:
    values, sizes = model.kind.to_numbers(rows)
    sizes = np.ones(len(values)) if sizes is None else sizes
    return tuple(Observation(float(x), float(n), by) for x, n in zip(values, sizes, strict=True))


@dataclass(frozen=True, eq=False)
class RoomSetting:
    """A topic, checked and worked out."""

    model: Model
    words: Words
    axis: Axis
    means: Array
    strengths: Array

    @property
    def knots(self) -> Array:
        return self.axis.at(np.linspace(0, 1, KNOTS))

    @property
    def question(self) -> str:
        return f"What is {self.words.subject(0)}?"

    @property
    def open_minded(self) -> Conjugate:
        """The weakest prior on offer, in the middle of the range."""
        return self.dragged(MEANS // 2, 0)

    def dragged(self, mean: int | np.ndarray, strength: int | np.ndarray) -> Conjugate:
        return self.model.weak_prior().with_mean(0, self.means[mean], self.strengths[strength])

    def belief(self, prior: Prior) -> Belief:
        if isinstance(prior, DrawnPrior):
            return self.model.free_form(self.knots, prior.heights)
        return self.dragged(prior.mean, prior.strength)

    def rows(self, observations: Sequence[Observation]) -> Summary:
        sizes = np.array([seen.size for seen in observations])
        values = np.array([seen.value for seen in observations])
        try:
            return self.model.kind.from_numbers(values, None if np.all(sizes == 1) else sizes)
        except RowError as error:
            raise ValueError(f"That can't be added: {error.problem}.") from None

    def read(self, text: str) -> tuple[Observation, ...]:
        """Typed observations, as the sidebar would read them."""
        if not text.strip():
            raise ValueError("Type a value first.")
        typed = with_observations(Scenario.for_model(self.model, NO_DATA), text)
        return _observations(self.model, typed.data.rows, CALLED)


@kept(8, size=lambda key, _: pickled_size(key) + SETTING_BYTES)
@quiet
def setting_of(topic: Topic) -> RoomSetting:
    """Raises ValueError if the topic, which may come from a browser's copy, makes no sense."""
    model = build_model({"id": topic.model, "constants": dict(topic.constants)})
    _require_suitable(model)
    words, (first, last) = (
        Words.of(model, dict(topic.nouns)),
        map(float, parameter_support(model, 0)),
    )
    low, high = (REAL.check_one(end, "An end of the range") for end in (topic.low, topic.high))
    if not first <= low < high <= last or high - low < 1e-11 * abs(high):
        message = "The range must run from a lower value to a higher one."
        if low < first:
            message += f" It can't go below {exact(first)}."
        if high > last:
            message += f" It can't go above {exact(last)}."
        raise ValueError(message)
    axis = Axis(words.axis(0), low, high, within=(first, last))
    # The weakest prior on offer is about as wide as a flat one over the range.
    widths = model.weak_prior().with_mean(0, axis.at(0.5), _ROUND).marginal().std()
    weakest = int(np.argmax(widths <= 0.3 * (high - low)))
    if not 0 < weakest < len(_ROUND) - STRENGTHS:
        raise ValueError("This range is far too wide or too narrow for the model.")
    means = axis.at(np.arange(1, MEANS + 1) / (MEANS + 1))
    setting = RoomSetting(model, words, axis, means, _ROUND[weakest : weakest + STRENGTHS])
    setting.rows(topic.supply)
    return setting
