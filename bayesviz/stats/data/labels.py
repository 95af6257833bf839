"""Labels from a list of categories."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core.kind import UNLISTABLE, Kind, typed
from bayesviz.stats.core.quantity import SIZE, Domain, Quantity
from bayesviz.stats.core.summary import Summary, column, sized
from bayesviz.stats.data.dealing import deal_labels
from bayesviz.stats.data.names import checked_names, label_indices
from bayesviz.stats.numerics import Array, log_choose
from bayesviz.text.numbers import exact

MOST_CATEGORIES = 100


def later(counts: Array) -> Array:
    """For each category but the last, the sum of those after it."""
    return np.cumsum(counts[..., :0:-1], axis=-1)[..., ::-1]


def count_mark(names: Sequence[str]) -> str:
    """What stands between a label and its count. With numbers in the names, a space won't do."""
    return " × " if any(re.search(r"(^|\s)\d+$", name) for name in names) else " "


class Labels(Kind):
    """A row is one label, or the `counts` of every category."""

    name = "labels"
    picture = "bars"
    size_keyword = "counts"
    discrete = True

    def __init__(self, names: int | Sequence[object]) -> None:
        self.names = checked_names(names, "categories", 2, MOST_CATEGORIES)

    def _read(self, data: Any, sizes: Any) -> Summary:
        if sizes is None:
            return self._rows_at(self.as_numbers(data))
        if np.size(data):
            raise ValueError("Give labels or counts, not both.")
        counts = column(sizes, SIZE, "a count", width=len(self.names))
        return Summary.of(counts, weight=counts.sum(axis=-1), log_h=_log_coefficient(counts))

    def _rows_at(self, indices: Any) -> Summary:
        return Summary.of(np.eye(len(self.names)).take(indices, axis=0))

    @staticmethod
    def log_arrangement(data: Summary) -> Array:
        """The log probability of the rows, given their totals."""
        return data.log_h - _log_coefficient(data.total)

    def summary_fields(self, centre: Array, spread: Array) -> tuple[Quantity, ...]:
        return tuple(
            Quantity("counts", "y", name, SIZE, (0, 200), index=(i,))
            for i, name in enumerate(self.names)
        )

    def from_summary(self, values: dict[str, Any]) -> Summary:
        return self.read(counts=values["counts"]).pooled()

    def to_summary(self, data: Summary, centre: Array, spread: Array) -> dict[str, Any]:
        return {"counts": data.total}

    def deal(self, data: Summary, sizes: Array, rng: RandomState) -> Summary:
        return Summary.of(deal_labels(data.total, sizes, rng), weight=sizes, count=sizes)

    @property
    def choices(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.names)}

    @property
    def ticks(self) -> tuple[tuple[int, str], ...]:
        return tuple(enumerate(self.names))

    def is_tally(self, rows: Summary) -> bool:
        return bool(rows.weight.max() > 1)

    def as_rows(self, data: Summary) -> tuple[Any, Any]:
        return np.arange(len(self.names)), data.total

    def as_text(self, values: Array, sizes: Array | None, in_one_line: bool) -> str:
        cells = [self.names[int(index)] for index in values]
        if sizes is not None:
            mark = " × " if in_one_line else count_mark(self.names)
            cells = [cell + mark + typed(size) for cell, size in zip(cells, sizes, strict=True)]
        return ", ".join(cells)

    def as_data(self, totals: Array) -> Any:
        return np.array(self.names)[totals.argmax(axis=-1)]

    def as_numbers(self, values: Any) -> Any:
        return label_indices(values, self.names)

    def from_numbers(self, values: Any, sizes: Any = None) -> Summary:
        """A label is its category's index, and its size is how many there are."""
        indices = Domain(0, len(self.names) - 1, whole=True).check(values, "A label")
        if np.ndim(indices) != 1:
            raise ValueError("Each observation must be one label.")
        rows = self._rows_at(indices.astype(np.intp))
        if sizes is None:
            return rows
        counts = sized(indices, sizes, SIZE, "a count", "counts")
        return self._checked_size(Summary.of(rows.total * counts[:, None], weight=counts))

    def to_numbers(self, rows: Summary) -> tuple[Any, Array | None]:
        if np.any(np.count_nonzero(rows.total, axis=-1) > 1):
            raise ValueError(UNLISTABLE)
        return rows.total.argmax(axis=-1), None if np.all(rows.weight == 1) else rows.weight

    def stored(self, rows: Summary) -> Callable[[], Summary]:
        """Single labels take a byte each, in place of a number for every category."""
        if np.any(rows.weight != 1) or np.any(rows.count != 1):
            return super().stored(rows)
        indices = rows.total.argmax(axis=-1).astype(np.uint8)
        return lambda: self._rows_at(indices)

    def describe_row(self, total: Array, weight: float) -> str:
        pairs = zip(self.names, total, strict=True)
        seen = [name if n == 1 else f"{name} × {exact(n)}" for name, n in pairs if n]
        return ", ".join(seen) or "nothing"


def _log_coefficient(counts: Array) -> Array:
    """The log of the multinomial coefficient."""
    return np.sum(log_choose(counts[..., :-1] + later(counts), counts[..., :-1]), axis=-1)
