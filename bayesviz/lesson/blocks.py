"""The blocks that a lesson yields, in screen order.

A `Sentence`, a `Note` or a `Message` is a block too. As one, it doesn't follow a drag.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from bayesviz.lesson.axes import Axes
from bayesviz.lesson.controls import Control, Controls, Slider
from bayesviz.lesson.scene import Message, Note, Scene, Sentence
from bayesviz.scenario import Scenario

Draw: TypeAlias = Callable[[Scenario, Controls, Axes], Scene]
Lesson: TypeAlias = Callable[[Scenario, Controls], Iterable["Block"]]


@dataclass(frozen=True, eq=False)
class View:
    """Charts with their numbers and sentences. `draw` may depend on its arguments alone."""

    draw: Draw
    # Whether it follows a slider that is being dragged. If not, it waits for the release.
    live: bool = True
    # Whether `draw` can take all the stops of a slider at once, as a batch of scenarios.
    batched: bool = False
    # The lesson's own sliders whose value it can take as an array, with one entry for each stop.
    batched_sliders: Sequence[Slider] = ()
    # Whether taking hold of a slider sends its player to the last step.
    to_end: bool = False
    # A quicker `draw` to use during a drag, for only the step at `controls.playhead`.
    draw_step: Draw | None = None


@dataclass(frozen=True)
class Heading:
    """The question that the lesson answers."""

    text: str


@dataclass(frozen=True)
class Hint:
    """What the idea is and what to look for, with no live numbers. A presenter says it instead."""

    text: str


@dataclass(frozen=True)
class Prose:
    """Markdown with $mathematics$. It must hold no words that a visitor gave."""

    markdown: str


class Equations:
    """Lines of LaTeX."""

    def __init__(self, *lines: str) -> None:
        self.lines = lines


class Row:
    """Controls and buttons side by side."""

    def __init__(self, *members: "Control[Any] | Button | AddObservations") -> None:
        self.members = members


class Aside:
    """Blocks that are left out on a projector."""

    def __init__(self, *blocks: "Block") -> None:
        self.blocks = blocks


@dataclass(frozen=True)
class TwoColumns:
    """A narrow column beside a wide one. They stack on a phone."""

    narrow: Sequence["Block"]
    wide: Sequence["Block"]


@dataclass(frozen=True)
class Fold:
    """A further lesson, worked out only while it is open. It can read its page's controls."""

    key: str
    label: str
    lesson: Lesson


@dataclass(frozen=True)
class Button:
    """Opens an example, changes the model, or sets some controls by their keys."""

    label: str
    example: str = ""
    model: str = ""
    sets: dict[str, Any] | None = None
    primary: bool = False


@dataclass(frozen=True)
class AddObservations:
    """Buttons or a box for adding observations one at a time, as a class calls them out."""


@dataclass(frozen=True)
class IgnoresPrior:
    """Says that the page makes no use of the scenario's prior. The reason is shown in its place."""

    reason: str


@dataclass(frozen=True)
class PageLink:
    """A link to another page, with the same scenario."""

    page: str
    markdown: str


Block: TypeAlias = (
    View | Heading | Hint | Prose | Equations | Row | Aside | TwoColumns | Fold | PageLink
    | IgnoresPrior | Sentence | Note | Message
)  # fmt: skip
Blocks: TypeAlias = Iterator[Block]
TRY_THIS = "try"


def try_this(*prompts: str) -> Fold:
    """The last fold of a page: things for a student to try, in Markdown."""
    listed = Prose("\n".join(f"- {prompt}" for prompt in prompts))
    return Fold(TRY_THIS, "Try this", lambda _scenario, _controls: [listed])


def why_prior_is_ignored(blocks: Iterable[Block]) -> str:
    """The reason that a page gives, or nothing if it uses the prior."""
    return next((block.reason for block in blocks if isinstance(block, IgnoresPrior)), "")


def flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block, with asides and columns opened out."""
    for block in blocks:
        match block:
            case Aside():
                yield from flattened(block.blocks)
            case TwoColumns():
                yield from flattened([*block.narrow, *block.wide])
            case _:
                yield block
