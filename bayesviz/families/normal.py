"""Normal values, with σ² ~ InverseGamma(shape, scale) and μ | σ² ~ Normal(mean, σ² / kappa)."""

import numpy as np
from numpy.random import RandomState

from bayesviz.core.declarations import Formulas, Hyper, NaturalForm, Outcome, Plane, Spelling, Term
from bayesviz.core.quantity import REAL, SHAPE, Quantity, around, decades, rounded
from bayesviz.core.summary import Summary, gap_weight
from bayesviz.families import bell_data
from bayesviz.families.bell_data import MEAN, TOTAL, VARIANCE, BellData
from bayesviz.families.normal_conditionals import VarianceGivenRange, variance_given
from bayesviz.families.rate import log_gamma_constant
from bayesviz.marginals import (
    Atoms,
    BetaPrime,
    Continuous,
    Gamma,
    Gaussian,
    InverseGamma,
    Marginal,
    StudentT,
    Truncated,
    compound,
)
from bayesviz.numerics import Floats, quiet, stack

KAPPA = Quantity(
    "kappa",
    "κ",
    "prior observations behind the mean",
    SHAPE.with_boundary(0),
    (0.01, 1000),
    log=True,
)


class Normal(BellData):
    id = "normal"
    title = "Normal mean and variance"
    about = "measurements"
    prior_name = "NormalInverseGamma"
    parameters = (MEAN, VARIANCE)
    outcomes = (TOTAL, Outcome("squares", "sum of squares about their mean in {m}", is_total=False))
    default_point = (0.0, 1.0)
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

    @quiet
    def best_fit(self, s: Summary) -> Floats:
        return stack(s.mean[..., 0], s.squares / s.weight, axis=-1)

    @quiet
    def profile(self, s: Summary, j: int) -> Continuous:
        if j:
            return InverseGamma(s.weight / 2 - 1, s.squares / 2)
        return StudentT(s.weight - 1, s.mean[..., 0], s.squares / s.weight)

    def sampling(self, theta: Floats, m: Floats, k: int) -> Marginal:
        mean, variance = self.moments(theta)
        return _squares(m, variance) if k else Gaussian(m * mean, np.sqrt(m * variance))

    def slider_range(self, typical: Floats, j: int) -> tuple[tuple[float, float], bool]:
        if j:
            return decades(typical[1], 1, 1), True
        return around(typical[0], 3 * np.sqrt(typical[1])), False

    def hyper_fields(self, typical: Floats) -> tuple[Quantity, ...]:
        mean = Quantity("mean", "m", "prior mean", REAL, self.slider_range(typical, 0)[0])
        return mean, KAPPA, *bell_data.variance_fields(typical[1], lowest_shape=-1.5)

    def check_hyper(self, h: Hyper) -> None:
        bell_data.check_variance_hyper(h)

    def other_spellings(self, typical: Floats) -> dict[str, Spelling]:
        return bell_data.chi_squared_spelling(typical[1])

    def default_hyper(self, typical: Floats) -> Hyper:
        mean = rounded(typical[0], 10 * np.sqrt(typical[1]))
        return {"mean": mean, "kappa": 1.0, "shape": 3.0, "scale": rounded(2 * typical[1])}

    @property
    def references(self) -> dict[str, Hyper]:
        shapes = {"independence Jeffreys": -0.5, "Jeffreys": 0.0, "flat": -1.5}
        return {
            name: {"mean": 0.0, "kappa": 0.0, "shape": a, "scale": 0.0}
            for name, a in shapes.items()
        }

    def _added_squares(self, h: Hyper, s: Summary) -> Floats:
        return s.squares + gap_weight(h["kappa"], s.weight) * (s.mean[..., 0] - h["mean"]) ** 2

    def posterior(self, h: Hyper, s: Summary) -> Hyper:
        return {
            "mean": bell_data.pulled(h["mean"], h["kappa"], s.mean[..., 0], s.weight),
            "kappa": h["kappa"] + s.weight,
            "shape": h["shape"] + s.weight / 2,
            "scale": h["scale"] + self._added_squares(h, s) / 2,
        }

    def log_evidence(self, h: Hyper, s: Summary) -> Floats:
        centred = bell_data.log_variance_evidence(h, s.weight, self._added_squares(h, s))
        return centred - np.log1p(s.weight / h["kappa"]) / 2

    @quiet
    def marginal(self, h: Hyper, j: int) -> Continuous:
        if j:
            return InverseGamma(h["shape"], h["scale"])
        spread = np.where(h["kappa"] > 0, np.divide(2 * h["scale"], h["kappa"]), np.inf)
        return StudentT(2 * h["shape"], h["mean"], spread)

    def is_proper(self, h: Hyper) -> Floats:
        return (h["kappa"] > 0) & (h["shape"] > 0) & (h["scale"] > 0)

    def predictive(self, h: Hyper, m: Floats, k: int) -> Marginal:
        if k:
            return _squares_predictive(m, h["shape"], h["scale"])
        return StudentT(2 * h["shape"], m * h["mean"], 2 * h["scale"] * m * (1 + m / h["kappa"]))

    def marginal_given(self, h: Hyper, j: int, law: Marginal, other: int) -> Marginal:
        if j:
            return compound(law, lambda v: Gaussian(h["mean"], np.sqrt(v / h["kappa"])))
        if isinstance(law, Truncated):
            return VarianceGivenRange(h, law)
        return compound(law, lambda mean: variance_given(h, mean), monotone=False)

    def predictive_given(self, h: Hyper, j: int, law: Marginal, m: Floats, k: int) -> Marginal:
        def given_variance(v: Floats) -> Marginal:
            sd = np.sqrt(v) * np.sqrt(m * (1 + m / h["kappa"]))
            return _squares(m, v) if k else Gaussian(m * h["mean"], sd)

        def given_mean(mean: Floats) -> Marginal:
            shape, scale = variance_given(h, mean).arguments
            return (
                _squares_predictive(m, shape, scale)
                if k
                else StudentT(2 * shape, m * mean, 2 * scale * m)
            )

        if k and m <= 1:
            return Atoms.at(0, law.batch)
        return compound(law, given_variance if j else given_mean, monotone=j == k)

    def draw(self, h: Hyper, j: int, values: Floats, rng: RandomState) -> Floats:
        if j:
            return stack(rng.normal(h["mean"], np.sqrt(values / h["kappa"])), values, axis=-1)
        shape, scale = variance_given(h, values).arguments
        return stack(values, scale / rng.gamma(shape, size=len(values)), axis=-1)

    def strength(self, h: Hyper, j: int) -> Floats:
        return 2 * (h["shape"] - 1) if j else h["kappa"]

    def with_mean(self, h: Hyper, j: int, mean: Floats, strength: Floats) -> Hyper:
        if j:
            return {**h, **bell_data.with_variance_mean(mean, strength)}
        return {**h, "mean": mean, "kappa": strength}

    def with_quantiles(self, h: Hyper, j: int, p: Floats, x: Floats) -> Hyper:
        if j:
            law = InverseGamma.through(p, x)
            return {**h, "shape": law.shape, "scale": law.scale}
        unit = StudentT(2 * h["shape"], 0, 2 * h["scale"]).ppf(p)
        stretch = (x[1] - x[0]) / (unit[1] - unit[0])
        return {**h, "mean": x[0] - stretch * unit[0], "kappa": stretch**-2}

    def tempered(self, h: Hyper, power: float) -> Hyper:
        shape = power * (h["shape"] + 1.5) - 1.5
        return {**h, "kappa": power * h["kappa"], "shape": shape, "scale": power * h["scale"]}

    def mode(self, h: Hyper) -> Floats:
        return np.array([h["mean"], h["scale"] / (h["shape"] + 1.5)])

    def plane(self, j: int) -> Plane:
        return Plane("μ, mean", "σ², variance", self.moments)

    @property
    def natural_form(self) -> NaturalForm:
        def log_f(h: Hyper) -> Floats:
            return np.log(2 * h["kappa"] / np.pi) / 2 + log_gamma_constant(h["shape"], h["scale"])

        return NaturalForm(
            eta=Term(
                r"\left(\frac{\mu}{\sigma^2},\ -\frac{1}{2\sigma^2}\right)",
                lambda theta: [theta[0] / theta[1], -0.5 / theta[1]],
            ),
            g=Term(
                r"\left(e^{-\mu^2/2\sigma^2},\ 1/\sigma\right)",
                lambda theta: [-(theta[0] ** 2) / theta[1] / 2, -np.log(theta[1]) / 2],
            ),
            statistic=Term(r"(y,\ y^2)", lambda s: [s.sum, bell_data.squares_about(s, 0)]),
            h=Term(r"(2\pi)^{-1/2}", lambda s: -s.weight * np.log(2 * np.pi) / 2),
            chi=Term(
                r"(\kappa m,\ 2b+\kappa m^2)",
                lambda h: [h["kappa"] * h["mean"], 2 * h["scale"] + h["kappa"] * h["mean"] ** 2],
            ),
            nu=Term(r"(\kappa,\ 2a-3)", lambda h: [h["kappa"], 2 * h["shape"] - 3]),
            f=Term(
                r"\sqrt{\frac{2\nu_1}{\pi}}\,\frac{[(\chi_2-\chi_1^2/\nu_1)/2]^{(\nu_2+3)/2}}"
                r"{\Gamma((\nu_2+3)/2)}",
                log_f,
            ),
            scale="The prior is a density on η, not on μ and σ². It needs two counts: ν₁ for the"
            " mean and ν₂ for the variance. One count would force κ = 2a − 3.",
            compound=bell_data.STUDENT_COMPOUND,
            entry=lambda chi, nu, j: (("χ₁", "χ₂")[j], chi[j]),
        )

    script = f"""{BellData.script}
        def parameter(theta):
            return theta[j]

        def log_likelihood(theta, data):
            return log_normal(theta[0], theta[1], data)

        def update(h, data):
            kappa = h["kappa"] + data["n"]
            gap = data["mean"] - h["mean"]
            squares = data["scatter"] + h["kappa"] * data["n"] / kappa * gap**2
            return dict(
                mean=h["mean"] + gap * data["n"] / kappa, kappa=kappa,
                shape=h["shape"] + data["n"] / 2, scale=h["scale"] + squares / 2,
            )

        def marginal(h, j):
            if j == 1:
                return inverse_gamma_law(h["shape"], h["scale"])
            return t_law(2 * h["shape"], h["mean"], np.sqrt(h["scale"] / h["shape"] / h["kappa"]))

        def log_evidence(h, data):
            after = update(h, data)
            area = log_gamma_area(after["shape"], after["scale"])
            rest = np.log(h["kappa"] / after["kappa"]) - data["n"] * np.log(2 * np.pi)
            return area - log_gamma_area(h["shape"], h["scale"]) + rest / 2

        # Means and variances, when one of the two takes these values.
        def given(h, held, values):
            if held == 1:
                mean = normal_law(h["mean"], np.sqrt(values / h["kappa"])).ppf(scattered(2))
                return [mean, values]
            scale = h["scale"] + h["kappa"] * (values - h["mean"]) ** 2 / 2
            return [values, inverse_gamma_law(h["shape"] + 0.5, scale).ppf(scattered(2))]

        def sampling(theta):
            return normal_law(m * theta[0], np.sqrt(m * theta[1])).cdf

        def predictive(h):
            scale = np.sqrt(m * (1 + m / h["kappa"]) * h["scale"] / h["shape"])
            return t_law(2 * h["shape"], m * h["mean"], scale).cdf
    """


def _squares(m: Floats, variance: Floats) -> Marginal:
    return Gamma((m - 1) / 2, 0.5 / variance) if m > 1 else Atoms.at(0, variance)


def _squares_predictive(m: Floats, shape: Floats, scale: Floats) -> Marginal:
    return BetaPrime((m - 1) / 2, shape, 2 * scale) if m > 1 else Atoms.at(0, shape + scale)
