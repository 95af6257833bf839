"""Drawing a distribution or a batch: curves for densities, bars for counts, and spikes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import altair as alt
import numpy as np

from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.extents import Range
from bayesviz.charts.frames import Words, each, one_row
from bayesviz.charts.naming import Label, add_labels
from bayesviz.charts.outlines import (
    Outline,
    count_stride,
    density_outline,
    kernel_outline,
    mass_outline,
)
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import MARK, SOLID, TRUTH, Style
from bayesviz.stats.beliefs import Belief, Restricted, conjugate_behind
from bayesviz.stats.beliefs.numerical import Numerical
from bayesviz.stats.distributions import Continuous, Marginal
from bayesviz.stats.errors import ImproperError, NoAnswerError
from bayesviz.stats.numerics import Array, Flags, Indices, Numbers, ahead, quiet, stack
from bayesviz.text.numbers import percent

# A spike of probability one reaches this far up the plot.
SPIKE = 0.86
# A curve this many times taller than a flat one across the plot is little more than a line.
NEEDLE = 30
# Among more spikes than this, no label finds a gap anyway.
MOST_AVOIDED = 12


@dataclass(frozen=True)
class Curve:
    """A distribution to draw, or with `kernel` a shape whose height is arbitrary."""

    name: str
    style: Style
    distribution: Marginal | None = None
    kernel: Continuous | None = None
    # The range outside which a kernel is zero.
    cut: Range | None = None
    weight: Numbers = 1
    filled: bool = False
    # Ranges to shade under the curve, and what they are, as in "95% interval".
    shaded: Sequence[Range] = ()
    shade_name: Words = ""
    labelled: bool = True
    # Pixels to leave between its peak and its name.
    lift: float = 0

    def outline(self, axis: Axis, counts: bool) -> Outline:
        if self.distribution is None:
            assert self.kernel is not None
            return kernel_outline(self.kernel, axis, self.cut)
        return (mass_outline if counts else density_outline)(self.distribution, axis).scaled(
            self.weight
        )


def belief_curve(belief: Belief, j: int, name: str, style: Style, **options: Any) -> Curve:
    """A belief about one parameter. An improper one has a shape, but no height."""
    whole = conjugate_behind(belief)
    if whole is None or np.all(belief.proper):
        return Curve(name, style, belief.marginal(j), **options)
    cut = (belief.low, belief.high) if isinstance(belief, Restricted) and belief.held == j else None
    return Curve(f"{name} (improper)", style, kernel=whole.distribution.marginal(j), cut=cut)


def prior_curves(prior: Belief, j: int, name: str, style: Style, **options: Any) -> list[Curve]:
    """A prior's curve. What a formula derives from improper or very vague priors may have none."""
    if not isinstance(prior, Numerical):
        return [belief_curve(prior, j, name, style, **options)]
    if j < prior.model.unknowns:
        if kernel := prior.prior.kernel(j):
            return [Curve(f"{name} (improper)", style, kernel=kernel)]
        if own := prior.prior.marginal(j):
            return [Curve(name, style, own, **options)]
    try:
        return [Curve(name, style, prior.marginal(j), **options)]
    except (ImproperError, NoAnswerError):
        return []


def distribution_layers(
    panel: str = "", log: bool = False, x: alt.X | None = None, y: alt.Y | None = None
) -> list[alt.Chart]:
    """The layers for `draw_distributions`. `x` encodes `value`, and `y` encodes `height`."""
    x, y = x or enc.x("value"), y or enc.y("height", f"{panel}y", log)
    low, high = (f"{panel}y_domain[{end}]" for end in (0, 1))
    floor = alt.Y2Datum(alt.ExprRef(low))

    def rising(layer: alt.Chart, field: str) -> alt.Chart:
        # Far beyond the plot, a browser can't draw a line.
        return layer.transform_calculate(height=f"clamp(datum.{field}, {low} / 2, 20 * {high})")

    def areas(name: str) -> alt.Chart:
        marks = enc.table(panel + name).mark_area(clip=True, order=False)
        shown = marks.encode(x, y.stack(None), floor, enc.color(), enc.opacity(), detail="piece:N")
        return rising(shown, "density")

    chance = enc.readout("series", value="{x_title}", probability="probability")
    bars = enc.table(f"{panel}bars").mark_rect(clip=True)
    left = x.copy()
    left.shorthand = "left"
    curves = enc.lines(f"{panel}curves", x, y)
    stems = enc.table(f"{panel}spikes").mark_rule(clip=True)
    marks = enc.table(f"{panel}marks").mark_rule(clip=True)
    return [
        areas("fills"),
        areas("bands"),
        rising(
            bars.encode(left, y, floor, enc.color(), enc.opacity(), x2="right:Q", tooltip=chance),
            "probability",
        ),
        rising(
            curves.encode(tooltip=enc.readout("series", value="{x_title}", density="density")),
            "density",
        ),
        stems.encode(x, y, floor, **enc.stroke()),
        enc.points(f"{panel}spikes", x, y).encode(tooltip=chance),
        marks.encode(x, y, floor, **enc.stroke(), tooltip=enc.readout("series", value="{x_title}")),
        enc.texts(f"{panel}labels", x, y),
    ]


