"""One visitor's session: a copy of their work, and what this server knows of their browser tab."""

import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bayesviz.course.lectures.drafts import Library
from bayesviz.course.lectures.visit import Visit
from bayesviz.scenario import Scenario
from bayesviz.stats.numerics import remembered
from bayesviz.work import Study, Work
from bayesviz.work.memory import Memory
from bayesviz.work.study import Controls
from bayesviz.work.workbook import Workbook

Query = dict[str, str]


@dataclass
class Tab:
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    memory: Memory = field(default_factory=Memory)
    # The parcels that it holds, and the stamps of the locker's texts.
    sent: set[str] = field(default_factory=set)
    # Whether it has sent the work that it held, and whether the page can't go on without that.
    recalled: bool = False
    awaited: bool = False
    # Counts the messages to it, as only one that differs from the last is acted on.
    messages: int = 0
    # Names the latest order to forget everything, and says whether other tabs have yet to hear it.
    forgotten: str = ""
    tell_others: bool = False

    # The page and query that it came with, and the study that those gave.
    arrival: tuple[str, Query] = ("", {})
    arrived_with: Study | None = None
    # The controls set since arrival, once that address must be opened again on the recalled work.
    reopening: Controls | None = None
    # Where Back or Forward has just led, on the same page.
    went_to: Query | None = None
    # The query for what is on screen, and whether the address bar has another that means the same.
    address: Query | None = None
    just_opened: bool = False
    # The hashes of the latest links that it opened or was given.
    links: deque[int] = field(default_factory=lambda: deque(maxlen=20))


@dataclass
class Parked:
    """What a visitor had on screen before a lecture, and the opening of the step that has now."""

    work: Work
    presenting: bool
    cue: object = None


@dataclass
class Session:
    work: Work = field(default_factory=Work)
    workbook: Workbook = field(default_factory=Workbook)
    tab: Tab = field(default_factory=Tab)
    # The page in the address, and the one that is shown. In a lecture, that is its step's.
    route: str = ""
    page: str = ""
    presenting: bool = False
    # Whether the table behind the data is on the page.
    reviewing: bool = False
    # Why the link that was opened can't be used, and its controls that no page has read yet.
    link_problem: str = ""
    unchecked: set[str] = field(default_factory=set)

    library: Library = field(default_factory=Library)
    visit: Visit | None = None
    parked: Parked | None = None
    # The place of the draft's step whose form is open.
    editing: int | None = None

    # By widget: what it was last given, and input that was refused, with the reason.
    mirrors: dict[str, Any] = field(default_factory=dict)
    refused: dict[str, tuple[Any, str]] = field(default_factory=dict)
    uploads: int = 0
    # The values of the controls that this run has drawn, and whether it is now drawing the lesson.
    shown: dict[str, Any] = field(default_factory=dict)
    running: bool = False

    @property
    def own_work(self) -> Work:
        return (self.parked or self).work

    @property
    def scenario(self) -> Scenario:
        return self.work.study.scenario

    @property
    def chosen(self) -> Controls:
        """Each page's controls that the visitor, or a link, has set."""
        return self.work.study.controls

    @property
    def controls(self) -> dict[str, Any]:
        return self.chosen.setdefault(self.page, {})

    def set_control(self, key: str, value: Any) -> None:
        """Store the value of one of this page's controls."""
        self.controls[key] = value

    def drop_control(self, key: str) -> None:
        """Let one of this page's controls take its default again."""
        self.controls.pop(key, None)

    def edit(self, change: Callable[[Scenario], Scenario]) -> None:
        self.work.study = self.work.study.edited(change(self.scenario))

    def move(self, act: Callable[[Work], object]) -> None:
        """Turn to other data, or to another study. What was refused before doesn't follow."""
        act(self.work)
        self.refused = {}

    def revise(self, change: Callable[[Study], Study]) -> None:
        self.move(lambda work: work.become(change(work.study)))

    def start_afresh(self) -> None:
        self.work, self.workbook, self.refused = Work(), Workbook(), {}
        self.tab = Tab(self.tab.id, messages=self.tab.messages)
        self.reviewing, self.link_problem = False, ""
        self.presenting = (self.parked or self).presenting
        self.library, self.visit, self.parked, self.editing = Library(), None, None, None


def current() -> Session:
    return _session_of(get_script_run_ctx())


@remembered
def _session_of(_run: object) -> Session:
    """Looked up once a run: Streamlit's state is slow to read, and a page asks a hundred times."""
    if not isinstance(st.session_state.get("bayesviz"), Session):
        # What is there was made by code that has since been replaced. The browser has the work.
        for key in [key for key in st.session_state if str(key).startswith("bayesviz ")]:
            del st.session_state[key]
        st.session_state["bayesviz"] = Session()
    return st.session_state["bayesviz"]
