"""Frames that a class shares when it opens one link. Private data never enter."""

from collections import OrderedDict
from collections.abc import Callable
from hashlib import sha256
from threading import Lock

MOST_BYTES = 40_000_000
# What an entry takes besides its content.
_OVERHEAD = 300


class SharedFrames:
    """The most recently used, up to a total size."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._room = most_bytes
        self._kept: OrderedDict[bytes, tuple[list[int], bytes]] = OrderedDict()
        self._index = Lock()
        # Those who ask for the same frames at the same moment wait for the first of them.
        self._turns = [Lock() for _ in range(256)]

    def __len__(self) -> int:
        return len(self._kept)

    def get(
        self, question: str, work: Callable[[], tuple[list[int], bytes]]
    ) -> tuple[list[int], bytes]:
        """Some stops and their packet."""
        key = sha256(question.encode(errors="replace")).digest()
        with self._turns[key[0]]:
            with self._index:
                if key in self._kept:
                    self._kept.move_to_end(key)
                    return self._kept[key]
            made = work()
            with self._index:
                self._kept[key] = made
                self._room -= len(made[1]) + _OVERHEAD
                while self._room < 0:
                    self._room += len(self._kept.popitem(last=False)[1][1]) + _OVERHEAD
            return made


SHARED = SharedFrames()
