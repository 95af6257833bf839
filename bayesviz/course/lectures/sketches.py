"""A drawn guess at the posterior: heights from 0 to 1, evenly spaced across a chart's axis."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.integrate import cumulative_trapezoid

from bayesviz.charts.axis import Axis
from bayesviz.charts.naming import Label, add_labels
from bayesviz.charts.picture import Picture
from bayesviz.charts.style import PLUG_IN, Style
from bayesviz.charts.update import draw_update
from bayesviz.course.exercises.parts import Verdict
from bayesviz.course.lectures.subject import scenario_of
from bayesviz.lesson import Axes, Controls, Scene, View
from bayesviz.lesson.blocks import Lesson
from bayesviz.scenario import Scenario
from bayesviz.scenario.links import Saved
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Array
from bayesviz.text.numbers import number, percent, sentences

POINTS = 101
TITLE = "Sketch the posterior"
GUESS = Style(PLUG_IN.color, width=3)
# A hand is allowed this far off centre, in posterior sds, and this factor in width.
NEAR, ALIKE = 0.4, 1.3
# With the right centre and width, a curve that shares less of its area has the wrong shape.
LEAST_OVERLAP = 0.7
FLOOR = 0.05
# The distance between a normal distribution's quartiles, in sds.
QUARTILES_APART = 1.349
_QUARTILES = [0.25, 0.5, 0.75]


def checked(heights: object) -> Array:
    try:
        drawn = np.asarray(heights, dtype=float)
    except (TypeError, ValueError):
        drawn = np.empty(0)
    if drawn.shape != (POINTS,) or not np.all((drawn >= 0) & (drawn <= 1)) or not drawn.any():
        raise ValueError("Draw a curve across the chart first.")
    return drawn


@dataclass(frozen=True)
class SketchTarget:
    """The posterior to be guessed, on the axis that its chart has."""

    scenario: Scenario
    posterior: Marginal
    axis: Axis

    @classmethod
    def of(cls, scenario: Scenario) -> "SketchTarget":
        posterior, picture = scenario.posterior.marginal(scenario.j), Picture()
        if len(posterior.atoms()[0]):
            raise ValueError("This posterior has spikes, so it can't be sketched as a curve.")
        draw_update(picture, scenario)
        return cls(scenario, posterior, picture.axes["x"])

    @classmethod
    def at(cls, view: Saved) -> "SketchTarget":
        return cls.of(scenario_of(view))

    def density(self, heights: object) -> tuple[Array, Array]:
        """A sketch's points, rescaled to area 1."""
        x, drawn = self.axis.at(np.linspace(0, 1, POINTS)), checked(heights)
        return x, drawn / np.trapezoid(drawn, x)

    def mark(self, heights: object) -> Verdict:
        """Centres are medians and widths are between quartiles, so a stray tail counts little."""
        x, density = self.density(heights)
        # A hand that follows the axis stays a little above it, and means nothing by that.
        density = np.where(density > FLOOR * density.max(), density, 0)
        density /= np.trapezoid(density, x)
        fine = np.linspace(x[0], x[-1], 8 * POINTS)
        cdf = cumulative_trapezoid(np.interp(fine, x, density), fine, initial=0)
        low, centre, high = np.interp(_QUARTILES, cdf / cdf[-1], fine)
        first, median, last = self.posterior.ppf(_QUARTILES)
        sd = (last - first) / QUARTILES_APART
        shift, ratio = (centre - median) / sd, (high - low) / (last - first)
        overlap = float(np.minimum(np.diff(cdf), np.diff(self.posterior.cdf(fine))).sum())
        near = abs(shift) <= NEAR and 1 / ALIKE <= ratio <= ALIKE
        shape = ", but another shape" if near and overlap < LEAST_OVERLAP else ""
        return Verdict(
            bool(near) and not shape,
            sentences(
                f"{_placed(shift)}, {_sized(ratio)}{shape}.",
                f"The sketch centres on {number(centre, sd)}, and the posterior on "
                f"{number(median, sd)}.",
                f"They share {percent(round(overlap, 2))} of their area."
                if 0.01 <= overlap <= 0.99
                else f"They share almost {'all' if overlap > 0.5 else 'none'} of their area.",
            ),
        )

    def picture(
        self,
        sketches: Sequence[object] = (),
        revealed: bool = True,
        height: int = 380,
        picture: Picture | None = None,
        now: Scenario | None = None,
    ) -> Picture:
        """Prior, likelihood and any sketches, with the posterior over them once it is revealed.

        `now` is the scenario that the curves are of, if a slider has changed it.
        """
        picture, curves = picture or Picture(TITLE, height), list(map(self.density, sketches))
        settle = picture.settle

        def with_room(name: str, wanted: Axis) -> Axis:
            """For a sketch that is taller than the truth."""
            return settle(name, wanted.over(0, 1.3 * wanted.high) if name == "y" else wanted)

        picture.settle = with_room
        draw_update(picture, now or self.scenario)
        if not revealed:
            picture = picture.revealed(len(picture.series) - 1)
        style = GUESS if len(curves) == 1 else GUESS.thick(1.5).faded(0.35)
        for i, (x, density) in enumerate(curves, 1):
            picture.add("curves", style, series=f"Sketch {i}", value=x, density=density)
        if len(curves) == 1:
            top = np.argmax(density)
            peak = min(density[top], 0.9 * picture.axes["y"].high)
            add_labels(picture, [Label("Sketch", x[top], peak, GUESS)])
        picture.description = "The prior and the likelihood"
        if revealed:
            picture.description += ", and the posterior"
        return picture


def _placed(shift: float) -> str:
    if abs(shift) <= NEAR:
        return "Right centre"
    side = "right" if shift > 0 else "left"
    return f"A little too far {side}" if abs(shift) < 1 else f"Too far {side}"


def _sized(ratio: float) -> str:
    factor, way = (ratio, "wide") if ratio > 1 else (1 / ratio, "narrow")
    if factor <= ALIKE:
        return "right width"
    if factor < 1.7:
        return f"a little too {way}"
    return f"{'twice' if factor < 2.5 else f'{factor:.0f} times'} too {way}"


def lesson(view: Saved, sketches: Sequence[object] = (), revealed: bool = True) -> Lesson:
    """A lesson of one chart: some sketches, and the curves of the scenario that it is run on."""
    target = SketchTarget.at(view)

    def draw(scenario: Scenario, _: Controls, axes: Axes) -> Scene:
        return [target.picture(sketches, revealed, picture=axes.picture(TITLE, 380), now=scenario)]

    return lambda _scenario, _controls: [View(draw)]
