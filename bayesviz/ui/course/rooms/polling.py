"""A lecture's question, put to the room. The answers show together, before the reveal."""

from contextlib import suppress
from functools import partial

import streamlit as st

from bayesviz.course.lectures import Choice, Number, Question, Sketch, measures, sketches
from bayesviz.course.lectures.visit import Visit
from bayesviz.course.rooms import pictures, polls
from bayesviz.course.rooms.access import Hold
from bayesviz.course.rooms.room import Room
from bayesviz.course.rooms.stores import StoreError
from bayesviz.lesson.scene import Note
from bayesviz.ui.course.rooms import joining, ownership
from bayesviz.ui.course.rooms.projector import following
from bayesviz.ui.live import parts
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import action


def _name(visit: Visit) -> str:
    return f"{visit.lecture.fingerprint} {visit.place}"


def _in_step(visit: Visit) -> Hold | None:
    """Keep the phones in step with the lecture. Gives the room if this step's question is in it."""
    with suppress(StoreError):
        hold = ownership.held() if visit.projected else None
        room, question = hold and hold.room, visit.step.question
        if not (hold and room and room.poll):
            return None
        if room.poll.id != _name(visit) or not question:
            if room.poll.id.startswith(visit.lecture.fingerprint):
                hold.make(lambda room: room.asking(None))
            return None
        if visit.told and not room.poll.solution:
            hold.make(partial(_told, question, visit))
        return hold
    return None


def _told(question: Question, visit: Visit, room: Room) -> Room:
    if room.poll is None:
        return room
    return room.told(*polls.marked(room.poll, question, visit.view, room.answers))


def offer(visit: Visit) -> None:
    """A button that opens a room if need be, and sends the question to its phones."""
    question, view, label = visit.step.question, visit.view, "Ask the room"

    def ask() -> None:
        assert question is not None
        poll, hold = polls.put(_name(visit), question, view), ownership.held()
        if hold and not hold.room:
            ownership.restore(hold)
        (hold or ownership.open_room(None)).make(lambda room: room.asking(poll))

    if hold := _in_step(visit):
        withdraw = partial(hold.make, lambda room: room.asking(None))
        action("Stop asking the room", "ask-no-more", withdraw, type="tertiary")
        return
    if view.scenario.before_upload is not None:
        label += ": this sends phones a question made from your upload"
    action(label, "ask-the-room", ask, type="tertiary")


def show(visit: Visit) -> bool:
    """If the step's question is in the room: the answers, and until the reveal how to join."""
    question, hold = visit.step.question, _in_step(visit)
    if hold is None:
        return False
    target = sketches.Target.at(visit.view) if isinstance(question, Sketch) else None

    @st.fragment
    def gathered() -> None:
        with following(hold, "poll") as room:
            if not (room and room.poll):
                return
            given = list(room.answers.values())
            if target:
                picture = pictures.sketches_picture(target, given, visit.told, current().scenario)
            elif isinstance(question, Choice):
                right = question.options.index(question.answer) if visit.told else None
                picture = pictures.choices_picture(len(question.options), given, right)
            elif isinstance(question, Number):
                truth = measures.measure(question.answer, visit.view).value if visit.told else None
                picture = pictures.numbers_picture(given, room.poll.kind == "chance", truth)
            with st.container(key="poll", horizontal=True, vertical_alignment="center"):
                parts.still(picture, Note(f"{len(given)} of {room.present} have answered"))
                if not visit.told:
                    joining.card(room, "medium")
            if not room.present:
                joining.warn_if_unreachable()

    with st.container(key="poll-large" if target else "poll-small"):
        gathered()
    return True
