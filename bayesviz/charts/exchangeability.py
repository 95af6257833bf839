"""Reordered sequences, every sequence of four flips, and a permutation check."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.exchangeability import SEQUENCES, FlipDistribution, OrderCheck
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.naming import Label, add_labels
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import LIKELIHOOD, LOOKS, MUTED, Style
from bayesviz.stats.numerics import Array, Indices
from bayesviz.text.numbers import from_log

GIVEN, SHUFFLED = LOOKS[0], LOOKS[2]
OBSERVED = Style(LIKELIHOOD.color, width=3.5)
# Half the gap between two orders, each of which is 1 wide.
GUTTER = 0.13
LONGEST_VALUE = 18
SHUFFLES_DRAWN = 20


@design
def orders_design() -> Any:
    x, y = enc.x("across", hidden=True), enc.y("up", hidden=True)
    bars = enc.table("factors").transform_calculate(
        start=f"datum.side * {GUTTER}",
        across=f"datum.side * ({GUTTER} + datum.relative)",
        up="0.42 - datum.place",
        down="-0.42 - datum.place",
    )
    read = enc.readout("series", "value", place="place", factor="{factor_title}")
    return alt.layer(
        bars.mark_rect().encode(
            x, y, enc.color(), enc.opacity(), x2="start:Q", y2="down:Q", tooltip=read
        ),
        enc.table("guides").mark_rule().encode(x, y, x2="to:Q", y2="moved:Q", **enc.stroke()),
        enc.texts("labels", x, y),
    )


def draw_orders(
    picture: Picture, values: Sequence[str], order: Indices, logs: Array, unit: str
) -> None:
    """The rows as given and in another `order`. `logs` has each one's factors, as a row."""
    picture.design, picture.words["factor_title"] = orders_design(), f"{unit}, given those above"
    places, edge = np.arange(1, len(values) + 1), 1 + GUTTER
    picture.set_axis("x", Axis("", -edge, edge))
    picture.set_axis("y", Axis("", -len(values) - 0.6, 0.7))
    short = [v if len(v) <= LONGEST_VALUE else f"{v[: LONGEST_VALUE - 1]}…" for v in values]
    sides = ("As given", GIVEN, -1, places - 1), ("Shuffled", SHUFFLED, 1, order)
    for (name, style, side, rows), steps in zip(sides, logs, strict=True):
        picture.series[name] = style.color
        inward, outward = ("left", "right")[::side]
        picture.add(
            "factors", style.faded(0.3), series=name, side=side, place=places,
            value=[values[row] for row in rows], factor=np.exp(np.minimum(steps, 690)),
            relative=np.exp(steps - logs.max()),
        )  # fmt: skip
        inner, outer = side * (GUTTER + 0.02), side * (edge - 0.02)
        picture.add("labels", text=[name], across=inner, up=0.1, align=inward, color=style.color)
        picture.add("labels", text=[unit], across=outer, up=0.1, align=outward, color=style.color)
        picture.add("labels", text=[short[i] for i in rows], across=inner, up=-places, align=inward)
        picture.add("labels", text=[*map(from_log, steps)], across=outer, up=-places, align=outward)
    picture.add("guides", MUTED, across=-GUTTER, up=-places[order], to=GUTTER, moved=-places)


def flips_text(index: int) -> str:
    return "".join("TH"[flip] for flip in SEQUENCES[index])


@design
def flips_design() -> Any:
    x, y = enc.x("probability"), enc.y("row", named=True, grid=False, labelOverlap=False)
    bars = enc.table("sequences").mark_bar(orient="horizontal", size=alt.ExprRef("height / 23"))
    read = enc.readout("series", probability="probability")
    return alt.layer(
        bars.encode(x.stack(None), y, enc.color(), enc.opacity(), tooltip=read),
        enc.texts("labels", x, y),
    )


def draw_flips(picture: Picture, distribution: FlipDistribution) -> None:
    """A bar for each sequence, in groups that have the same number of heads."""
    picture.design = flips_design()
    heads, p = SEQUENCES.sum(axis=1), distribution.probabilities
    rows, names = -(np.arange(len(p)) + 0.6 * heads), np.array([*map(flips_text, range(len(p)))])
    ticks = tuple(zip(rows.tolist(), names.tolist(), strict=True))
    picture.set_axis("y", Axis("", rows[-1] - 0.6, 0.6, ticks=ticks))
    wanted = Axis.between("probability of the sequence", 0, 1.35 * p.max(), within=(0, np.inf))
    x = picture.set_axis("x", wanted)
    for count in np.unique(heads).tolist():
        group, style = heads == count, (GIVEN, SHUFFLED)[count % 2]
        picture.add("sequences", style.faded(0.7), series=names[group], probability=p[group],
                    row=rows[group])  # fmt: skip
        picture.add("labels", text=[f"{count} head{'s' * (count != 1)}"], probability=[x.high],
                    row=rows[group].mean(), align="right", color=style.color)  # fmt: skip


@design
def order_check_design() -> Any:
    x, y = enc.x("rows"), enc.y("total", grid=False)
    band = enc.table("band").mark_rect().encode(y, enc.color(), enc.opacity(), y2="high:Q")
    read = enc.readout("series", rows="{x_title}", total="running total")
    return alt.layer(band, enc.lines("paths", x, y).encode(tooltip=read), enc.texts("labels", x, y))


def draw_order_check(picture: Picture, check: OrderCheck, name: str) -> None:
    picture.design, shown, bound = (
        order_check_design(),
        check.shuffled[:SHUFFLES_DRAWN],
        check.bound,
    )
    x = picture.set_axis("x", Axis("observations so far", 0, check.rows_seen[-1], whole=True))
    reach = [-1.3 * bound, 1.3 * bound]
    title = "running total of standardised departures"
    picture.set_axis("y", Axis.covering(title, 1.15 * check.real, shown, reach))
    band = "95% of shuffles stay inside"
    picture.add("band", MUTED.faded(0.1), series=band, total=[-bound], high=[bound])
    for i, path in enumerate(shown, 1):
        picture.add("paths", MUTED.faded(0.25), series=f"Shuffle {i}", rows=check.rows_seen,
                    total=path)  # fmt: skip
    picture.add("paths", OBSERVED, series=name, rows=check.rows_seen, total=check.real)
    picture.series[name], farthest = OBSERVED.color, abs(check.real).argmax()
    side = np.sign(check.real[farthest])
    label = Label(name, check.rows_seen[farthest], check.real[farthest], OBSERVED)
    add_labels(picture, [label], [(check.rows_seen, check.real)], fields=("rows", "total"))
    picture.add("labels", text=[f"shaded: {band}"], rows=x.high, total=-side * bound,
                lift=-10 * side, align="right")  # fmt: skip
