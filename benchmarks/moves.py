"""`python -m benchmarks.moves`: the CPU that every slider and menu costs, with no server.

Each lesson is run as a function, and its scenes are packed as they would be for a browser. A
player costs the server nothing, since its frames come with the page.
"""

import argparse
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from scipy import stats
from threadpoolctl import threadpool_limits

import bayesviz as bv
from bayesviz import lesson
from bayesviz.charts.picture import LAST
from bayesviz.examples import EXAMPLES
from bayesviz.lesson.blocks import flattened
from bayesviz.lesson.catalogue import LESSONS, Page
from bayesviz.lesson.controls import Control, ScenarioSlider
from bayesviz.lesson.data_sliders import constant_sliders, data_sliders
from bayesviz.lesson.packets import frames_packet, packet
from bayesviz.lesson.prior_sliders import PriorPart
from bayesviz.lesson.section import DrawnView, Section, run
from bayesviz.lesson.sweep import Sweep
from bayesviz.scenario import Scenario
from bayesviz.stats.models import WrittenModel
from benchmarks.load import with_kind_of_prior, with_observations
from benchmarks.visitor import STOPS_IN_A_DRAG

# The seconds after which the benchmark gives up on one action.
PATIENCE = 6
# A model with many parameters has dozens of sliders that cost alike.
MOST_SLIDERS_OF_A_KIND = 2


def many_groups(trials: int) -> Scenario:
    successes = np.random.RandomState(0).binomial(trials, 0.4, 100).tolist()
    summaries = [{"successes": count, "trials": trials} for count in successes]
    data = {"source": "summary", "groups": [f"G{i}" for i in range(100)], "summaries": summaries}
    return Scenario.from_example("batting").with_data(data)


def truncated_mixtures(example: str) -> Scenario:
    """Four priors, each a mixture of two truncated ones."""
    scenario = with_kind_of_prior(example, "truncated")
    above = scenario.prior.spec
    below = above | {"low": -np.inf, "high": above["low"]}
    mixtures = (
        {"kind": "mixture", "parts": [above, below], "weights": [1, 1 + i]} for i in range(4)
    )
    return scenario.with_priors(
        [{"name": f"Prior {i}", "look": i, "prior": spec} for i, spec in enumerate(mixtures)]
    )


def written(formula: str, rows: int) -> Scenario:
    model, random = WrittenModel(formula), np.random.RandomState(0)
    x = random.normal(size=rows).round(3)
    columns = {"y": (1 + x + random.normal(size=rows)).round(3), "x": x}
    used = {name: columns[name] for name in model.data_columns}
    return Scenario.for_own_data(model, {"source": "typed", **model.data_spec_of(used)})


ONE_UNKNOWN = "y ~ Cauchy(m, 1)\nm ~ Normal(0, 10)"
TWO_UNKNOWNS = "y ~ StudentT(4, a + b * x, 1)\na ~ Normal(0, 10)\nb ~ Normal(0, 10)"
KINDS = ("quantiles", "reference", "point", "truncated", "mixture", "points", "drawn")
CASES: dict[str, Callable[[], Scenario]] = {
    **{name: partial(Scenario.from_example, name) for name in EXAMPLES},
    **{f"coin-{kind}": partial(with_kind_of_prior, "chapter", kind) for kind in KINDS},
    "newcomb-truncated": partial(with_kind_of_prior, "newcomb", "truncated"),
    "newcomb-mixture": partial(with_kind_of_prior, "newcomb", "mixture"),
    "100000-flips": partial(with_observations, "chapter", 100_000),
    "100000-pairs": partial(with_observations, "faithful", 100_000),
    "100-groups": partial(many_groups, 50),
    "100-single-flips": partial(many_groups, 1),
    "12-categories": lambda: Scenario.for_model(bv.Multinomial(12)),
    "newcomb-4-mixtures": partial(truncated_mixtures, "newcomb"),
    "faithful-4-mixtures": partial(truncated_mixtures, "faithful"),
    "written-1-unknown": partial(written, ONE_UNKNOWN, 20),
    "written-2-unknowns": partial(written, TWO_UNKNOWNS, 20),
    "written-2000-rows": partial(written, TWO_UNKNOWNS, 2000),
}


@dataclass(frozen=True)
class Cost:
    where: str
    # "action" is one answer of the server. "drag" is a slider's frames and its release.
    kind: str
    what: str
    seconds: float


def _give_up(*_: object) -> None:
    raise TimeoutError


def cpu(work: Callable[[], Any]) -> tuple[float, Any]:
    """The seconds that it takes, and its result, or None if it was given up."""
    signal.signal(signal.SIGALRM, _give_up)
    signal.setitimer(signal.ITIMER_REAL, PATIENCE)
    start, result = time.process_time(), None
    with suppress(TimeoutError):
        result = work()
    signal.setitimer(signal.ITIMER_REAL, 0)
    return time.process_time() - start, result


def baseline() -> str:
    """What a plain page does for one change: three curves from SciPy, as an Altair chart."""
    x = np.linspace(0, 1, 200)
    curves = {str(a): stats.beta(a, 7).pdf(x) for a in (2, 15, 16)}
    table = pd.DataFrame({"x": x, **curves}).melt("x")
    return alt.Chart(table).mark_line().encode(x="x", y="value", color="variable").to_json()


