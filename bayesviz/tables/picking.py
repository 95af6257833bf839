"""A Table's columns as the observations that a model takes."""

from dataclasses import dataclass, replace

import numpy as np

from .grid import Cells
from .group_lines import TALLY
from .labels import are_strings_of_outcomes, are_unread_numbers, score, unify
from .limits import MAX_ROWS, check_shape
from .numerals import is_censored, is_dressed_number, is_numeric, is_time, to_fraction, to_number
from .records import Ambiguous, Answer, Columns, Kind, quote
from .suggest import empty_message, suggest
from .table import LeftOutRows, Reading, Table
from .words import fold, known_pair

_SUGGEST = Columns()
_MOST_SLIPS = 200
_NO_VALUE_CODES = (-9999, -999, -99, 999, 9999, 99999)


@dataclass(frozen=True, eq=False)
class _Rows:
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
        texts, decimal = cells[slips[:_MOST_SLIPS]].tolist(), self.table.decimal
        _refuse_censored(texts, self.numbers[slips])
        start = f"Row {self.numbers[slips[0]]}: {quote(texts[0])} is not a number"
        if to_number(texts[0], "," if decimal == "." else ".") is not None:
            mark = "point" if decimal == "." else "comma"
            return ValueError(
                f"{start} with a decimal {mark}. Use one mark throughout, or choose the other."
            )
        if is_dressed_number(texts[0]):
            return ValueError(f"{start}. Write the bare number, and put any unit in the header.")
        if is_time(texts[0]):
            return ValueError(f"{start}. Write a time in one unit: 1:30 as 90, or as 1.5.")
        # Words such as "absent" stand for no value. With a digit in it, a cell holds one.
        are_words = 2 * len(slips) <= len(cells) and not cells[slips].matching(r"\d").any()
        if not (are_words and (answers := self._answers(slips))):
            return ValueError(f"{start}. Correct it, or choose another column.")
        return Ambiguous(f"{start}. Correct it, or leave it out.", "dropped", answers[:1])


@np.errstate(all="ignore")
def pick(table: Table, kind: Kind, columns: Columns = _SUGGEST, *, width: int = 1) -> Reading:
    """Read the chosen or suggested columns. Whether values are in range is the caller's check."""
    width = {"vectors": width, "pairs": 2}.get(kind, 1)
    if not len(table.left_out.data()):
        shape = (0, width) if kind in ("vectors", "pairs") else (0,)
        values = np.empty(shape, dtype=object if kind == "labels" else float)
        return Reading(values, None, np.empty(0, int), table.left_out, Columns((), ""))

    columns = settle(table, kind, columns, width)
    left_out = table.left_out.copy()
    rows, cells = _complete_rows(table, kind, columns, left_out)
    groups = labels_of(rows.cells(columns.group))[0] if columns.group else rows.groups
    reading = Reading(
        np.empty(0), None, rows.numbers, left_out, replace(columns, success=None), groups=groups
    )
    if columns.size:
        reading = replace(reading, sizes=rows.read(rows.cells(columns.size)))
    match kind:
        case "vectors" | "pairs":
            coordinates = [rows.read(rows.cells(name)) for name in columns.values or ()]
            reading = replace(reading, values=np.column_stack(coordinates))
        case "numbers":
            reading = replace(reading, values=rows.read(cells))
        case "counts":
            reading = _with_counts(reading, rows, cells)
        case "labels":
            reading = _with_labels(reading, rows, cells, flips=False)
            _refuse_censored([label * ("/" in label) for label in reading.labels], None)
        case "successes":
            reading = _with_successes(reading, rows, cells, columns.success)
    if not columns.frequency:
        return reading
    frequencies = rows.counts(columns.frequency, "a frequency")
    if kind == "labels":
        return replace(reading, sizes=frequencies)
    if kind == "successes" and reading.sizes is None:  # "yes, 14" is 14 successes in 14 trials
        return replace(reading, values=reading.values * frequencies, sizes=frequencies)
    return _repeated(reading, frequencies)


