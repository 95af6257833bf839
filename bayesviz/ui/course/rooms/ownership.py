"""This server's rooms, and the lecturer's right to one, which only their browser has."""

import os
import time
from contextlib import suppress
from functools import cache

import msgspec

from bayesviz.course.rooms.access import Door, Hold
from bayesviz.course.rooms.room import Room
from bayesviz.course.rooms.stores import MemoryStore, RedisStore
from bayesviz.course.rooms.topic import Topic
from bayesviz.ui.state.session import current

SETTING = "BAYESVIZ_REDIS_URL"
_KEY, _COPY = "1:room-key", "1:room-copy"


class _Right(msgspec.Struct):
    code: str
    key: str
    expires: float


_IN_MEMORY = Door(MemoryStore())


@cache
def _in_redis(url: str) -> Door:
    return Door(RedisStore(url))


def door() -> Door:
    url = os.environ.get(SETTING)
    return _in_redis(url) if url else _IN_MEMORY


def held() -> Hold | None:
    """The right to a room that hasn't expired, though the server may have lost it."""
    try:
        right = msgspec.json.decode(current().store.get(_KEY), type=_Right)
    except ValueError:
        return None
    if right.expires <= time.time():
        let_go()
        return None
    return Hold(door().store, right.code, right.key)


def open_room(topic: Topic | None) -> Hold:
    hold = Hold.open(door().store, topic)
    if room := hold.room:
        right = _Right(hold.code, hold.key, room.expires)
        current().store.put(_KEY, msgspec.json.encode(right).decode())
        keep_copy(room)
    return hold


def kept_copy() -> Room | None:
    """This browser's copy of its room, if it can be read."""
    with suppress(ValueError):
        return Room.from_copy(current().store.get(_COPY))
    return None


def newest(hold: Hold) -> Room | None:
    """The room, or None if the store has lost it. One that has gone back in time is restored."""
    room, copy = hold.room, kept_copy()
    if room and copy and copy.code == room.code and room.is_older_than(copy):
        restore(hold)
        return hold.room
    return room


def keep_copy(room: Room) -> None:
    current().store.put(_COPY, room.as_copy())


def restore(hold: Hold) -> None:
    hold.restore(current().store.get(_COPY))


def let_go() -> None:
    for key in _KEY, _COPY:
        current().store.put(key, "")
