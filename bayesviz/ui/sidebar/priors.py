"""The list of named priors."""

from dataclasses import replace
from functools import partial

import streamlit as st

from bayesviz.escaping import plain
from bayesviz.lessons import NoAnswerError
from bayesviz.scenario import Scenario
from bayesviz.scenario.data import NO_DATA
from bayesviz.scenario.priors import posterior_as_prior
from bayesviz.scenario.scenario import LONGEST_PRIOR_NAME, MOST_PRIORS
from bayesviz.ui.controls import fold
from bayesviz.ui.session import Session
from bayesviz.ui.sidebar.prior_editors import Editor, forget
from bayesviz.ui.widgets import action, bound


def prior_panel(session: Session) -> None:
    scenario = session.scenario
    names = [prior.name for prior in scenario.priors]
    bound(
        st.segmented_control,
        "Prior",
        "focus",
        scenario.prior.name,
        lambda name: session.edit(lambda s: replace(s, focus=names.index(name))),
        options=names,
        format_func=plain,
        required=True,
        width="stretch",
        help="What is believed before the data. Pick one to edit; pages that show one prior "
        "show it.",
    )
    editor = Editor(
        session,
        f"prior:{scenario.prior.look}",
        scenario.prior.spec,
        lambda s, change: s.with_prior(prior=change(s.prior.spec)),
    )
    editor.fields()
    if not session.presenting and (box := fold("prior", "Other kinds of prior").container()).open:
        with box:
            editor.kind_picker()
            _manage(session)


def _manage(session: Session) -> None:
    scenario = session.scenario
    bound(
        st.text_input,
        "Name",
        f"prior:{scenario.prior.look}:name",
        scenario.prior.name,
        lambda name: session.edit(lambda s: s.with_prior(name=name)),
        max_chars=LONGEST_PRIOR_NAME,
    )
    with st.container(horizontal=True):
        add, remove = partial(session.edit, Scenario.with_another_prior), partial(_remove, session)
        action("Add a prior", "add-prior", add, disabled=len(scenario.priors) == MOST_PRIORS)
        action("Remove", "remove-prior", remove, disabled=len(scenario.priors) == 1)
    action(
        "Use this posterior as my prior",
        "second-study",
        partial(_second_study, session),
        disabled=scenario.data.empty,
        help="Starts a second study: every prior becomes its posterior, and the data are put aside"
        " so that they aren't counted twice.",
    )
    if "first study" in session.drafts:
        action(
            "Back to the first study",
            "first-study",
            lambda: session.load(session.drafts["first study"]),
        )


def _remove(session: Session) -> None:
    forget(session, f"prior:{session.scenario.prior.look}:")
    session.edit(Scenario.without_prior)


def _second_study(session: Session) -> None:
    first = session.scenario
    for prior in first.priors:
        try:
            first.posterior_of(prior)
        except NoAnswerError:
            raise ValueError(
                f"The data are impossible under “{prior.name}”. Change or remove it first."
            ) from None
    priors = [
        {**entry, "prior": posterior_as_prior(first.model, entry["prior"], first.data.summary)}
        for entry in first.spec["priors"]
    ]
    session.load(
        Scenario.from_spec({**first.spec, "priors": priors, "data": NO_DATA, "example": None})
    )
    session.drafts["first study"] = first
