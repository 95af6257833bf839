"""The sliders for a summary of data, and for a simulation."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from bayesviz.charts.style import LIKELIHOOD
from bayesviz.scenario import Scenario
from bayesviz.scenario.data import SIMULATED_SIZE
from bayesviz.scenario.reading import Spec
from bayesviz.stats.core.quantity import Quantity, rounded
from bayesviz.stats.models import SEED
from bayesviz.ui.live.drag import Edit
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.slider import quantity_slider, slider


def _with(scenario: Scenario, **changes: Any) -> Scenario:
    return scenario.with_data({**scenario.data_spec, **changes})


def summary_sliders(session: Session) -> None:
    scenario = session.scenario
    sliders_for(
        scenario.model.summary_fields(scenario.typical),
        scenario.data_spec["values"],
        lambda now, edit: _with(now, values=edit(now.data_spec["values"])),
    )


def sliders_for(
    fields: Sequence[Quantity],
    before: Spec,
    change: Callable[[Scenario, Callable[[Spec], Spec]], Scenario],
    key: str = "summary",
) -> None:
    """A slider for each number of one summary."""

    def write(
        field: Quantity, capped: tuple[Quantity, ...], now: Scenario, value: float
    ) -> Scenario:
        def edit(values: Spec) -> Spec:
            for other in capped:
                values = other.write(values, min(other.read(before), value))
            return field.write(values, value)

        return change(now, edit)

    for field in fields:
        value, (low, high) = field.read(before), field.typical
        if field.at_most:
            high = max(before[field.at_most], 1)
        elif field.domain.whole and value > high:
            high = min(rounded(2 * value), field.domain.high)
        capped = tuple(other for other in fields if other.at_most == field.name)
        quantity_slider(
            replace(field, typical=(low, high)),
            key,
            value,
            Edit(partial(write, field, ())),
            drag=Edit(partial(write, field, capped)),
            color=LIKELIHOOD.color,
            steady=not field.at_most,
        )


def simulation_sliders(session: Session) -> None:
    scenario = session.scenario
    model, spec = scenario.model, scenario.data_spec

    def with_truth(j: int, now: Scenario, value: float) -> Scenario:
        truth = model.with_entry(np.array(spec["truth"], dtype=float), j, value)
        return _with(now, truth=truth.tolist())

    for j, value in enumerate(spec["truth"]):
        field = model.point_field(scenario.typical, j)
        quantity_slider(
            replace(field, symbol=f"True {field.symbol}", meaning=scenario.words.name(j)),
            "truth",
            value,
            Edit(partial(with_truth, j)),
            color=LIKELIHOOD.color,
            help="The value that the data are drawn from. The posterior isn't told it.",
        )
    slider(
        f"n, {scenario.words.trial.many}",
        "simulated:n",
        spec["n"],
        Edit(lambda now, n: _with(now, n=n)),
        color=LIKELIHOOD.color,
        domain=SIMULATED_SIZE,
        span=(1, 2000),
        log=True,
        help="A larger n keeps the earlier draws.",
    )
    slider(
        "Seed",
        "simulated:seed",
        spec["seed"],
        Edit(lambda now, seed: _with(now, seed=seed)),
        color=LIKELIHOOD.color,
        domain=SEED,
        span=(0, 100),
        help="Each seed gives another data set, the same for everyone.",
    )
