"""Normal values with a known sd, and mean μ ~ Normal(mean, sd)."""

from typing import Self

import numpy as np

from bayesviz.core.declarations import Formulas, Hyper, NaturalForm, Term
from bayesviz.core.quantity import POSITIVE, REAL, Quantity, around, decades, rounded
from bayesviz.core.summary import Summary, gap_weight
from bayesviz.families.bell_data import MEAN, TOTAL, BellData, pulled
from bayesviz.families.one_parameter import OneParameter
from bayesviz.marginals import Gaussian, Marginal
from bayesviz.numerics import Floats


class NormalMean(BellData, OneParameter):
    id = "normal-mean"
    title = "Normal mean"
    about = "measurements, sd known"
    prior_name = "Normal"
    law = Gaussian
    constant_fields = (
        Quantity("sd", "σ", "known sd of one value", POSITIVE, (0.1, 1000), log=True),
    )
    parameters = (MEAN,)
    outcomes = (TOTAL,)
    default_point = (0.0,)
    formulas = Formulas(
        sampling=r"y_i \mid \mu \sim \mathrm{Normal}(\mu, \sigma^2)",
        prior=r"e^{-(\mu-m)^2/2\tau^2}",
        likelihood=r"e^{-n(\mu-\bar y)^2/2\sigma^2}",
        product=r"e^{-(\mu-m')^2/2\tau'^2}",
        predictive="normal",
        updates={
            "mean": r"\frac{<mean>/<sd>^2 + <weight> \cdot <average>/<known_sd>^2}"
            r"{1/<sd>^2 + <weight>/<known_sd>^2}",
            "sd": r"\left(\frac{1}{<sd>^2} + \frac{<weight>}{<known_sd>^2}\right)^{-1/2}",
        },
        symbols={
            "mean": "m",
            "sd": r"\tau",
            "known_sd": r"\sigma",
            "weight": "n",
            "average": r"\bar y",
        },
    )

    def __init__(self, sd: float) -> None:
        self.sd = POSITIVE.check_one(sd, "The known sd")

    @classmethod
    def starter(cls) -> Self:
        return cls(sd=1)

    def moments(self, theta: Floats) -> tuple[Floats, Floats]:
        return theta[..., 0], self.sd**2

    def best_fit(self, s: Summary) -> Floats:
        return s.mean

    def sampling(self, theta: Floats, m: Floats, k: int) -> Marginal:
        return Gaussian(m * theta[..., 0], self.sd * np.sqrt(m))

    def slider_range(self, typical: Floats, j: int) -> tuple[tuple[float, float], bool]:
        return around(typical[0], 3 * self.sd), False

    def hyper_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        return (
            Quantity("mean", "m", "prior mean", REAL, around(typical[0], 3 * self.sd)),
            Quantity(
                "sd", "τ", "prior sd", POSITIVE.with_boundary(np.inf), decades(self.sd), log=True
            ),
        )

    def default_hyper(self, typical: Floats) -> Hyper:
        return {"mean": rounded(typical[0], 10 * self.sd), "sd": rounded(self.sd)}

    @property
    def references(self) -> dict[str, Hyper]:
        return {name: {"mean": 0.0, "sd": np.inf} for name in ("flat", "Jeffreys")}

    def posterior(self, h: Hyper, s: Summary) -> Hyper:
        strength = self.strength(h, 0)
        mean = pulled(h["mean"], strength, s.mean[..., 0], s.weight)
        return {
            "mean": mean,
            "sd": np.where(s.weight > 0, self.sd / np.sqrt(strength + s.weight), h["sd"])[()],
        }

    def log_evidence(self, h: Hyper, s: Summary) -> Floats:
        n, strength = s.weight, self.strength(h, 0)
        surprise = (s.mean[..., 0] - h["mean"]) ** 2 * gap_weight(n, strength)
        spread = n * np.log(2 * np.pi * self.sd**2) + np.log1p(n / strength)
        return -(spread + (s.squares + surprise) / self.sd**2) / 2

    def predictive(self, h: Hyper, m: Floats, k: int) -> Marginal:
        return Gaussian(m * h["mean"], np.hypot(self.sd * np.sqrt(m), m * h["sd"]))

    def strength(self, h: Hyper, j: int) -> Floats:
        return (self.sd / h["sd"]) ** 2

    def with_mean(self, h: Hyper, j: int, mean: Floats, strength: Floats) -> Hyper:
        return {"mean": mean, "sd": self.sd / np.sqrt(strength)}

    def tempered(self, h: Hyper, power: float) -> Hyper:
        return {**h, "sd": h["sd"] / np.sqrt(power)}

    @property
    def natural_form(self) -> NaturalForm:
        variance = self.sd**2

        def log_h(s: Summary) -> Floats:
            return self.log_likelihood_of(np.zeros(1), s)

        def log_f(h: Hyper) -> Floats:
            return Gaussian(h["mean"] / variance, h["sd"] / variance).logpdf(0)

        return NaturalForm(
            eta=Term(r"\mu/\sigma^2", lambda theta: [theta[0] / variance]),
            g=Term(r"e^{-\sigma^2\eta^2/2}", lambda theta: [-(theta[0] ** 2) / variance / 2]),
            statistic=Term("y", lambda s: [s.sum]),
            h=Term(r"\frac{e^{-y^2/2\sigma^2}}{\sqrt{2\pi\sigma^2}}", log_h),
            chi=Term(r"m\,\sigma^2/\tau^2", lambda h: [h["mean"] * self.strength(h, 0)]),
            nu=Term(r"\sigma^2/\tau^2", lambda h: [self.strength(h, 0)]),
            f=Term(r"\sqrt{\frac{\nu\sigma^2}{2\pi}}\,e^{-\chi^2/2\nu\sigma^2}", log_f),
            scale="The prior is a density on η = μ/σ², so μ is normal with mean χ/ν and variance"
            " σ²/ν. As η is a multiple of μ, a density on μ would change only f.",
            compound="This model is the exception: normals with a normal mean average to another"
            " normal, which is still an exponential family.",
        )

    script = f"""{BellData.script}
        def log_likelihood(theta, data):
            return log_normal(theta, known_sd**2, data)

        def update(h, data):
            precision = 1 / h["sd"] ** 2 + data["n"] / known_sd**2
            pull = data["n"] / known_sd**2 / precision
            return dict(mean=h["mean"] + pull * (data["mean"] - h["mean"]), sd=precision**-0.5)

        def marginal(h, j):
            return normal_law(h["mean"], h["sd"])

        def log_kernel(x, h):
            return -(((x - h["mean"]) / h["sd"]) ** 2) / 2

        # Likelihood times prior over posterior, which is the same at any point.
        def log_evidence(h, data):
            after = update(h, data)
            joint = log_likelihood(after["mean"], data) + marginal(h, 0).logpdf(after["mean"])
            return joint - marginal(after, 0).logpdf(after["mean"])

        def sampling(theta):
            return normal_law(m * theta, known_sd * np.sqrt(m)).cdf

        def predictive(h):
            return normal_law(m * h["mean"], np.sqrt(m * known_sd**2 + (m * h["sd"]) ** 2)).cdf
    """
