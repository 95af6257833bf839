"""A belief about a straight line, as a fan of lines drawn from it over the scatter."""

from typing import Any

import altair as alt
import numpy as np

from bayesviz.analysis.replay import Playback
from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.frames import one_row, padded, scenarios
from bayesviz.charts.naming import add_corner_key
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import LIKELIHOOD, POSTERIOR, PRIOR, TRUTH, Style
from bayesviz.scenario import Scenario
from bayesviz.stats.beliefs import Belief
from bayesviz.stats.core.quantity import rounded
from bayesviz.stats.core.random_draws import SharedDraws
from bayesviz.stats.data.vectors import LeastSquares
from bayesviz.stats.numerics import Array, quiet
from bayesviz.stats.priors import NormalInverseGammaLine

TITLE, PLANE_TITLE = "Lines from the prior and the posterior", "Intercept against slope"
LINES, MOST_POINTS = 50, 400
# Fewer points than this don't set the axes alone, so the first few clicks leave them still.
FEW_POINTS = 8
# A browser can't draw a line that ends this many plots away.
TOO_FAR = 1e4
POINT = Style(LIKELIHOOD.color, width=2.6, opacity=0.9)
# Each belief's name and look, and its draws: by line, then by frame, then by parameter.
Fans = list[tuple[str, Style, Array]]


def drawn(belief: Belief) -> Array:
    """The same random numbers serve every frame, so a line moves only as the belief does."""
    if not np.all(belief.proper):
        return np.empty((0, 3))
    return belief.draw_each(SharedDraws(0), LINES)


def fans_of(prior: Belief, after: Array) -> Fans:
    return [("Prior", PRIOR, drawn(prior)), ("Posterior", POSTERIOR, after)]


@design
def _fan_design() -> Any:
    x, y = enc.x("x"), enc.y("y")
    lines = enc.table("lines").mark_rule(clip=True)
    place = enc.readout("series", x="{x_title}", y="{y_title}")
    return alt.layer(
        lines.encode(x, y, x2="last_x:Q", y2="last_y:Q", **enc.stroke()),
        enc.points("data", x, y).encode(tooltip=place),
        enc.points("newest guides", x, y),
        enc.texts("labels", x, y),
    )


@quiet
def _window(scenario: Scenario) -> Array:
    """The least x and y to show, then the greatest."""
    data, like = scenario.data, scenario.conjugate_like.distribution
    assert isinstance(like, NormalInverseGammaLine)
    x_reach = 2 * np.sqrt(like.slope_precision / like.kappa)
    y_reach = abs(like.slope) * x_reach + 4 * np.sqrt(like.scale / max(like.shape, 1))
    middle, reach = np.array([like.centre, like.height]), np.array([x_reach, y_reach])
    if data.empty:
        return np.array([middle - reach, middle + reach])
    rows = data.rows.mean
    low, high = rows.min(axis=0), rows.max(axis=0)
    margin = np.where(high > low, (high - low) * [0.08, 0.15], reach)
    fits = np.all(abs(rows - middle) <= 1.5 * reach)
    if data.summary.count < FEW_POINTS and fits:
        return np.array([np.minimum(low, middle - reach), np.maximum(high, middle + reach)])
    return np.array([low - margin, high + margin])


