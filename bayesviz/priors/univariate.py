"""What the families on one parameter share."""

from abc import abstractmethod
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import RandomState

from bayesviz.core.prior import ConjugatePrior, written
from bayesviz.marginals import Continuous
from bayesviz.numerics import Array, Numbers


class Univariate(ConjugatePrior):
    """The hyperparameters are the arguments of `law`, in their order."""

    law: ClassVar[type[Continuous]]

    def marginal(self, index: int) -> Continuous:
        return self.law(*self.values.values())

    @property
    def proper(self) -> Any:
        return self.marginal(0).proper

    @abstractmethod
    def _peak(self) -> Numbers:
        """Where the density is highest, or nan."""

    def mode(self) -> Array:
        return (self._peak() + np.zeros(self.batch_shape))[..., None]

    def with_quantiles(self, index: int, chances: Array, values: Array) -> Self:
        return type(self)(*self.law.through(chances, values).arguments)

    def draw_given(self, index: int, values: Array, rng: RandomState) -> Array:
        return values[..., None]

    @property
    def notation(self) -> str:
        return f"{self.law.name}({', '.join(map(written, self.values.values()))})"
