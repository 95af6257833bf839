"""y failures before the first success, with the chance of success θ ~ Beta(α, β)."""

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.stats.core.declarations import Formulas, NaturalForm, Outcome, Reference, Term
from bayesviz.stats.core.quantity import POSITIVE, Domain, Quantity, decades, rounded
from bayesviz.stats.core.random_draws import as_totals, wide
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.data import Failures
from bayesviz.stats.distributions import BetaNegativeBinomial, NegativeBinomial
from bayesviz.stats.distributions.waiting import log_sequence
from bayesviz.stats.models.model import Model
from bayesviz.stats.numerics import Array, Numbers, quiet
from bayesviz.stats.priors import Beta


class Geometric(Model[Beta]):
    def posterior(self, prior: Beta, data: Summary) -> Beta:
        return Beta(prior.alpha + data.weight, prior.beta + data.sum)

    def predictive(self, prior: Beta, m: Numbers, outcome: int) -> BetaNegativeBinomial:
        return BetaNegativeBinomial(m, prior.alpha, prior.beta)

    def log_evidence(self, prior: Beta, data: Summary) -> Numbers:
        return log_sequence(prior.alpha, prior.beta, data.weight, data.sum)

    @quiet
    def sampling(self, theta: Array, m: Numbers, outcome: int) -> NegativeBinomial:
        return NegativeBinomial(m, theta[..., 0] / (1 - theta[..., 0]))

    def log_likelihood_of(self, theta: Array, data: Summary) -> Array:
        return special.xlogy(data.weight, theta[..., 0]) + special.xlog1py(data.sum, -theta[..., 0])

    def best_fit(self, data: Summary) -> Array:
        return 1 / (1 + data.mean)

    def generate(self, theta: Array, weight: Array, rng: RandomState) -> Array:
        # NumPy's counts overflow near 1e19.
        chance = np.maximum(theta[..., 0], 1e-17 * weight)
        return as_totals(wide(rng, (weight + 40) / chance).negative_binomial(weight, chance))

    def weak(self, typical: Array) -> Beta:
        # The predictive has a variance only above α = 2.
        return Beta(3, rounded(np.clip(3 / typical[0] - 3, 1, 3e8)))

    def strength(self, prior: Beta, index: int) -> Numbers:
        """Each wait ends in one success, and α counts those."""
        return prior.alpha

    def with_mean(self, prior: Beta, index: int, mean: Numbers, strength: Numbers) -> Beta:
        return Beta(strength, strength * (1 - mean) / mean)

    def slider_range(self, typical: Array, index: int) -> tuple[tuple[float, float], bool]:
        return ((0.01, 1), False) if typical[0] > 0.03 else (decades(typical[0], 1, 1), True)

    id, title, about = "geometric", "Beta-geometric", "failures before a success"
    family, kind, default_point = Beta, Failures(), (0.25,)
    # At θ = 0 the wait never ends.
    parameters = (Quantity("theta", "θ", "chance of success", Domain(POSITIVE.low, 1)),)
    outcomes = (Outcome("failures", "failures in"),)
    reference_priors = (
        Reference("flat", Beta(1, 1), "p(θ) ∝ 1"),
        Reference("Jeffreys", Beta(0, 0.5), "p(θ) ∝ 1/(θ √(1 − θ))"),
        Reference("Haldane", Beta(0, 0), "p(θ) ∝ 1/(θ (1 − θ))"),
    )
    formulas = Formulas(
        sampling=r"y_i \mid \theta \sim \mathrm{Geometric}(\theta)",
        prior=r"\theta^{\alpha-1}(1-\theta)^{\beta-1}",
        likelihood=r"\theta^{n}(1-\theta)^{\sum y_i}",
        product=r"\theta^{\alpha+n-1}(1-\theta)^{\beta+\sum y_i-1}",
        predictive="beta negative binomial",
        updates={"alpha": "<alpha> + <weight>", "beta": "<beta> + <total>"},
        symbols={
            "alpha": r"\alpha", "beta": r"\beta", "total": r"\textstyle\sum y_i", "weight": "n",
        },
    )  # fmt: skip
    natural_form = NaturalForm(
        eta=Term(r"\log(1-\theta)", lambda theta: [np.log1p(-theta[0])]),
        g=Term(r"1-e^\eta = \theta", lambda theta: [np.log(theta[0])]),
        statistic=Term("y", lambda data: [data.sum]),
        h=Term("1", lambda data: 0.0),
        chi=Term(r"\beta", lambda prior: [prior.beta]),
        nu=Term(r"\alpha-1", lambda prior: [prior.alpha - 1]),
        f=Term(r"\frac{1}{B(\nu+1, \chi)}", lambda prior: prior.log_constant),
        scale=(
            "The prior is a density on η = log(1 − θ), so θ is Beta(ν + 1, χ). If the formula were "
            "read as a density for θ, it would give Beta(ν + 1, χ + 1)."
        ),
        compound=(
            "For one wait this is the beta-geometric distribution. Its tail falls off as a power, "
            "and it is not an exponential family in α and β."
        ),
    )
