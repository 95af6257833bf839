"""The rows that give an observation each, read as numbers, counts or labels."""

import re
from dataclasses import dataclass, replace

import numpy as np

from .grid import Cells
from .labels import are_strings_of_outcomes, unify
from .limits import MAX_ROWS, check_shape
from .numerals import is_censored, is_dressed_number, is_time, to_fraction, to_number
from .records import Ambiguous, Answer, quote
from .table import Reading, Table

MOST_SLIPS = 200
_NO_VALUE_CODES = (-9999, -999, -99, 999, 9999, 99999)


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of a table that give an observation each."""

    table: Table
    places: np.ndarray
    # Where each column is a group, the one that each observation is in.
    groups: np.ndarray | None = None

    @property
    def numbers(self) -> np.ndarray:
        return self.table.grid.numbers[self.places]

    def cells(self, name: str) -> Cells:
        return self.table.cells(name)[self.places]

    def read(self, cells: Cells, numbers: np.ndarray | None = None) -> np.ndarray:
        """The cells' numbers. A cell that has none stops the reading."""
        numbers = cells.numbers(self.table.decimal) if numbers is None else numbers
        if len(slips := np.flatnonzero(np.isnan(numbers))):
            raise self._refusal(cells, slips)
        self._ask_about_codes(numbers)
        return numbers

    def _ask_about_codes(self, numbers: np.ndarray) -> None:
        """Some programs write -999 for no value. It is told by lying far from all the rest."""
        is_code = np.isin(numbers, _NO_VALUE_CODES)
        rest = numbers[~is_code]
        if not is_code.any() or len(rest) < 3:
            return
        gaps = np.maximum(rest.min() - numbers, numbers - rest.max())
        is_far = is_code & (gaps > 3 * np.ptp(rest)) & (gaps > abs(numbers) / 2)
        is_far &= ~np.isin(self.numbers, self.table.options.kept)
        if is_far.any() and (answers := self._answers(np.flatnonzero(is_far))):
            at = is_far.argmax()
            text = f"Row {self.numbers[at]}: {numbers[at]:g} could be a value, or a code for none."
            raise Ambiguous(text, "dropped", answers)

    def _answers(self, doubtful: np.ndarray) -> list[Answer]:
        """Leaving these values out, and keeping them; nothing if others share their rows."""
        rows = self.numbers[doubtful].tolist()
        has_own_rows = np.isin(self.numbers, rows).sum() == len(rows)
        return self.table.options.answers_about(rows) if has_own_rows else []

    def counts(self, name: str, what: str) -> np.ndarray:
        numbers = self.read(self.cells(name))
        for at in np.flatnonzero((numbers < 0) | (numbers % 1 != 0))[:1]:
            raise ValueError(f"Row {self.numbers[at]}: {what} must be a whole number, 0 or more.")
        return numbers

    def _refusal(self, cells: Cells, slips: np.ndarray) -> ValueError:
        texts, decimal = cells[slips[:MOST_SLIPS]].tolist(), self.table.decimal
        refuse_censored(texts, self.numbers[slips])
        start = f"Row {self.numbers[slips[0]]}: {quote(texts[0])} is not a number"
        if to_number(texts[0], "," if decimal == "." else ".") is not None:
            mark = "point" if decimal == "." else "comma"
            return ValueError(
                f"{start} with a decimal {mark}. Use one mark throughout, or choose the other."
            )
        if is_dressed_number(texts[0]):
            return ValueError(f"{start}. Write the bare number, and put any unit in the header.")
        if re.match(r"\d+([-/.])\w+\1\d", texts[0]):
            return ValueError(f"{start}. Write dates as days since the first: 0, 7, 14 and so on.")
        if is_time(texts[0]):
            return ValueError(f"{start}. Write a time in one unit: 1:30 as 90, or as 1.5.")
        # Words such as "absent" stand for no value. With a digit in it, a cell holds one.
        are_words = 2 * len(slips) <= len(cells) and not cells[slips].matching(r"\d").any()
        if not (are_words and (answers := self._answers(slips))):
            return ValueError(f"{start}. Correct it, or choose another column.")
        return Ambiguous(f"{start}. Correct it, or leave it out.", "dropped", answers[:1])


def refuse_censored(texts: list[str], rows: np.ndarray | None) -> None:
    for at, text in enumerate(texts):
        if is_censored(text):
            where = "" if rows is None else f"Row {rows[at]}: "
            raise ValueError(
                f"{where}{quote(text)} gives only a bound, and censored values aren't supported. "
                "Give the exact value, as leaving such rows out would bias the answer."
            )


def repeated(reading: Reading, frequencies: np.ndarray) -> Reading:
    if frequencies.sum() > MAX_ROWS:
        raise ValueError(
            f"The frequencies add up to more than the limit of {MAX_ROWS:,} observations. "
            "Give the data as a summary."
        )
    index = np.repeat(np.arange(len(frequencies)), frequencies.astype(int))
    return replace(taken(reading, index), values=reading.values[index], repeated=True)


def taken(reading: Reading, index: np.ndarray) -> Reading:
    sizes, groups = (None if x is None else x[index] for x in (reading.sizes, reading.groups))
    return replace(reading, rows=reading.rows[index], sizes=sizes, groups=groups)


def with_counts(reading: Reading, rows: Rows, cells: Cells) -> Reading:
    """Numbers, where 14/20 carries its own size and a plain number beside it has size 1."""
    if reading.columns.failures:
        values = rows.read(cells)
        failures = rows.counts(reading.columns.failures, "the number of failures")
        return replace(reading, values=values, sizes=values + failures)
    values, slashed = cells.numbers(rows.table.decimal), cells.matching("/")
    if reading.sizes is not None or not slashed.any():
        return replace(reading, values=rows.read(cells, values))
    texts, places = cells[slashed].distinct()
    pairs = [to_fraction(text, rows.table.decimal) or (np.nan, np.nan) for text in texts]
    sizes = np.ones(len(values))
    values[slashed], sizes[slashed] = np.array(pairs)[places].T
    return replace(reading, values=rows.read(cells, values), sizes=sizes)


def labels_of(cells: Cells) -> tuple[np.ndarray, tuple[str, ...]]:
    """Each cell's label, and the distinct labels. Cells share their strings."""
    texts, places = cells.distinct()
    labels = unify(texts)
    return np.array(labels, dtype=object)[places], tuple(dict.fromkeys(labels))


def with_labels(reading: Reading, rows: Rows, cells: Cells, *, flips: bool) -> Reading:
    values, labels = labels_of(cells)
    is_alone = reading.sizes is None and not reading.columns.frequency
    headed = bool(rows.table.options.header)
    if is_alone and are_strings_of_outcomes(texts := values.tolist(), flips=flips, headed=headed):
        lengths = list(map(len, texts))
        check_shape(sum(lengths))
        reading = taken(reading, np.repeat(np.arange(len(texts)), lengths))
        if len(texts) == 1:
            reading = replace(reading, rows=np.arange(1, lengths[0] + 1))
        letters = unify(list("".join(texts)))
        values, labels = np.array(letters, dtype=object), tuple(dict.fromkeys(letters))
    return replace(reading, values=values, labels=labels)