@design
def distributions_design(log: bool = False) -> Any:
    return alt.layer(*distribution_layers(log=log))


def _height(curves: Sequence[Curve], lines: Sequence[Outline], axis: Axis, rivals: bool) -> Numbers:
    """How high the y axis must reach. What is taller is cut off, and marked."""
    distributions = [
        (c.distribution, line.top) for c, line in zip(curves, lines, strict=True) if c.distribution
    ]
    tallest = stack(0.0, *(top for _, top in distributions)).max(axis=0)
    needle = NEEDLE / (axis.high - axis.low)
    if rivals and np.any(tallest > needle):
        # A needle has no shape to read, so it mustn't flatten a distribution that has one.
        seen = [
            np.where(_in_view(distribution, axis) & (top > 0), top, np.nan)
            for distribution, top in distributions
        ]
        broad = reduce(np.fmax, (np.where(top <= needle, top, np.nan) for top in seen))
        enough = np.where(np.isnan(broad), reduce(np.fmin, seen, tallest), broad)
        lower = reduce(
            np.maximum, (np.where(top <= 6 * enough, top, 0) for _, top in distributions)
        )
        tallest = np.where(tallest > needle, lower, tallest)
    # A kernel's height is arbitrary, so it mustn't flatten the distributions.
    cap = np.where(tallest > 0, 5 * tallest, np.inf)
    kernels = (
        np.minimum(n.top, cap) for c, n in zip(curves, lines, strict=True) if not c.distribution
    )
    return reduce(np.maximum, kernels, tallest)


def _in_view(distribution: Marginal, axis: Axis) -> Flags:
    low, high = distribution.bulk(0.05)
    return (high >= axis.low) & (low <= axis.high)


def _height_axis(lines: Sequence[Outline], top: Numbers, counts: bool, log: bool) -> Axis:
    title = "probability" if counts else "density"
    if np.all(top < 1e-300):
        return Axis("probability", 0, 1 / SPIKE, within=(0, 1 / SPIKE))
    if log:
        lowest = (np.min(line.y, axis=0, where=line.y > 0, initial=np.inf) for line in lines)
        low = np.maximum(reduce(np.minimum, lowest), top * 1e-12)
        return Axis.between(f"{title}, log scale", low, top * 2, log=True)
    return Axis.between(title, 0, np.maximum(top, 1e-280) * 1.2, within=(0, np.inf))


