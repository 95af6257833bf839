"""Typed text or a file with a person's choices about it, and how far it can be read."""

import base64
import re
import zlib
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import msgspec
import numpy as np

from bayesviz.scenario.goals import QUESTION, layouts_of, needs_no_question, usual_model
from bayesviz.scenario.listing import with_values
from bayesviz.scenario.reading import Spec
from bayesviz.scenario.scenario import Scenario
from bayesviz.scenario.table_data import data_of, named_for, spec_of_written_model
from bayesviz.scenario.table_words import TableWords
from bayesviz.stats.models import MODELS, Model
from bayesviz.tables import Ambiguous, Columns, DataTable, Observations, Options, listed, quote
from bayesviz.tables.header import lay_out
from bayesviz.tables.observations import observations
from bayesviz.tables.odd_rows import ask_about_odd_rows
from bayesviz.tables.picking import as_named_in, as_roles, is_in_doubt
from bayesviz.tables.roles import Roles, TableLayout, fill, layout_for, unfilled, usable_columns
from bayesviz.tables.sources import split

# A larger sheet, of over 100,000 cells or so, would keep other visitors waiting for seconds.
_MOST_UNPACKED = 6 * 2**20


def compressed(content: bytes) -> str:
    """The content as a browser can store it."""
    return base64.b64encode(zlib.compress(content, 1)).decode()


@dataclass(frozen=True)
class Content:
    """Typed text or a file. It stays compressed, as a whole class may each hold a large one."""

    packed: str
    typed: bool
    size: int

    @classmethod
    def of(cls, raw: str | bytes) -> "Content":
        encoded = raw.encode(errors="replace") if isinstance(raw, str) else raw
        return cls(compressed(encoded), isinstance(raw, str), len(encoded))

    def unpacked(self) -> str | bytes:
        encoded = zlib.decompress(base64.b64decode(self.packed))
        return encoded.decode() if self.typed else encoded


@dataclass(frozen=True)
class Entry:
    """What was typed or uploaded, and all that the person has chosen about it."""

    content: Content
    file_name: str = ""
    options: Options = field(default_factory=Options)
    # The id of the model that answers "What do you want to learn?", and the name of its layout.
    goal: str = ""
    layout: str = ""
    roles: Roles = field(default_factory=dict, hash=False)
    success: str | None = None

    @classmethod
    def of(cls, raw: str | bytes, *chosen: Any, **named: Any) -> "Entry":
        """The entry for some text, or for a file's bytes."""
        return cls(Content.of(raw), *chosen, **named)

    @property
    def source(self) -> str:
        """The source that its data would have."""
        return "typed" if self.content.typed else "uploaded"

    @property
    def text(self) -> str:
        """What was typed. A file has none."""
        return str(self.content.unpacked()) if self.content.typed else ""

    @property
    def choices(self) -> dict[str, Any]:
        """The choices as JSON. They hold names of columns and labels from the data."""
        stored = _Choices(2, self.options, self.goal, self.layout, dict(self.roles), self.success)
        return {} if stored == _Choices(2) else msgspec.json.decode(msgspec.json.encode(stored))

    @classmethod
    def restored(cls, raw: str | bytes, choices: Any, file_name: str = "") -> "Entry":
        """The entry whose `choices` these were, in either version of their format."""
        try:
            if isinstance(choices, dict) and choices.get("version") == 1:
                stored = _from_version_1(choices)
            else:
                stored = _Choices(2) if choices == {} else msgspec.convert(choices, _Choices)
        except msgspec.ValidationError as error:
            raise ValueError(
                f"The saved choices about these data are not valid: {error}."
            ) from None
        _, *chosen = msgspec.structs.astuple(stored)
        return cls.of(raw, file_name, *chosen)

    def with_options(self, **changes: Any) -> "Entry":
        return replace(self, options=replace(self.options, **changes))

    def for_model(self, model: Model) -> "Entry":
        """After the person has picked this model. The columns keep their roles."""
        return replace(self, goal=model.id) if self.goal else self

    def retyped(self, text: str) -> "Entry":
        """Edited text. Choices hold while its first line does, and rows' while it only grows."""
        old, edited = self.text, replace(self, content=Content.of(text))
        if old.strip() and text.startswith(old.rstrip()):
            return edited
        if "\n" in old and text.startswith(old[: old.index("\n") + 1]):
            return edited.with_options(kept=(), dropped=())
        return Entry(edited.content)


class _Choices(msgspec.Struct):
    version: Literal[2]
    options: Options = msgspec.field(default_factory=Options)
    goal: str = ""
    layout: str = ""
    roles: dict[str, tuple[str, ...]] = {}
    success: str | None = None


class _Version1Choice(msgspec.Struct):
    options: Options = msgspec.field(default_factory=Options)
    kind: Literal["successes", "counts", "numbers", "labels", "vectors", "pairs", None] = None
    columns: Columns = msgspec.field(default_factory=Columns)


def _from_version_1(stored: dict[str, Any]) -> _Choices:
    """Version 1 kept choices for each sheet and kind of data, with those in use first."""
    now, *_ = msgspec.convert(stored.get("choices"), list[_Version1Choice]) or [_Version1Choice()]
    roles = as_roles(now.columns, now.kind) if now.kind else {}
    return _Choices(2, now.options, roles=dict(roles), success=now.columns.success)


