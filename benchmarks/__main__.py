"""`python -m benchmarks`: the product and the plain page, measured in one run on loopback."""

import argparse
import asyncio
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import product
from random import Random
from urllib.parse import urlencode

import numpy as np

from bayesviz.examples import EXAMPLES
from bayesviz.scenario import Scenario, links
from bayesviz.ui.menu import LESSONS
from benchmarks import frames, load, serving
from benchmarks.load import Case
from benchmarks.serving import Server

PLAIN = serving.ROOT / "benchmarks" / "plain" / "plain_page.py"
CORE_PAGES = ("update", "sensitivity", "sequential", "predictive", "evidence")
# Each page that has an animation, and the controls that bring it into view.
ANIMATED: dict[str, dict[str, object]] = {
    "sequential": {"shuffles": True},
    "evidence": {"fold:accumulation": True},
    "events": {"fold:grid": True},
    "exchangeability": {"fold:pooling": True},
    "families": {"fold:compounding": True},
    "gibbs": {"fold:sweeps": True},
}
# A kind of prior, an example to try it on, and a slider to drag.
OTHER_PRIORS = (
    ("truncated", "chapter", "α"),
    ("truncated", "penguins", "κ"),
    ("mixture", "chapter", "α"),
    ("mixture", "newcomb", "μ is exactly"),
    ("points", "chapter", "y, successes"),
    ("drawn", "chapter", "y, successes"),
)
Row = tuple[str, str, str]


def path(page: str) -> str:
    return "" if page == "update" else page


def spread(values: Iterable[float], digits: int = 0) -> str:
    low, *_, high = sorted([*values] * 2)
    return f"{low:.{digits}f} to {high:.{digits}f}"


def measure(*cases: Case) -> list[float]:
    return asyncio.run(load.cpu_per_change(*cases))


def dragging(_: argparse.Namespace) -> Iterator[Row]:
    with (
        serving.streamlit() as app,
        serving.streamlit(PLAIN) as plain,
        serving.chromium() as browser,
    ):
        baseline = f"{frames.drag_rate(browser, plain.url, 'alpha'):.0f}"
        sliders = [
            ("chapter", "α"),
            ("chapter", "y, successes"),
            ("coal", "a, shape"),
            ("penguins", "κ"),
        ]
        for page in CORE_PAGES:
            rates = [
                frames.drag_rate(browser, f"{app.url}{path(page)}?example={example}", label)
                for example, label in sliders
            ]
            yield f"Redraws a second under a drag: {page}", spread(rates), baseline
        with serving.delayed(app, 0.15) as slow:
            yield (
                "The same on update, with 150 ms of delay",
                f"{frames.drag_rate(browser, slow, 'α'):.1f}",
                "",
            )


def playback(_: argparse.Namespace) -> Iterator[Row]:
    with serving.streamlit() as app, serving.chromium() as browser:
        for page, controls in ANIMATED.items():
            rates = []
            for example in EXAMPLES if page != "events" else ["chapter"]:
                query = links.to_query(links.Saved(Scenario.from_example(example), page, controls))
                rates += frames.player_rates(browser, f"{app.url}{page}?{urlencode(query)}")
            for how, own in zip(("played", "scrubbed"), np.transpose(rates), strict=True):
                yield f"Frames a second when {how}, every example: {page}", spread(own), ""


def opening(_: argparse.Namespace) -> Iterator[Row]:
    with serving.streamlit() as app, serving.streamlit(PLAIN) as plain:
        measure(Case(app), Case(plain, changes_a_round=1))
        with serving.chromium() as browser:
            ours = frames.opening_times(browser, [app.url + path(page) for page in CORE_PAGES * 2])
            theirs = frames.opening_times(browser, [plain.url] * len(ours))
    what = "Seconds for a browser to open a page and draw its chart"
    yield f"{what}: first visit", f"{ours[0]:.1f}", f"{theirs[0]:.1f}"
    yield f"{what}: later ones", spread(ours[1:], 1), spread(theirs[1:], 1)


