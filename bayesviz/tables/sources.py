"""Files and typed text to a Table."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

import charset_normalizer
import pandas as pd

from .delimited import split_table, without_rules
from .header import lay_out
from .labels import are_strings_of_flips
from .limits import MAX_BYTES, MAX_ROWS, MAX_UNPACKED_BYTES, TOP_ROWS, check_shape, too_large
from .odd_rows import ask_about_odd_rows
from .records import Options
from .table import DataTable, Source
from .typed import split_typed
from .workbook import is_workbook, split_workbook

_WORK_IT_OUT = Options()
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]")
_IGNORED = re.compile("[\ufeff\u200b\u200e\u200f\x1a]|```[a-z]*")  # invisible marks, code fences
_LINE_END = re.compile(r"\r{0,2}\n|\r")  # Python's csv module writes \r\r\n on Windows
_CONTENT = re.compile(r"[^\s;,]")
# A comment, R's prompt, or the last line of a pandas Series. "# of heads,n" is a header.
_REMARK = re.compile(r"#+ (?:.*:|[^\t;,]*+[\t;,]*$)|> [^\W\d]|(?:Name: .*)?dtype: \w+$")
_SHORTENED = re.compile(r"^ *\.{2,3} +\.{3}[ .]*$|\d,? (?:\.{3}|…),? +-?\d")
_NOT_TEXT = "This file is not CSV, text or xlsx. Save it in one of those formats."


def read_table(path: str | PathLike[str], options: Options = _WORK_IT_OUT) -> pd.DataFrame:
    """The data in a CSV, TSV, text or xlsx file, indexed by their rows in the file."""
    with open(path, "rb") as file:
        return read_bytes(file.read(MAX_BYTES + 1), options).frame


def read_bytes(raw: bytes, options: Options = _WORK_IT_OUT) -> DataTable:
    """Read a file's content, wholly in memory."""
    return read_text(raw, options)


def read_text(text: str | bytes, options: Options = _WORK_IT_OUT, *, width: int = 1) -> DataTable:
    """Read typed or pasted text, for a model that needs `width` numbers an observation."""
    table = lay_out(split(text, options, width), options)
    ask_about_odd_rows(table)
    return table


def split(
    raw: str | bytes,
    options: Options,
    width: int = 1,
    categories: Sequence[str] = (),
    most_unpacked: int = MAX_UNPACKED_BYTES,
) -> Source:
    """The cells of typed text or of a file.

    `categories` are labels that stay whole when typed. `most_unpacked` bounds the bytes of a
    workbook's sheet, and so the time that it takes.
    """
    if len(raw) > MAX_BYTES:
        raise too_large(f"{MAX_BYTES // 2**20} MB")
    if isinstance(raw, bytes) and is_workbook(raw):
        return split_workbook(raw, options, most_unpacked)
    lines, options = without_rules(_lines(raw)), replace(options, sheet=None)
    # A file of one line of different words is a header whose rows are missing.
    words = re.split(r"[\s;,]+", lines[0], maxsplit=TOP_ROWS)
    is_header = isinstance(raw, bytes) and len(lines) == 1 and len(set(words)) == len(words)
    is_header = is_header and not re.search(r"\d", lines[0]) and not are_strings_of_flips(words)
    if not is_header and (typed := split_typed(lines, options, width, categories)):
        return typed
    grid, separator = split_table(lines, options, width)
    return Source(grid, replace(options, separator=separator))


def _decoded(raw: bytes) -> str:
    # Judging one byte lets the first encoding that decodes win. Judging more takes UTF-8 with
    # a few symbols, such as °C or −2, for cp1252.
    text = charset_normalizer.from_bytes(
        raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf, steps=1, chunk_size=1
    ).best()
    if text is None:
        raise ValueError(_NOT_TEXT)
    return str(text)


def _lines(raw: str | bytes) -> list[str]:
    """The lines, with comments left blank so that every line keeps its number."""
    is_typed = isinstance(raw, str)
    text = _IGNORED.sub("", raw if isinstance(raw, str) else _decoded(raw))
    if _CONTROL.search(text):
        raise ValueError("The text holds control characters. Retype it." if is_typed else _NOT_TEXT)
    lines = _LINE_END.split(text, MAX_ROWS + TOP_ROWS)
    while lines and not _CONTENT.search(lines[-1]):  # exports pad with empty rows
        lines.pop()
    check_shape(len(lines))
    for number, line in enumerate(lines[:TOP_ROWS], 1):
        if _SHORTENED.search(line[:2000]):
            raise ValueError(f"Row {number}: “…” hides some values. Give them all.")
    return ["" if _REMARK.match(line) else line for line in lines] or [""]
