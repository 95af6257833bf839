"""The columns that have roles, read as a model's observations."""

import re
from dataclasses import dataclass, replace

import numpy as np

from .grid import Cells
from .labels import are_strings_of_flips, fold, outcome_pair, score, unify
from .limits import MAX_ROWS, check_shape
from .numerals import is_censored, starts_like_a_number, to_number
from .records import Ambiguous, quote
from .roles import Roles, TableLayout
from .table import DataTable, LeftOutRows

# What some programs write in place of a missing value.
_NO_VALUE_CODES = (-9999, -999, -99, 999, 9999, 99999)


@dataclass(frozen=True, eq=False)
class Observations:
    """A model's observations, each with the row that it came from."""

    values: np.ndarray
    # Trials or exposure, or for labels how many times each occurred.
    sizes: np.ndarray | None
    rows: np.ndarray
    left_out: LeftOutRows
    groups: np.ndarray | None = None
    # The distinct labels, where the values were words, and the one that is a success.
    labels: tuple[str, ...] = ()
    success: str | None = None
    # Whether rows were repeated by their frequencies, so that their order means nothing.
    repeated: bool = False

    def taking(self, index: np.ndarray) -> "Observations":
        """These observations, in this order."""
        sizes, groups = (None if x is None else x[index] for x in (self.sizes, self.groups))
        return replace(
            self, values=self.values[index], rows=self.rows[index], sizes=sizes, groups=groups
        )


def observations(
    table: DataTable, layout: TableLayout, roles: Roles, success: str | None = None
) -> Observations:
    """Read the columns. Whether the values are in a model's range is the caller's check."""
    used = [name for columns in roles.values() for name in columns]
    if len(set(used)) < len(used):
        raise ValueError("The same column is chosen twice. Choose different columns.")
    is_stacked = layout.roles[0].several and layout.reads != "row"
    stacked = roles["values"] if is_stacked else ()
    left_out = complete_rows(table, [name for name in used if name not in stacked])
    places, origins = left_out.data(), None
    if stacked:
        places, origins, cells = _stack(table, stacked, left_out)
    else:
        cells = table.cells(used[0] if layout.reads == "row" else roles["values"][0])[places]
    rows = table.grid.numbers[places]

    def column(role: str) -> Cells:
        return table.cells(roles[role][0])[places]

    found = Observations(np.empty(len(places)), None, rows, left_out)
    if roles.get("group"):
        found = replace(found, groups=_labels(column("group")))
    elif layout.name == "columns":
        found = replace(found, groups=origins)
    frequencies = None
    if roles.get("frequency"):
        frequencies = _counts(table, column("frequency"), rows, "a frequency")

    if layout.reads == "categories":
        counts = _counts(table, cells, rows, "a count")
        return replace(found, values=origins, sizes=counts, labels=stacked)  # type: ignore[arg-type]
    if layout.reads == "row":
        names = [n for role in layout.roles if role.required for n in roles.get(role.name, ())]
        numbers = [read_numbers(table, table.cells(name)[places], rows) for name in names]
        return replace(found, values=np.column_stack(numbers))
    if layout.reads == "labels" or (layout.reads == "outcomes" and _are_labels(cells, success)):
        # As categories, HH and HT are two labels.
        shortest = 4 if layout.reads == "labels" else 1
        found = _with_labels(found, _labels(cells), frequencies, shortest)
        if layout.reads == "labels":
            return found
        # "yes, 14" is 14 successes in 14 trials.
        wins, success = score(found.values.tolist(), found.rows, success)
        times = 1 if frequencies is None else frequencies
        return replace(found, values=wins * times, success=success)

    if layout.reads == "numbers":
        found = replace(found, values=read_numbers(table, cells, rows))
    elif size := next((role for role in ("trials", "exposure", "failures") if roles.get(role)), ""):
        values, sizes = read_numbers(table, cells, rows), read_numbers(table, column(size), rows)
        if size == "failures":
            sizes = values + _counts(table, column(size), rows, "the number of failures")
        found = replace(found, values=values, sizes=sizes)
    else:
        found = _with_fractions(found, table, cells)
    return found if frequencies is None else _repeated(found, frequencies)


def complete_rows(table: DataTable, names: list[str]) -> LeftOutRows:
    """The table's rows, with those left out that lack a value in one of these columns."""
    left_out = replace(table.left_out, codes=table.left_out.codes.copy())
    for name in names:
        if not len(table.filled(name)) and len(table.names) > 1:
            raise ValueError(f"The column {quote(name)} has no values. Choose another.")
        left_out.add(table.missing(name), f"no value in {quote(name)}")
        _ask_about_na(table, name)
    return left_out


def _ask_about_na(table: DataTable, name: str) -> None:
    """Among codes such as EU and SA, NA may be one too."""
    if table.options.not_missing is not None or not table.cells(name).among(["NA"]).any():
        return
    labels = table.labels(name, 50)
    if len(labels) > 1 and all(re.fullmatch("[A-Z]{2}", label) for label in labels):
        raise Ambiguous.about(
            "not_missing",
            "“NA” could be a label like the others, or mean that there is no value.",
            {("NA",): "“NA” is a label", (): "“NA” means no value"},
        )


