"""A view's packets for a handout: as it rests, and at as many of a slider's stops as will fit."""

import gzip
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from time import thread_time
from typing import Any

from bayesviz.charts.picture import LAST
from bayesviz.lesson import packets as wire
from bayesviz.ui.live.drag import Edit, Setting
from bayesviz.ui.live.parts import answer
from bayesviz.ui.live.stage import Hand, Part, Trial, stage, trying
from bayesviz.ui.live.sweep import Sweep
from bayesviz.ui.state.session import current

# With fewer stops than this besides the prepared value, a slider isn't worth having.
FEWEST_STOPS = 4
_SQUEEZE = 4


@dataclass
class Budget:
    """What one step may take: compressed bytes, and seconds of this thread's CPU."""

    room: int
    seconds: float
    _began: float = field(default_factory=thread_time)

    @property
    def time_left(self) -> float:
        return self.seconds - (thread_time() - self._began)


def squeezed(packets: bytes) -> bytes:
    return gzip.compress(packets, _SQUEEZE, mtime=0)


@dataclass
class Resting:
    """The packets of a view's states. Most differ only in words, so their arrays travel once."""

    packets: bytes = b""
    _arrays: dict[str, bytes] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return len(squeezed(self.packets))

    def add(self, parts: Mapping[str, Part], state: int, **facts: Any) -> None:
        for key, part in parts.items():
            pack = partial(
                wire.packet, part.revealed, designs=wire.designs(part.scene), part=key,
                main=stage().main, live=part.draw is not None, grips=[], subject="",
                state=state, revision=state, **facts,
            )  # fmt: skip
            packet = pack()
            arrays = wire.split(packet)[1]
            same = arrays == self._arrays.get(key)
            self.packets += wire.split(pack(repeats=True))[0] if same else packet
            self._arrays[key] = arrays


def _controls_read(parts: Mapping[str, Part]) -> set[str]:
    session = current()
    shown, session.shown = session.shown, {}
    try:
        with trying(Trial({}, LAST)):
            for draw in filter(None, (part.draw for part in parts.values())):
                answer(draw, session.scenario)
        return set(session.shown)
    finally:
        session.shown = shown


def sliders(parts: Mapping[str, Part]) -> dict[str, Hand]:
    """Those on the stage that these parts follow: their fold's own, the prior's, and the rest."""
    folds, read = {part.fold for part in parts.values() if part.draw}, _controls_read(parts)

    def followed(hand: Hand) -> bool:
        if not folds or len(hand.stops) < 2 or hand.fold not in ("", *folds):
            return False
        # Its box holds a refused entry, and not the value in use.
        if hand.shown.get("problem"):
            return False
        return (
            hand.apply.key in read if isinstance(hand.apply, Setting) else type(hand.apply) is Edit
        )

    found = [(key, hand) for key, hand in stage().hands.items() if followed(hand)]
    return dict(sorted(found, key=lambda one: (not one[1].fold, not one[0].startswith("prior:"))))


def _coarse_to_fine(count: int) -> list[int]:
    """The ends first, and then so that the stops are spread evenly wherever the list is cut."""
    return sorted(range(count), key=lambda i: (0 < i < count - 1, f"{i:08b}"[::-1]))


def _batches(sweep: Sweep, parts: Mapping[str, Part]) -> tuple[set[tuple[int, str]], bytes]:
    done, packets = set(), b""
    for key, part in parts.items():
        stops, scene = sweep.together(part, LAST)
        if scene is not None:
            done |= {(stop, key) for stop in stops}
            packets += wire.frames_packet(
                key, part.scene, [sweep.values[stop] for stop in stops], scene
            )
    return done, packets


def swept(hand: Hand, parts: Mapping[str, Part], budget: Budget) -> tuple[list[float], bytes]:
    """The stops at which every live part has its frame, and their packets."""
    assert isinstance(hand.apply, Edit | Setting)
    live = {key: part for key, part in parts.items() if part.draw}
    values, order = list(hand.stops), _coarse_to_fine(len(hand.stops))
    while True:
        began, sweep = thread_time(), Sweep(current().scenario, hand.apply, values)
        done, packets = _batches(sweep, live)
        # A batch leaves room for the stops that must come singly.
        share = 1 if len(done) == len(values) * len(live) else 0.8
        size = len(squeezed(packets))
        if size <= share * budget.room:
            break
        count = math.floor(0.95 * len(values) * share * budget.room / size)
        if count < FEWEST_STOPS or budget.time_left < (thread_time() - began) * count / len(values):
            return [], b""
        values = [hand.stops[stop] for stop in sorted(order[:count])]

    kept, singles, dearest = [], list[bytes](), 0.0
    for stop in _coarse_to_fine(len(values)):
        if missing := [key for key in live if (stop, key) not in done]:
            if size > budget.room or budget.time_left < dearest or not sweep.scenario(stop):
                continue
            began = thread_time()
            more = b"".join(
                wire.frames_packet(
                    key, live[key].scene, [values[stop]], sweep.single(live[key], stop, LAST) or []
                )
                for key in missing
            )
            size += len(squeezed(more))
            dearest = max(dearest, thread_time() - began)
            if size > budget.room:
                continue
            singles.append(more)
        kept.append(values[stop])
    return (sorted(kept), packets + b"".join(singles)) if len(kept) >= FEWEST_STOPS else ([], b"")


def slider_facts(hand: Hand, values: Sequence[float]) -> dict[str, Any]:
    """What `slider.js` shows. The prepared value is a stop too, whose frame is the one at rest."""
    text = hand.shown["text"]
    prepared = float(text or hand.stops[hand.shown["position"]])
    # A track can't reach infinity, so that stands beyond its end, in words.
    stops = sorted({*values, prepared})
    shown = [stop if math.isfinite(stop) else text for stop in stops]
    return {**hand.shown, "stops": shown, "position": stops.index(prepared)}
