"""Counts in a table, with any exposure."""

from dataclasses import replace

from bayesviz.text.story import suggested_counts

from .. import words
from ..grid import Cells
from ..profiles import Profile
from ..records import Columns
from ..rows import Rows, with_counts
from ..sifting import Profiles, amounts, called, first_of, without_ids
from ..table import Reading, Table
from .base import Reader, Role, header_of

# Columns whose names say how long each row's count took.
_PERIODS = ("minute", "hour", "day", "week", "month", "year", "date")


class CountReader(Reader):
    kindred = "numbers"
    sizes = (Role("size", "Exposure", "The time, area or population that each count covers."),)
    summaries = (("n", "failures"),)

    def leads(self, columns: Profiles) -> Profiles:
        whole = [c for c in without_ids(columns, words.COUNT_NAMES) if c.is_whole or c.is_fractions]
        whole = first_of((c for c in whole if not c.is_called(words.EXPOSURE_NAMES)), whole)
        named = [column for column in called(whole, words.COUNT_NAMES) if not column.is_just("n")]
        # Events are usually fewer than whatever else is counted.
        return sorted(named or amounts(whole), key=lambda c: (c.may_be_index, len(f"{c.mean:.0f}")))

    def with_second(self, lead: Profile, others: Profiles) -> list[Columns]:
        alone = Columns((lead.name,))
        extents = [
            column
            for column in others
            if len(column.known) and column.is_numbers and column.has_name
            if column.is_just("exposure") or not column.is_id
        ]
        is_called = lead.is_called(words.COUNT_NAMES)
        if named := called(extents, words.EXPOSURE_NAMES):
            first = named[0]
            sure = (
                first.is_just(*words.EXPOSURE_NAMES) or is_called or lead.correlation(first) > 0.5
            )
            return [replace(alone, size=column.name) for column in named] + [alone] * (not sure)
        extents = [c for c in extents if c.known.min() > 0 and not c.is_binary]
        # More exposure brings more events.
        rising = [column for column in extents if lead.correlation(column) > 0.8]
        if is_called or len(extents) != 1:
            return [alone, *(replace(alone, size=column.name) for column in rising[:1])]
        both = [alone, replace(alone, size=extents[0].name)]
        is_larger = extents[0].mean > lead.mean
        return both[::-1] if rising and is_larger else both

    def read(self, reading: Reading, rows: Rows, cells: Cells, success: str | None) -> Reading:
        return with_counts(reading, rows, cells)

    def nouns(self, table: Table, reading: Reading, sized: bool) -> dict[str, str]:
        if not sized or len(reading.columns.values or ()) != 1:
            return super().nouns(table, reading, sized)
        periods = (column.name for column in table.profiles if column.is_just(*_PERIODS))
        per = reading.columns.size or next(periods, "")
        is_vague = per in table.unnamed or per.casefold() in ("exposure", "time")
        per = "period" if per.casefold() == "date" else per
        return suggested_counts(header_of(table, reading), "" if is_vague else per)
