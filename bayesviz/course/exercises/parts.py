"""The questions that a problem asks: how a guess is read, and how it is marked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import isclose

from bayesviz.stats.numerics import Numbers
from bayesviz.tables import read_number
from bayesviz.text.numbers import exact, number, sentences

# How far a guess may be from the answer, as a share of the answer.
TOLERANCE = 0.01
# The positive guesses that a chart can draw.
SMALLEST, LARGEST = 1e-6, 1e6


def _read_guess(typed: str) -> float:
    if not typed.strip():
        raise ValueError("Type a number. A rough guess will do.")
    return read_number(typed)


def _is_rounded(guess: float, value: float) -> bool:
    """Whether the guess is the value to three digits or more."""
    return any(isclose(guess, float(f"{value:.{digits}g}")) for digits in range(3, 10))


@dataclass(frozen=True)
class Verdict:
    """Whether a guess is right, and what to tell the student, in plain text."""

    right: bool
    text: str


@dataclass(frozen=True)
class NumberPart:
    """A positive number, right within the tolerance."""

    key: str
    label: str
    answer: float
    # Where each common slip leads, by the reason to give for it.
    slips: Mapping[str, Numbers] = field(default_factory=dict)
    # Slips that stay within the tolerance whatever the numbers. Only their own digits show them.
    close_slips: Mapping[str, float] = field(default_factory=dict)

    rule = (
        f"A decimal or a fraction counts as right if it is within {TOLERANCE:.0%} of the answer, "
        "so three significant digits are enough."
    )
    example = "decimal or fraction"

    def read(self, typed: str) -> float:
        guess = _read_guess(typed)
        if not SMALLEST <= guess <= LARGEST:
            raise ValueError(f"Give a positive number, from {SMALLEST:f} to {exact(LARGEST)}.")
        return guess

    def margin(self, target: float) -> float:
        """How far from the target a guess may be, and still count as it."""
        return TOLERANCE * abs(target)

    def matches(self, guess: float, target: float) -> bool:
        return abs(guess - target) <= self.margin(target) * (1 + 1e-9)

    @property
    def rewards_a_slip(self) -> bool:
        """Whether some slip's result, in full or to three digits, would be marked right."""
        guesses = (
            guess
            for slip in map(float, self.slips.values())
            for guess in (slip, float(f"{slip:.3g}"))
        )
        return any(self.matches(guess, self.answer) for guess in guesses)

    def mark(self, guess: float) -> Verdict:
        said = f"You said {exact(guess) if guess.is_integer() else number(guess, digits=4)}."
        shown = [why for why, slip in self.close_slips.items() if _is_rounded(guess, slip)]
        slipped = bool(shown) and not _is_rounded(guess, self.answer)
        right = self.matches(guess, self.answer) and not slipped
        reason = ""
        if slipped:
            reason = shown[0]
        elif not right:
            reason = self._diagnosis(guess)
        answer = f"The answer is {number(self.answer)}."
        return Verdict(right, sentences(said, reason, answer))

    def _diagnosis(self, guess: float) -> str:
        reasons = [
            reason for reason, value in self.slips.items() if self.matches(guess, float(value))
        ]
        if reasons:
            return min(reasons, key=lambda reason: abs(float(self.slips[reason]) - guess))
        if abs(guess - self.answer) <= 5 * TOLERANCE * self.answer and not isinstance(self, Whole):
            return "That is close. If you rounded in an earlier step, keep more digits there."
        return ""


class Whole(NumberPart):
    """A whole number, which must be exact."""

    rule = "Whole numbers must be exact."
    example = "whole number"

    def read(self, typed: str) -> float:
        guess = _read_guess(typed)
        if not (1 <= guess <= LARGEST and guess.is_integer()):
            raise ValueError(f"Give a whole number, from 1 to {exact(LARGEST)}.")
        return guess

    def margin(self, target: float) -> float:
        return 0


class Probability(NumberPart):
    """A number from 0 to 1, which may be typed as a percentage."""

    example = "decimal, fraction or percentage"

    def read(self, typed: str) -> float:
        typed = typed.strip()
        guess = _read_guess(typed[:-1]) / 100 if typed.endswith("%") else _read_guess(typed)
        if not 0 <= guess <= 1:
            raise ValueError(
                "A probability is between 0 and 1. Write a percentage with its % sign."
            )
        return guess


@dataclass(frozen=True)
class ChoicePart:
    """One of a few options. A guess is an option's index."""

    key: str
    label: str
    options: tuple[str, ...]
    answer: int
    why: str

    def read(self, chosen: str) -> float:
        if chosen not in self.options:
            raise ValueError("Choose one.")
        return float(self.options.index(chosen))

    def mark(self, guess: float) -> Verdict:
        said, answer = self.options[int(guess)], self.options[self.answer]
        if said == answer:
            return Verdict(True, f"You said “{said}”. {self.why}")
        return Verdict(False, f"You said “{said}”; the answer is “{answer}”. {self.why}")


ProblemPart = NumberPart | ChoicePart
# One guess for each part, by its key.
Guesses = Mapping[str, float]