@quiet
def draw_distributions(
    picture: Picture,
    curves: Sequence[Curve],
    log: bool = False,
    per: Numbers = 1,
    mark: tuple[Numbers, str] | None = None,
    rivals: bool = False,
    panel: str = "",
    pixels: float | None = None,
    y: Axis | None = None,
) -> None:
    """Draw curves over the picture's x axis, on a y axis that suits them unless one is given.

    With `per`, the x axis shows each value divided by it. `mark` is a labelled line. `rivals` are
    equals, which must all be readable. A `panel` has its own tables and y axis, `pixels` high.
    """
    x = picture.axes["x"]
    own = x.over(x.low * per, x.high * per)
    counts = any(curve.distribution is not None and curve.distribution.counts for curve in curves)
    stretch = 1 if counts else per
    lines = [curve.outline(own, counts) for curve in curves]
    top = _height(curves, lines, own, rivals) * stretch
    if np.any(per != 1):
        lines = [line.scaled(stretch + 0 * per) for line in lines]
        lines = [Outline(line.x / per, line.y, line.top) for line in lines]
    y = picture.set_axis(f"{panel}y", y or _height_axis(lines, top, counts, log))
    if picture.design.spec == "{}":
        picture.design = distributions_design(log)
    pen = _Pen(picture, panel, x, y, per)
    drawn = list(zip(curves, lines, strict=True))
    picture.series |= {curve.name: curve.style.color for curve in curves if curve.name}
    # Solid lines go underneath, so that a dotted one that coincides with them still shows.
    for place, (curve, line) in sorted(enumerate(drawn), key=lambda e: e[1][0].style.dash != SOLID):
        if counts:
            pen.bars(curve, line, place - (len(curves) - 1) / 2, len(curves), count_stride(own))
        else:
            pen.curve(curve, line)
    labels = []
    # The last curve matters most, so its label gets the first choice of room.
    for curve, line in reversed(drawn):
        labels += pen.spikes(curve, line)
        labels += pen.name(curve, line, only_cut_off=not curve.labelled and rivals)
    if mark:
        at, height = mark[0] / per, y.at(0.9)
        pen.add("marks", TRUTH, series=mark[1], value=one_row(at), height=one_row(height))
        pen.stems.append((at, height))
        labels.append(Label(mark[1], at, height, MARK))
    if counts and np.any(strided := count_stride(own) > 1):
        labels.append(Label("some bars omitted", np.where(strided, x.high, np.nan), y.high, MARK))
    labels += [label for curve, line in drawn for label in pen.bands(curve, line)]
    outlines = [(line.x, line.y) for line in lines]
    add_labels(picture, labels, outlines, table=f"{panel}labels", axes=("x", f"{panel}y"),
       pixels=pixels, stems=pen.stems)  # fmt: skip


