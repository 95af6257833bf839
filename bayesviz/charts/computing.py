"""A grid, a normal approximation and independent draws, each over the exact posterior."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.computing.grid import GridApproximation
from bayesviz.analysis.computing.normal import NormalApproximation
from bayesviz.analysis.computing.target import Target
from bayesviz.charts import encodings as enc
from bayesviz.charts import plain
from bayesviz.charts.axis import Axis
from bayesviz.charts.curves import Curve, distribution_layers, draw_distributions
from bayesviz.charts.extents import axis_over, parameter_axis
from bayesviz.charts.frames import one_row
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import PLUG_IN, POSTERIOR, PRIOR, TRUTH, Style
from bayesviz.scenario import Scenario
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array, ahead, quiet

# Whatever a method computes has this look, and the exact posterior has its usual one.
METHOD = Style(PLUG_IN.color)
BINS = 30


def unknown_axis(target: Target, index: int) -> Axis:
    """An axis that holds an unknown's posterior."""
    unknown = target.unknowns[index]
    title = f"{unknown.symbol}, {unknown.meaning}" if unknown.meaning else unknown.symbol
    return axis_over(title, target.window(index), target.marginals[index].support)


@design
def _posterior_design() -> Any:
    x, y = enc.x("value"), enc.y("height")
    bins = enc.table("bins").mark_rect(clip=True)
    return alt.layer(
        bins.encode(x, y, enc.color(), enc.opacity(), x2="right:Q", y2=alt.datum(0)),
        *distribution_layers(),
        enc.points("points", x, y).encode(tooltip=enc.readout("series", value="{x_title}")),
    )


def draw_exact(picture: Picture, target: Target, name: str, x: Axis | None = None) -> Axis:
    """The exact posterior, ready for a method with this name to be drawn over it."""
    picture.design = _posterior_design()
    x = picture.set_axis("x", x or unknown_axis(target, target.focus))
    draw_distributions(picture, [Curve("Exact posterior", POSTERIOR, target.exact, labelled=False)])
    picture.series[name] = METHOD.color
    # The key goes in the corner that is farther from the posterior.
    left = x.place(target.exact.median()) > 0.55
    corner = {
        "value": one_row(x.at(np.where(left, 0.02, 0.98))),
        "height": one_row(picture.axes["y"].high),
        "align": one_row(np.where(left, "left", "right")[()]),
    }
    for text, style, lift in ("Exact posterior", POSTERIOR, -10), (name, METHOD, -28):
        picture.add("labels", color=style.color, text=text, lift=lift, **corner)
    return x


def _add_bars(picture: Picture, name: str, edges: Array, masses: Array) -> None:
    widths = np.diff(edges, axis=0)
    ends: dict[str, Any] = {"value": edges[:-1] + widths / 30, "right": edges[1:] - widths / 30}
    picture.add("bins", METHOD.faded(0.4), series=name, height=masses / widths, **ends)


def draw_plane(picture: Picture, target: Target) -> tuple[Axis, Axis]:
    """Two unknowns' exact posterior, as a cloud of draws to put a method over."""
    x, y = plain.lay_out(picture, unknown_axis(target, 0), unknown_axis(target, 1))
    first, second = target.draws(400)
    name = "Draws from the exact posterior"
    picture.add("background", POSTERIOR.thick(1.5).faded(0.45), series=name, x=first, y=second)
    picture.add("labels", POSTERIOR, text=[name], x=x.high, y=y.high, align="right", lift=-10)
    picture.series[name] = POSTERIOR.color
    return x, y


def draw_grid(picture: Picture, target: Target, grid: GridApproximation) -> None:
    """A bar for each point of the grid."""
    draw_exact(picture, target, "Grid")
    _add_bars(picture, "Grid", grid.edges[target.focus], grid.marginal)
    picture.add("points", METHOD.thick(2), series="Grid", value=grid.points[target.focus], height=0)


def draw_grid_plane(picture: Picture, target: Target, grid: GridApproximation) -> None:
    """Each cell of a grid for two unknowns, shaded by its probability."""
    draw_plane(picture, target)
    shade = grid.masses / grid.masses.max()
    # A browser is spared the faintest cells of a fine grid.
    i, k = np.nonzero((shade > 0.02) | (shade.size <= 400))
    (across, up), gap = grid.edges, np.diff(grid.edges[:, :2])[:, 0] / 30
    corners = {"x": across[i] + gap[0], "x2": across[i + 1], "y": up[k] + gap[1], "y2": up[k + 1]}
    picture.add("cells", METHOD, series="Grid", opacity=0.06 + 0.6 * shade[i, k], **corners)


