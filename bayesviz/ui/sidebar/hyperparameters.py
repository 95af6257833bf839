"""A conjugate prior's sliders, in any of the sets of numbers that describe it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from bayesviz.beliefs import Conjugate
from bayesviz.core.declarations import Hyper, Spelling
from bayesviz.core.quantity import SHAPE, Quantity
from bayesviz.numerics import quiet
from bayesviz.scenario import Scenario
from bayesviz.scenario.priors import base_prior
from bayesviz.scenario.reading import Spec, as_spec
from bayesviz.ui.hand import together
from bayesviz.ui.slider import quantity_slider
from bayesviz.ui.widgets import bound, note

TEXTBOOK, PLAIN = "Textbook hyperparameters", "Mean and strength"
# Applies a function to a prior's latest spec, which a held slider may since have changed.
Change = Callable[[Callable[[Spec], Spec]], None]


def _spellings(scenario: Scenario) -> dict[str, Spelling]:
    model, j, typical = scenario.model, scenario.j, scenario.typical
    parameter = model.point_field(typical, j)
    span = (0.01, 0.99) if parameter.typical == (0, 1) else parameter.typical
    mean = replace(parameter, name=f"mean {j}", meaning="prior mean", typical=span)
    worth = f"worth this many {model.units}"
    in_plain_terms = Spelling(
        (mean, Quantity("strength", "Strength", worth, SHAPE, (0.1, 1000), log=True)),
        lambda h: {mean.name: model.marginal(h, j).mean(), "strength": model.strength(h, j)},
        lambda h, v: model.from_mean(v[mean.name], v["strength"], j, model.prior(**h)).h,
    )
    textbook = Spelling(model.hyper_fields(typical), lambda h: h, lambda _, values: values)
    return {TEXTBOOK: textbook, PLAIN: in_plain_terms, **model.other_spellings(typical)}


def _chosen(spec: Spec, spellings: dict[str, Spelling]) -> str:
    return spec["spelling"] if spec.get("spelling") in spellings else TEXTBOOK


def _hyperparameters(scenario: Scenario, spec: Spec) -> Hyper:
    prior = scenario.prior
    if spec is prior.spec and spec["kind"] == "conjugate" and isinstance(prior.belief, Conjugate):
        return prior.belief.h
    return base_prior(scenario.model, spec).h


def spelling_picker(scenario: Scenario, key: str, spec: Spec, change: Change) -> None:
    spellings = _spellings(scenario)
    bound(
        st.selectbox,
        "Set it by",
        f"{key}:spelling",
        _chosen(spec, spellings),
        lambda name: change(lambda now: {**now, "spelling": name}),
        options=list(spellings),
        help="Different numbers that describe the same prior.",
    )


@quiet
def hyperparameter_sliders(scenario: Scenario, key: str, spec: Spec, change: Change) -> None:
    spellings = _spellings(scenario)
    name, h = _chosen(spec, spellings), _hyperparameters(scenario, spec)
    spelling, values = spellings[name], spellings[name].read(h)
    if name != TEXTBOOK and not all(q.domain.holds(q.read(values)) for q in spelling.quantities):
        note(f"“{name}” can't describe this prior, so its hyperparameters are shown.")
        spelling, values = spellings[TEXTBOOK], h

    def set_value(quantity: Quantity, value: float) -> None:
        def changed(latest: Spec) -> Spec:
            now = _hyperparameters(scenario, latest)
            written = spelling.write(now, quantity.write(spelling.read(now), value))
            return {**latest, "hyperparameters": as_spec(written)}

        change(changed)

    with together():
        for quantity in spelling.quantities:
            quantity_slider(quantity, key, quantity.read(values), partial(set_value, quantity))
