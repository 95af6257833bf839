"""Any prior times any likelihood, integrated numerically."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, Self, cast

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.stats.beliefs.base import Belief, no_mass
from bayesviz.stats.beliefs.joint_prior import JointPrior
from bayesviz.stats.beliefs.quadrature import Quadrature, Unknown, UnresolvedError
from bayesviz.stats.core.contract import SamplingModel
from bayesviz.stats.core.rows import KeptRows
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.distributions.joint import OfUnknowns
from bayesviz.stats.distributions.simulated import from_draws
from bayesviz.stats.errors import NoAnswerError
from bayesviz.stats.numerics import Array, Flags, Numbers, quiet, stack
from bayesviz.text.numbers import range_text

# The search for the posterior starts from these quantiles of the prior and of the data.
PRIOR_LEVELS, DATA_LEVELS = special.ndtr(np.linspace(-4.5, 4.5, 13)), np.linspace(0, 1, 7)
# A total without a closed form is simulated, with fewer data sets if they are long.
FEWEST_DRAWS, MOST_DRAWS, SIMULATED_VALUES = 400, 4000, 200_000
# The share of a belief at which a prediction may be undefined, and so left out.
MOST_UNDEFINED = 0.002


class RowByRow(Protocol):
    """What a numerical belief asks of its model, besides the contract of every model."""

    # The length of the data set whose total it predicts by simulation, or else 0.
    simulated_rows: int

    def totals(self, theta: Array, rng: RandomState) -> Array:
        """A simulated total at each point, or nan where the model has no distribution."""

    def jumps(self, index: int, rows: Array) -> Array:
        """The values of an unknown at which the likelihood of these rows is known to jump."""


@dataclass(frozen=True, eq=False, repr=False)
class Numerical(Belief):
    """`prior` to a `power`, times the likelihood of the rows `seen`. One of the two may be a batch.

    `limits` holds each truncation, as an unknown's index and its lowest and highest value.
    """

    prior: JointPrior
    seen: KeptRows
    power: float = 1.0
    limits: tuple[tuple[int, float, float], ...] = ()

    def absorb(self, data: Summary) -> Self:
        posterior = replace(self, seen=self.seen + data)
        # Data that the prior rules out are reported now, and not at the first question.
        if not posterior.batch_shape and not posterior._is_prior:
            _ = posterior._quadrature.proper
        return posterior

    @property
    def batch_shape(self) -> tuple[int, ...]:
        return np.broadcast_shapes(self.prior.batch_shape, np.shape(self.seen.weight))

    def __getitem__(self, steps: Any) -> Self:
        if self.prior.batch_shape:
            return replace(self, prior=self.prior[steps])
        return replace(self, seen=self.seen[steps])

    def joined(self, others: Sequence[Belief]) -> Self | None:
        """The others as one batch, if they differ from this one only in their priors' numbers."""
        priors = [other.prior for other in others if isinstance(other, Numerical)]
        batch = self.prior.joined(priors) if len(priors) == len(others) else None
        return replace(self, prior=batch) if batch else None

    @property
    def _is_prior(self) -> bool:
        return not np.any(self.seen.weight) and self.power == 1 and not self.limits

    @property
    def proper(self) -> Flags:
        if self._is_prior or (self.prior.proper and self.power >= 1):
            return self.prior.proper
        return self._quadrature.proper

    @property
    def _quadrature(self) -> Quadrature:
        # It is kept with the rows, so the posterior and the evidence share one integration.
        # A batch's grid is too large to keep.
        if self.batch_shape or not self.seen.weight:
            return self._own_quadrature
        return self.seen.kept((self.model, self.prior, self.power, self.limits), self._integrate)

    @cached_property
    def _own_quadrature(self) -> Quadrature:
        return self._integrate()

    def _integrate(self) -> Quadrature:
        # The functions below hold no reference to `seen` itself, which would make a cycle.
        model, prior, power, seen = self.model, self.prior, self.power, replace(self.seen)
        if prior.batch_shape and np.ndim(seen.weight):
            raise ValueError("The prior and the data can't both be a batch.")

        def functions(prior: JointPrior, seen: KeptRows) -> tuple[OfUnknowns, OfUnknowns]:
            return (
                lambda *values: power * prior.log_density(values),
                lambda *values: model.log_likelihood_of(stack(*values, axis=-1), seen),
            )

        def part(steps: slice) -> tuple[OfUnknowns, OfUnknowns]:
            if prior.batch_shape:
                return functions(prior[steps], seen)
            return functions(prior, seen[steps])

        rows, may_be_improper = len(seen.distinct[0]), not prior.proper or power < 1
        return Quadrature(
            *functions(prior, seen), self._unknowns(), self.batch_shape, rows, part, may_be_improper
        )

    def _unknowns(self) -> list[Unknown]:
        prior, rows, unknowns = self.prior, self.seen.distinct[0], []
        levels = PRIOR_LEVELS.reshape(-1, *[1] * len(prior.batch_shape), 1)
        quantiles = prior.quantiles(levels + np.zeros(len(prior.names)))
        for index, (name, domain) in enumerate(zip(prior.names, prior.domains, strict=True)):
            low, high = domain.low, domain.high
            if np.all(self.seen.weight):
                allowed = self.model.parameters[index].domain
                low, high = max(low, allowed.low), min(high, allowed.high)
            for limited, least, most in self.limits:
                if limited == index:
                    low, high = max(low, least), min(high, most)
            # The smallest float stands for "above zero", and a pole must sit on zero itself.
            low = 0.0 if 0 < low < 1e-300 else low
            if domain.whole:
                low, high = np.ceil(low), np.floor(high)
            if low > high or (low == high and not domain.whole):
                raise NoAnswerError(f"The prior of {name} allows no value that the model can use.")
            hints = np.quantile(quantiles[..., index], np.linspace(0, 1, len(PRIOR_LEVELS)))
            if len(rows):
                hints = np.append(hints, np.quantile(rows[:, 0], DATA_LEVELS))
            hints = hints[(hints >= low) & (hints <= high)]
            breaks = () if domain.whole else cast(RowByRow, self.model).jumps(index, rows)
            unknowns.append(Unknown(name, low, high, domain.whole, hints, breaks))
        return unknowns

    @property
    def _log_area(self) -> Numbers:
        return 0.0 if self._is_prior else self._quadrature.log_area

    def _log_evidence(self, data: Summary) -> Numbers:
        try:
            return self.absorb(data)._log_area - self._log_area
        except NoAnswerError as error:
            if isinstance(error, UnresolvedError) or np.ndim(data.weight) or self.batch_shape:
                raise
            return -np.inf

    @quiet
    def log_density(self, theta: Array) -> Array:
        """At points whose last axis starts with the unknowns, up to a constant."""
        values = np.moveaxis(theta, -1, 0)[: self.model.unknowns]
        logs = self.power * self.prior.log_density(list(values))
        for index, low, high in self.limits:
            logs = np.where((values[index] >= low) & (values[index] <= high), logs, -np.inf)
        logs = logs + self.model.log_likelihood_of(theta, self.seen)
        return np.where(np.isnan(logs), -np.inf, logs)

    def _marginal(self, index: int) -> Marginal:
        model = self.model
        if index >= model.unknowns:
            return self._quadrature.derived(
                lambda *values: model.completed(stack(*values, axis=-1))[..., index],
                model.parameters[index].domain.whole,
            )
        if self._is_prior and not np.ndim(self.seen.weight):
            return self.prior.marginal(index) or self._quadrature.marginal(index)
        return self._quadrature.marginal(index)

    def _predictive(self, model: SamplingModel, m: float, outcome: int) -> Marginal:
        rows = cast(RowByRow, model).simulated_rows
        if rows:
            draws = FEWEST_DRAWS if self.batch_shape else SIMULATED_VALUES // rows
            totals = self._simulate(model, int(np.clip(draws, FEWEST_DRAWS, MOST_DRAWS)))
            return from_draws(totals, model.kind.discrete)
        # A posterior has ruled out impossible points, unless it is asked about other columns.
        if len(model.data_columns) > 1 or not np.all(self.seen.weight):
            self._simulate(model, FEWEST_DRAWS)
        return self._quadrature.predictive(
            lambda *values: model.sampling(stack(*values, axis=-1), m, outcome)
        )

    def _simulate(self, model: SamplingModel, draws: int) -> Array:
        """Simulated totals. It refuses if too many of them have no distribution."""
        rng = RandomState(0)
        totals = cast(RowByRow, model).totals(self._draw((draws, *self.batch_shape), rng), rng)
        if np.any(np.isnan(totals).mean(axis=0) > MOST_UNDEFINED):
            raise NoAnswerError(
                "The model can't predict here, because some likely values of the unknowns give a "
                "distribution that doesn't exist, such as one with a negative sd or mean count."
            )
        return totals

    def _draw(self, shape: tuple[int, ...], rng: RandomState) -> Array:
        if not self._is_prior:
            return self.model.completed(self._quadrature.draw(shape, rng))
        levels = [rng.random_sample(shape) for _ in self.prior.names]
        return self.model.completed(self.prior.quantiles(np.stack(levels, axis=-1)))

    def nodes(self) -> tuple[Array, Array]:
        """Values of the unknowns, one point a row, and weights for averaging over them."""
        values, weights = self._quadrature.nodes()
        return stack(*values, axis=-1), weights

    def mode(self) -> Array:
        self._require_proper()
        return self.model.completed(self._quadrature.mode())

    def tempered(self, power: float) -> Self:
        return replace(self, power=self.power * power, seen=self.seen.scaled(power))

    def _truncate(self, index: int, low: float, high: float) -> Self:
        parameter = self.model.parameters[index]
        if index >= self.model.unknowns:
            raise ValueError(f"{parameter.name} is derived. Only an unknown can be truncated.")
        if low == high and not parameter.domain.whole:
            raise ValueError(f"To fix {parameter.name}, write {parameter.name} = {low:g}.")
        if self.proper and not self.marginal(index).between(low, high) > 0:
            raise no_mass(low, high)
        return replace(self, limits=(*self.limits, (index, low, high)))

    def __repr__(self) -> str:
        if self.batch_shape:
            return f"A path of {np.prod(self.batch_shape)} numerical beliefs"
        parts = [repr(self.prior)]
        if self.power != 1:
            parts.append(f"to the power {self.power:g}")
        for index, low, high in self.limits:
            parts.append(f"with {range_text(self.model.parameters[index].symbol, low, high)}")
        if self.seen.weight:
            parts.append("times the likelihood")
        return ", ".join(parts)
