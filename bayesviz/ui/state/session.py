"""One visitor's session: a copy of their work, and what this server knows of their browser tab."""

import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from bayesviz.course.lectures.drafts import Library
from bayesviz.course.lectures.visit import Visit
from bayesviz.scenario import Scenario
from bayesviz.scenario.entry import Entry
from bayesviz.stats.numerics import remembered
from bayesviz.ui.state.screen import Screen
from bayesviz.ui.streamlit_internals import this_run
from bayesviz.work import Document, History, edits
from bayesviz.work.document import Controls
from bayesviz.work.store import Store
from bayesviz.work.workbook import Workbook

Query = dict[str, str]


@dataclass
class Tab:
    """What the server knows of the browser tab's storage and address."""

    id: str = field(default_factory=lambda: secrets.token_hex(8))
    # The number of the last of the store's writes that it was sent.
    sent: int = 0
    # Whether it has sent what it held, and whether the page can't go on without that.
    recalled: bool = False
    awaited: bool = False
    # Counts the messages to it, as only one that differs from the last is acted on.
    messages: int = 0
    # Names the latest order to forget everything.
    forgotten: str = ""

    # The page and query that it came with, and the document that those gave.
    arrival: tuple[str, Query] = ("", {})
    arrived_with: Document | None = None
    # The controls set since arrival, once that address must be opened again on the recalled work.
    reopening: Controls | None = None
    # Where Back or Forward has just led, on the same page.
    went_to: Query | None = None
    # The query for what is on screen, and whether the address bar has another that means the same.
    address: Query | None = None
    just_opened: bool = False
    # The hashes of the latest addresses that it opened or was given.
    links: deque[int] = field(default_factory=lambda: deque(maxlen=20))


@dataclass
class Parked:
    """What a visitor had on screen before a lecture, and the opening of the step that has now."""

    history: History
    presenting: bool
    cue: object = None


@dataclass
class Session:
    """All that the server holds for one visitor. Their browser has what must last."""

    history: History = field(default_factory=History)
    store: Store = field(default_factory=Store)
    tab: Tab = field(default_factory=Tab)
    screen: Screen = field(default_factory=Screen)
    # The page in the address, and the one that is shown. In a lecture, that is its step's.
    route: str = ""
    page: str = ""
    presenting: bool = False
    # Whether the table behind the data is on the page.
    reviewing: bool = False
    # Why the link that was opened can't be used, and its controls that no page has read yet.
    link_problem: str = ""
    unchecked: set[str] = field(default_factory=set)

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

    def __post_init__(self) -> None:
        self.workbook, self.library = Workbook(self.store), Library(self.store)

    @property
    def own_history(self) -> History:
        """The visitor's own, even while a lecture works on a copy."""
        return (self.parked or self).history

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def scenario(self) -> Scenario:
        return self.document.scenario

    @property
    def chosen(self) -> Controls:
        """Each page's controls that the visitor, or a link, has set."""
        return self.document.controls

    @property
    def controls(self) -> dict[str, Any]:
        """This page's controls that have been set."""
        return self.chosen.setdefault(self.page, {})

    def set_control(self, key: str, value: Any) -> None:
        """Store the value of one of this page's controls."""
        self.controls[key] = value

    def drop_control(self, key: str) -> None:
        """Let one of this page's controls take its default again."""
        self.controls.pop(key, None)

    def edit(self, change: Callable[[Scenario], Scenario]) -> None:
        """Change the scenario, as a slider does. It is one step of Undo."""
        self.history.push(self.document.with_scenario(change(self.scenario)))

    def move(self, act: Callable[[History], object]) -> None:
        """Go to another document. Input that was refused under this one doesn't follow."""
        act(self.history)
        self.refused = {}

    def change(self, edit: Callable[[Document], Document]) -> None:
        """Apply one of `bayesviz.work.edits`. It is one step of Undo."""
        self.move(lambda history: history.push(edit(history.document)))

    def give(self, entry: Entry) -> None:
        """Take typed text or a file as the data."""
        self.change(lambda document: edits.with_entry(document, entry))

    def start_afresh(self) -> None:
        """Drop all the work, answers and drafts."""
        self.history, self.store, self.refused = History(), Store(), {}
        self.workbook, self.library = Workbook(self.store), Library(self.store)
        self.tab = Tab(messages=self.tab.messages)
        self.reviewing, self.link_problem = False, ""
        self.presenting = (self.parked or self).presenting
        self.visit, self.parked, self.editing = None, None, None


def current() -> Session:
    return _session_of(this_run())


@remembered
def _session_of(_run: object) -> Session:
    """Looked up once a run: Streamlit's state is slow to read, and a page asks a hundred times."""
    if not isinstance(st.session_state.get("bayesviz"), Session):
        # What is there was made by code that has since been replaced. The browser has the work.
        for key in [key for key in st.session_state if str(key).startswith("bayesviz ")]:
            del st.session_state[key]
        st.session_state["bayesviz"] = Session()
    return st.session_state["bayesviz"]
