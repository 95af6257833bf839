"""What a conjugate belief shares with one that is cut from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from bayesviz.stats.beliefs.base import Belief
from bayesviz.stats.core.prior import ConjugatePrior
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.numerics import Flags, quiet


@dataclass(frozen=True, eq=False, repr=False)
class InFamily(Belief):
    """A belief that is updated by updating a member of the model's conjugate family."""

    distribution: ConjugatePrior

    @quiet
    def absorb(self, data: Summary) -> Self:
        return replace(self, distribution=self.model.posterior(self.distribution, data))

    def tempered(self, power: float) -> Self:
        return replace(self, distribution=self.distribution.tempered(power))

    @property
    def batch_shape(self) -> tuple[int, ...]:
        return self.distribution.batch_shape

    @cached_property
    @quiet
    def proper(self) -> Flags:
        return self.distribution.proper & np.ones(self.batch_shape, bool)
