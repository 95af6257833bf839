"""An arithmetic expression as a tree, and its value for arrays of numbers."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
from scipy import special

from bayesviz.stats.numerics import Numbers, floats


@dataclass(frozen=True)
class Constant:
    # An array, in a batch of priors.
    value: Numbers
    # Where it stands in its line, so that a slider can rewrite it.
    span: tuple[int, int] = field(default=(0, 0), compare=False)


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Call:
    """A function or an operator, applied to its arguments."""

    name: str
    arguments: tuple["Expression", ...]


Expression: TypeAlias = Constant | Variable | Call


@dataclass(frozen=True)
class Function:
    compute: Callable[..., Any]
    # What a message calls its arguments.
    arguments: tuple[str, ...] = ("x",)


def _comparison(holds: np.ufunc) -> Function:
    """It gives 1 or 0, and stays undefined where either side is."""

    def compute(left: Numbers, right: Numbers) -> Numbers:
        return np.where(np.isnan(left) | np.isnan(right), np.nan, holds(left, right))

    return Function(compute)


def _where(condition: Numbers, if_true: Numbers, if_false: Numbers) -> Numbers:
    chosen = np.where(condition != 0, if_true, if_false)
    undefined = np.isnan(condition)
    return np.where(undefined, np.nan, chosen) if undefined.any() else chosen


COMPARISONS = {
    "<": _comparison(np.less),
    "<=": _comparison(np.less_equal),
    ">": _comparison(np.greater),
    ">=": _comparison(np.greater_equal),
    "==": _comparison(np.equal),
    "!=": _comparison(np.not_equal),
}
NEGATIVE = "(-)"
OPERATORS = COMPARISONS | {
    "+": Function(np.add),
    "-": Function(np.subtract),
    "*": Function(np.multiply),
    "/": Function(np.divide),
    "^": Function(np.power),
    NEGATIVE: Function(np.negative),
}
FUNCTIONS = {
    "exp": Function(np.exp),
    "log": Function(np.log),
    "sqrt": Function(np.sqrt),
    "abs": Function(np.abs),
    "logistic": Function(special.expit),
    "logit": Function(special.logit),
    "Phi": Function(special.ndtr),
    "floor": Function(np.floor),
    "sin": Function(np.sin),
    "cos": Function(np.cos),
    "where": Function(_where, ("condition", "if true", "if false")),
}


def evaluate(
    expression: Expression,
    values: Mapping[str, Numbers],
    functions: Mapping[str, Function] = FUNCTIONS,
) -> Any:
    """The value, which is nan where it is undefined. The arrays in `values` broadcast."""
    if isinstance(expression, Constant):
        return floats(expression.value)
    if isinstance(expression, Variable):
        return values[expression.name]
    function = OPERATORS.get(expression.name) or functions[expression.name]
    return function.compute(*(evaluate(part, values, functions) for part in expression.arguments))


def parts_of(*expressions: Expression) -> Iterator[Expression]:
    """Every part of these expressions. Numbers and names come in the order of the text."""
    for expression in expressions:
        yield expression
        if isinstance(expression, Call):
            yield from parts_of(*expression.arguments)


def names_in(*expressions: Expression) -> list[str]:
    names = (part.name for part in parts_of(*expressions) if isinstance(part, Variable))
    return list(dict.fromkeys(names))


def constants_in(*expressions: Expression) -> list[Constant]:
    return [part for part in parts_of(*expressions) if isinstance(part, Constant)]


def with_constants(expression: Expression, values: Iterator[Numbers]) -> Expression:
    """The same expression, with the next of these values in place of each number."""
    if isinstance(expression, Constant):
        return replace(expression, value=next(values))
    if isinstance(expression, Variable):
        return expression
    arguments = tuple(with_constants(part, values) for part in expression.arguments)
    return Call(expression.name, arguments)


def is_whole(expression: Expression, whole_names: set[str]) -> bool:
    """Whether it is sure to be a whole number when these names are."""
    if isinstance(expression, Constant):
        return float(expression.value).is_integer()
    if isinstance(expression, Variable):
        return expression.name in whole_names
    if expression.name in COMPARISONS or expression.name == "floor":
        return True
    if expression.name == "where":
        return all(is_whole(part, whole_names) for part in expression.arguments[1:])
    if expression.name in ("+", "-", "*", NEGATIVE, "abs"):
        return all(is_whole(part, whole_names) for part in expression.arguments)
    return False
