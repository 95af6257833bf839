"""Pictures of how the answer depends on the prior."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.charts.figure import MARGINS, Figure
from bayesviz.charts.laws import draw_laws
from bayesviz.charts.old_update import belief_curve
from bayesviz.charts.ranges import parameter_axis
from bayesviz.charts.style import (
    LIKELIHOOD,
    LOOKS,
    MARK,
    MUTED,
    POSTERIOR,
    PRIOR,
    RAMP,
    TRUTH,
    Style,
)
from bayesviz.lessons.sensitivity import PowerScaling
from bayesviz.numerics import Floats
from bayesviz.scenario import NamedPrior, Scenario
from bayesviz.wording import exact, number

MAP_COLUMNS, MAP_ROWS = 80, 36


def draw_priors_and_posteriors(
    figure: Figure, scenario: Scenario, priors: Sequence[NamedPrior], level: float
) -> None:
    """Three rows on one axis: the priors, their posteriors, and the posteriors' intervals."""
    j = scenario.j
    after = [
        belief_curve(scenario.posterior_of(p), j, p.name, LOOKS[p.look], filled=True)
        for p in priors
    ]
    before = [belief_curve(p.belief, j, p.name, LOOKS[p.look], labelled=False) for p in priors]
    laws = [curve.law for curve in after if curve.law]
    context = [curve.law for curve in before if curve.law]
    figure.set_x(parameter_axis(scenario.model, j, scenario.typical, laws, context))
    floor = 0.045 * len(priors) + 0.03
    rows = (0.85, "priors"), ((floor + 0.7) / 2, "posteriors"), (floor / 2, "intervals")
    figure.y = Axis("density, each row rescaled", 0, 1, ticks=rows, grid=False)
    for name, curves, bottom, top in ("prior", before, 0.72, 1), ("posterior", after, floor, 0.71):
        panel = Figure(name, int(MARGINS + (figure.height - MARGINS) * (top - bottom)), x=figure.x)
        draw_laws(panel, curves, rivals=True)
        figure.inset(panel, bottom, top)
        figure.horizontal(bottom, style=MUTED)
    figure.keys = {curve.name: (curve.style, "line") for curve in after}
    for row, (curve, law) in enumerate(zip(after, laws, strict=True)):
        (low, high), y = law.interval(level), floor - 0.045 * (row + 1)
        figure.rules(low, y, high, y, Style(curve.style.color, width=3), f"{curve.name}: interval")
        figure.points(law.median(), y, curve.style.thick(3.4), f"{curve.name}: median")


def map_cells(figure: Figure) -> tuple[Floats, Floats]:
    """The prior mean and strength at the centre of each cell of the figure's map."""
    across, up = ((np.arange(size) + 0.5) / size for size in (MAP_COLUMNS, MAP_ROWS))
    return tuple(np.meshgrid(figure.x.at(across), figure.y.at(up)))  # type: ignore[return-value]


def draw_map(figure: Figure, name: str, values: Floats, deepest: float = np.inf) -> None:
    """Shade the cells in bands. Values more than `deepest` below the top share one band."""
    finite = values[np.isfinite(values)]
    low, high = max(finite.min(), finite.max() - deepest), finite.max()
    inner = [tick for tick in Axis.covering("", [low, high]).marks() if low < tick[0] < high][-6:]
    bands = np.where(np.isfinite(values), np.digitize(values, [cut for cut, _ in inner]), -1)
    words = [text for _, text in inner]
    names = (
        [f"below {words[0]}", *(f"{a} to {b}" for a, b in pairwise(words)), f"above {words[-1]}"]
        if inner
        else [f"about {number(high)}"]
    )
    # Neighbouring cells of one band are drawn as one rectangle.
    row, start = np.nonzero(np.diff(bands, axis=1, prepend=-2))
    end = np.where(np.append(np.diff(row), 1), MAP_COLUMNS, np.roll(start, -1))
    for band, text in enumerate(names):
        style = Style(RAMP[band * (len(RAMP) - 1) // max(len(names) - 1, 1)], opacity=0.5)
        own = bands[row, start] == band
        x, x2 = (figure.x.at(edge[own] / MAP_COLUMNS) for edge in (start, end))
        figure.rects(
            x, figure.y.at(row[own] / MAP_ROWS), x2, figure.y.at((row[own] + 1) / MAP_ROWS), style
        )
        figure.key(text, style, "rect")
    figure.record(*map_cells(figure), name, values=values)


def mark_prior(figure: Figure, prior: NamedPrior, mean: float, strength: float) -> None:
    x, y = (
        np.clip(mean, figure.x.low, figure.x.high),
        np.clip(strength, figure.y.low, figure.y.high),
    )
    style = LOOKS[prior.look]
    figure.points(x, y, Style(MARK.color, symbol=style.symbol, width=5))
    figure.points(x, y, style.thick(3.6), prior.name)
    name = prior.name + (" (beyond the edge)" if x != mean or y != strength else "")
    figure.label(x, y, name, MARK, always=True, aside=True)


def draw_disagreement(
    figure: Figure, n: Floats, gaps: Floats, tolerance: float, now: float, units: str
) -> None:
    figure.set_x(Axis.covering(f"n, {units}", n, log=True))
    figure.set_y(
        Axis.covering(
            "gap between posterior means", np.maximum(gaps, tolerance / 100), tolerance, log=True
        )
    )
    figure.line(n[np.isfinite(gaps)], gaps[np.isfinite(gaps)], POSTERIOR, "gap")
    figure.horizontal(tolerance, f"tolerance {exact(tolerance)}", TRUTH)
    figure.vertical(now, "these data")


def draw_power_scaling(figure: Figure, scaling: PowerScaling, title: str) -> None:
    figure.set_x(Axis("power", 0.5, 2, log=True, ticks=((0.5, "½"), (1, "1"), (2, "2"))))
    figure.set_y(Axis.covering(title, scaling.prior, scaling.likelihood))
    for name, quantiles, style in (
        ("Prior", scaling.prior, PRIOR),
        ("Likelihood", scaling.likelihood, LIKELIHOOD),
    ):
        known = np.isfinite(quantiles).all(axis=1)
        low, median, high = quantiles[known].T
        figure.area(scaling.powers[known], high, low, style.faded(0.18), f"{name}: 16% to 84%")
        figure.line(scaling.powers[known], median, style.thick(3), f"{name}: median")
        figure.key(f"{name} raised to the power", style)
