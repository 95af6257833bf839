"""A document as plain values. Its data and files are compressed and kept apart, as attachments."""

import base64
import hashlib
import json
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import msgspec

from bayesviz.scenario import Scenario, format, links
from bayesviz.scenario.entry import Entry, compressed
from bayesviz.scenario.reading import Spec, frozen, numbers
from bayesviz.work.document import Controls, Document

LARGEST_UNPACKED = 20_000_000


@dataclass
class Attachments:
    """Compressed contents as text. A key names its content, so many steps can share one copy."""

    texts: dict[str, str] = field(default_factory=dict)
    # The data on screen and their key. This spares compressing them on each run.
    _latest: tuple[Spec, str] | None = None

    def add(self, packed: str) -> str:
        """Keep a compressed content, and give its key."""
        key = next((key for key, text in self.texts.items() if text is packed), "")
        key = key or hashlib.blake2b(packed.encode(), digest_size=8).hexdigest()
        self.texts[key] = packed
        return key

    def add_data(self, data: Spec) -> str:
        """Keep a scenario's data, which never change, and give their key."""
        if not (self._latest and self._latest[0] is data and self._latest[1] in self.texts):
            self._latest = data, self.add(compressed(links.as_json(data)))
        return self._latest[1]

    def get(self, key: str) -> bytes | None:
        """The content, or None if the browser had no room for it or has damaged it."""
        unpacker = zlib.decompressobj()
        try:
            raw = unpacker.decompress(base64.b64decode(self.texts.get(key, "")), LARGEST_UNPACKED)
        except (ValueError, zlib.error):
            return None
        return raw if unpacker.eof else None


class EntryRecord(msgspec.Struct):
    """Text or a file, with the choices made about it. `raw` is an attachment's key."""

    raw: str
    typed: bool
    file_name: str
    choices: dict[str, Any]

    def entry(self, attachments: Attachments) -> Entry | None:
        """The entry, unless its attachment is lost or its choices are damaged."""
        raw = attachments.get(self.raw)
        if raw is not None:
            with suppress(ValueError):
                content = raw.decode() if self.typed else raw
                return Entry.restored(content, self.choices, self.file_name)
        return None


class Record(msgspec.Struct, omit_defaults=True):
    """A document. `scenario` is its spec without the data, and `data` is an attachment's key."""

    title: str
    scenario: Spec
    data: str
    controls: Controls = {}
    table: EntryRecord | None = None
    pending: EntryRecord | None = None
    awaiting: str = ""
    suggested: dict[str, str] = {}
    model_guessed: bool = False

    @classmethod
    def of(cls, document: Document, attachments: Attachments) -> "Record":
        """The document's record. What it needs is added to the attachments."""
        spec = document.scenario.spec
        data = attachments.add_data(spec.pop("data"))
        return cls(
            document.title,
            spec,
            data,
            {page: values for page, values in document.controls.items() if values},
            _entry_record(document.table, attachments),
            _entry_record(document.pending, attachments),
            document.awaiting,
            document.suggested,
            document.model_guessed,
        )

    @property
    def attached(self) -> list[str]:
        """Its attachments' keys, the most needed first: a file can go if its values are kept."""
        return [self.data, *(entry.raw for entry in (self.table, self.pending) if entry)]

    def document(self, attachments: Attachments) -> Document:
        """Raises ValueError if the record is damaged."""
        return Document(
            stored_scenario(self.scenario, attachments.get(self.data)),
            self.controls,
            self.table.entry(attachments) if self.table else None,
            self.pending.entry(attachments) if self.pending else None,
            self.awaiting,
            self.suggested,
            self.model_guessed,
        )


def _entry_record(entry: Entry | None, attachments: Attachments) -> EntryRecord | None:
    if entry is None:
        return None
    key = attachments.add(entry.content.packed)
    return EntryRecord(key, entry.content.typed, entry.file_name, entry.choices)


def stored_scenario(spec: Spec, data: bytes | None) -> Scenario:
    """A scenario from its stored spec and data. If the data were lost, it asks for them."""
    spec = spec | {"data": json.loads(data) if data else links.WITHHELD}
    format.check(spec, format.ScenarioJson)
    if isinstance(spec["data"].get("values"), list):
        # As an array they take a quarter of the room.
        spec["data"]["values"] = frozen(numbers(spec["data"], "values"))
    return Scenario.from_spec(spec)


def to_text(record: Record) -> str:
    """The record as JSON, written so that it can hold an infinite bound."""
    return links.as_json(msgspec.to_builtins(record, enc_hook=lambda x: x.tolist())).decode()


def from_text(text: str, form: Any) -> Any:
    """A stored text, checked against its form. Raises ValueError if it is damaged."""
    try:
        return msgspec.convert(json.loads(text), form)
    except (msgspec.ValidationError, RecursionError) as error:
        raise ValueError(f"The stored text is damaged: {error}") from None
