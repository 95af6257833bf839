"""A Source to a Table: set aside what stands above the header, and name the columns."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np

from .grid import Grid
from .labels import fold, is_missing, outcome_pair
from .limits import TOP_ROWS
from .numerals import find_decimal, is_numeric, starts_like_a_number
from .records import Ambiguous, Options, SourceRow, quote
from .table import HEADER, DataTable, LeftOutRows, Source

BY_CHOICE = "your choice"
# Details such as "Year, 2024" may fill this many rows above a table.
_MOST_DETAILS = 8


def lay_out(source: Source, options: Options) -> DataTable:
    """The source's rows of data, under the names of their columns."""
    if source.options.sideways:
        source = _turned(source, options)
    grid = source.grid
    left_out = LeftOutRows(grid, np.zeros(len(grid), np.uint16))
    kept = np.isin(grid.numbers, options.kept)
    hidden = frozenset() if options.hidden else source.hidden_columns
    if not options.hidden:
        left_out.add(np.isin(grid.numbers, source.hidden_rows) & ~kept, "hidden in the workbook")
    left_out.add(np.isin(grid.numbers, options.dropped), BY_CHOICE)
    header = None
    if source.names is None and len(left_out.data()):
        header = _take_header(left_out, options.header, kept)
    if header and source.options.separator:
        _refuse_surplus_cells(grid, header, left_out.data())
    options = replace(
        options,
        sheet=source.options.sheet,
        separator=source.options.separator,
        header=header is not None,
        decimal=source.options.decimal or _find_decimal(source, left_out.data()),
    )
    given = dict(enumerate(header.cells if header else source.names or ()))
    names, unnamed = _name_columns(left_out, given, hidden)
    return DataTable(source, names, left_out, options, unnamed)


def _turned(source: Source, options: Options) -> Source:
    """The source with a row for each column. Titles, which are one cell long, are lost."""
    grid = source.grid
    shown = options.hidden | ~np.isin(grid.numbers, source.hidden_rows)
    is_long = grid.lengths > min(1, len(grid.columns) - 1)
    columns = set(range(len(grid.columns))) - (set() if options.hidden else source.hidden_columns)
    turned = grid.transposed(np.flatnonzero(shown & is_long), sorted(columns))
    return Source(turned, source.options, source.sheets)


def _take_header(left_out: LeftOutRows, told: bool | None, kept: np.ndarray) -> SourceRow | None:
    """The header, if there is one. It is set aside, with its copies and what stands above it."""
    grid = left_out.grid
    places = left_out.data()[:TOP_ROWS]
    rows = grid.rows(places)
    start = _table_start(rows)
    titles, first = places[:start], places[start]
    left_out.add(titles[~kept[titles]], "above the table")
    if told is False or (told is None and (kept[first] or not _has_header(rows[start:]))):
        return None
    left_out.add([first], HEADER)
    is_copy = np.logical_and.reduce([cells.codes == cells.codes[first] for cells in grid.columns])
    left_out.add(is_copy & ~kept, "the header again")
    return rows[start]


