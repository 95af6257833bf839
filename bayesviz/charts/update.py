"""Pictures of one update."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.updating import Cloud, WeightedAverage
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.curves import Curve, belief_curve, draw_distributions, prior_curves
from bayesviz.charts.extents import Range, is_wide, parameter_axis, span
from bayesviz.charts.frames import Words, each
from bayesviz.charts.naming import Label, add_labels
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import LIKELIHOOD, MARK, MUTED, POSTERIOR, PRIOR, SOLID, Style
from bayesviz.scenario import Scenario
from bayesviz.stats.beliefs import Conjugate
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Numbers, quiet
from bayesviz.text.numbers import exact, number, percent

TITLE = "Prior, likelihood and posterior"
# With no more data than this, a likelihood has far tails, which mustn't squeeze the posterior.
FEW_DATA = 8
# How many of the posterior's widths the axis then reaches out to show the likelihood's middle.
REACH = 10


def _likelihood_ends(
    likelihood: Marginal, weight: Numbers, focus: Sequence[Marginal]
) -> list[Numbers]:
    low, high = span(focus)
    near = (
        np.clip(end, low - REACH * (high - low), high + REACH * (high - low))
        for end in likelihood.bulk(0.08)
    )
    enough = (weight > FEW_DATA) | np.logical_not(is_wide(focus, low, high))
    return [np.where(enough, far, end) for far, end in zip(likelihood.bulk(), near, strict=True)]


def draw_update(
    picture: Picture,
    scenario: Scenario,
    shaded: Sequence[Range] = (),
    shade_name: Words = "",
    zoomed: bool = False,
) -> None:
    model, data, j = scenario.model, scenario.data, scenario.j
    prior, posterior = scenario.prior.belief, scenario.posterior
    curves = prior_curves(prior, j, "Prior", PRIOR, lift=9)
    focus = [posterior.marginal(j)] if np.all(posterior.proper) else []
    context = [curve.distribution for curve in curves if curve.distribution and not zoomed]
    also = []
    if not data.empty and model.has_profile(data.summary, j):
        likelihood, profile = data.likelihood(j), "profile, " if model.unknowns > 1 else ""
        curves.append(Curve(f"Likelihood ({profile}rescaled)", LIKELIHOOD, kernel=likelihood))
        if np.all(likelihood.proper) and not (zoomed and focus):
            also = _likelihood_ends(likelihood, data.summary.weight, focus)
    shading: dict[str, Any] = {"filled": True, "shaded": shaded, "shade_name": shade_name}
    curves.append(belief_curve(posterior, j, "Posterior", POSTERIOR, **shading))
    title = scenario.words.axis(j)
    picture.set_axis("x", parameter_axis(model, j, scenario.typical, focus, context, title, also))
    draw_distributions(
        picture, curves, mark=None if data.truth is None else (data.truth[..., j], "true value")
    )


@quiet
def add_prior_handle(picture: Picture, scenario: Scenario) -> None:
    """Say where on the prior's curve its knob goes, if it has a mean and a strength to drag."""
    prior, x = scenario.prior.belief, picture.axes["x"]
    if isinstance(prior, Conjugate) and np.all(prior.proper):
        distribution = prior.marginal(scenario.j)
        mean = np.where(abs(x.place(distribution.mean()) - 0.5) < 0.5, distribution.mean(), np.nan)[
            ()
        ]
        height = np.minimum(distribution.pdf(np.nan_to_num(mean)), picture.axes["y"].high)
        picture.params["handle"] = each(lambda *at: None if np.isnan(at[0]) else at, mean, height)


def interval_name(level: Numbers) -> Words:
    return each(lambda p: f"{exact(100 * p)}% credible interval", level)


@design
def see_saw_design() -> Any:
    x, y = enc.x("value"), enc.y("height", hidden=True)
    weights = enc.readout("series", value="{x_title}", weight="weight")
    return alt.layer(
        enc.lines("guides", x, y),
        enc.points("weights", x, y).encode(tooltip=weights),
        enc.texts("labels", x, y),
    )


