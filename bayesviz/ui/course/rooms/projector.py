"""The lecturer's page, which is projected."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from bayesviz.course.rooms import results
from bayesviz.course.rooms.access import Hold
from bayesviz.course.rooms.names import spaced
from bayesviz.course.rooms.pictures import class_picture, nearest_student
from bayesviz.course.rooms.room import Room
from bayesviz.course.rooms.stores import StoreError
from bayesviz.course.rooms.topic import Topic
from bayesviz.text.escaping import plain
from bayesviz.text.numbers import exact
from bayesviz.ui.course.rooms import joining, opening, ownership, push_updates
from bayesviz.ui.course.rooms.standings import scene
from bayesviz.ui.live import parts
from bayesviz.ui.state import browser_storage
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.add_observation import typed_call
from bayesviz.ui.widgets.inputs import action, bound, complain

STATE = "bayesviz projector"


@dataclass
class _Desk:
    """What the lecturer has open on this page, which is no part of the room."""

    picked: int | None = None
    restarting: bool = False


@contextmanager
def following(hold: Hold, name: str) -> Iterator[Room | None]:
    """Within a fragment: the room to draw, which is then watched and copied to the browser."""
    session, room, reached = current(), None, True
    if not session.running:
        session.screen.revision += 1
    try:
        room = ownership.newest(hold)
    except StoreError as error:
        complain(f"{error} This page will go on by itself.")
        reached = False
    else:
        if room is None:
            _offer_to_restore(hold, name)
    yield room
    if room:
        ownership.keep_copy(room)
    if not session.running:
        browser_storage.keep(from_fold=True)
    push_updates.watch(hold.code, room, push_updates.PROJECTOR, reached)


def _offer_to_restore(hold: Hold, name: str) -> None:
    st.subheader(f"The server no longer has room {spaced(hold.code)}", anchor=False)
    copy = ownership.kept_copy()
    st.warning(
        "It may have restarted. This browser has the room as it last showed it. "
        f"**Students: {copy.present}. Priors: {len(copy.entrants)}.** "
        "Anything sent since then comes back only from phones that still have the room open."
        if copy
        else "It may have restarted, and this browser has no copy of the room."
    )
    with st.container(horizontal=True):
        restore = partial(ownership.restore, hold)
        action("Restore the room", f"{name}-restore", restore, type="primary", disabled=not copy)
        if st.button("Forget this room", key=f"{name}-let-go"):
            ownership.let_go()
            st.rerun()


def show(hold: Hold) -> None:
    desk = st.session_state.setdefault(STATE, _Desk())
    with st.container(key="projector"):
        st.fragment(_follow)(hold, desk)


def _follow(hold: Hold, desk: _Desk) -> None:
    with following(hold, "room") as room:
        if room is None:
            return
        if room.topic is None or desk.restarting:
            _choose(hold, room, desk)
            return
        with st.container(key="room-head", horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                st.title(plain(room.setting.question), anchor=False)
                with st.container(key="room-desk", horizontal=True, vertical_alignment="center"):
                    _controls(hold, room)
                    _manage(hold, room, desk)
                    _passing_controls(hold, room, desk)
            if not room.entries_open:
                joining.card(room, "small")
        if not room.present:
            joining.warn_if_unreachable()
        picture = class_picture(room, desk.picked)
        if room.entrants:
            picture.on_click = lambda x, y: setattr(desk, "picked", nearest_student(room, x, y))
        with st.container(key="room-body", horizontal=True):
            parts.still("room", *scene(room, picture))
            if room.entries_open:
                joining.card(room, "large")


def _choose(hold: Hold, room: Room, desk: _Desk) -> None:
    def start(topic: Topic) -> None:
        hold.make(lambda room: room.restarted(topic))
        desk.restarting, desk.picked = False, None

    left, right = st.columns([3, 2], gap="large")
    with left:
        st.title("Ask the room for its priors", anchor=False)
        if room.entrants or room.observations:
            st.markdown("Everybody keeps their name. This round's priors and data are dropped.")
        opening.choose_topic("Ask for priors", start)
        if desk.restarting:
            action("Back to this round", "room-back", partial(setattr, desk, "restarting", False))
        _end(hold)
    with right:
        joining.card(room, "large")


def _move(hold: Hold, label: str, key: str, move: Callable[[Room], Room], **options: Any) -> None:
    """Any move here takes a lecture's question off the phones."""
    made = partial(hold.make, lambda room: move(room.asking(None)))
    action(plain(label), f"room-{key}", made, **options)


