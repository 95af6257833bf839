"""Making a handout in a dialog: one step to a run, and then its size and its download."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Lock
from time import monotonic, sleep
from weakref import WeakValueDictionary

import streamlit as st
from cachetools import LRUCache

from bayesviz.course.handouts import document, frames, sheets
from bayesviz.course.handouts.sheets import Sheet
from bayesviz.course.lectures import Lecture
from bayesviz.lesson.catalogue import LESSONS
from bayesviz.text.escaping import plain
from bayesviz.ui.state.session import current

# The server makes one sheet at a time, and then rests, so that a class hardly notices.
REST, LONGEST_REST = 0.15, 0.2
_TURN = Lock()


@dataclass
class _Job:
    # All that its file depends on.
    about: object
    # Those made so far. They are dropped once the file is ready.
    sheets: list[Sheet] = field(default_factory=list)
    file: bytes = b""
    remarks: list[str] = field(default_factory=list)


# Everyone who asks for the same lecture shares one job, which lasts as long as any of them stay.
_LECTURE_JOBS: WeakValueDictionary[object, _Job] = WeakValueDictionary()
# The latest handouts of the host's own lectures stay for longer, up to this many bytes.
_HOSTED_JOBS: LRUCache[object, _Job] = LRUCache(20_000_000, lambda job: len(job.file))


@contextmanager
def _turn() -> Iterator[None]:
    with _TURN:
        began = monotonic()
        yield
        sleep(min(REST * (monotonic() - began), LONGEST_REST))


def _job(new: _Job) -> _Job | None:
    """The handout that was asked for, or else the button that asks for this one."""
    screen = current().screen
    if isinstance(screen.handout, _Job) and screen.handout.about == new.about:
        return screen.handout
    screen.handout = None
    st.button(
        "Make a handout (offline HTML)",
        help="One file that needs no server and no network, to send, print or embed.",
        on_click=lambda: setattr(screen, "handout", new),
    )
    return None


def _advance(job: _Job, given: Lecture, hosted: bool) -> None:
    """Make the next step's sheet, and after the last one the file."""
    with _turn():
        if job.file:
            return
        job.sheets.append(sheets.of_step(given, len(job.sheets)))
        if len(job.sheets) < len(given.steps):
            return
        numbered = enumerate(job.sheets, 1)
        job.remarks = [f"Step {i}: {sheet.remark}" for i, sheet in numbered if sheet.remark]
        job.file, job.sheets = document.of_lecture(given.title, job.sheets), []
        if hosted and len(job.file) <= _HOSTED_JOBS.maxsize:
            _HOSTED_JOBS[job.about] = job


def _download(job: _Job, name: str) -> None:
    label = f"Download the handout ({document.size(job.file)})"
    st.download_button(
        label, job.file, f"{name}.html", "text/html", on_click="ignore", type="primary"
    )
    if job.remarks:
        st.caption("  \n".join(map(plain, job.remarks)))


@st.fragment
def lecture(given: Lecture, name: str, hosted: bool) -> None:
    """Call this in a dialog, for a whole lecture."""
    job = _job(_LECTURE_JOBS.setdefault(given.fingerprint, _Job(given.fingerprint)))
    if job is None:
        return
    if not job.file:
        place, count = len(job.sheets), len(given.steps)
        st.progress(place / count, f"Making the handout: step {min(place + 1, count)} of {count}")
        _advance(job, given, hosted)
        st.rerun(scope="fragment")
    _download(job, name)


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
    if job := _job(_Job((title, slider))):
        if not job.file:
            with _turn():
                sheet = sheets.of_chart(page, section, part, title, slider)
            job.file = document.of_chart(title, sheet)
            job.remarks = [sheet.remark] if sheet.remark else []
        _download(job, name)