def draw_weighted_average(picture: Picture, average: WeightedAverage, title: str) -> None:
    """A see-saw: the posterior mean is where the two weights balance."""
    picture.design = see_saw_design()
    ends, weight = np.array([average.prior_mean, average.data_estimate]), average.prior_weight
    gap, mean = np.ptp(ends), average.posterior_mean
    picture.set_axis("x", Axis.covering(title, [ends.min() - gap / 2, ends.max() + gap / 2]))
    picture.set_axis("y", Axis("", 0, 1))
    picture.add("guides", MARK.thick(3), series="beam", value=ends, height=0.45)
    sides = zip(ends, (weight, 1 - weight), ("Prior", "Data"), (PRIOR, LIKELIHOOD), strict=True)
    for x, share, name, style in sides:
        disc = Style(style.color, width=2 + 9 * np.sqrt(share))
        picture.add("weights", disc, series=name, value=x, height=0.45, weight=share)
        picture.add("labels", style, text=f"{name}: weight {percent(share)}", value=x,
                    height=0.93 if style is PRIOR else 0.74)  # fmt: skip
        picture.series[name] = style.color
    pivot = Style(POSTERIOR.color, symbol="triangle-up", width=5)
    picture.add("weights", pivot, series="Posterior mean", value=mean, height=0.35)
    picture.add(
        "labels", pivot, text=f"Posterior mean {number(mean, gap)}", value=mean, height=0.12
    )
    picture.series["Posterior mean"] = POSTERIOR.color


@design
def plane_design(simplex: bool) -> Any:
    x, y = enc.x("first", hidden=simplex), enc.y("second", hidden=simplex)
    place = {} if simplex else {"first": "{x_title}", "second": "{y_title}"}
    return alt.layer(
        enc.points("draws", x, y).encode(tooltip=enc.readout("series", **place)),
        enc.lines("regions", x, y).encode(tooltip=enc.readout("series", **place)),
        enc.lines("guides", x, y),
        enc.texts("labels", x, y),
    )


@quiet
def draw_plane(picture: Picture, cloud: Cloud, level: float) -> int:
    """Draws from the prior and the posterior, two parameters at a time. Some may lie outside."""
    plane, labels = cloud.plane, []
    picture.design = plane_design(bool(plane.corners))
    if plane.corners:
        top = np.sqrt(0.75)
        x, y = (
            picture.set_axis("x", Axis("", -0.25, 1.25)),
            picture.set_axis("y", Axis("", -0.12, top + 0.1)),
        )
        picture.add(
            "guides", MUTED.thick(1.5), series="edge", first=[0, 1, 0.5, 0], second=[0, 0, top, 0]
        )
        picture.add("labels", MARK, text=list(plane.corners), first=[0, 1, 0.5], second=[0, 0, top],
                    lift=[-14, -14, 14])  # fmt: skip
    else:
        x = picture.set_axis("x", _plane_axis(cloud, 0, plane.x_title))
        y = picture.set_axis("y", _plane_axis(cloud, 1, plane.y_title))
    clouds = (
        ("Prior draws", cloud.before, PRIOR),
        ("Data", cloud.rows, LIKELIHOOD),
        ("Posterior draws", cloud.after, POSTERIOR),
    )
    for name, (first, second), style in clouds:
        seen = (abs(x.place(first) - 0.5) <= 0.5) & (abs(y.place(second) - 0.5) <= 0.5)
        picture.add(
            "draws",
            style.thick(1.6).faded(0.5),
            series=name,
            first=first[seen],
            second=second[seen],
        )
        if style is PRIOR:
            outside = int(np.count_nonzero(~seen))
        if seen.any():
            picture.series[name] = style.color
            at = np.median(first[seen]), np.quantile(second[seen], 0.97)
            labels.append(Label(name, *at, style))
    for (name, (first, second)), dash in zip(cloud.regions.items(), (SOLID, "6,4"), strict=False):
        style, text = Style(POSTERIOR.color, dash, width=2), f"{percent(level)} for the {name}"
        picture.add("regions", style, series=text, first=first, second=second)
        lowest = np.argmin(second)
        labels.append(Label(text, first[lowest], y.at(y.place(second[lowest]) - 0.07), style))
    add_labels(picture, labels[::-1], fields=("first", "second"))
    return outside


def _plane_axis(cloud: Cloud, axis: int, title: str) -> Axis:
    low, high = np.nanquantile(cloud.after[axis], [0.02, 0.98], method="nearest")
    reach = 3 * (high - low) or np.inf
    wider = np.nanquantile(np.append(cloud.before[axis], low), [0.02, 0.98], method="nearest")
    outlines = (outline[axis] for outline in cloud.regions.values())
    near = np.clip(wider, low - reach, high + reach)
    return Axis.covering(title, [low, high], near, cloud.rows[axis], *outlines)
