"""The sliders for a summary of data, for a simulation, and for a model's known constants."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from bayesviz.charts.style import LIKELIHOOD
from bayesviz.lesson.controls import ScenarioSlider, quantity_slider
from bayesviz.scenario import Scenario
from bayesviz.scenario.data import SIMULATED_SIZE
from bayesviz.scenario.groups import Groups
from bayesviz.scenario.reading import Spec
from bayesviz.stats.core.quantity import Quantity, around, decades, rounded
from bayesviz.stats.models import SEED

# Up to here, every group's sliders fit in the sidebar at once.
FEW_GROUPS = 3
# Gives the scenario in which a function has changed the numbers of one summary.
ReviseSummary = Callable[[Scenario, Callable[[Spec], Spec]], Scenario]


def data_sliders(scenario: Scenario) -> list[ScenarioSlider]:
    """The sliders of the data. Data that were typed or uploaded have none."""
    source = scenario.data_spec["source"]
    if source == "simulated":
        return _simulation_sliders(scenario)
    if source != "summary":
        return []
    if groups := scenario.groups:
        places = groups_in_view(scenario, groups)
        return [slider for place in places for slider in group_sliders(scenario, groups, place)]

    def revise(now: Scenario, edit: Callable[[Spec], Spec]) -> Scenario:
        return _with(now, values=edit(now.data_spec["values"]))

    fields = scenario.model.summary_fields(scenario.typical)
    return _summary_sliders(scenario, "summary", fields, scenario.data_spec["values"], revise)


def groups_in_view(scenario: Scenario, groups: Groups) -> list[int]:
    """The groups whose sliders there is room for."""
    if len(groups) <= FEW_GROUPS:
        return list(range(len(groups)))
    return [] if scenario.group is None else [scenario.group]


def group_sliders(scenario: Scenario, groups: Groups, group: int) -> list[ScenarioSlider]:
    """The sliders for one group's summary."""

    def revise(now: Scenario, edit: Callable[[Spec], Spec]) -> Scenario:
        summaries = list(now.data_spec["summaries"])
        summaries[group] = edit(summaries[group])
        return _with(now, summaries=summaries)

    values = scenario.data_spec["summaries"][group]
    return _summary_sliders(scenario, f"group:{group}", groups.fields(), values, revise)


def constant_sliders(scenario: Scenario) -> list[ScenarioSlider]:
    """The sliders for what the model takes as known, such as a standard deviation."""

    def change(name: str, now: Scenario, value: float) -> Scenario:
        return now.with_constants({**now.model.constants, name: value})

    if scenario.sd_is_given:
        return []
    sliders = []
    for field in scenario.model.constant_fields:
        value = scenario.model.constants[field.name]
        span = decades(value, 1, 1) if field.log else around(value, max(abs(value) / 4, 5))
        set_it = partial(change, field.name)
        sliders.append(quantity_slider(scenario, field, "constant", value, set_it, span=span))
    return sliders


def _with(scenario: Scenario, **changes: Any) -> Scenario:
    return scenario.with_data({**scenario.data_spec, **changes})


def _summary_sliders(
    scenario: Scenario, key: str, fields: Sequence[Quantity], before: Spec, revise: ReviseSummary
) -> list[ScenarioSlider]:
    def change(field: Quantity, capped: list[Quantity], now: Scenario, value: float) -> Scenario:
        def edit(values: Spec) -> Spec:
            for other in capped:
                values = other.write(values, min(other.read(before), value))
            return field.write(values, value)

        return revise(now, edit)

    sliders = []
    for field in fields:
        value, (low, high) = field.read(before), field.typical
        if field.at_most:
            high = max(before[field.at_most], 1)
        elif field.domain.whole and value > high:
            high = min(rounded(2 * value), field.domain.high)
        # Dragging the trials below the successes takes the successes along.
        capped = [other for other in fields if other.at_most == field.name]
        slider = quantity_slider(
            scenario,
            field,
            key,
            value,
            partial(change, field, capped),
            change_typed=partial(change, field, []),
            span=(low, high),
            color=LIKELIHOOD.color,
            steady=not field.at_most,
        )
        sliders.append(slider)
    return sliders


def _simulation_sliders(scenario: Scenario) -> list[ScenarioSlider]:
    model, spec = scenario.model, scenario.data_spec

    def with_truth(j: int, now: Scenario, value: float) -> Scenario:
        truth = model.with_entry(np.array(spec["truth"], dtype=float), j, value)
        return _with(now, truth=truth.tolist())

    def truth_slider(j: int) -> ScenarioSlider:
        field = model.point_field(scenario.typical, j)
        return quantity_slider(
            scenario,
            replace(field, symbol=f"True {field.symbol}", meaning=scenario.words.name(j)),
            "truth",
            spec["truth"][j],
            partial(with_truth, j),
            color=LIKELIHOOD.color,
            help="The data are simulated with this true value. The posterior uses only the data.",
        )

    size = ScenarioSlider(
        "simulated:n",
        f"n, {scenario.words.trial.many}",
        spec["n"],
        "Raising n adds new observations, and keeps the earlier ones.",
        SIMULATED_SIZE,
        (1, 2000),
        log=True,
        color=LIKELIHOOD.color,
        change=lambda now, n: _with(now, n=n),
    )
    seed = ScenarioSlider(
        "simulated:seed",
        "Seed",
        spec["seed"],
        "Each seed gives a different data set. The same seed gives everyone the same data.",
        SEED,
        (0, 100),
        color=LIKELIHOOD.color,
        change=lambda now, seed: _with(now, seed=seed),
    )
    return [*map(truth_slider, range(len(spec["truth"]))), size, seed]
