"""The one Altair chart, and the two small tables that make it show a given figure.

Everything that can change is in the tables, axes included, so the browser updates its view in
place. A shape is one row, whose coordinates are joined into strings and split again after the
filter that picks the frame: that is what lets long animations play smoothly.
"""

import math
from functools import cache
from typing import Any

import altair as alt
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayesviz.charts.axis import Axis
from bayesviz.charts.figure import ROOMY_WIDTH, Figure, Shape
from bayesviz.charts.style import INK, PRIOR
from bayesviz.numerics import Floats

# Coordinates travel as whole numbers from 0 to this, so that data near 1e9 lose nothing.
UNIT = 4000
FAR = 200 * UNIT
FRAME_EVENT = "bayesvizframe"
COORDINATES = ("a", "b", "c", "d")

_TEXT, _NUMBER = pa.string(), pa.float32()
_SHAPE_FIELDS = {
    "kind": _TEXT, "color": _TEXT, "dash": _TEXT, "symbol": _TEXT, "width": _NUMBER,
    "opacity": _NUMBER, "first": _NUMBER, "last": _NUMBER, "motion": _TEXT, "text": _TEXT,
    "align": _TEXT, "lift": _NUMBER, "room": _NUMBER,
}  # fmt: skip
_ROW = pa.struct(_SHAPE_FIELDS)


def _expr(expression: str) -> Any:
    return alt.ExprRef(expr=expression)


def _axis(name: str) -> alt.Axis:
    return alt.Axis(
        values=_expr(f"{name}Ticks"),
        labelExpr=f"split(axes.{name}Labels, '\\n')[indexof({name}Ticks, '' + datum.value)]",
        labelFontSize=_expr("13 * zoom"),
        titleFontSize=_expr("14 * zoom"),
        titleFontWeight="normal",
        titlePadding=8,
        titleLimit=_expr("width + 30" if name == "x" else "height + 50"),
        labelColor=INK,
        titleColor=INK,
        labelOverlap="parity" if name == "x" else False,
        labelSeparation=10,
        labelFlush=name == "x",
        labelLimit=_expr("150 * zoom"),
        labelPadding=4,
        grid=True,
        gridColor="#888",
        gridOpacity=_expr(f"axes.{name}Grid"),
        domain=False,
        ticks=False,
        title="",
    )


def _layer(kind: str, fields: int) -> alt.Chart:
    names = COORDINATES[:fields]
    shown = (
        f"datum.kind == '{kind}' && frame >= datum.first && frame <= datum.last"
        f" && (!datum.room || width > {0.7 * ROOMY_WIDTH} * zoom)"
    )
    upto = "datum.motion == 'grow' ? frame - datum.first + 1 : 1e9"
    return (
        alt.Chart(alt.NamedData("shapes"))
        .transform_filter(shown)
        .transform_calculate(
            **{f"{name}_at": f"slice(split(datum.{name}, ','), 0, {upto})" for name in names},
            age="datum.motion == 'trail' ? frame - datum.first : 0",
        )
        .transform_flatten([f"{name}_at" for name in names])
        .encode(
            x=alt.X(
                "a_at:Q",
                scale=alt.Scale(domain=[-UNIT / 80, UNIT * 81 / 80], nice=False),
                axis=_axis("x"),
            ),
            y=alt.Y(
                "b_at:Q",
                scale=alt.Scale(domain=[-UNIT / 50, UNIT * 51 / 50], nice=False),
                axis=_axis("y"),
            ),
        )
    )


