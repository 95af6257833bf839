"""Single moves, whole sweeps and their mixing, as frames for the player."""

from collections.abc import Sequence

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.charts.clusters import NAMES, STYLES, Layout
from bayesviz.charts.figure import FOREVER, Figure, When
from bayesviz.charts.style import MARK, MUTED, PLUG_IN, POSTERIOR, TRUTH
from bayesviz.dataset import spaced_steps
from bayesviz.lessons.clustering import Move
from bayesviz.lessons.mixing import Chain, Race, autocorrelation
from bayesviz.numerics import Floats
from bayesviz.wording import from_log, number, percent

MOVE_PLAYER, SWEEP_PLAYER = "move", "sweep"
# The frames of one move.
STAGES = CHOSEN, OUT, PREDICTED, WEIGHED, PLACED = range(5)
OUTLINE_LEVEL = 0.9
SAMPLERS = POSTERIOR.thick(2), PLUG_IN.thick(2)
LAGS = 20


def _during(move: int, first: int, last: int = PLACED) -> When:
    return When(move * len(STAGES) + first, move * len(STAGES) + last)


def draw_moves(figure: Figure, layout: Layout, moves: Sequence[Move], j: int) -> None:
    """The points, with one taken out and each cluster's predictive made from the rest."""
    figure.frames, figure.player = len(moves) * len(STAGES), MOVE_PLAYER
    if layout.y_axis:
        lane = layout.set_axes(figure)
        for i, move in enumerate(moves):
            _draw_plane(figure, layout, move, i, j)
    else:
        lane = _draw_line(figure, layout, moves)
    for i, move in enumerate(moves):
        z, point = move.before, move.point
        layout.scatter(figure, z, np.arange(len(z)) != point, lane, _during(i, CHOSEN))
        x = layout.x[point]
        for first, last, k in (
            (CHOSEN, CHOSEN, move.source), (OUT, WEIGHED, None), (PLACED, PLACED, move.target),
        ):  # fmt: skip
            when, out = _during(i, first, last), k is None
            y = 0 if out and lane else layout.heights(np.full(len(z), k or 0), lane)[point]
            at = layout.values[point] if out else x
            figure.points(at, y, MARK.thick(9).faded(0.22), when=when)
            if k is None:
                figure.text(at, y, "?", lift=24 * bool(lane), when=when)
            else:
                figure.points(at, y, STYLES[k].thick(4.6), when=when)


def _draw_plane(figure: Figure, layout: Layout, move: Move, i: int, j: int) -> None:
    for k, (x, y) in enumerate(move.outlines(j, OUTLINE_LEVEL)):
        name = f"{OUTLINE_LEVEL:.0%} of the predictive of {NAMES[k]}"
        figure.line(x, y, STYLES[k].thick(2), name, _during(i, PREDICTED))
    here = layout.x[move.point], layout.y[move.point]
    for k in np.flatnonzero(move.others.any(axis=1)).tolist():
        x, y = layout.x[move.others[k]].mean(), layout.y[move.others[k]].mean()
        pull = MARK.thick(0.5 + 7 * move.chances[k]).faded(0.45)
        figure.rules(*here, x, y, pull, when=_during(i, WEIGHED))
        figure.text(x, y, NAMES[k], when=_during(i, CHOSEN))


def _draw_line(figure: Figure, layout: Layout, moves: Sequence[Move]) -> float:
    # Points of one size share their candidates.
    by_size = {layout.rows.weight[move.point]: move.point for move in moves}
    grids = {size: layout.candidates(point) for size, point in by_size.items()}
    places = [grids[layout.rows.weight[move.point]] for move in moves]
    curves = [move.predictives(rows) for move, (_, rows) in zip(moves, places, strict=True)]
    at_point = np.exp([move.log_predictives for move in moves])
    top = max(max(curve.max() for curve in curves), at_point.max(), 1e-290)
    title = "probability" if layout.discrete else "density"
    lane = layout.set_axes(figure, top, f"cluster and {title}")
    for i, (move, (x, _), curve) in enumerate(zip(moves, places, curves, strict=True)):
        when, value = _during(i, PREDICTED), layout.values[move.point]
        pitch = (figure.x.high - figure.x.low) / max(len(x), 4) * 0.7 / layout.clusters
        figure.rules(value, 0, value, figure.y.high, TRUTH.faded(0.6), when=_during(i, OUT))
        for k, y in enumerate(curve.T):
            name, style = f"Predictive of {NAMES[k]}", STYLES[k]
            shift = (k - (layout.clusters - 1) / 2) * pitch * layout.discrete
            if layout.discrete:
                left, right = x + shift - 0.45 * pitch, x + shift + 0.45 * pitch
                figure.rects(left, y, right, 0, style.faded(0.5), when=when)
                figure.record(x, y, name, when)
            else:
                figure.line(x, y, style.thick(2.5), name, when)
            figure.points(value + shift, at_point[i, k], style.thick(3.6), when=when)
    return lane


