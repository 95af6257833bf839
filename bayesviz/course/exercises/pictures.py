"""Charts that put a guess beside the answer. A guess may be missing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np

from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.curves import Curve, distribution_layers, draw_distributions
from bayesviz.charts.exponential_family import draw_beliefs
from bayesviz.charts.naming import Label, add_labels
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import INK, LOOKS, POSTERIOR, TRUTH, Style
from bayesviz.course.exercises.parts import Guesses
from bayesviz.course.exercises.problem import Illustration
from bayesviz.scenario import Scenario
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array
from bayesviz.text.numbers import number

GUESS = Style(INK, "5,4", "cross", width=2)


def _with_guesses(layers: Sequence[alt.Chart], x: alt.X, y: alt.Y) -> Any:
    read = enc.readout("series", guess="guess")
    return alt.layer(*layers, enc.points("guesses", x, y).encode(tooltip=read))


def _mark_guess(picture: Picture, x: float, y: float, about: str, guess: float) -> None:
    picture.add("guesses", GUESS.thick(4), series=f"Your guess: {about}", guess=guess,
                value=[x], height=[y])  # fmt: skip
    side = -1 if picture.axes["x"].place(x) > 0.7 else 1
    beside = picture.axes["x"].at(picture.axes["x"].place(x) + 0.025 * side)
    picture.add("labels", text=["your guess"], value=[beside], height=[y],
                align="left" if side > 0 else "right")  # fmt: skip


@design
def rows_design() -> Any:
    x, y = enc.x("value"), enc.y("height", hidden=True)
    read = enc.readout("series", value="{x_title}")
    bars = enc.table("bars").mark_bar(orient="horizontal", size=14)
    layers = [
        bars.encode(x.stack(None), y, enc.color(), enc.opacity(), tooltip=read),
        enc.lines("lines", x, y).encode(tooltip=read),
        enc.points("means", x, y).encode(tooltip=read),
        enc.texts("labels", x, y),
    ]
    return _with_guesses(layers, x, y)


def _begin_rows(picture: Picture, x: Axis, count: int) -> Array:
    """The height of each row. Its name goes above it, and a guess beneath."""
    picture.design = rows_design()
    picture.set_axis("x", x)
    picture.set_axis("y", Axis("", 0, count))
    return np.linspace(count - 0.52, 0.48, count)


def _name_row(picture: Picture, y: float, text: str, color: str = INK) -> None:
    start = picture.axes["x"].at(0.01)
    picture.add("labels", text=[text], value=start, height=y, lift=17, align="left", color=color)


def bars(
    title: str, caption: str, axis: str, rows: Sequence[tuple[str, float, str]]
) -> Illustration:
    """A bar for each row: its label, its probability, and the key of a guess at it, if any."""

    def draw(picture: Picture, guesses: Guesses) -> None:
        top = max(max(value, guesses.get(key, 0)) for _, value, key in rows)
        x = Axis.covering(axis, [0, 1.05 * top], within=(0, 1.02))
        for y, (label, value, key) in zip(_begin_rows(picture, x, len(rows)), rows, strict=True):
            look = POSTERIOR.faded(0.75 if key else 0.35)
            picture.add("bars", look, series=label, value=[value], height=y)
            _name_row(picture, y, f"{label}: {number(value)}")
            if key in guesses:
                _mark_guess(picture, guesses[key], y - 0.27, label, guesses[key])

    return Illustration(title, caption, draw)


def means(title: str, caption: str, shown: Mapping[str, Marginal], estimate: float) -> Illustration:
    """Each posterior's mean and 95% credible interval, with the guess whose key is its name."""

    def draw(picture: Picture, guesses: Guesses) -> None:
        heights = _begin_rows(picture, Axis("θ, probability of heads", 0, 1), len(shown))
        name = "proportion of heads"
        picture.add("lines", TRUTH.faded(0.6), series=name, value=estimate, height=[0, len(shown)])
        picture.add("labels", text=[name], value=estimate, height=len(shown), lift=8)
        for y, look, (name, one) in zip(heights, LOOKS, shown.items(), strict=False):
            ends = np.array(one.interval(0.95))
            picture.add(
                "lines", look, series=f"95% credible interval: {name}", value=ends, height=y
            )
            picture.add("means", look.thick(4), series=f"Posterior mean: {name}",
                        value=[one.mean()], height=y)  # fmt: skip
            _name_row(picture, y, f"Under the prior {name}", look.color)
            if name in guesses:
                _mark_guess(picture, guesses[name], y - 0.27, name, guesses[name])

    return Illustration(title, caption, draw)


