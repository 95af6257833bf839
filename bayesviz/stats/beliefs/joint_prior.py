"""A prior on one to three unknowns that needn't be conjugate to anything."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from bayesviz.stats.core.prior import REACH
from bayesviz.stats.core.quantity import Domain
from bayesviz.stats.distributions import Continuous, Marginal
from bayesviz.stats.distributions.from_scipy import as_marginal
from bayesviz.stats.numerics import Array, quiet, stack


class JointPrior(ABC):
    """Each unknown has a distribution, which may depend on the others."""

    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def domains(self) -> list[Domain]:
        """For each unknown, bounds that hold all of its probability."""

    @abstractmethod
    def log_density(self, values: Sequence[Array]) -> Array:
        """At one array for each unknown. It is normalised unless the prior is improper."""

    @abstractmethod
    def conditional(self, index: int, known: dict[str, Array]) -> Marginal | None:
        """One unknown's distribution, given those before it in `order`. None if improper."""

    @abstractmethod
    def marginal(self, index: int) -> Marginal | None:
        """One unknown's distribution, if it has a closed form."""

    def kernel(self, index: int) -> Continuous | None:
        """The shape of one unknown's prior, if that is improper."""
        return None

    @property
    def order(self) -> list[int]:
        return list(range(len(self.names)))

    @property
    def proper(self) -> bool:
        return True

    @property
    def batch_shape(self) -> tuple[int, ...]:
        return ()

    def __getitem__(self, steps: Any) -> Self:
        return self

    def joined(self, others: Sequence[Any]) -> Self | None:
        """The others as one batch, if they differ from this prior only in their numbers."""
        return None

    @quiet
    def quantiles(self, levels: Array) -> Array:
        """The points at these probabilities. The last axis of both is for the unknowns.

        Random probabilities give draws. An improper prior gives values on the scale of 1.
        """
        known: dict[str, Array] = {}
        for index in self.order:
            domain, level = self.domains[index], levels[..., index]
            if distribution := self.conditional(index, known):
                x = distribution.ppf(level)
            elif domain.high < np.inf:
                x = domain.high * level
            else:
                x = level / (1 - level) if domain.low >= 0 else np.log(level / (1 - level))
            # A vague prior's quantiles can round to 0 or to infinity.
            least = 1 / REACH if domain.low >= 0 and not domain.whole else -REACH
            known[self.names[index]] = np.clip(x, least, REACH)
        return stack(*(known[name] for name in self.names), axis=-1)


class IndependentPriors(JointPrior):
    """One distribution for each unknown: SciPy's, such as `stats.gamma(2)`, or one of ours."""

    def __init__(self, distributions: Mapping[str, Any]) -> None:
        self.distributions = {name: as_marginal(given) for name, given in distributions.items()}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.distributions)

    @property
    def domains(self) -> list[Domain]:
        each = self.distributions.values()
        return [Domain(float(one.support[0]), float(one.support[1]), one.counts) for one in each]

    def log_density(self, values: Sequence[Array]) -> Array:
        total: Any = 0.0
        for one, x in zip(self.distributions.values(), values, strict=True):
            total = total + (one.logpmf(x) if one.counts else one.logpdf(x))
        return total

    def conditional(self, index: int, known: dict[str, Array]) -> Marginal:
        return self.marginal(index)

    def marginal(self, index: int) -> Marginal:
        return self.distributions[self.names[index]]

    def __repr__(self) -> str:
        return f"independent priors for {', '.join(self.names)}"


class FlatPrior(JointPrior):
    """Flat over these domains, so that a posterior is the likelihood. `like` gives its scale."""

    def __init__(self, like: JointPrior, domains: list[Domain]) -> None:
        self.like, self._domains = like, domains[: len(like.names)]

    @property
    def names(self) -> tuple[str, ...]:
        return self.like.names

    @property
    def domains(self) -> list[Domain]:
        return self._domains

    @property
    def proper(self) -> bool:
        return False

    def log_density(self, values: Sequence[Array]) -> Array:
        return np.zeros(np.shape(values[0]))

    def conditional(self, index: int, known: dict[str, Array]) -> Marginal | None:
        return self.like.conditional(index, known)

    def marginal(self, index: int) -> None:
        return None
