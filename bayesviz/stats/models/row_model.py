"""A model that states only the distribution of one row. Everything else is numerical."""

from abc import abstractmethod
from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import RandomState
from scipy import optimize

from bayesviz.stats.beliefs.joint_prior import FlatPrior, IndependentPriors, JointPrior
from bayesviz.stats.beliefs.numerical import Numerical
from bayesviz.stats.core.contract import Topic
from bayesviz.stats.core.declarations import Outcome
from bayesviz.stats.core.quantity import REAL, Domain, Quantity, around
from bayesviz.stats.core.rows import CENSORING, KeptRows, require_uncensored
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.data.columns import NamedColumns
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.distributions.continuous import UNDERFLOW, Continuous, refine
from bayesviz.stats.distributions.far_tail import log_far_integral, log_far_sum
from bayesviz.stats.distributions.from_scipy import FromSciPy, as_marginal
from bayesviz.stats.errors import NoAnswerError
from bayesviz.stats.models.model import Model
from bayesviz.stats.numerics import Array, Flags, Numbers, quiet

# Points and rows are taken in blocks of this many terms, which fit in a processor's cache.
BLOCK, FEWEST_POINTS = 32_768, 512
# It stands for the log of zero where that may be multiplied by a count of zero.
IMPOSSIBLE = -1e300
# By the number of unknowns, how many posteriors a replay shows. Many rows get the fewest.
MOST_STEPS, MANY_ROWS = {1: 25, 2: 17, 3: 7}, 1000

# The value of each unknown and column, by name.
Values = dict[str, Any]


