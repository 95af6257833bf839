"""Where a table starts, and whether its first row names the columns."""

import re
from collections import Counter
from itertools import pairwise

from .limits import TOP_ROWS
from .numerals import is_numeric
from .records import Ambiguous, Row, quote
from .words import OUTCOMES, fold, is_column_name, is_missing, known_pair

_MISTYPED = re.compile(r"(\W*|(about|approx|around|ca)\W*)\d.*|.* \d+[.,]\d+", re.IGNORECASE)
_YEAR = re.compile(r"(18|19|20)\d\d")


def count_titles(rows: list[Row]) -> int:
    """How many of these non-blank rows stand above the table."""
    top = rows[:TOP_ROWS]
    widths = [len(row.filled) for row in top]
    has_number = [any(map(is_numeric, row.filled)) for row in top]
    follows_gap = [False, *(row.is_apart_from(above) for above, row in pairwise(top))]

    # Details such as "Year, 2024" end at a row of words that is wider, or set apart.
    for at in range(1, min(len(top) - 1, 20)):
        above = max(widths[:at])
        is_wider = min(widths[at], widths[at + 1]) > above
        is_apart = follows_gap[at] and widths[at] >= max(above, 2) and has_number[at + 1]
        is_words = not has_number[at] and not any(map(is_missing, top[at].filled))
        # A header with numbers all the way down from it is a table of its own.
        is_table = not has_number[0] and all(has_number[1:at]) and len(set(widths[:at])) == 1
        if (
            any(has_number[:at])
            and not (is_table and at > (6 if is_wider else 2))
            and is_words
            and (is_wider or (is_apart and top[at].cells != top[0].cells))
        ):
            return at

    tally = Counter(widths[len(widths) // 3 :])
    usual = max(tally, key=lambda width: (tally[width], width))
    first = has_number.index(True) if any(has_number) else len(top)
    is_numbers = first < len(top) and 2 * sum(has_number) >= len(top) - first
    if is_numbers and (usual > 1 or first <= sum(has_number) + 1):
        return _header_above(top[:first], usual)
    if usual > 1:
        return next(at for at, width in enumerate(widths) if width >= usual)
    later = Counter(fold(row.filled[0]) for row in top)
    for at, row in enumerate(top[:3]):
        title = row.filled[0]
        if " " not in title or later[fold(title)] > 1 or widths[at] > 1:
            break
        if at + 1 < len(top) and follows_gap[at + 1]:
            return at + 1
    return 0


def _header_above(lead: list[Row], usual_width: int) -> int:
    """Which of the rows above the first number is the header; len(lead) if none."""
    widths = [len(row.filled) for row in lead]
    if max(widths, default=0) > 1:
        widest = [at for at, width in enumerate(widths) if width == max(widths)]
        apart = [at for at in widest if at and lead[at].is_apart_from(lead[at - 1])]
        return apart[-1] if apart else widest[0]
    if usual_width > 1:
        return len(lead) - (bool(lead) and not lead[-1].cells[0])
    # In one column the header is the last word, unless that is a unit or a mistyped value.
    for at in reversed(range(len(lead))):
        cell = lead[at].filled[0]
        is_apart = at > 0 and lead[at].is_apart_from(lead[at - 1])
        if not is_missing(cell) and (is_apart or not (re.search(r"\d", cell) or is_unit(cell))):
            return at
    return 0


def is_mistyped(cell: str) -> bool:
    """Whether a word was meant as a value, as 1o, 3 kg and about 2 are."""
    return bool(_MISTYPED.fullmatch(cell))


def is_unit(cell: str) -> bool:
    units = r"[(\[].*[)\]]|[kcmµμn]?[mgsl]|min|h|%|°[cf]|units?"
    return bool(re.fullmatch(units, fold(cell)))


def has_header(rows: list[Row], *, typed: bool) -> bool:
    first, rest = rows[0], rows[1:]
    # The first row's numbers, its words above numbers, and a vote from each word above labels.
    numbers, words, votes = [], [], []
    for at, cell in enumerate(first.cells):
        if is_missing(cell):
            continue
        below = [row.cells[at] for row in rest if at < len(row.cells)]
        below = [other for other in below if not is_missing(other)]
        if is_numeric(cell):
            numbers.append(cell)
        elif below and 2 * sum(map(is_numeric, below)) >= len(below):
            words.append(cell)
        else:
            votes.append(_names_labels(cell, below))

    if numbers:
        years = len(numbers) > 1 and all(map(_YEAR.fullmatch, numbers))
        if (words or True in votes) and years:
            return True
        if words or (years and len(set(numbers)) > 1 and False not in votes and votes):
            raise _ambiguous(first)
        return False
    if words:
        # A mistyped first value, such as 1o or 3 kg, must be reported and not become a name.
        return len(first.filled) > 1 or not is_mistyped(words[0])
    if True in votes or False in votes or not votes:
        return votes.count(True) >= max(votes.count(False), 1)
    # Nothing tells. Several columns usually have names. One typed column has none, unless its
    # first word stands out by never coming again.
    others = [fold(row.filled[0]) for row in rest if row.filled]
    if len(votes) > 1 or (typed and len(set(others)) >= len(others) - 1):
        return len(votes) > 1
    raise _ambiguous(first)


def _names_labels(cell: str, below: list[str]) -> bool | None:
    """Whether a word above a column of words is its name; None if nothing tells."""
    word, labels = fold(cell), Counter(map(fold, below))
    if word in labels or (word in OUTCOMES and known_pair([word, *labels])):
        return False
    if is_column_name(cell) and not re.search(r"\d", word):
        return True
    if not labels:
        return None
    is_above_codes = len(below) > 2 and not _is_code(cell) and all(map(_is_code, below))
    if cell.endswith(("?", ":")) or is_above_codes:
        return True
    if all(label[:1].isdigit() for label in labels) and not is_mistyped(word):
        return True
    if known_pair(labels):
        return not known_pair(word + "".join(labels))
    if all(len(label) == 1 for label in labels):
        return len(word) > 1
    if known_pair(word + "".join(labels)):
        return False
    if len(below) >= 8 and min(labels.values()) > 1:
        return True
    return None


def _is_code(cell: str) -> bool:
    return cell == cell.upper()


def _ambiguous(first: Row) -> Ambiguous:
    return Ambiguous.about(
        "header",
        f"Row {first.number}: {quote(', '.join(first.filled))} could be a header or data. "
        "Choose whether the first row is a header.",
        {True: f"Row {first.number} is a header", False: f"Row {first.number} is data"},
    )
