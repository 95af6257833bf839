"""The names of a model's categories or coordinates."""

from collections.abc import Sequence

import numpy as np

LONGEST_NAME = 60


def checked_names(
    given: int | Sequence[object], what: str, fewest: int, most: int
) -> tuple[str, ...]:
    """Names as given, or "0", "1" and so on for a number of them."""
    counted = isinstance(given, int | np.integer)
    if isinstance(given, str) or not (counted or hasattr(given, "__len__")):
        raise ValueError(f"Give the number of {what}, or a list of their names.")
    size = given if isinstance(given, int | np.integer) else len(given)
    if not fewest <= size <= most:
        raise ValueError(f"The model takes from {fewest} to {most} {what}, not {size}.")
    names = tuple(str(name).strip() for name in (range(size) if counted else given))  # type: ignore[union-attr]
    if len({name.casefold() for name in names}) < size or not all(names):
        raise ValueError(f"The {what} need names that differ and aren't empty.")
    if max(map(len, names)) > LONGEST_NAME:
        raise ValueError(f"A name can have at most {LONGEST_NAME} characters.")
    return names
