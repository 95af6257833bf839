"""The belief at one step of a series: the last posterior, what was seen, and the new one."""

from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.replay import LEVEL, Playback
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.curves import Curve, distribution_layers, draw_distributions
from bayesviz.charts.extents import axis_over, parameter_support, window
from bayesviz.charts.frames import Frames, Words, each, one_row, quantile_words
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import LIKELIHOOD, POSTERIOR, PRIOR, Style
from bayesviz.scenario import Scenario
from bayesviz.stats.core.summary import Summary, stacked
from bayesviz.stats.numerics import Numbers, quiet, remembered
from bayesviz.text.numbers import bracketed, roughly

# The opacities of older posteriors, as they fade.
TRAIL = (0.4, 0.28, 0.18, 0.1)
INTERVAL = f"{LEVEL:.0%} credible interval"


def summary_frames(summaries: list[Summary]) -> Frames | Summary:
    return Frames(summaries) if len(summaries) > 1 else summaries[0]


def news_words(scenario: Scenario, playback: Playback) -> Words:
    """What each frame's step saw, as in "Saw a head"."""
    kind, words = scenario.model.kind, scenario.words

    def saw(news: Summary) -> str:
        if not news.weight:
            return ""
        if news.weight == 1 and news.total.size > 1:
            return f"Saw {kind.describe_row(news.total, 1)}"
        if news.weight == 1 and kind.choices:
            return f"Saw {words.choices[int(news.sum)]}"
        text = words.data(news)
        return f"Saw {text.replace(words.size(1), words.trial.a) if news.weight == 1 else text}"

    return each(saw, summary_frames(playback.news))


@remembered
def belief_words(playback: Playback) -> tuple[Words, Words]:
    """Each frame's median and interval, down to the digits that hold."""
    distribution, replay = playback.posterior, playback.replay
    low, median, high = (
        x[playback.now] for x in (replay.interval[0], replay.median, replay.interval[1])
    )

    def point(x: Numbers, p: float) -> Words:
        if not distribution.error:
            return quantile_words(distribution, x, (high - low) / 4)
        shift = min(2 * distribution.error * np.sqrt(p * (1 - p)), 0.8 * min(p, 1 - p))
        return each(roughly, x, (distribution.ppf(p + shift) - distribution.ppf(p - shift)) / 2)

    ends = point(low, (1 - LEVEL) / 2), point(high, (1 + LEVEL) / 2)
    return point(median, 0.5), each(bracketed, *ends)


@quiet
def replay_axis(scenario: Scenario, playback: Playback, zoom: float, margin: float = 0) -> Axis:
    """Room for every step, unless the last would then fill less than a `zoom`th of it.

    Each interval gets a `margin` on either side, as a share of its width.
    """
    model, j, typical = scenario.model, scenario.j, scenario.typical
    field, final = model.point_field(typical, j), playback.final
    low, high = window([final], [], (0, 3 * typical[j]) if field.log else field.typical)
    reach = (high - low) * (zoom - 1) / 2
    lows, highs = playback.replay.interval
    spare = margin * (highs - lows)
    low = np.fmin(low, np.maximum(np.fmin.reduce(lows - spare), low - reach))
    high = np.fmax(high, np.minimum(np.fmax.reduce(highs + spare), high + reach))
    if j >= model.unknowns and np.all(final.support[0] >= 0):
        # The model gives a derived quantity no range, so take that of its posterior.
        low = np.maximum(low, 0)
    truth = scenario.data.truth
    for marked in (*final.atoms()[0], *([] if truth is None else [truth[..., j]])):
        low, high = np.minimum(low, marked), np.maximum(high, marked)
    return axis_over(scenario.words.axis(j), (low, high), parameter_support(model, j))


def step_layers() -> list[alt.Chart]:
    x, y = enc.x("value"), enc.y("height")
    trail = enc.lines("trail guides", x, y)
    alone = enc.readout("series", estimate="estimate from these data alone")
    return [
        trail.transform_calculate(height="min(datum.density, 20 * y_domain[1])"),
        *distribution_layers(),
        enc.points("news", x, y).encode(tooltip=alone),
    ]


