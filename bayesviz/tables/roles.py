"""The roles that a table's columns can have, and how they are filled in.

One rule fills a role: it takes the column of its own name, or else the only column of its type.
Whatever that leaves open, the person chooses.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .column_types import NUMERIC, REPEATING, ColumnType
from .table import DataTable

# Each role's columns, by the role's name. An empty tuple says that no column has the role.
Roles = Mapping[str, tuple[str, ...]]
# What values are read as. A "row" has a number from each role but the group.
Reads = Literal["outcomes", "counts", "numbers", "labels", "categories", "row"]
MOST_GROUPS = 100

_T = ColumnType
# The types of column that suit a role, and those that it takes if there are none of these.
_SUITED: dict[str, tuple[tuple[ColumnType, ...], ...]] = {
    "numbers": ((_T.NUMBERS, _T.WHOLE), (_T.COUNTER, _T.BINARY)),
    "any numbers": (NUMERIC,),
    "counts": ((_T.WHOLE, _T.FRACTIONS), (_T.COUNTER, _T.BINARY), (_T.NUMBERS,)),
    "outcomes": ((_T.OUTCOMES, _T.BINARY, _T.FRACTIONS), (_T.TWO_LABELS,), (_T.LABELS, _T.NAMES)),
    "labels": (REPEATING, (_T.NAMES,), (_T.WHOLE, _T.COUNTER, _T.BINARY)),
}


@dataclass(frozen=True)
class Role:
    """Something that a model needs from a column. A column called `name` or `label` fills it."""

    name: str
    label: str
    holds: str = "numbers"
    required: bool = True
    # Whether it takes several columns.
    several: bool = False
    # The role that can be given in its place, as failures can in place of trials.
    alternative: str = ""
    help: str = ""


@dataclass(frozen=True)
class TableLayout:
    """One way in which a table can hold a model's data."""

    name: str
    label: str
    roles: tuple[Role, ...]
    reads: Reads
    # Whether one row may be a whole group.
    has_totals: bool = False


GROUP = Role("group", "Group", "labels", False, help="The column that says whose row it is.")
FREQUENCY = Role("frequency", "Frequency", "counts", False, help="How often each row occurred.")
_TRIALS = Role(
    "trials", "Trials", "counts", alternative="failures", help="Successes plus failures."
)
_FAILURES = Role("failures", "Failures", "counts", alternative="trials")
_EXPOSURE = Role(
    "exposure", "Exposure", required=False, help="The time, area or population behind each count."
)


def _rows(reads: Reads, *roles: Role) -> TableLayout:
    return TableLayout("rows", "Each row is one observation", (*roles, GROUP), reads)


def _several_columns(reads: Reads) -> tuple[TableLayout, ...]:
    roles = (Role("values", "Columns", reads, several=True),)
    return (
        TableLayout("columns", "Each column is a group", roles, reads),
        TableLayout("list", "All cells are one list", roles, reads),
    )


_TOTALS = (Role("values", "Successes", "counts"), _TRIALS, _FAILURES, GROUP, FREQUENCY)
_CATEGORIES = (Role("values", "Columns", "counts", several=True), GROUP)
# By the name of the kind of data.
LAYOUTS: dict[str, tuple[TableLayout, ...]] = {
    "successes": (
        _rows("outcomes", Role("values", "Outcome", "outcomes"), FREQUENCY),
        TableLayout("totals", "Each row counts successes", _TOTALS, "counts", True),
        *_several_columns("outcomes"),
    ),
    "counts": (
        _rows("counts", Role("values", "Count", "counts"), _EXPOSURE, FREQUENCY),
        *_several_columns("counts"),
    ),
    "numbers": (_rows("numbers", Role("values", "Value"), FREQUENCY), *_several_columns("numbers")),
    "labels": (
        _rows("labels", Role("values", "Category", "labels"), FREQUENCY),
        TableLayout("categories", "Each column counts a category", _CATEGORIES, "categories", True),
        *_several_columns("labels"),
    ),
    "vectors": (_rows("row", Role("values", "Measurements", several=True)),),
    "pairs": (_rows("row", Role("x", "x", "any numbers"), Role("values", "y")),),
}


def usable_columns(table: DataTable) -> list[str]:
    """The columns that could be the data. Names and row numbers only tell the rows apart."""
    types = table.types
    usable = [name for name in types if types[name] not in (_T.EMPTY, _T.ROW_NUMBERS)]
    # Names beside whole numbers may be the categories of a tally. Without a header, names may
    # say what each number is, as in "n=20, p=0.7".
    has_data = any(types[name] in (_T.NUMBERS, _T.FRACTIONS, *REPEATING) for name in usable)
    if has_data and (table.options.header or table.source.is_form):
        return [name for name in usable if types[name] != _T.NAMES]
    return usable


def _named(table: DataTable, role: Role) -> list[str]:
    return [name for name in table.names if name.casefold() in (role.name, role.label.casefold())]


