"""From typed text or a file to a scenario's data, and back to text."""

import re
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.random import RandomState

from bayesviz.scenario.choices import Choice, as_json, columns_to_try, from_json, turned
from bayesviz.scenario.format import LONGEST_GROUP_NAME, LONGEST_KEPT_TEXT, MOST_GROUPS
from bayesviz.scenario.groups import build_groups
from bayesviz.scenario.listing import with_values
from bayesviz.scenario.reading import Spec, frozen
from bayesviz.scenario.scenario import Scenario, build_model
from bayesviz.stats.core.summary import RowError
from bayesviz.stats.models import Model
from bayesviz.tables import (
    READERS,
    Ambiguous,
    Answer,
    Columns,
    Kind,
    LeftOutRows,
    Options,
    Reader,
    Reading,
    Source,
    Table,
    group_columns,
    is_workbook,
    lay_out,
    listed,
    names_each_number,
    pick,
    settle,
    sheets_of,
    shorten,
    split,
    summary_columns,
    with_groups,
)
from bayesviz.tables.tallies import may_be_either

# A larger sheet, of over 100,000 cells or so, would keep other visitors waiting for seconds.
_MOST_UNPACKED = 6 * 2**20
_MOST_QUESTIONS, _MOST_REMEMBERED = 8, 8
_TALLY_QUESTION = (
    "Does each number count how often its label occurred, or is it one value for that name?"
)
_TALLY_ANSWERS = {True: "It counts how often it occurred", False: "It is one value for that name"}
_NEEDS_A_TABLE = re.compile("choose|column|header|a line|leave it out", re.IGNORECASE)

T = TypeVar("T")


@dataclass(frozen=True)
class Question:
    text: str
    # The likeliest first.
    answers: tuple[Answer, ...]
    # The field of `Options` that it is about, if any.
    option: str


