"""Files and typed text to a Table."""

import math
import re
from dataclasses import replace
from os import PathLike

import charset_normalizer
import pandas as pd

from .delimited import split_table
from .layout import lay_out, tabulate
from .limits import MAX_BYTES, check_bytes, check_shape
from .records import Options, Table
from .runs import split_run
from .workbook import split_workbook

_WORK_IT_OUT = Options()
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_IGNORED = re.compile("[\ufeff\u200b\u200e\u200f\x1a]|```[a-z]*")  # invisible marks, code fences
_LINE_END = re.compile(r"\r?\r\n|\r")  # Python's csv module writes \r\r\n on Windows
_NOT_TEXT = "This file is not CSV, text or xlsx. Save it in one of those formats."


def read_table(path: str | PathLike[str], options: Options = _WORK_IT_OUT) -> pd.DataFrame:
    """The data in a CSV, TSV, text or xlsx file, indexed by their rows in the file."""
    with open(path, "rb") as file:
        return read_bytes(file.read(MAX_BYTES + 1), options).frame


def read_bytes(raw: bytes, options: Options = _WORK_IT_OUT) -> Table:
    """Read a file's content, wholly in memory."""
    check_bytes(len(raw))
    if raw.startswith(b"PK\x03\x04"):
        rows, sheets, used = split_workbook(raw, options)
        return replace(lay_out(rows, used, typed=False), sheets=sheets)
    # Judging one byte lets the first encoding that decodes win. Judging more takes UTF-8 with
    # a few symbols, such as °C or −2, for cp1252.
    text = charset_normalizer.from_bytes(
        raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf, steps=1, chunk_size=1
    ).best()
    if text is None:
        raise ValueError(_NOT_TEXT)
    return _read(str(text), options, width=1, typed=False)


def read_text(text: str, options: Options = _WORK_IT_OUT, *, width: int = 1) -> Table:
    """Read typed or pasted text, for a model that needs `width` numbers an observation."""
    check_bytes(len(text))
    return _read(text, options, width, typed=True)


def _read(text: str, options: Options, width: int, *, typed: bool) -> Table:
    text = _IGNORED.sub("", text)
    if _CONTROL.search(text):
        raise ValueError("The text holds control characters. Retype it." if typed else _NOT_TEXT)
    text = _LINE_END.sub("\n", text)
    text = text[: len(text.rstrip("\n\t ;,")) + 1].rstrip("\n")  # exports pad with empty rows
    check_shape(text.count("\n") + 1)
    lines = text.split("\n")
    options = replace(options, sheet=None)
    if run := split_run(lines, options, width, typed=typed):
        rows, used = run
        return tabulate(rows, None, used)
    rows, separator = split_table(lines, options)
    return lay_out(rows, replace(options, separator=separator), typed=typed)
