"""Charts that put a guess beside the answer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from bayesviz.charts import LOOKS, POSTERIOR, Axis, Figure
from bayesviz.charts.laws import Curve, draw_laws
from bayesviz.charts.ranges import parameter_axis
from bayesviz.charts.style import INK, MARK, Style
from bayesviz.exercises.parts import Guesses
from bayesviz.exercises.problem import Picture
from bayesviz.marginals import Marginal
from bayesviz.scenario import Scenario
from bayesviz.wording import number

GUESS = Style(INK, "5,4", "cross", width=2)


def mark_guess(figure: Figure, x: float, y: float, about: str) -> None:
    figure.points(x, y, GUESS.thick(4), f"Your guess: {about}")
    figure.key("Your guess", GUESS, "point")


def reach(figure: Figure, height: float) -> None:
    """Raise the top of the plot, if a guess lies above it."""
    if height > figure.y.at(0.95):
        figure.y = Axis.covering(figure.y.title, [0, 1.1 * height])


def bars(title: str, caption: str, axis: str, rows: Sequence[tuple[str, float, str]]) -> Picture:
    """A bar for each row: its label, its probability, and the key of a guess at it, if any."""

    def draw(figure: Figure, guesses: Guesses) -> None:
        values = [guesses.get(key, 0) for _, _, key in rows] + [value for _, value, _ in rows]
        figure.set_x(Axis.covering(axis, [0, 1.05 * max(values)], within=(0, 1.02)))
        figure.set_y(Axis("", 0, len(rows), ticks=(), grid=False))
        figure.key("The answer", POSTERIOR, "rect")
        for y, (label, value, key) in zip(range(len(rows) - 1, -1, -1), rows, strict=True):
            figure.rects(0, y + 0.1, value, y + 0.5, POSTERIOR.faded(0.75 if key else 0.35))
            figure.record(value, y, label)
            figure.text(figure.x.at(0.01), y + 0.72, f"{label}: {number(value)}", MARK, "left")
            if key:
                mark_guess(figure, guesses[key], y + 0.3, label)

    return Picture(title, caption, draw)


def draw_beliefs(figure: Figure, scenario: Scenario, axis: str, curves: Sequence[Curve]) -> None:
    """Laws of the parameter. The axis is fitted to the last, and reaches for the others."""
    *others, last = (curve.law for curve in curves if curve.law is not None)
    fitted = parameter_axis(scenario.model, 0, scenario.typical, [last], others)
    figure.set_x(replace(fitted, title=axis))
    draw_laws(figure, curves)


def means(title: str, caption: str, laws: Mapping[str, Marginal], estimate: float) -> Picture:
    """Each law's mean and 95% interval, with the guess whose key is its name."""

    def draw(figure: Figure, guesses: Guesses) -> None:
        figure.set_x(Axis("θ, chance of heads", 0, 1))
        figure.set_y(Axis("", 0, len(laws) + 0.5, ticks=(), grid=False))
        figure.vertical(estimate, "share of heads", MARK.faded(0.6))
        for i, (name, law) in enumerate(laws.items()):
            y, (low, high) = len(laws) - i - 0.4, law.interval(0.95)
            figure.rules(low, y, high, y, LOOKS[i])
            figure.record([low, high], y, f"95% interval: {name}")
            figure.points(law.mean(), y, LOOKS[i].thick(4), f"Posterior mean: {name}")
            figure.key(f"From {name}", LOOKS[i], "point")
        for i, name in enumerate(laws):
            mark_guess(figure, guesses[name], len(laws) - i - 0.7, name)

    return Picture(title, caption, draw)


def predictions(
    title: str, caption: str, axis: str, curves: Sequence[Curve], at: int, keys: Mapping[str, str]
) -> Picture:
    """Laws of a count. `keys` gives, by a curve's name, the guess at its height over `at`."""

    def draw(figure: Figure, guesses: Guesses) -> None:
        last = max(at, *(curve.law.ppf(0.999) for curve in curves if curve.law is not None))
        figure.set_x(Axis(axis, -0.55, float(last) + 0.55, whole=True))
        draw_laws(figure, [replace(curve, labelled=False) for curve in curves])
        reach(figure, max(guesses[key] for key in keys.values()))
        # Stems stand side by side, so a guess goes over its own law's.
        stems = [shape.columns[0] for shape in figure.shapes if shape.kind == "point"]
        for curve, places in zip(curves, stems, strict=True):
            if curve.name in keys:
                x = next((x for x in places if abs(x - at) < 0.5), at)
                mark_guess(figure, x, guesses[keys[curve.name]], f"{curve.name} at {at}")

    return Picture(title, caption, draw)


def sequences(
    title: str, caption: str, names: Sequence[str], laws: Mapping[str, tuple[Style, list[float]]]
) -> Picture:
    """The probability of each named sequence under two laws."""

    def draw(figure: Figure, _: Guesses) -> None:
        x, ticks = np.arange(len(names)), tuple(enumerate(names))
        figure.set_x(Axis("the draws, in order", -0.6, len(names) - 0.4, ticks=ticks, grid=False))
        top = max(max(heights) for _, heights in laws.values())
        figure.set_y(Axis.covering("probability", [0, 1.1 * top]))
        for shift, (name, (style, heights)) in zip((-0.19, 0.19), laws.items(), strict=True):
            figure.rects(x + shift - 0.16, 0, x + shift + 0.16, heights, style.faded(0.6))
            figure.points(x + shift, heights, style.thick(2.8))
            figure.record(x, heights, name)
            figure.key(name, style, "point")

    return Picture(title, caption, draw)
