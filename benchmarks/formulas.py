"""CPU time for written models, through the scenario and the lesson's page.

    python -m benchmarks.formulas

If PyMC is installed, it is timed on the first model too.
"""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from time import process_time
from typing import Any

import numpy as np
from scipy import special
from threadpoolctl import threadpool_limits

from bayesviz.lesson import Axes, Controls, packets
from bayesviz.lesson.catalogue import LESSONS
from bayesviz.lesson.prior_sliders import PriorPart
from bayesviz.lesson.section import Section, run
from bayesviz.lesson.sweep import Sweep
from bayesviz.scenario import Scenario
from bayesviz.stats.models import WrittenModel

LOGISTIC = "y ~ Bernoulli(logistic(a + b * x))\na ~ Normal(0, 2)\nb ~ Normal(0, 3)"
LINE = "y ~ Normal(a + b * x, s)\na ~ Normal(0, 2)\nb ~ Normal(0, 3)\ns ~ HalfNormal(3)"
REPEATS = 3


def milliseconds(work: Callable[[], object]) -> float:
    """The least of a few runs, as other programs only ever add to a time."""
    times = []
    for _ in range(REPEATS):
        start = process_time()
        work()
        times.append(1000 * (process_time() - start))
    return min(times)


def table(rows: int, counts: bool) -> dict[str, Any]:
    rng = np.random.RandomState(0)
    x = rng.normal(size=rows)
    y = rng.random_sample(rows) < special.expit(0.3 + x) if counts else x + rng.normal(size=rows)
    return {"y": y.astype(float), "x": x}


def page_of(scenario: Scenario, page: str) -> Section:
    lesson = LESSONS[page].lesson
    assert lesson is not None
    return run(lesson, scenario, Controls(), Axes())


def new_formula(text: str, columns: dict[str, Any]) -> None:
    model = WrittenModel(text)
    data = {"source": "typed", **model.data_spec_of(columns)}
    page_of(Scenario.for_own_data(model, data), "update")


def drag(example: str, page: str, key: str) -> float:
    """Every frame for one slider of the prior, packed for the browser."""
    section = page_of(scenario := Scenario.from_example(example), page)
    slider = next(one for one in PriorPart.selected(scenario, page).sliders() if one.key == key)

    def all_frames() -> None:
        sweep = Sweep.of(scenario, slider, slider.stops)
        for drawn in (one for one in section.drawn.values() if one.view.live):
            stops, scene = sweep.together(drawn)
            packets.frames_packet("", drawn.scene, [slider.stops[i] for i in stops], scene)
            for stop in set(range(len(slider.stops))) - set(stops):
                frame = sweep.single(drawn, stop, 0)
                packets.frames_packet("", drawn.scene, [slider.stops[stop]], frame)

    return milliseconds(all_frames)


def with_pymc(columns: dict[str, Any]) -> None:
    pymc = import_module("pymc")
    with pymc.Model():
        log_odds = pymc.Normal("a", 0, 2) + pymc.Normal("b", 0, 3) * columns["x"]
        pymc.Bernoulli("y", logit_p=log_odds, observed=columns["y"])
        pymc.sample(chains=2, cores=1, progressbar=False)


def main() -> None:
    # As on the server.
    threadpool_limits(1)
    for name, text, rows in (
        ("two unknowns, 100 rows", LOGISTIC, 100),
        ("two unknowns, 10,000 rows", LOGISTIC, 10_000),
        ("three unknowns, 100 rows", LINE, 100),
    ):
        columns = table(rows, text == LOGISTIC)
        taken = milliseconds(lambda: new_formula(text, columns))  # noqa: B023
        print(f"A new formula to Update's page, {name}: {taken:.0f} ms")
    for example, key in (
        ("remission", "prior:0:rate:1:0"),
        ("newcomb-t", "prior:0:mu:1:0"),
        ("bioassay", "prior:0:beta:1:0"),
    ):
        for page in "update", "sensitivity", "predictive", "evidence":
            print(f"A drag on {page}, {example}: {drag(example, page, key):.0f} ms")
    if find_spec("pymc"):
        columns = table(100, True)
        print(f"PyMC, two unknowns, 100 rows: {milliseconds(lambda: with_pymc(columns)):.0f} ms")


if __name__ == "__main__":
    main()
