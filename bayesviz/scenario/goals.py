"""The answers to "What do you want to learn?", and the columns that each model can take."""

from typing import NamedTuple

import numpy as np

from bayesviz.stats.models import Model, NormalMean
from bayesviz.tables import DataTable
from bayesviz.tables.column_types import ColumnType
from bayesviz.tables.numerals import starts_like_a_number
from bayesviz.tables.roles import GROUP, LAYOUTS, Role, TableLayout, usable_columns

QUESTION = "What do you want to learn?"
# Whole numbers whose mean is above this are more often rounded measurements than counts.
SMALL_COUNT = 15
_TIMES = ("second", "minute", "hour", "day", "week", "month", "year")


class Goal(NamedTuple):
    """An answer: the id of its model, and the name of its layout if it has only one."""

    label: str
    model: str
    layout: str = ""


GOALS = (
    Goal("A proportion", "binomial"),
    Goal("A rate", "poisson"),
    Goal("A mean", "normal"),
    Goal("Categories", "multinomial"),
    Goal("A line", "regression"),
    Goal("Estimates with standard errors", "normal-mean", "estimates"),
)

ESTIMATES = TableLayout(
    "estimates",
    "Each row is an estimate",
    (Role("estimate", "Estimate"), Role("se", "Standard error"), GROUP),
    "row",
    has_totals=True,
)
# The roles of the numbers that summarise a group, by the name that a model gives each.
_STATISTICS = {
    "n": (Role("n", "Size, n", "counts"),),
    "mean": (Role("mean", "Mean"),),
    "sd": (
        Role("sd", "SD", alternative="variance"),
        Role("variance", "Variance", alternative="sd"),
    ),
    "failures": (Role("failures", "Failures", "counts"),),
}


def layouts_of(model: Model) -> tuple[TableLayout, ...]:
    """The ways in which a table can hold this model's data."""
    if columns := getattr(model, "data_columns", ()):
        roles = tuple(Role(name, name, "any numbers") for name in columns)
        return (TableLayout("written", "Each row is one observation", roles, "row"),)
    layouts = LAYOUTS[model.kind.name]
    fields = [field.name for field in model.summary_fields(np.array(model.default_point))]
    if not model.kind.shape and _STATISTICS.keys() >= set(fields):
        roles = (*(role for name in fields for role in _STATISTICS[name]), GROUP)
        layouts += (TableLayout("summaries", "Each row summarises a group", roles, "row", True),)
    return (*layouts, ESTIMATES) if isinstance(model, NormalMean) else layouts


def needs_no_question(table: DataTable) -> bool:
    """Whether it is a typed form or has one usable column, so that there is nothing to choose."""
    types = [table.types[name] for name in usable_columns(table)]
    # Names are data only if they are all that was given.
    has_only_names = types == [ColumnType.NAMES] and len(table.names) > 1
    return table.source.is_form or (len(types) == 1 and not has_only_names)


def usual_model(table: DataTable) -> str:
    """The id of the model for a table that needs no question, from its form or its type."""
    if table.source.is_form:
        names = {name.casefold() for name in table.names}
        by_name = {
            "mean": "normal",
            "se": "normal-mean",
            "failures": "geometric",
            "x": "regression",
        }
        for name, model in by_name.items():
            if name in names:
                return model
        if "category" in names:
            return "binomial" if len(table.labels("category", 3)) <= 2 else "multinomial"
        if "values" not in names:
            return "multivariate-normal" if "Column 1" in table.names else "normal"
    column = "values" if table.source.is_form else usable_columns(table)[0]
    kind, cells = table.types[column], table.filled(column)
    if kind == ColumnType.FRACTIONS:
        is_time = table.source.words.get("size", "").removesuffix("s") in _TIMES
        return "poisson" if is_time or cells.matching(r"/.*[.,]\d\d?$").any() else "binomial"
    if kind in (ColumnType.WHOLE, ColumnType.COUNTER):
        is_small = np.nanmean(cells.numbers(table.decimal)) <= SMALL_COUNT
        return "poisson" if is_small else "normal"
    if kind in (ColumnType.BINARY, ColumnType.OUTCOMES):
        return "binomial"
    labels = table.labels(column, 20)
    # "12 kg" was meant as a number, and must be reported as one that can't be read.
    if kind == ColumnType.NUMBERS or 2 * sum(map(starts_like_a_number, labels)) > len(labels):
        return "normal"
    return "binomial" if len(labels) <= 2 else "multinomial"
