"""Pictures of two groups, of the evidence that groups differ, and of what groups share."""

from functools import partial
from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis import NoAnswerError
from bayesviz.analysis.comparison import Contrast, Pair, Simulation
from bayesviz.analysis.pooling import Hierarchy
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.curves import Curve, distribution_layers, draw_distributions
from bayesviz.charts.extents import axis_over, parameter_axis, parameter_support
from bayesviz.charts.frames import Words, each, one_row
from bayesviz.charts.naming import Label, add_labels
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import MARK, MUTED, POSTERIOR, PRIOR, TRUTH, Style
from bayesviz.charts.update import interval_name
from bayesviz.scenario import Scenario
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array, Numbers, quiet
from bayesviz.text.numbers import chance, percent, told_apart

FIRST, SECOND = POSTERIOR, Style("#c05fc9", "9,4", "square", 3.5)
CONTRAST = Style("#3d9a50", width=3.5)
POSTERIORS, CONTRAST_TITLE = "Each group's posterior", "The two groups compared"
# No difference stays on the axis while it is within this many widths of the distribution.
NEAR = 2
BINS = 36
# Two names of this length fit beside their curves, and in an axis title.
LONGEST_NAME = 24


def short_names(pair: Pair) -> tuple[str, str]:
    a, b = told_apart(pair.names, LONGEST_NAME)
    return a, b


def draw_pair(picture: Picture, scenario: Scenario, pair: Pair) -> None:
    distributions, j = pair.marginals, scenario.j
    axis = parameter_axis(
        scenario.model, j, scenario.typical, distributions, title=scenario.words.axis(j)
    )
    picture.set_axis("x", axis)
    # A bracket would be taken for an aside, and left out of the curve's label.
    names = (name.replace(" (", "\xa0(") for name in short_names(pair))
    each = zip(names, (FIRST, SECOND), distributions, strict=True)
    draw_distributions(picture, [Curve(*curve, filled=True) for curve in each], rivals=True)


def contrast_title(pair: Pair, contrast: Contrast) -> str:
    a, b = short_names(pair)
    return f"{contrast.name.lower()}, {a} {contrast.sign} {b}"


def _contrast_axis(pair: Pair, contrast: Contrast, unit: str = "") -> Axis:
    distribution, (low, high) = pair.distribution(contrast), pair.bulk(contrast)
    null = np.where(abs(contrast.null - (low + high) / 2) < NEAR * (high - low), contrast.null, low)
    # A margin keeps a spike, or the line at no difference, off the plot's edge.
    ends = np.minimum(low, null - (high - low) / 20), np.maximum(high, null + (high - low) / 20)
    title = contrast_title(pair, contrast) + (f" ({unit})" if unit and not contrast.null else "")
    first, last = distribution.support
    return axis_over(title, ends, (first, last) if np.all(first < last) else (-np.inf, np.inf))


@design
def _contrast_design() -> Any:
    zone = enc.table("margin").mark_rect(clip=True)
    return alt.layer(
        zone.encode(enc.x("low"), enc.color(), enc.opacity(), x2="high:Q"), *distribution_layers()
    )


def draw_contrast(
    picture: Picture,
    scenario: Scenario,
    pair: Pair,
    contrast: Contrast,
    level: Numbers,
    margin: Numbers | None = None,
) -> None:
    distribution = pair.distribution(contrast)
    picture.design = _contrast_design()
    x = picture.set_axis("x", _contrast_axis(pair, contrast, scenario.words.unit_of(pair.j)))
    shaded: dict[str, Any] = {
        "shaded": [distribution.interval(level)],
        "shade_name": interval_name(level),
    }
    curve = Curve(contrast.name, CONTRAST, distribution, filled=True, labelled=False, **shaded)
    draw_distributions(picture, [curve], mark=(contrast.null, "equal"))
    if margin is not None:
        low, high = (one_row(np.clip(e, x.low, x.high)) for e in contrast.negligible(margin))
        picture.add("margin", PRIOR.faded(0.2), series="practically equivalent", low=low, high=high)
        picture.add("labels", text=["grey: practically equivalent"], value=x.high, lift=9,
                    height=picture.axes["y"].high, align="right", color=PRIOR.color)  # fmt: skip


