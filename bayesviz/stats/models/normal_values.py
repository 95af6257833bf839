"""What the three models of single normal values share."""

from abc import abstractmethod

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core.declarations import Outcome, Term
from bayesviz.stats.core.prior import Prior
from bayesviz.stats.core.quantity import REAL, SQUARED, Quantity
from bayesviz.stats.core.random_draws import as_totals
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.data import Measurements
from bayesviz.stats.models.model import Model
from bayesviz.stats.numerics import Array, Numbers

TOTAL = Outcome("total", "total of")
MEAN = Quantity("mean", "μ", "mean", REAL)
VARIANCE = Quantity("variance", "σ²", "variance", SQUARED)
# h(y) in the natural form, where the variance is unknown.
CONSTANT_H = Term(r"(2\pi)^{-1/2}", lambda data: -data.weight * np.log(2 * np.pi) / 2)
STUDENT_COMPOUND = (
    "Averaging normals of many widths gives a Student t distribution, which has heavier tails. "
    "Student t distributions are not an exponential family."
)


class NormalValues(Model[Prior]):
    kind = Measurements()

    @abstractmethod
    def moments(self, theta: Array) -> tuple[Numbers, Numbers]:
        """The mean and variance at a point: the parameters, with any known constant."""

    def log_likelihood_of(self, theta: Array, data: Summary) -> Array:
        mean, variance = self.moments(theta)
        return log_normal(data.weight, data.squares_about(mean), variance)

    def generate(self, theta: Array, weight: Array, rng: RandomState) -> Array:
        mean, variance = self.moments(theta)
        return as_totals(rng.normal(mean * weight, np.sqrt(variance * weight)))


def log_normal(n: Numbers, squares: Numbers, variance: Numbers) -> Array:
    """The log density of n normal errors with this sum of squares."""
    return -(n * np.log(2 * np.pi * variance) + squares / variance) / 2


def sample_sd(data: Summary) -> float:
    """0 where there are too few values to show any spread."""
    return float(np.sqrt(data.squares / (data.weight - 1))) if data.weight > 1 else 0.0
