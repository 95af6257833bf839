"""A plain chart of lines, points, bands and cells, whose rows have the fields `x` and `y`."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.naming import Label, add_labels
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import Style
from bayesviz.stats.numerics import Array, Numbers


@design
def _plain_design(log_x: bool, log_y: bool) -> Any:
    x, y = enc.x("x", log=log_x), enc.y("y", log=log_y)
    readout = enc.readout("series", x="{x_title}", y="{y_title}")
    cells = enc.table("cells").mark_rect(clip=True)
    bands = enc.table("bands").mark_area(clip=True)
    segments = enc.table("segments").mark_rule(clip=True)
    return alt.layer(
        cells.encode(x, y, enc.color(), enc.opacity(), x2="x2:Q", y2="y2:Q"),
        bands.encode(x, y, enc.color(), enc.opacity(), y2="y2:Q"),
        enc.points("background", x, y),
        segments.encode(x, y, x2="x2:Q", y2="y2:Q", **enc.stroke()),
        enc.lines("lines", x, y).encode(tooltip=readout),
        enc.points("points", x, y).encode(tooltip=readout),
        enc.texts("labels", x, y),
    )


def lay_out(picture: Picture, x: Axis, y: Axis) -> tuple[Axis, Axis]:
    """Make it a plain chart, and give back the axes to draw on."""
    picture.design = _plain_design(x.log, y.log)
    return picture.set_axis("x", x), picture.set_axis("y", y)


def add_line(picture: Picture, name: str, style: Style, x: Any, y: Any, **rows: Any) -> None:
    """A line that a presenter can reveal by its name."""
    picture.add("lines", style, series=name, x=x, y=y, **rows)
    picture.series[name] = style.color


def add_level(picture: Picture, name: str, style: Style, height: Numbers) -> Label:
    """A horizontal line across the chart, and a label for it."""
    x = picture.axes["x"]
    left, right, level = np.broadcast_arrays(x.low, x.high, height)
    picture.add("lines", style, series=name, x=np.array([left, right]), y=np.array([level, level]))
    return Label(name, x.at(0.9), height, style)


def name_lines(
    picture: Picture, labels: Sequence[Label], lines: Sequence[tuple[Array, Array]] = ()
) -> None:
    """Place labels clear of each other and of these lines."""
    add_labels(picture, labels, lines, fields=("x", "y"))
