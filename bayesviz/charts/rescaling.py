"""A prior and its posterior, on another scale."""

from typing import Any

import numpy as np

from bayesviz.analysis.rescaling import Rescaling
from bayesviz.charts.curves import Curve, draw_distributions
from bayesviz.charts.extents import axis_over, parameter_support, window
from bayesviz.charts.picture import Picture
from bayesviz.charts.style import POSTERIOR, PRIOR
from bayesviz.charts.update import interval_name
from bayesviz.scenario import Scenario
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.numerics import Numbers, quiet


@quiet
def draw_rescaled(
    picture: Picture, scenario: Scenario, scale: Rescaling, level: Numbers
) -> Marginal:
    """Gives the posterior on that scale. An improper prior has no curve."""
    j, prior, truth = scenario.j, scenario.prior.belief, scenario.data.truth
    after = scale.distribution(scenario.posterior.marginal(j))
    before = [scale.distribution(prior.marginal(j))] if np.all(prior.proper) else []
    low, high = np.sort(scale.of(np.array(parameter_support(scenario.model, j), dtype=float)))
    middle = after.median()
    around = middle - 1 - abs(middle), middle + 1 + abs(middle)
    ends = window([after], before, around, zoom=3)
    picture.set_axis("x", axis_over(scale.title, ends, (low, high)))
    shaded: dict[str, Any] = {"shaded": [after.interval(level)], "shade_name": interval_name(level)}
    curves = [Curve("Prior", PRIOR, distribution) for distribution in before]
    curves.append(Curve("Posterior", POSTERIOR, after, filled=True, **shaded))
    mark = None if truth is None else (scale.of(truth[..., j]), "true value")
    draw_distributions(picture, curves, mark=mark)
    return after
