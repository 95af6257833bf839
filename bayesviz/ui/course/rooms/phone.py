"""A student's page. Their place goes by a token that their browser makes and keeps."""

import secrets
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Annotated, Any

import msgspec
import streamlit as st

from bayesviz.course.lectures import prose
from bayesviz.course.rooms import phones
from bayesviz.course.rooms.names import spaced
from bayesviz.course.rooms.phones import PhoneScreen
from bayesviz.course.rooms.polls import Poll
from bayesviz.course.rooms.room import Room
from bayesviz.course.rooms.stores import NoRoomError, StoreError
from bayesviz.ui.components import exported, last_event
from bayesviz.ui.course.rooms import joining, ownership, push_updates
from bayesviz.ui.state.session import current

KEY, STATE = "phone", "bayesviz phone"


class _Act(msgspec.Struct):
    id: Annotated[str, msgspec.Meta(max_length=40)]
    token: Annotated[str, msgspec.Meta(min_length=16, max_length=64)]
    act: str
    value: Any = None
    about: str = ""


@dataclass
class _Phone:
    code: str
    ticket: str
    # The latest order to forget everything when it came.
    forgotten: str
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    token: str = ""
    # The last act that was dealt with, and why it was refused, if it was.
    done: str = ""
    problem: str = ""
    # The round whose priors the browser has been sent.
    offered: int | None = None

    def enter(self) -> Room:
        return ownership.door().enter(self.code, self.token, self.ticket)

    def hear(self) -> None:
        try:
            sent = msgspec.convert(last_event(KEY, "act"), _Act)
        except msgspec.ValidationError:
            return
        self.token, self.done, self.problem = sent.token, sent.id, ""
        if sent.act == "hello":
            self.offered = None
            return
        try:
            self.enter()
            ownership.door().store.change(
                self.code,
                lambda room: phones.acted(room, sent.token, sent.act, sent.value, sent.about),
            )
        except ValueError as error:
            self.problem = str(error)


def show(code: str) -> None:
    forgotten = current().tab.forgotten
    phone = st.session_state.get(STATE)
    if phone is None or phone.code != code:
        ticket = st.query_params.get(joining.TICKET, "")
        phone = st.session_state[STATE] = _Phone(code, ticket, forgotten)
    if phone.forgotten != forgotten:
        _leave()
    st.fragment(_follow)(phone)


def _leave() -> None:
    del st.session_state[STATE]
    st.query_params.clear()
    st.rerun()


def _follow(phone: _Phone) -> None:
    room, screen, offer, reached = None, PhoneScreen(heading="Joining…"), None, True
    try:
        room = phone.enter() if phone.token else None
    except NoRoomError:
        screen = PhoneScreen(
            heading=f"There is no room {spaced(phone.code)}",
            words="Check the code. The room may have ended. If the server has just restarted, keep "
            "this page open: your place comes back when the lecturer restores the room.",
        )
    except ValueError as error:
        screen = PhoneScreen(heading="You can't join just now", words=str(error))
        reached = not isinstance(error, StoreError)
    if room and (student := room.number_of(phone.token)) is not None:
        screen = phones.screen(room, student)
        if room.poll and screen.name:
            st.container(key="phone-question").markdown(_question(room.poll))
        if screen.input and screen.input.act == "prior" and phone.offered != room.round:
            offer, phone.offered = phones.offer(room.setting), room.round
    data = {"session": phone.id, "code": spaced(phone.code), "known": bool(phone.token)}
    data |= {"done": phone.done, "problem": phone.problem, "screen": screen, "offer": offer}
    exported("phone", "phone")(key=KEY, data=msgspec.json.encode(data), on_act_change=phone.hear)
    if phone.token and not room and st.button("Type another code"):
        _leave()
    if phone.token:
        push_updates.watch(phone.code, room, push_updates.PHONE, reached)


def _question(poll: Poll) -> str:
    lines = [prose.markdown(poll.ask)]
    if poll.solution:
        lines.append(f"**The answer:** {prose.line(poll.solution)}")
    elif phones.has_formulas(poll):
        lettered = zip(ascii_uppercase, poll.options, strict=False)
        lines += [f"**{letter}** {prose.line(option)}" for letter, option in lettered]
    return "\n\n".join(lines)
