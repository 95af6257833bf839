"""What all models with a single parameter share."""

from typing import ClassVar

import numpy as np
from numpy.random import RandomState

from bayesviz.beliefs.base import highest_peak
from bayesviz.core.declarations import Hyper
from bayesviz.core.quantity import decades
from bayesviz.core.summary import Summary
from bayesviz.families.model import Model
from bayesviz.marginals import Continuous, Marginal, compound
from bayesviz.numerics import Floats, quiet


class OneParameter(Model):
    """`law` is the conjugate family. Its arguments are the hyperparameters, in their order."""

    law: ClassVar[type[Continuous]]

    def marginal(self, h: Hyper, j: int) -> Continuous:
        return self.law(*(h[name] for name in self.references["flat"]))

    @quiet
    def profile(self, s: Summary, j: int) -> Continuous:
        return self.marginal(self.posterior(self.references["flat"], s), 0)

    def with_quantiles(self, h: Hyper, j: int, p: Floats, x: Floats) -> Hyper:
        return dict(zip(self.references["flat"], self.law.through(p, x).arguments, strict=True))

    def tempered(self, h: Hyper, power: float) -> Hyper:
        # The log density is linear in the hyperparameters, and zero at the flat prior.
        return {
            name: flat + power * (h[name] - flat) for name, flat in self.references["flat"].items()
        }

    def mode(self, h: Hyper) -> Floats:
        return np.array([highest_peak(self.marginal(h, 0))])

    def draw(self, h: Hyper, j: int, values: Floats, rng: RandomState) -> Floats:
        return values[:, None]

    def marginal_given(self, h: Hyper, j: int, law: Marginal, other: int) -> Marginal:
        return law

    def predictive_given(self, h: Hyper, j: int, law: Marginal, m: Floats, k: int) -> Marginal:
        return compound(law, lambda x: self.sampling(x[..., None], m, k))

    def slider_range(self, typical: Floats, j: int) -> tuple[tuple[float, float], bool]:
        if self.parameters[0].domain.high == 1:
            return (0, 1), False
        return decades(typical[0], 1, 1), True
