"""Controls that the charts follow while they are dragged."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from bayesviz.lesson.controls import Change, Slider
from bayesviz.ui.components import exported, last_event, widget_key
from bayesviz.ui.state.screen import Draggable
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import attempt


@dataclass(frozen=True)
class Edit:
    """What a control does to the scenario. `change` is pure, so that a value can be tried."""

    change: Change

    def __call__(self, value: Any) -> None:
        current().edit(lambda now: self.change(now, value))


@dataclass(frozen=True)
class Setting:
    """What one of a lesson's own sliders does."""

    slider: Slider

    def __call__(self, value: Any) -> None:
        current().set_control(self.slider.key, self.slider.domain.check_one(value, "It"))


def mount(script: str, controls: Mapping[str, tuple[Draggable, dict[str, Any]]]) -> None:
    """Show some controls, each by its key and with what its script needs, as one element.

    Charts follow a control whose `apply` is an `Edit` or a `Setting`.
    """
    screen, own_key = current().screen, widget_key(next(iter(controls)))
    draggables = screen.draggables

    def changed(name: str, key: str) -> None:
        take(draggables, key, last_event(own_key, name))

    described, callbacks = [], {}
    for place, (key, (control, data)) in enumerate(controls.items()):
        draggables[key], name = control, f"event{place}"
        swept = isinstance(control.apply, Edit | Setting)
        facts = {"key": key, "fold": control.fold, "swept": swept, "label": control.label}
        described.append(facts | data | {"name": name, "token": screen.tokens.get(key)})
        callbacks[f"on_{name}_change"] = partial(changed, name, key)
    # As text, because Streamlit would search each entry of a dict for DataFrames.
    exported(script)(key=own_key, data=json.dumps(described), **callbacks)


def sketch_pad(key: str, label: str, heights: list[float], apply: Any) -> None:
    """Show a row of heights to draw across."""
    mount("sketch", {key: (Draggable("", apply), {"label": label, "heights": heights})})


def take(draggables: Mapping[str, Draggable], key: str, event: dict[str, Any]) -> None:
    """Apply what a person did with a control.

    `draggables` are those of the run that drew it, as a later run may have been cut short.
    """
    screen, was_typed = current().screen, "text" in event
    screen.tokens[key], screen.released = event.get("token"), "" if was_typed else key
    if (control := draggables.get(key)) is None:
        return
    if not was_typed:
        attempt(key, event.get("value"), control.apply)
    elif control.typed:
        attempt(key, str(event["text"])[:40], control.typed)
