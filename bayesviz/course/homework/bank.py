"""A question bank, in no particular file format. All its text is Markdown with $TeX$."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from bayesviz.course.exercises.parts import ChoicePart, NumberPart, Probability, Whole
from bayesviz.course.exercises.problem import Exercise, Problem
from bayesviz.text.escaping import plain
from bayesviz.text.numbers import number

MOST_VARIANTS = 200
# After this many repeats in a row, a question is taken to have no more variants.
MOST_REPEATS = 40


@dataclass(frozen=True)
class Slip:
    """The number that a known mistake leads to, give or take a margin."""

    value: float
    margin: float
    feedback: str


@dataclass(frozen=True)
class NumberBlank:
    """A number to type, which is right within the margin."""

    label: str
    # What to type, as in "a whole number".
    form: str
    answer: float
    margin: float
    # The answer as the key prints it.
    key: str
    slips: tuple[Slip, ...] = ()

    @property
    def prompt(self) -> str:
        """The label, and how to write the answer."""
        return f"{self.label} (Give {self.form}.)"


@dataclass(frozen=True)
class ChoiceBlank:
    """One option to choose. `answer` is the right one's index."""

    label: str
    options: tuple[str, ...]
    answer: int
    key: str

    @property
    def prompt(self) -> str:
        """The words before the options."""
        return self.label


@dataclass(frozen=True)
class Variant:
    """One question with one set of numbers."""

    statement: str
    blanks: tuple[NumberBlank | ChoiceBlank, ...]
    working: str
    hints: tuple[str, ...] = ()

    @property
    def solution(self) -> str:
        """Each blank's answer, and then the working."""
        answers = "\n".join(f"- {blank.label} **Answer:** {blank.key}" for blank in self.blanks)
        return f"{answers}\n\n{self.working}"


@dataclass(frozen=True)
class Category:
    """The variants of one question, of which each student gets one. Its title is plain text."""

    title: str
    variants: tuple[Variant, ...]


@dataclass(frozen=True)
class Bank:
    """The questions of one file. Its title is plain text."""

    title: str
    categories: tuple[Category, ...]


def decimal(value: float) -> str:
    """A number as a course's system reads it: ten digits, and no exponent."""
    return np.format_float_positional(value, 10, fractional=False, trim="-")


def category(title: str, pose: Callable[[int], Variant], count: int, seed: str) -> Category:
    """Up to `count` different variants. A larger count begins with the smaller one's."""
    if not 1 <= count <= MOST_VARIANTS:
        raise ValueError(f"The number of variants must be from 1 to {MOST_VARIANTS}.")
    variants: list[Variant] = []
    tries = repeats = 0
    while len(variants) < count and repeats < MOST_REPEATS:
        digest = sha256(f"{seed}\n{title}\n{tries}".encode(errors="replace")).digest()
        variant = pose(int.from_bytes(digest[:4]))
        tries += 1
        if variant in variants:
            repeats += 1
        else:
            variants.append(variant)
            repeats = 0
    return Category(title, tuple(variants))


def of_exercises(exercises: Iterable[Exercise], count: int, seed: str) -> Bank:
    """Each exercise as a category. The same `seed` gives the same variants in any format."""

    def variants(exercise: Exercise) -> Category:
        def pose(own_seed: int) -> Variant:
            return of_problem(exercise.pose(own_seed, homework=True))

        return category(exercise.title, pose, count, seed)

    return Bank("Bayesian updating", tuple(map(variants, exercises)))


def of_problem(problem: Problem) -> Variant:
    """An exercise's problem, without its pictures and its links to the dashboard."""
    blanks = tuple(_choice(p) if isinstance(p, ChoicePart) else _number(p) for p in problem.parts)
    return Variant(problem.statement, blanks, "\n\n".join(problem.solution), problem.hints)


def _choice(part: ChoicePart) -> ChoiceBlank:
    options = tuple(map(plain, part.options))
    key = f"{options[part.answer]}. {plain(part.why)}"
    return ChoiceBlank(plain(part.label), options, part.answer, key)


def _number(part: NumberPart) -> NumberBlank:
    # A slip that is within the tolerance shows only in its own digits.
    slips = [
        Slip(rounded, 0, plain(feedback))
        for feedback, value in part.close_slips.items()
        for rounded in sorted({float(f"{value:.{digits}g}") for digits in range(3, 7)})
        if not part.mark(rounded).right
    ]
    for feedback, value in part.slips.items():
        slips.append(Slip(float(value), part.margin(float(value)), plain(feedback)))
    if isinstance(part, Whole):
        form, key = "a whole number", decimal(part.answer)
    else:
        scale = " from 0 to 1" if isinstance(part, Probability) else ""
        form, key = f"a decimal{scale}, to three significant digits", number(part.answer)
    margin = part.margin(part.answer)
    return NumberBlank(plain(part.label), form, part.answer, margin, key, tuple(slips))
