"""Normal vectors, with Σ ~ InverseWishart(df, scale) and μ | Σ ~ Normal(mean, Σ / kappa)."""

from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement
from typing import Any, Self

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.core.declarations import Formulas, Hyper, NaturalForm, Outcome, Plane, Term
from bayesviz.core.quantity import (
    MOST_OBSERVATIONS,
    NOT_NEGATIVE,
    REAL,
    SIZE,
    SQUARED,
    Domain,
    Quantity,
    around,
    decades,
    rounded,
)
from bayesviz.core.summary import Summary, column, gap_weight, outer
from bayesviz.families import matrices
from bayesviz.families.bell_data import STUDENT_COMPOUND, pulled
from bayesviz.families.dealing import deal_values
from bayesviz.families.model import Model
from bayesviz.families.names import checked_names
from bayesviz.families.normal import KAPPA
from bayesviz.families.wishart_conditionals import ONE, Held, coordinate, draw_rest
from bayesviz.marginals import Continuous, Marginal
from bayesviz.numerics import Floats, log_rising, quiet

MOST_COORDINATES = 20
CORRELATION = Domain(-1, 1)
PRODUCT = Domain(-SQUARED.high, SQUARED.high)


class MultivariateNormal(Model):
    """A point lists the means, then the variances, then the correlations above the diagonal.

    Taken alone, each coordinate follows the `Normal` model, which answers for it.
    """

    id = "multivariate-normal"
    title = "Multivariate normal"
    about = "several measurements at once"
    prior_name = "NormalInverseWishart"
    data_kind = "vectors"
    names_are = "coordinates"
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

    def __init__(self, names: int | Sequence[object]) -> None:
        self.names = checked_names(names, "coordinates", 1, MOST_COORDINATES)
        self.width = d = len(self.names)
        self.parameters = (
            *(Quantity(name, f"μ({name})", "mean", REAL) for name in self.names),
            *(
                Quantity(f"variance {name}", f"σ²({name})", "variance", SQUARED)
                for name in self.names
            ),
        )
        self.outcomes = (
            *(Outcome(name, f"total {name} of {{m}}", i) for i, name in enumerate(self.names)),
            *(
                Outcome(f"squares {name}", f"sum of squares of {name} in {{m}}", i, is_total=False)
                for i, name in enumerate(self.names)
            ),
        )
        self.default_point = (0.0,) * d + (1.0,) * d + (0.0,) * (d * (d - 1) // 2)

    @classmethod
    def starter(cls) -> Self:
        return cls(["x", "y"])

    @property
    def constants(self) -> dict[str, Any]:
        return {"names": list(self.names)}

    @property
    def point_fields(self) -> tuple[Quantity, ...]:
        pairs = (f"{a}, {b}" for a, b in combinations(self.names, 2))
        correlations = (
            Quantity(f"correlation {p}", f"ρ({p})", "correlation", CORRELATION) for p in pairs
        )
        return *self.parameters, *correlations

    def unpack(self, theta: Floats) -> tuple[Floats, Floats]:
        """A point's mean vector and covariance matrix."""
        d = self.width
        return theta[..., :d], matrices.covariance(theta[..., d : 2 * d], theta[..., 2 * d :])

    def pack(self, mean: Floats, covariance: Floats) -> Floats:
        pairs = matrices.above_diagonal(matrices.correlations(covariance))
        return np.concatenate([mean, matrices.diagonal(covariance), pairs], axis=-1)

    def _locate(self, j: int) -> tuple[int, int]:
        """A parameter's coordinate, and its index in the `Normal` model."""
        return j % self.width, j // self.width

    def read_rows(self, data: Any, **sizes: Any) -> Summary:
        d = self.width
        values = column(data, REAL, "a value", width=d)
        return Summary.of(values, scatter=np.zeros((d, d)))

    def generate(self, theta: Floats, weight: Floats, rng: RandomState) -> Floats:
        mean, covariance = self.unpack(theta)
        noise = rng.standard_normal(
            (*np.broadcast_shapes(mean.shape[:-1], weight.shape), self.width, 1)
        )
        spread = (matrices.root(covariance) @ noise)[..., 0]
        return mean * weight[..., None] + spread * np.sqrt(weight)[..., None]

    def as_data(self, totals: Floats) -> Floats:
        return totals

    def summary_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        fields = [Quantity("n", "n", "observations", SIZE, (0, 400))]
        for i, name in enumerate(self.names):
            means = self.slider_range(typical, i)[0]
            sds = decades(np.sqrt(typical[self.width + i]), 1, 1)
            fields += [
                Quantity("mean", "ȳ", f"mean {name}", REAL, means, index=(i,)),
                Quantity("sd", "s", f"sd of {name}", NOT_NEGATIVE, sds, log=True, index=(i,)),
            ]
        for i, (a, b) in enumerate(combinations(self.names, 2)):
            meaning = f"correlation of {a} and {b}"
            fields.append(Quantity("correlation", "r", meaning, CORRELATION, (-1, 1), index=(i,)))
        return tuple(fields)

    def from_summary(self, values: dict[str, Any]) -> Summary:
        n, pairs = values["n"], values.get("correlation", [])
        spectrum = np.linalg.eigvalsh(matrices.covariance(np.ones(self.width), pairs))
        if spectrum[0] < -1e-12:
            raise ValueError("No data can have these correlations together.")
        scatter = max(n - 1, 0) * matrices.covariance(np.square(values["sd"]), pairs)
        if n > 1 and np.any(scatter) and np.count_nonzero(spectrum > 1e-9) >= n:
            raise ValueError(f"{n:.0f} observations can't have these correlations. Raise n.")
        return Summary.of(n * np.array(values["mean"]), weight=n, count=n, scatter=scatter)

    def to_summary(self, s: Summary) -> dict[str, Any]:
        covariance = s.scatter / (s.weight - 1) if s.weight > 1 else np.eye(self.width)
        values = {"n": s.weight, "mean": s.mean, "sd": np.sqrt(matrices.diagonal(covariance))}
        pairs = np.clip(matrices.above_diagonal(matrices.correlations(covariance)), -1, 1)
        return values | ({"correlation": pairs} if len(pairs) else {})

    def deal(self, s: Summary, sizes: Floats, rng: RandomState) -> Summary:
        return deal_values(s, sizes, rng)

    def check_point(self, theta: Floats) -> None:
        if not np.all(matrices.positive_definite(self.unpack(theta)[1])):
            raise ValueError("These correlations are too strong to hold together.")

    def log_likelihood_of(self, theta: Floats, s: Summary) -> Floats:
        mean, covariance = self.unpack(theta)
        squares = matrices.whitened(s.scatter + outer(s.mean - mean, s.weight), covariance)
        volume = self.width * np.log(2 * np.pi) + matrices.log_determinant(covariance)
        return -(s.weight * volume + matrices.diagonal(squares).sum(axis=-1)) / 2

    @quiet
    def best_fit(self, s: Summary) -> Floats:
        return self.pack(s.mean, s.scatter / s.weight[..., None, None])

    def typical(self, s: Summary) -> Floats:
        theta = super().typical(s)
        if not matrices.positive_definite(self.unpack(theta)[1]):
            theta[2 * self.width :] = 0
        return theta

    def profile(self, s: Summary, j: int) -> Continuous:
        i, which = self._locate(j)
        alone = Summary.of(
            s.total[..., [i]], weight=s.weight, scatter=s.scatter[..., [i], :][..., [i]]
        )
        return ONE.profile(alone, which)

    def sampling(self, theta: Floats, m: Floats, k: int) -> Marginal:
        i, which = self._locate(k)
        return ONE.sampling(theta[..., [i, self.width + i]], m, which)

    def slider_range(self, typical: Floats, j: int) -> tuple[tuple[float, float], bool]:
        i, which = self._locate(j)
        if which > 1:
            return (-0.99, 0.99), False
        return ONE.slider_range(typical[[i, self.width + i]], which)

    def hyper_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        d, names = self.width, self.names
        spans = [self.slider_range(typical, i)[0] for i in range(d)]
        fields = [
            Quantity("mean", "m", f"prior mean of {name}", REAL, spans[i], index=(i,))
            for i, name in enumerate(names)
        ]
        df = Domain(-d - 2, MOST_OBSERVATIONS)
        fields += [KAPPA, Quantity("df", "ν", "degrees of freedom", df, (d, 1000), log=True)]
        for i, j in combinations_with_replacement(range(d), 2):
            size = np.sqrt(typical[d + i] * typical[d + j])
            if i == j:
                meaning, span = f"prior sum of squares of {names[i]}", decades(size, 1, 3)
            else:
                meaning, span = f"prior {names[i]} × {names[j]}", around(0, 2 * size)
            domain = SQUARED.with_boundary(0) if i == j else PRODUCT
            fields.append(Quantity("scale", "Ψ", meaning, domain, span, log=i == j, index=(i, j)))
        return tuple(fields)

    def check_hyper(self, h: Hyper) -> None:
        scale = h["scale"]
        if not np.allclose(scale, scale.T, rtol=1e-10, atol=0):
            raise ValueError("The scale matrix must be symmetric.")
        if scale.any() and not matrices.positive_definite(scale):
            raise ValueError(
                "The scale matrix must be positive definite:"
                " make the entries off its diagonal smaller."
            )
        if scale.any() and h["df"] < self.width - 1:
            raise ValueError(f"df must be at least {self.width - 1}, and more for a proper prior.")

    def default_hyper(self, typical: Floats) -> Hyper:
        d = self.width
        variances = typical[d : 2 * d]
        mean, scale = rounded(typical[:d], 10 * np.sqrt(variances)), np.diag(rounded(2 * variances))
        return {"mean": mean, "kappa": 1.0, "df": d + 3.0, "scale": scale}

    @property
    def references(self) -> dict[str, Hyper]:
        d = self.width
        dfs = {"independence Jeffreys": -1.0, "Jeffreys": 0.0, "flat": -d - 2.0}
        empty = {"mean": np.zeros(d), "kappa": 0.0, "scale": np.zeros((d, d))}
        return {name: {**empty, "df": df} for name, df in dfs.items()}

    def _surprise(self, h: Hyper, s: Summary) -> Floats:
        """The gap between the two means, scaled so that its square adds to the scatter."""
        return (s.mean - h["mean"]) * np.sqrt(gap_weight(h["kappa"], s.weight))[..., None]

    def posterior(self, h: Hyper, s: Summary) -> Hyper:
        scale = h["scale"] + s.scatter + outer(self._surprise(h, s))
        kappa, n = np.asarray(h["kappa"])[..., None], s.weight[..., None]
        return {
            "mean": pulled(h["mean"], kappa, s.mean, n),
            "kappa": h["kappa"] + s.weight,
            "df": h["df"] + s.weight,
            "scale": matrices.kept_definite(scale, h["scale"]),
        }

    def log_evidence(self, h: Hyper, s: Summary) -> Floats:
        d, n, df = self.width, s.weight, h["df"]
        gammas = sum(log_rising((df - i) / 2, n / 2) for i in range(d))
        volume = d * np.log(np.pi) + matrices.log_determinant(h["scale"])
        growth = matrices.log_growth(h["scale"], s.scatter, self._surprise(h, s))
        return gammas - (n * volume + (df + n) * growth + d * np.log1p(n / h["kappa"])) / 2

    def marginal(self, h: Hyper, j: int) -> Continuous:
        i, which = self._locate(j)
        return ONE.marginal(coordinate(h, i), which)

    def is_proper(self, h: Hyper) -> Floats:
        located = np.ones(h["mean"].shape[:-1], bool) & (h["kappa"] > 0)
        return located & (h["df"] > self.width - 1) & matrices.positive_definite(h["scale"])

    def predictive(self, h: Hyper, m: Floats, k: int) -> Marginal:
        i, which = self._locate(k)
        return ONE.predictive(coordinate(h, i), m, which)

    def marginal_given(self, h: Hyper, j: int, law: Marginal, other: int) -> Marginal:
        return Held(h, *self._locate(j), law).marginal(*self._locate(other))

    def predictive_given(self, h: Hyper, j: int, law: Marginal, m: Floats, k: int) -> Marginal:
        return Held(h, *self._locate(j), law).predictive(m, *self._locate(k))

    def draw(self, h: Hyper, j: int, values: Floats, rng: RandomState) -> Floats:
        return self.pack(*draw_rest(h, *self._locate(j), values, rng))

    def strength(self, h: Hyper, j: int) -> Floats:
        i, which = self._locate(j)
        return ONE.strength(coordinate(h, i), which)

    def _with_coordinate(self, h: Hyper, i: int, own: Hyper) -> Hyper:
        """Replace one coordinate's prior, keeping the scale matrix's correlations."""
        here = np.arange(self.width) == i
        stretch = np.where(
            here, np.sqrt(2 * np.asarray(own["scale"])[..., None] / h["scale"][i, i]), 1
        )
        return {
            "mean": np.where(here, np.asarray(own["mean"])[..., None], h["mean"]),
            "kappa": own["kappa"],
            "df": 2 * own["shape"] + self.width - 1,
            "scale": h["scale"] * outer(stretch),
        }

    def with_mean(self, h: Hyper, j: int, mean: Floats, strength: Floats) -> Hyper:
        i, which = self._locate(j)
        return self._with_coordinate(h, i, ONE.with_mean(coordinate(h, i), which, mean, strength))

    def with_quantiles(self, h: Hyper, j: int, p: Floats, x: Floats) -> Hyper:
        i, which = self._locate(j)
        return self._with_coordinate(h, i, ONE.with_quantiles(coordinate(h, i), which, p, x))

    def tempered(self, h: Hyper, power: float) -> Hyper:
        df = power * (h["df"] + self.width + 2) - self.width - 2
        return {**h, "kappa": power * h["kappa"], "df": df, "scale": power * h["scale"]}

    def mode(self, h: Hyper) -> Floats:
        return self.pack(h["mean"], h["scale"] / (h["df"] + self.width + 2))

    def _pair(self, j: int) -> list[int]:
        return sorted({j % self.width, (j + 1) % self.width})

    def plane(self, j: int) -> Plane:
        if self.width == 1:
            return ONE.plane(j)
        a, b = self._pair(j)
        return Plane(
            self.names[a], self.names[b], lambda theta: (theta[..., a], theta[..., b]), data=(a, b)
        )

    def regions(self, h: Hyper, j: int, level: float) -> dict[str, tuple[Floats, Floats]]:
        if self.width == 1:
            return {}
        pair, df = self._pair(j), h["df"] - self.width + 1
        # A bivariate t's ellipse takes an F(2, df) quantile, which has this closed form.
        reach = np.expm1(min(-2 / df * np.log1p(-level), 600))
        angle = np.linspace(0, 2 * np.pi, 81)
        ring = matrices.root(h["scale"][np.ix_(pair, pair)]) @ [np.cos(angle), np.sin(angle)]
        spreads = {"mean": 1 / h["kappa"], "next observation": 1 + 1 / h["kappa"]}
        return {
            name: tuple(h["mean"][pair, None] + ring * np.sqrt(reach * spread))
            for name, spread in spreads.items()
        }

    @property
    def natural_form(self) -> NaturalForm:
        d = self.width

        def eta(theta: Floats) -> list[Floats]:
            mean, covariance = self.unpack(theta)
            precision = np.linalg.inv(covariance)
            return [precision @ mean, -precision / 2]

        def log_g(theta: Floats) -> list[Floats]:
            mean, covariance = self.unpack(theta)
            return [-mean @ eta(theta)[0] / 2, -matrices.log_determinant(covariance) / 2]

        def chi(h: Hyper) -> list[Floats]:
            kappa = np.asarray(h["kappa"])
            return [kappa[..., None] * h["mean"], h["scale"] + outer(h["mean"], kappa)]

        def log_f(h: Hyper) -> Floats:
            wishart = h["df"] / 2 * matrices.log_determinant(h["scale"] / 2)
            rest = d / 2 * np.log(2**d * h["kappa"] / np.pi)
            return rest + wishart - special.multigammaln(h["df"] / 2, d)

        def entry(chi: Any, nu: Any, j: int) -> tuple[str, Floats]:
            i, which = self._locate(j)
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
                lambda s: [s.total, s.scatter + outer(s.mean, s.weight)],
            ),
            h=Term(r"(2\pi)^{-d/2}", lambda s: -s.weight * d * np.log(2 * np.pi) / 2),
            chi=Term(r"(\kappa\mathbf m,\ \Psi+\kappa\mathbf m\mathbf m^\top)", chi),
            nu=Term(r"(\kappa,\ \mathrm{df}-d-2)", lambda h: [h["kappa"], h["df"] - d - 2]),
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

    script = """
        def summarise(y):
            return dict(n=len(y), mean=column_means(y), scatter=scatter_about(y, column_means(y)))

        # The mean and variance of coordinate k. Parameters are numbered means first.
        def relevant(theta):
            return [theta[k], theta[len(names) + k]]

        def parameter(theta):
            return theta[j // len(names)]

        def log_likelihood(theta, data):
            d = len(names)
            gap = data["mean"] - means_of(theta, d)
            covariance = covariance_of(theta, d)
            squares = trace_of_ratio(data["scatter"] + data["n"] * np.outer(gap, gap), covariance)
            return -(data["n"] * (d * np.log(2 * np.pi) + log_det(covariance)) + squares) / 2

        def update(h, data):
            kappa = h["kappa"] + data["n"]
            gap = data["mean"] - h["mean"]
            squares = data["scatter"] + h["kappa"] * data["n"] / kappa * np.outer(gap, gap)
            return dict(
                mean=h["mean"] + gap * data["n"] / kappa, kappa=kappa,
                df=h["df"] + data["n"], scale=h["scale"] + squares,
            )

        def marginal(h, j):
            i = j % len(names)
            df = h["df"] - len(names) + 1
            if j >= len(names):
                return inverse_gamma_law(df / 2, h["scale"][i, i] / 2)
            return t_law(df, h["mean"][i], np.sqrt(h["scale"][i, i] / df / h["kappa"]))

        def log_area(h):
            d = len(names)
            gammas = np.sum(special.gammaln((h["df"] - np.arange(d)) / 2))
            return gammas - (h["df"] * log_det(h["scale"]) + d * np.log(h["kappa"])) / 2

        def log_evidence(h, data):
            constant = data["n"] * len(names) / 2 * np.log(np.pi)
            return log_area(update(h, data)) - log_area(h) - constant

        # Complete the held coordinate i, then regress coordinate k on it.
        def given(h, held, values):
            i = held % len(names)
            shape = (h["df"] - len(names) + 2) / 2
            own = h["scale"][i, i]
            if held >= len(names):
                variance = values
                gap = normal_law(0, np.sqrt(variance / h["kappa"])).ppf(scattered(2))
            else:
                gap = values - h["mean"][i]
                scale = (own + h["kappa"] * gap**2) / 2
                variance = inverse_gamma_law(shape, scale).ppf(scattered(2))
            if i == k:
                return [h["mean"][k] + gap, variance]
            cross = h["scale"][i, k]
            scale = (h["scale"][k, k] - cross**2 / own) / 2
            residual = inverse_gamma_law(shape, scale).ppf(scattered(3))
            slope = normal_law(cross / own, np.sqrt(residual / own)).ppf(scattered(7))
            noise = normal_law(0, np.sqrt(residual / h["kappa"])).ppf(scattered(11))
            return [h["mean"][k] + slope * gap + noise, residual + slope**2 * variance]

        def sampling(theta):
            return normal_law(m * theta[0], np.sqrt(m * theta[1])).cdf

        def predictive(h):
            df = h["df"] - len(names) + 1
            scale = np.sqrt(m * (1 + m / h["kappa"]) * h["scale"][k, k] / df)
            return t_law(df, m * h["mean"][k], scale).cdf
    """
