"""A medical test as people and as areas, a table of hypotheses, and a grid that is refined."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.events import GridPosterior, Screening, ScreeningResults, Weighing
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.naming import Label, add_labels
from bayesviz.charts.outlines import density_outline
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import LIKELIHOOD, LOOKS, POSTERIOR, PRIOR
from bayesviz.stats.distributions import Marginal
from bayesviz.text.numbers import exact, percent

FOUND, FALSE_ALARMS = LOOKS[3], LOOKS[1]
# The positives come first, as the question is about them.
GROUPS = {
    "found": ("ill, and positive", FOUND),
    "false_alarms": ("healthy, but positive", FALSE_ALARMS),
    "missed": ("ill, but negative", LOOKS[2]),
    "cleared": ("healthy, and negative", PRIOR.faded(0.55)),
}
# The crowd's width in people. Heights are in its rows: a group's name, and all four groups.
ACROSS, HEADING, CROWD_HEIGHT = 50, 2.1, 31.5


@design
def people_design() -> Any:
    x, y = enc.x("column", hidden=True), enc.y("row", hidden=True)
    size = alt.ExprRef(f"pow(0.85 * min(width / {ACROSS}, height / {CROWD_HEIGHT}), 2)")
    crowd = (
        enc.table("groups")
        .transform_calculate(person="sequence(0, datum.people)")
        .transform_flatten(["person"])
        .transform_calculate(
            column=f"datum.person % {ACROSS} + 0.5",
            row=f"datum.top - floor(datum.person / {ACROSS}) - 0.5",
        )
        .mark_point(filled=True, size=size)
        .encode(x, y, enc.color(), enc.opacity())
        .encode(tooltip=enc.readout("series", people="people"))
    )
    return alt.layer(crowd, enc.texts("labels", x, y))


def draw_people(picture: Picture, people: ScreeningResults) -> None:
    """Each group in rows of its own, under its name."""
    picture.design = people_design()
    picture.set_axis("x", Axis("", 0, ACROSS))
    picture.set_axis("y", Axis("", 0, CROWD_HEIGHT))
    top = CROWD_HEIGHT
    for group, (name, style) in GROUPS.items():
        count, top = getattr(people, group), top - HEADING
        picture.add("groups", style, series=name, people=[count], top=[top])
        picture.add("labels", text=[f"{exact(count)} {name}"], column=0, row=[top], lift=8,
                    align="left", color=style.color)  # fmt: skip
        top -= np.ceil(count / ACROSS)


@design
def areas_design() -> Any:
    x, y = enc.x("left", format="%", labelExpr=alt.Undefined), enc.y("bottom", named=True)
    boxes = enc.table("groups").mark_rect()
    read = enc.readout("series", share="share of everyone")
    return alt.layer(
        boxes.encode(x, y, enc.color(), enc.opacity(), x2="right:Q", y2="top:Q", tooltip=read),
        enc.texts("labels", x, y),
    )


def draw_areas(picture: Picture, test: Screening) -> None:
    """Widths are the shares who are ill and healthy, and heights the chances of each result."""
    picture.design = areas_design()
    picture.set_axis("x", Axis("everyone, with the ill on the left", 0, 1))
    ticks = ((0, "0%"), (0.5, "50%"), (1, "100%"))
    picture.set_axis("y", Axis("share who test positive", -0.1, 1.1, ticks=ticks))
    split, caught, alarm = test.prevalence, test.sensitivity, 1 - test.specificity
    # Left, bottom, right and top. Each group is named at its own corner of the square.
    boxes = {
        "found": ((0, 0, split, caught), 0, -0.05),
        "false_alarms": ((split, 0, 1, alarm), 1, -0.05),
        "missed": ((0, caught, split, 1), 0, 1.05),
        "cleared": ((split, alarm, 1, 1), 1, 1.05),
    }
    for group, ((left, bottom, right, top), side, height) in boxes.items():
        (name, style), share = GROUPS[group], getattr(test.shares, group)
        fill = style.faded(0.25 if group == "cleared" else 0.8)
        picture.add("groups", fill, series=name, share=[share], left=[left], bottom=[bottom],
                    right=[right], top=[top])  # fmt: skip
        state, *_, result = name.split()
        text = f"{state} {result} {percent(share, certain=test.at_an_end)}"
        picture.add("labels", text=[text], left=side, bottom=height, color=style.color,
                    align="right" if side else "left")  # fmt: skip


def draw_screening(picture: Picture, test: Screening, areas: bool) -> None:
    """Who is ill and who tests positive, among 1,000 people or as `areas`."""
    if areas:
        draw_areas(picture, test)
    else:
        draw_people(picture, test.people)
    picture.series = {name: style.color for name, style in reversed(GROUPS.values())}


@design
def hypotheses_design() -> Any:
    x, y = enc.x("share"), enc.y("row", named=True, grid=False)
    bars = enc.table("bars").transform_calculate(below="datum.row - 0.25").mark_rect()
    read = enc.readout("hypothesis", "series", share="{x_title}")
    return alt.layer(
        bars.encode(x, y, enc.color(), enc.opacity(), alt.X2Datum(0), y2="below:Q", tooltip=read),
        enc.texts("labels", x, y),
    )


def draw_hypotheses(
    picture: Picture, names: Sequence[str], likelihoods: Sequence[float], weighing: Weighing
) -> None:
    picture.design, rows = hypotheses_design(), -np.arange(len(names), dtype=float)
    picture.set_axis("x", Axis("each column of the table, rescaled to add up to 1", 0, 1))
    ticks = tuple(zip(rows.tolist(), names, strict=True))
    picture.set_axis("y", Axis("", rows[-1] - 0.5, 0.5, ticks=ticks))
    relative = np.divide(likelihoods, max(likelihoods))
    bars = (
        ("prior", PRIOR, np.exp(weighing.log_prior)),
        ("likelihood (rescaled)", LIKELIHOOD, relative / relative.sum()),
        ("posterior", POSTERIOR, np.exp(weighing.log_posterior)),
    )
    for slot, (name, style, shares) in enumerate(bars):
        middle, inside = rows + 0.28 * (1 - slot), shares > 0.6
        picture.add("bars", style.faded(0.55), series=name, hypothesis=list(names), share=shares,
                    row=middle + 0.125)  # fmt: skip
        picture.add("labels", text=name, share=shares + np.where(inside, -0.01, 0.01), row=middle,
                    align=np.where(inside, "right", "left"))  # fmt: skip


@design
def grids_design() -> Any:
    x, y = enc.x("value"), enc.y("density")
    bars = (
        enc.table("slices")
        .transform_calculate(
            left="datum.value - 0.47 / datum.slices",
            right="datum.value + 0.47 / datum.slices",
            density="datum.probability * datum.slices",
        )
        .mark_rect(clip=True)
        .encode(enc.x("left"), y, enc.color(), enc.opacity(), alt.Y2Datum(0), x2="right:Q")
        .encode(tooltip=enc.readout(value="{x_title}", probability="posterior probability"))
    )
    return alt.layer(bars, enc.lines("curves", x, y), enc.texts("labels", x, y))


def draw_grids(picture: Picture, grids: Sequence[GridPosterior], limit: Marginal) -> None:
    """One grid a frame. A bar's area is its probability, so the bars can meet the density."""
    picture.design, picture.frames = grids_design(), len(grids)
    curve = density_outline(limit, picture.set_axis("x", Axis("the coin's chance of heads", 0, 1)))
    top = max(curve.top, *(grid.density.max() for grid in grids))
    picture.set_axis("y", Axis.between("density: probability ÷ width of a slice", 0, 1.12 * top))
    sizes = np.array([len(grid.values) for grid in grids])
    frame = np.repeat(np.arange(len(grids)), sizes)
    picture.add(
        "slices", POSTERIOR.faded(0.4), since=frame, until=frame, series="Posterior on the grid",
        value=np.concatenate([grid.values for grid in grids]), slices=sizes[frame],
        probability=np.concatenate([grid.posterior for grid in grids]),
    )  # fmt: skip
    picture.add("curves", PRIOR, series="Prior density", value=[0, 1], density=1)
    # The bars find the curve before it is drawn.
    late, peak = np.arange(len(grids)) >= len(grids) // 2, curve.x[curve.y.argmax()]
    picture.add("curves", POSTERIOR, since=[late.argmax()], series="Posterior density",
                value=curve.x, density=curve.y)  # fmt: skip
    labels = [
        Label("Posterior density", np.where(late, peak, np.nan), curve.top, POSTERIOR),
        Label("Prior", 0.1 if peak > 0.5 else 0.9, 1, PRIOR),
    ]
    add_labels(picture, labels, [(curve.x, curve.y)], fields=("value", "density"))