def _controls(hold: Hold, room: Room) -> None:
    """Each keeps its place, so that a second click can't land on one that adds data."""
    move, words = partial(_move, hold), room.setting.words
    if room.entries_open:
        move("Close the entries", "close", lambda r: r.with_entries(False), type="primary")
        return
    has_data = bool(room.observations)
    move("Reopen the entries", "reopen", lambda r: r.with_entries(True), disabled=has_data)

    def add(text: str) -> None:
        hold.make(lambda room: room.asking(None).observed(room.setting.read(text)))

    for value, text in words.choices.items():
        saw = partial(add, str(value))
        action(plain(f"Saw {text}"), f"room-saw-{value}", saw, type="primary", repeats=True)
    if not words.choices:
        typed_call(f"Add {words.trial.a}", add)
    move("Undo", "undo", Room.undone, disabled=not has_data, repeats=True)
    if room.topic and room.topic.supply:
        left = f"The scenario's own data, of which {len(room.unseen)} rows are left."
        look = {"help": plain(f"{left} {room.topic.caveat}"), "disabled": not room.unseen}
        move("Add the next row", "next", lambda r: r.observed(r.unseen[:1]), repeats=True, **look)
        move(
            "Add the next 10", "next-few", lambda r: r.observed(r.unseen[:10]), repeats=True, **look
        )
    if room.collecting:
        move("Stop collecting", "stop", lambda room: room.with_collecting(False))
    else:
        move(f"Collect {words.trial.a} from each", "collect", lambda r: r.with_collecting(True))


def _passing_controls(hold: Hold, room: Room, desk: _Desk) -> None:
    """These come last in the row, and go once they are used, so nothing takes their place."""

    def about_the_student(label: str, key: str, move: Callable[[Room], Room]) -> None:
        def made() -> None:
            hold.make(move)
            desk.picked = None

        action(plain(label), f"room-{key}", made)

    if (number := desk.picked) is not None and number < len(room.seats):
        for seen in room.sent_by(number):
            words = room.setting.words
            label = f"Drop their {words.trial.one}"
            if len(room.sent_by(number)) > 1:
                label += f" ({words.choices.get(int(seen.value), exact(seen.value))})"
            drop = partial(Room.without_observation, dropped=seen)
            about_the_student(label, f"drop-{seen.round}", drop)
        name = room.name(number)
        if room.seats[number].removed:
            about_the_student(f"Let {name} back in", "readmit", lambda r: r.readmitted(number))
        else:
            about_the_student(f"Remove {name}", "remove", lambda r: r.without(number))
        action("Cancel", "room-keep", partial(setattr, desk, "picked", None), type="tertiary")
    elif room.poll:
        _move(hold, "Take the lecture's question off the phones", "withdraw", lambda room: room)


def _manage(hold: Hold, room: Room, desk: _Desk) -> None:
    roll = room.roll()
    with st.popover("Manage", key="room-manage"):

        def lock(on: bool) -> None:
            hold.make(lambda room: room.with_lock(on))

        bound(st.toggle, "Lock the room", "room-lock", room.locked, lock)
        bound(
            st.selectbox,
            "Find an entry, to show or remove it. You can also click its curve.",
            "room-pick",
            desk.picked if desk.picked in roll else None,
            partial(setattr, desk, "picked"),
            options=list(roll),
            format_func=roll.get,
            placeholder="A student's name",
        )
        for label, name, write, ready in (
            ("Download the results (CSV)", "results", results.students_csv, room.entrants),
            ("Download the data (CSV)", "data", results.data_csv, room.observations),
        ):
            st.download_button(
                label,
                partial(write, room),
                f"room-{name}.csv",
                "text/csv",
                key=f"room-{name}",
                on_click="ignore",
                disabled=not ready,
            )
        if room.observations:
            _move(hold, "Undo all the data", "clear", lambda r: r.undone(len(r.observations)))
        action("Start a new round…", "room-restart", partial(setattr, desk, "restarting", True))
        _end(hold)


def _end(hold: Hold) -> None:
    sure = st.checkbox("End the room", key="room-sure")
    if sure and st.button("End it now", key="room-end", type="primary"):
        hold.end()
        ownership.let_go()
        del st.session_state[STATE]
        st.rerun()
