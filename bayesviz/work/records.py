"""A study as plain values. What may be large stays in a stash, and is named by its key."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Any

from msgspec import Struct

from bayesviz.scenario import Scenario, format, links
from bayesviz.scenario.entry import Entry
from bayesviz.scenario.reading import Spec, frozen, numbers
from bayesviz.work.brought import Brought
from bayesviz.work.stash import Stash
from bayesviz.work.study import Controls, Study


class BroughtRecord(Struct):
    raw: str
    typed: bool
    file_name: str
    choices: dict[str, Any]


class Record(Struct):
    place: str
    # The scenario's spec, but for its data.
    scenario: Spec
    data: str
    controls: Controls
    brought: dict[str, BroughtRecord]
    data_aside: dict[str, str]
    kinds_aside: dict[str, Spec]
    suggested: dict[str, str]
    guessed: bool
    awaiting_file: bool
    topic: int
    first: Record | None

    @property
    def title(self) -> str:
        """What its owner would know it by."""
        nouns = self.scenario.get("nouns", {})
        files = (brought.file_name for brought in self.brought.values())
        names = nouns.get("story"), *files, nouns.get("quantity"), nouns.get("successes")
        return str(next(filter(None, names), f"data set {self.topic}"))

    @property
    def keys(self) -> list[str]:
        """Its parcels, the most needed first: a file can be missed if its values are kept."""
        earlier = self.first.keys if self.first else []
        return [
            self.data,
            *self.data_aside.values(),
            *earlier,
            *(b.raw for b in self.brought.values()),
        ]


def recorded(study: Study, stash: Stash) -> Record:
    spec = study.scenario.spec
    data = stash.key_of(spec.pop("data"), links.as_json)
    brought = {
        source: BroughtRecord(stash.put(b.parcel), b.typed, b.file_name, b.choices)
        for source, b in study.brought.items()
    }
    return Record(
        study.place,
        spec,
        data,
        {page: dict(values) for page, values in study.controls.items() if values},
        brought,
        {source: stash.key_of(aside, links.as_json) for source, aside in study.data_aside.items()},
        dict(study.kinds_aside),
        study.suggested,
        study.guessed,
        study.awaiting_file,
        study.topic,
        study.first,
    )


def revived(record: Record, stash: Stash) -> Study:
    """Data whose parcel is gone are withheld. Raises ValueError if the record is damaged."""
    data = stash.get(record.data)
    spec = json.loads(links.as_json(record.scenario))
    spec["data"] = json.loads(data) if data else links.WITHHELD
    format.check(spec, format.Scenario)
    if isinstance(spec["data"].get("values"), list):
        # As an array they take a quarter of the room.
        spec["data"]["values"] = frozen(numbers(spec["data"], "values"))
    scenario = Scenario.from_spec(spec)
    brought = {}
    for source, kept in record.brought.items():
        if (raw := stash.get(kept.raw)) is not None:
            with suppress(ValueError):
                entry = Entry.restored(raw.decode() if kept.typed else raw, kept.choices)
                brought[source] = Brought(entry, kept.file_name).read_by(scenario.model, source)
    asides = {source: stash.get(key) for source, key in record.data_aside.items()}
    return Study(
        scenario,
        {page: dict(values) for page, values in record.controls.items()},
        brought,
        {source: json.loads(raw) for source, raw in asides.items() if raw},
        dict(record.kinds_aside),
        record.suggested,
        record.guessed,
        record.awaiting_file,
        record.topic,
        record.first,
    )
