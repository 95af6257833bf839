"""Keeping a chart's axes still while they serve, so that a change in the curves can be seen."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.charts.picture import Picture
from bayesviz.lesson.controls import Control

MOST_FROZEN = 8
# What the keys of the two sliders behind the dot on a prior's curve begin with.
DOT = "handle:"


class HeldAxis(NamedTuple):
    """The axis that a chart last asked for, and the one that it was given."""

    wanted: Axis
    shown: Axis


class FrozenAxes(Control[list[Any]]):
    """The main chart's axes, each as [title, low, high, log], or none while they are free."""

    def accepts(self, value: Any) -> bool:
        return isinstance(value, list) and len(value) <= MOST_FROZEN and all(map(_is_axis, value))


def freeze(picture: Picture) -> list[Any]:
    """The value of `FrozenAxes` that keeps this picture's axes."""
    axes = [axis.overall() for axis in picture.axes.values()]
    return [[str(axis.title), axis.low, axis.high, axis.log] for axis in axes[:MOST_FROZEN]]


@dataclass
class Axes:
    """Makes a view's pictures. With no arguments, each gets just the axes that it asks for."""

    # The axes on screen, by the picture's title and the axis's name.
    held: Mapping[tuple[str, str], HeldAxis] = field(default_factory=dict)
    # The key of the slider that is being dragged, or has just been let go.
    dragged: str = ""
    # The title of the main chart, which is the first that is made, and its frozen axes.
    main: str | None = None
    frozen: Sequence[Any] = ()
    # The axes that its pictures have been given.
    given: dict[tuple[str, str], HeldAxis] = field(default_factory=dict)

    def picture(self, title: str, height: int = 340) -> Picture:
        """A blank picture that keeps to the held axes. Its title must be unique on its page."""
        if self.main is None:
            self.main = title
        made = Picture(title, height)

        def settle(name: str, wanted: Axis) -> Axis:
            frozen = self._frozen(wanted, len(made.axes)) if title == self.main else None
            axis = frozen or self._settled(wanted, self.held.get((title, name)), name)
            self.given[title, name] = HeldAxis(wanted, axis.overall())
            return axis

        made.settle = settle
        return made

    def for_drag(self, key: str) -> "Axes":
        """The axes for a slider's stops: those that these pictures were given are now held."""
        return replace(self, held=self.given, dragged=key, given={})

    def _frozen(self, wanted: Axis, place: int) -> Axis | None:
        """The frozen axis at this place, if it is still about the same thing."""
        if place >= len(self.frozen):
            return None
        title, low, high, log = self.frozen[place]
        # A story may reword a title, but leaves the symbol before its comma.
        symbols = {text.partition(", ")[0] for text in (title, str(wanted.title)) if ", " in text}
        return wanted.over(low, high) if log == wanted.log and len(symbols) < 2 else None

    def _settled(self, wanted: Axis, held: HeldAxis | None, name: str) -> Axis:
        if held is None or wanted.log != held.shown.log or wanted.ticks is not None:
            return wanted
        last, shown = held
        if self.dragged.startswith(DOT) and name == "x":
            # The dot would leave the pointer if the axis moved.
            return wanted.over(shown.low, shown.high)
        if self.dragged:
            return wanted.stepped_from(shown, 0.42 if name.endswith("y") else 0.25)
        low, high = shown.place(wanted.low), shown.place(wanted.high)
        fits = np.all((low >= 0) & (high <= 1) & (high - low > 0.6))
        same = np.array_equal(wanted.low, last.low) and np.array_equal(wanted.high, last.high)
        return wanted.over(shown.low, shown.high) if same or fits else wanted


def _is_axis(entry: Any) -> bool:
    match entry:
        case [str(), float() | int() as low, float() | int() as high, bool() as log]:
            return (
                -1e300 <= low < high <= 1e300
                and (low > 0 or not log)
                and not math.isclose(low, high, rel_tol=1e-14)
            )
    return False
