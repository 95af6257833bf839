"""Pieces of Altair that designs share. Each is plain Altair, so any can be written out instead."""

from typing import Any

import altair as alt

from bayesviz.charts.style import INK


def table(name: str) -> alt.Chart:
    """A layer on one of the picture's tables."""
    return alt.Chart(alt.NamedData(name))


def _position(axis: str, log: bool, named: bool, ticks: str, look: dict[str, Any]) -> Any:
    if named:
        look = {
            "values": alt.ExprRef(f"{axis}_ticks"),
            "labelExpr": f"{axis}_labels[indexof({axis}_ticks, datum.value)]",
            **look,
        }
    elif log:
        look = {"tickCount": 5, "format": "~g", **look}
    else:
        ends = f"max(abs({axis}_domain[0]), abs({axis}_domain[1]))"
        short = f"{ends} < 1e-4 || {ends} >= 1e15"
        # A year takes no comma.
        plain = f"{ends} < 1e4 ? '.15~r' : ',.15~r'"
        look = {
            "tickCount": alt.ExprRef(ticks),
            "tickMinStep": alt.ExprRef(f"{axis}_step"),
            "labelExpr": f"format(datum.value, datum.value && ({short}) ? '.12~e' : {plain})",
            **look,
        }
    domain = alt.ExprRef(f"{axis}_domain")
    return {
        "type": "quantitative",
        "scale": alt.Scale(domain=domain, type="log" if log else "linear", nice=False, zero=False),
        "axis": None
        if look.pop("hidden", False)
        else alt.Axis(**{"title": f"{{{axis}_title}}", **look}),
    }


def x(field: str, axis: str = "x", log: bool = False, named: bool = False, **look: Any) -> alt.X:
    """A field along one of the picture's axes. `look` is for `alt.Axis`, or is `hidden=True`.

    A `named` axis shows only its own `ticks`. Layers that share an axis give it the same options.
    """
    ticks = "clamp(width / 90, 3, 8)"
    return alt.X(field, **_position(axis, log, named, ticks, {"grid": False, **look}))


def y(field: str, axis: str = "y", log: bool = False, named: bool = False, **look: Any) -> alt.Y:
    return alt.Y(field, **_position(axis, log, named, "4", look))


def color() -> alt.Color:
    """The colour that each row's `Style` gave it."""
    return alt.Color("color:N", scale=None)


def opacity() -> alt.Opacity:
    return alt.Opacity("opacity:Q", scale=None)


def stroke() -> dict[str, Any]:
    """Encodings that draw a line or a rule in its `Style`."""
    return {
        "color": color(),
        "opacity": opacity(),
        "strokeDash": alt.StrokeDash("dash:N", scale=None),
        "strokeWidth": alt.StrokeWidth("width:Q", scale=None),
    }


def lines(name: str, across: alt.X, up: alt.Y) -> alt.Chart:
    """A line for each `series`, through its rows in order."""
    marks = table(name).mark_line(clip=True, order=False, strokeJoin="round")
    return marks.encode(across, up, detail="series:N", **stroke())


def points(name: str, across: alt.X, up: alt.Y) -> alt.Chart:
    """Symbols about three times their `Style`'s width across."""
    size = alt.ExprRef("pow(3 * datum.width, 2)")
    marks = table(name).mark_point(clip=True, filled=True, size=size)
    return marks.encode(across, up, color(), opacity(), alt.Shape("symbol:N", scale=None))


def texts(name: str, across: alt.X, up: alt.Y) -> alt.Chart:
    """Each row's `text`. A row may give its `align`, and a `lift` in pixels."""
    marks = table(name).mark_text(
        align=alt.ExprRef("datum.align || 'center'"),
        dy=alt.ExprRef("-(datum.lift || 0)"),
        color=alt.ExprRef(f"datum.color || '{INK}'"),
        fontWeight=600,
    )
    return marks.encode(across, up, text="text:N")


def readout(*names: str, **numbers: str) -> list[alt.Tooltip]:
    """What pointing reads: fields of words, then fields of numbers with their titles.

    As in `tooltip=readout("series", value="{x_title}", density="density")`.
    """
    return [
        *(alt.Tooltip(f"{name}:N") for name in names),
        *(alt.Tooltip(f"{name}:Q", title=title) for name, title in numbers.items()),
    ]
