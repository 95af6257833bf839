"""A mixture's network for three points, before and after its parameters are integrated out."""

from typing import Any

import altair as alt
import numpy as np
from numpy.typing import ArrayLike

from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import INK, LIKELIHOOD, MARK, POSTERIOR, TRUTH, Style

HEIGHT = 400
COLUMNS = np.array([-1.0, 0.0, 1.0])
# The rows, from the top, and how far a line stops short of a node's centre.
ALPHA, WEIGHTS, LABELS, DATA, PARAMETERS, PRIOR_ROW = 5.0, 4.1, 2.9, 1.9, 0.7, -0.2
GAP = 0.3
SAMPLED = POSTERIOR.thick(11).faded(0.35)
OBSERVED = Style(LIKELIHOOD.color, symbol="square", width=11, opacity=0.35)


@design
def network_design() -> Any:
    x, y = enc.x("across", hidden=True), enc.y("up", hidden=True)
    return alt.layer(
        enc.lines("link guides", x, y),
        enc.points("arrow guides", x, y),
        enc.points("nodes", x, y).encode(tooltip=enc.readout("node", "series")),
        enc.texts("labels", x, y),
    )


def _link(picture: Picture, across: ArrayLike, up: ArrayLike, style: Style = MARK) -> None:
    name = f"Link {len(picture.tables.get('link guides', []))}"
    picture.add("link guides", style, series=name, across=across, up=up)


def _arrows(picture: Picture, starts: ArrayLike, start: float, ends: ArrayLike, end: float) -> None:
    """From places in one row to places in another, turning at right angles."""
    way = np.sign(end - start)
    first, tip = start + way * GAP, end - way * (GAP + 0.08)
    fork = tip - way * min(0.28, abs(tip - first))
    for source, target in np.broadcast(starts, ends):
        _link(picture, [source, source, target, target], [first, fork, fork, tip])
    head = Style(INK, symbol="triangle-up" if way > 0 else "triangle-down", width=3)
    picture.add("arrow guides", head, across=ends, up=tip)


def _ties(picture: Picture, row: float, way: int, style: Style) -> None:
    """A link between each pair in a row. The outer pair's arches over the middle node."""
    for ends in [-0.78, -0.22], [0.22, 0.78]:
        _link(picture, ends, row, style)
    across = np.linspace(-0.86, 0.86, 31)
    _link(picture, across, row + way * (0.72 - 0.5 * (across / 0.86) ** 2), style)


def draw_network(picture: Picture, collapsed: bool) -> None:
    picture.design = network_design()
    picture.set_axis("x", Axis("", -1.9, 1.4))
    picture.set_axis("y", Axis("", -0.5, 5.3))

    def nodes(names: list[str], across: ArrayLike, up: float, role: str, style: Style) -> None:
        picture.add("nodes", style, series=role, node=names, across=across, up=up)
        picture.add("labels", text=names, across=across, up=up)
        picture.add("labels", text=[role], across=np.min(across) - 0.25, up=up, align="right")

    nodes(["z₁", "z₂", "z₃"], COLUMNS, LABELS, "labels", SAMPLED)
    nodes(["x₁", "x₂", "x₃"], COLUMNS, DATA, "data", OBSERVED)
    _arrows(picture, COLUMNS, LABELS, COLUMNS, DATA)
    if collapsed:
        _ties(picture, LABELS, 1, MARK.thick(2.5))
        _ties(picture, DATA, -1, TRUTH.thick(2.5))
        told = [
            "all labels depend on each other",
            "points in a cluster are dependent,",
            "through the prior",
        ]
        picture.add("labels", text=told, across=0, up=[WEIGHTS, PARAMETERS, PARAMETERS - 0.3])
        return
    nodes(["π"], 0, WEIGHTS, "weights", SAMPLED)
    nodes(["θₖ"], 0, PARAMETERS, "one for each cluster", SAMPLED)
    picture.add("labels", text=["γ", "prior"], across=0, up=[ALPHA, PRIOR_ROW])
    _arrows(picture, 0, ALPHA + 0.1, [0], WEIGHTS)
    _arrows(picture, 0, WEIGHTS, COLUMNS, LABELS)
    _arrows(picture, 0, PRIOR_ROW - 0.1, [0], PARAMETERS)
    _arrows(picture, 0, PARAMETERS, COLUMNS, DATA)
