"""What the readers take and give."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

Kind = Literal["successes", "counts", "numbers", "labels", "vectors"]


@dataclass(frozen=True)
class Options:
    """How to read a source. None means "work it out"; the separator "" means one column."""

    sheet: str | None = None
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        if self.separator not in (None, "\t", ";", ",", " ", ""):
            raise ValueError("The separator must be a tab, a semicolon, a comma, a space or none.")
        if self.decimal not in (None, ".", ","):
            raise ValueError("The decimal mark must be a point or a comma.")


class Ambiguous(ValueError):
    """The source can be read in two ways; `option` is the field of Options that settles it."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


@dataclass(frozen=True)
class LeftOut:
    row: int
    text: str
    reason: str


@dataclass(frozen=True)
class Table:
    """A source's data, indexed by its 1-based rows, and the options that were used."""

    frame: pd.DataFrame
    left_out: tuple[LeftOut, ...]
    sheets: tuple[str, ...]
    options: Options


@dataclass(frozen=True)
class Columns:
    """Which columns hold the data. None means "suggest"; the size "" means none."""

    values: tuple[str, ...] | None = None
    size: str | None = None
    success: str | None = None


@dataclass(frozen=True)
class Reading:
    """Observations for a model, each with its source row, and the columns that were used."""

    values: np.ndarray
    sizes: np.ndarray | None
    rows: np.ndarray
    left_out: tuple[LeftOut, ...]
    columns: Columns
    labels: tuple[str, ...]


class Row(NamedTuple):
    """A source row as stripped text."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def is_apart_from(self, above: "Row") -> bool:
        """Whether a blank row, or one already set aside, lies between them."""
        return self.number > above.number + 1

    def left_out(self, reason: str) -> LeftOut:
        return LeftOut(self.number, _shorten(" | ".join(self.filled), 80), reason)


def _shorten(text: str, length: int = 40) -> str:
    return " ".join((text if len(text) <= length else text[: length - 1] + "…").split())


def quote(text: str) -> str:
    return f"“{_shorten(text)}”"
