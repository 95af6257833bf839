"""Both samplers run from one random start, and how well each of them mixes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.random import RandomState

from bayesviz.lessons.gibbs import FiniteMixture
from bayesviz.numerics import Floats

MOST_SWEEPS = 500
# A run stops after this many batches of evidences, which take a few seconds in all.
MOST_BATCHES = 6000
# The share of a run that is dropped before measuring.
WARM_UP = 0.25


def autocorrelation(series: Floats) -> Floats:
    """At lags 0, 1, 2 and so on."""
    centred = series - series.mean()
    sums = np.correlate(centred, centred, "full")[len(series) - 1 :]
    return sums / sums[0]


def effective_size(series: Floats) -> float:
    """By the initial monotone sequence of Geyer (1992), and at most the length of the series."""
    rho = autocorrelation(series)
    pairs = rho[: len(rho) // 2 * 2].reshape(-1, 2).sum(axis=1)
    time = 2 * np.minimum.accumulate(np.maximum(pairs, 0)).sum() - 1
    return float(len(series) / max(time, 1))


@dataclass(frozen=True, eq=False)
class Chain:
    name: str
    # The start, then one grouping a sweep.
    groupings: Floats
    log_joints: Floats

    @property
    def sweeps(self) -> int:
        return len(self.groupings) - 1

    @property
    def kept(self) -> Floats:
        return self.log_joints[1 + int(WARM_UP * self.sweeps) :]

    @property
    def still(self) -> bool:
        """Whether the measured quantity never changed, beyond rounding."""
        return bool(np.ptp(self.kept) <= 1e-12 * max(abs(self.kept).max(), 1000))

    @cached_property
    def effective_size(self) -> float:
        return effective_size(self.kept)

    def moved(self, sweep: int) -> Floats:
        """Which points changed cluster in this sweep."""
        return self.groupings[sweep] != self.groupings[max(sweep - 1, 0)]


Race = tuple[Chain, Chain]


def race(
    mixture: FiniteMixture,
    sweeps: int,
    seed: int,
    report: Callable[[float], object] = lambda share: None,
) -> Race:
    """The collapsed chain and the uncollapsed one. `report` hears what share of the run is done."""
    start = RandomState(seed).randint(mixture.clusters, size=len(mixture.rows))
    collapsed = mixture.collapsed(start, RandomState([seed, 1]))
    uncollapsed = mixture.uncollapsed(start, RandomState([seed, 2]))
    pairs, work, done = [(start, start)], 0, 0.0
    while done < 1:
        grouping, batches = next(collapsed)
        pairs.append((grouping, next(uncollapsed)))
        work += batches
        done = max((len(pairs) - 1) / min(sweeps, MOST_SWEEPS), work / MOST_BATCHES)
        if len(pairs) % 5 == 0:
            report(min(done, 1))
    first, second = np.swapaxes(np.array(pairs, dtype=np.int8), 0, 1)
    return (
        Chain("Collapsed", first, mixture.log_joint(first)),
        Chain("Uncollapsed", second, mixture.log_joint(second)),
    )


def disagree(first: Chain, second: Chain) -> bool:
    """Whether the chains sit at different levels, so that one at least hasn't converged."""
    spread = np.sqrt((first.kept.var() + second.kept.var()) / 2)
    return bool(abs(first.kept.mean() - second.kept.mean()) > spread + 1e-3)


def arrivals(chains: Race) -> list[int]:
    """The sweep at which each chain first reaches the lower of the two medians."""
    level = min(np.median(chain.kept) for chain in chains)
    return [int(np.argmax(chain.log_joints >= level)) for chain in chains]


@lru_cache(maxsize=16)
def shared_shelf(example: str) -> dict[str, tuple[object, Race]]:
    """Where all visitors keep the run for a shipped example with its default settings."""
    return {}