def draw_falling(
    picture: Picture, titles: Sequence[str], x: Array, y: Array, now: tuple[float, float]
) -> None:
    """A curve on log scales, with a dot at a slider's value."""
    plain.lay_out(
        picture, Axis.covering(titles[0], x, log=True), Axis.covering(titles[1], y, log=True)
    )
    plain.add_line(picture, titles[1], METHOD, x, y)
    picture.add("points", METHOD.thick(4), series="Now", x=[now[0]], y=now[1])


def draw_normal(picture: Picture, target: Target, found: NormalApproximation) -> None:
    """The approximation on the raw scale, with any part that lies beyond a bound shaded."""
    wanted, name = unknown_axis(target, target.focus), "Normal approximation"
    own = found.scales[target.focus].back(found.normal.ppf(np.linspace(0.001, 0.999, 60)))
    width = wanted.high - wanted.low
    low, high = np.clip([np.min(own), np.max(own)], wanted.low - width / 2, wanted.high + width / 2)
    x = draw_exact(
        picture, target, name, Axis.covering(wanted.title, wanted.low, wanted.high, low, high)
    )
    first, last = target.exact.support
    values = np.concatenate([x.at(np.linspace(0, 1, 80)), own, [first, last]])
    values = np.unique(np.clip(values, x.low, x.high))
    picture.add("curves", PLUG_IN.thick(3), series=name, value=values, density=found.pdf(values))
    for piece, beyond in ("below", values[values <= first]), ("above", values[values >= last]):
        picture.add(
            "bands", METHOD.faded(0.35), piece=piece, value=beyond, density=found.pdf(beyond)
        )


def draw_normal_plane(picture: Picture, target: Target, found: NormalApproximation) -> None:
    """The outlines that hold 50% and 95% of the approximation."""
    draw_plane(picture, target)
    for level in 50, 95:
        plain.add_line(
            picture, f"{level}% of the approximation", METHOD, *found.contour(level / 100)
        )


@quiet
def draw_histogram(picture: Picture, target: Target, values: Array, name: str) -> None:
    """Draws of the unknown in focus, which run down the first axis, with any frames after it."""
    x = draw_exact(picture, target, name)
    edges = x.at(ahead(np.linspace(0, 1, BINS + 1), values[0])) + np.zeros(values.shape[1:])
    bins = np.floor(x.place(values) * BINS)
    _add_bars(picture, name, edges, np.array([np.mean(bins == i, axis=0) for i in range(BINS)]))


def draw_settling(picture: Picture, target: Target, means: Array, errors: Array, size: int) -> None:
    """The average of the draws so far, within two Monte Carlo errors."""
    exact, reach = float(target.exact.mean()), 1.2 * float(target.exact.std())
    plain.lay_out(
        picture,
        Axis("number of draws", 10, len(means), log=True),
        Axis.covering("average of the draws", exact - reach, exact + reach),
    )
    sizes = np.unique(np.append(np.geomspace(10, len(means), 120).round(), size)).astype(int)
    sizes = sizes[sizes <= size]
    mean, margin = means[sizes - 1], 2 * errors[sizes - 1]
    picture.add("bands", METHOD.faded(0.2), x=sizes, y=mean - margin, y2=mean + margin)
    level = plain.add_level(picture, "exact mean", TRUTH, exact)
    plain.add_line(picture, "Average", METHOD, sizes, mean)
    picture.add("points", METHOD.thick(3.5), series="Average", x=[size], y=mean[-1])
    plain.name_lines(picture, [level])


def draw_weights(
    picture: Picture, scenario: Scenario, posterior: Marginal, values: Array, weights: Array
) -> None:
    """A stem at each draw from the prior, whose height shows its weight."""
    j, prior = scenario.j, scenario.prior.belief.marginal(scenario.j)
    picture.design = _posterior_design()
    title, focus = scenario.words.axis(j), [scenario.posterior.marginal(j)]
    picture.set_axis(
        "x", parameter_axis(scenario.model, j, scenario.typical, focus, [prior], title)
    )
    draw_distributions(
        picture, [Curve("Prior", PRIOR, prior), Curve("Exact posterior", POSTERIOR, posterior)]
    )
    heights = picture.axes["y"].at(0.03 + 0.6 * weights / weights.max())
    picture.add("marks", METHOD.thick(1).faded(0.25), series="Draws", value=values, height=heights)
    picture.series["Draws"] = METHOD.color