class RowModel(Model[Any]):
    """A subclass gives `data_columns`, `priors` and `distribution`."""

    id, title, about = "rows", "Your own", "rows of numbers"
    # The observed column, then any others that its distribution depends on.
    data_columns: tuple[str, ...] = ("y",)
    # A distribution for each of one to three unknowns, by name.
    priors: ClassVar[Mapping[str, Any]]

    @abstractmethod
    def distribution(self, *_: Any, **values: Any) -> Any:
        """The observed value's distribution, given arrays for the unknowns and other columns."""

    def prior(self, **distributions: Any) -> Numerical:  # type: ignore[override]
        """The model's own priors, with any of them replaced by name."""
        for name in distributions.keys() - self.priors.keys():
            raise ValueError(
                f"There is no unknown '{name}'. Choose from: {', '.join(self.priors)}."
            )
        return self._belief(IndependentPriors({**self.priors, **distributions}))

    outcomes = (Outcome("total", "total of"),)
    meaningless: ClassVar[Mapping[Topic, str]] = {
        "weighted average": "The posterior mean is a fixed blend of the prior mean and the data "
        "only under a conjugate prior. Choose a built-in model to see it.",
        "urn": "An urn needs a conjugate prior, whose predictions have a closed form. Choose a "
        "built-in model to see it.",
        "clusters": "Collapsed Gibbs sampling needs a conjugate prior, so that each cluster's "
        "parameters can be integrated out exactly. Choose a built-in model to see it.",
    }
    # The other columns' values where it predicts: numbers, or an array for a whole data set.
    _place: Values = {}  # noqa: RUF012
    simulated_rows = 0
    # The data that its sliders are scaled to.
    _scale: Summary | None = None

    # What a formula replaces.

    @cached_property
    def _own_prior(self) -> JointPrior:
        return IndependentPriors(self.priors)

    @cached_property
    def parameters(self) -> tuple[Quantity, ...]:  # type: ignore[override]
        pairs = zip(self._own_prior.names, self._own_prior.domains, strict=True)
        return tuple(
            Quantity(name, name, "", Domain(-np.inf, np.inf, d.whole)) for name, d in pairs
        )

    @cached_property
    def kind(self) -> NamedColumns:  # type: ignore[override]
        values = dict.fromkeys(self.data_columns[1:], 1.0) | self._named(
            np.array(self.default_point)
        )
        return NamedColumns(self.data_columns, self._total(values, 1).counts, 1)

    def _total(self, values: Values, m: Numbers) -> Marginal:
        """The distribution of the total of m observations. The kind's horizon limits m."""
        return as_marginal(self.distribution(**values))

    def _log_density(self, y: Array, values: Values) -> Array:
        one = self._total(values, 1)
        return one.logpmf(y) if one.counts else one.logpdf(y)

    def _random(self, values: Values, shape: tuple[int, ...], rng: RandomState) -> Array:
        one = self._total(values, 1)
        return one.draw(shape, rng) if isinstance(one, FromSciPy) else one.ppf(rng.random(shape))

    # The likelihood.

    @property
    def unknowns(self) -> int:
        return len(self._own_prior.names)

    def _named(self, theta: Array) -> Values:
        return {name: theta[..., i] for i, name in enumerate(self._own_prior.names)}

    def _belief(self, prior: JointPrior) -> Numerical:
        assert isinstance(self.nothing, KeptRows)
        return Numerical(self, prior, self.nothing)

    @quiet
    def log_likelihood_of(self, theta: Array, data: Summary) -> Array:
        assert isinstance(data, KeptRows)
        (rows, counts), batch = data.distinct, np.shape(data.weight)
        points = np.ascontiguousarray(theta.reshape(-1, theta.shape[-1]).T).T
        logs = self._log_sums(points, rows, counts)
        logs[~(logs > IMPOSSIBLE * 1e-10)] = -np.inf
        if not batch:
            return logs[0].reshape(theta.shape[:-1])
        if theta.shape[-2:-1] == (1,) and len(batch) == 1:
            return logs.T.reshape(*theta.shape[:-2], *batch)
        # Each point goes with the members of the batch that it broadcasts against.
        members = np.arange(len(counts)).reshape(batch)
        return logs[members, np.arange(len(points)).reshape(theta.shape[:-1])]

    def _log_sums(self, points: Array, rows: Array, counts: Array) -> Array:
        """The log likelihood at each point, with a row for each way of counting the rows."""
        logs = np.zeros((len(counts), len(points)))
        most_points = max(BLOCK // max(len(rows), 1), FEWEST_POINTS)
        most_rows = BLOCK // min(most_points, max(len(points), 1))
        for code in np.unique(rows[:, -1]):
            alike = np.flatnonzero(rows[:, -1] == code)
            for first in range(0, len(alike), most_rows):
                chosen = alike[first : first + most_rows]
                for start in range(0, len(points), most_points):
                    some = slice(start, start + most_points)
                    terms = np.fmax(self._log_terms(rows[chosen], code, points[some]), IMPOSSIBLE)
                    logs[:, some] += counts[:, chosen] @ terms
        return logs

    def _log_terms(self, rows: Array, code: float, points: Array) -> Array:
        """The log probability of each of these rows, down the first axis, at each point."""
        y, *others = rows[:, :-1].T[:, :, None]
        # A column that is the same in all these rows needs its arithmetic done only once.
        others = [x[:1] if np.all(x == x[0]) else x for x in others]
        values = self._named(points) | dict(zip(self.data_columns[1:], others, strict=True))
        if not code:
            return np.broadcast_to(self._log_density(y, values), (len(rows), len(points)))
        if self.kind.discrete:
            # "Fewer than 3" is "at most 2", and "at least 3" is "more than 2".
            y = np.ceil(y) - 1 if code in (CENSORING["<"], CENSORING[">="]) else np.floor(y)
        logs = self._log_tail(y, values, code > 0) + np.zeros(len(points))
        return np.where(self._exists(values), logs, -np.inf)

    def _log_tail(self, y: Array, values: Values, upper: bool) -> Numbers:
        """log P(Y <= y), or log P(Y > y) if `upper`, even below the smallest float."""
        one = self._total(values, 1)
        if isinstance(one, Continuous):
            return one.log_tail(y, upper)

        def from_density(y: Array, *columns: Array) -> Array:
            there, outward = dict(zip(values, columns, strict=True)), 1 if upper else -1
            far = self._total(there, 1)
            if far.counts:
                return log_far_sum(far.logpmf, y + 1 if upper else y, outward)
            return log_far_integral(lambda x: self._log_density(x, there), far.support, y, outward)

        tail = one.tail(y, upper)
        logs = refine(np.log(tail), tail < UNDERFLOW, from_density, y, *values.values())
        return np.where(logs <= 0, logs, np.log(tail))

    def jumps(self, index: int, rows: Array) -> Array:
        return np.empty(0)

    def _exists(self, values: Values) -> Flags:
        """Whether these values give the observed column a distribution."""
        return True

    @quiet
    def best_fit(self, data: Summary) -> Array:
        """Climbed to from the likeliest of the posterior's draws. It is nan if there is no peak."""
        missing = np.full((*np.shape(data.weight), len(self.parameters)), np.nan)
        if np.ndim(data.weight) or not data.weight:
            return missing
        assert isinstance(data, KeptRows)
        try:
            return data.kept((self, "best fit"), lambda: self.completed(self._climb(data)))
        except ValueError:
            return missing

    def _climb(self, data: Summary) -> Array:
        draws = self.prior().absorb(data).sample(500)[:, : self.unknowns]
        start, unit = draws[np.argmax(self.log_likelihood_of(draws, data))], draws.std(axis=0)
        whole = np.array([domain.whole for domain in self._own_prior.domains])

        def point(z: Array) -> Array:
            return np.where(whole, np.round(start + z * unit), start + z * unit)

        def cost(z: Array) -> float:
            return -float(self.log_likelihood_of(point(z), data))

        simplex = np.vstack([np.zeros(self.unknowns), np.eye(self.unknowns)])
        options = {"initial_simplex": simplex, "xatol": 1e-6, "fatol": 1e-9, "maxfev": 600}
        found = optimize.minimize(cost, simplex[0], method="Nelder-Mead", options=options)
        # A likelihood that levels off, or has a ridge, has no one best point.
        far = np.abs(found.x).max() > 1 and cost(2 * found.x) < found.fun + 1e-6
        if not found.success or far:
            raise NoAnswerError("The likelihood has no single peak.")
        return point(found.x)

    def most_steps(self, rows: int) -> float:
        return MOST_STEPS[self.unknowns] if rows <= MANY_ROWS else MOST_STEPS[3]

    def has_profile(self, data: Summary, index: int) -> bool:
        """The curve is drawn for a sole unknown, if it has a finite area."""
        if self.unknowns > 1 or index or self.parameters[0].domain.whole or not data.weight:
            return False
        try:
            self.profile(data, index)
        except ValueError:
            return False
        return True

    def profile(self, data: Summary, index: int) -> Any:
        return self._belief(self._flat_prior).absorb(data).marginal(index)

    @cached_property
    def _flat_prior(self) -> JointPrior:
        return FlatPrior(self._own_prior, [field.domain for field in self.parameters])

    # Predictions.

    def at(self, place: Any) -> Self:
        """`place` gives each other column by name, or is a number if there is only one."""
        others = self.data_columns[1:]
        if not others:
            raise ValueError("This model has no other column to predict at.")
        given = place if isinstance(place, Mapping) else {others[0]: place}
        if given.keys() != set(others):
            raise ValueError(f"Give one value for each of these, by name: {', '.join(others)}.")
        placed = copy(self)
        placed._place = {name: REAL.check_one(given[name], name) for name in others}
        placed.simulated_rows = 0
        return placed

    def given(self, data: Summary) -> Self:
        assert isinstance(data, KeptRows)
        rows, placed = data.listed, copy(self)
        others = rows[:, 1:-1] if len(rows) else np.ones((1, len(self.data_columns) - 1))
        if np.ptp(others, axis=0).any() or len(rows) > self.kind.horizon.high:
            placed._place = dict(zip(self.data_columns[1:], others.T, strict=True))
            placed.simulated_rows = len(rows)
        else:
            placed._place = dict(zip(self.data_columns[1:], others[0], strict=True))
            placed.simulated_rows = 0
        return placed

    def _values(self, theta: Array) -> Values:
        if missing := [name for name in self.data_columns[1:] if name not in self._place]:
            example = ", ".join(f"'{name}': 1" for name in missing)
            raise NoAnswerError(f"Say where to predict, as in predictive(at={{{example}}}).")
        return self._named(theta) | self._place

    @quiet
    def sampling(self, theta: Array, m: Numbers, outcome: int) -> Marginal:
        if self.simulated_rows:
            raise NoAnswerError("The total of these rows has no closed form under this model.")
        return self._total(self._values(theta), m)

    def totals(self, theta: Array, rng: RandomState) -> Array:
        size = max(self.simulated_rows, 1)
        return self.generate(theta[..., None, :], np.ones(size), rng)[..., 0].sum(axis=-1)

    @quiet
    def generate(self, theta: Array, weight: Array, rng: RandomState) -> Array:
        shape = np.broadcast_shapes(theta.shape[:-1], weight.shape)
        return self._random(self._values(theta), shape, rng)[..., None]

    def observed(self, data: Summary, outcome: int) -> Any:
        require_uncensored(data)
        return data.sum

    def outcome_for(self, index: int) -> int:
        return 0

    # Scales for axes and sliders.

    @cached_property
    def default_point(self) -> tuple[float, ...]:  # type: ignore[override]
        return tuple(self.completed(self._own_prior.quantiles(np.full(self.unknowns, 0.5))))

    def support(self, index: int) -> tuple[float, float]:
        domain = self.parameters[index].domain
        return (0.0 if 0 < domain.low < 1e-300 else domain.low), domain.high

    def with_x_of(self, data: Summary) -> Self:
        scaled = copy(self)
        scaled._scale = data
        return scaled

    def _likely_points(self, data: Summary) -> Array:
        """Draws from the posterior under the model's own priors, or from those priors alone."""

        def draw() -> Array:
            try:
                return self._belief(self._own_prior).absorb(data).sample(200)
            except ValueError:
                levels = RandomState(0).random_sample((200, self.unknowns))
                return self.completed(self._own_prior.quantiles(levels))

        assert isinstance(data, KeptRows)
        return np.nan_to_num(data.kept((self, "likely points"), draw))

    def typical(self, data: Summary) -> Array:
        return np.quantile(self._likely_points(data), 0.5, axis=0, method="nearest")

    def slider_range(self, typical: Array, index: int) -> tuple[tuple[float, float], bool]:
        points = self._likely_points(self.nothing if self._scale is None else self._scale)
        low, high = np.quantile(points[:, index], [0.1, 0.9])
        reach = max(2 * (high - low), 2.0 * self.parameters[index].domain.whole)
        first, last = around(typical[index], np.clip(reach or 1, 1e-50, 1e50))
        least, most = self.support(index)
        return (max(first, least), min(last, most)), False
