"""Rows in a table that are not data: totals, other summaries and footnotes."""

import re
from collections.abc import Callable
from statistics import fmean

from .limits import TOP_ROWS
from .numerals import is_numeric, to_number
from .records import Row
from .words import fold

Rule = Callable[[list[float]], float]

TOTAL, SUMMARY, NOTE = "a totals row", "a summary row", "a note below the table"

_TOTALS = r"(grand |sub-? ?)?(totals?|totale|totaal|sum|summe|suma|somme|gesamt|insgesamt|合计|σ)"
_TOTAL = re.compile(rf"{_TOTALS}\W*", re.IGNORECASE)
_LONG_TOTAL = re.compile(rf"{_TOTALS}\b.*|.* total\W*|gesamt\w+\W*")
_STATISTIC = re.compile(
    r"(mean|avg|median|stdev|std|st(an)?d(ard)?\.? ?dev\w*|variance|mittelwert|moyenne)(\W.*)?"
)
# These are labels too (a rating, a name, a state), so the word alone doesn't make a summary.
_MAYBE_SUMMARY = re.compile(r"(average|durchschnitt|all|overall|sd|se|min|max|count|n)\W*")
_RULES: dict[str, Rule] = {"min": min, "max": max, "all": sum, "overall": sum}
_NOTE = re.compile(r"[*†].*\w.*|(notes?|sources?|quelle)\s*:.*")


def find_summaries(rows: list[Row], decimal: str) -> dict[int, str]:
    """The reason to leave out each such row, by its position among these non-blank rows."""
    has_numbers = any(any(map(is_numeric, row.filled)) for row in rows[:TOP_ROWS])
    found = {}
    if has_numbers:
        words = {cell for row in rows for cell in row.cells if not cell[:1].isdigit()}
        labels = {word for word in words if _TOTAL.fullmatch(word)}
        found = {at: TOTAL for at, row in enumerate(rows) if not labels.isdisjoint(row.cells)}

    end = len(rows)
    while end > max(1, len(rows) - 20):
        if found.get(end) == TOTAL and all(map(is_numeric, rows[end - 1].filled)):
            break  # what stands above a total is data, even if it happens to be a sum
        above = [row for at, row in enumerate(rows[: end - 1]) if at not in found]
        reason = found.get(end - 1) or _footer(rows[end - 1], above, decimal, has_numbers)
        if not reason and found.get(end - 2) and len(rows[end - 2].filled) == 1:
            reason = TOTAL if len(rows[end - 1].filled) == 1 else None  # a total under its label
        if not reason or not above:
            break
        end -= 1
        found[end] = reason
    return found


def _footer(row: Row, above: list[Row], decimal: str, has_numbers: bool) -> str | None:
    if not above:
        return None
    words = {at: fold(cell) for at, cell in enumerate(row.cells) if cell and not is_numeric(cell)}
    is_apart = row.is_apart_from(above[-1])
    if not words:
        return TOTAL if _is_unlabelled_total(row, above, decimal, is_apart) else None

    at, label = next(iter(words.items()))
    column = [other.cells[at] for other in above[-TOP_ROWS:]]
    if label in map(fold, column):
        return None
    is_alone = len(row.filled) == 1
    among_numbers = 2 * sum(map(is_numeric, column)) > len(column)
    if _TOTAL.fullmatch(label) or (has_numbers and _LONG_TOTAL.fullmatch(label)):
        return TOTAL
    if has_numbers and _STATISTIC.fullmatch(label):
        return SUMMARY
    if has_numbers and not is_alone and _MAYBE_SUMMARY.fullmatch(label):
        rule = _RULES.get(label, fmean)
        agrees = len(above) > 2 and any(_agreements(row, above, decimal, rule))
        follows = any(_STATISTIC.fullmatch(fold(cell)) for cell in column[-6:])
        return SUMMARY if among_numbers or is_apart or agrees or follows else None
    is_sentence = label.count(" ") >= (1 if is_apart else 2)
    stands_out = has_numbers and (is_apart or len(above[0].filled) > 1)
    return NOTE if is_alone and (_NOTE.fullmatch(label) or (is_sentence and stands_out)) else None


def _is_unlabelled_total(row: Row, above: list[Row], decimal: str, is_apart: bool) -> bool:
    """A sum can be a coincidence, as in 1, 2, 3, so it needs a second sign."""
    agreements = _agreements(row, above, decimal, sum)
    if not agreements or not all(agreements):
        return False
    at = row.cells.index(row.filled[0])
    terms = [number for other in above if (number := to_number(other.cells[at], decimal))]
    if len(terms) < 2:
        return False
    lacks_label = len(row.filled) < min(len(other.filled) for other in above[-TOP_ROWS:])
    is_unlikely = len(terms) * len(agreements) >= 5 and min(terms) > 0 and sum(terms) >= 20
    return lacks_label or is_unlikely or (is_apart and len(terms) > 2 and _has_no_gaps(above))


def _has_no_gaps(rows: list[Row]) -> bool:
    return rows[-1].number - rows[0].number == len(rows) - 1


def _agreements(row: Row, above: list[Row], decimal: str, rule: Rule) -> list[bool]:
    """For the row's numbers up to the first misfit, whether `rule` gives it from its column."""
    agreements: list[bool] = []
    for at, cell in enumerate(row.cells):
        if (stated := to_number(cell, decimal)) is not None and all(agreements):
            column = [to_number(other.cells[at], decimal) for other in above]
            numbers = [number for number in column if number is not None]
            places = len(cell.partition(decimal)[2])
            rounding = (0.51 * 10.0**-places if places else 0) + 1e-9 * abs(stated)
            agreements.append(bool(numbers) and abs(rule(numbers) - stated) <= rounding)
    return agreements
