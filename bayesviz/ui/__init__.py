"""The package's only Streamlit. Pages import what they need from here."""

from bayesviz.ui.controls import Choice, Slider, Switch, Text, row
from bayesviz.ui.figures import new_figure, show
from bayesviz.ui.page import aside, begin, explained, folded, live, presenting, question, try_this
from bayesviz.ui.player import player
from bayesviz.ui.shell import run_dashboard
from bayesviz.ui.widgets import action, complain, formulas, note, say, table

__all__ = [
    "Choice", "Slider", "Switch", "Text", "action", "aside", "begin", "complain", "explained",
    "folded", "formulas", "live", "new_figure", "note", "player", "presenting", "question",
    "row", "run_dashboard", "say", "show", "table", "try_this",
]  # fmt: skip
