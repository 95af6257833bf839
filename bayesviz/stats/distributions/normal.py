"""The normal distribution and Student's t."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from bayesviz.stats.distributions.base import elementwise
from bayesviz.stats.distributions.beta import log_beta_tail
from bayesviz.stats.distributions.continuous import UNDERFLOW, Continuous, refine
from bayesviz.stats.numerics import Array, Flags, Numbers, Reading, log_rising, quiet


@dataclass(frozen=True, repr=False, eq=False)
class Gaussian(Continuous):
    """exp(-(x - loc)^2 / 2 sd^2)."""

    loc: Numbers
    sd: Numbers
    name = "Normal"
    support = (-np.inf, np.inf)

    @classmethod
    def through(cls, p: Array, x: Array) -> Self:
        z = special.ndtri(p)
        sd = (x[1] - x[0]) / (z[1] - z[0])
        return cls(x[0] - sd * z[0], sd)

    def finite_ends(self) -> tuple[Flags, Flags]:
        return self.sd < np.inf, self.sd < np.inf

    @elementwise
    def log_kernel(self, x: Array) -> Numbers:
        return -0.5 * ((x - self.loc) / self.sd) ** 2

    def log_ratio(self, x: Numbers, step: Numbers) -> Numbers:
        return -(step / self.sd) * (x - self.loc + step / 2) / self.sd

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        return self.log_kernel(x) - np.log(self.sd * np.sqrt(2 * np.pi))

    @quiet
    def log_tail(self, x: Numbers, upper: bool) -> Numbers:
        z = (x - self.loc) / self.sd
        return special.log_ndtr(-z if upper else z)

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        return self.loc + self.sd * special.ndtri(tail) * (-1 if upper else 1)

    def mean(self) -> Reading:
        return self.loc + self.batch

    def var(self) -> Reading:
        return self.sd**2 + self.batch

    def turning_points(self) -> Sequence[Numbers]:
        return [self.loc]


def _log_tail_constant(df: Numbers) -> Numbers:
    """Far out, a tail is exp(this) / u^df, with u in units of the square root of the spread."""
    return -np.log(df) - special.betaln(df / 2, 0.5)


def _log_far_tail(df: Numbers, u: Numbers) -> Numbers:
    both = log_beta_tail(df / 2, 0.5, 1 / (1 + u * u), 1 / (1 + 1 / (u * u)), upper=False)
    return np.where(u < -1e100, _log_tail_constant(df) - df * np.log(-u), both - np.log(2))


@dataclass(frozen=True, repr=False, eq=False)
class StudentT(Continuous):
    """(spread + (x - loc)^2)^(-(df + 1) / 2). The spread is df times the squared scale."""

    df: Numbers
    loc: Numbers
    spread: Numbers
    name = "Student t"
    support = (-np.inf, np.inf)

    @property
    def scale(self) -> Reading:
        return np.sqrt(self.spread / self.df)

    @property
    def arguments(self) -> list[Reading]:
        with np.errstate(all="ignore"):
            return [self.df, self.loc, self.scale]

    def finite_ends(self) -> tuple[Flags, Flags]:
        finite = (self.df > 0) & (self.spread > 0) & (self.spread < np.inf)
        return finite, finite

    @elementwise
    def log_kernel(self, x: Array) -> Numbers:
        kernel = -(self.df + 1) * np.log(np.hypot(np.sqrt(self.spread), x - self.loc))
        return np.where(self.spread < np.inf, kernel, 0)

    def log_ratio(self, x: Numbers, step: Numbers) -> Numbers:
        gap = x - self.loc
        return -(self.df + 1) / 2 * np.log1p(step * (2 * gap + step) / (self.spread + gap**2))

    @elementwise
    def logpdf(self, x: Array) -> Reading:
        u = abs(x - self.loc) / np.sqrt(self.spread)
        falloff = np.where(u < 1e100, np.log1p(u * u) / 2, np.log(u))
        peak = log_rising(self.df / 2, 0.5) - np.log(np.pi * self.spread) / 2
        return peak - (self.df + 1) * falloff

    @quiet
    def log_tail(self, x: Numbers, upper: bool) -> Numbers:
        u = (self.loc - x if upper else x - self.loc) / np.sqrt(self.spread)
        tail = special.stdtr(self.df, u * np.sqrt(self.df))
        log_tail = refine(
            np.log(tail), (tail < UNDERFLOW) | (u < -1e100), _log_far_tail, self.df, u
        )
        return refine(
            log_tail, u > 1e100, lambda df, u: np.log1p(-np.exp(_log_far_tail(df, -u))), self.df, u
        )

    def quantile(self, tail: Numbers, upper: bool) -> Numbers:
        smaller = np.minimum(tail, 1 - tail)
        # SciPy's inverse fails far out, just where the power distribution becomes exact.
        far = np.exp((_log_tail_constant(self.df) - np.log(smaller)) / self.df)
        u = np.where(far > 1e8, far, -special.stdtrit(self.df, smaller) / np.sqrt(self.df))
        side = np.sign(0.5 - tail) * (1 if upper else -1)
        return self.loc + np.where(side == 0, 0, side * u) * np.sqrt(self.spread)

    def mean(self) -> Reading:
        return np.where(self.df > 1, self.loc + self.batch, np.nan)[()]

    @quiet
    def var(self) -> Reading:
        without = np.where(self.df > 1, np.inf, np.nan)
        return np.where(self.df > 2, self.spread / (self.df - 2) + self.batch, without)[()]

    def turning_points(self) -> Sequence[Numbers]:
        return [self.loc]

    def extent(self, tail: float) -> tuple[Reading, Reading]:
        cap = 1.5 * np.log(1 / tail) * np.sqrt(self.spread / (self.df + 1))
        reach = np.minimum(self.isf(tail) - self.loc, cap)
        return self.loc - reach, self.loc + reach
