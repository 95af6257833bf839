"""Ways to narrow down a table's columns, from which each kind of data makes its own rules."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from . import words
from .profiles import Profile
from .records import Columns

MOST_ANSWERS = 5
FREQUENCY_NAMES = frozenset({"frequency", "freq", "frequencies", "häufigkeit"})

Profiles = list[Profile]


def first_of(*tiers: Iterable[Profile]) -> Profiles:
    return next(filter(None, map(list, tiers)), [])


def called(columns: Profiles, names: frozenset[str]) -> Profiles:
    return [column for column in columns if column.is_called(names)]


def without_ids(columns: Profiles, names: frozenset[str] = frozenset()) -> Profiles:
    """Those that aren't ids. A column that counts 1, 2, 3 is data only if its name says so."""
    return [column for column in columns if not column.is_id or column.is_called(names)]


def varied(columns: Profiles) -> Profiles:
    """Under a header, a column of one value, or of 0 and 1, describes the rows."""
    varied = (c for c in columns if not (c.has_name and (c.is_constant or c.is_binary)))
    return first_of(varied, columns)


def amounts(columns: Profiles) -> Profiles:
    """Those that don't only number groups. If one is called the value, that one."""
    columns = varied(first_of((c for c in columns if not c.is_just(*words.GROUP_NAMES)), columns))
    # R calls row names X.
    named = [c for c in columns if c.is_just(*words.VALUE_NAMES) and not c.may_be_index]
    return first_of(named, columns)


def with_tally(lead: Profile, others: Profiles) -> list[Columns]:
    """Labels, with a column that says how many times each occurred."""
    alone = Columns((lead.name,))
    counts = [column for column in without_ids(others, words.COUNT_NAMES) if column.is_whole]
    named = called(counts, words.COUNT_NAMES | FREQUENCY_NAMES | {"total"})
    plain = [column for column in named if column.is_just(*words.COUNT_NAMES, *FREQUENCY_NAMES)]
    tallies = [replace(alone, frequency=c.name) for c in first_of(plain, named, counts)]
    worded = [column for column in others if not column.is_numbers]
    if not lead.repeats and (named or not lead.is_numbers):
        return tallies if tallies and (named or not worded) else [alone, *tallies]
    if not plain:
        return [alone]
    # A cross table has no more rows than its labels have combinations.
    kinds = [lead, *(column for column in others if column not in plain and column.repeats)]
    is_cross = len(kinds) > 1 and lead.size <= np.prod([float(c.distinct) for c in kinds])
    return (
        tallies
        if is_cross and len(plain) == 1 and not plain[0].is_just("number")
        else [
            *tallies,
            alone,
        ]
    )