def _stack(
    table: DataTable, names: tuple[str, ...], left_out: LeftOutRows
) -> tuple[np.ndarray, np.ndarray, Cells]:
    """Several columns as one, row by row: each cell's place in the grid, its column, and itself."""
    present = ~np.column_stack([table.missing(name) for name in names])
    left_out.add(np.flatnonzero(~present.any(axis=1)), "no values")
    data = left_out.data()
    present = present[data].ravel()
    check_shape(int(present.sum()))
    cells = Cells.interleaved([table.cells(name)[data] for name in names])
    origins = np.tile(np.array(names, dtype=object), len(data))
    return np.repeat(data, len(names))[present], origins[present], cells[present]


def read_numbers(
    table: DataTable, cells: Cells, rows: np.ndarray, numbers: np.ndarray | None = None
) -> np.ndarray:
    """The cells' numbers. A cell that holds none stops the reading, and is named with its row."""
    numbers = cells.numbers(table.decimal) if numbers is None else numbers
    if len(slips := np.flatnonzero(np.isnan(numbers))):
        raise _misfit(table, cells[slips], rows[slips], can_leave_out=2 * len(slips) <= len(cells))
    is_code = np.isin(numbers, _NO_VALUE_CODES) & ~np.isin(rows, table.options.kept)
    rest = numbers[~is_code]
    if is_code.any() and len(rest) > 2:
        distance = np.maximum(rest.min() - numbers, numbers - rest.max())
        is_code &= (distance > 3 * np.ptp(rest)) & (distance > abs(numbers) / 2)
        if is_code.any() and len(set(rows.tolist())) == len(rows):
            at = is_code.argmax()
            raise Ambiguous(
                f"Row {rows[at]}: {numbers[at]:g} could be a value, or a code for a missing one.",
                "dropped",
                table.options.answers_about(rows[is_code].tolist()),
            )
    return numbers


def _misfit(table: DataTable, slips: Cells, rows: np.ndarray, can_leave_out: bool) -> ValueError:
    [cell] = slips[:1].tolist()
    start = f"Row {rows[0]}: {quote(cell)}"
    if is_censored(cell):
        return ValueError(
            f"{start} gives only a bound, and this model takes no censored values. "
            "Leaving such rows out would bias the answer."
        )
    start += " is not a number"
    if to_number(cell, "," if table.decimal == "." else ".") is not None:
        mark = "point" if table.decimal == "." else "comma"
        return ValueError(f"{start} with a decimal {mark}. Use one decimal mark throughout.")
    if starts_like_a_number(cell):
        return ValueError(f"{start}. Write a bare number: no unit, date or time of day.")
    # Words such as "absent" stand for no value. A line of a list can't go without its others.
    if can_leave_out and not table.source.is_list and not slips.matching(r"\d").any():
        answers = table.options.answers_about(sorted(set(rows.tolist())))[:1]
        return Ambiguous(f"{start}. Correct it, or leave it out.", "dropped", answers)
    return ValueError(f"{start}. Correct it.")


def _counts(table: DataTable, cells: Cells, rows: np.ndarray, what: str) -> np.ndarray:
    numbers = read_numbers(table, cells, rows)
    for at in np.flatnonzero((numbers < 0) | (numbers % 1 != 0))[:1]:
        raise ValueError(f"Row {rows[at]}: {what} must be a whole number, 0 or more.")
    return numbers


def _with_fractions(found: Observations, table: DataTable, cells: Cells) -> Observations:
    """Counts, where 14/20 carries its own size and a plain number beside it has size 1."""
    values, slashed = cells.without(r"\s*/.*").numbers(table.decimal), cells.matching("/")
    if slashed.any():
        sizes = np.where(slashed, cells.without(r"^[^/]*/\s*").numbers(table.decimal), 1)
        values[np.isnan(sizes)] = np.nan
        found = replace(found, sizes=sizes)
    return replace(found, values=read_numbers(table, cells, found.rows, values))


def _repeated(found: Observations, frequencies: np.ndarray) -> Observations:
    if frequencies.sum() > MAX_ROWS:
        raise ValueError(
            f"The frequencies add up to more than the limit of {MAX_ROWS:,} observations. "
            "Give the data as a summary."
        )
    index = np.repeat(np.arange(len(frequencies)), frequencies.astype(int))
    return replace(found.taking(index), repeated=True)


def _labels(cells: Cells) -> np.ndarray:
    """Each cell's label. Equal cells share one string."""
    texts, places = cells.distinct()
    return np.array(unify(texts), dtype=object)[places]


def _are_labels(cells: Cells, success: str | None) -> bool:
    """Whether outcomes are words or codes, and not counts of successes such as 14/20."""
    texts = cells.distinct()[0]
    if outcome_pair(texts) or are_strings_of_flips(cells[:2000].tolist()):
        return bool(texts)
    is_coded = success is not None and fold(success) in map(fold, texts)
    return is_coded or bool(cells.matching(r"^[-+<>(]?\d").mean() < 0.5)


def _with_labels(
    found: Observations, values: np.ndarray, frequencies: np.ndarray | None, shortest: int
) -> Observations:
    """A string such as HTTH is a label for each letter, if it has at least `shortest`."""
    if frequencies is None and are_strings_of_flips(values.tolist()) and len(values[0]) >= shortest:
        lengths = [len(value) for value in values]
        check_shape(sum(lengths))
        found = found.taking(np.repeat(np.arange(len(values)), lengths))
        if len(values) == 1:
            found = replace(found, rows=np.arange(1, lengths[0] + 1))
        values = np.array(unify(list("".join(values))), dtype=object)
    return replace(found, values=values, sizes=frequencies, labels=tuple(dict.fromkeys(values)))
