"""One pass through a lecture: which step is on screen, and how much of it has been revealed."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bayesviz.course.lectures.drafts import Library
from bayesviz.course.lectures.lecture import ALL_CURVES, LAST_FRAME, Lecture, Step
from bayesviz.course.lectures.progress import FirstTry, LectureProgress
from bayesviz.course.lectures.questions import Question, SketchQuestion
from bayesviz.course.lectures.subject import LeftOutError
from bayesviz.lesson.section import HOLDING_BACK, PRESENTED, REVEALED
from bayesviz.scenario.links import Saved

# In an address, `shown` is a number of curves, or this once the step has ended.
ENDED = "all"


@dataclass
class Visit:
    lecture: Lecture
    library: Library
    # The part of the address that names the lecture.
    source: dict[str, str]
    # Before a class, nothing is stored, so each question is asked afresh.
    projected: bool = False
    place: int = 0
    curves: int = ALL_CURVES
    # Whether the step's answer and closing words are shown.
    told: bool = False
    # Why the step's question can't be asked, if it can't.
    problem: str = ""
    # What has been typed, chosen or drawn for the question, and whether it is to be marked.
    entry: Any = None
    committed: bool = False
    # Whether the student is trying a question again, after seeing its answer.
    practising: bool = False
    # Names each opening of a step, and gives the player's frame for it.
    cue: tuple[str, int | None] = ("", None)
    # Whether the visitor has done nothing since they arrived.
    untouched: bool = True
    # The step and the reveal that their address named, and the stored progress that went with it.
    _arrival: tuple[str, str] = ("", "")
    _arrived_with: object = None
    # The step and the reveal at which Present was last switched off.
    _paused: tuple[int, str] = (0, "")

    @property
    def step(self) -> Step:
        return self.lecture.steps[self.place]

    @property
    def view(self) -> Saved:
        return self.lecture.views[self.place]

    @property
    def last(self) -> int:
        return len(self.lecture.steps) - 1

    @property
    def question(self) -> Question | None:
        """The step's question, if it has an answer with these data."""
        return None if self.problem else self.step.question

    @property
    def asking(self) -> bool:
        return self.question is not None and not self.told

    @property
    def holding_back(self) -> bool:
        """Whether the page's own sentences would give the answer, or the player's ending, away."""
        return self.asking or (self._plays and not self.told)

    @property
    def presentation(self) -> dict[str, Any]:
        """The controls that choose the step's fold, and hide what is still to come."""
        hidden = {REVEALED.key: self.curves, HOLDING_BACK.key: self.holding_back}
        return {PRESENTED.key: self.step.fold} | hidden

    @property
    def has_ending(self) -> bool:
        """Whether there is an answer or closing words to show."""
        return bool(self.question or self.step.after)

    @property
    def address(self) -> dict[str, str]:
        """It holds all that a reload, or a new connection, needs to show the step as it is."""
        address = self.source | {"step": str(self.place + 1)}
        if self.projected:
            address["present"] = "1"
        if self._shown:
            address["shown"] = self._shown
        return address

    @property
    def _shown(self) -> str:
        # At home, the stored progress tells whether a question has been answered.
        as_prepared = (self.curves, self.told) == (self._first_curves, self._told_at_first)
        if as_prepared or (self.question and not self.projected):
            return ""
        return ENDED if self.told else str(self.curves)

    @property
    def _plays(self) -> bool:
        return self.step.player not in (None, LAST_FRAME)

    @property
    def _first_curves(self) -> int:
        # A sketch has a chart of its own until it is answered.
        if self.problem or isinstance(self.question, SketchQuestion):
            return ALL_CURVES
        return self.step.first_curves

    @property
    def _told_at_first(self) -> bool:
        if self.question or self._first_curves < ALL_CURVES:
            return False
        return not (self.step.after and (self.projected or self._plays))

    def _progress(self) -> LectureProgress:
        return LectureProgress(self.library, self.lecture)

    def outcomes(self) -> list[FirstTry | None]:
        """How the student did at each step's question. A class sees nobody's."""
        progress = self._progress()
        return [None if self.projected else progress.outcome(at) for at in range(self.last + 1)]

    def arrive(self, query: Mapping[str, str]) -> None:
        """Open the step that an address names."""
        self._arrival = query.get("step", "")[:4], query.get("shown", "")[:3]
        self.catch_up()

    def catch_up(self) -> None:
        """The browser sends the stored progress a moment after the lecture has been opened."""
        if not self.untouched:
            return
        step, shown = self._arrival
        if step.isdecimal():
            place = int(step) - 1
        else:
            place = 0 if self.projected else self._progress().place
        if self._arrived_with != (found := (place, self.outcomes())):
            self._arrived_with = found
            self._reopen(place, shown)

    def _reopen(self, place: int, shown: str) -> None:
        self.open(place)
        if self.question and not self.projected:
            return
        if shown == ENDED:
            self.open(place, finished=True)
        elif shown.isdecimal():
            self.told, self.curves = False, min(int(shown), ALL_CURVES)

    def open(self, place: int, finished: bool = False) -> None:
        """Show a step as it was prepared, as a student left it, or as it ends."""
        self.place = min(max(place, 0), self.last)
        self.problem, self.practising = _problem_of(self.step, self.view), False
        outcome = self.outcomes()[self.place]
        self.entry = outcome.entry if outcome else None
        self.committed = self.entry is not None
        self._show(finished or outcome is not None)

    def _show(self, finished: bool) -> None:
        step = self.step
        self.told = finished or self._told_at_first
        self.curves = ALL_CURVES if finished else self._first_curves
        frame = step.until if finished and step.player is not None else step.player
        self.cue = secrets.token_hex(4), frame

    def turn(self, place: int, finished: bool = False) -> None:
        """Go to a step, and store that the student is there."""
        self.open(place, finished)
        self._record()

    def present(self, on: bool) -> None:
        """Switch Present on or off. Switching it off and on again rewinds nothing."""
        if on == self.projected:
            return
        if not on:
            self._paused = self.place, self._shown
        place, shown = self._paused
        self.projected, self.untouched = on, False
        self._reopen(self.place, shown if on and place == self.place else "")

    def tell(self) -> None:
        """Show every curve, the answer and the closing words."""
        # At home nobody has clicked through the player, and the closing words are about its end.
        if self._plays and not (self.projected or self.told):
            self.cue = secrets.token_hex(4), self.step.until
        self.told, self.curves = True, ALL_CURVES
        if self.question and self.committed:
            self._record(
                FirstTry(self.entry, bool(self.question.mark(self.entry, self.view).right))
            )
        else:
            self._record(FirstTry() if self.question else None)

    def commit(self) -> None:
        """Mark the entry, and show the answer. Raises ValueError if the entry can't be read."""
        if self.question:
            self.question.read(self.entry, self.view)
            self.committed = True
        self.tell()

    def ask_again(self) -> None:
        """For practice: the first outcome stands."""
        self.practising, self.committed, self.untouched = True, False, False
        self._show(finished=False)

    def forward(self, series: int, player_waits: bool) -> None:
        """A clicker's press: the next curve, else the ending, else the next step."""
        self.untouched, hidden = False, series - self.curves
        if hidden > 1:
            self.curves += 1
        elif hidden == 1 and player_waits:
            self.curves, self.told = ALL_CURVES, not self.has_ending
        elif hidden == 1 or (self.has_ending and not self.told):
            try:
                self.commit()
            except ValueError:
                self.tell()
        elif self.place < self.last:
            self.turn(self.place + 1)

    def back(self, series: int, played: bool) -> None:
        """Before a class, undo a press. At home, go to the step before."""
        self.untouched, shown = False, min(self.curves, series)
        ended = self.told and self.has_ending
        if self.projected and (ended or shown > self._first_curves):
            self.told = self.committed = False
            if shown > self._first_curves and not (ended and played):
                self.curves = shown - 1
        elif self.place:
            self.turn(self.place - 1, finished=self.projected)

    def _record(self, outcome: FirstTry | None = None) -> None:
        self.untouched = False
        if not self.projected:
            self._progress().record(self.place, outcome)


def _problem_of(step: Step, view: Saved) -> str:
    try:
        if step.question:
            step.question.solution(view)
    except LeftOutError:
        return "This question is unavailable, because it needs data that were left out."
    except ValueError as error:
        return f"This question can't be asked. {error}"
    return ""
