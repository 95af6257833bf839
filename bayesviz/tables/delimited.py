"""Text in columns: find the separator and split the rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from .grid import Grid
from .labels import outcome_pair
from .limits import MAX_COLUMNS, check_shape
from .numerals import decimal_marks, is_numeric
from .records import Ambiguous, Options, quote

_SAMPLE_LINES = 100
_QUOTED = re.compile(r'"[^"]*"')
_SEPARATOR_LINE = re.compile(r'"?sep=([\t;,])"?[\t;,]*', re.IGNORECASE)
# The rules of a Markdown or database table, and the bars or wide gaps between its cells.
_RULE = re.compile(r"[ |+:]*+-{2,}[- |+:]*|\(\d+ rows?\)|\d+ rows? in set.*")
_BAR = re.compile(r"(?<=[^\s|]) {2,}+(?=[^\s|])|\|")


def without_rules(lines: list[str]) -> list[str]:
    """A ruled table, as in Markdown, with tabs between its cells. Other text stays as it is."""
    top = [line[:2000] for line in lines[:_SAMPLE_LINES]]
    if not any(map(_RULE.fullmatch, top[:5])) or 3 * sum("|" in line for line in top) <= len(top):
        return lines
    stripped = (line.strip().removeprefix("|").removesuffix("|") for line in lines)
    return ["" if _RULE.fullmatch(line) else _BAR.sub("\t", line) for line in stripped]


def split_table(lines: list[str], options: Options, width: int) -> tuple[Grid, str]:
    """The cells, and the separator that was used. An observation needs `width` of them."""
    separator = options.separator
    if declared := _SEPARATOR_LINE.fullmatch(lines[0]):
        lines = ["", *lines[1:]]
        separator = declared[1] if separator is None else separator
    if separator is None:
        separator = _find_separator(_sample(lines), options, width)
    if separator == " ":
        lines = [line.strip() for line in lines]
    if separator and options.header is not False:
        lines = _with_room_for_row_names(lines, separator)
    return Grid.of(_rows(lines, separator)), separator


def _rows(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=separator or "\0", skipinitialspace=True
    )
    number = end = 0
    try:
        for number, cells in enumerate(reader, 1):
            spanned = lines[end : reader.line_num]
            if len(spanned) > 1 and sum(line.count('"') for line in spanned) % 2:
                raise ValueError(f"Row {number} has a quotation mark that is never closed.")
            end = reader.line_num
            check_shape(len(lines), len(cells))
            yield number, cells
    except csv.Error:
        raise ValueError(
            f"Row {number + 1} has a very long cell, or a quotation mark that is never closed."
        ) from None


def _sample(lines: list[str]) -> dict[int, str]:
    """The first lines that hold anything, by their numbers, with a letter for any quoted text."""
    content = (
        (number, _QUOTED.sub("q", line[: 100 * MAX_COLUMNS]).strip(" "))
        for number, line in enumerate(lines, 1)
        if line.strip()
    )
    return dict(islice(content, _SAMPLE_LINES))


def _find_separator(sample: dict[int, str], options: Options, width: int) -> str:
    lines = list(sample.values())
    # The later lines outvote titles.
    later = lines[len(lines) // 3 :]
    for separator in "\t;":
        if 2 * sum(separator in line for line in later) >= len(later):
            return separator
    if _has_spaces_between_columns(later):
        return " "
    if 2 * sum("," in line for line in later) >= len(later):
        return "" if width == 1 and _commas_are_inside_cells(sample, options) else ","
    for number, line in sample.items():
        if " " in line and is_numeric(line):
            raise _one_number_or_several(number, line, " ")
    # Editors drop the separators before empty last cells, but not from the header.
    return next((mark for mark in "\t;" if mark in lines[0]), "")


def _one_number_or_several(number: int, line: str, separator: str) -> Ambiguous:
    message = f"Row {number}: {quote(line)} could be one number, or several."
    return Ambiguous.about("separator", message, {"": "It is one", separator: "They are several"})


def _has_spaces_between_columns(lines: list[str]) -> bool:
    """Whether most lines have equally many words, with a number or an outcome among them."""
    if any(re.search(r"(?<!\d),|,(?!\d)", line) for line in lines):
        return False
    rows = [line.split() for line in lines]
    width, count = Counter(map(len, rows)).most_common(1)[0]
    with_number = sum(any(map(is_numeric, row)) for row in rows)
    are_quoted = all(row[:1] == ["q"] for row in rows)
    has_values = are_quoted or 2 * with_number >= len(rows) or outcome_pair(r[-1] for r in rows)
    return width > 1 and 4 * count >= 3 * len(rows) and bool(has_values)


def _commas_are_inside_cells(sample: dict[int, str], options: Options) -> bool:
    """Whether lines such as 1,72 are one cell each. A header with no comma says that they are."""
    first = next((at for at, line in sample.items() if "," in line and is_numeric(line)), None)
    if first is None:
        return False
    if any("," in line and not is_numeric(line) for at, line in sample.items() if at > first):
        return False
    words = [line for at, line in sample.items() if at < first and not is_numeric(line)]
    if words and ", " not in words[-1]:
        return "," not in words[-1]
    if options.decimal:
        return options.decimal in decimal_marks(sample[first])
    raise _one_number_or_several(first, sample[first], ",")


def _with_room_for_row_names(lines: list[str], separator: str) -> list[str]:
    """R leaves row names out of the header, which is then one cell short."""
    sample = _sample(lines)
    rows = [line.split(None if separator == " " else separator) for line in sample.values()]
    if len(rows) < 3 or any(map(is_numeric, rows[0])):
        return lines
    header, *rows = rows
    if {len(row) for row in rows} != {len(header) + 1}:
        return lines
    # R quotes the names in a file, and aligns them in a printout. Otherwise this is a title.
    number = next(iter(sample))
    is_quoted = all(row[0] == "q" for row in (header, *rows))
    is_printed = separator == " " and all(row[0].isdecimal() for row in rows)
    if not (is_quoted or is_printed or (separator in " \t" and len(header) > 1)):
        return lines
    return [*lines[: number - 1], f'""{separator}{lines[number - 1]}', *lines[number:]]
