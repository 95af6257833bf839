"""What a conjugate model must state, and what follows from that."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.random import RandomState

from bayesviz.core.declarations import Formulas, Hyper, NaturalForm, Outcome, Plane, Spelling
from bayesviz.core.quantity import MOST_EVENTS, MOST_OBSERVATIONS, Quantity, as_numbers
from bayesviz.core.summary import Summary
from bayesviz.marginals import Continuous, Marginal
from bayesviz.numerics import Floats

Of = int | str | None


class Mathematics(ABC):
    """A sampling law and its conjugate family.

    `h` is a dict of hyperparameters and `s` a `Summary`; either may be a batch. `theta` is a
    point: its last axis follows `point_fields`. `j` indexes `parameters`, and `k` `outcomes`.
    """

    id: ClassVar[str]
    title: ClassVar[str]
    # What its data are, in a few words.
    about: ClassVar[str]
    prior_name: ClassVar[str]
    formulas: ClassVar[Formulas]
    # Its functions for exported scripts, in the small part of Python that `scripts` translates.
    script: ClassVar[str]
    data_kind: ClassVar[Literal["successes", "counts", "numbers", "labels", "vectors"]]
    # The keyword that gives each row's size, and what a unit of weight is called.
    size_keyword: ClassVar[str | None] = None
    units: ClassVar[str] = "observations"
    # Known constants that a user may set, which are also keywords of the constructor.
    constant_fields: ClassVar[tuple[Quantity, ...]] = ()
    # What the model's names are called, if it takes some.
    names_are: ClassVar[str | None] = None
    # Whether a horizon or a summary's weight must be a whole number.
    whole_units: ClassVar[bool] = True

    parameters: tuple[Quantity, ...]
    outcomes: tuple[Outcome, ...]
    # A point to start from when there are no data.
    default_point: tuple[float, ...]
    # Numbers in one observation, as it is typed.
    width: int = 1

    # Data

    @abstractmethod
    def read_rows(self, data: Any, **sizes: Any) -> Summary:
        """Check the data, and give one summary a row."""

    @abstractmethod
    def generate(self, theta: Floats, weight: Floats, rng: RandomState) -> Floats:
        """Totals of one row for each weight, with a last axis for coordinates."""

    @abstractmethod
    def summary_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        """The numbers that stand for a whole data set, as in "14 of 20"."""

    @abstractmethod
    def from_summary(self, values: dict[str, Any]) -> Summary: ...

    @abstractmethod
    def to_summary(self, s: Summary) -> dict[str, Any]: ...

    @abstractmethod
    def deal(self, s: Summary, sizes: Floats, rng: RandomState) -> Summary:
        """Made-up rows, of this many observations each, that pool to exactly `s`."""

    # The sampling law

    @abstractmethod
    def log_likelihood_of(self, theta: Floats, s: Summary) -> Floats: ...

    @abstractmethod
    def best_fit(self, s: Summary) -> Floats:
        """The maximum-likelihood point."""

    @abstractmethod
    def profile(self, s: Summary, j: int) -> Continuous:
        """A law whose kernel is the likelihood, with other parameters at their best."""

    @abstractmethod
    def sampling(self, theta: Floats, m: Floats, k: int) -> Marginal: ...

    @abstractmethod
    def slider_range(self, typical: Floats, j: int) -> tuple[tuple[float, float], bool]:
        """What a slider for a point's entry j spans, and whether it is logarithmic."""

    # The conjugate family

    @abstractmethod
    def hyper_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        """Every hyperparameter, with slider ranges that suit parameters near `typical`."""

    @abstractmethod
    def default_hyper(self, typical: Floats) -> Hyper:
        """A weak prior near `typical`."""

    @property
    @abstractmethod
    def references(self) -> dict[str, Hyper]:
        """Flat, Jeffreys and other priors that go by a name."""

    @abstractmethod
    def posterior(self, h: Hyper, s: Summary) -> Hyper: ...

    @abstractmethod
    def log_evidence(self, h: Hyper, s: Summary) -> Floats: ...

    @abstractmethod
    def marginal(self, h: Hyper, j: int) -> Continuous: ...

    @abstractmethod
    def predictive(self, h: Hyper, m: Floats, k: int) -> Marginal: ...

    @abstractmethod
    def strength(self, h: Hyper, j: int) -> Floats:
        """How many observations the belief about this parameter is worth."""

    @abstractmethod
    def with_mean(self, h: Hyper, j: int, mean: Floats, strength: Floats) -> Hyper: ...

    @abstractmethod
    def with_quantiles(self, h: Hyper, j: int, p: Floats, x: Floats) -> Hyper: ...

    @abstractmethod
    def tempered(self, h: Hyper, power: float) -> Hyper:
        """The density raised to a power."""

    @abstractmethod
    def mode(self, h: Hyper) -> Floats:
        """The point of highest joint density, or nan where there is no single one."""

    @abstractmethod
    def draw(self, h: Hyper, j: int, values: Floats, rng: RandomState) -> Floats:
        """Points from the belief, given that parameter j takes these values."""

    @abstractmethod
    def marginal_given(self, h: Hyper, j: int, law: Marginal, other: int) -> Marginal:
        """The law of another parameter, when parameter j follows `law` instead of its own."""

    @abstractmethod
    def predictive_given(self, h: Hyper, j: int, law: Marginal, m: Floats, k: int) -> Marginal:
        """The predictive, when parameter j follows `law` instead of its own."""

    @property
    @abstractmethod
    def natural_form(self) -> NaturalForm:
        """The model as an exponential family."""

    # Defaults that some models replace

    @property
    def constants(self) -> dict[str, Any]:
        """What the constructor needs to make this model again."""
        return {field.name: getattr(self, field.name) for field in self.constant_fields}

    @classmethod
    def starter(cls) -> Self:
        return cls()

    @property
    def point_fields(self) -> tuple[Quantity, ...]:
        return self.parameters

    def outcome_for(self, j: int) -> int:
        """The outcome that says most about parameter j."""
        return j

    def observed(self, s: Summary, k: int) -> Floats:
        """The value that an outcome took in the data."""
        outcome = self.outcomes[k]
        i = outcome.coordinate
        return (s.total[..., i] if outcome.is_total else s.scatter[..., i, i])[()]

    def mean_weight(self, h: Hyper, j: int) -> Floats:
        """The weight that a belief's mean carries in the next posterior mean."""
        return self.strength(h, j)

    def is_proper(self, h: Hyper) -> Floats:
        return np.all([self.marginal(h, j).proper for j in range(len(self.parameters))], axis=0)

    def check_hyper(self, h: Hyper) -> None:
        """Rules that involve more than one hyperparameter."""
        return

    def check_point(self, theta: Floats) -> None:
        """Rules that involve more than one parameter."""
        return

    def with_entry(self, theta: Floats, j: int, value: float) -> Floats:
        """A point with one entry changed, and the others too if it can't change alone."""
        return np.where(np.arange(len(theta)) == j, value, theta)

    def other_spellings(self, typical: Floats) -> dict[str, Spelling]:
        return {}

    def plane(self, j: int) -> Plane | None:
        return None

    def regions(self, h: Hyper, j: int, level: float) -> dict[str, tuple[Floats, Floats]]:
        """Named outlines in the plane that hold this much probability."""
        return {}

    def as_data(self, totals: Floats) -> Floats:
        """Rows of weight one, in the form that `update` takes."""
        return totals[..., 0]

    # What follows

    def rows(self, data: Any = (), **sizes: Any) -> Summary:
        """One checked summary for each row of data."""
        for keyword in sizes.keys() - {self.size_keyword}:
            raise ValueError(f"The {self.title} model's data take no '{keyword}'.")
        rows = self.read_rows(data, **sizes)
        self.check_size(rows.weight.sum(), rows.total.sum(axis=0))
        return rows

    def check_size(self, weight: float, total: Floats) -> None:
        if self.whole_units and weight > MOST_OBSERVATIONS:
            raise ValueError(f"The limit is {MOST_OBSERVATIONS:g} {self.units} in all.")
        if self.data_kind == "counts" and total.sum() > MOST_EVENTS:
            raise ValueError(f"The counts can add up to at most {MOST_EVENTS:g}.")

    def check_points(self, values: Any) -> Floats:
        """Checked points, one a row."""
        fields = self.point_fields
        theta = as_numbers(values, "Points")
        theta = (
            theta.reshape(-1, 1) if len(fields) == 1 and theta.ndim < 2 else np.atleast_2d(theta)
        )
        if theta.shape[1:] != (len(fields),) or not len(theta):
            raise ValueError(
                f"Give at least one point, each as {', '.join(f.name for f in fields)}."
            )
        for field, entries in zip(fields, theta.T, strict=True):
            field.domain.check(entries, field.symbol)
        self.check_point(theta)
        return theta

    def parameter_index(self, of: Of) -> int:
        return _find(of, [parameter.name for parameter in self.parameters], "parameter")

    def outcome_index(self, of: Of) -> int:
        return _find(of, [outcome.name for outcome in self.outcomes], "thing to predict")

    @cached_property
    def nothing(self) -> Summary:
        """The summary of no data."""
        return self.rows().pooled()

    def typical(self, s: Summary) -> Floats:
        """A point near the data and away from any boundary, to scale sliders by."""
        fit = self.best_fit(s)
        inside = [
            f.domain.low < x < f.domain.high for f, x in zip(self.point_fields, fit, strict=True)
        ]
        return (
            np.where(inside, fit, self.default_point) if s.weight else np.array(self.default_point)
        )

    def point_field(self, typical: Floats, j: int) -> Quantity:
        span, log = self.slider_range(typical, j)
        return replace(self.point_fields[j], typical=span, log=log)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and repr(other) == repr(self)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={value!r}" for name, value in self.constants.items())
        return f"{type(self).__name__}({shown})"


def _find(of: Of, names: list[str], kind: str) -> int:
    if of is None:
        return 0
    if isinstance(of, str) and of in names:
        return names.index(of)
    if isinstance(of, int | np.integer) and 0 <= of < len(names):
        return int(of)
    raise ValueError(f"There is no {kind} {of!r}. Choose from: {', '.join(names)}.")
