"""Successes in trials."""

from typing import Any

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core.kind import Kind
from bayesviz.stats.core.quantity import SIZE, Quantity
from bayesviz.stats.core.summary import RowError, Summary, column, sized
from bayesviz.stats.data.dealing import deal_labels
from bayesviz.stats.distributions import Count
from bayesviz.stats.numerics import Array, log_choose
from bayesviz.text.numbers import exact


class Successes(Kind):
    """A row is y successes in n `trials`."""

    name = "successes"
    picture = "coins"
    units = size_keyword = "trials"
    discrete = True

    def _read(self, data: Any, sizes: Any) -> Summary:
        successes = column(data, SIZE, "the number of successes")
        trials = sized(successes, sizes, SIZE, "the number of trials", "trials")
        for row in np.flatnonzero(successes > trials)[:1]:
            problem = f"more successes ({successes[row]:.0f}) than trials ({trials[row]:.0f})"
            raise RowError(row, f"there are {problem}")
        return Summary.of(successes[:, None], weight=trials, log_h=log_choose(trials, successes))

    @staticmethod
    def log_chance(data: Summary, total: Count) -> Array:
        """The log probability of the rows: of their total, and of its split among them."""
        return total.log_mass(data.sum) + (data.log_h - log_choose(data.weight, data.sum))

    def summary_fields(self, centre: Array, spread: Array) -> tuple[Quantity, ...]:
        return (
            Quantity("successes", "y", "successes", SIZE, (0, 200), at_most="trials"),
            Quantity("trials", "n", "trials", SIZE, (0, 200)),
        )

    def from_summary(self, values: dict[str, Any]) -> Summary:
        return self.read(values["successes"], trials=values["trials"]).pooled()

    def to_summary(self, data: Summary, centre: Array, spread: Array) -> dict[str, Any]:
        return {"successes": data.sum, "trials": data.weight}

    def deal(self, data: Summary, sizes: Array, rng: RandomState) -> Summary:
        hands = deal_labels(np.array([data.sum, data.weight - data.sum]), sizes, rng)
        return Summary.of(hands[:, :1], weight=sizes, count=sizes)

    @property
    def choices(self) -> dict[str, int]:
        return {"success": 1, "failure": 0}

    def describe_row(self, total: Array, weight: float) -> str:
        if weight == 1:
            return "success" if total[0] else "failure"
        return f"{exact(total[0])} in {exact(weight)}"