def _key_layers() -> list[alt.Chart]:
    """The key sits above the plot, in as many rows as the width needs."""
    entries = alt.Chart(alt.NamedData("shapes"))
    x = "datum.lift % keyColumns * keyWidth"
    y = _expr("(floor(datum.lift / keyColumns) - ceil(axes.keys / keyColumns)) * 19 * zoom + 5")
    if_fits = f"(keysFit ? datum.room * zoom : {x})"
    color, opacity = _expr("datum.color"), _expr("datum.opacity")
    return [
        entries.transform_filter("datum.kind == 'key' && datum.motion == 'line'").mark_rule(
            stroke=color,
            strokeDash=_expr("split(datum.dash, ',')"), strokeWidth=_expr("datum.width * zoom"),
            opacity=opacity, aria=False,
        ).encode(
            x=alt.value(_expr(if_fits)), x2=alt.value(_expr(f"{if_fits} + 26 * zoom")),
            y=alt.value(y), y2=alt.value(y),
        ),
        entries.transform_filter("datum.kind == 'key' && datum.motion != 'line'").mark_point(
            x=_expr(f"{if_fits} + 17 * zoom"), y=y, fill=color, strokeWidth=0, opacity=opacity,
            shape=_expr("datum.symbol"), size=_expr("130 * zoom * zoom"), aria=False,
        ),
        entries.transform_filter("datum.kind == 'key'").mark_text(
            x=_expr(f"{if_fits} + 31 * zoom"), y=y, text=_expr("datum.text"), align="left",
            fill=INK, fontSize=_expr("13 * zoom"), limit=_expr("width - 31 * zoom"), aria=False,
        ),
    ]  # fmt: skip


@cache
def spec() -> dict[str, Any]:
    """Built once, with named data only: Altair's handling of DataFrames is shared between threads."""
    common: dict[str, Any] = {
        "clip": True,
        "aria": False,
        "invalid": None,
        "opacity": _expr("datum.opacity"),
    }
    color, width = _expr("datum.color"), _expr("datum.width * zoom")
    aged = {
        "stroke": _expr(f"datum.age == 1 ? '{PRIOR.color}' : datum.color"),
        "strokeDash": _expr(f"split(datum.age == 1 ? '{PRIOR.dash}' : datum.dash, ',')"),
        "strokeWidth": _expr(
            f"(datum.age > 1 ? 1.5 : datum.age ? {PRIOR.width} : datum.width) * zoom"
        ),
        "opacity": _expr("datum.opacity * (datum.age > 1 ? pow(0.68, datum.age) : 1)"),
    }
    layers = [
        _layer("rect", 4).mark_rect(fill=color, **common).encode(x2="c_at", y2="d_at"),
        _layer("area", 3).mark_area(fill=color, order=False, orient="vertical", **common).encode(y2="c_at", detail="id:N"),
        _layer("rule", 4).mark_rule(**common | aged).encode(x2="c_at", y2="d_at"),
        _layer("line", 2).mark_line(order=False, strokeJoin="round", **common | aged).encode(detail="id:N"),
        _layer("point", 2).mark_point(
            fill=color, strokeWidth=0, shape=_expr("datum.symbol"), size=_expr(f"pow(3.2 * {width.expr}, 2)"), **common
        ),
        _layer("text", 2).mark_text(
            text=_expr("datum.text"), fill=color, align=_expr("datum.align"), dy=_expr("-datum.lift * zoom"),
            fontSize=_expr("14 * zoom"), fontWeight=600, **common,
        ),
        *_key_layers(),
        # An unseen mark speaks for the chart, because a changed spec would rebuild the view.
        alt.Chart(alt.NamedData("axes")).mark_point(x=0, y=0, size=1, opacity=0).encode(description="description:N"),
    ]  # fmt: skip
    result = alt.LayerChart(layer=layers).to_dict(validate=False, context={"top_level": False})
    for layer in result["layer"]:
        layer.setdefault("encoding", {})
    for name in "xy":
        result["layer"][0]["encoding"][name]["axis"]["title"] = {"expr": f"axes.{name}Title"}
    for layer in result["layer"][1:6]:
        for name in "xy":
            layer["encoding"][name] = {
                "field": layer["encoding"][name]["field"],
                "type": "quantitative",
            }
    derived = {
        "axes": "data('axes')[0]",
        "zoom": "axes.zoom",
        "xTicks": "split(axes.xTicks, ',')",
        "yTicks": "split(axes.yTicks, ',')",
        "keysFit": "axes.keySpan * zoom <= width",
        "keyWidth": "axes.keyWidth * zoom",
        "keyColumns": "keysFit ? max(axes.keys, 1) : max(floor(width / keyWidth), 1)",
        "frame": "min(asked, axes.frames - 1)",
    }
    follow = {
        "events": {"source": "window", "type": FRAME_EVENT},
        "update": "event.detail.player == axes.player ? event.detail.frame : asked",
    }
    params = [{"name": name, "expr": expression} for name, expression in derived.items()]
    return {
        **result,
        "params": [{"name": "asked", "value": 1e9, "on": [follow]}, *params],
        "padding": {"left": 2, "right": 6, "top": 6, "bottom": 4},
        "autosize": {"type": "fit", "contains": "padding"},
        "background": "transparent",
        "config": {"view": {"stroke": None}},
    }


