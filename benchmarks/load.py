"""What the server spends: on one drag, on large data, and on a whole class."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from urllib.parse import urlencode

import numpy as np
import psutil

from bayesviz.scenario import Scenario, links
from bayesviz.scenario.priors import starting_spec
from benchmarks.serving import Server
from benchmarks.visitor import Visitor

DRAGS = 5
DRAG_SECONDS, SECONDS_BETWEEN_DRAGS = 3, 15


def _cpu(server: Server) -> float:
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


async def cpu_per_drag(
    server: Server,
    page: str,
    scenario: Scenario | None,
    slider: str = "prior:",
    frames: bool = True,
) -> float:
    """Milliseconds of server CPU to fetch a slider's frames and answer its release.

    Each is a new visitor's, whose prior has a name of its own, so none finds its frames made.
    """
    spent = 0.0
    for drag in range(DRAGS + 1):
        address = query(scenario.with_prior(name=f"{time.time_ns()}"), page) if scenario else ""
        visitor = await Visitor.connect(server.url, path(page), address, drag)
        visitor.slider_key = slider
        await visitor.run()
        await asyncio.sleep(0.1)
        start = _cpu(server)
        if frames:
            await visitor.fetch_frames()
        await visitor.change()
        # Work that follows a run belongs to it.
        await asyncio.sleep(0.1)
        # The first warms up.
        spent += _cpu(server) - start if drag else 0
        await visitor.socket.close()
        assert not visitor.errors
    return 1000 * spent / DRAGS


def path(page: str) -> str:
    return "" if page == "update" else page


def query(scenario: Scenario, page: str, **controls: object) -> str:
    return urlencode(links.to_query(links.Saved(scenario, page, controls)))


def with_observations(example: str, n: int) -> Scenario:
    """An example's model and priors, with n simulated rows."""
    scenario = Scenario.from_example(example)
    data = {"source": "simulated", "truth": scenario.typical.tolist(), "n": n, "seed": 1}
    return scenario.with_data(data)


def with_kind_of_prior(example: str, kind: str) -> Scenario:
    """An example whose prior is as the sidebar first offers this kind."""
    s = Scenario.from_example(example)
    return s.with_prior(prior=starting_spec(kind, s.model, s.conjugate_like, s.typical, s.j))


@dataclass(frozen=True)
class ClassResult:
    # The 95th percentiles, in seconds.
    opening: float
    frames: float
    release: float
    errors: int
    peak_megabytes: float


async def a_class(
    servers: Sequence[Server], address: tuple[str, str], size: int, rounds: int, roam: bool
) -> ClassResult:
    """Visitors open one link within 15 s. Then each drags for 3 s in every 15, to its own place.

    All drag the same slider, unless they `roam`. Then each drag is of any slider on the page.
    """
    openings, frames, releases, memory, random = [], [], [], [], Random(0)
    begin = time.monotonic() + SECONDS_BETWEEN_DRAGS

    async def attend(number: int, arrival: float, phase: float) -> int:
        await asyncio.sleep(arrival)
        start = time.monotonic()
        visitor = await Visitor.connect(servers[number % len(servers)].url, *address, number)
        await visitor.run()
        openings.append(time.monotonic() - start)
        for turn in range(rounds):
            await asyncio.sleep(begin + phase + turn * SECONDS_BETWEEN_DRAGS - time.monotonic())
            if roam:
                visitor.take(visitor.random.choice(list(visitor.sliders)))
            frames.append(await visitor.fetch_frames())
            await asyncio.sleep(DRAG_SECONDS - frames[-1])
            releases.append(await visitor.change())
            memory.append(sum(psutil.Process(s.process.pid).memory_info().rss for s in servers))
        await visitor.socket.close()
        return visitor.errors

    moments = [[random.uniform(0, SECONDS_BETWEEN_DRAGS) for _ in range(2)] for _ in range(size)]
    visits = (attend(number, *own) for number, own in enumerate(moments))
    results = await asyncio.gather(*visits, return_exceptions=True)
    errors = sum(result if isinstance(result, int) else 1 for result in results)
    waits = [float(np.percentile(times or [np.inf], 95)) for times in (openings, frames, releases)]
    return ClassResult(waits[0], waits[1], waits[2], errors, max(memory, default=0) / 1e6)
