"""What every conjugate family answers to, whichever model it serves."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.stats.core.quantity import Quantity
from bayesviz.stats.distributions import Atoms, Continuous, Marginal, Shaped
from bayesviz.stats.distributions.averaged import REACH
from bayesviz.stats.distributions.simulated import from_draws
from bayesviz.stats.distributions.stacked import one_by_one
from bayesviz.stats.numerics import Array, Flags, Numbers, floats, quiet
from bayesviz.text.numbers import exact, number

# One belief takes the most draws. The steps of a path share a budget, down to the fewest.
MOST_DRAWS, FEWEST_DRAWS, DRAWS_FOR_A_PATH = 40_000, 1500, 160_000

Prior = TypeVar("Prior", bound="ConjugatePrior")


@dataclass(frozen=True, eq=False, repr=False)
class ConjugatePrior(ABC):
    """A dataclass of hyperparameters. Any of them may be a batch, on its first axes.

    `index` picks one of the parameters, in the order of the model's `parameters`.
    """

    # The hyperparameters that are vectors (1) or matrices (2).
    axes: ClassVar[Mapping[str, int]] = {}
    # How a textbook writes it, with a {} for each hyperparameter.
    template: ClassVar[str]

    @abstractmethod
    def marginal(self, index: int) -> Continuous:
        """One parameter's distribution. An improper one still has a kernel."""

    @abstractmethod
    def mode(self) -> Array:
        """The point of highest joint density, or nan where there is no single one."""

    @abstractmethod
    def weight(self, index: int) -> Numbers:
        """The weight that this parameter's mean carries in the next posterior mean."""

    @abstractmethod
    def with_mean(self, index: int, mean: Numbers, weight: Numbers) -> Self: ...

    @abstractmethod
    def with_quantiles(self, index: int, chances: Array, values: Array) -> Self: ...

    @abstractmethod
    def tempered(self, power: float) -> Self:
        """The density raised to a power."""

    @abstractmethod
    def draw_given(self, index: int, values: Array, rng: RandomState) -> Array:
        """A point for each of these values of one parameter, on a new last axis."""

    @abstractmethod
    def fields(self, names: Sequence[str]) -> tuple[Quantity, ...]:
        """Each hyperparameter's domain, and a slider's range for priors near this weak one."""

    @property
    @abstractmethod
    def proper(self) -> Flags: ...

    # Extras, with defaults

    @property
    def textbook(self) -> dict[str, Any]:
        """The hyperparameters as a textbook gives them, if those aren't the ones kept."""
        return self.values

    @property
    def notation(self) -> str:
        """As in Beta(16, 8)."""
        return self.template.format(*map(written, self.textbook.values()))

    def check(self) -> None:
        """Rules that involve more than one hyperparameter."""
        return

    def spellings(self) -> "dict[str, Spelling]":
        """Other sets of numbers that fix priors near this weak one."""
        return {}

    def regions(self, index: int, level: float) -> dict[str, tuple[Array, Array]]:
        """Named outlines, in the model's plane, that hold this much probability."""
        return {}

    def marginal_given(self, held: "Restriction", index: int) -> Marginal:
        """A marginal when one parameter is restricted: simulated, unless a family knows it."""
        if index == held.index:
            return held.distribution(self)
        if self.batch_shape:
            each = held.shared_by(self.batch_shape)
            return one_by_one(lambda step: self[step].marginal_given(each, index), self.batch_shape)
        points, lost = held.simulate(self, RandomState(0))
        return from_draws(points[:, index], like=self.marginal(index), lost=lost)

    # What follows

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            object.__setattr__(self, name, floats(value))

    @property
    def values(self) -> dict[str, Any]:
        """The hyperparameters by name, which make this prior again to the last digit."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def _split(self, name: str, value: Array) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """A hyperparameter's shape, as its batch's and its own."""
        cut = value.ndim - self.axes.get(name, 0)
        return value.shape[:cut], value.shape[cut:]

    @cached_property
    def batch_shape(self) -> tuple[int, ...]:
        """The shape of the batch, which is () for one prior."""
        return np.broadcast_shapes(*(self._split(*item)[0] for item in self.values.items()))

    def joined(self, others: "Sequence[ConjugatePrior]") -> Self:
        """Other members of this family, as one batch."""
        return replace(self, **{name: [one.values[name] for one in others] for name in self.values})

    def spread_to(self, shape: tuple[int, ...]) -> Self:
        """The same, with every hyperparameter a batch of this shape."""
        spread = {
            name: np.broadcast_to(value, shape + self._split(name, value)[1])
            for name, value in self.values.items()
        }
        return replace(self, **spread)

    def __getitem__(self, step: Any) -> Self:
        values = self.spread_to(self.batch_shape).values
        return replace(self, **{name: value[step] for name, value in values.items()})

    def __repr__(self) -> str:
        if self.batch_shape:
            return f"{type(self).__name__}(a path of {np.prod(self.batch_shape)} beliefs)"
        shown = ", ".join(f"{name}={_brief(value)}" for name, value in self.textbook.items())
        return f"{type(self).__name__}({shown})"


@dataclass(frozen=True)
class Restriction:
    """One parameter held to a range, or pinned where the ends are equal."""

    index: int
    # They are arrays only for a batch, in a model with one parameter.
    low: Any
    high: Any
    # How many points to draw, where a distribution must be simulated.
    draws: int = MOST_DRAWS

    @property
    def pinned(self) -> bool:
        return bool(np.all(self.low == self.high))

    def distribution(self, prior: ConjugatePrior) -> Marginal:
        """The restricted parameter's own distribution."""
        if self.pinned:
            return Atoms.at(self.low, np.zeros(prior.batch_shape))
        return Shaped(prior.marginal(self.index), self.low, self.high)

    def log_share(self, prior: ConjugatePrior) -> Numbers:
        """The log probability of the range, or the log density at the pin."""
        distribution = prior.marginal(self.index)
        return (
            distribution.logpdf(self.low)
            if self.pinned
            else distribution.log_between(self.low, self.high)
        )

    def shared_by(self, shape: tuple[int, ...]) -> Self:
        """The restriction for one step of a batch, with its share of the draws."""
        share = DRAWS_FOR_A_PATH // int(np.prod(shape))
        return replace(self, draws=min(self.draws, max(share, FEWEST_DRAWS)))

    @quiet
    def simulate(self, prior: ConjugatePrior, rng: RandomState) -> tuple[Array, float]:
        """Points from the restricted prior, and the share too far out to compute with."""
        # Its values are evenly spread quantiles. Those are slow, so most are interpolated.
        wanted = special.logit((np.arange(self.draws) + 0.5) / self.draws)
        knots = np.linspace(wanted[0], wanted[-1], 40 + self.draws // 150)
        quantiles = np.clip(self.distribution(prior).ppf(special.expit(knots)), -REACH, REACH)
        values = np.interp(wanted, knots, quantiles)
        return prior.draw_given(self.index, values, rng), float(np.mean(abs(values) == REACH))


@dataclass(frozen=True)
class Spelling(Generic[Prior]):
    """Another set of numbers that fixes the same prior."""

    quantities: Sequence[Quantity]
    read: Callable[[Prior], dict[str, Any]]
    write: Callable[[Prior, dict[str, Any]], Prior]


def _brief(value: Any) -> str:
    if np.ndim(value):
        return f"[{', '.join(map(_brief, value))}]"
    return f"{value:.{7 if abs(value) < 1e4 else 10}g}".replace("inf", "∞")


def written(value: Any, scale: float | None = None) -> str:
    """A number, vector or matrix. A short number is exact, and has no commas of its own."""
    if np.ndim(value):
        return f"[{', '.join(map(written, value))}]"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    short = exact(value)
    digits = short.replace(",", "").strip("−0.")
    return (short if len(digits) <= 6 else number(value, scale, 4)).replace(",", "")


def written_squared(sd: Any) -> str:
    text = written(sd)
    return f"({text})²" if "e" in text else f"{text}²"
