"""Posterior predictive checks: would the fitted model have produced data like these?"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import RandomState

from bayesviz.analysis import NoAnswerError
from bayesviz.stats.beliefs import Belief
from bayesviz.stats.core.rows import require_uncensored
from bayesviz.stats.dataset import Dataset
from bayesviz.stats.formula import FormulaError, WrittenStatistic
from bayesviz.stats.numerics import Array, quiet

MOST_REPLICATES = 1000
FEWEST_REPLICATES = 40
MOST_NUMBERS = 1_000_000
# Data this far out in either tail of the replicates are surprising, or at least unusual.
SURPRISING, UNUSUAL = 0.025, 0.1
Fit = Literal["surprising", "unusual", "ordinary", "unknown"]


def _lag_correlation(y: Array) -> Array:
    centred = y - y.mean(axis=-1, keepdims=True)
    return (centred[..., 1:] * centred[..., :-1]).sum(axis=-1) / (centred**2).sum(axis=-1)


STATISTICS: dict[str, Callable[[Array], Array]] = {
    "total": lambda y: y.sum(axis=-1),
    "minimum": lambda y: y.min(axis=-1),
    "maximum": lambda y: y.max(axis=-1),
    "standard deviation": lambda y: y.std(axis=-1, ddof=1),
    "variance over mean": lambda y: y.var(axis=-1, ddof=1) / y.mean(axis=-1),
    "share of zeros": lambda y: (y == 0).mean(axis=-1),
    "correlation of neighbours": _lag_correlation,
}


def statistics_for(data: Dataset) -> list[str]:
    """The statistics that mean something for these data, the most telling first."""
    rows = data.given
    if rows is None or len(rows) < 3:
        return ["total"]
    names = ["minimum", "maximum", "standard deviation"]
    if data.model.kind.discrete:
        single = data.model.kind.choices and rows.total.max() <= 1
        names = [] if single else ["variance over mean", "share of zeros", "maximum"]
    return [*names, *(["correlation of neighbours"] if not data.order_note else []), "total"]


@dataclass(frozen=True)
class Check:
    observed: float
    replicated: Array

    @property
    def tail(self) -> tuple[int, str]:
        """How many replicates are at least as far out as the data, and on which side."""
        tie = np.isclose(self.replicated, self.observed, rtol=1e-12, atol=0)
        below, above = (
            np.count_nonzero(side | tie)
            for side in (self.replicated < self.observed, self.replicated > self.observed)
        )
        return (int(below), "low") if below < above else (int(above), "high")

    @property
    def fit(self) -> Fit:
        """How far out the data lie among the replicates, if there are enough to tell."""
        count, total = self.tail[0], len(self.replicated)
        if total < FEWEST_REPLICATES:
            return "unknown"
        if count > UNUSUAL * total:
            return "ordinary"
        return "surprising" if count < SURPRISING * total else "unusual"


@dataclass(frozen=True)
class Replicates:
    """One coordinate of the real rows, and of data sets drawn from the posterior predictive."""

    real: Array
    drawn: Array
    # The size that every row has, or 0 if they differ.
    size: float

    @quiet
    def check(self, statistic: str) -> Check:
        """By one of the `STATISTICS`, or by a formula in y such as mean(y) / sd(y)."""
        if statistic in STATISTICS:
            observed, replicated = map(STATISTICS[statistic], (self.real, self.drawn))
        else:
            try:
                written = WrittenStatistic(statistic)
                observed, replicated = written({"y": self.real}), written({"y": self.drawn})
            except FormulaError as mistake:
                raise NoAnswerError(str(mistake)) from None
        if not np.isfinite(observed) or not np.isfinite(replicated).any():
            raise NoAnswerError(f"The statistic “{statistic}” is undefined for these data.")
        return Check(float(observed), replicated[np.isfinite(replicated)])


@quiet
def replicate(posterior: Belief, data: Dataset, coordinate: int, seed: int = 0) -> Replicates:
    """Where only a summary is known, the whole data set is one row."""
    if data.empty:
        raise NoAnswerError("There are no data to check the model against.")
    require_uncensored(data.summary)
    rows, rng = data.summary[None] if data.stored is None else data.rows, RandomState(seed)
    count = int(np.clip(MOST_NUMBERS // rows.total.size, FEWEST_REPLICATES, MOST_REPLICATES))
    model, points = data.model.given(rows), posterior.sample(count, rng)
    drawn = [
        model.generate(batch[:, None], rows.weight[None], rng)[..., coordinate].copy()
        for batch in np.array_split(points, FEWEST_REPLICATES)
    ]
    size = 0.0 if np.ptp(rows.weight) else float(rows.weight[0])
    return Replicates(rows.total[:, coordinate], np.concatenate(drawn), size)
