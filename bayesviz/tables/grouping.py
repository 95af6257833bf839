"""Finding the groups in a table: a column that names them, or columns that summarise them."""

from dataclasses import replace

import numpy as np

from .profiles import MOST_GROUPS, Profile
from .rows import labels_of
from .table import Reading, Table
from .words import GROUP_NAMES, name_words

# What columns of summaries are called. The first name may also begin or end a longer one.
_CALLED = {
    "n": "n|size|sample size|count|observations|obs|waits",
    "mean": "mean|average|avg|m|xbar|ybar",
    "sd": "sd|s|std|stdev|std dev|std deviation|stddev|standard deviation",
    "estimate": "estimate|est|effect|effect size|y|yi|mean|difference|diff|coefficient|value",
    "se": "se|s e|sei|sem|sigma|std error|std err|stderr|standard error",
    "failures": "failures",
}


def summary_columns(table: Table, keys: tuple[str, ...]) -> tuple[str, ...]:
    """The columns that hold these parts of a summary, or none unless all are there."""
    numbers = {
        column.name: name_words(column.name)
        for column in table.profiles
        if column.is_numbers and column.has_name
    }
    found = []
    for key in reversed(keys):
        names = _CALLED[key].split("|")
        free = {name: words for name, words in numbers.items() if name not in found}
        whole = [name for called in names for name in free if " ".join(free[name]) == called]
        partly = [name for name, words in free.items() if key in words[:1] + words[-1:]]
        if not whole and len(partly) != 1:
            return ()
        found.append((whole or partly)[0])
    return tuple(reversed(found))


def group_columns(table: Table, taken: tuple[str, ...], one_row_each: bool) -> list[str]:
    """The columns that plainly name groups, the likeliest first."""

    def is_named(column: Profile) -> bool:
        return column.is_just(*GROUP_NAMES)

    def names_groups(column: Profile) -> bool:
        is_words = not column.is_numbers and any(label[:1].isalpha() for label in column.labels)
        is_few = column.may_be_group or one_row_each or is_named(column)
        return (is_words or is_named(column)) and is_few and 1 < column.distinct <= MOST_GROUPS

    free = (c for c in table.subjects if c.name not in taken and names_groups(c))
    return [column.name for column in sorted(free, key=lambda column: not is_named(column))]


def with_groups(table: Table, reading: Reading, names: list[str]) -> Reading:
    """The reading in the groups of the first of these columns that leaves no row without one."""
    places = np.searchsorted(table.grid.numbers, reading.rows)
    for name in names if np.isin(reading.rows, table.grid.numbers).all() else ():
        cells = table.cells(name)[places]
        if not cells.missing(table.options.not_missing or ()).any():
            columns = replace(reading.columns, group=name)
            return replace(reading, columns=columns, groups=labels_of(cells)[0])
    return reading
