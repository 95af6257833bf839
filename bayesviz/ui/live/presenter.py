"""A presenter's controls: which fold to show, frozen axes, and curves revealed one at a time."""

from functools import partial

import streamlit as st

from bayesviz.lesson.axes import freeze
from bayesviz.lesson.revealing import ALL_CURVES
from bayesviz.lesson.section import FROZEN, PRESENTED, REVEALED, Section
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import action, bound


def controls(section: Section) -> None:
    """Show the controls for the section that is on the projector."""
    session, reveal, main = current(), section.reveal, section.main_picture
    show_curves = partial(session.set_control, REVEALED.key)

    def present(fold: str) -> None:
        session.set_control(PRESENTED.key, fold)
        session.set_control(FROZEN.key, [])
        show_curves(ALL_CURVES if reveal.curves == ALL_CURVES else 0)

    if section.folds:
        labels = {"": "The main chart"} | {key: fold.label for key, fold in section.folds.items()}
        bound(
            st.selectbox,
            PRESENTED.label,
            f"{session.page}:{PRESENTED.key}",
            section.fold,
            present,
            options=list(labels),
            format_func=labels.get,
            label_visibility="collapsed",
            width=300,
        )
    if main:
        bound(
            st.toggle,
            FROZEN.label,
            f"{session.page}:{FROZEN.key}",
            bool(section.axes.frozen),
            lambda on: session.set_control(FROZEN.key, freeze(main) if on else []),
        )
    if reveal.curves < reveal.total:
        following = reveal.curves + 1 if reveal.curves + 1 < reveal.total else ALL_CURVES
        action("Reveal the next curve", "reveal", partial(show_curves, following), type="primary")
    elif main:
        action("Hide the curves", "reveal", partial(show_curves, 0))