def cpu_rows(
    app: Server, plain: Server, name: str, addresses: Iterable[tuple[str, str]]
) -> Iterator[Row]:
    costs = [
        measure(
            Case(app, path(page), query, held=True),
            Case(app, path(page), query),
            Case(plain, changes_a_round=2),
        )
        for page, query in addresses
    ]
    held, released, baseline = np.transpose(costs)
    for how, ours in ("held", held), ("released", released):
        result = f"{spread(ours)}: {spread(baseline / ours, 1)} times less"
        yield f"Server CPU in ms for a {how} value: {name}", result, spread(baseline)


def cpu(_: argparse.Namespace) -> Iterator[Row]:
    queries = [f"example={example}" for example in ("chapter", "coal", "penguins")]
    with serving.streamlit() as app, serving.streamlit(PLAIN) as plain:
        for page in *CORE_PAGES, "exchangeability", "families", "gibbs":
            yield from cpu_rows(app, plain, page, product([page], queries))


def other_priors(_: argparse.Namespace) -> Iterator[Row]:
    with serving.streamlit() as app, serving.streamlit(PLAIN) as plain:
        for kind, example, slider in OTHER_PRIORS:
            name = f"{kind} prior, {example}"
            addresses = [(p, load.with_kind_of_prior(example, p, kind)) for p in CORE_PAGES]
            with serving.chromium() as browser:
                urls = (f"{app.url}{path(page)}?{query}" for page, query in addresses)
                rates = [frames.drag_rate(browser, url, slider) for url in urls]
            yield f"Redraws a second under a drag: {name}", spread(rates), ""
            yield from cpu_rows(app, plain, name, addresses)


def large_data(_: argparse.Namespace) -> Iterator[Row]:
    with serving.streamlit() as app:
        ratios = []
        for example, page in product(("chapter", "newcomb"), CORE_PAGES):
            queries = (load.with_observations(example, page, n) for n in (100, 100_000))
            small, large = measure(*(Case(app, path(page), query) for query in queries))
            ratios.append(large / small)
        yield "A change with 100,000 rows against 100, five pages", f"{spread(ratios, 2)} times", ""


def lecture(options: argparse.Namespace) -> Iterator[Row]:
    addresses = [(path(page), f"example={example}") for example in EXAMPLES for page in LESSONS]
    Random(0).shuffle(addresses)
    with ExitStack() as stack:
        copies = [stack.enter_context(serving.streamlit()) for _ in range(options.copies)]
        measure(*map(Case, copies))
        ours = asyncio.run(load.a_class(copies, addresses, options.visitors, 60 * options.minutes))
    with serving.streamlit(PLAIN) as plain:
        measure(Case(plain, changes_a_round=1))
        theirs = asyncio.run(load.a_class([plain], [("", "")], options.visitors, 30))
    who = f"{options.visitors} visitors"
    yield (
        f"{who} opening within 20 s: 95% answered in",
        f"{ours.opening:.2f} s",
        f"{theirs.opening:.2f} s",
    )
    yield (
        f"{who} changing a value every 5 s: 95% answered in",
        f"{ours.changing:.2f} s",
        f"{theirs.changing:.2f} s",
    )
    yield "Errors", str(ours.errors), str(theirs.errors)
    memory = "{:.0f} at the peak; {:.0f} early, {:.0f} at the end".format(*ours.memory)
    yield f"Memory in MB over {options.minutes:g} minutes", memory, f"{theirs.memory[0]:.0f}"


def main() -> None:
    in_order = dragging, playback, cpu, other_priors, large_data, opening, lecture
    parts = {part.__name__: part for part in in_order}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--visitors", type=int, default=100)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--copies", type=int, default=1, help="servers that share the visitors")
    options = parser.parse_args()
    print("| What | bayesviz | Plain page |\n|---|---|---|")
    for name in options.only:
        for row in parts[name](options):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
