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

from bayesviz.ui.components import component
from bayesviz.ui.state.session import Session, current
from bayesviz.work import History, version_1

LISTENER = "browser_storage"


class _Recalled(msgspec.Struct):
    """What the browser held when this session began. bayesviz 0.2 wrote the `old` ones."""

    query: str
    texts: dict[str, str] = {}
    old_work: str = ""
    old_parcels: dict[str, str] = {}
    old_answers: str = ""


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
    tab = session.tab

    def went(query: Any) -> None:
        tab.went_to = dict(parse_qsl(msgspec.convert(query, str).lstrip("?")))

    def written_by_another_tab(texts: Any) -> None:
        session.store.take_in(msgspec.convert(texts, dict[str, str]), newer=True)

    # Until the browser has answered, each run asks again.
    tab.messages += 1
    asking = 0 if tab.recalled else tab.messages
    _mount(
        LISTENER,
        {"session": tab.id, "recalled": tab.recalled, "awaited": tab.awaited, "asking": asking},
        recall=partial(_recall, session),
        went=went,
        news=written_by_another_tab,
        back=lambda _: None,
    )


def _recall(session: Session, message: Any) -> None:
    tab, store, now = session.tab, session.store, session.own_history
    if tab.recalled:
        return
    # The browser has taken no writes so far, as they might have replaced what it held.
    tab.recalled, tab.sent = True, 0
    kept = msgspec.convert(message, _Recalled)
    query = dict(parse_qsl(kept.query.lstrip("?")))
    if "s" in query and hash((query["s"], query.get("view"))) not in tab.links:
        # Back or Forward was pressed while the page was loading, before anything listened.
        tab.went_to = query
    store.take_in(kept.texts)
    for key, text in version_1.answers(kept.old_answers).items():
        store.put(key, store.get(key) or text)
    history = History.read_from(kept.texts) or version_1.history(kept.old_work, kept.old_parcels)
    if history is None:
        return
    (session.parked or session).history = history
    if now.document is tab.arrived_with:
        tab.reopening = now.document.controls
    else:
        # On a slow connection the visitor has gone on without it.
        history.push(now.document)


def keep(from_fold: bool) -> None:
    """Send the browser what has been written to the store since the last run."""
    session = current()
    tab, store = session.tab, session.store
    session.own_history.write_to(store)
    session.workbook.save()
    data = {
        "session": tab.id,
        "recalled": tab.recalled,
        "forgotten": tab.forgotten,
        "after": tab.sent,
        "writes": store.writes_after(tab.sent),
        "until": store.writes,
        "refused": store.refused,
    }
    tab.sent = store.writes

    def behind(last_received: Any) -> None:
        tab.sent = msgspec.convert(last_received, int)

    def refused(is_so: Any) -> None:
        store.refused = is_so is True

    # A fold that reruns alone needs an element of its own.
    tab.messages += 1
    key = f"{LISTENER}-{tab.messages if from_fold else 0}"
    _mount(key, data, behind=behind, refused=refused)


def forget(session: Session) -> None:
    """Start afresh, and have the browser drop all that it holds, in every tab."""
    session.start_afresh()
    session.tab.recalled, session.tab.forgotten = True, secrets.token_hex(4)
