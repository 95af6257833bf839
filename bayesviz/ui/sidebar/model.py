"""Choosing an example or a model, its constants, and the parameter to look at."""

from dataclasses import replace

import streamlit as st

from bayesviz.examples import EXAMPLES
from bayesviz.lesson.data_sliders import constant_sliders
from bayesviz.stats.models import MODELS
from bayesviz.tables import shorten
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.controls import fold
from bayesviz.ui.widgets.inputs import bound
from bayesviz.ui.widgets.slider import scenario_sliders

OWN = "own"
EXAMPLE_TITLES = {name: example.title for name, example in EXAMPLES.items()} | {
    OWN: "Your own scenario"
}
MODEL_TITLES = {name: f"{model.title}: {model.about}" for name, model in MODELS.items()}


def example_panel(session: Session) -> None:
    earlier = session.work.earlier_topics
    titles = EXAMPLE_TITLES | {n: f"Earlier: {shorten(title, 30)}" for n, title in earlier.items()}

    def choose(name: str | int) -> None:
        if name in EXAMPLES:
            session.move(lambda work: work.choose_example(str(name)))
        else:
            session.move(lambda work: work.choose_own(None if name == OWN else int(name)))

    if not session.presenting:
        bound(
            st.selectbox,
            "Example",
            "example",
            session.scenario.example or OWN,
            choose,
            options=list(titles),
            format_func=titles.get,
            help="A model, data and priors to start from. The last entries bring back your own.",
        )


def model_panel(session: Session) -> None:
    scenario = session.scenario
    if not session.presenting:
        bound(
            st.selectbox,
            "Model",
            "model",
            scenario.model.id,
            lambda name: session.move(lambda work: work.choose_model(name)),
            options=list(MODEL_TITLES),
            format_func=MODEL_TITLES.get,
            help="The law of the data. Your data come along where they fit, and each model keeps "
            "the priors that you gave it.",
        )
        scenario_sliders(constant_sliders(scenario))
        _names(session)
    if len(scenario.model.parameters) > 1:
        labels = [scenario.words.axis(j) for j in range(len(scenario.model.parameters))]
        bound(
            st.selectbox,
            "Parameter",
            "parameter",
            scenario.j,
            lambda j: session.edit(lambda s: replace(s, j=j)),
            options=range(len(labels)),
            format_func=labels.__getitem__,
            help="The one that the charts are about. The others are averaged over.",
        )


def _names(session: Session) -> None:
    model = session.scenario.model

    def rename(text: str) -> None:
        names = [line.strip() for line in text.splitlines() if line.strip()]
        session.move(lambda work: work.choose_names(names))

    if model.names_are and (box := fold("model", f"The {model.names_are}").container()).open:
        with box:
            bound(
                st.text_area,
                "Their names, one a line",
                "names",
                "\n".join(model.constants["names"]),
                rename,
                help="With more or fewer, the priors and the data start anew. The present ones "
                "come back with their number.",
                max_chars=800,
            )
