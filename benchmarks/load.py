"""What the server spends: on one change, on large data, and on a whole class."""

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

ROUNDS = 10
ARRIVAL_SECONDS = 20
SECONDS_BETWEEN_CHANGES = 5


def _cpu(server: Server) -> float:
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


@dataclass(frozen=True)
class Case:
    server: Server
    page: str = ""
    query: str = ""
    held: bool = False
    changes_a_round: int = 5


async def cpu_per_change(*cases: Case) -> list[float]:
    """Milliseconds of server CPU for each case. They take turns, to share the machine's moods."""
    visitors = [await Visitor.connect(case.server.url, case.page, case.query) for case in cases]
    spent = np.zeros((ROUNDS + 1, len(cases)))
    for visitor in visitors:
        await visitor.run()
    for costs in spent:
        for i, (case, visitor) in enumerate(zip(cases, visitors, strict=True)):
            start = _cpu(case.server)
            for _ in range(case.changes_a_round):
                await visitor.change(case.held)
            # Work that follows a run, such as collecting garbage, belongs to it.
            await asyncio.sleep(0.15)
            costs[i] = (_cpu(case.server) - start) / case.changes_a_round
    for visitor in visitors:
        await visitor.socket.close()
        assert not visitor.errors
    # The first round warms up.
    return (1000 * spent[1:].mean(axis=0)).tolist()


def with_observations(example: str, page: str, n: int) -> str:
    """The query for an example's model and priors, with n simulated rows."""
    scenario = Scenario.from_example(example)
    data = {"source": "simulated", "truth": scenario.typical.tolist(), "n": n, "seed": 1}
    return urlencode(links.to_query(links.Saved(scenario.with_data(data), page, {})))


def with_kind_of_prior(example: str, page: str, kind: str) -> str:
    """The query for an example whose prior is as the sidebar first offers this kind."""
    s = Scenario.from_example(example)
    prior = starting_spec(kind, s.model, s.conjugate_like, s.typical, s.j)
    return urlencode(links.to_query(links.Saved(s.with_prior(prior=prior), page, {})))


@dataclass(frozen=True)
class ClassResult:
    # The 95th percentiles, in seconds.
    opening: float
    changing: float
    errors: int
    # Megabytes in use by all servers: at the peak, a fifth of the way through, and at the end.
    memory: tuple[float, float, float]


async def a_class(
    servers: Sequence[Server], addresses: Sequence[tuple[str, str]], size: int, seconds: float
) -> ClassResult:
    """Visitors arrive at random within 20 s. Then each changes a value every 5 s."""
    openings, changes, memory, random = [], [], [], Random(0)
    begin = time.monotonic() + ARRIVAL_SECONDS

    async def attend(number: int, arrival: float, phase: float) -> int:
        await asyncio.sleep(arrival)
        start, (page, query) = time.monotonic(), addresses[number % len(addresses)]
        visitor = await Visitor.connect(servers[number % len(servers)].url, page, query, number)
        await visitor.run()
        openings.append(time.monotonic() - start)
        for due in np.arange(begin + phase, begin + seconds, SECONDS_BETWEEN_CHANGES):
            await asyncio.sleep(due - time.monotonic())
            if time.monotonic() > begin + seconds:
                break
            changes.append(await visitor.change())
        await visitor.socket.close()
        return visitor.errors

    async def weigh() -> None:
        await asyncio.sleep(ARRIVAL_SECONDS)
        while time.monotonic() < begin + seconds - SECONDS_BETWEEN_CHANGES:
            memory.append(
                sum(psutil.Process(s.process.pid).memory_info().rss for s in servers) / 1e6
            )
            await asyncio.sleep(1)

    visits = [
        attend(
            number, random.uniform(0, ARRIVAL_SECONDS), random.uniform(0, SECONDS_BETWEEN_CHANGES)
        )
        for number in range(size)
    ]
    _, *results = await asyncio.gather(weigh(), *visits, return_exceptions=True)
    errors = sum(result if isinstance(result, int) else 1 for result in results)
    opening, changing = (
        float(np.percentile(times or [np.inf], 95)) for times in (openings, changes)
    )
    return ClassResult(
        opening, changing, errors, (max(memory), memory[len(memory) // 5], memory[-1])
    )
