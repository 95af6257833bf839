"""What a live part gives back, in screen order. Any of its words may be `Frames`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from bayesviz.charts.frames import Frames, Words, at_frame
from bayesviz.charts.picture import Picture


@dataclass(frozen=True)
class Sentence:
    text: Words


@dataclass(frozen=True)
class Note:
    """Small print."""

    text: Words


@dataclass(frozen=True)
class Message:
    """Why there is no answer, or what needs the reader's attention. An empty one isn't shown."""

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


Item: TypeAlias = Picture | Sentence | Note | Message | Number | Table | Player | Beside
Scene: TypeAlias = Sequence[Item]


def items(scene: Scene) -> Iterator[Item]:
    """Every item, with columns opened out."""
    for item in scene:
        if isinstance(item, Beside):
            for column in item.columns:
                yield from items(column)
        else:
            yield item


def changed(scene: Scene, change: Callable[[Item], Item]) -> Scene:
    return [
        replace(item, columns=[changed(column, change) for column in item.columns])
        if isinstance(item, Beside)
        else change(item)
        for item in scene
    ]


def frame_count(scene: Scene) -> int:
    """How many steps its player has."""
    captions = (item.captions for item in items(scene) if isinstance(item, Player))
    return max((len(words.values) for words in captions if isinstance(words, Frames)), default=1)


def one_frame(scene: Scene, frame: int) -> Scene:
    def cut(value: object) -> object:
        return (
            [cut(v) for v in value] if isinstance(value, list | tuple) else at_frame(value, frame)
        )

    return changed(
        scene,
        lambda item: (
            item.at(frame)
            if isinstance(item, Picture)
            else replace(item, **{name: cut(value) for name, value in vars(item).items()})  # type: ignore[arg-type]
        ),
    )
