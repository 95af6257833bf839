"""`pick`: a table's columns as observations, for a program that has no screen to choose on."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, permutations, product

import numpy as np

from .column_types import NUMERIC, ColumnType
from .observations import Observations, observations
from .records import Ambiguous, Answer, Columns, joined, listed, quote
from .roles import LAYOUTS, Roles, TableLayout, fill, layout_for, unfilled, usable_columns
from .table import DataTable

_FILL_IN = Columns()
_MOST_ANSWERS, _MOST_COLUMNS = 12, 8
# The role that `Columns.size` has, for each kind of data that has sizes.
_SIZE_ROLES = {"successes": "trials", "counts": "exposure", "labels": "frequency"}


@np.errstate(all="ignore")
def pick(
    table: DataTable, kind: str, columns: Columns = _FILL_IN, *, width: int = 1
) -> Observations:
    """The observations in these columns. Raises `Ambiguous` where others could be meant."""
    if not usable_columns(table):
        shape = {"vectors": (0, width), "pairs": (0, 2)}.get(kind, (0,))
        return Observations(np.empty(shape), None, np.empty(0, int), table.left_out)
    chosen = as_named_in(table, as_roles(columns, kind))
    layout = layout_for(table, LAYOUTS[kind], chosen)
    roles = fill(table, layout, chosen)
    values = roles.get("values", ())
    has_other_width = layout.reads == "row" and "x" not in roles and len(values) != width
    if unfilled(layout, roles) or is_in_doubt(table, layout, chosen, roles) or has_other_width:
        answers = list(islice(_answers(table, kind, columns, width), _MOST_ANSWERS))
        if columns.values is None or answers:
            raise Ambiguous(f"Choose among {listed(usable_columns(table))}.", "", answers)
        raise ValueError(f"This kind of data can't be read from {listed(columns.values)} alone.")
    return observations(table, layout, roles, columns.success)


def as_named_in(table: DataTable, chosen: Roles) -> Roles:
    """The chosen columns, spelt as the table spells them. One that it lacks is refused."""
    spelling = {name.casefold(): name for name in table.names} | {n: n for n in table.names}

    def spelt(name: str) -> str:
        if found := spelling.get(name) or spelling.get(name.casefold()):
            return found
        raise ValueError(
            f"There is no column named {quote(name)} among {listed([*table.names], 9)}."
        )

    return {role: tuple(map(spelt, names)) for role, names in chosen.items()}


def is_in_doubt(table: DataTable, layout: TableLayout, chosen: Roles, roles: Roles) -> bool:
    """Whether a column of numbers is left over that could be the values, or their sizes."""
    if layout.reads == "outcomes" and "frequency" in roles and not (chosen or table.source.is_form):
        # "made 14, attempts 20" counts no failures.
        return table.types[roles["values"][0]] == ColumnType.NAMES
    used = {name for names in roles.values() for name in names}
    if not any(table.types[name] in NUMERIC for name in set(usable_columns(table)) - used):
        return False
    if "values" not in chosen:
        return "values" in roles and "trials" not in roles
    are_counts = (
        layout.reads in ("counts", "outcomes") and table.types[roles["values"][0]] in NUMERIC
    )
    return are_counts and {"trials", "failures", "exposure"}.isdisjoint([*roles, *chosen])


def as_roles(columns: Columns, kind: str) -> Roles:
    """The roles that these columns have in this kind of data."""
    named = {"frequency": columns.frequency, "failures": columns.failures, "group": columns.group}
    if columns.size is not None and kind in _SIZE_ROLES:
        named[_SIZE_ROLES[kind]] = columns.size or named.get(_SIZE_ROLES[kind], "")
    roles = {role: (name,) if name else () for role, name in named.items() if name is not None}
    if columns.values and "x" in (role.name for role in LAYOUTS[kind][0].roles):
        return roles | {"x": columns.values[:1], "values": columns.values[1:]}
    return roles | ({"values": columns.values} if columns.values else {})


def _answers(table: DataTable, kind: str, given: Columns, width: int) -> Iterator[Answer]:
    """The choices of columns that can be read, in the table's order."""
    for columns in _choices(table, kind, given, width):
        chosen = as_named_in(table, as_roles(columns, kind))
        roles = {role: names for role, names in chosen.items() if names}
        layout = layout_for(table, LAYOUTS[kind], chosen)
        if unfilled(layout, roles) or roles.keys() - {role.name for role in layout.roles}:
            continue
        with suppress(ValueError):
            found = observations(table, layout, roles, columns.success)
            sizes = 1 if found.sizes is None else found.sizes
            if layout not in LAYOUTS["successes"] or np.all(found.values <= sizes):
                label = joined([f"{role} from {listed(names)}" for role, names in roles.items()])
                yield Answer(label, columns=columns)


def _choices(table: DataTable, kind: str, given: Columns, width: int) -> Iterator[Columns]:
    usable, first = usable_columns(table)[:_MOST_COLUMNS], LAYOUTS[kind][0]
    if first.reads == "row":
        size = width if first.roles[0].several else 2
        yield from (replace(given, values=names) for names in permutations(usable, size))
        return
    leads = given.values or usable
    alone = replace(given, size=given.size or "", frequency=given.frequency or "")
    yield from (replace(alone, values=(name,)) for name in leads)
    fields = ("size", "failures", "frequency") if kind in _SIZE_ROLES else ("frequency",)
    for field, lead, other in product(fields, leads, usable):
        yield replace(alone, values=(lead,), **{field: other})
    yield replace(alone, values=tuple(leads))
