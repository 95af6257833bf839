"""Streamlit's widgets, bound to the session, and text that stays text."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import streamlit as st

from bayesviz.escaping import plain
from bayesviz.ui.session import current
from bayesviz.ui.stage import stage
from bayesviz.wording import sentences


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


def bound(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    apply: Callable[[Any], object],
    **options: Any,
) -> None:
    """Show a widget holding `value`, and call `apply` when the visitor changes it."""
    entered, problem = current().refused.get(key, (value, ""))
    if key not in st.session_state or st.session_state[key] != entered:
        st.session_state[key] = entered
    widget(label, key=key, on_change=lambda: attempt(key, st.session_state[key], apply), **options)
    if problem:
        complain(problem)


def action(label: str, key: str, apply: Callable[[], object], **options: Any) -> None:
    """A button whose work is done before the page is drawn again."""

    def clicked() -> None:
        attempt(key, None, lambda _: apply())

    st.button(label, key=key, on_click=clicked, **options)
    if refusal := current().refused.pop(key, None):
        complain(refusal[1])


def say(text: str) -> None:
    """A sentence that may hold a visitor's own words."""
    if not stage().hiding:
        st.markdown(plain(text))


def note(*parts: object) -> None:
    """Small print, from whichever parts apply."""
    if (text := sentences(*parts)) and not stage().hiding:
        st.caption(plain(text))


def formulas(*lines: str) -> None:
    """LaTeX that wraps on a narrow page, though never inside a conditional."""
    for line in lines:
        st.latex(line.replace(r"\mid", r"\mid\nobreak "))


def complain(text: str) -> None:
    st.error(plain(text))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [map(plain, header), ["---"] * len(header), *(map(plain, row) for row in rows)]
    if not stage().hiding:
        st.markdown("\n".join(f"| {' | '.join(cells)} |" for cells in lines))
