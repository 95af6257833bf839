"""A table's observations as a scenario's data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import RandomState

from bayesviz.scenario.format import LONGEST_GROUP_NAME, MOST_GROUPS
from bayesviz.scenario.groups import build_groups
from bayesviz.scenario.reading import Spec, frozen
from bayesviz.scenario.scenario import build_model
from bayesviz.stats.core.summary import RowError
from bayesviz.stats.models import Model
from bayesviz.tables import DataTable, Observations, shorten
from bayesviz.tables.numerals import is_censored
from bayesviz.tables.observations import complete_rows, read_numbers
from bayesviz.tables.roles import Roles, TableLayout


def named_for(
    model: Model, table: DataTable, roles: Roles, found: Observations, keep: bool, is_open: bool
) -> Model:
    """The model with the data's labels as its categories, or their columns as its coordinates.

    With `keep`, its own categories stay if they hold every label. They also stay if they hold
    some, so that the others are reported as slips, unless the model `is_open` to new ones.
    """
    if not model.names_are:
        return model
    own = {name.casefold() for name in model.kind.names}
    if found.labels:
        names = list(found.labels)
        known = [name.casefold() in own for name in names]
        # A slip can make "dark red" read as "dark" and "rde".
        pieces = {piece for name in own for piece in name.split()}
        are_related = any(known) or len(names) == 1 or names[0].casefold() in pieces
        if keep and (all(known) or (are_related and not is_open)):
            return model
        if all(name.isdecimal() for name in names):
            names.sort(key=int)
    else:
        names = list(roles["values"])
        if len(names) == len(own) and (table.source.is_form or table.unnamed.issuperset(names)):
            return model
    return build_model({"id": model.id, "constants": {"names": names}})


def data_of(model: Model, layout: TableLayout, roles: Roles, found: Observations) -> Spec:
    """The data for a scenario. A value that the model can't take is refused with its row."""
    if "values" not in roles:
        return _summaries(model, layout, roles, found)
    if found.sizes is not None and not model.kind.size_keyword:
        raise ValueError("This model takes single observations, with no trials or exposure.")
    try:
        values = model.kind.as_numbers(found.values)
        model.kind.from_numbers(values, found.sizes)
    except RowError as error:
        raise ValueError(f"Row {found.rows[error.row]}: {error.problem}.") from None
    by_row, others = {"values": frozen(values)}, Spec()
    if found.sizes is not None:
        by_row["sizes"] = found.sizes
    if found.groups is not None:
        members, labels = pd.factorize(found.groups)
        if len(labels) > 1:
            others["groups"] = _group_names(labels.tolist())
            by_row["members"] = members.astype(np.uint8)
    if found.repeated:
        # A frequency table lists its values sorted, which is no order that they came in.
        order = RandomState(0).permutation(len(found.values))
        by_row = {key: column[order] for key, column in by_row.items()}
        others["made_up"] = True
    return by_row | others


def _summaries(model: Model, layout: TableLayout, roles: Roles, found: Observations) -> Spec:
    keys = [role.name for role in layout.roles if role.required and roles.get(role.name)]
    labels = [f"Group {at}" for at in range(1, len(found.rows) + 1)]
    names = _group_names(labels if found.groups is None else found.groups.tolist())
    summaries = [dict(zip(keys, row, strict=True)) for row in found.values.tolist()]
    for row, name, summary in zip(found.rows, names, summaries, strict=True):
        if "variance" in summary:
            if summary["variance"] < 0:
                raise ValueError(f"Row {row}: a variance can't be negative.")
            summary["sd"] = summary.pop("variance") ** 0.5
        try:
            build_groups(model, {"groups": [name], "summaries": [summary]})
        except ValueError as error:
            raise ValueError(f"Row {row}. {error}") from None
    return {"groups": names, "summaries": summaries}


def _group_names(labels: Sequence[str]) -> list[str]:
    """The labels as names that a scenario can hold: short, printable and all different."""
    if len(labels) > MOST_GROUPS:
        raise ValueError(f"There are {len(labels):,} groups, and the limit is {MOST_GROUPS}.")
    names: list[str] = []
    for label in labels:
        text = "".join(letter if letter.isprintable() else " " for letter in label[:200])
        name = stem = shorten(text, LONGEST_GROUP_NAME - 6) or "Group"
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem} ({copy})"
        names.append(name)
    return names


def spec_of_written_model(model: Any, table: DataTable, roles: Roles) -> tuple[Spec, Observations]:
    """The data for a model that names its own columns. The first may be censored, as <3 is."""
    names = [roles[role][0] for role in model.data_columns]
    left_out = complete_rows(table, names)
    places = left_out.data()
    rows, columns = table.grid.numbers[places], {}
    for role, name in zip(model.data_columns, names, strict=True):
        cells = table.cells(name)[places]
        is_bound = cells.matching("^[<>≤≥]") & (role == model.data_columns[0])
        column = np.empty(len(rows), dtype=object)
        column[~is_bound] = read_numbers(table, cells[~is_bound], rows[~is_bound])
        column[is_bound] = [
            text.replace(",", ".") if table.decimal == "," and is_censored(text) else text
            for text in cells[is_bound].tolist()
        ]
        columns[role] = column.tolist()
    try:
        spec = model.data_spec_of(columns)
    except RowError as error:
        raise ValueError(f"Row {rows[error.row]}: {error.problem}.") from None
    return spec, Observations(np.asarray(spec["values"]), None, rows, left_out)
