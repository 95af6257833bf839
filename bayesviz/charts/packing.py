"""A figure as the two small tables that the browser receives: its shapes, and its axes."""

from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayesviz.charts.axis import Axis
from bayesviz.charts.figure import Figure, Shape
from bayesviz.charts.labels import placed
from bayesviz.numerics import Floats

# Coordinates travel as whole numbers from 0 to this, so that data near 1e9 lose nothing.
UNIT = 4000
# How many plots away a point that is out of range may be.
FAR = 200
COORDINATES = ("a", "b", "c", "d")

_TEXT, _NUMBER = pa.string(), pa.float32()
_FIELDS = {
    "kind": _TEXT, "color": _TEXT, "dash": _TEXT, "symbol": _TEXT, "width": _NUMBER,
    "opacity": _NUMBER, "first": _NUMBER, "last": _NUMBER, "motion": _TEXT, "text": _TEXT,
    "align": _TEXT, "lift": _NUMBER, "room": _NUMBER, "pitch": _NUMBER,
}  # fmt: skip
_ROW = pa.struct(_FIELDS)


def _whole(shares: Floats) -> Floats:
    return (np.fmin(np.fmax(shares, -FAR), FAR) * UNIT).round().astype(np.int32)


def _joined(values: Floats, sizes: Floats) -> pa.Array:
    offsets = np.append(0, np.cumsum(sizes)).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, pa.array(values).cast(_TEXT)), ",")


def _coordinates(shapes: list[Shape], x: Axis, y: Axis, extra_rows: int) -> list[pa.Array]:
    """Each coordinate of each shape as one string."""
    sizes = np.array([len(shape.columns[0]) for shape in shapes] + [0] * extra_rows)
    a, b = (
        _whole(axis.place(np.concatenate([[], *(shape.columns[i] for shape in shapes)])))
        for i, axis in enumerate((x, y))
    )
    # The browser pays for every point, and the inside of a level stretch of line adds nothing.
    plain_line = [shape.kind == "line" and shape.when.motion != "grow" for shape in shapes]
    owner = np.repeat(np.arange(len(sizes)), sizes)
    between = (a[1:-1] >= a[:-2]) & (a[1:-1] <= a[2:]) & (owner[:-2] == owner[2:])
    keep = np.ones(len(a), dtype=bool)
    keep[1:-1] = ~(between & (b[1:-1] == b[:-2]) & (b[1:-1] == b[2:]))
    keep |= ~np.array(plain_line, dtype=bool)[owner]
    kept = np.bincount(owner[keep], minlength=len(sizes))
    values, lengths = [a[keep], b[keep]], [kept, kept]
    for i in 2, 3:
        has = [i < len(shape.columns) for shape in shapes] + [False] * extra_rows
        shares = (
            (x if i == 2 and shape.kind != "area" else y).place(shape.columns[i])
            for shape in shapes
            if i < len(shape.columns)
        )
        values.append(_whole(np.concatenate([[], *shares])))
        lengths.append(sizes * has)
    joined = _joined(np.concatenate(values), np.concatenate(lengths))
    return [joined.slice(i * len(sizes), len(sizes)) for i in range(len(values))]


def _shape_row(shape: Shape) -> tuple[Any, ...]:
    style, when = shape.style, shape.when
    look = style.color, style.dash, style.symbol, style.width, style.opacity
    text = shape.text, shape.align, shape.lift, float(shape.needs_room), shape.pitch
    return shape.kind, *look, when.first, when.last, when.motion, *text


def _key_width(name: str) -> float:
    return 46 + 6.1 * len(name)


def _key_rows(figure: Figure) -> list[tuple[Any, ...]]:
    """A key's row has its place in the list as `lift`, and its offset on one line as `room`."""
    rows, offset = [], 0.0
    for place, (name, (style, kind)) in enumerate(figure.keys.items()):
        symbol = "square" if kind in ("area", "rect") else style.symbol
        look = style.color, style.dash, symbol, style.width, style.opacity
        sample = "line" if kind == "rule" else kind
        rows.append(("key", *look, 0, 0, sample, name, "", place, offset, 1))
        offset += _key_width(name)
    return rows


def _axis_fields(axis: Axis, name: str) -> dict[str, Any]:
    marks = axis.marks()
    places = _whole(axis.place([value for value, _ in marks]))
    return {
        f"{name}Title": axis.title,
        f"{name}Grid": 0.16 * bool(axis.grid and marks),
        f"{name}Ticks": ",".join(map(str, places.tolist())) or "0",
        f"{name}Labels": "\n".join(text for _, text in marks),
    }


@lru_cache(maxsize=256)
def _axes(
    x: Axis, y: Axis, key_widths: tuple[float, ...], frames: int, player: str, zoom: float
) -> pa.Table:
    """Axes seldom move. The table says nothing that its arguments don't, so it is safe to share."""
    row = {
        **_axis_fields(x, "x"),
        **_axis_fields(y, "y"),
        "zoom": float(zoom),
        "frames": float(frames),
        "player": player,
        "keys": float(len(key_widths)),
        "keySpan": float(sum(key_widths)),
        "keyWidth": max(key_widths, default=1.0),
    }
    return pa.Table.from_struct_array(pa.array([row]))


def tables(figure: Figure, zoom: float = 1) -> dict[str, pa.Table]:
    """The data that draw this figure, with type and lines `zoom` times their usual size."""
    shapes = placed(figure, zoom)
    voice = ("voice", "", "", "", 0, 0, 0, 0, "", figure.description or figure.title, "", 0, 0, 1)
    others = [*_key_rows(figure), voice]
    rows = pa.array([*map(_shape_row, shapes), *others], _ROW)
    coordinates = _coordinates(shapes, figure.x, figure.y, len(others))
    ids = pa.array(np.arange(len(rows), dtype=np.int32))
    widths = tuple(map(_key_width, figure.keys))
    columns = [*rows.flatten(), *coordinates, ids]
    return {
        "shapes": pa.Table.from_arrays(columns, [*_FIELDS, *COORDINATES, "id"]),
        "axes": _axes(figure.x, figure.y, widths, figure.frames, figure.player, zoom),
    }
