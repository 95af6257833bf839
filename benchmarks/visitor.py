"""A visitor without a browser: it speaks Streamlit's websocket protocol, so hundreds fit here."""

import asyncio
import json
import time
from dataclasses import dataclass, field
from random import Random
from typing import Any

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


@dataclass
class Visitor:
    socket: Any
    page: str
    query: str
    random: Random = field(default_factory=lambda: Random(0))
    errors: int = 0
    # The first slider's id and, for ours, what it was sent.
    slider: tuple[str, dict[str, Any] | None] | None = None
    # The id of the live part's carrier, and of that part.
    live: tuple[str, str] = ("", "")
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

    async def run(self, message: BackMsg | None = None) -> float:
        """Ask for a run, and give the seconds until its last message."""
        message = message or BackMsg()
        state = message.rerun_script
        state.query_string, state.page_name, state.page_script_hash = (
            self.query,
            self.page,
            self.page_hash,
        )
        start, chunks = time.perf_counter(), []
        await self.socket.send(message.SerializeToString())
        while True:
            chunks.append(await asyncio.wait_for(self.socket.recv(), 120))
            reply = ForwardMsg.FromString(chunks[-1])
            self._note(reply)
            if (
                reply.HasField("script_finished")
                and reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN
            ):
                self.received = b"".join(chunks)
                return time.perf_counter() - start

    def _note(self, reply: ForwardMsg) -> None:
        element = reply.delta.new_element
        name = element.bidi_component.component_name
        self.errors += element.HasField("exception")
        if reply.HasField("navigation"):
            self.page_hash = reply.navigation.page_script_hash
        elif reply.HasField("page_info_changed"):
            self.query = reply.page_info_changed.query_string
        elif name == "bayesviz_live":
            self.live = element.bidi_component.id, reply.delta.fragment_id
        elif name == "bayesviz_slider" and not self.slider:
            self.slider = (
                element.bidi_component.id,
                json.loads(json.loads(element.bidi_component.json))["controls"][0],
            )
        elif element.HasField("slider") and not self.slider:
            self.slider = element.slider.id, None

    async def change(self, held: bool = False) -> float:
        """Move the first slider to a random place near where it began."""
        assert self.slider is not None
        widget, data = self.slider
        message = BackMsg()
        state = message.rerun_script.widget_states.widgets.add(id=self.live[0] if held else widget)
        if data is None:
            state.double_array_value.data.append(self.random.uniform(1, 20))
            return await self.run(message)
        position = data["position"] + self.random.randint(-12, 12) * float(data["step"])
        position = min(max(position, float(data["min"])), data["max"])
        value = float(data["stops"].split(",")[int(position)]) if data["stops"] else position
        event = {
            "value": value,
            "held": held,
            "key": data["key"],
            "token": str(self.random.random()),
        }
        state.json_value = json.dumps({"event" if held else data["name"]: event})
        message.rerun_script.fragment_id = self.live[1] if held else ""
        return await self.run(message)
