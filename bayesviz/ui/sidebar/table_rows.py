"""The rows of a person's table, and the choices about how its text is split into cells."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from bayesviz.scenario.entry import Entry, Interpretation
from bayesviz.tables import DataTable, Options, quote, shorten
from bayesviz.tables.table import HEADER
from bayesviz.tables.workbook import is_workbook, sheets_of
from bayesviz.text.escaping import plain
from bayesviz.ui.widgets.inputs import bound, note

OnChange = Callable[[Entry], None]
PAGE_ROWS, MOST_COLUMNS = 8, 20
FORMAT: dict[str, tuple[str, dict[Any, str]]] = {
    "header": ("First row", {True: "Header", False: "Data"}),
    "separator": (
        "Between columns",
        {"\t": "Tab", ";": "Semicolon", ",": "Comma", " ": "Space", "": "One column only"},
    ),
    "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}),
}


def rows_to_tick(entry: Entry, found: Interpretation, on_change: OnChange) -> None:
    """A page of the table, which opens at the row that a message is about."""
    assert found.table
    table = found.table
    places = np.flatnonzero(~table.left_out.having(HEADER))
    named = re.match(r"Rows? (\d+)", found.problem)
    row = int(named[1]) if named else 0
    editor = st.container()
    if len(places) > PAGE_ROWS:
        pages = -(-len(places) // PAGE_ROWS)
        first = min(int(np.searchsorted(table.grid.numbers[places], row)) // PAGE_ROWS + 1, pages)
        key = f"table:page:{len(places)}:{row}"
        page = st.pagination(pages, default=first, max_visible_pages=5, key=key)
        places = places[(page - 1) * PAGE_ROWS : page * PAGE_ROWS]
    with editor:
        _editor(entry, found, table, places, row, on_change)
    if len(table.names) > MOST_COLUMNS:
        note(f"The table shows {MOST_COLUMNS} of its {len(table.names)} columns.")


def _editor(
    entry: Entry,
    found: Interpretation,
    table: DataTable,
    places: np.ndarray,
    problem_row: int,
    on_change: OnChange,
) -> None:
    left_out = found.observations.left_out if found.observations else table.left_out
    labels = {role.name: role.label for role in found.layout.roles} if found.layout else {}
    roles = {name: labels[role] for role, names in found.roles.items() for name in names}
    shown = sorted(table.names, key=lambda name: name not in roles)[:MOST_COLUMNS]
    numbers = table.grid.numbers[places].tolist()
    reasons = [left_out.reasons[code] for code in left_out.codes[places]]
    # The frame's own names are ours, as a person's may hold anything.
    frame = pd.DataFrame({"use": [not reason for reason in reasons], "row": numbers})
    config: dict[str, Any] = {
        "use": st.column_config.CheckboxColumn("Use", width=65, help="Untick to leave a row out."),
        "row": st.column_config.NumberColumn("Row", width=55, format="%d"),
    }
    for at, name in enumerate(name for name in table.names if name in shown):
        frame[f"c{at}"] = [shorten(cell, 80) for cell in table.cells(name)[places].tolist()]
        config[f"c{at}"] = f"{shorten(name)} → {roles[name]}" if name in roles else shorten(name)
    if any(reasons):
        frame["why"], config["why"] = reasons, "Why it is left out"

    def style(line: pd.Series) -> list[str]:
        if line["row"] == problem_row:
            return ["background-color: rgba(255, 80, 80, 0.2)"] * len(line)
        return ["" if line["use"] else "color: #85898f"] * len(line)

    # A new key forgets the ticks of the last table, which are in the entry by now.
    key = f"table:rows:{hash((entry, *numbers, *reasons))}"

    def ticked() -> None:
        changed = entry
        for at, edit in st.session_state[key]["edited_rows"].items():
            used = edit.get("use", True)
            rows = changed.options.with_rows([numbers[int(at)]], used=used)
            changed = changed.with_options(**rows)
        on_change(changed)

    st.data_editor(
        frame.style.apply(style, axis=1),
        column_config=config,
        disabled=[name for name in frame if name != "use"],
        hide_index=True,
        height="content",
        key=key,
        on_change=ticked,
    )
    # Only a short table is likely to lie on its side, or else lists that were typed a line each.
    is_short = len(table.grid) <= 2 * PAGE_ROWS or table.source.is_list
    if entry.options.sideways or (is_short and len(table.names) > 1):
        _swap_choice(entry, on_change)


def _swap_choice(entry: Entry, on_change: OnChange) -> None:
    def swap(sideways: bool) -> None:
        turned = entry.with_options(sideways=sideways, header=None, kept=(), dropped=())
        on_change(replace(turned, layout="", roles={}, success=None))

    bound(st.checkbox, "Swap rows and columns", "table:swap", bool(entry.options.sideways), swap)


def sheet_choice(entry: Entry, table: DataTable | None, on_change: OnChange) -> None:
    """A workbook's sheets, also where the present one can't be read."""
    sheets = table.source.sheets if table else sheets_of(entry.content.unpacked())
    if len(sheets) > 1:
        bound(
            st.selectbox,
            "Sheet",
            "table:sheet",
            table.options.sheet if table else entry.options.sheet,
            lambda sheet: on_change(replace(entry, options=Options(sheet), roles={}, success=None)),
            options=sheets,
            width=240,
        )


def format_choices(entry: Entry, found: Interpretation, on_change: OnChange) -> None:
    """The header, the separator, the decimal mark, hidden cells, and words such as NA."""
    table = found.table

    def choose(name: str, value: object) -> None:
        # Another header or separator renames the columns.
        roles = {} if name in ("header", "separator", "hidden") else entry.roles
        on_change(replace(entry.with_options(**{name: value}), roles=roles))

    with (
        st.expander("Header, separator and decimal mark"),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        for name, (label, options) in FORMAT.items():
            if name == "separator" and is_workbook(entry.content.unpacked()):
                continue
            now = getattr(entry.options, name)
            used = options.get(getattr(table.options, name)) if table and now is None else None
            texts = {"auto": f"{used} (found)" if used else "Work it out"} | options
            bound(
                st.selectbox,
                label,
                f"table:{name}",
                "auto" if now is None else now,
                partial(lambda name, value: choose(name, None if value == "auto" else value), name),
                options=list(texts),
                format_func=texts.get,
                width=170,
            )
        if table and (len(table.source.hidden_rows) or table.source.hidden_columns):
            label, now = "Use the hidden rows and columns", entry.options.hidden
            bound(st.checkbox, label, "table:hidden", now, partial(choose, "hidden"))
        labels = entry.options.not_missing or ()
        for at, marker in enumerate(_markers(found)):
            others = tuple(label for label in labels if label != marker)
            choices = {True: (*others, marker), False: others}
            bound(
                st.checkbox,
                plain(f"{quote(marker)} is a label, and not a missing value"),
                f"table:marker:{at}",
                marker in labels,
                partial(lambda choices, ticked: choose("not_missing", choices[ticked]), choices),
            )


def _markers(found: Interpretation) -> list[str]:
    """The words such as NA in the columns that are read as labels."""
    names = list(found.roles.get("group", ()))
    if found.layout and found.layout.reads in ("labels", "outcomes"):
        names += found.roles.get("values", ())
    columns = [found.table.cells(name) for name in names if found.table]
    texts = (text for cells in columns for text in cells[cells.missing()].distinct()[0])
    return [text for text in dict.fromkeys(texts) if text]
