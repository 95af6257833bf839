"""What a column's name and cells say about it."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import RandomState

from .grid import Cells
from .numerals import is_numeric, to_number
from .records import Options
from .words import ID_NAMES, fold, is_named, known_pair, name_words

_DATE_OR_TIME = re.compile(r"\d+[-/.]\w+[-/.]\d+.*|\d\d?:\d\d.*|\d{4}-\d\d")
_SERIAL_WORDS = ("number", "no", "num", "code")
MOST_GROUPS, _MOST_LABELS = 100, 12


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

    @cached_property
    def known(self) -> np.ndarray:
        return self.numbers[~np.isnan(self.numbers)]

    @property
    def repeats(self) -> bool:
        return self.distinct < self.size

    @cached_property
    def is_whole(self) -> bool:
        """Whether it holds counts. One slip in many is let through, to be reported with its row."""
        fits = (self.known >= 0) & (self.known % 1 == 0)
        return self.is_numbers and len(fits) > 0 and fits.mean() > 0.9

    @cached_property
    def is_binary(self) -> bool:
        return self.is_numbers and len(self.known) > 0 and set(self.known) <= {0, 1}

    @cached_property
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

    @cached_property
    def is_named_id(self) -> bool:
        """Whether the name ends as an id's does: "student" and "student no", not "student mass"."""
        words = name_words(self.name) if self.has_name else []
        is_serial = len(words) > 1 and words[-1] in _SERIAL_WORDS
        is_id = is_serial or "id" in words or (bool(words) and words[-1] in ID_NAMES)
        # An index with a longer name, as of body mass, is a measure.
        is_id = is_id and (words[-1] != "index" or len(words) == 1)
        is_id = is_id or (self.is_whole and self.is_just("phone", "mobile", "zip", "postcode"))
        is_id = is_id or words[:1] == ["unnamed"] or (words == ["no"] and self.is_rising)
        return is_id and (self.is_whole or not self.is_numbers) and "of" not in words

    @cached_property
    def is_id(self) -> bool:
        """Whether it tells rows apart, and measures nothing."""
        if self.is_named_id or self.is_counter or self.is_row_names:
            return True
        if not self.may_be_index:
            return False
        # Row numbers after a filter, or years.
        is_years = self.known[0] > 1800 and self.known[-1] < 2100
        return self.size > 5 and (is_years or self.known[-1] <= 3 * self.size)

    @property
    def may_be_group(self) -> bool:
        is_few = self.is_codes if self.is_numbers else self.distinct <= 0.75 * self.size
        return is_few and 1 < self.distinct <= MOST_GROUPS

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
def profile(
    columns: dict[str, Cells], unnamed: frozenset[str], options: Options, most_rows: int
) -> list[Profile]:
    first = next(iter(columns))
    sample = np.arange(len(columns[first]))
    if len(sample) > most_rows:
        # At random, as sorted or alternating rows would mislead a regular sample.
        sample = np.sort(RandomState(0).permutation(sample)[:most_rows])
    return [
        _profile(name, column, sample, options, name == first, name not in unnamed)
        for name, column in columns.items()
    ]


def _profile(
    name: str, column: Cells, sample: np.ndarray, options: Options, is_first: bool, has_name: bool
) -> Profile:
    present = ~column.missing(options.not_missing or ())
    numbers = [to_number(cell, options.decimal or ".") for cell in column[sample].tolist()]
    steps = np.diff(np.array(numbers, dtype=float))
    seen = sample[present[sample]]
    cells = column[seen if len(seen) else np.flatnonzero(present)[: len(sample)]].tolist()
    texts = list(dict.fromkeys(cells))
    numerals = set(filter(is_numeric, texts))
    # The fewer the rows, the more it takes to tell numbering from chance.
    is_telling = len(sample) > 4 or (is_first and len(sample) + has_name > 2)
    is_counter = is_telling and bool(np.all(steps == np.diff(sample)))
    if is_counter and len(sample) <= 4:
        start = numbers[0] or 0
        is_counter = start == 1 or (len(sample) > 2 and (start == 0 or start > 1000))
    distinct = column[present].count_distinct()
    return Profile(
        name,
        has_name,
        is_first,
        size=int(present.sum()),
        distinct=distinct,
        numbers=np.array(numbers, dtype=float),
        labels=frozenset(map(fold, texts[:_MOST_LABELS])),
        is_numbers=2 * sum(cell in numerals for cell in cells) >= max(len(cells), 1),
        starts_with_digits=any(
            re.match(r"\W{0,2}\d", text) and not _DATE_OR_TIME.fullmatch(text) for text in texts
        ),
        is_fractions=any("/" in text for text in numerals),
        is_counter=is_counter,
        is_row_names=is_first and not has_name and bool(options.header) and distinct == len(column),
    )
