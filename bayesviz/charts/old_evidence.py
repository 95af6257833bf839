"""Pictures of evidence."""

from collections.abc import Sequence

import numpy as np

from bayesviz.charts.figure import Figure
from bayesviz.charts.laws import Curve, draw_laws
from bayesviz.charts.ranges import outcome_axis
from bayesviz.charts.style import LOOKS
from bayesviz.families import Model
from bayesviz.marginals import Marginal
from bayesviz.scenario import NamedPrior, Scenario
from bayesviz.wording import exact, number

PLAYER = "evidence"


def _average_title(model: Model, k: int) -> str:
    outcome = model.outcomes[k]
    if model.data_kind in ("successes", "labels"):
        return f"share of {outcome.name} in the data"
    of = f" of {model.outcomes[outcome.coordinate].name}" if model.data_kind == "vectors" else ""
    return ("mean" if outcome.is_total else "mean squared deviation") + (of or " of the data")


def draw_predictions(
    figure: Figure, scenario: Scenario, priors: Sequence[NamedPrior]
) -> list[Marginal]:
    """What each prior expected of a data set this size, per unit, so that the axis outlasts n."""
    model, s = scenario.model, scenario.data.summary
    k = model.outcome_for(scenario.j)
    laws, observed = [prior.belief.forecast(s.weight, k) for prior in priors], model.observed(s, k)
    narrowest, *wider = sorted(laws, key=lambda law: np.ptp(law.bulk()))
    centres = [float(np.mean(law.bulk(0.3))) for law in wider]
    near = [
        x for x in centres if abs(x - observed) < 12 * float(np.ptp([*narrowest.bulk(), observed]))
    ]
    figure.set_x(
        outcome_axis(
            _average_title(model, k), [narrowest], wider, per=s.weight, also=[observed, *near]
        )
    )
    curves = [
        Curve(p.name, LOOKS[p.look], law, filled=True) for p, law in zip(priors, laws, strict=True)
    ]
    seen = (
        f"{exact(observed)} in {exact(s.weight)}"
        if laws[0].counts
        else number(observed / s.weight, digits=4)
    )
    draw_laws(figure, curves, per=s.weight, mark=(observed, f"observed: {seen}"), rivals=True)
    # Bars show the observed count's height themselves.
    if not any(shape.kind == "rect" for shape in figure.shapes):
        for curve, law in zip(curves, laws, strict=True):
            height = law.pmf(observed) if law.counts else law.pdf(observed) * s.weight
            figure.points(observed / s.weight, height, curve.style.thick(3.8))
    return laws
