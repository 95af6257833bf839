"""Drawing any law: curves for densities, stems for counts and spikes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.charts.figure import Figure
from bayesviz.charts.ranges import Range
from bayesviz.charts.style import MARK, SOLID, TRUTH, Style
from bayesviz.charts.traces import MOST_STEMS, Trace, density_trace, kernel_trace, mass_trace
from bayesviz.marginals import Continuous, Marginal, Piece
from bayesviz.wording import percent

# A spike of probability one reaches this far up the plot.
SPIKE = 0.86
# A law this many times taller than a flat one across the plot is drawn as little more than a line.
NEEDLE = 30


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

    def trace(self, axis: Axis, counts: bool) -> Trace:
        if self.law is None:
            assert self.kernel is not None
            return kernel_trace(self.kernel, axis, self.cut)
        return (mass_trace if counts else density_trace)(self.law, axis).scaled(self.weight)


def _height(curves: Sequence[Curve], traces: Sequence[Trace], axis: Axis, rivals: bool) -> float:
    """How high the y axis must reach. What is taller is cut off, and marked."""
    laws = [(c.law, t.top) for c, t in zip(curves, traces, strict=True) if c.law and t.top]
    tallest = max((top for _, top in laws), default=np.inf)
    if rivals and tallest * (axis.high - axis.low) > NEEDLE:
        # A needle has no shape to read, so it mustn't flatten a law that has one.
        tops = [top for law, top in laws if _in_view(law, axis)]
        broad = [top for top in tops if top * (axis.high - axis.low) <= NEEDLE]
        enough = max(broad, default=min(tops, default=tallest))
        tallest = max(top for _, top in laws if top <= 6 * enough) if laws else tallest
    # A kernel's height is arbitrary, so it mustn't flatten the laws.
    kernels = [min(t.top, 5 * tallest) for c, t in zip(curves, traces, strict=True) if not c.law]
    return max([tallest if laws else 0, *kernels])


def _in_view(law: Marginal, axis: Axis) -> bool:
    low, high = law.bulk(0.05)
    return bool(high >= axis.low and low <= axis.high)


def draw_laws(
    figure: Figure,
    curves: Sequence[Curve],
    log: bool = False,
    per: float = 1,
    mark: tuple[float, str] | None = None,
    rivals: bool = False,
) -> None:
    """Draw curves over the figure's x axis, and set its y axis to suit them.

    With `per`, the x axis shows each value divided by it. `mark` is a labelled line. `rivals`
    are equals, which must all be readable.
    """
    x = figure.x
    own = Axis("", x.low * per, x.high * per)
    counts = any(curve.law is not None and curve.law.counts for curve in curves)
    traces = [curve.trace(own, counts) for curve in curves]
    stretch = 1 if counts else per
    top = _height(curves, traces, own, rivals) * stretch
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
        corner = x.low if mark and own.place(mark[0]) > 0.5 else x.high
        figure.label(corner, figure.y.high, "some counts omitted", MARK.faded(0.7), always=True)
    for curve, trace in zip(curves, traces, strict=True):
        _spikes(figure, curve, trace, per)
    # The last curve matters most, so its label gets the first choice of room.
    for curve, trace in reversed(list(zip(curves, traces, strict=True))):
        cut_off = rivals and trace.top * stretch > figure.y.high
        if curve.labelled or cut_off:
            _annotate(figure, curve, trace, per, stretch)


def _label_place(trace: Trace) -> float:
    peaks = np.flatnonzero(trace.y >= trace.top * (1 - 1e-9))
    return trace.x[peaks[len(peaks) // 6]]


def _curve(figure: Figure, curve: Curve, trace: Trace, per: float) -> None:
    if trace.top > 0 or curve.law is None or not len(curve.law.atoms()[0]):
        x, y = trace.x / per, trace.y * per
        if curve.filled and len(x):
            seen = np.convolve(figure.y.place(y) > 1e-3, [1, 1, 1])[1:-1] > 0
            figure.area(x[seen], y[seen], figure.y.low, curve.style.faded(0.12))
        for low, high in curve.shaded:
            low, high = max(low, figure.x.low * per), min(high, figure.x.high * per)
            if low < high and curve.law:
                inside = np.concatenate(
                    [[low], trace.x[(trace.x > low) & (trace.x < high)], [high]]
                )
                figure.area(
                    inside / per,
                    curve.law.pdf(inside) * curve.weight * per,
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
        for rank, i in enumerate(np.argsort(-masses)[:3] if curve.labelled else ()):
            text = percent(masses[i], certain=len(places) == 1 and trace.top == 0)
            figure.label(places[i] / per, heights[i], text, style, always=rank == 0)


def _annotate(figure: Figure, curve: Curve, trace: Trace, per: float, stretch: float) -> None:
    style = curve.style
    for pole in trace.poles:
        figure.label(pole / per, figure.y.high, "↑ ∞", style, always=True)
    name = curve.name.split(" (")[0]
    if len(trace.poles):
        return
    height = figure.y.place(trace.top * stretch) if trace.top else 0
    if height > 1:
        figure.label(_label_place(trace) / per, figure.y.high, f"{name} ↑", style, True, aside=True)
    elif height > 0.02:
        figure.label(_label_place(trace) / per, trace.top * stretch, name, style)
    elif (law := curve.law or curve.kernel) is not None and getattr(law, "proper", True):
        low, high = figure.x.place(np.divide(law.bulk(0.05), per))
        if high < 0 or low > 1:
            text, edge = (f"← {name}", figure.x.low) if high < 0 else (f"{name} →", figure.x.high)
            figure.label(edge, figure.y.at(0.05), text, style, always=True)
