"""A written model's expected value against x, for draws from its beliefs, over the data."""

from typing import Any

import altair as alt
import numpy as np

from bayesviz.charts import encodings as enc
from bayesviz.charts.axis import Axis
from bayesviz.charts.fan import MOST_POINTS, POINT, Fans
from bayesviz.charts.naming import add_corner_key
from bayesviz.charts.picture import Picture, design
from bayesviz.charts.style import POSTERIOR, PRIOR, Style
from bayesviz.scenario import Scenario
from bayesviz.stats.core.rows import KeptRows
from bayesviz.stats.models import WrittenModel
from bayesviz.stats.numerics import Array, quiet
from bayesviz.text.numbers import exact, sentences

TITLE = "Curves from the prior and the posterior"
CURVES, PLACES = 20, 41
# A censored value is drawn at its bound, pointing to where the true value lies.
SYMBOLS = np.array(["triangle-down", "circle", "triangle-up"])


@design
def _design() -> Any:
    x, y = enc.x("x"), enc.y("y")
    curves = enc.table("lines").mark_line(clip=True, order=False)
    place = enc.readout("series", x="{x_title}", y="{y_title}")
    return alt.layer(
        curves.encode(x, y, detail=["series:N", "draw:Q"], **enc.stroke()),
        enc.points("data", x, y).encode(tooltip=place),
        enc.texts("labels", x, y),
    )


def _by_row(values: Array) -> Array:
    """From places by curves, with any frames behind them, to one curve after another."""
    return np.swapaxes(values, 0, 1).reshape(-1, *values.shape[2:])


@quiet
def draw_fitted_curves(picture: Picture, scenario: Scenario, fans: Fans) -> None:
    """Where rows have trials, the curves are of the chance and the data are proportions."""
    model, data, words = scenario.model, scenario.data.summary, scenario.words
    assert isinstance(model, WrittenModel) and isinstance(data, KeptRows)  # noqa: PT018
    picture.design, rows = _design(), data.listed
    columns = dict(zip(model.data_columns, rows.T, strict=False))
    held = {name: place.start for name, place in model.kind.places(data).items()}
    across, up, title = columns[str(model.kind.x)], rows[:, 0], words.values_axis
    del held[str(model.kind.x)]
    if model.trials:
        up, title = up / columns[model.trials], f"{title} / {model.trials}"
        del held[model.trials]

    low, high = (across.min(), across.max()) if len(rows) else (-2, 2)
    margin = (high - low) / 12 or 1
    x = picture.set_axis("x", Axis.between(words.x_axis, low - margin, high + margin))
    places = np.linspace(np.min(x.low), np.max(x.high), PLACES)
    heights = {
        name: model.fitted(draws[:CURVES], places, held) for name, _, draws in fans if len(draws)
    }
    seen = up[np.isfinite(up)]
    if model.kind.discrete and (model.trials or model.formula.sampling.family.values.high == 1):
        seen = np.array([0.0, 1.0])
    elif not len(seen) or not np.ptp(seen):
        likely = (np.nanquantile(curves, [0.1, 0.9]) for curves in heights.values())
        seen = np.nan_to_num(np.hstack([seen, *likely, 0]))
    margin = np.ptp(seen) / 15 or 1
    y = picture.set_axis("y", Axis.between(title, seen.min() - margin, seen.max() + margin))

    keys = []
    for name, style, _ in fans:
        if name in heights:
            # A browser can't draw a line that ends very far outside the plot.
            curves = _by_row(np.clip(heights[name], np.min(y.at(-20)), np.max(y.at(20))))
            look = Style(style.color, width=1.3, opacity=0.25 if style is PRIOR else 0.4)
            draw = np.arange(len(curves)) // PLACES
            picture.add(
                "lines", look, series=name, draw=draw, x=np.resize(places, len(draw)), y=curves
            )
            keys.append((name, style))
    shown = slice(None, None, len(rows) // MOST_POINTS + 1)
    symbols = SYMBOLS[np.sign(rows[shown, -1]).astype(int) + 1]
    picture.add("data", POINT, series="Data", x=across[shown], y=up[shown], symbol=symbols)
    if len(rows):
        keys.append(("Data", POINT))
    # Data that rise leave the left corner free.
    rising = len(rows) < 2 or np.nansum((across - across.mean()) * up) >= 0
    add_corner_key(picture, keys, rising, "y")
    picture.series = {"Prior": PRIOR.color, "Data": POINT.color, "Posterior": POSTERIOR.color}
    fixed = ", ".join(f"{name} = {exact(value)}" for name, value in held.items())
    picture.description = sentences(
        f"The expected {title}, for {CURVES} random draws from the prior and from the posterior, "
        "over the data.",
        fixed and f"The curves are for {fixed}.",
    )
    if fixed:
        picture.words["x_title"] = f"{words.x_axis} (curves for {fixed})"
