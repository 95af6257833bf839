"""Which columns a model most likely wants."""

from dataclasses import dataclass

import pandas as pd

from . import words
from .numerals import is_numeric
from .records import Columns, Kind
from .words import fold, is_missing, is_named, known_pair

_SAMPLE_ROWS = 500
_VALUE_NAMES = {
    "successes": words.SUCCESS_NAMES,
    "counts": words.COUNT_NAMES | words.VALUE_NAMES,
    "numbers": words.VALUE_NAMES,
    "labels": words.LABEL_NAMES,
    "vectors": frozenset[str](),
}


def as_text(column: pd.Series) -> list[str]:
    if pd.api.types.is_numeric_dtype(column):
        return [
            "" if value != value else str(value).removesuffix(".0") for value in column.tolist()
        ]
    return column.fillna("").tolist()


@dataclass(frozen=True)
class _Profile:
    name: str
    is_empty: bool
    is_numbers: bool
    has_digits: bool
    is_whole: bool
    is_counter: bool
    is_id: bool
    is_outcomes: bool
    labels: int
    repeats: bool


def _profile(name: str, column: pd.Series) -> _Profile:
    cells = [cell for cell in as_text(column.dropna()[:_SAMPLE_ROWS]) if not is_missing(cell)]
    labels = set(map(fold, cells))
    numbers = list(filter(is_numeric, cells))
    is_counter = (
        pd.api.types.is_numeric_dtype(column)
        and len(cells) > 2
        and bool((column.dropna().diff().iloc[1:] == 1).all())
        and (column.min() in (0, 1) or column.min() > 1000 or len(cells) > 4)
    )
    return _Profile(
        name,
        is_empty=not cells,
        is_numbers=2 * len(numbers) >= max(len(cells), 1),
        has_digits=any(cell[0].isdigit() for cell in cells),
        is_whole=all(cell.partition("/")[0].isdigit() for cell in numbers),
        is_counter=is_counter,
        is_id=is_named(name, words.ID_NAMES) or fold(name) == "no",
        is_outcomes=bool(known_pair(labels)) or any("/" in cell for cell in numbers),
        labels=len(labels),
        repeats=len(labels) < len(cells),
    )


def suggest(frame: pd.DataFrame, kind: Kind, chosen: Columns, width: int) -> Columns:
    """Fill in the values and the size where they aren't chosen."""
    profiles = {name: _profile(name, frame[name]) for name in frame.columns}
    values = chosen.values
    if values is None:
        free = [profile for name, profile in profiles.items() if name != chosen.size]
        ranked = sorted(free, key=lambda profile: _merits(profile, kind), reverse=True)
        best = {profile.name for profile in ranked[:width]}
        values = tuple(name for name in profiles if name in best)
    size = "" if kind in ("numbers", "vectors") else chosen.size
    if size is None:
        others = [
            profile
            for name, profile in profiles.items()
            if name not in values and profile.is_numbers
        ]
        size = _size(frame, kind, profiles[values[0]], others) if len(values) == 1 else ""
    return Columns(values, size, chosen.success)


def _merits(column: _Profile, kind: Kind) -> tuple[bool, ...]:
    """Reasons to choose a column, the weightiest first."""
    named = is_named(column.name, _VALUE_NAMES[kind])
    is_data = named or not column.is_counter, named or not column.is_id
    if kind == "labels":
        is_words = not column.is_numbers
        return not column.is_empty, *is_data, is_words, column.repeats, named
    if kind == "successes":
        is_pair = not column.is_numbers and column.labels == 2
        fits = column.is_outcomes or is_pair or (column.is_numbers and column.is_whole)
        is_trials = not column.is_outcomes and is_named(column.name, words.TRIAL_NAMES)
        tells = named, column.is_outcomes, not is_trials, column.is_numbers
        return not column.is_empty, fits, *is_data, *tells
    # Numbers with units beat the year, so that the error points at them.
    is_usable = column.is_numbers or column.has_digits, *is_data, column.is_numbers
    if kind == "counts":
        is_exposure = is_named(column.name, words.EXPOSURE_NAMES)
        return *is_usable, not is_exposure, column.is_whole, named
    is_size = fold(column.name) == "n"
    return *is_usable, not is_size, named, not column.is_outcomes


def _size(frame: pd.DataFrame, kind: Kind, values: _Profile, others: list[_Profile]) -> str:
    is_tally = kind == "labels" or (kind == "successes" and not values.is_numbers)
    names = words.TRIAL_NAMES if kind == "successes" else words.EXPOSURE_NAMES
    for column in others:
        # A column that counts 1, 2, 3 numbers the rows, unless its name leaves no doubt.
        is_plain = is_named(column.name, frozenset({"trials", "exposure", "count"}))
        if is_named(column.name, words.COUNT_NAMES if is_tally else names) and (
            is_plain or not column.is_counter
        ):
            return column.name
    whole = [other for other in others if other.is_whole and not (other.is_id or other.is_counter)]
    if len(whole) != 1:
        return ""
    name = whole[0].name
    if is_tally:
        return name if not values.repeats and not values.is_numbers else ""
    pair = frame[[values.name, name]].dropna()
    if kind == "successes" and not values.is_outcomes and pair.select_dtypes("number").shape[1] > 1:
        return name if (pair[values.name] <= pair[name]).all() else ""
    return ""
