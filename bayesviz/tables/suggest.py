"""Which columns a model most likely wants.

Each rule gives the readings that are plausible, the likeliest first. More than one is a question.
"""

import re
from dataclasses import replace

import numpy as np

from . import words
from .kinds.base import Reader, Tally
from .profiles import Profile
from .records import Ambiguous, Answer, Columns, listed, quote
from .sifting import FREQUENCY_NAMES, MOST_ANSWERS, Profiles, called, first_of
from .table import Table
from .tallies import may_count_numbers

_MOST_STATISTICS = 16


def suggest(table: Table, reader: Reader, chosen: Columns, width: int) -> Columns:
    """Fill in the roles that aren't chosen, or ask."""
    everything = table.profiles
    taken = (chosen.size, chosen.failures, chosen.frequency, chosen.group)
    subjects = [c for c in everything if c in table.subjects or c.name in (chosen.values or ())]
    free = [column for column in subjects if column.name not in taken]
    filled = [column for column in free if column.size]
    if chosen.values is None and table.options.sideways is None and not table.source.names:
        _ask_if_sideways(everything, reader)
    if chosen.values is not None:
        leads = [column for column in filled if (column.name,) == chosen.values]
        readings = _readings(table, reader, leads, filled, fixed=True) or [Columns(chosen.values)]
    elif not (readings := reader.together(filled, width)):
        _refuse_shares(filled)
        leads = reader.leads(filled)
        if not leads:
            _refuse_empty([column for column in free if not column.size], len(everything))
            leads = reader.last_resort(filled or free)
        readings = _readings(table, reader, leads, filled, fixed=False)
        readings = _with_one_list(readings, leads, filled)
    readings = list(dict.fromkeys(_settled(reading, chosen) for reading in readings))
    if len(readings) > 1:
        raise _question(readings[:MOST_ANSWERS], reader, table, width)
    return readings[0] if readings else _settled(Columns(()), chosen)


def _settled(reading: Columns, chosen: Columns) -> Columns:
    """The reading with what was chosen. A second column chosen is the only second column."""
    is_open = not (chosen.size or chosen.failures or chosen.frequency)
    seconds = {
        role: getattr(reading if is_open and getattr(chosen, role) is None else chosen, role) or ""
        for role in ("size", "failures", "frequency")
    }
    return replace(chosen, values=reading.values, **seconds)


def _question(readings: list[Columns], reader: Reader, table: Table, width: int) -> Ambiguous:
    def label(reading: Columns) -> str:
        text = reader.describe(replace(reading, group=""))
        is_list = len(reading.values or ()) > 1 and not reader.shape(width)
        together = "a group each" if table.has_groups_in(reading.values or ()) else "as one list"
        return f"{text}, {together}" if is_list else text

    names = list(dict.fromkeys(name for reading in readings for name in reading.names))
    return Ambiguous(
        f"There is more than one way to read {listed(names)}. Which do you mean?",
        answers=[Answer(label(reading), columns=reading) for reading in readings],
    )


def _ask_if_sideways(columns: Profiles, reader: Reader) -> None:
    """A few long rows may each be a variable: "height, 171, 165, …", or values over counts."""
    first, *rest = columns
    if not rest or not all(c.is_numbers or not c.size for c in rest):
        return
    if 1 < first.size <= _MOST_STATISTICS and words.describe_a_sample(list(first.labels)):
        is_sideways = not first.repeats and (len(rest) > 1 or not first.has_name)
    elif len(rest) < 2 or first.size > 3:
        return
    elif any(column.has_name for column in columns):
        is_sideways = reader.may_be_sideways(columns)
    else:
        tops = [column.numbers[0] for column in columns]
        is_tally = first.size == 2 and tops[0] in (0, 1) and set(np.diff(tops)) == {1}
        is_sideways = len(rest) > max(first.size, 2) and (not first.is_numbers or is_tally)
    if is_sideways:
        raise Ambiguous.about(
            "sideways",
            "This table seems to lie on its side, with a column for each observation.",
            {True: "Turn its columns into rows", False: "Read it as it stands"},
        )


