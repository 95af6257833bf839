"""Predictions along a straight line."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.prediction import Bands
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.frames import each, one_row, padded
from bayesviz.charts.naming import add_corner_key
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import LIKELIHOOD, PLUG_IN, POSTERIOR, TRUTH
from bayesviz.stats.dataset import Dataset
from bayesviz.stats.numerics import Array, Numbers
from bayesviz.text.numbers import exact
from bayesviz.text.story import Words

MOST_POINTS = 400


@design
def _bands_design() -> Any:
    x, y = enc.x("x"), enc.y("high")
    ends = enc.readout("series", x="{x_title}", low="from", high="to")
    edges = (enc.lines("bands", x, enc.y(end)).encode(tooltip=ends) for end in ("low", "high"))
    fill = enc.table("fills").mark_area(clip=True)
    points = enc.points("data", x, enc.y("y"))
    return alt.layer(
        fill.encode(x, y.stack(None), enc.color(), enc.opacity(), y2="low:Q"),
        *edges,
        points.encode(tooltip=enc.readout(x="{x_title}", y="{y_title}")),
        enc.table("guides").mark_rule(clip=True).encode(x, **enc.stroke()),
        enc.texts("labels", x, y),
    )


def draw_bands(
    picture: Picture,
    found: Bands,
    datasets: Sequence[Dataset],
    words: Words,
    m: Numbers,
    at: Numbers,
    level: Numbers,
) -> None:
    """Both predictions' intervals at every x, over the data. Each frame may have its own data."""
    picture.design, up = _bands_design(), words.values_axis
    picture.set_axis("x", Axis(words.x_axis, found.x[0], found.x[-1]))
    if all(data is datasets[0] for data in datasets):
        datasets = datasets[:1]
    rows = [_some_rows(data) for data in datasets]
    x, y = (padded([points[:, column] for points in rows]) for column in (0, 1))
    low, high = found.predictive
    reach = (
        np.fmin(low.min(axis=0), np.fmin.reduce(y)),
        np.fmax(high.max(axis=0), np.fmax.reduce(y)),
    )
    title = each(lambda size: up if size == 1 else f"mean {up} of {words.size(size)}", m)
    picture.set_axis("y", Axis.between(title, *reach))
    picture.add("fills", POSTERIOR.faded(0.12), x=found.x, low=low, high=high)
    drawn = {
        "Posterior predictive": (found.predictive, POSTERIOR),
        "Plug-in": (found.plug_in, PLUG_IN),
    }
    names = []
    for name, (ends, style) in drawn.items():
        if ends:
            picture.series[name] = style.color
            picture.add("bands", style.thick(2), series=name, x=found.x, low=ends[0], high=ends[1])
            text = each(lambda p, n=name: f"{n}: {exact(100 * p)}% predictive interval", level)
            names.append((text, style))
    # A band that rises leaves the left corner free.
    add_corner_key(picture, names, high[0] < high[-1], "high")
    picture.add(
        "data",
        LIKELIHOOD.thick(2).faded(0.8),
        series="Data",
        symbol="circle",
        x=x,
        y=y,
    )
    picture.add("guides", TRUTH, x=one_row(at))


def _some_rows(data: Dataset) -> Array:
    if not data.stored:
        return np.empty((0, 2))
    return data.rows.total[:: len(data.rows) // MOST_POINTS + 1]
