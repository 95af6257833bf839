"""What every kind of data's reader answers to."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

import numpy as np

from bayesviz.text.story import suggested_nouns

from .. import words
from ..grid import Cells
from ..numerals import is_time
from ..profiles import Profile
from ..records import Columns, Kind, listed
from ..rows import Rows, repeated
from ..sifting import FREQUENCY_NAMES, Profiles
from ..table import Reading, Table
from ..tallies import may_count_numbers

_MOST_TALLIED = 30


class Role(NamedTuple):
    """A field of `Columns`, as a person is offered it."""

    field: str
    label: str
    help: str


class Tally(NamedTuple):
    """Two columns that may be distinct numbers, and how often each occurred."""

    values: Profile
    counts: Profile
    # Whether the counts' name says so, and whether the table holds nothing but numbers.
    is_named: bool
    is_bare: bool


class Reader(ABC):
    """How one kind of data is found in a table, read from it, and put into words.

    By default an observation is one number, so several columns of values are one list.
    """

    # A column that was chosen for that kind usually suits this one.
    kindred: ClassVar[Kind | None] = None
    # The columns that may give each row's size.
    sizes: ClassVar[tuple[Role, ...]] = ()
    # The summaries that a table's rows may be, where the model's rows have no sizes.
    summaries: ClassVar[tuple[tuple[str, ...], ...]] = ()
    # Whether its values may be words, of which NA may be one.
    takes_words: ClassVar[bool] = False
    # What each column of an observation is called, if it has a fixed few.
    slots: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def leads(self, columns: Profiles) -> Profiles:
        """The columns that may hold the values, the likeliest first."""

    @abstractmethod
    def read(self, reading: Reading, rows: Rows, cells: Cells, success: str | None) -> Reading:
        """The reading with its values. `cells` are those of the values, in these rows."""

    # Finding the columns

    def shape(self, width: int) -> tuple[int, ...]:
        """The shape of one observation, for a model with this many coordinates."""
        return ()

    def permitted(self, table: Table, chosen: Columns) -> Columns:
        """What was chosen, without the roles that this kind lacks."""
        own = {role.field for role in self.sizes}
        failures = chosen.failures if "failures" in own and not chosen.size else ""
        return replace(chosen, size=chosen.size if own else "", failures=failures)

    def together(self, columns: Profiles, width: int) -> list[Columns]:
        """The ways to take an observation from several columns, if it has several."""
        return []

    def last_resort(self, columns: Profiles) -> Profiles:
        """The column whose fault is best to report: "12 kg", then a year, then a name."""

        def merits(column: Profile) -> tuple[bool, ...]:
            is_times = any(map(is_time, column.labels)) and not column.is_id
            is_amounts = column.starts_with_digits or is_times
            return is_amounts, not column.is_id, not column.is_counter

        return sorted(columns, key=merits, reverse=True)[:1]

    def with_second(self, lead: Profile, others: Profiles) -> list[Columns]:
        """The ways to read a column of values, alone or with one of the others."""
        return [Columns((lead.name,))]

    def place_of(self, tally: Tally) -> str | None:
        """Whether it is the "only", "first" or "second" way to read its table, if it is one."""
        values, counts, named, is_bare = tally
        if counts.is_called(FREQUENCY_NAMES):
            is_listed = values.is_rising or not values.is_numbers
            return "only" if is_listed and not values.is_named_id else "first"
        if not (is_bare and values.is_rising and values.size > 2):
            return None
        if values.is_called(words.EXPOSURE_NAMES):
            return None
        # Frequencies rise to one peak. Values often start at 0, where rows are numbered from 1.
        steps = np.sign(np.diff(counts.known))
        has_one_peak = bool(np.all(np.diff(steps[steps != 0]) <= 0)) and counts.distinct > 2
        has_one_peak = has_one_peak and counts.known.max() > 1.4 * counts.known.min()
        if (
            (values.known[0] == 0 and values.is_whole and values.size <= _MOST_TALLIED)
            or (named and not values.is_id)
            or (values.size <= _MOST_TALLIED and may_count_numbers(values, counts))
            or (has_one_peak and values.size >= (5 if named else 6))
        ):
            return "first" if has_one_peak else "second"
        return None

    def may_be_sideways(self, columns: Profiles) -> bool:
        """Whether a short table with a header may have a column for each observation."""
        return False

    # Reading them

    def read_plainly(self, text: str, names: Sequence[str]) -> tuple[Table, Reading] | None:
        """Typed text that the model's own names leave no doubt about."""
        return None

    def nothing(self, width: int) -> np.ndarray:
        """The values of a table with no rows."""
        return np.empty((0, *self.shape(width)))

    def ask_about_gaps(self, table: Table, columns: Columns) -> None:
        """Raise `Ambiguous` if an empty cell among the values may be an observation."""
        return

    def tallied(self, reading: Reading, frequencies: np.ndarray) -> Reading:
        """The reading, given how many times each of its rows occurred."""
        return repeated(reading, frequencies)

    def may_be_groups(self, reading: Reading, are_named: bool) -> bool:
        """Whether each row may be a whole group: it has a size, or was typed with a name."""
        return reading.sizes is not None or are_named

    # Words

    def roles(self, columns: Columns) -> dict[str, str]:
        """The role of each column that has one."""
        values = dict.fromkeys(columns.values or (), "values")
        roles = dict(zip(values, self.slots, strict=False)) if self.slots else values
        size = self.sizes[0].label.lower() if self.sizes else "size"
        others = {
            size: columns.size,
            "failures": columns.failures,
            "frequency": columns.frequency,
            "group": columns.group,
        }
        return roles | {name: role for role, name in others.items() if name}

    def describe(self, columns: Columns) -> str:
        """As in: Values from “heads”, trials from “n”."""
        names: dict[str, list[str]] = {}
        for name, role in self.roles(columns).items():
            names.setdefault(role, []).append(name)
        text = ", ".join(f"{role} from {listed(names[role])}" for role in names)
        return text if self.slots else text[:1].upper() + text[1:]

    def successes(self, table: Table, used: Columns, reading: Reading | None) -> tuple[str, ...]:
        """The labels from which a success can be chosen."""
        return ()

    def holds_words(self, used: Columns) -> bool:
        """Whether the values are read as labels."""
        return used.success not in (None, "0", "1")

    def nouns(self, table: Table, reading: Reading, sized: bool) -> dict[str, str]:
        """The story's words that the header and labels suggest. `sized` is of the model's rows."""
        return suggested_nouns(header=header_of(table, reading))

    def names(
        self, table: Table, reading: Reading, own: Sequence[str], adopt: bool
    ) -> list[str] | None:
        """New names for the model's categories or coordinates, if the data plainly bring some."""
        return None


def header_of(table: Table, reading: Reading) -> str:
    """What the source calls the values, if they are one column."""
    names = reading.columns.values or ()
    is_named = len(names) == 1 and names[0] not in table.unnamed and not table.source.names
    return names[0] if is_named else ""
