"""The list of named priors."""

from dataclasses import replace
from functools import partial

import streamlit as st

from bayesviz.lesson.prior_sliders import PriorPart
from bayesviz.scenario import Scenario
from bayesviz.scenario.scenario import LONGEST_PRIOR_NAME, MOST_PRIORS
from bayesviz.text.escaping import plain
from bayesviz.ui.sidebar.prior_editors import Editor, forget
from bayesviz.ui.sidebar.prior_range import range_form
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.controls import expander
from bayesviz.ui.widgets.inputs import action, bound
from bayesviz.work import edits


def prior_panel(session: Session) -> None:
    """The choice among the priors, and the selected one's controls."""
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
        help=(
            "The prior says what you believe before seeing the data. The sliders edit the selected "
            "prior, and pages that need only one prior use it."
        ),
    )
    editor = Editor(session, PriorPart.selected(scenario, session.page))
    with st.container(key="prior-editor"):
        editor.fields()
    if session.presenting:
        return
    _manage(session)
    if scenario.model.conjugate and (box := expander("prior", "Other kinds of prior")).open:
        with box:
            editor.kind_picker()
            _other_starts(session)


def _manage(session: Session) -> None:
    scenario = session.scenario

    def remove() -> None:
        forget(session, f"prior:{session.scenario.prior.look}:")
        session.edit(Scenario.without_prior)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="manage"):
        bound(
            st.text_input,
            "The prior's name",
            f"prior:{scenario.prior.look}:name",
            scenario.prior.name,
            lambda name: session.edit(lambda s: s.with_prior(name=name)),
            max_chars=LONGEST_PRIOR_NAME,
            label_visibility="collapsed",
            icon=":material/edit:",
        )
        add = partial(session.edit, Scenario.with_another_prior)
        full, last = len(scenario.priors) == MOST_PRIORS, len(scenario.priors) == 1
        action("Add", "add-prior", add, disabled=full, type="tertiary", help="Add a prior")
        action("Remove", "remove-prior", remove, disabled=last, type="tertiary")


def _other_starts(session: Session) -> None:
    # A prior that nobody has stated has this form on the page itself.
    if session.scenario.prior.stated:
        range_form(session)
    action(
        "Use this posterior as my prior",
        "second-study",
        partial(session.change, edits.second_study),
        disabled=session.scenario.data.empty,
        help="Starts a second study. Every prior becomes its posterior, and the data are removed "
        "so that they aren't counted twice. Undo leads back to the first study.",
    )
    action(
        "Start again from the reference prior",
        "restart",
        partial(session.edit, Scenario.with_reference_prior),
        help="Replaces all the priors with this model's usual noninformative prior.",
    )
