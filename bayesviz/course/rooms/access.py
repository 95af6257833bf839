"""Who may do what: the lecturer by a key that only their browser has, and students by the code."""

import secrets
import time
from collections import defaultdict
from dataclasses import dataclass
from threading import Lock
from typing import Self

from msgspec.structs import replace

from bayesviz.course.rooms.room import Room, digest, new_stamp
from bayesviz.course.rooms.stores import Move, NoRoomError, Store
from bayesviz.course.rooms.topic import Topic

# Different wrong codes in a minute. A whole class may share an address, and mistype in many ways.
WRONG_FOR_A_BROWSER, WRONG_FOR_AN_ADDRESS, MOST_WRONG = 5, 100, 10_000


@dataclass(frozen=True)
class Hold:
    """The lecturer's right to a room."""

    store: Store
    code: str
    key: str

    @classmethod
    def open(cls, store: Store, topic: Topic | None) -> Self:
        key = secrets.token_urlsafe(24)
        while not store.add(room := Room.new(key, topic)):
            pass
        return cls(store, room.code, key)

    def _owns(self, room: Room) -> bool:
        return room.code == self.code and room.owner == digest(self.key)

    @property
    def room(self) -> Room | None:
        room = self.store.get(self.code)
        return room if room and self._owns(room) else None

    def make(self, move: Move) -> Room:
        def checked(room: Room) -> Room:
            if not self._owns(room):
                raise NoRoomError
            return replace(move(room), turn=new_stamp())

        return self.store.change(self.code, checked)

    def restore(self, copy: str) -> None:
        room = Room.from_copy(copy)
        if not self._owns(room) or room.expires <= time.time():
            raise NoRoomError
        if not self.store.add(room) and not self.room:
            raise ValueError("Another room now has this code.")

    def end(self) -> None:
        if self.room:
            self.store.remove(self.code)


class Door:
    """Limits guessing. It never stops a student who has a place, or who scanned the QR code."""

    def __init__(self, store: Store) -> None:
        self.store, self._lock = store, Lock()
        self._minute, self._count = 0, 0
        self._wrong: dict[str, set[str]] = defaultdict(set)

    def enter(self, code: str, token: str, address: str, ticket: str = "") -> Room:
        room = self.store.get(code)
        if room and room.number_of(token) is not None:
            return room
        if not (room and ticket == room.ticket):
            self._guess(code, room is not None, digest(token), digest(address))
        return self.store.change(code, lambda room: room.joined(token))

    def _guess(self, code: str, right: bool, browser: str, address: str) -> None:
        """Past the limit a right code is refused too, or the refusal would tell which is which."""
        limits = {browser: WRONG_FOR_A_BROWSER, address: WRONG_FOR_AN_ADDRESS}
        with self._lock:
            if (minute := int(time.time() // 60)) != self._minute:
                self._minute, self._count = minute, 0
                self._wrong.clear()
            spent = (len(self._wrong.get(who, ())) >= most for who, most in limits.items())
            if self._count >= MOST_WRONG or any(spent):
                raise ValueError("Too many wrong codes. Scan the QR code, or try in a minute.")
            for who in () if right else limits:
                self._count += code not in self._wrong[who]
                self._wrong[who].add(code)
