"""Typed and uploaded data: one reader, its choices, and a report of what it read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from bayesviz.scenario.entry import Entry, as_text, with_reading
from bayesviz.tables import MAX_BYTES, Columns, Options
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
MOST_REPORTED = 30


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
    session.drafts[f"entry:{source}"] = entry, session.scenario.data_spec


def _entry(session: Session, source: str) -> Entry | None:
    """The entry behind the data, unless they have since come from somewhere else."""
    entry, spec = session.drafts.get(f"entry:{source}", (None, None))
    now = session.scenario.data_spec
    return (
        entry
        if spec is now or (spec is not None and spec.get("values", 0) is now.get("values"))
        else None
    )


def typed_panel(session: Session) -> None:
    scenario, entry = session.scenario, _entry(session, "typed")
    text = entry.raw if entry else as_text(scenario.model, scenario.data_spec)
    bound(
        st.text_area,
        "Values",
        "typed-data",
        text,
        lambda raw: _enter(session, "typed", Entry(raw, entry.options if entry else Options())),
        placeholder=PLACEHOLDERS[scenario.model.data_kind],
        help="Type them, or paste cells from a spreadsheet. Then press Ctrl+Enter, or click "
        "elsewhere.",
    )
    _report(session, "typed", entry)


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
    entry = _entry(session, "uploaded")
    if entry or session.scenario.data_spec["source"] == "uploaded":
        _report(session, "uploaded", entry)
    elif not session.scenario.withheld:
        note("Until a file is read, the charts keep the data that they had.")
        if earlier := session.drafts.get("entry:uploaded"):
            again = Entry(earlier[0].raw, earlier[0].options)
            action("Use the last file", "reread", partial(_enter, session, "uploaded", again))


def _rows(count: int) -> str:
    return f"{exact(count)} {'row' if count == 1 else 'rows'}"


def _report(session: Session, source: str, entry: Entry | None) -> None:
    scenario = session.scenario
    if entry and entry.problem:
        complain(
            entry.problem
            + ("" if scenario.withheld else " The charts keep the data that they had.")
        )
        if entry.reading and scenario.model.data_kind == "labels":
            action(
                "Use these labels as the categories",
                "adopt",
                partial(_enter, session, source, entry, True),
            )
    else:
        count = len(scenario.data_spec["values"])
        first = as_text(scenario.model, scenario.data_spec, first=8).replace("\n", "; ")
        note(f"Read {_rows(count)}{':' if count else '.'}", first, count > 8 and "…")
    if not entry:
        return
    if entry.reading and not entry.problem:
        note(entry.columns_text(scenario.model))
    left_out = (entry.reading or entry.table).left_out if entry.table else ()
    if left_out:
        note(f"Left out {_rows(len(left_out))}:")
        if len(left_out) <= MOST_REPORTED:
            table(["Row", "Why"], ([str(row.row), row.reason] for row in left_out))
        else:
            listed = {"Row": [row.row for row in left_out], "Why": [row.reason for row in left_out]}
            st.dataframe(listed, height=200, hide_index=True)
    control = fold("reading", "Columns, header and separators")
    if entry.problem:
        _choices(session, source, entry)
    elif (box := control.container()).open:
        with box:
            _choices(session, source, entry)


def _pick(
    label: str, key: str, options: dict[str, Any], now: Any, apply: Callable[[Any], None]
) -> None:
    shown = next((name for name, value in options.items() if value == now), next(iter(options)))
    bound(st.selectbox, label, key, shown, lambda name: apply(options[name]), options=list(options))


def _named(names: Sequence[str]) -> dict[str, str]:
    return {f"“{name}”": name for name in names}


def _choices(session: Session, source: str, entry: Entry) -> None:
    model = session.scenario.model

    def set_option(name: str, value: Any) -> None:
        _enter(session, source, Entry(entry.raw, replace(entry.options, **{name: value})))

    def set_columns(**changes: Any) -> None:
        _enter(
            session, source, replace(entry, columns=replace(used, **{"success": None, **changes}))
        )

    used = entry.reading.columns if entry.reading else entry.columns or Columns()
    sheets = entry.table.sheets if entry.table else ()
    if len(sheets) > 1 and entry.table:
        _pick(
            "Sheet",
            "sheet",
            _named(sheets),
            entry.table.options.sheet,
            partial(set_option, "sheet"),
        )
    if entry.table is not None and len(names := list(entry.table.frame.columns)) > 1:
        if model.data_kind == "vectors":
            bound(
                st.multiselect,
                "Columns of values",
                "value-columns",
                list(used.values or ()),
                lambda chosen: set_columns(values=tuple(chosen) or None),
                options=names,
                max_selections=4,
            )
        else:
            options: dict[str, Any] = {AUTOMATIC: None} | {
                label: (name,) for label, name in _named(names).items()
            }
            _pick(
                "Values",
                "value-column",
                options,
                used.values,
                lambda values: set_columns(values=values, size=None),
            )
        takes_sizes = model.size_keyword or model.data_kind == "labels" or used.size
        if takes_sizes and (size_label := SIZE_LABELS.get(model.data_kind)):
            _pick(
                size_label,
                "size-column",
                {"None": "", **_named(names)},
                used.size,
                lambda size: set_columns(size=size),
            )
    if model.data_kind == "successes" and (labels := entry.labels()):
        options = {AUTOMATIC: None, **_named(labels)}
        _pick(
            "A success is",
            "success",
            options,
            used.success,
            lambda label: set_columns(success=label),
        )
    for name, (label, options) in CHOICES.items():
        if name == "header" or not sheets:
            _pick(
                label,
                name,
                {AUTOMATIC: None, **options},
                getattr(entry.options, name),
                partial(set_option, name),
            )
