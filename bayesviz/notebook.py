"""Any lesson, live, in a notebook or a Quarto document. It is a handout, so it needs no server."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from bayesviz.course.handouts import document, sheets
from bayesviz.lesson import Heading
from bayesviz.lesson.catalogue import LESSONS
from bayesviz.lesson.notebook import open_lesson
from bayesviz.scenario import Scenario

__all__ = ["LiveLesson", "show"]


@dataclass(frozen=True, repr=False)
class LiveLesson:
    """A lesson as one HTML document. On a cell's last line, it shows itself."""

    title: str
    html: str
    height: int

    def save(self, path: str | Path) -> None:
        """Write it as an HTML file."""
        Path(path).write_text(self.html, encoding="utf-8")

    def __repr__(self) -> str:
        return f"<Lesson: {self.title}>"

    def _repr_html_(self) -> str:
        # A frame keeps the lesson's styles and scripts apart from the notebook's.
        return (
            f'<iframe title="{escape(self.title)}" srcdoc="{escape(self.html)}" width="100%" '
            f'height="{int(self.height)}" sandbox="allow-scripts" style="border: 0"></iframe>'
        )


def show(
    page: str,
    scenario: Scenario | str = "chapter",
    *,
    fold: str = "",
    slider: str | None = None,
    height: int = 760,
    **controls: Any,
) -> LiveLesson:
    """A page's lesson, or one of its folds, for a scenario or an example's name.

    `slider` is the key of the one that can be dragged: by default the prior's first, and with ""
    none. Other keywords set the page's controls. A name that is unknown raises ValueError, which
    lists those that there are.
    """
    section = open_lesson(page, scenario, fold, **controls)
    headings = (block.text for block in section.blocks if isinstance(block, Heading))
    title = section.folds[fold].label if fold else next(headings, LESSONS[page].title)
    sheet = sheets.of_lesson(LESSONS[page], section, title, slider)
    return LiveLesson(title, document.of_chart(title, sheet).decode(), height)
