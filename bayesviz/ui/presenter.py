"""Presenter mode: large type, axes that can be frozen, and curves revealed one at a time."""

import math
from typing import Any

import streamlit as st

from bayesviz.charts import Axis, Figure
from bayesviz.core.quantity import Domain
from bayesviz.ui.controls import Control, Slider
from bayesviz.ui.session import current
from bayesviz.ui.widgets import action, bound

ZOOM = 1.5
ALL = 99


class FrozenAxes(Control[list[Any]]):
    """The main chart's axes, each as [title, low, high, log], or none while they are free."""

    def accepts(self, value: Any) -> bool:
        return isinstance(value, list) and len(value) in (0, 2) and all(map(_is_axis, value))

    def show(self) -> list[Any]:
        def freeze(on: bool) -> None:
            figure = current().figures.get(current().main_figure)
            axes = (figure.x, figure.y) if figure and on else ()
            self.set([[a.title, float(a.low), float(a.high), a.log] for a in axes])

        bound(st.toggle, self.label, self._widget_key, bool(self.value), freeze, help=self.help)
        return self.value


def _is_axis(entry: Any) -> bool:
    match entry:
        case [str(), float() | int() as low, float() | int() as high, bool() as log]:
            return (
                -1e300 <= low < high <= 1e300
                and (low > 0 or not log)
                and not math.isclose(low, high, rel_tol=1e-14)
            )
    return False


FREEZE = FrozenAxes(
    "frozen axes", "Freeze axes", [], "Keep the axes as they are, whatever changes."
)
REVEALED = Slider("revealed", "Curves revealed", ALL, "", Domain(0, ALL, whole=True))


def frozen_axes() -> tuple[Axis, Axis] | None:
    if current().presenting and FREEZE.value:
        x, y = (Axis(*entry) for entry in FREEZE.value)
        return x, y
    return None


def as_revealed(figure: Figure) -> Figure:
    if current().presenting and REVEALED.value < len(figure.keys):
        return figure.revealed(int(REVEALED.value))
    return figure


def controls() -> None:
    session = current()
    figure = session.figures.get(session.main_figure)
    if figure is None:
        return
    FREEZE.show()
    count, total = int(REVEALED.value), len(figure.keys)
    if count < total:
        action(
            "Reveal the next curve",
            "reveal",
            lambda: REVEALED.set(count + 1 if count + 1 < total else ALL),
            type="primary",
        )
    elif total:
        action(
            "Hide the curves",
            "reveal",
            lambda: REVEALED.set(0),
            help="Then reveal them one at a time, so the class can guess.",
        )
