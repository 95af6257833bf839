"""Labels from k categories, with probabilities θ ~ Dirichlet(α)."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.core.declarations import Formulas, Hyper, NaturalForm, Outcome, Plane, Term
from bayesviz.core.quantity import PROBABILITY, SIZE, Quantity
from bayesviz.core.summary import Summary, column
from bayesviz.families import dirichlet_conditionals
from bayesviz.families.dealing import deal_labels
from bayesviz.families.model import Model
from bayesviz.families.names import checked_names, label_indices
from bayesviz.families.proportion import PSEUDO_COUNT
from bayesviz.marginals import Beta, BetaBinomial, BinomialCount, Continuous, Marginal
from bayesviz.numerics import Floats, log_choose, log_poisson, quiet

MOST_CATEGORIES = 100


def _later(x: Floats) -> Floats:
    """For each entry but the last, the sum of those after it."""
    return np.cumsum(x[..., :0:-1], axis=-1)[..., ::-1]


def _log_coefficient(counts: Floats) -> Floats:
    return log_choose(counts[..., :-1] + _later(counts), counts[..., :-1]).sum(axis=-1)


def _rest(x: Floats, *left_out: int) -> Floats:
    return np.delete(x, left_out, axis=-1).sum(axis=-1)


class Multinomial(Model):
    id = "multinomial"
    title = "Dirichlet-multinomial"
    about = "labels from several categories"
    prior_name = "Dirichlet"
    data_kind = "labels"
    size_keyword = "counts"
    names_are = "categories"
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

    def __init__(self, names: int | Sequence[object]) -> None:
        self.names = checked_names(names, "categories", 2, MOST_CATEGORIES)
        self.parameters = tuple(
            Quantity(name, f"θ({name})", f"chance of {name}", PROBABILITY) for name in self.names
        )
        self.outcomes = tuple(
            Outcome(name, f"count of {name} in {{m}}", i) for i, name in enumerate(self.names)
        )
        self.default_point = (1 / len(self.names),) * len(self.names)

    @classmethod
    def starter(cls) -> Self:
        return cls(["A", "B", "C"])

    @property
    def constants(self) -> dict[str, Any]:
        return {"names": list(self.names)}

    def read_rows(self, data: Any, **sizes: Any) -> Summary:
        if "counts" not in sizes:
            return Summary.of(np.eye(len(self.names))[label_indices(data, self.names)])
        if np.size(data):
            raise ValueError("Give labels or counts, not both.")
        counts = column(sizes["counts"], SIZE, "a count", width=len(self.names))
        return Summary.of(counts, weight=counts.sum(axis=-1), log_h=_log_coefficient(counts))

    def generate(self, theta: Floats, weight: Floats, rng: RandomState) -> Floats:
        shape = np.broadcast_shapes(theta.shape[:-1], weight.shape)
        if np.all(weight == 1):
            passed = rng.random_sample((*shape, 1)) >= np.cumsum(theta, axis=-1)[..., :-1]
            return np.eye(len(self.names))[passed.sum(axis=-1)]
        left, counts = np.broadcast_to(weight, shape).astype(np.int64), []
        for p, later in zip(
            *(np.moveaxis(x, -1, 0) for x in (theta[..., :-1], _later(theta))), strict=True
        ):
            counts.append(rng.binomial(left, p / np.maximum(p + later, 1e-300)))
            left = left - counts[-1]
        return np.stack([*counts, left], axis=-1).astype(float)

    def as_data(self, totals: Floats) -> Floats:
        return np.array(self.names)[totals.argmax(axis=-1)]

    def summary_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        return tuple(
            Quantity("counts", "y", name, SIZE, (0, 200), index=(i,))
            for i, name in enumerate(self.names)
        )

    def from_summary(self, values: dict[str, Any]) -> Summary:
        return self.rows(counts=values["counts"]).pooled()

    def to_summary(self, s: Summary) -> dict[str, Any]:
        return {"counts": s.total}

    def deal(self, s: Summary, sizes: Floats, rng: RandomState) -> Summary:
        return Summary.of(deal_labels(s.total, sizes, rng), weight=sizes, count=sizes)

    def check_point(self, theta: Floats) -> None:
        for total in theta.sum(axis=-1):
            if abs(total - 1) > 1e-9:
                raise ValueError(f"The categories' chances must add up to 1, not {total:.10g}.")

    def with_entry(self, theta: Floats, j: int, value: float) -> Floats:
        return self._with_beta({"alpha": theta}, j, value, 1 - value)["alpha"]

    def log_likelihood_of(self, theta: Floats, s: Summary) -> Floats:
        # Independent Poisson counts, given their sum.
        counts = log_poisson(s.total, s.weight[..., None] * theta).sum(axis=-1)
        return s.log_h - _log_coefficient(s.total) + (counts - log_poisson(s.weight, s.weight))

    def best_fit(self, s: Summary) -> Floats:
        return s.mean

    def typical(self, s: Summary) -> Floats:
        return (s.total + 1) / (s.total + 1).sum()

    def profile(self, s: Summary, j: int) -> Continuous:
        return Beta(s.total[..., j] + 1, _rest(s.total, j) + 1)

    def sampling(self, theta: Floats, m: Floats, k: int) -> Marginal:
        return BinomialCount(m, theta[..., k])

    def slider_range(self, typical: Floats, j: int) -> tuple[tuple[float, float], bool]:
        return (0, 1), False

    def hyper_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        return tuple(
            Quantity("alpha", "α", f"prior count of {name}", PSEUDO_COUNT, (0.1, 1000), True, (i,))
            for i, name in enumerate(self.names)
        )

    def default_hyper(self, typical: Floats) -> Hyper:
        return {"alpha": np.full(len(self.names), 2.0)}

    @property
    def references(self) -> dict[str, Hyper]:
        each = {"flat": 1.0, "Jeffreys": 0.5, "Perks": 1 / len(self.names), "Haldane": 0.0}
        return {name: {"alpha": np.full(len(self.names), alpha)} for name, alpha in each.items()}

    def posterior(self, h: Hyper, s: Summary) -> Hyper:
        return {"alpha": h["alpha"] + s.total}

    def log_evidence(self, h: Hyper, s: Summary) -> Floats:
        # Each category against all later ones is a beta-binomial.
        counts = s.total[..., :-1]
        chain = BetaBinomial(counts + _later(s.total), h["alpha"][..., :-1], _later(h["alpha"]))
        return s.log_h - _log_coefficient(s.total) + chain.log_mass(counts).sum(axis=-1)

    def marginal(self, h: Hyper, j: int) -> Beta:
        return Beta(h["alpha"][..., j], _rest(h["alpha"], j))

    def is_proper(self, h: Hyper) -> Floats:
        return np.all(h["alpha"] > 0, axis=-1)

    def predictive(self, h: Hyper, m: Floats, k: int) -> Marginal:
        return BetaBinomial(m, *self.marginal(h, k).arguments)

    def marginal_given(self, h: Hyper, j: int, law: Marginal, other: int) -> Marginal:
        return law if other == j else dirichlet_conditionals.other_chance(h["alpha"], j, law, other)

    def predictive_given(self, h: Hyper, j: int, law: Marginal, m: Floats, k: int) -> Marginal:
        return dirichlet_conditionals.count_given(self.marginal_given(h, j, law, k), m)

    def draw(self, h: Hyper, j: int, values: Floats, rng: RandomState) -> Floats:
        return dirichlet_conditionals.draw_rest(h["alpha"], j, values, rng)

    def strength(self, h: Hyper, j: int) -> Floats:
        return h["alpha"].sum(axis=-1)

    def _with_beta(self, h: Hyper, j: int, own: Floats, rest: Floats) -> Hyper:
        """Set category j against the rest, which keep their proportions."""
        others = np.delete(h["alpha"], j)
        others = others if others.any() else np.ones(len(others))
        alpha = np.insert(others / others.sum(), j, 0) * np.asarray(rest)[..., None]
        alpha[..., j] = own
        return {"alpha": alpha}

    def with_mean(self, h: Hyper, j: int, mean: Floats, strength: Floats) -> Hyper:
        return self._with_beta(h, j, mean * strength, (1 - mean) * strength)

    def with_quantiles(self, h: Hyper, j: int, p: Floats, x: Floats) -> Hyper:
        return self._with_beta(h, j, *Beta.through(p, x).arguments)

    def tempered(self, h: Hyper, power: float) -> Hyper:
        return {"alpha": 1 + power * (h["alpha"] - 1)}

    @quiet
    def mode(self, h: Hyper) -> Floats:
        excess = np.maximum(h["alpha"] - 1, 0)
        return excess / excess.sum()

    def plane(self, j: int) -> Plane | None:
        size = len(self.names)
        if size == 2:
            return None
        left, right = (0, 1) if size == 3 else (j, (j + 1) % size)
        top = self.names[2] if size == 3 else "all others"

        def project(theta: Floats) -> tuple[Floats, Floats]:
            rest = _rest(theta, left, right)
            return theta[..., right] + rest / 2, rest * np.sqrt(0.75)

        return Plane("", "", project, corners=(self.names[left], self.names[right], top))

    @property
    def natural_form(self) -> NaturalForm:
        def entry(chi: Any, nu: Any, j: int) -> tuple[str, Floats]:
            if j < len(self.names) - 1:
                return f"χ({self.names[j]})", chi[0][..., j]
            return f"ν − Σχ ({self.names[j]})", nu[0] - chi[0].sum(axis=-1)

        return NaturalForm(
            eta=Term(
                r"\log(\theta_j/\theta_k)_{j<k}", lambda theta: [np.log(theta[:-1] / theta[-1])]
            ),
            g=Term(r"\frac{1}{1+\sum e^{\eta_j}} = \theta_k", lambda theta: [np.log(theta[-1])]),
            statistic=Term(r"(y_j)_{j<k}", lambda s: [s.total[..., :-1]]),
            h=Term(r"\frac{n!}{y_1! \cdots y_k!}", lambda s: s.log_h),
            chi=Term(r"(\alpha_j)_{j<k}", lambda h: [h["alpha"][..., :-1]]),
            nu=Term(r"\alpha_1+\dots+\alpha_k", lambda h: [h["alpha"].sum(axis=-1)]),
            f=Term(
                r"\frac{\Gamma(\nu)}{\Gamma(\nu-\sum\chi_j)\prod\Gamma(\chi_j)}",
                lambda h: -special.betaln(h["alpha"][:-1], _later(h["alpha"])).sum(),
            ),
            scale="The prior is a density on η, the log-odds against the last category, so θ is"
            " Dirichlet(χ, ν − Σχ). Read as a density on θ, each α would be greater by 1.",
            compound="This is one count of a Dirichlet-multinomial. For more than one observation"
            " those are not an exponential family in α. For one, they are categorical laws.",
            entry=entry,
        )

    script = """
        def summarise(y, size):
            return dict(total=np.array([np.sum(size * (y == name)) for name in names]), log_h=0)

        def relevant(theta):
            return theta[j]

        def log_likelihood(theta, data):
            return data["log_h"] + np.sum(special.xlogy(data["total"], theta))

        def update(h, data):
            return dict(alpha=h["alpha"] + data["total"])

        def marginal(h, j):
            return beta_law(h["alpha"][j], np.sum(h["alpha"]) - h["alpha"][j])

        def log_area(alpha):
            return np.sum(special.gammaln(alpha)) - special.gammaln(np.sum(alpha))

        def log_evidence(h, data):
            return data["log_h"] + log_area(update(h, data)["alpha"]) - log_area(h["alpha"])

        # Category j's chance is a beta share of what the held category leaves.
        def given(h, held, values):
            if held == j:
                return values
            if len(names) == 2:
                return 1 - values
            rest = np.sum(h["alpha"]) - h["alpha"][held] - h["alpha"][j]
            return (1 - values) * beta_law(h["alpha"][j], rest).ppf(scattered(2))

        def sampling(theta):
            return binomial_law(m, theta).cdf

        def predictive(h):
            rest = np.sum(h["alpha"]) - h["alpha"][k]
            return lambda x: beta_binomial_cdf(x, m, h["alpha"][k], rest)
    """
