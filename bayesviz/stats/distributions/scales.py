"""The other scales on which a quantity can be shown: the named ones, and one's own."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bayesviz.stats.numerics import Array, Numbers, quiet, solve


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


class OwnScale(Scale):
    """A user's function, whose inverse and slope are found numerically."""

    @classmethod
    @quiet
    def of(cls, function: Callable[[Array], Numbers], quantiles: Array, central: Array) -> Scale:
        """`quantiles` reach far into both tails, and `central` ones don't. Both are sorted."""
        low, high = quantiles[[0, -1]]

        def forward(x: Numbers) -> Numbers:
            return np.asarray(function(np.clip(x, low, high)), float)[()]

        try:
            values, inner = np.asarray(forward(quantiles)), np.diff(forward(central))
        except (TypeError, ValueError):
            raise ValueError("The function must take an array, as np.exp does.") from None
        sign = 1 if values[-1] >= values[0] else -1
        if not (np.all(sign * values[1:] >= sign * values[:-1]) and np.all(sign * inner > 0)):
            raise ValueError(
                "The function must only rise, or only fall, over all the values that this"
                f" quantity can take: from {low:.3g} to {high:.3g}."
            )

        def back(u: Numbers) -> Numbers:
            return solve(
                lambda x: (np.sign(sign * (forward(x) - u)), np.nan), low, high + 0 * np.sign(u)
            )

        def log_slope(u: Numbers) -> Numbers:
            x = back(u)
            near = np.minimum(np.minimum(x - low, high - x), np.ptp(central) + abs(x - central[0]))
            step = np.maximum(1e-6 * near, 1e3 * np.spacing(np.abs(x)))
            left, right = np.maximum(x - step, low), np.minimum(x + step, high)
            return np.log((right - left) / np.abs(forward(right) - forward(left)))

        return cls("function", forward, back, log_slope, rising=sign > 0)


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
