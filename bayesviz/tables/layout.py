"""A Source to a Table: set aside what is not data, and name the columns."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from .grid import Grid
from .header import count_titles, has_header
from .numerals import find_decimal
from .records import Options, Row, quote
from .strays import set_aside_strays
from .table import HEADER, LeftOutRows, Source, Table

BY_CHOICE, HIDDEN = "your choice", "hidden in the workbook"


def lay_out(source: Source, options: Options) -> Table:
    source = _turned(source, options) if options.sideways else source
    grid, left_out = source.grid, LeftOutRows(source.grid)
    kept = np.isin(grid.numbers, options.kept)
    hidden = frozenset() if options.hidden else source.hidden_columns
    shown = [at for at in range(len(grid.columns)) if at not in hidden]
    if not options.hidden:
        left_out.add(np.flatnonzero(np.isin(grid.numbers, source.hidden_rows) & ~kept), HIDDEN)
    left_out.add(np.flatnonzero(np.isin(grid.numbers, options.dropped)), BY_CHOICE)
    header = None
    if len(grid) and not source.is_run:
        _set_aside_comments(left_out, kept)
        header = _find_header(source, options, left_out, kept)
    decimal = source.options.decimal or _find_decimal(source, left_out.data())
    options = replace(
        options,
        sheet=source.options.sheet,
        separator=source.options.separator,
        header=header is not None,
        decimal=decimal,
    )
    if not source.is_run:
        set_aside_strays(left_out, shown, options)
        if header and options.separator:
            _refuse_surplus_cells(grid, header, left_out.data())
        if len(data := grid.numbers[left_out.data()]):
            between = np.arange(header.number if header else data[0], data[-1], dtype=np.int32)
            left_out.blanks = between[~np.isin(between, grid.numbers)]
    if source.names:
        is_total = grid.columns[0].matching(r"^totals?$")
        left_out.add(np.flatnonzero(is_total & ~kept), "a total")
    given = header.cells if header else source.names
    names, unnamed = _name_columns(left_out, dict(enumerate(given)), shown)
    return Table(source, names, left_out, options, unnamed)


def _turned(source: Source, options: Options) -> Source:
    """The source with a row for each column. Titles, which are one cell long, are lost."""
    grid = source.grid
    shown = options.hidden | ~np.isin(grid.numbers, source.hidden_rows)
    is_long = grid.lengths > min(1, len(grid.columns) - 1)
    columns = set(range(len(grid.columns))) - (set() if options.hidden else source.hidden_columns)
    turned = grid.transposed(np.flatnonzero(shown & is_long), sorted(columns))
    return Source(turned, source.options, source.typed, sheets=source.sheets)


def _set_aside_comments(left_out: LeftOutRows, kept: np.ndarray) -> None:
    first, *others = left_out.grid.columns
    is_alone = np.logical_and.reduce([column.among([""]) for column in others])
    is_comment = first.matching("^# .*:") | (first.matching(r"^#+ |^> [a-z]|^dtype: ") & is_alone)
    left_out.add(np.flatnonzero(is_comment & ~kept), "a comment")


def _find_header(
    source: Source, options: Options, left_out: LeftOutRows, kept: np.ndarray
) -> Row | None:
    """The header, if there is one. It is set aside, with its copies and what stands above it."""
    grid = source.grid
    places = left_out.data()[: grid.sample_size()]
    rows = grid.rows(places)
    titles = count_titles(rows) if rows else 0
    left_out.add(places[:titles][~kept[places[:titles]]], "above the table")
    if not (rows := rows[titles:]) or options.header is False:
        return None
    is_known = options.header or source.options.header
    if not is_known and (kept[places[titles]] or not has_header(rows, typed=source.typed)):
        return None
    header = places[titles]
    left_out.add([header], HEADER)
    is_copy = np.logical_and.reduce([cells.codes == cells.codes[header] for cells in grid.columns])
    left_out.add(np.flatnonzero(is_copy & ~kept), "the header again")
    return rows[0]


def _find_decimal(source: Source, data: np.ndarray) -> str:
    grid = source.grid
    marked = data[grid.matching(r"^[^a-z]*[.,][^a-z]*(e[-+]?\d+)?$")[data]]
    rows = grid.rows(marked[: 4 * grid.sample_size()])
    return find_decimal(rows, doubt_points=source.options.separator == ";" and not source.is_run)


def _refuse_surplus_cells(grid: Grid, header: Row, data: np.ndarray) -> None:
    """A cell beyond the header means that a value was split, and the columns have shifted."""
    for column in grid.columns[len(header.cells) :]:
        for place in data[~column.among([""])[data]][:1]:
            row = grid.row(place)
            raise ValueError(
                f"Row {row.number} has more cells than the header: {quote(row.text)}."
                " Name every column, and put quotation marks round a value that holds the"
                " separator."
            )


def _name_columns(
    left_out: LeftOutRows, given: dict[int, str], shown: list[int]
) -> tuple[dict[str, int], frozenset[str]]:
    # A row left out by choice still counts, so that no choice makes a column vanish.
    rows = np.isin(left_out.codes, [0, *np.flatnonzero(np.equal(left_out.reasons, BY_CHOICE))])
    names: dict[str, int] = {}
    unnamed = set()
    for at in shown:
        name = " ".join(given.get(at, "").split())
        if name or not left_out.grid.columns[at].among([""])[rows].all():
            unique = _unused(name or f"Column {len(names) + 1}", names)
            names[unique] = at
            unnamed |= set() if name else {unique}
    return names, frozenset(unnamed)


def _unused(name: str, taken: Container[str]) -> str:
    unique, copy = name, 1
    while unique in taken:
        copy += 1
        unique = f"{name} ({copy})"
    return unique
