"""Files and typed text to a Table."""

import math
import re
from dataclasses import replace
from os import PathLike

import charset_normalizer
import pandas as pd

from .delimited import split_table
from .grid import Grid
from .group_lines import split_groups
from .layout import lay_out
from .limits import MAX_BYTES, MAX_ROWS, MAX_UNPACKED_BYTES, TOP_ROWS, check_bytes, check_shape
from .phrases import split_phrase
from .printouts import as_cells, parted_after_names
from .records import Options
from .runs import split_run, split_titled_run, without_opening_words
from .table import Source, Table
from .workbook import is_workbook, split_workbook

_WORK_IT_OUT = Options()
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]")
_IGNORED = re.compile("[\ufeff\u200b\u200e\u200f\x1a]|```[a-z]*")  # invisible marks, code fences
_LINE_END = re.compile(r"\r{0,2}\n|\r")  # Python's csv module writes \r\r\n on Windows
_CONTENT = re.compile(r"[^\s;,]")
_NOT_TEXT = "This file is not CSV, text or xlsx. Save it in one of those formats."


def read_table(path: str | PathLike[str], options: Options = _WORK_IT_OUT) -> pd.DataFrame:
    """The data in a CSV, TSV, text or xlsx file, indexed by their rows in the file."""
    with open(path, "rb") as file:
        return read_bytes(file.read(MAX_BYTES + 1), options).frame


def read_bytes(raw: bytes, options: Options = _WORK_IT_OUT) -> Table:
    """Read a file's content, wholly in memory."""
    return lay_out(split(raw, options), options)


def read_text(text: str, options: Options = _WORK_IT_OUT, *, width: int = 1) -> Table:
    """Read typed or pasted text, for a model that needs `width` numbers an observation."""
    return lay_out(split(text, options, width), options)


def split(
    raw: str | bytes, options: Options, width: int = 1, most_unpacked: int = MAX_UNPACKED_BYTES
) -> Source:
    """The cells of typed text or of a file.

    `most_unpacked` bounds the bytes of a workbook's sheet, and so the time that it takes.
    """
    check_bytes(len(raw))
    typed = isinstance(raw, str)
    if isinstance(raw, bytes) and is_workbook(raw):
        return split_workbook(raw, options, most_unpacked)
    lines = _lines(raw if isinstance(raw, str) else _decoded(raw), typed)
    lines, options = as_cells(lines), replace(options, sheet=None)
    lines = without_opening_words(lines, options) if typed else lines
    if groups := split_groups(lines, options, width):
        return groups
    if typed and width == 1 and (phrase := split_phrase(lines, options)):
        return phrase
    if options.separator is None:
        lines = parted_after_names(lines) or lines
    if width == 1 and (titled := split_titled_run(lines, options)):
        return Source(Grid.of(titled[0]), titled[1], typed)
    if run := split_run(lines, options, width, typed=typed):
        rows, used = run
        return Source(Grid.of(rows, keep_blank=True), used, typed, is_run=True)
    grid, separator = split_table(lines, options)
    return Source(grid, replace(options, separator=separator), typed)


def _decoded(raw: bytes) -> str:
    # Judging one byte lets the first encoding that decodes win. Judging more takes UTF-8 with
    # a few symbols, such as °C or −2, for cp1252.
    text = charset_normalizer.from_bytes(
        raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf, steps=1, chunk_size=1
    ).best()
    if text is None:
        raise ValueError(_NOT_TEXT)
    return str(text)


def _lines(text: str, typed: bool) -> list[str]:
    text = _IGNORED.sub("", text)
    if _CONTROL.search(text):
        raise ValueError("The text holds control characters. Retype it." if typed else _NOT_TEXT)
    *lines, last = _LINE_END.split(text, MAX_ROWS + TOP_ROWS)
    if _CONTENT.search(last):
        lines.append(last)
    while lines and not _CONTENT.search(lines[-1]):  # exports pad with empty rows
        lines.pop()
    check_shape(len(lines))
    return lines or [""]
