"""The sidebar, which holds the scenario."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from bayesviz.ui.sidebar.data import data_panel
from bayesviz.ui.sidebar.model import example_panel, model_panel
from bayesviz.ui.sidebar.priors import prior_panel
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import note

PANELS = {"example": example_panel, "data": data_panel, "model": model_panel}


@contextmanager
def sidebar(place: Any) -> Iterator[None]:
    """Show the lesson inside this. The prior comes last, as the lesson may ignore it."""
    session = current()
    for name, panel in PANELS.items():
        with place, st.container(key=f"panel-{name}"):
            panel(session)
    yield
    with place, st.container(key="panel-prior"):
        if reason := session.screen.why_prior_is_ignored:
            note(reason)
        else:
            prior_panel(session)