@dataclass(frozen=True, eq=False)
class Entry:
    """What was typed or uploaded, the choices made about it, and how far reading it got."""

    raw: str | bytes
    options: Options = field(default_factory=Options)
    # As chosen for this `kind` of data. What was chosen for other sheets and kinds is `earlier`.
    columns: Columns = field(default_factory=Columns)
    kind: Kind | None = None
    earlier: tuple[Choice, ...] = ()

    # What `read` found for a model. There is a reading only if there is no problem, and a question
    # is a problem until it is answered.
    model: Model | None = None
    reading: Reading | None = None
    problem: str = ""
    question: Question | None = None
    # Where each row summarises a group, what the reading's columns are, such as n, mean and sd.
    summary: tuple[str, ...] = ()
    # These show as much as could be read, taking the likeliest answer to any question.
    table: Table | None = None
    used: Columns = field(default_factory=Columns)
    left_out: LeftOutRows | None = None
    # Work on `raw` that holds whatever is chosen next, shared with the entries made from this one.
    _memory: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def restored(cls, raw: str | bytes, choices: object) -> "Entry":
        return cls(raw)._choosing(from_json(choices))

    @property
    def choices(self) -> Spec:
        """All that was chosen, as JSON. It holds names of columns and labels from the data."""
        return as_json(self._choices)

    @property
    def _choices(self) -> tuple[Choice, ...]:
        return Choice(self.options, self.kind, self.columns), *self.earlier

    def _choosing(self, choices: tuple[Choice, ...]) -> "Entry":
        now, *earlier = choices
        memory = self._memory
        return Entry(self.raw, now.options, now.columns, now.kind, tuple(earlier), _memory=memory)

    def with_options(self, **changes: Any) -> "Entry":
        return replace(self._choosing(self._choices), options=replace(self.options, **changes))

    def with_columns(self, columns: Columns) -> "Entry":
        return replace(self._choosing(self._choices), columns=columns)

    def with_sheet(self, sheet: str) -> "Entry":
        # What was chosen before any sheet was belongs to the sheet that was found.
        named = tuple(
            replace(
                choice, options=replace(choice.options, sheet=choice.options.sheet or self.sheet)
            )
            for choice in self._choices
        )
        return self._choosing(turned(named, sheet, self.kind))

    def answered(self, answer: Answer) -> "Entry":
        return self.with_options(**answer.options).with_columns(answer.columns or self.columns)

    def for_choosing(self, has_model: bool) -> "Entry":
        """Only data that must choose their model are asked whether they are a tally."""
        asks = False
        with suppress(ValueError):
            asks = not has_model and may_be_either(self._table(1))
        is_set = asks == (self.options.tally == "ask")
        return self if is_set else self.with_options(tally="ask" if asks else None)

    def retyped(self, text: str) -> "Entry":
        """Edited text. Choices hold while its first line does, and rows' while it only grows."""
        old = self.raw if isinstance(self.raw, str) else ""
        has_grown = bool(old.strip()) and text.startswith(old.rstrip())
        if not has_grown and ("\n" not in old or not text.startswith(old[: old.index("\n") + 1])):
            return Entry(text)
        entry = replace(self._choosing(self._choices), raw=text, _memory={})
        return entry if has_grown else entry.with_options(kept=(), dropped=())

    def remembered(self, key: Hashable, work: Callable[[], T]) -> T:
        """The result of work on `raw`. The key must hold everything else that it depends on."""
        found = self._memory.pop(key) if key in self._memory else work()
        self._memory[key] = found
        for stale in list(self._memory)[:-_MOST_REMEMBERED]:
            del self._memory[stale]
        return found

    @property
    def reader(self) -> Reader:
        """That of the kind of data which it was read as."""
        assert self.kind
        return READERS[self.kind]

    def read(self, model: Model) -> "Entry":
        first, last = self._attempts(model)
        return replace(first, table=last.table, used=last.used, left_out=last.left_out)

    def read_once(self, model: Model) -> "Entry":
        return self if self.model == model else self.read(model)

    def likeliest(self, model: Model) -> tuple["Entry", bool]:
        """The entry as read with the likeliest answers, and whether its columns were in doubt."""
        first, last = self._attempts(model)
        return last, first.columns != last.columns

    def _attempts(self, model: Model) -> tuple["Entry", "Entry"]:
        entry = self._choosing(turned(self._choices, self.options.sheet, model.kind.name))
        first = last = entry._attempt(model)
        for _ in range(_MOST_QUESTIONS):
            if last.question:
                last = last.answered(last.question.answers[0])._attempt(model)
        return first, last

    def _attempt(self, model: Model) -> "Entry":
        entry = replace(self, model=model)
        try:
            if known := self._read_plainly(model):
                return replace(entry, table=known[0])._holding(known[1])
            entry = replace(entry, table=self._table(model.kind.width))
            if self.options.tally == "ask":
                raise Ambiguous.about("tally", _TALLY_QUESTION, _TALLY_ANSWERS)
            *carried, columns = columns_to_try(self._choices, model.kind.name)
            if summaries := entry._as_summaries(entry._applicable(columns)):
                return summaries
            for other in carried:
                with suppress(ValueError):
                    return entry._holding(entry._pick(entry._settle(other)))
            entry = replace(entry, used=entry._applicable(columns))
            entry = replace(entry, used=entry._settle(entry.used))
            return entry._holding(entry._pick(entry.used))
        except ValueError as error:
            doubt = error if isinstance(error, Ambiguous) else Ambiguous("")
            question = Question(str(error), doubt.answers, doubt.option) if doubt.answers else None
            return replace(entry, problem=str(error), question=question)

    def _holding(self, reading: Reading) -> "Entry":
        return replace(self, reading=reading, used=reading.columns, left_out=reading.left_out)

    def _read_plainly(self, model: Model) -> tuple[Table, Reading] | None:
        if isinstance(self.raw, str) and not self.choices:
            return self.reader.read_plainly(self.raw, model.kind.names)
        return None

    def _table(self, width: int) -> Table:
        width = width if isinstance(self.raw, str) else 1
        source = self._source(width)
        return self.remembered((source, self.options), lambda: lay_out(source, self.options))

    def _source(self, width: int) -> Source:
        """Splitting is the slow step, and few options bear on it."""
        now = self.options
        header = None if is_workbook(self.raw) else now.header
        options = Options(now.sheet, header, now.separator, now.decimal)
        return self.remembered(
            (options, width), lambda: split(self.raw, options, width, _MOST_UNPACKED)
        )

    def _applicable(self, columns: Columns) -> Columns:
        """A new header or separator renames the columns, and those chosen are then set aside."""
        names = self.table.names if self.table else {}
        return columns if names.keys() >= set(columns.names) else Columns()

    def _width(self, columns: Columns) -> int:
        assert self.model is not None
        return max(len(columns.values or ()), 2) if columns.values else self.model.kind.width

    def _settle(self, columns: Columns) -> Columns:
        assert self.table and self.model and self.kind  # noqa: PT018
        if not self.model.kind.size_keyword:
            columns = replace(columns, size="")
        return settle(self.table, self.kind, columns, self._width(columns))

    def _pick(self, columns: Columns) -> Reading:
        assert self.table and self.kind  # noqa: PT018
        reading = pick(self.table, self.kind, columns, width=self._width(columns))
        are_named = (
            isinstance(self.raw, str) and len(reading.rows) <= MOST_GROUPS
            and names_each_number(self.raw)
        )  # fmt: skip
        return self._grouped(reading, self.reader.may_be_groups(reading, are_named))

    def _grouped(self, reading: Reading, one_row_each: bool) -> Reading:
        """Finding groups changes no value: it only lets pages say that they are pooled."""
        assert self.table
        if reading.columns.group is not None or reading.groups is not None:
            return reading
        names = group_columns(self.table, reading.columns.names, one_row_each)
        return with_groups(self.table, reading, names)

    def _as_summaries(self, chosen: Columns) -> "Entry | None":
        assert self.table and self.model  # noqa: PT018
        for keys in () if self.model.kind.size_keyword else self.reader.summaries:
            names = summary_columns(self.table, keys)
            is_short = len(self.table.left_out.data()) <= MOST_GROUPS or self.table.source.names
            if names and is_short and chosen.values in (None, names):
                columns = Columns(names, group=chosen.group)
                reading = pick(self.table, "vectors", columns, width=len(names))
                return replace(self, summary=keys)._holding(self._grouped(reading, True))
        return None

    @property
    def group_columns(self) -> list[str]:
        """The columns that could give the groups, where there is a choice."""
        if self.table is None or self.reading is None or self.table.source.names:
            return []
        taken = replace(self.used, group="").names
        names = [*group_columns(self.table, taken, False), *self.table.possible_groups]
        free = [name for name in (self.used.group, *names) if name and name not in taken]
        return list(dict.fromkeys(free))

    @property
    def sheets(self) -> tuple[str, ...]:
        return (
            self.table.sheets
            if self.table
            else self.remembered("sheets", lambda: sheets_of(self.raw))
        )

    @property
    def sheet(self) -> str | None:
        return self.table.options.sheet if self.table else self.options.sheet

    @property
    def roles(self) -> dict[str, str]:
        return self.reader.roles(self.used) if self.kind else {}

    @property
    def problem_row(self) -> int:
        """The row that the problem names, or 0."""
        named = re.match(r"Row (\d+)", self.problem)
        return int(named[1]) if named else 0

    def labels(self) -> tuple[str, ...]:
        """The labels from which a success can be chosen."""
        return self.reader.successes(self.table, self.used, self.reading) if self.table else ()

    def markers(self) -> tuple[str, ...]:
        """The words such as NA in the columns of labels, which may be labels themselves."""
        is_words = self.reader.holds_words(self.used)
        names = [*(self.used.values or ())] * is_words + [*filter(None, [self.used.group])]
        return self.table.markers(names) if self.table else ()

    @property
    def nouns(self) -> dict[str, str]:
        """The words for the story that the labels and the header suggest."""
        if "se" in self.summary:
            return {"trial": "estimate"}
        if self.reading is None or self.table is None or self.model is None:
            return {}
        return self.reader.nouns(self.table, self.reading, bool(self.model.kind.size_keyword))


