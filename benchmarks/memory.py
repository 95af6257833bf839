"""`python -m benchmarks.memory`: the memory that a class takes of a server."""

import argparse
import asyncio
import threading
import time
import tracemalloc
import urllib.request
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from urllib.parse import urlencode

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import bayesviz as bv
from bayesviz.course.lectures import Lecture, Step, files
from bayesviz.scenario import Scenario, links
from benchmarks import load, serving
from benchmarks.serving import Server
from benchmarks.visitor import Visitor

Row = tuple[str, str]
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Uploader(Visitor):
    """A visitor whose page asks for a file."""

    box = session = ""

    def note(self, reply: ForwardMsg) -> None:
        super().note(reply)
        self.session = self.session or reply.new_session.initialize.session_id
        self.box = self.box or reply.delta.new_element.file_uploader.id

    async def upload(self, url: str, content: bytes) -> None:
        asking = BackMsg()
        asking.file_urls_request.request_id = "1"
        asking.file_urls_request.file_names.append("class.csv")
        asking.file_urls_request.session_id = self.session
        await self.socket.send(asking.SerializeToString())
        while not (reply := ForwardMsg.FromString(await self.socket.recv())).HasField(
            "file_urls_response"
        ):
            pass
        (urls,) = reply.file_urls_response.file_urls
        head = b'--b\r\nContent-Disposition: form-data; name="f"; filename="class.csv"\r\n\r\n'
        request = urllib.request.Request(
            url + urls.upload_url.lstrip("/"),
            head + content + b"\r\n--b--\r\n",
            {"Content-Type": "multipart/form-data; boundary=b"},
            method="PUT",
        )
        (await asyncio.to_thread(_DIRECT.open, request)).close()
        message = BackMsg()
        state = message.rerun_script.widget_states.widgets.add(id=self.box)
        state.file_uploader_state_value.uploaded_file_info.add(file_id=urls.file_id, file_urls=urls)
        await self.run(message)
        assert b"Remove class" in self.received


@contextmanager
def _peak(server: Server) -> Iterator[list[float]]:
    """A list whose one entry is the most megabytes that the server holds during the block."""
    process, peak, done = psutil.Process(server.process.pid), [0.0], threading.Event()

    def watch() -> None:
        while not done.wait(0.02):
            peak[0] = max(peak[0], process.memory_info().rss / 1e6)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()


def _a_class(server: Server, size: int, attend: Callable[[int], Awaitable[Visitor]]) -> float:
    """They come ten at a time, all stay until the last is served, and then all leave."""

    async def together() -> None:
        visitors: list[Visitor] = []
        for start in range(0, size, 10):
            visitors += await asyncio.gather(*map(attend, range(start, min(start + 10, size))))
        assert not any(visitor.errors for visitor in visitors)
        await asyncio.sleep(0.2)
        for visitor in visitors:
            await visitor.socket.close()

    with _peak(server) as peak:
        asyncio.run(together())
    return peak[0]


def _two_classes(
    what: str, options: argparse.Namespace, attend: Callable[[Server, int], Awaitable[Visitor]]
) -> Iterator[Row]:
    with _server() as server:
        first = _a_class(server, options.visitors, lambda n: attend(server, n))
        yield f"{options.visitors} students {what}", f"{first:.0f} MB"
        time.sleep(options.pause)
        second = _a_class(server, options.visitors, lambda n: attend(server, options.visitors + n))
        yield f"They leave, and {options.pause} s later as many come", f"{second:.0f} MB"


@contextmanager
def _server() -> Iterator[Server]:
    # These visitors have no browser to hold the cookie that guards uploads.
    with serving.streamlit(STREAMLIT_SERVER_ENABLE_XSRF_PROTECTION="false") as server:
        yield server


async def _opened(server: Server, page: str, query: str) -> Visitor:
    visitor = await Visitor.connect(server.url, page, query)
    await visitor.run()
    return visitor


async def _uploaded(server: Server, example: str, content: bytes) -> Visitor:
    # The sidebar asks for a file when the data came from one.
    scenario = Scenario.from_example(example).with_data({"source": "uploaded", "values": [0, 1]})
    query = urlencode(links.to_query(links.Saved(scenario, "update", {}), links.Consent.EVERYTHING))
    visitor = await Uploader.connect(server.url, "", query)
    assert isinstance(visitor, Uploader)
    await visitor.run()
    await visitor.upload(server.url, content)
    return visitor


def _measurements(seed: int, megabytes: float) -> bytes:
    """A table of names and marks that no other student has, with at most 200,000 rows."""
    rows = min(int(megabytes * 50_000), 199_000)
    padding = "x" * (int(megabytes * 1e6 / rows) - 15)
    marks = np.random.RandomState(seed).uniform(10, 99, rows)
    return (
        "name,mark\n" + "".join(f"p{i:06d}{padding},{x:.3f}\n" for i, x in enumerate(marks))
    ).encode()


