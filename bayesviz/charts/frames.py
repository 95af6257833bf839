"""Values that differ from frame to frame: over a slider's stops, or a player's steps."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from bayesviz.scenario import Scenario
from bayesviz.scenario.stops import Stops
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array, Numbers
from bayesviz.text.numbers import bracketed, moment, number, quantile_text, roughly


@dataclass(frozen=True, init=False)
class Frames:
    """One value for each frame."""

    values: tuple[Any, ...]

    def __init__(self, values: Iterable[Any]) -> None:
        object.__setattr__(self, "values", tuple(values))


Words: TypeAlias = str | Frames


def each(work: Callable[..., Any], *arguments: Any) -> Any:
    """`work(*arguments)`, or its `Frames` if any argument is `Frames`, `Stops` or a 1-D array."""
    columns = [_by_frame(argument) for argument in arguments]
    size = max((len(column) for column in columns if column is not None), default=0)
    if not size:
        return work(*arguments)
    filled = (c or [argument] * size for c, argument in zip(columns, arguments, strict=True))
    return Frames(work(*row) for row in zip(*filled, strict=True))


def _by_frame(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.ndim == 1:
        return value.tolist()
    if isinstance(value, Stops):
        return value.scenarios
    return value.values if isinstance(value, Frames) else None


def scenarios(now: Scenario) -> tuple[Scenario, ...]:
    """Each frame's own scenario."""
    return now.scenarios if isinstance(now, Stops) else (now,)


def at_frame(value: Any, frame: int) -> Any:
    """One frame's value. Past the end, it is the last."""
    if isinstance(value, Frames):
        return value.values[min(frame, len(value.values) - 1)]
    return value


def one_row(value: Any) -> Any:
    """A value for each frame, as a table's column of one row."""
    if isinstance(value, Frames):
        return np.array([value.values])
    return np.asarray(value)[None] if np.ndim(value) else value


def padded(columns: Sequence[Any]) -> Array:
    """One column a frame, filled out with nan. A single frame needs no second axis."""
    table = np.full((max(1, *map(len, columns)), len(columns)), np.nan)
    for frame, column in enumerate(columns):
        table[: len(column), frame] = column
    return table if len(columns) > 1 else table[:, 0]


def spread(distribution: Marginal) -> Numbers:
    """About one standard deviation, which every distribution has."""
    low, high = distribution.extent(0.16)
    return (high - low) / 2


def moment_words(distribution: Marginal, name: str) -> Words:
    """`numbers.moment` for each frame."""
    if not distribution.batch.ndim:
        return moment(distribution, name)
    value = getattr(distribution, name)()
    if distribution.simulated or (distribution.error and np.all(np.isfinite(value))):
        if name == "mean":
            return each(
                roughly, value, 2 * distribution.error * spread(distribution), spread(distribution)
            )
        return each(roughly, value, 5 * distribution.error * value)
    return each(number, value, spread(distribution) if name == "mean" else None)


def quantile_words(distribution: Marginal, x: Numbers, scale: Numbers) -> Words:
    """`numbers.quantile_text` for each frame."""
    if not distribution.batch.ndim:
        return each(quantile_text, distribution, x, scale)
    if distribution.error:
        low, high = (
            distribution.ppf(np.clip(distribution.cdf(x) + way * distribution.error, 0, 1))
            for way in (-1, 1)
        )
        return each(roughly, x, np.maximum(x - low, high - x), np.minimum(scale, np.abs(x)))
    return each(quantile_text, _Ends.of(distribution), x, scale)


def interval_words(distribution: Marginal, level: Numbers = 0.95) -> Words:
    """`numbers.interval_text` for each frame."""
    low, high = distribution.interval(level)
    return each(
        bracketed, *(quantile_words(distribution, x, (high - low) / 4) for x in (low, high))
    )


@dataclass(frozen=True)
class _Ends:
    """What the wording of a quantile asks of one distribution in a batch."""

    counts: bool
    support: tuple[float, float]
    masses: tuple[float, float]
    error = 0.0

    @classmethod
    def of(cls, distribution: Marginal) -> Any:
        def one(low: float, high: float, *masses: float) -> "_Ends":
            return cls(distribution.counts, (low, high), (masses[0], masses[1]))

        return each(one, *distribution.support, distribution.pmf(0.0), distribution.pmf(1.0))

    def pmf(self, end: int) -> float:
        return self.masses[end]
