"""A straight line, y = intercept + slope x + normal error, with a Normal-Inverse-Gamma prior."""

from collections.abc import Mapping
from copy import copy
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import RandomState
from scipy import special

from bayesviz.stats.beliefs import Conjugate
from bayesviz.stats.core.contract import Topic
from bayesviz.stats.core.declarations import Formulas, Outcome, Reference
from bayesviz.stats.core.prior import Restriction
from bayesviz.stats.core.quantity import REAL, Quantity, around, rounded
from bayesviz.stats.core.summary import Summary, gap_weight, outer, pooled_mean
from bayesviz.stats.data import Pairs
from bayesviz.stats.data.vectors import LeastSquares
from bayesviz.stats.distributions import (
    Continuous,
    Gaussian,
    InverseGammaDistribution,
    Marginal,
    StudentT,
)
from bayesviz.stats.models.model import Model
from bayesviz.stats.models.normal import Normal
from bayesviz.stats.models.normal_values import VARIANCE, log_normal
from bayesviz.stats.numerics import Array, Numbers, Reading, quiet, stack
from bayesviz.stats.priors import NormalInverseGammaLine as Line
from bayesviz.stats.priors.line import SLOPE

# The width of a uniform distribution, in standard deviations.
EVEN_WIDTH = 12**0.5


