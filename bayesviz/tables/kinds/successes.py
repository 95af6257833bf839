"""Successes in a table: outcomes, or counts beside their trials or failures."""

from dataclasses import replace

import numpy as np

from bayesviz.text.story import suggested_nouns

from .. import words
from ..grid import Cells
from ..labels import are_unread_numbers, score
from ..limits import MOST_LABELS
from ..numerals import is_censored, is_dressed_number, is_numeric
from ..profiles import Profile
from ..records import Ambiguous, Columns, quote
from ..rows import MOST_SLIPS, Rows, refuse_censored, with_counts, with_labels
from ..sifting import (
    FREQUENCY_NAMES,
    MOST_ANSWERS,
    Profiles,
    called,
    first_of,
    with_tally,
    without_ids,
)
from ..table import Reading, Table
from ..words import fold, known_pair
from .base import Role, Tally, header_of
from .labels import WordReader

# Among so many columns, every pair is compared.
_MOST_PAIRED = 20


class SuccessReader(WordReader):
    kindred = "labels"
    sizes = (
        Role("size", "Trials", "How many tries each row's successes came from."),
        Role(
            "failures", "Failures", "How many tries failed. The trials are then the two added up."
        ),
    )

    def leads(self, columns: Profiles) -> Profiles:
        data = without_ids(columns, words.SUCCESS_NAMES | words.TRIAL_NAMES)
        counts = [
            column for column in data if column.is_whole and not column.is_called(FREQUENCY_NAMES)
        ]
        counts = (
            counts if len(counts) <= _MOST_PAIRED else _trials(counts)[:2] + counts[:_MOST_PAIRED]
        )
        trials = _trials(counts)
        usable = [
            c for c in data if c not in trials and (c.is_whole or c.is_outcomes or c.distinct < 3)
        ]
        usable = [c for c in usable if c.is_whole or c.is_fractions or not c.is_numbers]
        outcomes = [column for column in usable if column.is_outcomes]
        opposed = [c for c in counts if any(words.are_opposites(c.name, o.name) for o in counts)]
        free = [c for c in counts if c not in trials and not c.is_outcomes]
        free = first_of((c for c in free if not words.names_failures(c.name)), free)
        bounded = [c for c in free if any(c.is_within(o, 0.8) for o in trials)]
        paired = [c for c in free if any(o is not c and c.is_within(o) for o in counts)]
        two_labels = [column for column in usable if not column.is_numbers and column.distinct == 2]
        repeating = [column for column in two_labels if column.repeats]
        # A long table has a row for each trial, and a short one a row for each batch.
        is_long = any(column.size > 20 for column in data)
        filling = [c for c in free if any(_fill_up(c, o) for o in free if o is not c)]
        batches = filling or paired + [c for c in free if c not in paired] * (len(counts) > 1)
        if len(counts) == 2 and len(paired) == 1 and _bounds_surely(paired[0], counts):
            batches = paired
        return first_of(
            called(usable, words.SUCCESS_NAMES),
            opposed,
            bounded + outcomes,
            repeating + batches if is_long else batches + repeating,
            two_labels if not trials or not free else [],
            free,
        )

    def with_second(self, lead: Profile, others: Profiles) -> list[Columns]:
        return (_with_trials if lead.is_numbers else with_tally)(lead, others)

    def place_of(self, tally: Tally) -> None:
        return None

    def ask_about_gaps(self, table: Table, columns: Columns) -> None:
        """Where only successes are marked, leaving out the empty cells would leave no failure."""
        if columns.size or columns.failures or columns.frequency or len(table.names) < 2:
            return
        name, data = (columns.values or ("",))[0], table.left_out.data()
        cells = table.cells(name)[data]
        is_empty = cells.among([""])
        if is_empty.any() and len(marks := table.labels(name, 2)) == 1:
            raise Ambiguous(
                f"The column {quote(name)} holds only {quote(marks[0])} and empty cells. "
                "If an empty cell is a failure, fill it in.",
                "dropped",
                table.options.answers_about(table.grid.numbers[data[is_empty]].tolist())[:1],
            )

    def read(self, reading: Reading, rows: Rows, cells: Cells, success: str | None) -> Reading:
        if reading.columns.failures or (reading.sizes is not None and cells.matching(r"\d").any()):
            return with_counts(reading, rows, cells)
        labelled = with_labels(reading, rows, cells, flips=True)
        labels = labelled.labels
        numerals = {
            label
            for label in labels[:MOST_SLIPS]
            if is_numeric(label) or is_censored(label) or is_dressed_number(label)
        }
        first = labelled.values[:MOST_SLIPS]
        is_numbers = 2 * sum(label in numerals for label in first) >= len(first)
        if reading.sizes is None and not reading.columns.frequency:
            is_numbers |= are_unread_numbers(first.tolist()) and not known_pair(map(fold, labels))
        # Numbers are labels when they are flips, or codes such as 1 and 2 with a chosen success.
        is_coded = success is not None and fold(success) in map(fold, labels)
        if is_numbers and not is_coded and not (labels and set(labels) <= {"0", "1"}):
            counts = with_counts(reading, rows, cells)
            return replace(
                counts, labels=labels if counts.sizes is None and len(labels) == 2 else ()
            )
        if not is_coded:
            refuse_censored([label * ("/" in label) for label in labels], None)
        values, success = score(labelled.values.tolist(), labelled.rows, success)
        if reading.sizes is not None:
            values *= reading.sizes
        return replace(labelled, values=values, columns=replace(reading.columns, success=success))

    def tallied(self, reading: Reading, frequencies: np.ndarray) -> Reading:
        if reading.sizes is not None:
            return super().tallied(reading, frequencies)
        # "yes, 14" is 14 successes in 14 trials.
        return replace(reading, values=reading.values * frequencies, sizes=frequencies)

    def successes(self, table: Table, used: Columns, reading: Reading | None) -> tuple[str, ...]:
        if reading is not None:
            return reading.labels[:MOST_LABELS]
        is_counted = used.size or used.failures
        return table.labels(used.values[0], MOST_LABELS) if used.values and not is_counted else ()

    def nouns(self, table: Table, reading: Reading, sized: bool) -> dict[str, str]:
        header, used = header_of(table, reading), reading.columns
        if len(used.values or ()) != 1:
            return {}
        if not used.success:
            return suggested_nouns(header * (len(header) > 1), used.failures or "")
        others = [label for label in reading.labels if label != used.success]
        return suggested_nouns(used.success, others[0] if len(others) == 1 else "")


