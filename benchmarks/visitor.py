"""A visitor without a browser: it speaks Streamlit's websocket protocol, so hundreds fit here."""

import asyncio
import json
import struct
import time
from dataclasses import dataclass, field
from random import Random
from typing import Any

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from bayesviz.charts.picture import LAST

# A drag is taken to reach 35 stops on each side of the thumb.
STOPS_IN_A_DRAG = 71
TRIGGER = "$$STREAMLIT_INTERNAL_KEY_{}__events"


def _packets(data: bytes) -> list[dict[str, Any]]:
    """The JSON of each, without its arrays."""
    found, at = [], 0
    while at < len(data):
        text, arrays = struct.unpack_from("<II", data, at)
        found.append(json.loads(data[at + 8 : at + 8 + text]))
        at += 8 + text + arrays
    return found


@dataclass
class Visitor:
    socket: Any
    page: str
    query: str
    random: Random = field(default_factory=lambda: Random(0))
    errors: int = 0
    # How the key of the slider to move begins. The first that does is taken.
    slider_key: str = "prior:"
    # That slider's id and, for ours, what it was sent.
    slider: tuple[str, dict[str, Any] | None] | None = None
    # All of ours that are on the page, by key.
    sliders: dict[str, tuple[str, dict[str, Any]]] = field(default_factory=dict)
    # The page's courier: its id, its fragment's, and the packets that it last brought.
    courier: tuple[str, str, list[dict[str, Any]]] = ("", "", [])
    live_parts: set[str] = field(default_factory=set)
    page_hash: str = ""
    # All that the last run sent.
    received: bytes = b""

    @classmethod
    async def connect(cls, url: str, page: str = "", query: str = "", seed: int = 0) -> "Visitor":
        address = f"{url.replace('http', 'ws', 1)}_stcore/stream"
        socket = await websockets.connect(
            address, max_size=None, ping_interval=None, proxy=None, open_timeout=120
        )
        return cls(socket, page, query, Random(seed))

    async def send(self, message: BackMsg) -> None:
        state = message.rerun_script
        state.query_string, state.page_name, state.page_script_hash = (
            self.query,
            self.page,
            self.page_hash,
        )
        await self.socket.send(message.SerializeToString())

    async def run(self, message: BackMsg | None = None) -> float:
        """Ask for a run, and give the seconds until its last message."""
        start, chunks = time.perf_counter(), []
        await self.send(message or BackMsg())
        while True:
            chunks.append(await asyncio.wait_for(self.socket.recv(), 120))
            reply = ForwardMsg.FromString(chunks[-1])
            self.note(reply)
            if (
                reply.HasField("script_finished")
                and reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN
            ):
                self.received = b"".join(chunks)
                return time.perf_counter() - start

    def note(self, reply: ForwardMsg) -> None:
        element = reply.delta.new_element
        name = element.bidi_component.component_name
        self.errors += element.HasField("exception")
        if reply.HasField("navigation"):
            self.page_hash = reply.navigation.page_script_hash
        elif reply.HasField("page_info_changed"):
            self.query = reply.page_info_changed.query_string
        elif name == "bayesviz_courier":
            packets = _packets(element.bidi_component.bytes)
            if not packets[0]["fold"]:
                self.courier = element.bidi_component.id, reply.delta.fragment_id, packets
        elif name == "bayesviz_part":
            (part,) = _packets(element.bidi_component.bytes)
            self.live_parts |= {part["part"]} if part["live"] else set()
        elif name == "bayesviz_slider":
            for control in json.loads(json.loads(element.bidi_component.json)):
                self.sliders[control["key"]] = element.bidi_component.id, control
                if control["key"] == self.slider_key or (
                    not self.slider and control["key"].startswith(self.slider_key)
                ):
                    self.slider_key, self.slider = (
                        control["key"],
                        (element.bidi_component.id, control),
                    )
        elif element.HasField("slider") and not self.slider:
            self.slider = element.slider.id, None

    def take(self, key: str) -> None:
        """Move this slider from now on."""
        self.slider_key, self.slider = key, self.sliders[key]

    async def fetch_frames(self, reach: int = STOPS_IN_A_DRAG // 2) -> float:
        """Ask, as the browser does, until every stop this near the thumb has its frames."""
        assert self.slider is not None
        assert self.slider[1] is not None
        data, seconds = self.slider[1], 0.0
        near = sorted(range(len(data["stops"])), key=lambda stop: abs(stop - data["position"]))
        wanted = [(stop, part) for stop in near[: 2 * reach + 1] for part in self.live_parts]
        while wanted:
            widget, fragment, packets = self.courier
            request = {
                "number": self.random.randrange(10**9),
                "revision": packets[0]["revision"],
                "control": data["key"],
                "values": data["stops"],
                "first": not seconds,
                "wanted": wanted,
                "playheads": dict.fromkeys(self.live_parts, LAST),
            }
            message = BackMsg()
            message.rerun_script.fragment_id = fragment
            state = message.rerun_script.widget_states.widgets.add(id=TRIGGER.format(widget))
            state.json_trigger_value = json.dumps([{"event": "ask", "value": request}])
            seconds += await self.run(message)
            came = {(v, p["part"]) for p in self.courier[2] for v in p.get("values", ())}
            assert came, "The server sent no frames."
            wanted = [pair for pair in wanted if (data["stops"][pair[0]], pair[1]) not in came]
        return seconds

    async def change(self, held: bool = False) -> float:
        """Let the slider go at a random place near where it is, or only fetch its frames."""
        if held:
            return await self.fetch_frames()
        assert self.slider is not None
        widget, data = self.slider
        message = BackMsg()
        state = message.rerun_script.widget_states.widgets.add(id=widget)
        if data is None:
            state.double_array_value.data.append(self.random.uniform(1, 20))
            return await self.run(message)
        stop = min(max(data["position"] + self.random.randint(-12, 12), 0), len(data["stops"]) - 1)
        event = {"value": data["stops"][stop], "token": str(self.random.random())}
        state.json_value = json.dumps({data["name"]: event})
        return await self.run(message)
