"""Which of the dashboard's models can take a person's data, the likeliest first."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesviz.scenario.entry import Entry, data_spec
from bayesviz.stats.models import MODELS, Model
from bayesviz.tables import MOST_LABELS, Profile, Reading, Table
from bayesviz.tables.labels import are_unread_numbers
from bayesviz.tables.numerals import is_dressed_number, is_numeric
from bayesviz.tables.tallies import counts_something, is_known_tally, is_tally
from bayesviz.tables.words import (
    COUNT_NAMES,
    EXPOSURE_NAMES,
    GROUP_NAMES,
    LABEL_NAMES,
    MEASURE_NAMES,
    OUTCOMES,
    SUCCESS_NAMES,
    name_words,
)

FITS = "it can take the data"
# The reasons to offer a model, the strongest first. It is offered in the place of the one it has.
REASONS = (
    "summaries of groups",
    "summaries, if their spread is known",
    "columns called x and y",
    "outcomes, or successes with their trials",
    "counts with their exposure",
    "a tally of labels",
    "small or named counts",
    "many skewed waits",
    "measurements",
    "a tally, or a value for each name",
    "two measured columns",
    "one count inside another",
    "measurements, if their spread is known",
    "a few skewed waits",
    "outcomes among other columns",
    "labels",
    FITS,
)
# Above this mean, whole numbers are more often rounded measurements than counts.
_SMALL_COUNT = 15
_MANY_WAITS = 10


def fitting_models(entry: Entry) -> list[Model]:
    """The models, with the names that the data bring. A question gets its likeliest answer."""
    return list(entry.remembered(("models", str(entry.choices)), lambda: _ranked(entry)))


@np.errstate(all="ignore")
def _ranked(entry: Entry) -> list[Model]:
    ranked: list[tuple[int, Model]] = []
    summarising: list[tuple[int, Model]] = []
    readings: dict[tuple[str, str | None], tuple[Entry, bool]] = {}
    for family in MODELS.values():
        starter = family.starter()
        like = starter.kind.name, starter.kind.size_keyword
        if like not in readings:
            readings[like] = entry.likeliest(starter)
        read, in_doubt = readings[like]
        if read.reading is None or read.table is None or not len(read.reading.values):
            continue
        try:
            model, _ = data_spec(replace(read, model=starter), starter, "typed", adopt=True)
        except ValueError:
            continue
        if model.kind.width > 1 and read.table.source.is_run and len(read.reading.values) < 2:
            continue
        if model.kind.width > 1 and _is_in_named_lines(readings) and not read.table.source.names:
            continue
        # The names of typed lines are no column that the person gave.
        columns = read.table.profiles[bool(read.table.source.names) :]
        columns = [c for c in columns if c in read.table.subjects or c.name in read.used.names]
        found = _Found(read.table, read.reading, columns, in_doubt)
        if reason := _of_summaries(model, read.summary) or _reason(model, found):
            (summarising if read.summary else ranked).append((REASONS.index(reason), model))
    # Summaries can be read as rows of observations too, but aren't.
    return [model for _, model in sorted(summarising or ranked, key=lambda pair: pair[0])]


def _is_in_named_lines(readings: dict[tuple[str, str | None], tuple[Entry, bool]]) -> bool:
    """Lines of values, also with a slip in one, are no table of something else."""
    read, _ = readings.get(("numbers", None), (Entry(""), False))
    return bool(read.table and read.table.source.names)


def _of_summaries(model: Model, keys: tuple[str, ...]) -> str | None:
    if "sd" not in keys:
        return "summaries of groups" if keys else None
    reasons = {
        "normal": "summaries of groups",
        "normal-mean": "summaries, if their spread is known",
    }
    return reasons.get(model.id, FITS)


@dataclass(frozen=True)
class _Found:
    """What a model would read from a table, and whether its choice of columns was in doubt."""

    table: Table
    reading: Reading
    columns: list[Profile]
    in_doubt: bool

    @cached_property
    def used(self) -> list[Profile]:
        return [c for c in self.columns if c.name in (self.reading.columns.values or ())]

    @cached_property
    def others(self) -> list[Profile]:
        """A group that was only guessed is still one of these."""
        taken = replace(self.reading.columns, group="").names
        return [column for column in self.columns if column.name not in taken]

    @property
    def lead(self) -> Profile:
        return self.used[0]

    @property
    def has_sizes(self) -> bool:
        return self.reading.sizes is not None

    @property
    def is_named_count(self) -> bool:
        return self.lead.is_called(COUNT_NAMES | SUCCESS_NAMES)

    @property
    def frequency(self) -> Profile | None:
        return next((c for c in self.columns if c.name == self.reading.columns.frequency), None)

    @property
    def is_x_and_y(self) -> bool:
        return {column.name.casefold() for column in self.used} == {"x", "y"}


def _reason(model: Model, found: _Found) -> str | None:
    lead, is_named = found.lead, found.is_named_count
    if found.frequency and found.reading.labels:
        if found.table.options.tally is True:
            return "a tally of labels"
        if not lead.is_numbers and is_tally(found.table, lead, found.frequency) is False:
            return "a tally, or a value for each name"
    # An id can be read as anything, but is seldom a reason to offer a model.
    has_id = any(column.is_id for column in found.used) and len(found.columns) > 1
    if has_id and not (is_named or found.reading.repeated):
        return _RULES_FOR_IDS.get(model.id, lambda _: None)(found)
    # A column that never varies, such as a survey's progress, is not what a table is about.
    if lead.is_constant and lead.has_name and found.others and not (is_named or lead.is_outcomes):
        return FITS
    return _RULES.get(model.id, lambda _: FITS)(found)


def _outcomes(found: _Found) -> str:
    lead, others, columns, has_sizes = found.lead, found.others, found.columns, found.has_sizes
    is_alone = not any(column.is_numbers and not column.is_id for column in others)
    # What a table is about tends to come last.
    is_last = lead.is_outcomes and (is_alone or lead is columns[-1])
    is_plain = is_last or (lead.is_called(SUCCESS_NAMES) and not lead.is_counter)
    # A row for each arm of a trial, with one count inside the other.
    is_arm = any(c.is_just(*GROUP_NAMES) and not c.repeats for c in others)
    is_plain |= is_arm and has_sizes and len(columns) == 3 and lead.is_whole
    is_plain |= has_sizes and _names_an_outcome(lead.name) and not lead.is_called(EXPOSURE_NAMES)
    # Two counts, and no more, are no sample of measurements.
    is_timed = any(column.is_called(EXPOSURE_NAMES) for column in columns)
    is_plain |= has_sizes and lead.size == 1 and len(columns) == 2 and not is_timed
    trials = found.reading.columns.size
    if is_plain or (not found.in_doubt and (is_alone or trials)):
        return "outcomes, or successes with their trials"
    is_inside = bool(trials) and len(columns) <= 3
    return "one count inside another" if is_inside else "outcomes among other columns"


def _labels(found: _Found) -> str | None:
    lead, has_sizes = found.lead, found.has_sizes
    values, labels = found.reading.values, found.reading.labels
    repeats = has_sizes or len(values) > len(labels)
    if lead.is_numbers:
        are_codes = lead.is_whole and all(x[:1].isdigit() for x in labels[:MOST_LABELS])
        return (_numbered_labels(found) or FITS) if are_codes and repeats else None
    if not has_sizes and all(is_dressed_number(x) or is_numeric(x) for x in labels[:MOST_LABELS]):
        return None
    if not has_sizes and are_unread_numbers(values[:MOST_LABELS].tolist()):
        return None
    # A sentence is no list of labels.
    if not repeats and any(map(is_numeric, labels[:MOST_LABELS])):
        return None
    is_tallied = counts_something(found.frequency)
    if has_sizes and (is_tallied or lead.is_called(LABEL_NAMES) or not lead.has_name):
        return "a tally of labels"
    return "labels" if repeats or all(column.is_id for column in found.others) else None


def _numbered_labels(found: _Found) -> str | None:
    """1, 2, 3 beside counts may be a die's faces, or may only number the rows."""
    if not found.has_sizes:
        return None
    if is_known_tally(found.lead, found.frequency):
        return "a tally of labels"
    return FITS if found.lead.has_name else "a tally, or a value for each name"


