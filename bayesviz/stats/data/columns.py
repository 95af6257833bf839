"""Named columns of numbers. The first is the observed one, and may be censored."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from bayesviz.stats.core.declarations import Place
from bayesviz.stats.core.kind import Kind, Name, typed
from bayesviz.stats.core.quantity import REAL, Domain, around, as_numbers, missing_as_nan
from bayesviz.stats.core.rows import CENSORING, KeptRows
from bayesviz.stats.core.summary import RowError, Summary, column
from bayesviz.stats.numerics import Array

_CELL = re.compile(r"\s*(<=|>=|<|>|)(.*)", re.DOTALL)
_SYMBOLS = str.maketrans({"≤": "<=", "≥": ">=", "−": "-"})
_RELATIONS = {code: relation for relation, code in CENSORING.items()}
_PRINTED = {"": "=", "<=": "≤", ">=": "≥"}


class NamedColumns(Kind):
    """A row has a number for each column. `trials` names any that counts a row's trials.

    `check` is given each table of rows, and raises ValueError if the model can't take it.
    """

    name: ClassVar[Name] = "columns"

    def __init__(
        self,
        columns: Sequence[str],
        discrete: bool,
        longest_horizon: float,
        trials: str | None = None,
        check: Callable[[Array], None] | None = None,
    ) -> None:
        self.columns, self.trials, self.shape = tuple(columns), trials, (len(columns),)
        self.x = x = next((name for name in columns[1:] if name != trials), None)
        self.discrete, self.horizon = discrete, Domain(1, longest_horizon, whole=True)
        self.quantity, self.picture = columns[0], "curve" if x else "dots"
        self.check = check
        self.nouns = ("x", "x_unit") if x else ()

    def _read(self, data: Any, sizes: Any) -> KeptRows:
        observed, *others = self._cells(data)
        values, codes = _read_censored(observed, self.columns[0])
        table = [column(values, REAL, self.columns[0])]
        for name, cells in zip(self.columns[1:], others, strict=True):
            numbers = column(as_numbers(cells, name), REAL, name)
            if np.ndim(cells) and len(numbers) != len(values):
                raise ValueError(
                    f"There are {len(values)} values of {self.columns[0]}, "
                    f"but {len(numbers)} of {name}."
                )
            table.append(np.broadcast_to(numbers, len(values)))
        return self.from_numbers(np.column_stack([*table, codes]))

    def _cells(self, data: Any) -> list[Any]:
        """Each column's cells, from a dict, a DataFrame, or a list of values or of rows."""
        if isinstance(data, Mapping) or hasattr(data, "columns"):
            require_columns(self.columns, [str(key) for key in data])
            return [data[name] for name in self.columns]
        cells = np.array(missing_as_nan(data), dtype=object, ndmin=1)
        if len(self.columns) == 1 and cells.ndim == 1:
            return [cells]
        if cells.shape[1:] == self.shape or not cells.size:
            return list(cells.reshape(-1, len(self.columns)).T)
        raise ValueError(
            f"Give the data as a dict or a DataFrame with the columns: {', '.join(self.columns)}. "
            "If one of those is an unknown, give it a prior."
        )

    def named(self, rows: KeptRows) -> dict[str, list[Any]]:
        """The rows in the form that `update` takes. A censored value is text, such as ">=15"."""
        *columns, codes = rows.listed.T.tolist()
        columns[0] = [
            f"{_RELATIONS[code]}{value!r}".removesuffix(".0") if code else value
            for value, code in zip(columns[0], codes, strict=True)
        ]
        return dict(zip(self.columns, columns, strict=True))

    def as_data(self, totals: Array) -> Any:
        if len(self.columns) == 1:
            return totals[..., 0]
        return {name: totals[..., i] for i, name in enumerate(self.columns)}

    def from_numbers(self, values: Any, sizes: Any = None) -> KeptRows:
        """A row has a number for each column, and then its censoring code."""
        table = column(values, REAL, "a value", width=len(self.columns) + 1)
        if not np.isin(table[:, -1], list(_RELATIONS)).all():
            raise ValueError("A censoring code must be -2, -1, 0, 1 or 2.")
        if self.check:
            self.check(table)
        return KeptRows.each_of(table)

    def to_numbers(self, rows: Summary) -> tuple[Array, None]:
        return rows.total, None

    def describe_row(self, total: Array, weight: float) -> str:
        observed, *others, code = total
        relation = _PRINTED.get(_RELATIONS[code], _RELATIONS[code])
        text = f"{self.columns[0]} {relation} {observed:.6g}"
        places = [f"{name} = {x:.6g}" for name, x in zip(self.columns[1:], others, strict=True)]
        return f"{text} at {', '.join(places)}" if places else text

    def places(self, data: Summary) -> dict[str, Place]:
        assert isinstance(data, KeptRows)
        others = data.listed[:, 1:-1].T
        pairs = zip(self.columns[1:], others, strict=True)
        return {name: _place_among(x, name == self.trials) for name, x in pairs}


def _place_among(values: Array, is_trials: bool) -> Place:
    """One of the middle values, and a range that reaches beyond them all."""
    values = values if len(values) else np.ones(1)
    low, high = values.min(), values.max()
    first, last = around((low + high) / 2, 0.75 * ((high - low) or 2 * max(abs(high), 1)))
    start = np.quantile(values, 0.5, method="higher")
    least = max(first, 1 if is_trials else 0) if low >= 0 else first
    return Place(float(start), (least, last), is_trials)


class MissingColumnError(ValueError):
    """A model needs a column that the data lack."""


def require_columns(needed: Sequence[str], present: Sequence[str]) -> None:
    for name in needed:
        if name not in present:
            advice = "" if name == needed[0] else f" If {name} is an unknown, give it a prior."
            raise MissingColumnError(
                f"The data have no column “{name}”. They have: {', '.join(present[:12])}.{advice}"
            )


def _read_censored(cells: Any, name: str) -> tuple[Array, Array]:
    """The numbers in a column, and the code of any <, <=, >= or > before each."""
    cells = np.array(missing_as_nan(cells), dtype=object, ndmin=1)
    if cells.ndim > 1:
        raise ValueError(f"Each value of {name} must be one number.")
    codes = np.zeros(len(cells))
    for row, cell in enumerate(cells):
        if isinstance(cell, str) and (found := _CELL.fullmatch(cell.translate(_SYMBOLS))):
            codes[row] = CENSORING[found[1]]
            try:
                cells[row] = float(found[2])
            except ValueError:
                problem = f"{name} must be a number, or a bound such as <3, not “{cell[:20]}”"
                raise RowError(row, problem) from None
    return as_numbers(cells, name), codes


def rows_as_text(columns: Sequence[str], values: Array) -> str:
    """Rows that end in a censoring code, as a table that could be typed."""
    lines = [_RELATIONS[code] + ", ".join(map(typed, numbers)) for *numbers, code in values]
    return "\n".join([", ".join(columns), *lines]) if lines else ""