def draw_scores(figure: Figure, moves: Sequence[Move]) -> None:
    """A row of bars for each cluster: predictive × weight, then the chance that follows."""
    figure.frames, figure.player = len(moves) * len(STAGES), MOVE_PLAYER
    clusters = moves[0].mixture.clusters
    headings = (0.45, "predictive"), (1.45, "× weight"), (2.45, "∝ chance")
    figure.x = Axis("", 0, 3, ticks=headings, grid=False)
    ticks = tuple((-k, NAMES[k]) for k in range(clusters))
    figure.y = Axis("cluster", 0.55 - clusters, 0.5, ticks=ticks, grid=False)
    columns, thickness = np.arange(3), 0.07 * clusters
    for k in range(clusters):
        figure.rects(columns, -k, columns + 0.9, -k - thickness, MUTED.faded(0.08))
    for i, move in enumerate(moves):
        logs = move.log_predictives
        parts = (
            ("Predictive", PREDICTED, np.exp(logs - logs.max()), map(from_log, logs), np.exp(logs)),
            ("Weight", WEIGHED, move.weights, map(number, move.weights), move.weights),
            ("Chance", WEIGHED, move.chances, map(percent, move.chances), move.chances),
        )
        for column, (name, stage, lengths, texts, values) in enumerate(parts):
            when = _during(i, stage)
            figure.record(np.arange(clusters) + 1, values, f"{name} of each cluster", when)
            for k, text in enumerate(texts):
                end = column + 0.9 * lengths[k]
                figure.rects(column, -k, end, -k - thickness, STYLES[k], when=when)
                figure.text(column, -k, text, align="left", lift=10, when=when)
        row, when = -move.target, _during(i, PLACED)
        figure.rects(-0.03, row + 0.42, 3, row - 0.44, STYLES[move.target].faded(0.14), when=when)
        figure.text(2.96, row - 0.33, "✓ drawn", align="right", when=when)


def draw_sweeps(figure: Figure, layout: Layout, chain: Chain) -> None:
    """The grouping after each sweep, with the points that have just moved drawn larger."""
    shown = spaced_steps(chain.sweeps)
    figure.frames, figure.player = len(shown), SWEEP_PLAYER
    lane = layout.set_axes(figure)
    for frame, sweep in enumerate(shown):
        z, moved = chain.groupings[sweep], chain.moved(sweep)
        layout.scatter(figure, z, ~moved, lane, When.at(frame))
        layout.scatter(figure, z, moved, lane, When.at(frame), width=3.8)


def draw_traces(figure: Figure, chains: Race) -> None:
    shown = spaced_steps(chains[0].sweeps)
    figure.frames, figure.player = len(shown), SWEEP_PLAYER
    figure.set_x(Axis("sweep", 0, chains[0].sweeps, whole=True))
    figure.set_y(Axis.covering("log p(grouping, data)", *(chain.log_joints for chain in chains)))
    sweeps = np.arange(chains[0].sweeps + 1)
    dropped = len(sweeps) - len(chains[0].kept) - 1
    figure.rects(0, figure.y.low, dropped, figure.y.high, MUTED.faded(0.08))
    for chain, style in zip(chains, SAMPLERS, strict=True):
        figure.line(shown, chain.log_joints[shown], style, when=When(0, FOREVER, "grow"))
        figure.record(sweeps, chain.log_joints, chain.name)
        figure.key(chain.name, style)
    figure.key("Warm-up", MUTED.faded(0.2), "area")


def draw_autocorrelations(figure: Figure, chains: Race) -> None:
    """Of the chains that moved at all."""
    rhos: dict[int, Floats] = {
        i: autocorrelation(chain.kept)[: LAGS + 1]
        for i, chain in enumerate(chains)
        if not chain.still
    }
    figure.set_x(Axis("sweeps apart", -0.5, LAGS + 0.5, whole=True))
    figure.set_y(Axis.covering("autocorrelation", [0, 1], *rhos.values()))
    figure.horizontal(0, style=MUTED)
    for i, rho in rhos.items():
        lags, style = np.arange(len(rho)), SAMPLERS[i]
        x = lags + 0.3 * (i - 0.5)
        figure.rules(x, rho, x, 0, style.faded(0.6))
        figure.points(x, rho, style.thick(2.6))
        figure.record(lags, rho, chains[i].name)
        figure.key(chains[i].name, style, "point")
