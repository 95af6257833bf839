"""Intervals from repeated experiments, and how a method does at each true value."""

from collections.abc import Sequence

import numpy as np

from bayesviz.analysis.coverage import Answers
from bayesviz.charts import plain
from bayesviz.charts.axis import Axis
from bayesviz.charts.naming import Label
from bayesviz.charts.picture import Picture
from bayesviz.charts.style import LIKELIHOOD, MARK, MUTED, PLUG_IN, POSTERIOR, TRUTH, Style
from bayesviz.stats.numerics import Array, quiet

BAYESIAN, FREQUENTIST = POSTERIOR.thick(2.5), Style(LIKELIHOOD.color, "5,3")
MISS = Style(PLUG_IN.color, width=2.2)


@quiet
def intervals_axis(title: str, both: Sequence[Answers], truth: float) -> Axis:
    """One axis for both piles. It leaves out the few most extreme ends."""
    lows, highs = (
        np.concatenate(ends) for ends in zip(*((a.low, a.high) for a in both), strict=True)
    )
    return Axis.covering(title, np.nanquantile(lows, 0.01), np.nanquantile(highs, 0.99), truth)


def draw_pile(
    picture: Picture, axis: Axis, answers: Answers, truth: float, name: str, style: Style
) -> None:
    """One interval a frame, from the bottom up. A miss is thicker, and has a dot."""
    picture.frames = count = len(answers.low)
    x, y = plain.lay_out(picture, axis, Axis("experiment", 0, count + 1, whole=True))
    rows, covers = np.arange(count), answers.cover(truth)
    low, high = np.clip([answers.low, answers.high], x.low, x.high)
    hit = Style(style.color, width=1.2, opacity=0.6)
    for series, look, chosen in (name, hit, covers), ("Misses", MISS, ~covers):
        at = rows[chosen]
        ends = {"x": low[at], "x2": high[at], "y": at + 1, "y2": at + 1}
        picture.add("segments", look, series=series, since=at, **ends)
        picture.series[series] = look.color
    missed = rows[~covers]
    middles = (low[missed] + high[missed]) / 2
    picture.add("points", MISS.thick(1.8), series="Misses", x=middles, y=missed + 1, since=missed)
    picture.add("lines", TRUTH, series="True value", x=truth, y=[y.low, y.high])
    picture.add("labels", MARK, text=["true value"], x=truth, y=y.high, lift=8)


def draw_by_truth(
    picture: Picture,
    axes: tuple[Axis, Axis],
    truths: Array,
    curves: dict[str, Array],
    truth: float,
    level: tuple[str, float] | None = None,
) -> None:
    """A Bayesian curve and a frequentist one, with the chosen true value and any level to meet."""
    _, y = plain.lay_out(picture, *axes)
    labels = []
    for (name, values), style, share in zip(
        curves.items(), (BAYESIAN, FREQUENTIST), (0.6, 0.2), strict=True
    ):
        plain.add_line(
            picture, name, style, truths, np.clip(values, 2 * y.low - y.high, 2 * y.high - y.low)
        )
        at = int(share * len(truths))
        labels.append(Label(name, truths[at], values[at], style))
    if level:
        labels.append(plain.add_level(picture, level[0], MARK.thick(1), level[1]))
    picture.add("lines", MUTED, series="True value", x=truth, y=[y.low, y.high])
    plain.name_lines(picture, labels, [(truths, values) for values in curves.values()])


def add_confidence_interval(picture: Picture, low: float, high: float) -> None:
    """A bar near the foot of a chart of densities."""
    x, height = picture.axes["x"], picture.axes["y"].at(0.07)
    name, ends = "confidence interval", np.clip([low, high], x.low, x.high)
    picture.add("curves", Style(LIKELIHOOD.color, width=5), series=name, value=ends, density=height)
    picture.add("labels", LIKELIHOOD, text=[name], value=ends.mean(), height=height, lift=13)
