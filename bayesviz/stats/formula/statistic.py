"""A statistic of a data set, written in the formula language: mean(y) / sd(y)."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from bayesviz.stats.formula.expressions import (
    FUNCTIONS,
    Call,
    Expression,
    Function,
    Variable,
    evaluate,
    names_in,
    parts_of,
)
from bayesviz.stats.formula.parser import FormulaError, parse_expression
from bayesviz.stats.numerics import Array, floats, quiet

LONGEST_STATISTIC, MOST_PARTS = 200, 40


def _over_rows(summarise: Callable[..., Any]) -> Function:
    return Function(partial(summarise, axis=-1, keepdims=True), ("y",))


def _variance(y: Array) -> Array:
    squares = (y - y.mean(axis=-1, keepdims=True)) ** 2
    return squares.sum(axis=-1, keepdims=True) / np.float64(y.shape[-1] - 1)


def _quantile(y: Array, p: Array) -> Array:
    if np.ndim(p) or not 0 <= p <= 1:
        raise FormulaError("A quantile needs a probability from 0 to 1, as in quantile(y, 0.9).")
    return np.quantile(y, p, axis=-1, keepdims=True)


def _correlation(x: Array, y: Array) -> Array:
    x, y = (values - values.mean(axis=-1, keepdims=True) for values in (x, y))
    xy, xx, yy = (product.sum(axis=-1, keepdims=True) for product in (x * y, x * x, y * y))
    return xy / np.sqrt(xx * yy)


# Each keeps the rows' axis, so that a summary can be mixed with rows: mean(y > median(y)).
SUMMARIES = {
    "mean": _over_rows(np.mean),
    "median": _over_rows(np.median),
    "sd": Function(lambda y: np.sqrt(_variance(y)), ("y",)),
    "var": Function(_variance, ("y",)),
    "min": _over_rows(np.min),
    "max": _over_rows(np.max),
    "sum": _over_rows(np.sum),
    "count": Function(lambda y: np.full((*y.shape[:-1], 1), float(y.shape[-1])), ("y",)),
    "quantile": Function(_quantile, ("y", "p")),
    "cor": Function(_correlation, ("x", "y")),
}
_FUNCTIONS = SUMMARIES | FUNCTIONS


class WrittenStatistic:
    """One number for each data set. Text that isn't such a statistic raises FormulaError."""

    def __init__(self, text: str, columns: Sequence[str] = ("y",)) -> None:
        if len(text) > LONGEST_STATISTIC:
            raise FormulaError(f"A statistic can have at most {LONGEST_STATISTIC} characters.")
        self.text, self.expression = text.strip(), parse_expression(text, _FUNCTIONS)
        if len(list(parts_of(self.expression))) > MOST_PARTS:
            raise FormulaError(f"A statistic can have at most {MOST_PARTS} terms and operations.")
        names, example = names_in(self.expression), f"mean({columns[0]})"
        for name in names:
            if name not in columns:
                raise FormulaError(f"There is no column “{name}”. Use: {', '.join(columns)}.")
        if not names or _is_by_row(self.expression):
            raise FormulaError(
                f"A statistic must reduce the data to one number, as {example} does. "
                f"The summaries are: {', '.join(SUMMARIES)}."
            )

    @quiet
    def __call__(self, columns: Mapping[str, Any]) -> Array:
        """Rows lie along each column's last axis. Earlier axes hold a batch of data sets."""
        values = {name: floats(column) for name, column in columns.items()}
        return evaluate(self.expression, values, _FUNCTIONS)[..., 0][()]


def _is_by_row(expression: Expression) -> bool:
    """Whether it has a value for each row. A summary of something that has not is a mistake."""
    if not isinstance(expression, Call):
        return isinstance(expression, Variable)
    by_row = [_is_by_row(part) for part in expression.arguments]
    if expression.name not in SUMMARIES:
        return any(by_row)
    wanted = SUMMARIES[expression.name].arguments
    if by_row != [name != "p" for name in wanted]:
        raise FormulaError(
            f"{expression.name} summarises a column, as in {expression.name}({', '.join(wanted)})."
        )
    return False
