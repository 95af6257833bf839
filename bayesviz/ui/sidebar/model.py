"""Choosing an example or a model, its constants, and the parameter to look at."""

from dataclasses import replace
from functools import partial

import streamlit as st

from bayesviz.core.quantity import around, decades, rounded
from bayesviz.examples import EXAMPLES
from bayesviz.families import MODELS
from bayesviz.scenario import Scenario
from bayesviz.scenario.scenario import build_model
from bayesviz.ui.controls import fold
from bayesviz.ui.hand import Edit
from bayesviz.ui.session import Session, example_scenario
from bayesviz.ui.slider import quantity_slider
from bayesviz.ui.widgets import bound, formulas, note

OWN = "own"


def model_panel(session: Session) -> None:
    scenario = session.scenario
    if not session.presenting:
        titles = {name: example.title for name, example in EXAMPLES.items()} | {
            OWN: "Your own scenario"
        }
        bound(
            st.selectbox,
            "Example",
            "example",
            scenario.example or OWN,
            partial(_choose_example, session),
            options=list(titles),
            format_func=titles.get,
            help="A model, data and priors to start from.",
        )
        box = fold("model", f"Model: {scenario.model.title}").container()
        if box.open:
            with box:
                _model_details(session)
    if len(scenario.model.parameters) > 1:
        labels = [f"{p.symbol}, {p.meaning}" for p in scenario.model.parameters]
        bound(
            st.selectbox,
            "Parameter",
            "parameter",
            labels[scenario.j],
            lambda label: session.edit(lambda s: replace(s, j=labels.index(label))),
            options=labels,
            help="The one that the charts are about. The others are averaged over.",
        )


def _choose_example(session: Session, name: str) -> None:
    if name == OWN:
        session.edit(lambda scenario: replace(scenario, example=None))
        session.controls["fold:model"] = True
    else:
        session.load(example_scenario(name))


def _choose_model(session: Session, name: str) -> None:
    """Bring the data along where the new model takes the same kind."""
    old, model = session.scenario, MODELS[name].starter()
    try:
        if (
            old.data.given is None
            or old.data.truth is not None
            or model.data_kind != old.model.data_kind
        ):
            raise ValueError
        # A known sd or mean starts near the data's own. Only roughly, as the address holds it.
        summary = old.model.to_summary(old.data.summary)
        spread = summary.get("sd") or None
        known = {key: rounded(summary[key], spread) for key in model.constants if summary.get(key)}
        scenario = Scenario.for_model(type(model)(**model.constants | known), old.data_spec)
    except ValueError:
        scenario = Scenario.for_model(model)
    aside = {
        key: value for key, value in session.drafts.items() if key.startswith(("data:", "entry:"))
    }
    aside[f"data:{old.model!r}:{old.data_spec['source']}"] = old.data_spec
    session.load(scenario)
    session.drafts = aside


def _model_details(session: Session) -> None:
    model = session.scenario.model
    bound(
        st.selectbox,
        "Model",
        "model",
        model.id,
        partial(_choose_model, session),
        options=list(MODELS),
        format_func=lambda name: MODELS[name].title,
        help="The law of the data, and its conjugate prior.",
    )
    note(f"For {model.about}.")
    formulas(model.formulas.sampling)

    def constant(name: str) -> Edit:
        return Edit(lambda s, value: s.with_constants({**s.model.constants, name: value}))

    for field in model.constant_fields:
        value = model.constants[field.name]
        span = decades(value, 1, 1) if field.log else around(value, max(abs(value) / 4, 5))
        quantity_slider(field, "constant", value, constant(field.name), span=span)
    if model.names_are:
        bound(
            st.text_area,
            f"Names of the {model.names_are}, one a line",
            "names",
            "\n".join(model.constants["names"]),
            partial(_rename, session),
            help="Changing how many there are starts new priors and simulated data.",
            max_chars=800,
        )


def _rename(session: Session, text: str) -> None:
    old, constants = (
        session.scenario,
        {"names": [line.strip() for line in text.splitlines() if line.strip()]},
    )
    model = build_model({"id": old.model.id, "constants": constants})
    if len(model.parameters) == len(old.model.parameters):
        data = {key: value for key, value in old.data_spec.items() if key != "text"}
        session.drafts.pop("entry:typed", None)
        session.edit(lambda scenario: scenario.with_constants(constants, data))
    else:
        session.load(Scenario.for_model(model))
