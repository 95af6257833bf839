"""A source's cells as text. Each column holds a text once, so memory follows the file's size."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .limits import check_shape
from .numerals import to_numbers
from .records import Row
from .words import is_missing

# So many cells at most exist as Python strings at one time.
_BATCH_CELLS = 50_000
_LONGEST_MARKER = 10

Index = np.ndarray | slice


@dataclass(frozen=True, eq=False)
class Cells:
    """One column: each cell's place among the distinct `texts`."""

    codes: np.ndarray
    texts: pa.Array

    @classmethod
    def of(cls, pieces: list[pa.Array]) -> "Cells":
        coded = pa.concat_arrays(pieces).dictionary_encode()
        smallest = np.min_scalar_type(len(coded.dictionary))
        return cls(coded.indices.to_numpy().astype(smallest), coded.dictionary)

    @classmethod
    def interleaved(cls, columns: list["Cells"]) -> "Cells":
        """Several columns as one, read row by row."""
        joined = cls.of([column.texts.take(column.codes) for column in columns])
        return cls(joined.codes.reshape(len(columns), -1).T.ravel(), joined.texts)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, index: Index) -> "Cells":
        return Cells(self.codes[index], self.texts)

    def tolist(self) -> list[str]:
        return self.texts.take(self.codes).to_pylist()

    def text(self, at: int) -> str:
        return self.texts[self.codes[at]].as_py()

    def distinct(self) -> tuple[list[str], np.ndarray]:
        """The texts in the order that they first appear, and each cell's place among them."""
        places, used = pd.factorize(self.codes)
        return self.texts.take(used).to_pylist(), places

    def count_distinct(self) -> int:
        return int(np.count_nonzero(np.bincount(self.codes)))

    def matching(self, pattern: str) -> np.ndarray:
        return self._spread(pc.match_substring_regex(self.texts, pattern, ignore_case=True))

    def among(self, texts: Iterable[str]) -> np.ndarray:
        return self._spread(pc.is_in(self.texts, pa.array(texts, pa.string())))

    def missing(self, not_missing: Iterable[str] = ()) -> np.ndarray:
        """Which cells are empty, or hold a marker such as NA."""
        brief = self.texts.filter(
            pc.match_substring_regex(self.texts, rf"^\D{{0,{_LONGEST_MARKER}}}$|^#")
        ).to_pylist()
        labels = {*not_missing, *(["-"] if "+" in brief else [])}
        return self.among(set(filter(is_missing, brief)) - labels)

    def numbers(self, decimal: str) -> np.ndarray:
        """Each cell's number, or nan."""
        places, used = pd.factorize(self.codes)
        return to_numbers(self.texts.take(used), decimal)[places]

    def _spread(self, found: pa.Array) -> np.ndarray:
        return found.to_numpy(zero_copy_only=False)[self.codes]


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows that aren't blank: their numbers, how many cells each has, and the columns."""

    numbers: np.ndarray
    lengths: np.ndarray
    columns: tuple[Cells, ...]

    @classmethod
    def of(cls, rows: Iterable[Row]) -> "Grid":
        numbers: list[int] = []
        lengths: list[int] = []
        pieces: list[list[pa.Array]] = []
        for batch in _batches(rows):
            cells = [row.cells for row in batch]
            columns = list(zip_longest(*cells, fillvalue=""))
            pieces += [[pa.repeat("", len(numbers))] for _ in columns[len(pieces) :]]
            for column, texts in zip_longest(pieces, columns, fillvalue=[""] * len(batch)):
                column.append(pa.array(texts, pa.string()))
            numbers += [row.number for row in batch]
            lengths += map(len, cells)
        coded = tuple(Cells.of(pieces.pop(0)) for _ in range(len(pieces)))
        return cls(np.array(numbers, np.int32), np.array(lengths, np.int16), coded)

    def __len__(self) -> int:
        return len(self.numbers)

    def rows(self, places: np.ndarray) -> list[Row]:
        columns = zip(*(column[places].tolist() for column in self.columns), strict=True)
        return [
            Row(number, list(cells[:length]))
            for number, length, cells in zip(
                self.numbers[places].tolist(), self.lengths[places], columns, strict=True
            )
        ]

    def row(self, place: int) -> Row:
        return self.rows(np.array([place]))[0]

    def transposed(self, places: np.ndarray, columns: Iterable[int]) -> "Grid":
        """Some of the cells, with a row for each column."""
        check_shape(len(self.columns), len(places))
        rows = (Row(at + 1, self.columns[at][places].tolist()) for at in columns)
        return Grid.of(row for row in rows if any(row.cells))

    def matching(self, pattern: str) -> np.ndarray:
        """Which rows have a cell that matches."""
        found = np.zeros(len(self), bool)
        for column in self.columns:
            found |= column.matching(pattern)
        return found

    def sample_size(self) -> int:
        """How many rows can be looked at one by one in little time."""
        return int(np.clip(10_000 // max(len(self.columns), 1), 50, 500))


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += len(row.cells) + 4
        if size > _BATCH_CELLS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
