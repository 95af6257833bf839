"""What the families on one parameter share."""

from typing import ClassVar, Self

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core.prior import ConjugatePrior
from bayesviz.stats.distributions import Continuous
from bayesviz.stats.numerics import Array, Flags


class Univariate(ConjugatePrior):
    """The hyperparameters are the arguments of `distribution`, in their order."""

    distribution: ClassVar[type[Continuous]]

    def marginal(self, index: int) -> Continuous:
        return self.distribution(*self.values.values())

    @property
    def proper(self) -> Flags:
        return self.marginal(0).proper

    def mode(self) -> Array:
        distribution = self.marginal(0)
        (turn,) = distribution.turning_points()
        return (np.maximum(turn, distribution.support[0]) + distribution.batch)[..., None]

    def with_quantiles(self, index: int, chances: Array, values: Array) -> Self:
        return type(self)(*self.distribution.through(chances, values).arguments)

    def draw_given(self, index: int, values: Array, rng: RandomState) -> Array:
        return values[..., None]
