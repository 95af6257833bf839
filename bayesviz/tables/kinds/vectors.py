"""Observations that take several columns: any few measurements, or a pair (x, y)."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from bayesviz.text.story import suggested_axes

from ..grid import Cells
from ..records import Columns
from ..rows import Rows
from ..sifting import Profiles, varied, without_ids
from ..table import Reading, Table
from .base import Reader

_MOST_COORDINATES = 4


class _RowReader(Reader):
    def leads(self, columns: Profiles) -> Profiles:
        return [column for column in columns if column.is_numbers]

    def _likeliest(self, columns: Profiles, width: int) -> list[str]:
        numbers = self.leads(columns)
        tiers = [
            [column for column in numbers if column.is_just("x", "y", "z")],
            varied(without_ids(numbers)),
            without_ids(numbers),
            # A year or a day may well be x.
            numbers,
            sorted(columns, key=lambda c: not any(x[:1].isdigit() for x in c.labels))[:width],
        ]
        return [c.name for c in next((tier for tier in tiers if len(tier) >= width), tiers[-1])]

    def read(self, reading: Reading, rows: Rows, cells: Cells, success: str | None) -> Reading:
        coordinates = [rows.read(rows.cells(name)) for name in reading.columns.values or ()]
        return replace(reading, values=np.column_stack(coordinates))


class VectorReader(_RowReader):
    def shape(self, width: int) -> tuple[int, ...]:
        return (width,)

    def together(self, columns: Profiles, width: int) -> list[Columns]:
        names = self._likeliest(columns, width)
        readings = _each_choice(names, width)
        if width < len(names) <= _MOST_COORDINATES:
            readings.insert(1, Columns(tuple(names)))
        return readings

    def names(
        self, table: Table, reading: Reading, own: Sequence[str], adopt: bool
    ) -> list[str] | None:
        columns = list(reading.columns.values or ())
        return columns if table.options.header or len(columns) != len(own) else None


class PairReader(_RowReader):
    slots = ("x", "y")

    def shape(self, width: int) -> tuple[int, ...]:
        return (2,)

    def together(self, columns: Profiles, width: int) -> list[Columns]:
        names = self._likeliest(columns, 2)
        is_reversed = [name.casefold() for name in names] == ["y", "x"]
        return _each_choice(names[::-1] if is_reversed else names, 2)

    def nouns(self, table: Table, reading: Reading, sized: bool) -> dict[str, str]:
        named = [name * (name not in table.unnamed) for name in reading.columns.values or ()]
        return suggested_axes(*named) if len(named) == 2 and table.options.header else {}


def _each_choice(names: list[str], width: int) -> list[Columns]:
    choices = combinations(names[:_MOST_COORDINATES], width)
    return [Columns(some) for some in choices] or [Columns(tuple(names))]
