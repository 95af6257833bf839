"""Which of the dashboard's models can take a person's data, the likeliest first."""

import re
from dataclasses import replace

import numpy as np

from bayesviz.models import MODELS, Model
from bayesviz.numerics import Array
from bayesviz.scenario.entry import MOST_LABELS, Entry, data_spec
from bayesviz.tables import Profile, Reading
from bayesviz.tables.labels import are_unread_numbers
from bayesviz.tables.numerals import is_dressed_number
from bayesviz.tables.words import (
    COUNT_NAMES,
    EXPOSURE_NAMES,
    GROUP_NAMES,
    ID_NAMES,
    LABEL_NAMES,
    OUTCOMES,
    SUCCESS_NAMES,
    name_words,
)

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
    "two measured columns",
    "one count inside another",
    "measurements, if their spread is known",
    "a few skewed waits",
    "outcomes among other columns",
    "labels",
    "it can take the data",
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
        if model.kind.width > 1 and not _has_columns(read):
            continue
        if model.kind.width > 1 and _is_in_named_lines(readings) and not read.table.source.names:
            continue
        # The names of typed lines are no column that the person gave.
        columns = read.table.profiles[bool(read.table.source.names) :]
        if reason := _of_summaries(model, read.summary) or _reason(
            model, read.reading, columns, in_doubt
        ):
            (summarising if read.summary else ranked).append((REASONS.index(reason), model))
    # Summaries can be read as rows of observations too, but aren't.
    return [model for _, model in sorted(summarising or ranked, key=lambda pair: pair[0])]


def _is_in_named_lines(readings: dict[tuple[str, str | None], tuple[Entry, bool]]) -> bool:
    """Lines of values, also with a slip in one, are no table of something else."""
    read, _ = readings.get(("numbers", None), (Entry(""), False))
    return bool(read.table and read.table.source.names)


def _has_columns(entry: Entry) -> bool:
    """Any even number of values can be cut into pairs, but that is no reason to."""
    is_run = entry.table is not None and entry.table.source.is_run
    return not is_run or bool(re.search(r"\n|\).*\(|\d +\S+;", str(entry.raw).strip()[:1000]))


def _of_summaries(model: Model, keys: tuple[str, ...]) -> str | None:
    if "sd" not in keys:
        return "summaries of groups" if keys else None
    reasons = {
        "normal": "summaries of groups",
        "normal-mean": "summaries, if their spread is known",
    }
    return reasons.get(model.id, "it can take the data")


def _reason(model: Model, reading: Reading, columns: list[Profile], in_doubt: bool) -> str | None:
    used = [column for column in columns if column.name in (reading.columns.values or ())]
    # A group that was only guessed is still one of the table's other columns.
    roles = replace(reading.columns, group="").roles("labels")
    others = [column for column in columns if column.name not in roles]
    lead, values, has_sizes = used[0], reading.values, reading.sizes is not None
    is_named = lead.is_called(COUNT_NAMES | SUCCESS_NAMES)
    if model.kind.explained and {column.name.casefold() for column in used} == {"x", "y"}:
        return "columns called x and y"
    # An id can be read as anything, but is no reason to offer a model.
    if any(c.is_id for c in used) and len(columns) > 1 and not (is_named or reading.repeated):
        # A line's x often counts up, as years do.
        is_trend = model.kind.explained and not all(column.is_id for column in used)
        if is_trend and len(columns) == 2 and not lead.is_just("id", "index", "row"):
            return "two measured columns"
        return "it can take the data" if (has_sizes and model.kind.labelled) or is_trend else None
    # A column that never varies, such as a survey's progress, is not what a table is about.
    if lead.is_constant and lead.has_name and others and not (is_named or lead.is_outcomes):
        return "it can take the data"
    kind = model.kind
    if kind.labelled:
        repeats = has_sizes or len(values) > len(reading.labels)
        if lead.is_numbers:
            return "it can take the data" if lead.is_whole and repeats else None
        if not has_sizes and all(map(is_dressed_number, reading.labels[:MOST_LABELS])):
            return None
        if not has_sizes and are_unread_numbers(values[:MOST_LABELS].tolist()):
            return None
        if has_sizes and all(map(_names_a_row, lead.labels)):
            return "labels"
        if has_sizes and (lead.is_called(LABEL_NAMES) or not lead.has_name):
            return "a tally of labels"
        return "labels" if repeats or all(column.is_id for column in others) else None
    if kind.categorical:
        is_alone = not any(column.is_numbers and not column.is_id for column in others)
        # What a table is about tends to come last.
        is_last = lead.is_outcomes and (is_alone or lead is columns[-1])
        is_plain = is_last or (lead.is_called(SUCCESS_NAMES) and not lead.is_counter)
        # A row for each arm of a trial, with one count inside the other.
        is_arm = any(c.is_just(*GROUP_NAMES) and not c.repeats for c in others)
        is_plain |= is_arm and has_sizes and len(columns) == 3 and lead.is_whole
        is_plain |= has_sizes and _names_an_outcome(lead.name)
        # Two counts, and no more, are no sample of measurements.
        is_timed = any(column.is_called(EXPOSURE_NAMES) for column in columns)
        is_plain |= has_sizes and lead.size == 1 and len(columns) == 2 and not is_timed
        if is_plain or (not in_doubt and (is_alone or reading.columns.size)):
            return "outcomes, or successes with their trials"
        is_inside = bool(reading.columns.size) and len(columns) <= 3
        return "one count inside another" if is_inside else "outcomes among other columns"
    if kind.in_rows and not any(column.is_outcomes for column in used):
        return "two measured columns"
    if model.id == "poisson":
        if has_sizes and not in_doubt:
            return "counts with their exposure"
        is_measured = any(c.is_numbers and not c.is_whole for c in others)
        if is_named or (values.mean() <= _SMALL_COUNT and not is_measured):
            return "small or named counts"
    if model.id in ("normal", "normal-mean"):
        return "measurements" + ", if their spread is known" * (model.id != "normal")
    if model.id == "exponential" and _skewed(values):
        return "many skewed waits" if len(values) >= _MANY_WAITS else "a few skewed waits"
    return "it can take the data"


def _names_a_row(label: str) -> bool:
    """As "day 3", "3)" and a date do. The numbers beside them are observations, and no tally."""
    numbered = re.fullmatch(r"(\w+) \d+|\d+\)|\d+([-/.])\w+\2\d+", label)
    return numbered is not None and numbered[1] in (None, "trial", *ID_NAMES)


def _names_an_outcome(name: str) -> bool:
    """As "won", "passed" and "germinated" do."""
    return any(word in OUTCOMES or re.fullmatch(r"\w{2,}[^e]ed", word) for word in name_words(name))


def _skewed(values: Array) -> bool:
    """Waits are about as spread as they are long."""
    return bool(values.std() > 0.7 * values.mean() and np.median(values) < values.mean())
