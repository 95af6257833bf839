"""The table on the page: what the person wants to learn, the columns' roles, and the sentence."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from bayesviz.scenario.entry import Entry, Interpretation
from bayesviz.scenario.goals import GOALS, QUESTION, Goal, layouts_of
from bayesviz.tables import Answer, DataTable, shorten
from bayesviz.tables.roles import Role, TableLayout
from bayesviz.text.escaping import plain
from bayesviz.ui.sidebar.table_rows import format_choices, rows_to_tick, sheet_choice
from bayesviz.ui.widgets.inputs import action, bound, complain

OnChange = Callable[[Entry], None]
# With more columns than this, each role has a menu in place of a row of buttons.
MOST_BUTTONS = 12


def goal_choice(entry: Entry, found: Interpretation, key: str, on_change: OnChange) -> None:
    """The answers to "What do you want to learn?". A model that is none of them is listed too."""
    goals, now = {goal.label: goal for goal in GOALS}, None
    if found.model:
        layout = found.layout.name if found.layout else entry.layout
        fitting = [g for g in GOALS if g.model == found.model.id and g.layout in ("", layout)]
        now = fitting[0] if fitting else Goal(found.model.title, found.model.id)
        goals[now.label] = now

    def choose(label: str) -> None:
        goal = goals[label]
        on_change(replace(entry, goal=goal.model, layout=goal.layout, roles={}, success=None))

    shown = now.label if now else None
    bound(
        st.pills,
        f"**{QUESTION}**",
        key,
        shown,
        choose,
        options=list(goals),
        required=True,
        wrap=True,
    )


def confirmed(entry: Entry, found: Interpretation) -> Entry:
    """The entry with all that is on screen as the person's own choice."""
    assert found.model and found.layout and found.observations  # noqa: PT018
    roles = {role.name: found.roles.get(role.name, ()) for role in found.layout.roles}
    return replace(entry, goal=found.model.id, layout=found.layout.name, roles=roles)