def _events(found: _Found) -> str:
    if found.lead.is_called(MEASURE_NAMES) and not found.is_named_count:
        return FITS
    if found.has_sizes and not found.in_doubt:
        return "counts with their exposure"
    is_measured = any(column.is_numbers and not column.is_whole for column in found.others)
    is_small = found.reading.values.mean() <= _SMALL_COUNT and not is_measured
    return "small or named counts" if found.is_named_count or is_small else FITS


def _waits(found: _Found) -> str:
    """Waits are about as spread as they are long."""
    values = found.reading.values
    if values.std() > 0.7 * values.mean() and np.median(values) < values.mean():
        return "many skewed waits" if len(values) >= _MANY_WAITS else "a few skewed waits"
    return FITS


def _columns(found: _Found) -> str:
    return FITS if any(column.is_outcomes for column in found.used) else "two measured columns"


def _trend(found: _Found) -> str | None:
    """A line's x often counts up, as years do."""
    if found.is_x_and_y:
        return "columns called x and y"
    if all(column.is_id for column in found.used):
        return None
    is_plain = len(found.columns) == 2 and not found.lead.is_just("id", "index", "row")
    return "two measured columns" if is_plain else FITS


_Rules = dict[str, Callable[[_Found], str | None]]
# By a model's id. One that has no rule is offered last, if it can take the data.
_RULES: _Rules = {
    "binomial": _outcomes,
    "multinomial": _labels,
    "poisson": _events,
    "exponential": _waits,
    "normal": lambda _: "measurements",
    "normal-mean": lambda _: "measurements, if their spread is known",
    "multivariate-normal": _columns,
    "regression": lambda found: "columns called x and y" if found.is_x_and_y else _columns(found),
}
_RULES_FOR_IDS: _Rules = {
    "multinomial": _numbered_labels,
    "regression": _trend,
}


def _names_an_outcome(name: str) -> bool:
    """As "won", "passed" and "germinated" do."""
    return any(word in OUTCOMES or re.fullmatch(r"\w{2,}[^e]ed", word) for word in name_words(name))
