"""Charts for a notebook: ordinary Altair charts, in the data's units, to restyle or combine."""

from importlib import import_module
from typing import Any

import altair as alt
import numpy as np

from bayesviz.charts.curves import belief_curve, draw_laws
from bayesviz.charts.extents import parameter_axis
from bayesviz.charts.picture import LAST, Picture
from bayesviz.charts.style import LOOKS, POSTERIOR
from bayesviz.scenario import Scenario
from bayesviz.stats.beliefs import Belief
from bayesviz.stats.core.contract import Of
from bayesviz.text.notation import belief_text

# The module and the function that make each page's main picture.
PAGES = {
    "groups": ("groups", "groups_picture"),
    "update": ("update", "update_picture"),
    "sensitivity": ("sensitivity", "sensitivity_picture"),
    "sequential": ("sequential", "sequential_picture"),
    "predictive": ("prediction", "prediction_picture"),
    "evidence": ("evidence", "evidence_picture"),
    "events": ("events", "events_picture"),
    "exchangeability": ("urn", "exchangeability_picture"),
    "families": ("exponential_family", "families_picture"),
    "gibbs": ("gibbs", "gibbs_picture"),
}


def chart(*beliefs: Belief, of: Of = None, **named: Belief) -> alt.LayerChart:
    """One parameter's law, as in `chart(posterior)` or `chart(before=prior, after=posterior)`."""
    by_name = {belief_text(belief): belief for belief in beliefs} | named
    if not 0 < len(by_name) <= len(LOOKS):
        raise ValueError(f"Give from one to {len(LOOKS)} beliefs.")
    model: Any = next(iter(by_name.values())).model
    j, styles = model.parameter_index(of), LOOKS if len(by_name) > 1 else (POSTERIOR,)
    curves = [
        belief_curve(belief, j, name, style)
        for (name, belief), style in zip(by_name.items(), styles, strict=False)
    ]
    picture, laws = Picture(), [curve.law for curve in curves if curve.law]
    picture.set_axis("x", parameter_axis(model, j, np.array(model.default_point), laws))
    draw_laws(picture, curves)
    return picture.chart()


def page_chart(
    page: str, scenario: Scenario | str = "chapter", *, frame: int = LAST, **options: Any
) -> alt.LayerChart | alt.VConcatChart:
    """A page's main chart, for a scenario or an example's name. An animation gives one `frame`."""
    if page not in PAGES:
        raise ValueError(f"Choose a page from: {', '.join(PAGES)}.")
    module, function = PAGES[page]
    make = getattr(import_module(f"bayesviz.charts.{module}"), function)
    scenario = Scenario.from_example(scenario) if isinstance(scenario, str) else scenario
    return make(scenario, **options).chart(frame)
