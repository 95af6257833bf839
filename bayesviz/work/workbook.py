"""A learner's answers to the exercises. They stay out of links, and outlast the tab."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import msgspec

from bayesviz.course.exercises import DEFAULT_SEED, EXERCISES
from bayesviz.course.exercises.parts import Guesses
from bayesviz.course.exercises.problem import Problem
from bayesviz.work.store import Store

# Every answer's key in the browser's store begins with this, which holds its version.
PREFIX = "2:answers:"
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


class Bookmark(msgspec.Struct):
    title: str = next(iter(EXERCISES))
    seed: int = DEFAULT_SEED


_KINDS: dict[str, type] = {"attempt": Attempt, "progress": Progress, "place": Bookmark}


@dataclass
class Workbook:
    """Each entry has a key of its own in the store, so that two tabs undo nothing."""

    store: Store = field(default_factory=Store)
    # The entries in use, which a page changes in place, and each one's text when last in step.
    _entries: dict[str, Any] = field(default_factory=dict)
    _texts: dict[str, str] = field(default_factory=dict)

    def _entry(self, kind: str, name: str = "") -> Any:
        key, form = f"{PREFIX}{kind}:{name}", _KINDS[kind]
        self._save(key)
        if self._texts.get(key) != self.store.get(key):
            self._entries[key], self._texts[key] = form(), self.store.get(key)
            with suppress(msgspec.DecodeError):
                self._entries[key] = msgspec.json.decode(self._texts[key], type=form)
        return self._entries[key]

    @property
    def place(self) -> Bookmark:
        """Where the learner was last, to come back to."""
        return self._entry("place")

    def progress(self, title: str) -> Progress:
        return self._entry("progress", title)

    def attempt(self, title: str, seed: int) -> Attempt:
        return self._entry("attempt", f"{title}:{seed}")

    def _save(self, key: str) -> None:
        if key not in self._entries:
            return
        entry = self._entries[key]
        text = "" if entry == type(entry)() else msgspec.json.encode(entry).decode()
        if text != self._texts[key]:
            self._texts[key] = text
            self.store.put(key, text)

    def save(self) -> None:
        """Write what the learner has changed to the store, and drop the oldest attempts."""
        for key in self._entries:
            self._save(key)
        for key in list(self.store.starting_with(f"{PREFIX}attempt:"))[:-MOST_ATTEMPTS]:
            self.store.put(key, "")
