"""Labels as outcomes: strings of flips, spellings of one label, and which is the success."""

import re
from collections import Counter

import numpy as np

from .records import quote
from .words import PAIRS, fold, known_pair


def are_strings_of_outcomes(cells: list[str], *, flips: bool, headed: bool) -> bool:
    """Whether each character is an outcome, as in HTTH or AABC, and not in RED or "AA AB"."""
    if not cells or max(map(len, cells)) < 2:
        return False
    shortest = min(map(len, cells[:-1] or cells))
    letters = set("".join(cells).casefold())
    if letters <= set("01"):
        has_leading_zero = any(re.match("0.", cell) for cell in cells)
        return flips and (shortest >= 4 or has_leading_zero or (len(cells) == 1 and not headed))
    if known_pair(letters) and not known_pair(map(fold, cells)):
        if flips and (shortest >= 4 or not headed):
            return True
        return not headed and (len(cells) == 1 or shortest >= 5)
    is_long = shortest >= (3 if len(cells) == 1 else 5)
    return not headed and is_long and all(map(_is_no_word, set(cells)))


def _is_no_word(cell: str) -> bool:
    if not (cell.isascii() and cell.isalpha() and (cell.isupper() or cell.islower())):
        return False
    letters = set(cell.lower())
    return (
        letters == set("abcdefghijklmnopqrstuvwxyz"[: len(letters)])
        or (len(cell) > 3 and (letters <= set("acgt") or letters <= set("abcd")))
        or letters.isdisjoint("aeiouy")
        or 2 * len(letters) < len(cell)
    )


def are_unread_numbers(cells: list[str]) -> bool:
    """Whether cells such as 1:32 and "Ann Lee 71" hold amounts. Labels would come again."""
    amounts = sum(bool(re.search(r"\d|\|\|", cell)) for cell in cells)
    return 4 * amounts >= len(cells) > 0 and len(set(cells)) > 0.75 * len(cells)


def unify(cells: list[str]) -> list[str]:
    """Give each label the spelling that it first had."""
    first: dict[str, str] = {}
    keys = {cell: fold(cell) for cell in dict.fromkeys(cells)}
    if {"m", "male", "f", "female"}.issuperset(keys.values()):
        keys = {cell: key[0] for cell, key in keys.items()}
    spelling = {cell: first.setdefault(key, cell) for cell, key in keys.items()}
    return [spelling[cell] for cell in cells]


def score(cells: list[str], rows: np.ndarray, success: str | None) -> tuple[np.ndarray, str]:
    """1 for each success among unified labels and 0 for the rest, and the success's label."""
    labels = {fold(cell): cell for cell in dict.fromkeys(cells)}
    if success is None:
        success = _suggest_success(labels, cells, rows)
    chosen = fold(success)
    pair = known_pair([chosen, *labels])
    if not pair and chosen not in labels and len(labels) > 1:
        raise ValueError(f"No row has the label {quote(success)}. Choose which label is a success.")
    synonyms = next(side for side in pair if chosen in side) if pair else [chosen]
    winners = {label for folded, label in labels.items() if folded in synonyms}
    return np.array([cell in winners for cell in cells], float), labels.get(chosen, success)


def _suggest_success(labels: dict[str, str], cells: list[str], rows: np.ndarray) -> str:
    if pair := known_pair(labels):
        for folded, label in labels.items():
            if folded in pair[0]:
                return label
        # Only failures so far: name the success in their style, H for T and heads for tails.
        folded, label = next(iter(labels.items()))
        name = next((word for word in pair[0] if (len(word) > 1) == (len(folded) > 1)), pair[0][0])
        return name.upper() if label.isupper() else name
    if len(labels) <= 2:
        successes = {word for successes, _ in PAIRS for word in successes if len(word) > 1}
        return next((labels[word] for word in labels if word in successes), cells[0])
    first, second = (label for label, _ in Counter(cells).most_common(2))
    at = next(at for at, cell in enumerate(cells) if cell not in (first, second))
    raise ValueError(
        f"Row {rows[at]}: {quote(cells[at])} is a third label, besides {quote(first)} and "
        f"{quote(second)}. Correct it, or choose which label is a success."
    )
