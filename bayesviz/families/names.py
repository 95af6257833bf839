"""The names of a model's categories or coordinates, and the labels that refer to them."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from bayesviz.core.quantity import Domain
from bayesviz.core.summary import RowError, column
from bayesviz.numerics import Floats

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


def label_indices(labels: Any, names: Sequence[str]) -> Floats:
    """Each label's category. A number is a position, unless the categories are numbered."""
    one_each = ValueError("Give one label for each observation, or use counts=.")
    try:
        labels = np.atleast_1d(np.asarray(labels))
    except ValueError:
        raise one_each from None
    if labels.shape[1:] not in ((), (1,)):
        raise one_each
    labels = labels.ravel()
    if labels.dtype == object:
        # A pandas column of numbers can hold them as objects.
        labels = np.array([x if isinstance(x, Real) else str(x) for x in labels])
    known = {_label_key(name): i for i, name in enumerate(names)}
    if labels.dtype.kind in "iufb" and not any(isinstance(key, float) for key in known):
        positions = Domain(0, len(known) - 1, whole=True)
        return column(labels, positions, "a category's index").astype(int)
    seen, first, place = np.unique(labels.astype(str), return_index=True, return_inverse=True)
    found = np.array([known.get(_label_key(label), -1) for label in seen], dtype=int)
    for row in np.sort(first[found < 0])[:1]:
        label, listed = str(labels[row])[:40], ", ".join(names)
        raise RowError(row, f"'{label}' isn't one of the categories ({listed})")
    return found[place]


def _label_key(label: str) -> str | float:
    try:
        return float(label) if any(c.isdigit() for c in label) else label.strip().casefold()
    except ValueError:
        return label.strip().casefold()
