"""The lessons, in the order of a course, and the bar that leads to them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import CodeType

import streamlit as st
from streamlit.navigation.page import StreamlitPage
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bayesviz.work.document import STANDALONE_PAGES


@dataclass(frozen=True)
class Lesson:
    id: str
    title: str
    # Why a learner would come here next.
    invitation: str
    # Its name in the top bar, if it stands there. A phone leaves out the words in asterisks.
    tab: str = ""

    @property
    def uses_scenario(self) -> bool:
        return self.id not in STANDALONE_PAGES

    @property
    def file(self) -> str:
        return f"pages/{self.id}.py"


HOME = "update"
_IN_ORDER = (
    Lesson("events", "Events", "Meet Bayes' theorem by counting."),
    Lesson("update", "Update", "Go from prior to posterior, for any parameter.", "Update"),
    Lesson(
        "sensitivity",
        "Prior sensitivity",
        "Would another prior change the answer?",
        "*Prior* sensitivity",
    ),
    Lesson(
        "sequential",
        "Sequential updating",
        "Learn one observation at a time.",
        "Sequential *updating*",
    ),
    Lesson("predictive", "Prediction", "What will happen next?", "Prediction"),
    Lesson("evidence", "Evidence", "Which prior predicted the data best?", "Evidence"),
    Lesson("groups", "Groups", "Is A better than B? Compare groups, and pool them."),
    Lesson("exchangeability", "Exchangeability", "Why have a parameter at all?"),
    Lesson("families", "Exponential families", "Why is the update always an addition?"),
    Lesson("gibbs", "Collapsed Gibbs sampling", "Put predictives to work on clusters."),
    Lesson("exercises", "Exercises", "Guess first, then check."),
)
LESSONS = {lesson.id: lesson for lesson in _IN_ORDER}
USES_SCENARIO = {lesson.id: lesson.uses_scenario for lesson in _IN_ORDER}

# These pages are no lessons. Each draws all of itself, and looks after its own address.
LECTURES = Lesson("lectures", "Lectures", "Follow a guided course, or write your own.")
LECTURE = Lesson("lecture", "Lecture", "")
ROOM = Lesson("room", "Room", "Put a whole class's priors on the projector, or join in.")
_PAGES = LESSONS | {page.id: page for page in (LECTURES, LECTURE, ROOM)}
_NAME = '<p class="bv-name"><b>bayesviz</b> <span>see a belief learn</span></p>'


def navigate() -> tuple[Lesson, StreamlitPage]:
    if "menu" not in st.session_state:
        st.session_state["menu"] = [
            st.Page(x.file, title=f"{x.title} · bayesviz", default=x.id == HOME)
            for x in _PAGES.values()
        ]
    page = st.navigation(st.session_state["menu"], position="hidden")
    return _PAGES[page.url_path or HOME], page


@cache
def _script(path: Path) -> CodeType:
    return compile(path.read_bytes(), path, "exec")


def run(lesson: Lesson) -> None:
    """Draw a lesson within another page, which Streamlit's own pages can't be."""
    context = get_script_run_ctx()
    assert context is not None
    exec(_script(Path(context.main_script_path).parent / lesson.file), {"__name__": "__page__"})


def link(lesson_id: str, label: str) -> None:
    """A link to another page, with the same scenario."""
    st.page_link(_PAGES[lesson_id].file, label=label)


def masthead(here: Lesson) -> None:
    """The product's name, the main lessons in order, and a menu of the others."""
    with st.container(key="masthead", horizontal=True, vertical_alignment="center", gap=None):
        st.html(_NAME, width="content")
        for lesson in _IN_ORDER:
            if lesson.tab:
                link(lesson.id, f"**{lesson.tab}**" if lesson is here else lesson.tab)
        # A key for each page shuts the menu once one of its links has been followed.
        with st.popover(
            "More", type="tertiary", key=f"more-{'tab' if here.tab else 'in'}-{here.id}"
        ):
            for lesson in _PAGES.values():
                if lesson.invitation and not lesson.tab:
                    link(lesson.id, f"**{lesson.title}** {lesson.invitation}")


def next_step(lesson: Lesson) -> None:
    after = _IN_ORDER[(_IN_ORDER.index(lesson) + 1) % len(_IN_ORDER)]
    lead = "Back to the start" if after is _IN_ORDER[0] else "Next"
    with st.container(key="next-step"):
        link(after.id, f"**{lead}: {after.title}.** {after.invitation} →")
