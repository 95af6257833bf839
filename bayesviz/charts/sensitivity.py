"""Pictures of how the answer depends on the prior."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.sensitivity import PowerScaling
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.curves import (
    belief_curve,
    distribution_layers,
    draw_distributions,
    prior_curves,
)
from bayesviz.charts.extents import parameter_axis
from bayesviz.charts.frames import each, one_row
from bayesviz.charts.naming import Label, add_labels
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import LIKELIHOOD, LOOKS, MARK, POSTERIOR, PRIOR, TRUTH
from bayesviz.scenario import NamedPrior, Scenario
from bayesviz.stats.distributions import Atoms
from bayesviz.stats.numerics import Array, Numbers
from bayesviz.text.numbers import exact

MAIN_TITLE = "The priors and their posteriors"
# The heights of the main chart's rows, in pixels.
BEFORE, AFTER, EACH_INTERVAL = 85, 135, 17
MAP_COLUMNS, MAP_ROWS = 40, 20


@design
def _rivals_design(priors: int) -> Any:
    bare: dict[str, Any] = {"labels": False, "ticks": False, "minExtent": 0}

    def curves(panel: str, height: int) -> Any:
        y = enc.y("height", f"{panel}y", title=panel.replace("_", "s"), grid=False, **bare)
        x = enc.x("value", title=None, **bare)
        return alt.layer(*distribution_layers(panel, x=x, y=y)).properties(height=height)

    row = enc.y("row", "row", hidden=True)
    readout = enc.readout("series", low="from", median="median", high="to")
    bars = enc.table("intervals").mark_rule(clip=True, strokeWidth=4, strokeCap="round")
    intervals = alt.layer(
        bars.encode(enc.x("low"), row, enc.color(), x2="high:Q"),
        enc.points("intervals", enc.x("median"), row).encode(tooltip=readout),
        enc.texts("labels", enc.x("median"), row),
    )
    return alt.vconcat(
        curves("prior_", BEFORE),
        curves("posterior_", AFTER),
        intervals.properties(height=EACH_INTERVAL * priors + 8),
        spacing=4,
    )


def draw_rivals(
    picture: Picture, scenario: Scenario, priors: Sequence[NamedPrior], level: Numbers
) -> None:
    """Three rows on one axis: the priors, their posteriors, and the posteriors' intervals."""
    j = scenario.j
    before = [curve for p in priors for curve in prior_curves(p.belief, j, p.name, LOOKS[p.look])]
    after = [
        belief_curve(scenario.posterior_of(p), j, p.name, LOOKS[p.look], filled=True)
        for p in priors
    ]
    distributions, context = (
        [curve.distribution for curve in row if curve.distribution] for row in (after, before)
    )
    picture.design = _rivals_design(len(priors))
    title = scenario.words.axis(j)
    wanted = parameter_axis(scenario.model, j, scenario.typical, distributions, context, title)
    x = picture.set_axis("x", wanted)
    for panel, curves, pixels in ("prior_", before, BEFORE), ("posterior_", after, AFTER):
        draw_distributions(picture, curves, rivals=True, panel=panel, pixels=pixels)
    picture.set_axis("row", Axis("intervals", 0.3, len(priors) + 0.7))
    for place, (curve, distribution) in enumerate(zip(after, distributions, strict=True)):
        low, high = distribution.interval(level)
        numbers = {"level": level, "low": low, "median": distribution.median(), "high": high}
        columns = {name: one_row(value) for name, value in numbers.items()}
        style, row = curve.style.thick(3.6), [len(priors) - place]
        picture.add("intervals", style, series=curve.name, row=row, **columns)
        # Its name goes on the side that has more room.
        left = x.place(low) > 1 - x.place(high)
        beside = np.where(left, x.place(low) - 0.015, x.place(high) + 0.015)
        picture.add(
            "labels",
            color=style.color,
            text=each(
                lambda name, p: f"{name}: {exact(100 * p)}% credible interval", curve.name, level
            ),
            align=one_row(np.where(left, "right", "left")),
            median=one_row(x.at(np.clip(beside, 0.2 * left, 1 - 0.2 * ~left))),
            row=row,
        )
    picture.description = "Each prior, its posterior, and that posterior's credible interval."


