"""CPU time of numerical posteriors, beside PyMC's on the same models where it is installed.

Run it with `python -m benchmarks.posteriors`. Each figure is the least of a few runs.
"""

import importlib.util
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy import special
from threadpoolctl import threadpool_limits

import bayesviz as bv
from bayesviz.stats.beliefs import Belief

RUNS, STOPS = 3, 90
LOGISTIC = "y ~ Binomial(1, logistic(a + b * x))\na ~ Normal({}, 2)\nb ~ Normal(0, 5)"
ROBUST = "y ~ StudentT(4, a + b * x, s)\na ~ Normal(0, 10)\nb ~ Normal(0, 5)\ns ~ HalfNormal(5)"
CAUCHY = "y ~ Cauchy(a, 1)\na ~ Normal({}, 5)"


@dataclass(frozen=True)
class Case:
    name: str
    work: Callable[[], object]
    # The same model in PyMC, given that module.
    rival: Callable[[Any], object] | None = None


def rows(size: int, binary: bool) -> dict[str, Any]:
    rng = RandomState(0)
    x = rng.normal(size=size)
    if binary:
        return {"x": x, "y": rng.binomial(1, special.expit(0.5 + x))}
    return {"x": x, "y": 0.5 + x + rng.standard_t(4, size)}


def read(distribution: bv.Marginal) -> None:
    """Ask what a page asks: a curve, a mean, an sd and an interval."""
    if distribution.counts:
        distribution.pmf(np.floor(np.linspace(*distribution.bulk(), 11)))
    else:
        distribution.pdf(distribution.outline())
    distribution.mean(), distribution.std(), distribution.interval()


def fit(formula: str, data: Any) -> None:
    read(bv.from_formula(formula).update(data).marginal())


def drag(priors: Sequence[Belief], data: Any, predict: bool = False) -> Callable[[], None]:
    def work() -> None:
        batch = priors[0].joined(priors)
        assert batch is not None
        posterior = batch.update(data)
        for distribution in batch.marginal(), posterior.marginal():
            read(distribution)
        if predict:
            read(posterior.predictive(10))

    return work


def logistic_in(pm: Any, data: dict[str, Any]) -> None:
    with pm.Model():
        line = pm.Normal("a", 0, 2) + pm.Normal("b", 0, 5) * data["x"]
        pm.Bernoulli("y", logit_p=line, observed=data["y"])
        pm.sample(chains=2, cores=1, progressbar=False, random_seed=0)


def robust_in(pm: Any, data: dict[str, Any]) -> None:
    with pm.Model():
        line = pm.Normal("a", 0, 10) + pm.Normal("b", 0, 5) * data["x"]
        pm.StudentT("y", nu=4, mu=line, sigma=pm.HalfNormal("s", 5), observed=data["y"])
        pm.sample(chains=2, cores=1, progressbar=False, random_seed=0)


def cases() -> list[Case]:
    few, many, noisy = rows(100, True), rows(10_000, True), rows(100, False)
    logistic, coin, flips = LOGISTIC.format(0), bv.Binomial(), [1] * 14 + [0] * 6
    centres, shapes = np.linspace(-6, 6, STOPS), np.geomspace(0.1, 1000, STOPS)

    def written(formula: str) -> list[Belief]:
        model: Any = bv.from_formula(formula.format(0)).model
        priors = formula.partition("\n")[2]
        return [model.prior(priors.format(centre)) for centre in centres.round(3)]

    truncated = [coin.prior(alpha=a, beta=2).truncate(0.3, 0.9) for a in shapes]
    mixed = [bv.mix([coin.points([0.5]), coin.prior(alpha=a, beta=2)]) for a in shapes]
    heights = 1 + np.sin(np.arange(21))
    drawn = [coin.free_form(np.linspace(0, x, 21), heights) for x in np.linspace(0.1, 1, STOPS)]
    groups = coin.rows(np.arange(100) % 3 == 0)
    return [
        Case("Two unknowns, 100 rows", lambda: fit(logistic, few), lambda pm: logistic_in(pm, few)),
        Case(
            "Three unknowns, 100 rows", lambda: fit(ROBUST, noisy), lambda pm: robust_in(pm, noisy)
        ),
        Case(
            "Two unknowns, 10,000 rows",
            lambda: fit(logistic, many),
            lambda pm: logistic_in(pm, many),
        ),
        Case(f"{STOPS} stops, one unknown", drag(written(CAUCHY), noisy["y"])),
        Case(f"{STOPS} stops, two unknowns", drag(written(LOGISTIC), few)),
        Case(f"{STOPS} stops, truncated, with predictions", drag(truncated, flips, True)),
        Case(f"{STOPS} stops, mixed, with predictions", drag(mixed, flips, True)),
        Case(f"{STOPS} stops, drawn, with predictions", drag(drawn, flips, True)),
        Case("A hierarchy of 100 one-flip groups", lambda: bv.Hierarchy(coin, groups).posteriors()),
    ]


def milliseconds(work: Callable[..., object], *arguments: Any, runs: int = RUNS) -> str:
    times = []
    for _ in range(runs):
        start = time.process_time()
        work(*arguments)
        times.append(time.process_time() - start)
    return f"{1000 * min(times):,.0f}"


def main() -> None:
    # As on the server.
    threadpool_limits(1)
    pymc = importlib.import_module("pymc") if importlib.util.find_spec("pymc") else None
    logging.disable(logging.INFO)
    print("| What | ms of CPU | PyMC, two chains of 1,000 draws |\n|---|---|---|")
    for case in cases():
        rival = ""
        if case.rival:
            # Its second run has its compiled code in a cache.
            rival = milliseconds(case.rival, pymc, runs=2) if pymc else "not installed"
        print(f"| {case.name} | {milliseconds(case.work)} | {rival} |", flush=True)


if __name__ == "__main__":
    main()
