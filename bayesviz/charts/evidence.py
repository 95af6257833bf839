"""Pictures of evidence."""

from collections.abc import Sequence

import numpy as np

from bayesviz.charts.axis import Axis
from bayesviz.charts.figure import FOREVER, Figure, When
from bayesviz.charts.laws import Curve, draw_laws
from bayesviz.charts.ranges import outcome_axis, parameter_axis
from bayesviz.charts.style import LOOKS, MUTED, POSTERIOR, PRIOR, TRUTH
from bayesviz.dataset import LONG_SERIES
from bayesviz.families import Model
from bayesviz.marginals import Atoms, Marginal
from bayesviz.numerics import Floats
from bayesviz.scenario import NamedPrior, Scenario
from bayesviz.wording import exact, from_log, number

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


def factor_axis(title: str, *logs: Floats) -> Axis:
    """An axis in natural logs, labelled with the factors, which may be beyond the floats."""
    decades = Axis.covering(
        title, np.concatenate([np.ravel(part) for part in logs]) / np.log(10), [-1, 1], whole=True
    )
    beyond = max(-decades.low, decades.high) >= 250
    ticks = tuple(
        (power * np.log(10), f"10^{text}" if beyond and power else from_log(power * np.log(10)))
        for power, text in decades.marks()
    )
    return Axis(title, decades.low * np.log(10), decades.high * np.log(10), ticks=ticks)


def draw_accumulation(
    figure: Figure,
    n: Floats,
    rivals: dict[NamedPrior, Floats],
    against: NamedPrior,
    threshold: float,
) -> None:
    """Each rival's running log Bayes factor against one prior."""
    figure.frames, figure.player = len(n), PLAYER
    log, bound = n[-1] > LONG_SERIES, np.log(threshold)
    figure.set_x(Axis("observations so far", float(log), max(n[-1], 1), log=log, whole=True))
    figure.set_y(
        factor_axis(f"Bayes factor against “{against.name}”", *rivals.values(), [-bound, bound])
    )
    figure.horizontal(0, style=LOOKS[against.look].thick(1.5))
    figure.key(against.name, LOOKS[against.look].thick(1.5))
    upper, lower = exact(threshold), f"1/{exact(threshold)}"
    if np.ptp(figure.y.place([-bound, bound])) < 0.15:
        upper, lower = f"{lower} to {upper}", ""
    figure.horizontal(bound, upper, TRUTH)
    figure.horizontal(-bound, lower, TRUTH)
    for prior, logs in rivals.items():
        name = f"{prior.name}: natural log of the Bayes factor"
        figure.line(
            np.maximum(n, 0.999 * log), logs, LOOKS[prior.look], name, When(0, FOREVER, "grow")
        )
        figure.key(prior.name, LOOKS[prior.look])


def draw_two_dots(figure: Figure, scenario: Scenario, null: float) -> None:
    """The Savage-Dickey ratio: the posterior's height at the null over the prior's."""
    j = scenario.j
    before, after = scenario.prior.belief.marginal(j), scenario.posterior.marginal(j)
    figure.set_x(
        parameter_axis(scenario.model, j, scenario.typical, [after, Atoms.at(null)], [before])
    )
    curves = [Curve("Prior", PRIOR, before), Curve("Posterior", POSTERIOR, after, filled=True)]
    draw_laws(figure, curves, mark=(null, "null"))
    for curve, law in zip(curves, (before, after), strict=True):
        figure.points(null, law.pdf(null), curve.style.thick(4.5), f"{curve.name} at the null")


def draw_factor_by_width(figure: Figure, strengths: Floats, logs: Floats, units: str) -> None:
    figure.set_x(
        Axis.covering(f"← wider prior · its strength, in {units} · narrower →", strengths, log=True)
    )
    reached = np.maximum(logs, min(-25, logs.max() - 10))
    figure.set_y(factor_axis("← alternative · Bayes factor · null →", reached))
    figure.horizontal(0, style=MUTED.thick(1.5))
    figure.line(strengths, logs, POSTERIOR, "natural log of the Bayes factor for the null")
