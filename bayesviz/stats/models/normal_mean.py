"""Normal values with a known sd, and mean μ ~ Normal(mean, sd)."""

from typing import Self

import numpy as np

from bayesviz.stats import priors
from bayesviz.stats.core.declarations import Formulas, NaturalForm, Reference, Term
from bayesviz.stats.core.quantity import POSITIVE, Quantity, rounded
from bayesviz.stats.core.summary import Summary, gap_weight, pooled_mean
from bayesviz.stats.distributions import Gaussian, Marginal
from bayesviz.stats.models.normal_values import MEAN, TOTAL, NormalValues, log_normal, sample_sd
from bayesviz.stats.numerics import Array, Numbers


class NormalMean(NormalValues[priors.Normal]):
    def __init__(self, sd: float) -> None:
        self.sd = POSITIVE.check_one(sd, "The known sd")

    def posterior(self, prior: priors.Normal, data: Summary) -> priors.Normal:
        n, strength = data.weight, self.strength(prior, 0)
        sd = np.where(n > 0, self.sd / np.sqrt(strength + n), prior.sd)
        return priors.Normal(pooled_mean(prior.mean, strength, data.mean[..., 0], n), sd)

    def predictive(self, prior: priors.Normal, m: Numbers, outcome: int) -> Marginal:
        return Gaussian(m * prior.mean, np.hypot(self.sd * np.sqrt(m), m * prior.sd))

    def log_evidence(self, prior: priors.Normal, data: Summary) -> Numbers:
        n, strength = data.weight, self.strength(prior, 0)
        surprise = (data.mean[..., 0] - prior.mean) ** 2 * gap_weight(n, strength)
        return log_normal(n, data.squares + surprise, self.sd**2) - np.log1p(n / strength) / 2

    def sampling(self, theta: Array, m: Numbers, outcome: int) -> Marginal:
        return Gaussian(m * theta[..., 0], self.sd * np.sqrt(m))

    def moments(self, theta: Array) -> tuple[Numbers, Numbers]:
        return theta[..., 0], self.sd**2

    def best_fit(self, data: Summary) -> Array:
        return data.mean

    def weak(self, typical: Array) -> priors.Normal:
        # During a drag, the known sd is an array.
        sd = np.max(self.sd)
        return priors.Normal(rounded(typical[0], 10 * sd), rounded(sd))

    def strength(self, prior: priors.Normal, index: int) -> Numbers:
        return (self.sd / prior.sd) ** 2

    def with_mean(
        self, prior: priors.Normal, index: int, mean: Numbers, strength: Numbers
    ) -> priors.Normal:
        return priors.Normal(mean, self.sd / np.sqrt(strength))

    def scaled_to(self, data: Summary) -> Self:
        sd = rounded(sample_sd(data))
        return type(self)(sd) if POSITIVE.holds(sd) else self

    id, title, about = "normal-mean", "Normal mean", "measurements, sd known"
    family, default_point = priors.Normal, (0.0,)
    first_constants = (1,)
    parameters, outcomes = (MEAN,), (TOTAL,)
    constant_fields = (Quantity("sd", "σ", "known sd of one value", POSITIVE, (0.1, 1000), True),)
    reference_priors = (
        Reference("flat", priors.Normal(0, np.inf), "p(μ) ∝ 1"),
        Reference("Jeffreys", priors.Normal(0, np.inf), "p(μ) ∝ 1"),
    )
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

    @property
    def natural_form(self) -> NaturalForm:  # type: ignore[override]
        variance = self.sd**2

        def log_h(data: Summary) -> Array:
            return self.log_likelihood_of(np.zeros(1), data)

        def log_f(prior: priors.Normal) -> Array:
            return Gaussian(prior.mean / variance, prior.sd / variance).logpdf(0)

        return NaturalForm(
            eta=Term(r"\mu/\sigma^2", lambda theta: [theta[0] / variance]),
            g=Term(r"e^{-\sigma^2\eta^2/2}", lambda theta: [-(theta[0] ** 2) / variance / 2]),
            statistic=Term("y", lambda data: [data.sum]),
            h=Term(r"\frac{e^{-y^2/2\sigma^2}}{\sqrt{2\pi\sigma^2}}", log_h),
            chi=Term(r"m\,\sigma^2/\tau^2", lambda prior: [prior.mean * self.strength(prior, 0)]),
            nu=Term(r"\sigma^2/\tau^2", lambda prior: [self.strength(prior, 0)]),
            f=Term(r"\sqrt{\frac{\nu\sigma^2}{2\pi}}\,e^{-\chi^2/2\nu\sigma^2}", log_f),
            scale="The prior is a density on η = μ/σ², so μ is normal with mean χ/ν and variance"
            " σ²/ν. As η is a multiple of μ, a density on μ would change only f.",
            compound="This model is the exception: normals with a normal mean average to another"
            " normal, which is still an exponential family.",
        )
