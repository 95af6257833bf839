"""A scenario's data: their summary, and an order in which to replay them."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.random import RandomState

from bayesviz.core.summary import Summary
from bayesviz.families import Model
from bayesviz.numerics import Floats

MOST_STEPS = 120
# Up to here a summary is dealt into single observations, and a series is stepped evenly.
LONG_SERIES = 2000


def spaced_steps(n: int) -> Floats:
    """0, 1, 2 … n, or for a long series the first twenty and a spread of the rest."""
    spread = np.linspace if n <= LONG_SERIES else np.geomspace
    later = spread(20, n, MOST_STEPS - 20).round() if n > MOST_STEPS else np.arange(n + 1)
    return np.unique(np.append(np.arange(min(n, 20)), later)).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Dataset:
    model: Model
    summary: Summary
    # One summary a row, or None where only the totals are known.
    given: Summary | None = None
    # The true point, for simulated data.
    truth: Floats | None = None
    # Whether real rows are shown in a made-up order.
    shuffled: bool = False
    _shuffles: dict[int, Summary] = field(default_factory=dict)

    @classmethod
    def of_rows(
        cls, model: Model, rows: Summary, truth: Floats | None = None, shuffled: bool = False
    ) -> "Dataset":
        return cls(model, rows.pooled(), rows, truth, shuffled)

    @property
    def empty(self) -> bool:
        return not self.summary.weight

    @property
    def order_note(self) -> str:
        """What a page must admit when it shows these data one by one."""
        if self.given is None and not self.empty:
            return (
                "Only a summary is known, so this series is made up to match it, by a seeded "
                "shuffle."
            )
        return (
            "The source lists these sorted, so their order is a seeded shuffle."
            if self.shuffled
            else ""
        )

    @cached_property
    def rows(self) -> Summary:
        """The rows in order. Made-up rows of a long series each hold many observations."""
        return self._deal(0) if self.given is None else self.given

    def _deal(self, seed: int) -> Summary:
        if self.empty:
            return self.model.rows()
        n = max(round(self.summary.weight), 1)
        sizes = np.ones(n) if n <= LONG_SERIES else np.diff(spaced_steps(n)).astype(float)
        return self.model.deal(self.summary, sizes, RandomState(seed))

    @cached_property
    def steps(self) -> Floats:
        """How many rows each frame of an animation has seen."""
        return spaced_steps(len(self.rows))

    @cached_property
    def running(self) -> Summary:
        """The summary at each of the `steps`."""
        return self.rows.running()[self.steps]

    def running_shuffled(self, seed: int) -> Summary:
        """`running` for the same data in another order."""
        if seed not in self._shuffles:
            if self.given is None:
                rows = self._deal(seed)
            else:
                rows = self.given[RandomState(seed).permutation(len(self.given))]
            if len(self._shuffles) > 20:
                self._shuffles.clear()
            self._shuffles[seed] = rows.running()[self.steps]
        return self._shuffles[seed]
