"""A model that is written as a formula."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.beliefs.numerical import Numerical
from bayesviz.stats.core.declarations import Plane
from bayesviz.stats.core.quantity import LONGEST_HORIZON, Quantity
from bayesviz.stats.core.summary import RowError
from bayesviz.stats.data.columns import NamedColumns
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.formula import Formula
from bayesviz.stats.formula.expressions import COMPARISONS, Call, Variable, parts_of
from bayesviz.stats.formula.latex import name_symbol
from bayesviz.stats.formula.prior import FormulaPrior
from bayesviz.stats.models.row_model import BLOCK, RowModel, Values
from bayesviz.stats.numerics import Array, Flags, Indices, Numbers, quiet, stack

# The most different rows, by the number of unknowns, for a formula of up to USUAL_SIZE terms
# and operations. A longer one takes fewer in proportion.
MOST_ROWS, USUAL_SIZE = {1: 50_000, 2: 20_000, 3: 2000}, 20
# Past this many, a likelihood's jumps are left for the integration to find.
MOST_JUMPS = 300
LONGEST_MEANING = 40


def from_formula(text: str) -> Numerical:
    """The prior of a model written as a formula, as docs/reference/formulas.md describes."""
    return WrittenModel(text).prior()


class WrittenModel(RowModel):
    id, title, about = "formula", "Write your own", "any small model, as a formula"
    first_constants = ("y ~ Normal(mu, sigma)\nmu ~ Normal(0, 10)\nsigma ~ HalfNormal(10)",)

    def __init__(self, formula: str) -> None:
        self.formula = Formula.parse(formula)
        self.data_columns = self.formula.columns
        self._own_prior = FormulaPrior.of(self.formula)
        self._family = self.formula.sampling.family

    @property
    def constants(self) -> dict[str, Any]:
        return {"formula": self.formula.text}

    def prior(self, text: str | None = None) -> Numerical:  # type: ignore[override]
        """The formula's own priors, or those in `text`, which has one line for each unknown."""
        formula = self.formula if text is None else self.formula.with_priors(text)
        own = formula.text == self.formula.text
        return self._belief(self._own_prior if own else FormulaPrior.of(formula))

    @cached_property
    def parameters(self) -> tuple[Quantity, ...]:  # type: ignore[override]
        formula = self.formula
        parameters = []
        for name in (*formula.priors, *formula.derived):
            meaning = formula.comment_on(name)[:LONGEST_MEANING]
            domain = formula.domain_of(name, [formula.sampling])
            parameters.append(Quantity(name, name_symbol(name), meaning, domain))
        return tuple(parameters)

    @cached_property
    def trials(self) -> str | None:
        """The column that gives each row's number of trials, if there is one."""
        first = self.formula.written_out(self.formula.sampling.expressions[0])
        if "n" in self._family.parameters and isinstance(first, Variable):
            return first.name if first.name in self.data_columns else None
        return None

    @cached_property
    def kind(self) -> NamedColumns:  # type: ignore[override]
        horizon = LONGEST_HORIZON if self._family.total else 1
        discrete = self._family.values.whole
        return NamedColumns(self.data_columns, discrete, horizon, self.trials, self._check_rows)

    @quiet
    def completed(self, theta: Array) -> Array:
        values = self._named(theta)
        derived = self.formula.evaluate([Variable(name) for name in self.formula.derived], values)
        return stack(*values.values(), *derived, axis=-1)

    def _arguments(self, values: Values) -> list[Any]:
        arguments = self.formula.evaluate(self.formula.sampling.expressions, values)
        return self._family.allowed(arguments)

    def _total(self, values: Values, m: Numbers) -> Marginal:
        family, arguments = self._family, self._arguments(values)
        if family.total and np.any(m != 1):
            return family.total(m, *arguments)
        assert family.distribution is not None
        return family.distribution(*arguments)

    def distribution(self, **values: Any) -> Marginal:
        return self._total(values, 1)

    def _log_density(self, y: Array, values: Values) -> Array:
        *others, last = self.formula.sampling.expressions
        link = self.formula.written_out(last)
        if isinstance(link, Call) and link.name in self._family.linked:
            *arguments, z = self.formula.evaluate([*others, *link.arguments], values)
            return self._family.linked[link.name](y, *self._family.allowed(arguments), z)
        return self._family.log_density(y, *self._arguments(values))

    def _exists(self, values: Values) -> Flags:
        return ~np.isnan(sum(self._arguments(values)))

    def _random(self, values: Values, shape: tuple[int, ...], rng: RandomState) -> Array:
        """It is nan where the distribution doesn't exist."""
        arguments = [np.broadcast_to(x, shape) for x in self._arguments(values)]
        exists = np.isfinite(sum(arguments))
        draws = np.full(shape, np.nan)
        draws[exists] = self._family.sample([x[exists] for x in arguments], (exists.sum(),), rng)
        return draws

    @quiet
    def fitted(self, theta: Array, x: Array, others: Values) -> Array:
        """One trial's mean at each x, down a new first axis. Without a mean, it is the median."""
        values = (
            self._named(theta) | others | {str(self.kind.x): x.reshape(-1, *[1] * (theta.ndim - 1))}
        )
        if self.trials:
            values[self.trials] = 1.0
        one = self._total(values, 1)
        means = one.mean() + np.zeros((len(x), *theta.shape[:-1]))
        return (
            means if np.isfinite(means).all() or one.counts else one.median() + np.zeros_like(means)
        )

    def plane(self, index: int) -> Plane | None:
        if self.unknowns == 1:
            return None
        pair = [0, index if 0 < index < self.unknowns else 1]
        first, second = (self.parameters[i].symbol for i in pair)
        return Plane(first, second, lambda theta: (theta[..., pair[0]], theta[..., pair[1]]))

    @cached_property
    def _change_point(self) -> tuple[int, int] | None:
        """The places of an unknown and of a column that is only ever compared with it."""
        parts = self.formula.likelihood_parts
        pairs = [set(x.arguments) for x in parts if isinstance(x, Call) and x.name in COMPARISONS]
        for index, unknown in enumerate(self.formula.priors):
            for place, name in enumerate(self.data_columns[1:], 1):
                uses = parts.count(Variable(name))
                if uses and uses == pairs.count({Variable(unknown), Variable(name)}):
                    return index, place
        return None

    @cached_property
    def _pure_change_point(self) -> tuple[int, int] | None:
        """The change point, if the likelihood uses it only in comparisons with its column."""
        if not self._change_point:
            return None
        index, place = self._change_point
        unknown, column = Variable(self._own_prior.names[index]), Variable(self.data_columns[place])
        parts = self.formula.likelihood_parts
        return self._change_point if parts.count(unknown) == parts.count(column) else None

    def jumps(self, index: int, rows: Array) -> Array:
        if not self._change_point or self._change_point[0] != index:
            return np.empty(0)
        places = np.unique(rows[:, self._change_point[1]])
        return places if len(places) <= MOST_JUMPS else places[:0]

    def _log_sums(self, points: Array, rows: Array, counts: Array) -> Array:
        """A change point only sorts rows into before and after, so each term is computed once."""
        if not self._pure_change_point or len(points) * len(rows) < BLOCK:
            return super()._log_sums(points, rows, counts)
        index, place = self._pure_change_point
        changes, which_change = np.unique(points[:, index], return_inverse=True)
        others, which_other = _distinct_without(points, index)
        is_a_grid = len(changes) * len(others) <= 4 * len(points)
        if not is_a_grid or counts.size * len(changes) > 100 * BLOCK:
            return super()._log_sums(points, rows, counts)
        # With the change at 0, the column is -1, 0 or 1, and rows that differ only there merge.
        kinds, kind = _distinct_without(rows, place)
        merged = np.repeat(kinds, 3, axis=0)
        merged[:, place] = np.tile([-1, 0, 1], len(kinds))
        becomes = 3 * kind + 1 + np.sign(rows[:, place] - changes[:, None]).astype(int)
        times = np.zeros((len(changes), len(merged), len(counts)))
        np.add.at(times, (np.arange(len(changes))[:, None], becomes), counts.T)
        logs = super()._log_sums(others, merged, times.mT.reshape(-1, len(merged)))
        return logs.reshape(len(changes), len(counts), -1)[which_change, :, which_other].T

    @quiet
    def _check_rows(self, table: Array) -> None:
        """Refuse too many rows, and name the first row that no value of the unknowns allows."""
        size = sum(len(list(parts_of(*s.expressions))) for s in self.formula.statements)
        most = int(MOST_ROWS[self.unknowns] * min(USUAL_SIZE / size, 1))
        if len(table) > most and len(np.unique(table, axis=0)) > most:
            raise ValueError(
                f"This formula can take at most {most:,} different rows of data. "
                "Use fewer rows, round the values, or choose a built-in model."
            )
        family, (y, *others, censored) = self._family, table.T
        values = dict.fromkeys(self.formula.priors, np.nan)
        values |= dict(zip(self.data_columns[1:], others, strict=True))
        expressions = self.formula.sampling.expressions
        arguments = self.formula.evaluate(expressions, values)
        for x, (name, domain) in zip(arguments, family.parameters_for(arguments), strict=True):
            x = np.broadcast_to(x, y.shape)
            for row in np.flatnonzero(~np.isnan(x) & ~domain.holds(x)):
                raise RowError(
                    int(row), f"in {family.signature}, {name} {domain.complaint(x[row])}"
                )
        observed = self.data_columns[0]
        for row in np.flatnonzero((censored == 0) & ~family.values.holds(y)):
            raise RowError(int(row), f"{observed} {family.values.complaint(y[row])}")
        low, high = family.support(arguments)
        outside = (y <= low) | (y >= high) if family.open_ends else (y < low) | (y > high)
        for row in np.flatnonzero((censored == 0) & outside):
            raise RowError(int(row), f"{observed} can't be {y[row]:g} under this {family.name}")

    def data_spec_of(self, columns: Mapping[str, Any]) -> dict[str, Any]:
        """Checked columns as the numbers that a scenario stores."""
        return {"values": self.rows(columns).total, "columns": list(self.data_columns)}


def _distinct_without(table: Array, column: int) -> tuple[Array, Indices]:
    """The different rows once this column is 0, and which of them each row becomes."""
    table, which = table.copy(), np.zeros(len(table), np.intp)
    table[:, column] = 0
    # Column by column is many times quicker than `np.unique` on whole rows.
    for values in table.T:
        distinct, codes = np.unique(values, return_inverse=True)
        _, which = np.unique(which * len(distinct) + codes, return_inverse=True)
    rows = np.empty((which.max() + 1, table.shape[1]))
    rows[which] = table
    return rows, which
