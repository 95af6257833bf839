"""A number beside each label: a tally, as in "red 12", or a value for a name, as in "Ann 171"."""

import re
from itertools import permutations

from . import words
from .profiles import Profile
from .sifting import FREQUENCY_NAMES
from .table import Table

_MOST_FACES = 20
_HOW_MANY = ("count", "counts", "number", "frequency", "freq")
# These say no more than that, but beside a name they may be its value: "Runner, Times".
_PERHAPS_HOW_MANY = ("times", "how many", "observed", "occurrences", "n", "total", "anzahl")
# "Option 2" is a category, where "game 2" only numbers a row.
_CATEGORIES = words.LABEL_NAMES - {"flip", "toss", "coin"} | words.CHOICE_NAMES
_NUMBERED = re.compile(r"(\w+) (?:\d+|\w)|q\d|\d+\)|\d+:\d\d|\d+([-/.])\w+\2\d+")
_RANGE = re.compile(r"[\d.]+ ?(-|–|to) ?[\d.]+")


def counts_something(column: Profile | None) -> bool:
    return bool(column and (column.is_called(words.TALLY_NAMES) or column.is_just(*_HOW_MANY)))


def may_count_numbers(values: Profile, counts: Profile) -> bool:
    """Whether the header lets 1, 2, 3 be what was counted, as a die's faces are, and no index."""
    name = words.name_words(values.name)
    if not (values.has_name and name) or values.is_called(words.EXPOSURE_NAMES):
        return False
    # A month only numbers the rows, but a birth month is an answer.
    is_answer = len(name) > 1 and name[-1] in ("day", "month", "year")
    if (values.is_named_id and not is_answer) or name[-1] in words.ROW_NAMES:
        return False
    # Reviews beside a rating may be counted, where a price isn't.
    are_things = "".join(words.name_words(counts.name)).endswith("s")
    if are_things and values.is_called(_CATEGORIES - {*words.GROUP_NAMES}):
        return True
    return counts_something(counts) or counts.is_just(*_PERHAPS_HOW_MANY)


def is_known_tally(values: Profile, counts: Profile | None) -> bool:
    """Whether both names say so, as "Face" and "Count" do."""
    return counts_something(counts) and values.is_called(words.LABEL_NAMES - {*words.GROUP_NAMES})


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
    if labels.repeats or not labels.size or words.describe_a_sample(list(labels.labels)):
        return False
    if not numbers.is_whole or numbers.is_id or numbers.is_binary:
        return False
    if labels.is_numbers and labels.has_name:
        return _may_be_numbered_labels(table, labels, numbers)
    # 1 to 6 may be a die's faces. Written as "1." they only number the rows.
    faces = tuple(str(face) for face in range(1, min(labels.size, _MOST_FACES) + 1))
    if labels.is_numbers and table.labels(labels.name, _MOST_FACES + 1) != faces:
        return False
    return is_tally(table, labels, numbers) is None


def _may_be_numbered_labels(table: Table, labels: Profile, numbers: Profile) -> bool:
    """Values that start at 0, or skip, are amounts, and the choice of columns asks about those."""
    is_listing = labels.is_counter and labels.size <= _MOST_FACES and labels.known[0] > 0
    is_told = isinstance(table.options.tally, bool) or is_known_tally(labels, numbers)
    is_told |= numbers.is_called(FREQUENCY_NAMES)
    return is_listing and not is_told and may_count_numbers(labels, numbers)
