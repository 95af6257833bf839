"""Counts with no upper limit: of events in an exposure, or of failures before a success."""

from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.stats.core.kind import Kind
from bayesviz.stats.core.quantity import (
    COUNT,
    LONGEST_HORIZON,
    MOST_EVENTS,
    SIZE,
    Domain,
    Quantity,
    decades,
    rounded,
)
from bayesviz.stats.core.random_draws import wide
from bayesviz.stats.core.summary import RowError, Summary, column, sized
from bayesviz.stats.distributions import Count
from bayesviz.stats.numerics import Array
from bayesviz.text.numbers import exact, number

EXPOSURE = Domain(1e-12, 1e15, also=(0,))


class _Counts(Kind):
    name = "counts"
    discrete = True
    # Counts are exact as floats up to about here.
    largest = 1e14

    def _checked_size(self, rows: Summary) -> Summary:
        if rows.total.sum() > MOST_EVENTS:
            raise ValueError(f"The counts can add up to at most {MOST_EVENTS:g}.")
        return super()._checked_size(rows)

    @staticmethod
    def _split(data: Summary, shares: Array, rng: RandomState) -> Array:
        return wide(rng, data.sum).multinomial(int(data.sum), shares).astype(float)


class Events(_Counts):
    """A row is y events in an `exposure` t."""

    units = "units of exposure"
    size_keyword = "exposure"
    horizon = Domain(EXPOSURE.low, LONGEST_HORIZON)

    def _read(self, data: Any, sizes: Any) -> Summary:
        counts = column(data, COUNT, "a count")
        exposure = sized(counts, sizes, EXPOSURE, "an exposure", "exposure")
        for row in np.flatnonzero((exposure == 0) & (counts > 0))[:1]:
            raise RowError(row, "events need an exposure greater than 0")
        return Summary.of(counts[:, None], weight=exposure, log_h=_log_h(counts, exposure))

    @staticmethod
    def log_chance(data: Summary, total: Count) -> Array:
        """The log probability of the rows: of their total, and of its split among them."""
        return total.log_mass(data.sum) + (data.log_h - _log_h(data.sum, data.weight))

    def summary_fields(self, centre: Array, spread: Array) -> tuple[Quantity, ...]:
        return (
            Quantity("events", "y", "events", COUNT, (0, 300)),
            Quantity("exposure", "t", "exposure", EXPOSURE, decades(20 / centre[0], 1, 2), True),
        )

    def from_summary(self, values: dict[str, Any]) -> Summary:
        return self.read(values["events"], exposure=values["exposure"]).pooled()

    def to_summary(self, data: Summary, centre: Array, spread: Array) -> dict[str, Any]:
        return {"events": data.sum, "exposure": data.weight}

    def deal(self, data: Summary, sizes: Array, rng: RandomState) -> Summary:
        shares = sizes / sizes.sum()
        counts, exposure = self._split(data, shares, rng), shares * data.weight
        log_h = _log_h(counts, exposure)
        return Summary.of(counts[:, None], weight=exposure, count=sizes, log_h=log_h)

    def describe_row(self, total: Array, weight: float) -> str:
        return exact(total[0]) + ("" if weight == 1 else f" in {number(weight)}")


class Failures(_Counts):
    """A row is one wait: the failures before a success."""

    units = "waits"

    def _read(self, data: Any, sizes: Any) -> Summary:
        return Summary.of(column(data, COUNT, "the number of failures")[:, None])

    def summary_fields(self, centre: Array, spread: Array) -> tuple[Quantity, ...]:
        most = min(float(np.ceil(rounded(75 * (1 + centre[0])))), MOST_EVENTS)
        return (
            Quantity("n", "n", "waits", SIZE, (0, 200)),
            Quantity("failures", "Σy", "failures in all", COUNT, (0, most)),
        )

    def from_summary(self, values: dict[str, Any]) -> Summary:
        n, failures = values["n"], values["failures"]
        if failures and not n:
            raise ValueError("Failures need at least one wait to belong to.")
        return Summary.of([failures], weight=n, count=n)

    def to_summary(self, data: Summary, centre: Array, spread: Array) -> dict[str, Any]:
        return {"n": data.weight, "failures": data.sum}

    def deal(self, data: Summary, sizes: Array, rng: RandomState) -> Summary:
        # Given their total, every way to split the failures among the waits is equally likely.
        failures = self._split(data, rng.dirichlet(sizes), rng)
        return Summary.of(failures[:, None], weight=sizes, count=sizes)


def _log_h(count: Array, exposure: Array) -> Array:
    return special.xlogy(count, exposure) - special.gammaln(count + 1)
