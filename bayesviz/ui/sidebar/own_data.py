"""What the page itself says of a visitor's own data: what was guessed, and how they were read."""

from dataclasses import replace
from functools import partial

import streamlit as st

from bayesviz.course.lectures.subject import GROUPS_PAGE
from bayesviz.scenario import Scenario
from bayesviz.scenario.entry import Entry
from bayesviz.text.escaping import plain
from bayesviz.ui import menu
from bayesviz.ui.sidebar.table_view import show_reading
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import action, note
from bayesviz.work.brought import read_entry


def reading_of(session: Session) -> Entry | None:
    document = session.document
    if document.entry is None:
        return None
    is_fixed = document.model_is_chosen or document.entry is not document.pending
    return read_entry(document.entry, session.scenario.model if is_fixed else None).read


def give(session: Session, chosen: Entry) -> None:
    if entry := session.document.entry:
        session.give(replace(entry, raw=chosen.raw, choices=chosen.choices))


def own_data(session: Session) -> None:
    read = reading_of(session)
    session.reviewing &= read is not None
    if session.page != GROUPS_PAGE:
        _say_which_group(session.scenario)
    if read and (session.reviewing or read.question):
        _review(session, read)


def _say_which_group(scenario: Scenario) -> None:
    groups = scenario.groups
    if not groups or len(groups) < 2:
        return
    every = "both" if len(groups) == 2 else f"all {len(groups)}"
    if scenario.group is not None:
        shown = f"only “{groups.names[scenario.group]}”, of {len(groups)} groups"
    elif scenario.sd_is_given:
        shown = f"{every} groups as one estimate, weighted by precision"
    else:
        shown = f"{every} groups together"
    with st.container(horizontal=True, vertical_alignment="center", key="which-group"):
        st.markdown(f"**This page shows {plain(shown)}.**", width="content")
        menu.link(GROUPS_PAGE, "Compare the groups →")


def _review(session: Session, read: Entry) -> None:
    """The table behind the data. It stays while the reader has a question about it."""
    with st.container(border=True, key="review-panel"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("How your data are read", anchor=False)
            if not read.question:
                action("Done", "reviewed", partial(setattr, session, "reviewing", False))
        if read.problem and not session.scenario.data.empty:
            note("Until this is settled, the story and the charts are about the earlier data.")
        model, key = read.model or session.scenario.model, f"reading:{session.document.source}"
        show_reading(read, model, key, partial(give, session))
