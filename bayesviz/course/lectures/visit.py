"""One pass through a lecture: which step is on screen, and how much of it has been revealed."""

import secrets
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

import msgspec

from bayesviz.course.lectures.drafts import Library, Progress
from bayesviz.course.lectures.lecture import ALL_CURVES, LAST_FRAME, Lecture, Step
from bayesviz.course.lectures.questions import Sketch
from bayesviz.scenario.links import Saved


@dataclass
class Visit:
    lecture: Lecture
    library: Library
    # The part of the address that names the lecture.
    source: dict[str, str]
    # Before a class, nothing is remembered, so each question is asked afresh.
    projected: bool = False
    place: int = 0
    curves: int = ALL_CURVES
    # Whether the step's answer and closing words are shown.
    told: bool = False
    # What has been typed, chosen or drawn for the question, and whether it is to be marked.
    entry: Any = None
    committed: bool = False
    # Names each opening of a step, and gives the player's frame for it.
    cue: tuple[str, int | None] = ("", None)
    # Whether the visitor has done nothing yet, and whether their address named no step either.
    untouched: bool = True
    resumes: bool = False
    _progress: Progress = field(default_factory=Progress)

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
    def address(self) -> dict[str, str]:
        mode = {"present": "1"} if self.projected else {}
        return self.source | {"step": str(self.place + 1)} | mode

    @property
    def asking(self) -> bool:
        return self.step.question is not None and not self.told

    @property
    def holding_back(self) -> bool:
        """Whether the page's own sentences would give the answer, or the player's ending, away."""
        return self.asking or (self._plays and not self.told)

    @property
    def _plays(self) -> bool:
        return self.step.player not in (None, LAST_FRAME)

    @property
    def _first_curves(self) -> int:
        """A sketch has a chart of its own until it is answered."""
        return ALL_CURVES if isinstance(self.step.question, Sketch) else self.step.first_curves

    @property
    def _name(self) -> str:
        """Progress goes by the title, so that it outlasts a correction and a new link."""
        return f"{crc32(self.lecture.title.encode()):x}"

    @property
    def progress(self) -> Progress:
        return self.library.progress(self._name)

    def _question_key(self, place: int) -> str:
        step = self.lecture.steps[place]
        return f"{crc32(msgspec.json.encode([step.title, step.question])):x}"

    def answered(self) -> list[bool]:
        answers = {} if self.projected else self.progress.answers
        return [self._question_key(place) in answers for place in range(self.last + 1)]

    def open(self, place: int, finished: bool = False) -> None:
        """Show a step as it was prepared, as a student left it, or as it ends."""
        self.place = min(max(place, 0), self.last)
        step, key = self.step, self._question_key(self.place)
        answers = {} if self.projected else self.progress.answers
        self.entry, self.curves = answers.get(key), self._first_curves
        self.committed = self.entry is not None
        nothing_to_guess = not step.question and self.curves == ALL_CURVES
        self.told = nothing_to_guess and not (step.after and (self.projected or self._plays))
        if finished or key in answers:
            self.told, self.curves = True, ALL_CURVES
        played = (finished or key in answers) and step.player is not None
        self.cue = secrets.token_hex(4), step.until if played else step.player

    def catch_up(self) -> None:
        """Take up the progress that the browser has sent since the lecture was opened."""
        if self.untouched and not self.projected and self._progress != self.progress:
            self._progress = self.progress
            self.open(self._progress.place if self.resumes else self.place)

    def turn(self, place: int, finished: bool = False) -> None:
        self.open(place, finished)
        self._remember()

    def tell(self) -> None:
        # At home nobody has clicked through the player, and the closing words are about its end.
        if self._plays and not (self.projected or self.told):
            self.cue = secrets.token_hex(4), self.step.until
        self.told, self.curves = True, ALL_CURVES
        self._remember()

    def commit(self) -> None:
        """Raises ValueError if the entry can't be read."""
        if self.step.question:
            self.step.question.read(self.entry, self.view)
            self.committed = True
        self.tell()

    def ask_again(self) -> None:
        entry = self.entry
        self.told = False
        self._remember()
        self.open(self.place)
        self.entry = entry

    def forward(self, series: int, player_waits: bool) -> None:
        """A clicker's press: the next curve, else the ending, else the next step."""
        self.untouched, hidden = False, series - self.curves
        if hidden > 1:
            self.curves += 1
        elif hidden == 1 and player_waits:
            self.curves = ALL_CURVES
            self.told = not (self.step.question or self.step.after)
        elif hidden == 1 or (not self.told and (self.step.question or self.step.after)):
            try:
                self.commit()
            except ValueError:
                self.tell()
        elif self.place < self.last:
            self.turn(self.place + 1)

    def back(self, series: int, played: bool) -> None:
        """Before a class, undo a press. At home, go to the step before."""
        step, shown = self.step, min(self.curves, series)
        ended = self.told and bool(step.question or step.after)
        if self.projected and (ended or shown > self._first_curves):
            self.told = self.committed = False
            if shown > self._first_curves and not (ended and played):
                self.curves = shown - 1
        elif self.place:
            self.turn(self.place - 1, finished=self.projected)

    def _remember(self) -> None:
        self.untouched = False
        if self.projected:
            return
        key, answers = self._question_key(self.place), self.progress.answers
        answers.pop(key, None)
        if self.step.question and self.told:
            answers[key] = self.entry if self.committed else None
        self.library.note_progress(self._name, Progress(self.place, answers))
