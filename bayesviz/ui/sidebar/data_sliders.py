"""The sliders for a summary of data, and for a simulation."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from bayesviz.core.quantity import Quantity, rounded
from bayesviz.families.model import SEED
from bayesviz.scenario.data import SIMULATED_SIZE
from bayesviz.scenario.reading import Spec
from bayesviz.ui.session import Session
from bayesviz.ui.slider import quantity_slider, slider


def _put(session: Session, **changes: Any) -> None:
    session.edit(lambda s: s.with_data({**s.data_spec, **changes}))


def summary_sliders(session: Session) -> None:
    scenario = session.scenario
    fields, before = scenario.model.summary_fields(scenario.typical), scenario.data_spec["values"]

    def write(field: Quantity, value: float, capped: tuple[Quantity, ...] = ()) -> None:
        values: Spec = field.write(session.scenario.data_spec["values"], value)
        for other in capped:
            # From the value before the drag, so that dragging down and up again loses nothing.
            values = other.write(values, min(other.read(before), value))
        _put(session, values=values)

    for field in fields:
        value, (low, high) = field.read(before), field.typical
        if field.at_most:
            high = max(before[field.at_most], 1)
        elif field.domain.whole and value > high:
            high = min(rounded(2 * value), field.domain.high)
        capped = tuple(other for other in fields if other.at_most == field.name)
        quantity_slider(
            replace(field, typical=(low, high)),
            "summary",
            value,
            partial(write, field),
            drag=partial(write, field, capped=capped),
            steady=not field.at_most,
        )


def simulation_sliders(session: Session) -> None:
    scenario = session.scenario
    model, spec = scenario.model, scenario.data_spec

    def set_truth(j: int, value: float) -> None:
        _put(
            session, truth=model.with_entry(np.array(spec["truth"], dtype=float), j, value).tolist()
        )

    for j, value in enumerate(spec["truth"]):
        field = model.point_field(scenario.typical, j)
        quantity_slider(
            replace(field, symbol=f"True {field.symbol}"),
            "truth",
            value,
            partial(set_truth, j),
            help="The value that the data are drawn from. The posterior isn't told it.",
        )
    slider(
        f"n, {model.units}",
        "simulated:n",
        spec["n"],
        lambda n: _put(session, n=n),
        domain=SIMULATED_SIZE,
        span=(1, 2000),
        log=True,
        help="A larger n keeps the earlier draws.",
    )
    slider(
        "Seed",
        "simulated:seed",
        spec["seed"],
        lambda seed: _put(session, seed=seed),
        domain=SEED,
        span=(0, 100),
        help="Each seed gives another data set, the same for everyone.",
    )
