"""A row for each group: its interval on an axis that all share, and what pooling does to it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np
from numpy.typing import NDArray

from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.extents import axis_over, parameter_support
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import LIKELIHOOD, MARK, POSTERIOR, TRUTH, Style
from bayesviz.scenario import Scenario
from bayesviz.stats.numerics import Array, Numbers, quiet
from bayesviz.text.numbers import told_apart

OWN = replace(LIKELIHOOD, dash="0", width=3)
# Names are cut to the first length where the chart is wide, and to the second where it is narrow.
LONGEST_LABEL, LONGEST_IF_NARROW = 45, 20
# An interval is cut off where it reaches this many times further than most do.
FURTHEST = 3


def rows_height(count: int) -> int:
    """In pixels."""
    return int(np.clip(75 + 30 * count, 170, max(300, 75 + 14.5 * count)))


@design
def _rows_design() -> Any:
    x = enc.x("value", grid=True)
    name = "(chart_width >= width_needed * type_size ? y_labels : short_labels)[-datum.value]"
    y = enc.y("pile", named=True, grid=False, labelOverlap=False, labelLimit=0, labelExpr=name)
    ranges = enc.table("intervals").mark_rule(clip=True, strokeCap="round")
    dots = enc.points("intervals", x, y)
    beside = enc.table("beside labels").mark_text(align="right", dx=56, color=MARK.color)
    # Above the rows: a key whose entries are spread over at most 23 ems, or a column's title.
    key = enc.table("key labels").mark_text(
        align=alt.ExprRef("datum.align"),
        baseline="bottom",
        x=alt.ExprRef("datum.beside ? width + 56 : datum.across * min(width, 23 * type_size)"),
        y=-3,
        fontWeight=600,
    )
    readout = enc.readout("series", "group", value="{centre}", low="from", high="to")
    return alt.layer(
        enc.lines("guides", x, y),
        enc.table("moves guides").mark_rule(clip=True).encode(x, y, x2="to:Q", **enc.stroke()),
        ranges.encode(enc.x("low", grid=True), y, enc.color(), x2="high:Q", size=alt.value(2)),
        enc.points("estimates", x, y).encode(
            tooltip=enc.readout("series", "group", value="{x_title}")
        ),
        dots.encode(tooltip=readout),
        enc.texts("labels", x, y),
        beside.encode(y, x=alt.value("width"), text="text:N"),
        key.encode(enc.color(), text="text:N"),
    )


@quiet
def lay_out_rows(
    picture: Picture, scenario: Scenario, names: Sequence[str], ends: Array, also: Array
) -> None:
    """An axis that holds each row's centre and `also`, and the intervals within reason."""
    centres, lows, highs = np.clip(ends, -1e300, 1e300)
    first = np.fmin(np.fmin.reduce(centres), np.fmin.reduce(also, initial=np.nan))
    last = np.fmax(np.fmax.reduce(centres), np.fmax.reduce(also, initial=np.nan))
    reach = FURTHEST * np.maximum(np.quantile(highs - lows, 0.5, 0, method="lower"), last - first)
    span = np.maximum(lows.min(axis=0), first - reach), np.minimum(highs.max(axis=0), last + reach)
    whole = np.minimum(span[0], first), np.maximum(span[1], last)
    support = parameter_support(scenario.model, scenario.j)
    picture.design = _rows_design()
    picture.set_axis("x", axis_over(scenario.words.axis(scenario.j), whole, support))
    labels = told_apart(names, LONGEST_LABEL)
    ticks = tuple((-float(at), name) for at, name in enumerate(labels))
    picture.set_axis("y", Axis("", 0.4 - len(names), 0.6, ticks=ticks))
    picture.params |= {
        "short_labels": told_apart(names, LONGEST_IF_NARROW),
        # In ems, so that the names take up to two fifths of the chart.
        "width_needed": 1.25 * max(map(len, labels)),
        # In pixels. The browser puts the real sizes here.
        "chart_width": 800,
        "type_size": 13,
    }


def add_intervals(
    picture: Picture,
    series: str,
    names: Sequence[str],
    ends: Array,
    centre: str,
    style: Style = POSTERIOR,
    first_row: int = 0,
    **more: Any,
) -> None:
    """`ends` has the centres, then each end: by group, and then by frame."""
    value, low, high = np.clip(ends, -1e300, 1e300)
    rows = -first_row - np.arange(len(names), dtype=float)
    columns: dict[str, Any] = {
        "group": list(names),
        "pile": rows,
        "value": value,
        "low": low,
        "high": high,
    }
    picture.add("intervals", style.thick(3.2), series=series, **columns, **more)
    x = picture.axes["x"]
    for arrow, edge, is_cut in ("◀", x.low, low < x.low), ("▶", x.high, high > x.high):
        if is_cut.any():
            at = np.where(is_cut, edge, np.nan)
            picture.add("labels", text=arrow, color=style.color, value=at, pile=rows)
    picture.words["centre"], picture.series[series] = centre, style.color


def add_column(picture: Picture, title: str, texts: NDArray[np.str_]) -> None:
    """Words at the right of each row."""
    picture.add("key labels", POSTERIOR, text=[title], align="right", beside=True)
    picture.add("beside labels", POSTERIOR, text=texts, pile=-np.arange(len(texts), dtype=float))


def add_pooling(
    picture: Picture,
    names: Sequence[str],
    own: Array,
    pooled: float,
    partial: Numbers,
    first_row: int = 0,
) -> None:
    """Each group's own estimate, the estimate of all together, and the way between them."""
    y, rows = (
        picture.axes["y"],
        -first_row - np.arange(len(names), dtype=float),
    )
    picture.add("estimates", OWN, series="No pooling", group=list(names), pile=rows, value=own)
    picture.add("moves guides", POSTERIOR.thick(7).faded(0.22), pile=rows, value=own, to=partial)
    picture.add("guides", TRUTH, series="Complete pooling", value=pooled, pile=[y.low, 0.45])
    picture.add(
        "estimates",
        TRUTH.faded(0),
        series="Complete pooling",
        group="all",
        value=[pooled],
        pile=0.45,
    )
    picture.series = {"No pooling": OWN.color, "Complete pooling": TRUTH.color} | picture.series
    for text, style, align, across in (
        ("▲ no pooling", OWN, "left", 0),
        ("● partial", POSTERIOR, "center", 0.54),
        ("┆ complete", MARK, "right", 1),
    ):
        picture.add("key labels", style, text=[text], align=align, across=across)
