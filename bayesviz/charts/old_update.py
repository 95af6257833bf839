"""Pictures of one update."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bayesviz.beliefs import Belief, Conjugate, Restricted, conjugate_behind
from bayesviz.charts.axis import Axis
from bayesviz.charts.figure import Figure
from bayesviz.charts.laws import Curve, draw_laws
from bayesviz.charts.ranges import parameter_axis
from bayesviz.charts.style import LIKELIHOOD, MARK, MUTED, POSTERIOR, PRIOR, SOLID, Style
from bayesviz.dataset import Dataset
from bayesviz.lessons.updating import WeightedAverage
from bayesviz.marginals import Piece
from bayesviz.numerics import quiet
from bayesviz.scenario import Scenario
from bayesviz.wording import number, percent

DRAWS = 300


def belief_curve(belief: Belief, j: int, name: str, style: Style, **options: Any) -> Curve:
    """A belief about one parameter. An improper one has a shape, but no height."""
    whole = conjugate_behind(belief)
    if whole is None or belief.proper:
        return Curve(name, style, belief.marginal(j), **options)
    cut = (belief.low, belief.high) if isinstance(belief, Restricted) and belief.held == j else None
    return Curve(f"{name} (improper)", style, kernel=whole.distribution.marginal(j), cut=cut)


def draw_update(
    figure: Figure,
    scenario: Scenario,
    shaded: Sequence[Piece] = (),
    zoomed: bool = False,
) -> None:
    model, s, j = scenario.model, scenario.data.summary, scenario.j
    prior, posterior = scenario.prior.belief, scenario.posterior
    curves = [belief_curve(prior, j, "Prior", PRIOR)]
    focus = [posterior.marginal(j)] if posterior.proper else []
    context = [prior.marginal(j)] if prior.proper and not zoomed else []
    if s.weight:
        likelihood = scenario.data.likelihood(j)
        name = (
            "Likelihood (rescaled)"
            if len(model.parameters) == 1
            else "Likelihood (profile, rescaled)"
        )
        curves.append(Curve(name, LIKELIHOOD, kernel=likelihood))
        if likelihood.proper and not (zoomed and focus):
            # A likelihood from a few values has far tails, which mustn't squeeze the posterior.
            (focus if s.weight > 8 or not focus else context).append(likelihood)
    curves.append(belief_curve(posterior, j, "Posterior", POSTERIOR, filled=True, shaded=shaded))
    figure.set_x(parameter_axis(model, j, scenario.typical, focus, context))
    draw_laws(figure, curves)


def draw_weighted_average(figure: Figure, average: WeightedAverage, symbol: str) -> None:
    """A see-saw: the posterior mean is where the two weights balance."""
    ends, weight = np.array([average.prior_mean, average.data_estimate]), average.prior_weight
    gap = np.ptp(ends)
    figure.set_x(Axis.covering(symbol, [ends.min() - gap / 2, ends.max() + gap / 2]))
    figure.set_y(Axis("", 0, 1, ticks=()))
    figure.line(ends, [0.35, 0.35], MARK.thick(3))
    for x, share, name, style in zip(
        ends, (weight, 1 - weight), ("Prior", "Data"), (PRIOR, LIKELIHOOD), strict=True
    ):
        figure.points(x, 0.35, Style(style.color, width=2 + 9 * np.sqrt(share)), name)
        figure.text(x, 0.82 if style is PRIOR else 0.64, f"{name}: weight {percent(share)}", style)
    figure.points(
        average.posterior_mean,
        0.24,
        Style(POSTERIOR.color, symbol="triangle-up", width=5),
        "Posterior mean",
    )
    figure.text(
        average.posterior_mean,
        0.04,
        f"Posterior mean {number(average.posterior_mean, gap)}",
        POSTERIOR,
    )


@quiet
def draw_plane(figure: Figure, prior: Belief, data: Dataset, j: int, level: float) -> str:
    """Draws from the prior and the posterior, two parameters at a time."""
    model, posterior = prior.model, prior.absorb(data.summary)
    plane = model.plane(j)
    assert plane is not None
    after = np.array(plane.project(posterior.sample(DRAWS)))
    before = np.array(plane.project(prior.sample(DRAWS))) if prior.proper else np.empty((2, 0))
    regions = posterior.regions(j, level) if isinstance(posterior, Conjugate) else {}
    rows = np.empty((2, 0))
    if plane.data and data.given is not None:
        rows = data.given.total[:: len(data.given) // 500 + 1, plane.data].T
    if plane.corners:
        _draw_simplex(figure, plane.corners)
    else:
        for axis, title, setter in (
            (0, plane.x_title, figure.set_x),
            (1, plane.y_title, figure.set_y),
        ):
            low, high = np.nanquantile(after[axis], [0.02, 0.98], method="nearest")
            reach = 3 * (high - low) or np.inf
            wider = np.nanquantile(np.append(before[axis], low), [0.02, 0.98], method="nearest")
            outlines = (outline[axis] for outline in regions.values())
            setter(
                Axis.covering(
                    title,
                    [low, high],
                    np.clip(wider, low - reach, high + reach),
                    rows[axis],
                    *outlines,
                )
            )
    clouds = (
        ("Data", rows, LIKELIHOOD),
        ("Prior draws", before, PRIOR),
        ("Posterior draws", after, POSTERIOR),
    )
    for name, (x, y), style in clouds:
        if len(x):
            figure.points(x, y, style.thick(1.6).faded(0.5), name)
            figure.key(name, style, "point")
    for (name, (x, y)), dash in zip(regions.items(), (SOLID, "6,4"), strict=False):
        style, label = Style(POSTERIOR.color, dash, width=2), f"{percent(level)} for the {name}"
        figure.line(x, y, style, label)
        figure.key(label, style)
    outside = np.count_nonzero(
        ~np.all(
            [
                abs(figure.x.place(before[0]) - 0.5) <= 0.5,
                abs(figure.y.place(before[1]) - 0.5) <= 0.5,
            ],
            axis=0,
        )
    )
    sources = (
        "the prior and the posterior"
        if prior.proper
        else "the posterior; an improper prior has none"
    )
    beyond = f" {outside} of the prior's lie outside the chart." if outside else ""
    return f"{DRAWS} random draws from {sources}.{beyond}"


def _draw_simplex(figure: Figure, corners: tuple[str, ...]) -> None:
    top = np.sqrt(0.75)
    figure.set_x(Axis("", -0.25, 1.25, ticks=()))
    figure.set_y(Axis("", -0.12, top + 0.1, ticks=()))
    figure.line([0, 1, 0.5, 0], [0, 0, top, 0], MUTED.thick(1.5))
    for name, x, y, lift in zip(corners, (0, 1, 0.5), (0, 0, top), (-14, -14, 14), strict=True):
        figure.text(x, y, name, lift=lift)
