"""`python -m benchmarks`: the dashboard's speed, measured on loopback."""

import argparse
import asyncio
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import product

import numpy as np

from bayesviz.scenario import Scenario
from benchmarks import frames, load, serving
from benchmarks.load import path
from benchmarks.serving import Server

PLAIN = serving.ROOT / "benchmarks" / "plain" / "plain_page.py"
CORE_PAGES = ("update", "sensitivity", "sequential", "predictive", "evidence")
# An example, and how the label of a slider to drag begins.
SLIDERS = (("chapter", "α"), ("chapter", "y, "), ("newcomb", "κ"))
OTHER_PAGES = (
    ("groups", "beta-blocker", "α"),
    ("groups", "batting", "α"),
    ("exchangeability", "chapter", "α"),
    ("families", "chapter", "α"),
    ("gibbs", "faithful", "κ"),
)
# A page, an example, and how a slider's key begins.
SLOWER_DRAGS = (
    ("exchangeability", "chapter", "prior:"),
    ("exchangeability", "coal", "prior:"),
    ("gibbs", "faithful", "prior:"),
    ("update", "michelson", "constant:"),
)
# A kind of prior for the coin, and a slider to drag.
OTHER_PRIORS = (("truncated", "α"), ("mixture", "α"), ("points", "y, "), ("drawn", "y, "))
# Each page that has a player, its example, and the controls that bring every player into view.
ANIMATED: tuple[tuple[str, str, dict[str, object]], ...] = (
    ("sequential", "chapter", {"shuffles": True}),
    ("sequential", "coal", {"shuffles": True}),
    ("evidence", "coal", {"fold:accumulation": True}),
    ("events", "chapter", {"fold:grid": True}),
    ("groups", "beta-blocker", {"fold:simulation": True}),
    ("families", "coal", {"fold:compounding": True}),
    ("gibbs", "faithful", {"fold:sweeps": True}),
)
Row = tuple[str, str]


def address(url: str, page: str, scenario: Scenario | str, **controls: object) -> str:
    scenario = Scenario.from_example(scenario) if isinstance(scenario, str) else scenario
    return f"{url}{path(page)}?{load.query(scenario, page, **controls)}"


def spread(values: Iterable[float], digits: int = 0) -> str:
    ends = [f"{value:.{digits}f}" for value in sorted(values)]
    return " to ".join(dict.fromkeys([ends[0], ends[-1]]))


def drag_row(what: str, drags: Iterable[frames.Drag]) -> Row:
    rates, costs = np.transpose(list(drags))
    return f"Redraws a second: {what}", f"{spread(rates)}, at {spread(costs, 1)} ms a frame"


def dragging(_: argparse.Namespace) -> Iterator[Row]:
    with serving.streamlit() as app, serving.chromium() as browser:
        for page in CORE_PAGES:
            cases = ((address(app.url, page, example), label) for example, label in SLIDERS)
            yield drag_row(page, (frames.drag(browser, *case) for case in cases))


def delay(_: argparse.Namespace) -> Iterator[Row]:
    with (
        serving.streamlit() as app,
        serving.chromium() as browser,
        serving.delayed(app, 0.15) as url,
    ):
        for page in CORE_PAGES:
            drag = frames.drag(browser, address(url, page, "chapter"), "α")
            yield drag_row(f"{page}, with 150 ms of delay", [drag])


def other_pages(_: argparse.Namespace) -> Iterator[Row]:
    with serving.streamlit() as app, serving.chromium() as browser:
        for page, example, label in OTHER_PAGES:
            yield drag_row(page, [frames.drag(browser, address(app.url, page, example), label)])


def other_priors(_: argparse.Namespace) -> Iterator[Row]:
    with serving.streamlit() as app, serving.chromium() as browser:
        for kind, label in OTHER_PRIORS:
            urls = (
                address(app.url, page, load.with_kind_of_prior("chapter", kind))
                for page in CORE_PAGES
            )
            yield drag_row(
                f"{kind} prior, core pages", (frames.drag(browser, url, label) for url in urls)
            )


