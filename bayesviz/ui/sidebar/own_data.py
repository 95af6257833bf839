"""What the page itself says of a visitor's own data: their table, and which group is in view."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np
import streamlit as st

from bayesviz.course.lectures.subject import GROUPS_PAGE
from bayesviz.scenario import Scenario
from bayesviz.scenario.entry import Entry, Interpretation, read_entry
from bayesviz.stats.models import Model
from bayesviz.text.escaping import plain
from bayesviz.ui import menu
from bayesviz.ui.hosting import give_back
from bayesviz.ui.sidebar.table_view import TableView, goal_choice
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import action, note
from bayesviz.work import edits

# Entries larger than this many bytes are read in turn, by one thread. Together they would be no
# quicker, and each visitor's thread would keep the memory that it had needed.
LARGE = 50_000
_READER = ThreadPoolExecutor(1)
_KEY = "bayesviz review"
T = TypeVar("T")


@dataclass
class Review:
    """The entry that the sidebar shows, as it was read, and the choices not yet confirmed."""

    entry: Entry
    model: Model | None
    found: Interpretation
    draft: Entry
    preview: Interpretation | None = None


def _in_turn(entry: Entry, read: Callable[[], T]) -> T:
    if entry.content.size <= LARGE:
        return read()
    result = _READER.submit(read).result()
    give_back()
    return result


def _read(entry: Entry, model: Model | None, preview: bool = False) -> Interpretation:
    return _in_turn(entry, partial(read_entry, entry, model, preview=preview))


def give(session: Session, entry: Entry) -> None:
    """Make this entry the data, or else keep it on the page with its question."""
    _in_turn(entry, partial(session.give, entry))
    session.reviewing = False


def review_of(session: Session) -> Review | None:
    """Reading is slow, so it is done again only when the entry or the model has changed."""
    document = session.document
    entry, review = document.entry, st.session_state.get(_KEY)
    if entry is None:
        st.session_state.pop(_KEY, None)
        return None
    is_pending = entry is document.pending
    model = None if is_pending and not document.model_is_chosen else session.scenario.model
    if review is None or review.entry is not entry or _name(review.model) != _name(model):
        found = _read(entry, model)
        if not is_pending and not _are_the_data(found, session.scenario):
            found.sentence = ""
        # A class may each hold a large file, so only the words are kept between runs.
        found = replace(found, table=None, observations=None, spec=None)
        review = st.session_state[_KEY] = Review(entry, model, found, entry)
    return review


def _name(model: Model | None) -> object:
    """Dragging a known sd changes the model, but not how a table is read for it."""
    return model and (model.id, model.kind.names, getattr(model, "data_columns", ()))


def _are_the_data(found: Interpretation, scenario: Scenario) -> bool:
    """An earlier release may have read a stored file otherwise. Its numbers are those in use."""
    return found.spec is not None and all(
        np.array_equal(found.spec.get(key, ()), scenario.data_spec.get(key, ()))
        for key in ("values", "sizes", "groups")
    )


def own_data(session: Session) -> None:
    """Above the lesson: the table while it has a question or was asked for, and the group."""
    document, review = session.document, review_of(session)
    session.reviewing &= review is not None
    if review and (session.reviewing or review.entry is document.pending):
        _table_panel(session, review)
    elif review:
        review.draft, review.preview = review.entry, None
        if not review.entry.roles and review.found.layout and not document.model_is_chosen:
            # The model came from the type of the data alone, so the others are a click away.
            goal_choice(review.entry, review.found, "goal", partial(give, session))
    if session.page != GROUPS_PAGE:
        _say_which_group(session.scenario)


def _table_panel(session: Session, review: Review) -> None:
    is_pending = review.entry is session.document.pending

    def change(draft: Entry) -> None:
        review.draft, review.preview = draft, None

    def answer(draft: Entry) -> None:
        # An answer may be all that a single column was waiting for.
        if is_pending and not draft.goal:
            give(session, draft)
        else:
            change(draft)

    def cancel() -> None:
        session.reviewing = False
        if is_pending:
            session.change(edits.without_entry)

    if review.preview is None:
        review.preview = _read(review.draft, review.model, preview=True)
    with st.container(border=True, key="review-panel"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(plain(review.entry.file_name or "Your data"), anchor=False)
            action("Cancel" if is_pending else "Close", "table:close", cancel)
        TableView(review.draft, review.preview, change, answer, partial(give, session)).show()
        if is_pending and not session.scenario.data.empty:
            note("Until you use these data, the story and the charts are about the earlier ones.")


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
