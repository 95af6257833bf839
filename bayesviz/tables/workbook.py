"""One sheet of an xlsx workbook as rows of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import chain, islice
from typing import Any

import numpy as np
from openpyxl.reader.excel import ExcelReader

from .grid import Grid
from .limits import (
    MAX_BYTES,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_UNPACKED_BYTES,
    TOP_ROWS,
    TooLargeError,
    check_shape,
    too_large,
)
from .numerals import find_decimal, is_numeric
from .records import Ambiguous, Options, SourceRow, quote
from .table import Source

_EXCEL_ROWS = 2**20
_STRINGS = "xl/sharedStrings.xml"
_HIDDEN = re.compile(rb"""<(?:\w+:)?(?:row|col) [^<>]*?\bhidden=["'](?:1|true)["'][^<>]*>""")
_NUMBERED = re.compile(rb"""\s(r|min|max)=["'](\d+)""")
_UNREADABLE = "This file is not a readable xlsx workbook. Save it again as xlsx or CSV."


def is_workbook(raw: str | bytes) -> bool:
    return isinstance(raw, bytes) and raw.startswith(b"PK\x03\x04")


def sheets_of(raw: str | bytes) -> tuple[str, ...]:
    """A workbook's sheets, so that another can be chosen where one can't be read."""
    if not isinstance(raw, bytes) or not is_workbook(raw) or len(raw) > MAX_BYTES:
        return ()
    try:
        with warnings.catch_warnings(action="ignore"):
            reader = _reader(raw)
            reader.read_manifest()
            reader.read_workbook()
        return tuple(sheet.name for sheet in reader.parser.sheets)
    except Exception:  # reading it reports the damage
        return ()


def _reader(raw: bytes) -> ExcelReader:
    _check_archive(raw)
    return ExcelReader(io.BytesIO(raw), read_only=True, data_only=True, keep_links=False)


def split_workbook(raw: bytes, options: Options, most_unpacked: int) -> Source:
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl's would log cell contents
            reader = _reader(raw)
            _check_effort(reader, [_STRINGS], most_unpacked)
            reader.read()
            sheet = _choose_sheet(reader.wb.worksheets, options.sheet)
            source = _split_sheet(reader, sheet, options, most_unpacked) if sheet else None
    except (TooLargeError, Ambiguous):
        raise
    except Exception:  # a damaged workbook raises errors of many kinds
        raise ValueError(_UNREADABLE) from None
    if source is None:
        raise ValueError(f"The workbook has no sheet named {quote(options.sheet or '')}.")
    return source


def _check_effort(reader: ExcelReader, paths: list[str], most_unpacked: int) -> None:
    members = reader.archive.infolist()
    if sum(member.file_size for member in members if member.filename in paths) > most_unpacked:
        raise TooLargeError(
            "This workbook has too many cells to read quickly. Save the sheet as CSV, which is "
            "read much faster, or keep only the columns that you need."
        )


def _split_sheet(reader: ExcelReader, sheet: Any, options: Options, most_unpacked: int) -> Source:
    paths = {listed.name: link.target for listed, link in reader.parser.find_sheets()}
    _check_effort(reader, [_STRINGS, paths[sheet.title]], most_unpacked)
    values = _values(sheet)
    top = list(islice(values, 4 * TOP_ROWS))
    decimal = options.decimal or find_decimal(
        SourceRow(number, [value for value in row if isinstance(value, str)]) for number, row in top
    )
    rows = (
        (number, [_text(value, decimal) for value in row]) for number, row in chain(top, values)
    )
    grid = Grid.of(rows)
    hidden_rows, hidden_columns = _hidden(reader.archive.read(paths[sheet.title]))
    return Source(
        grid,
        replace(options, sheet=sheet.title, separator=None, decimal=decimal),
        sheets=tuple(sheet.title for sheet in reader.wb.worksheets),
        hidden_rows=np.intersect1d(hidden_rows, grid.numbers),
        hidden_columns=frozenset(at for at in hidden_columns if at < len(grid.columns)),
    )


def _hidden(xml: bytes) -> tuple[list[int], set[int]]:
    """The numbers of hidden rows and the places of hidden columns, which a streamed sheet omits."""
    rows, columns = [], set[int]()
    for tag in _HIDDEN.finditer(xml):
        numbers = {name: int(value) for name, value in _NUMBERED.findall(tag[0])}
        if b"r" in numbers:
            rows.append(numbers[b"r"])
        elif b"min" in numbers:
            columns.update(range(numbers[b"min"] - 1, min(numbers[b"max"], MAX_COLUMNS)))
    return rows, columns


def _check_archive(raw: bytes) -> None:
    """Refuse what is too large before openpyxl, which is slow, reads it."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise too_large(f"{MAX_UNPACKED_BYTES // 2**20} MB for an unpacked workbook")
        for member in archive.infolist():
            if member.filename.endswith(".xml"):
                with archive.open(member) as file:
                    xml = file.read(member.file_size)
                if b"<!ENTITY" in xml:
                    raise ValueError(_UNREADABLE)
                check_shape(xml.count(b"</v></c></row>") + xml.count(b"</is></c></row>"))


def _choose_sheet(sheets: list[Any], name: str | None) -> Any:
    for sheet in sheets:
        sheet.reset_dimensions()  # a declared range may be huge and empty, or too small
    if name is not None:
        return next((sheet for sheet in sheets if sheet.title == name), None)
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    return max(visible or sheets, key=_holds_a_table)


def _holds_a_table(sheet: Any) -> bool:
    """Whether it has a few rows or a number, as a cover sheet has not."""
    top = islice(sheet.iter_rows(values_only=True), TOP_ROWS)
    cells = [str(value) for row in top for value in row if value is not None]
    return sum(" " not in cell for cell in cells) > 3 or any(map(is_numeric, cells))


def _values(sheet: Any) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """The rows that hold something, with their numbers."""
    scanned = widest = 0
    for number, row in enumerate(islice(sheet.iter_rows(values_only=True), _EXCEL_ROWS), 1):
        scanned += len(row)
        if scanned > 10 * MAX_CELLS:
            raise too_large(f"{10 * MAX_CELLS:,} formatted cells")
        if row.count(None) < len(row):
            end = len(row)
            while row[end - 1] is None:
                end -= 1
            widest = max(widest, end)
            check_shape(number, widest)
            yield number, row[:end]


def _text(value: Any, decimal: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value).strip()
