"""The lessons, in the order of a course."""

from dataclasses import dataclass
from itertools import groupby

import streamlit as st
from streamlit.navigation.page import StreamlitPage


@dataclass(frozen=True)
class Lesson:
    id: str
    group: str
    title: str
    # Why a learner would come here next.
    invitation: str
    uses_scenario: bool = True

    @property
    def file(self) -> str:
        return f"pages/{self.id}.py"


HOME = "update"
_THEOREM, _PREDICTION, _DEEPER, _PRACTICE = (
    "1. Bayes' theorem",
    "2. Prediction",
    "3. Going deeper",
    "4. Practice",
)
_IN_ORDER = (
    Lesson("events", _THEOREM, "Events", "Meet Bayes' theorem by counting.", uses_scenario=False),
    Lesson("update", _THEOREM, "Update", "Go from prior to posterior, for any parameter."),
    Lesson("sensitivity", _THEOREM, "Prior sensitivity", "Would another prior change the answer?"),
    Lesson("sequential", _THEOREM, "Sequential updating", "Learn one observation at a time."),
    Lesson("predictive", _PREDICTION, "Posterior against plug-in", "What will happen next?"),
    Lesson("evidence", _PREDICTION, "Evidence comparison", "Which prior predicted the data best?"),
    Lesson("exchangeability", _DEEPER, "Exchangeability", "Why have a parameter at all?"),
    Lesson("families", _DEEPER, "Exponential families", "Why is the update always an addition?"),
    Lesson("gibbs", _DEEPER, "Collapsed Gibbs sampling", "Put predictives to work on clusters."),
    Lesson("exercises", _PRACTICE, "Exercises", "Guess first, then check.", uses_scenario=False),
)
LESSONS = {lesson.id: lesson for lesson in _IN_ORDER}


def navigate() -> tuple[Lesson, StreamlitPage]:
    if "menu" not in st.session_state:
        st.session_state["menu"] = {
            name: [st.Page(x.file, title=x.title, default=x.id == HOME) for x in group]
            for name, group in groupby(_IN_ORDER, lambda x: x.group)
        }
    page = st.navigation(st.session_state["menu"], position="top")
    return LESSONS[page.url_path or HOME], page


def next_step(lesson: Lesson) -> None:
    after = _IN_ORDER[(_IN_ORDER.index(lesson) + 1) % len(_IN_ORDER)]
    lead = "Back to the start" if after is _IN_ORDER[0] else "Next"
    st.page_link(after.file, label=f"**{lead}: {after.title}.** {after.invitation} →")
