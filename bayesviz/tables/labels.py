"""Cells that hold words: missing values, spellings of one label, and which is the success."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np

from .records import quote

MISSING = frozenset(
    {"", "-", "--", "–", "—", ".", "?", "na", "n/a", "nan", "null", "<na>", "missing", "(blank)"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv"}
)

# The spellings of a success, and of its failure. The first pair that fits wins, so T is tails.
_PAIRS = [
    (successes.split(), failures.split())
    for successes, failures in [
        ("1", "0"),
        ("heads head h", "t tails tail"),
        ("yes y ja j oui sí si 1", "no n nein non 0"),
        ("true t wahr vrai 1", "false f falsch faux 0"),
        ("success s successes", "failure f fail failures"),
        ("pass p passed", "fail f failed"),
        ("win w won wins", "loss l lose lost losses"),
        ("hit made hits", "miss missed misses"),
        ("positive pos +", "negative neg -"),
        ("correct right", "incorrect wrong"),
        ("present", "absent"),
        ("kopf k", "zahl z"),
        ("✓ ✔ ✅", "✗ ✘ ❌"),
    ]
]


def fold(text: str) -> str:
    """What is left of a label without its case, spacing and final full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")


def is_missing(cell: str) -> bool:
    return fold(cell) in MISSING


def outcome_pair(labels: Iterable[str]) -> tuple[list[str], list[str]] | None:
    """The spellings of success and of failure, if all these labels are such as yes and no."""
    folded = {fold(label) for label in set(labels)}
    return next((pair for pair in _PAIRS if folded <= {*pair[0], *pair[1]}), None)


def are_strings_of_flips(labels: list[str]) -> bool:
    """Whether each character of these labels is one outcome, as in HTTH or 0110."""
    letters = set("".join(labels))
    if not labels or outcome_pair(labels) or not outcome_pair(letters):
        return False
    if letters <= {"0", "1"}:
        # 10 and 11 are numbers.
        is_one_string = len(labels) == 1 and len(labels[0]) > 2
        has_leading_zero = any(label.startswith("0") for label in labels)
        return is_one_string or (has_leading_zero and min(map(len, labels)) > 1)
    return True


def unify(labels: list[str]) -> list[str]:
    """Give labels that differ only by case or spacing the spelling that came first."""
    first: dict[str, str] = {}
    spelling = {label: first.setdefault(fold(label), label) for label in dict.fromkeys(labels)}
    return [spelling[label] for label in labels]


def score(cells: list[str], rows: np.ndarray, success: str | None) -> tuple[np.ndarray, str]:
    """1 for each success among the cells and 0 for the rest, and the success's label."""
    labels = {fold(cell): cell for cell in dict.fromkeys(cells)}
    if success is None:
        success = _usual_success(labels, cells, rows)
    chosen = fold(success)
    pair = outcome_pair([chosen, *labels])
    if not pair and chosen not in labels and len(labels) > 1:
        raise ValueError(f"No row has the label {quote(success)}. Choose which label is a success.")
    synonyms = next(side for side in pair if chosen in side) if pair else [chosen]
    winners = {label for folded, label in labels.items() if folded in synonyms}
    return np.array([cell in winners for cell in cells], float), labels.get(chosen, success)


def _usual_success(labels: dict[str, str], cells: list[str], rows: np.ndarray) -> str:
    """Heads, yes and their like, or else the first of two labels."""
    if pair := outcome_pair(labels):
        # If there are only failures, the success takes its usual name.
        return next((label for folded, label in labels.items() if folded in pair[0]), pair[0][0])
    if len(labels) <= 2:
        return cells[0]
    first, second = (label for label, _ in Counter(cells).most_common(2))
    at = next(at for at, cell in enumerate(cells) if cell not in (first, second))
    raise ValueError(
        f"Row {rows[at]}: {quote(cells[at])} is a third label, besides {quote(first)} and "
        f"{quote(second)}. Correct it, or choose which label is a success."
    )
