"""What a column's name and cells say about it."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from .numerals import is_numeric
from .table import Table
from .words import ID_NAMES, fold, is_named, known_pair, name_words

_DATE_OR_TIME = re.compile(r"\d+[-/.]\w+[-/.]\d+.*|\d\d?:\d\d.*|\d{4}-\d\d")
_SERIAL_WORDS = ("number", "no", "num", "code")
MOST_GROUPS = 100


@dataclass(frozen=True, eq=False)
class Profile:
    name: str
    # Whether the source gives the name.
    has_name: bool
    is_first: bool
    size: int
    distinct: int
    # A sample of rows, the same for every column: its numbers or nan, and its folded words.
    numbers: np.ndarray
    labels: frozenset[str]
    is_numbers: bool
    # As "12 kg" and "160-169" do, and dates don't.
    starts_with_digits: bool
    is_fractions: bool
    # Whether it goes up by one from row to row.
    is_counter: bool
    # Whether it comes first, and is the one that the header doesn't name.
    is_row_names: bool

    @property
    def known(self) -> np.ndarray:
        return self.numbers[~np.isnan(self.numbers)]

    @property
    def repeats(self) -> bool:
        return self.distinct < self.size

    @property
    def is_whole(self) -> bool:
        """Whether it holds counts. One slip in many is let through, to be reported with its row."""
        fits = (self.known >= 0) & (self.known % 1 == 0)
        return self.is_numbers and len(fits) > 0 and fits.mean() > 0.9

    @property
    def is_binary(self) -> bool:
        return self.is_numbers and len(self.known) > 0 and set(self.known) <= {0, 1}

    @property
    def is_outcomes(self) -> bool:
        return self.is_binary or self.is_fractions or bool(self.size and known_pair(self.labels))

    @property
    def is_constant(self) -> bool:
        return self.distinct == 1 and self.size > 2

    @property
    def is_rising(self) -> bool:
        return len(self.known) > 1 and bool(np.all(np.diff(self.known) > 0))

    @property
    def mean(self) -> float:
        return float(self.known.mean()) if len(self.known) else 0

    @property
    def may_be_index(self) -> bool:
        return self.is_first and self.is_whole and self.is_rising

    @property
    def is_codes(self) -> bool:
        """Whether it holds a few whole numbers over and over, which may stand for groups."""
        return self.is_whole and self.distinct <= min(5, self.size / 2)

    @property
    def is_named_id(self) -> bool:
        """Whether the name ends as an id's does: "student" and "student no", not "student mass"."""
        words = name_words(self.name) if self.has_name else []
        is_serial = len(words) > 1 and words[-1] in _SERIAL_WORDS
        is_id = is_serial or "id" in words or (bool(words) and words[-1] in ID_NAMES)
        # An index with a longer name, as of body mass, is a measure.
        is_id = is_id and (words[-1] != "index" or len(words) == 1)
        is_id = is_id or words[:1] == ["unnamed"] or (words == ["no"] and self.is_rising)
        return is_id and (self.is_whole or not self.is_numbers) and "of" not in words

    @property
    def is_id(self) -> bool:
        """Whether it tells rows apart, and measures nothing."""
        if self.is_named_id or self.is_counter or self.is_row_names:
            return True
        if not self.may_be_index:
            return False
        # Row numbers after a filter, or years.
        is_years = self.known[0] > 1800 and self.known[-1] < 2100
        return self.size > 5 and (is_years or self.known[-1] <= 3 * self.size)

    def is_called(self, names: frozenset[str]) -> bool:
        return self.has_name and is_named(self.name, names) and not self.is_named_id

    def is_just(self, *names: str) -> bool:
        """Whether the whole name, but for a unit, is one of these."""
        return self.has_name and " ".join(name_words(self.name)) in names

    def is_within(self, other: "Profile", share: float = 1) -> bool:
        """Whether this share of its rows, at least, hold no more than the other's."""
        gaps = other.numbers - self.numbers
        gaps = gaps[~np.isnan(gaps)]
        return len(gaps) > 0 and np.mean(gaps >= 0) >= share and gaps.max() >= 0

    def correlation(self, other: "Profile") -> float:
        both = np.array([self.numbers, other.numbers])
        both = both[:, ~np.isnan(both).any(axis=0)]
        return float(np.nan_to_num(np.corrcoef(both)[0, 1])) if both.shape[1] > 2 else 0


@np.errstate(all="ignore")
def profile(table: Table) -> list[Profile]:
    """Every column's profile. Under a header, a first column without a name holds row names."""
    data = table.left_out.data()
    sample = np.arange(len(data))
    if len(data) > (most := table.grid.sample_size()):
        # At random, as sorted or alternating rows would mislead a regular sample.
        sample = np.sort(RandomState(0).permutation(len(data))[:most])
    return [_profile(table, name, data, sample) for name in table.names]


def _profile(table: Table, name: str, data: np.ndarray, sample: np.ndarray) -> Profile:
    column = table.cells(name)[data]
    present = ~column.missing(table.options.not_missing or ())
    seen = sample[present[sample]]
    cells = column[seen if len(seen) else np.flatnonzero(present)[: len(sample)]].tolist()
    numerals = set(filter(is_numeric, set(cells)))
    numbers = column[sample].numbers(table.decimal)
    is_first, has_name = name == next(iter(table.names)), name not in table.unnamed
    is_counter = (
        (len(sample) > 2 or (len(sample) == 2 and has_name and numbers[0] == 1))
        and bool(np.all(np.diff(numbers) == np.diff(sample)))
        and (len(sample) > 4 or (is_first and (numbers[0] in (0, 1) or numbers[0] > 1000)))
    )
    distinct = column[present].count_distinct()
    is_row_names = is_first and not has_name and table.options.header and distinct == len(data)
    return Profile(
        name,
        has_name,
        is_first,
        size=int(present.sum()),
        distinct=distinct,
        numbers=numbers,
        labels=frozenset(map(fold, set(cells))),
        is_numbers=2 * sum(cell in numerals for cell in cells) >= max(len(cells), 1),
        starts_with_digits=any(
            re.match(r"\W{0,2}\d", cell) and not _DATE_OR_TIME.fullmatch(cell) for cell in cells
        ),
        is_fractions=any("/" in cell for cell in numerals),
        is_counter=is_counter,
        is_row_names=bool(is_row_names),
    )


def possible_groups(table: Table) -> list[str]:
    """The columns that part the rows into a few groups."""
    return [
        column.name
        for column in profile(table)
        if 1 < column.distinct <= MOST_GROUPS
        and column.repeats
        and (column.distinct <= 0.75 * column.size if not column.is_numbers else column.is_codes)
    ]
