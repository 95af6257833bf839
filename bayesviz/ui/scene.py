"""What a live part gives back, in screen order. Any of its words may be `Frames`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from bayesviz.charts.frames import Words
from bayesviz.charts.picture import Picture


@dataclass(frozen=True)
class Sentence:
    text: Words


@dataclass(frozen=True)
class Note:
    """Small print."""

    text: Words


@dataclass(frozen=True)
class Number:
    """A large number that gives the answer. Neighbours share a row."""

    label: Words
    value: Words
    color: str = ""


@dataclass(frozen=True)
class Table:
    header: Sequence[Words]
    rows: Sequence[Sequence[Words]]


@dataclass(frozen=True)
class Player:
    """Steps through the frames of its part, one for each caption."""

    captions: Words
    # About how long playing takes.
    seconds: float = 8
    from_start: bool = False


@dataclass(frozen=True)
class Beside:
    """Columns, which stack on a narrow page."""

    columns: Sequence[Sequence["Item"]]
    shares: Sequence[float] = ()


Item: TypeAlias = Picture | Sentence | Note | Number | Table | Player | Beside
Scene: TypeAlias = Sequence[Item]
