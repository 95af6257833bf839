"""Finding each label a place that nothing else on the figure runs through."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from bayesviz.charts.figure import MARGINS, Align, Figure, Shape
from bayesviz.numerics import Floats, quiet

# Plot widths in pixels. A label that the key repeats shows only on a roomy plot.
NARROW, ROOMY = 330, 620
# Pixels at the usual size of type: a wide letter, half a line, and from one line to the next.
LETTER, HALF_LINE, ROW = 7.8, 7, 19
# Pixels to leave around a line or the centre of a symbol.
CLEARANCE = 3
# How far a label beside a point stands off from it, as a share of the plot.
GAP = 0.014
# For text that lies to the left of its point, over it, and to the right.
_ALIGNS: tuple[Align, ...] = ("right", "center", "left")


def roomy_width(zoom: float) -> float:
    return ROOMY * zoom**0.5


def placed(figure: Figure, zoom: float) -> list[Shape]:
    """The figure's shapes, with each label moved clear, or dropped if it may be and must."""
    shapes = [shape for shape in figure.shapes if len(shape.columns[0]) and shape.kind != "unseen"]
    labels = sorted((shape for shape in shapes if shape.movable), key=lambda s: s.needs_room)
    fixed = [shape for shape in shapes if not shape.movable]
    if not labels:
        return fixed
    at_rest = [shape for shape in fixed if shape.when.first < figure.frames <= shape.when.last + 1]
    room = _Room(figure, zoom, at_rest)
    return fixed + [shape for label in labels if (shape := room.take(label))]


@cache
def _moves(optional: bool, above: bool) -> Floats:
    """The rows up and the gaps sideways to try, nearest first. A name mustn't stray far."""
    rows = (0, 1, -1) if optional else (0, 1, -1, 2, -2, -3, -4)
    moves = product(rows, (0, 1, -1, 3, -3) if above else (1, -1, 3, -3))
    return np.transpose(sorted(moves, key=lambda move: 1.5 * abs(move[0]) + abs(move[1])))


def _meets(boxes: Floats, others: Floats) -> Floats:
    """Whether each box meets any of the others. Rows are left, right, bottom and top."""
    left, right, bottom, top = boxes[:, :, None]
    across, up = (left < others[1]) & (right > others[0]), (bottom < others[3]) & (top > others[2])
    return (across & up).any(axis=1)


class _Room:
    """What already fills the plot, as boxes in shares of its width and height."""

    def __init__(self, figure: Figure, zoom: float, shapes: Sequence[Shape]) -> None:
        self.x, self.y, self.zoom = figure.x, figure.y, zoom
        self.pixel = 1 / (figure.height - MARGINS * zoom)
        self.marks, self.colors = self._around(shapes)
        self.named = np.isin(self.colors, [style.color for style, _ in figure.keys.values()])
        self.texts = np.empty((4, 0))
        for text in (shape for shape in shapes if shape.kind == "text"):
            across, up = self.x.place(text.columns[0]), self.y.place(text.columns[1])
            box = self._boxes(text, across, up, _ALIGNS.index(text.align) - 1, roomy_width(zoom))
            self.texts = np.hstack([self.texts, box])

    @quiet
    def _around(self, shapes: Sequence[Shape]) -> tuple[Floats, Floats]:
        """A box around each bar, stem, symbol and short stretch of a line, and its colour."""
        ends, drawn = [np.empty((4, 0))], [s for s in shapes if s.kind not in ("area", "text")]
        for shape in drawn:
            x, y, *rest = shape.columns
            if shape.kind == "line":
                ends.append(np.array([x[:-1], y[:-1], x[1:], y[1:]]))
            else:
                ends.append(np.array([x, y, *(rest or (x, y))]))
        joined = np.hstack(ends)
        across, up = self.x.place(joined[::2]), self.y.place(joined[1::2])
        wide, tall = CLEARANCE / ROOMY, CLEARANCE * self.zoom * self.pixel
        boxes = [across.min(0) - wide, across.max(0) + wide, up.min(0) - tall, up.max(0) + tall]
        colors = np.array([shape.style.color for shape in drawn], str)
        return np.array(boxes), colors.repeat([part.shape[1] for part in ends[1:]] or 0)

    def _misleads(self, color: str, across: Floats, up: Floats) -> Floats:
        """Whether each place is nearer to another entry of the key than to this one."""
        left, right, bottom, top = self.marks[:, self.named]
        x, y, own = across[:, None], up[:, None], self.colors[self.named] == color
        sideways = np.maximum(np.maximum(left - x, x - right), 0) * ROOMY
        pixels = np.hypot(sideways, np.maximum(np.maximum(bottom - y, y - top), 0) / self.pixel)
        to_own, to_any = (
            np.fmin.reduce(p, axis=1, initial=np.inf) for p in (pixels[:, own], pixels)
        )
        return to_own > to_any + CLEARANCE

    def _boxes(self, text: Shape, across: Floats, up: Floats, side: Floats, width: float) -> Floats:
        half, line = LETTER * self.zoom * len(text.text) / 2 / width, HALF_LINE * self.zoom
        centre, middle = across + side * half, up + text.lift * self.zoom * self.pixel
        return np.array(
            [centre - half, centre + half, middle - line * self.pixel, middle + line * self.pixel]
        )

    def take(self, label: Shape) -> Shape | None:
        """The label at the nearest free place. One that must show takes the least crowded."""
        (x,), (y,) = label.columns
        anchor, height = self.x.place(x), self.y.place(y)
        if not 0 <= anchor <= 1 or np.isnan(height):
            return None
        rows, gaps = _moves(label.needs_room, above=label.lift > 0)
        gaps = gaps if anchor < 0.6 else -gaps
        across, sides, scale = anchor + GAP * gaps, np.sign(gaps), self.zoom * self.pixel
        up = np.clip(height, 0, 1 - (label.lift + HALF_LINE) * scale) + rows * ROW * scale
        wide = self._boxes(label, across, up, sides, roomy_width(self.zoom))
        outside = (wide[0] < -GAP) | (wide[1] > 1 + GAP) | (up < 0) | (wide[3] > 1.001)
        boxes = (
            wide if label.needs_room else self._boxes(label, across, up, sides, NARROW * self.zoom)
        )
        clipped = (boxes[0] < -GAP) | (boxes[1] > 1 + GAP)
        # Worst first: words over words can't be read, but a halo helps words over a line.
        faults = np.array(
            [
                outside,
                _meets(wide, self.texts),
                clipped,
                _meets(boxes, self.texts),
                _meets(wide, self.marks),
                _meets(boxes, self.marks),
            ]
        )
        if label.needs_room:
            faults[-1] = self._misleads(label.style.color, across, up + HALF_LINE * scale)
        best = np.lexsort(faults[::-1])[0]
        if label.needs_room and faults[:, best].any():
            return None
        self.texts = np.hstack([self.texts, boxes[:, [best]]])
        columns = self.x.at(across[[best]]), self.y.at(up[[best]])
        return replace(label, columns=columns, align=_ALIGNS[sides[best] + 1])
