"""Running the next step unseen. A process is slow to draw each kind of chart the first time."""

import threading
from collections import deque
from contextlib import suppress

from streamlit.runtime.scriptrunner import get_script_run_ctx

from bayesviz.course.lectures import Lecture
from bayesviz.course.lectures.drafts import Library
from bayesviz.course.lectures.visit import Visit
from bayesviz.ui import menu
from bayesviz.ui.course.handouts import backstage
from bayesviz.ui.course.lectures import opening
from bayesviz.ui.live import presenter
from bayesviz.ui.state.session import current

# The step on screen has been sent and drawn by then.
SECONDS_TO_WAIT = 0.3

_done = deque[tuple[str, int]](maxlen=500)
_free = threading.Lock()


def prepare_next(visit: Visit) -> None:
    """Each step is rehearsed once for all visitors, and one at a time."""
    context, place = get_script_run_ctx(), visit.place + 1
    key = visit.lecture.fingerprint, place
    if context and place <= visit.last and key not in _done and _free.acquire(blocking=False):
        _done.append(key)
        task = context.main_script_path, visit.lecture, place
        timer = threading.Timer(SECONDS_TO_WAIT, _rehearse, task)
        timer.daemon = True
        timer.start()


def _rehearse(app: str, lecture: Lecture, place: int) -> None:
    def draw() -> None:
        session, visit = current(), Visit(lecture, Library(), {})
        visit.open(place, finished=True)
        opening.set_stage(session, visit)
        presenter.begin()
        session.running = True
        menu.run(menu.LESSONS[visit.step.page])

    try:
        # A step that has no answer says so when it is shown.
        with suppress(ValueError):
            backstage.run(app, draw)
    finally:
        _free.release()
