"""Where a mixture's points are drawn: in a plane, or in one lane a cluster along a line."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import RandomState

from bayesviz.charts.axis import Axis
from bayesviz.charts.figure import Figure, When
from bayesviz.charts.style import LOOKS, MUTED, POSTERIOR, Style
from bayesviz.core.summary import Summary
from bayesviz.families import Model
from bayesviz.numerics import Floats

STYLES = (*LOOKS, Style(POSTERIOR.color, "5,5", "cross", 3))
NAMES = "ABCDE"
MOST_STEMS = 25


@dataclass(frozen=True, eq=False)
class Layout:
    model: Model
    rows: Summary
    clusters: int
    # Each point's value, and where it is drawn: counts are nudged apart.
    values: Floats
    x: Floats
    # Its second coordinate, or else its place within a lane, from -1 to 1.
    y: Floats
    x_axis: Axis
    # None for lanes.
    y_axis: Axis | None = None
    discrete: bool = False

    @classmethod
    def of(cls, model: Model, rows: Summary, clusters: int, j: int) -> "Layout":
        plane = model.plane(j)
        if plane and len(plane.data) == 2:
            x, y = rows.mean[:, list(plane.data)].T
            return cls(
                model, rows, clusters, x, x, y, _around(plane.x_title, x), _around(plane.y_title, y)
            )
        across, up = RandomState(0).uniform(-1, 1, (2, len(rows)))
        if model.data_kind == "labels":
            x, names = rows.total.argmax(axis=-1), [field.name for field in model.parameters]
            axis = Axis("label", -0.6, len(names) - 0.4, ticks=tuple(enumerate(names)), grid=False)
            return cls(model, rows, clusters, x, x + 0.3 * across, up, axis, discrete=True)
        law, x = model.sampling(np.array(model.default_point), 1.0, 0), rows.mean[:, 0]
        if not law.counts:
            return cls(model, rows, clusters, x, x, up, _around("value", x, law.support))
        plain, unit = bool(np.all(rows.weight == 1)), 1 / rows.weight.max()
        title = model.outcomes[0].name + ("" if plain else f" ÷ {model.size_keyword}")
        axis = _around(title, np.append(x, [x.min() - unit, x.max() + unit]), law.support, plain)
        margin = min(0.6 * unit, 0.6 * (axis.high - axis.low))
        axis = replace(axis, low=axis.low - margin, high=axis.high + margin)
        return cls(model, rows, clusters, x, x + margin / 2 * across, up, axis, discrete=True)

    def candidates(self, point: int) -> tuple[Floats, Summary]:
        """Places along the line that this point might have had, and the row for each."""
        model, size = self.model, self.rows.weight[point]
        if model.data_kind == "labels":
            totals = np.eye(len(model.parameters))
            return np.arange(len(totals)), model.rows(model.as_data(totals))
        first, last = model.sampling(np.array(model.default_point), size, 0).support
        low, high = max(self.x_axis.low * size, first), min(self.x_axis.high * size, last)
        if self.discrete:
            grid = np.linspace(np.ceil(low), np.floor(high), MOST_STEMS).round()
        else:
            grid = np.linspace(low, high, 82)[1:-1]
            grid = np.append(grid, np.quantile(self.values, np.linspace(0, 1, 21)))
        totals = np.unique(np.append(grid, self.rows.total[point, 0]))
        sizes = {model.size_keyword: size} if model.size_keyword else {}
        return totals / size, model.rows(model.as_data(totals[:, None]), **sizes)

    def set_axes(self, figure: Figure, top: float = 0, title: str = "cluster") -> float:
        """Lanes go below zero, under curves as high as `top`. This gives the height of a lane."""
        figure.set_x(self.x_axis)
        for name, style in zip(NAMES[: self.clusters], STYLES, strict=False):
            figure.key(name, style, "point")
        if self.y_axis:
            figure.set_y(self.y_axis)
            return 0
        above = Axis.covering("", [0, top * 1.05])
        lane = 0.8 * above.high / self.clusters if top else 1
        ticks = [(-(k + 0.5) * lane, NAMES[k]) for k in range(self.clusters)]
        ticks += above.marks()[::2] if top else []
        # Not `set_y`: the lanes must fill their share of the plot even while a slider is held.
        figure.y = Axis(
            title, -lane * self.clusters, above.high if top else 0, ticks=tuple(ticks), grid=False
        )
        borders = -lane * np.arange(self.clusters + 1)
        figure.rules(figure.x.low, borders, figure.x.high, borders, MUTED)
        return lane

    def heights(self, z: Floats, lane: float) -> Floats:
        return self.y if self.y_axis else lane * (0.32 * self.y - z - 0.5)

    def scatter(
        self, figure: Figure, z: Floats, shown: Floats, lane: float, when: When, width: float = 2.3
    ) -> None:
        """Some of the points, each in its cluster's colour and shape."""
        y = self.heights(z, lane)
        for k in np.unique(z[shown]):
            here, name = shown & (z == k), f"Cluster {NAMES[k]}"
            style = STYLES[k].thick(width).faded(0.8)
            figure.points(self.x[here], y[here], style, name if self.y_axis else "", when)
            if not self.y_axis:
                figure.record(self.values[here], k + 1, name, when)


def _around(
    title: str, x: Floats, within: tuple[float, float] = (-np.inf, np.inf), whole: bool = False
) -> Axis:
    margin = np.ptp(x) / 14
    return Axis.covering(title, [x.min() - margin, x.max() + margin], within=within, whole=whole)