@design
def _map_design() -> Any:
    x, y = enc.x("mean"), enc.y("strength", log=True, grid=False)
    shade = alt.Color(
        "value:Q",
        title="{value_title}",
        scale=alt.Scale(domain=alt.ExprRef("value_domain"), scheme="viridis", clamp=True),
        legend=alt.Legend(orient="top", gradientLength=240, format=",.12~r", tickCount=3),
    )
    readout = enc.readout(mean="{x_title}", strength="{y_title}", value="{value_title}")
    cells = enc.table("cells").mark_rect(clip=True, opacity=0.6)
    left, bottom = enc.x("left"), enc.y("bottom", log=True, grid=False)
    marked = enc.table("priors").mark_point(filled=True, size=150, stroke=MARK.color, opacity=1)
    shape = alt.Shape("symbol:N", scale=None)
    return alt.layer(
        cells.encode(left, bottom, shade, x2="right:Q", y2="top:Q", tooltip=readout),
        marked.encode(x, y, shape, fill=alt.Fill("color:N", scale=None)),
        enc.texts("labels", x, y),
    ).resolve_scale(color="independent")


def lay_out_map(
    picture: Picture, scenario: Scenario, places: Sequence[tuple[float, float]]
) -> tuple[Numbers, Numbers]:
    """Set axes that hold the data and these priors. Gives each cell's prior mean and strength."""
    j, like, words, s = scenario.j, scenario.conjugate_like, scenario.words, scenario.data.summary
    distributions = [like.absorb(s).marginal(j), *(Atoms.at(mean) for mean, _ in places)]
    axis = parameter_axis(scenario.model, j, scenario.typical, distributions, [like.marginal(j)])
    strengths = np.clip([1, 100, 10 * s.weight, *(k for _, k in places if k < np.inf)], 1e-3, 1e10)
    picture.design = _map_design()
    picture.set_axis("x", replace(axis, title=f"prior mean of {words.axis(j)}"))
    title = f"prior sample size, in {words.trial.many}"
    picture.set_axis("y", Axis.covering(title, strengths / 2, strengths, log=True))
    return _cells(picture, 0.5)


def _cells(picture: Picture, inset: float) -> tuple[Array, Array]:
    """The place this far across and up each cell of the map."""
    row, column = np.divmod(np.arange(MAP_ROWS * MAP_COLUMNS), MAP_COLUMNS)
    x, y = picture.axes["x"], picture.axes["y"]
    return x.at((column + inset) / MAP_COLUMNS), y.at((row + inset) / MAP_ROWS)


def draw_map(
    picture: Picture, name: str, values: Array, deepest: float | None
) -> tuple[float, float]:
    """Shade the cells, and give their range. Values over `deepest` below the top look alike."""
    low, top = np.nanmin(values), np.nanmax(values)
    picture.set_axis("value", Axis.between(name, max(low, top - (deepest or np.inf)), top))
    names = ("left", "bottom", "mean", "strength", "right", "top")
    corners = (place for inset in (0, 0.5, 1) for place in _cells(picture, inset))
    edges: dict[str, Any] = dict(zip(names, corners, strict=True))
    picture.add("cells", series=name, value=values, **edges)
    return low, top