def _placed(shapes: list[Shape], x: Axis, y: Axis) -> list[Any]:
    """Each coordinate of each shape as one string."""
    sizes = [len(shape.columns[0]) for shape in shapes]
    offsets = pa.array(np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32))
    columns = []
    for i in range(len(COORDINATES)):
        has = np.array([i < len(shape.columns) for shape in shapes])
        if i == 2:
            parts = [
                (y if s.kind == "area" else x).place(s.columns[2])
                for s in shapes
                if len(s.columns) > 2
            ]
            shares = np.concatenate([[], *parts])
        else:
            shares = (x, y)[i % 2].place(
                np.concatenate([[], *(s.columns[i] for s in shapes if i < len(s.columns))])
            )
        if i >= 2:
            offsets = pa.array(np.concatenate([[0], np.cumsum(sizes * has)]).astype(np.int32))
        whole = np.clip(np.nan_to_num(shares, nan=-FAR), -FAR / UNIT, FAR / UNIT) * UNIT
        text = pc.cast(pa.array(whole.round().astype(np.int32)), _TEXT)
        columns.append(pc.binary_join(pa.ListArray.from_arrays(offsets, text), ","))
    return columns


def _shape_row(shape: Shape) -> tuple[Any, ...]:
    style, when = shape.style, shape.when
    look = style.color, style.dash, style.symbol, style.width, style.opacity
    text = shape.text, shape.align, shape.lift, float(shape.needs_room)
    return shape.kind, *look, when.first, when.last, when.motion, *text


def _key_width(name: str) -> float:
    return 48 + 6.3 * len(name)


def _key_rows(figure: Figure) -> list[tuple[Any, ...]]:
    """A key's row holds its place in the list as `lift`, and its offset on one line as `room`."""
    rows, offset = [], 0.0
    for place, (name, (style, kind)) in enumerate(figure.keys.items()):
        symbol = "square" if kind in ("area", "rect") else style.symbol
        look = style.color, style.dash, symbol, style.width, style.opacity
        rows.append(
            ("key", *look, 0, 0, "line" if kind == "rule" else kind, name, "", place, offset)
        )
        offset += _key_width(name)
    return rows


def _ticks(axis: Axis, name: str) -> dict[str, Any]:
    marks = axis.marks()
    places: Floats = axis.place([value for value, _ in marks])
    return {
        f"{name}Title": axis.title,
        f"{name}Grid": 0.16 * (axis.grid and bool(marks)),
        f"{name}Ticks": ",".join(str(math.floor(place * UNIT + 0.5)) for place in places) or "0",
        f"{name}Labels": "\n".join(text for _, text in marks),
    }


def tables(figure: Figure, zoom: float = 1) -> dict[str, pa.Table]:
    """The data that make `spec` draw this figure, with type and lines `zoom` times their size."""
    shapes = [shape for shape in figure.shapes if len(shape.columns[0]) and shape.kind != "unseen"]
    keys = _key_rows(figure)
    rows = pa.array([*map(_shape_row, shapes), *keys], _ROW)
    blanks = pa.array([""] * len(keys), _TEXT)
    coordinates = [
        pa.concat_arrays([column, blanks]) for column in _placed(shapes, figure.x, figure.y)
    ]
    widths = [_key_width(name) for name in figure.keys]
    axes = {
        **_ticks(figure.x, "x"),
        **_ticks(figure.y, "y"),
        "description": figure.description or figure.title,
        "zoom": float(zoom),
        "frames": float(figure.frames),
        "player": figure.player,
        "keys": float(len(keys)),
        "keySpan": float(sum(widths)),
        "keyWidth": max(widths, default=1.0),
    }
    return {
        "shapes": pa.Table.from_arrays(
            [*rows.flatten(), *coordinates, pa.array(np.arange(len(rows), dtype=np.int32))],
            [*_SHAPE_FIELDS, *COORDINATES, "id"],
        ),
        "axes": pa.Table.from_pylist([axes]),
    }
