"""A figure for a slide, or its numbers for a spreadsheet."""

import csv
import io
import json
import re
import textwrap
from dataclasses import replace
from typing import Any

import numpy as np

from bayesviz.charts import vega
from bayesviz.charts.figure import FOREVER, Figure
from bayesviz.charts.style import INK

SLIDE = {"width": 1280, "height": 720}
# A file has no page to take its text colour from.
SLIDE_INK = "#1c1e26"


def _slide(figure: Figure) -> dict[str, Any]:
    spec = json.loads(json.dumps(vega.spec()).replace(INK, SLIDE_INK))
    # Labels are spaced for the height that the heading leaves.
    tables = vega.tables(replace(figure, height=SLIDE["height"] - 120), zoom=1.7)
    datasets = {name: table.to_pylist() for name, table in tables.items()}
    for row in datasets["shapes"]:
        row["color"] = row["color"].replace(INK, SLIDE_INK)
    # A still picture listens to no player, and so shows the last frame.
    del spec["params"][0]["on"]
    heading = {
        "text": textwrap.wrap(figure.title, 75),
        "fontSize": 28,
        "anchor": "start",
        "offset": 18,
    }
    return (
        spec
        | SLIDE
        | {"datasets": datasets, "title": heading, "background": "white", "padding": 28}
    )


def to_svg(figure: Figure) -> bytes:
    import vl_convert

    return vl_convert.vegalite_to_svg(_slide(figure), allowed_base_urls=[]).encode()


def to_png(figure: Figure) -> bytes:
    import vl_convert

    return vl_convert.vegalite_to_png(_slide(figure), scale=1.5, allowed_base_urls=[])


def inert(text: str) -> str:
    """Keep a spreadsheet from running a cell as a formula, also where it splits on semicolons."""
    return re.sub(r"""(^|;)(?=[\s"]*[-=+@])""", r"\1'", text)


def to_csv(figure: Figure) -> bytes:
    """One row for each point of each named shape.

    `x2` and `y2` are a bar's or band's other end, and `value` is what a map's colour stands for.
    """
    out = io.StringIO()
    writer = csv.writer(out)
    titles = inert(figure.x.title) or "x", inert(figure.y.title) or "y"
    writer.writerow(["series", "frame", *titles, "x2", "y2", "value"])
    for shape in filter(lambda shape: shape.name, figure.shapes):
        x, y, *rest = (column.tolist() for column in shape.columns)
        blank = [""] * len(x)
        value = rest.pop() if shape.kind == "unseen" and rest else blank
        x2, y2 = ([blank, blank, *rest])[-2:]
        when = shape.when
        animated = figure.frames > 1 and (when.first or when.last < FOREVER or when.motion)
        frames = when.first + np.arange(len(x)) * (when.motion == "grow") if animated else blank
        names = [inert(shape.name)] * len(x)
        writer.writerows(zip(names, frames, x, y, x2, y2, value, strict=True))
    return out.getvalue().encode("utf-8-sig")
