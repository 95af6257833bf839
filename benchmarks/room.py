"""A class in a room, on one copy: `python -m benchmarks.room [STUDENTS] [--redis]`.

The projector is Chromium. The phones speak Streamlit's protocol, so that hundreds fit here.
"""

import argparse
import asyncio
import json
import time
from collections.abc import Coroutine
from contextlib import ExitStack
from dataclasses import dataclass, field
from random import Random
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from bayesviz.course.rooms.topic import KNOTS, MEANS, STRENGTHS
from benchmarks import serving
from benchmarks.browsing import Tab
from benchmarks.visitor import TRIGGER, Visitor

ARRIVAL_SECONDS, FLIPS_BEFORE, FLIPS_TIMED = 15, 20, 5
# Presses a button, and gives the moment at which it did and the seconds until the replay grew.
_PRESS = """async (label) => {
  const caption = () => document.querySelector(".bv-player p").textContent, before = caption();
  const start = Date.now();
  [...document.querySelectorAll("button")].find((button) => button.innerText === label).click();
  while (caption() === before) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return [start / 1000, (Date.now() - start) / 1000];
}"""
# Plays the replay at its top speed a few times, and gives the frames shown in a second.
_PLAY = """async () => {
  const [play, , , scrub, speed] = document.querySelector(".bv-player").children;
  speed.value = 60;
  let frames = 0, shown = scrub.value;
  const start = performance.now();
  while (performance.now() - start < 3000) {
    if (play.textContent === "Play") play.click();
    await new Promise(requestAnimationFrame);
    frames += scrub.value !== shown;
    shown = scrub.value;
  }
  return frames / ((performance.now() - start) / 1000);
}"""


def a_prior(seed: int) -> dict[str, Any]:
    """One in three is drawn."""
    random = Random(seed)
    centre = min(max(random.gauss(0.5, 0.17), 0), 1)
    if seed % 3:
        stops = round(centre * (MEANS - 1)), random.randrange(2, STRENGTHS - 3)
        return {"type": "dragged", "mean": stops[0], "strength": stops[1]}
    hump = 1 - ((np.linspace(0, 1, KNOTS) - centre) / random.uniform(0.2, 0.7)) ** 2
    return {"type": "drawn", "heights": (90 * np.maximum(hump, 0) ** 2).astype(int).tolist()}


@dataclass
class Phone:
    visitor: Visitor
    token: str
    # Its component's id and its fragment's, and what it was last sent.
    place: tuple[str, str] = ("", "")
    data: dict[str, Any] = field(default_factory=dict)
    # When each heading first came, and how many runs of any kind and of the whole page it has had.
    headings: dict[str, float] = field(default_factory=dict)
    runs: int = 0
    page_runs: int = 0
    _news: asyncio.Event = field(default_factory=asyncio.Event)
    _listening: object = None

    @classmethod
    async def arrive(cls, url: str, link: str, number: int) -> "Phone":
        phone = cls(await Visitor.connect(url, "room", urlsplit(link).query), f"{number:020}")
        phone._listening = asyncio.create_task(phone._listen())
        await phone.visitor.send(BackMsg())
        while not phone.data:
            await phone._next()
        await phone.act("hello")
        return phone

    async def _next(self) -> None:
        self._news.clear()
        await asyncio.wait_for(self._news.wait(), 60)

    async def _listen(self) -> None:
        async for chunk in self.visitor.socket:
            reply = ForwardMsg.FromString(chunk)
            component = reply.delta.new_element.bidi_component
            if reply.HasField("script_finished"):
                self.runs += 1
                self.page_runs += reply.script_finished == reply.FINISHED_SUCCESSFULLY
            elif component.component_name == "bayesviz_phone":
                self.place = component.id, reply.delta.fragment_id
                self.data = json.loads(component.bytes)
                self.headings.setdefault(self.data["screen"].get("heading", ""), time.time())
                self._news.set()
            else:
                self.visitor.note(reply)

    async def act(self, kind: str, value: Any = None) -> None:
        about = self.data["screen"].get("about", "")
        act = {"id": f"{kind} {self.runs}", "token": self.token, "act": kind, "value": value}
        message = BackMsg()
        message.rerun_script.fragment_id = self.place[1]
        state = message.rerun_script.widget_states.widgets.add(id=TRIGGER.format(self.place[0]))
        state.json_trigger_value = json.dumps([{"event": "act", "value": act | {"about": about}}])
        await self.visitor.send(message)
        while self.data["done"] != act["id"]:
            await self._next()


