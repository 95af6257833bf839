"""A column's type. Most of its cells decide it, so that one slip changes nothing."""

from collections import Counter
from enum import Enum, auto

import numpy as np

from .grid import Cells
from .labels import are_strings_of_flips, fold, outcome_pair

# The labels of a long column are judged from this many of its cells.
_SAMPLE = 2000


class ColumnType(Enum):
    EMPTY = auto()
    # An id, or the row names that R and pandas write.
    ROW_NUMBERS = auto()
    # 1, 2, 3 and so on, which may number the rows or be data.
    COUNTER = auto()
    # Whole numbers from 0 up, and any other numbers.
    WHOLE = auto()
    NUMBERS = auto()
    # Successes with their trials, as in 14/20.
    FRACTIONS = auto()
    # Only 0 and 1.
    BINARY = auto()
    # Words such as yes and no, or heads and tails.
    OUTCOMES = auto()
    # Other words that repeat: two different ones, or more.
    TWO_LABELS = auto()
    LABELS = auto()
    # Words that are all different.
    NAMES = auto()


NUMERIC = (ColumnType.COUNTER, ColumnType.WHOLE, ColumnType.NUMBERS, ColumnType.BINARY)
REPEATING = (ColumnType.OUTCOMES, ColumnType.TWO_LABELS, ColumnType.LABELS)


def type_of(cells: Cells, decimal: str) -> ColumnType:
    """The type of a column, from its cells that hold a value."""
    if not len(cells):
        return ColumnType.EMPTY
    sample = cells[:_SAMPLE].tolist()
    if are_strings_of_flips(sample):
        return ColumnType.OUTCOMES
    numbers = cells.numbers(decimal)
    numbers = numbers[~np.isnan(numbers)]
    fractions = np.count_nonzero(cells.matching(r"^[\d.,]+ ?/ ?[\d.,]+$"))
    if 2 * (len(numbers) + fractions) < len(cells):
        return _type_of_words(Counter(map(fold, sample)))
    if 2 * fractions >= len(numbers):
        return ColumnType.FRACTIONS
    if np.any(numbers % 1 != 0) or numbers.min() < 0:
        return ColumnType.NUMBERS
    if numbers.max() <= 1:
        return ColumnType.BINARY
    if len(numbers) > 2 and np.array_equal(numbers, np.arange(1, len(numbers) + 1)):
        return ColumnType.COUNTER
    return ColumnType.WHOLE


def _type_of_words(counts: Counter[str]) -> ColumnType:
    size = counts.total()
    commonest = dict(counts.most_common(2))
    # One stray word among heads and tails is a slip, and no third category.
    has_one_slip = size > 3 and sum(commonest.values()) == size - 1
    if outcome_pair(counts) or (has_one_slip and outcome_pair(commonest)):
        return ColumnType.OUTCOMES
    if len(counts) == size:
        return ColumnType.NAMES
    return ColumnType.TWO_LABELS if len(counts) == 2 else ColumnType.LABELS
