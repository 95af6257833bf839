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


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_SIGNS = str.maketrans("−–", "--")
_BOUND = re.compile(r"[<>≤≥]=?(.+)|(.+?)(?:\+| or (?:more|less|fewer))")
_SUPERSCRIPT = re.compile("[²³¹⁰-₉]")


def _plain(text: str) -> str:
    # NFKC mends full-width digits and no-break spaces, but would turn 10² into 102.
    if text.isascii() or _SUPERSCRIPT.search(text):
        return text
    return unicodedata.normalize("NFKC", text).translate(_SIGNS)


def to_number(cell: str, decimal: str) -> float | None:
    """The finite number that a cell holds, if it holds one."""
    text = _plain(cell)
    if not _PATTERNS[decimal].fullmatch(text):
        return None
    is_python = decimal == "." and text.replace(".", "").isdigit()
    number = float(text if is_python else text.translate(_TO_PYTHON[decimal]))
    return number if math.isfinite(number) else None


def to_numbers(texts: pa.Array, decimal: str) -> np.ndarray:
    """`to_number` for many cells at once, with nan for None."""
    fits = pc.match_substring_regex(texts, f"^(?:{_PATTERNS[decimal].pattern})$")
    thousands = "," if decimal == "." else "."
    digits = pc.replace_substring_regex(texts.filter(fits), rf"^\+|[{thousands} '’]", "")
    numbers = np.full(len(texts), np.nan)
    found = fits.to_numpy(zero_copy_only=False)
    numbers[found] = pc.replace_substring(digits, decimal, ".").cast(pa.float64()).to_numpy()
    # Other scripts' digits, spaces and signs.
    exotic = ~found & ~pc.string_is_ascii(texts).to_numpy(zero_copy_only=False)
    if exotic.any():
        exotic &= ~pc.match_substring_regex(texts, "[a-df-zA-DF-Z]").to_numpy(zero_copy_only=False)
        others = [to_number(text, decimal) for text in texts.filter(exotic).to_pylist()]
        numbers[exotic] = np.array(others, dtype=float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def is_censored(cell: str) -> bool:
    """Whether a cell gives only a bound, as <3, ≥ 2/10 and 5+ do."""
    bound = _BOUND.fullmatch(cell)
    return bool(bound and is_numeric((bound[1] or bound[2]).strip()))


def starts_like_a_number(cell: str) -> bool:
    """Whether a cell may have been meant as a number, as 12 kg, $5 and (3.5) were."""
    return bool(re.match(r"[-+−<>≤≥=~$€£( ]*\d", cell))


def to_fraction(cell: str, decimal: str) -> list[float | None]:
    """The two numbers of a cell such as 14/20."""
    above, _, below = cell.partition("/")
    parts = [to_number(part.strip(), decimal) for part in (above, below)]
    return [None, None] if None in parts else parts


def is_numeric(cell: str) -> bool:
    """Whether a cell is a number or a fraction under either decimal mark."""
    parts = _plain(cell).split("/", 1)
    return all(any(form.fullmatch(part.strip()) for form in _PATTERNS.values()) for part in parts)


def find_decimal(rows: Iterable[SourceRow], *, doubt_points: bool = False) -> str:
    """The mark that most cells need. Without such cells, 1,234 is ambiguous; 1.234 if doubted."""
    votes, doubtful = {".": 0, ",": 0}, []
    for row in rows:
        for text in (part.strip() for cell in row.cells for part in _plain(cell).split("/", 1)):
            marks = [mark for mark, form in _PATTERNS.items() if form.fullmatch(text)]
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
    numerator = _read_part(above.strip(), text)
    denominator = _read_part(below.strip(), text) if slash else 1.0
    if denominator == 0:
        raise ValueError(f"{quote(text)} divides by zero.")
    return numerator / denominator


def read_share(text: str) -> float:
    """One typed number, which is in hundredths if it ends in %."""
    return read_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def _read_part(part: str, text: str) -> float:
    with_point, with_comma = to_number(part, "."), to_number(part, ",")
    if "," in part and None not in (with_point, with_comma):
        raise Ambiguous(f"{_two_readings(part)}. Write it without the comma.", "decimal")
    number = with_comma if with_point is None else with_point
    if number is None:
        problem = f"{quote(text)} is not a number." if text else "A number is needed."
        raise ValueError(f"{problem} Write it like 2, 0.5, 1/3 or 1e6.")
    return number
