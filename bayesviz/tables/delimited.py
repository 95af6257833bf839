"""Text in columns: find the separator and split the rows."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from .grid import Grid
from .header import is_unit
from .limits import MAX_COLUMNS, check_shape
from .numerals import is_dressed_number, is_numeric
from .records import Ambiguous, Options, quote
from .words import fold, is_column_name, is_missing

_SAMPLE_LINES = 200
_MOST_TITLES = 5
# A comment, R's prompt, or the last line of a pandas Series.
_REMARK = re.compile(r"# |> [^\W\d]|(Name: .*)?dtype: \w+$")
_QUOTED = re.compile(r'"[^"]*"')
_SEPARATOR_LINE = re.compile(r'"?sep=([\t;,])"?[\t;,]*', re.IGNORECASE)


def split_table(lines: list[str], options: Options) -> tuple[Grid, str]:
    """The cells, and the separator that was used."""
    separator = options.separator
    if declared := _SEPARATOR_LINE.fullmatch(lines[0]):
        lines = ["", *lines[1:]]
        separator = declared[1] if separator is None else separator
    if separator is None:
        separator = _find_separator(lines, options)
    if separator == " ":
        # In "heads: 14" the colon is no part of the label.
        lines = [
            f'"{line.replace(chr(34), "")}"'
            if _is_remark(line)
            else line.strip().replace(": ", " ")
            for line in lines
        ]
    if separator and options.header is not False:
        lines = _with_room_for_row_names(lines, separator)
    return Grid.of(_rows(lines, separator)), separator


def _is_remark(line: str) -> bool:
    return bool(_REMARK.match(line))


def _rows(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=separator or "\0", skipinitialspace=True
    )
    number = end = widest = 0
    try:
        for number, cells in enumerate(reader, 1):
            if reader.line_num > end + 1:
                _check_closed(lines[end : reader.line_num], number)
            end = reader.line_num
            if len(cells) > widest:
                widest = len(cells)
                check_shape(len(lines), widest)
            yield number, cells
    except csv.Error:
        raise ValueError(
            f"Row {number + 1} has a very long cell, or a quotation mark that is never closed."
        ) from None


def _top(lines: list[str]) -> dict[int, str]:
    """The first lines that may be rows, by their numbers."""
    content = (
        (number, line[: 100 * MAX_COLUMNS])
        for number, line in enumerate(lines, 1)
        if line.strip() and not _is_remark(line)
    )
    longest = max(map(len, lines[:_SAMPLE_LINES]))
    return dict(islice(content, _SAMPLE_LINES if longest < 500 else _SAMPLE_LINES // 4))


def _with_room_for_row_names(lines: list[str], separator: str) -> list[str]:
    """R and pandas leave row names out of the header, which is then one cell short."""
    top = _top(lines)
    cells = [
        [cell.strip() for cell in re.split(" +" if separator == " " else separator, masked)]
        for masked in (_QUOTED.sub(_masked, line) for line in top.values())
    ]
    if len(cells) < 3 or any(map(is_numeric, cells[0])):
        return lines
    (number, line), header, rows = next(iter(top.items())), cells[0], cells[1:]
    names = [row[0] for row in rows]
    if {len(row) for row in rows} != {len(header) + 1} or len(set(names)) < len(names):
        return lines
    is_quoted = all(text.startswith('"') for text in top.values())
    # One word above two columns is more often a title, and 1,72 may be a value that was split.
    may_be_title = len(header) == 1 and not (separator == " " and all(map(str.isdecimal, names)))
    may_be_split = separator == "," and any(
        all(row[at][-1:].isdecimal() and row[at + 1].isdecimal() for row in rows)
        for at in range(len(header))
    )
    has_words_below = not any(map(is_numeric, rows[0])) and any(map(is_numeric, rows[1]))
    is_doubtful = (may_be_title or may_be_split) and not is_quoted
    if is_doubtful or has_words_below or not any(row[-1] for row in rows):
        return lines
    return [*lines[: number - 1], f'""{separator}{line}', *lines[number:]]


def _check_closed(lines: list[str], number: int) -> None:
    if sum(line.count('"') for line in lines) % 2:
        raise ValueError(f"Row {number} has a quotation mark that is never closed.")


def _find_separator(lines: list[str], options: Options) -> str:
    sample = {number: _QUOTED.sub(_masked, line) for number, line in _top(lines).items()}
    if _is_space_separated(sample):
        return " "
    if are_answers(list(sample.values())):
        return ""
    # The later lines outvote titles.
    later = list(sample.values())[len(sample) // 3 :]
    for separator in "\t;,":
        if 2 * sum(separator in line for line in later) >= max(len(later), 1):
            is_decimal = separator == "," and _commas_are_decimal(sample, options)
            return "" if is_decimal else separator
    first = next(iter(sample.values()), "")
    # Editors drop the separators before empty last cells, but not from the header.
    return next((mark for mark in "\t;" if mark in first), "")


def are_answers(lines: list[str]) -> bool:
    """Whether a question heads one column of answers, whose commas are punctuation."""
    return (
        len(set(lines)) < len(lines)
        and lines[0].rstrip().endswith("?")
        and "," not in lines[0]
        and not any(re.search(r"[\t;]|,\S|\d,|^\w,", line) for line in lines)
        and any("," in line for line in lines)
    )


def _masked(quoted: re.Match[str]) -> str:
    """A word in place of quoted text, the same for the same text."""
    return f"text{abs(hash(quoted[0]))}"


def _is_space_separated(sample: dict[int, str]) -> bool:
    """Whether spaces alone part the columns: equally many on each line, and one of numbers."""
    lines = [line.strip() for line in sample.values()]
    cells = [line.split(" ") for line in (re.sub(" +", " ", line) for line in lines)]
    width = len(cells[-1]) if cells else 0
    start = next((at for at, row in enumerate(cells) if any(map(is_numeric, row))), len(cells))
    start = next((at for at in range(start, len(cells)) if len(cells[at]) == width), len(cells))
    header, rows = cells[start - 1] if start else None, cells[start:]
    if (
        len(cells) < 2
        or width < 2
        or start > _MOST_TITLES
        or {len(row) for row in rows} != {width}
        or any(re.search(r"[\t;]|(?<!\d),|,(?!\d)", line) for line in lines[max(start - 1, 0) :])
    ):
        return False
    columns = list(zip(*rows, strict=True))
    numeric = [all(is_numeric(cell) or is_missing(cell) for cell in column) for column in columns]
    is_headed = header is not None and len(header) == width
    has_row_names = (
        header is not None and len(header) == width - 1 and len(set(columns[0])) == len(rows)
    )
    if not any(numeric) or (header and not is_headed and not has_row_names and start == 1 < width):
        return any(numeric) and width > 2 and all(numeric)
    if all(map(is_numeric, lines[start:])):
        return all(numeric) and _spaces_part_numbers(sample, columns, header, start)
    if width == 2 and not all(numeric):
        # Not Group 1, Group 2; nor 3 kg, 4 kg; nor 1 star, 2 stars.
        words = {cell.removesuffix("s") for cell in columns[numeric.index(False)]}
        is_label = not is_headed or any(fold(word) in map(fold, header or ()) for word in words)
        return len(words) > 1 or not (is_label or (numeric[0] and any(map(is_unit, words))))
    return True


def _spaces_part_numbers(
    sample: dict[int, str], columns: list[tuple[str, ...]], header: list[str] | None, start: int
) -> bool:
    """Whether lines such as 1 171 are two numbers each."""
    if any(cell.startswith("0") for column in columns[1:] for cell in column):
        return False
    first = [int(cell) for cell in columns[0] if cell.isdecimal()]
    if len(first) > 1 and first == list(range(1, len(columns[0]) + 1)):
        return True
    is_headed = header is not None and len(header) == len(columns)
    if header and is_headed and is_column_name(header[0]):
        return True
    number, line = list(sample.items())[start]
    answers = {"": "It is one number", " ": "They are columns"}
    raise Ambiguous.about(
        "separator",
        f"Row {number}: {quote(line)} could be one number, or columns. Choose the separator: "
        "none for one number, a space for columns.",
        dict(reversed(answers.items())) if is_headed else answers,
    )


def _commas_are_decimal(sample: dict[int, str], options: Options) -> bool:
    """Whether lines such as 1,72 are one number each."""
    lines = {number: line.strip() for number, line in sample.items()}
    if all(map(is_dressed_number, list(lines.values())[1:] or [""])):
        return True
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
    raise Ambiguous.about(
        "separator",
        f"Row {first}: {quote(lines[first])} could be two columns, or one number with a decimal "
        "comma. Choose the separator: a comma for two columns, none for one.",
        {"": "It is one number, with a decimal comma", ",": "They are two columns"},
    )
