"""Normal values with a known mean, and variance σ² ~ InverseGamma(shape, scale)."""

from typing import Self

import numpy as np

from bayesviz.core.declarations import Formulas, Hyper, NaturalForm, Outcome, Spelling, Term
from bayesviz.core.quantity import REAL, Quantity, rounded
from bayesviz.core.summary import Summary
from bayesviz.families import bell_data
from bayesviz.families.bell_data import TOTAL, VARIANCE, BellData, squares_about
from bayesviz.families.one_parameter import OneParameter
from bayesviz.families.rate import log_gamma_constant
from bayesviz.marginals import BetaPrime, Gamma, Gaussian, InverseGamma, Marginal, StudentT
from bayesviz.numerics import Floats, quiet


class NormalVariance(BellData, OneParameter):
    id = "normal-variance"
    title = "Normal variance"
    about = "measurements, mean known"
    prior_name = "InverseGamma"
    law = InverseGamma
    constant_fields = (Quantity("mean", "μ", "known mean", REAL, (-10, 10)),)
    parameters = (VARIANCE,)
    outcomes = (TOTAL, Outcome("squares", "sum of squares about μ in {m}", is_total=False))
    default_point = (1.0,)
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

    def __init__(self, mean: float) -> None:
        self.mean = REAL.check_one(mean, "The known mean")

    @classmethod
    def starter(cls) -> Self:
        return cls(mean=0)

    def moments(self, theta: Floats) -> tuple[Floats, Floats]:
        return self.mean, theta[..., 0]

    def outcome_for(self, j: int) -> int:
        return 1

    def observed(self, s: Summary, k: int) -> Floats:
        return squares_about(s, self.mean) if k else s.sum

    @quiet
    def best_fit(self, s: Summary) -> Floats:
        return (squares_about(s, self.mean) / s.weight)[..., None]

    def sampling(self, theta: Floats, m: Floats, k: int) -> Marginal:
        variance = theta[..., 0]
        return Gamma(m / 2, 0.5 / variance) if k else Gaussian(m * self.mean, np.sqrt(m * variance))

    def hyper_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        return bell_data.variance_fields(typical[0], lowest_shape=-1)

    def check_hyper(self, h: Hyper) -> None:
        bell_data.check_variance_hyper(h)

    def other_spellings(self, typical: Floats) -> dict[str, Spelling]:
        return bell_data.chi_squared_spelling(typical[0])

    def default_hyper(self, typical: Floats) -> Hyper:
        return {"shape": 3.0, "scale": rounded(2 * typical[0])}

    @property
    def references(self) -> dict[str, Hyper]:
        return {
            "flat": {"shape": -1.0, "scale": 0.0},
            "Jeffreys": {"shape": 0.0, "scale": 0.0},
            "flat in the sd": {"shape": -0.5, "scale": 0.0},
        }

    def posterior(self, h: Hyper, s: Summary) -> Hyper:
        return {
            "shape": h["shape"] + s.weight / 2,
            "scale": h["scale"] + squares_about(s, self.mean) / 2,
        }

    def log_evidence(self, h: Hyper, s: Summary) -> Floats:
        return bell_data.log_variance_evidence(h, s.weight, squares_about(s, self.mean))

    def predictive(self, h: Hyper, m: Floats, k: int) -> Marginal:
        if k:
            return BetaPrime(m / 2, h["shape"], 2 * h["scale"])
        return StudentT(2 * h["shape"], m * self.mean, 2 * h["scale"] * m)

    def strength(self, h: Hyper, j: int) -> Floats:
        return 2 * (h["shape"] - 1)

    def with_mean(self, h: Hyper, j: int, mean: Floats, strength: Floats) -> Hyper:
        return bell_data.with_variance_mean(mean, strength)

    @property
    def natural_form(self) -> NaturalForm:
        return NaturalForm(
            eta=Term(r"-\frac{1}{2\sigma^2}", lambda theta: [-0.5 / theta[0]]),
            g=Term(r"\sqrt{-2\eta} = 1/\sigma", lambda theta: [-np.log(theta[0]) / 2]),
            statistic=Term(r"(y-\mu)^2", lambda s: [squares_about(s, self.mean)]),
            h=Term(r"(2\pi)^{-1/2}", lambda s: -s.weight * np.log(2 * np.pi) / 2),
            chi=Term("2b", lambda h: [2 * h["scale"]]),
            nu=Term("2a-2", lambda h: [2 * h["shape"] - 2]),
            f=Term(
                r"\frac{2\,(\chi/2)^{\nu/2+1}}{\Gamma(\nu/2+1)}",
                lambda h: np.log(2) + log_gamma_constant(h["shape"], h["scale"]),
            ),
            scale="The prior is a density on η = −1/(2σ²), so σ² is InverseGamma(ν/2 + 1, χ/2)."
            " Read as a density on σ², the same kernel would have shape ν/2 − 1.",
            compound=bell_data.STUDENT_COMPOUND,
        )

    script = f"""{BellData.script}
        def log_likelihood(theta, data):
            return log_normal(known_mean, theta, data)

        def update(h, data):
            squares = squares_about(known_mean, data)
            return dict(shape=h["shape"] + data["n"] / 2, scale=h["scale"] + squares / 2)

        def marginal(h, j):
            return inverse_gamma_law(h["shape"], h["scale"])

        def log_kernel(x, h):
            return -(h["shape"] + 1) * np.log(x) - h["scale"] / x

        def log_evidence(h, data):
            after = update(h, data)
            area = log_gamma_area(after["shape"], after["scale"])
            return area - log_gamma_area(h["shape"], h["scale"]) - data["n"] / 2 * np.log(2 * np.pi)

        def sampling(theta):
            return normal_law(m * known_mean, np.sqrt(m * theta)).cdf

        def predictive(h):
            return t_law(2 * h["shape"], m * known_mean, np.sqrt(m * h["scale"] / h["shape"])).cdf
    """
