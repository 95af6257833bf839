"""Typed access to a scenario's JSON, which may come from anyone."""

from collections.abc import Collection
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from bayesviz.core.quantity import as_numbers

Spec = dict[str, Any]
T = TypeVar("T")

_CALLED = {
    dict: "an object",
    list: "a list",
    str: "text",
    int: "a whole number",
    bool: "true or false",
}


def take(spec: Any, key: str, kind: type[T], most: int | None = None) -> T:
    """One entry, of this type and at most this long."""
    if not isinstance(spec, dict) or key not in spec:
        raise ValueError(f"'{key}' is missing.")
    value = spec[key]
    if type(value) is not kind:
        raise ValueError(f"'{key}' must be {_CALLED[kind]}.")
    if most is not None and len(spec[key]) > most:
        raise ValueError(f"'{key}' is too long: the limit is {most:,}.")
    return value


def only(spec: Spec, keys: Collection[str]) -> None:
    """Refuse other entries: a misspelt one would be passed over, and change the answer."""
    for key in spec:
        if key not in keys:
            raise ValueError(f"There is no field '{key[:40]}' here. Use: {', '.join(keys)}.")


def numbers(spec: Any, key: str, most: int = 1000) -> Any:
    """A number, a list or a list of rows, with at most this many numbers."""
    if not isinstance(spec, dict) or key not in spec:
        raise ValueError(f"'{key}' is missing.")
    # Left to choose a type, NumPy would make every entry as wide as the longest text.
    values = spec[key] if isinstance(spec[key], np.ndarray) else np.array(spec[key], dtype=object)
    if values.size > most:
        raise ValueError(f"'{key}' is too long: the limit is {most:,} numbers.")
    kinds = set(map(type, values.ravel())) if values.dtype == object else {values.dtype.type}
    if list in kinds or values.ndim > 2:
        raise ValueError(f"'{key}' must be numbers, or rows of equal length.")
    if not all(issubclass(kind, Real) and kind is not bool for kind in kinds):
        raise ValueError(f"'{key}' must hold numbers only.")
    return as_numbers(values, f"'{key}'")[()]


def one_number(spec: Any, key: str) -> float:
    value = numbers(spec, key)
    if np.ndim(value):
        raise ValueError(f"'{key}' must be one number.")
    return float(value)


def one_of(spec: Any, key: str, options: dict[str, T]) -> T:
    name = take(spec, key, str)
    if name not in options:
        raise ValueError(f"There is no {key} '{name[:40]}'. Choose from: {', '.join(options)}.")
    return options[name]


def as_spec(values: dict[str, Any]) -> Spec:
    """Arrays as lists, ready for JSON."""
    return {name: np.asarray(value, dtype=float).tolist() for name, value in values.items()}
