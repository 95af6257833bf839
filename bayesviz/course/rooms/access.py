"""Who may do what: the lecturer by a key that only their browser has, and students by the code."""

import secrets
import time
from dataclasses import dataclass
from threading import Lock
from typing import Self

from msgspec.structs import replace

from bayesviz.course.rooms.room import Room, digest, new_stamp
from bayesviz.course.rooms.stores import Move, NoRoomError, RoomStore
from bayesviz.course.rooms.topic import Topic

# Different wrong codes in a minute. Network addresses don't tell visitors apart behind a proxy, so
# the limit on all together is more than a full room's browsers can use up.
WRONG_FOR_A_BROWSER, MOST_WRONG = 5, 4000


@dataclass(frozen=True)
class Hold:
    """The lecturer's right to a room."""

    store: RoomStore
    code: str
    key: str

    @classmethod
    def open(cls, store: RoomStore, topic: Topic | None) -> Self:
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
            return replace(move(room), turn=new_stamp(), lecturers_moves=room.lecturers_moves + 1)

        return self.store.change(self.code, checked)

    def restore(self, copy: str) -> None:
        """Put a browser's copy in the store, unless the store has the room and its own is newer."""
        kept = replace(Room.from_copy(copy), restored=new_stamp(), turn=new_stamp())
        if not self._owns(kept) or kept.expires <= time.time():
            raise NoRoomError

        def newer(room: Room) -> Room:
            if not self._owns(room):
                raise ValueError("Another room now has this code.")
            return kept if room.is_older_than(kept) else room

        if not self.store.add(kept):
            self.store.change(self.code, newer)

    def end(self) -> None:
        if self.room:
            self.store.remove(self.code)


class Door:
    """Limits guessing. It never stops a student who has a place, or who scanned the QR code."""

    def __init__(self, store: RoomStore) -> None:
        self.store, self._lock = store, Lock()
        self._minute = 0
        # This minute's wrong codes: each browser's, and all.
        self._by_browser: dict[str, set[str]] = {}
        self._wrong: set[str] = set()

    def enter(self, code: str, token: str, ticket: str = "") -> Room:
        """The room, with a place for this token. Raises ValueError if there is none."""
        room = self.store.get(code)
        if room and room.number_of(token) is not None:
            return room
        if not (room and ticket == room.ticket):
            self._guess(code, room is not None, digest(token))
        return self.store.change(code, lambda room: room.joined(token))

    def _guess(self, code: str, right: bool, browser: str) -> None:
        """Past the limit a right code is refused too, or the refusal would tell which is which."""
        with self._lock:
            if (minute := int(time.time() // 60)) != self._minute:
                self._minute, self._by_browser, self._wrong = minute, {}, set()
            own = self._by_browser.get(browser, set())
            if len(own) >= WRONG_FOR_A_BROWSER or len(self._wrong) >= MOST_WRONG:
                raise ValueError("Too many wrong codes. Scan the QR code, or try in a minute.")
            if not right:
                self._by_browser[browser] = own | {code}
                self._wrong.add(code)
