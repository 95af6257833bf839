"""Typed and uploaded data: taking them, and saying what was read."""

from functools import partial

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bayesviz.scenario.entry import Entry
from bayesviz.scenario.listing import as_text
from bayesviz.tables import MAX_BYTES
from bayesviz.text.escaping import plain
from bayesviz.ui.sidebar.own_data import give
from bayesviz.ui.sidebar.table_view import reading_summary
from bayesviz.ui.state.session import Session
from bayesviz.ui.widgets.inputs import action, attempt, bound, complain, note
from bayesviz.work import Brought, sources
from bayesviz.work.brought import LARGEST_KEPT_OPEN

FIRST_VALUES = 8


def typed_panel(session: Session) -> None:
    brought = session.work.study.brought.get("typed")
    text = sources.current_entry(session.work.study) or Brought(Entry(""))
    shown = text.entry.raw if text.size <= LARGEST_KEPT_OPEN else ""

    def typed(raw: str) -> None:
        give(session, "typed", Brought(brought.entry.retyped(raw) if brought else Entry(raw)))

    bound(
        st.text_area,
        "Values",
        "typed-data",
        shown,
        typed,
        placeholder="Too long to show. New values replace these."
        if text.size
        else "172 165.5 180, or H T T H, or 14/20, or cells from a spreadsheet. For groups, "
        "a line each, as in A: 14/20",
        label_visibility="collapsed",
        height=80,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        # Leaving the box applies its values, so this has only to be somewhere else to tap.
        st.button("Use these values", key="apply-typed")
        _offer_table(session, brought)
    _report(session, "typed", brought)


def upload_panel(session: Session) -> None:
    study, key = session.work.study, f"upload:{session.uploads}"
    brought, in_use = (
        study.brought.get("uploaded"),
        study.scenario.data_spec["source"] == "uploaded",
    )

    def uploaded() -> None:
        if (file := st.session_state[key]) is None:
            return
        brought = Brought(Entry(file.getvalue()), file.name[:80])
        attempt("upload", None, lambda _: give(session, "uploaded", brought))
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
            remove = partial(session.revise, sources.without_file)
            action(
                plain(f"Remove {brought.file_name if brought else 'the file'}"),
                "remove-file",
                remove,
            )
            _offer_table(session, brought)
        _report(session, "uploaded", brought)
    elif not study.scenario.withheld:
        note("Until a file is read, the charts keep the data that they had.")


def _offer_table(session: Session, brought: Brought | None) -> None:
    if brought and brought.size and not (session.reviewing or brought.asks):
        show = partial(setattr, session, "reviewing", True)
        action("See the table", "review", show, type="tertiary", help="Change how it is read.")


def _summary(entry: Entry) -> str:
    return reading_summary(entry, entry.model) if entry.model else ""


def _report(session: Session, source: str, brought: Brought | None) -> None:
    model, spec = session.scenario.model, session.scenario.data_spec
    if brought and brought.asks:
        note("The page has a question about these data. Until it is answered, they aren't used.")
    elif brought and brought.problem:
        kept = not session.scenario.data.empty and " The charts keep the data that they had."
        complain(brought.problem + (kept or ""))
        if brought.entry.reading and brought.entry.reading.labels and model.kind.names:
            adopt = partial(give, session, source, brought, adopt=True)
            action("Use these labels as the categories", "adopt", adopt)
    elif count := len(spec.get("summaries") or spec.get("values", ())):
        first = as_text(model, spec, first=FIRST_VALUES).replace("\n", "; ")
        read = brought.about(_summary) if brought else ""
        note(read, f"As read: {first}{' …' * (count > FIRST_VALUES)}")
    if origin := sources.outgrown(session.work.study, source):
        action(
            plain(f"Go back to {origin.file_name or 'what you typed'}"),
            "reread",
            partial(give, session, source, origin),
            help="Drop the observations that were added since.",
        )
