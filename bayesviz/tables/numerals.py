"""Numbers as people write them, with either decimal mark."""

import math
import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .records import Ambiguous, SourceRow, quote


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}}){{1,9}}"
    return re.compile(
        rf"[-+]?(?:(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.ASCII
    )


_PATTERNS = {",": _pattern(",", "."), ".": _pattern(".", ",")}
_SIGNS = str.maketrans("−–", "--")
_BOUND = re.compile(r"[<>≤≥]=?(.+)|(.+?)(?:\+| or (?:more|less|fewer))")
_SUPERSCRIPT = re.compile("[²³¹⁰-₉]")


def _plain(text: str) -> str:
    # NFKC mends full-width digits and no-break spaces, but would turn 10² into 102.
    if text.isascii() or _SUPERSCRIPT.search(text):
        return text
    return unicodedata.normalize("NFKC", text).translate(_SIGNS)


def to_numbers(texts: pa.Array, decimal: str) -> np.ndarray:
    """The finite number that each text holds, or nan."""
    is_unusual = pc.match_substring_regex(texts, r"^[^a-df-zA-DF-Z]*[^\x00-\x7f][^a-df-zA-DF-Z]*$")
    mended = pa.array(map(_plain, texts.filter(is_unusual).to_pylist()), pa.string())
    texts = pc.replace_with_mask(texts, is_unusual, mended)
    fits = pc.match_substring_regex(texts, f"^(?:{_PATTERNS[decimal].pattern})$")
    thousands = "," if decimal == "." else "."
    texts = pc.if_else(fits, texts, "nan")
    digits = pc.replace_substring_regex(texts, rf"^\+|[{thousands} '’]", "")
    numbers = pc.replace_substring(digits, decimal, ".").cast(pa.float64()).to_numpy()
    return np.where(np.isfinite(numbers), numbers, np.nan)


def to_number(cell: str, decimal: str) -> float | None:
    """The finite number that one cell holds, if it holds one."""
    [number] = to_numbers(pa.array([cell.encode(errors="replace")], pa.string()), decimal).tolist()
    return None if math.isnan(number) else number


def is_censored(cell: str) -> bool:
    """Whether a cell gives only a bound, as <3, ≥ 2/10 and 5+ do."""
    bound = _BOUND.fullmatch(cell)
    return bool(bound and is_numeric((bound[1] or bound[2]).strip()))


def starts_like_a_number(cell: str) -> bool:
    """Whether a cell may have been meant as a number, as 12 kg, $5 and (3.5) were."""
    return bool(re.match(r"[-+−<>≤≥=~$€£( ]*\d", cell))


def decimal_marks(cell: str) -> list[str]:
    """The decimal marks with which a cell is a number, or a fraction such as 14/20."""
    parts = [part.strip() for part in _plain(cell).split("/", 1)]
    return [mark for mark, pattern in _PATTERNS.items() if all(map(pattern.fullmatch, parts))]


def is_numeric(cell: str) -> bool:
    """Whether a cell is a number or a fraction under either decimal mark."""
    return bool(decimal_marks(cell))


def find_decimal(rows: Iterable[SourceRow], *, doubt_points: bool = False) -> str:
    """The mark that most cells need. Without such cells, 1,234 is ambiguous; 1.234 if doubted."""
    votes, doubtful = {".": 0, ",": 0}, []
    for row in rows:
        for text in (part.strip() for cell in row.cells for part in _plain(cell).split("/", 1)):
            marks = decimal_marks(text)
            if len(marks) == 1 and text[-1].isdigit():
                votes[marks[0]] += 1
            elif len(marks) == 2 and ("," in text or (doubt_points and "." in text)):
                doubtful.append((row.number, text))
    if doubtful and not any(votes.values()):
        number, text = doubtful[0]
        answers = {mark: f"{quote(text)} is {to_number(text, mark):.12g}" for mark in ".,"}
        raise Ambiguous.about("decimal", f"Row {number}: {_two_readings(text)}.", answers)
    return "," if votes[","] > votes["."] else "."


def _two_readings(text: str) -> str:
    return f"{quote(text)} could be {to_number(text, '.'):.12g} or {to_number(text, ','):.12g}"


def read_number(text: str) -> float:
    """Read one typed number, such as 0,5 or 1e9 or 1/3 or inf."""
    text = _plain(text).strip()
    if re.fullmatch(r"[-+]?(inf|infinity|∞)", text.lower()):
        return -math.inf if text.startswith("-") else math.inf
    above, slash, below = text.partition("/")
    marks = decimal_marks(text)
    if "," in text and len(marks) == 2:
        part = above if "," in above else below
        raise Ambiguous(f"{_two_readings(part.strip())}. Write it without the comma.", "decimal")
    decimal = "," if marks == [","] else "."
    numerator = to_number(above.strip(), decimal)
    denominator = to_number(below.strip(), decimal) if slash else 1.0
    if numerator is None or denominator is None:
        problem = f"{quote(text)} is not a number." if text else "A number is needed."
        raise ValueError(f"{problem} Write it like 2, 0.5, 1/3 or 1e6.")
    if denominator == 0:
        raise ValueError(f"{quote(text)} divides by zero.")
    return numerator / denominator


def read_share(text: str) -> float:
    """One typed number, which is in hundredths if it ends in %."""
    return read_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