def beliefs(
    title: str, caption: str, axis: str, scenario: Scenario,
    curves: Callable[[Guesses], Iterable[Curve]],
) -> Illustration:  # fmt: skip
    """Distributions of the parameter, which may include guesses. The axis fits the last."""
    told = scenario.with_nouns({"parameter": axis})
    return Illustration(
        title, caption, lambda p, guesses: draw_beliefs(p, told, [*curves(guesses)])
    )


@design
def predictions_design() -> Any:
    return _with_guesses(distribution_layers(), enc.x("value"), enc.y("height"))


def predictions(
    title: str, caption: str, axis: str, curves: Sequence[Curve], at: int, keys: Mapping[str, str]
) -> Illustration:
    """Predictions. `keys` gives, by a curve's name, the guess at its height over `at`."""
    shown = [curve.distribution for curve in curves if curve.distribution is not None]
    counts = shown[0].counts

    def draw(picture: Picture, guesses: Guesses) -> None:
        picture.design = predictions_design()
        last = float(max(at, *(one.ppf(0.999) for one in shown)))
        wide = Axis.covering(axis, [0, 2 * at, float(shown[-1].ppf(0.9))])
        x = picture.set_axis("x", Axis(axis, -0.55, last + 0.55, whole=True) if counts else wide)
        made = {name: guesses[key] for name, key in keys.items() if key in guesses}
        places = np.arange(last + 1) if counts else x.at(np.linspace(0, 1, 50))
        top = max(
            [*((one.pmf if counts else one.pdf)(places).max() for one in shown), *made.values()]
        )
        y = Axis.between("probability" if counts else "density", 0, 1.2 * top)
        draw_distributions(picture, curves, y=y)
        # Bars stand side by side, so a guess goes over its own distribution's.
        middles = {
            bar["series"]: (bar["left"] + bar["right"]) / 2
            for bar in picture.records("bars")
            if bar["value"] == at
        }
        for name, guess in made.items():
            _mark_guess(picture, middles.get(name, at), guess, f"{name} at {at}", guess)

    return Illustration(title, caption, draw)


@design
def sequences_design() -> Any:
    x, y = enc.x("value", named=True), enc.y("height")
    bars = enc.table("bars").mark_bar(orient="vertical", size=alt.ExprRef("width / 24"))
    read = enc.readout("series", "sequence", height="probability")
    return alt.layer(
        bars.encode(x, y.stack(None), enc.color(), enc.opacity(), tooltip=read),
        enc.texts("labels", x, y),
    )


def sequences(
    title: str, caption: str, names: Sequence[str], shown: Mapping[str, tuple[Style, list[float]]]
) -> Illustration:
    """The probability of each named sequence under two distributions."""

    def draw(picture: Picture, _: Guesses) -> None:
        picture.design, places = sequences_design(), np.arange(len(names))
        labels: list[Label] = []
        ticks = tuple(enumerate(names))
        picture.set_axis("x", Axis("the draws, in order", -0.6, len(names) - 0.4, ticks=ticks))
        top = max(max(heights) for _, heights in shown.values())
        picture.set_axis("y", Axis.between("probability", 0, 1.2 * top))
        for shift, (name, (style, heights)) in zip((-0.19, 0.19), shown.items(), strict=True):
            picture.add("bars", style.faded(0.7), series=name, sequence=list(names),
                        value=places + shift, height=heights)  # fmt: skip
            # One series is named over the middle of the chart, and the other at its tallest bar.
            at = int(np.argmax(heights)) if labels else len(names) // 2
            labels.append(Label(name, at + shift, heights[at], style))
        add_labels(picture, labels)

    return Illustration(title, caption, draw)
