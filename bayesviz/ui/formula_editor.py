"""The box in which a model is written, with the formula typeset beside it."""

from functools import partial

import streamlit as st

from bayesviz.scenario.written import prior_of
from bayesviz.stats.data.columns import MissingColumnError
from bayesviz.stats.formula.expressions import FUNCTIONS
from bayesviz.stats.formula.families import FAMILIES
from bayesviz.stats.formula.formula import LONGEST_FORMULA
from bayesviz.stats.formula.latex import aligned_latex
from bayesviz.text.escaping import plain
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import action, bound, note
from bayesviz.work import formula_edits

KEY = "formula"
HELP = (
    "The first line is the distribution of the observed column. A name with its own `~` line is an "
    "unknown, a name with an `=` line is derived, and any other name is a column of the data. "
    "Press Ctrl+Enter, or leave the box, to apply a change.\n\n"
    "In the data, write `<3` or `>=15` for a censored value.\n\n"
    f"**Distributions:** {', '.join(f'`{family.signature}`' for family in FAMILIES.values())}.\n\n"
    f"**Functions:** {', '.join(f'`{name}`' for name in FUNCTIONS)}."
)


def write_your_own(session: Session) -> None:
    """Open the model on screen as its formula, and say what couldn't come along."""
    if session.scenario.model.conjugate:
        document, remark = formula_edits.as_written(session.document)
        session.change(lambda _: document)
        if remark:
            st.toast(plain(remark), duration="long")


def formula_editor(session: Session) -> None:
    """After a mistake, the box keeps what was typed, and everything else the last good model."""
    scenario = session.scenario
    if scenario.model.conjugate:
        return
    formula = prior_of(scenario.prior).formula

    def apply(text: str, without_data: bool = False) -> None:
        session.change(partial(formula_edits.with_formula, text=text, without_data=without_data))

    with st.container(key="code-formula"):
        box, typeset = st.columns((11, 9), vertical_alignment="center")
        with box:
            several = len(scenario.priors) > 1
            label = f"The model, with the prior “{scenario.prior.name}”" if several else "The model"
            bound(
                st.text_area,
                plain(label),
                KEY,
                formula.text,
                apply,
                help=HELP,
                height="content",
                max_chars=LONGEST_FORMULA,
            )
            if KEY in session.refused:
                _after_a_mistake(session, partial(apply, without_data=True))
        typeset.latex(aligned_latex(formula))


def _after_a_mistake(session: Session, use_anyway: partial[None]) -> None:
    text, _ = session.refused[KEY]
    with st.container(horizontal=True, vertical_alignment="center"):
        note("The charts still show the last model that worked.")
        action("Discard the change", "formula-discard", lambda: session.refused.pop(KEY, None))
        try:
            formula_edits.with_formula(session.document, text)
        except MissingColumnError:
            action("Use it, and give it new data", "formula-anyway", partial(use_anyway, text))
        except ValueError:
            pass