def mark_priors(picture: Picture, places: dict[NamedPrior, tuple[float, float]]) -> None:
    labels = []
    for prior, (mean, strength) in places.items():
        x, y = (
            float(np.clip(value, picture.axes[name].low, picture.axes[name].high))
            for name, value in (("x", mean), ("y", strength))
        )
        name = prior.name + (" (beyond the edge)" if (x, y) != (mean, strength) else "")
        picture.add("priors", LOOKS[prior.look], series=name, mean=[x], strength=[y])
        labels.append(Label(name, x, y, MARK))
    # An upright through each mark keeps the names to its side.
    uprights = [_upright(picture, label.x) for label in labels]
    add_labels(picture, labels, uprights, fields=("mean", "strength"))


def _upright(picture: Picture, at: Numbers) -> tuple[Array, Array]:
    x, y = picture.axes["x"], picture.axes["y"]
    return x.at(x.place(at) + np.array([-0.005, 0.005])), y.at(np.arange(2.0))


@design
def _disagreement_design() -> Any:
    x, y = enc.x("size", log=True), enc.y("gap", log=True, grid=False)
    return alt.layer(
        enc.table("tolerance guides").mark_rule(clip=True).encode(y, **enc.stroke()),
        enc.table("data guides").mark_rule(clip=True).encode(x, **enc.stroke()),
        enc.lines("gaps", x, y).encode(tooltip=enc.readout(size="{x_title}", gap="{y_title}")),
        enc.texts("labels", x, y),
    )


def draw_disagreement(
    picture: Picture, scenario: Scenario, n: Array, gaps: Array, tolerance: float
) -> None:
    picture.design, size = _disagreement_design(), scenario.data.summary.weight
    x = picture.set_axis("x", Axis.covering(scenario.words.trial.many, n, size, log=True))
    floor = tolerance / 100
    title = "gap between posterior means"
    y = picture.set_axis("y", Axis.covering(title, np.maximum(gaps, floor), tolerance, log=True))
    # A logarithmic axis has no place for a gap of zero.
    gaps = np.where(np.isfinite(gaps), np.maximum(gaps, 1e-300), np.nan)
    picture.add("gaps", POSTERIOR, series="Gap", size=n, gap=gaps)
    picture.add("tolerance guides", TRUTH, gap=[tolerance])
    picture.add("data guides", MARK, size=[size])
    labels = [
        Label(f"tolerance {exact(tolerance)}", x.high, tolerance, MARK),
        Label("these data", size, y.low, MARK),
    ]
    add_labels(picture, labels, [(n, gaps), _upright(picture, size)], fields=("size", "gap"))


@design
def _power_design() -> Any:
    x, y = enc.x("power", log=True, named=True), enc.y("median")
    readout = enc.readout("series", power="power", low="16%", median="median", high="84%")
    bands = enc.table("powers").mark_area(clip=True, opacity=0.15)
    return alt.layer(
        bands.encode(x, enc.y("low"), enc.color(), y2="high:Q", detail="series:N"),
        enc.lines("powers", x, y).encode(tooltip=readout),
        enc.texts("labels", x, y),
    )


def draw_power_scaling(picture: Picture, scenario: Scenario, scaling: PowerScaling) -> None:
    picture.design, powers = _power_design(), scaling.powers
    ticks = (0.5, "½ (half strength)"), (1, "1"), (2, "2 (double)")
    picture.set_axis("x", Axis("power", 0.5, 2, log=True, ticks=ticks))
    title = f"posterior median of {scenario.parameter.symbol}"
    y = picture.set_axis("y", Axis.covering(title, scaling.prior, scaling.likelihood))
    labels, lines = [], []
    rivals = ("Prior", scaling.prior, PRIOR), ("Likelihood", scaling.likelihood, LIKELIHOOD)
    for name, quantiles, style in rivals:
        low, median, high = quantiles.T
        points = {"power": powers, "low": low, "median": median, "high": high}
        picture.add("powers", style.thick(3), series=f"{name} raised to the power", **points)
        labels.append(Label(name, powers[-1], median[-1], style))
        lines.append((powers, median))
    labels.append(Label("shaded: 68% credible interval", 1, y.high, MARK))
    add_labels(picture, labels, lines, fields=("power", "median"))
