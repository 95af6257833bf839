"""Normal values with a known mean, and variance σ² ~ InverseGamma(shape, scale)."""

from typing import Any, Self

import numpy as np

from bayesviz.stats import distributions
from bayesviz.stats.core.declarations import Formulas, NaturalForm, Outcome, Reference, Term
from bayesviz.stats.core.quantity import REAL, Quantity, rounded
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.distributions import BetaPrime, Gaussian, Marginal, StudentT
from bayesviz.stats.models.normal_values import (
    CONSTANT_H,
    STUDENT_COMPOUND,
    TOTAL,
    VARIANCE,
    NormalValues,
    sample_sd,
)
from bayesviz.stats.numerics import Array, Numbers, quiet
from bayesviz.stats.priors import InverseGamma


class NormalVariance(NormalValues[InverseGamma]):
    def __init__(self, mean: float) -> None:
        self.mean = REAL.check_one(mean, "The known mean")

    def posterior(self, prior: InverseGamma, data: Summary) -> InverseGamma:
        return prior.given_squares(data.weight, data.squares_about(self.mean))

    def predictive(self, prior: InverseGamma, m: Numbers, outcome: int) -> Marginal:
        if outcome:
            return BetaPrime(m / 2, prior.shape, 2 * prior.scale)
        return StudentT(2 * prior.shape, m * self.mean, 2 * prior.scale * m)

    def log_evidence(self, prior: InverseGamma, data: Summary) -> Numbers:
        return prior.log_evidence_of_squares(data.weight, data.squares_about(self.mean))

    def sampling(self, theta: Array, m: Numbers, outcome: int) -> Marginal:
        if outcome:
            return distributions.GammaDistribution(m / 2, 0.5 / theta[..., 0])
        return Gaussian(m * self.mean, np.sqrt(m * theta[..., 0]))

    def moments(self, theta: Array) -> tuple[Numbers, Numbers]:
        return self.mean, theta[..., 0]

    @quiet
    def best_fit(self, data: Summary) -> Array:
        return (data.squares_about(self.mean) / data.weight)[..., None]

    def weak(self, typical: Array) -> InverseGamma:
        return InverseGamma.near(typical[0])

    def outcome_for(self, index: int) -> int:
        return 1

    def observed(self, data: Summary, outcome: int) -> Any:
        return data.squares_about(self.mean) if outcome else data.sum

    def scaled_to(self, data: Summary) -> Self:
        return type(self)(rounded(data.mean[0], sample_sd(data) or None)) if data.weight else self

    id, title, about = "normal-variance", "Normal variance", "measurements, mean known"
    family, default_point = InverseGamma, (1.0,)
    first_constants = (0,)
    parameters = (VARIANCE,)
    outcomes = (TOTAL, Outcome("squares", "sum of squares about μ in", unit_power=2))
    constant_fields = (Quantity("mean", "μ", "known mean", REAL, (-10, 10)),)
    reference_priors = (
        Reference("Jeffreys", InverseGamma(0, 0), "p(σ²) ∝ 1/σ²"),
        Reference("flat", InverseGamma(-1, 0), "p(σ²) ∝ 1"),
        Reference("flat in the sd", InverseGamma(-0.5, 0), "p(σ²) ∝ 1/σ"),
    )
    formulas = Formulas(
        sampling=r"y_i \mid \sigma^2 \sim \mathrm{Normal}(\mu, \sigma^2)",
        prior=r"(\sigma^2)^{-a-1}e^{-b/\sigma^2}",
        likelihood=r"(\sigma^2)^{-n/2}e^{-\sum(y_i-\mu)^2/2\sigma^2}",
        product=r"(\sigma^2)^{-a'-1}e^{-b'/\sigma^2}",
        predictive="Student t",
        updates={
            "shape": r"<shape> + \tfrac12 \cdot <weight>",
            "scale": r"<scale> + \tfrac12\big[<scatter> + "
            r"<weight>\,(<average> - <known_mean>)^2\big]",
        },
        symbols={
            "shape": "a", "scale": "b", "known_mean": r"\mu", "weight": "n", "average": r"\bar y",
            "scatter": r"\textstyle\sum(y_i-\bar y)^2",
        },
    )  # fmt: skip

    @property
    def natural_form(self) -> NaturalForm:  # type: ignore[override]
        return NaturalForm(
            eta=Term(r"-\frac{1}{2\sigma^2}", lambda theta: [-0.5 / theta[0]]),
            g=Term(r"\sqrt{-2\eta} = 1/\sigma", lambda theta: [-np.log(theta[0]) / 2]),
            statistic=Term(r"(y-\mu)^2", lambda data: [data.squares_about(self.mean)]),
            h=CONSTANT_H,
            chi=Term("2b", lambda prior: [2 * prior.scale]),
            nu=Term("2a-2", lambda prior: [2 * prior.shape - 2]),
            f=Term(
                r"\frac{2\,(\chi/2)^{\nu/2+1}}{\Gamma(\nu/2+1)}",
                lambda prior: np.log(2) + prior.log_constant,
            ),
            scale=(
                "The prior is a density on η = −1/(2σ²), so σ² is InverseGamma(ν/2 + 1, χ/2). If "
                "the formula were read as a density for σ², it would give the shape ν/2 − 1."
            ),
            compound=STUDENT_COMPOUND,
        )
