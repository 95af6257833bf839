"""Changes of variable that spread a range over the whole line, where densities are easier."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from bayesviz.stats.numerics import Array, Numbers, floats, quiet

# Values are kept within this factor of 1, so that their squares are floats too.
FARTHEST = 1e150
# Floats tell a value from an end that is not 0 only down to this share of the end.
NEAREST = 2.0**-43
# How far the log of a distance from an end is followed. A shape of 1e-6 needs all of this.
DEEPEST = 1e9


@dataclass(frozen=True, eq=False)
class Stretch:
    """The map x → u → t, from the range [low, high] to the whole line.

    u is the log odds of x within two finite ends, the log of its distance from one, or x itself.
    That turns a pole into an exponential tail. Then t = asinh((u − centre) / scale), which is
    nearly linear across the bulk and brings the farthest tail within reach.
    """

    low: Numbers = -np.inf
    high: Numbers = np.inf
    centre: Numbers = 0.0
    scale: Numbers = 1.0

    @cached_property
    def _finite_ends(self) -> tuple[bool, bool]:
        return bool(np.all(np.isfinite(self.low))), bool(np.all(np.isfinite(self.high)))

    @property
    def logarithmic(self) -> bool:
        """Whether u is a logarithm, and not x itself."""
        return any(self._finite_ends)

    @quiet
    def to_u(self, x: Numbers) -> Array:
        if not self.logarithmic:
            return floats(x)
        x = np.clip(x, self.low, self.high)
        has_low, has_high = self._finite_ends
        above = np.log(x - self.low) if has_low else 0
        below = np.log(self.high - x) if has_high else 0
        return floats(above - below)

    @quiet
    def from_u(self, u: Numbers) -> Array:
        match self._finite_ends:
            case True, True:
                gap = (self.high - self.low) * special.expit(-np.abs(u))
                return np.where(u < 0, self.low + gap, self.high - gap)
            case True, False:
                return self.low + np.exp(u)
            case False, True:
                return self.high - np.exp(-u)
        return floats(u)

    @quiet
    def log_dx_du(self, u: Numbers) -> Numbers:
        match self._finite_ends:
            case True, True:
                return np.log(self.high - self.low) - np.abs(u) - 2 * np.log1p(np.exp(-np.abs(u)))
            case True, False:
                return u
            case False, True:
                return -u
        return 0.0

    def u_at(self, t: Numbers) -> Array:
        return self.centre + self.scale * np.sinh(t)

    def t_at(self, u: Numbers) -> Array:
        return np.arcsinh((u - self.centre) / self.scale)

    def log_du_dt(self, t: Numbers) -> Array:
        return np.log(self.scale * np.cosh(t))

    @quiet
    def to_t(self, x: Numbers) -> Array:
        return self.t_at(self.to_u(x))

    def to_finite_t(self, x: Numbers) -> Array:
        """`to_t`, with values that have rounded onto an end kept just inside it."""
        return self.t_at(np.clip(self.to_u(x), *self.computable))

    @quiet
    def from_t(self, t: Numbers) -> Array:
        return self.from_u(self.u_at(t))

    @cached_property
    @quiet
    def computable(self) -> tuple[Array, Array]:
        """The range of u within which x is a float that can be told from the ends."""

        def gap(end: Numbers) -> Array:
            # A power of two, so that the end plus this gap, or twice it, is exact.
            wanted = np.minimum(np.abs(end) * NEAREST, (self.high - self.low) / 1024)
            return 2 ** np.floor(np.log2(np.maximum(wanted, 1 / FARTHEST)))

        has_low, has_high = self._finite_ends
        first = self.low + gap(self.low) if has_low else -FARTHEST
        last = self.high - gap(self.high) if has_high else FARTHEST
        return self.to_u(first), self.to_u(last)

    @property
    def reach(self) -> Array:
        """The largest t that is ever needed, on either side."""
        return np.minimum(np.arcsinh((DEEPEST if self.logarithmic else FARTHEST) / self.scale), 600)


@quiet
def log_density_of_u(
    log_density: Callable[..., Numbers], stretches: Sequence[Stretch], u: Sequence[Array]
) -> Array:
    """The log density of u, given that of x. The points lie along the first axis.

    Where x is too near an end or too large to compute with, the density goes on as a power of it.
    """

    def read(at: Sequence[Array]) -> Array:
        pairs = list(zip(stretches, at, strict=True))
        logs = log_density(*(stretch.from_u(v) for stretch, v in pairs))
        return floats(logs + sum(stretch.log_dx_du(v) for stretch, v in pairs))

    inside = [np.clip(v, *stretch.computable) for stretch, v in zip(stretches, u, strict=True)]
    logs = read(inside)
    excess = np.array(np.broadcast_arrays(*u)) - np.array(np.broadcast_arrays(*inside))
    distance = np.abs(excess).max(axis=0)
    far = (distance > 0).reshape(len(logs), -1).any(axis=1)
    if far.any():
        distance, step = distance[far], np.log(2)
        inward = np.where(distance > 0, -step * excess[:, far] / distance, 0)
        nearer = read([v[far] + move for v, move in zip(inside, inward, strict=True)])
        # A level tail is as improper as a rising one, and does less harm if it is mistaken.
        rate = np.where(nearer > -np.inf, np.minimum(logs[far] - nearer, 0) / step, -np.inf)
        logs[far] += np.where(distance > 0, rate * distance, 0)
    return np.where(logs < np.inf, logs, -np.inf)
