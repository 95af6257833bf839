"""Typed text or a file as a value, and what reading it gives."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import lru_cache

from bayesviz.scenario import entry as reader
from bayesviz.scenario.fitting import fitting_models
from bayesviz.scenario.reading import Spec
from bayesviz.stats.models import Model, Normal


@dataclass(frozen=True)
class Entry:
    raw: str | bytes
    file_name: str = ""
    choices: Spec = field(default_factory=dict, hash=False)

    @classmethod
    def restored(cls, raw: str | bytes, choices: Spec, file_name: str = "") -> Entry:
        return cls(raw, file_name, choices)

    def for_model(self, model: Model) -> Entry:
        return self


@dataclass(frozen=True)
class Outcome:
    read: reader.Entry
    model: Model
    spec: Spec | None
    nouns: dict[str, str]


@lru_cache(maxsize=4)
def read_entry(entry: Entry, model: Model | None = None) -> Outcome:
    unread = reader.Entry.restored(entry.raw, entry.choices).for_choosing(model is not None)
    model = model or next(iter(fitting_models(unread)), Normal()).starter()
    read = unread.read(model)
    try:
        if (
            isinstance(entry.raw, bytes)
            and read.reading is not None
            and not len(read.reading.values)
        ):
            raise ValueError("This file holds no data.")
        source = "typed" if isinstance(entry.raw, str) else "uploaded"
        adopt = model == model.starter()
        return Outcome(read, *reader.data_spec(read, model, source, adopt), read.nouns)
    except ValueError as error:
        return Outcome(replace(read, problem=str(error)), model, None, {})
