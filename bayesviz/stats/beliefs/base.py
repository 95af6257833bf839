"""What every prior and posterior can do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core.contract import Of, SamplingModel
from bayesviz.stats.core.quantity import Domain
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import Marginal
from bayesviz.stats.errors import ImproperError
from bayesviz.stats.numerics import Array, Flags, Numbers, Reading, floats, quiet, remembered
from bayesviz.text.escaping import plain
from bayesviz.text.numbers import interval_text, moment


@dataclass(frozen=True, eq=False, repr=False)
class Belief(ABC):
    """An immutable prior or posterior, or a batch of them."""

    model: SamplingModel

    # Each kind states these.

    @abstractmethod
    def absorb(self, data: Summary) -> Self:
        """The posterior, given sufficient statistics."""

    @abstractmethod
    def _log_evidence(self, data: Summary) -> Numbers: ...

    @abstractmethod
    def _marginal(self, index: int) -> Marginal: ...

    @abstractmethod
    def _predictive(self, model: SamplingModel, m: float, outcome: int) -> Marginal:
        """`model` is the belief's own, set at the x to predict at if it has one."""

    @abstractmethod
    def _draw(self, shape: tuple[int, ...], rng: RandomState) -> Array:
        """Points, in a shape that ends with the batch's."""

    @abstractmethod
    def _truncate(self, index: int, low: float, high: float) -> "Belief": ...

    @abstractmethod
    def tempered(self, power: float) -> "Belief":
        """The belief raised to a power: firmer above 1, vaguer below."""

    @property
    @abstractmethod
    def batch_shape(self) -> tuple[int, ...]:
        """() for one belief, and (steps,) for a path."""

    @property
    def proper(self) -> Flags:
        return True

    def joined(self, others: "Sequence[Belief]") -> Self | None:
        """The others as one batch, if they differ from this one only in numbers that can be."""
        return None

    def mode(self) -> Array:
        """The most probable point, parameter by parameter; nan where there is no single one."""
        distributions = [self.marginal(index) for index in range(len(self.model.parameters))]
        return np.array([distribution.mode() for distribution in distributions])

    # The rest follows.

    def update(self, data: Any = (), **sizes: Any) -> Self:
        """The posterior after these rows."""
        return self.absorb(self.model.rows(data, **sizes).pooled())

    def path(self, data: Any = (), **sizes: Any) -> Self:
        """A batch of beliefs: this one, then the posterior after each row."""
        return self.absorb(self.model.rows(data, **sizes).running())

    def log_evidence(self, data: Any = (), **sizes: Any) -> Reading:
        """The log probability, or log density, of the rows as given."""
        return self.log_evidence_of(self.model.rows(data, **sizes).pooled())

    @quiet
    def log_evidence_of(self, data: Summary) -> Reading:
        self._require_proper(
            "An improper prior has no evidence: its height is arbitrary, so the evidence would be"
            " too. Give it a proper prior instead."
        )
        return floats(np.where(data.weight > 0, self._log_evidence(data), 0))

    def marginal(self, of: Of = None) -> Marginal:
        """The distribution of one parameter."""
        return self._proper_marginal(self.model.parameter_index(of))

    @remembered
    @quiet
    def _proper_marginal(self, index: int) -> Marginal:
        self._require_proper()
        return self._marginal(index)

    def predictive(self, m: float = 1, of: Of = None, *, at: Numbers | None = None) -> Marginal:
        """The distribution of the total over m more trials, units of exposure or observations.

        A regression predicts `at` an x.
        """
        m = self.model.kind.horizon.check_one(m, "The horizon m")
        return self.forecast(m, self.model.outcome_index(of), at=at)

    @quiet
    def forecast(self, m: Numbers, outcome: int, *, at: Numbers | None = None) -> Marginal:
        """`predictive` for a data set of any allowed size, to set beside the real one."""
        self._require_proper()
        model = self.model if at is None else self.model.at(at)
        return self._predictive(model, np.float64(m), outcome)

    @quiet
    def sample(self, size: int, seed: int | RandomState = 0) -> Array:
        """Points drawn from the belief, one a row."""
        self._require_proper()
        if self.batch_shape:
            raise ValueError("Draws come from one belief, not a path.")
        return self._draw((size,), seed if isinstance(seed, RandomState) else RandomState(seed))

    @quiet
    def draw_each(self, rng: RandomState, size: int | None = None) -> Array:
        """One point from each belief of a batch, or `size` of them on a first axis."""
        self._require_proper()
        points = self._draw((size or 1, *self.batch_shape), rng)
        return points if size else points[0]

    def _draw_one(self, index: int, shape: tuple[int, ...], rng: RandomState) -> Array:
        """Values of one parameter alone."""
        domain = self.model.parameters[index].domain
        return np.clip(self.marginal(index).ppf(rng.random_sample(shape)), domain.low, domain.high)

    @quiet
    def truncate(self, low: float = -np.inf, high: float = np.inf, of: Of = None) -> "Belief":
        """The belief given that a parameter lies in [low, high]. Equal ends pin it."""
        index = self.model.parameter_index(of)
        anywhere = Domain(-np.inf, np.inf)
        low = anywhere.check_one(low, "The lower end")
        high = anywhere.check_one(high, "The upper end")
        if low > high:
            raise ValueError(f"The lower end, {low:g}, must not be above the upper end, {high:g}.")
        if low == high:
            self.model.parameters[index].domain.check(low, self.model.parameters[index].symbol)
        return self._truncate(index, low, high)

    def _require_proper(self, message: str | None = None) -> None:
        if not np.all(self.proper):
            raise ImproperError(
                message
                or (
                    "This distribution is improper: its area is infinite, so it gives no "
                    "probabilities. Add data until the posterior is proper, or choose a proper "
                    "prior."
                )
            )

    def _repr_markdown_(self) -> str:
        """As a notebook shows it: a heading, and a row for each parameter."""
        heading = f"**{plain(repr(self))}**" + ("" if np.all(self.proper) else " (improper)")
        if self.batch_shape or not self.proper:
            return heading
        lines = [heading, "", "| | mean | sd | 95% interval |", "|---|---|---|---|"]
        for index, parameter in enumerate(self.model.parameters):
            distribution = self.marginal(index)
            cells = [
                parameter.symbol,
                moment(distribution, "mean"),
                moment(distribution, "std"),
                interval_text(distribution),
            ]
            lines.append(f"| {' | '.join(map(plain, cells))} |")
        return "\n".join(lines)


def no_mass(low: float, high: float) -> ValueError:
    return ValueError(f"This prior gives no probability to the range from {low:g} to {high:g}.")
