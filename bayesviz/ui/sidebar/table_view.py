"""A person's table as it was read, with every guess shown and open to change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from bayesviz.scenario.entry import Entry
from bayesviz.scenario.scenario import MOST_NAMES
from bayesviz.stats.models import Model
from bayesviz.tables import Columns, LeftOutRows, Role, Table, listed, quote, shorten
from bayesviz.text.escaping import plain
from bayesviz.text.numbers import exact, sentences
from bayesviz.ui.widgets.inputs import action, bound, complain, note, say

OnChange = Callable[[Entry], None]

AUTOMATIC = "Work it out"
PAGE_ROWS, MOST_COLUMNS = 10, 20
FORMAT: dict[str, tuple[str, dict[Any, str]]] = {
    "header": ("First row", {True: "Header", False: "Data"}),
    "separator": (
        "Between columns",
        {"\t": "Tab", ";": "Semicolon", ",": "Comma", " ": "Space", "": "One column only"},
    ),
    "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}),
}
FREQUENCY = Role("frequency", "Frequency", "How many times each row occurred, as in a tally.")
SUMMARIES = {
    ("n", "mean", "sd"): "size, mean and sd",
    ("n", "mean"): "size and mean",
    ("n", "failures"): "waits and failures",
    ("estimate", "se"): "estimate and standard error",
}
GROUP = Role(
    "group",
    "Group",
    "A column that parts the rows into groups, to compare or to use one at a time.",
)


def reading_summary(entry: Entry, model: Model) -> str:
    """What was read and what went unused, in plain text. It is empty until reading succeeds."""
    entry = entry.read_once(model)
    if entry.reading is None or entry.table is None:
        return ""
    reading, columns = entry.reading, entry.reading.columns
    left_out, rows = len(reading.left_out), len(reading.left_out.data())
    is_run = entry.table.source.is_run and not entry.summary
    what = _count(len(reading.values), "value") if is_run else _count(rows, "row")
    count = 0 if reading.groups is None else len(pd.unique(reading.groups))
    what += f" in {count} groups" * (count > 1)
    has_columns = len(entry.table.names) > 1 and not entry.table.source.names
    unused = [name for name in entry.table.names if name not in entry.roles]
    groups = [name for name in entry.table.possible_groups if name in unused]
    return sentences(
        f"Read {what}" + f", and left out {exact(left_out)}" * bool(left_out) + ".",
        has_columns and entry.roles and f"{entry.reader.describe(columns)}.",
        columns.success not in (None, "1") and f"{quote(columns.success or '')} is a success.",
        entry.summary and f"Each row is a group's {SUMMARIES[entry.summary]}.",
        entry.roles and unused and f"Not used: {listed(unused)}.",
        groups and f"Any groups in {listed(groups[:2])} are pooled.",
        entry.table.source.hidden_columns
        and not entry.options.hidden
        and "Hidden columns are not used.",
    )


def show_question(entry: Entry, key: str, on_change: OnChange) -> None:
    """The reader's question, if it has one, with a button for each answer."""
    if entry.question is None:
        return
    with st.container(border=True, key=f"{key}-question"):
        st.markdown(f":material/help: **{plain(entry.question.text)}**")
        buttons = st.container(horizontal=True)
    with buttons:
        for at, answer in enumerate(entry.question.answers):
            leads = at == 0 and entry.question.option != "tally"
            likeliest = leads and len(entry.question.answers) > 1
            action(
                plain(answer.label) + " (likeliest)" * likeliest,
                f"{key}-answer-{at}",
                partial(lambda answer: on_change(entry.answered(answer)), answer),
                type="primary" if leads else "secondary",
                wrap=True,
            )


def show_reading(entry: Entry, model: Model, key: str, on_change: OnChange) -> None:
    """The whole view. `on_change` gets the entry with its new choices, not yet read."""
    entry = entry.read_once(model)
    view = _View(entry, model, key, on_change)
    if entry.question:
        show_question(entry, key, on_change)
    elif entry.problem:
        complain(entry.problem)
    else:
        say(reading_summary(entry, model))
    with st.container(horizontal=True):
        view.sheet()
        if entry.table:
            view.roles(entry.table)
    if entry.table and len(entry.table.grid):
        view.rows(entry.table)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        view.format()


