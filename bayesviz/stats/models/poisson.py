"""y events in an exposure t, with rate λ ~ Gamma(shape, rate)."""

import numpy as np
from numpy.random import RandomState

from bayesviz.stats.core.declarations import Formulas, NaturalForm, Outcome, Reference, Term
from bayesviz.stats.core.quantity import NOT_NEGATIVE, Quantity, rounded
from bayesviz.stats.core.random_draws import as_totals, wide
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.data import Events
from bayesviz.stats.distributions import NegativeBinomial, PoissonCount
from bayesviz.stats.models.model import Model
from bayesviz.stats.numerics import Array, Numbers
from bayesviz.stats.priors import Gamma


class Poisson(Model[Gamma]):
    def posterior(self, prior: Gamma, data: Summary) -> Gamma:
        return Gamma(prior.shape + data.sum, prior.rate + data.weight)

    def predictive(self, prior: Gamma, m: Numbers, outcome: int) -> NegativeBinomial:
        return NegativeBinomial(prior.shape, prior.rate / m)

    def log_evidence(self, prior: Gamma, data: Summary) -> Numbers:
        return Events.log_chance(data, self.predictive(prior, data.weight, 0))

    def sampling(self, theta: Array, m: Numbers, outcome: int) -> PoissonCount:
        return PoissonCount(m * theta[..., 0])

    def log_likelihood_of(self, theta: Array, data: Summary) -> Array:
        return Events.log_chance(data, self.sampling(theta, data.weight, 0))

    def best_fit(self, data: Summary) -> Array:
        return data.mean

    def generate(self, theta: Array, weight: Array, rng: RandomState) -> Array:
        mean = np.minimum(theta[..., 0] * weight, 1e18)
        return as_totals(wide(rng, mean).poisson(mean))

    def weak(self, typical: Array) -> Gamma:
        return Gamma(2, rounded(2 / typical[0]))

    id, title, about = "poisson", "Gamma-Poisson", "counts of events"
    family, kind, default_point = Gamma, Events(), (2.0,)
    parameters = (Quantity("rate", "λ", "events per unit of exposure", NOT_NEGATIVE),)
    outcomes = (Outcome("events", "events in"),)
    reference_priors = (
        Reference("flat", Gamma(1, 0), "p(λ) ∝ 1"),
        Reference("Jeffreys", Gamma(0.5, 0), "p(λ) ∝ 1/√λ"),
        Reference("flat in the log", Gamma(0, 0), "p(λ) ∝ 1/λ"),
    )
    formulas = Formulas(
        sampling=r"y \mid \lambda \sim \mathrm{Poisson}(t\lambda)",
        prior=r"\lambda^{a-1}e^{-b\lambda}",
        likelihood=r"\lambda^{y}e^{-t\lambda}",
        product=r"\lambda^{a+y-1}e^{-(b+t)\lambda}",
        predictive="negative binomial",
        updates={"shape": "<shape> + <total>", "rate": "<rate> + <weight>"},
        symbols={"shape": "a", "rate": "b", "total": "y", "weight": "t"},
    )
    natural_form = NaturalForm(
        eta=Term(r"\log\lambda", lambda theta: [np.log(theta[0])]),
        g=Term(r"e^{-e^\eta} = e^{-\lambda}", lambda theta: [-theta[0]]),
        statistic=Term("y", lambda data: [data.sum]),
        h=Term(r"\frac{n^y}{y!}", lambda data: data.log_h),
        chi=Term("a", lambda prior: [prior.shape]),
        nu=Term("b", lambda prior: [prior.rate]),
        f=Term(r"\frac{\nu^\chi}{\Gamma(\chi)}", lambda prior: prior.log_constant),
        scale=(
            "This prior is Gamma(χ, ν) for λ, because the formula is a density for the log rate η. "
            "Some books read it as a density for λ, which gives Gamma(χ + 1, ν)."
        ),
        compound="Negative binomials are an exponential family only while their shape is"
        " fixed, and every event changes the shape.",
    )
