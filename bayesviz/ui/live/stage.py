"""What one visitor's page has on screen. None of it is their work, and all of it can be lost."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bayesviz.charts.axis import Axis
from bayesviz.charts.picture import Picture
from bayesviz.lesson.scene import Scene, items
from bayesviz.scenario import Scenario
from bayesviz.stats.numerics import remembered
from bayesviz.ui.state.session import current

KEY = "bayesviz stage"


@dataclass(frozen=True)
class Trial:
    """A value that is only being tried: what page controls would read, and the player's step."""

    controls: dict[str, Any]
    playhead: int


# Not on the stage, as a new run can begin in another thread while stops are still being tried.
_trial: ContextVar[Trial | None] = ContextVar("trial", default=None)


@contextmanager
def trying(trial: Trial) -> Iterator[None]:
    token = _trial.set(trial)
    try:
        yield
    finally:
        _trial.reset(token)


def playhead() -> int | None:
    """Under a slider, the one step of the player that will be seen. At rest, None."""
    trial = _trial.get()
    return trial.playhead if trial else None


@dataclass
class Part:
    """A part of the page that the browser draws. With `draw`, it follows the hand."""

    fold: str
    scene: Scene
    # The same, without what a presenter is hiding.
    revealed: Scene = field(default=(), init=False)
    draw: Callable[[Scenario], Scene] | None = None
    # Whether it takes a batch of scenarios, and the controls whose value it takes as an array.
    batched: bool = False
    batched_controls: tuple[str, ...] = ()


@dataclass(frozen=True)
class Hand:
    """A control on screen: the fold that it is in, and what it does with a value."""

    fold: str
    apply: Callable[[Any], object]
    typed: Callable[[str], object] | None = None
    stops: tuple[float, ...] = ()
    label: str = ""
    # All that the browser was told of it.
    shown: dict[str, Any] = field(default_factory=dict, compare=False)


@dataclass
class Stage:
    # What the page is about. Another subject starts the axes and the players afresh.
    subject: str = ""
    # Each axis as it was last wanted and as it is shown, and each slider's range.
    axes: dict[str, tuple[Axis, Axis]] = field(default_factory=dict)
    spans: dict[str, tuple[float, float]] = field(default_factory=dict)
    # The token of each control's latest value, which tells it that this has been answered.
    tokens: dict[str, object] = field(default_factory=dict)
    # Whether a thumb was let go to cause this run, so that the axes stay as its frame had them.
    released: bool = False
    # Counts runs, so that frames worked out for an earlier page are never shown.
    revision: int = 0

    # What this run has drawn.
    hands: dict[str, Hand] = field(default_factory=dict)
    parts: dict[str, Part] = field(default_factory=dict)
    folds: dict[str, str] = field(default_factory=dict)
    main: str = ""
    # In presenter mode, the fold that is shown, or "" for the main chart.
    presented: str | None = None
    # Names the opening of a lecture's step, with its player's frame. The step has its own title.
    cue: tuple[str, int | None] | None = None
    # Whether a presenter is hiding curves, so that nothing after them may give the answer away.
    concealing: bool = False
    # The page's own controls, by key, while a fold is presented in place of the page.
    waiting: dict[str, Any] = field(default_factory=dict)
    last_explanation: str = ""
    # What a dialog has made of a handout. Like the dialog, it lasts until the next run.
    handout: Any = None

    # Where the run now is: in which fold, and whether among sliders that share an element.
    fold: str = ""
    gathered: list[dict[str, Any]] | None = None

    @property
    def tried(self) -> dict[str, Any]:
        trial = _trial.get()
        return trial.controls if trial else {}

    @property
    def offstage(self) -> bool:
        """Whether the run is now in a part of the page that a presenter has put aside."""
        return self.presented not in (None, self.fold)

    @property
    def hiding(self) -> bool:
        return (self.concealing or self.offstage) and (current().running or bool(self.fold))

    @property
    def pictures(self) -> dict[str, Picture]:
        scenes = (part.scene for part in self.parts.values())
        return {p.title: p for scene in scenes for p in items(scene) if isinstance(p, Picture)}

    def begin(self) -> None:
        """Start a run of the whole page."""
        scenario = current().scenario
        subject = f"{scenario.example}:{scenario.model.id}:{scenario.j}"
        if subject != self.subject:
            self.subject, self.axes, self.spans = subject, {}, {}
        self.revision, self.handout = self.revision + 1, None
        self.hands, self.parts, self.folds, self.waiting = {}, {}, {}, {}
        self.main = self.last_explanation = self.fold = ""
        self.concealing, self.gathered, self.presented, self.cue = False, None, None, None

    def begin_fold(self, fold: str) -> None:
        """Start a fold, which may be running without the rest of the page."""
        self.hands = {key: hand for key, hand in self.hands.items() if hand.fold != fold}
        self.parts = {key: part for key, part in self.parts.items() if part.fold != fold}
        self.fold, self.last_explanation = fold, ""


def stage() -> Stage:
    return _stage_of(get_script_run_ctx())


@remembered
def _stage_of(_run: object) -> Stage:
    """Looked up once a run, as Streamlit's state is slow to read."""
    return st.session_state.setdefault(KEY, Stage())
