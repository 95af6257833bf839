"""The data themselves, in a strip beside a belief: coins, dots or bars."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.prediction import total_for
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.frames import Frames, each, one_row, padded, scenarios
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import INK, LIKELIHOOD
from bayesviz.scenario import Scenario
from bayesviz.stats.core.rows import censored_count
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.dataset import Dataset
from bayesviz.stats.numerics import Array, Indices, Mask, quiet
from bayesviz.text.story import capital

HEIGHT = 84
MOST_COINS, MOST_DOTS, TALLEST_PILE, BINS = 120, 120, 8, 40
COLOR = LIKELIHOOD.color


def _caption() -> alt.Chart:
    marks = enc.table("labels").mark_text(
        align="left", baseline="bottom", dy=-5, color=INK, limit=alt.ExprRef("width")
    )
    return marks.encode(x=alt.value(0), y=alt.value(0), text="text:N")


@design
def coins_design() -> Any:
    # The coins fill the strip like words on a page, as large as its width allows.
    lines = "max(1, floor(sqrt(coins * height / width) + 0.3))"
    pitch = f"min(26, height / {lines}, width / ceil(coins / {lines}))"
    in_line = f"ceil(coins / {lines})"
    coins = enc.table("coins").mark_point(
        x=alt.ExprRef(f"((datum.trial - 1) % {in_line} + 0.5) * {pitch}"),
        y=alt.ExprRef(f"(floor((datum.trial - 1) / {in_line}) + 0.5) * {pitch}"),
        size=alt.ExprRef(f"pow(0.76 * {pitch}, 2)"),
        fillOpacity=alt.ExprRef("datum.success"),
        fill=COLOR,
        stroke=COLOR,
        strokeWidth=1.5,
        opacity=1,
    )
    shares = enc.table("shares").mark_rect(
        y=2, y2=24, fill=COLOR, stroke=COLOR, fillOpacity=alt.ExprRef("datum.success")
    )
    return alt.layer(
        coins.encode(tooltip=enc.readout("series", trial="number")),
        shares.encode(
            enc.x("left", hidden=True), x2="right:Q", tooltip=enc.readout("series", count="count")
        ),
        _caption(),
    )


@design
def piles_design(named: bool) -> Any:
    # Every bar keeps its name, cut to its own width.
    room = {"labelLimit": alt.ExprRef("width / span(x_domain) - 4"), "labelOverlap": False}
    look: dict[str, Any] = {"named": named, "title": None, **(room if named else {})}
    x, left = enc.x("value", **look), enc.x("left", **look)
    y = enc.y("count", hidden=True)
    bars = enc.table("bars").mark_rect(color=COLOR, opacity=0.85, clip=True)
    dots = enc.table("dots").mark_circle(color=COLOR, opacity=0.85, size=42)
    spans = enc.table("spans").mark_rule(color=COLOR, strokeWidth=3, clip=True)
    counted = (
        enc.readout("series", count="count")
        if named
        else enc.readout(value="{x_title}", count="count")
    )
    return alt.layer(
        bars.encode(left, y, alt.Y2Datum(0), x2="right:Q", tooltip=counted),
        spans.encode(left, enc.y("pile", hidden=True), x2="right:Q"),
        dots.encode(
            x, enc.y("pile", hidden=True), tooltip=enc.readout("series", value="{x_title}")
        ),
        _caption(),
    )


def _since(rows: Indices, seen: Indices | None) -> Indices | None:
    """The first frame that has seen each of these rows."""
    return None if seen is None else np.searchsorted(seen, rows + 1)


def _coins(
    picture: Picture, now: Scenario, frames: Sequence[Dataset], s: Summary, seen: Indices | None
) -> str:
    picture.design, words = coins_design(), now.words
    picture.set_axis("x", Axis("", 0, 1))
    picture.params["coins"] = each(lambda n: min(max(n, 1), MOST_COINS), now.data.summary.weight)
    landed, since = list[Array | Mask](), None
    for data in frames:
        if not 0 < data.summary.weight <= MOST_COINS:
            landed.append(np.empty(0))
        elif data.given is None and seen is None:
            landed.append(np.arange(int(data.summary.weight)) < data.summary.sum)
        else:
            trials = data.rows.weight.astype(int)
            row = np.repeat(np.arange(len(trials)), trials)
            landed.append(
                np.arange(len(row)) - (np.cumsum(trials) - trials)[row] < data.rows.sum[row]
            )
            since = _since(row, seen)
    success = padded(landed)
    nouns = np.where(success == 1, words.success.one, words.failure.one)
    picture.add(
        "coins",
        series=nouns,
        trial=np.arange(1, len(success) + 1),
        success=success,
        color=COLOR,
        since=since,
    )
    share = np.where(now.data.summary.weight > MOST_COINS, s.sum / s.weight, np.nan)
    for noun, count, ends in (
        (words.success, s.sum, (0, share)),
        (words.failure, s.weight - s.sum, (share, 1)),
    ):
        picture.add(
            "shares",
            series=noun.many,
            count=one_row(count),
            success=int(noun == words.success),
            left=one_row(ends[0]),
            right=one_row(ends[1]),
            color=COLOR,
        )
    return f"  ● {words.success.one}  ○ {words.failure.one}"


def _bars(
    picture: Picture, now: Scenario, frames: Sequence[Dataset], s: Summary, seen: Indices | None
) -> str:
    picture.design = piles_design(True)
    names = [outcome.name for outcome in now.model.outcomes]
    places = np.arange(len(names))
    picture.set_axis("x", Axis("", -0.5, len(names) - 0.5, ticks=tuple(enumerate(names))))
    picture.set_axis("y", Axis("", 0, np.maximum(s.total.max(axis=-1), 1), ticks=()))
    picture.add(
        "bars", series=names, count=s.total.T, left=places - 0.4, right=places + 0.4, color=COLOR
    )
    return ""


def _summarised(picture: Picture, now: Scenario, k: int, title: str) -> None:
    """Without rows, nothing is made up: the mean, and an sd to each side if that is known."""
    s = now.data.summary
    mean = s.mean[..., k]
    sd = np.sqrt(s.scatter[..., k, k] / np.maximum(s.weight - 1, 1)) if s.scatter.size else 0 * mean
    model = now.model.given(now.model.nothing)
    signed = model.sampling(now.typical, 1.0, total_for(model, now.j)).support[0] < 0
    low, high = (mean - 2 * sd, mean + 2 * sd) if signed else (0, 2 * mean + (mean == 0))
    picture.set_axis("x", Axis.between(title, low, high, within=(-np.inf if signed else 0, np.inf)))
    picture.set_axis("y", Axis("", 0, 2))
    picture.add("dots", series="mean", value=one_row(mean), pile=1, color=COLOR)
    picture.add(
        "spans",
        series="mean ± sd",
        left=one_row(mean - sd),
        right=one_row(mean + sd),
        pile=1,
        color=COLOR,
    )


def _piles(
    picture: Picture, frames: Sequence[Dataset], k: int, title: str, seen: Indices | None
) -> None:
    """A dot for each value while the piles are low, and otherwise a histogram."""
    values = [data.rows.mean[:, k] for data in frames]
    whole = all(np.array_equal(v, np.round(v)) for v in values)
    least, most = (np.squeeze([end(v) for v in values])[()] for end in (np.min, np.max))
    wanted = Axis.between(title, least, most, whole=whole)
    margin = np.maximum(whole / 2, (wanted.high - wanted.low) / BINS)
    axis = picture.set_axis("x", wanted.over(wanted.low - margin, wanted.high + margin))
    dots, piles, counts, centres, widths = [], [], [], [], []
    for own, low, high in zip(
        values, *np.broadcast_arrays(axis.low, axis.high, np.zeros(len(values)))[:2], strict=True
    ):
        width = np.ceil((high - low) / BINS) if whole else (high - low) / BINS
        start = np.ceil(low) - 0.5 if whole else low
        bins = np.clip((own - start) // width, -1, BINS + 1).astype(int) + 1
        tally = np.bincount(bins, minlength=BINS + 3)
        few = len(own) <= MOST_DOTS and tally.max() <= TALLEST_PILE
        dots.append(own if few else [])
        piles.append(np.tril(bins[:, None] == bins).sum(axis=1) - 0.3 if few else [])
        centres.append(start + width * (np.arange(BINS + 3) - 0.5))
        counts.append(np.where((tally > 0) & (not few), tally, np.nan))
        widths.append(width)
    pile, count, centre = padded(piles), padded(counts), padded(centres)
    top = np.fmax(np.fmax.reduce(count), np.fmax(np.fmax.reduce(pile) + 0.3, 3))
    picture.set_axis("y", Axis("", 0, top, ticks=()))
    since = _since(np.arange(len(pile)), seen)
    picture.add("dots", series="observed", value=padded(dots), pile=pile, color=COLOR, since=since)
    half = 0.45 * np.squeeze(widths)
    if seen is not None:
        arrived = np.zeros((len(count), len(seen) + 1))
        np.add.at(arrived, (bins, np.searchsorted(seen, np.arange(len(bins)) + 1)), 1)
        count = np.cumsum(arrived, axis=1)[:, :-1] + 0 * count[:, None]
    picture.add(
        "bars",
        series="observed",
        value=centre,
        count=count,
        left=centre - half,
        right=centre + half,
        color=COLOR,
    )


def _dots(
    picture: Picture, now: Scenario, frames: Sequence[Dataset], s: Summary, seen: Indices | None
) -> str:
    picture.design, model = piles_design(False), now.model
    k = model.outcomes[model.outcome_for(now.j)].coordinate
    title = model.outcomes[k].name if model.names_are else now.words.values_axis
    if seen is None and frames[0].given is None:
        _summarised(picture, now, k, title)
        return " (only a summary is known)"
    _piles(picture, frames, k, title, seen)
    if censored := censored_count(now.data.summary):
        return f" ({censored} censored, and drawn at their bounds)"
    return f": {title}" if model.kind.names else " (as a histogram)"


# Each draws its marks, and gives the key that ends the caption.
_STRIPS = {"coins": _coins, "bars": _bars, "dots": _dots, "line": _dots, "curve": _dots}


@quiet
def draw_data(picture: Picture, now: Scenario, seen: Indices | None = None) -> None:
    """Draw a scenario's data, or those of each stop. `HEIGHT` suits the picture.

    For a player, `seen` is how many rows each frame has seen, and the marks fill in.
    """
    words = now.words
    frames = [scenario.data for scenario in scenarios(now)]
    frames = frames if frames[0] is not frames[-1] else frames[:1]
    s = now.data.summary if seen is None else now.data.rows.running()[seen]
    picture.frames = 1 if seen is None else len(seen)
    key = _STRIPS[now.model.kind.picture](picture, now, frames, s, seen)
    texts = Frames(words.data(s[i]) for i in range(len(s))) if np.ndim(s.weight) else words.data(s)
    picture.description = each("{}.".format, each(capital, texts))
    picture.add("labels", text=each(lambda text: capital(text) + key, texts), color=COLOR)
    picture.series["Data"] = COLOR
