"""What the projector shows: a class's beliefs, and its answers to a question.

Hundreds of curves are too many for Vega to move, so they go in a table named "crowd", which the
browser paints behind the chart. Its rows have a `value`, a `density` and their curve's `points`.
"""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

import altair as alt
import numpy as np

from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.frames import Frames
from bayesviz.charts.naming import Label, add_labels
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import INK, LIKELIHOOD, LOOKS, PLUG_IN, POSTERIOR, TRUTH, Style
from bayesviz.course.lectures import sketches
from bayesviz.course.rooms.crowd import Standing
from bayesviz.course.rooms.polls import Answer, as_sketch
from bayesviz.course.rooms.results import results_of
from bayesviz.course.rooms.room import Room
from bayesviz.scenario import Scenario
from bayesviz.stats.numerics import Array, Flags, Indices, Numbers, quiet

AVERAGE, LEADER = Style(INK, width=4), Style(LIKELIHOOD.color, width=3)
RULED_OUT, PICKED = Style(PLUG_IN.color, width=2), Style(LOOKS[0].color, width=4)
BINS = 21
# Without a graphics card, a browser strokes a line of one pixel ten times as fast as a wider one.
MOST_THICK = 30


@design
def _class_design() -> Any:
    x, y = enc.x("value"), enc.y("height", hidden=True)
    curves = enc.lines("curves", x, y).encode(tooltip=enc.readout("series", value="{x_title}"))
    return alt.layer(
        curves.transform_calculate(height="min(datum.density, 20 * y_domain[1])"),
        enc.texts("labels", x, y),
    )


def _faint(style: Style, among: int) -> Style:
    """Fainter in a larger crowd, so that where many agree shows darker."""
    style = style.thick(1) if among > MOST_THICK else style
    return style.faded(float(np.clip(3.6 / style.width / among**0.5, 0.1, 0.75)))


def _add_crowd(picture: Picture, style: Style, x: Array, density: Array, **columns: Any) -> None:
    """The arrays go by curve, then point, then frame if there are any."""
    flat = (-1, *x.shape[2:])
    heights = np.minimum(density, 20 * picture.axes["y"].high).reshape(flat)
    picture.add(
        "crowd", style, value=x.reshape(flat), density=heights, points=x.shape[1], **columns
    )


def _by_frame(curves: Sequence[Array]) -> Array:
    """Curves of different lengths as columns, each held at its last point."""
    size = max(map(len, curves))
    return np.stack([np.pad(c, (0, size - len(c)), "edge") for c in curves], axis=-1)


def _add_named(
    picture: Picture, name: Any, style: Style, curves: Sequence[Any], shown: Flags = True
) -> Label:
    x, density = (_by_frame(part) for part in zip(*curves, strict=True))
    x, axis, top = np.where(shown, x, np.nan), picture.axes["x"], picture.axes["y"].high
    density = np.minimum(density, 20 * top)
    picture.add("curves", style, series=name, value=x, density=density)
    in_view = np.where((x >= axis.low) & (x <= axis.high), np.minimum(density, top), -1)
    peak = np.argmax(in_view, axis=0), np.arange(x.shape[1])
    return Label(name, x[peak], in_view[peak], style)


def _curve(standing: Standing, place: int) -> tuple[Array, Array]:
    return standing.x[:, place], standing.density[:, place]


def height_of(standing: Standing) -> float:
    """Enough for most curves. The firmest, and any piled against a zero, flatten no others."""
    peaks = np.where(standing.ruled_out, 0, standing.peak)
    return max(np.quantile(peaks, 0.9, method="higher"), standing.peak[standing.order[0]])


@quiet
def class_picture(room: Room, picked: int | None = None, title: str = "The class") -> Picture:
    """Every prior, then every posterior at each step of the data."""
    picture = Picture(title, 420, design=_class_design())
    if not room.entrants:
        picture.set_axis("x", room.setting.axis)
        picture.set_axis("y", Axis("", 0, 1))
        text = "Priors appear here as they are sent"
        picture.add("labels", text=text, value=[room.setting.axis.at(0.5)], height=0.5)
        picture.description = "Nobody has given a prior yet."
        return picture
    results = results_of(room)
    frames = [results.after(count) for count in results.steps]
    picture.frames, size = len(frames), len(results.numbers)
    picture.set_axis("x", results.axis)
    picture.set_axis("y", Axis("", 0, 1.18 * max(map(height_of, frames))))
    x, density = (
        np.stack([getattr(frame, name).T for frame in frames], axis=-1) for name in ("x", "density")
    )
    out = np.stack([frame.ruled_out for frame in frames], axis=-1)[:, None]
    _add_crowd(picture, _faint(POSTERIOR.thick(1.6), size), np.where(out, np.nan, x), density)
    has_data = np.array([frame.seen.weight > 0 for frame in frames])
    named = Frames("Weighted class average" if seen else "Class average" for seen in has_data)
    labels = [_add_named(picture, named, AVERAGE, [f.average for f in frames], size > 1)]
    if size == 1 or has_data.any():
        best = [frame.order[0] for frame in frames]
        names = Frames(room.name(results.numbers[place]) for place in best)
        curves = list(map(_curve, frames, best))
        labels.append(_add_named(picture, names, LEADER, curves, has_data | (size == 1)))
    if out.any():
        ever = out.any(axis=(1, 2))
        style = _faint(RULED_OUT, ever.sum())
        _add_crowd(picture, style, np.where(out, x, np.nan)[ever], density[ever])
        # One of them stands for all, and keeps its label to the end if it can.
        one = np.argmax(out[:, 0] * (1 + out[:, 0, -1:]), axis=0)
        curves = list(map(_curve, frames, one))
        labels.append(_add_named(picture, "Ruled it out", RULED_OUT, curves, out.any(axis=(0, 1))))
    if picked in results.places:
        curves = [_curve(frame, results.places[picked]) for frame in frames]
        labels.insert(0, _add_named(picture, room.name(picked), PICKED, curves))
    average = picture.tables["curves"][0].columns
    add_labels(picture, labels, [(average["value"], average["density"])])
    picture.description = f"One curve for each of {size} students, and their weighted average."
    return picture


