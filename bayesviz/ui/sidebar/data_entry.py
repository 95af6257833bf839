"""Typed and uploaded data: taking them, and saying what was read."""

from functools import partial

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bayesviz.scenario.listing import as_text, written_out
from bayesviz.tables import MAX_BYTES
from bayesviz.text.escaping import plain
from bayesviz.ui.sidebar.own_data import reading_of
from bayesviz.ui.sidebar.table_view import reading_summary
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import action, attempt, bound, complain, note
from bayesviz.work import edits
from bayesviz.work.brought import Entry

FIRST_VALUES = 8
LONGEST_SHOWN = 50_000


def typed_panel(session: Session) -> None:
    entry, scenario = session.document.entry, session.scenario
    text = entry.raw if entry else "" if scenario.from_upload else written_out(scenario)
    shown = text if len(text) <= LONGEST_SHOWN else ""

    def typed(raw: str) -> None:
        read = reading_of(session)
        session.give(Entry(raw, "", read.retyped(raw).choices if read else {}))

    bound(
        st.text_area,
        "Values",
        "typed-data",
        shown,
        typed,
        placeholder="Too long to show. New values replace these."
        if text
        else "172 165.5 180, or H T T H, or 14/20, or cells from a spreadsheet. For groups, "
        "a line each, as in A: 14/20",
        label_visibility="collapsed",
        height=80,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        # Leaving the box applies its values, so this has only to be somewhere else to tap.
        st.button("Use these values", key="apply-typed")
        _offer_table(session)
    _report(session)


def upload_panel(session: Session) -> None:
    key, brought = f"upload:{session.uploads}", session.document.entry
    in_use = session.scenario.data_spec["source"] == "uploaded"

    def uploaded() -> None:
        if (file := st.session_state[key]) is None:
            return
        attempt("upload", Entry(file.getvalue(), file.name[:80]), session.give)
        # The work holds the file now. Streamlit would keep every upload until the session ends.
        session.uploads += 1
        if context := get_script_run_ctx():
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]

    st.file_uploader(
        "Another file" if brought or in_use else "CSV, TSV, text or xlsx",
        key=key,
        on_change=uploaded,
        max_upload_size=MAX_BYTES // 10**6,
        help="It is read in memory, and kept in this tab of your browser. Nothing of it goes into "
        "a link unless you ask.",
    )
    if refusal := session.refused.pop("upload", None):
        complain(refusal[1])
    if brought or in_use:
        with st.container(horizontal=True, vertical_alignment="center"):
            remove = partial(session.change, edits.without_entry)
            action(
                plain(f"Remove {brought.file_name if brought else 'the file'}"),
                "remove-file",
                remove,
            )
            _offer_table(session)
        _report(session)
    elif not session.scenario.withheld:
        note("Until a file is read, the charts keep the data that they had.")


def _offer_table(session: Session) -> None:
    read = reading_of(session)
    if read and read.raw and not (session.reviewing or read.question):
        show = partial(setattr, session, "reviewing", True)
        action("See the table", "review", show, type="tertiary", help="Change how it is read.")


def _report(session: Session) -> None:
    model, spec, read = session.scenario.model, session.scenario.data_spec, reading_of(session)
    if read and read.question:
        note("The page has a question about these data. Until it is answered, they aren't used.")
    elif read and read.problem:
        kept = not session.scenario.data.empty and " The charts keep the data that they had."
        complain(read.problem + (kept or ""))
    elif read and (count := len(spec.get("summaries") or spec.get("values", ()))):
        first = as_text(model, spec, first=FIRST_VALUES).replace("\n", "; ")
        note(reading_summary(read, model), f"As read: {first}{' …' * (count > FIRST_VALUES)}")
