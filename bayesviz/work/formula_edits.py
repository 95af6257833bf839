"""Choosing "Write your own", and editing the formula. Each gives a new document."""

from dataclasses import replace

import numpy as np

from bayesviz.scenario import Scenario, written
from bayesviz.scenario.data import NO_DATA
from bayesviz.scenario.entry import Entry, read_entry
from bayesviz.scenario.reading import Spec
from bayesviz.stats.data.columns import MissingColumnError
from bayesviz.stats.models import Model, WrittenModel
from bayesviz.stats.models.as_formula import NoFormulaError
from bayesviz.tables import listed
from bayesviz.tables.roles import Roles
from bayesviz.text.numbers import sentences
from bayesviz.work.document import Document

# What a built-in model's formula calls each of its roles in a table.
_COLUMN_OF_ROLE = {"values": "y", "trials": "n", "exposure": "t", "x": "x"}


def as_written(document: Document) -> tuple[Document, str]:
    """The model as its formula, and a sentence on whatever couldn't come along."""
    old, table = document.scenario, document.table_in_use
    try:
        scenario, lost = written.as_written(old)
        remark = sentences(
            lost and f"A formula can't state these priors, so they were left out: {listed(lost)}.",
            old.groups and "A formula has no groups, so it has the rows that were in view.",
        )
    except NoFormulaError as error:
        scenario = Scenario.for_own_data(WrittenModel.starter(), NO_DATA)
        scenario, remark = replace(scenario, own_data=old.own_data), f"{error} This is a new one."
    pending = document.pending
    if table and scenario.data.empty:
        pending, table = pending or table, None
    changed = replace(
        document,
        scenario=scenario,
        controls={},
        table=table and _with_same_columns(table, old.model, scenario),
        pending=pending and _for_formula(pending, {}),
        awaiting=pending.source if pending else "",
        model_guessed=False,
    )
    return changed, remark and f"{remark} Undo brings back what you had."


def _for_formula(entry: Entry, roles: Roles) -> Entry:
    return replace(entry, goal=WrittenModel.id, layout="", roles=roles, success=None)


def _with_same_columns(table: Entry, model: Model, scenario: Scenario) -> Entry:
    """The table, with its columns in the formula's roles if they give the same numbers there."""
    roles = read_entry(table, model).roles
    renamed = {name: roles[role] for role, name in _COLUMN_OF_ROLE.items() if roles.get(role)}
    entry = _for_formula(table, renamed)
    spec = read_entry(entry, scenario.model).spec
    is_same = spec and np.array_equal(spec["values"], scenario.data_spec["values"])
    return entry if is_same else _for_formula(table, {})


def with_formula(document: Document, text: str, without_data: bool = False) -> Document:
    """The edited formula, with its columns found by name in the data or in their table.

    A column that neither has raises MissingColumnError, as it is most often a forgotten prior.
    `without_data` takes the formula all the same, and leaves the table waiting for its roles.
    """
    model, old = WrittenModel(text), document.scenario

    def keeping_roles(entry: Entry | None) -> Entry | None:
        if entry is None:
            return None
        roles = {role: names for role, names in entry.roles.items() if role in model.data_columns}
        return _for_formula(entry, roles)

    def edited(data: Spec | None = None) -> Document:
        return document.with_scenario(written.with_formula(old, text, data))

    table, pending = keeping_roles(document.table_in_use), keeping_roles(document.pending)
    if pending and (spec := _read_by_name(pending, model)):
        return _with_table(edited(spec), pending)
    try:
        return replace(edited(), table=table or document.table, pending=pending)
    except MissingColumnError:
        if table and (spec := _read_by_name(table, model)):
            return _with_table(edited(spec), table)
        if not (without_data or pending):
            raise
    waiting = pending or table
    awaiting = waiting.source if waiting else ""
    return replace(edited(NO_DATA), table=None, pending=waiting, awaiting=awaiting)


def _read_by_name(entry: Entry, model: Model) -> Spec | None:
    """The entry's data, if each column was chosen by the person or has the formula's name."""
    found = read_entry(entry, model)
    is_named = all(names in (entry.roles.get(role), (role,)) for role, names in found.roles.items())
    return found.spec if is_named else None


def _with_table(document: Document, table: Entry) -> Document:
    scenario = document.scenario
    own_data = "uploaded" if scenario.from_upload else table.source
    scenario = replace(scenario, own_data=own_data, example=None)
    return replace(document, scenario=scenario, table=table, pending=None, awaiting="")
