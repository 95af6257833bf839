"""Single moves of the collapsed sampler, a few frames each: the points, and each cluster's bid."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.clustering import Move, Sample, obstacle
from bayesviz.analysis.gibbs import FiniteMixture
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.clusters import NAMES, STYLES, Layout, encodings, letter_layer, point_layer
from bayesviz.charts.frames import one_row, padded
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import INK, MARK, MUTED, PRIOR, TRUTH
from bayesviz.scenario import Scenario
from bayesviz.stats.numerics import Array, Indices
from bayesviz.text.numbers import from_log, number, percent
from bayesviz.text.story import Words

# The frames of one move.
STAGES = CHOSEN, OUT, PREDICTED, WEIGHED, PLACED = range(5)
OUTLINE_LEVEL = 0.9
# What a move has yet to reach is drawn this faintly, so that a slider's effect always shows.
PREVIEW = 0.25


def mixture_of(scenario: Scenario, clusters: int, alpha: float) -> FiniteMixture:
    """Each cluster has the scenario's prior, or its conjugate stand-in where that can't serve."""
    rows, prior = Sample.of(scenario.data).rows, scenario.prior.belief
    return FiniteMixture(
        scenario.conjugate_like if obstacle(prior, rows) else prior, rows, clusters, alpha
    )


@design
def moves_design(lanes: bool, labelled: bool) -> Any:
    x, y = encodings(lanes, labelled)
    ring = enc.table("mover").transform_calculate(across="datum.value + datum.nudge")
    points = [
        point_layer("points", lanes, labelled),
        ring.mark_point(size=620, strokeWidth=2).encode(x, y, enc.color(), enc.opacity()),
        enc.texts("labels", x, y),
    ]
    if not lanes:
        pulls = enc.table("guides").mark_rule().encode(x, y, x2="x:Q", y2="y:Q", **enc.stroke())
        outlines = enc.lines("outlines", x, y).encode(tooltip=enc.readout("series"))
        return alt.layer(outlines, pulls, *points, letter_layer(lanes, labelled))
    over, up = enc.x("across", hidden=True), enc.y("predictive", "upper")
    read = enc.readout("series", value="{x_title}", predictive="{upper_title}")
    curves = enc.lines("curves", over, up).transform_calculate(across="datum.value")
    bars = enc.table("bars").mark_rect(clip=True)
    predictives = alt.layer(
        curves.encode(tooltip=read),
        bars.encode(over, up, enc.color(), enc.opacity(), alt.Y2Datum(0), x2="to:Q", tooltip=read),
        enc.table("guides").mark_rule().encode(over, **enc.stroke()),
        enc.texts("upper labels", over, up),
    )
    return alt.vconcat(
        predictives.properties(height=130), alt.layer(*points).properties(height=130)
    )


def draw_moves(
    picture: Picture, words: Words, moves: Sequence[Move], stage: Indices, j: int
) -> None:
    """The points, with one taken out and each cluster's predictive made from the rest.

    There is a move and a stage for each frame.
    """
    mixture = moves[0].mixture
    layout = Layout.of(words, mixture.rows, mixture.clusters, j)
    picture.design = moves_design(*layout.options)
    layout.set_axes(picture)
    point, source, target = np.transpose([(m.point, m.source, m.target) for m in moves])
    cluster = np.where(stage == PLACED, np.array(target), source)
    out = (stage >= OUT) & (stage < PLACED)
    moving = np.arange(len(layout.x))[:, None] == point
    before = np.transpose([m.before for m in moves])
    groupings = np.where(moving, np.where(out, -1, cluster), before)
    layout.scatter(picture, groupings, np.where(moving, 4.6, 2.3))
    x, y = layout.x[point], layout.heights(cluster, point)
    nudge = layout.nudges[point]
    picture.add("mover", MARK, series="The point that moves", value=one_row(x),
                nudge=one_row(nudge), height=one_row(y))  # fmt: skip
    picture.add("labels", text="?", across=one_row(np.where(out, x + nudge, np.nan)),
                height=one_row(y))  # fmt: skip
    lit = one_row(np.where(stage >= PREDICTED, 1, PREVIEW))
    if not layout.y_axis:
        _draw_predictives(picture, words, layout, moves, lit)
        picture.add("guides", TRUTH, across=one_row(np.where(layout.discrete, np.nan, x)))
        return
    outlines = {move: move.outlines(j, OUTLINE_LEVEL) for move in set(moves)}
    by_cluster = np.moveaxis(np.array([outlines[move] for move in moves]), 0, -1)
    for k, (across, up) in enumerate(by_cluster):
        name = f"{OUTLINE_LEVEL:.0%} of the predictive of {NAMES[k]}"
        picture.add("outlines", STYLES[k].thick(2), series=name, across=across, height=up,
                    opacity=lit)  # fmt: skip
    if "outlines" in picture.tables:
        corner: dict[str, Any] = {"across": picture.axes["x"].high, "height": picture.axes["y"].low}
        picture.add("labels", text=[f"ellipses: {OUTLINE_LEVEL:.0%} of each predictive"],
                    align="right", lift=10, **corner)  # fmt: skip
    centres = layout.name_clusters(picture, np.where(moving, -1, before))
    chances = np.transpose([m.chances for m in moves])
    picture.add("guides", MUTED, across=one_row(np.where(stage == WEIGHED, x, np.nan)),
                height=one_row(y), x=centres[0], y=centres[1], width=0.5 + 7 * chances)  # fmt: skip


def _draw_predictives(
    picture: Picture, words: Words, layout: Layout, moves: Sequence[Move], lit: Array
) -> None:
    """Over the lanes. For counts, the bars at the point's own value stand out."""
    sizes, clusters = moves[0].mixture.rows.weight, layout.clusters
    points = {move.point for move in moves}
    grids = {point: layout.candidates(words, sizes[point], layout.x[point]) for point in points}
    curves = {move: move.predictives(grids[move.point][1]) for move in set(moves)}
    # Rows are places along the line, and columns are frames.
    x = padded([grids[move.point][0] for move in moves]).reshape(-1, len(moves))
    heights = np.array(
        [padded([curves[move][:, k] for move in moves]).reshape(x.shape) for k in range(clusters)]
    )
    top = max(np.nanmax(heights), 1e-290)
    title, ceiling = ("probability", 1.15) if layout.discrete else ("density", np.inf)
    picture.set_axis("upper", Axis.between(title, 0, 1.2 * top, within=(0, ceiling)))
    span = picture.axes["x"].high - picture.axes["x"].low
    pitch = span / np.maximum(np.isfinite(x).sum(axis=0), 4) * 0.7 / clusters
    gaps = abs(x - layout.x[[move.point for move in moves]])
    opacity = np.where(gaps == np.nanmin(gaps, axis=0), lit, PREVIEW)
    for k, y in enumerate(heights):
        rows: dict[str, Any] = {"series": f"Predictive of {NAMES[k]}", "value": x, "predictive": y}
        if layout.discrete:
            left = x + (k - clusters / 2) * pitch
            picture.add("bars", STYLES[k], **rows, across=left, to=left + 0.9 * pitch,
                        opacity=opacity)  # fmt: skip
        else:
            picture.add("curves", STYLES[k].thick(2.5), **rows, opacity=lit)
    peaks = np.take_along_axis(x, np.nanargmax(heights, axis=1), axis=0)
    if layout.discrete:
        peaks = peaks + (np.arange(clusters)[:, None] - (clusters - 1) / 2) * pitch
    picture.add(
        "upper labels", text=list(NAMES[:clusters]), lift=9, across=peaks,
        predictive=np.nanmax(heights, axis=1), color=[style.color for style in STYLES[:clusters]],
    )  # fmt: skip


