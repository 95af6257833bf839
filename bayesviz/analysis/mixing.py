"""Both samplers run from one random start, and how well each of them mixes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.random import RandomState

from bayesviz.analysis.cost import is_closed_form
from bayesviz.analysis.diagnostics import effective_size, r_hat
from bayesviz.analysis.gibbs import FiniteMixture, Members
from bayesviz.stats.numerics import Array, Indices

FEWEST_SWEEPS, MOST_SWEEPS = 20, 500
# In weighings of one coordinate of a point against one cluster. A sweep's overhead is about 200.
MOST_WORK = 110_000
# The share of a run that is dropped before measuring.
WARM_UP = 0.25
# Runs this short often pass the usual limit for R-hat by chance, so they get a looser one.
SHORT_RUN_R_HAT = 1.2


@dataclass(frozen=True, eq=False)
class Chain:
    name: str
    # The start, then one grouping a sweep.
    groupings: Indices
    log_joints: Array

    @property
    def sweeps(self) -> int:
        return len(self.groupings) - 1

    @property
    def kept(self) -> Array:
        return self.log_joints[1 + int(WARM_UP * self.sweeps) :]

    @property
    def still(self) -> bool:
        """Whether the measured quantity never changed, beyond rounding."""
        return bool(np.ptp(self.kept) <= 1e-12 * max(abs(self.kept).max(), 1000))

    @cached_property
    def effective_size(self) -> float:
        return float(effective_size(self.kept[None]))

    def moved(self, sweep: int | Indices) -> Members:
        """Which points changed cluster in this sweep, or in each of these."""
        return self.groupings[sweep] != self.groupings[np.maximum(sweep - 1, 0)]

    def sizes(self, sweep: int, clusters: int) -> Indices:
        return np.bincount(self.groupings[sweep], minlength=clusters)


Race = tuple[Chain, Chain]


def most_sweeps(mixture: FiniteMixture) -> int:
    """How long a race may be, so that it takes about a second at most."""
    points, coordinates = mixture.rows.total.shape
    work = 200 + points * mixture.clusters * min(coordinates, 2)
    if not is_closed_form(mixture.prior):
        work *= 4
    return int(np.clip(round(MOST_WORK / work, -1), FEWEST_SWEEPS, MOST_SWEEPS))


def race(mixture: FiniteMixture, sweeps: int, seed: int) -> Race:
    """The collapsed chain and the uncollapsed one, from the same random start."""
    start = RandomState(seed).randint(mixture.clusters, size=len(mixture.rows))

    def run(name: str, sampler: Iterator[Indices]) -> Chain:
        groupings: Any = np.array([start, *islice(sampler, sweeps)], dtype=np.int8)
        return Chain(name, groupings, mixture.log_joint(groupings))

    return (
        run("Collapsed", mixture.collapsed(start, RandomState([seed, 1]))),
        run("Uncollapsed", mixture.uncollapsed(start, RandomState([seed, 2]))),
    )


def disagree(first: Chain, second: Chain) -> bool:
    """Whether R-hat says that one chain at least hasn't converged."""
    kept = np.array([first.kept, second.kept])
    # Rounding alone can tell apart two chains that never move.
    return bool(np.ptp(kept) > 1e-3 and r_hat(kept) > SHORT_RUN_R_HAT)


def arrivals(chains: Race) -> list[int]:
    """The sweep at which each chain first reaches the lower of the two medians."""
    level = min(np.median(run.kept) for run in chains)
    return [int(np.argmax(run.log_joints >= level)) for run in chains]
