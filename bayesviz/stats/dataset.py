"""A scenario's data: their summary, and an order in which to replay them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core.quantity import SQUARED
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Continuous
from bayesviz.stats.models import Model
from bayesviz.stats.numerics import Array, remembered

# A series of up to MOST_STEPS rows is stepped one by one, and a longer one in LONG_STEPS.
MOST_STEPS, LONG_STEPS = 120, 56
# Up to here a summary is dealt into single observations, and a series is stepped evenly.
LONG_SERIES = 2000


def spaced_steps(n: int) -> Any:
    """0, 1, 2 … n, or for a long series the first twenty and a spread of the rest."""
    spread = np.linspace if n <= LONG_SERIES else np.geomspace
    later = spread(20, n, LONG_STEPS - 20).round() if n > MOST_STEPS else np.arange(n + 1)
    return np.unique(np.append(np.arange(min(n, 20)), later)).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Dataset:
    model: Model
    summary: Summary
    # What gives one summary a row, or None where only the totals are known.
    stored: Callable[[], Summary] | None = None
    # The true point, for simulated data.
    truth: Array | None = None
    # What is made up about the given rows, if anything.
    caveat: str = ""

    @classmethod
    def of_rows(
        cls, model: Model, rows: Summary, truth: Array | None = None, caveat: str = ""
    ) -> "Dataset":
        return cls(model, rows.pooled(), model.kind.stored(rows), truth, caveat)

    @property
    def given(self) -> Summary | None:
        """The rows as given, or None where only the totals are known."""
        return self.stored() if self.stored else None

    def read_by(self, rival: Model) -> "Dataset":
        """The same rows as another model reads them, so that the two evidences can be compared."""
        mine, theirs = self.model.kind, rival.kind
        if not mine.is_like(theirs) or mine.names != theirs.names:
            raise ValueError(f"The {rival.title} model takes another kind of data.")
        if self.empty:
            return Dataset.of_rows(rival, rival.rows())
        if self.stored is None:
            raise ValueError("Models can be compared only on rows of data, not on their summary.")
        values, sizes = mine.to_numbers(self.stored())
        if sizes is not None and mine.size_keyword != theirs.size_keyword:
            if np.ptp(sizes):
                raise ValueError(
                    f"These rows differ in {mine.size_keyword}, which the {rival.title} model has"
                    " no place for."
                )
            # Rows of one size are the same numbers to a model that knows no sizes.
            sizes = None
        return Dataset.of_rows(rival, theirs.from_numbers(values, sizes), caveat=self.caveat)

    @property
    def empty(self) -> bool:
        return not self.summary.weight

    @property
    def order_note(self) -> str:
        """What a page must admit when it shows these data one by one."""
        if self.stored is None and not self.empty:
            return (
                "Only the data's totals are known, so these observations and their order are made "
                "up to match them."
            )
        return self.caveat

    @property
    def rows(self) -> Summary:
        """The rows in order. Made-up rows of a long series each hold many observations."""
        return self.stored() if self.stored else self._dealt()

    @cached_property
    def _dealt(self) -> Callable[[], Summary]:
        return self.model.kind.stored(self._deal(0))

    def _deal(self, seed: int) -> Summary:
        if self.empty:
            return self.model.rows()
        n = max(round(float(self.summary.weight)), 1)
        sizes = np.ones(n) if n <= LONG_SERIES else np.diff(spaced_steps(n)).astype(float)
        return self.model.kind.deal(self.summary, sizes, RandomState(seed))

    @cached_property
    def steps(self) -> Any:
        """How many rows each frame of an animation has seen."""
        rows = len(self.rows)
        steps, most = spaced_steps(rows), self.model.most_steps(rows)
        if len(steps) <= most:
            return steps
        # Beliefs change fastest at the start, so the steps are closer there.
        return np.unique(np.ceil(rows * np.linspace(0, 1, int(most)) ** 1.5)).astype(np.int64)

    @cached_property
    def running(self) -> Summary:
        """The summary at each of the `steps`."""
        return self.rows.running()[self.steps]

    @remembered
    def running_shuffled(self, seed: int) -> Summary:
        """`running` for the same data in another order."""
        if self.stored is None:
            return self._deal(seed).running()[self.steps]
        rows = self.stored()
        return rows[RandomState(seed).permutation(len(rows))].running()[self.steps]

    @cached_property
    def typical(self) -> Array:
        """A point to scale sliders by: the true one, unless that lies on a boundary."""
        truth = self.truth
        if truth is not None and all(
            field.domain.low + SQUARED.low < x < field.domain.high
            for field, x in zip(self.model.point_fields, truth, strict=True)
        ):
            return truth
        with np.errstate(all="ignore"):
            return self.model.typical(self.summary)

    @remembered
    def likelihood(self, index: int) -> Continuous:
        return self.model.profile(self.summary, index)