@design
def _settling_design() -> Any:
    x, y = enc.x("draws", log=True), enc.y("chance")
    band = enc.table("band").mark_area(clip=True)
    readout = enc.readout("series", draws="draws", chance="{y_title}")
    return alt.layer(
        band.encode(x, enc.y("low"), enc.color(), enc.opacity(), y2="high:Q"),
        enc.lines("lines", x, y).encode(tooltip=readout),
        enc.texts("labels", x, y),
    )


def draw_settling(picture: Picture, run: Simulation, title: str) -> None:
    """The simulated chance, closing in on the exact one."""
    picture.design, picture.frames = _settling_design(), len(run.sizes)
    low, high = (np.clip(run.exact + sign * 2 * run.errors, 0, 1) for sign in (-1, 1))
    picture.set_axis("x", Axis("draws", run.sizes[0], run.sizes[-1], log=True))
    y = picture.set_axis("y", Axis.covering(title, low, high, run.shares, within=(0, 1)))
    band = "two standard errors"
    picture.add("band", PRIOR.faded(0.18), series=band, draws=run.sizes, low=low, high=high)
    picture.add("lines", TRUTH, series="Exact", draws=run.sizes[[0, -1]], chance=run.exact)
    since = np.arange(len(run.sizes))
    picture.add(
        "lines",
        CONTRAST.thick(2.5),
        series="Simulated",
        draws=run.sizes,
        chance=run.shares,
        since=since,
    )
    lift = 12 if y.place(run.exact) < 0.8 else -12
    picture.add(
        "labels",
        MARK,
        text=["exact"],
        draws=run.sizes[-1],
        chance=run.exact,
        align="right",
        lift=lift,
    )
    picture.series = {"Simulated": CONTRAST.color, "Exact": TRUTH.color}


@design
def _draws_design() -> Any:
    bins = enc.table("bins").mark_rect(clip=True)
    readout = enc.readout("series", low="from", high="to", density="density")
    shown = bins.encode(enc.x("low"), enc.y("density"), enc.color(), enc.opacity(), x2="high:Q")
    return alt.layer(shown.encode(y2=alt.datum(0), tooltip=readout), *distribution_layers())


@quiet
def draw_draws(picture: Picture, pair: Pair, contrast: Contrast, run: Simulation) -> None:
    """A histogram of the draws so far, under the exact distribution."""
    distribution = pair.distribution(contrast)
    picture.design, picture.frames = _draws_design(), len(run.sizes)
    x = picture.set_axis("x", _contrast_axis(pair, contrast))
    draw_distributions(
        picture, [Curve("Exact", MARK.thick(2), distribution)], mark=(contrast.null, "equal")
    )
    # A spike has no density to compare a bar with.
    values = np.where(
        np.isin(run.contrasts.round(12), distribution.atoms()[0].round(12)), np.nan, run.contrasts
    )
    edges = np.linspace(x.low, x.high, BINS + 1)
    counts = np.transpose([np.histogram(values[: int(size)], edges)[0] for size in run.sizes])
    density = counts / run.sizes / (edges[1] - edges[0])
    picture.add(
        "bins",
        CONTRAST.faded(0.45),
        series="Draws",
        low=edges[:-1],
        high=edges[1:],
        density=density,
    )
    picture.series = {"Draws": CONTRAST.color} | picture.series


@design
def _verdict_design() -> Any:
    x, y = enc.x("strength", log=True), enc.y("chance")
    readout = enc.readout("series", strength="{x_title}", chance="{y_title}")
    return alt.layer(
        enc.lines("guides", x, y),
        enc.lines("verdicts", x, y).encode(tooltip=readout),
        enc.points("yours", x, y).encode(tooltip=readout),
        enc.texts("labels", x, y),
    )


