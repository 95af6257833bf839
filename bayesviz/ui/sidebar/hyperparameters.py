"""A conjugate prior's sliders, in any of the sets of numbers that describe it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from bayesviz.analysis.updating import with_mean_and_sd
from bayesviz.charts.style import LOOKS, PRIOR
from bayesviz.scenario import Scenario
from bayesviz.scenario.priors import base_prior
from bayesviz.scenario.reading import Spec, as_spec
from bayesviz.stats.beliefs import Conjugate
from bayesviz.stats.core.prior import ConjugatePrior, Spelling
from bayesviz.stats.core.quantity import POSITIVE, SHAPE, Quantity, decades
from bayesviz.stats.numerics import quiet
from bayesviz.ui.live.drag import Edit, together
from bayesviz.ui.live.prior_handle import STRENGTHS
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import bound, note
from bayesviz.ui.widgets.slider import quantity_slider

TEXTBOOK, PLAIN, MOMENTS = "Textbook hyperparameters", "Mean and strength", "Mean and sd"
# The pages on which each prior has a colour of its own.
COMPARING = ("sensitivity", "evidence")
# Gives the scenario in which a function has changed one prior's spec, or one part's.
Revise = Callable[[Scenario, Callable[[Spec], Spec]], Scenario]


def prior_color(scenario: Scenario) -> str:
    """That of the focused prior's curve on this page."""
    return (LOOKS[scenario.prior.look] if current().page in COMPARING else PRIOR).color


def _spellings(scenario: Scenario) -> dict[str, Spelling]:
    model, j, typical = scenario.model, scenario.j, scenario.typical
    parameter = model.point_field(typical, j)
    span = (0.01, 0.99) if parameter.typical == (0, 1) else parameter.typical
    mean = replace(parameter, name=f"mean {j}", meaning="prior mean", typical=span)
    worth = f"worth this many {model.kind.units}"
    in_plain_terms = Spelling[ConjugatePrior](
        (mean, Quantity("strength", "Strength", worth, SHAPE, STRENGTHS, log=True)),
        lambda old: {mean.name: old.marginal(j).mean(), "strength": model.strength(old, j)},
        lambda old, new: (
            model.from_mean(new[mean.name], new["strength"], j, Conjugate(model, old)).distribution
        ),
    )
    reach = typical[j] if parameter.log else (span[1] - span[0]) / 4
    spreads = (0.005, 0.45) if parameter.typical == (0, 1) else decades(reach, 2, 1)
    sd = Quantity(f"sd {j}", "sd", "the prior's spread", POSITIVE, spreads, log=True)
    by_moments = Spelling[ConjugatePrior](
        (mean, sd),
        lambda old: {mean.name: old.marginal(j).mean(), sd.name: old.marginal(j).std()},
        lambda old, new: (
            with_mean_and_sd(Conjugate(model, old), j, new[mean.name], new[sd.name]).distribution
        ),
    )
    textbook = Spelling[ConjugatePrior](
        model.hyper_fields(typical), lambda old: old.values, lambda _, new: model.family(**new)
    )
    return {
        TEXTBOOK: textbook,
        PLAIN: in_plain_terms,
        MOMENTS: by_moments,
        **model.spellings(typical),
    }


def _chosen(spec: Spec, spellings: dict[str, Spelling]) -> str:
    return spec["spelling"] if spec.get("spelling") in spellings else TEXTBOOK


def _distribution(scenario: Scenario, spec: Spec) -> ConjugatePrior:
    prior = scenario.prior
    if spec is prior.spec and spec["kind"] == "conjugate" and isinstance(prior.belief, Conjugate):
        return prior.belief.distribution
    return base_prior(scenario.model, spec).distribution


def spelling_picker(scenario: Scenario, key: str, spec: Spec, revised: Revise) -> None:
    spellings = _spellings(scenario)
    bound(
        st.selectbox,
        "Set it by",
        f"{key}:spelling",
        _chosen(spec, spellings),
        Edit(lambda now, name: revised(now, lambda old: {**old, "spelling": name})),
        options=list(spellings),
        help="Different numbers that describe the same prior.",
    )


@quiet
def hyperparameter_sliders(scenario: Scenario, key: str, spec: Spec, revised: Revise) -> None:
    spellings = _spellings(scenario)
    name, prior = _chosen(spec, spellings), _distribution(scenario, spec)
    spelling, values = spellings[name], spellings[name].read(prior)
    if name != TEXTBOOK and not all(q.domain.holds(q.read(values)) for q in spelling.quantities):
        note(f"“{name}” can't describe this prior, so its hyperparameters are shown.")
        spelling, values = spellings[TEXTBOOK], prior.values

    def with_value(quantity: Quantity, now: Scenario, value: float) -> Scenario:
        def changed(latest: Spec) -> Spec:
            old = _distribution(now, latest)
            written = spelling.write(old, quantity.write(spelling.read(old), value))
            return {**latest, "hyperparameters": as_spec(written.values)}

        return revised(now, changed)

    with together():
        for quantity in spelling.quantities:
            edit, color = Edit(partial(with_value, quantity)), prior_color(scenario)
            quantity_slider(quantity, key, quantity.read(values), edit, color=color)
