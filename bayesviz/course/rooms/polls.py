"""A lecture's question as a room holds it: all that a phone shows, and no scenario.

Its answer enters the room only when the lecturer reveals it.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace

from bayesviz.course.exercises.parts import Verdict
from bayesviz.course.lectures import (
    ChoiceQuestion,
    NumberQuestion,
    Question,
    measures,
    prose,
    sketches,
)
from bayesviz.course.lectures.questions import read_guess, verdict_word
from bayesviz.course.rooms.plots import Plot, plot_of
from bayesviz.course.rooms.topic import TOP, Height
from bayesviz.scenario.links import Saved

Heights = Annotated[
    tuple[Height, ...], Meta(min_length=sketches.POINTS, max_length=sketches.POINTS)
]
# An option's place, a number, or a sketch.
Answer = float | Heights


class Poll(Struct, frozen=True):
    # Names the lecture and its step.
    id: str
    kind: Literal["choice", "number", "chance", "sketch"]
    # These three are in the lecture's own markup.
    ask: str
    options: tuple[str, ...] = ()
    solution: str = ""
    plot: Plot | None = None

    def read(self, entry: Any) -> Answer:
        if self.kind == "choice":
            if type(entry) is not int or not 0 <= entry < len(self.options):
                raise ValueError("Choose one.")
            return float(entry)
        if self.kind != "sketch":
            return read_guess(entry, is_chance=self.kind == "chance")
        try:
            heights = msgspec.convert(entry, Heights)
        except msgspec.ValidationError:
            heights = ()
        sketches.checked(as_sketch(heights))
        return heights


class Votes(Struct, frozen=True):
    """The answers to one question, by student's number."""

    answers: dict[int, Answer]
    # Whether the right answer has been shown.
    closed: bool = False

    @property
    def size(self) -> int:
        """How many numbers it holds."""
        return sum(len(given) if isinstance(given, tuple) else 1 for given in self.answers.values())


def as_sketch(answer: Answer) -> list[float]:
    return (np.array(answer) / TOP).tolist()


def put(name: str, question: Question, view: Saved) -> Poll:
    ask = prose.with_figures(question.ask, view)
    if isinstance(question, ChoiceQuestion):
        options = tuple(prose.with_figures(option, view) for option in question.options)
        return Poll(name, "choice", ask, options)
    if isinstance(question, NumberQuestion):
        is_chance = measures.measure(question.answer, view).is_chance
        return Poll(name, "chance" if is_chance else "number", ask)
    hidden = sketches.SketchTarget.at(view).picture(revealed=False)
    return Poll(name, "sketch", ask, plot=plot_of(hidden))


def marked(
    poll: Poll, question: Question, view: Saved, answers: Mapping[int, Answer]
) -> tuple[Poll, dict[int, str]]:
    """The poll with its solution, and what to tell each student who answered."""
    mark: Callable[[Any], Verdict] = partial(question.mark, view=view)
    as_entry: Callable[[Any], Any] = int if poll.kind == "choice" else "{:.15g}".format
    if poll.kind == "sketch":
        target = sketches.SketchTarget.at(view)
        mark, as_entry, poll = target.mark, as_sketch, replace(poll, plot=plot_of(target.picture()))
    verdicts = {answer: mark(as_entry(answer)) for answer in set(answers.values())}
    said = {
        number: f"{verdict_word(verdicts[a])} {verdicts[a].text}".strip()
        for number, a in answers.items()
    }
    return replace(poll, solution=prose.with_figures(question.solution(view), view)), said
