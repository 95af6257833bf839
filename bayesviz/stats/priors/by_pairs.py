"""What the families share whose every parameter is one of a Normal-Inverse-Gamma pair."""

from abc import abstractmethod
from typing import Self

from bayesviz.stats.core.prior import ConjugatePrior
from bayesviz.stats.distributions import Continuous
from bayesviz.stats.numerics import Array, Numbers
from bayesviz.stats.priors.normal_inverse_gamma import NormalInverseGamma


class ByPairs(ConjugatePrior):
    @abstractmethod
    def alone(self, index: int) -> tuple[NormalInverseGamma, int]:
        """The prior of a parameter's pair, and the parameter's index in it."""

    @abstractmethod
    def _with_own(self, index: int, own: NormalInverseGamma) -> Self:
        """The prior with that pair's replaced."""

    def marginal(self, index: int) -> Continuous:
        own, which = self.alone(index)
        return own.marginal(which)

    def weight(self, index: int) -> Numbers:
        own, which = self.alone(index)
        return own.weight(which)

    def with_mean(self, index: int, mean: Numbers, weight: Numbers) -> Self:
        own, which = self.alone(index)
        return self._with_own(index, own.with_mean(which, mean, weight))

    def with_quantiles(self, index: int, chances: Array, values: Array) -> Self:
        own, which = self.alone(index)
        return self._with_own(index, own.with_quantiles(which, chances, values))
