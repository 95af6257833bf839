"""One sheet of an xlsx workbook as rows of text."""

import io
import warnings
import zipfile
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import Any

import openpyxl

from .limits import MAX_CELLS, MAX_UNPACKED_BYTES, TOP_ROWS, TooLargeError, check_shape, too_large
from .numerals import find_decimal, is_numeric
from .records import Options, Row, quote

_EXCEL_ROWS = 2**20
_UNREADABLE = "This file is not a readable xlsx workbook. Save it again as xlsx or CSV."


def split_workbook(raw: bytes, options: Options) -> tuple[list[Row], tuple[str, ...], Options]:
    """The rows, the names of all sheets, and the options used."""
    try:
        _check_archive(raw)
        with warnings.catch_warnings(action="ignore"):  # openpyxl's would log cell contents
            book = openpyxl.load_workbook(
                io.BytesIO(raw), read_only=True, data_only=True, keep_links=False
            )
            sheet = _choose_sheet(book.worksheets, options.sheet)
            values = _values(sheet) if sheet else []
    except TooLargeError:
        raise
    except Exception:  # a damaged workbook raises errors of many kinds
        raise ValueError(_UNREADABLE) from None
    if sheet is None:
        raise ValueError(f"The workbook has no sheet named {quote(options.sheet or '')}.")

    decimal = options.decimal or find_decimal(
        Row(number, [value for value in row if isinstance(value, str)])
        for number, row in enumerate(values, 1)
    )
    rows = [
        Row(number, [_text(value, decimal) for value in row])
        for number, row in enumerate(values, 1)
    ]
    names = tuple(sheet.title for sheet in book.worksheets)
    return rows, names, replace(options, sheet=sheet.title, separator=None, decimal=decimal)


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
    return max(visible or sheets, key=_likeness_to_data)


def _likeness_to_data(sheet: Any) -> tuple[int, int]:
    """Notes and cover sheets lose to the first sheet with a few rows of numbers or labels."""
    top = islice(sheet.iter_rows(values_only=True), TOP_ROWS)
    rows = [[str(value) for value in row if value is not None] for row in top]
    numeric = sum(any(map(is_numeric, row)) for row in rows)
    brief = sum(any(" " not in cell for cell in row) for row in rows)
    return min(max(numeric, brief - 1), 3), min(sum(map(bool, rows)), 1)


def _values(sheet: Any) -> list[tuple[Any, ...]]:
    rows: list[tuple[Any, ...]] = []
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
            rows.extend([()] * (number - 1 - len(rows)))
            rows.append(row[:end])
    return rows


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
