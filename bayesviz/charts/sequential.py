"""The posterior over time."""

from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.replay import Playback
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.fan import draw_closing_fan
from bayesviz.charts.frames import one_row
from bayesviz.charts.naming import Label, add_labels
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.replay import INTERVAL, draw_step, replay_axis
from bayesviz.charts.style import MARK, MUTED, POSTERIOR, TRUTH
from bayesviz.scenario import Scenario
from bayesviz.stats.dataset import LONG_SERIES
from bayesviz.stats.numerics import Flags, quiet

STEP_TITLE = "Each posterior is the next prior"
# How far along the series its labels travel with it, before they stay behind.
LABELS_STOP = 0.6
LONGEST_TITLE = 26
# The pictures of data that a belief is drawn over.
_STEPS = {"line": draw_closing_fan}


def draw_steps(picture: Picture, scenario: Scenario, playback: Playback) -> None:
    _STEPS.get(scenario.model.kind.picture, draw_step)(picture, scenario, playback)


@design
def _band_design(log: bool) -> Any:
    x, y = enc.x("size", log=log), enc.y("median")
    size = {"size": "{x_title}", "median": "median"}
    interval = enc.readout(**size, low=f"{INTERVAL} from", high="to")
    # Far beyond the plot, a browser can't draw a line.
    reach = "20 * span(y_domain)"
    ends = {
        f"{end}_edge": f"clamp(datum.{end}, y_domain[0] - {reach}, y_domain[1] + {reach})"
        for end in ("low", "high")
    }
    band, head = (
        enc.table(name).transform_calculate(**ends) for name in ("intervals", "head guides")
    )
    return alt.layer(
        band.mark_area(clip=True, opacity=0.2).encode(
            x, enc.y("low_edge"), enc.color(), y2="high_edge:Q"
        ),
        enc.lines("other orders", x, y).encode(tooltip=enc.readout("series", **size)),
        enc.table("truth guides").mark_rule(clip=True).encode(y, **enc.stroke()),
        enc.lines("intervals", x, y).encode(tooltip=interval),
        head.mark_rule(clip=True).encode(x, enc.y("low_edge"), y2="high_edge:Q", **enc.stroke()),
        enc.points("head guides", x, y),
        enc.texts("labels", x, y),
    )


@quiet
def draw_band(picture: Picture, scenario: Scenario, playback: Playback) -> None:
    """The interval and median so far, with the medians of other orders behind them."""
    replay, now = playback.replay, playback.now
    (low, high), median, size = replay.interval, replay.median, replay.running.weight
    log = bool(replay.running.count.max() > LONG_SERIES)
    picture.frames, picture.design = playback.frames, _band_design(log)
    title = f"{scenario.words.trial.many} so far"
    size = np.where(size > 0, size, np.nan if log else 0) + 0 * np.nan_to_num(median)
    first, last = np.fmin.reduce(size), np.where(size[-1] > 0, size[-1], 1)
    picture.set_axis("x", Axis(title, first, last, log, bool(last.min() > 3)).over(first, last))
    up = replay_axis(scenario, playback, zoom=10)
    # The chart beside this one has room for the whole name.
    is_long = len(up.title) > LONGEST_TITLE
    picture.set_axis("y", replace(up, title=scenario.parameter.symbol) if is_long else up)
    since = np.arange(len(size)) if playback.playing else None
    columns: dict[str, Any] = {"size": size, "low": low, "median": median, "high": high}
    line = POSTERIOR.thick(2.5)
    picture.series = {"Posterior": line.color}
    picture.add("intervals", line, since=since, series="Posterior", **columns)
    picture.add(
        "head guides", line, **{name: one_row(by_step[now]) for name, by_step in columns.items()}
    )
    for place, other in enumerate(playback.others, 2):
        style = MUTED.thick(1.3)
        picture.add(
            "other orders", style, since=since, series=f"Order {place}", size=size, median=other
        )

    stop = round(LABELS_STOP * (len(size) - 1))
    at: Any = np.minimum(np.arange(len(size)), stop) if playback.playing else stop
    labels = [
        Label(INTERVAL, size[at], high[at], line),
        Label("median", size[at // 2], median[at // 2], line),
    ]
    if playback.others:
        early = at // 4
        labels.append(Label("other orders", size[early], playback.others[0][early], MARK))
    if scenario.data.truth is not None:
        truth = scenario.data.truth[..., scenario.j][()]
        picture.add("truth guides", TRUTH, median=one_row(truth))
        labels.append(Label("true value", last, truth, MARK))
    add_labels(picture, labels, [(size, median)], fields=("size", "median"))
    picture.description = f"The median and {INTERVAL} at each step so far."


def runs_off(picture: Picture, playback: Playback) -> Flags:
    """Whether some interval is too wide for the chart."""
    low, high = (picture.axes["y"].place(end) for end in playback.replay.interval)
    return np.any((low < -0.02) | (high > 1.02), axis=0)
