"""y successes in n trials, with θ ~ Beta(α, β)."""

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.stats.core.declarations import Formulas, NaturalForm, Outcome, Reference, Term
from bayesviz.stats.core.quantity import PROBABILITY, Quantity
from bayesviz.stats.core.random_draws import as_totals, wide
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.data import Successes
from bayesviz.stats.distributions import BetaBinomial, BinomialCount
from bayesviz.stats.models.model import Model
from bayesviz.stats.numerics import Array, Numbers
from bayesviz.stats.priors import Beta


class Binomial(Model[Beta]):
    def posterior(self, prior: Beta, data: Summary) -> Beta:
        return Beta(prior.alpha + data.sum, prior.beta + (data.weight - data.sum))

    def predictive(self, prior: Beta, m: Numbers, outcome: int) -> BetaBinomial:
        return BetaBinomial(m, prior.alpha, prior.beta)

    def log_evidence(self, prior: Beta, data: Summary) -> Numbers:
        return Successes.log_chance(data, self.predictive(prior, data.weight, 0))

    def sampling(self, theta: Array, m: Numbers, outcome: int) -> BinomialCount:
        return BinomialCount(m, theta[..., 0])

    def log_likelihood_of(self, theta: Array, data: Summary) -> Array:
        return Successes.log_chance(data, self.sampling(theta, data.weight, 0))

    def best_fit(self, data: Summary) -> Array:
        return data.mean

    def generate(self, theta: Array, weight: Array, rng: RandomState) -> Array:
        return as_totals(wide(rng, weight).binomial(weight.astype(np.int64), theta[..., 0]))

    def weak(self, typical: Array) -> Beta:
        return Beta(2, 2)

    id, title, about = "binomial", "Beta-binomial", "successes in trials"
    family, kind, default_point = Beta, Successes(), (0.5,)
    parameters = (Quantity("theta", "θ", "chance of success", PROBABILITY),)
    outcomes = (Outcome("successes", "successes in"),)
    reference_priors = (
        Reference("flat", Beta(1, 1), "p(θ) ∝ 1"),
        Reference("Jeffreys", Beta(0.5, 0.5), "p(θ) ∝ 1/√(θ (1 − θ))"),
        Reference("Haldane", Beta(0, 0), "p(θ) ∝ 1/(θ (1 − θ))"),
    )
    formulas = Formulas(
        sampling=r"y \mid \theta \sim \mathrm{Binomial}(n, \theta)",
        prior=r"\theta^{\alpha-1}(1-\theta)^{\beta-1}",
        likelihood=r"\theta^{y}(1-\theta)^{n-y}",
        product=r"\theta^{\alpha+y-1}(1-\theta)^{\beta+n-y-1}",
        predictive="beta-binomial",
        updates={"alpha": "<alpha> + <total>", "beta": "<beta> + <weight> - <total>"},
        symbols={"alpha": r"\alpha", "beta": r"\beta", "total": "y", "weight": "n"},
    )
    natural_form = NaturalForm(
        eta=Term(r"\log\frac{\theta}{1-\theta}", lambda theta: [special.logit(theta[0])]),
        g=Term(r"\frac{1}{1+e^\eta} = 1-\theta", lambda theta: [np.log1p(-theta[0])]),
        statistic=Term("y", lambda data: [data.sum]),
        h=Term(r"\binom{n}{y}", lambda data: data.log_h),
        chi=Term(r"\alpha", lambda prior: [prior.alpha]),
        nu=Term(r"\alpha+\beta", lambda prior: [prior.alpha + prior.beta]),
        f=Term(r"\frac{1}{B(\chi, \nu-\chi)}", lambda prior: prior.log_constant),
        scale=(
            "B is the Beta function. This prior is Beta(χ, ν − χ) for θ, because the formula is a "
            "density for the log-odds η. Some books read it as a density for θ, which gives Beta(χ "
            "+ 1, ν − χ + 1)."
        ),
        compound=(
            "For more than one trial, beta-binomials are not an exponential family in α and β. For "
            "one trial the average is just another Bernoulli distribution."
        ),
    )
