"""One visitor's state. Widgets only mirror it, so it outlives them from page to page."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bayesviz.charts import Axis, Figure
from bayesviz.examples import DEFAULT_EXAMPLE
from bayesviz.numerics import remembered
from bayesviz.scenario import Scenario

# A scenario never changes, so every visitor can start from the same few.
example_scenario = cache(Scenario.from_example)


@dataclass
class Session:
    scenario: Scenario = field(default_factory=lambda: example_scenario(DEFAULT_EXAMPLE))
    page: str = ""
    presenting: bool = False
    # Each page's controls that the visitor, or a link, has set.
    chosen: dict[str, dict[str, Any]] = field(default_factory=dict)
    # Why the link that was opened can't be used.
    link_problem: str = ""

    # Input that was refused, by widget: what was typed, and why.
    refused: dict[str, tuple[Any, str]] = field(default_factory=dict)
    # Work set aside, such as typed data while sliders are in use. A new scenario drops it.
    drafts: dict[str, Any] = field(default_factory=dict)
    # The axes and slider ranges on screen, which stay put where they can.
    axes: dict[str, tuple[Axis, Axis]] = field(default_factory=dict)
    spans: dict[str, tuple[float, float]] = field(default_factory=dict)

    # Whether a control is being dragged, and what each control on screen does with a value.
    held: bool = False
    handlers: dict[str, Callable[[Any], object]] = field(default_factory=dict)
    # The token of each control's latest value, which tells it that this has been answered.
    tokens: dict[str, object] = field(default_factory=dict)

    # What this run has drawn: its controls' values, and its charts, of which one is the main one.
    shown: dict[str, Any] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)
    main_figure: str = ""
    drawing_main: bool = False
    in_fold: bool = False
    # Whether a presenter is hiding curves, so that nothing after them may give the answer away.
    concealing: bool = False
    gathered: list[dict[str, Any]] | None = None
    running: bool = False
    last_explanation: str = ""

    @property
    def controls(self) -> dict[str, Any]:
        return self.chosen.setdefault(self.page, {})

    def load(self, scenario: Scenario) -> None:
        """Start afresh on another scenario. Of the controls, only open folds are kept."""
        self.scenario = scenario
        self.refused, self.drafts, self.axes, self.spans = {}, {}, {}, {}
        self.chosen = {
            page: {key: value for key, value in controls.items() if key.startswith("fold:")}
            for page, controls in self.chosen.items()
        }

    def edit(self, change: Callable[[Scenario], Scenario]) -> None:
        self.scenario = change(self.scenario)


def current() -> Session:
    return _session_of(get_script_run_ctx())


@remembered
def _session_of(_run: object) -> Session:
    """Looked up once a run: Streamlit's state is slow to read, and a page asks a hundred times."""
    if "bayesviz" not in st.session_state:
        st.session_state["bayesviz"] = Session()
    return st.session_state["bayesviz"]
