"""Charts for a notebook: ordinary Altair charts, in the data's units, to restyle or combine."""

from typing import Any

import altair as alt
import numpy as np

from bayesviz.charts.curves import Curve, belief_curve, draw_distributions
from bayesviz.charts.extents import outcome_axis, parameter_axis
from bayesviz.charts.picture import LAST, Picture
from bayesviz.charts.style import LOOKS, POSTERIOR
from bayesviz.scenario import Scenario
from bayesviz.stats.beliefs import Belief
from bayesviz.stats.core.contract import Of
from bayesviz.stats.distributions import Blend, Marginal
from bayesviz.text.notation import belief_text


def chart(*unnamed: Belief | Marginal, of: Of = None, **named: Belief | Marginal) -> alt.LayerChart:
    """Up to four beliefs about one parameter, or up to four marginals, predictives or differences.

    Keywords name the curves, as in `chart(before=prior, after=posterior)`.
    """
    given = [*unnamed, *named.values()]
    if not 0 < len(given) <= len(LOOKS):
        raise ValueError(f"Give from one to {len(LOOKS)} beliefs or distributions.")
    if not all(isinstance(one, Belief | Marginal) for one in given):
        raise ValueError("A chart takes beliefs, marginals, predictives and differences.")
    names = [
        belief_text(one) if isinstance(one, Belief) else f"Distribution {place}"
        for place, one in enumerate(unnamed, 1)
    ]
    styles = LOOKS if len(given) > 1 else (POSTERIOR,)
    curves = [
        belief_curve(one, one.model.parameter_index(of), name, style)
        if isinstance(one, Belief)
        else Curve(name, style, one)
        for one, name, style in zip(given, [*names, *named], styles, strict=False)
    ]
    drawn = [curve.distribution for curve in curves if curve.distribution is not None]
    if len({one.counts for one in drawn}) > 1:
        raise ValueError("Counts have probabilities, not a density, so give them their own chart.")
    beliefs = [one for one in given if isinstance(one, Belief)]
    if len(beliefs) == len(given):
        model: Any = beliefs[0].model
        axis = parameter_axis(
            model, model.parameter_index(of), np.array(model.default_point), drawn
        )
    elif any(one.batch.ndim for one in drawn):
        raise ValueError("A chart takes single distributions, not a path.")
    else:
        axis = outcome_axis("value", [Blend(drawn, np.full(len(drawn), -np.log(len(drawn))))])
    picture = Picture()
    picture.set_axis("x", axis)
    draw_distributions(picture, curves)
    return picture.chart()


def page_chart(
    page: str, scenario: Scenario | str = "chapter", *, frame: int = LAST, **controls: Any
) -> alt.LayerChart | alt.VConcatChart:
    """A page's main chart, for a scenario or an example's name.

    An animation gives one `frame`. Other keywords set the page's controls.
    """
    # The lessons are made of charts, so they can't be imported first.
    from bayesviz.lesson.notebook import main_picture

    return main_picture(page, scenario, **controls).chart(frame)
