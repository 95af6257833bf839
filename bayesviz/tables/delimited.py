"""Text in columns: find the separator and split the rows."""

import csv
import re
from itertools import islice

from .limits import MAX_COLUMNS, TOP_ROWS, check_shape
from .numerals import is_numeric
from .records import Ambiguous, Options, Row, quote
from .words import is_missing

_SAMPLE_LINES = 200
_QUOTED = re.compile(r'"[^"]*"')
_SEPARATOR_LINE = re.compile(r'"?sep=([\t;,])"?[\t;,]*', re.IGNORECASE)


def split_table(lines: list[str], options: Options) -> tuple[list[Row], str]:
    """The rows, and the separator that was used."""
    separator = options.separator
    if declared := _SEPARATOR_LINE.fullmatch(lines[0]):
        lines = ["", *lines[1:]]
        separator = declared[1] if separator is None else separator
    if separator is None:
        separator = _find_separator(lines, options)
    if separator == " ":
        # In "heads: 14" the colon is no part of the label.
        lines = [line.strip().replace(": ", " ") for line in lines]

    rows: list[Row] = []
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=separator or "\0", skipinitialspace=True
    )
    end = widest = 0
    try:
        for cells in reader:
            row = Row(len(rows) + 1, list(map(str.strip, cells)))
            if reader.line_num > end + 1:
                _check_closed(lines[end : reader.line_num], row.number)
            end = reader.line_num
            rows.append(row)
            if len(cells) > widest:
                widest = len(cells)
                check_shape(len(lines), widest)
    except csv.Error:
        raise ValueError(
            f"Row {len(rows) + 1} has a very long cell, or a quotation mark that is never closed."
        ) from None
    return rows, separator


def _check_closed(lines: list[str], number: int) -> None:
    if sum(line.count('"') for line in lines) % 2:
        raise ValueError(f"Row {number} has a quotation mark that is never closed.")


def _find_separator(lines: list[str], options: Options) -> str:
    if _is_space_separated(lines):
        return " "
    content = (
        (number, _QUOTED.sub("text", line[: 100 * MAX_COLUMNS]))
        for number, line in enumerate(lines, 1)
        if line.strip() and not line.startswith("# ")
    )
    sample = dict(islice(content, _SAMPLE_LINES))
    # The later lines outvote titles.
    later = list(sample.values())[len(sample) // 3 :]
    for separator in "\t;,":
        if 2 * sum(separator in line for line in later) >= max(len(later), 1):
            is_decimal = separator == "," and _commas_are_decimal(sample, options)
            return "" if is_decimal else separator
    first = next(iter(sample.values()), "")
    # Editors drop the separators before empty last cells, but not from the header.
    return next((mark for mark in "\t;" if mark in first), "")


def _is_space_separated(lines: list[str]) -> bool:
    """Whether spaces alone part the columns: equally many on each line, some of numbers."""
    top = [line for line in lines[:TOP_ROWS] if line.strip()]
    rows = [line.split() for line in top]
    return (
        len(rows) > 1
        and len({len(row) for row in rows}) == 1 < len(rows[0])
        and not any(re.search(r"[\t;]|(?<!\d),|,(?!\d)", line) for line in top)
        and not any(map(is_numeric, top[1:]))
        and (is_numeric(rows[-1][0]) or len({row[0] for row in rows}) > 1)  # not Group 1, Group 2
        and all(is_numeric(row[-1]) or is_missing(row[-1]) for row in rows[1:])
    )


def _commas_are_decimal(sample: dict[int, str], options: Options) -> bool:
    """Whether lines such as 1,72 are one number each."""
    lines = {number: line.strip() for number, line in sample.items()}
    numbers = [number for number, line in lines.items() if "," in line and is_numeric(line)]
    if not numbers:
        return False
    first = numbers[0]
    if any("," in line and not is_numeric(line) for at, line in lines.items() if at > first):
        return False
    words = [
        line
        for at, line in lines.items()
        if at < first and not is_numeric(line) and not is_missing(line)
    ]
    if words and ", " not in words[-1]:
        return "," not in words[-1]
    if options.decimal:
        return options.decimal == ","
    raise Ambiguous(
        f"Row {first}: {quote(lines[first])} could be two columns, or one number with a decimal "
        "comma. Choose the separator: a comma for two columns, none for one.",
        "separator",
    )
