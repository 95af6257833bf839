"""A clicker's keys, and the speaker's own window. The browser steps the player by itself."""

import json

import streamlit as st

from bayesviz.course.lectures import prose
from bayesviz.course.lectures.visit import Visit
from bayesviz.ui.components import exported, last_event
from bayesviz.ui.state.session import current

KEY = "clicker"


def _notes(visit: Visit) -> dict[str, str]:
    """They are sent only to a presenter, and never enter the page."""
    step, steps, question = visit.step, visit.lecture.steps, visit.question
    answer = f"Answer: {question.solution(visit.view)}" if question else ""
    notes = {
        "title": f"{visit.place + 1} of {len(steps)}. {step.title}",
        "note": step.note or "This step has no note.",
        "ending": "\n".join(filter(None, [answer, step.after])),
        "next": f"Next: {steps[visit.place + 1].title}" if visit.place < visit.last else "The end",
    }
    return {name: prose.bare(prose.with_figures(text, visit.view)) for name, text in notes.items()}


def listen(visit: Visit) -> None:
    """Call this after the step has been drawn."""
    screen = current().screen
    reveal = screen.reveal

    def pressed() -> None:
        event = last_event(KEY, "press")
        screen.tokens[KEY] = event.get("token")
        match event.get("action"):
            case "forward":
                visit.forward(reveal.total, player_waits=event.get("waits") is True)
            case "back":
                visit.back(reveal.total, played=event.get("played") is True)
            case "reset":
                visit.turn(visit.place)
            case "first":
                visit.turn(0)
            case "last":
                visit.turn(visit.last)
            case "present":
                visit.present(not visit.projected)
            case "start":
                visit.present(True)
            case "stop":
                visit.present(False)

    step = visit.step
    data = {
        "token": screen.tokens.get(KEY),
        "opening": visit.cue[0],
        # After a reload or a lost connection, the player goes back to where it stood.
        "resumes": visit.untouched,
        "where": f"{visit.lecture.fingerprint} {visit.place} {visit.projected} {visit.told}",
        "start": step.player,
        "until": step.until,
        "stride": step.stride,
        "projected": visit.projected,
        "plays": not reveal.concealing,
        "rewinds": visit.projected and not (visit.told and visit.has_ending),
        "notes": _notes(visit) if visit.projected else None,
    }
    with st.container(key="clicker-box", width="content"):
        exported("clicker")(key=KEY, data=json.dumps(data), on_press_change=pressed)
