"""The package's only Streamlit. Pages import what they need from here."""

from bayesviz.lesson.scene import Beside, Message, Note, Number, Player, Scene, Sentence, Table
from bayesviz.ui.live.parts import live, picture, still
from bayesviz.ui.live.stage import playhead
from bayesviz.ui.page import (
    aside,
    begin,
    explained,
    folded,
    look_for,
    presenting,
    question,
    try_this,
)
from bayesviz.ui.shell import run_dashboard
from bayesviz.ui.views import view_of
from bayesviz.ui.widgets.controls import Choice, Slider, Switch, Text, row
from bayesviz.ui.widgets.inputs import action, complain, formulas, note, say, table

__all__ = [
    "Beside", "Choice", "Message", "Note", "Number", "Player", "Scene", "Sentence", "Slider",
    "Switch", "Table", "Text", "action", "aside", "begin", "complain", "explained", "folded",
    "formulas", "live", "look_for", "note", "picture", "playhead",
    "presenting", "question", "row", "run_dashboard", "say", "still", "table", "try_this",
    "view_of",
]  # fmt: skip
