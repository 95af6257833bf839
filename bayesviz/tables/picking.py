"""A Table's columns as the observations that a model takes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from .labels import are_strings_of_outcomes, score, unify
from .limits import check_shape
from .numerals import is_numeric, to_fraction, to_number
from .records import Columns, Kind, LeftOut, Reading, Row, Table, quote
from .suggest import as_text, suggest
from .words import fold, is_missing

_SUGGEST = Columns()


def pick(table: Table, kind: Kind, columns: Columns = _SUGGEST, *, width: int = 1) -> Reading:
    """Read the chosen or suggested columns. Whether values are in range is the caller's check."""
    width = width if kind == "vectors" else 1
    if table.frame.empty:
        shape = (0, width) if kind == "vectors" else (0,)
        values = np.empty(shape, dtype=object if kind == "labels" else float)
        return Reading(values, None, np.empty(0, int), table.left_out, Columns((), ""), ())

    columns = _settle(table.frame, kind, columns, width)
    names = list(columns.values or ())
    frame, missing = _drop_missing(table.frame[names + [columns.size] * bool(columns.size)])
    decimal = table.options.decimal or "."
    reading = Reading(
        values=np.empty(0),
        sizes=_numbers(frame[columns.size], decimal) if columns.size else None,
        rows=frame.index.to_numpy(),
        left_out=tuple(sorted([*table.left_out, *missing], key=lambda item: item.row)),
        columns=replace(columns, success=None),
        labels=(),
    )
    column = frame[names[0]]
    match kind:
        case "vectors":
            coordinates = [_numbers(frame[name], decimal) for name in names]
            return replace(reading, values=np.column_stack(coordinates))
        case "numbers":
            return replace(reading, values=_numbers(column, decimal))
        case "counts":
            return _with_counts(reading, column, decimal)
        case "labels":
            return _with_labels(reading, as_text(column), table, flips=False)
        case "successes":
            return _with_successes(reading, column, table, columns.success)


def _settle(frame: pd.DataFrame, kind: Kind, chosen: Columns, width: int) -> Columns:
    for name in [*(chosen.values or ()), *([chosen.size] if chosen.size else [])]:
        if name not in frame.columns:
            raise ValueError(f"There is no column named {quote(name)}. Choose another.")
    columns = suggest(frame, kind, chosen, width)
    values = columns.values or ()
    if len(values) != width:
        needed = "one column" if width == 1 else f"{width} columns"
        raise ValueError(f"This model needs {needed} of values, not {len(values)}.")
    if len({*values, columns.size}) <= width:
        raise ValueError("The same column is chosen twice. Choose different columns.")
    return columns


def _drop_missing(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[LeftOut]]:
    gaps = frame.isna().to_numpy(copy=True)
    for at, name in enumerate(frame.columns):
        if not pd.api.types.is_numeric_dtype(frame[name]):
            distinct = set(frame[name].dropna().unique().tolist())
            markers = set(filter(is_missing, distinct)) - ({"-"} if "+" in distinct else set())
            gaps[:, at] |= frame[name].isin(markers).to_numpy()
    incomplete = gaps.any(axis=1)
    dropped = frame[incomplete]
    reasons = [f"no value in {quote(name)}" for name in frame.columns]
    texts = zip(*(as_text(dropped[name]) for name in frame.columns), strict=True)
    return frame[~incomplete], [
        Row(row, list(cells)).left_out(reasons[at])
        for row, cells, at in zip(
            dropped.index.tolist(), texts, gaps[incomplete].argmax(axis=1), strict=True
        )
    ]


def _numbers(column: pd.Series, decimal: str) -> np.ndarray:
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(dtype=float, copy=True)
    cells = zip(column.index.tolist(), column.tolist(), strict=True)
    return np.array([_number(cell, row, decimal) for row, cell in cells], dtype=float)


def _number(cell: str, row: int, decimal: str) -> float:
    number = to_number(cell, decimal)
    if number is not None:
        return number
    if to_number(cell, "," if decimal == "." else ".") is not None:
        mark = "point" if decimal == "." else "comma"
        fix = f" with a decimal {mark}. Use one mark throughout, or choose the other."
    else:
        fix = ". Correct it, or choose another column."
    raise ValueError(f"Row {row}: {quote(cell)} is not a number{fix}")


def _with_counts(reading: Reading, column: pd.Series, decimal: str) -> Reading:
    """Numbers, where 14/20 carries its own size and a plain number beside it has size 1."""
    if pd.api.types.is_numeric_dtype(column) or reading.sizes is not None:
        return replace(reading, values=_numbers(column, decimal))
    cells = column.tolist()
    pairs = [
        to_fraction(cell, decimal) or (_number(cell, row, decimal), 1.0)
        for row, cell in zip(reading.rows, cells, strict=True)
    ]
    values, sizes = np.array(pairs, dtype=float).reshape(-1, 2).T
    return replace(reading, values=values, sizes=sizes if "/" in "".join(cells) else None)


def _with_labels(reading: Reading, cells: list[str], table: Table, *, flips: bool) -> Reading:
    rows = reading.rows
    headed = bool(table.options.header)
    if reading.sizes is None and are_strings_of_outcomes(cells, flips=flips, headed=headed):
        lengths = list(map(len, cells))
        check_shape(sum(lengths))
        rows = np.repeat(rows, lengths) if len(cells) > 1 else np.arange(1, lengths[0] + 1)
        cells = list("".join(cells))
    cells = unify(cells)
    labels = tuple(dict.fromkeys(cells))
    return replace(reading, values=np.array(cells, dtype=object), rows=rows, labels=labels)


def _with_successes(
    reading: Reading, column: pd.Series, table: Table, success: str | None
) -> Reading:
    labelled = _with_labels(reading, as_text(column), table, flips=True)
    cells = labelled.values.tolist()
    numerals = set(filter(is_numeric, labelled.labels))
    is_numbers = 2 * sum(cell in numerals for cell in cells) >= len(cells)
    is_flips = bool(cells) and set(map(fold, labelled.labels)) <= {"0", "1"}
    # Numbers are labels when they are flips, or codes such as 1 and 2 with a chosen success.
    is_coded = success is not None and fold(success) in map(fold, labelled.labels)
    if is_numbers and not (reading.sizes is None and (is_flips or is_coded)):
        counts = _with_counts(reading, column, table.options.decimal or ".")
        may_be_codes = counts.sizes is None and len(labelled.labels) == 2
        return replace(counts, labels=labelled.labels if may_be_codes else ())
    values, success = score(cells, labelled.rows, success)
    if reading.sizes is not None:
        values *= reading.sizes  # "yes, 14" is 14 successes in 14 trials
    return replace(labelled, values=values, columns=replace(reading.columns, success=success))