def _values(model: Model, reading: Reading) -> Spec:
    """The reading as plain numbers. A value that the model can't take is refused with its row."""
    try:
        values = model.kind.as_numbers(reading.values)
        model.kind.from_numbers(values, reading.sizes)
    except RowError as error:
        raise ValueError(f"Row {reading.rows[error.row]}: {error.problem}.") from None
    return {"values": frozen(values)} | ({} if reading.sizes is None else {"sizes": reading.sizes})


def _group_names(labels: Sequence[str]) -> list[str]:
    """The labels as names that a scenario can hold: short, printable and all different."""
    if len(labels) > MOST_GROUPS:
        raise ValueError(f"There are {len(labels):,} groups, and the limit is {MOST_GROUPS}.")
    names: list[str] = []
    for label in labels:
        text = "".join(letter if letter.isprintable() else " " for letter in label[:200])
        name = shorten(text, LONGEST_GROUP_NAME - 6) or "Group"
        copies = (f"{name} ({copy})" for copy in count(2))
        names.append(next(free for free in chain([name], copies) if free not in names))
    return names


def _summaries(model: Model, entry: Entry, reading: Reading) -> Spec:
    keys = entry.summary
    needed = [field.name for field in model.summary_fields(np.array(model.default_point))]
    if "se" not in keys and (missing := [key for key in needed if key not in keys]):
        raise ValueError(f"To summarise a group, this model also needs its {missing[0]}.")
    rows = (dict(zip(keys, row, strict=True)) for row in reading.values.tolist())
    summaries = [row if "se" in keys else {key: row[key] for key in needed} for row in rows]
    numbered = [f"Group {place}" for place in range(1, len(summaries) + 1)]
    labels = numbered if reading.groups is None else reading.groups.tolist()
    spec = {"groups": _group_names(labels), "summaries": summaries}
    build_groups(model, spec)
    return spec


