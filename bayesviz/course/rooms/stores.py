"""Where rooms live: in this process, or in a Redis or Valkey server that several copies share."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

import msgspec
from msgspec.structs import replace

from bayesviz.course.rooms.room import HOURS, Room, new_stamp

MOST_ROOMS = 50
# On a full server, a room that has students makes way only after this long without a move.
IDLE_MINUTES = 60
Move = Callable[[Room], Room]
_log = logging.getLogger(__name__)


class NoRoomError(ValueError):
    """It never was, has ended or expired, or was lost in a restart."""

    def __init__(self) -> None:
        super().__init__("This room is no longer open.")


class StoreError(ValueError):
    """The rooms can't be reached just now."""


class RoomStore(ABC):
    @abstractmethod
    def get(self, code: str) -> Room | None: ...

    @abstractmethod
    def add(self, room: Room) -> bool:
        """False if its code is taken. Raises ValueError if no idle room can make way for it."""

    @abstractmethod
    def change(self, code: str, move: Move) -> Room:
        """Make a move, with none lost to another made at the same time. It may be tried again."""

    @abstractmethod
    def remove(self, code: str) -> None: ...


def _moved(room: Room | None, move: Move) -> Room:
    if room is None:
        raise NoRoomError
    moved = move(room)
    if moved is room:
        return room
    return replace(moved, stamp=new_stamp(), revision=moved.revision + 1, last_used=time.time())


def _making_way(rooms: Collection[Room]) -> list[str]:
    """On a full server, the code of the room that goes: an empty one first, and the longest idle.

    Its lecturer's browser has a copy, from which it can be restored.
    """
    if len(rooms) < MOST_ROOMS:
        return []
    long_ago = time.time() - 60 * IDLE_MINUTES
    idle = [room for room in rooms if not room.seats or room.last_used < long_ago]
    if not idle:
        raise ValueError(
            f"This server has its limit of {MOST_ROOMS} rooms, and all are in use. Try later, or "
            "run a copy of your own."
        )
    return [min(idle, key=lambda room: (bool(room.seats), room.last_used)).code]


def _unexpired(rooms: dict[str, Room]) -> dict[str, Room]:
    now = time.time()
    return {code: room for code, room in list(rooms.items()) if room.expires > now}


class MemoryStore(RoomStore):
    def __init__(self) -> None:
        self._rooms: dict[str, Room] = {}
        self._lock = Lock()

    def _open_rooms(self) -> dict[str, Room]:
        self._rooms = _unexpired(self._rooms)
        return self._rooms

    def get(self, code: str) -> Room | None:
        with self._lock:
            return self._open_rooms().get(code)

    def add(self, room: Room) -> bool:
        with self._lock:
            rooms = self._open_rooms()
            if room.code in rooms:
                return False
            for code in _making_way(rooms.values()):
                del rooms[code]
            rooms[room.code] = room
            return True

    def change(self, code: str, move: Move) -> Room:
        with self._lock:
            rooms = self._open_rooms()
            room = rooms[code] = _moved(rooms.get(code), move)
            return room

    def remove(self, code: str) -> None:
        with self._lock:
            self._rooms.pop(code, None)


class RedisStore(RoomStore):
    """A room is a hash of its JSON and its stamp. While the stamp stands, it isn't read again."""

    _PREFIX = "bayesviz:1:room:"
    # The open rooms' codes, scored by when they expire.
    _INDEX = "bayesviz:1:rooms"

    def __init__(self, url: str) -> None:
        try:
            import redis
        except ImportError:
            raise StoreError(
                "This server is set to keep rooms in Redis, but lacks the redis extra of bayesviz."
            ) from None
        pool = redis.BlockingConnectionPool.from_url(
            url, max_connections=16, socket_timeout=2, socket_connect_timeout=2
        )
        self._client: Any = redis.Redis(connection_pool=pool)
        self._failure = redis.RedisError
        self._last_logged = ""
        self._known: dict[str, Room] = {}
        # This copy's moves queue here, so that only other copies can make one be tried again.
        self._lock = Lock()

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except self._failure as error:
            # Rooms are looked at many times a second, so one failure is logged once.
            if (cause := f"{type(error).__name__}: {error}") != self._last_logged:
                self._last_logged = cause
                _log.error("Rooms can't be reached in Redis. %s", cause)
            raise StoreError(
                "The rooms can't be reached just now. The server's log gives the cause."
            ) from None
        self._last_logged = ""

    def _read(self, client: Any, code: str) -> Room | None:
        stamp, known = client.hget(self._PREFIX + code, "stamp"), self._known.get(code)
        if known and stamp == known.stamp.encode():
            return known
        if not (text := stamp is not None and client.hget(self._PREFIX + code, "room")):
            self._known.pop(code, None)
            return None
        room = msgspec.json.decode(text, type=Room)
        self._known = _unexpired(self._known) | {code: room}
        return room

    def _write(self, pipe: Any, room: Room) -> None:
        key = self._PREFIX + room.code
        pipe.multi()
        pipe.hset(key, mapping={"stamp": room.stamp, "room": msgspec.json.encode(room)})
        pipe.pexpireat(key, int(1000 * room.expires))

    def get(self, code: str) -> Room | None:
        with self._reaching():
            return self._read(self._client, code)

    def add(self, room: Room) -> bool:
        def attempt(pipe: Any) -> bool:
            if pipe.exists(self._PREFIX + room.code):
                return False
            codes = [code.decode() for code in pipe.zrange(self._INDEX, 0, -1)]
            leaving = _making_way([other for code in codes if (other := self._read(pipe, code))])
            self._write(pipe, replace(room, stamp=new_stamp()))
            for code in leaving:
                pipe.delete(self._PREFIX + code).zrem(self._INDEX, code)
            pipe.zremrangebyscore(self._INDEX, 0, time.time())
            pipe.zadd(self._INDEX, {room.code: room.expires})
            pipe.expire(self._INDEX, 3600 * HOURS)
            return True

        with self._reaching():
            return self._client.transaction(attempt, self._INDEX, value_from_callable=True)

    def change(self, code: str, move: Move) -> Room:
        def attempt(pipe: Any) -> Room:
            before = self._read(pipe, code)
            if (room := _moved(before, move)) is not before:
                self._write(pipe, room)
            return room

        with self._lock, self._reaching():
            room = self._client.transaction(attempt, self._PREFIX + code, value_from_callable=True)
            self._known[code] = room
            return room

    def remove(self, code: str) -> None:
        with self._reaching():
            self._client.pipeline().delete(self._PREFIX + code).zrem(self._INDEX, code).execute()
        self._known.pop(code, None)
