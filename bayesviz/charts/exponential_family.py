"""The walk of (ν, χ), and sampling distributions that average into a predictive."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.exponential_family import Compounding, Walk
from bayesviz.analysis.replay import Playback
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.curves import Curve, draw_distributions
from bayesviz.charts.extents import parameter_axis
from bayesviz.charts.frames import one_row
from bayesviz.charts.naming import Label, add_labels
from bayesviz.charts.outlines import density_outline
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import LIKELIHOOD, LOOKS, MARK, PLUG_IN, POSTERIOR, PRIOR
from bayesviz.scenario import Scenario
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array

TRAIL = 4
MOST_BARS = 48
FIELDS = ("nu", "chi")


@design
def walk_design() -> Any:
    x, y = enc.x("nu"), enc.y("chi")
    read = enc.readout("series", nu="{x_title}", chi="{y_title}")
    return alt.layer(
        enc.lines("walks", x, y).encode(tooltip=read),
        enc.lines("guides", x, y),
        enc.points("beliefs", x, y).encode(tooltip=read),
        enc.texts("labels", x, y),
    )


def _begin_walks(picture: Picture, walks: Sequence[Walk], units: str) -> None:
    def padded(title: str, values: Array) -> Axis:
        margin = np.ptp(values) / 20
        floor = 0 if values.min() >= 0 else -np.inf
        return Axis.covering(title, values - margin, values + 2 * margin, within=(floor, np.inf))

    picture.design, first = walk_design(), walks[0]
    nu, chi = np.concatenate([w.nu for w in walks]), np.concatenate([w.chi for w in walks])
    picture.set_axis("x", padded(f"{first.nu_name}, which adds up {units}", nu))
    picture.set_axis("y", padded(f"{first.chi_name}, which adds up T(y)", chi))
    picture.add("beliefs", PRIOR.thick(4), series="Prior", nu=first.nu[:1], chi=first.chi[:1])
    picture.series["Prior"] = PRIOR.color


def draw_walk(picture: Picture, walk: Walk, units: str) -> None:
    """Each step goes right by its size, then up by its statistic."""
    nu, chi, frames = walk.nu, walk.chi, np.arange(len(walk.nu))
    picture.frames = len(frames)
    _begin_walks(picture, [walk], units)
    picture.series |= {"Step": LIKELIHOOD.color, "Posterior": POSTERIOR.color}
    picture.add("walks", POSTERIOR.thick(2), since=frames, series="Walk", nu=nu, chi=chi)
    before = np.maximum(frames - 1, 0)
    corner: dict[str, Any] = {
        "nu": np.stack([nu[before], nu, nu]),
        "chi": np.stack([chi[before], chi[before], chi]),
    }
    picture.add("guides", LIKELIHOOD.thick(3), series="Step", **corner)
    moved = np.where(frames > 0, nu, np.nan)
    picture.add("beliefs", POSTERIOR.thick(4), series="Posterior", nu=one_row(moved),
                chi=one_row(chi))  # fmt: skip
    labels = [Label("Prior", nu[0], chi[0], PRIOR), Label("Posterior", moved, chi, POSTERIOR)]
    add_labels(picture, labels, [(nu, chi)], fields=FIELDS)


def draw_beliefs(picture: Picture, scenario: Scenario, curves: Sequence[Curve]) -> None:
    """Distributions of the parameter, on an axis that suits the last."""
    *others, last = (curve.distribution for curve in curves if curve.distribution is not None)
    model, j = scenario.model, scenario.j
    title = scenario.words.axis(j)
    picture.set_axis("x", parameter_axis(model, j, scenario.typical, [last], others, title))
    draw_distributions(picture, curves)


def draw_belief_steps(picture: Picture, scenario: Scenario, playback: Playback) -> None:
    """The prior, and the belief that each point of the walk stands for."""
    picture.frames, model, j = playback.frames, scenario.model, scenario.j
    start, title = scenario.conjugate_like.marginal(j), scenario.words.axis(j)
    picture.set_axis(
        "x", parameter_axis(model, j, scenario.typical, [playback.final], [start], title)
    )
    now = Curve("Posterior", POSTERIOR, playback.posterior, filled=True)
    draw_distributions(picture, [Curve("Prior", PRIOR, start), now])


def draw_routes(picture: Picture, walks: Mapping[str, Walk], units: str) -> None:
    """Several data sets' walks, from one prior to one posterior."""
    _begin_walks(picture, list(walks.values()), units)
    labels = []
    for place, ((name, walk), style) in enumerate(zip(walks.items(), LOOKS, strict=False), 1):
        picture.series[name] = style.color
        picture.add("walks", style.thick(2.2), series=name, nu=walk.nu, chi=walk.chi)
        nu = walk.nu[0] + np.ptp(walk.nu) * place / (len(walks) + 1)
        labels.append(Label(name, nu, np.interp(nu, walk.nu, walk.chi), style))
    picture.add("beliefs", POSTERIOR.thick(4), series="Posterior", nu=walk.nu[-1:],
                chi=walk.chi[-1:])  # fmt: skip
    for name, style, i in ("Prior", PRIOR, 0), ("Posterior", POSTERIOR, -1):
        labels.append(Label(name, walk.nu[i], walk.chi[i], style))
    add_labels(picture, labels, [(w.nu, w.chi) for w in walks.values()], fields=FIELDS)