class Regression(Model[Line]):
    """The x values are given. Predictions are of y, at the x that `at` or `given` sets."""

    @quiet
    def posterior(self, prior: Line, data: Summary) -> Line:
        """The prior acts as earlier points, and the two sets' least-squares sums are pooled."""
        fit, n = LeastSquares.of(data), data.weight
        slope, added_precision, squares = _pooled_slope(prior, fit)
        variance = prior.variance.given_squares(n, squares)
        return Line(
            centre=pooled_mean(prior.centre, prior.kappa, fit.x, n),
            height=pooled_mean(prior.height, prior.kappa, fit.y, n),
            kappa=prior.kappa + n,
            slope=slope,
            slope_precision=prior.slope_precision + added_precision,
            **variance.values,
        )

    def predictive(self, prior: Line, m: Numbers, outcome: int) -> Marginal:
        if outcome:
            spread = 2 * prior.scale * (1 / self._spread + 1 / prior.slope_precision)
            return StudentT(2 * prior.shape, m * prior.slope, m**2 * spread)
        return Normal().predictive(prior.height_at(self._x), m, 0)

    def log_evidence(self, prior: Line, data: Summary) -> Numbers:
        _, added_precision, squares = _pooled_slope(prior, LeastSquares.of(data))
        narrowing = np.log1p(data.weight / prior.kappa)
        narrowing = narrowing + np.log1p(added_precision / prior.slope_precision)
        return prior.variance.log_evidence_of_squares(data.weight, squares) - narrowing / 2

    def sampling(self, theta: Array, m: Numbers, outcome: int) -> Marginal:
        intercept, slope, variance = np.moveaxis(theta, -1, 0)
        if outcome:
            return Gaussian(m * slope, m * np.sqrt(variance / self._spread))
        return Gaussian(m * (intercept + slope * self._x), np.sqrt(m * variance))

    def log_likelihood_of(self, theta: Array, data: Summary) -> Array:
        intercept, slope, variance = np.moveaxis(theta, -1, 0)
        fit = LeastSquares.of(data)
        misses = fit.spread * (slope - fit.slope) ** 2
        misses = misses + fit.n * (fit.y - intercept - slope * fit.x) ** 2
        return log_normal(fit.n, fit.residual + misses, variance)

    @quiet
    def best_fit(self, data: Summary) -> Array:
        fit = LeastSquares.of(data)
        slope = np.where(fit.spread > 0, fit.slope, np.nan)
        return stack(fit.y - slope * fit.x, slope, fit.residual / fit.n, axis=-1)

    def generate(self, theta: Array, weight: Array, rng: RandomState) -> Array:
        shape = np.broadcast_shapes(theta.shape[:-1], weight.shape)
        across, error = np.moveaxis(rng.standard_normal((*shape, 2)), -1, 0)
        centre, x_sd = self.x_scale
        evenly = centre + x_sd * EVEN_WIDTH * (special.ndtr(across) - 0.5)
        x = evenly if self.place is None else self.place
        intercept, slope, variance = np.moveaxis(theta, -1, 0)
        y = weight * (intercept + slope * x) + np.sqrt(weight * variance) * error
        return stack(weight * x, y, axis=-1)

    def weak(self, typical: Array) -> Line:
        """Worth one observation, at the centre of the x values and with their spread."""
        (intercept, slope, variance), (x, x_sd) = typical, self.x_scale
        centre, sd = rounded(x, 3 * x_sd), np.sqrt(variance)
        height, scale = rounded(intercept + slope * centre, 3 * sd), rounded(2 * variance)
        return Line(centre, height, 1, rounded(slope, 3 * sd / x_sd), rounded(x_sd**2), 3, scale)

    def prior(self, **hyperparameters: Any) -> Conjugate:
        """From the textbook's mean, precision, shape and scale, or from the family's own seven."""
        if "centre" in hyperparameters:
            return super().prior(**hyperparameters)
        if hyperparameters.keys() != {"mean", "precision", "shape", "scale"}:
            raise ValueError("A line's prior needs exactly: mean, precision, shape, scale.")
        return super().prior(**Line.from_textbook(**hyperparameters).values)

    @quiet
    def profile(self, data: Summary, index: int) -> Continuous:
        fit = LeastSquares.of(data)
        if index == 2:
            return InverseGammaDistribution(fit.n / 2 - 1, fit.residual / 2)
        leverage = 1 / fit.spread if index else 1 / fit.n + fit.x**2 / fit.spread
        return StudentT(fit.n - 1, self.best_fit(data)[..., index], fit.residual * leverage)

    def predictive_given(self, prior: Line, held: Restriction, m: float, outcome: int) -> Marginal:
        if held.index == SLOPE and held.pinned:
            return self.predictive(prior.given_slope(held.low), m, outcome)
        if np.ndim(self._x):
            raise ValueError("A truncated prior predicts at one x at a time.")
        return super().predictive_given(prior, held, m, outcome)

    def at(self, place: Numbers) -> Self:
        placed = copy(self)
        placed.place = REAL.check(place, "The x to predict at")
        return placed

    def given(self, data: Summary) -> Self:
        fit = LeastSquares.of(data)
        placed = self.at(fit.x)
        placed.spread = fit.spread
        return placed

    def with_x_of(self, data: Summary) -> Self:
        fit, scaled = LeastSquares.of(data), copy(self)
        scaled.x_scale = (float(fit.x), fit.x_sd) if fit.n else Regression.x_scale
        return scaled

    @property
    def _x(self) -> Numbers:
        if self.place is None:
            raise ValueError("Say at which x to predict, as in predictive(at=16).")
        return self.place

    @property
    def _spread(self) -> Numbers:
        if not np.all(self.spread > 0):
            raise ValueError("A fitted slope can be predicted only for given x values that differ.")
        return self.spread

    def outcome_for(self, index: int) -> int:
        return int(index == SLOPE)

    def observed(self, data: Summary, outcome: int) -> Reading:
        return data.weight * LeastSquares.of(data).slope if outcome else data.total[..., 1][()]

    def slider_range(self, typical: Array, index: int) -> tuple[tuple[float, float], bool]:
        if index == 2:
            return super().slider_range(typical, index)
        x, x_sd = self.x_scale
        reach = 3 * np.sqrt(typical[2]) * (1 / x_sd if index else np.hypot(1, x / x_sd))
        return around(typical[index], max(reach, 1.5 * abs(typical[index]) * index)), False

    def observation_at(self, theta: Array) -> tuple[Array, Array]:
        (intercept, slope, variance), (x, x_sd) = theta, self.x_scale
        y_sd = np.sqrt(variance + (slope * x_sd) ** 2)
        return np.array([x, intercept + slope * x]), np.array([x_sd, y_sd])

    id, title, about = "regression", "Straight line", "pairs of x and y"
    family, kind, default_point = Line, Pairs(), (0.0, 0.0, 1.0)
    # Where it predicts, and the Σ(x − x̄)² of a data set to come.
    place: Numbers | None = None
    spread: Numbers = 0.0
    x_scale = (5.0, 10 / EVEN_WIDTH)
    main_parameter, null_parameters = SLOPE, (0, SLOPE)
    parameters = (
        Quantity("intercept", "α", "intercept", REAL),
        Quantity("slope", "β", "slope", REAL),
        VARIANCE,
    )
    # Like a total, the second is m times what it averages.
    outcomes = (
        Outcome("y", "total y of", coordinate=1),
        Outcome("slope", "least-squares slope of", coordinate=1, unit_power=0,
                is_absent=lambda data: data.scatter[..., 0, 0] == 0),
    )  # fmt: skip
    meaningless: ClassVar[Mapping[Topic, str]] = {
        "weighted average": (
            "For a line, the weighted average applies to the intercept and slope jointly, with "
            "matrices as weights. So neither one has to lie between its prior mean and its "
            "least-squares value."
        ),
        "urn": "A line's y values aren't exchangeable: each has its own x, which the model doesn't "
        "predict, so no urn can draw the next point. Choose another model.",
        "clusters": "This page clusters points by where they lie, and a line's model says nothing "
        "of where x lies. To cluster these pairs, choose the model for several measurements.",
        "new observations": "A new observation depends on its x, so none are compared here.",
    }
    reference_priors = (
        Reference("independence Jeffreys", Line(0, 0, 0, 0, 0, -1, 0), "p(α, β, σ²) ∝ 1/σ²"),
        Reference("Jeffreys", Line(0, 0, 0, 0, 0, 0, 0), "p(α, β, σ²) ∝ 1/σ⁴"),
        Reference("flat", Line(0, 0, 0, 0, 0, -2, 0), "p(α, β, σ²) ∝ 1"),
    )
    formulas = Formulas(
        sampling=r"y_i \mid \alpha, \beta, \sigma^2 \sim "
        r"\mathrm{Normal}(\alpha + \beta x_i, \sigma^2)",
        prior=r"(\sigma^2)^{-a-2}e^{-[2b+(\mathbf w-\mathbf m)^\top\Lambda(\mathbf w-\mathbf m)]"
        r"/2\sigma^2},\quad\allowbreak{\mathbf w = (\alpha, \beta)^\top}",
        likelihood=r"(\sigma^2)^{-n/2}e^{-\sum(y_i-\alpha-\beta x_i)^2/2\sigma^2}",
        product=r"(\sigma^2)^{-a'-2}e^{-[2b'+(\mathbf w-\mathbf m')^\top\Lambda'"
        r"(\mathbf w-\mathbf m')]/2\sigma^2}",
        predictive="Student t",
        updates={
            "precision": "<precision> + <xx>",
            "mean": r"\left(<precision> + <xx>\right)^{-1}\left(<precision> <mean> + <xy>\right)",
            "shape": r"<shape> + \tfrac12 \cdot <weight>",
            "scale": r"<scale> + \tfrac12\Big[<yy> + <mean>^\top <precision> <mean> - "
            r"\left(<precision> <mean> + <xy>\right)^\top\allowbreak"
            r"\left(<precision> + <xx>\right)^{-1}\allowbreak"
            r"\left(<precision> <mean> + <xy>\right)\Big]",
        },
        symbols={
            "mean": r"\mathbf m", "precision": r"\Lambda", "shape": "a", "scale": "b",
            "weight": "n", "xx": r"X^\top X", "xy": r"X^\top\mathbf y",
            "yy": r"\mathbf y^\top\mathbf y",
        },
    )  # fmt: skip

    def formula_values(self, data: Summary) -> dict[str, Any]:
        (xx, xy), (_, yy) = data.scatter + outer(data.mean, data.weight)
        n, (x, y) = data.weight, data.total
        return {"weight": n, "xx": np.array([[n, x], [x, xx]]), "xy": np.array([y, xy]), "yy": yy}


@quiet
def _pooled_slope(prior: Line, fit: LeastSquares) -> tuple[Numbers, Numbers, Numbers]:
    """The posterior's slope, the precision that it gains, and the squares that add to the scale.

    Three slopes are averaged: the prior's, the data's, and that from the one's centre to the
    other's. The squares are the residual, and what the three disagree by.
    """
    run, rise = fit.x - prior.centre, fit.y - prior.height
    own, between = prior.slope_precision, gap_weight(prior.kappa, fit.n)
    gain = fit.spread + between * run**2
    total = own + gain
    slope = (own * prior.slope + fit.spread * fit.slope + between * run * rise) / total
    disagreement = (
        own * fit.spread * (prior.slope - fit.slope) ** 2
        + own * between * (rise - prior.slope * run) ** 2
        + fit.spread * between * (rise - fit.slope * run) ** 2
    ) / total
    squares = fit.residual + np.where(total > 0, disagreement, between * rise**2)
    return np.where(gain > 0, slope, prior.slope), gain, squares
