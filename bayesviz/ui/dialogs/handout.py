"""Making a handout in a dialog: one step to a run, and then its size and its download."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from threading import Lock
from time import monotonic, sleep

import msgspec
import streamlit as st

from bayesviz.course.handouts import document, frames, sheets
from bayesviz.course.handouts.sheets import Sheet
from bayesviz.course.lectures import Lecture
from bayesviz.lesson.catalogue import LESSONS
from bayesviz.text.escaping import plain
from bayesviz.ui.live.frame_cache import SHARED
from bayesviz.ui.state.session import current

# The server makes one sheet at a time, and then rests, so that a class hardly notices.
REST, LONGEST_REST = 0.15, 0.2
_TURN = Lock()


@dataclass
class _Job:
    # All that its sheets depend on.
    about: object
    sheets: list[Sheet] = field(default_factory=list)


def _in_turn(make: Callable[[], Sheet]) -> Sheet:
    with _TURN:
        began = monotonic()
        sheet = make()
        sleep(min(REST * (monotonic() - began), LONGEST_REST))
    return sheet


def _job(about: object) -> _Job | None:
    """The handout that was asked for, or else the button that asks."""
    screen = current().screen
    if isinstance(screen.handout, _Job) and screen.handout.about == about:
        return screen.handout
    screen.handout = None
    st.button(
        "Make a handout (offline HTML)",
        help="One file that needs no server and no network, to send, print or embed.",
        on_click=lambda: setattr(screen, "handout", _Job(about)),
    )
    return None


def _download(file: bytes, name: str) -> None:
    label = f"Download the handout ({document.size(file)})"
    st.download_button(label, file, f"{name}.html", "text/html", on_click="ignore", type="primary")


@st.fragment
def lecture(given: Lecture, name: str, hosted: bool) -> None:
    """Call this in a dialog. The steps of a hosted lecture are made once, for everyone."""
    job = _job(given.fingerprint)
    if job is None:
        return
    place, count = len(job.sheets), len(given.steps)

    def make() -> Sheet:
        return _in_turn(lambda: sheets.of_step(given, place))

    def make_once() -> Sheet:
        question = f"handout {given.fingerprint} {place}"
        kept = SHARED.get(question, lambda: ([], msgspec.json.encode(make())))[1]
        return msgspec.json.decode(kept, type=Sheet)

    if place < count:
        st.progress(place / count, f"Making the handout: step {place + 1} of {count}")
        job.sheets.append(make_once() if hosted else make())
        st.rerun(scope="fragment")
    _download(document.of_lecture(given.title, job.sheets), name)
    remarks = [f"Step {i}: {sheet.remark}" for i, sheet in enumerate(job.sheets, 1) if sheet.remark]
    if remarks:
        st.caption("  \n".join(map(plain, remarks)))


def chart(title: str, name: str) -> None:
    """Call this in a dialog, for the chart on screen that has this title."""
    session, page = current(), LESSONS[current().page]
    part = next(part for part in session.screen.parts.values() if title in part.pictures)
    section = session.screen.sections.get(part.fold)
    if section is None:
        return
    offered, slider = frames.sliders(page, section, [part]), ""
    if offered:
        slider = st.selectbox(
            "The slider in a handout",
            [*offered, ""],
            format_func=lambda key: offered[key].slider.label if key else "None",
        )
    uploaded = page.uses_scenario and session.scenario.from_upload
    if uploaded and not st.checkbox(
        "Let a handout hold my uploaded data",
        help="Its chart shows them, and anyone who has the file can read them.",
    ):
        return
    if job := _job((title, slider)):
        job.sheets = job.sheets or [
            _in_turn(partial(sheets.of_chart, page, section, part, title, slider))
        ]
        _download(document.of_chart(title, job.sheets[0]), name)
        if remark := job.sheets[0].remark:
            st.caption(plain(remark))
