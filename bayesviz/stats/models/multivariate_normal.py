"""Normal vectors, with Σ ~ InverseWishart(df, scale) and μ | Σ ~ Normal(mean, Σ / kappa)."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.stats.core import matrices
from bayesviz.stats.core.declarations import Formulas, NaturalForm, Outcome, Plane, Reference, Term
from bayesviz.stats.core.prior import Restriction
from bayesviz.stats.core.quantity import CORRELATION, REAL, SQUARED, Quantity, rounded
from bayesviz.stats.core.summary import Summary, gap_weight, outer, pooled_mean
from bayesviz.stats.data import Vectors
from bayesviz.stats.distributions import Continuous, Marginal
from bayesviz.stats.models.model import Model
from bayesviz.stats.models.normal import Normal
from bayesviz.stats.models.normal_values import STUDENT_COMPOUND
from bayesviz.stats.numerics import Array, Numbers, log_rising, quiet
from bayesviz.stats.priors import NormalInverseWishart
from bayesviz.stats.priors.normal_inverse_wishart import as_point, pictured_pair

ONE = Normal()


class MultivariateNormal(Model[NormalInverseWishart]):
    """A point lists the means, then the variances, then the correlations above the diagonal.

    Taken alone, each coordinate follows the `Normal` model, which answers for it.
    """

    def __init__(self, names: int | Sequence[object]) -> None:
        self.kind = Vectors(names)
        self.names = names = self.kind.names
        self.width = d = len(names)
        self.parameters = (
            *(Quantity(name, f"μ({name})", "mean", REAL) for name in names),
            *(Quantity(f"variance {name}", f"σ²({name})", "variance", SQUARED) for name in names),
        )
        self.outcomes = (
            *(Outcome(name, f"total {name} of", i) for i, name in enumerate(names)),
            *(
                Outcome(f"squares {name}", f"sum of squares of {name} in", i, unit_power=2)
                for i, name in enumerate(names)
            ),
        )
        self.default_point = (0.0,) * d + (1.0,) * d + (0.0,) * (d * (d - 1) // 2)
        self.reference_priors = tuple(
            Reference(name, NormalInverseWishart(np.zeros(d), 0, df, np.zeros((d, d))), formula)
            for name, df, formula in (
                ("independence Jeffreys", -1, f"p(μ, Σ) ∝ 1/|Σ|{_half(d + 1)}"),
                ("Jeffreys", 0, f"p(μ, Σ) ∝ 1/|Σ|{_half(d + 2)}"),
                ("flat", -d - 2, "p(μ, Σ) ∝ 1"),
            )
        )

    def posterior(self, prior: NormalInverseWishart, data: Summary) -> NormalInverseWishart:
        n, kappa = data.weight, np.asarray(prior.kappa)
        mean = pooled_mean(prior.mean, kappa[..., None], data.mean, n[..., None])
        scale = prior.scale + data.scatter + outer(_surprise(prior, data))
        scale = matrices.kept_definite(scale, prior.scale)
        return NormalInverseWishart(mean, kappa + n, prior.df + n, scale)

    def predictive(self, prior: NormalInverseWishart, m: Numbers, outcome: int) -> Marginal:
        own, which = prior.alone(outcome)
        return ONE.predictive(own, m, which)

    def log_evidence(self, prior: NormalInverseWishart, data: Summary) -> Numbers:
        d, n, df = self.width, data.weight, prior.df
        gammas = sum(log_rising((df - i) / 2, n / 2) for i in range(d))
        volume = d * np.log(np.pi) + matrices.log_determinant(prior.scale)
        growth = matrices.log_growth(prior.scale, data.scatter, _surprise(prior, data))
        return gammas - (n * volume + (df + n) * growth + d * np.log1p(n / prior.kappa)) / 2

    def sampling(self, theta: Array, m: Numbers, outcome: int) -> Marginal:
        which, i = divmod(outcome, self.width)
        return ONE.sampling(theta[..., [i, self.width + i]], m, which)

    def moments(self, theta: Array) -> tuple[Array, Array]:
        """A point's mean vector and covariance matrix."""
        d = self.width
        return theta[..., :d], matrices.covariance(theta[..., d : 2 * d], theta[..., 2 * d :])

    def log_likelihood_of(self, theta: Array, data: Summary) -> Array:
        mean, covariance = self.moments(theta)
        squares = matrices.whitened(data.scatter + outer(data.mean - mean, data.weight), covariance)
        volume = self.width * np.log(2 * np.pi) + matrices.log_determinant(covariance)
        return -(data.weight * volume + matrices.diagonal(squares).sum(axis=-1)) / 2

    @quiet
    def best_fit(self, data: Summary) -> Array:
        return as_point(data.mean, data.scatter / data.weight[..., None, None])

    def generate(self, theta: Array, weight: Array, rng: RandomState) -> Array:
        mean, covariance = self.moments(theta)
        shape = np.broadcast_shapes(mean.shape[:-1], weight.shape)
        noise = matrices.root(covariance) @ rng.standard_normal((*shape, self.width, 1))
        return mean * weight[..., None] + noise[..., 0] * np.sqrt(weight)[..., None]

    def weak(self, typical: Array) -> NormalInverseWishart:
        d = self.width
        means, variances = typical[:d], typical[d : 2 * d]
        mean, scale = rounded(means, 10 * np.sqrt(variances)), np.diag(rounded(2 * variances))
        return NormalInverseWishart(mean, 1, d + 3, scale)

    def profile(self, data: Summary, index: int) -> Continuous:
        which, i = divmod(index, self.width)
        scatter = data.scatter[..., i : i + 1, i : i + 1]
        alone = Summary.of(data.total[..., [i]], weight=data.weight, scatter=scatter)
        return ONE.profile(alone, which)

    def predictive_given(
        self, prior: NormalInverseWishart, held: Restriction, m: float, outcome: int
    ) -> Marginal:
        own, which = prior.alone(outcome)
        if within := prior.held_alone(held, outcome):
            return ONE.predictive_given(own, within, m, which)
        return super().predictive_given(prior, held, m, outcome)

    @property
    def point_fields(self) -> tuple[Quantity, ...]:
        pairs = (f"{first}, {second}" for first, second in combinations(self.names, 2))
        correlations = (
            Quantity(f"correlation {pair}", f"ρ({pair})", "correlation", CORRELATION)
            for pair in pairs
        )
        return *self.parameters, *correlations

    def check_point(self, theta: Array) -> None:
        if not np.all(matrices.positive_definite(self.moments(theta)[1])):
            raise ValueError("No set of variables can have all of these correlations at once.")

    def typical(self, data: Summary) -> Array:
        theta = super().typical(data)
        if not matrices.positive_definite(self.moments(theta)[1]):
            theta[2 * self.width :] = 0
        return theta

    def plane(self, index: int) -> Plane:
        if self.width == 1:
            return ONE.plane(index)
        x, y = pictured_pair(index, self.width)
        return Plane(
            self.names[x], self.names[y], lambda theta: (theta[..., x], theta[..., y]), data=(x, y)
        )

    id, title, about = "multivariate-normal", "Multivariate normal", "several measurements at once"
    family, names_are = NormalInverseWishart, "coordinates"
    first_constants = (["x", "y"],)
    formulas = Formulas(
        sampling=r"\mathbf y_i \mid \boldsymbol\mu, \Sigma \sim "
        r"\mathrm{Normal}_d(\boldsymbol\mu, \Sigma)",
        prior=r"|\Sigma|^{-(\nu+d+2)/2}e^{-\frac12\mathrm{tr}\,\Sigma^{-1}"
        r"[\Psi+\kappa(\boldsymbol\mu-\mathbf m)(\boldsymbol\mu-\mathbf m)^\top]}",
        likelihood=r"|\Sigma|^{-n/2}e^{-\frac12\mathrm{tr}\,\Sigma^{-1}"
        r"[S+n(\boldsymbol\mu-\bar{\mathbf y})(\boldsymbol\mu-\bar{\mathbf y})^\top]},\quad"
        r"\allowbreak{S = \textstyle\sum(\mathbf y_i-\bar{\mathbf y})"
        r"(\mathbf y_i-\bar{\mathbf y})^\top}",
        product=r"|\Sigma|^{-(\nu'+d+2)/2}e^{-\frac12\mathrm{tr}\,\Sigma^{-1}"
        r"[\Psi'+\kappa'(\boldsymbol\mu-\mathbf m')(\boldsymbol\mu-\mathbf m')^\top]}",
        predictive="multivariate t",
        updates={
            "mean": r"\frac{<kappa> \cdot <mean> + <weight> \cdot <average>}{<kappa> + <weight>}",
            "kappa": "<kappa> + <weight>",
            "df": "<df> + <weight>",
            "scale": r"<scale> + <scatter> + \frac{<kappa> \cdot <weight>}{<kappa> + <weight>}"
            r"\left(<average> - <mean>\right)\allowbreak\left(<average> - <mean>\right)^\top",
        },
        symbols={
            "mean": r"\mathbf m", "kappa": r"\kappa", "df": r"\nu", "scale": r"\Psi", "weight": "n",
            "average": r"\bar{\mathbf y}", "scatter": "S",
        },
    )  # fmt: skip

    @property
    def natural_form(self) -> NaturalForm:  # type: ignore[override]
        d = self.width

        def eta(theta: Array) -> list[Array]:
            mean, covariance = self.moments(theta)
            precision = np.linalg.inv(covariance)
            return [precision @ mean, -precision / 2]

        def log_g(theta: Array) -> list[Array]:
            mean, covariance = self.moments(theta)
            return [-mean @ eta(theta)[0] / 2, -matrices.log_determinant(covariance) / 2]

        def chi(prior: NormalInverseWishart) -> list[Array]:
            kappa = np.asarray(prior.kappa)
            return [kappa[..., None] * prior.mean, prior.scale + outer(prior.mean, kappa)]

        def log_f(prior: NormalInverseWishart) -> Array:
            wishart = prior.df / 2 * matrices.log_determinant(prior.scale / 2)
            rest = d / 2 * np.log(2**d * prior.kappa / np.pi)
            return rest + wishart - special.multigammaln(prior.df / 2, d)

        def entry(chi: Any, nu: Any, index: int) -> tuple[str, Array]:
            which, i = divmod(index, d)
            name = self.names[i]
            return (f"χ₂({name})", chi[1][..., i, i]) if which else (f"χ₁({name})", chi[0][..., i])

        return NaturalForm(
            eta=Term(r"\left(\Sigma^{-1}\boldsymbol\mu,\ -\tfrac12\Sigma^{-1}\right)", eta),
            g=Term(
                r"\left(e^{-\boldsymbol\mu^\top\Sigma^{-1}\boldsymbol\mu/2},"
                r"\ |\Sigma|^{-1/2}\right)",
                log_g,
            ),
            statistic=Term(
                r"(\mathbf y,\ \mathbf y\mathbf y^\top)",
                lambda data: [data.total, data.scatter + outer(data.mean, data.weight)],
            ),
            h=Term(r"(2\pi)^{-d/2}", lambda data: -data.weight * d * np.log(2 * np.pi) / 2),
            chi=Term(r"(\kappa\mathbf m,\ \Psi+\kappa\mathbf m\mathbf m^\top)", chi),
            nu=Term(r"(\kappa,\ \mathrm{df}-d-2)", lambda prior: [prior.kappa, prior.df - d - 2]),
            f=Term(
                r"\left(\frac{2^d\nu_1}{\pi}\right)^{d/2}\frac{|(\chi_2-\chi_1\chi_1^\top/\nu_1)/2|"
                r"^{(\nu_2+d+2)/2}}{\Gamma_d((\nu_2+d+2)/2)}",
                log_f,
            ),
            scale="The prior is a density on η, not on μ and Σ. It needs two counts: ν₁ for the"
            " means and ν₂ for the covariance. One count would force κ = df − d − 2, where df is"
            " the prior's degrees of freedom.",
            compound=STUDENT_COMPOUND,
            entry=entry,
        )


def _surprise(prior: NormalInverseWishart, data: Summary) -> Array:
    """The gap between the two means, scaled so that its square adds to the scatter."""
    return (data.mean - prior.mean) * np.sqrt(gap_weight(prior.kappa, data.weight))[..., None]


def _half(twice: int) -> str:
    """Half of a whole number, as a raised exponent."""
    power = str(Fraction(twice, 2)) if twice != 2 else ""
    return power.translate(str.maketrans("0123456789/", "⁰¹²³⁴⁵⁶⁷⁸⁹ᐟ"))
