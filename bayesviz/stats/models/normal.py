"""Normal values, with σ² ~ InverseGamma(shape, scale) and μ | σ² ~ Normal(mean, σ² / kappa)."""

from typing import Any

import numpy as np

from bayesviz.stats import distributions
from bayesviz.stats.beliefs import Conjugate
from bayesviz.stats.core.declarations import Formulas, NaturalForm, Outcome, Plane, Reference, Term
from bayesviz.stats.core.prior import Restriction
from bayesviz.stats.core.quantity import SHAPE, SQUARED, rounded
from bayesviz.stats.core.summary import Summary, gap_weight, pooled_mean
from bayesviz.stats.distributions import (
    Atoms,
    BetaPrime,
    Continuous,
    Gaussian,
    Marginal,
    StudentT,
    compound,
)
from bayesviz.stats.models.normal_values import (
    CONSTANT_H,
    MEAN,
    STUDENT_COMPOUND,
    TOTAL,
    VARIANCE,
    NormalValues,
)
from bayesviz.stats.numerics import Array, Numbers, quiet, stack
from bayesviz.stats.priors import InverseGamma, NormalInverseGamma


class Normal(NormalValues[NormalInverseGamma]):
    def posterior(self, prior: NormalInverseGamma, data: Summary) -> NormalInverseGamma:
        n = data.weight
        variance = prior.variance.given_squares(n, _squares(prior, data))
        mean = pooled_mean(prior.mean, prior.kappa, data.mean[..., 0], n)
        return NormalInverseGamma(mean, prior.kappa + n, variance.shape, variance.scale)

    def predictive(self, prior: NormalInverseGamma, m: Numbers, outcome: int) -> Marginal:
        if outcome:
            return _squares_predictive(prior.variance, m)
        spread = 2 * prior.scale * m * (1 + m / prior.kappa)
        return StudentT(2 * prior.shape, m * prior.mean, spread)

    def log_evidence(self, prior: NormalInverseGamma, data: Summary) -> Numbers:
        centred = prior.variance.log_evidence_of_squares(data.weight, _squares(prior, data))
        return centred - np.log1p(data.weight / prior.kappa) / 2

    def sampling(self, theta: Array, m: Numbers, outcome: int) -> Marginal:
        mean, variance = self.moments(theta)
        return (
            _squares_distribution(variance, m)
            if outcome
            else Gaussian(m * mean, np.sqrt(m * variance))
        )

    def moments(self, theta: Array) -> tuple[Array, Array]:
        return theta[..., 0], theta[..., 1]

    @quiet
    def best_fit(self, data: Summary) -> Array:
        return stack(data.mean[..., 0], data.squares / data.weight, axis=-1)

    def weak(self, typical: Array) -> NormalInverseGamma:
        mean = rounded(typical[0], 10 * np.sqrt(typical[1]))
        return NormalInverseGamma(mean, 1, **InverseGamma.near(typical[1]).values)

    def prior(self, **hyperparameters: Any) -> Conjugate:
        """From mean, kappa, shape and scale, or from Hoff's mu0, kappa0, nu0 and sigma0_squared."""
        hoff = "mu0", "kappa0", "nu0", "sigma0_squared"
        if hyperparameters.keys().isdisjoint(hoff):
            return super().prior(**hyperparameters)
        if hyperparameters.keys() != set(hoff):
            raise ValueError(f"Hoff's form of the prior needs exactly: {', '.join(hoff)}.")
        mean, kappa, df, guess = (hyperparameters[name] for name in hoff)
        df, guess = SHAPE.check_one(df, "nu0"), SQUARED.check_one(guess, "sigma0_squared")
        return super().prior(mean=mean, kappa=kappa, shape=df / 2, scale=df * guess / 2)

    @quiet
    def profile(self, data: Summary, index: int) -> Continuous:
        if index:
            return distributions.InverseGammaDistribution(data.weight / 2 - 1, data.squares / 2)
        return StudentT(data.weight - 1, data.mean[..., 0], data.squares / data.weight)

    def predictive_given(
        self, prior: NormalInverseGamma, held: Restriction, m: float, outcome: int
    ) -> Marginal:
        """Given either parameter the other integrates out, which leaves one integral."""

        def given_variance(variance: Array) -> Marginal:
            sd = np.sqrt(variance) * np.sqrt(m * (1 + m / prior.kappa))
            return _squares_distribution(variance, m) if outcome else Gaussian(m * prior.mean, sd)

        def given_mean(mean: Array) -> Marginal:
            variance = prior.variance_given(mean)
            if outcome:
                return _squares_predictive(variance, m)
            return StudentT(2 * variance.shape, m * mean, 2 * variance.scale * m)

        if outcome and m <= 1:
            return Atoms.at(0, np.zeros(prior.batch_shape))
        kernel = given_variance if held.index else given_mean
        return compound(held.distribution(prior), kernel)

    def plane(self, index: int) -> Plane:
        return Plane("μ, mean", "σ², variance", self.moments)

    id, title, about = "normal", "Normal mean and variance", "measurements"
    family, default_point = NormalInverseGamma, (0.0, 1.0)
    parameters = (MEAN, VARIANCE)
    outcomes = (TOTAL, Outcome("squares", "sum of squares about their mean in", unit_power=2))
    reference_priors = (
        Reference("independence Jeffreys", family(0, 0, -0.5, 0), "p(μ, σ²) ∝ 1/σ²"),
        Reference("Jeffreys", family(0, 0, 0, 0), "p(μ, σ²) ∝ 1/σ³"),
        Reference("flat", family(0, 0, -1.5, 0), "p(μ, σ²) ∝ 1"),
    )
    formulas = Formulas(
        sampling=r"y_i \mid \mu, \sigma^2 \sim \mathrm{Normal}(\mu, \sigma^2)",
        prior=r"(\sigma^2)^{-a-3/2}e^{-[2b+\kappa(\mu-m)^2]/2\sigma^2}",
        likelihood=r"(\sigma^2)^{-n/2}e^{-[S+n(\mu-\bar y)^2]/2\sigma^2},\quad\allowbreak "
        r"{S = \textstyle\sum(y_i-\bar y)^2}",
        product=r"(\sigma^2)^{-a'-3/2}e^{-[2b'+\kappa'(\mu-m')^2]/2\sigma^2}",
        predictive="Student t",
        updates={
            "mean": r"\frac{<kappa> \cdot <mean> + <weight> \cdot <average>}{<kappa> + <weight>}",
            "kappa": "<kappa> + <weight>",
            "shape": r"<shape> + \tfrac12 \cdot <weight>",
            "scale": r"<scale> + \tfrac12\big[<scatter> + \frac{<kappa> \cdot <weight>}"
            r"{<kappa> + <weight>}(<average> - <mean>)^2\big]",
        },
        symbols={
            "mean": "m", "kappa": r"\kappa", "shape": "a", "scale": "b", "weight": "n",
            "average": r"\bar y", "scatter": "S",
        },
    )  # fmt: skip
    natural_form = NaturalForm(
        eta=Term(
            r"\left(\frac{\mu}{\sigma^2},\ -\frac{1}{2\sigma^2}\right)",
            lambda theta: [theta[0] / theta[1], -0.5 / theta[1]],
        ),
        g=Term(
            r"\left(e^{-\mu^2/2\sigma^2},\ 1/\sigma\right)",
            lambda theta: [-(theta[0] ** 2) / theta[1] / 2, -np.log(theta[1]) / 2],
        ),
        statistic=Term(r"(y,\ y^2)", lambda data: [data.sum, data.squares_about(0)]),
        h=CONSTANT_H,
        chi=Term(
            r"(\kappa m,\ 2b+\kappa m^2)",
            lambda prior: [
                prior.kappa * prior.mean,
                2 * prior.scale + prior.kappa * prior.mean**2,
            ],
        ),
        nu=Term(r"(\kappa,\ 2a-3)", lambda prior: [prior.kappa, 2 * prior.shape - 3]),
        f=Term(
            r"\sqrt{\frac{2\nu_1}{\pi}}\,\frac{[(\chi_2-\chi_1^2/\nu_1)/2]^{(\nu_2+3)/2}}"
            r"{\Gamma((\nu_2+3)/2)}",
            lambda prior: np.log(2 * prior.kappa / np.pi) / 2 + prior.variance.log_constant,
        ),
        scale="The prior is a density on η, not on μ and σ². It needs two counts: ν₁ for the"
        " mean and ν₂ for the variance. One count would force κ = 2a − 3.",
        compound=STUDENT_COMPOUND,
        entry=lambda chi, nu, index: (("χ₁", "χ₂")[index], chi[index]),
    )


def _squares(prior: NormalInverseGamma, data: Summary) -> Numbers:
    """The data's scatter, and what the gap between their mean and the prior's adds to it."""
    gap = data.mean[..., 0] - prior.mean
    return data.squares + gap_weight(prior.kappa, data.weight) * gap**2


def _squares_distribution(variance: Numbers, m: Numbers) -> Marginal:
    return (
        distributions.GammaDistribution((m - 1) / 2, 0.5 / variance)
        if m > 1
        else Atoms.at(0, variance)
    )


def _squares_predictive(variance: InverseGamma, m: Numbers) -> Marginal:
    if m > 1:
        return BetaPrime((m - 1) / 2, variance.shape, 2 * variance.scale)
    return Atoms.at(0, variance.shape + variance.scale)