def nearest_student(room: Room, x: float, density: float) -> int:
    """Whose curve, after all the data, passes nearest to a point."""
    results = results_of(room)
    curves = (_curve(results.last, place) for place in results.places.values())
    heights = np.array([np.interp(x, *curve) for curve in curves])
    return results.numbers[int(np.argmin(abs(heights - density)))]


def sketches_picture(
    target: sketches.SketchTarget, answers: Sequence[Answer], told: bool, now: Scenario
) -> Picture:
    picture = target.picture(revealed=told, now=now)
    if answers:
        curves = np.array([target.density(as_sketch(answer)) for answer in answers])
        style = _faint(sketches.GUESS.thick(2), len(answers))
        _add_crowd(picture, style, curves[:, 0], curves[:, 1])
    return picture


@design
def _tally_design(named: bool) -> Any:
    x, y = enc.x("left", named=named), enc.y("count", hidden=True)
    bars = enc.table("bars").mark_rect(cornerRadiusTopLeft=3, cornerRadiusTopRight=3)
    tip = enc.readout("series", count="answers")
    return alt.layer(
        bars.encode(x, y, alt.Y2Datum(0), enc.color(), enc.opacity(), x2="right:Q", tooltip=tip),
        enc.table("truth guides").mark_rule().encode(x, y, alt.Y2Datum(0), **enc.stroke()),
        enc.texts("labels", x, y),
    )


def _tally(axis: Axis, centres: Array, width: Numbers, counts: Indices, **columns: Any) -> Picture:
    picture = Picture("The room's answers", 150, design=_tally_design(axis.ticks is not None))
    picture.set_axis("x", axis)
    picture.set_axis("y", Axis("", 0, 1.3 * max(counts.max(), 1)))
    left, right = centres - 0.44 * width, centres + 0.44 * width
    picture.add("bars", POSTERIOR, count=counts, left=left, right=right, **columns)
    return picture


def choices_picture(options: int, answers: Sequence[Answer], right: int | None) -> Picture:
    places, letters = np.arange(options), list(ascii_uppercase[:options])
    counts = np.bincount(np.array(answers, int), minlength=options)
    axis = Axis("", -0.5, options - 0.5, ticks=tuple(enumerate(letters)))
    lit = np.where((places == right) | (right is None), 1, 0.35)
    picture = _tally(axis, places.astype(float), 1, counts, series=letters, opacity=lit)
    texts = [f"{count} ✓" if place == right else str(count) for place, count in enumerate(counts)]
    picture.add("labels", text=texts, left=places, count=counts, lift=11)
    picture.description = ", ".join(map("{}: {}".format, letters, counts))
    return picture


def numbers_picture(answers: Sequence[Answer], is_chance: bool, truth: float | None) -> Picture:
    """A histogram. A wild guess is counted in the bar at that end, and flattens nothing."""
    guesses = np.array(answers, float)
    axis = Axis("", 0, 1)
    if len(guesses) and not is_chance:
        low, high = np.quantile(guesses, [0.25, 0.75], method="nearest")
        reach = 4 * (high - low or abs(high) or 1)
        usual = guesses[(guesses >= low - reach) & (guesses <= high + reach)]
        axis = Axis.covering("", usual, [] if truth is None else [truth])
    bins = np.rint(np.clip(axis.place(guesses), 0, 1) * (BINS - 1)).astype(int)
    centres, width = axis.at(np.linspace(0, 1, BINS)), (axis.high - axis.low) / (BINS - 1)
    wild = int(np.sum((guesses < axis.low) | (guesses > axis.high)))
    title = f"The end bars include {wild} from beyond the axis" if wild else ""
    wide = Axis(title, axis.low - width / 2, axis.high + width / 2)
    picture = _tally(wide, centres, width, np.bincount(bins, minlength=BINS), series="Guesses")
    if truth is not None:
        place: dict[str, Any] = {"left": [truth], "count": 0.85 * picture.axes["y"].high}
        picture.add("truth guides", TRUTH.thick(2.5), **place)
        picture.add("labels", text="answer", lift=9, **place)
    picture.description = f"A histogram of {len(guesses)} guesses."
    return picture
