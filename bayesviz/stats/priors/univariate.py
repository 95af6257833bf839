"""What the families on one parameter share."""

from typing import ClassVar, Self

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core.prior import ConjugatePrior
from bayesviz.stats.distributions import Continuous
from bayesviz.stats.numerics import Array, Flags


class Univariate(ConjugatePrior):
    """The hyperparameters are the arguments of `law`, in their order."""

    law: ClassVar[type[Continuous]]

    def marginal(self, index: int) -> Continuous:
        return self.law(*self.values.values())

    @property
    def proper(self) -> Flags:
        return self.marginal(0).proper

    def mode(self) -> Array:
        law = self.marginal(0)
        (turn,) = law.turning_points()
        return (np.maximum(turn, law.support[0]) + law.batch)[..., None]

    def with_quantiles(self, index: int, chances: Array, values: Array) -> Self:
        return type(self)(*self.law.through(chances, values).arguments)

    def draw_given(self, index: int, values: Array, rng: RandomState) -> Array:
        return values[..., None]
