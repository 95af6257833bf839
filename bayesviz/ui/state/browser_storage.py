"""The visitor's browser keeps their work. A session here is a copy, which may vanish."""

import json
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

import msgspec
import streamlit as st

from bayesviz.ui import hosting
from bayesviz.ui.components import component
from bayesviz.ui.state.session import Session, current

LISTENER = "browser_storage"


class _Recalled(msgspec.Struct):
    work: str
    parcels: dict[str, str]
    answers: dict[str, Any]
    query: str
    locker: dict[str, str] = {}


def _mount(key: str, data: dict[str, Any], **handlers: Callable[[Any], None]) -> None:
    def heard(name: str) -> None:
        # A fold's element may have been replaced by now. Its successor says the same again.
        if key in st.session_state:
            with suppress(msgspec.ValidationError):
                handlers[name](st.session_state[key][name])

    callbacks = {f"on_{name}_change": partial(heard, name) for name in handlers}
    component("browser_storage")(key=key, data=json.dumps(data), **callbacks)


def listen() -> None:
    """Hear from the browser: the work that it holds, Back and Forward, and a new connection."""
    session = current()
    tab, locker = session.tab, session.library.locker

    def went(query: Any) -> None:
        tab.went_to = dict(parse_qsl(msgspec.convert(query, str).lstrip("?")))

    # Until the browser has answered, each run asks again.
    tab.messages += 1
    asking = 0 if tab.recalled else tab.messages
    _mount(
        LISTENER,
        {"session": tab.id, "recalled": tab.recalled, "awaited": tab.awaited, "asking": asking},
        recall=partial(_recall, session),
        went=went,
        forget=lambda _: forget(session, tell_other_tabs=False),
        locker=lambda texts: locker.take_in(msgspec.convert(texts, dict[str, str]), newer=True),
        back=lambda _: None,
    )


def _recall(session: Session, message: Any) -> None:
    tab, now = session.tab, session.own_work
    if tab.recalled:
        return
    tab.recalled = True
    kept = msgspec.convert(message, _Recalled)
    query = dict(parse_qsl(kept.query.lstrip("?")))
    if "s" in query and hash(query["s"]) not in tab.links:
        # Back or Forward was pressed while the page was loading, before anything listened.
        tab.went_to = query
    session.workbook.take_in(kept.answers)
    session.library.locker.take_in(kept.locker)
    work = tab.memory.unpacked(kept.work, kept.parcels, now) if kept.work else None
    if work is None:
        return
    tab.sent |= kept.parcels.keys()
    (session.parked or session).work = work
    if now.study is tab.arrived_with:
        tab.reopening = now.study.controls
    else:
        # On a slow connection the visitor has gone on without it.
        for record in now.shelf:
            work.shelve(record)
        work.turn_to(now.study)


def keep(from_fold: bool) -> None:
    """Send the work as it now stands."""
    session = current()
    tab, own, locker = session.tab, session.own_work, session.library.locker
    work, keys = tab.memory.packed(own)
    data = {
        "session": tab.id,
        "recalled": tab.recalled,
        "forgotten": tab.forgotten,
        "tellOthers": tab.tell_others,
        "work": work,
        "keys": keys,
        "parcels": {key: own.stash.as_text(key) for key in keys if key not in tab.sent},
        "answers": session.workbook.changes(),
        "locker": [
            [key, stamp, None if stamp in tab.sent else locker.get(key)]
            for key, stamp in locker.stamps.items()
        ],
        "refused": locker.refused,
    }
    for brought in () if session.reviewing else own.study.brought.values():
        if brought.rest():
            hosting.give_back()
    tab.sent = {*keys, *locker.stamps.values()}

    def missing(lacking: Any) -> None:
        tab.sent -= set(msgspec.convert(lacking, list[str]))

    def refused(is_so: Any) -> None:
        locker.refused = is_so is True

    # A fold that reruns alone needs an element of its own.
    tab.messages += 1
    _mount(f"{LISTENER}-{tab.messages * from_fold}", data, missing=missing, refused=refused)


def forget(session: Session, tell_other_tabs: bool = True) -> None:
    """Start afresh, and have the browser drop all that it holds."""
    session.start_afresh()
    tab = session.tab
    tab.recalled, tab.forgotten, tab.tell_others = True, secrets.token_hex(4), tell_other_tabs