def _points(scenario: Scenario, made_up: bool) -> tuple[Array, Array]:
    """Some or all of the rows' places in the series, and their (x, y)."""
    data = scenario.data
    if data.stored is None and not made_up:
        return np.zeros(1), data.summary.mean[None] + (np.nan if data.empty else 0)
    places = np.arange(0, len(data.rows), len(data.rows) // MOST_POINTS + 1)
    return places.astype(float), data.rows.mean[places]


@quiet
def draw_fan(picture: Picture, now: Scenario, fans: Fans, playback: Playback | None = None) -> None:
    """Only a playback shows rows that were made up to match a summary."""
    picture.design, words, stops = _fan_design(), now.words, scenarios(now)
    stops = stops if stops[0].data is not stops[-1].data else stops[:1]
    if np.all(now.data.summary.count < FEW_POINTS):
        stops = scenarios(now)
    low, high = np.squeeze(np.stack([_window(stop) for stop in stops], axis=-1))
    x = picture.set_axis("x", Axis.between(words.x_axis, low[0], high[0]))
    y = picture.set_axis("y", Axis.between(words.values_axis, low[1], high[1]))

    def add_lines(name: str, style: Style, theta: Array) -> None:
        moving = np.ndim(x.low + x.high + y.low + y.high) and theta.ndim == 2
        intercept, slope, _ = np.moveaxis(theta[:, None] if moving else theta, -1, 0)
        first, last = np.broadcast_arrays(intercept + slope * x.low, intercept + slope * x.high)
        first = np.where(abs(y.place(first)) + abs(y.place(last)) < TOO_FAR, first, np.nan)
        ends = {"x": one_row(x.low), "y": first, "last_x": one_row(x.high), "last_y": last}
        picture.add("lines", style, series=name, **ends)

    for name, style, theta in fans:
        add_lines(
            name, Style(style.color, width=1.2, opacity=0.25 if style is PRIOR else 0.3), theta
        )
    if now.data.truth is not None:
        add_lines("True line", TRUTH.thick(2), now.data.truth[None])

    listed = [_points(stop, playback is not None) for stop in stops]
    across, up = (padded([rows[:, k] for _, rows in listed]) for k in (0, 1))
    since = None
    if playback and playback.seen is not None:
        since = np.searchsorted(playback.seen, listed[0][0] + 1)
    name = "Data" if playback or stops[0].data.stored else "Mean of the data"
    picture.add("data", POINT, since=since, series=name, x=across, y=up)
    if playback:
        news = np.array([s.mean if s.count == 1 else [np.nan] * 2 for s in playback.news]).squeeze()
        newest = {"x": one_row(news[..., 0][()]), "y": one_row(news[..., 1][()])}
        picture.add("newest guides", POINT.thick(6).faded(0.45), **newest)

    keys = {name: style for name, style, theta in fans if len(theta)}
    keys |= {} if now.data.empty else {name: POINT}
    keys |= {} if now.data.truth is None else {"True line": TRUTH}
    # Data that rise leave the left corner free.
    add_corner_key(picture, list(keys.items()), LeastSquares.of(now.data.summary).slope >= 0, "y")
    picture.series = {"Prior": PRIOR.color, "Data": POINT.color, "Posterior": POSTERIOR.color}
    picture.description = (
        f"{LINES} lines drawn at random from the prior and from the posterior, over the data."
    )


def draw_closing_fan(picture: Picture, now: Scenario, playback: Playback) -> None:
    """The posterior's lines at each step of a playback."""
    picture.frames, replay, steps = playback.frames, playback.replay, playback.now
    shown = replay.proper[steps] & (replay.running.weight[steps] > 0)
    after = np.where(shown[..., None], drawn(replay.belief_at(steps)), np.nan)
    draw_fan(picture, now, fans_of(replay.prior, after), playback)


def clicked_point(picture: Picture, x: float, y: float) -> list[float]:
    """A clicked place, with no more digits than a pointer has."""
    widths = (np.max(axis.high - axis.low) for axis in (picture.axes["x"], picture.axes["y"]))
    return [rounded(value, width / 20) for value, width in zip((x, y), widths, strict=True)]


@design
def _plane_design() -> Any:
    x, y = enc.x("intercept"), enc.y("slope")
    place = enc.readout("series", intercept="{x_title}", slope="{y_title}")
    return alt.layer(enc.points("draws", x, y).encode(tooltip=place))


@quiet
def draw_coefficients(picture: Picture, now: Scenario, fans: Fans) -> None:
    """Each line of the fans as a dot. The axes hold as much of the prior as suits the posterior."""
    picture.design = _plane_design()
    clouds = [theta for _, _, theta in fans if len(theta)]
    for j, name in enumerate("xy"):
        (first, last), (low, high) = (
            np.quantile(theta[..., j], [0.02, 0.98], axis=0, method="nearest")
            for theta in (clouds[0], clouds[-1])
        )
        reach = np.where(high > low, 3 * (high - low), np.inf)
        low = np.minimum(low, np.maximum(first, low - reach))
        high = np.maximum(high, np.minimum(last, high + reach))
        margin = (high - low) / 10
        picture.set_axis(name, Axis.between(now.words.axis(j), low - margin, high + margin))
    truth = [] if now.data.truth is None else [("True line", TRUTH, now.data.truth[None])]
    for name, style, theta in (*fans, *truth):
        look = Style(style.color, symbol="cross", width=4) if style is TRUTH else None
        dots: dict[str, Any] = {"intercept": theta[..., 0], "slope": theta[..., 1]}
        picture.add("draws", look or style.thick(2).faded(0.6), series=name, **dots)
    picture.series = {"Prior": PRIOR.color, "Data": POINT.color, "Posterior": POSTERIOR.color}
    picture.description = "Each of those lines as a dot, at its intercept and its slope."
