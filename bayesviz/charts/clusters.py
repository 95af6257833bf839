"""Where a mixture's points are drawn: in a plane, or in one lane a cluster along a line."""

from dataclasses import dataclass, replace
from typing import Any

import altair as alt
import numpy as np
from numpy.random import RandomState

from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.extents import Range
from bayesviz.charts.picture import Picture
from bayesviz.charts.style import INK, LOOKS, POSTERIOR, Style
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.numerics import Array, Indices
from bayesviz.text.story import Words

STYLES = (*LOOKS, Style(POSTERIOR.color, "5,5", "cross", 3))
NAMES = "ABCDE"
MOST_BARS = 25


@dataclass(frozen=True, eq=False)
class Layout:
    clusters: int
    # Each point's value, and how far it is drawn from there: counts are nudged apart.
    x: Array
    nudges: Array
    # Its second coordinate, or else its place within a lane, from -1 to 1.
    y: Array
    x_axis: Axis
    # None for lanes.
    y_axis: Axis | None = None
    discrete: bool = False

    @classmethod
    def of(cls, words: Words, rows: Summary, clusters: int, j: int) -> "Layout":
        model, plane, kind = words.model, words.model.plane(j), words.model.kind
        if plane and len(plane.data) == 2:
            x, y = rows.mean[:, list(plane.data)].T
            unit = words.unit and f" ({words.unit})"
            return cls(
                clusters,
                x,
                0 * x,
                y,
                _around(plane.x_title + unit, x),
                _around(plane.y_title + unit, y),
            )
        across, up = RandomState(0).uniform(-1, 1, (2, len(rows)))
        if kind.ticks:
            axis = Axis("label", -0.6, len(kind.ticks) - 0.4, ticks=kind.ticks)
            return cls(clusters, kind.to_numbers(rows)[0], 0.3 * across, up, axis, discrete=True)
        distribution, x = model.sampling(np.array(model.default_point), 1.0, 0), rows.mean[:, 0]
        if not distribution.counts:
            return cls(clusters, x, 0 * x, up, _around(words.values_axis, x, distribution.support))
        plain, step = bool(np.all(rows.weight == 1)), 1 / rows.weight.max()
        title = words.values_axis + ("" if plain else f" per {words.trial.one}")
        axis = _around(
            title, np.append(x, [x.min() - step, x.max() + step]), distribution.support, plain
        )
        margin = min(0.6 * step, 0.6 * (axis.high - axis.low))
        ends = axis.low - margin, axis.high + margin
        axis = replace(axis.over(*ends), within=ends)
        return cls(clusters, x, margin / 2 * across, up, axis, discrete=True)

    @property
    def options(self) -> tuple[bool, bool]:
        """What a design needs to know: whether there are lanes, and whether x is of labels."""
        return self.y_axis is None, self.x_axis.ticks is not None

    def candidates(self, words: Words, size: float, own: float) -> tuple[Array, Summary]:
        """Places along the line that a point of this size might have had, and the row for each."""
        model = words.model
        if ticks := self.x_axis.ticks:
            indices = np.arange(len(ticks))
            return indices.astype(float), model.kind.from_numbers(indices)
        first, last = model.sampling(np.array(model.default_point), size, 0).support
        low, high = max(self.x_axis.low * size, first), min(self.x_axis.high * size, last)
        if self.discrete:
            grid = np.linspace(np.ceil(low), np.floor(high), MOST_BARS).round()
            own = np.round(own * size)
        else:
            grid = np.linspace(low, high, 82)[1:-1]
            grid = np.append(grid, np.quantile(self.x, np.linspace(0, 1, 21)))
        totals = np.unique(np.append(grid, own))
        rows = model.kind.from_numbers(
            model.kind.as_data(totals[:, None]), None if size == 1 else size
        )
        return totals / size, rows

    def set_axes(self, picture: Picture) -> None:
        picture.set_axis("x", self.x_axis)
        ticks = tuple((-k, NAMES[k]) for k in range(self.clusters))
        lanes = Axis("cluster", 0.5 - self.clusters, 0.5, ticks=ticks)
        picture.set_axis("y", self.y_axis or lanes)
        picture.series |= {f"Cluster {NAMES[k]}": STYLES[k].color for k in range(self.clusters)}

    def heights(self, cluster: int | Indices, points: Indices | slice = slice(None)) -> Array:
        return self.y[points] if self.y_axis else 0.32 * self.y[points] - cluster

    def scatter(self, picture: Picture, groupings: Indices, widths: Array) -> None:
        """The points in their clusters' colours and shapes. A grouping is a frame's column."""
        for k in range(self.clusters):
            picture.add(
                "points", STYLES[k].faded(0.8), series=f"Cluster {NAMES[k]}", value=self.x,
                nudge=self.nudges, height=self.heights(k),
                width=np.where(groupings == k, widths, np.nan),
            )  # fmt: skip

    def name_clusters(self, picture: Picture, groupings: Indices) -> Array:
        """Letters at the clusters' centres in a plane, which this gives by cluster and frame."""
        members = groupings == np.arange(self.clusters)[:, None, None]
        sizes = np.where(members.any(axis=1), members.sum(axis=1), np.nan)
        x, y = (values @ members / sizes for values in (self.x, self.y))
        picture.add("cluster labels", text=list(NAMES[: self.clusters]), across=x, height=y)
        return np.stack([x, y])


def encodings(lanes: bool, labelled: bool) -> tuple[alt.X, alt.Y]:
    slanted: dict[str, Any] = {"labelAngle": -25, "labelOverlap": False} if labelled else {}
    return enc.x("across", named=labelled, **slanted), enc.y("height", named=lanes, grid=not lanes)


def letter_layer(lanes: bool, labelled: bool) -> alt.Chart:
    letters = enc.table("cluster labels").mark_text(fontSize=22, fontWeight=700, color=INK)
    return letters.encode(*encodings(lanes, labelled), text="text:N")


def point_layer(table: str, lanes: bool, labelled: bool) -> alt.Chart:
    numbers = (
        {} if labelled else {"value": "{x_title}"} | ({} if lanes else {"height": "{y_title}"})
    )
    points = enc.points(table, *encodings(lanes, labelled))
    nudged = points.transform_calculate(across="datum.value + datum.nudge")
    return nudged.encode(tooltip=enc.readout("series", **numbers))


def _around(title: str, x: Array, within: Range = (-np.inf, np.inf), whole: bool = False) -> Axis:
    margin = np.ptp(x) / 14
    return Axis.covering(title, [x.min() - margin, x.max() + margin], within=within, whole=whole)
