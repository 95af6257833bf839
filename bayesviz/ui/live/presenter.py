"""Presenter mode: one large chart, axes that can be frozen, and curves revealed one at a time."""

import math
from dataclasses import replace
from typing import Any

import streamlit as st

from bayesviz.charts.axis import Axis
from bayesviz.charts.frames import each
from bayesviz.charts.picture import Picture
from bayesviz.lesson.scene import Item, Note, Number, Player, Scene, Sentence, Table, changed, items
from bayesviz.stats.core.quantity import Domain
from bayesviz.ui.live.stage import stage
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.controls import Control, Slider, Switch, Text
from bayesviz.ui.widgets.inputs import action, bound

ALL = 99
MOST_AXES = 8


class FrozenAxes(Control[list[Any]]):
    """The main chart's axes, each as [title, low, high, log], or none while they are free."""

    def accepts(self, value: Any) -> bool:
        return isinstance(value, list) and len(value) <= MOST_AXES and all(map(_is_axis, value))

    def show(self) -> list[Any]:
        def freeze(on: bool) -> None:
            picture = stage().pictures.get(stage().main)
            axes = [axis.overall() for axis in picture.axes.values()] if picture and on else []
            self.set([[str(a.title), a.low, a.high, a.log] for a in axes[:MOST_AXES]])

        bound(st.toggle, self.label, self._widget_key, bool(self.value), freeze)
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


FREEZE = FrozenAxes("frozen axes", "Freeze axes", [], "")
REVEALED = Slider("revealed", "Curves revealed", ALL, "", Domain(0, ALL, whole=True))
PRESENTED = Text("presented", "What to present", "", "")
# Set by a lecture while a step's conclusion is still to come, even if every curve is shown.
UNSPOKEN = Switch("unspoken", "Hold back the conclusion", False, "")


def begin() -> None:
    """Call this after the sidebar, which stays whole, and before the page."""
    now, presenting = stage(), current().presenting
    now.presented = PRESENTED.value if presenting else None
    now.concealing = presenting and not REVEALED.value


def curves() -> int:
    """How many reveals the view on screen takes. One that has no series is revealed whole."""
    now = stage()
    main = now.pictures.get(now.main)
    return max(len(main.series), 1) if main else 1


def frozen(wanted: Axis, place: int) -> Axis | None:
    """The main chart's axis at this place, if it is frozen and is still about the same thing."""
    entries = FREEZE.value if current().presenting else []
    if place >= len(entries):
        return None
    title, low, high, log = entries[place]
    # A story may reword a title, but leaves the symbol before its comma.
    symbols = {text.partition(", ")[0] for text in (title, str(wanted.title)) if ", " in text}
    return wanted.over(low, high) if log == wanted.log and len(symbols) < 2 else None


def conceals(picture: Picture) -> bool:
    if not current().presenting or picture.title != stage().main:
        return False
    return REVEALED.value < (ALL if UNSPOKEN.value else len(picture.series))


def _without_conclusion(scene: Scene) -> Scene:
    """Sentences above a player only name what it plays, so they stay."""
    listed = list(items(scene))
    start = next((i for i, item in enumerate(listed) if isinstance(item, Player)), 0)
    held = {id(item) for item in listed[start:] if isinstance(item, Sentence | Table)}
    return changed(scene, lambda item: Note("") if id(item) in held else item)


def as_revealed(scene: Scene) -> Scene:
    """While curves are hidden, nothing else may give the answer away."""
    if current().presenting and UNSPOKEN.value:
        scene = _without_conclusion(scene)
    if not stage().concealing:
        return scene
    asked: list[Item] = []
    main = [i for i in items(scene) if isinstance(i, Picture) and i.title == stage().main]
    colors = {color for p in main for color in list(p.series.values())[: int(REVEALED.value)]}

    def hide(item: Item) -> Item:
        match item:
            case Picture() if item.title == stage().main and item.series:
                so_far = item.revealed(int(REVEALED.value))
                told = f"Shown so far: {', '.join(so_far.series) or 'only its axes'}."
                return replace(so_far, description=told)
            case Picture():
                shown = item.series and set(item.series.values()) <= colors
                return item if shown else replace(item, tables={}, description="")
            case Number():
                return item if item.color in colors else replace(item, value="?")
            case Player():
                return replace(item, captions=each(lambda _: "", item.captions))
            case Sentence() if main and not asked:
                asked.append(item)
                return Sentence("What do you expect to see?")
        return Note("")

    return changed(scene, hide)


def controls() -> None:
    now = stage()
    if now.presented not in ("", *now.folds):
        PRESENTED.set("")
        st.rerun()
    if now.folds:
        bound(
            st.selectbox,
            PRESENTED.label,
            f"{current().page}:{PRESENTED.key}",
            now.presented,
            _present,
            options=["", *now.folds],
            format_func=lambda fold, labels=now.folds: labels.get(fold, "The main chart"),
            label_visibility="collapsed",
            width=300,
        )
    if now.main in now.pictures:
        FREEZE.show()
    count, total = int(REVEALED.value), curves()
    if count < total:
        following = count + 1 if count + 1 < total else ALL
        action("Reveal the next curve", "reveal", lambda: REVEALED.set(following), type="primary")
    elif now.main in now.pictures:
        action("Hide the curves", "reveal", lambda: REVEALED.set(0))


def _present(fold: str) -> None:
    PRESENTED.set(fold)
    FREEZE.set([])
    REVEALED.set(ALL if REVEALED.value == ALL else 0)
