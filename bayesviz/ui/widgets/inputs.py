"""Streamlit's widgets, bound to the session, and text that stays text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from bayesviz.text.escaping import plain
from bayesviz.text.numbers import sentences
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.counted_clicks import count_clicks


def attempt(key: str, entered: Any, apply: Callable[[Any], object]) -> bool:
    """Apply some input. If it is refused, keep it and the reason to show beside its control."""
    session = current()
    try:
        apply(entered)
    except ValueError as error:
        session.refused[key] = entered, str(error)
        return False
    session.refused.pop(key, None)
    return True


@dataclass
class _Mirror:
    """A widget on screen. The server never changes one, but puts another in its place.

    A browser sends every widget's value with each click, also those that it shows from an earlier
    answer or took before it had loaded. Unchanged by us, they differ only by a person's own act.
    """

    generation: int
    choices: object
    value: Any
    # What it reports, which may be the value in another form.
    reported: Any = None

    def key(self, name: str) -> str:
        return f"{name}~{self.generation}" if self.generation else name


def _starting_at(widget: Callable[..., Any], value: Any, options: dict[str, Any]) -> dict[str, Any]:
    match widget.__name__:
        case "selectbox" | "radio":
            listed = list(options["options"])
            return {"index": listed.index(value) if value in listed else None}
        case "segmented_control" | "pills" | "multiselect":
            return {"default": value}
        case "expander":
            return {"expanded": value}
    return {"value": value}


def bound(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    apply: Callable[[Any], object],
    **options: Any,
) -> Any:
    """Show a widget holding `value`, and call `apply` when the visitor changes it."""
    session = current()
    entered, problem = session.refused.get(key, (value, ""))
    choices = list(map(options.get("format_func", str), options.get("options", ())))
    old = session.mirrors.get(key)
    if old is None or (old.choices, old.value) != (choices, entered):
        session.mirrors[key] = _Mirror(old.generation + 1 if old else 0, choices, entered)
    mirror: _Mirror = session.mirrors[key]
    own_key = mirror.key(key)

    def changed() -> None:
        if (new := st.session_state[own_key]) != mirror.reported:
            mirror.value = mirror.reported = new
            attempt(key, new, apply)

    start = _starting_at(widget, entered, options)
    shown = widget(label, key=own_key, on_change=changed, **start, **options)
    reported = st.session_state[own_key]
    if old is None and reported != entered:
        # It is left over from a session that has ended.
        mirror.choices = None
        st.rerun()
    elif mirror is not old:
        mirror.reported = reported
    elif reported != mirror.reported:
        # Its change came with a run that was overtaken before it could be applied.
        changed()
        st.rerun()
    if problem:
        complain(problem)
    return shown


def action(
    label: str, key: str, apply: Callable[[], object], *, repeats: bool = False, **options: Any
) -> None:
    """A button whose work is done before the page is drawn again.

    A double click counts as one click, unless the button `repeats`. Then every click counts, and
    `apply` may be called several times before the next drawing.
    """

    def clicked() -> None:
        attempt(key, None, lambda _: apply())

    st.button(label, key=key, on_click=clicked, **options)
    if repeats:
        count_clicks(key, lambda _: clicked())
    if refusal := current().refused.pop(key, None):
        complain(refusal[1])


def say(text: str) -> None:
    """A sentence that may hold a visitor's own words."""
    st.markdown(plain(text))


def note(*parts: object) -> None:
    """Small print, from whichever parts apply."""
    if text := sentences(*parts):
        st.caption(plain(text))


def complain(text: str) -> None:
    st.error(plain(text))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [map(plain, header), ["---"] * len(header), *(map(plain, row) for row in rows)]
    st.markdown("\n".join(f"| {' | '.join(cells)} |" for cells in lines))
