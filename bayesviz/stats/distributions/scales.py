"""The other scales on which a positive quantity can be shown."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bayesviz.stats.numerics import Numbers, quiet


@dataclass(frozen=True)
class Scale:
    """A monotone map from x to u."""

    name: str
    forward: Callable[[Numbers], Numbers]
    back: Callable[[Numbers], Numbers]
    # log |dx/du|, at u.
    log_slope: Callable[[Numbers], Numbers]
    rising: bool = True
    # The largest x that it takes.
    top: float = np.inf
    # The x near which u grows as one over the distance, if there is one.
    pole: float | None = None

    @quiet
    def range(self, low: Numbers, high: Numbers) -> tuple[Numbers, Numbers]:
        ends = self.forward(np.float64(1) * low), self.forward(np.float64(1) * high)
        return ends if self.rising else (ends[1], ends[0])


ODDS = Scale(
    "odds",
    lambda x: x / (1 - x),
    lambda u: 1 / (1 + 1 / u),
    lambda u: -2 * np.log1p(u),
    top=1,
    pole=1,
)
LOG = Scale("log", np.log, np.exp, lambda u: u)
EXP = Scale("exponential", np.exp, np.log, lambda u: -np.log(u))
SQUARE_ROOT = Scale("square root", np.sqrt, np.square, lambda u: np.log(2 * u))
RECIPROCAL = Scale(
    "reciprocal", lambda x: 1 / x, lambda u: 1 / u, lambda u: -2 * np.log(u), rising=False, pole=0
)

# Each public name, and the maps that it applies in turn.
SCALES = {
    "odds": (ODDS,),
    "log odds": (ODDS, LOG),
    "log": (LOG,),
    "square root": (SQUARE_ROOT,),
    "reciprocal": (RECIPROCAL,),
}
