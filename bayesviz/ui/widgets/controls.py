"""A page's own controls as widgets. Their values are kept in the document, and travel in links."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from bayesviz.lesson.controls import Choice, Control, Controls, Pick, Slider, Switch, Tabs, TextBox
from bayesviz.text.escaping import plain
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import bound, complain
from bayesviz.ui.widgets.slider import lesson_sliders


def note_shown(controls: Controls) -> None:
    """Keep the values on screen for a link, and say which of a link's values were refused."""
    session = current()
    for control in controls.refused:
        if control.key in session.unchecked:
            whose = "This step's" if session.visit else "The link's"
            complain(f"{whose} value for “{control.label}” isn't valid, so the default is used.")
        session.drop_control(control.key)
    session.unchecked -= controls.values.keys()
    session.shown |= controls.values


def value_of(control: Control[Any]) -> Any:
    """The value of a control that belongs to no lesson."""
    controls = Controls(current().controls)
    controls.add(control)
    note_shown(controls)
    return controls[control.key]


def show_control(control: Control[Any], value: Any, fold: str = "") -> None:
    """Show the widget for a control of any kind."""
    match control:
        case Slider():
            lesson_sliders([(control, value)], fold)
        case Tabs():
            _buttons(control, value, label_visibility="collapsed")
        case Choice(menu=False):
            _buttons(control, value)
        case Choice():
            _widget(st.selectbox, control, value, options=control.options)
        case Pick():
            options = control.options
            width = max(120, 62 + 7 * max(map(len, options.values())))
            _widget(
                st.selectbox,
                control,
                value,
                options=[*options],
                format_func=options.get,
                width=width,
            )
        case Switch():
            _widget(st.toggle, control, value)
        case TextBox(multiline=True):
            with st.container(key=f"code-{control.key}"):
                _widget(st.text_area, control, value, max_chars=control.longest, height="content")
        case TextBox():
            _widget(st.text_input, control, value, max_chars=control.longest)


def expander(key: str, label: str) -> Any:
    """An expander that knows whether it is open, so that a closed one costs nothing."""
    session, switch = current(), Switch(f"fold:{key}", label, False, "")
    # Streamlit shuts an expander whose label changes, unless its key changes too.
    name = f"{session.page}:{switch.key}:{label}"
    return bound(
        st.expander, label, name, value_of(switch), partial(session.set_control, switch.key)
    )


def _buttons(control: Choice, value: str, **options: Any) -> None:
    def label(option: str) -> str:
        return plain(control.labels.get(option, option))

    options |= {"options": control.options, "format_func": label, "required": True}
    _widget(st.segmented_control, control, value, **options)


def _widget(widget: Callable[..., Any], control: Control[Any], value: Any, **options: Any) -> None:
    session = current()
    key, store = f"{session.page}:{control.key}", partial(session.set_control, control.key)
    bound(widget, plain(control.label), key, value, store, help=plain(control.help), **options)
