"""The lecturer's page, which is projected."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import streamlit as st

from bayesviz.course.rooms import results
from bayesviz.course.rooms.access import Hold
from bayesviz.course.rooms.names import spaced
from bayesviz.course.rooms.pictures import class_picture, nearest_student
from bayesviz.course.rooms.room import Room
from bayesviz.course.rooms.stores import StoreError
from bayesviz.course.rooms.topic import Topic
from bayesviz.text.escaping import plain
from bayesviz.ui.course.rooms import joining, opening, ownership, push_updates
from bayesviz.ui.course.rooms.standings import scene
from bayesviz.ui.live import parts
from bayesviz.ui.live.stage import stage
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
    now, session, room = stage(), current(), None
    # It stays in view, whatever a lecture's step hides.
    outer = now.fold, now.presented, now.concealing
    now.presented, now.concealing = None, False
    now.revision += not session.running
    now.begin_fold(name)
    try:
        room = hold.room
    except StoreError as error:
        complain(f"{error} This page goes on when it does.")
    else:
        if room is None:
            _offer_to_restore(hold, name)
    try:
        yield room
    finally:
        now.fold, now.presented, now.concealing = outer
    if room:
        ownership.keep_copy(room)
    if not session.running:
        browser_storage.keep(from_fold=True)
    push_updates.watch(hold.code, room, push_updates.PROJECTOR)


def _offer_to_restore(hold: Hold, name: str) -> None:
    st.warning(
        f"**The server no longer has room {spaced(hold.code)}.** It keeps rooms in memory, so a "
        "restart loses them. This browser has a copy, with every student's place and prior."
    )
    with st.container(horizontal=True):
        restore = partial(ownership.restore, hold)
        action("Restore the room", f"{name}-restore", restore, type="primary")
        if st.button("Let it go", key=f"{name}-let-go"):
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
            if not room.entries_open:
                joining.card(room, "small")
        if not room.present:
            joining.warn_if_unreachable()
        picture = class_picture(room, desk.picked)
        if room.entrants:
            picture.on_click = lambda x, y: setattr(desk, "picked", nearest_student(room, x, y))
        with st.container(key="room-body", horizontal=True):
            parts.still(*scene(room, picture))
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


def _move(
    hold: Hold, label: str, key: str, move: Callable[[Room], Room], **options: object
) -> None:
    """Any move here takes a lecture's question off the phones."""
    made = partial(hold.make, lambda room: move(room.asking(None)))
    action(plain(label), f"room-{key}", made, **options)


def _controls(hold: Hold, room: Room) -> None:
    move, words = partial(_move, hold), room.setting.words
    if room.poll:
        move("Take the lecture's question off the phones", "withdraw", lambda room: room)
    if room.entries_open:
        move("Close the entries", "close", lambda r: r.with_entries(False), type="primary")
        return

    def add(text: str) -> None:
        hold.make(lambda room: room.asking(None).observed(room.setting.read(text)))

    for value, text in words.choices.items():
        action(plain(f"Saw {text}"), f"room-saw-{value}", partial(add, str(value)), type="primary")
    if not words.choices:
        typed_call(f"Add {words.trial.a}", add)
    if room.observations:
        move("Undo", "undo", Room.undone)
    else:
        move("Reopen the entries", "reopen", lambda room: room.with_entries(True))
    label = "Stop collecting" if room.collecting else f"Collect {words.trial.a} from each"
    move(label, "collect", lambda now: now.with_collecting(not room.collecting))
    if room.unseen:
        caveat = room.topic.caveat if room.topic else ""
        tip = plain(f"The scenario's own data, of which {len(room.unseen)} rows are left. {caveat}")
        move("Next of the data", "next", lambda r: r.observed(r.unseen[:1]), help=tip)
        if (count := min(len(room.unseen), 10)) > 1:
            move(f"Next {count}", "next-few", lambda room: room.observed(room.unseen[:10]))


def _manage(hold: Hold, room: Room, desk: _Desk) -> None:
    roll = room.roll()
    if desk.picked in roll:
        number = desk.picked
        if number in room.from_students:
            label = f"Drop their {room.setting.words.trial.one}"
            _move(hold, label, "drop", lambda room: room.without_observation_of(number))
        _move(hold, f"Remove {room.name(number)}", "remove", lambda room: room.without(number))
        action("Keep", "room-keep", partial(setattr, desk, "picked", None), type="tertiary")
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
