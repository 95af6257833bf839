"""Markov chains: their moves, as frames for a player, and their traces."""

from typing import Any

import numpy as np

from bayesviz.analysis.computing.gibbs import GibbsRun
from bayesviz.analysis.computing.metropolis import MetropolisRun
from bayesviz.analysis.computing.target import Target
from bayesviz.charts import plain
from bayesviz.charts.axis import Axis
from bayesviz.charts.computing import METHOD, draw_exact, draw_plane, unknown_axis
from bayesviz.charts.frames import one_row, padded
from bayesviz.charts.picture import Picture
from bayesviz.charts.style import LIKELIHOOD, LOOKS, MUTED, POSTERIOR, Style
from bayesviz.stats.numerics import Array, Indices

# A Metropolis step takes three frames: the proposal, the ratio, and the coin with the move.
STAGES = 3
PROPOSAL = Style(LIKELIHOOD.color, "4,3", "diamond", 2)
LONGEST_TRACE = 300


def _frames_reached(run: MetropolisRun) -> Indices:
    """The frame in which the chain arrives at each of its positions."""
    return np.maximum(STAGES * np.arange(run.path.shape[2]) - 1, 0)


def draw_steps(picture: Picture, target: Target, run: MetropolisRun) -> None:
    """One chain's steps: where it is, what it proposes, and the draws that it leaves behind."""
    path, steps = run.path[:, 0], run.proposals.shape[2]
    picture.frames = STAGES * steps
    step, stage = np.divmod(np.arange(picture.frames), STAGES)
    here = path[:, step + (stage == STAGES - 1)]
    proposed = np.where(stage < STAGES - 1, run.proposals[:, 0, step], np.nan)
    reached = _frames_reached(run)
    if len(path) == 2:
        draw_plane(picture, target)
        plain.add_line(picture, "Chain", METHOD.thick(1.5), *path, since=reached)
        jump: dict[str, Any] = {
            "x": here[:1],
            "y": here[1:],
            "x2": proposed[:1],
            "y2": proposed[1:],
        }
        picture.add("segments", PROPOSAL, **jump)
        for name, style, at in ("current", METHOD, here), ("proposal", PROPOSAL, proposed):
            picture.add("points", style.thick(4), series=name, x=at[:1], y=at[1:])
            picture.add("labels", style, text=name, lift=14, x=at[:1], y=at[1:])
        return
    x = draw_exact(picture, target, "Chain")
    # The two names stand at different heights, because the points are often close together.
    for name, style, at, share in (
        ("current", METHOD, here, 1),
        ("proposal", PROPOSAL, proposed, 0.4),
    ):
        # A proposal beyond the chart is drawn at its edge.
        value, height = np.clip(at, x.low, x.high), target.exact.pdf(np.nan_to_num(at))
        picture.add("marks", style, series=name, value=value, height=height)
        picture.add("points", style.thick(4), series=name, value=value, height=height)
        picture.add("labels", style, text=name, lift=15, value=value, height=share * height)
    floor = picture.axes["y"].at(0.025)
    draws: dict[str, Any] = {"value": path[0, 1:], "height": floor, "since": reached[1:]}
    picture.add("points", METHOD.faded(0.4), series="Draws", **draws)


def draw_growing_trace(picture: Picture, target: Target, run: MetropolisRun) -> None:
    """The trace of `draw_steps`, frame for frame."""
    values, reached = run.path[target.focus, 0], _frames_reached(run)
    picture.frames = STAGES * (len(values) - 1)
    steps = np.arange(len(values))
    plain.lay_out(
        picture, Axis("step", 0, steps[-1], whole=True), unknown_axis(target, target.focus)
    )
    plain.add_line(picture, "Chain", METHOD.thick(1.5), steps, values, since=reached)
    picture.add("points", METHOD.thick(2), series="Chain", x=steps, y=values, since=reached)


def draw_traces(
    picture: Picture, target: Target, chains: Array, unit: str, warm_up: int = 0
) -> None:
    """Each chain's values from its start, over the exact 95% credible interval."""
    wanted, last = unknown_axis(target, target.focus), len(chains[0]) - 1
    starts = chains[:, 0]
    low, high = (
        np.minimum(wanted.low, starts.min(axis=0)),
        np.maximum(wanted.high, starts.max(axis=0)),
    )
    y = Axis.between(wanted.title, low, high, within=wanted.within)
    _, y = plain.lay_out(picture, Axis(unit, 0, last, whole=True), y)
    first, second = map(one_row, target.exact.interval(0.95))
    picture.add("cells", POSTERIOR.faded(0.13), x=[0], x2=last, y=first, y2=second)
    key = {"y": one_row(y.high), "lift": 9}
    picture.add(
        "labels", POSTERIOR, text="exact 95% credible interval", x=[last], align="right", **key
    )
    if warm_up:
        picture.add("cells", MUTED.faded(0.09), x=[0], x2=warm_up, y=one_row(y.low), y2=key["y"])
        picture.add("labels", text="warm-up", x=[0], align="left", **key)
    steps = np.unique(np.linspace(0, last, LONGEST_TRACE + 1).round()).astype(int)
    styles = [Style(look.color) for look in LOOKS] if len(chains) > 1 else [METHOD]
    for number, (chain, style) in enumerate(zip(chains, styles, strict=True), 1):
        plain.add_line(picture, f"Chain {number}", style.thick(1.3), steps, chain[steps])


def draw_gibbs_moves(picture: Picture, target: Target, run: GibbsRun) -> None:
    """Two frames a move: the conditional, standing on its line, and then the draw."""
    picture.frames = 2 * len(run.conditionals)
    axes = draw_plane(picture, target)
    curves = []
    for conditional, here in zip(run.conditionals, run.path.T, strict=False):
        moving, held = conditional.index, 1 - conditional.index
        values = conditional.ppf(np.linspace(0.03, 0.97, 30))
        values = np.sort(
            np.append(values, conditional.ppf(np.array([1e-4, 1e-3, 0.01, 0.99, 0.999, 0.9999])))
        )
        heights = np.interp(values, *conditional.curve)
        # It leans toward whichever side of the chart has more room.
        reach = (axes[held].high - axes[held].low) * (
            0.2 if axes[held].place(here[held]) < 0.6 else -0.2
        )
        curve = np.empty((2, len(values) + 2))
        curve[moving] = [axes[moving].low, *values, axes[moving].high]
        curve[held] = here[held] + reach * np.pad(heights / heights.max(), 1)
        curves += [curve, curve]
    x, y = (padded([curve[i] for curve in curves]) for i in (0, 1))
    plain.add_line(picture, "Conditional", Style(LIKELIHOOD.color), x, y)
    picture.add("segments", PROPOSAL.thick(1), x=x[:1], y=y[:1], x2=x[-1:], y2=y[-1:])
    reached = np.maximum(2 * np.arange(run.path.shape[1]) - 1, 0)
    plain.add_line(picture, "Chain", METHOD.thick(2), *run.path, since=reached)
    here = run.path[:, (np.arange(picture.frames) + 1) // 2]
    picture.add("points", METHOD.thick(4), series="current", x=here[:1], y=here[1:])
    corner: dict[str, Any] = {"x": axes[0].low, "y": axes[1].low, "align": "left", "lift": 10}
    picture.add("labels", LIKELIHOOD, text=[" Conditional distribution"], **corner)
