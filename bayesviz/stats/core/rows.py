"""Data for a likelihood that has no sufficient statistics, so that every row must be kept."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from bayesviz.stats.core.summary import Summary
from bayesviz.stats.errors import NoAnswerError
from bayesviz.stats.numerics import Array, Indices, Numbers, floats

# How a true value can relate to the number recorded for it, and the code that stands for each.
CENSORING = {"<": -2, "<=": -1, "": 0, ">=": 1, ">": 2}
# Results can take megabytes each, so only the latest few are kept with the rows.
MOST_KEPT = 6

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class KeptRows(Summary):
    """Rows `start` up to `stop` of a table, each counted `power` times.

    A batch shares one table, so the steps of a series cost no more memory than its last. The
    table has the model's columns, the observed one first, and then that column's censoring code.
    """

    table: Array
    # How many times each row of the table counts.
    times: Array
    start: Indices
    stop: Indices
    power: Array

    @classmethod
    def each_of(cls, table: Array) -> "KeptRows":
        """A batch with one member for each row."""
        places = np.arange(len(table))
        return cls._spanning(table, np.ones(len(table)), places, places + 1, 1.0)

    @classmethod
    def _spanning(cls, table: Array, times: Array, start: Any, stop: Any, power: Any) -> "KeptRows":
        start, stop, power = np.broadcast_arrays(start, stop, floats(power))
        weighted = np.column_stack([times, table * times[:, None]])
        running = np.vstack([np.zeros(weighted.shape[1]), np.cumsum(weighted, axis=0)])
        sums = running[stop] - running[start]
        # A single row is read from the table, because a difference of sums would round it.
        single = stop - start == 1
        sums[single] = weighted[start[single]]
        sums *= power[..., None]
        weight = sums[..., 0]
        summary = Summary.of(sums[..., 1:], weight=weight, count=weight)
        parts: Any = (*summary.parts, table, times, start[()], stop[()], power[()])
        return cls(*parts)

    def __getitem__(self, index: Any) -> "KeptRows":
        spans = (self.start[index], self.stop[index], self.power[index])
        parts: Any = (*super().__getitem__(index).parts, self.table, self.times, *spans)
        return KeptRows(*parts)

    def _in_order(self) -> tuple[Array, Array]:
        """The rows of every member, one member after another, and how many times each counts."""
        start, lengths = np.ravel(self.start), np.ravel(self.stop - self.start)
        first = np.cumsum(lengths) - lengths
        places = np.repeat(start - first, lengths) + np.arange(lengths.sum())
        return self.table[places], self.times[places] * np.repeat(np.ravel(self.power), lengths)

    @property
    def listed(self) -> Array:
        """The rows themselves."""
        return self._in_order()[0]

    def running(self) -> "KeptRows":
        stops = np.append(0, np.cumsum(self.stop - self.start))
        return self._spanning(*self._in_order(), 0, stops, 1.0)

    def pooled(self) -> "KeptRows":
        table, times = self._in_order()
        return self._spanning(table, times, 0, len(table), 1.0)

    def __add__(self, other: Summary) -> "KeptRows":
        assert isinstance(other, KeptRows)
        if np.ndim(self.weight):
            raise ValueError("Data can be added to one posterior, not to a path of them.")
        if not self.weight:
            return other
        table, times = self._in_order()
        members = [other[place] for place in np.ndindex(np.shape(other.weight))]
        if np.all(other.start == 0) and np.all(other.power == 1):
            tables, counts = np.vstack([table, other.table]), np.append(times, other.times)
            return self._spanning(tables, counts, 0, len(table) + other.stop, 1.0)
        sums = [self + member.pooled() for member in members]
        return self.stacked(sums)[np.arange(len(sums)).reshape(np.shape(other.weight))]

    def scaled(self, factor: Numbers) -> "KeptRows":
        return self._spanning(self.table, self.times, self.start, self.stop, self.power * factor)

    @classmethod
    def stacked(cls, summaries: Sequence[Any], axis: int = 0) -> "KeptRows":
        """The summaries as one batch. Their tables are joined, each one once."""
        sources = {id(rows.table): rows for rows in summaries}
        ends = np.cumsum([len(rows.table) for rows in sources.values()])
        offset = dict(zip(sources, [0, *ends], strict=False))
        return cls._spanning(
            np.vstack([rows.table for rows in sources.values()]),
            np.concatenate([rows.times for rows in sources.values()]),
            np.stack([rows.start + offset[id(rows.table)] for rows in summaries], axis),
            np.stack([rows.stop + offset[id(rows.table)] for rows in summaries], axis),
            np.stack([rows.power for rows in summaries], axis),
        )

    @cached_property
    def distinct(self) -> tuple[Array, Array]:
        """Each different row, and how often each member of the flattened batch counts it."""
        first, last = np.min(self.start), np.max(self.stop)
        rows, which = np.unique(self.table[first:last], axis=0, return_inverse=True)
        counts = np.zeros((np.size(self.weight), len(rows)))
        spans = zip(np.ravel(self.start), np.ravel(self.stop), np.ravel(self.power), strict=True)
        for member, (start, stop, power) in enumerate(spans):
            chosen = which.ravel()[start - first : stop - first]
            counts[member] = power * np.bincount(chosen, self.times[start:stop], len(rows))
        return rows, counts

    def kept(self, key: Hashable, work: Callable[[], T]) -> T:
        """What `work` makes of these rows, which is worked out once for each key."""
        results = vars(self).get("_results", {})
        result = results[key] if key in results else work()
        # The dict is replaced, never changed, because visitors share the shipped data.
        others = [item for item in vars(self).get("_results", {}).items() if item[0] != key]
        vars(self)["_results"] = dict([*others[1 - MOST_KEPT :], (key, result)])
        return result


def censored_count(data: Summary) -> int:
    """How many of the rows are known only to lie beyond a bound."""
    return int(np.count_nonzero(data.listed[:, -1])) if isinstance(data, KeptRows) else 0


def require_uncensored(data: Summary) -> None:
    if censored_count(data):
        raise NoAnswerError(
            "This compares the real values with predicted ones, and some of the real values are "
            "censored, so they aren't known."
        )
