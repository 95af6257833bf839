"""The sidebar, which holds the scenario."""

from bayesviz.ui.session import current
from bayesviz.ui.sidebar.data import data_panel
from bayesviz.ui.sidebar.model import model_panel
from bayesviz.ui.sidebar.priors import prior_panel


def sidebar() -> None:
    session = current()
    for panel in (model_panel, prior_panel, data_panel):
        panel(session)
