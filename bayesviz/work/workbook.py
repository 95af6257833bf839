"""A learner's answers to the exercises. They stay out of links, and outlast the tab."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import msgspec

from bayesviz.course.exercises import DEFAULT_SEED, EXERCISES
from bayesviz.course.exercises.parts import Guesses
from bayesviz.course.exercises.problem import Problem

# The format's version begins each key in the browser.
VERSION = "1"
MOST_ATTEMPTS = 300


class Attempt(msgspec.Struct, omit_defaults=True):
    """One exercise at one seed."""

    hints: int = 0
    # What stands in each part's box.
    entries: dict[str, str] = {}
    committed: bool = False
    # Whether the worked solution was asked for in place of answering.
    shown: bool = False

    def guesses(self, problem: Problem) -> tuple[Guesses, dict[str, str]]:
        """The entries that can be read, and for each other one the reason why not."""
        read, unread = {}, {}
        for part in problem.parts:
            try:
                read[part.key] = part.read(self.entries.get(part.key, ""))
            except ValueError as error:
                unread[part.key] = str(error)
        return read, unread


class Progress(msgspec.Struct, omit_defaults=True):
    """One exercise, at any seed."""

    answered: bool = False
    # Whether it has ever been wholly right.
    solved: bool = False
    renewals: int = 0


class Place(msgspec.Struct):
    title: str = next(iter(EXERCISES))
    seed: int = DEFAULT_SEED


_KINDS: dict[str, type] = {"attempt": Attempt, "progress": Progress, "place": Place}


@dataclass
class Workbook:
    entries: dict[str, Any] = field(default_factory=dict)
    # Each entry as it came. Only those that differ are sent, so that two tabs undo nothing.
    _as_found: dict[str, Any] = field(default_factory=dict)

    def _entry(self, kind: str, name: str = "") -> Any:
        key = f"{VERSION}:{kind}:{name}"
        if key not in self.entries:
            self.entries[key] = _KINDS[kind]()
            self._as_found[key] = msgspec.to_builtins(self.entries[key])
        return self.entries[key]

    @property
    def place(self) -> Place:
        """Where the learner was last, to come back to."""
        return self._entry("place")

    def progress(self, title: str) -> Progress:
        return self._entry("progress", title)

    def attempt(self, title: str, seed: int) -> Attempt:
        attempts = [key for key in self.entries if ":attempt:" in key]
        for key in attempts[:-MOST_ATTEMPTS]:
            del self.entries[key], self._as_found[key]
        return self._entry("attempt", f"{title}:{seed}")

    def changes(self) -> dict[str, Any]:
        now = {key: msgspec.to_builtins(entry) for key, entry in self.entries.items()}
        changed = {key: entry for key, entry in now.items() if entry != self._as_found[key]}
        # One that is changed back must be sent too.
        self._as_found |= dict.fromkeys(changed)
        return changed

    def take_in(self, kept: dict[str, Any]) -> None:
        """Add what the browser holds, except where the learner has since done something."""
        newer = self.changes()
        for key, entry in list(kept.items())[-2 * MOST_ATTEMPTS :]:
            version, _, rest = key.partition(":")
            kind = _KINDS.get(rest.partition(":")[0])
            if version == VERSION and kind and key not in newer:
                with suppress(msgspec.ValidationError):
                    self.entries[key] = msgspec.convert(entry, kind)
                    self._as_found[key] = msgspec.to_builtins(self.entries[key])
