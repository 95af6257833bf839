"""The posterior over time, as frames for the player."""

from dataclasses import dataclass, replace

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.charts.figure import FOREVER, Figure, Shape, When
from bayesviz.charts.laws import SPIKE
from bayesviz.charts.ranges import axis_over, parameter_support, window
from bayesviz.charts.style import LIKELIHOOD, MUTED, POSTERIOR, PRIOR, TRUTH
from bayesviz.charts.traces import NEAR_ENDS
from bayesviz.dataset import LONG_SERIES, Dataset
from bayesviz.lessons.sequence import Series, step_texts
from bayesviz.marginals import Marginal
from bayesviz.numerics import Floats, ahead, quiet, remembered

PLAYER = "series"
TRAIL = 6


@dataclass(frozen=True)
class Frames:
    x: Floats
    y: Floats
    top: float


@quiet
def _frames(series: Series, axis: Axis) -> Frames:
    law = series.law
    # A law with a pole has its own points piled there, and needs others across the plot.
    has_pole = np.isinf(law.pdf(ahead([axis.low, axis.high], law.batch))).any()
    shares = np.append(np.linspace(0, 1, 41), NEAR_ENDS) if has_pole else np.linspace(0, 1, 9)
    even = ahead(axis.at(shares), law.batch) + law.batch
    x = np.sort(np.clip(np.concatenate([law.outline(42), even]), axis.low, axis.high), axis=0)
    y = law.pdf(x)
    # The last stretch before a pole doesn't set the height.
    share = axis.place(x)
    pole_low, pole_high = y[0] == np.inf, y[-1] == np.inf
    away = np.isfinite(y) & ~(pole_low & (share < 0.012)) & ~(pole_high & (share > 0.988))
    return Frames(x, y, y[away].max(initial=0))


def parameter_range(
    series: Series, final: Marginal, data: Dataset, j: int, typical: Floats, zoom: float = 8
) -> Axis:
    """Room for every step, unless the last would then fill less than a `zoom`th of it."""
    model = data.model
    field = model.point_field(typical, j)
    ends = window(
        [final], [series.law], (0, 3 * typical[j]) if field.log else field.typical, zoom=zoom
    )
    marked = [*ends, *final.atoms()[0], *([] if data.truth is None else [data.truth[j]])]
    support = parameter_support(model, j)
    return axis_over(f"{field.symbol}, {field.meaning}", (min(marked), max(marked)), support)


def draw_steps(figure: Figure, series: Series, axis: Axis, data: Dataset, j: int) -> None:
    """Each frame's posterior, which stays on as the next frame's prior and then fades."""
    figure.frames, figure.player = len(data.steps), PLAYER
    figure.set_x(axis)
    frames, (places, masses) = _frames(series, figure.x), series.law.atoms()
    spikes_only = Axis("probability", 0, 1 / SPIKE, ticks=((0, "0"), (0.5, "0.5"), (1, "1")))
    figure.set_y(Axis.covering("density", [0, frames.top * 1.15]) if frames.top else spikes_only)
    if frames.top:
        figure.trails(frames.x, frames.y, POSTERIOR, "Posterior", series.first, TRAIL)
    if len(places):
        for i, frame in enumerate(range(series.first, figure.frames)):
            heights = figure.y.at(SPIKE * masses[:, i])
            figure.rules(places, heights, places, 0, POSTERIOR, when=When.at(frame))
            figure.points(places, heights, POSTERIOR.thick(3.2), when=When.at(frame))
            figure.points(places, heights, PRIOR.thick(2.6), when=When.at(frame + 1))
            figure.record(places, masses[:, i], "Probability of a spike", When.at(frame))
    figure.shapes += _observations(data, j, figure.x, figure.y)
    if data.truth is not None:
        figure.vertical(data.truth[j], "true value", TRUTH)
    figure.key("Prior: the last posterior", PRIOR)
    figure.key("New data", LIKELIHOOD, "point")
    figure.key("Posterior", POSTERIOR)


@remembered
@quiet
def _observations(data: Dataset, j: int, x: Axis, y: Axis) -> list[Shape]:
    """A new row is marked where it alone would put the parameter."""
    latest = data.rows[data.steps[1:] - 1]
    fits = data.model.best_fit(latest)[..., j]
    alone = np.clip(fits, x.low, x.high)
    # One value says nothing about a variance beside an unknown mean.
    has_place = (
        (np.diff(data.steps) == 1)
        & np.isfinite(alone)
        & (j < max(data.model.width, 1) or data.model.data_kind == "labels")
    )
    # One that falls beyond the axis points that way.
    markers = [
        replace(LIKELIHOOD, symbol=f"triangle-{way}", width=4.5) for way in ("left", "up", "right")
    ]
    floor = np.array([y.at(0.02)])
    corner, shapes = (np.array([x.low], float), np.array([y.at(0.96)])), []
    for i, text in enumerate(step_texts(data)):
        when = When.at(i + 1)
        if has_place[i]:
            marker = markers[int(np.sign(fits[i] - alone[i])) + 1]
            shapes.append(Shape("point", (alone[i : i + 1], floor), marker, "", when))
        shapes.append(Shape("text", corner, LIKELIHOOD, "", when, text, "left"))
    return shapes


def draw_band(
    figure: Figure, series: Series, others: list[Series], axis: Axis, data: Dataset, j: int
) -> None:
    """The interval and median so far, with the medians of other orders behind them."""
    figure.frames, figure.player = len(data.steps), PLAYER
    n = data.running.count
    log = n[-1] > LONG_SERIES
    figure.set_x(Axis("observations so far", float(log), max(n[-1], 1), log=log, whole=True))
    figure.set_y(axis)
    growing = When(series.first, FOREVER, "grow")
    low, median, high = series.quantiles
    n = np.maximum(n, 0.999 * log)
    figure.area(n[series.first :], high, low, POSTERIOR.faded(0.2), "95% interval", growing)
    for number, other in enumerate(others, 1):
        when = When(other.first, FOREVER, "grow")
        figure.line(
            n[other.first :], other.median, MUTED.thick(1.3), f"Median in order {number + 1}", when
        )
    figure.line(n[series.first :], median, POSTERIOR.thick(2.5), "Median", growing)
    if data.truth is not None:
        figure.horizontal(data.truth[j], "true value", TRUTH)
    figure.key("Median", POSTERIOR)
    figure.key("95% interval", POSTERIOR.faded(0.3), "area")
    if others:
        figure.key("Other orders", MUTED.thick(1.3))
