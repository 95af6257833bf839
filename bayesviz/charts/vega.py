"""The one Altair chart. It draws whatever figure the two tables from `packing` describe.

Everything that can change is in those tables, axes included, so the browser updates its view in
place. A shape is one row, whose coordinates are joined into strings and split again after the
filter that picks the frame: that is what lets long animations play smoothly.
"""

from functools import cache
from typing import Any

import altair as alt

from bayesviz.charts.labels import ROOMY
from bayesviz.charts.packing import COORDINATES, UNIT, tables
from bayesviz.charts.style import INK, PRIOR

__all__ = ["spec", "tables"]

FRAME_EVENT = "bayesvizframe"
SIGNALS = {
    "axes": "data('axes')[0]",
    "zoom": "axes.zoom",
    "xTicks": "split(axes.xTicks, ',')",
    "yTicks": "split(axes.yTicks, ',')",
    "keysFit": "axes.keySpan * zoom <= width",
    "keyWidth": "axes.keyWidth * zoom",
    "keyColumns": "keysFit ? max(axes.keys, 1) : max(floor(width / keyWidth), 1)",
    "keyRows": "ceil(axes.keys / keyColumns)",
    "frame": "min(asked, axes.frames - 1)",
}


def _expr(expression: str) -> Any:
    return alt.ExprRef(expr=expression)


def _position(name: str, margin: float) -> dict[str, Any]:
    axis = alt.Axis(
        values=_expr(f"{name}Ticks"),
        # Vega thins the given values down to this many.
        tickCount=100,
        labelExpr=f"split(axes.{name}Labels, '\\n')[indexof({name}Ticks, '' + datum.value)]",
        labelFontSize=_expr("13 * zoom"),
        labelColor=INK,
        labelOverlap="parity" if name == "x" else False,
        labelSeparation=10,
        labelFlush=12 if name == "x" else False,
        labelLimit=_expr("150 * zoom"),
        labelPadding=4,
        titleFontSize=_expr("14 * zoom"),
        titleFontWeight="normal",
        titleColor=INK,
        titlePadding=8,
        titleLimit=_expr("width + 30" if name == "x" else "height + 50"),
        grid=True,
        gridColor="#888",
        gridOpacity=_expr(f"axes.{name}Grid"),
        domain=False,
        ticks=False,
        # Its values are drawing coordinates, which would mislead a screen reader.
        aria=False,
    )
    # Altair's schema has no computed title, though Vega-Lite passes one on.
    return {
        "scale": {"domain": [-margin * UNIT, (1 + margin) * UNIT], "nice": False},
        "axis": axis.to_dict() | {"title": {"expr": f"axes.{name}Title"}},
    }


def _rows(kind: str, test: str = "") -> alt.Chart:
    return alt.Chart().transform_filter(f"datum.kind == '{kind}'{test and ' && '}{test}")


def _this_frame(*layers: alt.Chart) -> alt.LayerChart:
    """Pick the frame's rows and work out their looks, once for all layers."""
    in_frame = "frame >= datum.first && frame <= datum.last"
    has_room = f"(!datum.room || width >= {ROOMY} * sqrt(zoom))"
    return (
        alt.LayerChart(layer=layers)
        .transform_filter(f"datum.motion != 'grow' && {in_frame} && {has_room}")
        .transform_calculate(
            age="datum.motion == 'trail' ? frame - datum.first : 0",
            paint=f"datum.age == 1 ? '{PRIOR.color}' : datum.color",
            gaps=f"split(datum.age == 1 ? '{PRIOR.dash}' : datum.dash, ',')",
            thick=f"(datum.age > 1 ? 1.5 : datum.age ? {PRIOR.width} : datum.width) * zoom",
            alpha="datum.opacity * (datum.age > 1 ? pow(0.74, datum.age) : 1)",
        )
    )


def _growing(*layers: alt.Chart) -> alt.LayerChart:
    """Shapes that gain a point a frame. They are split once, so a frame pays only for its own."""
    so_far = "datum.step <= frame"
    return (
        alt.LayerChart(layer=[layer.transform_filter(so_far) for layer in layers])
        .transform_filter("datum.motion == 'grow'")
        .transform_calculate(
            paint="datum.color",
            gaps="split(datum.dash, ',')",
            thick="datum.width * zoom",
            alpha="datum.opacity",
        )
    )


def _shapes(kind: str, coordinates: int, **more: str) -> alt.Chart:
    """The points of the shapes of one kind."""
    split = {f"{name}_at": f"split(datum.{name}, ',')" for name in COORDINATES[:coordinates]} | more
    points = _rows(kind).transform_calculate(**split).transform_flatten(list(split))
    return points.encode(x="a_at:Q", y="b_at:Q")


