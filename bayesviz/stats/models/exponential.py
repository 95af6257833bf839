"""Waiting times with rate λ ~ Gamma(shape, rate)."""

from dataclasses import replace

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.stats import distributions
from bayesviz.stats.core.declarations import Formulas, NaturalForm, Outcome, Reference, Term
from bayesviz.stats.core.quantity import POSITIVE, Quantity, rounded
from bayesviz.stats.core.random_draws import as_totals
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.data import Waits
from bayesviz.stats.distributions import BetaPrime, Marginal
from bayesviz.stats.models.model import Model
from bayesviz.stats.numerics import Array, Numbers, log_rising, quiet
from bayesviz.stats.priors import Gamma


class Exponential(Model[Gamma]):
    def posterior(self, prior: Gamma, data: Summary) -> Gamma:
        return Gamma(prior.shape + data.weight, prior.rate + data.sum)

    def predictive(self, prior: Gamma, m: Numbers, outcome: int) -> Marginal:
        return BetaPrime(m, prior.shape, prior.rate)

    def log_evidence(self, prior: Gamma, data: Summary) -> Numbers:
        a, b, n = prior.shape, prior.rate, data.weight
        return log_rising(a, n) - a * np.log1p(data.sum / b) - n * np.log(b + data.sum)

    def sampling(self, theta: Array, m: Numbers, outcome: int) -> Marginal:
        return distributions.GammaDistribution(m, theta[..., 0])

    def log_likelihood_of(self, theta: Array, data: Summary) -> Array:
        return special.xlogy(data.weight, theta[..., 0]) - theta[..., 0] * data.sum

    @quiet
    def best_fit(self, data: Summary) -> Array:
        return 1 / data.mean

    def generate(self, theta: Array, weight: Array, rng: RandomState) -> Array:
        return as_totals(rng.gamma(weight, 1 / theta[..., 0]))

    def weak(self, typical: Array) -> Gamma:
        return Gamma(2, rounded(2 / typical[0]))

    def strength(self, prior: Gamma, index: int) -> Numbers:
        """Each wait ends in one event, and the shape counts those."""
        return prior.shape

    def with_mean(self, prior: Gamma, index: int, mean: Numbers, strength: Numbers) -> Gamma:
        return Gamma(strength, strength / mean)

    def hyper_fields(self, typical: Array) -> tuple[Quantity, ...]:
        shape, rate = super().hyper_fields(typical)
        return shape, replace(rate, meaning="prior time waited (rate)")

    id, title, about = "exponential", "Gamma-exponential", "waiting times"
    family, kind, default_point = Gamma, Waits(), (2.0,)
    parameters = (Quantity("rate", "λ", "events per unit of time", POSITIVE),)
    outcomes = (Outcome("time", "total time of"),)
    reference_priors = (
        Reference("flat", Gamma(1, 0), "p(λ) ∝ 1"),
        Reference("Jeffreys", Gamma(0, 0), "p(λ) ∝ 1/λ"),
    )
    formulas = Formulas(
        sampling=r"y_i \mid \lambda \sim \mathrm{Exponential}(\lambda)",
        prior=r"\lambda^{a-1}e^{-b\lambda}",
        likelihood=r"\lambda^{n}e^{-\lambda\sum y_i}",
        product=r"\lambda^{a+n-1}e^{-(b+\sum y_i)\lambda}",
        predictive="Lomax",
        updates={"shape": "<shape> + <weight>", "rate": "<rate> + <total>"},
        symbols={"shape": "a", "rate": "b", "total": r"\textstyle\sum y_i", "weight": "n"},
    )
    natural_form = NaturalForm(
        eta=Term(r"-\lambda", lambda theta: [-theta[0]]),
        g=Term(r"-\eta = \lambda", lambda theta: [np.log(theta[0])]),
        statistic=Term("y", lambda data: [data.sum]),
        h=Term("1", lambda data: 0.0),
        chi=Term("b", lambda prior: [prior.rate]),
        nu=Term("a-1", lambda prior: [prior.shape - 1]),
        f=Term(r"\frac{\chi^{\nu+1}}{\Gamma(\nu+1)}", lambda prior: prior.log_constant),
        scale=(
            "The prior is a density on η = −λ, so λ is Gamma(ν + 1, χ). If the formula were read "
            "as a density for log λ, it would give Gamma(ν, χ)."
        ),
        compound=(
            "For one wait this is the Lomax distribution. Its tail falls off as a power, and with "
            "its scale free it is not an exponential family."
        ),
    )
