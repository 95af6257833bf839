"""Reading and writing a spec: a part of a scenario as plain values, in the shape of `format`."""

from typing import Any, TypeVar

import numpy as np

from bayesviz.stats.core.quantity import as_numbers

Spec = dict[str, Any]
T = TypeVar("T")


def numbers(spec: Spec, key: str) -> Any:
    """A number, a list or a list of rows, as floats."""
    if key not in spec:
        raise ValueError(f"'{key}' is missing.")
    values = as_numbers(spec[key], f"'{key}'")
    return values if values.ndim else values[()]


def frozen(values: Any) -> Any:
    """An array that the spec and the rows made from it can share, as a class's files are large."""
    values = np.array(values)
    values.flags.writeable = False
    return values


def one_of(name: str, what: str, options: dict[str, T]) -> T:
    if name not in options:
        raise ValueError(f"There is no {what} '{name[:40]}'. Choose from: {', '.join(options)}.")
    return options[name]


def as_spec(values: dict[str, Any]) -> Spec:
    """Arrays as lists, ready for JSON."""
    return {name: np.asarray(value, dtype=float).tolist() for name, value in values.items()}
