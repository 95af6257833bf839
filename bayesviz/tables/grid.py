"""A source's cells as text. Each column holds a text once, so memory follows the file's size."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .labels import MISSING
from .limits import check_shape
from .numerals import to_numbers
from .records import SourceRow

# So many cells at most exist as Python strings at one time.
_BATCH_CELLS = 50_000
_MARKERS = pa.array(sorted(MISSING))


@dataclass(frozen=True, eq=False)
class Cells:
    """One column: each cell's place among the distinct `texts`."""

    codes: np.ndarray
    texts: pa.Array

    @classmethod
    def of(cls, cells: pa.Array) -> "Cells":
        coded = cells.dictionary_encode()
        smallest = np.min_scalar_type(len(coded.dictionary))
        return cls(coded.indices.to_numpy().astype(smallest), coded.dictionary)

    @classmethod
    def interleaved(cls, columns: list["Cells"]) -> "Cells":
        """Several columns as one, read row by row."""
        joined = cls.of(pa.concat_arrays([column.texts.take(column.codes) for column in columns]))
        return cls(joined.codes.reshape(len(columns), -1).T.ravel(), joined.texts)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, index: np.ndarray | slice) -> "Cells":
        return Cells(self.codes[index], self.texts)

    def tolist(self) -> list[str]:
        return self.texts.take(self.codes).to_pylist()

    def distinct(self) -> tuple[list[str], np.ndarray]:
        """The texts in the order that they first appear, and each cell's place among them."""
        places, used = pd.factorize(self.codes)
        return self.texts.take(used).to_pylist(), places

    def count_distinct(self) -> int:
        return int(np.count_nonzero(np.bincount(self.codes)))

    def matching(self, pattern: str) -> np.ndarray:
        found = pc.match_substring_regex(self.texts, pattern, ignore_case=True)
        return found.to_numpy(zero_copy_only=False)[self.codes]

    def without(self, pattern: str) -> "Cells":
        return Cells(self.codes, pc.replace_substring_regex(self.texts, pattern, ""))

    def among(self, texts: Iterable[str]) -> np.ndarray:
        found = pc.is_in(self.texts, pa.array(texts, pa.string()))
        return found.to_numpy(zero_copy_only=False)[self.codes]

    def missing(self, not_missing: Iterable[str] = ()) -> np.ndarray:
        """Which cells are empty, or hold a marker such as NA."""
        folded = pc.utf8_rtrim(pc.ascii_lower(self.texts), ".")
        markers = set(self.texts.filter(pc.is_in(folded, _MARKERS)).to_pylist())
        if pc.index(self.texts, "+").as_py() >= 0:
            markers.discard("-")  # beside +, it is an outcome
        return self.among(markers.difference(not_missing))

    def numbers(self, decimal: str) -> np.ndarray:
        """Each cell's number, or nan."""
        return to_numbers(self.texts, decimal)[self.codes]


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows that aren't blank: their numbers, how many cells each has, and the columns."""

    numbers: np.ndarray
    lengths: np.ndarray
    columns: tuple[Cells, ...]

    @classmethod
    def of(cls, rows: Iterable[tuple[int, list[str]]], *, keep_blank: bool = False) -> "Grid":
        """From each row's number and cells, which are stripped here."""
        numbers, lengths, cells = array("i"), array("h"), []
        # All the cells in one line, after an empty one that pads the short rows.
        pieces = [pa.array([""])]
        for number, row in rows:
            numbers.append(number)
            lengths.append(len(row))
            cells += row
            if len(cells) > _BATCH_CELLS:
                pieces.append(pa.array(cells, pa.string()))
                cells = []
        line = pa.concat_arrays([*pieces, pa.array(cells, pa.string())])
        del pieces
        line = pc.utf8_trim_whitespace(line)
        length = np.array(lengths)
        start = 1 + np.cumsum(length, dtype=np.int32) - length
        offsets = np.frombuffer(line.buffers()[1], np.int32)
        used = keep_blank | (offsets[start + length] > offsets[start])
        start, length = start[used], length[used]
        columns = tuple(
            Cells.of(line.take(np.where(length > at, start + at, 0)))
            for at in range(length.max(initial=0))
        )
        return cls(np.array(numbers)[used], length, columns)

    def __len__(self) -> int:
        return len(self.numbers)

    def rows(self, places: np.ndarray) -> list[SourceRow]:
        columns = zip(*(column[places].tolist() for column in self.columns), strict=True)
        return [
            SourceRow(number, list(cells[:length]))
            for number, length, cells in zip(
                self.numbers[places].tolist(), self.lengths[places], columns, strict=True
            )
        ]

    def transposed(self, places: np.ndarray, columns: Iterable[int]) -> "Grid":
        """Some of the cells, with a row for each column."""
        check_shape(len(self.columns), len(places))
        return Grid.of((at + 1, self.columns[at][places].tolist()) for at in columns)
