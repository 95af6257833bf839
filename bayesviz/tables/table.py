"""The stages of reading: a Source of cells, a Table of named columns, and a Reading."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .grid import Cells, Grid
from .labels import unify
from .profiles import Profile, profile
from .records import Columns, Options
from .words import bookkeeping

HEADER, BLANK = "the header", "a blank row"


@dataclass(frozen=True, eq=False)
class Source:
    """A file or text split into cells, with the sheet, separator and decimal mark that it took."""

    grid: Grid
    options: Options
    typed: bool = False
    # Whether the text was a run of values, so that every cell is data.
    is_run: bool = False
    sheets: tuple[str, ...] = ()
    # The names of its columns, if it was typed a line a group. The group comes first.
    names: tuple[str, ...] = ()
    hidden_rows: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    hidden_columns: frozenset[int] = frozenset()


@dataclass(frozen=True)
class LeftOut:
    row: int
    text: str
    reason: str


class LeftOutRows(Sequence[LeftOut]):
    """Why rows of a grid are not data. There may be very many, so each is made when asked for."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        # Each row's place among the reasons. The first, no reason, marks data.
        self.codes = np.zeros(len(grid), np.uint8)
        self.reasons = [""]
        self.blanks = np.empty(0, np.int32)

    def copy(self) -> "LeftOutRows":
        twin = LeftOutRows(self.grid)
        twin.codes, twin.reasons, twin.blanks = self.codes.copy(), self.reasons.copy(), self.blanks
        return twin

    def add(self, places: np.ndarray | Sequence[int], reason: str) -> None:
        """Give the reason to those of these rows that have none yet."""
        places = np.asarray(places, dtype=int)
        if len(places := places[self.codes[places] == 0]):
            if reason not in self.reasons:
                self.reasons.append(reason)
            self.codes[places] = self.reasons.index(reason)

    def data(self) -> np.ndarray:
        """The places of the rows that remain."""
        return np.flatnonzero(self.codes == 0)

    def reason(self, place: int) -> str:
        return self.reasons[self.codes[place]]

    def header(self) -> np.ndarray:
        """The header's place, if there is one. It is neither data nor left out."""
        return np.flatnonzero(np.equal(self.reasons, HEADER)[self.codes])

    def places(self) -> np.ndarray:
        return np.setdiff1d(np.flatnonzero(self.codes), self.header(), assume_unique=True)

    def by_reason(self) -> dict[str, np.ndarray]:
        """The numbers of the rows left out for each reason."""
        found = {
            reason: self.grid.numbers[self.codes == code]
            for code, reason in enumerate(self.reasons)
            if reason not in ("", HEADER)
        } | {BLANK: self.blanks}
        return {reason: rows for reason, rows in found.items() if len(rows)}

    def __len__(self) -> int:
        return len(self.places()) + len(self.blanks)

    def __iter__(self) -> Any:
        return iter(self[:])

    def __getitem__(self, index: Any) -> Any:
        places = np.append(self.places(), np.full(len(self.blanks), -1))
        numbers = np.append(self.grid.numbers[self.places()], self.blanks)
        chosen = np.atleast_1d(np.argsort(numbers, kind="stable")[index])
        rows = self.grid.rows(places[chosen])
        items = [
            LeftOut(number, "", BLANK) if at < 0 else LeftOut(number, row.text, self.reason(at))
            for number, at, row in zip(numbers[chosen].tolist(), places[chosen], rows, strict=True)
        ]
        return items if isinstance(index, slice) else items[0]


@dataclass(frozen=True, eq=False)
class Table:
    """A source's named columns, the rows that are data, and the options that were used."""

    source: Source
    # Each column's place in the grid.
    names: dict[str, int]
    left_out: LeftOutRows
    options: Options
    # The columns whose names the source doesn't give.
    unnamed: frozenset[str] = frozenset()

    @cached_property
    def profiles(self) -> list[Profile]:
        data, most = self.left_out.data(), self.grid.sample_size()
        columns = {name: self.cells(name)[data] for name in self.names}
        return profile(columns, self.unnamed, self.options, most) if columns else []

    @cached_property
    def subjects(self) -> list[Profile]:
        """The columns that the table may be about: in an export, not its bookkeeping."""
        if not (added := bookkeeping(self.names)):
            return self.profiles
        # A form that is no quiz may still give everybody 0 points.
        rest = [
            column
            for column in self.profiles
            if column.name not in added and not (column.is_constant and column.is_numbers)
        ]
        return rest if any(column.size and not column.is_id for column in rest) else self.profiles

    @property
    def possible_groups(self) -> list[str]:
        """The columns that part the rows into a few groups."""
        return [column.name for column in self.profiles if column.may_be_group]

    def has_groups_in(self, values: Sequence[str]) -> bool:
        """Whether these columns, read as one list, are a group each."""
        return len(values) > 1 and self.unnamed.isdisjoint(values)

    @property
    def grid(self) -> Grid:
        return self.source.grid

    @property
    def sheets(self) -> tuple[str, ...]:
        return self.source.sheets

    @property
    def decimal(self) -> str:
        return self.options.decimal or "."

    def cells(self, name: str) -> Cells:
        """A column, with a cell for every row of the grid."""
        return self.grid.columns[self.names[name]]

    def labels(self, name: str, most: int) -> tuple[str, ...]:
        """A column's first distinct labels."""
        cells = self.cells(name)[self.left_out.data()]
        cells = cells[~cells.missing(self.options.not_missing or ())]
        texts = cells.texts.take(pd.unique(cells.codes)[: 2 * most]).to_pylist()
        return tuple(dict.fromkeys(unify(texts)))[:most]

    def markers(self, names: Sequence[str]) -> tuple[str, ...]:
        """The words in these columns that usually mean no value."""
        columns = (self.cells(name)[self.left_out.data()] for name in names)
        found = (text for cells in columns for text in cells[cells.missing()].distinct()[0])
        return tuple(filter(None, dict.fromkeys(found)))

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
    are_signs = len(cells) > 0 and cells.among(["-"]).all()
    if are_flips or are_signs or np.any(np.isnan(values) & ~cells.missing()):
        return pd.Series([cell or None for cell in cells.tolist()], dtype="str")
    is_whole = np.all((values == values.round()) & (abs(values) < 2**53))
    return pd.Series(values.astype("int64") if is_whole else values)


@dataclass(frozen=True, eq=False)
class Reading:
    """Observations for a model, each with its source row, and the columns that were used."""

    values: np.ndarray
    # Trials or exposure, or for labels how many times each occurred.
    sizes: np.ndarray | None
    rows: np.ndarray
    left_out: LeftOutRows
    columns: Columns
    labels: tuple[str, ...] = ()
    # Each observation's group, where a column has that role or each column is a group.
    groups: np.ndarray | None = None
    # Whether the rows were repeated by their frequencies, so that their order means nothing.
    repeated: bool = False