def _shape_layers() -> list[alt.LayerChart]:
    base = {"clip": True, "aria": False, "invalid": None, "opacity": _expr("datum.alpha")}
    filled: dict[str, Any] = base | {"fill": _expr("datum.paint")}
    stroked: dict[str, Any] = base | {
        "stroke": _expr("datum.paint"),
        "strokeDash": _expr("datum.gaps"),
        "strokeWidth": _expr("datum.thick"),
    }

    def areas(**more: str) -> alt.Chart:
        marks = _shapes("area", 3, **more).mark_area(order=False, orient="vertical", **filled)
        return marks.encode(y=alt.Y("b_at:Q", stack=None), y2="c_at", detail="id:N")

    def lines(**more: str) -> alt.Chart:
        marks = _shapes("line", 2, **more).mark_line(order=False, strokeJoin="round", **stroked)
        return marks.encode(detail="id:N")

    rects = _shapes("rect", 4).mark_rect(**filled).encode(x2="c_at", y2="d_at")
    rules = _shapes("rule", 4).mark_rule(**stroked).encode(x2="c_at", y2="d_at")
    points = _shapes("point", 2).mark_point(
        shape=_expr("datum.symbol"),
        size=_expr("min(10 * datum.thick * datum.thick, pow(datum.pitch * width, 2))"),
        strokeWidth=0,
        **filled,
    )
    texts = _shapes("text", 2).mark_text(
        text=_expr("datum.text"),
        align=_expr("datum.align"),
        dy=_expr("-datum.lift * zoom"),
        fontSize=_expr("14 * zoom"),
        fontWeight=600,
        **filled,
    )
    step = "sequence(datum.first, datum.first + length(datum.a_at))"
    return [
        _this_frame(rects, areas()),
        _growing(areas(step=step), lines(step=step)),
        _this_frame(rules, lines(), points, texts),
    ]


def _key_layers() -> list[alt.Chart]:
    """The key sits above the plot, in as many rows as the width needs."""
    row = "floor(datum.lift / keyColumns) - keyRows"
    y, color = _expr(f"({row}) * 19 * zoom + 5"), _expr("datum.color")
    look: dict[str, Any] = {"opacity": _expr("datum.opacity"), "aria": False}

    def x(indent: int) -> Any:
        start = "keysFit ? datum.room * zoom : datum.lift % keyColumns * keyWidth"
        return _expr(f"({start}) + {indent} * zoom")

    return [
        _rows("key", "datum.motion == 'line'")
        .mark_rule(
            stroke=color,
            strokeDash=_expr("split(datum.dash, ',')"),
            strokeWidth=_expr("datum.width * zoom"),
            **look,
        )
        .encode(x=alt.value(x(0)), x2=alt.value(x(26)), y=alt.value(y), y2=alt.value(y)),
        _rows("key", "datum.motion != 'line'").mark_point(
            x=x(18),
            y=y,
            fill=color,
            strokeWidth=0,
            shape=_expr("datum.symbol"),
            size=_expr("130 * zoom * zoom"),
            **look,
        ),
        _rows("key").mark_text(
            x=x(31),
            y=y,
            text=_expr("datum.text"),
            align="left",
            fill=INK,
            fontSize=_expr("13 * zoom"),
            limit=_expr("width - 31 * zoom"),
            aria=False,
        ),
    ]


@cache
def spec() -> dict[str, Any]:
    """Built once, on named data: Altair's handling of DataFrames is shared between threads."""
    unseen: dict[str, Any] = {"x": 0, "y": 0, "size": 1, "opacity": 0}
    layers = [
        *_shape_layers(),
        *_key_layers(),
        # A mark speaks for the chart, because a description in the spec would rebuild the view.
        _rows("voice").mark_point(**unseen).encode(description="text:N"),
        # A table that no mark uses is dropped.
        alt.Chart(alt.NamedData("axes")).mark_point(aria=False, **unseen),
    ]
    whole = alt.LayerChart(layer=layers, data=alt.NamedData("shapes"))
    chart = whole.to_dict(validate=False, context={"top_level": False})
    for layer in chart["layer"][1:]:
        layer.setdefault("encoding", {})
    for name, margin in ("x", 0.0125), ("y", 0.02):
        chart["layer"][0]["layer"][0]["encoding"][name] |= _position(name, margin)
    follow = {
        "events": {"source": "window", "type": FRAME_EVENT},
        "update": "event.detail.player == axes.player ? event.detail.frame : asked",
    }
    signals = [{"name": name, "expr": expression} for name, expression in SIGNALS.items()]
    return chart | {
        "params": [{"name": "asked", "value": 1e9, "on": [follow]}, *signals],
        # Vega finds room for larger type, or a key that has wrapped, only when its padding changes.
        "padding": {"expr": "{left: 2, right: 6, top: 6 * zoom + keyRows / 100, bottom: 4}"},
        "autosize": {"type": "fit", "contains": "padding"},
        "background": "transparent",
        # Streamlit's theme would show the drawing coordinates under the pointer.
        "config": {"view": {"stroke": None}, "mark": {"tooltip": False}},
    }
