"""The walk of (ν, χ), and sampling laws that average into a predictive."""

from collections.abc import Sequence

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.charts.figure import FOREVER, Figure, When
from bayesviz.charts.style import LIKELIHOOD, LOOKS, MARK, PLUG_IN, POSTERIOR, PRIOR
from bayesviz.charts.traces import MOST_STEMS
from bayesviz.lessons.exponential_family import Compounding, Walk
from bayesviz.marginals import Marginal
from bayesviz.numerics import Floats

COMPOUNDING = "compounding"
TRAIL = 4


def _set_axes(figure: Figure, walks: Sequence[Walk], units: str) -> None:
    def padded(title: str, values: Floats) -> Axis:
        margin = np.ptp(values) / 25
        floor = 0 if values.min() >= 0 else -np.inf
        return Axis.covering(title, values - margin, values + 2 * margin, within=(floor, np.inf))

    first = walks[0]
    nu, chi = np.concatenate([w.nu for w in walks]), np.concatenate([w.chi for w in walks])
    figure.set_x(padded(f"{first.nu_name}, which adds up {units}", nu))
    figure.set_y(padded(f"{first.chi_name}, which adds up T(y)", chi))


def draw_walk(figure: Figure, walk: Walk, units: str, player: str) -> None:
    """Each step goes right by its size, then up by its statistic."""
    nu, chi = walk.nu, walk.chi
    figure.frames, figure.player = len(nu), player
    _set_axes(figure, [walk], units)
    figure.line(nu, chi, POSTERIOR.thick(2), "Walk", When(0, FOREVER, "grow"))
    figure.points(nu[0], chi[0], PRIOR.thick(4), "Prior")
    for i in range(1, len(nu)):
        corner = [nu[i - 1], nu[i], nu[i]], [chi[i - 1], chi[i - 1], chi[i]]
        figure.line(*corner, LIKELIHOOD.thick(3), when=When.at(i))
        figure.points(nu[i], chi[i], POSTERIOR.thick(4), when=When.at(i))
    figure.key("Prior", PRIOR, "point")
    figure.key("Step: n across, T(y) up", LIKELIHOOD)
    figure.key("Posterior", POSTERIOR, "point")


def draw_routes(figure: Figure, walks: dict[str, Walk], units: str) -> None:
    """Several data sets' walks, from one prior."""
    _set_axes(figure, list(walks.values()), units)
    for (name, walk), style in zip(walks.items(), LOOKS, strict=False):
        figure.line(walk.nu, walk.chi, style.thick(2.2), name)
        figure.key(name, style)
    for name, style, i in ("Prior", PRIOR, 0), ("Posterior", POSTERIOR, -1):
        figure.points(walk.nu[i], walk.chi[i], style.thick(4), name)
        figure.label(walk.nu[i], walk.chi[i], name, style, always=True)


def places(law: Marginal, axis: Axis) -> Floats:
    """Where to read a predictive: every count in view or an even spread, or a fine grid."""
    low, high = np.clip([axis.low, axis.high], *law.support)
    if not law.counts:
        x = np.clip([*np.linspace(low, high, 61), *law.outline(24)], low, high)
        # Frozen axes may have been left behind altogether.
        x = np.unique(x) if low < high else law.outline(24)
        return x[law.pdf(x) < np.inf]
    low, high = np.ceil(low), max(np.floor(high), np.ceil(low))
    return np.arange(low, high + 1, max(np.ceil((high - low) / MOST_STEMS), 1))


def draw_compounding(figure: Figure, parts: Compounding, counts: bool) -> None:
    figure.frames, figure.player = len(parts.draws), COMPOUNDING
    x, peak = parts.x, max(parts.exact.max(), parts.average[:, -1].max())
    top = np.clip(np.median(parts.latest.max(axis=0)) * 1.35, 1.2 * peak, 4 * peak)
    figure.set_y(Axis.covering("probability" if counts else "density", [0, top or 1]))
    drawn, mean = "One draw's sampling law", "Average so far"
    half = 0.3 * (x[1] - x[0] if len(x) > 1 else 1)
    for frame, (latest, average) in enumerate(zip(parts.latest.T, parts.average.T, strict=True)):
        now = When.at(frame)
        if counts:
            figure.rects(x - half, average, x + half, 0, POSTERIOR.faded(0.55), when=now)
            figure.record(x, average, mean, now)
            figure.rules(x + half, latest, x + half, 0, PLUG_IN.thick(1.2), when=now)
            figure.points(x + half, latest, PLUG_IN, when=now)
            figure.record(x, latest, drawn, now)
        else:
            figure.line(x, latest, PLUG_IN.thick(1).faded(0.3), when=When(frame + 1, frame + TRAIL))
            figure.line(x, latest, PLUG_IN.thick(2), drawn, now)
            figure.line(x, average, POSTERIOR, mean, now)
    (figure.points if counts else figure.line)(x, parts.exact, MARK.thick(2), "Exact predictive")
    figure.key(drawn, PLUG_IN, "point" if counts else "line")
    figure.key(mean, POSTERIOR, "rect" if counts else "line")
    figure.key("Exact predictive", MARK, "point" if counts else "line")
