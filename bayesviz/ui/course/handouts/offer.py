"""Making a handout in a dialog: one step to a run, and then its size and its download."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from time import monotonic, sleep

import msgspec
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bayesviz.course.lectures import Lecture
from bayesviz.text.escaping import plain
from bayesviz.ui.course.handouts import document, frames, sheets
from bayesviz.ui.course.handouts.sheets import Sheet
from bayesviz.ui.live.frame_cache import SHARED
from bayesviz.ui.live.stage import stage
from bayesviz.ui.menu import LESSONS
from bayesviz.ui.state.session import current

# The CPU for one step or chart. A slider that needs more gets fewer stops.
SECONDS = 1.4
# The server makes one sheet at a time, and then rests, so that a class hardly notices.
REST = 0.15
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
        sleep(REST * min(monotonic() - began, SECONDS))
    return sheet


def _job(about: object) -> _Job | None:
    """The handout that was asked for, or else the button that asks."""
    now = stage()
    if now.handout and now.handout.about == about:
        return now.handout
    now.handout = None
    st.button(
        "Make a handout (offline HTML)",
        help="One file that needs no server and no network, to send, print or embed.",
        on_click=lambda: setattr(now, "handout", _Job(about)),
    )
    return None


def _download(file: bytes, name: str) -> None:
    label = f"Download the handout ({document.size(file)})"
    st.download_button(label, file, f"{name}.html", "text/html", on_click="ignore", type="primary")


@st.fragment
def lecture(given: Lecture, name: str, hosted: bool) -> None:
    """Call this in a dialog. The steps of a hosted lecture are made once, for everyone."""
    context = get_script_run_ctx()
    assert context is not None
    job = _job(given.fingerprint)
    if job is None:
        return
    place, count = len(job.sheets), len(given.steps)

    def make() -> Sheet:
        return _in_turn(lambda: sheets.of_step(context.main_script_path, given, place, SECONDS))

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
    session, hands = current(), frames.sliders(sheets.part_with(title))
    slider = ""
    if hands:
        slider = st.selectbox(
            "The slider in a handout",
            [*hands, ""],
            format_func=lambda key: hands[key].label if key else "None",
        )
    uploaded = LESSONS[session.page].uses_scenario and session.scenario.before_upload is not None
    if uploaded and not st.checkbox(
        "Let a handout hold my uploaded data",
        help="Its chart shows them, and anyone who has the file can read them.",
    ):
        return
    if job := _job((title, slider)):
        job.sheets = job.sheets or [_in_turn(lambda: sheets.of_chart(title, slider, SECONDS))]
        _download(document.of_chart(title, job.sheets[0]), name)
        if remark := job.sheets[0].remark:
            st.caption(plain(remark))
