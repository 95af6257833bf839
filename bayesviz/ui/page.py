"""What a page is built from: its question, and what folds away beneath."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape

import streamlit as st

from bayesviz.analysis import NoAnswerError
from bayesviz.scenario import Scenario
from bayesviz.stats.beliefs import ImproperError
from bayesviz.text.escaping import plain
from bayesviz.ui import menu
from bayesviz.ui.live import frame_requests
from bayesviz.ui.live.stage import stage
from bayesviz.ui.state import address
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.controls import fold, row


def begin() -> Scenario:
    """Every page's first call."""
    session = current()
    if not session.running:
        # A deep link to a freshly started server skips app.py. Declaring the menu ends that.
        menu.navigate()
        st.rerun()
    return session.scenario


def question(text: str) -> None:
    """The one line above the chart. A fold that is presented brings its own."""
    if not (stage().offstage or stage().cue):
        st.title(plain(text), anchor=False)


def look_for(*sentences: str) -> None:
    """Two or three plain sentences, with no live numbers, that say what to look for."""
    if not presenting():
        st.html(f'<p class="bv-look-for">{escape(" ".join(sentences))}</p>')


def presenting() -> bool:
    return current().presenting


@contextmanager
def explained() -> Iterator[None]:
    """Where a question has no answer in this scenario, say why and carry on."""
    try:
        yield
    except (NoAnswerError, ImproperError) as error:
        if str(error) != stage().last_explanation:
            st.info(plain(str(error)))
        stage().last_explanation = str(error)


def aside(draw: Callable[[], None]) -> None:
    """Run a secondary part of the page, which a presenter doesn't show."""
    if not presenting():
        with explained():
            draw()


@contextmanager
def _with_page_controls() -> Iterator[None]:
    """After a fold that is presented in place of its page, the page's controls that it follows."""
    session = current()
    earlier, session.shown = session.shown, {}
    try:
        yield
    finally:
        read, session.shown = session.shown, earlier | session.shown
    row(*(control for key, control in stage().waiting.items() if key in read))


def folded(key: str, label: str) -> Callable[[Callable[[], None]], None]:
    """Run a part of the page inside a fold, while that is open or a presenter has chosen it.

    A control inside it reruns that part alone, so nothing outside may read the control.
    """
    session, scenario = current(), current().scenario

    def run(draw: Callable[[], None]) -> None:
        def part() -> None:
            now = stage()
            if not session.running:
                if session.scenario is not scenario:
                    st.rerun()
                now.revision += 1
            now.begin_fold(key)
            try:
                with _with_page_controls(), explained():
                    draw()
                frame_requests.attend()
            finally:
                now.fold = ""
            if not session.running:
                address.write()

        stage().folds[key] = label
        if stage().presented == key:
            if not stage().cue:
                st.title(plain(label), anchor=False)
            st.fragment(part)()
        elif not presenting() and (box := fold(key, label).container()).open:
            with box:
                st.fragment(part)()

    return run


def try_this(*prompts: str) -> None:
    @folded("try", "Try this")
    def _() -> None:
        st.markdown("\n".join(f"- {prompt}" for prompt in prompts))
