"""What every kind of data answers to."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core.declarations import Place
from bayesviz.stats.core.quantity import (
    LARGEST_VALUE,
    LONGEST_HORIZON,
    MOST_OBSERVATIONS,
    Domain,
    Quantity,
)
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.errors import NoAnswerError
from bayesviz.stats.numerics import Array
from bayesviz.text.numbers import number

Name = Literal["successes", "counts", "numbers", "labels", "vectors", "pairs", "columns"]
UNLISTABLE = "There are too many observations to list one by one."
NEEDS_ROWS = "A written model needs the rows of its data, because no summary can stand for them."

typed = "{:.15g}".format


class Kind(ABC):
    """How one kind of data is read, summarised, dealt back into rows, drawn and told.

    `centre` and `spread` are a typical observation's mean and sd, with an entry a coordinate.
    """

    # What `tables.pick` calls it.
    name: ClassVar[Name]
    # How it is drawn: the key to its strip of marks, and to any view that replaces that.
    picture: Literal["coins", "bars", "dots", "line", "curve"] = "dots"
    # What a unit of weight is called, and the keyword that gives each row's weight.
    units: ClassVar[str] = "observations"
    size_keyword: ClassVar[str | None] = None
    # How many more units can be predicted at once.
    horizon: Domain = Domain(1, LONGEST_HORIZON, whole=True)
    # Whether rows have probabilities, not densities.
    discrete: bool = False
    # The story's nouns that only this kind has, and its word for a value.
    nouns: tuple[str, ...] = ()
    quantity: str = "value"
    # Its own names for parameters, by their meanings.
    phrases: ClassVar[Mapping[str, str]] = {}
    # The largest observation that can be computed with.
    largest: ClassVar[float] = LARGEST_VALUE

    # The names of its categories or coordinates.
    names: tuple[str, ...] = ()
    # The name of the column to draw the observed one against, if it has named columns.
    x: str | None = None
    # The shape of one observation.
    shape: tuple[int, ...] = ()

    @abstractmethod
    def _read(self, data: Any, sizes: Any) -> Summary:
        """One checked summary a row. `sizes` is None where none were given."""

    # A kind with sufficient statistics states these four.

    def summary_fields(self, centre: Array, spread: Array) -> tuple[Quantity, ...]:
        """The numbers that stand for a whole data set, as in "14 of 20"."""
        raise NoAnswerError(NEEDS_ROWS)

    def from_summary(self, values: dict[str, Any]) -> Summary:
        raise NoAnswerError(NEEDS_ROWS)

    def to_summary(self, data: Summary, centre: Array, spread: Array) -> dict[str, Any]:
        raise NoAnswerError(NEEDS_ROWS)

    def deal(self, data: Summary, sizes: Array, rng: RandomState) -> Summary:
        """Made-up rows, of this many observations each, that pool to exactly `data`."""
        raise NoAnswerError(NEEDS_ROWS)

    # Defaults that some kinds replace

    @property
    def choices(self) -> dict[str, int]:
        """What one observation can be, and the number that stands for each."""
        return {}

    @property
    def ticks(self) -> tuple[tuple[int, str], ...]:
        """The named places of an axis that observations lie on, if they aren't numbers."""
        return ()

    def place(self, data: Summary) -> Place | None:
        """Where to predict, if each row comes with a given x."""
        return None

    def places(self, data: Summary) -> dict[str, Place]:
        """Where to predict, by name, if each row comes with other named columns."""
        return {}

    def is_tally(self, rows: Summary) -> bool:
        """Whether a row stands for several observations that are all alike."""
        return False

    def as_data(self, totals: Array) -> Any:
        """Rows of weight one, in the form that `update` takes."""
        return totals.reshape(totals.shape[:-1] + self.shape)

    def as_numbers(self, values: Any) -> Any:
        """Observations as the plain numbers that `from_numbers` takes."""
        return values

    def from_numbers(self, values: Any, sizes: Any = None) -> Summary:
        """Rows from plain numbers. `sizes` is None where every row has size one."""
        return self.read(values, **({} if sizes is None else {self.size_keyword or "sizes": sizes}))

    def to_numbers(self, rows: Summary) -> tuple[Any, Array | None]:
        """What `from_numbers` makes these rows from."""
        single = np.all(rows.weight == 1)
        if not (single or self.size_keyword):
            raise ValueError(UNLISTABLE)
        return self.as_data(rows.total), None if single else rows.weight

    def as_rows(self, data: Summary) -> tuple[Any, Any] | None:
        """The numbers and sizes of rows that say what a summary says, with nothing made up."""
        return ([data.sum], [data.weight]) if self.size_keyword and data.weight else None

    def as_text(self, values: Array, sizes: Array | None, in_one_line: bool) -> str:
        """Plain numbers and their sizes, as they could be typed."""
        columns = [values] if sizes is None else [values, sizes]
        return " ".join("/".join(map(typed, row)) for row in zip(*columns, strict=True))

    def stored(self, rows: Summary) -> Callable[[], Summary]:
        """The rows, kept in as little memory as they need until they are called for."""
        return lambda: rows

    def describe_row(self, total: Array, weight: float) -> str:
        """One row in a few of the model's own words."""
        texts = (number(x, digits=6 if abs(x) < 1e5 else 12) for x in total)
        return ", ".join(text.replace(",", "") for text in texts)

    def _checked_size(self, rows: Summary) -> Summary:
        if self.horizon.whole and rows.weight.sum() > MOST_OBSERVATIONS:
            raise ValueError(f"The limit is {MOST_OBSERVATIONS:g} {self.units} in all.")
        return rows

    # What follows

    @property
    def width(self) -> int:
        return math.prod(self.shape)

    def is_like(self, other: "Kind") -> bool:
        """Whether the same column of data could be of either kind, so models can be rivals."""
        return self.name == other.name

    def read(self, data: Any = (), **sizes: Any) -> Summary:
        """One checked summary for each row of data."""
        for keyword in sizes.keys() - {self.size_keyword}:
            raise ValueError(f"This model's data take no '{keyword}'.")
        return self._checked_size(self._read(data, sizes.get(self.size_keyword or "")))

    def fits(self, values: Any, sizes: Any = None) -> bool:
        """Whether these observations, in rows of these sizes, could be data of this kind."""
        try:
            self.from_numbers(self.as_numbers(values), sizes)
        except ValueError:
            return False
        return True
