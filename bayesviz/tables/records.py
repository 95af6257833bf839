"""The choices that can be made about a source, and the questions that ask for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Options:
    """How to read a source. None means "work it out"; the separator "" means one column."""

    sheet: str | None = None
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    # Whether rows and columns change places.
    sideways: bool | None = None
    # Whether to use a workbook's hidden rows and columns.
    hidden: bool = False
    # The numbers of rows that are data, and of rows that are not, whatever they look like.
    kept: tuple[int, ...] = ()
    dropped: tuple[int, ...] = ()
    # Words such as NA that are labels here.
    not_missing: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        if self.separator not in (None, "\t", ";", ",", " ", ""):
            raise ValueError("The separator must be a tab, a semicolon, a comma, a space or none.")
        if self.decimal not in (None, ".", ","):
            raise ValueError("The decimal mark must be a point or a comma.")

    def with_rows(self, rows: Sequence[int], *, used: bool) -> dict[str, Any]:
        """The changes that put these rows back, or leave them out."""
        kept, dropped = set(self.kept).difference(rows), set(self.dropped).difference(rows)
        (kept if used else dropped).update(rows)
        return {"kept": tuple(sorted(kept)), "dropped": tuple(sorted(dropped))}

    def answers_about(self, rows: Sequence[int]) -> list["Answer"]:
        """Two answers: to leave these rows out, and to keep them."""
        which = f"these {len(rows):,} rows" if len(rows) > 1 else f"row {rows[0]}"
        return [
            Answer(f"Leave out {which}", self.with_rows(rows, used=False)),
            Answer(f"Keep {which} as data", self.with_rows(rows, used=True)),
        ]


@dataclass(frozen=True)
class Columns:
    """The columns that `pick` reads. None means "fill it in", and "" means "no such column"."""

    # For pairs, x and then y. Where one number is an observation, several columns are one list.
    values: tuple[str, ...] | None = None
    # Trials or exposure.
    size: str | None = None
    # The label that counts as a success.
    success: str | None = None
    failures: str | None = None
    # How many times each row occurred.
    frequency: str | None = None
    group: str | None = None


@dataclass(frozen=True)
class Answer:
    """One way to settle a question: changes to the Options, or the Columns to use."""

    label: str
    options: Mapping[str, Any] = field(default_factory=dict)
    columns: Columns | None = None


class Ambiguous(ValueError):
    """The source can be read in more than one way, and `answers` lists them.

    `option` is the field of Options that settles it, or "" where a choice of columns does.
    """

    def __init__(self, message: str, option: str = "", answers: Sequence[Answer] = ()) -> None:
        super().__init__(message)
        self.option, self.answers = option, tuple(answers)

    @classmethod
    def about(cls, option: str, message: str, labels: Mapping[Any, str]) -> "Ambiguous":
        """A question whose answers are values of one option."""
        answers = [Answer(label, {option: value}) for value, label in labels.items()]
        return cls(message, option, answers)


class SourceRow(NamedTuple):
    """A source row as stripped text."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def text(self) -> str:
        return shorten(" | ".join(self.filled), 80)


def shorten(text: str, length: int = 40) -> str:
    """The text on one line, cut to this length."""
    return " ".join((text if len(text) <= length else text[: length - 1] + "…").split())


def quote(text: str) -> str:
    return f"“{shorten(text)}”"


def joined(parts: Sequence[str], most: int = 4) -> str:
    """As in: a, b, c and 7 more."""
    shown = list(parts[:most])
    if len(parts) > most:
        shown[-1] = f"{len(parts) - most + 1:,} more"
    if len(shown) < 2:
        return "".join(shown)
    return f"{', '.join(shown[:-1])} and {shown[-1]}"


def listed(names: Sequence[str], most: int = 4) -> str:
    """As in: “a”, “b” and 7 more."""
    return joined([quote(name) for name in names], most)
