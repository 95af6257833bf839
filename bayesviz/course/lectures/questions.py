"""A step's question. Each kind reads an entry, marks it, and states its own answer.

An entry is plain JSON: an option's index, the text typed, or a sketch's heights. `mark` raises
ValueError, with a sentence for the student, if it can't read one. Verdicts are plain text.
"""

import math
from typing import Annotated, Any

from msgspec import Meta, Struct

from bayesviz.course.exercises.parts import Verdict
from bayesviz.course.lectures import measures
from bayesviz.course.lectures.sketches import SketchTarget
from bayesviz.scenario.links import Saved
from bayesviz.tables import read_share
from bayesviz.text.numbers import exact, interval_text, number, percent

MOST_OPTIONS = 6
LONGEST_ASK, LONGEST_OPTION, LONGEST_ENTRY = 400, 200, 40

Option = Annotated[str, Meta(max_length=LONGEST_OPTION)]


class _Asked(Struct, tag_field="kind", frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    ask: Annotated[str, Meta(max_length=LONGEST_ASK)]

    def __post_init__(self) -> None:
        if not self.ask.strip():
            raise ValueError("A question needs its words.")


class ChoiceQuestion(_Asked, tag="choice", frozen=True):
    options: Annotated[tuple[Option, ...], Meta(max_length=MOST_OPTIONS)]
    # The right option, word for word, so that reordering them can't change it.
    answer: Option

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 2 <= len(set(self.options)) == len(self.options) <= MOST_OPTIONS:
            raise ValueError(f"A choice needs 2 to {MOST_OPTIONS} options, all different.")
        if self.answer not in self.options:
            raise ValueError("The answer must be one of the options, word for word.")

    def read(self, entry: Any, _view: Saved) -> int:
        if type(entry) is not int or not 0 <= entry < len(self.options):
            raise ValueError("Choose one.")
        return entry

    def mark(self, entry: Any, view: Saved) -> Verdict:
        return Verdict(self.options[self.read(entry, view)] == self.answer, "")

    def solution(self, _view: Saved) -> str:
        """In the lecture's own markup."""
        return self.answer


def guess_hint(is_chance: bool) -> str:
    return "A decimal, a fraction or a percentage" if is_chance else "A number"


def verdict_word(verdict: Verdict) -> str:
    return "✓ Right." if verdict.right else "✗ Not quite."


def read_guess(entry: Any, is_chance: bool) -> float:
    typed = entry.strip() if isinstance(entry, str) else ""
    if not 0 < len(typed) <= LONGEST_ENTRY:
        raise ValueError("A number is needed. A rough guess will do.")
    guess = read_share(typed)
    if is_chance and not 0 <= guess <= 1:
        raise ValueError("A probability lies from 0 to 1. Write a percentage with its % sign.")
    return guess


class NumberQuestion(_Asked, tag="number", frozen=True):
    # The name of a measure, or a number of the lecturer's own.
    answer: Option | float
    # How far off a right guess may be, as a share of the answer.
    tolerance: float = 0.05

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.answer, str):
            measures.check(self.answer)
        elif not math.isfinite(self.answer):
            raise ValueError("The answer must be finite.")
        if not 0 <= self.tolerance <= 1:
            raise ValueError("The tolerance is a share of the answer, from 0 to 1.")

    def read(self, entry: Any, view: Saved) -> float:
        return read_guess(entry, measures.measure(self.answer, view).is_chance)

    def accepted(self, view: Saved) -> tuple[float, float]:
        """The least and the greatest guess that are right."""
        truth = measures.measure(self.answer, view)
        # 5% of a mean of 852 could be many posterior sds, and 5% of a mean of 0 is nothing.
        size = abs(truth.value)
        if math.isfinite(truth.spread):
            size = min(max(size, truth.spread), 10 * truth.spread)
        margin = self.tolerance * size * (1 + 1e-9)
        return truth.value - margin, truth.value + margin

    def mark(self, entry: Any, view: Saved) -> Verdict:
        guess, truth = self.read(entry, view), measures.measure(self.answer, view)
        low, high = self.accepted(view)
        right = low <= guess <= high
        said = percent(guess, certain=True) if truth.is_chance else exact(guess)
        said = said if len(said) < 12 else number(guess, truth.spread, 4)
        way = (
            "" if right else ", which is too high" if guess > truth.value else ", which is too low"
        )
        return Verdict(right, f"You said {said}{way}.")

    def solution(self, view: Saved) -> str:
        return measures.measure(self.answer, view).text


class SketchQuestion(_Asked, tag="sketch", frozen=True):
    def read(self, entry: Any, view: Saved) -> list[float]:
        return SketchTarget.at(view).density(entry)[1].tolist()

    def mark(self, entry: Any, view: Saved) -> Verdict:
        return SketchTarget.at(view).mark(entry)

    def solution(self, view: Saved) -> str:
        return f"95% of the posterior lies in {interval_text(SketchTarget.at(view).posterior)}"


Question = ChoiceQuestion | NumberQuestion | SketchQuestion
