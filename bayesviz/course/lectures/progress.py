"""A student's place in a lecture and their answers, which their browser keeps."""

import json
from collections import Counter
from contextlib import suppress
from hashlib import sha256
from typing import Any
from zlib import crc32

import msgspec

from bayesviz.course.lectures.drafts import Library
from bayesviz.course.lectures.lecture import Lecture, Step
from bayesviz.course.lectures.rewordings import as_released
from bayesviz.scenario import links
from bayesviz.stats.numerics import remembered

PROGRESS, PROGRESS_1 = "2:progress:", "1:progress:"


class FirstTry(msgspec.Struct):
    """A student's first try at a question. Later tries come after the answer, so don't count."""

    # None if they asked for the answer instead.
    entry: Any = None
    right: bool = False


class _Stored(msgspec.Struct):
    """For all lectures of one title. Their steps' keys tell them apart."""

    left_at: list[str] = []
    outcomes: dict[str, FirstTry] = {}


class _Stored1(msgspec.Struct):
    place: int = 0
    answers: dict[str, Any] = {}


@remembered
def _step_keys(lecture: Lecture) -> list[str]:
    """A step is known by its title, its question and its view. The rest can be revised freely."""
    keys, seen = [], Counter[str]()
    scenarios = {
        name: _digest([spec.get(part) for part in ("example", "model", "priors", "data")])
        for name, spec in lecture.scenarios.items()
    }
    for step in map(as_released, lecture.steps):
        view = [step.page, step.priors, step.prior, step.parameter, step.group, step.controls]
        question = msgspec.to_builtins(step.question)
        key = _digest([step.title, question, scenarios.get(step.scenario), view])
        seen[key] += 1
        keys.append(f"{key}-{seen[key]}")
    return keys


def _digest(value: Any) -> str:
    # A file and a link may differ in the order of fields, and in writing 2 or 2.0.
    same = json.dumps(json.loads(links.as_json(value), parse_int=float), sort_keys=True)
    return sha256(same.encode()).hexdigest()[:12]


def _key_in_version_1(step: Step) -> str:
    released = as_released(step)
    return f"{crc32(msgspec.json.encode([released.title, released.question])):x}"


class LectureProgress:
    """What the browser holds now for one lecture. Steps are given by their places."""

    def __init__(self, library: Library, lecture: Lecture) -> None:
        self._library, self._lecture = library, lecture
        self._name = f"{crc32(lecture.title.encode()):x}"
        self._keys = _step_keys(lecture)
        self._stored = library.read(PROGRESS + self._name, _Stored, None) or self._from_version_1()
        self._adopt_answers()

    def _from_version_1(self) -> _Stored:
        old = self._library.read(PROGRESS_1 + self._name, _Stored1, _Stored1())
        outcomes = {key: FirstTry(entry) for key, entry in old.answers.items()}
        return _Stored(self._keys[old.place : old.place + 1], outcomes)

    def _adopt_answers(self) -> None:
        """An answer of version 1 may fit several steps. It goes to one: where they were, if so."""
        outcomes = self._stored.outcomes
        for place in self.place, *range(len(self._keys)):
            step = self._lecture.steps[place]
            if step.question and (outcome := outcomes.pop(_key_in_version_1(step), None)):
                with suppress(ValueError):
                    view = self._lecture.views[place]
                    outcome.right = bool(step.question.mark(outcome.entry, view).right)
                outcomes[self._keys[place]] = outcome

    @property
    def place(self) -> int:
        """Where the student last was."""
        places = [self._keys.index(key) for key in self._stored.left_at if key in self._keys]
        return places[-1] if places else 0

    def outcome(self, place: int) -> FirstTry | None:
        """None until the answer to this step's question has been shown."""
        return self._stored.outcomes.get(self._keys[place])

    def record(self, place: int, outcome: FirstTry | None = None) -> None:
        """Note that the student is at this step, with the outcome if it is their first there."""
        stored, key = self._stored, self._keys[place]
        stored.left_at = [*(other for other in stored.left_at if other not in self._keys), key]
        if outcome:
            stored.outcomes.setdefault(key, outcome)
        self._library.write(PROGRESS + self._name, stored)