@dataclass(eq=False)
class Interpretation:
    """How far an entry could be read. There is a `spec` only if there is no `problem`."""

    table: DataTable | None = None
    # The model, with any names that the data bring. It is None until the goal is known.
    model: Model | None = None
    layout: TableLayout | None = None
    roles: Roles = field(default_factory=dict)
    observations: Observations | None = None
    spec: Spec | None = None
    nouns: dict[str, str] = field(default_factory=dict)
    # What will be used, as in "22 deaths in 680 and 39 in 674, by arm".
    sentence: str = ""
    problem: str = ""
    # Set where the problem is a question. Without answers, it asks for a goal or for columns.
    question: Ambiguous | None = None


def read_entry(
    entry: Entry, model: Model | None = None, *, preview: bool = False
) -> Interpretation:
    """Read an entry as far as its choices allow. `model` is one that the person has chosen.

    A `preview` is shown for the person to confirm, so it fills in all the roles that it can.
    """
    found = Interpretation()
    try:
        with np.errstate(all="ignore"):
            _read(entry, model, preview, found)
    except ValueError as error:
        found.problem = str(error)
        if isinstance(error, Ambiguous):
            found.question = Ambiguous(found.problem, error.option, error.answers)
    return found


def _read(entry: Entry, chosen: Model | None, preview: bool, found: Interpretation) -> None:
    """Fill in `found` step by step, until a step raises ValueError."""
    model = chosen
    if entry.goal in MODELS and not (chosen and chosen.id == entry.goal):
        model = MODELS[entry.goal].starter()
    found.model = model
    found.table = table = _table_of(entry, model)
    ask_about_odd_rows(table)
    spec: Spec = {"source": entry.source}
    if not usable_columns(table):
        if spec["source"] == "uploaded" or table.names or model is None:
            raise ValueError("There are no rows of data.")
        found.spec = spec | {"values": []}
        return
    if model is None and not needs_no_question(table):
        raise _what_to_learn(table)
    found.model = model = model or MODELS[usual_model(table)].starter()

    entry = replace(entry, roles=as_named_in(table, entry.roles))
    layouts = {layout.name: layout for layout in layouts_of(model)}
    layout = layouts.get(entry.layout) or layout_for(table, list(layouts.values()), entry.roles)
    roles = fill(table, layout, entry.roles, find_groups=preview or not entry.roles)
    found.layout, found.roles = layout, roles
    if missing := unfilled(layout, roles):
        labels = [r.label for r in layout.roles if missing[0].name in (r.name, r.alternative)]
        raise Ambiguous(f"Choose a column for {' or for '.join(map(quote, labels))}.")
    if not preview:
        _check_confirmed(entry, table, layout, roles)

    if layout.name == "written":
        data, found.observations = spec_of_written_model(model, table, roles)
    else:
        found.observations = observations(table, layout, roles, entry.success)
        is_open = bool(entry.goal) or (bool(model.names_are) and model == model.starter())
        model = named_for(model, table, roles, found.observations, model is chosen, is_open)
        data = data_of(model, layout, roles, found.observations)
    words = TableWords(model, table, layout, roles, found.observations)
    found.model, found.nouns, found.sentence = model, words.nouns, words.sentence(spec | data)
    found.spec = spec | data


def _what_to_learn(table: DataTable) -> Ambiguous:
    return Ambiguous(f"{QUESTION} The table has {listed(list(table.names), 6)}.")


def _check_confirmed(entry: Entry, table: DataTable, layout: TableLayout, roles: Roles) -> None:
    """Raise `Ambiguous` unless the person has chosen these roles, or there was no choice."""
    if entry.roles:
        # Another model may lack a role, such as the trials, that the data can't do without.
        is_settled = all(roles.get(role) == names for role, names in entry.roles.items() if names)
    elif entry.goal:
        is_settled = not is_in_doubt(table, layout, {}, roles)
    elif layout.name == "written" and all(names == (role,) for role, names in roles.items()):
        is_settled = True
    elif table.source.is_form:
        is_settled = {name for names in roles.values() for name in names} == set(table.names)
    else:
        is_settled = needs_no_question(table)
    if not is_settled:
        raise _what_to_learn(table)


def _table_of(entry: Entry, model: Model | None) -> DataTable:
    width = 1
    categories: tuple[str, ...] = ()
    if model:
        width = model.kind.width
        categories = tuple(name for _, name in model.kind.ticks)
    source = split(entry.content.unpacked(), entry.options, width, categories, _MOST_UNPACKED)
    options = entry.options
    if options.not_missing is None and categories:
        options = replace(options, not_missing=categories)
    return lay_out(source, options)


def with_observations(scenario: Scenario, text: str) -> Scenario:
    """The scenario with what was typed added to the end of its data."""
    model = scenario.model
    found = read_entry(Entry.of(text), model)
    if found.question and found.question.option == "decimal":
        raise ValueError("A comma can be read in two ways. Write 1.6 or 1600, with spaces between.")
    if found.question and not found.question.answers:
        raise ValueError("Give plain values here. Tables and summaries go in the sidebar.")
    if found.spec is None:
        problem = re.sub(r"^Row \d+: ", "", found.problem).replace(", or leave it out", "")
        raise ValueError(f"That can't be added: {problem}")
    if found.spec.get("groups"):
        raise ValueError("Give plain values here. Groups and summaries go in the sidebar.")
    if found.model and found.model.kind.ticks != model.kind.ticks:
        raise ValueError(f"That can't be added: the categories are {listed(model.kind.names, 12)}.")
    return with_values(scenario, {key: x for key, x in found.spec.items() if key != "source"})
