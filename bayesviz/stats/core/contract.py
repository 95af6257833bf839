"""The contract of a model: what it must state, what it may, and what follows."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core.conjugacy import Conjugacy
from bayesviz.stats.core.declarations import Outcome, Plane
from bayesviz.stats.core.kind import Kind
from bayesviz.stats.core.prior import Prior, Restriction, Spelling
from bayesviz.stats.core.quantity import Quantity, around, as_numbers, decades
from bayesviz.stats.core.summary import RowError, Summary
from bayesviz.stats.distributions import Atoms, Continuous, Marginal
from bayesviz.stats.distributions.simulated import from_draws
from bayesviz.stats.distributions.stacked import one_by_one
from bayesviz.stats.numerics import Array, Numbers, quiet

# A parameter or an outcome: its name, its index, or None for the first.
Of = int | str | None
# The lessons that may have no meaning for a model.
Topic = Literal["weighted average", "urn", "clusters", "new observations"]


class SamplingModel(Conjugacy[Prior], ABC):
    """A likelihood for rows of data, with the closed forms of `Conjugacy` where it has them.

    `prior` and `data` may be batches, and `data` may hold fractional counts, so the methods
    broadcast. `theta` is a point, whose last axis follows `point_fields`. `index` picks from
    `parameters`, and `outcome` from `outcomes`.
    """

    id: ClassVar[str]
    title: ClassVar[str]
    # What its data are, in a few words.
    about: ClassVar[str]
    kind: Kind
    parameters: tuple[Quantity, ...]
    outcomes: tuple[Outcome, ...]
    # A point to start from when there are no data.
    default_point: tuple[float, ...]

    # A model states these.

    @abstractmethod
    def sampling(self, theta: Array, m: Numbers, outcome: int) -> Marginal:
        """The distribution of an outcome of m units, at a known point."""

    @abstractmethod
    def log_likelihood_of(self, theta: Array, data: Summary) -> Array:
        """The log probability or density of the rows at a point, with every constant."""

    @abstractmethod
    def best_fit(self, data: Summary) -> Array:
        """The maximum-likelihood point."""

    @abstractmethod
    def generate(self, theta: Array, weight: Array, rng: RandomState) -> Array:
        """Random totals of one row for each weight, with a last axis for coordinates."""

    # A model may replace these.

    # The index of the parameter that people ask about first.
    main_parameter: ClassVar[int] = 0
    # Known constants that a user may set, which are also keywords of the constructor.
    constant_fields: ClassVar[tuple[Quantity, ...]] = ()
    # What the names that the constructor takes are called, if it takes some.
    names_are: ClassVar[str | None] = None
    # The constructor's arguments to begin from.
    first_constants: ClassVar[tuple[Any, ...]] = ()
    # The parameters, besides chances, whose entry in `default_point` means "no effect".
    null_parameters: ClassVar[tuple[int, ...]] = ()
    # What to tell a student in place of a lesson.
    meaningless: ClassVar[Mapping[Topic, str]] = {}
    # The mean and sd of any x values that it simulates, and that its weak prior and sliders suit.
    x_scale: tuple[float, ...] = ()

    # The columns that it reads by name, if it has no kind of data of its own.
    data_columns: tuple[str, ...] = ()

    @property
    def unknowns(self) -> int:
        """How many of the `parameters` are unknowns. The rest are derived from those."""
        return len(self.parameters)

    def completed(self, theta: Array) -> Array:
        """Points from values of the unknowns alone."""
        return theta

    def support(self, index: int) -> tuple[Numbers, Numbers]:
        """The lowest and highest value of a parameter."""
        return self.weak(np.array(self.default_point)).marginal(index).support

    def most_steps(self, rows: int) -> float:
        """How many posteriors a replay of so many rows can afford."""
        return np.inf

    def has_profile(self, data: Summary, index: int) -> bool:
        """Whether `profile` can give the likelihood's curve."""
        return True

    def scaled_to(self, data: Summary) -> Self:
        """The model with known constants that suit these data."""
        return self

    def at(self, place: Any) -> Self:
        """The model for observations at one x, if it has an x."""
        raise ValueError(f"The {self.title} model has no x to predict at.")

    def given(self, data: Summary) -> Self:
        """The model for other data sets with the same x values as these, if it has an x."""
        return self

    def with_x_of(self, data: Summary) -> Self:
        """The model whose weak prior, sliders and simulations suit these x, if it has an x."""
        return self

    @quiet
    def profile(self, data: Summary, index: int) -> Continuous:
        """The likelihood as a kernel. With several parameters, state it at their best values."""
        flat: Any = self.references["flat"].distribution
        return self.posterior(flat, data).marginal(index)

    def predictive_given(self, prior: Prior, held: Restriction, m: float, outcome: int) -> Marginal:
        """The predictive when one of several parameters is restricted, by simulation."""
        if shape := np.broadcast_shapes(prior.batch_shape, np.shape(m)):
            each, priors, ms = (
                held.shared_by(shape),
                prior.spread_to(shape),
                np.broadcast_to(m, shape),
            )
            return one_by_one(
                lambda i: self.predictive_given(priors[i], each, ms[i], outcome), shape
            )
        whole, rng = self.predictive(prior, m, outcome), RandomState(0)
        if isinstance(whole, Atoms):
            return whole
        points, lost = held.simulate(prior, rng)
        draws = self.sampling(points, m, outcome).ppf(rng.random_sample(len(points)))
        return from_draws(draws, like=whole, lost=lost)

    def formula_values(self, data: Summary) -> dict[str, Any]:
        """What the names in `formulas.updates` stand for, besides hyperparameters."""
        known = {f"known_{name}": value for name, value in self.constants.items()}
        sums = {"weight": data.weight, "total": data.total, "scatter": data.scatter}
        return known | sums | {"average": data.mean}

    def plane(self, index: int) -> Plane | None:
        """Where to picture this parameter together with another."""
        return None

    @property
    def point_fields(self) -> tuple[Quantity, ...]:
        """A point's entries: the parameters, then any that have no marginal of their own."""
        return self.parameters

    def check_point(self, theta: Array) -> None:
        """Rules that involve more than one parameter."""
        return

    def with_entry(self, theta: Array, index: int, value: float) -> Array:
        """A point with one entry changed, and the others too if it can't change alone."""
        return np.where(np.arange(len(theta)) == index, value, theta)

    def tidied(self, points: Array) -> Array:
        """Points made by `with_entry`, without the long decimals that it gave the other entries."""
        return points

    def outcome_for(self, index: int) -> int:
        """The outcome that says most about a parameter."""
        return index

    def observed(self, data: Summary, outcome: int) -> Any:
        """The value that an outcome took in the data."""
        i, is_total = self.outcomes[outcome].coordinate, self.outcomes[outcome].is_total
        return (data.total[..., i] if is_total else data.scatter[..., i, i])[()]

    def typical(self, data: Summary) -> Array:
        """A point near the data and away from any boundary, to scale sliders by."""
        if not data.weight:
            return np.array(self.default_point)
        fit = self.best_fit(data)
        pairs = zip(self.point_fields, fit, strict=True)
        inside = [field.domain.low < x < field.domain.high for field, x in pairs]
        return np.where(inside, fit, self.default_point)

    def slider_range(self, typical: Array, index: int) -> tuple[tuple[float, float], bool]:
        """What a slider for an entry of a point spans, and whether it is logarithmic."""
        domain = self.point_fields[index].domain
        if domain.high == 1:
            return ((0, 1) if domain.low >= 0 else (-0.99, 0.99)), False
        if domain.low >= 0:
            return decades(typical[index], 1, 1), True
        # During a drag, a known sd is an array.
        spread = np.max(self.observation_at(typical)[1][index])
        return around(typical[index], 3 * spread), False

    def hyper_fields(self, typical: Array) -> tuple[Quantity, ...]:
        """Every hyperparameter, with slider ranges that suit parameters near `typical`."""
        return self.weak(typical).fields(self.kind.names)

    @quiet
    def observation_at(self, theta: Array) -> tuple[Array, Array]:
        """The mean and sd of each coordinate of one observation."""
        totals = [i for i, outcome in enumerate(self.outcomes) if outcome.is_total]
        each = [self.sampling(np.asarray(theta), 1.0, i) for i in totals]
        return np.array([one.mean() for one in each]), np.array([one.std() for one in each])

    # The rest follows.

    @classmethod
    def starter(cls) -> Self:
        return cls(*cls.first_constants)

    @property
    def constants(self) -> dict[str, Any]:
        """What the constructor needs to make this model again."""
        if self.names_are:
            return {"names": list(self.kind.names)}
        return {field.name: getattr(self, field.name) for field in self.constant_fields}

    def rows(self, data: Any = (), **sizes: Any) -> Summary:
        """One checked summary for each row of data. Keywords such as n, mean and sd give one."""
        if isinstance(data, tuple) and not data and sizes.keys() - {self.kind.size_keyword}:
            return self.checked_summary(sizes)[None]
        return self.kind.read(data, **sizes)

    def checked_summary(self, given: Mapping[str, Any]) -> Summary:
        """A data set from the numbers that stand for it, which `summary_fields` names."""
        fields = self.summary_fields(np.array(self.default_point))
        # Each name's last field has its largest index, which gives its shape.
        shapes = {field.name: tuple(i + 1 for i in field.index) for field in fields}
        values = {}
        for name, shape in shapes.items():
            if name not in given:
                raise ValueError(f"'{name}' is missing. A summary needs: {', '.join(shapes)}.")
            values[name] = as_numbers(given[name], f"'{name}'")[()]
            if np.shape(values[name]) != shape:
                raise ValueError(f"'{name}' has the wrong number of entries.")
        for name in given.keys() - shapes.keys():
            raise ValueError(f"There is no field '{name[:40]}' here. Use: {', '.join(shapes)}.")
        for field in fields:
            field.domain.check(field.read(values), field.meaning.capitalize())
        try:
            return self.kind.from_summary(values)
        except RowError as error:
            raise ValueError(f"{error.problem[0].upper()}{error.problem[1:]}.") from None

    @cached_property
    def nothing(self) -> Summary:
        """The summary of no data."""
        return self.rows().pooled()

    def summary_fields(self, typical: Array) -> tuple[Quantity, ...]:
        return self.kind.summary_fields(*self.observation_at(typical))

    def to_summary(self, data: Summary) -> dict[str, Any]:
        return self.kind.to_summary(data, *self.observation_at(self.typical(data)))

    def spellings(self, typical: Array) -> dict[str, Spelling]:
        return self.weak(typical).spellings()

    def point_field(self, typical: Array, index: int) -> Quantity:
        span, log = self.slider_range(typical, index)
        return replace(self.point_fields[index], typical=span, log=log)

    def check_points(self, values: Any) -> Array:
        """Checked points, one a row."""
        fields, theta = self.point_fields, as_numbers(values, "Points")
        listed = len(fields) == 1 and theta.ndim < 2
        theta = theta.reshape(-1, 1) if listed else np.atleast_2d(theta)
        if theta.shape[1:] != (len(fields),) or not len(theta):
            names = ", ".join(field.name for field in fields)
            raise ValueError(f"Give at least one point, each as {names}.")
        for field, entries in zip(fields, theta.T, strict=True):
            field.domain.check(entries, field.symbol)
        self.check_point(theta)
        return theta

    def parameter_index(self, of: Of) -> int:
        return _find(of, [parameter.name for parameter in self.parameters], "parameter")

    def outcome_index(self, of: Of) -> int:
        return _find(of, [outcome.name for outcome in self.outcomes], "thing to predict")

    def __eq__(self, other: object) -> bool:
        return other is self or (type(other) is type(self) and repr(other) == repr(self))

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={value!r}" for name, value in self.constants.items())
        return f"{type(self).__name__}({shown})"


def _find(of: Of, names: list[str], what: str) -> int:
    if of is None:
        return 0
    if isinstance(of, str) and of in names:
        return names.index(of)
    if isinstance(of, int | np.integer) and 0 <= of < len(names):
        return int(of)
    raise ValueError(f"There is no {what} {of!r}. Choose from: {', '.join(names)}.")
