"""Drawing any law: curves for densities, stems for counts and spikes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.charts.figure import Figure
from bayesviz.charts.ranges import Range
from bayesviz.charts.style import MARK, SOLID, TRUTH, Style
from bayesviz.marginals import Continuous, Marginal, Piece
from bayesviz.numerics import Floats, quiet
from bayesviz.wording import percent

MOST_STEMS = 64
# A spike of probability one reaches this far up the plot.
SPIKE = 0.86
# Shares of the plot's width at which a pole's flank is drawn.
BESIDE_POLE = np.array([0.0005, 0.002, 0.005, 0.013, 0.03])
NEAR_ENDS = np.append(BESIDE_POLE, 1 - BESIDE_POLE)


@dataclass(frozen=True)
class Curve:
    """A law to draw, or with `kernel` a shape whose height is arbitrary."""

    name: str
    style: Style
    law: Marginal | None = None
    kernel: Continuous | None = None
    # The range outside which a kernel is zero.
    cut: Range | None = None
    weight: float = 1
    filled: bool = False
    # Ranges to shade under the curve.
    shaded: Sequence[Piece] = ()
    labelled: bool = True


@dataclass(frozen=True)
class Trace:
    x: Floats
    y: Floats
    # The height that the axis must reach, which leaves out the last stretch before a pole.
    top: float
    poles: Floats
    height_at: Callable[[Floats], Floats]


@quiet
def _density(curve: Curve, axis: Axis) -> Trace:
    law = curve.law or curve.kernel
    assert law is not None
    normalised = curve.law is not None or bool(law.proper and not curve.cut)  # type: ignore[attr-defined]
    first, last = curve.cut or law.support
    # An improper kernel has no quantiles to place points by, and may have a pole at its peak.
    peaks = [] if normalised else law.turning_points()
    offsets = (axis.high - axis.low) * np.append(0, [BESIDE_POLE, -BESIDE_POLE])
    x = np.concatenate(
        [
            np.linspace(axis.low, axis.high, 41),
            axis.at(NEAR_ENDS),
            *(peak + offsets for peak in peaks),
            law.outline(66) if normalised else [],
            curve.cut or [],
        ]
    )
    x = np.unique(x[(x >= max(axis.low, first)) & (x <= min(axis.high, last))])
    if last > first and curve.law is not None:
        # A cliff at the edge of the support drops to the baseline.
        cliffs = [np.nextafter(end, out) for end, out in ((first, -np.inf), (last, np.inf))]
        x = np.unique([*x, *(end for end in cliffs if axis.low < end < axis.high)])
    log_height = law.logpdf if normalised else law.log_kernel  # type: ignore[attr-defined]
    logs = log_height(x)
    poles = x[logs == np.inf]
    away = np.isfinite(logs)
    if len(poles):
        distance = abs(axis.place(x)[:, None] - axis.place(poles)).min(axis=1)
        away &= distance >= min(0.012, distance.max())
    offset = -np.log(curve.weight)
    if not normalised and away.any():
        offset = logs[away].max()
        offset += np.log(np.trapezoid(np.exp(np.minimum(logs - offset, 0)), x))
    y = np.nan_to_num(np.exp(logs - offset), posinf=np.inf)
    return Trace(x, y, y[away].max(initial=0), poles, lambda at: np.exp(log_height(at) - offset))


def _masses(curve: Curve, low: float, high: float) -> Trace:
    """The mass at every count in range, or at an even spread of them and of the law's own bulk."""
    law = curve.law
    assert law is not None
    low, high = np.ceil(max(low, 0) - 1e-9), np.floor(min(high, law.support[1]) + 1e-9)
    x = np.arange(low, high + 1) if high - low <= 2 * MOST_STEMS else _spread(low, high, MOST_STEMS)
    first, last = np.clip(law.bulk(), low, high)
    if high - low > 2 * MOST_STEMS and last - first < (high - low) / 4:
        x = np.unique(
            np.concatenate([x[(x < first) | (x > last)], _spread(first, last, MOST_STEMS // 3)])
        )
    y = law.pmf(x) * curve.weight
    return Trace(x, y, y.max(initial=0), np.empty(0), law.pmf)


def _spread(low: float, high: float, size: int) -> Floats:
    return np.append(np.arange(low, high, max(np.ceil((high - low) / size), 1)), high)


def draw_laws(
    figure: Figure,
    curves: Sequence[Curve],
    log: bool = False,
    per: float = 1,
    mark: tuple[float, str] | None = None,
) -> None:
    """Draw curves over the figure's x axis, and set its y axis to suit them.

    With `per`, the x axis shows each value divided by it. `mark` is a labelled line.
    """
    x = figure.x
    own = Axis("", x.low * per, x.high * per)
    counts = any(curve.law is not None and curve.law.counts for curve in curves)
    traces = [
        _masses(curve, own.low, own.high) if counts else _density(curve, own) for curve in curves
    ]
    stretch = 1 if counts else per
    top = max((trace.top for trace in traces), default=0) * stretch
    # A kernel's height is arbitrary, so it is cut off before it flattens the real laws.
    real = max((t.top for c, t in zip(curves, traces, strict=True) if c.law is not None), default=0)
    top = min(top, 5 * real * stretch or np.inf)
    title = "probability" if counts else "density"
    if log:
        lowest = min(trace.y[trace.y > 0].min(initial=np.inf) for trace in traces) * stretch
        figure.set_y(
            Axis.covering(f"{title}, log scale", [max(lowest, top * 1e-12), top * 2], log=True)
        )
    elif top < 1e-300:
        figure.set_y(Axis("probability", 0, 1 / SPIKE, ticks=((0, "0"), (0.5, "0.5"), (1, "1"))))
    else:
        figure.set_y(Axis.covering(title, [0, top * 1.18]))
    for place, (curve, trace) in enumerate(zip(curves, traces, strict=True)):
        if counts:
            _stems(figure, curve, trace, per, place - (len(curves) - 1) / 2, len(curves))
        else:
            _curve(figure, curve, trace, per)
    # Solid lines go underneath, so that a dotted one that coincides with them still shows.
    figure.shapes.sort(key=lambda shape: shape.kind == "line" and shape.style.dash != SOLID)
    if mark:
        figure.vertical(mark[0] / per, mark[1], TRUTH)
    if counts and any(np.any(np.diff(trace.x) > 1) for trace in traces):
        figure.label(x.high, figure.y.high, "some counts omitted", MARK.faded(0.7), always=True)
    for curve, trace in zip(curves, traces, strict=True):
        _spikes(figure, curve, trace, per)
    # The last curve matters most, so its label gets the first choice of room.
    for curve, trace in reversed(list(zip(curves, traces, strict=True))):
        reach = (own.high - own.low) * (0.1 if counts else 0.003 * len(curve.name.split(" (")[0]))
        covered = _crossed(trace, traces, reach, np.inf if counts else top / stretch / 10)
        if curve.labelled:
            _annotate(figure, curve, trace, per, stretch, covered)


def _crossed(trace: Trace, traces: Sequence[Trace], reach: float, height: float) -> bool:
    """Whether another law runs through the box above this one's peak, where its label would go."""
    if len(trace.poles) or not trace.top:
        return False
    across = _label_place(trace) + reach * np.linspace(-1, 1, 9)
    heights = (np.interp(across, other.x, other.y, 0, 0) for other in traces if len(other.x))
    return any(y.max() > 1.02 * trace.top and y.min() < trace.top + height for y in heights)


def _label_place(trace: Trace) -> float:
    peaks = np.flatnonzero(trace.y >= trace.top * (1 - 1e-9))
    return trace.x[peaks[len(peaks) // 6]]


def _curve(figure: Figure, curve: Curve, trace: Trace, per: float) -> None:
    if trace.top > 0 or curve.law is None or not len(curve.law.atoms()[0]):
        x, y = trace.x / per, trace.y * per
        if curve.filled:
            seen = np.convolve(figure.y.place(y) > 1e-3, [1, 1, 1])[1:-1] > 0
            figure.area(x[seen], y[seen], figure.y.low, curve.style.faded(0.12))
        for low, high in curve.shaded:
            low, high = max(low, figure.x.low * per), min(high, figure.x.high * per)
            if low < high:
                inside = np.concatenate(
                    [[low], trace.x[(trace.x > low) & (trace.x < high)], [high]]
                )
                figure.area(
                    inside / per,
                    trace.height_at(inside) * per,
                    figure.y.low,
                    curve.style.faded(0.24),
                )
        figure.line(x, y, curve.style, curve.name)
    if curve.name:
        figure.key(curve.name, curve.style)


def _stems(figure: Figure, curve: Curve, trace: Trace, per: float, slot: float, slots: int) -> None:
    """Side by side while there is room, so that no law hides another."""
    width = (figure.x.high - figure.x.low) * per
    gap = max(1, width / MOST_STEMS) if width > 2 * MOST_STEMS else 1
    seen = figure.y.place(trace.y) > 0.002
    pitch = min(0.8 * gap / slots, width / 45)
    x, y = (trace.x[seen] + slot * pitch) / per, trace.y[seen]
    roomy = width * slots <= 70
    if roomy:
        half = 0.44 * pitch / per
        figure.rects(
            x - half, y, x + half, figure.y.low, curve.style.faded(0.75 if curve.filled else 0.45)
        )
    else:
        solid = Style(curve.style.color, width=1.5, opacity=0.75 if curve.filled else 0.4)
        figure.rules(x, y, x, figure.y.low, solid)
    figure.points(x, y, curve.style.thick(2.8 if roomy else 1.9))
    figure.record(trace.x / per, trace.y, curve.name)
    figure.key(curve.name, curve.style, "point")


def _spikes(figure: Figure, curve: Curve, trace: Trace, per: float) -> None:
    style = curve.style
    places, masses = curve.law.atoms() if curve.law is not None else (np.empty(0), np.empty(0))
    if len(places):
        masses = masses * curve.weight
        heights = figure.y.at(SPIKE * masses)
        figure.rules(places / per, heights, places / per, figure.y.low, style)
        figure.points(places / per, heights, style.thick(3.2))
        figure.record(places / per, masses, f"{curve.name}: probability of a spike")
        for i in np.argsort(-masses)[:3] if curve.labelled else ():
            text = percent(masses[i], certain=len(places) == 1 and trace.top == 0)
            figure.label(places[i] / per, heights[i], text, style, always=True)


def _annotate(
    figure: Figure, curve: Curve, trace: Trace, per: float, stretch: float, covered: bool
) -> None:
    style = curve.style
    for pole in trace.poles:
        figure.label(pole / per, figure.y.high, "↑ ∞", style, always=True)
    name = curve.name.split(" (")[0]
    if len(trace.poles):
        return
    if figure.y.place(trace.top * stretch) > 1:
        figure.label(_label_place(trace) / per, figure.y.high, f"{name} ↑", style, True, aside=True)
    elif figure.y.place(trace.top * stretch) > 0.02:
        if not covered:
            figure.label(_label_place(trace) / per, trace.top * stretch, name, style)
    elif (law := curve.law or curve.kernel) is not None and getattr(law, "proper", True):
        low, high = figure.x.place(np.divide(law.bulk(0.05), per))
        if high < 0 or low > 1:
            text, edge = (f"← {name}", figure.x.low) if high < 0 else (f"{name} →", figure.x.high)
            figure.label(edge, figure.y.at(0.05), text, style, always=True)
