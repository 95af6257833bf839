"""A belief as an ordinary Altair chart, in its own units, to restyle or combine."""

from typing import Any

import altair as alt
import numpy as np

from bayesviz.beliefs import Belief
from bayesviz.charts.figure import Figure
from bayesviz.charts.laws import draw_laws
from bayesviz.charts.old_update import belief_curve
from bayesviz.charts.ranges import parameter_axis
from bayesviz.charts.style import LOOKS, POSTERIOR
from bayesviz.core.mathematics import Of


def chart(*beliefs: Belief, of: Of = None, **named: Belief) -> alt.LayerChart:
    """One parameter's law, as in `chart(posterior)` or `chart(before=prior, after=posterior)`."""
    by_name = {repr(belief): belief for belief in beliefs} | named
    if not 0 < len(by_name) <= len(LOOKS):
        raise ValueError(f"Give from one to {len(LOOKS)} beliefs.")
    model: Any = next(iter(by_name.values())).model
    j, styles = model.parameter_index(of), LOOKS if len(by_name) > 1 else (POSTERIOR,)
    curves = [
        belief_curve(belief, j, name, style)
        for (name, belief), style in zip(by_name.items(), styles, strict=False)
    ]
    figure = Figure()
    x = figure.set_x(
        parameter_axis(model, j, np.array(model.default_point), [c.law for c in curves if c.law])
    )
    draw_laws(figure, curves)
    # Inline values, because Altair's handling of DataFrames is shared between threads.
    lines = [
        {"belief": shape.name, "x": float(at), "y": float(min(height, 10 * figure.y.high))}
        for shape in figure.shapes
        if shape.kind == "line"
        for at, height in zip(*shape.columns, strict=True)
    ]
    spikes = [
        {"belief": curve.name, "x": float(at), "y": float(mass)}
        for curve in curves
        if curve.law
        for at, mass in zip(*curve.law.atoms(), strict=True)
    ]
    names = [curve.name for curve in curves]
    common = {
        "x": alt.X("x:Q", title=x.title, scale=alt.Scale(domain=[x.low, x.high])),
        "color": alt.Color(
            "belief:N",
            title=None,
            scale=alt.Scale(domain=names, range=[c.style.color for c in curves]),
        ),
    }
    layers = []
    if lines:
        y = alt.Y("y:Q", title="density", scale=alt.Scale(domain=[0, figure.y.high]))
        dash = alt.StrokeDash("belief:N", title=None, scale=alt.Scale(domain=names))
        layers.append(
            alt.Chart(alt.Data(values=lines))
            .mark_line(clip=True)
            .encode(y=y, strokeDash=dash, **common)
        )
    if spikes:
        y = alt.Y("y:Q", title="probability of a spike", scale=alt.Scale(domain=[0, 1]))
        layers.append(alt.Chart(alt.Data(values=spikes)).mark_bar(width=4).encode(y=y, **common))
    return alt.LayerChart(layer=layers, width=480).resolve_scale(y="independent")