@np.errstate(all="ignore")
def settle(table: Table, kind: Kind, chosen: Columns, width: int) -> Columns:
    """The role of every column: as chosen, or else as suggested."""
    if not len(table.left_out.data()):
        return Columns((), "")
    for name in chosen.roles(kind):
        if name not in table.names:
            raise ValueError(f"There is no column named {quote(name)}. Choose another.")
    if table.source.names and chosen.group is None:
        chosen = replace(chosen, group=table.source.names[0])
    if (
        table.source.names[1:] == TALLY
        and chosen.values is None
        and kind in ("labels", "successes")
    ):
        chosen = replace(chosen, values=TALLY[:1], frequency=TALLY[1])
    if kind == "labels" and chosen.size:
        chosen = replace(chosen, frequency=chosen.size)
    if kind not in ("successes", "counts"):
        chosen = replace(chosen, size="")
    if kind != "successes" or chosen.size:
        chosen = replace(chosen, failures="")
    columns = suggest(table, kind, chosen, width)
    values = columns.values or ()
    if not values or (kind in ("vectors", "pairs") and len(values) != width):
        needed = "one column" if width == 1 else f"{width} columns"
        raise ValueError(f"This model needs {needed} of values, not {len(values)}.")
    seconds = (columns.size, columns.failures, columns.frequency, columns.group)
    if len(columns.roles(kind)) < len(values) + sum(map(bool, seconds)):
        raise ValueError("The same column is chosen twice. Choose different columns.")
    return columns


def _complete_rows(
    table: Table, kind: Kind, columns: Columns, left_out: LeftOutRows
) -> tuple[_Rows, Cells]:
    """The rows that have every cell needed, and their values. The rest go to `left_out`."""
    values = columns.values or ()
    is_list = len(values) > 1 and kind not in ("vectors", "pairs")
    kept = np.isin(table.grid.numbers, table.options.kept)

    def gaps(name: str) -> np.ndarray:
        cells = table.cells(name)
        missing = cells.missing(table.options.not_missing or ())
        if name != columns.group and not (name in values and kind in ("labels", "successes")):
            return missing
        _ask_about_na(table, cells[left_out.data()])
        return missing & (~kept | cells.among([""]))

    for name in columns.roles(kind):
        if not (is_list and name in values):
            missing = gaps(name)
            if len(table.names) > 1 and missing[table.left_out.data()].all():
                raise ValueError(empty_message(name))
            if kind == "successes" and name in values:
                _ask_about_ticks(table, columns)
            left_out.add(np.flatnonzero(missing), f"no value in {quote(name)}")
    if not is_list:
        rows = _Rows(table, left_out.data())
        return rows, rows.cells(values[0])
    present = ~np.column_stack([gaps(name) for name in values])
    left_out.add(np.flatnonzero(~present.any(axis=1)), "no values")
    data = left_out.data()
    present = present[data].ravel()
    check_shape(int(present.sum()))
    cells = Cells.interleaved([table.cells(name)[data] for name in values])
    are_groups = table.has_groups_in(values)
    groups = np.tile(np.array(values, dtype=object), len(data))[present] if are_groups else None
    return _Rows(table, np.repeat(data, len(values))[present], groups), cells[present]


def _ask_about_ticks(table: Table, columns: Columns) -> None:
    """Where only successes are marked, leaving out the empty cells would leave no failure."""
    if columns.size or columns.failures or columns.frequency or len(table.names) < 2:
        return
    name, data = (columns.values or ("",))[0], table.left_out.data()
    cells = table.cells(name)[data]
    is_empty = cells.among([""])
    if is_empty.any() and len(marks := table.labels(name, 2)) == 1:
        raise Ambiguous(
            f"The column {quote(name)} holds only {quote(marks[0])} and empty cells. If an empty "
            "cell is a failure, fill it in.",
            "dropped",
            table.options.answers_about(table.grid.numbers[data[is_empty]].tolist())[:1],
        )


