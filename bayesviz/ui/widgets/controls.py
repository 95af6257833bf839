"""A page's own controls. They keep their values from page to page, and travel in links.

Declare one, read its `value` wherever it is needed, and `show` it where it belongs on screen.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from bayesviz.lesson.slider_stops import Span
from bayesviz.stats.core.quantity import Domain, Quantity
from bayesviz.text.escaping import plain
from bayesviz.ui.live.drag import Setting, together
from bayesviz.ui.live.stage import stage
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import bound, complain
from bayesviz.ui.widgets.slider import slider

T = TypeVar("T")


@dataclass
class Control(ABC, Generic[T]):
    key: str
    label: str
    default: T
    # One line that explains it.
    help: str

    @abstractmethod
    def accepts(self, value: Any) -> bool: ...

    @abstractmethod
    def show(self) -> T:
        """Draw the control, and give its value."""

    @property
    def value(self) -> T:
        if self.key in (tried := stage().tried):
            return tried[self.key]
        session = current()
        value = session.controls.get(self.key, self.default)
        from_link = self.key in session.unchecked
        session.unchecked.discard(self.key)
        if self.key in session.controls and not self.accepts(value):
            value = self.default
            del session.controls[self.key]
            if from_link:
                whose = "This step's" if session.visit else "The link's"
                complain(f"{whose} value for “{self.label}” isn't valid, so the default is used.")
        session.shown[self.key] = value
        return value

    def set(self, value: T) -> None:
        current().controls[self.key] = value

    @property
    def _widget_key(self) -> str:
        return f"{current().page}:{self.key}"


@dataclass
class Slider(Control[float]):
    domain: Domain
    # What the thumb spans. It is the whole domain unless given.
    span: Span | None = None
    log: bool = False
    # That of the curve which it moves.
    color: str = ""

    @classmethod
    def like(cls, quantity: Quantity, key: str, label: str, default: float, help: str) -> "Slider":
        return cls(
            key, label, float(default), help, quantity.domain, quantity.typical, quantity.log
        )

    def accepts(self, value: Any) -> bool:
        is_number = isinstance(value, float) or (type(value) is int and abs(value) < 2**63)
        return is_number and bool(self.domain.holds(float(value)))

    def show(self) -> float:
        span, value = self.span or (self.domain.low, self.domain.high), self.value
        slider(
            self.label,
            self._widget_key,
            value,
            Setting(self.key, self.set),
            domain=self.domain,
            span=span,
            log=self.log,
            help=self.help,
            steady=False,
            color=self.color,
        )
        return value


@dataclass
class Choice(Control[str]):
    options: Sequence[str]
    # A drop-down list instead of a row of buttons.
    menu: bool = False

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) and value in self.options

    def show(self) -> str:
        value = self.value
        look: dict[str, Any] = {} if self.menu else {"required": True, "format_func": plain}
        widget: Any = st.selectbox if self.menu else st.segmented_control
        bound(
            widget,
            plain(self.label),
            self._widget_key,
            value,
            self.set,
            options=self.options,
            help=plain(self.help),
            **look,
        )
        return value


@dataclass
class Switch(Control[bool]):
    def accepts(self, value: Any) -> bool:
        return isinstance(value, bool)

    def show(self) -> bool:
        value = self.value
        bound(
            st.toggle, plain(self.label), self._widget_key, value, self.set, help=plain(self.help)
        )
        return value


@dataclass
class Text(Control[str]):
    longest: int = 200
    # Several lines instead of one.
    area: bool = False

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) and len(value) <= self.longest

    def show(self) -> str:
        value = self.value
        bound(
            st.text_area if self.area else st.text_input,
            plain(self.label),
            self._widget_key,
            value,
            self.set,
            help=plain(self.help),
            max_chars=self.longest,
        )
        return value


def row(*controls: Control[Any]) -> None:
    """Show controls side by side, wrapping where the page is narrow."""
    if stage().offstage:
        stage().waiting |= {control.key: control for control in controls}
        return
    only_sliders = all(isinstance(control, Slider) for control in controls)
    with (
        together()
        if only_sliders
        else st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    ):
        for control in controls:
            control.show()


class Fold(Switch):
    """An expander that knows whether it is open, so that a closed one costs nothing."""

    def container(self) -> Any:
        # Streamlit shuts an expander whose label changes, unless its key changes too.
        key = f"{self._widget_key}:{self.label}"
        return bound(st.expander, self.label, key, self.value, self.set)


def fold(key: str, label: str) -> Fold:
    return Fold(f"fold:{key}", label, False, "")
