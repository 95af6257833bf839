"""Runs that fan out, reordered sequences, a permutation check and partial pooling."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.charts.figure import FOREVER, Figure, When
from bayesviz.charts.laws import Curve, draw_laws
from bayesviz.charts.ranges import axis_over, window
from bayesviz.charts.style import LIKELIHOOD, LOOKS, MARK, MUTED, POSTERIOR, SOLID, TRUTH, Style
from bayesviz.lessons.exchangeability import SEQUENCES, FlipLaw, OrderCheck, Pooling
from bayesviz.lessons.urn import Fans
from bayesviz.marginals import Marginal
from bayesviz.numerics import Floats
from bayesviz.wording import number

FAN_PLAYER, POOL_PLAYER = "fan", "pooling"
URN, IID = LOOKS[0], replace(LOOKS[2], dash=SOLID)
OBSERVED = Style(LIKELIHOOD.color, width=3.5)
RUNS_DRAWN = 12
# Which of them stands out.
BOLD_RUN = 9
BINS = 12
# The law at the edge is this wide, beside runs of width 1.
EDGE = 0.4
SHUFFLES_DRAWN = 20
GROWING = When(0, FOREVER, "grow")


def fan_axis(title: str, law: Marginal, fans: Fans, support: tuple[float, float]) -> Axis:
    """Room for the law, and for nearly all runs once their first swings are over."""
    settled = np.concatenate([fans.urn[len(fans.urn) // 4 :], fans.iid[len(fans.iid) // 4 :]])
    ends = np.quantile(np.minimum(settled, 1e300), [0.02, 0.98])
    low, high = window([law], [], (ends[0], ends[1]), tail=0.01)
    return axis_over(title, (min(low, ends[0]), max(high, ends[1])), support)


def _typical_runs(runs: Floats) -> Floats:
    """Runs spread evenly by where they end, as a random handful would often mislead."""
    ranks = (np.arange(RUNS_DRAWN) + 0.5) / RUNS_DRAWN * runs.shape[1]
    return np.argsort(runs[-1], kind="stable")[ranks.astype(int)]


def draw_fan(
    figure: Figure, name: str, style: Style, runs: Floats, axis: Axis, limit: Curve
) -> None:
    """A few runs as lines. At the edge, all of them as bars, beside the law that they approach."""
    steps = len(runs)
    figure.frames, figure.player = steps, FAN_PLAYER
    ticks = tuple((n, str(n)) for n in (1, *range(steps // 3, steps + 1, steps // 3)))
    figure.set_x(Axis("draws so far", 1, steps * (1.02 + EDGE), ticks=ticks))
    y = figure.set_y(axis)
    n, reach = np.arange(1, steps + 1), np.clip(runs, y.at(-50), y.at(50))
    for place, run in enumerate(_typical_runs(runs)):
        look = style.thick(3.2) if place == BOLD_RUN else style.thick(1.2).faded(0.7)
        figure.line(n, reach[:, run], look, f"Run {run + 1}", GROWING)
    figure.key(name, style)
    _draw_edge(figure, runs, style, limit, steps * 1.02, steps * EDGE)


def _draw_edge(
    figure: Figure, runs: Floats, style: Style, limit: Curve, start: float, width: float
) -> None:
    assert limit.law is not None
    y, upright = figure.y, Figure(x=figure.y)
    draw_laws(upright, [replace(limit, labelled=False)])
    edges = y.at(np.linspace(0, 1, BINS + 1))
    places = y.place(runs)
    # The nudge keeps a value that lies on a bin's edge from falling either way by rounding.
    bins = np.where(abs(places - 0.5) <= 0.5, np.minimum(places * BINS + 1e-9, BINS - 1) // 1, -1)
    shares = (bins[..., None] == np.arange(BINS)).mean(axis=1)
    # Beside spikes a bar is a probability. Beside a density, its area is.
    heights = shares if upright.y.title == "probability" else shares / (edges[1] - edges[0])
    top = max(upright.y.high, heights[-1].max())
    for frame, row in enumerate(heights):
        ends = start + width * np.minimum(row / top, 1)
        figure.rects(start, edges[:-1], ends, edges[1:], style.faded(0.4), when=When.at(frame))
    figure.record((edges[:-1] + edges[1:]) / 2, shares[-1], "Share of runs that end in each bin")
    for shape in upright.shapes:
        if shape.name:
            figure.record(shape.columns[0], shape.columns[1], shape.name)
        if shape.kind != "unseen":
            pairs = zip(shape.columns[::2], shape.columns[1::2], strict=True)
            turned = [c for x, h in pairs for c in (start + width * np.minimum(h / top, 1.1), x)]
            figure.shapes.append(replace(shape, columns=tuple(turned), name=""))
    figure.rules(start, y.low, start, y.high, MUTED)
    figure.key(limit.name, limit.style)


def mark_parameter(figure: Figure, fans: Fans) -> None:
    value = fans.parameters[_typical_runs(fans.iid)[BOLD_RUN]]
    figure.rules(1, value, len(fans.iid), value, TRUTH, "The bold run's parameter")


def draw_orders(figure: Figure, orders: dict[str, Floats], unit: str) -> None:
    """Each order's log factors, as bars side by side."""
    steps = np.arange(1, 1 + len(next(iter(orders.values()))))
    figure.set_x(Axis("place in the sequence", 0.5, len(steps) + 0.5, whole=True, grid=False))
    factors = {name: np.exp(np.minimum(logs, 690)) for name, logs in orders.items()}
    figure.set_y(Axis.covering(f"{unit}, given the past", [0], *factors.values()))
    for shift, style, (name, heights) in zip((-0.2, 0.2), (URN, IID), factors.items(), strict=True):
        x = steps + shift
        figure.rects(x - 0.17, heights, x + 0.17, 0, style.faded(0.55))
        figure.points(x, heights, style.thick(3))
        figure.record(steps, heights, name)
        figure.key(name, style, "point")


