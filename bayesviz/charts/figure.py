"""A chart as plain numbers: two axes and a list of shapes."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.charts.style import MARK, Style
from bayesviz.numerics import Floats

Kind = Literal["line", "area", "rect", "rule", "point", "text", "unseen"]
Align = Literal["left", "center", "right"]
FOREVER = 10**6
# Pixels of a figure's height that the key and the x axis take, and that a label at its top takes.
MARGINS, LABEL_HEIGHT = 90, 34


class When(NamedTuple):
    """The frames of an animation in which a shape shows."""

    first: int = 0
    last: int = FOREVER
    # "trail" turns into the prior one frame later, then fades. "grow" shows one more point a frame.
    motion: Literal["", "trail", "grow"] = ""

    @classmethod
    def at(cls, frame: int) -> "When":
        return cls(frame, frame)


ALWAYS = When()


@dataclass(slots=True)
class Shape:
    kind: Kind
    # x and y; an area adds the y of its base, and a rule or a rect the x and y of its other end.
    columns: tuple[Floats, ...]
    style: Style
    name: str
    when: When
    text: str = ""
    align: Align = "center"
    lift: float = 0
    movable: bool = False
    needs_room: bool = False
    # The share of the plot's width that a symbol may fill, if that is less than its style asks.
    pitch: float = 1


@dataclass
class Figure:
    """Set `x` and `y` with `set_x` and `set_y`, then add shapes in data units.

    A shape's `name` labels its numbers in an export. `key` puts a name in the key above the plot.
    """

    title: str = ""
    height: int = 380
    # What the chart shows, in words and live numbers.
    description: str = ""
    # The axes now on screen, which the new ones keep to where they can, or must if `frozen`.
    previous: tuple[Axis | None, Axis | None] = (None, None)
    frozen: bool = False
    x: Axis = field(default_factory=lambda: Axis("", 0, 1))
    y: Axis = field(default_factory=lambda: Axis("", 0, 1))
    shapes: list[Shape] = field(default_factory=list)
    keys: dict[str, tuple[Style, Kind]] = field(default_factory=dict)
    # For an animation: how many frames it has, and the player that it follows.
    frames: int = 1
    player: str = ""

    @property
    def below_labels(self) -> float:
        """The greatest height that leaves room for a label above it."""
        return self.y.at(1 - LABEL_HEIGHT / (self.height - MARGINS))

    def set_x(self, axis: Axis) -> Axis:
        self.x = axis.settled(self.previous[0], self.frozen)
        return self.x

    def set_y(self, axis: Axis) -> Axis:
        self.y = axis.settled(self.previous[1], self.frozen)
        return self.y

    def key(self, name: str, style: Style, kind: Kind = "line") -> None:
        self.keys[name] = style, kind

    def revealed(self, count: int) -> "Figure":
        """The figure with only the first few entries of its key. The axes stay as they are."""
        keys = dict(list(self.keys.items())[:count])
        hidden = {s.color for s, _ in self.keys.values()} - {s.color for s, _ in keys.values()}
        shapes = [shape for shape in self.shapes if shape.style.color not in hidden]
        return replace(self, keys=keys, shapes=shapes, description="")

    def _add(
        self, kind: Kind, columns: tuple[Floats, ...], style: Style, name: str, when: When
    ) -> None:
        arrays = [np.asarray(column, dtype=float).ravel() for column in columns]
        if len(sizes := {len(array) for array in arrays} - {1}) > 1:
            raise ValueError("A shape's columns must have one length, or one value.")
        for size in sizes:
            arrays = [array.repeat(size) if len(array) == 1 else array for array in arrays]
        self.shapes.append(Shape(kind, tuple(arrays), style, name, when))

    def line(self, x: Floats, y: Floats, style: Style, name: str = "", when: When = ALWAYS) -> None:
        self._add("line", (x, y), style, name, when)

    def area(
        self, x: Floats, y: Floats, base: Floats, style: Style, name: str = "", when: When = ALWAYS
    ) -> None:
        self._add("area", (x, y, base), style, name, when)

    def trails(self, x: Floats, y: Floats, style: Style, name: str, first: int, span: int) -> None:
        """A line from each column, one a frame from `first`. Each fades over `span` frames."""
        self.shapes += [
            Shape("line", columns, style, name, When(frame, frame + span, "trail"))
            for frame, columns in enumerate(zip(x.T, y.T, strict=True), first)
        ]

    def rects(
        self,
        x: Floats,
        y: Floats,
        x2: Floats,
        y2: Floats,
        style: Style,
        name: str = "",
        when: When = ALWAYS,
    ) -> None:
        self._add("rect", (x, y, x2, y2), style, name, when)

    def rules(
        self,
        x: Floats,
        y: Floats,
        x2: Floats,
        y2: Floats,
        style: Style,
        name: str = "",
        when: When = ALWAYS,
    ) -> None:
        self._add("rule", (x, y, x2, y2), style, name, when)

    def points(
        self, x: Floats, y: Floats, style: Style, name: str = "", when: When = ALWAYS
    ) -> None:
        """Symbols about three times the style's width across."""
        self._add("point", (x, y), style, name, when)

    def crowd(self, x: Floats, y: Floats, style: Style, pitch: float) -> None:
        """Symbols that shrink on a narrow plot, so as not to run together."""
        self.points(x, y, style)
        self.shapes[-1].pitch = pitch

    def record(
        self, x: Floats, y: Floats, name: str, when: When = ALWAYS, values: Floats = None
    ) -> None:
        """Numbers for the export alone, where what is drawn is nudged, rescaled or a colour."""
        self._add("unseen", (x, y) if values is None else (x, y, values), MARK, name, when)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        style: Style = MARK,
        align: Align = "center",
        lift: float = 0,
        when: When = ALWAYS,
    ) -> None:
        """Text centred on a height, then raised by `lift` pixels."""
        columns = np.array([x], float), np.array([y], float)
        self.shapes.append(Shape("text", columns, style, "", when, text, align, lift))

    def label(
        self, x: float, y: float, text: str, style: Style, always: bool = False, aside: bool = False
    ) -> None:
        """Text above a point, or `aside` it, which `labels` moves clear of all else on the figure.

        It is dropped where there is no room, unless `always`.
        """
        self.text(x, y, text, style, lift=0 if aside else 13)
        self.shapes[-1].movable, self.shapes[-1].needs_room = True, not always

    def inset(self, panel: "Figure", bottom: float, top: float) -> None:
        """Draw another figure, which has this one's x axis, between two heights."""

        def moved(y: Floats) -> Floats:
            return bottom + (top - bottom) * np.clip(panel.y.place(y), 0, 1)

        for shape in panel.shapes:
            x, y, *rest = shape.columns
            if shape.name:
                self.record(x, y, f"{shape.name}: {panel.title}")
            y = np.minimum(y, panel.below_labels) if shape.movable else y
            columns = (x, moved(y), *rest[:-1], *map(moved, rest[-1:]))
            self.shapes.append(replace(shape, columns=columns, name=""))
        self.keys |= panel.keys

    def vertical(self, x: float, text: str = "", style: Style = MARK) -> None:
        """A reference line, labelled at the top."""
        self.rules(x, self.y.low, x, self.below_labels if text else self.y.high, style, text)
        if text:
            self.label(x, self.below_labels, text, style, always=True)

    def horizontal(self, y: float, text: str = "", style: Style = MARK) -> None:
        """A reference line, labelled at the right."""
        self.rules(self.x.low, y, self.x.high, y, style, text)
        if text:
            self.label(self.x.high, y, text, style.faded(1), always=True)
