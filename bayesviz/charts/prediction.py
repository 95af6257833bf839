"""Pictures of predictions."""

from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.evidence import telling_outcome
from bayesviz.analysis.prediction import (
    Predictions,
    placed,
    usual_horizon,
)
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.curves import Curve, distribution_layers, draw_distributions
from bayesviz.charts.extents import outcome_axis
from bayesviz.charts.frames import each, one_row
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import PLUG_IN, POSTERIOR, PRIOR
from bayesviz.stats.beliefs import Belief
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Numbers
from bayesviz.text.numbers import chance, exact, interval_text, percent, roughly
from bayesviz.text.story import Words, capital


@design
def _prediction_design(log: bool) -> Any:
    band = enc.table("interval").mark_rect(clip=True)
    ends = enc.readout("series", low="from", high="to")
    shaded = band.encode(enc.x("left"), enc.color(), enc.opacity(), x2="right:Q", tooltip=ends)
    return alt.layer(shaded, *distribution_layers(log=log))


def _name_on_flank(picture: Picture, name: str, distribution: Marginal) -> None:
    """The plug-in shares the predictive's peak, so the name goes on the side with more room."""
    x, y, (low, high) = picture.axes["x"], picture.axes["y"], distribution.extent(0.2)
    right = x.place(low) < 1 - x.place(high)
    at = np.clip(np.where(right, high, low), x.low, x.high)
    height = distribution.pmf(np.round(at)) if distribution.counts else distribution.pdf(at)
    picture.add(
        "labels",
        color=POSTERIOR.color,
        text=name,
        value=one_row(x.at(np.clip(x.place(at), 0.2, 0.8))),
        height=one_row(y.at(np.clip(y.place(height), 0.1, 0.8))),
        align=one_row(np.where(right, "left", "right")[()]),
        lift=14,
    )


def draw_prediction(
    picture: Picture, found: Predictions, words: Words, m: Numbers, k: int, log: bool = False
) -> None:
    """The posterior predictive, beside the plug-in with its interval shaded."""
    full, single = found.posterior, found.plug_in
    before = [Curve("Prior predictive", PRIOR, found.prior)] if found.prior else []
    plugged = [Curve("Plug-in", PLUG_IN, single.distribution)] if single else []
    axis = outcome_axis(
        each(lambda size: words.outcome_axis(size, k), m),
        [full, single.distribution] if single else [full],
        [found.prior] if found.prior else [],
        tail=1e-6 if log else 1e-3,
    )
    picture.design = _prediction_design(log)
    x = picture.set_axis("x", axis)
    after = Curve("Posterior predictive", POSTERIOR, full, filled=True, labelled=False)
    draw_distributions(picture, [*before, *plugged, after], log=log)
    _name_on_flank(picture, after.name, full)
    if single:
        (low, high), room = single.interval, 0.5 * full.counts
        name = each(lambda level: f"plug-in's {exact(100 * level)}% interval", single.level)
        ends = {"low": low, "high": high, "left": low - room, "right": high + room}
        picture.add(
            "interval", PLUG_IN.faded(0.1), series=name, **{n: one_row(v) for n, v in ends.items()}
        )
        middle = x.at(np.clip(x.place((low + high) / 2), 0.25, 0.75))
        top = picture.axes["y"].high
        picture.add(
            "labels",
            color=PLUG_IN.color,
            text=each("shaded: {}".format, name),
            value=one_row(middle),
            height=one_row(top),
            lift=8,
        )


COVERAGE = "Predictive probability of the plug-in's interval"


def place_text(words: Words, x: float | dict[str, float] | None) -> str:
    """Where a prediction is made, if that is at some x, or at values of some named columns."""

    def written(value: float) -> str:
        # A year takes no comma.
        return exact(value) if abs(value) >= 1e4 else exact(value).replace(",", "")

    if x is None:
        return ""
    if isinstance(x, dict):
        return " at " + " and ".join(f"{name} = {written(value)}" for name, value in x.items())
    return f" at {words.x} = {written(x)} {words.x_unit}".rstrip()


