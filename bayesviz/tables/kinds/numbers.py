"""Measurements and waits in a table."""

from dataclasses import replace

from .. import words
from ..grid import Cells
from ..rows import Rows
from ..sifting import Profiles, amounts, first_of, without_ids
from ..table import Reading
from .base import Reader

_VALUE_WORDS = words.VALUE_NAMES - {"x"}


class NumberReader(Reader):
    kindred = "counts"
    summaries = (("n", "mean", "sd"), ("estimate", "se"), ("n", "mean"))

    def leads(self, columns: Profiles) -> Profiles:
        numbers = [column for column in without_ids(columns, _VALUE_WORDS) if column.is_numbers]
        numbers = amounts(first_of((c for c in numbers if not c.is_just("n")), numbers))
        return sorted(numbers, key=lambda column: (column.is_codes, column.is_rising))

    def read(self, reading: Reading, rows: Rows, cells: Cells, success: str | None) -> Reading:
        return replace(reading, values=rows.read(cells))
