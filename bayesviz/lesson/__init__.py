"""What a lesson is made of, and how it is run. Nothing here uses Streamlit.

A file in `pages/` takes what it needs from here. docs/adding-a-lesson.md walks through one.
"""

from bayesviz.lesson.axes import Axes
from bayesviz.lesson.blocks import (
    AddObservations,
    Aside,
    Blocks,
    Button,
    Equations,
    Fold,
    Heading,
    Hint,
    IgnoresPrior,
    PageLink,
    Prose,
    Row,
    TwoColumns,
    View,
    try_this,
)
from bayesviz.lesson.controls import (
    Choice,
    Controls,
    Pick,
    Slider,
    Switch,
    Tabs,
    TextBox,
    level_slider,
)
from bayesviz.lesson.scene import (
    Beside,
    Message,
    Note,
    Number,
    Player,
    Scene,
    Sentence,
    Table,
    by_frame,
    captioned,
    described,
)

__all__ = [
    "AddObservations", "Aside", "Axes", "Beside", "Blocks", "Button", "Choice", "Controls",
    "Equations", "Fold", "Heading", "Hint", "IgnoresPrior", "Message", "Note", "Number", "PageLink",
    "Pick", "Player", "Prose", "Row", "Scene", "Sentence", "Slider", "Switch", "Table", "Tabs",
    "TextBox", "TwoColumns", "View", "by_frame", "captioned", "described", "level_slider",
    "try_this",
]  # fmt: skip