def candidates(table: DataTable, role: Role, columns: Sequence[str]) -> list[str]:
    """Those of these columns whose type suits the role best."""
    tiers = _SUITED[role.holds]
    if role.several and _T.WHOLE in tiers[0]:
        tiers = ((*tiers[0], _T.BINARY), *tiers)
    for types in tiers:
        if found := [name for name in columns if table.types[name] in types]:
            return found
    # A table's only column is read, so that the message can name the cell that doesn't fit.
    usable = usable_columns(table)
    return [name for name in usable if name in columns] if len(usable) == 1 else []


def layout_for(table: DataTable, layouts: Sequence[TableLayout], chosen: Roles) -> TableLayout:
    """The first layout with the roles that were chosen or that columns are named as."""
    given = {role for role, columns in chosen.items() if columns}
    fitting = [
        layout
        for layout in layouts
        if given <= {role.name for role in layout.roles}
        and not any(chosen.get(role.name) == () for role in unfilled(layout, chosen))
    ]
    if len(chosen.get("values", ())) > 1:
        wanted = "columns" if table.unnamed.isdisjoint(chosen["values"]) else "list"
        return next((layout for layout in fitting if layout.name == wanted), layouts[0])
    for layout in fitting:
        named = [role for role in layout.roles if role.name in given or _named(table, role)]
        if sum(role.required for role in named) > 1:
            return layout
    columns = chosen.get("values") or table.names
    # Totals need a second column of numbers, such as their trials.
    may_be_totals = sum(kind in NUMERIC for kind in table.types.values()) > 1
    for layout in fitting:
        lead = layout.roles[0]
        suits = any(table.types[name] in _SUITED[lead.holds][0] for name in columns)
        if suits and not lead.several and (may_be_totals or not layout.has_totals):
            return layout
    return (fitting or layouts)[0]


def fill(table: DataTable, layout: TableLayout, chosen: Roles, find_groups: bool = False) -> Roles:
    """Each role's columns: as chosen, by name, or by type. An open role is missing."""
    own = {role.name: role for role in layout.roles}
    roles = {
        name: tuple(columns)
        for name, columns in chosen.items()
        if name in own and (len(columns) < 2 or own[name].several)
    }

    def free() -> list[str]:
        taken = {column for columns in roles.values() for column in columns}
        return [name for name in table.names if name not in taken]

    def is_open(role: Role) -> bool:
        return role.name not in roles and not roles.get(role.alternative)

    for role in layout.roles:
        named = [name for name in _named(table, role) if name in free()][:1]
        rest = [name for name in free() if name not in named]
        # An optional role never takes the last column that a required one could have.
        needy = [other for other in layout.roles if other.required and is_open(other)]
        is_spare = role.required or all(candidates(table, other, rest) for other in needy)
        if named and is_open(role) and is_spare and (role != GROUP or _can_group(table, *named)):
            roles[role.name] = tuple(named)
    # Filling one role may leave a single column for another, so this goes round twice.
    for role in 2 * layout.roles:
        if role.required and not role.alternative and is_open(role):
            found = candidates(table, role, free())
            if len(found) == 1 or (found and role.several):
                roles[role.name] = tuple(found)
    if unfilled(layout, roles):
        return roles
    if find_groups and GROUP in layout.roles and is_open(GROUP):
        has_fractions = _T.FRACTIONS in table.types.values()
        are_totals = layout.has_totals or roles.get("exposure") or has_fractions
        types = (*REPEATING, _T.NAMES) if are_totals else REPEATING
        found = [name for name in free() if table.types[name] in types and _can_group(table, name)]
        if len(found) == 1:
            roles["group"] = tuple(found)
    if FREQUENCY in layout.roles and is_open(FREQUENCY) and layout.reads in ("outcomes", "labels"):
        found = candidates(table, FREQUENCY, free())
        if len(found) == 1 and _is_cross_table(table, roles, found[0]):
            roles["frequency"] = tuple(found)
    return roles


def unfilled(layout: TableLayout, roles: Roles) -> list[Role]:
    """The required roles that have no column yet."""
    required = [role for role in layout.roles if role.required]
    return [
        role for role in required if not roles.get(role.name) and not roles.get(role.alternative)
    ]


def _can_group(table: DataTable, name: str) -> bool:
    """A column with gaps is never taken unasked, as its rows without a group would be lost."""
    cells = table.filled(name)
    are_few = cells.count_distinct() <= MOST_GROUPS
    return table.source.is_form or (are_few and len(cells) == len(table.left_out.data()))


def _is_cross_table(table: DataTable, roles: Roles, counts: str) -> bool:
    """Whether each combination of the labels has one row, so that whole numbers count it."""
    if table.types[counts] not in (_T.WHOLE, _T.BINARY):
        return False
    data = table.left_out.data()
    names = [name for name in table.names if table.types[name] in REPEATING]
    names += [*roles["values"], *roles.get("group", ())]
    codes = np.column_stack([table.cells(name)[data].codes for name in names])
    return len(np.unique(codes, axis=0)) == len(data)
