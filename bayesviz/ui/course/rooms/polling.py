"""A lecture's question, put to the room. The answers show together, before the reveal."""

from contextlib import suppress
from functools import partial

import streamlit as st

from bayesviz.course.lectures import (
    ChoiceQuestion,
    NumberQuestion,
    SketchQuestion,
    measures,
    sketches,
)
from bayesviz.course.lectures.visit import Visit
from bayesviz.course.rooms import pictures, polls
from bayesviz.course.rooms.access import Hold
from bayesviz.course.rooms.polls import Votes
from bayesviz.course.rooms.room import Room
from bayesviz.course.rooms.stores import StoreError
from bayesviz.lesson.scene import Note
from bayesviz.ui.course.rooms import joining, ownership
from bayesviz.ui.course.rooms.projector import following
from bayesviz.ui.live import parts
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import action

CLOSED_AT = "bayesviz vote closed at"


def _name(visit: Visit) -> str:
    return f"{visit.lecture.fingerprint} {visit.place}"


def _shown_votes(room: Room | None, visit: Visit) -> Votes | None:
    """The votes on the step's question, if it is on the phones or its vote was closed."""
    votes = room.votes_on(_name(visit)) if room and visit.question else None
    return votes if room and votes and (votes.closed or _on_phones(room, visit)) else None


def _on_phones(room: Room, visit: Visit) -> bool:
    return room.poll is not None and room.poll.id == _name(visit)


def _votes(visit: Visit) -> tuple[Hold, Votes] | None:
    """The lecturer's room and its votes, if the projector is to show any for this step."""
    with suppress(StoreError):
        hold = ownership.held() if visit.projected else None
        if hold and (votes := _shown_votes(ownership.newest(hold), visit)):
            return hold, votes
    return None


def _close_on_reveal(visit: Visit) -> None:
    """Only the reveal itself closes a vote. A tab that merely shows a step changes no room."""
    reveal = visit.cue[0] if visit.told else None
    if reveal and reveal != st.session_state.get(CLOSED_AT) and (found := _votes(visit)):
        hold, votes = found
        if not votes.closed:
            with suppress(StoreError):
                hold.make(partial(_told, visit))
    st.session_state[CLOSED_AT] = reveal


def _told(visit: Visit, room: Room) -> Room:
    if not (room.poll and visit.question and _on_phones(room, visit)):
        return room
    return room.told(*polls.marked(room.poll, visit.question, visit.view, room.answers))


def offer(visit: Visit) -> None:
    """A button that opens a room if need be, and sends the question to its phones."""

    def ask() -> None:
        assert visit.question is not None
        poll, hold = polls.put(_name(visit), visit.question, visit.view), ownership.held()
        if hold and not hold.room:
            ownership.restore(hold)
        (hold or ownership.open_room(None)).make(lambda room: room.asking(poll))

    label = "Ask the room"
    if found := _votes(visit):
        hold, votes = found
        if not votes.closed:
            withdraw = partial(hold.make, lambda room: room.asking(None))
            action("Stop asking the room", "ask-no-more", withdraw, type="tertiary")
            return
        label = "Clear these answers and ask again"
    if visit.view.scenario.from_upload:
        label += ": this sends phones a question made from your upload"
    action(label, "ask-again-afresh" if found else "ask-the-room", ask, type="tertiary")


def show(visit: Visit) -> bool:
    """If the step's question is in the room: the answers, and while it is open how to join."""
    _close_on_reveal(visit)
    if not (found := _votes(visit)):
        return False
    question, hold = visit.question, found[0]
    target = sketches.SketchTarget.at(visit.view) if isinstance(question, SketchQuestion) else None

    @st.fragment
    def gathered() -> None:
        with following(hold, "poll") as room:
            if not (room and (votes := _shown_votes(room, visit))):
                return
            given = list(votes.answers.values())
            if target:
                picture = pictures.sketches_picture(target, given, visit.told, current().scenario)
            elif isinstance(question, ChoiceQuestion):
                right = question.options.index(question.answer) if visit.told else None
                picture = pictures.choices_picture(len(question.options), given, right)
            elif isinstance(question, NumberQuestion):
                figure = measures.measure(question.answer, visit.view)
                truth = figure.value if visit.told else None
                picture = pictures.numbers_picture(given, figure.is_chance, truth)
            count = f"{len(given)} of {room.present} have answered."
            if votes.closed:
                count += " The vote is closed."
            with st.container(key="poll", horizontal=True, vertical_alignment="center"):
                parts.still("poll", picture, Note(count))
                if not votes.closed:
                    joining.card(room, "medium")
            if not (room.present or votes.closed):
                joining.warn_if_unreachable()

    with st.container(key="poll-large" if target else "poll-small"):
        gathered()
    return True