def baseline(options: argparse.Namespace) -> Iterator[Row]:
    with _server() as server:
        alone = _a_class(server, 1, lambda _: _opened(server, "", ""))
    yield "One visitor on the start page", f"{alone:.0f} MB"


def one_link(options: argparse.Namespace) -> Iterator[Row]:
    rolls = {"source": "simulated", "truth": [1 / 6] * 6, "n": 100_000, "seed": 1}
    query = load.query(Scenario.for_model(bv.Multinomial(6), rolls), "update")
    yield from _two_classes(
        "open one link to 100,000 rolls of a die",
        options,
        lambda server, _: _opened(server, "", query),
    )


def lecture_links(_: argparse.Namespace) -> Iterator[Row]:
    # Of all models, its rows are the largest.
    spec = Scenario.for_model(bv.MultivariateNormal(4)).spec
    shared = {"model": spec["model"], "priors": spec["priors"][:1]}

    def link(number: int) -> str:
        scenarios = {
            str(seed): shared | {"data": spec["data"] | {"n": 100_000, "seed": seed}}
            for seed in range(20 * number + 1, 20 * number + 21)
        }
        steps = tuple(Step(title="A step", page="sequential", scenario=name) for name in scenarios)
        return f"l={files.to_code(Lecture('Large', scenarios, steps))}"

    with _server() as server:
        for number in range(8):
            query = link(number)
            _a_class(server, 1, lambda _: _opened(server, "lecture", query))  # noqa: B023
        time.sleep(2)
        held = psutil.Process(server.process.pid).memory_info().rss / 1e6
    what = "Eight lecture links, each with 20 simulations of 100,000 rows, opened and left"
    yield what, f"{held:.0f} MB stay"


def uploads(options: argparse.Namespace) -> Iterator[Row]:
    yield from _two_classes(
        "upload a 1 MB CSV each",
        options,
        lambda server, n: _uploaded(server, "newcomb", _measurements(n, 1)),
    )


def large_files(_: argparse.Namespace) -> Iterator[Row]:
    tables = [_measurements(seed, 9.9) for seed in range(2)]
    with _server() as server:
        peak = _a_class(server, 2, lambda n: _uploaded(server, "newcomb", tables[n]))
    yield "Two 10 MB uploads at once", f"{peak:.0f} MB"
    labels = b"colour\n" + b"red\nblue\n" * 10_000 + b"x" * 2000
    with _server() as server:
        peak = _a_class(server, 1, lambda _: _uploaded(server, "mendel", labels))
    yield "20,000 labels, one of 2,000 characters", f"{peak:.0f} MB"


def long_paths(_: argparse.Namespace) -> Iterator[Row]:
    prior = bv.Binomial().free_form([0, 0.3, 1], [0, 2, 0.5])
    for rows in 10_000, 100_000:
        flips = bv.Binomial().simulate(0.6, rows)
        tracemalloc.start()
        prior.path(flips).marginal().mean()
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        yield f"A free-form prior's path through {rows:,} rows", f"{peak:.0f} MB more"


class Reader(Visitor):
    """A visitor who can press a button by its label."""

    buttons: dict[str, tuple[str, str]]

    def note(self, reply: ForwardMsg) -> None:
        super().note(reply)
        button = reply.delta.new_element.button
        self.buttons[button.label] = button.id, reply.delta.fragment_id

    async def press(self, label: str) -> None:
        message = BackMsg()
        widget, message.rerun_script.fragment_id = self.buttons[label]
        message.rerun_script.widget_states.widgets.add(id=widget, trigger_value=True)
        await self.run(message)


def handouts(options: argparse.Namespace) -> Iterator[Row]:
    async def make(server: Server) -> Visitor:
        visitor = await Reader.connect(server.url, "lecture", "lecture=chapter")
        assert isinstance(visitor, Reader)
        visitor.buttons = {}
        await visitor.run()
        await visitor.press("Share")
        await visitor.press("Make a handout (offline HTML)")
        assert b"Download the handout" in visitor.received
        return visitor

    with _server() as server:
        peak = _a_class(server, options.visitors, lambda _: make(server))
    yield f"{options.visitors} students each make the chapter's handout", f"{peak:.0f} MB"


def main() -> None:
    in_order = baseline, one_link, lecture_links, uploads, large_files, long_paths, handouts
    parts = {part.__name__: part for part in in_order}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--visitors", type=int, default=100)
    parser.add_argument("--pause", type=int, default=135, help="seconds between two classes")
    options = parser.parse_args()
    print("| What | Result |\n|---|---|")
    for name in options.only:
        for row in parts[name](options):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
