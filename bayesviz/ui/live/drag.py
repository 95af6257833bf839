"""Controls that the charts follow while they are dragged."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from bayesviz.scenario import Scenario
from bayesviz.stats.core.quantity import REAL, Domain
from bayesviz.ui.components import exported, last_event, widget_key
from bayesviz.ui.live.stage import Hand, stage
from bayesviz.ui.state.session import current
from bayesviz.ui.widgets.inputs import attempt


@dataclass(frozen=True)
class Edit:
    """What a control does to the scenario. `change` is pure, so that a value can be tried."""

    change: Callable[[Scenario, Any], Scenario]

    def __call__(self, value: Any) -> None:
        current().edit(lambda now: self.change(now, value))


@dataclass(frozen=True)
class Setting:
    """What one of a page's own controls does."""

    key: str
    set: Callable[[Any], object]
    domain: Domain = REAL

    def __call__(self, value: Any) -> None:
        self.set(value)


def hand_control(
    script: str,
    key: str,
    data: dict[str, Any],
    apply: Callable[[Any], object],
    *,
    typed: Callable[[str], object] | None = None,
) -> None:
    """Show a control. A released value goes to `apply`, and a typed one to `typed`.

    Charts follow the hand if `apply` is an `Edit` or a `Setting`.
    """
    now = stage()
    now.hands[key] = Hand(
        now.fold, apply, typed, data.get("stops", ()), data.get("label", ""), data
    )
    control = {**data, "key": key, "fold": now.fold, "swept": isinstance(apply, Edit | Setting)}
    if now.gathered is None:
        _mount(script, [control])
    else:
        now.gathered.append(control)


@contextmanager
def together() -> Iterator[None]:
    """Show the sliders made in this block as one element, which costs the server about as one."""
    now, sliders = stage(), list[dict[str, Any]]()
    if now.gathered is not None:
        yield
        return
    now.gathered = sliders
    try:
        yield
    finally:
        now.gathered = None
    if sliders:
        _mount("slider", sliders)


def take(hands: dict[str, Hand], key: str, event: dict[str, Any]) -> None:
    """Apply what a person did with a control.

    `hands` are those of the run that drew it, as a later run may have been cut short before it.
    """
    now = stage()
    now.tokens[key], now.released = event.get("token"), "text" not in event
    if (hand := hands.get(key)) is None:
        return
    if now.released:
        attempt(key, event.get("value"), hand.apply)
    elif hand.typed:
        attempt(key, str(event["text"])[:40], hand.typed)


def _mount(script: str, controls: list[dict[str, Any]]) -> None:
    own_key, hands = widget_key(controls[0]["key"]), stage().hands

    def changed(name: str, key: str) -> None:
        take(hands, key, last_event(own_key, name))

    callbacks = {}
    for place, control in enumerate(controls):
        name = f"event{place}"
        control |= {"name": name, "token": stage().tokens.get(control["key"])}
        callbacks[f"on_{name}_change"] = partial(changed, name, control["key"])
    # As text, because Streamlit would search each entry of a dict for DataFrames.
    exported(script)(key=own_key, data=json.dumps(controls), **callbacks)
