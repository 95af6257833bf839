"""Pictures of predictions and of replicated data."""

import numpy as np

from bayesviz.beliefs import Belief
from bayesviz.charts.axis import Axis
from bayesviz.charts.figure import Figure
from bayesviz.charts.laws import Curve, draw_laws
from bayesviz.charts.ranges import outcome_axis
from bayesviz.charts.style import LIKELIHOOD, PLUG_IN, POSTERIOR, PRIOR
from bayesviz.lessons.checking import Check, Replicates
from bayesviz.lessons.phrases import units_text
from bayesviz.numerics import Floats
from bayesviz.wording import interval_text, number, percent

SHOWN_REPLICATES = 7


def draw_prior_predictive(figure: Figure, prior: Belief, j: int) -> str:
    model = prior.model
    k = model.outcome_for(j)
    law, what = prior.forecast(10, k), model.outcomes[k].describe(units_text(model, 10))
    figure.set_x(outcome_axis(what, [law]))
    draw_laws(figure, [Curve("Prior predictive", PRIOR, law, filled=True, labelled=False)])
    return (
        f"This prior expects the {what} to lie in {interval_text(law, 0.9)}, with at least 90% "
        "probability."
    )


def draw_variance_split(
    figure: Figure, noise: float, uncertainty: float, plug_in: float | None
) -> None:
    bars = [(1.0, "predictive")] + ([(0.0, "plug-in")] if plug_in is not None else [])
    figure.set_x(Axis.covering("variance", [0, noise + uncertainty, plug_in or 0]))
    figure.set_y(Axis("", -0.6, 1.6, ticks=tuple(bars), grid=False))
    parts = [
        ("Sampling noise", 0, noise, PRIOR.faded(0.55)),
        ("Parameter uncertainty", noise, noise + uncertainty, POSTERIOR),
    ]
    for name, start, end, style in parts:
        figure.rects(start, 0.65, end, 1.35, style, name)
        figure.key(name, style, "rect")
    if plug_in is not None:
        figure.rects(0, -0.35, plug_in, 0.35, PRIOR.faded(0.55), "Plug-in's sampling noise")


def draw_coverage(figure: Figure, horizons: Floats, coverages: Floats) -> None:
    figure.set_x(Axis.covering("horizon m", horizons, log=True))
    figure.set_y(Axis("real coverage", 0, 1.12, ticks=((0, "0"), (0.5, "50%"), (0.95, "95%"))))
    figure.line(horizons, coverages, PLUG_IN, "Coverage of the plug-in's 95% interval")
    figure.points(horizons, coverages, PLUG_IN.thick(3))
    for m, share in zip(horizons, coverages, strict=True):
        figure.label(m, share, percent(share), PLUG_IN, always=True)


def _bins(values: Floats, size: int) -> Floats:
    """Edges that give each count its own bar, where there are few counts."""
    low, high = values.min(), values.max()
    if np.all(values == np.round(values)) and high - low < 2**52:
        width = np.ceil((high - low + 1) / size)
        return low - 0.5 + width * np.arange(np.ceil((high - low + 1) / width) + 1)
    return np.linspace(low, max(high, low + 1e-12 * abs(low) + 1e-300), size + 1)


def draw_replicates(figure: Figure, replicates: Replicates, title: str) -> None:
    """A histogram of the real data, above those of a few replicates."""
    sets = np.vstack([replicates.real, replicates.drawn[:SHOWN_REPLICATES]])
    edges = _bins(sets[np.isfinite(sets)], 40)
    counts = np.array([np.histogram(values, edges)[0] for values in sets])
    names = ["real data", *(f"replicate {i}" for i in range(1, len(sets)))]
    floors = np.arange(len(sets))[::-1]
    figure.set_x(Axis(title, edges[0], edges[-1], whole=edges[0] % 1 == 0.5))
    figure.set_y(
        Axis("", 0, len(sets), ticks=tuple(zip(floors + 0.3, names, strict=True)), grid=False)
    )
    for name, floor, row, style in zip(
        names, floors, counts, [LIKELIHOOD] + [POSTERIOR.faded(0.7)] * len(sets), strict=False
    ):
        # A lone outlier must still show.
        heights, used = np.maximum(0.9 * row / counts.max(), 0.12), row > 0
        inset = 0.04 * (edges[1] - edges[0])
        figure.rects(
            edges[:-1][used] + inset, floor, edges[1:][used] - inset, floor + heights[used], style
        )
        figure.record((edges[:-1] + edges[1:]) / 2, row, f"{name}: count")


def draw_check(figure: Figure, check: Check, statistic: str) -> None:
    low, high = np.quantile(check.replicated, [0.002, 0.998], method="nearest")
    values = np.clip(check.replicated, low, high)
    edges = _bins(values, 30)
    counts = np.histogram(values, edges)[0]
    figure.set_x(Axis.covering(statistic, edges, check.observed))
    figure.set_y(Axis.covering("replicates", [0, counts.max() * 1.2], whole=True))
    figure.rects(edges[:-1], counts, edges[1:], 0, POSTERIOR.faded(0.6), "Replicates")
    figure.vertical(
        check.observed, f"real data: {number(check.observed, high - low)}", LIKELIHOOD.thick(3)
    )
