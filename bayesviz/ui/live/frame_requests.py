"""Answers the browser's requests for frames, without running the page."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from time import thread_time
from typing import Annotated, Any

import msgspec
import streamlit as st

from bayesviz.lesson import packets
from bayesviz.lesson.scene import Scene
from bayesviz.lesson.slider_stops import MOST_STOPS
from bayesviz.ui.components import exported, last_event, widget_key
from bayesviz.ui.live.drag import Edit, Setting
from bayesviz.ui.live.frame_cache import SHARED
from bayesviz.ui.live.stage import stage
from bayesviz.ui.live.sweep import Sweep
from bayesviz.ui.state.session import current

# Seconds of CPU after which a reply leaves, so that the hand and other visitors don't wait.
PIECE = 0.05
# Stops that cost more than this aren't worked out ahead, but only once the thumb is on them.
DEAR = 0.15
Place = Annotated[int, msgspec.Meta(ge=0)]


class Request(msgspec.Struct):
    number: int
    revision: int
    control: str
    values: Annotated[list[float | list[float]], msgspec.Meta(max_length=MOST_STOPS + 1)]
    # Whether to try all the stops at once.
    first: bool
    # The stops that are missing, most urgent first, each with the part that lacks it.
    wanted: Annotated[list[tuple[Place, str]], msgspec.Meta(max_length=2000)]
    playheads: dict[str, Place]


def attend() -> None:
    """End the page, or the fold that is being drawn. Its controls' requests come here."""
    now = stage()
    fold = now.fold
    now.released &= current().running
    if fold and not any(hand.fold == fold for hand in now.hands.values()):
        return
    key, revision = widget_key(f"courier:{fold}"), now.revision
    tokens, asked = list(now.tokens.values()), list[dict[str, Any]]()

    def hear() -> None:
        asked.append(last_event(key, "ask"))

    @st.fragment
    def courier() -> None:
        facts: dict[str, Any] = {"fold": fold, "revision": revision, "tokens": tokens}
        reply = b""
        if asked:
            request = msgspec.convert(asked.pop(), Request)
            facts["answers"] = request.number
            if request.revision == revision:
                reply = b"".join(frames(request))
        data = packets.packet(**facts) + reply
        exported("courier")(key=key, data=data, on_ask_change=hear)

    courier()


def frames(request: Request) -> Iterator[bytes]:
    """Packets for as many of the wanted stops as a batch, or one piece of time, gives."""
    now, session = stage(), current()
    hand = now.hands.get(request.control)
    if hand is None or not isinstance(hand.apply, Edit | Setting):
        return
    sweep, deadline = Sweep(session.scenario, hand.apply, request.values), thread_time() + PIECE
    wanted = [
        (i, name) for i, name in request.wanted if name in now.parts and i < len(sweep.values)
    ]
    view = None if session.scenario.private else _view(request.control)

    def made(name: str, stops: object, work: Callable[[], tuple[list[int], Scene | None]]) -> Any:
        def packed() -> tuple[list[int], bytes]:
            done, scene = work()
            values = [request.values[stop] for stop in done]
            return done, packets.frames_packet(name, now.parts[name].scene, values, scene)

        question = f"{view}{name, stops, request.playheads.get(name)}"
        return SHARED.get(question, packed) if view else packed()

    done = set()
    for name in dict.fromkeys(name for _, name in wanted) if request.first else ():
        work = partial(sweep.together, now.parts[name], request.playheads.get(name, 0))
        stops, packet = made(name, ("all", request.values), work)
        done |= {(stop, name) for stop in stops}
        yield packet

    def single(stop: int, name: str) -> tuple[list[int], Scene | None]:
        return [stop], sweep.single(now.parts[name], stop, request.playheads.get(name, 0))

    for place, (stop, name) in enumerate(pair for pair in wanted if pair not in done):
        if thread_time() > deadline and (place or done):
            break
        start = thread_time()
        yield made(name, request.values[stop], partial(single, stop, name))[1]
        if thread_time() - start > DEAR:
            yield packets.packet(dear=True)


def _view(control: str) -> str:
    """All that a control's frames depend on."""
    now, session = stage(), current()
    axes = [
        (key, shown.low, shown.high)
        for key, (_, shown) in sorted(now.axes.items())
        if key.startswith(f"{session.page}:")
    ]
    controls = sorted(session.controls.items())
    facts = session.page, session.scenario.spec, controls, session.presenting, axes, control
    return json.dumps(facts, default=lambda array: array.tolist())
