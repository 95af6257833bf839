"""Typed and uploaded data: taking them, and saying what was read."""

from functools import partial

import streamlit as st

from bayesviz.scenario.entry import Entry
from bayesviz.scenario.listing import written_out
from bayesviz.tables import MAX_BYTES
from bayesviz.text.escaping import plain
from bayesviz.ui.sidebar.own_data import LARGE, give, review_of
from bayesviz.ui.state.session import Session
from bayesviz.ui.streamlit_internals import drop_upload
from bayesviz.ui.widgets.inputs import action, attempt, bound, complain, note
from bayesviz.work import edits

EXAMPLES = (
    "172 165.5 180, or H T T H, or 14/20, or cells from a spreadsheet. For groups, write a line "
    "each, as in A: 14/20"
)


def typed_panel(session: Session) -> None:
    """The box for typed or pasted values."""
    entry, scenario = session.document.entry, session.scenario
    text = ""
    if entry:
        text = entry.text
    elif not scenario.from_upload:
        text = written_out(scenario)

    def typed(raw: str) -> None:
        if raw.strip():
            give(session, entry.retyped(raw) if entry else Entry.of(raw))
        else:
            session.change(edits.without_data)

    examples = EXAMPLES
    if columns := scenario.model.data_columns:
        examples = f"A table with the header {', '.join(columns)}. Write >15 for a censored value."
    bound(
        st.text_area,
        "Values",
        "typed-data",
        text if len(text) <= LARGE else "",
        typed,
        placeholder="The text is too long to show. New values replace it." if text else examples,
        label_visibility="collapsed",
        height=80,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        # Leaving the box applies its values, so this has only to be somewhere else to tap.
        st.button("Use these values", key="apply-typed")
        _offer_table(session)
    _report(session)


def upload_panel(session: Session) -> None:
    """The box for a file, and the button that removes it."""
    key, entry = f"upload:{session.uploads}", session.document.entry
    has_file = entry or session.scenario.data_spec["source"] == "uploaded"

    def uploaded() -> None:
        if (file := st.session_state[key]) is None:
            return
        attempt("upload", Entry.of(file.getvalue(), file.name[:80]), partial(give, session))
        # The document holds the file now.
        session.uploads += 1
        drop_upload(file.file_id)

    st.file_uploader(
        "Another file" if has_file else "CSV, TSV, text or xlsx",
        key=key,
        on_change=uploaded,
        max_upload_size=MAX_BYTES // 10**6,
        help="It is read in memory, and kept in this tab of your browser. Nothing of it goes into "
        "a link unless you ask.",
    )
    if refusal := session.refused.pop("upload", None):
        complain(refusal[1])
    if has_file:
        with st.container(horizontal=True, vertical_alignment="center"):
            label = plain(f"Remove {entry.file_name if entry else 'the file'}")
            action(label, "remove-file", partial(session.change, edits.without_entry))
            _offer_table(session)
        _report(session)
    elif not session.scenario.withheld:
        note("Until a file is read, the charts keep the data that they had.")


def _offer_table(session: Session) -> None:
    entry = session.document.entry
    if entry and entry is not session.document.pending and not session.reviewing:
        show = partial(setattr, session, "reviewing", True)
        action("See the table", "review", show, type="tertiary", help="Change how it is read.")


def _report(session: Session) -> None:
    if not (review := review_of(session)):
        return
    if review.entry is not session.document.pending:
        note(review.found.sentence and f"In use: {review.found.sentence}")
    elif review.found.question:
        note("The page has a question about these data. Until you answer it, they aren't used.")
    else:
        complain(review.found.problem)
