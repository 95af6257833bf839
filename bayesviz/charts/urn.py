"""Runs of an urn, beside runs that draw a parameter first. Both have one distribution."""

from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.urn import Fans, shares_between, typical_runs
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.extents import axis_over, parameter_support, window
from bayesviz.charts.frames import Frames, one_row
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import LOOKS, MARK, POSTERIOR, PRIOR, SOLID, TRUTH, Style
from bayesviz.scenario import Scenario
from bayesviz.stats.numerics import Array, Indices, stack

URN, IID = LOOKS[0], replace(LOOKS[2], dash=SOLID)
RUNS_DRAWN, BOLD_RUN, BINS = 12, 9, 12
# Across the plot, a panel's runs are 1 wide. Its tally follows, and then the next panel.
TALLY, PANEL = 0.42, 1.55


@design
def fans_design() -> Any:
    x, y = enc.x("across", named=True), enc.y("estimate", grid=False)
    start = f"{PANEL} * datum.panel"
    tallied = {
        "across": f"{start} + 1.02 + {TALLY} * min(datum.share / largest_share, 1)",
        "start": f"{start} + 1.02",
    }
    runs = enc.lines("runs", x, y).transform_calculate(across=f"{start} + datum.draws / draws")
    bars = enc.table("tallies").transform_calculate(**tallied, estimate="datum.low").mark_rect()
    read = enc.readout("series", low="from", high="to", share="share")
    limit = enc.lines("limit", x, y).transform_calculate(**tallied)
    return alt.layer(
        runs.encode(tooltip=enc.readout("series", draws="{x_title}", estimate="{y_title}")),
        bars.encode(x, y, enc.color(), enc.opacity(), x2="start:Q", y2="high:Q", tooltip=read),
        limit.encode(detail="panel:N", tooltip=enc.readout("series", share="probability")),
        enc.texts("labels", x, y),
    )


def _estimate_axis(scenario: Scenario, fans: Fans) -> Axis:
    """Room for the distribution, and for nearly all runs once their first swings are over."""
    settled = np.concatenate([runs[len(runs) // 4 :] for runs in (fans.urn, fans.iid)])
    first, last = np.quantile(np.minimum(settled, 1e300), [0.02, 0.98], axis=(0, 1))
    low, high = window([fans.limit], [], (first, last), tail=0.01)
    title = f"{scenario.words.axis(scenario.j)}: estimate"
    support = parameter_support(scenario.model, scenario.j)
    return axis_over(title, (np.fmin(low, first), np.fmax(high, last)), support)


def _draw_runs(
    picture: Picture, panel: int, name: str, style: Style, runs: Array, chosen: Indices
) -> None:
    y, steps = picture.axes["y"], np.arange(len(runs))
    since = steps if picture.frames > 1 else None
    near = np.clip(np.take_along_axis(runs, chosen[None], axis=1), y.at(-50), y.at(50))
    for place in range(RUNS_DRAWN):
        look = style.thick(3.2) if place == BOLD_RUN else style.thick(1.2).faded(0.65)
        # Named by place, so that a browser can keep each line from one frame to the next.
        picture.add("runs", look, since=since, series=f"{name}, run {place + 1}", panel=panel,
                    draws=steps + 1, estimate=near[:, place])  # fmt: skip


def draw_fans(
    picture: Picture, scenario: Scenario, fans: Fans, from_posterior: bool, playing: bool = True
) -> None:
    """A few runs as lines. At their end, all of them as bars, beside the limit that they approach.

    The frames are a player's draws or, unless `playing`, the last draw under each belief.
    """
    draws, symbol = len(fans.urn), scenario.parameter.symbol
    picture.design, picture.frames = fans_design(), draws if playing else 1
    marked = range(0, draws + 1, draws // 3)
    ticks = tuple((PANEL * panel + n / draws, str(n)) for panel in (0, 1) for n in marked)
    title = f"{scenario.words.trial.many} drawn so far"
    picture.set_axis("x", Axis(title, 0, PANEL + 1.04 + TALLY, ticks=ticks))
    y = picture.set_axis("y", _estimate_axis(scenario, fans))
    edges, top = y.at(np.linspace(0, 1, BINS + 1)[:, None]), one_row(y.high)
    expected, *tallies = shares_between(edges, fans.limit, *fans.by_frame(playing))
    finals = [tally[:, -1:] if playing else tally for tally in tallies]
    largest = np.maximum(stack(expected, *finals).max(axis=(0, 1)), 1 / BINS)
    picture.params |= {"draws": draws, "largest_share": Frames(largest.tolist())}
    source, look = ("posterior", POSTERIOR) if from_posterior else ("prior", PRIOR)
    outline: dict[str, Any] = {
        "estimate": np.repeat(edges, 2, 0)[1:-1],
        "share": np.repeat(expected, 2, 0),
    }
    panels = (
        ("Urn", "predict, draw, update", URN, fans.urn),
        ("i.i.d.", f"draw {symbol}, then the data", IID, fans.iid),
    )
    chosen = [typical_runs(runs, RUNS_DRAWN) for runs in (fans.urn, fans.iid)]
    for panel, (name, how, style, runs) in enumerate(panels):
        picture.series[name] = style.color
        _draw_runs(picture, panel, name, style, runs, chosen[panel])
        picture.add("tallies", style.faded(0.4), series=f"{name}: all runs", panel=panel,
                    low=edges[:-1], high=edges[1:], share=tallies[panel])  # fmt: skip
        picture.add("limit", look.thick(2), series=f"The {source}", panel=panel, **outline)
        picture.add("labels", text=[name, how], lift=[26, 10], across=PANEL * panel,
                    estimate=top, align="left", color=style.color)  # fmt: skip
    picture.series[f"The {source}"] = look.color
    picture.add("labels", text=[source], across=PANEL + 1.02 + TALLY, estimate=top, lift=10,
                align="right", color=look.color)  # fmt: skip
    drawn = np.take_along_axis(fans.parameters, chosen[1], axis=0)[BOLD_RUN]
    picture.add("runs", TRUTH, series=f"The bold run's {symbol}", panel=1, draws=[0, draws],
                estimate=one_row(drawn))  # fmt: skip
    inside = np.where((y.low < drawn) & (drawn < y.high), drawn, np.nan)
    picture.add("labels", text=[f"drawn {symbol}"], across=PANEL + 1.03, estimate=one_row(inside),
                lift=0, align="left", color=MARK.color)  # fmt: skip
