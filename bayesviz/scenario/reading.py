"""Typed access to a scenario's JSON, which may come from anyone."""

from typing import Any, TypeVar

import numpy as np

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


def numbers(spec: Any, key: str, most: int = 1000) -> Any:
    """A number, or nested lists of at most this many numbers."""
    if not isinstance(spec, dict) or key not in spec:
        raise ValueError(f"'{key}' is missing.")
    try:
        values = np.asarray(spec[key])
    except ValueError:
        raise ValueError(f"'{key}' must have rows of equal length.") from None
    if values.dtype.kind not in "iuf":
        raise ValueError(f"'{key}' must hold numbers only.")
    if values.size > most:
        raise ValueError(f"'{key}' is too long: the limit is {most:,} numbers.")
    return values.astype(float)[()]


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