@design
def _step_design() -> Any:
    return alt.layer(*step_layers())


def draw_step(picture: Picture, scenario: Scenario, playback: Playback) -> None:
    """Each frame's posterior, which stays on as the next frame's prior and then fades."""
    replay, now, before = playback.replay, playback.now, playback.before
    picture.frames = playback.frames
    picture.design = _step_design()
    picture.set_axis("x", replay_axis(scenario, playback, zoom=8, margin=0.25))
    picture.series = {"Prior": PRIOR.color, "New data": LIKELIHOOD.color}
    low, high = (end[now] for end in replay.interval)
    curves = [
        Curve("Prior", PRIOR, replay.at(before)),
        Curve(
            "Posterior",
            POSTERIOR,
            playback.posterior,
            shaded=[(low, high)],
            shade_name=f"{LEVEL:.0%} credible interval",
        ),
    ]
    truth = scenario.data.truth
    mark = None if truth is None else (truth[..., scenario.j][()], "true value")
    draw_distributions(picture, curves, mark=mark)
    count = replay.running.count + np.where(replay.proper, 0, np.nan)
    _count_observations(picture, PRIOR, count[before])
    # Before any data, the one belief there is is the prior.
    _count_observations(picture, POSTERIOR, np.where(count[now] > 0, count[now], np.nan)[()])
    if playback.playing:
        _draw_trail(picture)
    _draw_news(picture, scenario, playback)
    text = f"The distribution at one step, with median {{}} and {INTERVAL} {{}}.".format
    has_distribution = replay.proper[now]
    picture.description = each(
        lambda known, *numbers: text(*numbers) if known else "The posterior is still improper.",
        has_distribution,
        *belief_words(playback),
    )


def _count_observations(picture: Picture, style: Style, count: Numbers) -> None:
    """Say how many observations a belief has seen. Where that is nan, it isn't drawn."""
    for table in picture.tables.values():
        for place, rows in enumerate(table):
            if rows.columns.get("color") == style.color:
                columns = rows.columns | {"observations": one_row(count)}
                table[place] = replace(rows, columns=columns)


def _draw_trail(picture: Picture) -> None:
    for rows in picture.tables.get("curves", []):
        for lag, opacity in enumerate(TRAIL if rows.columns["series"] == "Prior" else (), 1):
            look = Style(PRIOR.color, width=1.2, opacity=opacity)
            points = {name: rows.columns[name] for name in ("value", "density", "observations")}
            picture.add("trail guides", look, lag=lag, series=f"{lag} before", **points)


@quiet
def _draw_news(picture: Picture, scenario: Scenario, playback: Playback) -> None:
    """What is new is marked where it alone would put the parameter."""
    model, j, (x, y) = scenario.model, scenario.j, (picture.axes[name] for name in "xy")
    news = stacked(playback.news) if len(playback.news) > 1 else playback.news[0]
    text = news_words(scenario, playback)
    # Above the plot, where no curve's label can be.
    corner = {"value": one_row(x.at(0.01)), "height": one_row(y.high)}
    picture.add("labels", text=text, color=LIKELIHOOD.color, align="left", lift=10, **corner)
    if not model.conjugate:
        # Each estimate would need a search of its own.
        return
    # One value says nothing about a variance beside an unknown mean.
    least = 1 if len(model.parameters) == 1 or model.outcomes[model.outcome_for(j)].is_total else 2
    estimate = np.where(news.count >= least, model.best_fit(news)[..., j], np.nan)[()]
    place = np.clip(estimate, x.at(0.015), x.at(0.985))
    # One that falls beyond the axis points that way.
    way = np.select([estimate < x.low, estimate > x.high], ["left", "right"], "up")
    picture.add(
        "news",
        LIKELIHOOD.thick(4.5),
        series=text,
        estimate=one_row(estimate),
        value=one_row(place),
        height=one_row(y.at(0.03)),
        symbol=one_row(np.char.add("triangle-", way)),
    )
