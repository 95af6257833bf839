"""Reruns one fragment of each page that watches a room, when the room changes.

Hundreds of phones that asked every second would fill a core, so they ask nothing.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from threading import Event, Lock, Thread

from bayesviz.course.rooms.room import Room
from bayesviz.course.rooms.stores import StoreError
from bayesviz.ui.course.rooms import ownership
from bayesviz.ui.streamlit_internals import PageFragment

# Seconds between looks at the store, and that a projector may keep phones waiting.
LOOK, HEAD_START = 0.05, 0.6
# So few run at once that others' taps are still answered. A run is given up for lost in the end.
AT_ONCE, PATIENCE = 8, 3


@dataclass(frozen=True)
class Interest:
    """What a page shows of a room, besides the lecturer's moves, and how often it may change."""

    shown: Callable[[Room], object]
    seconds: float
    goes_first: bool = False


PROJECTOR = Interest(lambda room: room.stamp, 0.4, goes_first=True)
PHONE = Interest(lambda room: room.data_stamp, 4)


@dataclass
class _Watcher:
    code: str
    interest: Interest
    fragment: PageFragment
    turn: object
    shown: object
    ran: float = field(default_factory=time.monotonic)
    stale_since: float = 0
    woken: float = 0

    def is_due(self, room: Room | None, now: float) -> bool:
        rested = now - self.ran > self.interest.seconds
        # A page that was turned away would otherwise knock without a pause.
        if self.turn != (room and room.turn) and (rested or self.turn is not None):
            return True
        return rested and self.shown != (room and self.interest.shown(room))


# A session and its watcher.
_Call = tuple[str, _Watcher]
_watchers: dict[str, _Watcher] = {}
_UNKNOWN = object()
_lock, _ran = Lock(), Event()
_thread: Thread | None = None


def watch(code: str, room: Room | None, interest: Interest, reached: bool) -> None:
    """Call this at the end of a fragment, with the room as it was shown.

    If the store couldn't be `reached`, the fragment runs again once it can, room or no room.
    """
    global _thread
    if (fragment := PageFragment.running()) is None:
        return
    turn, shown = room and room.turn, (room and interest.shown(room)) if reached else _UNKNOWN
    with _lock:
        _watchers[fragment.session] = _Watcher(code, interest, fragment, turn, shown)
        if _thread is None or not _thread.is_alive():
            _thread = Thread(target=_keep_watch, daemon=True)
            _thread.start()
    _ran.set()


def _keep_watch() -> None:
    global _thread
    while True:
        _ran.wait(LOOK)
        _ran.clear()
        with _lock:
            for session in [s for s, one in _watchers.items() if not one.fragment.connected]:
                del _watchers[session]
            watchers = list(_watchers.items())
            if not watchers:
                _thread = None
                return
        with suppress(StoreError):
            for session, watcher in _due(watchers):
                watcher.woken = time.monotonic()
                watcher.fragment.on_server_loop(partial(_wake, session, watcher))
        # Runs that end close together are dealt with in one look.
        time.sleep(LOOK / 5)


def _due(watchers: list[_Call]) -> list[_Call]:
    codes = {watcher.code for _, watcher in watchers}
    rooms = {code: ownership.door().store.get(code) for code in codes}
    now, waiting = time.monotonic(), set()
    first, rest, running = list[_Call](), list[_Call](), 0
    for session, watcher in watchers:
        if not watcher.is_due(rooms[watcher.code], now):
            continue
        watcher.stale_since = watcher.stale_since or now
        if watcher.interest.goes_first and now - watcher.stale_since < HEAD_START:
            waiting.add(watcher.code)
        if now - watcher.woken < PATIENCE:
            running += 1
        else:
            (first if watcher.interest.goes_first else rest).append((session, watcher))
    rest = sorted((p for p in rest if p[1].code not in waiting), key=lambda p: p[1].stale_since)
    return first + rest[: max(AT_ONCE - running, 0)]


def _wake(session: str, watcher: _Watcher) -> None:
    """On the server's own loop, where nothing can start a run between the test and the request."""
    if _watchers.get(session) is not watcher:
        return
    if watcher.fragment.busy:
        # A request made now would be merged with the visitor's own, and could overwrite it.
        watcher.woken = 0
    elif not watcher.fragment.rerun():
        with _lock:
            del _watchers[session]