@dataclass(frozen=True)
class _Pen:
    picture: Picture
    panel: str
    x: Axis
    y: Axis
    per: Numbers
    # The top of each upright line drawn so far.
    stems: list[tuple[Numbers, Numbers]] = field(default_factory=list)

    def add(self, table: str, style: Style, **columns: Any) -> None:
        self.picture.add(self.panel + table, style, **columns)

    def curve(self, curve: Curve, line: Outline) -> None:
        if (
            np.all(line.top == 0)
            and curve.distribution is not None
            and len(curve.distribution.atoms()[0])
        ):
            return
        points = {"value": line.x, "density": line.y}
        if curve.filled:
            self.add("fills", curve.style.faded(0.1), piece=curve.name, **points)
        self.add("curves", curve.style, series=curve.name, **points)

    def bands(self, curve: Curve, line: Outline) -> list[Label]:
        """Each band takes the curve's own points, so that its top is the curve."""
        labels: list[Label] = []
        for piece, ends in enumerate(curve.shaded):
            low, high = (np.clip(end / self.per, self.x.low, self.x.high) for end in ends)
            if curve.distribution is None or not np.any((low < high) & (line.top > 0)):
                continue
            moving = np.ndim(low + high) and line.x.ndim == 1
            x, y = (line.x[:, None], line.y[:, None]) if moving else (line.x, line.y)
            first, last = (
                curve.distribution.pdf(end * self.per) * curve.weight * self.per
                for end in (low, high)
            )
            y = np.select([x <= low, x >= high], [first, last], y)
            x = np.where(low < high, np.clip(x, low, high), np.nan)
            if x.ndim == 1:
                x, kept = np.unique(x, return_index=True)
                y = y[kept]
            self.add(
                "bands",
                curve.style.faded(0.25),
                series=each(lambda name: f"{curve.name}: {name or 'shaded'}", curve.shade_name),
                piece=f"{curve.name} {piece}",
                value=x,
                density=y,
            )
            if curve.shade_name and not labels:
                text = each("shaded: {}".format, curve.shade_name)
                # In the corner that is further from the band.
                is_right = self.x.place(low / 2 + high / 2) > 0.5
                corner = np.where(is_right, self.x.low, self.x.high)[()]
                labels.append(Label(text, corner, self.y.high, curve.style))
        return labels

    def bars(self, curve: Curve, line: Outline, slot: float, slots: int, stride: Numbers) -> None:
        """Side by side, so that no distribution hides another."""
        pitch = np.minimum(0.86 * stride / self.per / slots, (self.x.high - self.x.low) / 16)
        value = line.x if line.x.ndim > np.ndim(pitch) else line.x[:, None] + 0 * pitch
        mass = line.y.reshape(len(value), -1) if value.ndim > 1 else line.y
        if value.ndim > 1:
            # A browser is spared the bars that are too low to see.
            value = np.where(self.y.place(mass) > 0.002, value, np.nan)
        self.add(
            "bars",
            curve.style.faded(0.85 if curve.filled else 0.55),
            series=curve.name,
            value=value,
            probability=mass,
            left=value + (slot - 0.47) * pitch,
            right=value + (slot + 0.47) * pitch,
        )

    def spikes(self, curve: Curve, line: Outline) -> list[Label]:
        if curve.distribution is None or not len(curve.distribution.atoms()[0]):
            return []
        places, masses = curve.distribution.atoms()
        batch = masses[0] * curve.weight * self.per * self.y.high * self.y.low
        places = ahead(places, batch) / self.per
        masses = (masses if np.ndim(masses) > 1 else ahead(masses, batch)) * curve.weight
        heights = self.y.at(SPIKE * masses)
        name = f"{curve.name}: a spike"
        self.add("spikes", curve.style.thick(3), series=name, value=places, probability=masses,
                 height=heights)  # fmt: skip
        self.stems.extend(list(zip(places, heights, strict=True))[:MOST_AVOIDED])
        sure = len(places) == 1 and bool(np.all(line.top == 0))
        largest = np.argsort(-masses.reshape(len(places), -1).max(axis=1))[: 3 * curve.labelled]
        labels = []
        for rank, i in enumerate(largest):
            # With no curve to carry the name, the tallest spike does.
            named = f"{_short(curve.name)} " * (rank == 0 and bool(np.all(line.top == 0)))
            text = each(lambda p, n=named: n + percent(p, certain=sure), np.squeeze(masses[i])[()])
            labels.append(Label(text, places[i], heights[i], curve.style))
        return labels

    def name(self, curve: Curve, line: Outline, only_cut_off: bool) -> list[Label]:
        """At its peak, or at the edge with an arrow that says where the peak has gone."""
        distribution = curve.distribution or curve.kernel
        assert distribution is not None
        if not (curve.labelled or only_cut_off) or (
            len(distribution.atoms()[0]) and not np.any(line.top)
        ):
            return []
        pole = np.any(line.y == np.inf, axis=0)
        peaks = line.y >= np.where(pole, np.inf, line.top * (1 - 1e-9))
        # A sixth of the way along a plateau.
        chosen = np.argmax(np.cumsum(peaks, axis=0) > peaks.sum(axis=0) // 6, axis=0)
        at = _of(line.x, chosen)
        side, edge = 0 * at, self.x.place(at)
        inside = np.all((abs(edge - 0.5) < 0.49) & (line.top > 0))
        if not inside and np.all(getattr(distribution, "proper", True)) and not curve.cut:
            low, high = (self.x.place(end / self.per) for end in distribution.bulk(0.05))
            middle = (low + high) / 2
            first, last = (self.x.place(end / self.per) for end in distribution.support)
            left = (high < 0) | ((middle < 0) & (edge < 0.01) & (first < -0.01))
            right = (low > 1) | ((middle > 1) & (edge > 0.99) & (last > 1.01))
            side = np.where(left, -1, right)
        tall = self.y.place(line.top) > 1
        forms = np.select([side < 0, side > 0, pole, tall], [1, 2, 3, 4], 0)[()]
        name = _short(curve.name)
        texts = (name, f"← {name}", f"{name} →", f"{name} ↑ ∞", f"{name} ↑")
        at = np.select([side < 0, side > 0], [self.x.low, self.x.high], at)
        at = np.where(tall | (not only_cut_off), at, np.nan)
        height = np.where(pole, self.y.high, line.top)
        upper = line.y >= 0.7 * line.top
        ends = np.argmax(upper, axis=0), len(upper) - 1 - np.argmax(upper[::-1], axis=0)
        flanks = [(np.where(forms == 0, _of(line.x, end), at), _of(line.y, end)) for end in ends]
        return [Label(each(texts.__getitem__, forms), at, height, curve.style, flanks, curve.lift)]


def _of(points: Array, chosen: Indices) -> Numbers:
    """One point of each frame."""
    return np.take_along_axis(points, chosen[None], axis=0)[0]


def _short(name: str) -> str:
    return name if name.endswith("(improper)") else name.split(" (")[0]
