"""A number beside each label: a tally, as in "red 12", or a value for a name, as in "Ann 171"."""

import re
from itertools import permutations

from . import words
from .profiles import Profile
from .table import Table

_MOST_FACES = 20
_HOW_MANY = ("count", "counts", "number", "frequency", "freq")
# "Option 2" is a category, where "game 2" only numbers a row.
_CATEGORIES = words.LABEL_NAMES - {"flip", "toss", "coin"} | words.CHOICE_NAMES
_NUMBERED = re.compile(r"(\w+) (?:\d+|\w)|q\d|\d+\)|\d+:\d\d|\d+([-/.])\w+\2\d+")
_RANGE = re.compile(r"[\d.]+ ?(-|–|to) ?[\d.]+")


def counts_something(column: Profile | None) -> bool:
    return bool(column and (column.is_called(words.TALLY_NAMES) or column.is_just(*_HOW_MANY)))


def is_tally(table: Table, labels: Profile, numbers: Profile) -> bool | None:
    """Whether the numbers count their labels; None if nothing tells."""
    if isinstance(table.options.tally, bool):
        return table.options.tally
    if labels.is_outcomes or numbers.is_called(words.TALLY_NAMES):
        return True
    if labels.is_named_id or all(map(_names_a_row, labels.labels)):
        return False
    are_names = all(len(name) > 1 and name.istitle() for name in table.labels(labels.name, 12))
    if counts_something(numbers) or (table.source.is_run and not are_names):
        return True
    is_measure = numbers.is_called(words.MEASURE_NAMES) or "(" in numbers.name
    if is_measure and not numbers.is_called(words.COUNT_NAMES):
        return False
    are_answers = any(words.are_opposites(*pair) for pair in permutations(labels.labels, 2))
    return are_answers or any(map(_RANGE.fullmatch, labels.labels)) or None


def _names_a_row(label: str) -> bool:
    """As "day 3", "plant b", "3)", "march", a date and a time do."""
    numbered = _NUMBERED.fullmatch(label)
    return numbered[1] not in _CATEGORIES if numbered else label in words.PERIODS


def may_be_either(table: Table) -> bool:
    """Whether the table is only labels and whole numbers, which could be read both ways."""
    if len(table.names) != 2 or len(table.left_out.data()) < 2:
        return False
    labels, numbers = sorted(table.profiles, key=lambda column: column.is_numbers)
    # 1 to 6 may be a die's faces. Written as "1." they only number the rows.
    faces = tuple(str(face) for face in range(1, min(labels.size, _MOST_FACES) + 1))
    if labels.is_numbers and (
        labels.has_name or table.labels(labels.name, _MOST_FACES + 1) != faces
    ):
        return False
    if labels.repeats or not labels.size or words.describe_a_sample(list(labels.labels)):
        return False
    are_counts = numbers.is_whole and not (numbers.is_id or numbers.is_binary)
    return are_counts and is_tally(table, labels, numbers) is None
