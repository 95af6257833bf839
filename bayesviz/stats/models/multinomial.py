"""Labels from k categories, with probabilities θ ~ Dirichlet(α)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.stats import distributions
from bayesviz.stats.core.declarations import Formulas, NaturalForm, Outcome, Plane, Reference, Term
from bayesviz.stats.core.prior import Restriction
from bayesviz.stats.core.quantity import PROBABILITY, Quantity
from bayesviz.stats.core.random_draws import wide
from bayesviz.stats.core.summary import Summary
from bayesviz.stats.data import Labels
from bayesviz.stats.data.labels import later
from bayesviz.stats.distributions import BetaBinomial, BinomialCount, Continuous, Marginal, compound
from bayesviz.stats.models.model import Model
from bayesviz.stats.numerics import Array, Numbers, log_poisson
from bayesviz.stats.priors import Dirichlet
from bayesviz.stats.priors.dirichlet import all_but


class Multinomial(Model[Dirichlet]):
    def __init__(self, names: int | Sequence[object]) -> None:
        self.kind = Labels(names)
        self.names = names = self.kind.names
        self.parameters = tuple(
            Quantity(name, f"θ({name})", f"chance of {name}", PROBABILITY) for name in names
        )
        self.outcomes = tuple(
            Outcome(name, f"count of {name} in", i) for i, name in enumerate(names)
        )
        ones = np.ones(len(names))
        self.default_point = (1 / len(names),) * len(names)
        self.reference_priors = (
            Reference("flat", Dirichlet(ones), "p(θ) ∝ 1"),
            Reference("Jeffreys", Dirichlet(ones / 2), "p(θ) ∝ 1/√(Πθᵢ)"),
            Reference("Perks", Dirichlet(ones / len(names)), "p(θ) ∝ Πθᵢ^(1/k − 1)"),
            Reference("Haldane", Dirichlet(0 * ones), "p(θ) ∝ 1/Πθᵢ"),
        )

    def posterior(self, prior: Dirichlet, data: Summary) -> Dirichlet:
        return Dirichlet(prior.alpha + data.total)

    def predictive(self, prior: Dirichlet, m: Numbers, outcome: int) -> Marginal:
        return BetaBinomial(m, *prior.marginal(outcome).arguments)

    def log_evidence(self, prior: Dirichlet, data: Summary) -> Numbers:
        # Each category against all later ones is a beta-binomial.
        counts = data.total[..., :-1]
        chain = BetaBinomial(counts + later(data.total), prior.alpha[..., :-1], later(prior.alpha))
        return Labels.log_arrangement(data) + np.sum(chain.log_mass(counts), axis=-1)

    def sampling(self, theta: Array, m: Numbers, outcome: int) -> Marginal:
        return BinomialCount(m, theta[..., outcome])

    def log_likelihood_of(self, theta: Array, data: Summary) -> Array:
        # Independent Poisson counts, given their sum.
        counts = np.sum(log_poisson(data.total, data.weight[..., None] * theta), axis=-1)
        return Labels.log_arrangement(data) + (counts - log_poisson(data.weight, data.weight))

    def best_fit(self, data: Summary) -> Array:
        return data.mean

    def generate(self, theta: Array, weight: Array, rng: RandomState) -> Array:
        shape = np.broadcast_shapes(theta.shape[:-1], weight.shape)
        if np.all(weight == 1):
            passed = rng.random_sample((*shape, 1)) >= np.cumsum(theta, axis=-1)[..., :-1]
            return np.eye(len(self.names))[passed.sum(axis=-1)]
        left, counts = np.broadcast_to(weight, shape).astype(np.int64), []
        shares = theta[..., :-1] / np.maximum(theta[..., :-1] + later(theta), 1e-300)
        for share in np.moveaxis(shares, -1, 0):
            counts.append(wide(rng, weight).binomial(left, share))
            left = left - counts[-1]
        return np.stack([*counts, left], axis=-1).astype(float)

    def weak(self, typical: Array) -> Dirichlet:
        return Dirichlet(np.full(len(self.names), 2.0))

    def profile(self, data: Summary, index: int) -> Continuous:
        return distributions.BetaDistribution(
            data.total[..., index] + 1, all_but(data.total, index) + 1
        )

    def predictive_given(
        self, prior: Dirichlet, held: Restriction, m: float, outcome: int
    ) -> Marginal:
        """A category's count depends on its own chance alone."""
        chance = prior.marginal_given(held, outcome)
        return compound(chance, lambda theta: BinomialCount(m, np.minimum(theta, 1)))

    def check_point(self, theta: Array) -> None:
        for total in theta.sum(axis=-1):
            if abs(total - 1) > 1e-9:
                raise ValueError(f"The categories' chances must add up to 1, not {total:.10g}.")

    def with_entry(self, theta: Array, index: int, value: float) -> Array:
        return Dirichlet(theta).with_counts(index, value, 1 - value).alpha

    def tidied(self, points: Array) -> Array:
        shares = np.round(points[:, :-1], 3)
        tidy = np.column_stack([shares, np.round(1 - shares.sum(axis=1), 3)])
        return tidy if points.min() > 0.01 else points

    def typical(self, data: Summary) -> Array:
        return (data.total + 1) / (data.total + 1).sum()

    def plane(self, index: int) -> Plane | None:
        size = len(self.names)
        if size == 2:
            return None
        left, right = (0, 1) if size == 3 else (index, (index + 1) % size)
        top = self.names[2] if size == 3 else "all others"

        def project(theta: Array) -> tuple[Array, Array]:
            rest = all_but(theta, left, right)
            return theta[..., right] + rest / 2, rest * np.sqrt(0.75)

        return Plane("", "", project, corners=(self.names[left], self.names[right], top))

    id, title, about = "multinomial", "Dirichlet-multinomial", "labels from several categories"
    family, names_are = Dirichlet, "categories"
    first_constants = (["A", "B", "C"],)
    formulas = Formulas(
        sampling=r"\mathbf y \mid \boldsymbol\theta \sim "
        r"\mathrm{Multinomial}(n, \boldsymbol\theta)",
        prior=r"\textstyle\prod_j \theta_j^{\alpha_j-1}",
        likelihood=r"\textstyle\prod_j \theta_j^{y_j}",
        product=r"\textstyle\prod_j \theta_j^{\alpha_j+y_j-1}",
        predictive="Dirichlet-multinomial",
        updates={"alpha": "<alpha> + <total>"},
        symbols={"alpha": r"\boldsymbol\alpha", "total": r"\mathbf y"},
    )

    @property
    def natural_form(self) -> NaturalForm:  # type: ignore[override]
        def entry(chi: Any, nu: Any, index: int) -> tuple[str, Array]:
            if index < len(self.names) - 1:
                return f"χ({self.names[index]})", chi[0][..., index]
            return f"ν − Σχ ({self.names[index]})", nu[0] - chi[0].sum(axis=-1)

        return NaturalForm(
            eta=Term(
                r"\log(\theta_j/\theta_k)_{j<k}", lambda theta: [np.log(theta[:-1] / theta[-1])]
            ),
            g=Term(r"\frac{1}{1+\sum e^{\eta_j}} = \theta_k", lambda theta: [np.log(theta[-1])]),
            statistic=Term(r"(y_j)_{j<k}", lambda data: [data.total[..., :-1]]),
            h=Term(r"\frac{n!}{y_1! \cdots y_k!}", lambda data: data.log_h),
            chi=Term(r"(\alpha_j)_{j<k}", lambda prior: [prior.alpha[..., :-1]]),
            nu=Term(r"\alpha_1+\dots+\alpha_k", lambda prior: [prior.alpha.sum(axis=-1)]),
            f=Term(
                r"\frac{\Gamma(\nu)}{\Gamma(\nu-\sum\chi_j)\prod\Gamma(\chi_j)}",
                lambda prior: -special.betaln(prior.alpha[:-1], later(prior.alpha)).sum(),
            ),
            scale="The prior is a density on η, the log-odds against the last category, so θ is"
            " Dirichlet(χ, ν − Σχ). Read as a density on θ, each α would be greater by 1.",
            compound=(
                "This is one count of a Dirichlet-multinomial. For more than one observation those "
                "are not an exponential family in α. For one, they are categorical distributions."
            ),
            entry=entry,
        )
