"""A medical test as people and as areas, a table of hypotheses, and a grid that is refined."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.charts.figure import Figure, When
from bayesviz.charts.style import LIKELIHOOD, LOOKS, MARK, POSTERIOR, PRIOR
from bayesviz.lessons.events import PEOPLE, Grid, Groups, Screening, Weighing
from bayesviz.marginals import Marginal
from bayesviz.numerics import Floats
from bayesviz.wording import exact, percent

GRID_PLAYER = "grid"
ROWS = 20
COLUMNS = PEOPLE // ROWS
# In this order the ill stand together, and so do the positives.
GROUPS = {
    "missed": ("Ill, negative", LOOKS[2]),
    "found": ("Ill, positive", LOOKS[3]),
    "false_alarms": ("Healthy, positive", LOOKS[1]),
    "cleared": ("Healthy, negative", replace(PRIOR, symbol="circle", opacity=0.45)),
}
# The crowd fills heights 0 to 1. The bar of positives lies beneath it.
BAR_BOTTOM, BAR_TOP = -0.27, -0.16


def _stage(figure: Figure) -> None:
    figure.set_x(Axis("", 0, 1, ticks=()))
    figure.set_y(Axis("", BAR_BOTTOM - 0.09, 1, ticks=()))


def _draw_positives(figure: Figure, groups: Groups, ill: str, healthy: str) -> None:
    """Those who test positive, stretched to the full width."""
    if not groups.positive:
        figure.text(0, BAR_TOP, "Nobody here tests positive", MARK, "left", lift=12)
        return
    figure.text(0, BAR_TOP, "Only those who test positive", MARK, "left", lift=12)
    split = groups.found / groups.positive
    found, false_alarms = GROUPS["found"][1], GROUPS["false_alarms"][1]
    figure.rects(0, BAR_BOTTOM, split, BAR_TOP, found)
    figure.rects(split, BAR_BOTTOM, 1, BAR_TOP, false_alarms.faded(0.6))
    figure.text(0, BAR_BOTTOM, f"{ill} ill", found, "left", lift=-12)
    figure.text(1, BAR_BOTTOM, f"{healthy} healthy", false_alarms, "right", lift=-12)


def draw_people(figure: Figure, people: Groups) -> None:
    _stage(figure)
    start = 0
    for place, (group, (name, style)) in enumerate(GROUPS.items(), 1):
        count = getattr(people, group)
        column, row = np.divmod(np.arange(start, start + count), ROWS)
        size = 0.65 if group == "cleared" else 1
        x, y = (column + 0.5) / COLUMNS, 1 - (row + 0.5) / ROWS
        figure.crowd(x, y, style.thick(2.9 * size), 0.85 * size / COLUMNS)
        figure.record(place, count, f"People: {name}")
        figure.key(name, style, "point")
        start += count
    _draw_positives(figure, people, exact(people.found), exact(people.false_alarms))


def draw_areas(figure: Figure, test: Screening) -> None:
    """Widths are the shares who are ill and healthy, and heights the chances of each result."""
    _stage(figure)
    split, alarm, shares = test.prevalence, 1 - test.specificity, test.shares
    boxes = {
        "missed": (0, test.sensitivity, split, 1),
        "found": (0, 0, split, test.sensitivity),
        "false_alarms": (split, 0, 1, alarm),
        "cleared": (split, alarm, 1, 1),
    }
    for place, (group, (name, style)) in enumerate(GROUPS.items(), 1):
        left, bottom, right, top = boxes[group]
        share = getattr(shares, group)
        fill = style.faded({"found": 0.85, "cleared": 0.2}.get(group, 0.6))
        figure.rects(left, bottom, right, top, fill)
        figure.record(place, share, f"Share: {name}")
        figure.key(name, fill, "rect")
        if top - bottom > 0.045 and right - left > 0.2:
            text = f"{name}: {percent(share)}" if right - left > 0.6 else percent(share)
            figure.text((left + right) / 2, (bottom + top) / 2, text)
    heights = [test.sensitivity, alarm]
    figure.rules([split, 0, split], [0, *heights], [split, split, 1], [1, *heights], MARK.thick(1))
    ill, healthy = (
        percent(part / (shares.positive or 1), certain=not shares.found * shares.false_alarms)
        for part in (shares.found, shares.false_alarms)
    )
    _draw_positives(figure, shares, ill, healthy)


def draw_hypotheses(figure: Figure, names: Sequence[str], likelihoods: Floats, w: Weighing) -> None:
    rows = -np.arange(len(names), dtype=float)
    figure.set_x(Axis("share of the column's total", 0, 1))
    ticks = tuple(zip(rows.tolist(), names, strict=True))
    figure.set_y(Axis("", rows[-1] - 0.5, 0.5, ticks=ticks, grid=False))
    relative = likelihoods / likelihoods.max()
    bars = (
        ("Prior", PRIOR, np.exp(w.log_prior)),
        ("Likelihood (rescaled)", LIKELIHOOD, relative / relative.sum()),
        ("Posterior", POSTERIOR, np.exp(w.log_posterior)),
    )
    for slot, (name, style, lengths) in enumerate(bars):
        y = rows + 0.26 * (1 - slot)
        figure.rects(0, y - 0.11, lengths, y + 0.11, style.faded(0.6))
        figure.points(lengths, y, style.thick(3))
        figure.record(1 - rows, lengths, name)
        figure.key(name, style, "point")


def draw_grids(figure: Figure, grids: Sequence[Grid], limit: Marginal) -> None:
    """One grid a frame. A bar's area is its probability, so the bars can meet the density."""
    figure.frames, figure.player = len(grids), GRID_PLAYER
    x = np.unique(np.clip(np.append(np.linspace(0, 1, 41), limit.outline(60)), 0, 1))
    curve = limit.pdf(x)
    top = max(curve.max(), *(grid.density.max() for grid in grids))
    figure.set_x(Axis("the coin's chance of heads", 0, 1))
    figure.set_y(Axis.covering("probability ÷ width of a slice", [0, 1.08 * top]))
    for frame, grid in enumerate(grids):
        seen, when = grid.density > top / 1000, When.at(frame)
        middle, half = grid.values[seen], 0.47 / len(grid.values)
        figure.rects(
            middle - half, grid.density[seen], middle + half, 0, POSTERIOR.faded(0.45), when=when
        )
        figure.record(grid.values, grid.posterior, "Posterior probability", when)
    figure.line([0, 1], [1, 1], PRIOR, "Prior density")
    figure.line(x, curve, POSTERIOR, "Posterior density")
    figure.key("Prior", PRIOR)
    figure.key("Posterior on the grid", POSTERIOR.faded(0.45), "rect")
    figure.key("Posterior density", POSTERIOR)
