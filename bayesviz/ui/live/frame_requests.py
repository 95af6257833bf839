"""Answers the browser's requests for frames, without running the page."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from hashlib import sha256
from time import thread_time
from typing import Annotated, Any

import msgspec
import streamlit as st

from bayesviz.caching import kept
from bayesviz.lesson import packets
from bayesviz.lesson.scene import Scene
from bayesviz.lesson.section import DrawnView
from bayesviz.lesson.slider_stops import MOST_STOPS
from bayesviz.lesson.sweep import Sweep
from bayesviz.ui.components import exported, last_event, widget_key
from bayesviz.ui.hosting import PROCESSOR
from bayesviz.ui.live.drag import Edit, Setting
from bayesviz.ui.state.session import current

# Seconds of CPU after which a reply leaves, so that nobody waits. No frame depends on it.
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


def attend(fold: str = "") -> None:
    """End the page, or one of its folds. Requests for its controls' frames come here."""
    session = current()
    screen = session.screen
    if not session.running:
        screen.released = ""
    if fold and not any(one.fold == fold for one in screen.draggables.values()):
        return
    key, revision = widget_key(f"courier:{fold}"), screen.revision
    tokens, asked = list(screen.tokens.values()), list[dict[str, Any]]()

    def hear() -> None:
        asked.append(last_event(key, "ask"))

    @st.fragment
    def answer() -> None:
        facts: dict[str, Any] = {"fold": fold, "revision": revision, "tokens": tokens}
        reply = b""
        if asked:
            request = msgspec.convert(asked.pop(), Request)
            facts["answers"] = request.number
            if request.revision == revision:
                with PROCESSOR.take():
                    reply = b"".join(frames(request))
        data = packets.packet(**facts) + reply
        exported("courier")(key=key, data=data, on_ask_change=hear)

    answer()


def sweep_for(key: str, values: Sequence[Any]) -> Sweep | None:
    """The values of a control on screen, if charts follow it."""
    session = current()
    control = session.screen.draggables.get(key)
    match control and control.apply:
        case Edit(change):
            return Sweep(session.scenario, key, values, change=change)
        case Setting(slider):
            return Sweep.of(session.scenario, slider, values)
    return None


def frames(request: Request) -> Iterator[bytes]:
    """Packets for as many of the wanted stops as a batch, or one piece of time, gives."""
    session, deadline = current(), thread_time() + PIECE
    sweep = sweep_for(request.control, request.values)
    if sweep is None:
        return
    parts = {name: part for name, part in session.screen.parts.items() if part.view.live}
    wanted = [(i, name) for i, name in request.wanted if name in parts and i < len(sweep.values)]
    about = None if session.scenario.private else _about(sweep, parts)

    def made(name: str, stops: object, work: Callable[[], tuple[list[int], Scene | None]]) -> Any:
        def packed() -> tuple[list[int], bytes]:
            done, scene = work()
            values = [request.values[stop] for stop in done]
            return done, packets.frames_packet(name, parts[name].scene, values, scene)

        if about is None:
            return packed()
        question = f"{about}{name, stops, request.playheads.get(name)}"
        return _shared(sha256(question.encode(errors="replace")).digest(), packed)

    done = set()
    for name in dict.fromkeys(name for _, name in wanted) if request.first else ():
        together = partial(sweep.together, parts[name], request.playheads.get(name, 0))
        stops, packet = made(name, ("all", request.values), together)
        done |= {(stop, name) for stop in stops}
        yield packet

    def single(stop: int, name: str) -> tuple[list[int], Scene | None]:
        return [stop], sweep.single(parts[name], stop, request.playheads.get(name, 0))

    for place, (stop, name) in enumerate(pair for pair in wanted if pair not in done):
        if thread_time() > deadline and (place or done):
            break
        start = thread_time()
        yield made(name, request.values[stop], partial(single, stop, name))[1]
        if thread_time() - start > DEAR:
            yield packets.packet(dear=True)


@kept(40, key=lambda question, _: question)
def _shared(
    question: bytes, work: Callable[[], tuple[list[int], bytes]]
) -> tuple[list[int], bytes]:
    """Frames that a class shares when it opens one link. Private data never come here."""
    return work()


def _about(sweep: Sweep, parts: Mapping[str, DrawnView]) -> str:
    """All that a control's frames depend on, which doesn't include where its thumb rests.

    So students who have let go of one slider at different places still share its frames.
    """
    last = len(sweep.values) - 1
    # One stop isn't enough: at an end, a slider may take other numbers along with it.
    some = [sweep.scenario(stop) for stop in (0, last // 2, last) if last >= 2]
    specs = [scenario.spec for scenario in some if scenario]
    if len(specs) < 3:
        specs = [sweep.base.spec]
    facts: list[Any] = [specs, current().presenting, sweep.key]
    for name, part in parts.items():
        axes = [(key, held.shown.low, held.shown.high) for key, held in part.axes.given.items()]
        values = part.controls.values | ({sweep.own.key: None} if sweep.own else {})
        facts.append([name, values, axes, list(packets.designs(part.scene))])
    return json.dumps(facts, default=lambda array: array.tolist())
