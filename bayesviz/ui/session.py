"""One visitor's state. Widgets only mirror it, so it outlives them from page to page."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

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

    # The values of the controls that this run has drawn.
    shown: dict[str, Any] = field(default_factory=dict)
    running: bool = False

    @property
    def controls(self) -> dict[str, Any]:
        return self.chosen.setdefault(self.page, {})

    def load(self, scenario: Scenario) -> None:
        """Start afresh on another scenario. Of the controls, only open folds are kept."""
        self.scenario = scenario
        self.refused, self.drafts = {}, {}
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