def _fill_up(first: Profile, second: Profile) -> bool:
    """Whether two columns add up to the same in every row, as successes and failures may."""
    return first.size > 2 and not first.is_constant and np.ptp(first.numbers + second.numbers) == 0


def _bounds_surely(lead: Profile, counts: Profiles) -> bool:
    """Whether the one other column is the trials: a constant, or bare numbers as in 14/20."""
    others = [column for column in counts if column is not lead]
    is_bound = len(others) == 1 and lead.is_within(others[0])
    # Bare columns are named in order, and successes come before their trials.
    return is_bound and (
        others[0].is_constant or (not lead.has_name and lead.name < others[0].name)
    )


def _trials(counts: Profiles) -> Profiles:
    named = called(counts, words.TRIAL_NAMES)
    return [column for column in named if not column.is_called(words.SUCCESS_NAMES)]


def _with_trials(lead: Profile, others: Profiles) -> list[Columns]:
    alone = Columns((lead.name,))
    counts = [c for c in others if c.is_whole and (not c.is_id or c.is_just("trials"))]
    if frequencies := called(counts, FREQUENCY_NAMES):
        alone = replace(alone, frequency=frequencies[0].name)
        counts = [column for column in counts if column not in frequencies]
    opposite = [c for c in others if c.is_whole and words.are_opposites(lead.name, c.name)]
    is_tally = lead.is_binary and lead.distinct == lead.size == 2
    if trials := _trials(counts):
        trials = first_of((column for column in trials if lead.is_within(column)), trials)
        readings = [replace(alone, size=column.name) for column in trials]
        if lead.is_binary and trials[0].is_just("n", "total"):
            tallies = with_tally(lead, others)
            return tallies + readings if is_tally else readings
        return readings + [alone] * (lead.is_binary and not trials[0].is_just("trials"))
    if lead.is_binary and not opposite:
        # The same number in every row may be a batch's size.
        batches = [c for c in counts if c.is_constant and c.known.min() > 1]
        return with_tally(lead, others) + [replace(alone, size=c.name) for c in batches]
    bounds = [column for column in counts if lead.is_within(column) and column not in opposite]
    wholes = [
        whole
        for whole in bounds[:MOST_ANSWERS]
        if any(np.array_equal(lead.numbers + part.numbers, whole.numbers) for part in counts)
    ]
    if wholes or (bounds and _bounds_surely(lead, counts)):
        return [replace(alone, size=(wholes or bounds)[0].name)]
    with_trials = [replace(alone, size=column.name) for column in bounds]
    if opposite:
        return [replace(alone, failures=opposite[0].name), *with_trials]
    filling = [c for c in counts if words.names_failures(c.name) or _fill_up(lead, c)]
    with_failures = [replace(alone, failures=column.name) for column in filling or counts]
    readings = with_failures + with_trials if filling else with_trials + with_failures
    # One other column that can't be the trials may have nothing to do with them.
    is_open = len(readings) == 1 and lead.is_called(words.SUCCESS_NAMES) and not filling
    return [*readings, alone] if is_open or not readings else readings