def places(distribution: Marginal, axis: Axis) -> Array:
    """Where to read a predictive: every count in view or an even spread, or a fine grid."""
    if not distribution.counts:
        outline = density_outline(distribution, axis, 24)
        return outline.x[(outline.y > 0) & (outline.y < np.inf)]
    low, high = np.clip([axis.low, axis.high], *distribution.support)
    low, high = np.ceil(low), max(np.floor(high), np.ceil(low))
    return np.arange(low, high + 1, max(np.ceil((high - low) / MOST_BARS), 1))


@design
def compounding_design() -> Any:
    x, y = enc.x("value"), enc.y("height")
    read = enc.readout("series", value="{x_title}", height="{y_title}")

    def bars(table: str, **look: Any) -> alt.Chart:
        sides = {"left": "datum.value + datum.from", "right": "datum.value + datum.to"}
        marks = enc.table(table).transform_calculate(**sides).mark_rect(clip=True, **look)
        return marks.encode(
            enc.x("left"), y, enc.color(), enc.opacity(), alt.Y2Datum(0), x2="right:Q", tooltip=read
        )

    return alt.layer(
        bars("bars"),
        bars("outlines", filled=False, strokeWidth=1.5),
        enc.lines("guides", x, y),
        enc.lines("curves", x, y).encode(tooltip=read),
        enc.texts("labels", x, y),
    )


def draw_compounding(picture: Picture, parts: Compounding, counts: bool) -> None:
    picture.design, picture.frames = compounding_design(), len(parts.draws)
    x, peak = parts.x, max(parts.exact.max(), parts.average[:, -1].max())
    top = np.clip(np.median(parts.latest.max(axis=0)) * 1.35, 1.2 * peak, 4 * peak)
    wanted = Axis.between("probability" if counts else "density", 0, top or 1, within=(0, np.inf))
    y = picture.set_axis("y", wanted)
    latest, average = (np.minimum(h, 20 * y.high) for h in (parts.latest, parts.average))
    distributions = (
        ("This draw's distribution", PLUG_IN.thick(2), latest),
        ("Average so far", POSTERIOR, average),
        ("Exact predictive", MARK.thick(2), parts.exact),
    )
    pitch = x[1] - x[0] if len(x) > 1 else 1
    for name, style, heights in distributions:
        picture.series[name] = style.color
        columns: dict[str, Any] = {"series": name, "value": x, "height": heights}
        if not counts:
            picture.add("curves", style, **columns)
        elif heights is latest:
            picture.add("bars", style.faded(0.7), **columns, **_span(0.17, 0.42, pitch))
        elif heights is average:
            picture.add("bars", style.faded(0.6), **columns, **_span(-0.42, 0.13, pitch))
        else:
            picture.add("outlines", style, **columns, **_span(-0.42, 0.13, pitch))
    for lag in range(1, TRAIL + 1) if not counts else ():
        picture.add("guides", PLUG_IN.thick(1).faded(0.3), lag=lag, series=f"{lag} draws ago",
                    value=x, height=latest)  # fmt: skip
    labels = [
        Label(name, x[h.argmax(axis=0)], h.max(axis=0), style) for name, style, h in distributions
    ]
    add_labels(picture, labels[::-1], [(x, parts.exact)])


def _span(start: float, end: float, pitch: float) -> dict[str, Any]:
    return {"from": start * pitch, "to": end * pitch}