def playback(_: argparse.Namespace) -> Iterator[Row]:
    with serving.streamlit() as app, serving.chromium() as browser:
        for page, example, controls in ANIMATED:
            rates = frames.player_rates(browser, address(app.url, page, example, **controls))
            played, scrubbed = map(spread, np.transpose(rates))
            yield f"Frames a second: {page}, {example}", f"{played} played, {scrubbed} scrubbed"


def spent(
    app: Server, page: str, scenario: Scenario, slider: str = "prior:", held: bool = True
) -> float:
    return asyncio.run(load.cpu_per_drag(app, page, scenario, slider, held))


def cpu(_: argparse.Namespace) -> Iterator[Row]:
    cases = (
        ("chapter", "prior:"),
        ("chapter", "summary:"),
        ("coal", "prior:"),
        ("newcomb", "prior:"),
    )
    with serving.streamlit() as app:
        for page in CORE_PAGES:
            costs = [spent(app, page, Scenario.from_example(name), key) for name, key in cases]
            release = spent(app, page, Scenario.from_example("chapter"), held=False)
            yield (
                f"Server CPU in ms for a drag: {page}",
                f"{spread(costs)}, of which {release:.0f} to release",
            )
        for page, example, key in SLOWER_DRAGS:
            cost = spent(app, page, Scenario.from_example(example), key)
            yield f"Server CPU in ms for a drag: {page}, {example}, {key}", f"{cost:.0f}"
    with serving.streamlit(PLAIN) as plain:
        change = asyncio.run(load.cpu_per_drag(plain, "", None, frames=False))
    yield "The plain page, which draws only the released value", f"{change:.0f}"


def large_data(_: argparse.Namespace) -> Iterator[Row]:
    with serving.streamlit() as app:
        ratios = []
        for example, page in product(("chapter", "newcomb"), CORE_PAGES):
            small, large = (
                spent(app, page, load.with_observations(example, n)) for n in (100, 100_000)
            )
            ratios.append(large / small)
        yield (
            "A drag with 100,000 rows against 100, core pages",
            f"{spread(ratios, 1)} times the CPU",
        )


def opening(_: argparse.Namespace) -> Iterator[Row]:
    with serving.streamlit() as app, serving.chromium() as browser:
        urls = [app.url + path(page) for page in CORE_PAGES]
        # The server has had other visitors.
        frames.opening_times(browser, urls)
        first, *later = frames.opening_times(browser, urls)
    yield "Seconds to a drawn chart: first visit", f"{first:.1f}"
    yield "The same on later visits", spread(later, 1)
    with serving.streamlit(PLAIN) as plain, serving.chromium() as browser:
        frames.opening_times(browser, [plain.url])
        first, *later = frames.opening_times(browser, [plain.url] * len(urls))
    yield "The plain page: first visit, and later ones", f"{first:.1f}, and {spread(later, 1)}"


def lecture(options: argparse.Namespace) -> Iterator[Row]:
    with ExitStack() as stack:
        copies = [stack.enter_context(serving.streamlit()) for _ in range(options.copies)]
        for copy in copies:
            spent(copy, "update", Scenario.from_example("placenta"))
        link = "", "example=chapter"
        visits = load.a_class(copies, link, options.visitors, options.rounds, options.roam)
        result = asyncio.run(visits)
    for what in "opening", "frames", "release":
        yield (
            f"{options.visitors} visitors, 95% wait at most: {what}",
            f"{getattr(result, what):.2f} s",
        )
    yield "Errors", str(result.errors)
    yield "Memory at the peak", f"{result.peak_megabytes:.0f} MB"


def main() -> None:
    in_order = (
        dragging,
        delay,
        other_pages,
        other_priors,
        playback,
        cpu,
        large_data,
        opening,
        lecture,
    )
    parts = {part.__name__: part for part in in_order}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--visitors", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3, help="drags by each visitor")
    parser.add_argument("--roam", action="store_true", help="they drag any slider, not just one")
    parser.add_argument("--copies", type=int, default=1, help="servers that share the visitors")
    options = parser.parse_args()
    print("| What | Result |\n|---|---|")
    for name in options.only:
        for row in parts[name](options):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
