"""Phones that act while the server is rerunning their pages, on a real server."""

import asyncio

from streamlit.proto.BackMsg_pb2 import BackMsg

from bayesviz.course.rooms.access import Hold
from bayesviz.course.rooms.stores import RedisStore
from benchmarks import serving
from benchmarks.room import Phone
from tests.course.rooms.classes import COIN, HEAD

STUDENTS, ROUNDS = 10, 3


async def attend(url, hold):
    link = f"?join={hold.code}"
    phones = await asyncio.gather(*(Phone.arrive(url, link, n) for n in range(STUDENTS)))

    async def send(phone, act, value):
        async with asyncio.timeout(60):
            while phone.data["screen"].get("about") != f"round {hold.room.round}":
                await asyncio.sleep(0.01)
        # A whole page's run, as a browser asks for after a lost connection, overlaps the act.
        await phone.visitor.send(BackMsg())
        await phone.act(act, value)
        await phone.visitor.send(BackMsg())

    async def all_send(act, value):
        sending = asyncio.gather(*(send(phone, act, value) for phone in phones))
        while not sending.done():
            # Each of the lecturer's moves reruns every phone.
            hold.make(lambda room: room)
            await asyncio.sleep(0.1)
        await sending

    await all_send("prior", {"type": "dragged", "mean": 24, "strength": 4})
    for _ in range(ROUNDS):
        hold.make(lambda room: room.with_collecting(False).with_collecting(True))
        await all_send("observation", 0)
    hold.make(lambda room: room.observed([HEAD]))
    heading = f"1 head in {STUDENTS * ROUNDS + 1} flips"
    async with asyncio.timeout(60):
        while not all(heading in phone.headings for phone in phones):
            await asyncio.sleep(0.05)
    for phone in phones:
        await phone.visitor.socket.close()


def test_every_act_counts_once_and_every_phone_hears_the_end(redis_url):
    hold = Hold.open(RedisStore(redis_url), COIN)
    # Community Cloud forces fast reruns on, so that one page's runs may overlap.
    settings = {"BAYESVIZ_REDIS_URL": redis_url, "STREAMLIT_RUNNER_FAST_RERUNS": "true"}
    with serving.streamlit(**settings) as server:
        asyncio.run(attend(server.url, hold))
        assert "Traceback" not in server.log.read_text()
    assert len(hold.room.entrants) == STUDENTS