@dataclass(frozen=True)
class TableView:
    """Shows how `entry` was read. `on_change` gets it with a new choice, not yet read."""

    entry: Entry
    found: Interpretation
    on_change: OnChange
    # These get it once a question about its rows or numbers is answered, and once it is confirmed.
    on_answer: OnChange
    on_confirm: OnChange

    def show(self) -> None:
        """The question or the goal, then the roles beside the rows, then the format."""
        entry, found = self.entry, self.found
        table, layout = found.table, found.layout
        answers = found.question.answers if found.question else ()
        has_rows = table is not None and len(table.grid) > 0
        sheet_choice(entry, table, self.on_change)
        if answers:
            self._question(found.problem, answers)
        elif not layout and not found.question:
            complain(found.problem)
        # Typed text may be readable only under another model, so that is offered even then.
        may_suit_another = found.model and (entry.goal or entry.content.typed)
        if layout or (not answers and (has_rows or may_suit_another)):
            goal_choice(entry, found, "table:goal", self.on_change)
        if table and layout:
            self._layouts(table, layout)
            left, right = st.columns(2, gap="medium")
            with left:
                self._roles(table, layout)
            with right:
                rows_to_tick(entry, found, self.on_change)
                self._verdict()
        elif has_rows:
            rows_to_tick(entry, found, self.on_change)
        format_choices(entry, found, self.on_change)

    def _question(self, text: str, answers: tuple[Answer, ...]) -> None:
        with st.container(border=True, key="table-question"):
            st.markdown(f":material/help: **{plain(text)}**")
            with st.container(horizontal=True):
                for at, answer in enumerate(answers):
                    answered = self.entry.with_options(**answer.options)
                    choose = partial(self.on_answer, answered)
                    action(plain(answer.label), f"table:answer:{at}", choose, wrap=True)

    def _verdict(self) -> None:
        """What will be used, or what is still needed."""
        found = self.found
        if found.spec is not None:
            st.success(f"**These data will be used:** {plain(found.sentence)}")
            use = partial(self.on_confirm, confirmed(self.entry, found))
            action("Use these data", "table:use", use, type="primary")
        elif found.question is None:
            complain(found.problem)
        elif not found.question.answers:
            st.info(plain(found.problem))

    def _layouts(self, table: DataTable, layout: TableLayout) -> None:
        assert self.found.model
        layouts = {each.name: each.label for each in layouts_of(self.found.model)}
        if table.options.header and layout.name != "list":
            layouts.pop("list", None)
        is_implied = any(goal.layout == layout.name for goal in GOALS)
        if len(layouts) > 1 and len(table.names) > 1 and not is_implied:
            self._buttons(
                "How is the table laid out?", "layout", layouts, layout.name, self._lay_out
            )

    def _roles(self, table: DataTable, layout: TableLayout) -> None:
        used = {name for names in self.found.roles.values() for name in names}
        for role in layout.roles if len(table.names) > 1 else ():
            if role.required or self.found.roles.get(role.name) or used != set(table.names):
                self._role(table, layout, role)
        if layout.reads == "outcomes" and (values := self.found.roles.get("values")):
            self._success(table, layout, values[0])

    def _lay_out(self, name: str) -> None:
        assert self.found.model
        self.on_change(replace(self.entry, goal=self.found.model.id, layout=name, roles={}))

    def _role(self, table: DataTable, layout: TableLayout, role: Role) -> None:
        def give(chosen: str | list[str] | None) -> None:
            names = [chosen] if isinstance(chosen, str) else chosen or []
            # A column has one role, and trials and failures exclude each other.
            roles = {
                other: columns
                for other, columns in self.entry.roles.items()
                if other != role.alternative and set(columns).isdisjoint(names)
            }
            roles[role.name] = tuple(name for name in table.names if name in names)
            self._choose(layout, roles=roles, success=None if role.required else self.entry.success)

        label = role.label if role.required else f"{role.label} (optional)"
        places = [other.name for other in layout.roles]
        if role.alternative in places[: places.index(role.name)]:
            label = f"Or {label.lower()}"
        now = list(self.found.roles.get(role.name, ()))
        # Two long names may be shortened to the same text, so those are numbered.
        texts = {
            name: name if len(name) <= 30 else f"{shorten(name, 30)} ({at})"
            for at, name in enumerate(table.names, 1)
        }
        shown = now if role.several else next(iter(now), None)
        more: dict[str, Any] = {"options": list(texts), "help": role.help or None}
        if len(texts) <= MOST_BUTTONS:
            widget: Any = st.pills
            more["wrap"] = True
            more["selection_mode"] = "multi" if role.several else "single"
            more["format_func"] = lambda name: plain(texts[name])
        elif role.several:
            widget, more["format_func"] = st.multiselect, texts.get
        else:
            widget, more["options"] = st.selectbox, [None, *texts]
            more["format_func"] = lambda name: texts.get(name, "No column")
        bound(widget, plain(label), f"table:role:{role.name}", shown, give, **more)

    def _success(self, table: DataTable, layout: TableLayout, column: str) -> None:
        read = self.found.observations
        labels = read.labels if read and read.labels else table.labels(column, MOST_BUTTONS + 1)
        now = read.success if read else None
        is_counted = read and read.sizes is not None and now is None
        if 1 < len(labels) <= MOST_BUTTONS and not is_counted:
            options = {label: shorten(label) for label in labels}
            self._buttons(
                "What counts as a success?",
                "success",
                options,
                now,
                lambda label: self._choose(layout, success=label),
            )

    def _choose(self, layout: TableLayout, **changes: Any) -> None:
        """The goal and the layout on screen stay, whatever is chosen within them."""
        assert self.found.model
        self.on_change(replace(self.entry, goal=self.found.model.id, layout=layout.name, **changes))

    def _buttons(
        self,
        label: str,
        key: str,
        options: dict[str, str],
        now: str | None,
        apply: Callable[[str], None],
    ) -> None:
        bound(
            st.pills,
            label,
            f"table:{key}",
            now if now in options else None,
            apply,
            options=list(options),
            format_func=lambda value: plain(options[value]),
            required=True,
            wrap=True,
        )