async def _gather(url: str, link: str, students: int) -> list[Phone]:
    async def attend(number: int) -> Phone:
        await asyncio.sleep(ARRIVAL_SECONDS * number / max(students, 200))
        phone = await Phone.arrive(url, link, number)
        await phone.act("prior", a_prior(number))
        return phone

    return await asyncio.gather(*map(attend, range(students)))


async def _heard(phones: list[Phone], heading: str) -> list[float]:
    async with asyncio.timeout(60):
        while not all(heading in phone.headings for phone in phones):
            await asyncio.sleep(0.05)
    return [phone.headings[heading] for phone in phones]


def measure(server: serving.Server, projector: Tab, students: int) -> None:
    loop, page, process = (
        asyncio.new_event_loop(),
        projector.page,
        psutil.Process(server.process.pid),
    )
    Thread(target=loop.run_forever, daemon=True).start()

    def done(work: Coroutine[Any, Any, Any]) -> Any:
        return asyncio.run_coroutine_threadsafe(work, loop).result()

    def cpu() -> float:
        return sum(process.cpu_times()[:2])

    def press(label: str) -> None:
        page.get_by_role("button", name=label).first.click()
        projector.settle()

    press("Set up a room")
    press("Open the room")
    link, start, spent = page.locator(".bv-join a").get_attribute("href"), time.time(), cpu()
    phones = done(_gather(server.url, str(link), students))
    print(f"{students} joined and sent a prior in {time.time() - start:.1f} s", end=", ")
    print(f"with {cpu() - spent:.1f} s of the server's CPU")
    press("Close the entries")
    print("The projector says:", page.locator(".bv-player p").inner_text())
    for _ in range(FLIPS_BEFORE // 10):
        press("Add the next 10")
    done(_heard(phones, "14 heads in 20 flips"))

    to_projector, to_phones, spent = [], [], cpu()
    for flip in range(1, FLIPS_TIMED + 1):
        start, seconds = page.evaluate(_PRESS, "Saw a head")
        heard = done(_heard(phones, f"{14 + flip} heads in {FLIPS_BEFORE + flip} flips"))
        to_projector.append(seconds)
        to_phones.append(np.percentile(heard, 95) - start)
    for where, times in ("the projector", to_projector), ("95% of phones", to_phones):
        print(f"An observation reached {where} in {np.median(times):.2f} s", end=" ")
        print(f"(slowest of {FLIPS_TIMED}: {max(times):.2f} s)")
    print(f"Each took {(cpu() - spent) / FLIPS_TIMED:.2f} s of the server's CPU")

    time.sleep(0.5)
    runs, spent = sum(phone.runs for phone in phones), cpu()
    print(f"The replay ran at {page.evaluate(_PLAY):.0f} frames a second")
    print(f"Meanwhile the phones had {sum(phone.runs for phone in phones) - runs} runs", end=", ")
    print(f"and the server used {cpu() - spent:.2f} s of CPU")
    print(f"Runs of a phone's whole page, at most: {max(phone.page_runs for phone in phones)}")
    print(f"Errors: {sum(phone.visitor.errors for phone in phones)}")
    print(f"Memory: {process.memory_info().rss / 1e6:.0f} MB")
    for phone in phones:
        done(phone.visitor.socket.close())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", nargs="?", type=int, default=200)
    parser.add_argument("--redis", action="store_true", help="keep the room in a Redis of its own")
    options = parser.parse_args()
    with ExitStack() as stack:
        url = stack.enter_context(serving.redis_server()) if options.redis else ""
        server = stack.enter_context(serving.streamlit(BAYESVIZ_REDIS_URL=url))
        browser = stack.enter_context(serving.chromium())
        measure(server, Tab.open(browser, f"{server.url}room"), options.students)


if __name__ == "__main__":
    main()