def flips_text(index: int) -> str:
    return "".join("TH"[flip] for flip in SEQUENCES[index])


def draw_flips(figure: Figure, law: FlipLaw) -> None:
    """A bar for each sequence, in groups that have the same number of heads."""
    heads, p = SEQUENCES.sum(axis=1), law.probabilities
    y = -(np.arange(len(p)) + 0.6 * heads)
    ticks = tuple((float(at), flips_text(i)) for i, at in enumerate(y))
    figure.set_y(Axis("", y[-1] - 0.6, 0.6, ticks=ticks, grid=False))
    figure.set_x(Axis.covering("probability of the sequence", [0, 1.35 * p.max()]))
    for count in np.unique(heads):
        group = heads == count
        style = (URN, IID)[count % 2]
        figure.rects(0, y[group] - 0.4, p[group], y[group] + 0.4, style.faded(0.7))
        label = f"{count} head{'s' * int(count != 1)}"
        figure.text(figure.x.high, y[group].mean(), label, style, "right")
    for i, probability in enumerate(p):
        figure.record(heads[i], probability, flips_text(i))


def draw_order_check(figure: Figure, check: OrderCheck, name: str) -> None:
    shown = check.shuffled[:SHUFFLES_DRAWN]
    bound = np.quantile(abs(check.shuffled).max(axis=1), 0.95, method="higher")
    figure.set_x(Axis("rows so far", 0, check.rows_seen[-1], whole=True))
    reach = [-1.25 * bound, 1.25 * bound]
    figure.set_y(Axis.covering("running total of departures, in sds", check.real, shown, reach))
    figure.rects(0, -bound, figure.x.high, bound, MUTED.faded(0.07))
    for i, path in enumerate(shown, 1):
        figure.line(check.rows_seen, path, MUTED.faded(0.25), f"Shuffle {i}")
    figure.rules(0, [-bound, bound], figure.x.high, [-bound, bound], TRUTH, "95% of shuffles")
    figure.line(check.rows_seen, check.real, OBSERVED, name)
    figure.key(name, OBSERVED)
    figure.key("Shuffles", MUTED)
    figure.key("95% of shuffles stay inside", TRUTH)


def draw_pooling(figure: Figure, pooling: Pooling, names: Sequence[str]) -> None:
    strengths = pooling.strengths
    figure.frames, figure.player = len(strengths), POOL_PLAYER
    title = "strength of the shared prior, in flips"
    figure.set_x(Axis(title, strengths[0], strengths[-1], log=True))
    figure.set_y(Axis("each coin's posterior mean", 0, 1.05))
    figure.horizontal(pooling.centre, style=TRUTH)
    for name, means in zip(names, pooling.means.T, strict=True):
        figure.line(strengths, means, POSTERIOR.thick(2), name, GROWING)
        figure.text(strengths[0], means[0], name, MARK, "left", lift=9)
    for frame, (strength, means) in enumerate(zip(strengths, pooling.means, strict=True)):
        figure.points(strength, means, POSTERIOR.thick(3), when=When.at(frame))
    figure.key("One coin", POSTERIOR.thick(2))
    figure.key(f"All flips together: {number(pooling.centre)}", TRUTH)
