"""Choosing an example or a model, its constants, and the parameter to look at."""

from dataclasses import replace
from functools import partial

import streamlit as st

from bayesviz.examples import EXAMPLES
from bayesviz.lesson.data_sliders import constant_sliders
from bayesviz.stats.models import MODELS, Model, WrittenModel
from bayesviz.text.escaping import plain
from bayesviz.ui.formula_editor import write_your_own
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.controls import expander
from bayesviz.ui.widgets.inputs import action, bound
from bayesviz.ui.widgets.slider import scenario_sliders
from bayesviz.work import History, edits

OFFERED: tuple[type[Model], ...] = (*MODELS.values(), WrittenModel)
MODEL_TITLES = {model.id: model.title for model in OFFERED}
MOST_EARLIER = 30


def example_panel(session: Session) -> None:
    """The choice of an example, and Undo and Redo."""
    if session.presenting:
        return
    bound(
        st.selectbox,
        "Example",
        "example",
        session.scenario.example,
        lambda name: session.move(lambda history: history.choose_example(name)),
        options=list(EXAMPLES),
        format_func=lambda name: EXAMPLES[name].title,
        placeholder="Your own scenario",
        help="A model, data and priors to start from. Undo brings back what you had before.",
    )
    _undo_and_redo(session)


def _undo_and_redo(session: Session) -> None:
    history = session.history
    with st.container(horizontal=True, vertical_alignment="center", key="undo-bar"):
        for label, move, possible in (
            ("Undo", History.undo, history.can_undo),
            ("Redo", History.redo, history.can_redo),
        ):
            action(
                label,
                label.lower(),
                partial(session.move, move),
                repeats=True,
                disabled=not possible,
                type="tertiary",
                icon=f":material/{label.lower()}:",
            )
        if steps := history.milestones()[:MOST_EARLIER]:
            # A key for each step shuts the list once one of its entries has been chosen.
            box = st.popover(
                "Earlier work", type="tertiary", key=f"earlier:{history.key}", on_change="rerun"
            )
            if box.open:
                with box:
                    for step in steps:
                        go = partial(session.move, partial(History.return_to, key=step.key))
                        action(plain(step.title), f"return:{step.key}", go, type="tertiary")


def model_panel(session: Session) -> None:
    """The choice of a model, its known constants and names, and the parameter to show."""
    scenario = session.scenario

    def choose(name: str) -> None:
        if name == WrittenModel.id:
            write_your_own(session)
        else:
            session.change(partial(edits.with_model, name=name))

    if not session.presenting:
        bound(
            st.selectbox,
            "Model",
            "model",
            scenario.model.id,
            choose,
            options=list(MODEL_TITLES),
            format_func=MODEL_TITLES.get,
            help="The sampling distribution of the data. Your data are kept when you change it. "
            + " ".join(f"*{model.title}*: {model.about}." for model in OFFERED),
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
            help="Charts show its marginal distribution. The other parameters are averaged out.",
        )


def _names(session: Session) -> None:
    model = session.scenario.model

    def rename(text: str) -> None:
        names = [line.strip() for line in text.splitlines() if line.strip()]
        session.change(partial(edits.with_names, names=names))

    if model.names_are and (box := expander("model", f"The {model.names_are}")).open:
        with box:
            bound(
                st.text_area,
                "Their names, one a line",
                "names",
                "\n".join(model.constants["names"]),
                rename,
                help="If you add or remove a name, the priors and the data are reset.",
                max_chars=800,
            )
