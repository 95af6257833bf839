"""Rows of text to a Table: set aside what is not data, name the columns, convert the numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from .header import count_titles, has_header, is_unit
from .numerals import find_decimal, is_numeric, to_number
from .records import LeftOut, Options, Row, Table, quote
from .totals import find_summaries
from .words import is_missing


def lay_out(rows: list[Row], options: Options, *, typed: bool) -> Table:
    rows = [row for row in rows if any(row.cells)]
    blanks = [at for a, b in pairwise(rows) for at in range(a.number + 1, b.number)]
    left_out = [row.left_out("a comment") for row in rows if _is_comment(row)]
    if left_out:
        rows = [row for row in rows if not _is_comment(row)]
    if not rows:
        return tabulate([], None, options, left_out)

    titles = count_titles(rows)
    left_out += [row.left_out("above the table") for row in rows[:titles]]
    rows = rows[titles:]
    start = rows[0].number
    is_headed = has_header(rows, typed=typed) if options.header is None else options.header
    header = rows.pop(0) if is_headed else None
    if header:
        left_out += [row.left_out("the header again") for row in rows if row.cells == header.cells]
        rows = [row for row in rows if row.cells != header.cells]
        if len(rows) > 1 and _is_units(rows[0], rows[1]):
            left_out.append(rows.pop(0).left_out("a row of units"))

    width = max((len(row.cells) for row in ([header] if header else []) + rows), default=0)
    for row in rows:
        if len(row.cells) < width:
            row.cells.extend([""] * (width - len(row.cells)))
    decimal = options.decimal or find_decimal(rows, doubt_points=options.separator == ";")
    summaries = find_summaries(rows, decimal)
    left_out += [rows[at].left_out(reason) for at, reason in summaries.items()]
    rows = [row for at, row in enumerate(rows) if at not in summaries]
    if header and options.separator:
        _refuse_surplus_cells(header, rows)
    end = rows[-1].number if rows else start
    left_out += [LeftOut(number, "", "a blank row") for number in blanks if start < number < end]
    return tabulate(rows, header, replace(options, decimal=decimal), left_out)


def _is_comment(row: Row) -> bool:
    first = row.cells[0]
    return first.startswith("# ") and (":" in first or len(row.filled) == 1)


def _is_units(row: Row, below: Row) -> bool:
    over_numbers = [
        cell for cell, other in zip(row.cells, below.cells, strict=False) if is_numeric(other)
    ]
    return any(map(is_unit, over_numbers)) and not any(map(is_numeric, row.cells))


def _refuse_surplus_cells(header: Row, rows: list[Row]) -> None:
    """A cell beyond the header means that a value was split, and the columns have shifted."""
    width = len(header.cells)
    for row in rows:
        if len(row.cells) > width and any(row.cells[width:]):
            raise ValueError(
                f"Row {row.number} has more cells than the header: {quote(' | '.join(row.filled))}."
                " Name every column, and put quotation marks round a value that holds the"
                " separator."
            )


def tabulate(
    rows: list[Row], header: Row | None, options: Options, left_out: Sequence[LeftOut] = ()
) -> Table:
    """Make a Table of rows that are all data and equally long."""
    decimal = options.decimal or find_decimal(rows)
    names = header.cells if header else []
    index = pd.Index([row.number for row in rows], dtype="int64", name="row")
    columns: dict[str, pd.Series] = {}
    for at in range(len(rows[0].cells) if rows else len(names)):
        cells = [row.cells[at] for row in rows]
        name = " ".join(names[at].split()) if at < len(names) else ""
        if name or any(cells):
            name = _unused(name or f"Column {len(columns) + 1}", columns)
            columns[name] = _convert(cells, decimal)
    frame = pd.DataFrame(columns, index=range(len(rows))).set_axis(index)
    used = replace(options, header=header is not None, decimal=decimal)
    return Table(frame, tuple(sorted(left_out, key=lambda item: item.row)), (), used)


def _unused(name: str, taken: dict[str, pd.Series]) -> str:
    candidates = (f"{name} ({copy})" if copy > 1 else name for copy in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)


def _convert(cells: list[str], decimal: str) -> pd.Series:
    distinct = set(cells)
    numbers = {}
    for cell in distinct:
        number = to_number(cell, decimal)
        if number is None and not is_missing(cell):
            break
        numbers[cell] = np.nan if number is None else number
    if len(numbers) < len(distinct) or _are_flips(distinct) or distinct == {"-"}:
        return pd.Series([cell or None for cell in cells], dtype="str")
    values = np.array([numbers[cell] for cell in cells], dtype=float)
    is_whole = np.all((values == values.round()) & (abs(values) < 2**53))
    return pd.Series(values.astype("int64") if is_whole else values)


def _are_flips(cells: set[str]) -> bool:
    """Whether these are strings such as 0110, which would lose digits as numbers."""
    return not any(cell.strip("01") for cell in cells) and any(
        re.match(r"0.|.{16}", cell) for cell in cells
    )
