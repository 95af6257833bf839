"""The base of the textbook densities, whose tails are kept in logs."""

from abc import abstractmethod
from dataclasses import fields
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from bayesviz.stats.distributions.base import Marginal
from bayesviz.stats.numerics import (
    Array,
    Flags,
    Numbers,
    Reading,
    ahead,
    floats,
    legendre_rule,
    log_sum,
    quiet,
    solve,
    stack,
)

# Below this a tail is near the end of the floats, and is integrated in logs instead.
UNDERFLOW = 1e-280


class Named(Marginal):
    """A distribution that is a dataclass of its textbook parameters."""

    name: ClassVar[str]

    def __post_init__(self) -> None:
        for field, value in list(vars(self).items()):
            object.__setattr__(self, field, floats(value))

    @property
    def arguments(self) -> list[Reading]:
        this: Any = self
        return [getattr(self, field.name) for field in fields(this)]

    @property
    def batch(self) -> Array:  # type: ignore[override]
        return np.zeros(np.broadcast(*self.arguments).shape)

    def __repr__(self) -> str:
        shown = (f"{value:.6g}" if np.ndim(value) == 0 else "…" for value in self.arguments)
        return f"{self.name}({', '.join(shown)})"


class Continuous(Named):
    """A density with at most one turning point."""

    @abstractmethod
    def log_tail(self, x: Numbers, upper: bool) -> Numbers:
        """log P(X <= x), or log P(X > x) if `upper`."""

    @abstractmethod
    def log_kernel(self, x: ArrayLike) -> Numbers:
        """The log density up to a constant, which an improper distribution has too."""

    def log_ratio(self, x: Numbers, step: Numbers) -> Numbers:
        """The change in the log kernel over a step. Families keep it exact far into a tail."""
        return self.log_kernel(x + step) - self.log_kernel(x)

    @abstractmethod
    def finite_ends(self) -> tuple[Flags, Flags]:
        """Whether the kernel has a finite area toward the lower end, and toward the upper."""

    @classmethod
    def through(cls, p: Array, x: Array) -> Self:
        """The member of the family with these two quantiles."""
        raise ValueError(f"A {cls.name} distribution can't be set from two quantiles.")

    @property
    def proper(self) -> Flags:
        return np.logical_and(*self.finite_ends())

    def tail(self, x: Numbers, upper: bool) -> Numbers:
        return np.exp(self.log_tail(x, upper))

    @quiet
    def log_between(self, low: Numbers, high: Numbers) -> Numbers:
        """log P(low < X < high), even far below the smallest float."""
        below, above = self.log_tail(high, upper=False), self.log_tail(low, upper=True)
        outer = np.minimum(below, above)
        inner = np.where(below < above, self.log_tail(low, False), self.log_tail(high, True))
        mass = np.where(low < high, outer + np.log(-np.expm1(inner - outer)), -np.inf)
        cancels = (outer - inner < 1e-4) & (low < high)
        if np.any(cancels):
            mass = np.where(cancels, self._log_sliver(*stack(low, high, mass)[:2]), mass)
        return np.where(outer == -np.inf, -np.inf, mass)[()]

    def _log_sliver(self, low: Numbers, high: Numbers) -> Numbers:
        """Integrate the density where two tails are too alike to subtract."""
        share, weights = (ahead(part, low) for part in legendre_rule(24))
        span = np.log1p((high - low) / low)
        by_log = (low > 0) & (span > 0.1)
        x = np.where(by_log, low * np.exp(share * span), low + share * (high - low))
        return log_sum(self.logpdf(x) + np.log(weights * np.where(by_log, x * span, high - low)))

    @quiet
    def log_quantile(
        self, log_tail: Numbers, upper: bool, low: Numbers, high: Numbers, start: Numbers = np.nan
    ) -> Reading:
        """The point in [low, high] whose tail has this log, sought from `start` if given."""
        sign = -1 if upper else 1

        def excess(x: Numbers) -> tuple[Numbers, Numbers]:
            here = self.log_tail(x, upper)
            return sign * (here - log_tail), np.exp(self.logpdf(x) - here)

        low, high, *_ = stack(low, high, log_tail, self.batch)
        return solve(excess, low, high, start)


def refine(value: Numbers, doubtful: Flags, better: Any, *arguments: Numbers) -> Reading:
    """Replace the doubtful entries with `better(*arguments)`, computed for those alone."""
    if not np.any(doubtful):
        return value
    refined, chosen, *spread = (
        np.array(x) for x in np.broadcast_arrays(value, doubtful, *arguments)
    )
    refined[chosen] = better(*(argument[chosen] for argument in spread))
    return refined[()]
