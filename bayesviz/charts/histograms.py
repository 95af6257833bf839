"""Histograms of the real data, beside what a model makes of them."""

from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.checking import Check, Replicates
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.extents import span
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import LIKELIHOOD, PLUG_IN, POSTERIOR, Style
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array
from bayesviz.text.numbers import number

SHOWN_REPLICATES = 7


def _bin_edges(values: Array, size: int) -> Array:
    """Edges that give each count its own bar, where there are few counts."""
    low, high = values.min(), values.max()
    if np.all(values == np.round(values)) and high - low < 2**52:
        width = np.ceil((high - low + 1) / size)
        return low - 0.5 + width * np.arange(np.ceil((high - low + 1) / width) + 1)
    return np.linspace(low, max(high, low + 1e-12 * abs(low) + 1e-300), size + 1)


@design
def _histogram_design(named: bool) -> Any:
    x, y = enc.x("low"), enc.y("top", named=named, grid=not named)
    bars = enc.table("bins").mark_rect(clip=True)
    readout = enc.readout("series", low="from", high="to", count="count")
    real = enc.table("real").mark_rule(clip=True)
    return alt.layer(
        bars.encode(x, y, enc.color(), enc.opacity(), x2="high:Q", y2="bottom:Q", tooltip=readout),
        real.encode(x, **enc.stroke(), tooltip=enc.readout("series", low="{x_title}")),
        enc.texts("labels", x, y),
    )


def _draw_rows(
    picture: Picture, title: str, edges: Array, rows: dict[str, tuple[Array, Style]]
) -> None:
    """A histogram in each row, on one scale."""
    picture.design = _histogram_design(named=True)
    floors, most = np.arange(len(rows))[::-1], max(counts.max() for counts, _ in rows.values())
    picture.set_axis("x", Axis(title, edges[0], edges[-1], whole=bool(edges[0] % 1 == 0.5)))
    picture.set_axis("y", Axis("", 0, len(rows), ticks=tuple(zip(floors + 0.3, rows, strict=True))))
    for floor, (name, (counts, style)) in zip(floors, rows.items(), strict=True):
        # A lone outlier must still show.
        heights = np.maximum(0.9 * counts / most, 0.015 * len(rows) * (counts >= 1))
        bins: dict[str, Any] = {
            "low": edges[:-1],
            "high": edges[1:],
            "count": counts,
            "top": floor + heights,
        }
        picture.add(
            "bins", style, series=name, bottom=floor, **{n: v[counts > 0] for n, v in bins.items()}
        )


def draw_replicates(picture: Picture, replicates: Replicates, title: str) -> None:
    """The real data, above a few replicates."""
    drawn = replicates.drawn[:SHOWN_REPLICATES]
    edges = _bin_edges(np.append(replicates.real, drawn[np.isfinite(drawn)]), 40)
    rows = {"real data": (np.histogram(replicates.real, edges)[0], LIKELIHOOD)}
    for i, values in enumerate(drawn, 1):
        rows[f"replicate {i}"] = np.histogram(values, edges)[0], POSTERIOR.faded(0.7)
    _draw_rows(picture, title, edges, rows)


def draw_fits(
    picture: Picture, values: Array, distributions: dict[str, Marginal], title: str
) -> None:
    """The real data, above how many of them each of two distributions expects in each bin."""
    whole, room = (
        all(distribution.counts for distribution in distributions.values()),
        np.ptp(values) / 2,
    )
    reach = np.clip(
        np.array(span(list(distributions.values()), 0.02)), values.min() - room, values.max() + room
    )
    edges = _bin_edges(np.append(values, np.round(reach) if whole else reach), 24)
    rows = {"real data": (np.histogram(values, edges)[0], LIKELIHOOD)}
    for (name, distribution), style in zip(
        distributions.items(), (POSTERIOR, PLUG_IN), strict=True
    ):
        rows[name] = len(values) * np.diff(distribution.cdf(edges)), style.faded(0.7)
    _draw_rows(picture, title, edges, rows)


def draw_check(picture: Picture, check: Check, statistic: str) -> None:
    picture.design = _histogram_design(named=False)
    low, high = np.quantile(check.replicated, [0.002, 0.998], method="nearest")
    values = np.clip(check.replicated, low, high)
    edges = _bin_edges(values, 30)
    counts = np.histogram(values, edges)[0]
    x = picture.set_axis("x", Axis.covering(statistic, edges, check.observed))
    y = picture.set_axis("y", Axis.covering("replicates", [0, counts.max() * 1.2], whole=True))
    bins: dict[str, Any] = {
        "low": edges[:-1],
        "high": edges[1:],
        "count": counts,
        "top": counts,
        "bottom": 0,
    }
    picture.add("bins", POSTERIOR.faded(0.6), series="Replicates", **bins)
    picture.add("real", LIKELIHOOD.thick(3), series="Real data", low=check.observed)
    picture.add(
        "labels",
        LIKELIHOOD,
        text=f"real data: {number(check.observed, high - low)}",
        low=check.observed,
        top=y.high,
        lift=8,
        align="left" if x.place(check.observed) < 0.5 else "right",
    )
