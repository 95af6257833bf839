"""Typed text or a file, as far as it could be read."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from bayesviz.scenario.entry import Entry, data_spec
from bayesviz.scenario.fitting import fitting_models
from bayesviz.stats.models import Model
from bayesviz.work.stash import Parcel, parcel

T = TypeVar("T")
LARGEST_KEPT_OPEN = 50_000


class Brought:
    """A class may each hold a large file, so between runs it is kept only compressed.

    `entry` then reads it again. What every run asks is answered without that.
    """

    def __init__(self, entry: Entry, file_name: str = "") -> None:
        self._entry: Entry | None = entry
        self._facts: dict[object, Any] = {}
        self.file_name, self.size, self.typed = (
            file_name,
            len(entry.raw),
            isinstance(entry.raw, str),
        )
        self.choices, self.model = entry.choices, entry.model
        self.problem, self.asks = entry.problem, entry.question is not None

    @cached_property
    def parcel(self) -> Parcel:
        raw = self.entry.raw
        return parcel(raw.encode(errors="replace") if isinstance(raw, str) else raw)

    @property
    def entry(self) -> Entry:
        if self._entry is None:
            assert self.model is not None
            raw = zlib.decompress(self.parcel.packed)
            unread = Entry.restored(raw.decode() if self.typed else raw, self.choices)
            self._entry = unread.read(self.model)
        return self._entry

    def rest(self) -> bool:
        """Let go of a large file's table. Gives whether there was one."""
        if self._entry is None or self.size <= LARGEST_KEPT_OPEN or self.problem or not self.model:
            return False
        self.parcel, self._entry = self.parcel, None
        return True

    def about(self, ask: Callable[[Entry], T]) -> T:
        """The answer to a small question about the entry, worked out once."""
        if ask not in self._facts:
            self._facts[ask] = ask(self.entry)
        return self._facts[ask]

    @property
    def fits(self) -> list[Model]:
        return self.about(fitting_models)

    def is_same(self, other: Brought) -> bool:
        return (self.parcel.key, self.choices) == (other.parcel.key, other.choices)

    def for_choosing(self, has_model: bool) -> Brought:
        entry = self.entry.for_choosing(has_model)
        return self if entry is self.entry else Brought(entry, self.file_name)

    def read_by(self, model: Model, source: str) -> Brought:
        """Read, with the model's refusal of any value as its problem."""
        entry = self.entry.read(model)
        try:
            if not entry.problem:
                data_spec(entry, model, source)
        except ValueError as error:
            entry = replace(entry, problem=str(error))
        return Brought(entry, self.file_name)
