"""Labels in a table, one a row or as a tally."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .. import words
from ..grid import Cells
from ..group_lines import TALLY
from ..known import read_known
from ..profiles import Profile
from ..records import Columns
from ..rows import Rows, refuse_censored, with_labels
from ..sifting import Profiles, called, first_of, with_tally, without_ids
from ..table import Reading, Table
from .base import Reader, Tally


class WordReader(Reader):
    """What the kinds whose values may be words share."""

    takes_words = True

    def permitted(self, table: Table, chosen: Columns) -> Columns:
        if table.source.names[1:] == TALLY and chosen.values is None:
            chosen = replace(chosen, values=TALLY[:1], frequency=TALLY[1])
        return super().permitted(table, chosen)

    def with_second(self, lead: Profile, others: Profiles) -> list[Columns]:
        return with_tally(lead, others)


class LabelReader(WordReader):
    kindred = "successes"

    def leads(self, columns: Profiles) -> Profiles:
        data = without_ids(columns, words.LABEL_NAMES)
        worded = [column for column in data if not column.is_numbers]
        repeating = [column for column in worded if column.repeats and not column.is_constant]
        coded = [c for c in data if c.is_whole and c.repeats and c.distinct <= 12]
        tally = worded if any(column.is_whole for column in columns) else []
        leads = first_of(repeating, called(data, words.LABEL_NAMES), tally, coded, worded, data)
        return sorted(leads, key=lambda column: not column.is_called(words.LABEL_NAMES))

    def permitted(self, table: Table, chosen: Columns) -> Columns:
        return super().permitted(table, replace(chosen, frequency=chosen.size or chosen.frequency))

    def last_resort(self, columns: Profiles) -> Profiles:
        return columns[:1]

    def place_of(self, tally: Tally) -> str | None:
        values, counts, named, is_bare = tally
        if is_bare and not values.repeats and (named or counts.distinct > 0.6 * counts.size):
            return "only" if named else "first"
        return None

    def may_be_sideways(self, columns: Profiles) -> bool:
        return columns[0].size == 1 and all(column.is_whole for column in columns[1:])

    def read_plainly(self, text: str, names: Sequence[str]) -> tuple[Table, Reading] | None:
        return read_known(text, names)

    def nothing(self, width: int) -> np.ndarray:
        return np.empty(0, dtype=object)

    def read(self, reading: Reading, rows: Rows, cells: Cells, success: str | None) -> Reading:
        reading = with_labels(reading, rows, cells, flips=False)
        refuse_censored([label * ("/" in label) for label in reading.labels], None)
        return reading

    def tallied(self, reading: Reading, frequencies: np.ndarray) -> Reading:
        return replace(reading, sizes=frequencies)

    def may_be_groups(self, reading: Reading, are_named: bool) -> bool:
        return False

    def holds_words(self, used: Columns) -> bool:
        return True

    def names(
        self, table: Table, reading: Reading, own: Sequence[str], adopt: bool
    ) -> list[str] | None:
        # Pieces of the names count too: a slip can make "dark red" read as "dark" and "red".
        labels, names = list(reading.labels), [name.casefold() for name in own]
        known = {*names, *(word for name in names for word in re.split(r"[ ,;]+", name))}
        unrelated = len(labels) > 1 and not known & {label.casefold() for label in labels}
        if all(label.isdecimal() for label in labels):
            labels.sort(key=lambda label: (len(label), label))
        return labels if adopt or unrelated else None
