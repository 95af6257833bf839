"""The two sliders behind the dot on a prior's curve: its mean, and its strength."""

from functools import partial
from typing import Any

from bayesviz.charts.axis import Axis
from bayesviz.lesson.axes import DOT
from bayesviz.lesson.slider_stops import nearest, stops
from bayesviz.lesson.spellings import STRENGTHS
from bayesviz.scenario import Scenario
from bayesviz.scenario.reading import as_spec
from bayesviz.ui.live.drag import Edit
from bayesviz.ui.state.screen import Draggable
from bayesviz.ui.state.session import current


def _moved(name: str, now: Scenario, value: float) -> Scenario:
    like: Any = now.prior.belief
    place = {**_place(now), name: value}
    prior = now.model.from_mean(place["mean"], place["strength"], now.j, like)
    tidy = {name: _tidy(value) for name, value in as_spec(prior.distribution.values).items()}
    return now.with_prior(prior={**now.prior.spec, "hyperparameters": tidy})


def _tidy(value: Any) -> Any:
    """Without the noise of arithmetic, which the sliders' boxes would show."""
    return list(map(_tidy, value)) if isinstance(value, list) else float(f"{value:.13g}")


def _place(now: Scenario) -> dict[str, float]:
    prior: Any = now.prior.belief
    return {
        "mean": float(prior.marginal(now.j).mean()),
        "strength": float(prior.strength(now.j)),
    }


def prior_grips(axis: Axis) -> list[dict[str, Any]]:
    """What the browser needs for a sideways drag along this axis, and for an upward one."""
    draggables, scenario = current().screen.draggables, current().scenario
    if scenario.prior.spec["kind"] != "conjugate":
        return []
    place, grips = _place(scenario), []
    ends = float(axis.low), float(axis.high)
    means = tuple(x for x in stops(ends) if axis.within[0] < x < axis.within[1])
    weakest, firmest = STRENGTHS
    strength = min(max(place["strength"], 1e-3), 1e8)
    strengths = stops((min(weakest * 10, strength / 10), max(firmest, strength * 10)), log=True)
    for name, values in ("mean", means), ("strength", strengths):
        key = f"{DOT}{name}"
        draggables[key] = Draggable("", Edit(partial(_moved, name)))
        track = {"stops": values, "position": nearest(values, place[name]), "value": place[name]}
        grips.append({"key": key, "fold": "", "swept": True, **track})
    return grips
