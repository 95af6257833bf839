"""Typed and uploaded data: one reader, its choices, and a report of what it read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from bayesviz.families import Model
from bayesviz.scenario.entry import Entry, as_text, with_reading
from bayesviz.scenario.reading import Spec
from bayesviz.tables import MAX_BYTES, Columns
from bayesviz.ui.controls import fold
from bayesviz.ui.session import Session
from bayesviz.ui.widgets import action, bound, complain, note, table
from bayesviz.wording import exact

AUTOMATIC = "Work it out"
CHOICES: dict[str, tuple[str, dict[str, Any]]] = {
    "header": ("First row", {"Names of columns": True, "Data": False}),
    "separator": (
        "Between columns",
        {"Tab": "\t", "Semicolon": ";", "Comma": ",", "Space": " ", "One column only": ""},
    ),
    "decimal": ("Decimal mark", {"Point: 1.5": ".", "Comma: 1,5": ","}),
}
SIZE_LABELS = {"successes": "Trials", "counts": "Exposure", "labels": "Counts"}
PLACEHOLDERS = {
    "successes": "H T T H, or 1 0 0 1, or 14/20",
    "counts": "3 0 5 2",
    "numbers": "3.1 2.7 4.0",
    "labels": "red green red",
    "vectors": "One observation a line",
}
FIRST_VALUES = 8
MOST_REPORTED = 30


@dataclass(frozen=True)
class _Draft:
    """An entry, with the model and the data that stood once it had been read."""

    entry: Entry
    model: Model
    data_spec: Spec


def _enter(session: Session, source: str, entry: Entry, adopt: bool = False) -> None:
    """Read an entry, and make it the data if it can be. Either way it is kept."""
    entry = entry.read(session.scenario.model)
    try:
        if not entry.problem:
            scenario = with_reading(session.scenario, entry, source, adopt)
            if len(scenario.model.parameters) != len(session.scenario.model.parameters):
                session.load(scenario)
            session.scenario = scenario
            session.drafts.pop("awaiting upload", None)
    except ValueError as error:
        entry = replace(entry, problem=str(error))
    session.drafts[f"entry:{source}"] = _Draft(
        entry, session.scenario.model, session.scenario.data_spec
    )


def _read_again(session: Session, source: str) -> None:
    """From the start, as another model may want other columns."""
    entry = session.drafts[f"entry:{source}"].entry
    _enter(session, source, Entry(entry.raw, entry.options))


def _draft(session: Session, source: str) -> _Draft | None:
    """The draft behind the data, unless they have since come from somewhere else."""
    draft, now = session.drafts.get(f"entry:{source}"), session.scenario.data_spec
    if draft is None:
        return None
    # Another model makes a new spec, but may keep the very same values.
    same_values = "values" in now and draft.data_spec.get("values") is now["values"]
    return draft if draft.data_spec is now or same_values else None


def typed_panel(session: Session) -> None:
    scenario, draft = session.scenario, _draft(session, "typed")
    entry = draft.entry if draft else Entry(as_text(scenario.model, scenario.data_spec))
    bound(
        st.text_area,
        "Values",
        "typed-data",
        entry.raw,
        lambda raw: _enter(session, "typed", Entry(raw, entry.options)),
        placeholder=PLACEHOLDERS[scenario.model.data_kind],
        help="Type them, or paste cells from a spreadsheet. Then press Ctrl+Enter, or click "
        "elsewhere.",
    )
    _report(session, "typed", draft)


def upload_panel(session: Session) -> None:
    def uploaded() -> None:
        if (file := st.session_state["upload"]) is not None:
            _enter(session, "uploaded", Entry(file.getvalue()))

    st.file_uploader(
        "CSV, TSV, text or xlsx",
        key="upload",
        on_change=uploaded,
        max_upload_size=MAX_BYTES // 10**6,
        help="It is read in memory, and stays out of links unless you ask.",
    )
    draft = _draft(session, "uploaded")
    if draft or session.scenario.data_spec["source"] == "uploaded":
        _report(session, "uploaded", draft)
    elif not session.scenario.withheld:
        note("Until a file is read, the charts keep the data that they had.")
        if "entry:uploaded" in session.drafts:
            action("Use the last file", "reread", partial(_read_again, session, "uploaded"))


def _rows(count: int) -> str:
    return f"{exact(count)} {'row' if count == 1 else 'rows'}"


def _report(session: Session, source: str, draft: _Draft | None) -> None:
    scenario = session.scenario
    if draft is None:
        _report_values(session)
        return
    entry, model = draft.entry, scenario.model
    unchanged = "" if scenario.withheld else " The charts keep the data that they had."
    if entry.problem and draft.model != model:
        note(f"These data were refused before the model changed.{unchanged}")
        action("Read them again", "reread", partial(_read_again, session, source))
        return
    if entry.problem:
        complain(entry.problem + unchanged)
        if entry.reading and model.data_kind == "labels":
            adopt = partial(_enter, session, source, entry, adopt=True)
            action("Use these labels as the categories", "adopt", adopt)
    else:
        _report_values(session)
        note(entry.columns_text(model))
    _report_left_out(entry)
    if entry.problem:
        _choices(session, source, entry)
    elif (box := fold("reading", "Columns, header and separators").container()).open:
        with box:
            _choices(session, source, entry)


def _report_values(session: Session) -> None:
    model, spec = session.scenario.model, session.scenario.data_spec
    count = len(spec["values"])
    first = as_text(model, spec, first=FIRST_VALUES).replace("\n", "; ")
    note(f"Read {_rows(count)}{':' if count else '.'}", first, count > FIRST_VALUES and "…")


def _report_left_out(entry: Entry) -> None:
    left_out = (entry.reading or entry.table).left_out if entry.table else ()
    if not left_out:
        return
    note(f"Left out {_rows(len(left_out))}:")
    if len(left_out) <= MOST_REPORTED:
        table(["Row", "Why"], ([str(row.row), row.reason] for row in left_out))
    else:
        listed = {"Row": [row.row for row in left_out], "Why": [row.reason for row in left_out]}
        st.dataframe(listed, height=200, hide_index=True)


def _pick(
    label: str, key: str, options: dict[str, Any], now: Any, apply: Callable[[Any], None]
) -> None:
    shown = next((name for name, value in options.items() if value == now), next(iter(options)))
    bound(st.selectbox, label, key, shown, lambda name: apply(options[name]), options=list(options))


def _named(names: Sequence[str]) -> dict[str, str]:
    return {f"“{name}”": name for name in names}


def _choices(session: Session, source: str, entry: Entry) -> None:
    def set_option(name: str, value: Any) -> None:
        _enter(session, source, Entry(entry.raw, replace(entry.options, **{name: value})))

    sheets = entry.table.sheets if entry.table else ()
    if entry.table and len(sheets) > 1:
        sheet = entry.table.options.sheet
        _pick("Sheet", "sheet", _named(sheets), sheet, partial(set_option, "sheet"))
    _column_choices(session, source, entry)
    for name, (label, options) in CHOICES.items():
        if name == "header" or not sheets:
            now = getattr(entry.options, name)
            _pick(label, name, {AUTOMATIC: None, **options}, now, partial(set_option, name))


def _column_choices(session: Session, source: str, entry: Entry) -> None:
    model = session.scenario.model
    used = entry.reading.columns if entry.reading else entry.columns
    names = list(entry.table.frame.columns) if entry.table else []

    def choose(columns: Columns) -> None:
        _enter(session, source, replace(entry, columns=columns))

    def set_values(values: Sequence[str] | None) -> None:
        choose(Columns(tuple(values) if values else None))

    def set_size(size: str) -> None:
        choose(Columns(used.values, size))

    def set_success(label: str | None) -> None:
        choose(replace(used, success=label))

    if len(names) > 1 and model.data_kind == "vectors":
        bound(
            st.multiselect,
            "Columns of values",
            "value-columns",
            list(used.values or ()),
            set_values,
            options=names,
            max_selections=4,
        )
    elif len(names) > 1:
        singles = {label: (name,) for label, name in _named(names).items()}
        _pick("Values", "value-column", {AUTOMATIC: None, **singles}, used.values, set_values)
        takes_sizes = model.size_keyword or model.data_kind == "labels" or used.size
        if takes_sizes and (size_label := SIZE_LABELS.get(model.data_kind)):
            _pick(size_label, "size-column", {"None": "", **_named(names)}, used.size, set_size)
    if model.data_kind == "successes" and (labels := entry.labels()):
        options = {AUTOMATIC: None, **_named(labels)}
        _pick("A success is", "success", options, used.success, set_success)