@dataclass(frozen=True)
class Place:
    """A page's main part or one fold, with some of its controls set."""

    page: Page
    scenario: Scenario
    fold: str
    chosen: dict[str, Any]

    def run(self, scenario: Scenario | None = None, **changes: Any) -> Section:
        """As on a projector, where a fold is worked out without the rest of its page."""
        assert self.page.lesson
        chosen = self.chosen | changes | {"presented": self.fold}
        controls = lesson.Controls(chosen, presenting=bool(self.fold))
        section = run(self.page.lesson, scenario or self.scenario, controls, lesson.Axes())
        for drawn in section.drawn.values():
            packet(drawn.shown)
        return section


def controls_of(section: Section) -> list[Control[Any]]:
    rows = (block for block in flattened(section.blocks) if isinstance(block, lesson.Row))
    return [one for row in rows for one in row.members if isinstance(one, Control)]


def other_values(control: Control[Any], value: Any) -> list[Any]:
    match control:
        case lesson.Switch():
            return [not value]
        case lesson.Choice():
            return [option for option in control.options if option != value]
        case lesson.Pick():
            return [option for option in control.options if option != value][-1:]
    return []


def sidebar_sliders(place: Place) -> list[ScenarioSlider]:
    if not place.page.uses_scenario:
        return []
    scenario = place.scenario
    prior = PriorPart.selected(scenario, place.page.id).sliders()
    kinds = prior, data_sliders(scenario), constant_sliders(scenario)
    return [slider for kind in kinds for slider in kind[:MOST_SLIDERS_OF_A_KIND]]


def frames_cost(sweep: Sweep, drawn: DrawnView) -> tuple[float, float]:
    """The batch, and then the other stops, which are estimated from two of them."""

    def together() -> list[int]:
        stops, scene = sweep.together(drawn)
        frames_packet("", drawn.scene, stops, scene)
        return stops

    def single(stop: int) -> None:
        frames_packet("", drawn.scene, [stop], sweep.single(drawn, stop, LAST))

    seconds, done = cpu(together)
    left = [stop for stop in range(len(sweep.values)) if stop not in (done or ())]
    sample = left[len(left) // 3 :: len(left) // 3 + 1]
    each = [cpu(partial(single, stop))[0] for stop in sample]
    return seconds, min(len(left), STOPS_IN_A_DRAG) * float(np.mean(each or 0))


def drag_costs(place: Place, section: Section, slider: lesson.Slider) -> list[float]:
    """Its batch, its other frames, and a release at the last stop that is allowed."""
    sweep = Sweep.of(place.scenario, slider, slider.stops)
    each = [frames_cost(sweep, one) for one in section.drawn.values() if one.view.live]
    frames = np.sum([(0, 0), *each], axis=0)
    last = next((i for i in reversed(range(len(sweep.values))) if sweep.scenario(i)), 0)
    changes = {slider.key: sweep.values[last]} if sweep.own else {}
    return [*frames, cpu(partial(place.run, sweep.scenario(last), **changes))[0]]


def costs_at(place: Place, name: str, drags: bool) -> Iterator[Cost]:
    """Opening it, and moving each control. Each of a page's tabs is a place of its own."""
    where = " ".join(filter(None, [name, place.page.id, place.fold, *place.chosen.values()]))
    seconds, section = cpu(place.run)
    yield Cost(where, "action", "opening", seconds)
    if section is None:
        return
    own = controls_of(section)
    for control in own:
        for value in other_values(control, section.controls.values[control.key]):
            if not isinstance(control, lesson.Tabs):
                seconds, _ = cpu(partial(place.run, **{control.key: value}))
                yield Cost(where, "action", f"{control.key} = {value}", seconds)
            elif not place.chosen:
                tab = Place(place.page, place.scenario, place.fold, {control.key: value})
                yield from costs_at(tab, name, drags)
    sliders = [one for one in own if isinstance(one, lesson.Slider)]
    for slider in sliders + sidebar_sliders(place) if drags else []:
        batch, singles, release = drag_costs(place, section, slider)
        yield Cost(where, "action", f"grabbing {slider.key}", batch)
        yield Cost(where, "action", f"releasing {slider.key}", release)
        yield Cost(where, "drag", slider.key, batch + singles + release)
    for fold in () if place.fold else section.folds:
        yield from costs_at(Place(place.page, place.scenario, fold, place.chosen), name, drags)


def main() -> None:
    # As on the server.
    threadpool_limits(1)
    pages = [name for name, page in LESSONS.items() if page.lesson]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--pages", nargs="+", choices=pages, default=pages)
    parser.add_argument("--no-drags", action="store_true", help="only open pages and use menus")
    parser.add_argument("--over", type=float, default=300, help="the least ms to print")
    options = parser.parse_args()
    # A design is built once a process, which is no part of a move.
    baseline()
    for page in options.pages:
        list(costs_at(Place(LESSONS[page], CASES["chapter"](), "", {}), "", drags=False))
    print(f"The baseline takes {1000 * min(cpu(baseline)[0] for _ in range(5)):.0f} ms.\n")
    print("| Where | Kind | What | ms |\n|---|---|---|---|")
    seen: dict[str, list[float]] = {"action": [], "drag": []}
    for place, name in enumerate(options.cases):
        for page in (LESSONS[page] for page in options.pages):
            if place and not page.uses_scenario:
                continue
            for cost in costs_at(Place(page, CASES[name](), "", {}), name, not options.no_drags):
                seen[cost.kind].append(ms := 1000 * cost.seconds)
                if ms >= options.over:
                    print(f"| {cost.where} | {cost.kind} | {cost.what} | {ms:.0f} |", flush=True)
    for kind, times in seen.items():
        median, most, worst = np.percentile(times or [0], [50, 95, 100])
        print(f"\n{len(times)} {kind}s: median {median:.0f} ms, 95% {most:.0f}, worst {worst:.0f}")


if __name__ == "__main__":
    main()