def _refuse_shares(columns: Profiles) -> None:
    """Percentages that add up to 100 would pass for a tally of 100 observations."""
    numbers = [column for column in columns if column.is_numbers and not column.is_id]
    is_percent = len(numbers) == 1 < len(columns) and re.search(
        r"(?i)%|per ?cent|share\b", numbers[0].name
    )
    if is_percent and abs(numbers[0].known.sum() - 100) <= 1:
        raise ValueError(
            f"The column {quote(numbers[0].name)} holds percentages, which don't say how many "
            "observations there were. Give the counts."
        )


def _refuse_empty(empty: Profiles, columns: int) -> None:
    if empty and columns > 1:
        raise ValueError(empty_message(empty[0].name))


def empty_message(name: str) -> str:
    return f"The column {quote(name)} has no values. Fill it in, or choose another column."


def _readings(
    table: Table, reader: Reader, leads: Profiles, columns: Profiles, *, fixed: bool
) -> list[Columns]:
    """The leading columns, each alone or with a second."""
    readings = [
        reading
        for lead in leads[:MOST_ANSWERS]
        for reading in _with_second(reader, lead, [c for c in columns if c is not lead])
    ]
    tally = _tally(columns)
    answer = table.options.tally
    place = tally and answer is not False and ("only" if answer is True else reader.place_of(tally))
    if not (tally and place) or (fixed and leads != [tally.values]):
        return readings
    tallied, at = Columns((tally.values.name,), frequency=tally.counts.name), int(place == "second")
    return [tallied] if place == "only" else [*readings[:at], tallied, *readings[at:]]


def _with_second(reader: Reader, lead: Profile, others: Profiles) -> list[Columns]:
    """A value such as 14/20 brings its own size."""
    return [Columns((lead.name,))] if lead.is_fractions else reader.with_second(lead, others)


def _tally(columns: Profiles) -> Tally | None:
    columns = [column for column in columns if not column.is_row_names]
    numbers = [column for column in columns if column.is_numbers or column.starts_with_digits]
    named = first_of(called(numbers, FREQUENCY_NAMES), called(numbers[1:], words.COUNT_NAMES))
    counts = next((c for c in named or numbers[1:] * (len(numbers) == 2) if c.is_whole), None)
    if not counts:
        return None
    others = [column for column in numbers if column is not counts]
    values = first_of(
        (column for column in others if not column.is_named_id),
        (column for column in others if may_count_numbers(column, counts)),
    )
    if not values or values[0].size < 2:
        return None
    return Tally(values[0], counts, bool(named), len(numbers) == len(columns))


def _with_one_list(readings: list[Columns], leads: Profiles, columns: Profiles) -> list[Columns]:
    """Columns that are alike may be one list, wrapped over lines or spread over a sheet."""
    is_bare = not any(column.has_name for column in columns)
    alike = [c for c in columns if not (c.is_counter and c.size > 3)] if is_bare else leads
    has_trials = any(reading.failures for reading in readings) and len(alike) < 4
    if len(leads) < 2 or len(alike) < 2 or has_trials:
        return readings
    may_be_groups = not is_bare and len(alike) == len(columns)
    if any(
        c.is_numbers != alike[0].is_numbers or not (may_be_groups or _overlap(alike[0], c))
        for c in alike[1:3]
    ):
        return readings
    together = Columns(tuple(column.name for column in columns if column in alike))
    return [together, *readings] if is_bare else [*readings[: MOST_ANSWERS - 1], together]


def _overlap(first: Profile, second: Profile) -> bool:
    if len(first.known) and len(second.known) and (first.has_name or first.size > 3):
        return first.known.min() <= second.known.max() and second.known.min() <= first.known.max()
    return first.is_numbers or not first.has_name or bool(first.labels & second.labels)
