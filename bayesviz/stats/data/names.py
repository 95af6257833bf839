"""The names of a model's categories or coordinates, and the labels that refer to them."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from numbers import Real
from typing import Any

import numpy as np
import numpy.typing as npt

from bayesviz.stats.core.quantity import Domain, missing_as_nan
from bayesviz.stats.core.summary import RowError, column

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


def label_indices(labels: Any, names: Sequence[str]) -> npt.NDArray[np.intp]:
    """Each label's category. A number is a position, unless the categories are numbered."""
    labels = _listed(labels)
    kinds, folded = set(map(type, labels)), {name.casefold() for name in names}
    truths = kinds <= {bool, np.bool_}
    by_name = folded & {"true", "false"} if truths else set()
    numbered = any(_value(name) is not None for name in names)
    if (truths or all(issubclass(kind, Real) for kind in kinds)) and not (numbered or by_name):
        positions = Domain(0, len(names) - 1, whole=True)
        return column(labels, positions, "a category's index").astype(np.intp)
    # Each distinct label is looked up once, in the order of its first row.
    texts = list(map(str, labels))
    written = any(issubclass(kind, str) for kind in kinds)
    found = {text: _matches(text, names, written) for text in dict.fromkeys(texts)}
    for text, matches in found.items():
        if len(matches) != 1:
            listed = ", ".join(names[i] for i in matches or range(len(names)))
            problem = "could be any of" if matches else "isn't one of"
            raise RowError(texts.index(text), f"'{text[:40]}' {problem} the categories ({listed})")
    return np.array([found[text][0] for text in texts], dtype=np.intp)


def _listed(labels: Any) -> list[Any]:
    """The labels as objects, since an array of text pads each to the longest."""
    table = np.atleast_1d(np.asarray(missing_as_nan(labels), dtype=object))
    listed = table.ravel().tolist()
    nested = any(issubclass(kind, list | tuple | np.ndarray) for kind in set(map(type, listed)))
    if nested or table.shape[1:] not in ((), (1,)):
        raise ValueError("Give one label for each observation, or use counts=.")
    return listed


def _matches(label: str, names: Sequence[str], written: bool) -> list[int]:
    """The category with this name, or else those equal to it as numbers, as 2.0 is to 2.

    A label that wasn't `written` as text has lost the difference between 1.1 and 1.10.
    """
    key, value = label.strip().casefold(), _value(label)
    named = [i for i, name in enumerate(names) if name.casefold() == key]
    if value is None or (named and written):
        return named
    return [i for i, name in enumerate(names) if _value(name) == value]


def _value(label: str) -> Decimal | None:
    try:
        value = Decimal(label)
    except InvalidOperation:
        return None
    return value if value.is_finite() else None
