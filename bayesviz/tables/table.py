"""The stages of reading: a Source of cells, then a Table of named columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from .column_types import ColumnType, type_of
from .grid import Cells, Grid
from .labels import unify
from .records import Options

HEADER = "the header"


@dataclass(frozen=True, eq=False)
class Source:
    """A file or text split into cells, with the sheet, separator and decimal mark that it took."""

    grid: Grid
    options: Options
    sheets: tuple[str, ...] = ()
    hidden_rows: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    hidden_columns: frozenset[int] = frozenset()

    # The typed grammar names the columns itself, so that every row of the grid is data.
    names: tuple[str, ...] | None = None
    # Whether the text's form already says what each column is for.
    is_form: bool = False
    # Whether a line holds several observations, so that its first and last are nothing special.
    is_list: bool = False
    # The person's own words, by role: a list's title, or the heads and flips of a sentence.
    words: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class LeftOutRows:
    """Why rows of a grid are not data."""

    grid: Grid
    # Each row's place among the reasons. The first, no reason, marks data.
    codes: np.ndarray
    reasons: tuple[str, ...] = ("",)

    def add(self, where: np.ndarray | Sequence[int], reason: str) -> None:
        """Give the reason to those of these rows, by place or by mask, that have none yet."""
        places = np.arange(len(self.codes))[where]
        if len(places := places[self.codes[places] == 0]):
            if reason not in self.reasons:
                self.reasons += (reason,)
            self.codes[places] = self.reasons.index(reason)

    def data(self) -> np.ndarray:
        """The places of the rows that remain."""
        return np.flatnonzero(self.codes == 0)

    def having(self, *reasons: str) -> np.ndarray:
        """Which rows have one of these reasons."""
        return np.isin(self.reasons, reasons)[self.codes]

    def by_reason(self) -> dict[str, np.ndarray]:
        """The numbers of the rows left out for each reason. The header is not among them."""
        reasons = [reason for reason in self.reasons if reason not in ("", HEADER)]
        return {reason: self.grid.numbers[self.having(reason)] for reason in reasons}


@dataclass(frozen=True, eq=False)
class DataTable:
    """A source's named columns, the rows that are data, and the options that were used."""

    source: Source
    # Each column's place in the grid.
    names: dict[str, int]
    left_out: LeftOutRows
    options: Options
    # The columns whose names the source doesn't give.
    unnamed: frozenset[str] = frozenset()

    @property
    def grid(self) -> Grid:
        return self.source.grid

    @property
    def decimal(self) -> str:
        return self.options.decimal or "."

    def cells(self, name: str) -> Cells:
        """A column, with a cell for every row of the grid."""
        return self.grid.columns[self.names[name]]

    def missing(self, name: str) -> np.ndarray:
        """Which rows of the grid have no value in this column."""
        return self.cells(name).missing(self.options.not_missing or ())

    def filled(self, name: str) -> Cells:
        """The cells of a column that are data and hold a value."""
        return self.cells(name)[self.left_out.having("") & ~self.missing(name)]

    def labels(self, name: str, most: int) -> tuple[str, ...]:
        """A column's first distinct labels."""
        texts, _ = self.filled(name).distinct()
        return tuple(dict.fromkeys(unify(texts[: 2 * most])))[:most]

    @cached_property
    def types(self) -> dict[str, ColumnType]:
        """What most cells of each column hold."""
        types = {name: type_of(self.filled(name), self.decimal) for name in self.names}
        for at, name in enumerate(self.names):
            # R and pandas write row names as a first column without a header.
            is_index = at == 0 and self.options.header and name in self.unnamed
            is_whole = types[name] in (ColumnType.WHOLE, ColumnType.COUNTER, ColumnType.BINARY)
            if (is_index or name.casefold() == "id") and is_whole and len(self.names) > 1:
                cells = self.filled(name)
                if cells.count_distinct() == len(cells):
                    types[name] = ColumnType.ROW_NUMBERS
        return types

    @property
    def frame(self) -> pd.DataFrame:
        """The data, indexed by their 1-based rows. Columns of numbers are numbers."""
        data = self.left_out.data()
        columns = {name: _series(self.cells(name)[data], self.decimal) for name in self.names}
        index = pd.Index(self.grid.numbers[data], dtype="int64", name="row")
        return pd.DataFrame(columns, index=range(len(data))).set_axis(index)


def _series(cells: Cells, decimal: str) -> pd.Series:
    values = cells.numbers(decimal)
    # Strings such as 0110 would lose digits as numbers.
    are_flips = cells.matching("^[01]*$").all() and cells.matching("^0.|.{16}").any()
    if are_flips or np.any(np.isnan(values) & ~cells.missing()):
        return pd.Series([cell or None for cell in cells.tolist()], dtype="str")
    is_whole = np.all((values == values.round()) & (abs(values) < 2**53))
    return pd.Series(values.astype("int64") if is_whole else values)
