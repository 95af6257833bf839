"""Servers and a browser on loopback, for the benchmark and the browser tests."""

import asyncio
import math
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from bayesviz.lesson import Controls, Fold
from bayesviz.lesson.catalogue import LESSONS
from bayesviz.lesson.section import lay_out
from bayesviz.scenario import Scenario

ROOT = Path(__file__).parents[1]
LOOPBACK = "127.0.0.1"
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return probe.getsockname()[1]


@dataclass(frozen=True)
class Server:
    port: int
    process: subprocess.Popen[bytes]
    log: Path

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/"

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


@contextmanager
def running(
    command: Sequence[str],
    port: int,
    path: str = "",
    cwd: Path = ROOT,
    health: str = "_stcore/health",
    **env: str,
) -> Iterator[Server]:
    """Run a server until the block ends. It is ready once its health check answers."""
    # Each server would otherwise compile the package anew.
    env = {"PYTHONDONTWRITEBYTECODE": ""} | env
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(command, cwd=cwd, stdout=log, stderr=log, env=os.environ | env)
        server = Server(port, process, Path(log.name))
        try:
            for _ in range(600):
                with (
                    suppress(OSError),
                    _DIRECT.open(f"{server.url}{path}{health}", timeout=2),
                ):
                    break
                if process.poll() is not None:
                    raise RuntimeError(f"The server stopped:\n{server.log.read_text()}")
                time.sleep(0.1)
            yield server
        finally:
            server.stop()


@contextmanager
def streamlit(script: Path = ROOT / "app.py", path: str = "", **env: str) -> Iterator[Server]:
    """`streamlit run` from the script's own folder, so that it gets that folder's settings."""
    port = free_port()
    flags = [f"--server.address={LOOPBACK}", f"--server.port={port}", "--server.headless=true"]
    flags += ["--browser.gatherUsageStats=false", f"--server.baseUrlPath={path}"]
    with running(
        [sys.executable, "-m", "streamlit", "run", str(script), *flags],
        port,
        path,
        script.parent,
        **env,
    ) as server:
        yield server


@contextmanager
def bayesviz(path: str = "", **env: str) -> Iterator[Server]:
    """The `bayesviz` command, from this checkout."""
    port = free_port()
    flags = [f"--server.address={LOOPBACK}", f"--server.port={port}", "--server.headless=true"]
    start = [sys.executable, "-c", "from bayesviz.launch import main; main()"]
    with running(
        [*start, *flags, f"--server.baseUrlPath={path}"], port, path, ROOT, **env
    ) as server:
        yield server


def chromium_path() -> str | None:
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=[*quiet, *flags])
        yield browser
        browser.close()


@dataclass
class Line:
    """A slow network between a browser and a server."""

    round_trip: float
    # Toward the browser. All connections share it.
    bits_a_second: float = math.inf
    bytes_received: int = 0
    _busy_until: float = 0

    def arrival(self, now: float, size: int) -> float:
        """When this many bytes, sent by the server now, reach the browser."""
        self.bytes_received += size
        self._busy_until = max(self._busy_until, now) + 8 * size / self.bits_a_second
        return self._busy_until + self.round_trip / 2


def delayed(server: Server, seconds: float) -> AbstractContextManager[str]:
    """The address of a relay that adds this much to every round trip."""
    return relayed(server, Line(seconds))


@contextmanager
def relayed(server: Server, line: Line) -> Iterator[str]:
    """The address at which the server is reached over this line."""

    def deliver(sink: asyncio.StreamWriter, chunk: bytes) -> None:
        if not sink.is_closing():
            sink.write(chunk)

    async def carry(
        source: asyncio.StreamReader, sink: asyncio.StreamWriter, to_browser: bool
    ) -> None:
        with suppress(OSError):
            while chunk := await source.read(1 << 14):
                if to_browser:
                    due = line.arrival(loop.time(), len(chunk))
                else:
                    due = loop.time() + line.round_trip / 2
                # Wait for the line to be free, so that connections take turns on it.
                await asyncio.sleep(due - line.round_trip / 2 - loop.time() - 0.005)
                loop.call_at(max(due, loop.time()), deliver, sink, chunk)
        loop.call_later(line.round_trip + 0.01, sink.close)

    async def join(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection(LOOPBACK, server.port)
        with suppress(asyncio.CancelledError):
            # Opening a connection takes a round trip of its own.
            await asyncio.sleep(line.round_trip)
            await asyncio.gather(carry(reader, far_writer, False), carry(far_reader, writer, True))

    async def relay() -> None:
        listener = await asyncio.start_server(join, LOOPBACK, port)
        ready.set()
        await asyncio.to_thread(finished.wait)
        listener.close()

    def run() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(relay())

    loop, port = asyncio.new_event_loop(), free_port()
    ready, finished = threading.Event(), threading.Event()
    thread = threading.Thread(target=run)
    thread.start()
    ready.wait(10)
    try:
        yield f"http://{LOOPBACK}:{port}/"
    finally:
        finished.set()
        thread.join()


@contextmanager
def redis_server() -> Iterator[str]:
    """The URL of a Redis server of its own, which writes nothing to disk."""
    port = free_port()
    command = ["redis-server", "--bind", LOOPBACK, "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            if not any(b"Ready to accept" in line for line in process.stdout or ()):
                raise RuntimeError("redis-server stopped.")
            yield f"redis://{LOOPBACK}:{port}/0"
        finally:
            process.kill()


def all_folds(page: str, scenario: Scenario) -> dict[str, bool]:
    """The controls that open every fold of a page."""
    lesson = LESSONS[page].lesson
    blocks = lay_out(lesson, scenario, Controls()) if lesson else []
    return {f"fold:{block.key}": True for block in blocks if isinstance(block, Fold)}
