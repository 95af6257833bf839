"""Data, files and past views, compressed and named by content, so that each is sent only once."""

import base64
import hashlib
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

LARGEST_UNPACKED = 20_000_000


class Parcel(NamedTuple):
    key: str
    packed: bytes


def parcel(raw: bytes, salt: bytes = b"") -> Parcel:
    """With a salt, the key says nothing of what it names."""
    return Parcel(hashlib.blake2b(raw, digest_size=8, key=salt).hexdigest(), zlib.compress(raw, 1))


@dataclass
class Stash:
    parcels: dict[str, bytes] = field(default_factory=dict)
    # The objects behind recent parcels, by identity, which spares packing them on every run.
    _packed: dict[int, tuple[object, str]] = field(default_factory=dict)

    def put(self, new: Parcel) -> str:
        self.parcels[new.key] = new.packed
        return new.key

    def key_of(self, thing: Any, as_bytes: Callable[[Any], bytes]) -> str:
        _, key = self._packed.get(id(thing), (None, ""))
        if key not in self.parcels:
            key = self.put(parcel(as_bytes(thing)))
            self._packed[id(thing)] = thing, key
        return key

    def get(self, key: str) -> bytes | None:
        """None if the browser had no room for it, or has damaged it."""
        unpacker = zlib.decompressobj()
        try:
            raw = unpacker.decompress(self.parcels.get(key, b""), LARGEST_UNPACKED)
        except zlib.error:
            return None
        return raw if unpacker.eof else None

    def size(self, keys: Iterable[str]) -> int:
        return sum(len(self.parcels.get(key, b"")) for key in set(keys))

    def keep_only(self, keys: Iterable[str], in_use: set[str]) -> None:
        self.parcels = {key: self.parcels[key] for key in keys if key in self.parcels}
        self._packed = {i: known for i, known in self._packed.items() if known[1] in in_use}

    def as_text(self, key: str) -> str:
        return base64.b64encode(self.parcels[key]).decode()

    def take_in(self, texts: dict[str, str]) -> None:
        self.parcels |= {key: base64.b64decode(text) for key, text in texts.items()}
