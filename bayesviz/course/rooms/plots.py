"""A phone's small plot. Its places are in thousandths of its width and height."""

import numpy as np
from msgspec import Struct

from bayesviz.charts.axis import Axis
from bayesviz.charts.picture import Picture
from bayesviz.charts.style import Style
from bayesviz.stats.numerics import Array, quiet

MOST_TICKS = 6


class Line(Struct, frozen=True):
    name: str
    color: str
    dash: str
    x: list[int]
    y: list[int]


class Plot(Struct, frozen=True):
    title: str
    ticks: list[tuple[int, str]]
    lines: list[Line]


@quiet
def _thousandths(shares: Array) -> list[int]:
    # Far beyond the plot, a browser can't draw a line.
    return np.rint(1000 * np.clip(np.nan_to_num(shares), -5, 20)).astype(int).tolist()


@quiet
def line(name: str, style: Style, axis: Axis, top: float, x: Array, y: Array) -> Line:
    return Line(name, style.color, style.dash, _thousandths(axis.place(x)), _thousandths(y / top))


def blank_plot(axis: Axis) -> Plot:
    marks = axis.marks()
    crowded = len(marks) > MOST_TICKS or sum(len(text) for _, text in marks) > 32
    ticks = [(round(1000 * float(axis.place(at))), text) for at, text in marks[:: 1 + crowded]]
    return Plot(axis.title, ticks, [])


def plot_of(picture: Picture) -> Plot:
    """The curves of a still picture."""
    axis, top = picture.axes["x"], float(picture.axes["y"].high)
    plot = blank_plot(axis)
    for rows in picture.tables.get("curves", []):
        curve = rows.at(0).columns
        style = Style(curve["color"], ",".join(map(str, curve["dash"])))
        plot.lines.append(line(curve["series"], style, axis, top, curve["value"], curve["density"]))
    return plot