def _ask_about_na(table: Table, cells: Cells) -> None:
    """Among codes such as EU and SA, NA may be one too."""
    if table.options.not_missing is not None or not cells.among(["NA"]).any():
        return
    others = cells[~cells.missing()]
    are_codes = others.matching("^(?-i:[A-Z]{2,4})$").all() and others.matching("^..$").any()
    if are_codes and others.count_distinct() > 1 and not others.matching("^(no|yes)$").any():
        raise Ambiguous.about(
            "not_missing",
            "“NA” could be a label like the others, or mean that there is no value.",
            {("NA",): "“NA” is a label", (): "“NA” means no value"},
        )


def _refuse_censored(texts: list[str], rows: np.ndarray | None) -> None:
    for at, text in enumerate(texts):
        if is_censored(text):
            where = "" if rows is None else f"Row {rows[at]}: "
            raise ValueError(
                f"{where}{quote(text)} gives only a bound, and censored values aren't supported. "
                "Give the exact value, as leaving such rows out would bias the answer."
            )


def _repeated(reading: Reading, frequencies: np.ndarray) -> Reading:
    if frequencies.sum() > MAX_ROWS:
        raise ValueError(
            f"The frequencies add up to more than the limit of {MAX_ROWS:,} observations. "
            "Give the data as a summary."
        )
    index = np.repeat(np.arange(len(frequencies)), frequencies.astype(int))
    return replace(_taken(reading, index), values=reading.values[index], repeated=True)


def _taken(reading: Reading, index: np.ndarray) -> Reading:
    sizes, groups = (None if x is None else x[index] for x in (reading.sizes, reading.groups))
    return replace(reading, rows=reading.rows[index], sizes=sizes, groups=groups)


def _with_counts(reading: Reading, rows: _Rows, cells: Cells) -> Reading:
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


def _with_labels(reading: Reading, rows: _Rows, cells: Cells, *, flips: bool) -> Reading:
    values, labels = labels_of(cells)
    is_alone = reading.sizes is None and not reading.columns.frequency
    headed = bool(rows.table.options.header)
    if is_alone and are_strings_of_outcomes(texts := values.tolist(), flips=flips, headed=headed):
        lengths = list(map(len, texts))
        check_shape(sum(lengths))
        reading = _taken(reading, np.repeat(np.arange(len(texts)), lengths))
        if len(texts) == 1:
            reading = replace(reading, rows=np.arange(1, lengths[0] + 1))
        letters = unify(list("".join(texts)))
        values, labels = np.array(letters, dtype=object), tuple(dict.fromkeys(letters))
    return replace(reading, values=values, labels=labels)


def _with_successes(reading: Reading, rows: _Rows, cells: Cells, success: str | None) -> Reading:
    if reading.columns.failures or (reading.sizes is not None and cells.matching(r"\d").any()):
        return _with_counts(reading, rows, cells)
    labelled = _with_labels(reading, rows, cells, flips=True)
    labels = labelled.labels
    numerals = {
        label
        for label in labels[:_MOST_SLIPS]
        if is_numeric(label) or is_censored(label) or is_dressed_number(label)
    }
    first = labelled.values[:_MOST_SLIPS]
    is_numbers = 2 * sum(label in numerals for label in first) >= len(first)
    if reading.sizes is None and not reading.columns.frequency:
        is_numbers |= are_unread_numbers(first.tolist()) and not known_pair(map(fold, labels))
    # Numbers are labels when they are flips, or codes such as 1 and 2 with a chosen success.
    is_coded = success is not None and fold(success) in map(fold, labels)
    if is_numbers and not is_coded and not (labels and set(labels) <= {"0", "1"}):
        counts = _with_counts(reading, rows, cells)
        return replace(counts, labels=labels if counts.sizes is None and len(labels) == 2 else ())
    if not is_coded:
        _refuse_censored([label * ("/" in label) for label in labels], None)
    values, success = score(labelled.values.tolist(), labelled.rows, success)
    if reading.sizes is not None:
        values *= reading.sizes
    return replace(labelled, values=values, columns=replace(reading.columns, success=success))