def _table_start(rows: list[SourceRow]) -> int:
    """The place of the first row that belongs to the table. Titles are narrower, or set apart."""
    widths = [max((at + 1 for at, c in enumerate(row.cells) if c), default=0) for row in rows]
    usual = Counter(widths[len(rows) // 3 :]).most_common(1)[0][0]
    has_number = [any(map(is_numeric, row.filled)) for row in rows]
    follows_gap = [False, *(row.number > above.number + 1 for above, row in pairwise(rows))]
    is_one_column = all(len(row.filled) <= 1 for row in rows)

    for at in range(1, min(len(rows) - 1, _MOST_DETAILS)):
        is_header = widths[at] >= usual and not has_number[at] and has_number[at + 1]
        is_second_table = at > 2 and not has_number[0] and set(widths[:at]) == {usual}
        if is_header and follows_gap[at] and not is_second_table:
            return at
    if is_one_column and 2 * sum(has_number) >= len(rows):
        # A title is a phrase, so the header is the first single word, or else the last phrase.
        above = [row.text for row in rows[: has_number.index(True)]]
        names = [at for at, text in enumerate(above) if re.fullmatch(r"[^\d(\[]\D*", text)]
        names = [at for at in names if not is_missing(above[at])]
        return next((at for at in names if " " not in above[at]), max(names, default=0))
    if is_one_column:
        return int(len(rows) > 2 and follows_gap[1] and " " in rows[0].text)
    start = next(at for at, width in enumerate(widths) if width >= usual)
    # A header may lack its last names.
    if start and has_number[start] and not has_number[start - 1] and widths[start - 1] > 1:
        return start - 1
    return start


def _has_header(rows: list[SourceRow]) -> bool:
    """Whether the first row names the columns. Where its cells don't tell, this asks."""
    first, rest = rows[0], rows[1:]
    has_number = any(map(is_numeric, first.filled))
    above_numbers, above_words = [], {}
    for at, cell in enumerate(first.cells):
        below = [row.cells[at] for row in rest if at < len(row.cells)]
        below = [other for other in below if not is_missing(other)]
        if is_missing(cell) or is_numeric(cell):
            continue
        if below and 2 * sum(map(is_numeric, below)) >= len(below):
            above_numbers.append(cell)
        else:
            above_words[cell] = below

    # A mistyped first value, such as 158cm, must be reported and not become a name.
    names_numbers = any(not starts_like_a_number(cell) for cell in above_numbers)
    if above_numbers and not has_number and len(first.filled) > 1:
        return True
    # "Quiz 1" and "about 5" look alike.
    if names_numbers and not has_number and not is_numeric(first.text.split()[-1]):
        return True
    if not names_numbers and (has_number or above_numbers or not above_words):
        return False
    if not has_number and not above_numbers:
        for cell, below in above_words.items():
            if below and (fold(cell) in map(fold, below) or outcome_pair([cell, *below])):
                return False
        cell, below = above_words.popitem()
        if above_words or not below or cell.endswith(("?", ":")) or outcome_pair(below):
            return True
        if all(map(starts_like_a_number, below)):
            return not starts_like_a_number(cell)
    raise Ambiguous.about(
        "header",
        f"Row {first.number}: {quote(', '.join(first.filled))} could be a header or data.",
        {True: f"Row {first.number} is a header", False: f"Row {first.number} is data"},
    )


def _find_decimal(source: Source, data: np.ndarray) -> str:
    grid, separator = source.grid, source.options.separator
    marks = [cells.matching(r"^[^a-z]*[.,][^a-z]*(e[-+]?\d+)?$")[data] for cells in grid.columns]
    marked = data[np.any(marks, axis=0)] if marks else data
    rows = grid.rows(marked[: max(20_000 // max(len(grid.columns), 10), TOP_ROWS)])
    return find_decimal(rows, doubt_points=separator == ";")


def _refuse_surplus_cells(grid: Grid, header: SourceRow, data: np.ndarray) -> None:
    """A cell beyond the header means that a value was split, and the columns have shifted."""
    for column in grid.columns[len(header.cells) :]:
        for row in grid.rows(data[~column.among([""])[data]][:1]):
            raise ValueError(
                f"Row {row.number} has more cells than the header: {quote(row.text)}."
                " Name every column, and put quotation marks round a value that holds the"
                " separator."
            )


def _name_columns(
    left_out: LeftOutRows, given: dict[int, str], hidden: frozenset[int]
) -> tuple[dict[str, int], frozenset[str]]:
    """A different name for each column that is in use, and which of the names were made up."""
    # A row left out by choice still counts, so that no choice makes a column vanish.
    rows = left_out.having("", BY_CHOICE)
    names: dict[str, int] = {}
    unnamed = set()
    for at, cells in enumerate(left_out.grid.columns):
        header = " ".join(given.get(at, "").split())
        if at in hidden or (not header and cells.among([""])[rows].all()):
            continue
        name = stem = header or f"Column {len(names) + 1}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = at
        if not header:
            unnamed.add(name)
    return names, frozenset(unnamed)
