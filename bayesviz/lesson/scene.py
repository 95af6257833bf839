"""What a view gives back, in screen order.

A scene may have frames: one for each step of its player, or for each stop of a slider. Then any
of its words may be `Frames`, which `by_frame` makes.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from bayesviz.charts.frames import Frames, Words, at_frame, each
from bayesviz.charts.picture import Picture


@dataclass(frozen=True)
class Sentence:
    """What the numbers on screen mean."""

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
    """A large number that gives the answer. Those next to each other share a row."""

    label: Words
    value: Words
    color: str = ""


@dataclass(frozen=True)
class Table:
    """Rows of text under a header."""

    header: Sequence[Words]
    rows: Sequence[Sequence[Words]]


@dataclass(frozen=True)
class Player:
    """Steps through the frames of its scene, one for each caption."""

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


def described(picture: Picture, description: str) -> Picture:
    """The picture with what a screen reader says of it."""
    return replace(picture, description=description)


def captioned(picture: Picture, text: str) -> Scene:
    """The picture, and beneath it the sentence that also describes it."""
    return [described(picture, text), Sentence(text)]


def by_frame(write: Callable[..., Scene], /, **facts: Any) -> Scene:
    """The scene that `write` gives for each frame, with its words gathered into `Frames`.

    `write` is an ordinary function of one frame. A fact with an entry for each frame, such as a 1-D
    array or a batch of scenarios, reaches it one entry at a time, also from inside a list. Every
    frame must have the same items, so a sentence that doesn't apply is an empty one.
    """

    def split(fact: Any) -> Any:
        if isinstance(fact, list):
            return each(lambda *entries: list(entries), *map(split, fact))
        return fact

    def write_one(*values: Any) -> Scene:
        return write(**dict(zip(facts, values, strict=True)))

    scenes = each(write_one, *map(split, facts.values()))
    return _gathered(scenes.values) if isinstance(scenes, Frames) else scenes


def _gathered(versions: Sequence[Any]) -> Any:
    """One scene, item or text from its version in each frame."""
    first = versions[0]
    match first:
        case str():
            return first if len(set(versions)) == 1 else Frames(versions)
        case list() | tuple():
            return [_gathered(parts) for parts in zip(*versions, strict=True)]
        case Picture():
            return replace(first, description=_gathered([one.description for one in versions]))
        case Player():
            return replace(first, captions=Frames(one.captions for one in versions))
        case Sentence() | Note() | Message() | Number() | Table() | Beside():
            fields = {name: [getattr(one, name) for one in versions] for name in vars(first)}
            return replace(first, **{name: _gathered(values) for name, values in fields.items()})
    return first


def changed(scene: Scene, change: Callable[[Item], Item]) -> Scene:
    """The scene with a function applied to each item."""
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
    """One frame of a scene. Past the end, it is the last."""

    def cut(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [cut(inner) for inner in value]
        return at_frame(value, frame)

    def cut_item(item: Item) -> Item:
        if isinstance(item, Picture):
            return item.at(frame)
        return replace(item, **{name: cut(value) for name, value in vars(item).items()})

    return changed(scene, cut_item)