def draw_expected_data(picture: Picture, prior: Belief, j: int, words: Words) -> None:
    """What a prior expects to see, which the picture's description puts in words."""
    model = prior.model
    k = telling_outcome(model, model.nothing, j)
    m = usual_horizon(model) if model.outcomes[k].is_total else 10
    x = 0.0 if model.kind.place(model.nothing) else None
    distribution, where = placed(prior, x).forecast(m, k), place_text(words, x)
    picture.set_axis("x", outcome_axis(words.outcome_axis(m, k, more=False), [distribution]))
    draw_distributions(
        picture, [Curve("Prior predictive", PRIOR, distribution, filled=True, labelled=False)]
    )
    picture.description = (
        f"{capital(words.outcome(m, k, more=False))}{where}: the 90% prior predictive interval is "
        f"{interval_text(distribution, 0.9)}."
    )


@design
def _variance_design() -> Any:
    x, y = enc.x("start"), enc.y("bottom", named=True, grid=False)
    parts = enc.table("variance").mark_rect(clip=True)
    readout = enc.readout("series", variance="variance")
    return alt.layer(
        parts.encode(x, y, enc.color(), enc.opacity(), x2="end:Q", y2="top:Q", tooltip=readout),
        enc.texts("labels", x, y),
    )


def draw_variance_split(
    picture: Picture, noise: float, uncertainty: float, plug_in: float | None
) -> None:
    picture.design = _variance_design()
    rows = ((1.0, "predictive"), (0.0, "plug-in"))[: 1 + (plug_in is not None)]
    x = picture.set_axis("x", Axis.covering("variance", [0, noise + uncertainty, plug_in or 0]))
    picture.set_axis("y", Axis("", -0.5, 1.9, ticks=rows))
    parts = [
        ("Sampling noise", 1, 0.0, noise, PRIOR),
        ("Parameter uncertainty", 1, noise, uncertainty, POSTERIOR),
        ("Plug-in's sampling noise", 0, 0.0, plug_in, PRIOR),
    ]
    for name, row, start, size, style in parts:
        if size is not None:
            ends: dict[str, Any] = {
                "start": start,
                "end": start + size,
                "bottom": row - 0.35,
                "top": row + 0.35,
            }
            picture.add("variance", style.faded(0.75), series=name, variance=size, **ends)
    picture.add("labels", PRIOR, text="noise", start=x.low, bottom=1.62, align="left")
    if uncertainty:
        end = max(noise + uncertainty, x.at(0.6))
        picture.add("labels", POSTERIOR, text="uncertainty", start=end, bottom=1.62, align="right")


@design
def _coverage_design() -> Any:
    x, y = enc.x("horizon", log=True), enc.y("coverage", named=True)
    readout = enc.readout(horizon="{x_title}", coverage="coverage")
    return alt.layer(
        enc.lines("coverage", x, y),
        enc.points("coverage", x, y).encode(tooltip=readout),
        enc.texts("labels", x, y),
    )


def coverage_text(found: Predictions) -> Any:
    full, single = found.posterior, found.plug_in
    if single and full.error and full.batch.ndim:
        return each(lambda p: f"{roughly(100 * p, 100 * full.error)}%", found.coverage)
    if single and full.error:
        return each(chance, full, *single.interval)
    return each(lambda p: percent(p, approximate=full.approximate), found.coverage)


def draw_coverage(
    picture: Picture, found: dict[float, Predictions], level: float, units: str
) -> None:
    picture.design = _coverage_design()
    shares = {m: one.coverage for m, one in found.items()}
    points: dict[str, Any] = {
        "horizon": np.array(list(shares)),
        "coverage": np.array(list(shares.values())),
    }
    picture.set_axis("x", Axis(f"horizon, in {units}", 0.6, max(shares) / 0.6, log=True))
    ticks = ((0.0, "0%"), (level, percent(level)))
    picture.set_axis("y", Axis("predictive probability", 0, 1.15, ticks=ticks))
    picture.add("coverage", PLUG_IN, series="Coverage of the plug-in's interval", **points)
    picture.add("labels", PLUG_IN, text=list(map(coverage_text, found.values())), lift=14, **points)