def draw_verdicts(
    picture: Picture,
    unit: str,
    strengths: Array,
    chances: Array,
    yours: tuple[float, float],
    before: float,
) -> None:
    """The probability that the groups differ, had the prior been weaker or stronger."""
    picture.design = _verdict_design()
    x = picture.set_axis("x", Axis.covering(f"prior sample size, in {unit}", strengths, log=True))
    picture.set_axis("y", Axis("probability that they differ", 0, 1))
    picture.add("guides", MUTED, series="before", strength=[x.low, x.high], chance=before)
    picture.add(
        "verdicts", CONTRAST, series="Other prior sample sizes", strength=strengths, chance=chances
    )
    picture.add(
        "yours", CONTRAST.thick(4.5), series="This prior", strength=[yours[0]], chance=yours[1]
    )
    labels = [
        Label("this prior", *yours, CONTRAST, lift=6),
        Label("before the data", x.low, before, MARK),
    ]
    add_labels(picture, labels, [(strengths, chances)], fields=("strength", "chance"))
    picture.series = {"Other prior sample sizes": CONTRAST.color}


@design
def _map_design() -> Any:
    cells = enc.table("cells").mark_rect(clip=True)
    readout = enc.readout(mean="{x_title}", spread="{y_title}", density="density ÷ highest density")
    x, y = enc.x("left"), enc.y("height", grid=False)
    placed = cells.encode(x, y, enc.color(), enc.opacity(), x2="right:Q", y2="top:Q")
    return alt.layer(placed.encode(tooltip=readout))


@quiet
def draw_shared_prior(picture: Picture, scenario: Scenario, hierarchy: Hierarchy) -> None:
    """The posterior density of the shared prior's mean and spread."""
    picture.design, symbol = _map_design(), hierarchy.hyperprior.spread_title
    low, lower, higher, high = hierarchy.mean_quantile(np.array([0.005, 0.25, 0.75, 0.995]))
    reach = 3 * (higher - lower)
    ends = max(low, lower - reach), min(high, higher + reach)
    x = picture.set_axis(
        "x", axis_over("the shared prior's mean", ends, parameter_support(scenario.model, 0))
    )
    bottom, middle, top = hierarchy.spread_quantile(np.array([0.001, 0.5, 0.99]))
    allowed = 0, hierarchy.hyperprior.widest
    y = picture.set_axis(
        "y", axis_over(f"spread, {symbol}", (bottom, min(top, 5 * middle)), allowed)
    )
    across, up = x.at(np.linspace(0, 1, 41)), y.at(np.linspace(0, 1, 29))
    (left, floor), (right, ceiling) = (
        np.meshgrid(across[:-1], up[:-1]),
        np.meshgrid(across[1:], up[1:]),
    )
    means, spreads = (left + right) / 2, (floor + ceiling) / 2
    density = hierarchy.density(means, spreads)
    if not np.any(seen := density > 0.004):
        raise NoAnswerError("The shared prior's posterior is too sharp to draw.")
    cells = {"mean": means, "spread": spreads, "density": density, "opacity": density**0.7}
    cells |= {"left": left, "right": right, "height": floor, "top": ceiling}
    picture.add("cells", POSTERIOR, series="Posterior", **{k: v[seen] for k, v in cells.items()})
    picture.series = {"Posterior": POSTERIOR.color}


def chance_words(distribution: Marginal, low: Numbers, high: Numbers) -> Words:
    """The probability of a range, for each frame."""
    if not np.ndim(distribution.batch + low):
        return chance(distribution, float(low), float(high))
    if distribution.error or len(distribution.atoms()[0]):
        return each(partial(chance, distribution), low, high)
    return each(
        lambda p, width: percent(p, approximate=True) if width else "0%",
        distribution.between(low, high),
        np.subtract(high, low),
    )
