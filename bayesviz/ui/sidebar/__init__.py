"""The sidebar, which holds the scenario."""

import streamlit as st

from bayesviz.ui.sidebar.data import data_panel
from bayesviz.ui.sidebar.model import example_panel, model_panel
from bayesviz.ui.sidebar.priors import prior_panel
from bayesviz.ui.state.session import current

PANELS = {"example": example_panel, "data": data_panel, "model": model_panel, "prior": prior_panel}


def sidebar() -> None:
    session = current()
    for name, panel in PANELS.items():
        with st.container(key=f"panel-{name}"):
            panel(session)
