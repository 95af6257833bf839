"""What every prior and posterior can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.random import RandomState

from bayesviz.core.mathematics import Mathematics, Of
from bayesviz.core.quantity import LONGEST_HORIZON, NOT_NEGATIVE, Domain, as_numbers
from bayesviz.core.summary import Summary
from bayesviz.marginals import Marginal
from bayesviz.numerics import Floats, floats, log_sum, quiet, remembered


class ImproperError(ValueError):
    """The belief has infinite total mass, so it has no probabilities."""


@dataclass(frozen=True, eq=False, repr=False)
class Belief(ABC):
    """An immutable prior or posterior, or a batch of them."""

    model: Mathematics

    # Each kind states these.

    @abstractmethod
    def absorb(self, s: Summary) -> Self:
        """The posterior, given sufficient statistics."""

    @abstractmethod
    def _log_evidence(self, s: Summary) -> Floats: ...

    @abstractmethod
    def _marginal(self, j: int) -> Marginal: ...

    @abstractmethod
    def _predictive(self, m: Floats, k: int) -> Marginal: ...

    @abstractmethod
    def _sample(self, size: int, rng: RandomState) -> Floats: ...

    @abstractmethod
    def _truncate(self, j: int, low: float, high: float) -> "Belief": ...

    @abstractmethod
    def tempered(self, power: float) -> "Belief":
        """The belief raised to a power: firmer above 1, vaguer below."""

    @property
    def proper(self) -> Floats:
        return True

    def mode(self) -> Floats:
        """The most probable point, parameter by parameter; nan where there is no single one."""
        laws = [self.marginal(j) for j in range(len(self.model.parameters))]
        return np.array([highest_peak(law) for law in laws])

    # The rest follows.

    def update(self, data: Any = (), **sizes: Any) -> Self:
        """The posterior after these rows."""
        return self.absorb(self.model.rows(data, **sizes).pooled())

    def path(self, data: Any = (), **sizes: Any) -> Self:
        """A batch of beliefs: this one, then the posterior after each row."""
        return self.absorb(self.model.rows(data, **sizes).running())

    def log_evidence(self, data: Any = (), **sizes: Any) -> Floats:
        """The log probability, or log density, of the rows as given."""
        return self.log_evidence_of(self.model.rows(data, **sizes).pooled())

    @quiet
    def log_evidence_of(self, s: Summary) -> Floats:
        self._require_proper(
            "An improper prior has no evidence: its height is arbitrary, so the evidence would be"
            " too. Give it a proper prior instead."
        )
        return floats(np.where(s.weight > 0, self._log_evidence(s), 0))

    def marginal(self, of: Of = None) -> Marginal:
        """The law of one parameter."""
        return self._proper_marginal(self.model.parameter_index(of))

    @remembered
    @quiet
    def _proper_marginal(self, j: int) -> Marginal:
        self._require_proper()
        return self._marginal(j)

    def predictive(self, m: float = 1, of: Of = None) -> Marginal:
        """The law of the total over m more trials, units of exposure or observations."""
        whole = self.model.whole_units
        horizon = Domain(1 if whole else 1e-12, LONGEST_HORIZON, whole=whole)
        return self.forecast(horizon.check_one(m, "The horizon m"), self.model.outcome_index(of))

    @quiet
    def forecast(self, m: float, k: int) -> Marginal:
        """`predictive` for a data set of any allowed size, to set beside the real one."""
        self._require_proper()
        return self._predictive(floats(m), k)

    @quiet
    def sample(self, size: int, seed: int | RandomState = 0) -> Floats:
        """Points drawn from the belief, one a row."""
        if self.marginal().batch.ndim:
            raise ValueError("Draws come from one belief, not a path.")
        return self._sample(size, seed if isinstance(seed, RandomState) else RandomState(seed))

    @quiet
    def truncate(self, low: float = -np.inf, high: float = np.inf, of: Of = None) -> "Belief":
        """The belief given that a parameter lies in [low, high]. Equal ends pin it."""
        j = self.model.parameter_index(of)
        anywhere = Domain(-np.inf, np.inf)
        low, high = (
            anywhere.check_one(low, "The lower end"),
            anywhere.check_one(high, "The upper end"),
        )
        if low > high:
            raise ValueError(f"The lower end, {low:g}, must not be above the upper end, {high:g}.")
        if low == high:
            self.model.parameters[j].domain.check(low, self.model.parameters[j].symbol)
        return self._truncate(j, low, high)

    def _require_proper(self, message: str | None = None) -> None:
        if not np.all(self.proper):
            raise ImproperError(
                message
                or "This belief is improper: its total mass is infinite, so it has no"
                " probabilities. Add data until the posterior is proper, or choose a proper"
                " prior."
            )

    def _repr_markdown_(self) -> str:
        from bayesviz.beliefs.display import as_markdown

        return as_markdown(self)


def highest_peak(law: Marginal) -> float:
    peaks = law.modes()
    heights = law.logpmf(peaks) if len(law.atoms()[0]) else law.logpdf(peaks)
    best = [x for x, height in zip(peaks, heights, strict=True) if height >= heights.max() - 1e-9]
    return best[0] if len(best) == 1 else np.nan


def no_mass(low: float, high: float) -> ValueError:
    return ValueError(f"This prior gives no probability to the range from {low:g} to {high:g}.")


@quiet
def checked_log_weights(weights: Any, size: int) -> Floats:
    """Normalised logs of weights that a user gave, which are equal by default."""
    weights = np.ones(size) if weights is None else np.atleast_1d(as_numbers(weights, "Weights"))
    if weights.shape != (size,):
        raise ValueError(f"Give {size} weights, one for each part.")
    if not NOT_NEGATIVE.check(weights, "A weight").sum():
        raise ValueError("At least one weight must be greater than 0.")
    return np.log(weights / weights.sum())


@quiet
def normalised(log_weights: Floats) -> Floats:
    # Centre first: a sum of logs near -1e9 keeps only seven decimals.
    top = np.max(log_weights, axis=0)
    if np.any(top == -np.inf):
        raise ValueError(
            "The data are impossible under this prior, so there is no posterior."
            " Give some probability to values that could have produced them."
        )
    return log_weights - top - log_sum(log_weights - top)


def weighed(log_weights: Floats, logs: Floats) -> Floats:
    """Add weights, whose batch may have fewer axes, to one log for each part."""
    room = (slice(None),) + (None,) * (logs.ndim - log_weights.ndim)
    return log_weights[room] + logs
