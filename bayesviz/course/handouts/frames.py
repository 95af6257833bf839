"""A lesson's packets for a handout: as it rests, and at as many of a slider's stops as will fit."""

import gzip
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from bayesviz.charts.picture import LAST
from bayesviz.lesson.blocks import Row, flattened
from bayesviz.lesson.catalogue import Page
from bayesviz.lesson.controls import ScenarioSlider, Slider
from bayesviz.lesson.data_sliders import constant_sliders, data_sliders
from bayesviz.lesson.packets import designs, frames_packet, packet, split
from bayesviz.lesson.prior_sliders import PriorPart
from bayesviz.lesson.section import DrawnView, Section
from bayesviz.lesson.slider_stops import box_text, nearest
from bayesviz.lesson.sweep import Sweep

# With fewer stops than this besides the prepared value, a slider isn't worth having.
FEWEST_STOPS = 4
# Stops that can't be worked out together each cost as much as the whole view.
MOST_SINGLE_STOPS = 24


def compressed(packets: bytes) -> bytes:
    return gzip.compress(packets, 4, mtime=0)


@dataclass
class Resting:
    """The packets of a view's states. Most differ only in words, so their arrays travel once."""

    packets: bytes = b""
    _arrays: dict[str, bytes] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return len(compressed(self.packets))

    def add(self, parts: Mapping[str, DrawnView], state: int, **facts: Any) -> None:
        facts |= {"grips": [], "subject": "", "state": state, "revision": state}
        for key, part in parts.items():
            own = {"part": key, "main": part.reveal.main, "live": part.view.live}
            pack = partial(packet, part.shown, designs=designs(part.scene), **own, **facts)
            whole = pack()
            _, arrays = split(whole)
            is_repeat = arrays == self._arrays.get(key)
            self.packets += split(pack(repeats=True))[0] if is_repeat else whole
            self._arrays[key] = arrays


@dataclass(frozen=True)
class SliderAt:
    """A slider, and the value at which it was prepared."""

    slider: Slider
    value: float

    def facts(self, values: Sequence[float]) -> dict[str, Any]:
        """What `slider.js` shows. The prepared value is a stop too, with the frame at rest."""
        slider, text = self.slider, box_text(self.value)
        prepared = float(text) if text else slider.stops[nearest(slider.stops, self.value)]
        stops = sorted({*values, prepared})
        # A track can't reach infinity, so that stands beyond its end, in words.
        shown = [stop if math.isfinite(stop) else text for stop in stops]
        words = {"label": slider.label, "help": slider.help, "text": text, "problem": ""}
        track = {"stops": shown, "position": stops.index(prepared)}
        return {"key": slider.key, "color": slider.color} | words | track


def sliders(page: Page, section: Section, parts: Sequence[DrawnView]) -> dict[str, SliderAt]:
    """Those that these parts follow, by the key that a step stores.

    A fold's own come first, then the prior's, and then the rest.
    """
    live = [part for part in parts if part.view.live]
    read = {key for part in live for key in part.controls.read}
    rows = (block for block in flattened(section.blocks) if isinstance(block, Row))
    own = {
        f"{page.id}:{one.key}": SliderAt(one, section.controls.values[one.key])
        for row in rows
        for one in row.members
        if isinstance(one, Slider) and one.key in read
    }
    in_sidebar: list[ScenarioSlider] = []
    if live and page.uses_scenario:
        scenario = section.scenario
        prior = PriorPart.selected(scenario, page.id)
        in_sidebar = [*prior.sliders(), *data_sliders(scenario), *constant_sliders(scenario)]
    others = {one.key: SliderAt(one, one.default) for one in in_sidebar}
    ordered = own | others if section.fold else others | own
    return {key: one for key, one in ordered.items() if len(one.slider.stops) > 1}


def swept(
    section: Section, slider: Slider, parts: Mapping[str, DrawnView], room: int
) -> tuple[list[float], bytes]:
    """The stops at which every live part has its frame, and their packets, within `room` bytes."""
    live = {key: part for key, part in parts.items() if part.view.live}
    values, order = list(slider.stops), _coarse_to_fine(len(slider.stops))
    while True:
        sweep = Sweep.of(section.scenario, slider, values)
        done, packets = _batches(sweep, live)
        # A batch leaves room for the stops that must come singly.
        share = 1 if len(done) == len(values) * len(live) else 0.8
        size = len(compressed(packets))
        if size <= share * room:
            break
        count = math.floor(0.95 * len(values) * share * room / size)
        if count < FEWEST_STOPS:
            return [], b""
        values = [slider.stops[stop] for stop in sorted(order[:count])]

    kept, singles = [], list[bytes]()
    for stop in _coarse_to_fine(len(values)):
        if missing := {key: part for key, part in live.items() if (stop, key) not in done}:
            if size > room or len(singles) == MOST_SINGLE_STOPS or not sweep.scenario(stop):
                continue
            more = _single(sweep, stop, missing)
            size += len(compressed(more))
            if size > room:
                continue
            singles.append(more)
        kept.append(values[stop])
    return (sorted(kept), packets + b"".join(singles)) if len(kept) >= FEWEST_STOPS else ([], b"")


def _coarse_to_fine(count: int) -> list[int]:
    """The ends first, and then so that the stops are spread evenly wherever the list is cut."""
    return sorted(range(count), key=lambda i: (0 < i < count - 1, f"{i:08b}"[::-1]))


def _batches(sweep: Sweep, parts: Mapping[str, DrawnView]) -> tuple[set[tuple[int, str]], bytes]:
    done, packets = set(), b""
    for key, part in parts.items():
        stops, scene = sweep.together(part)
        if scene is not None:
            done |= {(stop, key) for stop in stops}
            packets += frames_packet(key, part.scene, [sweep.values[i] for i in stops], scene)
    return done, packets


def _single(sweep: Sweep, stop: int, parts: Mapping[str, DrawnView]) -> bytes:
    value = [sweep.values[stop]]
    return b"".join(
        frames_packet(key, part.scene, value, sweep.single(part, stop, LAST) or [])
        for key, part in parts.items()
    )
