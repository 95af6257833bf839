"""Single numbers: measurements, or waiting times."""

from typing import Any

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core.kind import Kind
from bayesviz.stats.core.quantity import (
    LARGEST_VALUE,
    NOT_NEGATIVE,
    REAL,
    SIZE,
    SQUARED,
    Domain,
    Quantity,
    around,
    decades,
)
from bayesviz.stats.core.summary import Summary, column
from bayesviz.stats.data.dealing import deal_values
from bayesviz.stats.numerics import Array

# Waits add up to a gamma's rate, so they share its lower limit.
WAIT = Domain(SQUARED.low, LARGEST_VALUE, also=(0,))


class Measurements(Kind):
    """A row is any number. Their summary keeps the mean and the scatter."""

    name = "numbers"

    def _read(self, data: Any, sizes: Any) -> Summary:
        return Summary.of(column(data, REAL, "a value")[:, None], scatter=[[0]])

    def summary_fields(self, centre: Array, spread: Array) -> tuple[Quantity, ...]:
        return (
            Quantity("n", "n", "observations", SIZE, (0, 200)),
            Quantity("mean", "ȳ", "sample mean", REAL, around(centre[0], 3 * spread[0])),
            Quantity("sd", "s", "sample sd", NOT_NEGATIVE, decades(spread[0], 1, 1), log=True),
        )

    def from_summary(self, values: dict[str, Any]) -> Summary:
        n = values["n"]
        scatter = max(n - 1, 0) * values["sd"] ** 2
        return Summary.of([n * values["mean"]], weight=n, count=n, scatter=[[scatter]])

    def to_summary(self, data: Summary, centre: Array, spread: Array) -> dict[str, Any]:
        n = data.weight
        sd = np.sqrt(data.squares / (n - 1)) if n > 1 else spread[0]
        return {"n": n, "mean": (data.mean if n else centre)[0], "sd": sd}

    def deal(self, data: Summary, sizes: Array, rng: RandomState) -> Summary:
        return deal_values(data, sizes, rng)


class Waits(Kind):
    """A row is a waiting time. Their summary keeps only the total."""

    name = "numbers"
    units = "waits"

    def _read(self, data: Any, sizes: Any) -> Summary:
        return Summary.of(column(data, WAIT, "a waiting time")[:, None])

    def summary_fields(self, centre: Array, spread: Array) -> tuple[Quantity, ...]:
        return (
            Quantity("n", "n", "waits", SIZE, (0, 200)),
            Quantity("mean", "ȳ", "mean wait", WAIT, decades(centre[0], 1, 1), log=True),
        )

    def from_summary(self, values: dict[str, Any]) -> Summary:
        n = values["n"]
        return Summary.of([n * values["mean"]], weight=n, count=n)

    def to_summary(self, data: Summary, centre: Array, spread: Array) -> dict[str, Any]:
        return {"n": data.weight, "mean": (data.mean if data.weight else centre)[0]}

    def deal(self, data: Summary, sizes: Array, rng: RandomState) -> Summary:
        shares = np.asarray(rng.gamma(sizes))
        return Summary.of(shares[:, None] * data.sum / shares.sum(), weight=sizes, count=sizes)
