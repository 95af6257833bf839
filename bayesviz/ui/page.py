"""What a page is built from: its question, its live chart, and what folds away beneath."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from bayesviz.beliefs import ImproperError
from bayesviz.escaping import plain
from bayesviz.lessons import NoAnswerError
from bayesviz.scenario import Scenario
from bayesviz.ui import address, hand, menu
from bayesviz.ui.controls import fold
from bayesviz.ui.session import current


def begin() -> Scenario:
    """Every page's first call."""
    session = current()
    if not session.running:
        # A deep link to a freshly started server skips app.py. Declaring the menu ends that.
        menu.navigate()
        st.rerun()
    return session.scenario


def question(text: str) -> None:
    """The one line above the chart."""
    st.title(plain(text), anchor=False)


def presenting() -> bool:
    return current().presenting


@contextmanager
def explained() -> Iterator[None]:
    """Where a question has no answer in this scenario, say why and carry on."""
    try:
        yield
    except (NoAnswerError, ImproperError) as error:
        if str(error) != current().last_explanation:
            st.info(plain(str(error)))
        current().last_explanation = str(error)


def live(draw: Callable[[Scenario], None]) -> None:
    """Run the page's main chart now, and again for each value of a slider that is held.

    A page has one such part. It reads controls, but shows none.
    """
    session = current()

    @st.fragment
    def part() -> None:
        hand.follow_the_hand()
        session.main_figure = session.last_explanation = ""
        session.drawing_main = True
        try:
            with explained():
                draw(session.scenario)
        finally:
            session.drawing_main = False

    part()


def aside(draw: Callable[[], None]) -> None:
    """Run a secondary part of the page, which a presenter doesn't show."""
    if not presenting():
        with explained():
            draw()


def folded(key: str, label: str) -> Callable[[Callable[[], None]], None]:
    """Run a part of the page inside a fold, and only while that is open.

    A control inside it reruns that part alone, so nothing outside may read the control.
    """
    session = current()

    def run(draw: Callable[[], None]) -> None:
        own: set[str] = set()

        def part() -> None:
            # Export must not offer a chart that this run no longer draws.
            session.figures = {t: figure for t, figure in session.figures.items() if t not in own}
            elsewhere = set(session.figures)
            session.last_explanation, session.in_fold = "", True
            try:
                with explained():
                    draw()
            finally:
                session.in_fold = False
                own.update(session.figures.keys() - elsewhere)
            if not session.running and not session.held:
                address.write()

        if not presenting() and (box := fold(key, label).container()).open:
            with box:
                st.fragment(part)()

    return run


def try_this(*prompts: str) -> None:
    @folded("try", "Try this")
    def _() -> None:
        st.markdown("\n".join(f"- {prompt}" for prompt in prompts))
