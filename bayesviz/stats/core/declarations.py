"""The small records in which a model describes itself to the pages."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bayesviz.stats.core.prior import ConjugatePrior
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.numerics import Array, Flags


@dataclass(frozen=True)
class Outcome:
    """Something to predict about m more observations."""

    name: str
    # The words before the horizon, as in "successes in". The horizon brings its own units.
    phrase: str
    coordinate: int = 0
    # The power of the data's unit that it is in: 1 for a total, and 2 for a sum of squares.
    unit_power: int = 1
    # Which data sets have no such outcome, unless it is a total. One value has no spread.
    is_absent: Callable[[Summary], Flags] = lambda data: data.weight == 1

    @property
    def is_total(self) -> bool:
        return self.unit_power == 1

    def describe(self, m: str) -> str:
        return f"{self.phrase} {m}"


@dataclass(frozen=True)
class Place:
    """An x to predict at first, and a range of them to offer."""

    start: float
    span: tuple[float, float]
    whole: bool = False


@dataclass(frozen=True)
class Formulas:
    """The derivation, in LaTeX."""

    sampling: str
    prior: str
    likelihood: str
    product: str
    predictive: str
    # Each new hyperparameter, as in "<alpha> + <total>". A <name> is a hyperparameter, or one of
    # the model's `formula_values`. It becomes a symbol or a number.
    updates: dict[str, str]
    symbols: dict[str, str]


@dataclass(frozen=True)
class Reference:
    """A prior that goes by a name, and its density as a textbook gives it."""

    name: str
    distribution: ConjugatePrior
    formula: str


@dataclass(frozen=True)
class Plane:
    """Where a model with several parameters is pictured. `project` takes points to x and y."""

    x_title: str
    y_title: str
    project: Callable[[Array], tuple[Array, Array]]
    # The names at the corners of a simplex, if it is one.
    corners: tuple[str, ...] = ()
    # The coordinates of the data that share these axes, if any do.
    data: tuple[int, ...] = ()


@dataclass(frozen=True)
class Term:
    """One piece of a formula: its LaTeX, and the function that gives its value."""

    latex: str
    value: Callable[[Any], Any]


@dataclass(frozen=True)
class NaturalForm:
    """p(y | η) = h(y) g(η)ⁿ exp(η·T(y)), with the density f(χ, ν) g(η)^ν exp(η·χ) on η.

    η, T, χ, ν and g give lists of parts: numbers, vectors or matrices. g has a part for each
    count in ν. The values of g, h and f are logs.
    """

    # Of a point.
    eta: Term
    g: Term
    # Of a summary.
    statistic: Term
    h: Term
    # Of a conjugate prior. From χ itself, f would lose the spread of data far from zero.
    chi: Term
    nu: Term
    f: Term
    # What η is, and what the same χ and ν would mean on the usual scale.
    scale: str
    # Whether the predictive is still an exponential family.
    compound: str
    # The entry of χ that says most about parameter j, from χ, ν and j: its name and value.
    entry: Callable[[Any, Any, int], tuple[str, Array]] = lambda chi, nu, j: ("χ", chi[0])
