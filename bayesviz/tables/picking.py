"""A Table's columns as the observations that a model takes."""

from dataclasses import replace

import numpy as np

from .grid import Cells
from .kinds import READERS, Reader
from .limits import check_shape
from .records import Ambiguous, Columns, Kind, quote
from .rows import Rows, labels_of
from .suggest import empty_message, suggest
from .table import LeftOutRows, Reading, Table

_SUGGEST = Columns()


@np.errstate(all="ignore")
def pick(table: Table, kind: Kind, columns: Columns = _SUGGEST, *, width: int = 1) -> Reading:
    """Read the chosen or suggested columns. Whether values are in range is the caller's check."""
    reader = READERS[kind]
    if not len(table.left_out.data()):
        nothing = reader.nothing(width)
        return Reading(nothing, None, np.empty(0, int), table.left_out, Columns((), ""))

    columns = settle(table, kind, columns, width)
    left_out = table.left_out.copy()
    rows, cells = _complete_rows(table, reader, columns, left_out)
    groups = labels_of(rows.cells(columns.group))[0] if columns.group else rows.groups
    reading = Reading(
        np.empty(0), None, rows.numbers, left_out, replace(columns, success=None), groups=groups
    )
    if columns.size:
        reading = replace(reading, sizes=rows.read(rows.cells(columns.size)))
    reading = reader.read(reading, rows, cells, columns.success)
    if not columns.frequency:
        return reading
    return reader.tallied(reading, rows.counts(columns.frequency, "a frequency"))


@np.errstate(all="ignore")
def settle(table: Table, kind: Kind, chosen: Columns, width: int) -> Columns:
    """The role of every column: as chosen, or else as suggested."""
    if not len(table.left_out.data()):
        return Columns((), "")
    for name in chosen.names:
        if name not in table.names:
            raise ValueError(f"There is no column named {quote(name)}. Choose another.")
    if table.source.names and chosen.group is None:
        chosen = replace(chosen, group=table.source.names[0])
    reader = READERS[kind]
    columns = suggest(table, reader, reader.permitted(table, chosen), width)
    values, shape = columns.values or (), reader.shape(width)
    if not values or shape not in ((), (len(values),)):
        needed = "one column" if shape in ((), (1,)) else f"{shape[0]} columns"
        raise ValueError(f"This model needs {needed} of values, not {len(values)}.")
    seconds = (columns.size, columns.failures, columns.frequency, columns.group)
    if len(columns.names) < len(values) + sum(map(bool, seconds)):
        raise ValueError("The same column is chosen twice. Choose different columns.")
    return columns


def _complete_rows(
    table: Table, reader: Reader, columns: Columns, left_out: LeftOutRows
) -> tuple[Rows, Cells]:
    """The rows that have every cell needed, and their values. The rest go to `left_out`."""
    values = columns.values or ()
    is_list = len(values) > 1 and not reader.shape(len(values))
    kept = np.isin(table.grid.numbers, table.options.kept)

    def gaps(name: str) -> np.ndarray:
        cells = table.cells(name)
        missing = cells.missing(table.options.not_missing or ())
        if name != columns.group and not (name in values and reader.takes_words):
            return missing
        _ask_about_na(table, cells[left_out.data()])
        return missing & (~kept | cells.among([""]))

    for name in columns.names:
        if not (is_list and name in values):
            missing = gaps(name)
            if len(table.names) > 1 and missing[table.left_out.data()].all():
                raise ValueError(empty_message(name))
            if name in values:
                reader.ask_about_gaps(table, columns)
            left_out.add(np.flatnonzero(missing), f"no value in {quote(name)}")
    if not is_list:
        rows = Rows(table, left_out.data())
        return rows, rows.cells(values[0])
    present = ~np.column_stack([gaps(name) for name in values])
    left_out.add(np.flatnonzero(~present.any(axis=1)), "no values")
    data = left_out.data()
    present = present[data].ravel()
    check_shape(int(present.sum()))
    cells = Cells.interleaved([table.cells(name)[data] for name in values])
    are_groups = table.has_groups_in(values)
    groups = np.tile(np.array(values, dtype=object), len(data))[present] if are_groups else None
    return Rows(table, np.repeat(data, len(values))[present], groups), cells[present]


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