@design
def scores_design() -> Any:
    x, y = enc.x("across", named=True, orient="top"), enc.y("row", named=True, grid=False)

    def bars(table: str) -> alt.Chart:
        marks = enc.table(table).transform_calculate(
            across="datum.column", to="datum.column + 0.9 * datum.length", down="datum.row - thick"
        )
        return marks.mark_rect().encode(x, y, enc.color(), enc.opacity(), x2="to:Q", y2="down:Q")

    read = enc.readout("series", "factor", value="value")
    return alt.layer(bars("guides"), bars("scores").encode(tooltip=read), enc.texts("labels", x, y))


def draw_scores(picture: Picture, moves: Sequence[Move], stage: Indices) -> None:
    """A row of bars for each cluster: predictive × weight, then the chance that follows."""
    clusters = moves[0].mixture.clusters
    picture.design, picture.params["thick"] = scores_design(), 0.07 * clusters
    headings = (0.45, "predictive"), (1.45, "× weight"), (2.45, "→ probability")
    picture.set_axis("x", Axis("", 0, 3, ticks=headings))
    ticks = tuple((-k, NAMES[k]) for k in range(clusters))
    picture.set_axis("y", Axis("cluster", 0.35 - clusters, 0.45, ticks=ticks))
    logs, weights, chances = np.transpose(
        [(m.log_predictives, m.weights, m.chances) for m in moves], (1, 2, 0)
    )
    predictives, relative = np.exp(np.minimum(logs, 690)), np.exp(logs - logs.max(axis=0))
    factors = (
        ("predictive", PREDICTED, predictives, relative, np.vectorize(from_log, [object])(logs)),
        ("weight", WEIGHED, weights, weights, np.vectorize(number, [object])(weights)),
        ("chance", WEIGHED, chances, chances, np.vectorize(percent, [object])(chances)),
    )
    rows, colors = -np.arange(clusters), [style.color for style in STYLES[:clusters]]
    for column, (name, shown_at, values, lengths, texts) in enumerate(factors):
        reached = stage >= shown_at
        picture.add("guides", MUTED.faded(0.07), column=column, row=rows, length=1)
        picture.add(
            "scores", series=[f"Cluster {name}" for name in NAMES[:clusters]], factor=name,
            column=column, row=rows, value=values, length=lengths, color=colors,
            opacity=one_row(np.where(reached, 1, PREVIEW)),
        )  # fmt: skip
        picture.add("labels", text=texts.astype(str),
                    across=column, row=rows, align="left",
                    lift=10, color=one_row(np.where(reached, INK, PRIOR.color)))  # fmt: skip
    drawn = np.where(stage == PLACED, -np.array([m.target for m in moves]), np.nan)
    picture.add("labels", text="✓ drawn", across=2, row=one_row(drawn - 0.07 * clusters),
                align="left", lift=-10)  # fmt: skip