@dataclass(frozen=True)
class _View:
    entry: Entry
    model: Model
    key: str
    on_change: OnChange

    def set_options(self, **changes: Any) -> None:
        self.on_change(self.entry.with_options(**changes))

    def set_columns(self, columns: Columns) -> None:
        self.on_change(self.entry.with_columns(columns))

    def select(
        self,
        label: str,
        name: str,
        options: dict[Any, str],
        now: Any,
        apply: Callable[[Any], None],
        help: str | None = None,
    ) -> None:
        # Two long names may be shortened to the same text, which a box can't tell apart.
        values: dict[str, Any] = {}
        for value, text in options.items():
            values[f"{text} ({len(values)})" if text in values else text] = value
        shown = next((text for text, value in values.items() if value == now), next(iter(values)))
        bound(
            st.selectbox,
            label,
            f"{self.key}-{name}",
            shown,
            lambda text: apply(values[text]),
            options=list(values),
            help=help,
            width=158,
        )

    def sheet(self) -> None:
        sheets, now = self.entry.sheets, self.entry.sheet
        if len(sheets) > 1:
            turn = lambda sheet: self.on_change(self.entry.with_sheet(sheet))  # noqa: E731
            self.select("Sheet", "sheet", _named(sheets), now, turn)

    def roles(self, table: Table) -> None:
        if len(table.names) > 1:
            self._values(list(table.names))
            seconds = self.entry.reader.sizes if self.model.kind.size_keyword else ()
            for role, label, help in (*seconds, FREQUENCY, GROUP):
                options = {"": "None"} | _named(list(table.names))
                now = getattr(self.entry.used, role) or ""
                self.select(label, role, options, now, partial(self._give_role, role), help)
        used = self.entry.used
        if labels := self.entry.labels():
            choose = lambda label: self.set_columns(replace(used, success=label))  # noqa: E731
            options = (
                _named(labels) if used.success in labels else {None: AUTOMATIC} | _named(labels)
            )
            help = "The label whose chance you want to know. Any other is a failure."
            self.select("A success is", "success", options, used.success, choose, help)

    def _values(self, names: list[str]) -> None:
        now = self.entry.used.values or ()
        if slots := self.entry.reader.slots:
            now = now if len(now) == len(slots) else tuple(names[: len(slots)])
            for slot, name in zip(slots, now, strict=False):
                self.select(slot, slot, _named(names), name, partial(self._swap, now, name))
        elif self.model.kind.shape:
            bound(
                st.multiselect,
                "Values",
                f"{self.key}-coordinates",
                list(now),
                self._give_values,
                options=names,
                max_selections=MOST_NAMES["coordinates"],
                help="A column for each coordinate.",
                width=332,
            )
        else:
            options: dict[Any, str] = {(): AUTOMATIC} if not now else {}
            options |= {(name,): text for name, text in _named(names).items()}
            are_groups = self.entry.table is not None and self.entry.table.has_groups_in(names)
            together = "a group each" if are_groups else "as one list"
            options[tuple(names)] = f"All, {together}"
            options.setdefault(now, f"Several, {together}")
            if self.entry.summary:
                options[now] = "Summaries"
            self.select("Values", "values", options, now, self._give_values, "The observations.")

    def _swap(self, now: Sequence[str], old: str, new: str) -> None:
        self._give_values([{old: new, new: old}.get(name, name) for name in now])

    def _give_values(self, names: Sequence[str]) -> None:
        """Other values may want another second column, so the rest is worked out afresh."""
        used = self.entry.used
        group = used.group if used.group not in names else None
        self.set_columns(Columns(tuple(names) or None, group=group))

    def _give_role(self, role: str, name: str) -> None:
        """The column gives up any other role. Trials and failures exclude each other."""
        used = self.entry.used
        changes: dict[str, Any] = {
            other: ""
            for other in ("size", "failures", "frequency", "group")
            if name and (getattr(used, other) == name or {other, role} == {"size", "failures"})
        }
        if name in (used.values or ()):
            changes |= {"values": None, "success": None}
        changes[role] = name
        self.set_columns(replace(used, **changes))

    def rows(self, table: Table) -> None:
        left_out = table.left_out if self.entry.left_out is None else self.entry.left_out
        places = left_out.places()
        only_left_out = False
        if len(table.grid) > PAGE_ROWS and len(places):
            only_left_out = st.toggle("Show only the rows left out", key=f"{self.key}-left-out")
        if not only_left_out:
            places = np.setdiff1d(np.arange(len(table.grid)), left_out.header(), assume_unique=True)
        editor = st.container()
        if len(places) > PAGE_ROWS:
            places = self._page(places, table, only_left_out)
        with editor:
            self._editor(table, left_out, places)
        note(
            "Untick a row to leave it out, or tick it to put it back.",
            len(table.names) > MOST_COLUMNS and f"{MOST_COLUMNS} columns are shown.",
            *(f"{_row_list(rows)}: {why}." for why, rows in left_out.by_reason().items()),
        )

    def _page(self, places: np.ndarray, table: Table, only_left_out: bool) -> np.ndarray:
        """The rows of the page in view. At first, that is the one that a message is about."""
        pages = -(-len(places) // PAGE_ROWS)
        key = f"{self.key}-page-{only_left_out}"
        row = st.session_state.get(f"{key}-row") or self.entry.problem_row
        first = min(int(np.searchsorted(table.grid.numbers[places], row)) // PAGE_ROWS + 1, pages)
        with st.container(horizontal=True, vertical_alignment="center"):
            page = st.pagination(
                pages, default=first, max_visible_pages=5, key=f"{key}-{pages}-{row}"
            )
            if pages > 5:
                st.number_input(
                    "Go to row",
                    min_value=1,
                    value=None,
                    placeholder="Go to row",
                    label_visibility="collapsed",
                    key=f"{key}-row",
                    width=158,
                )
        return places[(page - 1) * PAGE_ROWS : page * PAGE_ROWS]

    def _editor(self, table: Table, left_out: LeftOutRows, places: np.ndarray) -> None:
        roles = self.entry.roles
        # The columns in use come first, where a phone shows them.
        names = sorted(table.names, key=lambda name: name not in roles)[:MOST_COLUMNS]
        numbers = table.grid.numbers[places].tolist()
        reasons = [left_out.reason(place) for place in places]
        frame = pd.DataFrame({"use": [not reason for reason in reasons], "row": numbers})
        config: dict[str, Any] = {
            "use": st.column_config.CheckboxColumn("Use", width=65, pinned=True),
            "row": st.column_config.NumberColumn("Row", width=65, format="%d", pinned=True),
        }
        for at, name in enumerate(names):
            frame[f"c{at}"] = [shorten(cell, 80) for cell in table.cells(name)[places].tolist()]
            config[f"c{at}"] = f"{shorten(name)} · {roles.get(name, 'ignored')}"
        if any(reasons):
            frame.insert(2 + min(len(roles), len(names)), "why", reasons)
            config["why"] = "Why left out"
        ignored = [f"c{at}" for at, name in enumerate(names) if name not in roles]
        faded = np.array([[bool(why) or name in ignored for name in frame] for why in reasons])
        styles = np.where(faded, "color: #85898f", "").reshape(frame.shape)
        # A new key forgets the ticks of the last table, which are in the entry by now.
        key = f"{self.key}-rows-{hash((self.entry.options, self.entry.used, *numbers))}"

        def ticked() -> None:
            entry = self.entry
            for at, edit in st.session_state[key]["edited_rows"].items():
                changes = entry.options.with_rows([numbers[int(at)]], used=edit.get("use", True))
                entry = entry.with_options(**changes)
            self.on_change(entry)

        st.data_editor(
            frame.style.apply(lambda _: styles, axis=None),
            column_config=config,
            disabled=[name for name in frame if name != "use"],
            hide_index=True,
            height="content",
            key=key,
            on_change=ticked,
        )

    def format(self) -> None:
        entry = self.entry
        for name, (label, options) in FORMAT.items():
            if name != "separator" or not entry.sheets:
                now = getattr(entry.options, name)
                found = options.get(getattr(entry.table.options, name)) if entry.table else None
                automatic = f"{found} (found)" if found and now is None else AUTOMATIC
                choose = partial(lambda name, value: self.set_options(**{name: value}), name)
                self.select(label, name, {None: automatic} | options, now, choose)
        source = entry.table.source if entry.table else None
        if source and (len(source.hidden_rows) or source.hidden_columns):
            counts = (len(source.hidden_rows), "row"), (len(source.hidden_columns), "column")
            what = " and ".join(_count(count, f"hidden {noun}") for count, noun in counts if count)
            self._tick(f"Use the {what}", "hidden", entry.options.hidden, self._use_hidden)
        if entry.options.sideways or (
            entry.table and len(entry.table.grid) < len(entry.table.names)
        ):
            self._tick(
                "Turn columns into rows", "sideways", bool(entry.options.sideways), self._turn
            )
        labels = entry.table.options.not_missing or () if entry.table else ()
        for at, marker in enumerate(entry.markers()):
            others = tuple(label for label in labels if label != marker)
            choose = partial(self._count_as_label, others, marker)
            self._tick(f"{quote(marker)} is a label", f"marker-{at}", marker in labels, choose)
        if entry.choices:
            start_again = lambda: self.on_change(Entry(entry.raw))  # noqa: E731
            action("Undo my choices", f"{self.key}-undo", start_again, type="tertiary")

    def _tick(self, label: str, name: str, now: bool, apply: Callable[[bool], None]) -> None:
        bound(st.checkbox, plain(label), f"{self.key}-{name}", now, apply)

    def _turn(self, sideways: bool) -> None:
        self.set_options(sideways=sideways, kept=(), dropped=())

    def _use_hidden(self, hidden: bool) -> None:
        self.set_options(hidden=hidden)

    def _count_as_label(self, others: tuple[str, ...], marker: str, is_label: bool) -> None:
        self.set_options(not_missing=others + (marker,) * is_label)


def _named(names: Sequence[str]) -> dict[Any, str]:
    return {name: quote(name) for name in names}


def _count(count: int, noun: str) -> str:
    return f"{exact(count)} {noun}{'s' * (count != 1)}"


def _row_list(rows: np.ndarray) -> str:
    first = ", ".join(map(str, rows[:5].tolist()))
    more = f" and {exact(len(rows) - 5)} more" * (len(rows) > 5)
    return f"Row{'s' * (len(rows) > 1)} {first}{more}"