def _observations(model: Model, reading: Reading) -> Spec:
    by_row, others = _values(model, reading), Spec()
    if reading.groups is not None:
        members, labels = pd.factorize(reading.groups)
        if len(labels) > 1:
            others["groups"] = _group_names(labels.tolist())
            by_row["members"] = members.astype(np.uint8)
    if reading.repeated:
        # A frequency table lists its values sorted, which is no order that they came in.
        order = RandomState(0).permutation(len(reading.values))
        by_row, others["made_up"] = {key: column[order] for key, column in by_row.items()}, True
    return by_row | others


def data_spec(entry: Entry, model: Model, source: str, adopt: bool = False) -> tuple[Model, Spec]:
    """The model, with any names that the data bring, and the data for a scenario.

    `adopt` makes the labels the model's categories, even where some are its own already.
    """
    entry = entry.read_once(model)
    reading, table = entry.reading, entry.table
    if reading is None or table is None:
        raise ValueError(entry.problem)
    if names := entry.reader.names(table, reading, model.kind.names, adopt):
        model = build_model({"id": model.id, "constants": {"names": names}})
    values = _summaries(model, entry, reading) if entry.summary else _observations(model, reading)
    spec = {"source": source, **values}
    # Text is kept only if it shows nothing more than the data, and reads the same by itself.
    is_whole = len(table.names) == len(entry.roles) and not reading.left_out and not entry.choices
    if isinstance(entry.raw, str) and len(entry.raw) <= LONGEST_KEPT_TEXT and is_whole:
        spec["text"] = entry.raw
    return model, spec


def _for_one_line(entry: Entry, model: Model) -> str:
    """The problem, with advice that needs no rows, columns or choices."""
    cause, *advice = re.split(r"(?<=\.) (?=[A-Z])", re.sub(r"^Row \d+: ", "", entry.problem))
    if entry.question and entry.question.option == "decimal":
        advice = ["Write each number without a comma, as in 1600 or 1.6."]
    advice = [text for text in advice if not _NEEDS_A_TABLE.search(text)]
    if not advice and model.kind.width > 1:
        advice = [f"Give {listed(model.kind.names)}, with a space between them."]
    return " ".join([cause, *advice])


def with_observations(scenario: Scenario, text: str) -> Scenario:
    """The scenario with what was typed added to the end of its data."""
    model, entry = scenario.model, Entry(text).read(scenario.model)
    if entry.reading is None:
        raise ValueError(_for_one_line(entry, model))
    if entry.summary or entry.reading.groups is not None:
        raise ValueError("Give plain values here. Groups and summaries go in the sidebar.")
    try:
        added = _values(model, entry.reading)
    except ValueError as error:
        raise ValueError(re.sub(r"^Row \d+:", "That can't be added:", str(error))) from None
    return with_values(scenario, added)
